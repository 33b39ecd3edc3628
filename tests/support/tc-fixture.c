#include "support/tc-fixture.h"

#include "study/tc-files.h"
#include "study/tc-input.h"
#include "study/tc-pipeline.h"
#include "study/tc-study-private.h"

static char *folder;

static void remove_folder(G_GNUC_UNUSED gpointer data) {
  tc_remove_folder(folder);
  g_clear_pointer(&folder, g_free);
}

char *tc_fixture_path(const char *name) {
  if (!folder) {
    tc_assert_succeeds(folder = g_dir_make_tmp("tricine-test-XXXXXX", &error));
    g_test_queue_destroy(remove_folder, NULL);
  }
  return g_build_filename(folder, name, NULL);
}

char *tc_fixture_write_study(const char *name, const TcPhantom *phantom, TcSpoiler spoil) {
  char *path = tc_fixture_path(name);
  g_autoptr(TcScan) scan = tc_input_from_phantom(phantom, NULL);
  g_autoptr(TcStudy) study = NULL;
  g_autoptr(TcDraft) draft = NULL;
  tc_assert_succeeds(study = tc_pipeline_run(scan, path, &(TcPipeline){0}, &error));
  tc_assert_succeeds(draft = tc_draft_new(path, study->file, &error));
  for (int slice = 0; slice < phantom->slices; slice++) {
    TcResult *result = study->predictions[slice] = tc_phantom_result(phantom, slice);
    if (spoil)
      spoil(result, slice);
    tc_assert_succeeds(tc_store_write_result(draft, slice, result, TRUE, &error));
  }
  tc_assert_succeeds(
      tc_h5_set_text(tc_draft_reserve(draft, 0, NULL), "model_name", "truth", &error));
  tc_assert_succeeds(tc_study_write_work(study, draft, &(gint64){0}, &error));
  tc_h5_close(tc_draft_finish(draft, NULL));
  tc_assert_succeeds(tc_draft_commit(draft, &error));
  return path;
}

TcStudy *tc_fixture_open(const char *path, TcStudyAccess access) {
  TcStudy *study;
  tc_assert_succeeds(study = tc_study_open(path, access, &error));
  return study;
}

TcStatus tc_fixture_get_status(TcStudy *study) {
  g_autoptr(TcReview) review = tc_study_get_review(study);
  return review->status;
}
