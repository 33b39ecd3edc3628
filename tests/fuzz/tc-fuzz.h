/* What the libFuzzer targets share. The script `run` builds and runs them. */
#pragma once

#include "io/tc-scan.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Writes a file into the working directory. */
void tc_fuzz_write(const char *name, const void *data, gsize size);

/* Checks what a reader promises of its result, reads the first and last slice, and frees both
 * arguments, of which exactly one is NULL. */
void tc_fuzz_consume(TcScan *scan, GError *error);
