/* Tells the formats apart. */
#include "io/tc-scan.h"

#include "base/tc-error.h"
#include "io/dicom/tc-dicom.h"
#include "io/tc-acdc.h"
#include "io/tc-bart.h"
#include "io/tc-nifti.h"
#include "io/tc-text.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

static gboolean check_readable(const char *path, GError **error) {
  GStatBuf status;
  if (g_stat(path, &status) != 0 || g_access(path, R_OK) != 0)
    return tc_fail_from_errno(error);
  if (S_ISDIR(status.st_mode))
    return TRUE;
  if (!S_ISREG(status.st_mode))
    return tc_fail(error, TC_ERROR_UNSUPPORTED, _("It is neither a file nor a folder"));
  return status.st_size > 0 || tc_fail(error, TC_ERROR_INVALID, _("The file is empty"));
}

static TcScan *open_any(const char *path, const TcScanOptions *options, GError **error) {
  /* The stem of a BART pair is the one input that need not exist. */
  gboolean is_bart = tc_bart_recognise(path);
  if ((!is_bart || g_file_test(path, G_FILE_TEST_EXISTS)) && !check_readable(path, error))
    return NULL;
  if (tc_nifti_recognise(path))
    return tc_nifti_open(path, error);
  if (is_bart)
    return tc_bart_open(path, error);
  if (tc_acdc_recognise(path))
    return tc_acdc_open(path, error);
  if (tc_dicom_recognise(path))
    return tc_dicom_open(path, options, error);
  g_set_error(error, TC_ERROR, TC_ERROR_UNSUPPORTED,
              _("It is not a scan in a known format (DICOM, NIfTI, ACDC, MRD, MAT or BART)"));
  return NULL;
}

TcScan *tc_scan_open(const char *path, const TcScanOptions *options, GError **error) {
  TcScan *scan = open_any(path, options, error);
  if (!scan) {
    tc_prefix_path(error, path);
    return NULL;
  }
  scan->path = g_strdup(path);
  if (options && options->spacing_mm)
    memcpy(scan->geometry.spacing_mm, options->spacing_mm, sizeof scan->geometry.spacing_mm);
  return scan;
}
