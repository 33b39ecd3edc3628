#include "io/tc-acdc.h"

#include "base/tc-error.h"
#include "io/tc-nifti.h"
#include "io/tc-text.h"

#include <glib/gi18n.h>
#include <math.h>

#define INFO_NAME "Info\\.cfg"
#define NIFTI_SUFFIX "\\.nii(\\.gz)?"

enum {
  ED,
  ES,
  HEIGHT,
  WEIGHT,
  N_FIELDS,
};

static const struct {
  const char *key;
  const char *unit; /* may follow the number; NULL for a frame, which must be given */
  double least, most;
} fields[N_FIELDS] = {
    [ED] = {"ED", NULL, 1, TC_MAX_FRAMES},
    [ES] = {"ES", NULL, 1, TC_MAX_FRAMES},
    [HEIGHT] = {"Height", "cm", TC_MIN_HEIGHT_CM, TC_MAX_HEIGHT_CM},
    [WEIGHT] = {"Weight", "kg", TC_MIN_WEIGHT_KG, TC_MAX_WEIGHT_KG},
};

typedef struct {
  char *folder;
  double values[N_FIELDS]; /* NAN where not given */
  GPtrArray *files;        /* of the paths that were found */
} Subject;

static void subject_clear(Subject *subject) {
  g_free(subject->folder);
  g_ptr_array_unref(subject->files);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subject, subject_clear)

