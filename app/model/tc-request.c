#include "model/tc-request.h"

#include "base/tc-error.h"
#include "phantom/tc-phantom.h"
#include "study/tc-summary.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <string.h>

#define CHECKSUM_DIGITS 16
#define LONGEST_TITLE 48 /* characters, so that the name fits the file system */

TcRequest *tc_request_new(const char *path) {
  TcRequest *request = g_new0(TcRequest, 1);
  request->path = path ? g_canonicalize_filename(path, NULL) : NULL;
  return request;
}

TcRequest *tc_request_new_phantom(void) {
  TcRequest *request = tc_request_new(NULL);
  request->undersampling = TC_UNDERSAMPLING_DEFAULT;
  return request;
}

TcRequest *tc_request_copy(const TcRequest *request) {
  TcRequest *copy = g_memdup2(request, sizeof *request);
  copy->path = g_strdup(request->path);
  copy->series = g_strdup(request->series);
  return copy;
}

void tc_request_free(TcRequest *request) {
  g_free(request->path);
  g_free(request->series);
  g_free(request);
}

char *tc_shelf_get_folder(void) {
  return g_build_filename(g_get_user_data_dir(), "tricine", "studies", NULL);
}

gboolean tc_shelf_contains(const char *path) {
  g_autofree char *shelf = tc_shelf_get_folder(), *folder = g_path_get_dirname(path);
  return g_str_equal(shelf, folder);
}

char *tc_path_get_title(const char *path) {
  g_autofree char *name = g_filename_display_basename(path);
  g_autoptr(GRegex) ending =
      g_regex_new("(?<=.)((-[0-9a-f]{" G_STRINGIFY(CHECKSUM_DIGITS) "})?\\.h5|\\.nii(\\.gz)?|"
                                                                    "\\.(cfl|hdr|mrd|mat|dcm))$",
                  G_REGEX_CASELESS, 0, NULL);
  return g_regex_replace_literal(ending, name, -1, 0, "", 0, NULL);
}

static void add_array(GChecksum *checksum, const TcArray *array) {
  if (array)
    g_checksum_update(checksum, array->data, tc_array_bytes(array));
}

static gboolean add_slice(GChecksum *checksum, TcScan *scan, int slice, GError **error) {
  if (scan->coils == 0) {
    g_autoptr(TcArray) images = tc_scan_read_images(scan, slice, error);
    add_array(checksum, images);
    return images != NULL;
  }
  g_autoptr(TcLines) lines = tc_scan_read_lines(scan, slice, error);
  if (!lines)
    return FALSE;
  add_array(checksum, lines->mask);
  add_array(checksum, lines->samples);
  return TRUE;
}

static char *get_checksum(TcScan *scan, const TcUndersampling *undersampling, GError **error) {
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
  const TcGeometry *geometry = &scan->geometry;
  const double numbers[] = {geometry->nx,           geometry->frames,
                            geometry->frame_ms,     undersampling->acceleration,
                            undersampling->pattern, undersampling->seed};
  g_checksum_update(checksum, (const guchar *)numbers, sizeof numbers);
  g_checksum_update(checksum, (const guchar *)geometry->spacing_mm, sizeof geometry->spacing_mm);
  g_checksum_update(checksum, (const guchar *)geometry->axes, sizeof geometry->axes);
  if (scan->patient.id)
    g_checksum_update(checksum, (const guchar *)scan->patient.id, -1);
  add_array(checksum, scan->ed_labels);
  add_array(checksum, scan->es_labels);
  for (int slice = 0; slice < geometry->slices; slice++)
    if (!add_slice(checksum, scan, slice, error))
      return NULL;
  return g_strndup(g_checksum_get_string(checksum), CHECKSUM_DIGITS);
}

static char *place_on_shelf(const TcRequest *request, TcScan *scan, GError **error) {
  g_autofree char *checksum = get_checksum(scan, &request->undersampling, error);
  if (!checksum)
    return NULL;
  g_autofree char *folder = tc_shelf_get_folder();
  if (g_mkdir_with_parents(folder, 0700) != 0) {
    g_set_error(error, TC_ERROR, TC_ERROR_FAILED, _("Cannot make the folder “%s”: %s"), folder,
                g_strerror(errno));
    return NULL;
  }
  g_autofree char *title = request->path ? tc_path_get_title(request->path) : g_strdup("phantom");
  g_autofree char *start = g_utf8_substring(title, 0, MIN(g_utf8_strlen(title, -1), LONGEST_TITLE));
  return g_strdup_printf("%s/%s-%s.h5", folder, start, checksum);
}

static gboolean is_computed_study(const char *path) {
  g_autoptr(TcSummary) summary = path && tc_is_study(path) ? tc_summary_read(path, NULL) : NULL;
  return summary && summary->computed;
}

char *tc_request_locate(const TcRequest *request, TcScan **scan, GError **error) {
  gboolean undersample = request->undersampling.acceleration > 0;
  if (!undersample && is_computed_study(request->path))
    return g_strdup(request->path);

  TcScanOptions options = {request->series,
                           request->spacing_mm[0] > 0 ? request->spacing_mm : NULL};
  g_autoptr(TcScan) input = request->path ? tc_input_open(request->path, &options, error)
                                          : tc_input_from_phantom(&TC_PHANTOM_DEFAULT, error);
  g_autofree char *path = input ? place_on_shelf(request, input, error) : NULL;
  if (!path)
    return NULL;
  *scan = undersample
              ? tc_input_undersample(g_steal_pointer(&input), &request->undersampling, error)
              : g_steal_pointer(&input);
  return *scan ? g_steal_pointer(&path) : NULL;
}

static GMutex claims_lock;
static GCond claims_changed;
static GSList *claims;

static GSList *find_claim(const char *path) {
  return g_slist_find_custom(claims, path, (GCompareFunc)strcmp);
}

static void wake_claimants(G_GNUC_UNUSED GCancellable *cancellable, G_GNUC_UNUSED gpointer data) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&claims_lock);
  g_cond_broadcast(&claims_changed);
}

gboolean tc_path_claim(const char *path, GCancellable *cancellable, GError **error) {
  gulong handler = g_cancellable_connect(cancellable, G_CALLBACK(wake_claimants), NULL, NULL);
  g_mutex_lock(&claims_lock);
  while (find_claim(path) && !g_cancellable_is_cancelled(cancellable))
    g_cond_wait(&claims_changed, &claims_lock);
  gboolean claimed = !g_cancellable_set_error_if_cancelled(cancellable, error);
  if (claimed)
    claims = g_slist_prepend(claims, g_strdup(path));
  g_mutex_unlock(&claims_lock);
  g_cancellable_disconnect(cancellable, handler);
  return claimed;
}

void tc_path_release(const char *path) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&claims_lock);
  GSList *claim = find_claim(path);
  g_free(claim->data);
  claims = g_slist_delete_link(claims, claim);
  g_cond_broadcast(&claims_changed);
}
