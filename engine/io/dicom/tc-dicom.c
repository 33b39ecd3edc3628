#include "io/dicom/tc-dicom.h"

#include "base/tc-note.h"
#include "io/dicom/tc-dicom-files.h"
#include "io/dicom/tc-dicom-notes.h"
#include "io/dicom/tc-dicom-patient.h"
#include "io/dicom/tc-dicom-pixels.h"
#include "io/dicom/tc-dicom-source.h"

#include <glib/gi18n.h>

#define MOST_LONG_AXES 8
#define MOST_LONG_AXIS_SLICES 5
#define LONG_AXIS_COSINE 0.5 /* at 60 degrees or more to the stack */

typedef struct {
  TcCatalogue *catalogue;
  const TcStack *stack;
  TcPixelReader pixels;
} Reader;

gboolean tc_dicom_recognise(const char *path) {
  g_autoptr(GPtrArray) found = tc_dicom_find_files(path, TC_DICOM_ANY_DEPTH, 1);
  return found->len > 0;
}

static char *description_of(const TcCine *cine) {
  return *cine->first->description != '\0' ? g_strdup(cine->first->description) : NULL;
}

static TcPatient patient_of(const TcStack *stack, TcDataset *header) {
  TcPatient patient = tc_dicom_patient_read(tc_dataset_top(header));
  patient.heart_rate_bpm = tc_stack_heart_rate_bpm(stack);
  return patient;
}

static void free_entry(gpointer data) {
  TcDicomStack *entry = data;
  g_free(entry->series);
  g_free(entry->description);
  g_free(entry->patient.name);
  g_free(entry->patient.id);
  g_free(entry->patient.study_date);
  g_free(entry);
}

GPtrArray *tc_dicom_list(const char *path, GError **error) {
  g_autoptr(TcCatalogue) catalogue = tc_catalogue_read(path, error);
  if (catalogue == NULL)
    return NULL;

  g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(free_entry);
  int study = 0;
  for (guint i = 0; i < catalogue->stacks->len; i++) {
    const TcStack *stack = catalogue->stacks->pdata[i];
    g_autoptr(TcDataset) header = tc_dataset_read_header(stack->typical->first->path, error);
    if (header == NULL)
      return NULL;
    study += i > 0 && !tc_stack_same_study(catalogue->stacks->pdata[i - 1], stack);
    TcDicomStack entry = {
        .series = g_strdup(catalogue->names->pdata[i]),
        .description = description_of(stack->typical),
        .study = study,
        .patient = patient_of(stack, header),
        .geometry = tc_stack_geometry(stack),
        .proposed = tc_catalogue_propose(catalogue, stack) == stack,
    };
    g_ptr_array_add(entries, g_memdup2(&entry, sizeof entry));
  }
  return g_steal_pointer(&entries);
}

static TcArray *read_cine(Reader *reader, const TcCine *cine, const TcPlane *grid, GError **error) {
  /* A cine that is not the stack's typical one has not yet been held to the limits. */
  const TcPlane *own = &cine->first->plane;
  if (!tc_scan_check_size(own->nx, own->ny, 1, cine->frames, 0, error))
    return NULL;
  return tc_pixel_reader_read(&reader->pixels, cine, grid, error);
}

static TcArray *read_images(TcScan *scan, int slice, GError **error) {
  Reader *reader = scan->reader;
  TcPlane grid = tc_stack_plane(reader->stack, slice);
  return read_cine(reader, tc_stack_cine(reader->stack, slice), &grid, error);
}

static void free_reader(gpointer data) {
  Reader *reader = data;
  tc_pixel_reader_clear(&reader->pixels);
  tc_catalogue_free(reader->catalogue);
  g_free(reader);
}

/* Anonymisers may give each image a frame of reference of its own, which then says nothing. */
static gboolean patient_was_moved(const TcCine *a, const TcCine *b) {
  const TcDicomImage *last = a->images->pdata[a->frames - 1];
  return g_str_equal(a->first->frame_of_reference_uid, last->frame_of_reference_uid) &&
         !g_str_equal(a->first->frame_of_reference_uid, b->first->frame_of_reference_uid);
}

