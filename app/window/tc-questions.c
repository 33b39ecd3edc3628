#include "window/tc-questions.h"

#include "io/dicom/tc-dicom.h"
#include "model/tc-review-commands.h"
#include "window/tc-application.h"

#include <glib/gi18n.h>
#include <math.h>

#define SMALLEST_SPACING_MM 0.1
#define LARGEST_SPACING_MM 50

/* It lives as long as its dialog. */
typedef struct {
  TcWindow *window;
  AdwMessageDialog *dialog;
  TcRequest *request;
  GPtrArray *stacks;
} Question;

static void free_question(gpointer data) {
  g_autofree Question *question = data;
  tc_request_free(question->request);
  g_clear_pointer(&question->stacks, g_ptr_array_unref);
}

static gpointer find(const Question *question, const char *id) {
  return g_object_get_data(G_OBJECT(question->dialog), id);
}

static Question *pose(TcWindow *window, const char *id, const TcRequest *request,
                      void (*answer)(Question *question, const char *response)) {
  Question *question = g_new0(Question, 1);
  question->window = window;
  question->request = tc_request_copy(request);
  g_autoptr(GtkBuilder) builder = gtk_builder_new();
  gtk_builder_add_objects_from_resource(builder, TC_RESOURCES "ui/tc-questions.ui",
                                        (const char *[]){id, NULL}, NULL);
  question->dialog = ADW_MESSAGE_DIALOG(gtk_builder_get_object(builder, id));
  g_object_set(question->dialog, "title", adw_message_dialog_get_heading(question->dialog),
               "transient-for", window, "modal", TRUE, "destroy-with-parent", TRUE,
               "close-response", "cancel", "default-response", "accept", NULL);
  g_signal_connect_swapped(question->dialog, "response", G_CALLBACK(answer), question);
  g_object_set_data_full(G_OBJECT(question->dialog), "question", question, free_question);
  /* The builder would keep the dialog alive for ever, so the dialog notes its parts instead. */
  g_autoptr(GSList) parts = gtk_builder_get_objects(builder);
  for (GSList *part = parts; part; part = part->next)
    if (GTK_IS_WIDGET(part->data))
      g_object_set_data(G_OBJECT(question->dialog), gtk_buildable_get_buildable_id(part->data),
                        part->data);
  return question;
}

static void present(Question *question, GtkWidget *focus) {
  gtk_window_present(GTK_WINDOW(question->dialog));
  gtk_widget_grab_focus(focus);
}

static void accept(Question *question) {
  g_autoptr(AdwMessageDialog) dialog = g_object_ref(question->dialog);
  adw_message_dialog_response(dialog, "accept");
  gtk_window_destroy(GTK_WINDOW(dialog));
}

static void answer_series(Question *question, const char *response) {
  GtkListBoxRow *row = gtk_list_box_get_selected_row(find(question, "series_list"));
  if (!row || !g_str_equal(response, "accept"))
    return;
  const TcDicomStack *stack = question->stacks->pdata[gtk_list_box_row_get_index(row)];
  g_free(question->request->series);
  question->request->series = g_strdup(stack->series);
  tc_window_inquire(question->window, question->request);
}

static GtkWidget *make_series_row(const TcDicomStack *stack) {
  const TcGeometry *geometry = &stack->geometry;
  g_autofree char *title =
      g_markup_escape_text(stack->description ? stack->description : stack->series, -1);
  g_autofree char *size = g_strdup_printf(
      ngettext("%d slice, %d frames, %d × %d", "%d slices, %d frames, %d × %d", geometry->slices),
      geometry->slices, geometry->frames, geometry->nx, geometry->ny);
  GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", size,
                                "title-lines", 1, "activatable", TRUE, NULL);
  if (stack->proposed)
    adw_action_row_add_suffix(ADW_ACTION_ROW(row),
                              g_object_new(GTK_TYPE_LABEL, "label", _("Short axis"), "css-classes",
                                           (const char *[]){"accent", "caption-heading", NULL},
                                           NULL));
  return row;
}

static int compare_stacks(gconstpointer a, gconstpointer b) {
  return (*(TcDicomStack *const *)b)->proposed - (*(TcDicomStack *const *)a)->proposed;
}

