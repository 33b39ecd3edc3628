#pragma once

/* Compiles a function of plain loops for each width of vector, and picks one as the program starts.
 * The results are the same, since nothing is fused or reordered. */
#if defined(__x86_64__) && !defined(__clang__)
#define TC_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define TC_VECTORISED
#endif