static gboolean is_long_axis(const TcStack *view, const TcStack *stack) {
  const TcCine *cine = view->typical;
  return tc_stack_same_study(view, stack) && cine->shows_function && cine->first->plane.scaled &&
         view->cines->len <= MOST_LONG_AXIS_SLICES && !patient_was_moved(cine, stack->typical) &&
         tc_plane_alignment(&cine->first->plane, &stack->typical->first->plane) < LONG_AXIS_COSINE;
}

static gboolean in_same_plane(gconstpointer a, gconstpointer b) {
  return tc_plane_equal(&((const TcCine *)a)->first->plane, &((const TcCine *)b)->first->plane);
}

/* The middle cine of each view. A repeated view is listed before the one that it replaced. */
static GPtrArray *find_long_axes(const Reader *reader) {
  GPtrArray *cines = g_ptr_array_new(), *stacks = reader->catalogue->stacks;
  for (guint i = 0; i < stacks->len && cines->len < MOST_LONG_AXES; i++) {
    const TcStack *view = stacks->pdata[i];
    const TcCine *middle = tc_stack_cine(view, view->cines->len / 2);
    if (is_long_axis(view, reader->stack) &&
        !g_ptr_array_find_with_equal_func(cines, middle, in_same_plane, NULL))
      g_ptr_array_add(cines, (gpointer)middle);
  }
  return cines;
}

static void add_long_axis(TcScan *scan, const TcCine *cine) {
  G_GNUC_UNUSED g_auto(TcEnglish) english = tc_english_begin();
  g_autoptr(GError) fault = NULL;
  TcLongAxis view = {.images = read_cine(scan->reader, cine, &cine->first->plane, &fault)};
  if (view.images == NULL) {
    tc_scan_note(scan, N_("The long-axis series %d was left out:"), cine->first->series_number);
    tc_scan_note(scan, "%s", fault->message);
    return;
  }
  view.description = description_of(cine);
  view.geometry = tc_plane_geometry(&cine->first->plane, 1, cine->frames);
  view.geometry.frame_ms = tc_cine_frame_ms(cine);
  g_ptr_array_add(scan->long_axes, g_memdup2(&view, sizeof view));
}

static gpointer copy_text(gconstpointer text, G_GNUC_UNUSED gpointer data) {
  return g_strdup(text);
}

TcScan *tc_dicom_open(const char *path, const TcScanOptions *options, GError **error) {
  const TcScanOptions given = options != NULL ? *options : (TcScanOptions){0};
  g_autoptr(TcCatalogue) catalogue = tc_catalogue_read(path, error);
  if (catalogue == NULL)
    return NULL;
  const TcStack *stack = tc_catalogue_choose(catalogue, given.series, error);
  if (stack == NULL || !tc_dicom_check_frames(catalogue, stack, error))
    return NULL;
  g_autoptr(TcDataset) header = tc_dataset_read_header(stack->typical->first->path, error);
  if (header == NULL)
    return NULL;

  TcGeometry geometry = tc_stack_geometry(stack);
  TcScan *scan =
      tc_scan_new("DICOM", geometry.nx, geometry.ny, geometry.slices, geometry.frames, 0, error);
  if (scan == NULL)
    return NULL;
  scan->geometry = geometry;
  scan->patient = patient_of(stack, header);
  scan->dicom_source = tc_dicom_source_describe(stack, tc_dataset_top(header));
  tc_dicom_add_notes(catalogue, stack, given.spacing_mm != NULL, scan);
  g_ptr_array_extend(scan->files, catalogue->paths, copy_text, NULL);

  Reader reader = {.catalogue = g_steal_pointer(&catalogue), .stack = stack};
  scan->reader = g_memdup2(&reader, sizeof reader);
  scan->free_reader = free_reader;
  scan->read_images = read_images;

  g_autoptr(GPtrArray) long_axes = find_long_axes(scan->reader);
  for (guint i = 0; i < long_axes->len; i++)
    add_long_axis(scan, long_axes->pdata[i]);
  return scan;
}
