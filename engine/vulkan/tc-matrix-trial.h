/* Cooperative matrices differ more between drivers than anything else that the shaders use. */
#pragma once

#include "vulkan/tc-gpu.h"

/* Runs each shape of tile both with them and without, and takes them out of the device's traits
 * unless the results agree. */
void tc_matrix_trial(TcGpu *gpu);
