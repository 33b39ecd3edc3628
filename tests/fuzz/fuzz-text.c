/* The input is text, then optionally a zero byte and k-space. Text that has a "#" is read as a BART
 * header, and any other as the Info.cfg of the subject that the seeds' script made. */
#include "tc-fuzz.h"

#include "io/tc-acdc.h"
#include "io/tc-bart.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  gsize length = strnlen((const char *)data, size), start = MIN(length + 1, size);
  GError *error = NULL;
  TcScan *scan = NULL;
  if (memchr(data, '#', length)) {
    tc_fuzz_write("input.hdr", data, length);
    tc_fuzz_write("input.cfl", data + start, size - start);
    scan = tc_bart_open("input.cfl", &error);
  } else {
    tc_fuzz_write("subject/Info.cfg", data, size);
    scan = tc_acdc_open("subject", &error);
  }
  tc_fuzz_consume(scan, error);
  return 0;
}
