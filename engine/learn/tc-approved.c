#include "learn/tc-approved.h"

#include "base/tc-error.h"
#include "io/tc-text.h"
#include "learn/tc-roster.h"
#include "measure/tc-scores.h"
#include "network/tc-view.h"
#include "study/tc-input.h"
#include "study/tc-snapshot.h"

#include <glib/gi18n.h>
#include <math.h>

/* The same for a cine and for any undersampling simulated from it. */
static char *read_checksum(TcStudy *study, GError **error) {
  const TcStudyInfo *info = tc_study_get_info(study);
  int slice = info->geometry.slices / 2;
  g_autoptr(TcArray) content = NULL;
  if (info->has_reference) {
    content = tc_study_read_reference(study, slice, error);
  } else if (info->coils == 0) {
    content = tc_study_read_images(study, slice, error);
  } else {
    g_autoptr(TcLines) lines = tc_study_read_lines(study, slice, error);
    content = lines ? tc_array_ref(lines->samples) : NULL;
  }
  g_autoptr(TcArray) magnitude = content ? tc_array_magnitude(content) : NULL;
  return magnitude ? g_compute_checksum_for_data(G_CHECKSUM_SHA256, magnitude->u8,
                                                 tc_array_bytes(magnitude))
                   : NULL;
}

gboolean tc_approved_read(const char *path, TcApproved **approved, GError **error) {
  *approved = NULL;
  g_autoptr(TcStudy) study = tc_study_open(path, TC_STUDY_READ, error);
  if (!study)
    return FALSE;
  g_autoptr(TcReview) review = tc_study_get_review(study);
  const TcStudyInfo *info = tc_study_get_info(study);
  int frames[2], count = tc_get_reviewed_frames(&info->geometry, review->choices.phases, frames);
  if (review->status != TC_STATUS_APPROVED || count == 0)
    return TRUE;

  g_autoptr(TcSnapshot) snapshot = tc_snapshot_new(study, error);
  char *checksum = snapshot ? read_checksum(study, error) : NULL;
  if (!checksum)
    return FALSE;
  *approved = g_new(TcApproved, 1);
  **approved = (TcApproved){
      .path = g_strdup(path),
      .checksum = checksum,
      .code = tc_roster_code(info->patient.id, checksum),
      .frames = {frames[0], frames[count - 1]},
      .labels = {tc_snapshot_get_frame(snapshot, frames[0]),
                 tc_snapshot_get_frame(snapshot, frames[count - 1])},
      .has_truth =
          info->has_reference || (info->coils > 0 && tc_study_get_acceleration(study) <= 1),
  };
  return TRUE;
}

void tc_approved_free(TcApproved *approved) {
  g_free(approved->path);
  g_free(approved->checksum);
  g_free(approved->code);
  tc_array_unref(approved->labels[0]);
  tc_array_unref(approved->labels[1]);
  g_free(approved);
}

/* Replaces an array whose last axes are y and x. */
static void crop_array(TcArray **array, TcBox box) {
  g_autoptr(TcArray) whole = *array;
  int rank = whole->rank, ny = whole->dims[rank - 2], nx = whole->dims[rank - 1];
  int dims[TC_ARRAY_MAX_RANK];
  memcpy(dims, whole->dims, sizeof dims);
  dims[rank - 2] = box.height;
  dims[rank - 1] = box.width;
  TcArray *part = *array = tc_array_new_shaped(whole->type, rank, dims);
  gsize size = tc_array_bytes(whole) / whole->count;
  for (gsize row = 0; row < part->count / box.width; row++) {
    gsize source = row / box.height * ny + box.y + row % box.height;
    memcpy(part->u8 + row * box.width * size, whole->u8 + (source * nx + box.x) * size,
           box.width * size);
  }
}

