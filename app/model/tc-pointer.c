#include "model/tc-pointer.h"

#include "model/tc-insertion-points.h"
#include "model/tc-long-axis.h"
#include "model/tc-review-commands.h"

#include <glib/gi18n.h>
#include <math.h>

#define SHORTEST_LINE 3 /* image pixels */
#define HANDLE_REACH 11 /* pane pixels */

TcPointer *tc_pointer_new(TcSession *session) {
  TcPointer *pointer = g_new0(TcPointer, 1);
  pointer->session = session;
  pointer->path = g_array_new(FALSE, FALSE, sizeof(TcPoint));
  return pointer;
}

void tc_pointer_free(TcPointer *pointer) {
  g_clear_pointer(&pointer->stroke, tc_stroke_free);
  g_array_unref(pointer->path);
  g_free(pointer);
}

gboolean tc_pointer_get_pane(const TcPointer *pointer, TcPane *pane) {
  TcScene scene = tc_session_get_scene(pointer->session);
  if (!scene.contents || !pointer->inside)
    return FALSE;
  g_autoptr(GArray) panes = tc_panes_arrange(&scene, pointer->width, pointer->height);
  const TcPane *found = tc_panes_find(panes, pointer->x, pointer->y);
  if (found)
    *pane = *found;
  return found != NULL;
}

/* A drag may leave the image, but not by so much that its numbers overflow. */
static TcPoint get_point(const TcPointer *pointer) {
  TcPoint point = tc_viewport_to_image(&pointer->pane.viewport, pointer->x, pointer->y);
  return (TcPoint){CLAMP(point.x, -2048, 4096), CLAMP(point.y, -2048, 4096)};
}

static void show_draft(TcPointer *pointer, TcArray *labels) {
  TcContents *contents = pointer->session->document->contents;
  g_clear_pointer(&contents->draft.labels, tc_array_unref);
  contents->draft.labels = labels;
  contents->draft.slice = pointer->pane.slice;
  contents->draft.frame = pointer->pane.frame;
  tc_view_state_changed(pointer->session->view);
}

static const char *find_obstacle(TcSession *session, const TcPane *pane) {
  if (!session->document->complete)
    return _("Masks can be corrected once every slice is ready");
  if (!tc_study_is_editable(session->document->study))
    return _("This study is open read-only");
  if (!tc_document_is_editable(session->document))
    return _("The last change is still being made");
  if (tc_iteration_is_recomputed(pane->iteration) || pane->kind != TC_PANE_IMAGE)
    return _("Masks are corrected on the result, not on earlier iterations");
  if (session->view->image != TC_IMAGE_MAGNITUDE)
    return _("Masks are corrected on the magnitude image");
  return NULL;
}

static TcDrag begin_stroke(TcPointer *pointer, gboolean erase) {
  TcSession *session = pointer->session;
  TcViewState *view = session->view;
  const char *obstacle = find_obstacle(session, &pointer->pane);
  if (obstacle) {
    tc_session_notify(session, obstacle);
    return TC_DRAG_NONE;
  }
  /* Nobody means to paint on whichever frame is passing, or on masks that they cannot see. */
  gboolean blind = view->playing || view->hide_overlays || !view->contours;
  g_object_set(view, "playing", FALSE, "hide-overlays", FALSE, "contours", TRUE, NULL);
  if (blind)
    return TC_DRAG_NONE;
  TcToolSettings settings = {
      .tool = view->tool == TC_MODE_LASSO   ? TC_TOOL_LASSO
              : view->tool == TC_MODE_NUDGE ? TC_TOOL_NUDGE
                                            : TC_TOOL_BRUSH,
      .label = view->label,
      .erase = erase || view->tool == TC_MODE_ERASER,
      .radius_mm = view->brush_size / 2.0,
  };
  g_autoptr(GError) error = NULL;
  pointer->stroke = tc_stroke_new(session->document->study, pointer->pane.slice,
                                  pointer->pane.frame, &settings, &error);
  if (error)
    tc_session_notify(session, error->message);
  return error ? TC_DRAG_NONE : TC_DRAG_STROKE;
}

static TcDrag grab_insertion(TcPointer *pointer) {
  TcScene scene = tc_session_get_scene(pointer->session);
  TcInsertionPoints points;
  if (!tc_document_is_editable(pointer->session->document) ||
      !tc_pane_get_insertion_points(&scene, &pointer->pane, &points))
    return TC_DRAG_NONE;
  for (int i = 0; i < 2; i++)
    if (hypot(points.handles[i].x - pointer->x, points.handles[i].y - pointer->y) <= HANDLE_REACH)
      return TC_DRAG_ANTERIOR + i;
  return TC_DRAG_NONE;
}