static GPtrArray *list_matches(const char *folder, const char *pattern) {
  /* Hidden files, such as the "._" ones of macOS, are never meant. */
  g_autofree char *whole = g_strconcat("^(?!\\.)", pattern, "$", NULL);
  g_autoptr(GRegex) regex = g_regex_new(whole, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
  for (const char *name; directory && (name = g_dir_read_name(directory));)
    if (g_regex_match(regex, name, 0, NULL))
      g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
  return paths;
}

gboolean tc_acdc_recognise(const char *path) {
  g_autofree char *name = g_path_get_basename(path);
  g_autoptr(GPtrArray) infos = list_matches(path, INFO_NAME);
  return infos->len > 0 || g_ascii_strcasecmp(name, "Info.cfg") == 0;
}

/* Sets `path`, which the subject owns, to the one file that matches, or to NULL if none does. */
static gboolean find_file(Subject *subject, const char *pattern, const char **path,
                          GError **error) {
  g_autoptr(GPtrArray) paths = list_matches(subject->folder, pattern);
  *path = NULL;
  if (paths->len == 0)
    return TRUE;
  /* Unpacking a file often leaves the packed one beside it. */
  guint shorter = paths->len == 2 && strlen(paths->pdata[1]) < strlen(paths->pdata[0]);
  g_autofree char *packed = g_strconcat(paths->pdata[shorter], ".gz", NULL);
  if (paths->len > 2 || (paths->len == 2 && !g_str_equal(packed, paths->pdata[!shorter]))) {
    g_autofree char *first = g_filename_display_basename(paths->pdata[0]);
    g_autofree char *second = g_filename_display_basename(paths->pdata[1]);
    return tc_fail(error, TC_ERROR_INVALID,
                   _("The folder holds both %s and %s, but must hold one subject only"), first,
                   second);
  }
  *path = paths->pdata[shorter];
  g_ptr_array_extend_and_steal(subject->files, g_steal_pointer(&paths));
  return TRUE;
}

static gboolean find_frame(Subject *subject, int phase, const char *kind, const char **path,
                           GError **error) {
  g_autofree char *pattern =
      g_strdup_printf(".*_frame0*%d%s" NIFTI_SUFFIX, (int)subject->values[phase], kind);
  return find_file(subject, pattern, path, error);
}

static gboolean parse_field(int field, const char *text, double *value, GError **error) {
  const char *unit = fields[field].unit;
  g_autofree char *digits = g_strdelimit(g_ascii_strdown(text, -1), ",", '.');
  if (unit && g_str_has_suffix(digits, unit))
    digits[strlen(digits) - strlen(unit)] = '\0';
  double number = tc_text_to_number(g_strchomp(digits));
  static const char *const unknown[] = {"", "-", "na", "n/a", "nan", "none", "unknown", NULL};
  if (unit && (number == 0 || g_strv_contains(unknown, digits)))
    return TRUE;
  if (!(number >= fields[field].least && number <= fields[field].most) ||
      (!unit && number != floor(number)))
    return unit ? tc_fail(error, TC_ERROR_INVALID,
                          _("%s is “%.40s”, but must be a number of %s from %g to %g"),
                          fields[field].key, text, unit, fields[field].least, fields[field].most)
                : tc_fail(error, TC_ERROR_INVALID,
                          _("%s is “%.40s”, but must be a frame number, counted from 1"),
                          fields[field].key, text);
  if (!isnan(*value) && *value != number)
    return tc_fail(error, TC_ERROR_INVALID, _("%s is given twice, with different values"),
                   fields[field].key);
  *value = number;
  return TRUE;
}

static gboolean read_info(Subject *subject, const char *path, GError **error) {
  g_auto(GStrv) lines = tc_text_read_lines(path, error);
  if (!lines)
    return FALSE;
  for (char **line = lines; *line; line++) {
    (*line)[strcspn(*line, "#")] = '\0';
    g_auto(GStrv) sides = g_strsplit_set(*line, ":=", 2);
    for (int field = 0; sides[0] && sides[1] && field < N_FIELDS; field++)
      if (g_ascii_strcasecmp(g_strchomp(sides[0]), fields[field].key) == 0 &&
          !parse_field(field, g_strstrip(sides[1]), &subject->values[field], error))
        return FALSE;
  }
  for (int phase = ED; phase <= ES; phase++)
    if (isnan(subject->values[phase]))
      return tc_fail(error, TC_ERROR_INVALID, _("It has no line “%s: frame number”"),
                     fields[phase].key);
  if (subject->values[ED] == subject->values[ES])
    return tc_fail(error, TC_ERROR_INVALID, _("ED and ES are the same frame"));
  return TRUE;
}

static gboolean is_one_frame_of(const TcGeometry *frame, const TcGeometry *cine) {
  return frame->nx == cine->nx && frame->ny == cine->ny && frame->slices == cine->slices &&
         frame->frames == 1;
}

/* Adds a NIfTI file to the parts of the cine, which follow each other in time. */
static gboolean add_part(GPtrArray *parts, const char *path, GError **error) {
  TcScan *part = tc_nifti_open(path, error);
  if (!part) {
    tc_prefix_name(error, path);
    return FALSE;
  }
  part->path = g_path_get_basename(path);
  g_ptr_array_add(parts, part);
  return TRUE;
}

static gboolean open_parts(Subject *subject, GPtrArray *parts, GError **error) {
  const char *path = NULL;
  if (!find_file(subject, ".*_4d" NIFTI_SUFFIX, &path, error))
    return FALSE;
  if (path)
    return add_part(parts, path, error);
  for (int phase = ED; phase <= ES; phase++) {
    if (!find_frame(subject, phase, "", &path, error))
      return FALSE;
    if (!path)
      return tc_fail(error, TC_ERROR_INVALID,
                     _("The folder holds neither NAME_4d.nii.gz nor NAME_frame%02d.nii.gz"),
                     (int)subject->values[phase]);
    if (!add_part(parts, path, error))
      return FALSE;
    const TcScan *first = parts->pdata[0], *part = parts->pdata[phase];
    if (!is_one_frame_of(&part->geometry, &first->geometry))
      return tc_fail(error, TC_ERROR_INVALID,
                     _("The ED and ES images are not single frames of the same size"));
  }
  return TRUE;
}

static TcArray *read_images(TcScan *scan, int slice, GError **error) {
  GPtrArray *parts = scan->reader;
  g_autoptr(TcArray) first = tc_scan_read_images(parts->pdata[0], slice, error);
  if (!first || parts->len == 1)
    return g_steal_pointer(&first);
  g_autoptr(TcArray) second = tc_scan_read_images(parts->pdata[1], slice, error);
  if (!second)
    return NULL;
  if (first->type != second->type) {
    g_set_error(error, TC_ERROR, TC_ERROR_INVALID,
                _("Only one of the ED and ES images is complex"));
    return NULL;
  }
  TcArray *images = tc_array_new(first->type, 2, first->dims[1], first->dims[2]);
  memcpy(tc_array_at(images, 0), first->data, tc_array_bytes(first));
  memcpy(tc_array_at(images, 1), second->data, tc_array_bytes(second));
  return images;
}

static TcScan *open_cine(Subject *subject, GError **error) {
  g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)tc_scan_free);
  if (!open_parts(subject, parts, error))
    return NULL;
  TcScan *first = parts->pdata[0];
  TcGeometry geometry = first->geometry;
  gboolean whole = parts->len == 1;
  geometry.frames *= parts->len;
  g_autoptr(TcScan) scan =
      tc_scan_new("ACDC", geometry.nx, geometry.ny, geometry.slices, geometry.frames, 0, error);
  if (!scan)
    return NULL;
  scan->geometry = geometry;
  scan->ed_frame = whole ? (int)subject->values[ED] - 1 : 0;
  scan->es_frame = whole ? (int)subject->values[ES] - 1 : 1;
  if (MAX(scan->ed_frame, scan->es_frame) >= geometry.frames) {
    g_set_error(error, TC_ERROR, TC_ERROR_INVALID,
                _("Info.cfg names frame %d, but the cine ends at frame %d"),
                MAX(scan->ed_frame, scan->es_frame) + 1, geometry.frames);
    return NULL;
  }
  scan->patient.id = g_utf8_make_valid(first->path, strrchr(first->path, '_') - first->path);
  scan->patient.height_cm = subject->values[HEIGHT];
  scan->patient.weight_kg = subject->values[WEIGHT];
  while (first->notes->len > 0)
    g_ptr_array_add(scan->notes, g_ptr_array_steal_index(first->notes, 0));
  if (!whole)
    tc_scan_note(scan, N_("The folder has no 4D file, so the cine is its ED and ES frames alone."));
  scan->read_images = read_images;
  scan->reader = g_steal_pointer(&parts);
  scan->free_reader = (GDestroyNotify)g_ptr_array_unref;
  return g_steal_pointer(&scan);
}

