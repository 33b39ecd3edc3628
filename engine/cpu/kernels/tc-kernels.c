#include "cpu/kernels/tc-rows.h"

const TcKernel *const G_PASTE(tc_kernels_, TC_ISA)[TC_N_OPS] = {
    [TC_OP_MIX] = &TC_KERNEL(mix),
    [TC_OP_MAP] = &TC_KERNEL(map),
    [TC_OP_REDUCE] = &TC_KERNEL(reduce),
    [TC_OP_SOFTMAX] = &TC_KERNEL(softmax),
    [TC_OP_GATE] = &TC_KERNEL(gate),
    [TC_OP_SCAN] = &TC_KERNEL(scan),
    [TC_OP_SCAN_GRADIENT] = &TC_KERNEL(scan_gradient),
    [TC_OP_WARP] = &TC_KERNEL(warp),
    [TC_OP_WARP_IMAGE_GRADIENT] = &TC_KERNEL(warp_image_gradient),
    [TC_OP_WARP_FIELD_GRADIENT] = &TC_KERNEL(warp_field_gradient),
    [TC_OP_RESIZE] = &TC_KERNEL(resize),
    [TC_OP_MISFIT] = &TC_KERNEL(misfit),
    [TC_OP_SPREAD] = &TC_KERNEL(spread),
};
