#include "window/tc-learning-window.h"

#include "draw/tc-plot.h"
#include "model/tc-lesson.h"
#include "model/tc-signal.h"
#include "window/tc-application.h"
#include "window/tc-sketch.h"

#include <glib/gi18n.h>
#include <math.h>

#define WORST_CASES 5

struct _TcLearningWindow {
  AdwWindow parent;
  TcLibrary *library;
  TcLesson *lesson;

  GtkStack *pages;
  GtkLabel *message, *activity, *verdict;
  AdwActionRow *approved_row, *model_row;
  GtkSpinButton *steps;
  GtkWidget *start_button, *back_button, *curve;
  GtkProgressBar *progress;
  AdwBin *comparison;
};

G_DEFINE_FINAL_TYPE(TcLearningWindow, tc_learning_window, ADW_TYPE_WINDOW)

static void count_approved(TcLearningWindow *self) {
  g_auto(GStrv) paths = tc_library_get_approved(self->library);
  guint count = g_strv_length(paths);
  g_autofree char *text = g_strdup_printf(
      ngettext("%u study, in the list or in view", "%u studies, in the list or in view", count),
      count);
  adw_action_row_set_subtitle(self->approved_row, text);
  gtk_widget_set_sensitive(self->start_button, count > 0);
}

static void stop_lesson(TcLearningWindow *self) {
  g_autoptr(TcLesson) lesson = g_steal_pointer(&self->lesson);
  if (!lesson)
    return;
  g_signal_handlers_disconnect_by_data(lesson, self);
  g_cancellable_cancel(lesson->cancellable);
}

static void show_start(TcLearningWindow *self, const char *message) {
  gtk_label_set_text(self->message, message ? message : "");
  gtk_widget_set_visible(GTK_WIDGET(self->message), message != NULL);
  stop_lesson(self);
  g_autoptr(GError) error = NULL;
  g_autoptr(TcModel) model = tc_adoption_open_model(NULL, &error);
  g_autofree char *name =
      g_markup_escape_text(model ? tc_model_get_name(model) : error->message, -1);
  adw_action_row_set_subtitle(self->model_row, name);
  gtk_widget_set_sensitive(self->back_button, tc_adoption_can_go_back());
  count_approved(self);
  gtk_stack_set_visible_child_name(self->pages, "start");
}

static void draw_curve(G_GNUC_UNUSED GtkDrawingArea *area, cairo_t *cr, int width, int height,
                       gpointer data) {
  const TcLesson *lesson = TC_LEARNING_WINDOW(data)->lesson;
  if (!lesson)
    return;
  TcInk ink = tc_sketch_get_ink();
  TcPlot plot = {_("Loss"),           _("Step"),
                 lesson->losses->len, .first_x = 1,
                 .from_zero = TRUE,   .series[1].values = (double *)lesson->losses->data};
  tc_draw_plot(cr, &ink, (cairo_rectangle_t){0, 0, width, height}, &plot);
}

static void show_progress(TcLearningWindow *self) {
  gtk_label_set_text(self->activity, self->lesson->text ? self->lesson->text : "");
  gtk_progress_bar_set_fraction(self->progress, self->lesson->fraction);
  gtk_widget_queue_draw(self->curve);
}

static void add_row(GtkGrid *grid, int row, const char *const texts[3], gboolean heading) {
  for (int column = 0; column < 3; column++) {
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "label", texts[column], "xalign", column ? 1.0 : 0.0,
                     "hexpand", column == 0, "margin-top", heading && row > 0 ? 12 : 0, NULL);
    gtk_label_set_ellipsize(GTK_LABEL(label), column ? PANGO_ELLIPSIZE_NONE : PANGO_ELLIPSIZE_END);
    gtk_widget_add_css_class(label, heading ? "heading" : "numeric");
    gtk_grid_attach(grid, label, column, row, 1, 1);
  }
}

static void add_score(GtkGrid *grid, int row, const char *title, TcScore score,
                      const TcScorecard *before, const TcScorecard *after) {
  g_autofree char *old = tc_score_format(score, before->values[score]);
  g_autofree char *new = tc_score_format(score, after->values[score]);
  add_row(grid, row, (const char *[]){title, old, new}, FALSE);
}

