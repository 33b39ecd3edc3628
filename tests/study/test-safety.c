/* No finished edit is lost to a kill, a full disk or a second writer. */
#include "base/tc-error.h"
#include "support/tc-fixture.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define KILLS 200

enum {
  SIDE = 24,
  FRAMES = 4,
};

static const TcPhantom phantom = {SIDE, SIDE, 1, FRAMES};

/* Stroke number n replaces one frame with noise that follows from n. */
static void draw(int number, guint8 mask[SIDE * SIDE]) {
  for (int i = 0; i < SIDE * SIDE; i++)
    mask[i] = i < 16 ? number >> (2 * i) & 3 : (i / 40 + number / FRAMES) % TC_N_LABELS;
}

static int count_strokes(TcStudy *study) {
  g_autoptr(TcReview) review = tc_study_get_review(study);
  return review->undo_steps;
}

static gboolean add_stroke(TcStudy *study, GError **error) {
  int number = count_strokes(study);
  guint8 mask[SIDE * SIDE];
  draw(number, mask);
  TcMaskChange change = {0, number % FRAMES, TC_MASK_CORRECTED, mask};
  return tc_study_change_masks(study, TC_ACTION_BRUSH, &change, 1, error);
}

/* Gives how many strokes the study at `path` holds, after checking what they drew. */
static int check_strokes(const char *path) {
  g_autoptr(TcStudy) study = tc_fixture_open(path, TC_STUDY_READ);
  g_autoptr(TcResult) result = NULL;
  tc_assert_succeeds(result = tc_study_read_result(study, 0, &error));
  g_autoptr(TcArray) labels = tc_study_get_labels(study, 0, NULL);
  int count = count_strokes(study);
  for (int number = MAX(count - FRAMES, 0); number < count; number++) {
    guint8 mask[SIDE * SIDE];
    draw(number, mask);
    g_assert_cmpmem(tc_array_at(labels, number % FRAMES), sizeof mask, mask, sizeof mask);
  }
  return count;
}

static gpointer save_for_ever(gpointer study) {
  for (;; g_usleep(500))
    tc_assert_succeeds(tc_study_save(study, &error));
  return NULL;
}

/* Writes a byte to `pipe` for each finished stroke. */
G_GNUC_NORETURN static void edit_for_ever(const char *path, int pipe) {
  prctl(PR_SET_PDEATHSIG, SIGKILL); /* in case the test fails first */
  TcStudy *study = tc_fixture_open(path, TC_STUDY_WRITE);
  for (gboolean first = TRUE;; first = FALSE) {
    tc_assert_succeeds(add_stroke(study, &error));
    g_assert_cmpint(write(pipe, "", 1), ==, 1);
    if (first)
      g_thread_new("save", save_for_ever, study);
    g_usleep(1500);
  }
}

/* Comes back once the child has finished its first stroke. */
static pid_t start_editor(const char *path, int *pipe_end) {
  int ends[2];
  g_assert_no_errno(pipe(ends));
  pid_t child = fork();
  if (child == 0)
    edit_for_ever(path, ends[1]);
  close(ends[1]);
  g_assert_cmpint(read(ends[0], &(char){0}, 1), ==, 1);
  *pipe_end = ends[0];
  return child;
}

/* Gives how many strokes the child reported. */
static int kill_editor(pid_t child, int pipe_end) {
  int status, finished = 1;
  kill(child, SIGKILL);
  waitpid(child, &status, 0);
  g_assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
  while (read(pipe_end, &(char){0}, 1) == 1)
    finished++;
  close(pipe_end);
  return finished;
}

static void test_kills(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  int in_mid_save = 0;
  for (int series = 0; series < KILLS / 20; series++) {
    g_autofree char *name = g_strdup_printf("%d.h5", series);
    g_autofree char *path = tc_fixture_write_study(name, &phantom, NULL);
    g_autofree char *draft_name = g_strdup_printf(".%s.draft", name);
    g_autofree char *draft = tc_fixture_path(draft_name);
    for (int round = 0, strokes = 0; round < 20; round++) {
      int pipe_end;
      pid_t child = start_editor(path, &pipe_end);
      g_usleep(g_rand_int_range(random, 0, 20000));
      int finished = strokes + kill_editor(child, pipe_end);
      in_mid_save += g_file_test(draft, G_FILE_TEST_EXISTS);
      strokes = check_strokes(path);
      /* A stroke may have reached the disk before the child could report it. */
      g_assert_cmpint(strokes, >=, finished);
      g_assert_cmpint(strokes, <=, finished + 1);
    }
  }
  g_test_message("%d of %d kills left a half-written draft", in_mid_save, KILLS);
  g_assert_cmpint(in_mid_save, >, 0);
}

