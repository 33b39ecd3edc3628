#include "window/tc-actions.h"

#include "edit/tc-edit.h"
#include "model/tc-review-commands.h"
#include "window/tc-file-actions.h"
#include "window/tc-learning-window.h"
#include "window/tc-questions.h"
#include "window/tc-study-list.h"

#include <glib/gi18n.h>

#define ZOOM_STEP 1.25

typedef enum {
  ALWAYS = 0,
  BUSY = 1 << 0,
  SHOWN = 1 << 1,
  COMPLETE = 1 << 2,
  EDITABLE = 1 << 3,
  MEASURED = 1 << 4,
  LISTED = 1 << 5,
  HAS_ED = 1 << 6,
  HAS_ES = 1 << 7,
  HAS_COPY = 1 << 8,
  CAN_UNDO = 1 << 9,
  CAN_REDO = 1 << 10,
  REVIEWED = 1 << 11,
  UNAPPROVED = 1 << 12,
  FULLY_SAMPLED = 1 << 13,
  HAS_LONG_AXES = 1 << 14,
} Needs;

/* One of the two functions is set. */
typedef struct {
  const char *name;
  Needs needs;
  int argument;
  void (*run)(TcWindow *window, int argument);
  void (*command)(TcSession *session);
} Action;

static TcContents *get_contents(TcWindow *window) {
  return window->session->document->contents;
}

static void step_frame(TcWindow *window, int step) {
  tc_view_state_step_frame(window->session->view, step, get_contents(window)->geometry.frames);
}

static void step_slice(TcWindow *window, int step) {
  const TcContents *contents = get_contents(window);
  tc_view_state_step_slice(window->session->view, step * tc_contents_get_apex_step(contents),
                           contents->geometry.slices);
}

static void step_iteration(TcWindow *window, int step) {
  tc_session_step_iteration(window->session, step);
}

static void step_study(TcWindow *window, int step) {
  if (!tc_study_list_step(TC_STUDY_LIST(window->study_list), step))
    tc_window_tell(window, _("The list ends here"));
}

static void go_to_phase(TcWindow *window, int es) {
  TcPhases phases = get_contents(window)->phases;
  g_object_set(window->session->view, "playing", FALSE, "frame", es ? phases.es : phases.ed, NULL);
}

static void go_to_doubt(TcWindow *window, G_GNUC_UNUSED int unused) {
  TcSession *session = window->session;
  int slice = tc_edit_find_least_confident(session->document->study, session->view->frame);
  if (slice < 0)
    tc_window_tell(window, _("No predicted mask is left in this frame"));
  tc_session_go_to(session, slice, -1);
}

static void toggle_stack(TcSession *session) {
  gboolean single = session->view->layout == TC_PANES_SLICE;
  g_object_set(session->view, "layout", single ? TC_PANES_STACK : TC_PANES_SLICE, NULL);
}

static void toggle_jacobian(TcSession *session) {
  gboolean shown = session->view->map == TC_MAP_JACOBIAN;
  g_object_set(session->view, "map", shown ? TC_MAP_NONE : TC_MAP_JACOBIAN, NULL);
}

static void take_origin(TcSession *session) {
  g_object_set(session->view, "origin-frame", session->view->frame, "origin", TC_ORIGIN_FRAME,
               NULL);
}

static void next_long_axis(TcSession *session) {
  TcViewState *view = session->view;
  int count = session->document->contents->long_axes->len;
  g_object_set(view, "long-axis-index", (view->long_axis_index + view->long_axis) % count,
               "long-axis", TRUE, NULL);
}

static void reset_grey(TcSession *session) {
  tc_view_state_reset_grey(session->view);
}

static void zoom(TcWindow *window, int closer) {
  tc_canvas_zoom(tc_viewer_get_canvas(window->viewer), closer ? ZOOM_STEP : 1 / ZOOM_STEP);
}

