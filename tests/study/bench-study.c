/* The waits that a reader feels, on a study of 256 x 256 x 10 slices x 20 frames. */
#include "edit/tc-edit.h"
#include "edit/tc-stroke.h"
#include "study/tc-snapshot.h"
#include "study/tc-summary.h"
#include "support/tc-fixture.h"

#include <time.h>

#define STROKES 50

static const TcPhantom phantom = {256, 256, 10, 20};

static gint64 wall_us;
static clock_t processor_ticks;

/* Prints the time since the last call, for each of `count` repeats. */
static void lap(const char *job, int count) {
  if (job)
    g_print("# %-44s %8.1f ms, %8.1f ms of CPU\n", job,
            (g_get_monotonic_time() - wall_us) / 1e3 / count,
            1e3 * (clock() - processor_ticks) / CLOCKS_PER_SEC / count);
  wall_us = g_get_monotonic_time();
  processor_ticks = clock();
}

static void stroke_and_measure(TcStudy *study, int number) {
  TcToolSettings settings = {TC_TOOL_BRUSH, TC_LABEL_LV, number / phantom.slices % 2, 6};
  g_autoptr(TcStroke) stroke = tc_stroke_new(study, number % phantom.slices, 0, &settings, NULL);
  for (int i = 0; i < 30; i++)
    tc_stroke_add_point(stroke, (TcPoint){120 + i, 130});
  tc_assert_succeeds(tc_stroke_finish(stroke, &error));
  g_autoptr(TcSnapshot) snapshot = tc_snapshot_new(study, NULL);
  g_autoptr(TcVolumes) volumes = tc_volumes_new(&snapshot->heart.geometry, snapshot->heart.labels);
  g_assert_cmpfloat(tc_measure_function(&snapshot->heart, volumes).values[TC_LV_EF], >, 0);
}

static void benchmark(void) {
  g_autofree char *path = tc_fixture_write_study("study.h5", &phantom, NULL);
  lap(NULL, 1);
  g_autoptr(TcStudy) study = tc_fixture_open(path, TC_STUDY_WRITE);
  tc_result_unref(tc_study_read_result(study, phantom.slices / 2, NULL));
  lap("Opening, and reading the first slice", 1);
  tc_snapshot_free(tc_snapshot_new(study, NULL));
  lap("Reading every slice's masks and motion", 1);
  for (int i = 0; i < STROKES; i++)
    stroke_and_measure(study, i);
  lap("A stroke, on disk and in the volumes", STROKES);
  tc_assert_succeeds(tc_edit_spread(study, TC_EVERY, &error));
  lap("Spreading in every slice", 1);
  tc_assert_succeeds(tc_study_close(study, &error));
  lap("Folding the journal in", 1);
  for (int i = 0; i < 1000; i++)
    tc_summary_free(tc_summary_read(path, NULL));
  lap("Reading a summary 1,000 times", 1);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/study/benchmark", benchmark);
  return g_test_run();
}
