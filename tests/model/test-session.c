/* Opening, editing and listing studies as the window does, with no display. */
#include "model/tc-inquiry.h"
#include "model/tc-insertion-points.h"
#include "model/tc-library.h"
#include "model/tc-pointer.h"
#include "model/tc-review-commands.h"
#include "study/tc-files.h"
#include "study/tc-pipeline.h"
#include "support/tc-fixture.h"

#include <math.h>

#define CANVAS 600

static const TcPhantom small = {48, 48, 3, 4};

typedef struct {
  TcSession *session;
  GString *messages;
} Fixture;

static void close_session(gpointer session) {
  tc_session_close(session);
  tc_jobs_finish();
}

static void set_up(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  fixture->session = tc_session_new();
  fixture->messages = g_string_new(NULL);
  /* Queued after the removal of the test's folder, and so done before it. */
  g_free(tc_fixture_path(""));
  g_test_queue_destroy(close_session, fixture->session);
  g_signal_connect_swapped(fixture->session, "failed", G_CALLBACK(g_string_append),
                           fixture->messages);
  g_signal_connect_swapped(fixture->session, "notice", G_CALLBACK(g_string_append),
                           fixture->messages);
}

static void tear_down(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  g_assert_cmpstr(fixture->messages->str, ==, "");
  g_assert_finalize_object(fixture->session);
  g_string_free(fixture->messages, TRUE);
}

static TcDocument *open_request(Fixture *fixture, const TcRequest *request) {
  tc_session_open(fixture->session, request);
  tc_jobs_finish();
  g_object_set(fixture->session->view, "playing", FALSE, NULL);
  return fixture->session->document;
}

static TcDocument *open_path(Fixture *fixture, const char *path) {
  g_autoptr(TcRequest) request = tc_request_new(path);
  return open_request(fixture, request);
}

static void take_message(Fixture *fixture, const char *part) {
  g_assert_nonnull(strstr(fixture->messages->str, part));
  g_string_truncate(fixture->messages, 0);
}

static void test_failure_keeps_the_study(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  g_autofree char *path = tc_fixture_write_study("a.h5", &small, NULL),
                  *bad = tc_fixture_path("bad.nii");
  g_file_set_contents(bad, "not a scan", -1, NULL);
  TcDocument *document = open_path(fixture, path);
  g_object_set(fixture->session->view, "slice", 2, NULL);
  g_assert_true(open_path(fixture, bad) == document);
  take_message(fixture, "bad.nii");
  g_assert_true(open_path(fixture, path) == document);
  g_assert_true(tc_document_is_editable(document));
  g_assert_cmpint(fixture->session->view->slice, ==, 2);
}

static void test_cancel_goes_back(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  TcSession *session = fixture->session;
  g_autofree char *path = tc_fixture_write_study("a.h5", &small, NULL);
  TcDocument *document = open_path(fixture, path);
  g_object_set(session->view, "frame", 3, NULL);
  g_autoptr(TcRequest) request = tc_request_new(path);
  request->undersampling = (TcUndersampling){4, TC_PATTERN_RANDOM, 1};
  g_signal_connect_swapped(session, "switched", G_CALLBACK(tc_session_cancel), session);
  g_assert_true(open_request(fixture, request) == document);
  g_signal_handlers_disconnect_by_func(session, tc_session_cancel, session);
  g_assert_true(tc_document_is_editable(document));
  g_assert_cmpint(session->view->frame, ==, 3);
}

static void test_reopens_where_it_was_left(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  TcSession *session = fixture->session;
  g_autofree char *path = tc_fixture_write_study("a.h5", &small, NULL);
  open_path(fixture, path);
  g_object_set(session->view, "slice", 0, "frame", 2, NULL);
  tc_session_clear_all(session);
  tc_session_close(session);
  /* At once, while it is still being saved. */
  TcDocument *document = open_path(fixture, path);
  g_assert_true(tc_document_is_editable(document));
  g_assert_true(session->view->slice == 0 && session->view->frame == 2);

  g_object_set(session->view, "slice", 1, "frame", 0, NULL);
  tc_session_undo(session);
  g_assert_true(session->view->slice == 0 && session->view->frame == 2);
  g_assert_cmpint(tc_contents_get_kind(document->contents, 0, 2), ==, TC_MASK_PREDICTED);
}

