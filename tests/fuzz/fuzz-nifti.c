/* The input is a NIfTI file, read as a cine and as labels. */
#include "tc-fuzz.h"

#include "io/tc-nifti.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  tc_fuzz_write("input.nii", data, size);
  GError *error = NULL;
  TcScan *scan = tc_nifti_open("input.nii", &error);
  tc_fuzz_consume(scan, error);
  TcGeometry geometry;
  g_autoptr(TcArray) labels = tc_nifti_read_labels("input.nii", &geometry, NULL);
  for (gsize i = 0; labels && i < labels->count; i++)
    g_assert_cmpint(labels->u8[i], <, TC_N_LABELS);
  return 0;
}
