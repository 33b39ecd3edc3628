/* Edits, undo, redo and the review state, against a plain model of them. */
#include "base/tc-error.h"
#include "study/tc-summary.h"
#include "support/tc-fixture.h"

#include <math.h>

enum {
  NX = 23,
  NY = 17,
  SLICES = 2,
  FRAMES = 3,
};

static const TcPhantom phantom = {NX, NY, SLICES, FRAMES};

typedef struct {
  guint8 labels[SLICES][FRAMES][NY * NX];
  guint8 kinds[SLICES][FRAMES];
  int es_frame;
} State;

/* The model keeps every state whole. */
typedef struct {
  GArray *states;
  guint position;
  gboolean approved, flagged;
} Model;

static State read_state(TcStudy *study) {
  g_autoptr(TcReview) review = tc_study_get_review(study);
  State state;
  memset(&state, 0, sizeof state);
  state.es_frame = review->choices.phases.es;
  memcpy(state.kinds, review->kinds->data, sizeof state.kinds);
  for (int slice = 0; slice < SLICES; slice++) {
    g_autoptr(TcArray) labels = tc_study_get_labels(study, slice, NULL);
    memcpy(state.labels[slice], labels->data, labels->count);
  }
  return state;
}

static gboolean are_equal(const State *a, const State *b) {
  return a->es_frame == b->es_frame && memcmp(a->kinds, b->kinds, sizeof a->kinds) == 0 &&
         memcmp(a->labels, b->labels, sizeof a->labels) == 0;
}

static State *current(const Model *model) {
  return &g_array_index(model->states, State, model->position);
}

static void push(Model *model, const State *state) {
  if (are_equal(state, current(model)))
    return;
  g_array_set_size(model->states, ++model->position);
  g_array_append_vals(model->states, state, 1);
  model->approved = FALSE;
}

static void change_masks(TcStudy *study, Model *model, GRand *random) {
  State state = *current(model);
  TcMaskChange changes[SLICES * FRAMES];
  int count = 0;
  for (int i = 0; i < SLICES * FRAMES; i++) {
    int slice = i % SLICES, frame = i / SLICES;
    guint8 *mask = state.labels[slice][frame];
    if (g_rand_int_range(random, 0, 3) > 0)
      continue;
    TcMaskKind kind = state.kinds[slice][frame] = g_rand_int_range(random, 0, TC_MASK_KEPT);
    int start = g_rand_int_range(random, 0, NY * NX);
    memset(mask + start, g_rand_int_range(random, 0, TC_N_LABELS),
           g_rand_int_range(random, 0, NY * NX - start + 1));
    if (kind == TC_MASK_PREDICTED)
      memcpy(mask, g_array_index(model->states, State, 0).labels[slice][frame], NY * NX);
    changes[count++] = (TcMaskChange){slice, frame, kind, mask};
  }
  tc_assert_succeeds(tc_study_change_masks(study, TC_ACTION_BRUSH, changes, count, &error));
  push(model, &state);
}

static void choose(TcStudy *study, Model *model, GRand *random) {
  State state = *current(model);
  TcChoices choices = tc_study_get_choices(study);
  state.es_frame = choices.phases.es = g_rand_int_range(random, 0, FRAMES);
  tc_assert_succeeds(tc_study_choose(study, &choices, &error));
  push(model, &state);
}

static void move(TcStudy *study, Model *model, gboolean forward) {
  gboolean possible = model->position != (forward ? model->states->len - 1 : 0);
  g_assert_cmpint((forward ? tc_study_redo : tc_study_undo)(study, NULL, NULL), ==, possible);
  if (possible) {
    model->position += forward ? 1 : -1;
    model->approved = FALSE;
  }
}

static void judge(TcStudy *study, Model *model, int verdict) {
  model->approved = verdict == 0;
  model->flagged = verdict == 1;
  tc_assert_succeeds(model->approved  ? tc_study_approve(study, NULL, &error)
                     : model->flagged ? tc_study_flag(study, "", &error)
                                      : tc_study_reopen(study, &error));
}

static void assert_agreement(TcStudy *study, const Model *model) {
  State state = read_state(study);
  g_assert_true(are_equal(&state, current(model)));
  g_autoptr(TcReview) review = tc_study_get_review(study);
  g_assert_cmpint(review->undo_steps, ==, model->position);
  g_assert_cmpint(review->redo_steps, ==, model->states->len - 1 - model->position);
  TcStatus status = model->approved   ? TC_STATUS_APPROVED
                    : model->flagged  ? TC_STATUS_FLAGGED
                    : model->position ? TC_STATUS_EDITED
                                      : TC_STATUS_PREDICTED;
  g_assert_cmpint(review->status, ==, status);
}

