#include "model/tc-panes.h"

#include "model/tc-long-axis.h"

#include <math.h>

#define GAP 2.0
#define COMPANION_SHARE 0.38

static void add_pane(GArray *panes, TcPaneKind kind, int slice, int frame, int iteration) {
  TcPane pane = {.kind = kind, .slice = slice, .frame = frame, .iteration = iteration};
  g_array_append_val(panes, pane);
}

static void list_iterations(const TcScene *scene, GArray *panes) {
  const TcContents *contents = scene->contents;
  int slice = scene->view->slice, frame = scene->view->frame;
  for (int i = tc_contents_clamp_iteration(contents, TC_ITERATION_ZERO_FILLED);
       i < contents->iterations; i++)
    add_pane(panes, TC_PANE_IMAGE, slice, frame, i);
  add_pane(panes, TC_PANE_IMAGE, slice, frame, TC_ITERATION_LAST);
  if (contents->has_reference)
    add_pane(panes, TC_PANE_IMAGE, slice, frame, TC_ITERATION_REFERENCE);
}

static void list_main_panes(const TcScene *scene, GArray *panes) {
  const TcContents *contents = scene->contents;
  const TcViewState *view = scene->view;
  int slices = contents->geometry.slices;
  int iteration = tc_contents_clamp_iteration(contents, view->iteration);
  switch (view->layout) {
  case TC_PANES_SLICE:
    add_pane(panes, TC_PANE_IMAGE, view->slice, view->frame, iteration);
    break;
  case TC_PANES_STACK:
    for (int i = 0; i < slices; i++)
      add_pane(panes, TC_PANE_IMAGE, tc_contents_get_apex_step(contents) > 0 ? i : slices - 1 - i,
               view->frame, iteration);
    break;
  case TC_PANES_PHASES:
    add_pane(panes, TC_PANE_IMAGE, view->slice, MAX(contents->phases.ed, 0), iteration);
    if (contents->phases.es >= 0)
      add_pane(panes, TC_PANE_IMAGE, view->slice, contents->phases.es, iteration);
    break;
  case TC_PANES_COMPARE:
    add_pane(panes, TC_PANE_IMAGE, view->slice, view->frame, iteration);
    add_pane(panes, TC_PANE_IMAGE, view->slice, view->frame,
             tc_contents_clamp_iteration(contents, view->other_iteration));
    add_pane(panes, TC_PANE_DIFFERENCE, view->slice, view->frame, iteration);
    break;
  case TC_PANES_ITERATIONS:
    list_iterations(scene, panes);
    break;
  }
}

static void list_companions(const TcScene *scene, GArray *panes) {
  const TcViewState *view = scene->view;
  int iteration = tc_contents_clamp_iteration(scene->contents, view->iteration);
  if (view->image == TC_IMAGE_KSPACE) {
    if (tc_contents_is_undersampled(scene->contents))
      add_pane(panes, TC_PANE_SAMPLING, view->slice, view->frame, iteration);
    return;
  }
  if (tc_scene_get_long_axis(scene) && view->layout == TC_PANES_SLICE)
    add_pane(panes, TC_PANE_LONG_AXIS, view->slice, view->frame, iteration);
  if (view->profile)
    add_pane(panes, TC_PANE_PROFILE, view->slice, view->frame, iteration);
  if (view->profile && view->layout == TC_PANES_COMPARE)
    add_pane(panes, TC_PANE_PROFILE, view->slice, view->frame,
             g_array_index(panes, TcPane, 1).iteration);
}

/* The number of columns that shows the camera's field largest. */
static int choose_columns(const TcScene *scene, TcRect area, int count) {
  TcCamera camera = tc_contents_get_camera(scene->contents, scene->view);
  double tall = camera.height * tc_pixel_aspect(&scene->contents->geometry) / camera.width;
  int best = 1;
  double largest = 0;
  for (int columns = 1; columns <= count; columns++) {
    int rows = (count + columns - 1) / columns;
    double size = MIN(area.width / columns, area.height / rows / tall);
    if (size > largest) {
      largest = size;
      best = columns;
    }
  }
  return best;
}

/* On whole pixels, so that pictures are not resampled twice. */
static TcRect get_cell(TcRect area, int columns, int rows, int index) {
  double width = (area.width + GAP) / columns, height = (area.height + GAP) / rows;
  int column = index % columns, row = index / columns;
  double x = round(column * width), y = round(row * height);
  return (TcRect){area.x + x, area.y + y, MAX(round((column + 1) * width) - GAP - x, 1),
                  MAX(round((row + 1) * height) - GAP - y, 1)};
}

static TcViewport stretch(TcRect area, int nx, int ny) {
  return tc_viewport_make(area, tc_camera_of_image(nx, ny), (area.height / ny) / (area.width / nx));
}

