/* A study as files that other tools read; docs/exports.md lists them. Any thread. */
#pragma once

#include "study/tc-device.h"
#include "study/tc-study.h"

typedef enum {
  TC_EXPORT_NIFTI,
  TC_EXPORT_BART,
  TC_EXPORT_DICOM,
} TcExportFormat;

typedef struct {
  TcExportFormat format;
  gboolean motion; /* also the field that resamples frame `motion_from` onto `motion_to` */
  int motion_from, motion_to;
  TcDevice *all_iterations; /* recomputes and writes every iteration too; or NULL */
} TcExport;

/* Makes `folder` if need be. A failure leaves it as it was. */
gboolean tc_study_export(TcStudy *study, const char *folder, const TcExport *export,
                         GError **error);
