/* Learning with a tiny untrained model, on small phantoms. */
#include "learn/tc-approved.h"
#include "learn/tc-learn.h"
#include "network/tc-builder.h"
#include "network/tc-weights.h"
#include "study/tc-input.h"
#include "study/tc-pipeline.h"
#include "support/tc-fixture.h"

#include <math.h>

enum {
  STEPS = 20
};

typedef struct {
  TcModel *parent;
  TcDevice *device;
  GCancellable *cancellable;
  int cancel_at; /* a step; 0 for never */
  int losses;    /* how many were reported */
  double fraction;
} Fixture;

static void set_up(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  const TcWidths narrow = {.levels = 1, .widths = {4}};
  TcArchitecture architecture = {.iterations = 1,
                                 .motion_every = 1,
                                 .reconstruction = narrow,
                                 .motion = narrow,
                                 .segmentation = narrow,
                                 .locator = narrow,
                                 .views = {8, 6, 16},
                                 .seed = 1};
  g_autoptr(TcModel) built = tc_build_model(&architecture);
  g_autoptr(GBytes) file =
      tc_model_serialise(built, &(TcProvenance){.name = "tiny", .data = "Its terms.\n"}, NULL);
  fixture->parent = tc_model_from_bytes(file, NULL);
  fixture->device = tc_device_open(TC_DEVICE_CPU, 1, NULL);
  fixture->cancellable = g_cancellable_new();
}

static void tear_down(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  tc_model_unref(fixture->parent);
  tc_device_free(fixture->device);
  g_object_unref(fixture->cancellable);
}

static void approve(const char *path) {
  g_autoptr(TcStudy) study = tc_fixture_open(path, TC_STUDY_WRITE);
  tc_assert_succeeds(tc_study_approve(study, "reviewer", &error));
  tc_assert_succeeds(tc_study_close(study, &error));
}

/* Phantoms of different widths are different patients. */
static char *write_approved(const char *name, int width, TcSpoiler spoil) {
  char *path = tc_fixture_write_study(name, &(TcPhantom){width, 32, 2, 8}, spoil);
  approve(path);
  return path;
}

static void watch(const TcLearningProgress *progress, gpointer data) {
  Fixture *fixture = data;
  g_assert_cmpfloat(progress->fraction, >=, fixture->fraction);
  g_assert_cmpfloat(fixture->fraction = progress->fraction, <=, 1);
  if (isnan(progress->loss))
    return;
  g_assert_cmpint(progress->step, ==, ++fixture->losses);
  if (progress->step == fixture->cancel_at)
    g_cancellable_cancel(fixture->cancellable);
}

static TcLearnt *try_to_learn(Fixture *fixture, const char *const *paths, GError **error) {
  fixture->fraction = fixture->losses = 0;
  return tc_learn(&(TcLearning){paths, fixture->parent, fixture->device, STEPS,
                                fixture->cancellable, watch, fixture},
                  error);
}

static TcLearnt *learn(Fixture *fixture, const char *const *paths) {
  TcLearnt *learnt;
  tc_assert_succeeds(learnt = try_to_learn(fixture, paths, &error));
  g_assert_cmpint(fixture->losses, ==, STEPS);
  return learnt;
}

static gboolean has_changed(const Fixture *fixture, const TcLearnt *learnt, const char *network) {
  const TcWeights *before = tc_model_get_weights(fixture->parent);
  for (guint i = 0; i < before->tensors->len; i++) {
    const TcWeight *weight = before->tensors->pdata[i];
    if (tc_weight_is_of(weight, network) &&
        memcmp(tc_weights_values(before, weight),
               tc_weights_values(tc_model_get_weights(learnt->model), weight),
               sizeof(float) * tc_shape_count(weight->shape)) != 0)
      return TRUE;
  }
  return FALSE;
}

static void erase_between(TcResult *result, G_GNUC_UNUSED int slice) {
  TcArray *labels = result->labels;
  TcPhases phases = tc_phantom_truth(&(TcPhantom){32, 32, 2, 8}).phases;
  for (int frame = 0; frame < labels->dims[0]; frame++)
    if (frame != phases.ed && frame != phases.es)
      memset(tc_array_at(labels, frame), TC_LABEL_NONE, labels->count / labels->dims[0]);
}