static void drag_insertion(TcPointer *pointer, TcPoint point) {
  TcScene scene = tc_session_get_scene(pointer->session);
  TcInsertionPoints points;
  if (pointer->path->len < 2 || !tc_pane_get_insertion_points(&scene, &pointer->pane, &points))
    return;
  double directions[2];
  for (int i = 0; i < 2; i++) {
    TcPoint handle =
        tc_viewport_to_image(&pointer->pane.viewport, points.handles[i].x, points.handles[i].y);
    directions[i] = tc_wall_direction_deg(
        &points.wall, (int)pointer->drag == TC_DRAG_ANTERIOR + i ? point : handle);
  }
  TcLandmarks *landmarks = &pointer->session->document->contents->landmarks;
  landmarks->anterior_deg = directions[0];
  landmarks->inferior_deg = directions[1];
  tc_view_state_changed(pointer->session->view);
}

static TcDrag choose_drag(TcPointer *pointer, TcButton button, gboolean shift) {
  TcScene scene = tc_session_get_scene(pointer->session);
  const TcPane *pane = &pointer->pane;
  if (button == TC_BUTTON_RIGHT)
    return TC_DRAG_GREY;
  if (pane->kind == TC_PANE_PROFILE || pane->kind == TC_PANE_SAMPLING)
    return TC_DRAG_FRAME;
  if (pane->kind == TC_PANE_LONG_AXIS)
    return TC_DRAG_SLICE;
  if (!tc_pane_shows_anatomy(&scene, pane))
    return TC_DRAG_NONE;
  if (button == TC_BUTTON_MIDDLE)
    return TC_DRAG_PAN;
  g_object_set(pointer->session->view, "slice", pane->slice, "frame", pane->frame, NULL);
  if (tc_mode_edits(scene.view->tool))
    return begin_stroke(pointer, shift);
  TcDrag insertion = grab_insertion(pointer);
  if (insertion != TC_DRAG_NONE)
    return insertion;
  if (scene.view->tool == TC_MODE_LOOK)
    return TC_DRAG_PAN;
  return scene.view->tool == TC_MODE_TRACK ? TC_DRAG_TRACK : TC_DRAG_LINE;
}

static void pan(TcPointer *pointer, double across, double down) {
  TcScene scene = tc_session_get_scene(pointer->session);
  TcCamera camera = tc_contents_get_camera(scene.contents, scene.view);
  camera.centre.x = CLAMP(camera.centre.x - across / pointer->pane.viewport.scale_x, 0,
                          scene.contents->geometry.nx);
  camera.centre.y = CLAMP(camera.centre.y - down / pointer->pane.viewport.scale_y, 0,
                          scene.contents->geometry.ny);
  if (across != 0 || down != 0)
    tc_view_state_set_camera(pointer->session->view, camera);
}

static void drag_line(TcPointer *pointer, TcPoint end) {
  TcViewState *view = pointer->session->view;
  TcPoint start = g_array_index(pointer->path, TcPoint, 0);
  if (hypotf(end.x - start.x, end.y - start.y) < SHORTEST_LINE)
    return;
  view->line_set = TRUE;
  view->line[0] = start;
  view->line[1] = end;
  tc_view_state_changed(view);
}

static void drag_slice(TcPointer *pointer, TcPoint point) {
  TcScene scene = tc_session_get_scene(pointer->session);
  const TcGeometry *stack = &scene.contents->geometry;
  const TcLongAxis *axis = tc_scene_get_long_axis(&scene);
  double slice = axis ? tc_long_axis_get_slice(&axis->geometry, stack, point) : NAN;
  if (isfinite(slice))
    g_object_set(pointer->session->view, "slice", (int)lround(CLAMP(slice, 0, stack->slices - 1)),
                 NULL);
}