/* Voxels are matched by index: ACDC's own masks and 4D files differ in origin and direction. */
static gboolean read_labels(Subject *subject, int phase, const TcGeometry *cine, TcArray **labels,
                            GError **error) {
  const char *path = NULL;
  if (!find_frame(subject, phase, "_gt", &path, error))
    return FALSE;
  if (!path)
    return TRUE;
  TcGeometry geometry;
  g_autoptr(TcArray) stored = tc_nifti_read_labels(path, &geometry, error);
  if (stored && is_one_frame_of(&geometry, cine)) {
    *labels = tc_array_new_shaped(TC_U8, 3, stored->dims + 1);
    memcpy((*labels)->data, stored->data, stored->count);
    return TRUE;
  }
  if (stored)
    g_set_error(error, TC_ERROR, TC_ERROR_INVALID, _("The labels differ in size from the images"));
  tc_prefix_name(error, path);
  return FALSE;
}

TcScan *tc_acdc_open(const char *path, GError **error) {
  g_auto(Subject) subject = {
      .folder = g_file_test(path, G_FILE_TEST_IS_DIR) ? g_strdup(path) : g_path_get_dirname(path),
      .values = {NAN, NAN, NAN, NAN},
      .files = g_ptr_array_new_with_free_func(g_free),
  };
  const char *info = NULL;
  if (!find_file(&subject, INFO_NAME, &info, error))
    return NULL;
  if (!read_info(&subject, info ? info : path, error)) {
    if (info && g_str_equal(subject.folder, path))
      tc_prefix_name(error, info);
    return NULL;
  }
  g_autoptr(TcScan) scan = open_cine(&subject, error);
  if (!scan || !read_labels(&subject, ED, &scan->geometry, &scan->ed_labels, error) ||
      !read_labels(&subject, ES, &scan->geometry, &scan->es_labels, error))
    return NULL;
  for (guint i = 0; i < subject.files->len; i++)
    g_ptr_array_add(scan->files, g_strdup(subject.files->pdata[i]));
  return g_steal_pointer(&scan);
}