static void paint(TcWindow *window, int label) {
  TcViewState *view = window->session->view;
  g_object_set(view, "label", label, "tool", tc_mode_edits(view->tool) ? view->tool : TC_MODE_BRUSH,
               NULL);
}

static void resize_brush(TcWindow *window, int sign) {
  int size = window->session->view->brush_size;
  g_object_set(window->session->view, "brush-size",
               CLAMP(size + sign * MAX(size / 5, 1), 1, TC_LARGEST_BRUSH), NULL);
}

static void escape(TcWindow *window, G_GNUC_UNUSED int unused) {
  TcCanvas *canvas = tc_viewer_get_canvas(window->viewer);
  TcViewState *view = window->session->view;
  gtk_widget_grab_focus(GTK_WIDGET(canvas));
  if (tc_canvas_cancel(canvas))
    return;
  if (view->tool == TC_MODE_LOOK) {
    view->tracked.set = FALSE;
    g_object_set(view, "segment", -1, NULL);
    tc_view_state_changed(view);
  }
  g_object_set(view, "tool", TC_MODE_LOOK, NULL);
}

static void copy_from_slice(TcWindow *window, int step) {
  tc_session_copy_neighbour(window->session, step, 0);
}

static void copy_from_frame(TcWindow *window, int step) {
  tc_session_copy_neighbour(window->session, 0, step);
}

static void approve(TcWindow *window, int go_on) {
  gboolean approved = window->session->document->review->status == TC_STATUS_APPROVED;
  if ((approved || tc_session_approve(window->session)) && go_on)
    tc_study_list_step(TC_STUDY_LIST(window->study_list), 1);
}

static void copy_table(TcWindow *window, G_GNUC_UNUSED int unused) {
  g_autofree char *text = tc_analysis_to_text(get_contents(window)->analysis);
  gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(window)), text);
  tc_window_tell(window, _("The measurements are copied"));
}

static void open_phantom(TcSession *session) {
  g_autoptr(TcRequest) request = tc_request_new_phantom();
  tc_session_open(session, request);
}

static void run_again(TcSession *session) {
  g_autoptr(TcRequest) request = tc_request_new(session->document->path);
  request->again = TRUE;
  tc_session_open(session, request);
}

static void learn(TcWindow *window, G_GNUC_UNUSED int unused) {
  if (!window->learning)
    g_set_weak_pointer(&window->learning,
                       tc_learning_window_new(GTK_WINDOW(window), window->library));
  gtk_window_present(window->learning);
}

static void cancel(TcWindow *window, G_GNUC_UNUSED int unused) {
  tc_window_cancel(window);
}

static void ask(TcWindow *window, int flag) {
  (flag ? tc_ask_flag : tc_ask_undersampling)(window);
}

static void run_file_action(TcWindow *window, int action) {
  tc_file_action_run(window, action);
}

#define COMMAND(name, needs, function)                                                             \
  { name, needs, 0, NULL, function }
#define RUN(name, needs, function, argument)                                                       \
  { name, needs, argument, function, NULL }
#define FILES(name, needs, action) RUN(name, needs, run_file_action, action)