static void continue_drag(TcPointer *pointer, double across, double down) {
  TcScene scene = tc_session_get_scene(pointer->session);
  TcViewState *view = pointer->session->view;
  TcPoint point = get_point(pointer);
  g_array_append_val(pointer->path, point);
  switch (pointer->drag) {
  case TC_DRAG_PAN:
    pan(pointer, across, down);
    break;
  case TC_DRAG_GREY:
    tc_view_state_adjust_grey(view, across / pointer->width, down / pointer->height);
    break;
  case TC_DRAG_STROKE:
    /* A key may have brought another mask into view meanwhile. */
    if (view->slice == pointer->pane.slice && view->frame == pointer->pane.frame)
      tc_stroke_add_point(pointer->stroke, point);
    if (view->tool != TC_MODE_LASSO)
      show_draft(pointer, tc_stroke_preview(pointer->stroke));
    break;
  case TC_DRAG_TRACK:
    view->tracked =
        (TcMark){TRUE, pointer->pane.slice, tc_pane_get_shape(&scene, &pointer->pane), point};
    tc_view_state_changed(view);
    break;
  case TC_DRAG_LINE:
    drag_line(pointer, point);
    break;
  case TC_DRAG_ANTERIOR:
  case TC_DRAG_INFERIOR:
    drag_insertion(pointer, point);
    break;
  case TC_DRAG_FRAME:
    g_object_set(view, "playing", FALSE, "frame",
                 (int)CLAMP(lroundf(point.x), 0, scene.contents->geometry.frames - 1), NULL);
    break;
  case TC_DRAG_SLICE:
    drag_slice(pointer, point);
    break;
  case TC_DRAG_NONE:
    break;
  }
}

void tc_pointer_move(TcPointer *pointer, double x, double y) {
  double across = x - pointer->x, down = y - pointer->y;
  pointer->inside = TRUE;
  pointer->x = x;
  pointer->y = y;
  if (pointer->drag != TC_DRAG_NONE && (across != 0 || down != 0))
    continue_drag(pointer, across, down);
}

void tc_pointer_press(TcPointer *pointer, TcButton button, gboolean shift) {
  if (pointer->drag != TC_DRAG_NONE || !tc_pointer_get_pane(pointer, &pointer->pane))
    return;
  g_array_set_size(pointer->path, 0);
  pointer->drag = choose_drag(pointer, button, shift);
  if (pointer->drag != TC_DRAG_NONE)
    continue_drag(pointer, 0, 0);
}

static gboolean has_moved_insertion(const TcPointer *pointer) {
  return (pointer->drag == TC_DRAG_ANTERIOR || pointer->drag == TC_DRAG_INFERIOR) &&
         pointer->path->len > 1;
}

void tc_pointer_release(TcPointer *pointer) {
  if (has_moved_insertion(pointer)) {
    TcLandmarks dragged = pointer->session->document->contents->landmarks;
    pointer->drag = TC_DRAG_NONE;
    tc_session_choose_insertions(pointer->session, dragged.anterior_deg, dragged.inferior_deg);
  }
  if (pointer->stroke) {
    g_autoptr(GError) error = NULL;
    tc_stroke_finish(pointer->stroke, &error);
    tc_document_edited(pointer->session->document, error);
  }
  tc_pointer_cancel(pointer);
}

gboolean tc_pointer_cancel(TcPointer *pointer) {
  gboolean dragging = pointer->drag != TC_DRAG_NONE;
  TcContents *contents = pointer->session->document ? pointer->session->document->contents : NULL;
  if (has_moved_insertion(pointer) && contents && contents->analysis) {
    contents->landmarks = contents->analysis->anatomy->landmarks;
    tc_view_state_changed(pointer->session->view);
  }
  pointer->drag = TC_DRAG_NONE;
  if (pointer->stroke && contents)
    show_draft(pointer, NULL);
  g_clear_pointer(&pointer->stroke, tc_stroke_free);
  return dragging;
}

void tc_pointer_double_click(TcPointer *pointer) {
  TcViewState *view = pointer->session->view;
  TcPane pane;
  if (view->tool != TC_MODE_LOOK || !tc_pointer_get_pane(pointer, &pane) ||
      pane.kind != TC_PANE_IMAGE)
    return;
  tc_pointer_cancel(pointer);
  g_object_set(view, "slice", pane.slice, "iteration", pane.iteration, "layout",
               view->layout == TC_PANES_SLICE ? TC_PANES_STACK : TC_PANES_SLICE, NULL);
}

void tc_pointer_zoom(TcPointer *pointer, double factor) {
  TcScene scene = tc_session_get_scene(pointer->session);
  if (!scene.contents || pointer->drag != TC_DRAG_NONE)
    return;
  TcCamera camera = tc_contents_get_camera(scene.contents, scene.view);
  TcPane pane;
  gboolean pointed = tc_pointer_get_pane(pointer, &pane) && tc_pane_shows_anatomy(&scene, &pane);
  tc_camera_zoom(&camera, factor,
                 pointed ? tc_viewport_to_image(&pane.viewport, pointer->x, pointer->y)
                         : camera.centre);
  tc_view_state_set_camera(pointer->session->view, camera);
}