static void test_in_use(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  g_autofree char *path = tc_fixture_write_study("a.h5", &small, NULL);
  g_autoptr(TcStudy) other = tc_fixture_open(path, TC_STUDY_WRITE);
  TcDocument *document = open_path(fixture, path);
  take_message(fixture, "read-only");
  g_assert_true(document->complete && !tc_document_is_editable(document));
}

static void test_same_input_finds_its_corrections(Fixture *fixture,
                                                  G_GNUC_UNUSED gconstpointer data) {
  TcSession *session = fixture->session;
  g_autofree char *path = tc_fixture_write_study("a.h5", &(TcPhantom){48, 48, 1, 4}, NULL);
  g_autoptr(TcRequest) request = tc_request_new(path);
  request->undersampling = (TcUndersampling){4, TC_PATTERN_RANDOM, 1};
  g_assert_true(tc_shelf_contains(open_request(fixture, request)->path));
  tc_session_flag(session, "Look again");
  tc_session_close(session);
  g_assert_cmpstr(open_request(fixture, request)->review->flag_comment, ==, "Look again");

  g_autoptr(TcRequest) again = tc_request_new(session->document->path);
  again->again = TRUE;
  g_assert_cmpstr(open_request(fixture, again)->review->flag_comment, ==, "Look again");
  g_assert_true(tc_document_is_editable(session->document));

  request->undersampling.seed = 2;
  g_assert_null(open_request(fixture, request)->review->flag_comment);
}

static TcPointer *point_at(TcSession *session, TcPoint place) {
  TcPointer *pointer = tc_pointer_new(session);
  pointer->width = pointer->height = CANVAS;
  tc_pointer_move(pointer, place.x, place.y);
  return pointer;
}

static void test_stroke(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  TcSession *session = fixture->session;
  g_autofree char *path = tc_fixture_write_study("a.h5", &small, NULL);
  TcDocument *document = open_path(fixture, path);
  double before = document->contents->analysis->measurements.values[TC_RV_EDV];
  TcPointer *pointer = point_at(session, (TcPoint){60, 60});
  tc_pointer_press(pointer, TC_BUTTON_LEFT, FALSE);
  tc_pointer_release(pointer);
  g_object_set(session->view, "tool", TC_MODE_BRUSH, "label", TC_LABEL_RV, "brush-size", 20, NULL);
  tc_pointer_press(pointer, TC_BUTTON_LEFT, FALSE);
  g_assert_nonnull(document->contents->draft.labels);
  g_assert_true(tc_pointer_cancel(pointer));
  tc_pointer_release(pointer);
  g_assert_true(!document->contents->draft.labels && document->review->undo_steps == 0);

  tc_pointer_press(pointer, TC_BUTTON_LEFT, FALSE);
  tc_pointer_move(pointer, 200, 60);
  tc_pointer_release(pointer);
  tc_jobs_finish();
  g_assert_cmpint(document->review->undo_steps, ==, 1);
  g_assert_cmpfloat(document->contents->analysis->measurements.values[TC_RV_EDV], >, before);

  g_object_set(session->view, "image", TC_IMAGE_CORRECTED, NULL);
  tc_pointer_press(pointer, TC_BUTTON_LEFT, FALSE);
  take_message(fixture, "magnitude");
  tc_pointer_free(pointer);
}