static void reopen(TcStudy **study, const char *path, const Model *model, gboolean cleanly) {
  if (cleanly)
    tc_assert_succeeds(tc_study_close(*study, &error));
  g_autoptr(TcStudy) reader = tc_fixture_open(path, TC_STUDY_READ);
  g_autoptr(TcSummary) summary = tc_summary_read(path, NULL);
  assert_agreement(reader, model);
  g_assert_cmpint(summary->status, ==, tc_fixture_get_status(reader));
  tc_study_unref(*study);
  *study = tc_fixture_open(path, TC_STUDY_WRITE);
}

static void test_random_sequence(gconstpointer seed) {
  g_autoptr(GRand) random = g_rand_new_with_seed(GPOINTER_TO_UINT(seed));
  g_autofree char *path = tc_fixture_write_study("study.h5", &phantom, NULL);
  g_autoptr(TcStudy) study = tc_fixture_open(path, TC_STUDY_WRITE);
  g_autoptr(GArray) states = g_array_new(FALSE, FALSE, sizeof(State));
  State first = read_state(study);
  Model model = {.states = g_array_append_val(states, first)};
  for (int i = 0; i < 150; i++) {
    int action = g_rand_int_range(random, 0, 20);
    if (action < 6)
      change_masks(study, &model, random);
    else if (action < 7)
      choose(study, &model, random);
    else if (action < 15)
      move(study, &model, action < 11);
    else if (action < 17)
      judge(study, &model, g_rand_int_range(random, 0, 3));
    else if (action < 18)
      tc_assert_succeeds(tc_study_save(study, &error));
    else
      reopen(&study, path, &model, action == 18);
    assert_agreement(study, &model);
  }
}

static void test_undo_names_its_place(void) {
  g_autofree char *path = tc_fixture_write_study("study.h5", &phantom, NULL);
  g_autoptr(TcStudy) study = tc_fixture_open(path, TC_STUDY_WRITE);
  const guint8 empty[NY * NX] = {0};
  TcMaskChange change = {1, 2, TC_MASK_CORRECTED, empty};
  g_autoptr(TcArray) untouched = tc_study_get_labels(study, 0, NULL);
  tc_assert_succeeds(tc_study_change_masks(study, TC_ACTION_CLEAR, &change, 1, &error));
  TcStep step;
  tc_assert_succeeds(tc_study_undo(study, &step, &error));
  g_assert_true(step.action == TC_ACTION_CLEAR && step.slice == 1 && step.frame == 2);
  g_autoptr(TcArray) still = tc_study_get_labels(study, 0, NULL);
  g_assert_true(still == untouched);
}

static void test_choices_and_view_are_stored(void) {
  g_autofree char *path = tc_fixture_write_study("study.h5", &phantom, NULL);
  g_autofree char *copy_path = tc_fixture_path("copy.h5");
  g_autoptr(TcStudy) study = tc_fixture_open(path, TC_STUDY_WRITE);
  TcChoices choices = {{2, 1}, {10.5, 130, TC_BASE_LAST}, TC_SEX_FEMALE, 171.3, NAN, 61};
  tc_assert_succeeds(tc_study_choose(study, &choices, &error));
  tc_assert_succeeds(tc_study_approve(study, "Zoë 王", &error));
  tc_assert_succeeds(tc_study_set_view(study, "slice=2", &error));
  tc_assert_succeeds(tc_study_save_copy(study, copy_path, &error));
  g_assert_false(tc_study_save_copy(study, copy_path, NULL));

  g_autoptr(TcStudy) copy = tc_fixture_open(copy_path, TC_STUDY_WRITE);
  tc_assert_succeeds(tc_study_choose(copy, &choices, &error)); /* the same, so no edit */
  g_autoptr(TcReview) review = tc_study_get_review(copy);
  g_assert_cmpstr(review->approved_by, ==, "Zoë 王");
  g_assert_cmpstr(review->view, ==, "slice=2");
  g_assert_cmpfloat(review->choices.height_cm, ==, 171.3);
  choices.phases.ed = FRAMES;
  g_autoptr(GError) refusal = NULL;
  g_assert_false(tc_study_choose(copy, &choices, &refusal));
  g_assert_error(refusal, TC_ERROR, TC_ERROR_INVALID);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (guint seed = 1; seed <= 4; seed++) {
    g_autofree char *name = g_strdup_printf("/history/random-sequence-%u", seed);
    g_test_add_data_func(name, GUINT_TO_POINTER(seed), test_random_sequence);
  }
  g_test_add_func("/history/undo-names-its-place", test_undo_names_its_place);
  g_test_add_func("/history/choices-and-view-are-stored", test_choices_and_view_are_stored);
  return g_test_run();
}