static void test_two_writers(void) {
  g_autofree char *path = tc_fixture_write_study("study.h5", &phantom, NULL);
  g_autofree char *link = tc_fixture_path("link.h5");
  g_assert_no_errno(symlink(path, link));
  int pipe_end;
  pid_t child = start_editor(path, &pipe_end);
  for (int i = 0, seen = 1; i < 20; i++) {
    g_autoptr(GError) refusal = NULL;
    g_assert_null(tc_study_open(i % 2 ? link : path, TC_STUDY_WRITE, &refusal));
    g_assert_error(refusal, TC_ERROR, TC_ERROR_BUSY);
    /* A reader is let in, and never sees less than it saw before. */
    int strokes = check_strokes(link);
    g_assert_cmpint(strokes, >=, seen);
    seen = strokes;
  }
  kill_editor(child, pipe_end);
  g_autoptr(TcStudy) study = tc_fixture_open(path, TC_STUDY_WRITE);
  g_assert_null(tc_study_open(path, TC_STUDY_WRITE, NULL));
  tc_assert_succeeds(tc_study_close(study, &error));
  g_assert_false(add_stroke(study, NULL));
  tc_study_unref(tc_fixture_open(path, TC_STUDY_WRITE));
}

/* To a writer, the limit on a file's size is a disk that fills at that byte. */
static void limit_file_size(rlim_t bytes) {
  struct rlimit limit;
  getrlimit(RLIMIT_FSIZE, &limit);
  limit.rlim_cur = MIN(bytes, limit.rlim_max);
  signal(SIGXFSZ, SIG_IGN);
  g_assert_no_errno(setrlimit(RLIMIT_FSIZE, &limit));
}

static void test_full_disk(void) {
  g_autofree char *path = tc_fixture_write_study("study.h5", &phantom, NULL);
  int strokes = 0, failed_strokes = 0, failed_saves = 0;
  for (rlim_t room = 1; room < 4 << 20; room = room * 3 / 2 + 1) {
    g_autoptr(TcStudy) study = tc_fixture_open(path, TC_STUDY_WRITE);
    limit_file_size(room);
    gboolean drawn = add_stroke(study, NULL), saved = tc_study_close(study, NULL);
    limit_file_size(RLIM_INFINITY);
    strokes += drawn;
    failed_strokes += !drawn;
    failed_saves += !saved;
    g_assert_cmpint(count_strokes(study), ==, strokes);
    g_assert_cmpint(check_strokes(path), ==, strokes);
  }
  g_assert_true(failed_strokes > 0 && failed_saves > 0 && strokes > 0);
  /* With room again, all is folded in and nothing lies beside the study. */
  g_autofree char *folder = tc_fixture_path(".");
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  g_assert_cmpstr(g_dir_read_name(listing), ==, "study.h5");
  g_assert_null(g_dir_read_name(listing));
}

static void test_torn_journal(void) {
  g_autofree char *path = tc_fixture_write_study("study.h5", &phantom, NULL);
  g_autofree char *journal = g_strconcat(path, ".journal", NULL);
  for (int round = 1; round <= 3; round++) {
    TcStudy *study = tc_fixture_open(path, TC_STUDY_WRITE);
    tc_assert_succeeds(add_stroke(study, &error) && add_stroke(study, &error));
    tc_study_unref(study);
    GStatBuf status;
    g_assert_no_errno(g_stat(journal, &status));
    g_assert_no_errno(truncate(journal, status.st_size - 7 * round));
    g_assert_cmpint(check_strokes(path), ==, round);
  }
  /* The journal of one study means nothing to another that takes its name. */
  g_autofree char *other = tc_fixture_write_study("other.h5", &phantom, NULL);
  g_assert_no_errno(g_rename(other, path));
  g_assert_cmpint(check_strokes(path), ==, 0);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/safety/kills", test_kills);
  g_test_add_func("/safety/two-writers", test_two_writers);
  g_test_add_func("/safety/full-disk", test_full_disk);
  g_test_add_func("/safety/torn-journal", test_torn_journal);
  return g_test_run();
}