static const Action actions[] = {
    FILES("open", ALWAYS, TC_FILE_OPEN),
    FILES("open-folder", ALWAYS, TC_FILE_OPEN_FOLDER),
    FILES("open-shelf", ALWAYS, TC_FILE_OPEN_SHELF),
    FILES("save", EDITABLE, TC_FILE_SAVE),
    FILES("save-as", COMPLETE, TC_FILE_SAVE_AS),
    FILES("save-picture", SHOWN, TC_FILE_PICTURE),
    FILES("save-film", COMPLETE, TC_FILE_FILM),
    FILES("save-report", COMPLETE, TC_FILE_REPORT),
    FILES("export", COMPLETE, TC_FILE_EXPORT),
    FILES("export-dataset", SHOWN, TC_FILE_DATASET),
    FILES("import-mask", EDITABLE, TC_FILE_IMPORT),
    COMMAND("phantom", ALWAYS, open_phantom),
    COMMAND("close", SHOWN, tc_session_close),
    COMMAND("run-again", EDITABLE, run_again),
    RUN("undersample", COMPLETE | FULLY_SAMPLED, ask, FALSE),
    RUN("learn", ALWAYS, learn, 0),
    RUN("cancel", BUSY, cancel, 0),
    RUN("previous-study", LISTED, step_study, -1),
    RUN("next-study", LISTED, step_study, 1),

    RUN("previous-frame", SHOWN, step_frame, -1),
    RUN("next-frame", SHOWN, step_frame, 1),
    RUN("towards-base", SHOWN, step_slice, -1),
    RUN("towards-apex", SHOWN, step_slice, 1),
    RUN("previous-iteration", SHOWN, step_iteration, -1),
    RUN("next-iteration", SHOWN, step_iteration, 1),
    RUN("go-to-ed", HAS_ED, go_to_phase, FALSE),
    RUN("go-to-es", HAS_ES, go_to_phase, TRUE),
    RUN("go-to-doubt", COMPLETE, go_to_doubt, 0),
    RUN("zoom-in", SHOWN, zoom, TRUE),
    RUN("zoom-out", SHOWN, zoom, FALSE),
    RUN("escape", SHOWN, escape, 0),
    COMMAND("reset-grey", SHOWN, reset_grey),
    COMMAND("toggle-stack", SHOWN, toggle_stack),
    COMMAND("toggle-jacobian", SHOWN, toggle_jacobian),
    COMMAND("take-origin", SHOWN, take_origin),
    COMMAND("next-long-axis", HAS_LONG_AXES, next_long_axis),

    RUN("paint-rv", SHOWN, paint, TC_LABEL_RV),
    RUN("paint-myocardium", SHOWN, paint, TC_LABEL_MYOCARDIUM),
    RUN("paint-lv", SHOWN, paint, TC_LABEL_LV),
    RUN("smaller-brush", SHOWN, resize_brush, -1),
    RUN("larger-brush", SHOWN, resize_brush, 1),
    COMMAND("undo", EDITABLE | CAN_UNDO, tc_session_undo),
    COMMAND("redo", EDITABLE | CAN_REDO, tc_session_redo),
    COMMAND("smooth", EDITABLE, tc_session_smooth),
    COMMAND("clear", EDITABLE, tc_session_clear),
    COMMAND("clear-all", EDITABLE, tc_session_clear_all),
    COMMAND("restore", EDITABLE, tc_session_restore),
    COMMAND("restore-all", EDITABLE, tc_session_restore_all),
    COMMAND("spread", EDITABLE, tc_session_spread),
    COMMAND("copy", COMPLETE, tc_session_copy),
    COMMAND("paste", EDITABLE | HAS_COPY, tc_session_paste),
    RUN("copy-from-base", EDITABLE, copy_from_slice, -1),
    RUN("copy-from-apex", EDITABLE, copy_from_slice, 1),
    RUN("copy-from-previous", EDITABLE, copy_from_frame, -1),
    RUN("copy-from-next", EDITABLE, copy_from_frame, 1),
    COMMAND("make-ed", EDITABLE, tc_session_make_ed),
    COMMAND("make-es", EDITABLE, tc_session_make_es),
    COMMAND("swap-insertions", EDITABLE | MEASURED, tc_session_swap_insertions),
    COMMAND("find-insertions", EDITABLE, tc_session_find_insertions),
    COMMAND("swap-base", EDITABLE | MEASURED, tc_session_swap_base),

    RUN("approve", EDITABLE | UNAPPROVED, approve, FALSE),
    RUN("approve-and-go-on", EDITABLE, approve, TRUE),
    RUN("flag", EDITABLE, ask, TRUE),
    COMMAND("reopen", EDITABLE | REVIEWED, tc_session_reopen),
    RUN("copy-table", MEASURED, copy_table, 0),
};