/* Neither other frames' masks, nor unapproved or held-out studies, leave a trace in the weights. */
static void test_only_approved_masks(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  g_autofree char *first = write_approved("first.h5", 32, NULL);
  g_autofree char *second = write_approved("second.h5", 36, NULL);
  g_autofree char *unseen = tc_fixture_write_study("unseen.h5", &(TcPhantom){40, 32, 2, 8}, NULL);
  g_autoptr(TcLearnt) all = learn(fixture, (const char *[]){unseen, second, first, first, NULL});
  g_assert_cmpint(all->trained, ==, 1);
  g_assert_cmpuint(all->hold_out->len, ==, 1);
  g_assert_cmpuint(all->left_out->len, ==, 1);
  g_assert_cmpstr(all->left_out->pdata[0], ==, unseen);

  gboolean first_is_held = g_str_equal(((TcComparison *)all->hold_out->pdata[0])->path, first);
  g_autofree char *erased = write_approved("erased.h5", first_is_held ? 36 : 32, erase_between);
  g_autoptr(TcLearnt) one = learn(fixture, (const char *[]){erased, NULL});
  const GArray *a = tc_model_get_weights(all->model)->values;
  const GArray *b = tc_model_get_weights(one->model)->values;
  g_assert_cmpmem(a->data, sizeof(float) * a->len, b->data, sizeof(float) * b->len);
  g_assert_cmpuint(one->hold_out->len, ==, 0);
  g_assert_true(isnan(one->after.values[TC_SCORE_DICE]));
}

static char *write_undersampled(const Fixture *fixture, const char *name, gboolean with_reference) {
  g_autoptr(TcScan) scan = tc_input_undersample(
      tc_input_from_phantom(&(TcPhantom){32, 32, 1, 8}, NULL), &(TcUndersampling){3, 0, 1}, NULL);
  if (!with_reference)
    scan->read_reference = NULL;
  char *path = tc_fixture_path(name);
  g_autoptr(TcStudy) study =
      tc_pipeline_run(scan, path, &(TcPipeline){.model = fixture->parent, fixture->device}, NULL);
  tc_assert_succeeds(tc_study_close(study, &error));
  approve(path);
  return path;
}

static void test_reconstruction(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  for (int with_reference = FALSE; with_reference <= TRUE; with_reference++) {
    g_autofree char *path =
        write_undersampled(fixture, with_reference ? "with.h5" : "without.h5", with_reference);
    g_autoptr(TcLearnt) learnt = learn(fixture, (const char *[]){path, NULL});
    g_assert_cmpint(learnt->reconstruction_learnt, ==, with_reference);
    g_assert_cmpint(has_changed(fixture, learnt, "reconstruction"), ==, with_reference);
    g_assert_true(has_changed(fixture, learnt, "segmentation"));
    g_assert_false(has_changed(fixture, learnt, "motion"));
    g_assert_false(has_changed(fixture, learnt, "locator"));
  }
}

static void test_cancel(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  g_autofree char *path = write_approved("study.h5", 32, NULL);
  g_autoptr(GError) error = NULL;
  fixture->cancel_at = 3;
  g_assert_null(try_to_learn(fixture, (const char *[]){path, NULL}, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_cmpint(fixture->losses, ==, 3);
}

static void test_crop(void) {
  const TcPhantom phantom = {128, 112, 1, 4};
  g_autofree char *path = tc_fixture_write_study("study.h5", &phantom, NULL);
  approve(path);
  g_autoptr(TcApproved) approved = NULL;
  tc_assert_succeeds(tc_approved_read(path, &approved, &error));
  g_autoptr(TcSubject) whole = tc_approved_read_subject(approved, 1000, NULL);
  g_autoptr(TcSubject) part = tc_approved_read_subject(approved, 90, NULL);
  g_assert_cmpint(whole->geometry.nx, ==, 128);
  g_assert_cmpint(part->geometry.nx, ==, 60);
  g_assert_cmpfloat_with_epsilon(part->heart.y, 30, 1);
  long left = lroundf(whole->heart.x - part->heart.x),
       top = lroundf(whole->heart.y - part->heart.y);
  for (int y = 0; y < 60; y++) {
    gsize from = (top + y) * 128 + left;
    g_assert_cmpmem(part->labels[1]->u8 + y * 60, 60, whole->labels[1]->u8 + from, 60);
    g_assert_cmpmem((float *)tc_array_at(part->images->pdata[0], 3) + y * 60, 60 * sizeof(float),
                    (float *)tc_array_at(whole->images->pdata[0], 3) + from, 60 * sizeof(float));
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add("/learning/only-approved-masks", Fixture, NULL, set_up, test_only_approved_masks,
             tear_down);
  g_test_add("/learning/reconstruction", Fixture, NULL, set_up, test_reconstruction, tear_down);
  g_test_add("/learning/cancel", Fixture, NULL, set_up, test_cancel, tear_down);
  g_test_add_func("/learning/crop", test_crop);
  return g_test_run();
}
