#include "model/tc-inquiry.h"

#include "io/dicom/tc-dicom.h"

#include <math.h>
#include <string.h>

TcInquiry *tc_inquiry_new(const TcRequest *request) {
  TcInquiry *inquiry = g_new0(TcInquiry, 1);
  inquiry->request = tc_request_copy(request);
  return inquiry;
}

void tc_inquiry_free(TcInquiry *inquiry) {
  tc_request_free(inquiry->request);
  g_clear_pointer(&inquiry->members, g_ptr_array_unref);
  g_clear_pointer(&inquiry->stacks, g_ptr_array_unref);
  g_free(inquiry);
}

static void add_member(TcInquiry *inquiry, const char *path, const char *series) {
  if (!inquiry->members)
    inquiry->members = g_ptr_array_new_with_free_func((GDestroyNotify)tc_request_free);
  TcRequest *member = tc_request_new(path);
  member->series = g_strdup(series);
  g_ptr_array_add(inquiry->members, member);
}

/* A DICOM image or a BART header would only stand for a scan that is listed anyway. */
static gboolean is_scan(const char *path) {
  if (g_str_has_suffix(path, ".hdr") ||
      (!g_file_test(path, G_FILE_TEST_IS_DIR) && tc_dicom_recognise(path)))
    return FALSE;
  g_autoptr(TcScan) scan = tc_scan_open(path, NULL, NULL);
  return scan != NULL;
}

static void add_children(TcInquiry *inquiry, gboolean (*is_member)(const char *path)) {
  g_autoptr(GDir) folder = g_dir_open(inquiry->request->path, 0, NULL);
  for (const char *name; folder && (name = g_dir_read_name(folder));) {
    g_autofree char *path = g_build_filename(inquiry->request->path, name, NULL);
    if (name[0] != '.' && is_member(path))
      add_member(inquiry, path, NULL);
  }
}

static gboolean is_other_scan(const char *path) {
  return !tc_is_study(path) && is_scan(path);
}

static gboolean examine_dicom(TcInquiry *inquiry, GError **error) {
  g_autoptr(GPtrArray) stacks = tc_dicom_list(inquiry->request->path, error);
  if (!stacks)
    return FALSE;
  const TcDicomStack *last = stacks->pdata[stacks->len - 1];
  for (guint i = 0; last->study > 0 && i < stacks->len; i++) {
    const TcDicomStack *stack = stacks->pdata[i];
    if (stack->proposed)
      add_member(inquiry, inquiry->request->path, stack->series);
  }
  if (!inquiry->members && stacks->len > 1)
    inquiry->stacks = g_steal_pointer(&stacks);
  return TRUE;
}

gboolean tc_inquiry_run(gpointer data, GError **error) {
  TcInquiry *inquiry = data;
  const TcRequest *request = inquiry->request;
  if (tc_is_study(request->path))
    return TRUE;
  if (!request->series) {
    add_children(inquiry, tc_is_study);
    if (inquiry->members)
      add_children(inquiry, is_other_scan);
    else if (tc_dicom_recognise(request->path) && !examine_dicom(inquiry, error))
      return FALSE;
    if (inquiry->members || inquiry->stacks)
      return TRUE;
  }

  g_autoptr(GError) failure = NULL;
  g_autoptr(TcScan) scan =
      tc_scan_open(request->path, &(TcScanOptions){.series = request->series}, &failure);
  if (scan) {
    const double *spacing = scan->geometry.spacing_mm;
    memcpy(inquiry->spacing_mm, spacing, sizeof inquiry->spacing_mm);
    inquiry->lacks_spacing = isnan(spacing[0] + spacing[1] + spacing[2]);
    return TRUE;
  }
  if (!request->series)
    add_children(inquiry, is_scan);
  if (!inquiry->members)
    g_propagate_error(error, g_steal_pointer(&failure));
  return inquiry->members != NULL;
}
