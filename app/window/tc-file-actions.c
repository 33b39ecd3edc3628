#include "window/tc-file-actions.h"

#include "edit/tc-dataset.h"
#include "edit/tc-edit.h"
#include "report/tc-report.h"
#include "study/tc-export.h"
#include "view/tc-figure.h"

#include <glib/gi18n.h>

/* What is to be written. It is taken when the dialog opens, so it is what the user saw. */
typedef struct {
  TcFileAction action;
  TcWindow *window;
  TcStudy *study;
  TcContents *contents;
  TcViewState *view;
  TcFigure figure;
  GStrv approved;
  char *path;
  int choice; /* among the dialog's own */
} Output;

/* No name that is proposed tells who the patient is. */
static const struct {
  const char *title, *name;
  GtkFileChooserAction mode;
  const char *choice_title, *choices[4];
} dialogs[] = {
    [TC_FILE_OPEN] =
        {N_("Open a Scan or a Study"), NULL, GTK_FILE_CHOOSER_ACTION_OPEN, NULL, {NULL}},
    [TC_FILE_OPEN_FOLDER] =
        {N_("Open a Folder"), NULL, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, NULL, {NULL}},
    [TC_FILE_IMPORT] =
        {N_("Import This Frame’s Masks"), NULL, GTK_FILE_CHOOSER_ACTION_OPEN, NULL, {NULL}},
    [TC_FILE_SAVE_AS] =
        {N_("Save the Study As"), "study.h5", GTK_FILE_CHOOSER_ACTION_SAVE, NULL, {NULL}},
    [TC_FILE_PICTURE] = {N_("Save the View as PNG, SVG or PDF"),
                         "view.png",
                         GTK_FILE_CHOOSER_ACTION_SAVE,
                         NULL,
                         {NULL}},
    [TC_FILE_FILM] =
        {N_("Save the View as a Film"), "beat.gif", GTK_FILE_CHOOSER_ACTION_SAVE, NULL, {NULL}},
    [TC_FILE_REPORT] = {N_("Save the Report"),
                        "report.pdf",
                        GTK_FILE_CHOOSER_ACTION_SAVE,
                        N_("Patient’s name, ID and date"),
                        {N_("Left out"), N_("Printed")}},
    [TC_FILE_EXPORT] = {N_("Export to a New Folder"),
                        "export",
                        GTK_FILE_CHOOSER_ACTION_SAVE,
                        N_("Format"),
                        {"NIfTI", "BART", "DICOM"}},
    [TC_FILE_DATASET] = {N_("Export the Approved Studies to a New Folder"),
                         "dataset",
                         GTK_FILE_CHOOSER_ACTION_SAVE,
                         N_("Layout"),
                         {"ACDC", "nnU-Net"}},
};

static Output *make_output(TcWindow *window, TcFileAction action) {
  Output *output = g_new0(Output, 1);
  output->action = action;
  g_set_weak_pointer(&output->window, window);
  TcDocument *document = window->session->document;
  if (!document)
    return output;
  GtkWidget *canvas = GTK_WIDGET(tc_viewer_get_canvas(window->viewer));
  output->study = tc_study_ref(document->study);
  output->contents = tc_contents_copy(document->contents);
  output->view = tc_view_state_copy(window->session->view);
  output->figure = (TcFigure){gtk_widget_get_width(canvas), gtk_widget_get_height(canvas),
                              action == TC_FILE_FILM ? 1 : 2};
  output->approved = tc_library_get_approved(window->library);
  return output;
}

static void free_output(gpointer data) {
  g_autofree Output *output = data;
  g_clear_weak_pointer(&output->window);
  g_clear_pointer(&output->study, tc_study_unref);
  g_clear_pointer(&output->contents, tc_contents_free);
  g_clear_object(&output->view);
  g_strfreev(output->approved);
  g_free(output->path);
}

static gboolean export(const Output *output, GError **error) {
  TcPhases phases = output->contents->phases;
  TcExport settings = {.format = output->choice,
                       .motion =
                           output->choice == TC_EXPORT_NIFTI && phases.ed >= 0 && phases.es >= 0,
                       .motion_from = phases.ed,
                       .motion_to = phases.es};
  return tc_study_export(output->study, output->path, &settings, error);
}

