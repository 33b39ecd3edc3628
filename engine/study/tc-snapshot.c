#include "study/tc-study-private.h"

static gboolean read_predictions(TcStudy *study, GError **error) {
  for (int slice = 0; slice < study->info.geometry.slices; slice++)
    if (tc_study_has_result(study, slice) && !tc_study_get_prediction(study, slice, error))
      return FALSE;
  return TRUE;
}

TcSnapshot *tc_snapshot_new(TcStudy *study, GError **error) {
  if (!read_predictions(study, error))
    return NULL;
  TC_HOLD(&study->lock);
  int slices = study->info.geometry.slices;
  TcArray **labels = g_new0(TcArray *, slices);
  for (int slice = 0; slice < slices; slice++)
    if (study->predictions[slice])
      labels[slice] = tc_study_get_labels(study, slice, NULL);

  TcSnapshot *snapshot = g_new(TcSnapshot, 1);
  snapshot->study = tc_study_ref(study);
  snapshot->review = tc_study_get_review(study);
  const TcChoices *choices = &snapshot->review->choices;
  TcHeart *heart = &snapshot->heart;
  *heart = tc_heart_of_labels(&study->info.geometry, labels);
  heart->results = g_memdup2(study->predictions, slices * sizeof(TcResult *));
  heart->phases = choices->phases;
  heart->landmarks = choices->landmarks;
  heart->patient = study->info.patient;
  heart->patient.sex = choices->sex;
  heart->patient.height_cm = choices->height_cm;
  heart->patient.weight_kg = choices->weight_kg;
  heart->patient.heart_rate_bpm = choices->heart_rate_bpm;
  return snapshot;
}

void tc_snapshot_free(TcSnapshot *snapshot) {
  TcHeart *heart = &snapshot->heart;
  for (int slice = 0; slice < heart->geometry.slices; slice++)
    if (heart->labels[slice])
      tc_array_unref(heart->labels[slice]);
  g_free((gpointer)heart->labels);
  g_free((gpointer)heart->results);
  tc_review_free(snapshot->review);
  tc_study_unref(snapshot->study);
  g_free(snapshot);
}

TcArray *tc_snapshot_get_frame(const TcSnapshot *snapshot, int frame) {
  const TcGeometry *geometry = &snapshot->heart.geometry;
  TcArray *stack = tc_array_new(TC_U8, geometry->slices, geometry->ny, geometry->nx);
  for (int slice = 0; slice < geometry->slices; slice++)
    memcpy(tc_array_at(stack, slice), tc_array_at(snapshot->heart.labels[slice], frame),
           (gsize)geometry->ny * geometry->nx);
  return stack;
}

TcAnalysis *tc_study_analyse(TcStudy *study, GError **error) {
  g_autoptr(TcSnapshot) snapshot = tc_snapshot_new(study, error);
  return snapshot ? tc_analysis_new(&snapshot->heart) : NULL;
}
