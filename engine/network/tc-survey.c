#include "network/tc-survey.h"

#include "base/tc-blur.h"
#include "network/tc-instance.h"
#include "network/tc-view.h"

#include <math.h>

enum {
  PHASES = 2,
  LEAST_SIDE = 96,
  LARGEST_SIDE = 256
};

#define HEART_RADIUS_MM 85.0
#define LEAST_LV_MM2 400.0 /* wall and cavity in the slice with most: a disc 23 mm across */

static int side_of(int pixels, float step) {
  return (int)CLAMP(ceilf(pixels / step / 8) * 8, LEAST_SIDE, LARGEST_SIDE);
}

static TcView view_of(const TcModel *model, const TcGeometry *geometry) {
  TcPoint centre = {(geometry->nx - 1) / 2.F, (geometry->ny - 1) / 2.F};
  TcView view =
      tc_view_new(0, 0, centre, tc_model_get_views(model)->survey_mm, geometry->spacing_mm);
  view.nx = side_of(geometry->nx, view.across.x);
  view.ny = side_of(geometry->ny, view.down.y);
  return view;
}

TcArray *tc_survey_sketch(const TcModel *model, const TcGeometry *geometry, const TcArray *images) {
  TcView view = view_of(model, geometry);
  g_autoptr(TcArray) field = tc_view_field(&view);
  TcArray *sketch = tc_array_new(TC_F32, PHASES, view.ny, view.nx);
  for (int phase = 0; phase < PHASES; phase++) {
    int frame = phase * (2 * geometry->frames + 2) / 5; /* the start, and about end-systole */
    tc_view_read_image(field, images, frame, tc_array_at(sketch, phase), 1);
  }
  return sketch;
}

/* Each slice at two phases, with its neighbours. */
static TcArray *look(const TcGeometry *geometry, const GPtrArray *sketches, const TcView *view) {
  g_autoptr(TcArray) field = tc_view_field(view);
  TcArray *views = tc_array_new(TC_F32, geometry->slices * PHASES, view->ny, view->nx, 4);
  for (int n = 0; n < views->dims[0]; n++) {
    float *out = tc_array_at(views, n);
    for (int channel = 0; channel < 3; channel++) {
      int slice = n / PHASES + (int[]){0, -1, 1}[channel];
      if (slice < 0 || slice >= geometry->slices)
        continue;
      const float *sketch = tc_array_at(sketches->pdata[slice], n % PHASES);
      for (int i = 0; i < view->nx * view->ny; i++)
        out[4 * i + channel] = sketch[i];
    }
    tc_view_read_extent(field, geometry->nx, geometry->ny, out + 3, 4);
  }
  return views;
}

/* The centre of the weights within a heart's radius of grid point `peak`. FALSE if there are none.
 */
static gboolean find_centre(const float *weights, const TcView *view, double step_mm, int peak,
                            TcPoint *centre) {
  double total = 0, sum_x = 0, sum_y = 0;
  for (int i = 0, peak_y = peak / view->nx; i < view->nx * view->ny; i++) {
    int x = i % view->nx, y = i / view->nx;
    if (hypot(x - peak % view->nx, y - peak_y) * step_mm < HEART_RADIUS_MM) {
      total += weights[i];
      sum_x += weights[i] * x;
      sum_y += weights[i] * y;
    }
  }
  if (total > 0)
    *centre = tc_view_to_image(view, (TcPoint){sum_x / total, sum_y / total});
  return total > 0;
}

/* The densest heart first, so that a stray response elsewhere cannot pull at the centre. */
static TcSurvey weigh(const TcArray *views, const float *shares, const TcView *view,
                      double step_mm) {
  int pixels = view->nx * view->ny;
  g_autofree float *total = g_new0(float, pixels), *outline = g_new0(float, pixels);
  g_autofree float *ventricle = g_new0(float, pixels);
  double largest_lv = 0, cavity[PHASES] = {0};
  for (int n = 0; n < views->dims[0]; n++) {
    int lv = 0;
    for (int i = 0; i < pixels; i++) {
      const float *share = shares + ((gsize)n * pixels + i) * TC_N_LABELS;
      float inside = views->f32[((gsize)n * pixels + i) * 4 + 3];
      total[i] += inside * (1 - share[TC_LABEL_NONE]);
      outline[i] = MAX(outline[i], inside * (share[TC_LABEL_NONE] < 0.5F));
      gboolean in_lv = inside * (share[TC_LABEL_MYOCARDIUM] + share[TC_LABEL_LV]) > 0.8F;
      ventricle[i] += in_lv;
      lv += in_lv;
      cavity[n % PHASES] += inside * share[TC_LABEL_LV];
    }
    largest_lv = MAX(largest_lv, lv * step_mm * step_mm);
  }
  tc_blur(total, view->nx, view->ny, 1, 25 / step_mm, 25 / step_mm);
  int peak = 0;
  for (int i = 0; i < pixels; i++)
    peak = total[i] > total[peak] ? i : peak;

  TcSurvey survey = {FALSE, view->centre, view->centre, cavity[0] > 1.1 * cavity[1]};
  survey.found = largest_lv >= LEAST_LV_MM2 &&
                 find_centre(ventricle, view, step_mm, peak, &survey.lv_centre) &&
                 find_centre(outline, view, step_mm, peak, &survey.centre);
  return survey;
}

gboolean tc_survey(const TcModel *model, TcBackend *backend, const TcGeometry *geometry,
                   const GPtrArray *sketches, TcSurvey *survey, GError **error) {
  TcView view = view_of(model, geometry);
  TcArray *views = look(geometry, sketches, &view);
  g_autoptr(TcInputs) inputs = tc_inputs_new();
  tc_inputs_set(inputs, views, "survey");
  g_autoptr(TcInstance) instance = tc_instance_new(model, inputs, 1);
  TcNode *heart = tc_instance_expect(
      instance, (TcShape){views->dims[0], view.ny, view.nx, TC_N_LABELS}, "heart");
  if (!tc_instance_compile(instance, backend, &heart, 1, error) ||
      !tc_instance_run(instance, inputs, error))
    return FALSE;
  *survey =
      weigh(views, tc_instance_read(instance, heart), &view, tc_model_get_views(model)->survey_mm);
  return TRUE;
}