static gboolean write_output(gpointer data, GError **error) {
  Output *output = data;
  switch (output->action) {
  case TC_FILE_SAVE:
    return tc_study_save(output->study, error);
  case TC_FILE_SAVE_AS:
    return tc_study_save_copy(output->study, output->path, error);
  case TC_FILE_REPORT:
    return tc_report_save(output->study, output->path, output->choice, error);
  case TC_FILE_EXPORT:
    return export(output, error);
  case TC_FILE_DATASET:
    return tc_dataset_write((const char **)output->approved, output->path, output->choice, NULL,
                            error);
  default:
    return tc_figure_save(&(TcScene){output->contents, output->view}, &output->figure, output->path,
                          error);
  }
}

static void on_written(gpointer owner, gpointer data, const GError *error) {
  TcWindow *window = owner;
  Output *output = data;
  if (error) {
    tc_window_report(window, _("Could Not Save It"), error->message);
    return;
  }
  g_autofree char *name = g_filename_display_basename(output->path);
  g_autofree char *message = g_strdup_printf(_("Saved “%s”"), name);
  tc_window_tell(window, message);
  TcDocument *document = window->session->document;
  if (output->action == TC_FILE_SAVE_AS && document && document->study == output->study)
    tc_window_open_path(window, output->path);
}

static void import_masks(const Output *output) {
  TcDocument *document = output->window->session->document;
  g_autoptr(GError) error = NULL;
  if (!document || document->study != output->study || !tc_document_is_editable(document))
    return;
  if (tc_edit_import(document->study, output->path, output->view->frame, &error))
    tc_document_edited(document, NULL);
  else
    tc_window_report(output->window, _("Could Not Import the Masks"), error->message);
}

static void on_response(GtkFileChooser *chooser, int response, Output *output) {
  g_autoptr(GObject) dialog = G_OBJECT(chooser);
  g_autoptr(GFile) file =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(chooser) : NULL;
  output->path = file && output->window ? g_file_get_path(file) : NULL;
  const char *const *choices = dialogs[output->action].choices;
  for (int i = 0; output->path && choices[i]; i++)
    if (g_strcmp0(gtk_file_chooser_get_choice(chooser, "choice"), choices[i]) == 0)
      output->choice = i;

  if (output->path && dialogs[output->action].mode == GTK_FILE_CHOOSER_ACTION_SAVE) {
    tc_job_start(output->window, write_output, on_written, output, free_output);
    return;
  }
  if (output->path && output->action == TC_FILE_IMPORT)
    import_masks(output);
  else if (output->path)
    tc_window_open_path(output->window, output->path);
  free_output(output);
}

static void ask_for_path(Output *output) {
  TcFileAction action = output->action;
  GtkFileChooserNative *dialog = gtk_file_chooser_native_new(
      _(dialogs[action].title), GTK_WINDOW(output->window), dialogs[action].mode, NULL, NULL);
  GtkFileChooser *chooser = GTK_FILE_CHOOSER(dialog);
  if (dialogs[action].name)
    gtk_file_chooser_set_current_name(chooser, dialogs[action].name);
  const char *const *choices = dialogs[action].choices;
  const char *labels[G_N_ELEMENTS(dialogs->choices)] = {NULL};
  for (int i = 0; choices[i]; i++)
    labels[i] = _(choices[i]);
  if (choices[0]) {
    gtk_file_chooser_add_choice(chooser, "choice", _(dialogs[action].choice_title),
                                (const char **)choices, labels);
    gtk_file_chooser_set_choice(chooser, "choice", choices[0]);
  }
  g_signal_connect(dialog, "response", G_CALLBACK(on_response), output);
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}

void tc_file_action_run(TcWindow *window, TcFileAction action) {
  if (action == TC_FILE_OPEN_SHELF) {
    g_autofree char *shelf = tc_shelf_get_folder();
    if (g_file_test(shelf, G_FILE_TEST_IS_DIR))
      tc_window_open_path(window, shelf);
    else
      tc_window_tell(window, _("No study has been computed here yet"));
    return;
  }
  if (action == TC_FILE_SAVE && tc_shelf_contains(window->session->document->path))
    action = TC_FILE_SAVE_AS;
  Output *output = make_output(window, action);
  if (action == TC_FILE_DATASET && !output->approved[0]) {
    tc_window_tell(window, _("No study here is approved yet"));
    free_output(output);
  } else if (action == TC_FILE_SAVE) {
    output->path = g_strdup(window->session->document->path);
    tc_job_start(window, write_output, on_written, output, free_output);
  } else {
    ask_for_path(output);
  }
}
