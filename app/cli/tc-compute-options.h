/* The options of every subcommand that runs the network. */
#pragma once

#include "network/tc-model.h"
#include "study/tc-device.h"

/* g_auto(TcComputeOptions) compute = {0}; */
typedef struct {
  char *device_name, *model_path;
  int threads;
  gboolean profile;
  TcDevice *device; /* once opened */
} TcComputeOptions;

/* Adds --device, --threads and --profile. */
void tc_compute_options_add(TcComputeOptions *options, GOptionContext *context);

/* Adds --model. tc_model_open(options->model_path) then gives that model, or the default one. */
void tc_compute_options_add_model(TcComputeOptions *options, GOptionContext *context);

/* After parsing. The device belongs to `options`. */
TcDevice *tc_compute_options_open_device(TcComputeOptions *options, GError **error);

/* Also prints what there is to say about the device: that it fell back, and the profile. */
void tc_compute_options_clear(TcComputeOptions *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TcComputeOptions, tc_compute_options_clear)