static Needs find_met_needs(TcWindow *window) {
  TcDocument *document = window->session->document;
  Needs met = (window->session->opening || window->inquiry ? BUSY : 0) |
              (g_list_model_get_n_items(tc_library_get_entries(window->library)) > 0 ? LISTED : 0);
  if (!document)
    return met;
  const TcContents *contents = document->contents;
  const TcReview *review = document->review;
  return met | SHOWN | (document->complete ? COMPLETE : 0) |
         (tc_document_is_editable(document) ? EDITABLE : 0) | (contents->analysis ? MEASURED : 0) |
         (contents->phases.ed >= 0 ? HAS_ED : 0) | (contents->phases.es >= 0 ? HAS_ES : 0) |
         (document->copied ? HAS_COPY : 0) | (review->undo_steps > 0 ? CAN_UNDO : 0) |
         (review->redo_steps > 0 ? CAN_REDO : 0) |
         (review->status >= TC_STATUS_FLAGGED ? REVIEWED : 0) |
         (review->status != TC_STATUS_APPROVED ? UNAPPROVED : 0) |
         (tc_contents_is_undersampled(contents) ? 0 : FULLY_SAMPLED) |
         (contents->long_axes && contents->long_axes->len > 0 ? HAS_LONG_AXES : 0);
}

void tc_actions_update(TcWindow *window) {
  Needs met = find_met_needs(window);
  for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
    g_simple_action_set_enabled(
        G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(window), actions[i].name)),
        (actions[i].needs & ~met) == 0);
}

static void activate(GAction *activated, G_GNUC_UNUSED GVariant *parameter, TcWindow *window) {
  const Action *action = actions;
  while (!g_str_equal(action->name, g_action_get_name(activated)))
    action++;
  /* Leaving a text field takes what was typed, which the action may depend on or lose. */
  GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(window));
  if (focus && GTK_IS_TEXT(focus))
    gtk_window_set_focus(GTK_WINDOW(window), NULL);
  /* A stroke rests on the mask as it was when it began. */
  if (action->needs & EDITABLE)
    tc_canvas_cancel(tc_viewer_get_canvas(window->viewer));
  if (action->command)
    action->command(window->session);
  else
    action->run(window, action->argument);
}

static void open_recent(G_GNUC_UNUSED GSimpleAction *action, GVariant *path, gpointer window) {
  tc_window_open_path(window, g_variant_get_bytestring(path));
}

static void quit(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *none,
                 gpointer window) {
  gtk_window_close(window);
}

static void add_property(TcWindow *window, const char *name, gpointer object,
                         const char *property) {
  g_autoptr(GPropertyAction) action = g_property_action_new(name, object, property);
  g_action_map_add_action(G_ACTION_MAP(window), G_ACTION(action));
}

void tc_actions_install(TcWindow *window) {
  for (gsize i = 0; i < G_N_ELEMENTS(actions); i++) {
    g_autoptr(GSimpleAction) action = g_simple_action_new(actions[i].name, NULL);
    g_signal_connect(action, "activate", G_CALLBACK(activate), window);
    g_action_map_add_action(G_ACTION_MAP(window), G_ACTION(action));
  }
  const GActionEntry entries[] = {
      {.name = "open-recent", .activate = open_recent, .parameter_type = "ay"},
      {.name = "quit", .activate = quit}};
  g_action_map_add_action_entries(G_ACTION_MAP(window), entries, G_N_ELEMENTS(entries), window);

  TcViewState *view = window->session->view;
  guint count;
  g_autofree GParamSpec **specs = g_object_class_list_properties(G_OBJECT_GET_CLASS(view), &count);
  for (guint i = 0; i < count; i++)
    add_property(window, specs[i]->name, view, specs[i]->name);
  add_property(window, "show-list", window->study_list, "visible");
  add_property(window, "show-panel", window->panel, "visible");
}