static TcViewport make_viewport(const TcScene *scene, const TcPane *pane, TcRect area) {
  const TcGeometry *geometry = &scene->contents->geometry;
  const TcArray *sampling = scene->contents->slices[pane->slice].sampling;
  TcPoint ends[2];
  if (tc_pane_shows_anatomy(scene, pane))
    return tc_viewport_make(area, tc_contents_get_camera(scene->contents, scene->view),
                            tc_pixel_aspect(geometry));
  if (pane->kind == TC_PANE_PROFILE)
    return stretch(area, geometry->frames, tc_scene_get_line(scene, ends));
  if (pane->kind == TC_PANE_SAMPLING)
    return stretch(area, geometry->frames, sampling ? sampling->dims[1] : 1);
  if (pane->kind != TC_PANE_LONG_AXIS)
    return tc_viewport_make(area, tc_camera_of_image(geometry->nx, geometry->ny), 1);
  const TcGeometry *plane = &tc_scene_get_long_axis(scene)->geometry;
  TcCamera camera = tc_contents_get_camera(scene->contents, scene->view);
  return tc_viewport_make(area, tc_long_axis_get_camera(plane, geometry, camera),
                          tc_pixel_aspect(plane));
}

static void place(const TcScene *scene, TcPane *panes, int count, TcRect area, int columns) {
  for (int i = 0; i < count; i++) {
    TcRect cell = get_cell(area, columns, (count + columns - 1) / columns, i);
    if (panes[i].kind == TC_PANE_DIFFERENCE && columns == 2)
      cell.x = round((area.width - cell.width) / 2);
    panes[i].viewport = make_viewport(scene, &panes[i], cell);
  }
}

GArray *tc_panes_arrange(const TcScene *scene, double width, double height) {
  GArray *list = g_array_new(FALSE, FALSE, sizeof(TcPane));
  list_main_panes(scene, list);
  int count = list->len;
  list_companions(scene, list);
  int companions = list->len - count;
  TcPane *panes = (TcPane *)list->data;
  panes[0].principal = panes[count > 1].credited = TRUE;

  /* Companions go along the longer side. */
  TcRect area = {0, 0, width, height}, side = area;
  gboolean beside = width >= height;
  if (companions > 0 && beside) {
    side.width = round(width * COMPANION_SHARE);
    side.x = width - side.width;
    area.width = side.x - GAP;
  } else if (companions > 0) {
    side.height = round(height * COMPANION_SHARE);
    side.y = height - side.height;
    area.height = side.y - GAP;
  }
  place(scene, panes, count, area, choose_columns(scene, area, count));
  place(scene, panes + count, companions, side, beside ? 1 : MAX(companions, 1));
  return list;
}

const TcPane *tc_panes_find(GArray *panes, double x, double y) {
  for (guint i = 0; i < panes->len; i++)
    if (tc_rect_contains(g_array_index(panes, TcPane, i).viewport.area, x, y))
      return &g_array_index(panes, TcPane, i);
  return NULL;
}

gboolean tc_pane_shows_anatomy(const TcScene *scene, const TcPane *pane) {
  return pane->kind == TC_PANE_DIFFERENCE ||
         (pane->kind == TC_PANE_IMAGE && scene->view->image != TC_IMAGE_KSPACE);
}

int tc_pane_get_shape(const TcScene *scene, const TcPane *pane) {
  if (pane->kind == TC_PANE_DIFFERENCE)
    return pane->frame;
  if (scene->view->image == TC_IMAGE_TEMPLATE)
    return TC_TEMPLATE;
  if (scene->view->image == TC_IMAGE_CORRECTED)
    return tc_view_state_get_origin(scene->view, scene->contents->phases.ed);
  return pane->frame;
}

const guint8 *tc_pane_get_labels(const TcScene *scene, const TcPane *pane) {
  int shape = tc_pane_get_shape(scene, pane);
  if (pane->kind != TC_PANE_IMAGE || !tc_pane_shows_anatomy(scene, pane) || shape == TC_TEMPLATE)
    return NULL;
  return tc_contents_get_labels(scene->contents, pane->slice, shape, pane->iteration);
}

gboolean tc_scene_needs_steps(const TcScene *scene) {
  const TcContents *contents = scene->contents;
  const TcViewState *view = scene->view;
  int other = view->layout == TC_PANES_COMPARE ? view->other_iteration : TC_ITERATION_LAST;
  return view->layout == TC_PANES_ITERATIONS || view->image == TC_IMAGE_TEMPLATE ||
         ((view->image == TC_IMAGE_AUGMENTED || view->image == TC_IMAGE_KSPACE) &&
          tc_contents_is_undersampled(contents)) ||
         tc_iteration_is_recomputed(tc_contents_clamp_iteration(contents, view->iteration)) ||
         tc_iteration_is_recomputed(tc_contents_clamp_iteration(contents, other));
}

int tc_scene_get_line(const TcScene *scene, TcPoint ends[2]) {
  TcCamera heart = scene->contents->heart;
  for (int i = 0; i < 2; i++)
    ends[i] = scene->view->line_set
                  ? scene->view->line[i]
                  : (TcPoint){heart.centre.x + (i - 0.5) * 0.8 * heart.width, heart.centre.y};
  return 2 + (int)hypotf(ends[1].x - ends[0].x, ends[1].y - ends[0].y);
}

const TcLongAxis *tc_scene_get_long_axis(const TcScene *scene) {
  const GPtrArray *axes = scene->contents->long_axes;
  if (!scene->view->long_axis || !axes || axes->len == 0)
    return NULL;
  return axes->pdata[scene->view->long_axis_index % axes->len];
}
