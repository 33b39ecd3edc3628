/* The options of every subcommand that opens a scan: --spacing and --series. */
#pragma once

#include "io/tc-scan.h"

/* Starts as {0}, and outlives the parsing of the options. */
typedef struct {
  char *spacing, *series; /* as typed */
  double spacing_mm[3];
} TcInputOptions;

void tc_input_options_add(TcInputOptions *input, GOptionContext *context);

/* After parsing: what tc_scan_open() takes, pointing into `input`. A bad value is a fault of
 * usage. */
gboolean tc_input_options_get(TcInputOptions *input, TcScanOptions *options, GError **error);

void tc_input_options_clear(TcInputOptions *input);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TcInputOptions, tc_input_options_clear)
