/* Draws what the window would show, with no display. */
#include "cli/tc-cli.h"

#include "base/tc-error.h"
#include "model/tc-session.h"
#include "view/tc-figure.h"

#include <glib/gi18n.h>
#include <string.h>

#define LARGEST_SIDE 8192

/* Options that name a property of the view and take one of its choices. */
static const char *const choice_names[] = {"layout", "image", "map", "framing"};

/* What --overlays lists. */
static const char *const overlay_names[] = {
    "contours", "fill", "prediction", "segments", "grid", "arrows", "long-axis", "profile", NULL};

typedef struct {
  char *output, *frame, *iteration, *against, *from, *overlays;
  char *choices[G_N_ELEMENTS(choice_names)];
  int slice, grid_spacing;
  double zoom;
  gboolean inverse, pixels;
  TcFigure figure;
} Options;

static void options_clear(Options *options) {
  char *texts[] = {options->output,  options->frame, options->iteration,
                   options->against, options->from,  options->overlays};
  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
    g_free(texts[i]);
  for (gsize i = 0; i < G_N_ELEMENTS(options->choices); i++)
    g_free(options->choices[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static gboolean parse(GOptionContext *context, GStrv *arguments, Options *o, GError **error) {
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &o->output,
       N_("A .png, .svg or .pdf picture, or a .gif film of the beat"), N_("FILE")},
      {"slice", 0, 0, G_OPTION_ARG_INT, &o->slice, N_("The slice (default: the middle one)"), "N"},
      {"frame", 0, 0, G_OPTION_ARG_STRING, &o->frame, N_("The frame (default: ed)"), "N|ed|es"},
      {"layout", 0, 0, G_OPTION_ARG_STRING, &o->choices[0], N_("The panes"),
       "slice|stack|phases|compare|iterations"},
      {"image", 0, 0, G_OPTION_ARG_STRING, &o->choices[1], N_("What they show"),
       "magnitude|phase|kspace|augmented|template|corrected"},
      {"iteration", 0, 0, G_OPTION_ARG_STRING, &o->iteration, N_("The step of the cascade"),
       "N|zero-filled|view-shared|result|reference"},
      {"against", 0, 0, G_OPTION_ARG_STRING, &o->against,
       N_("The step to compare it with (default: the reference, else zero-filled)"),
       N_("ITERATION")},
      {"overlays", 0, 0, G_OPTION_ARG_STRING, &o->overlays,
       N_("none, or any of contours, fill, prediction, segments, grid, arrows, long-axis and "
          "profile, with commas (default: contours,long-axis)"),
       N_("LIST")},
      {"map", 0, 0, G_OPTION_ARG_STRING, &o->choices[2], N_("A colour map of the motion"),
       "displacement|jacobian|circumferential|radial"},
      {"from", 0, 0, G_OPTION_ARG_STRING, &o->from, N_("Where motion starts (default: ed)"),
       "N|ed|es|template"},
      {"inverse", 0, 0, G_OPTION_ARG_NONE, &o->inverse, N_("Show the motion back to there"), NULL},
      {"grid-spacing", 0, 0, G_OPTION_ARG_INT, &o->grid_spacing, N_("In pixels (default: 4)"), "N"},
      {"framing", 0, 0, G_OPTION_ARG_STRING, &o->choices[3], N_("What fills a pane"),
       "heart|image"},
      {"zoom", 0, 0, G_OPTION_ARG_DOUBLE, &o->zoom, N_("Magnify that"), N_("FACTOR")},
      {"pixels", 0, 0, G_OPTION_ARG_NONE, &o->pixels, N_("Do not interpolate the images"), NULL},
      {"width", 0, 0, G_OPTION_ARG_INT, &o->figure.width, N_("Of the canvas (default: 960)"), "N"},
      {"height", 0, 0, G_OPTION_ARG_INT, &o->figure.height, N_("Of the canvas (default: 720)"),
       "N"},
      {"scale", 0, 0, G_OPTION_ARG_INT, &o->figure.density,
       N_("Pixels to each unit of the canvas (default: 1)"), "N"},
      G_OPTION_ENTRY_NULL,
  };
  if (!tc_cli_parse(context, entries, arguments, 1, 1, error))
    return FALSE;
  if (!o->output || !tc_figure_check_path(o->output, NULL))
    return tc_cli_misuse(error, _("Name a .png, .svg, .pdf or .gif file with -o"));
  TcFigure figure = o->figure;
  if (MIN(figure.width, figure.height) < 64 || figure.density < 1 ||
      MAX(figure.width, figure.height) > LARGEST_SIDE / figure.density)
    return tc_cli_misuse(error, _("Each side must be at least 64, and at most %d pixels"),
                         LARGEST_SIDE);
  if (o->grid_spacing < 2 || o->grid_spacing > 32)
    return tc_cli_misuse(error, _("The grid spacing must be from 2 to 32"));
  return o->zoom > 0 || tc_cli_misuse(error, _("The zoom must be above 0"));
}

static gboolean set_overlays(TcViewState *view, const char *list, GError **error) {
  g_auto(GStrv) names = g_strsplit(g_str_equal(list, "none") ? "" : list, ",", -1);
  g_object_set(view, "contours", FALSE, "long-axis", FALSE, NULL);
  for (char **name = names; *name; name++) {
    if (!g_strv_contains(overlay_names, *name))
      return tc_cli_misuse(error, _("“%s” is no choice for --%s"), *name, "overlays");
    g_object_set(view, *name, TRUE, NULL);
  }
  view->contours |= view->fill || view->prediction;
  return TRUE;
}

static gboolean set_style(TcViewState *view, const Options *options, GError **error) {
  for (gsize i = 0; i < G_N_ELEMENTS(choice_names); i++)
    if (options->choices[i] &&
        !tc_view_state_set_choice(view, choice_names[i], options->choices[i], error))
      return FALSE;
  g_object_set(view, "inverse", options->inverse, "pixels", options->pixels, "grid-spacing",
               options->grid_spacing, NULL);
  return !options->overlays || set_overlays(view, options->overlays, error);
}

static gboolean read_frame(const TcContents *contents, const char *text, int *frame,
                           GError **error) {
  guint64 number;
  if (!text)
    *frame = MAX(contents->phases.ed, 0);
  else if (g_str_equal(text, "ed") || g_str_equal(text, "es"))
    *frame = text[1] == 'd' ? contents->phases.ed : contents->phases.es;
  else if (g_ascii_string_to_unsigned(text, 10, 1, contents->geometry.frames, &number, NULL))
    *frame = (int)number - 1;
  else
    *frame = -1;
  return *frame >= 0 || tc_fail(error, TC_ERROR_INVALID, _("The study has no frame “%s”"), text);
}

static gboolean read_iteration(const TcContents *contents, const char *text, int *iteration,
                               GError **error) {
  static const char *const names[] = {"reference", "zero-filled", "view-shared"};
  guint64 number;
  if (!text)
    return TRUE;
  *iteration = g_str_equal(text, "result") ? TC_ITERATION_LAST : G_MININT;
  for (int i = 0; i < (int)G_N_ELEMENTS(names); i++)
    if (g_str_equal(text, names[i]))
      *iteration = TC_ITERATION_REFERENCE + i;
  if (g_ascii_string_to_unsigned(text, 10, 1, contents->iterations, &number, NULL))
    *iteration = tc_contents_clamp_iteration(contents, (int)number);
  return *iteration == tc_contents_clamp_iteration(contents, *iteration) ||
         tc_fail(error, TC_ERROR_INVALID, _("The study has no iteration “%s”"), text);
}

static gboolean set_place(TcViewState *view, const TcContents *contents, const Options *options,
                          GError **error) {
  if (options->slice != G_MININT &&
      (options->slice < 1 || options->slice > contents->geometry.slices))
    return tc_fail(error, TC_ERROR_INVALID, _("The study has no slice %d"), options->slice);
  view->slice = options->slice == G_MININT ? contents->geometry.slices / 2 : options->slice - 1;
  view->other_iteration =
      contents->has_reference ? TC_ITERATION_REFERENCE : TC_ITERATION_ZERO_FILLED;
  if (g_strcmp0(options->from, "template") == 0)
    view->origin = TC_ORIGIN_TEMPLATE;
  else if (options->from && !g_str_equal(options->from, "ed"))
    view->origin = TC_ORIGIN_FRAME;
  TcCamera camera = tc_contents_get_camera(contents, view);
  tc_camera_zoom(&camera, options->zoom, camera.centre);
  tc_view_state_set_camera(view, camera);
  return read_frame(contents, options->frame, &view->frame, error) &&
         (view->origin != TC_ORIGIN_FRAME ||
          read_frame(contents, options->from, &view->origin_frame, error)) &&
         read_iteration(contents, options->iteration, &view->iteration, error) &&
         read_iteration(contents, options->against, &view->other_iteration, error);
}

static void keep_failure(GError **failure, const char *message) {
  if (!*failure)
    g_set_error_literal(failure, TC_ERROR, TC_ERROR_FAILED, message);
}

static gboolean draw(TcSession *session, TcViewState *view, const Options *options,
                     GError **error) {
  TcScene scene = {session->document->contents, view};
  if (!set_place(view, scene.contents, options, error))
    return FALSE;
  if (tc_scene_needs_steps(&scene))
    tc_recomputer_ask(session->document->recomputer, view->slice, view->layout == TC_PANES_STACK);
  tc_jobs_finish();
  return !*error && tc_figure_save(&scene, &options->figure, options->output, error);
}

static gboolean run(GOptionContext *context, GStrv *arguments, GError **error) {
  g_auto(Options) options = {
      .slice = G_MININT, .grid_spacing = 4, .zoom = 1, .figure = {960, 720, 1}};
  g_autoptr(TcViewState) view = tc_view_state_new();
  if (!parse(context, arguments, &options, error) || !set_style(view, &options, error))
    return FALSE;
  /* This refuses what is not a computed study, which a session would go on to compute. */
  g_autoptr(TcStudy) study = tc_study_open((*arguments)[0], TC_STUDY_READ, error);
  if (!study)
    return FALSE;

  g_autoptr(TcRequest) request = tc_request_new((*arguments)[0]);
  request->read_only = TRUE;
  g_autoptr(TcSession) session = tc_session_new();
  g_signal_connect_swapped(session, "failed", G_CALLBACK(keep_failure), error);
  g_signal_connect_swapped(session, "notice", G_CALLBACK(keep_failure), error);
  tc_session_open(session, request);
  tc_jobs_finish();
  g_object_set(session->view, "playing", FALSE, NULL);
  gboolean drawn = !*error && draw(session, view, &options, error);
  g_signal_handlers_disconnect_by_data(session, error);
  tc_session_close(session);
  tc_jobs_finish();
  return drawn;
}

const TcCommand tc_command_render = {
    "render",
    N_("STUDY.h5 -o FILE"),
    N_("Draw a study as a picture or a looping film, without the patient's identity"),
    "tricine render study.h5 -o beat.gif --overlays contours,grid --map jacobian",
    run,
};