static void test_insertion_point(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  TcSession *session = fixture->session;
  g_autofree char *path = tc_fixture_write_study("a.h5", &(TcPhantom){96, 96, 3, 4}, NULL);
  TcDocument *document = open_path(fixture, path);
  g_object_set(session->view, "segments", TRUE, NULL);
  TcScene scene = tc_session_get_scene(session);
  g_autoptr(GArray) panes = tc_panes_arrange(&scene, CANVAS, CANVAS);
  const TcPane *pane = (TcPane *)panes->data;
  TcInsertionPoints points;
  g_assert_true(tc_pane_get_insertion_points(&scene, pane, &points));
  double inferior = document->contents->landmarks.inferior_deg;

  TcPointer *pointer = point_at(session, points.handles[0]);
  TcPoint centre = tc_viewport_to_pane(&pane->viewport, points.wall.centre);
  tc_pointer_press(pointer, TC_BUTTON_LEFT, FALSE);
  tc_pointer_move(pointer, centre.x, centre.y - 100);
  tc_pointer_release(pointer);
  tc_pointer_free(pointer);
  TcLandmarks chosen = document->review->choices.landmarks;
  g_assert_cmpfloat_with_epsilon(remainder(chosen.anterior_deg + 90, 360), 0, 0.01);
  g_assert_cmpfloat_with_epsilon(remainder(chosen.inferior_deg - inferior, 360), 0, 0.01);
}

static TcEntry *find_entry(TcLibrary *library, const char *name) {
  for (guint i = 0;; i++) {
    g_autoptr(TcEntry) entry = g_list_model_get_item(tc_library_get_entries(library), i);
    if (g_str_equal(entry->name, name))
      return entry;
  }
}

static void test_library(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  TcSession *session = fixture->session;
  g_autofree char *first = tc_fixture_write_study("Ärger 2.h5", &small, NULL);
  g_autofree char *second = tc_fixture_write_study("Ärger 10.h5", &small, NULL);
  g_autofree char *scan = tc_fixture_path("new.h5"), *folder = g_path_get_dirname(first);
  g_autoptr(TcScan) input = tc_input_from_phantom(&(TcPhantom){48, 48, 1, 2}, NULL);
  tc_study_unref(tc_pipeline_run(input, scan, &(TcPipeline){0}, NULL));

  g_autoptr(TcRequest) request = tc_request_new(folder);
  g_autoptr(TcInquiry) inquiry = tc_inquiry_new(request);
  tc_assert_succeeds(tc_inquiry_run(inquiry, &error));
  g_assert_cmpuint(inquiry->members->len, ==, 3);
  g_autoptr(TcLibrary) library = tc_library_new(session);
  tc_library_list(library, inquiry->members);
  tc_jobs_finish();
  g_assert_cmpint(find_entry(library, "new")->state, ==, TC_ENTRY_READY);
  g_assert_true(tc_shelf_contains(find_entry(library, "new")->path));

  TcEntry *two = find_entry(library, "Ärger 2"), *ten = find_entry(library, "Ärger 10");
  g_assert_cmpint(tc_entry_compare(two, ten, TC_ORDER_DOUBT), <, 0);
  tc_library_open(library, two);
  tc_jobs_finish();
  g_assert_true(tc_session_approve(session));
  g_assert_cmpint(tc_entry_compare(two, ten, TC_ORDER_DOUBT), >, 0);
  g_assert_true(tc_entry_matches(two, "arger approved") && !tc_entry_matches(ten, "approved"));
  tc_library_open(library, ten);
  tc_jobs_finish();
  g_auto(GStrv) approved = tc_library_get_approved(library);
  g_assert_cmpstrv(approved, ((const char *[]){first, NULL}));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_autofree char *data = g_dir_make_tmp("tricine-data-XXXXXX", NULL);
  g_setenv("XDG_DATA_HOME", data, TRUE);
#define ADD(name, test) g_test_add("/session/" name, Fixture, NULL, set_up, test, tear_down)
  ADD("failure-keeps-the-study", test_failure_keeps_the_study);
  ADD("cancel-goes-back", test_cancel_goes_back);
  ADD("reopens-where-it-was-left", test_reopens_where_it_was_left);
  ADD("in-use", test_in_use);
  ADD("same-input-finds-its-corrections", test_same_input_finds_its_corrections);
  ADD("stroke", test_stroke);
  ADD("insertion-point", test_insertion_point);
  ADD("library", test_library);
  int status = g_test_run();
  tc_remove_folder(data);
  return status;
}