void tc_ask_series(TcWindow *window, const TcInquiry *inquiry) {
  Question *question = pose(window, "series_dialog", inquiry->request, answer_series);
  question->stacks = g_ptr_array_ref(inquiry->stacks);
  g_ptr_array_sort(question->stacks, compare_stacks);
  GtkListBox *list = find(question, "series_list");
  for (guint i = 0; i < question->stacks->len; i++)
    gtk_list_box_append(list, make_series_row(question->stacks->pdata[i]));
  GtkListBoxRow *proposed = gtk_list_box_get_row_at_index(list, 0);
  gtk_list_box_select_row(list, proposed);
  g_signal_connect_swapped(list, "row-activated", G_CALLBACK(accept), question);
  present(question, GTK_WIDGET(proposed));
}

static const char *const spacing_entries[] = {"spacing_x", "spacing_y", "spacing_z"};

static gboolean read_spacing(const Question *question, double spacing_mm[3]) {
  gboolean valid = TRUE;
  for (int axis = 0; axis < 3; axis++)
    valid &= tc_number_parse(gtk_editable_get_text(find(question, spacing_entries[axis])),
                             &spacing_mm[axis], NULL) &&
             spacing_mm[axis] >= SMALLEST_SPACING_MM && spacing_mm[axis] <= LARGEST_SPACING_MM;
  return valid;
}

static void check_spacing(Question *question) {
  double spacing_mm[3];
  adw_message_dialog_set_response_enabled(question->dialog, "accept",
                                          read_spacing(question, spacing_mm));
}

static void answer_spacing(Question *question, const char *response) {
  if (g_str_equal(response, "skip") ||
      (g_str_equal(response, "accept") && read_spacing(question, question->request->spacing_mm)))
    tc_session_open(question->window->session, question->request);
}

void tc_ask_spacing(TcWindow *window, const TcInquiry *inquiry) {
  Question *question = pose(window, "spacing_dialog", inquiry->request, answer_spacing);
  for (int axis = 0; axis < 3; axis++) {
    g_autofree char *text = isnan(inquiry->spacing_mm[axis])
                                ? g_strdup("")
                                : g_strdup_printf("%g", inquiry->spacing_mm[axis]);
    gtk_editable_set_text(find(question, spacing_entries[axis]), text);
    g_signal_connect_swapped(find(question, spacing_entries[axis]), "changed",
                             G_CALLBACK(check_spacing), question);
  }
  check_spacing(question);
  present(question, find(question, spacing_entries[isnan(inquiry->spacing_mm[0]) ? 0 : 2]));
}

static guint read_spin(const Question *question, const char *id) {
  gtk_spin_button_update(find(question, id));
  return gtk_spin_button_get_value_as_int(find(question, id));
}

static void answer_undersampling(Question *question, const char *response) {
  if (!g_str_equal(response, "accept"))
    return;
  question->request->undersampling = (TcUndersampling){
      read_spin(question, "acceleration"), gtk_drop_down_get_selected(find(question, "pattern")),
      read_spin(question, "seed")};
  tc_session_open(question->window->session, question->request);
}

void tc_ask_undersampling(TcWindow *window) {
  g_autoptr(TcRequest) request = tc_request_new(window->session->document->path);
  Question *question = pose(window, "undersampling_dialog", request, answer_undersampling);
  g_signal_connect_swapped(gtk_editable_get_delegate(find(question, "acceleration")), "activate",
                           G_CALLBACK(accept), question);
  present(question, find(question, "acceleration"));
}

static void answer_flag(Question *question, const char *response) {
  TcDocument *document = question->window->session->document;
  if (g_str_equal(response, "accept") && document && tc_document_is_editable(document) &&
      g_str_equal(document->path, question->request->path))
    tc_session_flag(question->window->session, gtk_editable_get_text(find(question, "comment")));
}

void tc_ask_flag(TcWindow *window) {
  TcDocument *document = window->session->document;
  g_autoptr(TcRequest) request = tc_request_new(document->path);
  Question *question = pose(window, "flag_dialog", request, answer_flag);
  if (document->review->flag_comment)
    gtk_editable_set_text(find(question, "comment"), document->review->flag_comment);
  present(question, find(question, "comment"));
}
