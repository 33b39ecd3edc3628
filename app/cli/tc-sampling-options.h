/* The options of a subcommand that simulates undersampling: --acceleration, --pattern, --seed. */
#pragma once

#include "study/tc-input.h"

/* As typed. Starts as {0}, and outlives the parsing of the options. */
typedef struct {
  int acceleration;
  char *pattern;
  gint64 seed;
} TcSamplingOptions;

void tc_sampling_options_add(TcSamplingOptions *options, GOptionContext *context);

/* After parsing. A bad value is a fault of usage. */
gboolean tc_sampling_options_get(const TcSamplingOptions *options, TcUndersampling *undersampling,
                                 GError **error);

void tc_sampling_options_clear(TcSamplingOptions *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TcSamplingOptions, tc_sampling_options_clear)