static GtkWidget *make_comparison(const TcLearnt *learnt) {
  static const TcScore scores[] = {TC_SCORE_DICE_LV,     TC_SCORE_DICE_MYOCARDIUM, TC_SCORE_DICE_RV,
                                   TC_SCORE_LV_EF_ERROR, TC_SCORE_MYOCARDIUM_BIAS, TC_SCORE_PSNR};
  GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 24, "row-spacing", 3, NULL);
  int row = 0;
  add_row(grid, row++, (const char *[]){_("Mean of the hold-out"), _("Old"), _("New")}, TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS(scores); i++)
    if (!isnan(learnt->after.values[scores[i]]))
      add_score(grid, row++, tc_score_get_title(scores[i]), scores[i], &learnt->before,
                &learnt->after);
  add_row(grid, row++, (const char *[]){_("Dice of the worst cases"), _("Old"), _("New")}, TRUE);
  for (guint i = 0; i < MIN(learnt->hold_out->len, WORST_CASES); i++) {
    const TcComparison *comparison = learnt->hold_out->pdata[i];
    g_autofree char *title = tc_path_get_title(comparison->path);
    add_score(grid, row++, title, TC_SCORE_DICE, &comparison->before, &comparison->after);
  }
  return GTK_WIDGET(grid);
}

static void on_finished(TcLearningWindow *self, const GError *error) {
  if (error) {
    show_start(self, error->message);
    return;
  }
  const TcLearnt *learnt = self->lesson->learnt;
  guint held = learnt->hold_out->len;
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text,
                  ngettext("Learnt from %d study.", "Learnt from %d studies.", learnt->trained),
                  learnt->trained);
  g_string_append_c(text, ' ');
  if (held == 0)
    g_string_append(text, _("No patient was left to compare on, so the new model is untested."));
  else
    g_string_append_printf(
        text, ngettext("Compared on %u held-out study.", "Compared on %u held-out studies.", held),
        held);
  gtk_label_set_text(self->verdict, text->str);
  adw_bin_set_child(self->comparison, held > 0 ? make_comparison(learnt) : NULL);
  gtk_stack_set_visible_child_name(self->pages, "result");
}

static void start(TcLearningWindow *self) {
  g_auto(GStrv) paths = tc_library_get_approved(self->library);
  gtk_spin_button_update(self->steps);
  stop_lesson(self);
  self->lesson = tc_lesson_new((const char **)paths, gtk_spin_button_get_value_as_int(self->steps));
  tc_signal_follow(self->lesson, "progressed", show_progress, self);
  tc_signal_follow(self->lesson, "finished", on_finished, self);
  show_progress(self);
  gtk_stack_set_visible_child_name(self->pages, "running");
}

static void discard(TcLearningWindow *self) {
  show_start(self, NULL);
}

static void adopt(TcLearningWindow *self) {
  g_autoptr(GError) error = NULL;
  if (tc_adoption_adopt(self->lesson->learnt->model, &error))
    show_start(self,
               _("The new model is adopted. It computes the scans that are opened from now on."));
  else
    gtk_label_set_text(self->verdict, error->message);
}

static void go_back(TcLearningWindow *self) {
  g_autoptr(GError) error = NULL;
  show_start(self, tc_adoption_go_back(&error) ? _("The earlier model is in use again.")
                                               : error->message);
}

GtkWindow *tc_learning_window_new(GtkWindow *parent, TcLibrary *library) {
  TcLearningWindow *self = g_object_new(TC_TYPE_LEARNING_WINDOW, "transient-for", parent, NULL);
  self->library = g_object_ref(library);
  tc_signal_follow(self, "notify::is-active", count_approved, self);
  show_start(self, NULL);
  return GTK_WINDOW(self);
}

static void tc_learning_window_unrealize(GtkWidget *widget) {
  stop_lesson(TC_LEARNING_WINDOW(widget));
  GTK_WIDGET_CLASS(tc_learning_window_parent_class)->unrealize(widget);
}

static void tc_learning_window_finalize(GObject *object) {
  g_object_unref(TC_LEARNING_WINDOW(object)->library);
  G_OBJECT_CLASS(tc_learning_window_parent_class)->finalize(object);
}

static void tc_learning_window_class_init(TcLearningWindowClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tc_learning_window_finalize;
  widget_class->unrealize = tc_learning_window_unrealize;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              TC_RESOURCES "ui/tc-learning-window.ui");
#define BIND(name) gtk_widget_class_bind_template_child(widget_class, TcLearningWindow, name)
  BIND(pages);
  BIND(message);
  BIND(activity);
  BIND(verdict);
  BIND(approved_row);
  BIND(model_row);
  BIND(steps);
  BIND(start_button);
  BIND(back_button);
  BIND(curve);
  BIND(progress);
  BIND(comparison);
  gtk_widget_class_bind_template_callback(widget_class, start);
  gtk_widget_class_bind_template_callback(widget_class, discard);
  gtk_widget_class_bind_template_callback(widget_class, adopt);
  gtk_widget_class_bind_template_callback(widget_class, go_back);
}

static void tc_learning_window_init(TcLearningWindow *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_spin_button_set_value(self->steps, TC_LEARNING_STEPS);
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->curve), draw_curve, self, NULL);
}
