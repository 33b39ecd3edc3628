/* Tells the formats apart. */
#include "io/tc-scan.h"

#include "base/tc-error.h"
#include "io/dicom/tc-dicom.h"
#include "io/tc-acdc.h"
#include "io/tc-bart.h"
#include "io/tc-cmrxrecon.h"
#include "io/tc-hdf5.h"
#include "io/tc-mat-file.h"
#include "io/tc-mrd.h"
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

static gboolean is_hdf5(const char *path) {
  htri_t found = FALSE;
  H5E_BEGIN_TRY {
    found = H5Fis_hdf5(path);
  }
  H5E_END_TRY
  return found > 0;
}

/* Names the HDF5 files that are easily taken for a cine scan. */
static gboolean check_hdf5(const char *path, GError **error) {
  g_auto(TcH5) file = tc_h5_open(path, NULL);
  if (file < 0)
    return tc_fail(error, TC_ERROR_INVALID, _("The file is truncated or damaged"));
  g_autofree char *format = tc_h5_get_text(file, "format");
  if (g_strcmp0(format, "Tricine study") == 0)
    return tc_fail(error, TC_ERROR_UNSUPPORTED, _("It is a Tricine study, not a scan"));
  if (g_strcmp0(format, "tricine-model") == 0)
    return tc_fail(error, TC_ERROR_UNSUPPORTED,
                   _("It is a Tricine model, not a scan; a model is given with --model"));
  if (tc_h5_is_complex(file, "kspace"))
    return tc_fail(error, TC_ERROR_UNSUPPORTED,
                   _("It is a fastMRI file, which has no time axis and is not a cine"));
  return TRUE;
}

static TcScan *open_hdf5(const char *path, const char *series, GError **error) {
  if (!check_hdf5(path, error))
    return NULL;
  if (!tc_mrd_file_recognise(path))
    return tc_cmrxrecon_open(path, series, error);
  TcMrdFile *file = tc_mrd_file_open(path, error);
  return file ? tc_mrd_open(file, series, error) : NULL;
}

/* For the formats that hold one cine. `scan` may be NULL. */
static TcScan *refuse_series(TcScan *scan, const char *series, GError **error) {
  if (!scan || !series)
    return scan;
  g_set_error(error, TC_ERROR, TC_ERROR_INVALID,
              _("There is no series “%s”: the input holds just one cine"), series);
  tc_scan_free(scan);
  return NULL;
}

static TcScan *open_any(const char *path, const TcScanOptions *options, GError **error) {
  const char *series = options ? options->series : NULL;
  /* BART's files have no signature, and the stem of the pair need not exist. */
  gboolean is_bart = tc_bart_recognise(path);
  if ((!is_bart || g_file_test(path, G_FILE_TEST_EXISTS)) && !check_readable(path, error))
    return NULL;
  if (tc_nifti_recognise(path))
    return refuse_series(tc_nifti_open(path, error), series, error);
  if (is_hdf5(path))
    return open_hdf5(path, series, error);
  if (tc_mat_file_is_classic(path))
    return tc_cmrxrecon_open(path, series, error);
  if (is_bart)
    return refuse_series(tc_bart_open(path, error), series, error);
  if (tc_acdc_recognise(path))
    return refuse_series(tc_acdc_open(path, error), series, error);
  if (tc_dicom_recognise(path))
    return tc_dicom_open(path, options, error);
  g_set_error_literal(
      error, TC_ERROR, TC_ERROR_UNSUPPORTED,
      g_file_test(path, G_FILE_TEST_IS_DIR)
          ? _("The folder holds no DICOM files and no Info.cfg; for other formats, open the file")
          : _("It is not a scan in a known format (DICOM, NIfTI, MRD, MAT or BART)"));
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