/* The number of pixels in `side_mm`, and the first of them, along an axis of `size`. */
static int find_span(double side_mm, double spacing_mm, float centre, int size, int *first) {
  int span = (int)fmin(ceil(side_mm / (spacing_mm > 0 ? spacing_mm : TC_TYPICAL_PIXEL_MM)), size);
  *first = CLAMP((int)centre - span / 2, 0, size - span);
  return span;
}

/* That saves most of the memory, and puts the heart into every sample. */
static void crop_subject(TcSubject *subject, double side_mm) {
  TcGeometry *geometry = &subject->geometry;
  TcBox box;
  box.width = find_span(side_mm, geometry->spacing_mm[0], subject->heart.x, geometry->nx, &box.x);
  box.height = find_span(side_mm, geometry->spacing_mm[1], subject->heart.y, geometry->ny, &box.y);
  for (guint i = 0; i < subject->images->len; i++)
    crop_array((TcArray **)&subject->images->pdata[i], box);
  for (guint i = 0; i < subject->coils->len; i++)
    crop_array((TcArray **)&subject->coils->pdata[i], box);
  crop_array(&subject->labels[0], box);
  crop_array(&subject->labels[1], box);
  subject->heart = (TcPoint){subject->heart.x - box.x, subject->heart.y - box.y};
  geometry->nx = box.width;
  geometry->ny = box.height;
}

/* With its phase only where that is of use, to the reconstruction. */
static TcArray *read_cine(const TcApproved *approved, TcStudy *study, int slice, GError **error) {
  if (tc_study_get_info(study)->has_reference)
    return tc_study_read_reference(study, slice, error);
  g_autoptr(TcResult) result = tc_study_read_result(study, slice, error);
  if (!result)
    return NULL;
  return approved->has_truth ? tc_array_ref(result->images) : tc_array_magnitude(result->images);
}

/* The file may have been replaced since its masks were read. */
static TcStudy *reopen(const TcApproved *approved, GError **error) {
  g_autoptr(TcStudy) study = tc_study_open(approved->path, TC_STUDY_READ, error);
  g_autofree char *checksum = study ? read_checksum(study, error) : NULL;
  if (!checksum)
    return NULL;
  if (g_str_equal(checksum, approved->checksum) &&
      tc_study_get_info(study)->geometry.slices == approved->labels[0]->dims[0])
    return g_steal_pointer(&study);
  g_set_error(error, TC_ERROR, TC_ERROR_FAILED, _("The study was replaced by another meanwhile"));
  tc_prefix_path(error, approved->path);
  return NULL;
}

TcSubject *tc_approved_read_subject(const TcApproved *approved, double side_mm, GError **error) {
  g_autoptr(TcStudy) study = reopen(approved, error);
  if (!study)
    return NULL;
  g_autoptr(TcSubject) subject = tc_subject_new(&tc_study_get_info(study)->geometry);
  for (int slice = 0; slice < subject->geometry.slices; slice++) {
    g_autoptr(TcArray) cine = read_cine(approved, study, slice, error);
    if (!cine)
      return NULL;
    tc_subject_add_slice(subject, cine);
  }
  tc_subject_set_labels(subject, approved->frames[0], approved->labels[0], approved->frames[1],
                        approved->labels[1]);
  crop_subject(subject, side_mm);
  return g_steal_pointer(&subject);
}

TcScan *tc_approved_open_scan(const TcApproved *approved, GError **error) {
  g_autoptr(TcStudy) study = reopen(approved, error);
  TcScan *scan = study ? tc_input_from_study(study, error) : NULL;
  if (!scan)
    return NULL;
  g_clear_pointer(&scan->ed_labels, tc_array_unref);
  g_clear_pointer(&scan->es_labels, tc_array_unref);
  scan->ed_frame = approved->frames[0];
  scan->es_frame = approved->frames[1];
  scan->ed_labels = tc_array_ref(approved->labels[0]);
  scan->es_labels = tc_array_ref(approved->labels[1]);
  return scan;
}
