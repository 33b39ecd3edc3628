/* A subject's folder in the layout of the ACDC challenge: Info.cfg, and either NAME_4d.nii.gz or
 * NAME_frameNN.nii.gz for ED and ES, which then make a cine of two frames. The labels,
 * NAME_frameNN_gt.nii.gz, are optional. */
#pragma once

#include "io/tc-scan.h"

/* `path` is the folder or its Info.cfg. */
gboolean tc_acdc_recognise(const char *path);
TcScan *tc_acdc_open(const char *path, GError **error);
