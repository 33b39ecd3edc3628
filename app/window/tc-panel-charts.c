#include "window/tc-panel-charts.h"

#include "draw/tc-charts.h"
#include "draw/tc-text.h"

#include <glib/gi18n.h>

static void draw_wait(cairo_t *cr, const TcInk *ink, cairo_rectangle_t area, const char *text) {
  tc_draw_text(cr, &(TcTextStyle){ink->font_size, ink->muted, .align_x = 0.5, .align_y = 0.5},
               area.width / 2, area.height / 2, text);
}

static TcPlot make_curve(const TcScene *scene, int variant) {
  const TcAnalysis *analysis = scene->contents->analysis;
  TcPlot plot = variant == TC_CURVE_VOLUME ? tc_volume_plot(analysis) : tc_strain_plot(analysis);
  plot.has_cursor = TRUE;
  plot.cursor = scene->view->frame;
  plot.x_title = NULL;
  return plot;
}

static void draw_curve(cairo_t *cr, const TcInk *ink, cairo_rectangle_t area, const TcScene *scene,
                       int variant) {
  if (!scene->contents->analysis) {
    draw_wait(cr, ink, area, _("Measured when every slice is ready"));
    return;
  }
  TcPlot plot = make_curve(scene, variant);
  tc_draw_plot(cr, ink, area, &plot);
}

static void pick_curve(TcSession *session, const TcInk *ink, cairo_rectangle_t area, double x,
                       G_GNUC_UNUSED double y, int variant) {
  TcScene scene = tc_session_get_scene(session);
  TcPlot plot = scene.contents->analysis ? make_curve(&scene, variant) : (TcPlot){0};
  int frame = tc_plot_index_at(ink, area, &plot, x);
  if (frame >= 0)
    g_object_set(session->view, "playing", FALSE, "frame", frame, NULL);
}

const TcSketchKind tc_curve_chart = {draw_curve, pick_curve, FALSE};

static void draw_bullseye(cairo_t *cr, const TcInk *ink, cairo_rectangle_t area,
                          const TcScene *scene, int kind) {
  if (!scene->contents->analysis)
    return;
  TcBullseye bullseye = tc_regional_bullseye(scene->contents->analysis, kind);
  bullseye.selected = scene->view->segment;
  bullseye.title =
      bullseye.selected < 0 ? _("Click a segment to go to it") : tc_segment_name(bullseye.selected);
  tc_draw_bullseye(cr, ink, area, &bullseye);
}

static void pick_segment(TcSession *session, const TcInk *ink, cairo_rectangle_t area, double x,
                         double y, int kind) {
  const TcContents *contents = session->document->contents;
  int segment = contents->analysis ? tc_bullseye_segment_at(ink, area, x, y) : -1;
  int slice = segment < 0 ? -1 : tc_anatomy_slice_of_segment(contents->analysis->anatomy, segment);
  if (slice < 0)
    return;
  g_object_set(session->view, "segments", TRUE, "segment", segment, NULL);
  tc_session_go_to(session, slice,
                   kind == TC_REGIONAL_ED_THICKNESS ? contents->phases.ed : contents->phases.es);
}

const TcSketchKind tc_bullseye_chart = {draw_bullseye, pick_segment, TRUE};

/* The plot's series lie in `*values`. */
static TcPlot make_scores(const TcScene *scene, int variant, double **values) {
  static const char *const titles[] = {N_("PSNR (dB)"), N_("SSIM"), N_("Dice at ED and ES")};
  static const TcStepScore columns[][2] = {{TC_STEP_PSNR, TC_STEP_PSNR_HEART},
                                           {TC_STEP_SSIM, TC_STEP_SSIM_HEART},
                                           {TC_STEP_DICE, TC_STEP_DICE}};
  const TcArray *scores = scene->contents->slices[scene->view->slice].scores;
  int count = scores ? scores->dims[0] : 0;
  int iteration = tc_contents_clamp_iteration(scene->contents, scene->view->iteration);
  TcPlot plot = {.title = _(titles[variant]),
                 .count = count,
                 .first_x = TC_ITERATION_ZERO_FILLED,
                 .has_cursor = iteration != TC_ITERATION_REFERENCE,
                 .cursor = MIN(iteration, count - 1 + TC_ITERATION_ZERO_FILLED) -
                           TC_ITERATION_ZERO_FILLED};
  *values = g_new(double, 2 * count);
  for (int i = 0; i < 2 * count; i++)
    (*values)[i] = scores->f32[i % count * TC_N_STEP_SCORES + columns[variant][i / count]];
  if (count > 0 && variant != TC_CHART_DICE)
    plot.series[0] = (TcSeries){_("Image"), *values};
  if (count > 0)
    plot.series[1] = (TcSeries){_("Heart"), *values + count};
  return plot;
}

static void draw_scores(cairo_t *cr, const TcInk *ink, cairo_rectangle_t area, const TcScene *scene,
                        int variant) {
  g_autofree double *values = NULL;
  TcPlot plot = make_scores(scene, variant, &values);
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  for (TcSeries *series = plot.series; plot.has_cursor && series < plot.series + 2; series++)
    if (series->values) {
      g_autofree char *value =
          tc_number_format(series->values[plot.cursor], variant == TC_CHART_PSNR ? 1 : 3);
      g_ptr_array_add(names, g_strjoin(" ", series->name, value, NULL));
      series->name = names->pdata[names->len - 1];
    }
  if (plot.count > 0)
    tc_draw_plot(cr, ink, area, &plot);
  else
    draw_wait(cr, ink, area, _("Recomputing the iterations…"));
}

static void pick_iteration(TcSession *session, const TcInk *ink, cairo_rectangle_t area, double x,
                           G_GNUC_UNUSED double y, int variant) {
  TcScene scene = tc_session_get_scene(session);
  g_autofree double *values = NULL;
  TcPlot plot = make_scores(&scene, variant, &values);
  int row = tc_plot_index_at(ink, area, &plot, x);
  if (row >= 0)
    g_object_set(session->view, "iteration",
                 tc_contents_clamp_iteration(scene.contents, row + TC_ITERATION_ZERO_FILLED), NULL);
}

const TcSketchKind tc_score_chart = {draw_scores, pick_iteration, TRUE};
