#include "view/tc-figure.h"

#include "base/tc-error.h"
#include "model/tc-pane-values.h"
#include "model/tc-player.h"
#include "view/tc-film.h"
#include "view/tc-scene-drawing.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n.h>
#include <string.h>

#define LARGEST_FILM_PIXELS 5e8

static gboolean has_ending(const char *path, const char *ending) {
  const char *dot = strrchr(path, '.');
  return dot && g_ascii_strcasecmp(dot, ending) == 0;
}

gboolean tc_figure_check_path(const char *path, GError **error) {
  return has_ending(path, ".png") || has_ending(path, ".svg") || has_ending(path, ".pdf") ||
         has_ending(path, ".gif") ||
         tc_fail(error, TC_ERROR_UNSUPPORTED, _("The name must end in .png, .svg, .pdf or .gif"));
}

static void draw(cairo_surface_t *surface, const TcScene *scene, const TcFigure *figure) {
  g_autoptr(cairo_t) cr = cairo_create(surface);
  tc_scene_draw(cr, scene, &(TcTarget){figure->width, figure->height, figure->density, NULL, NULL});
}

static cairo_surface_t *draw_image(const TcScene *scene, const TcFigure *figure) {
  cairo_surface_t *surface = cairo_image_surface_create(
      CAIRO_FORMAT_RGB24, figure->width * figure->density, figure->height * figure->density);
  cairo_surface_set_device_scale(surface, figure->density, figure->density);
  draw(surface, scene, figure);
  cairo_surface_flush(surface);
  return surface;
}

static cairo_status_t append(void *bytes, const unsigned char *data, unsigned length) {
  g_byte_array_append(bytes, data, length);
  return CAIRO_STATUS_SUCCESS;
}

static GBytes *encode_picture(const TcScene *scene, const TcFigure *figure, const char *path,
                              GError **error) {
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  cairo_status_t status;
  if (has_ending(path, ".png")) {
    g_autoptr(cairo_surface_t) surface = draw_image(scene, figure);
    status = cairo_surface_write_to_png_stream(surface, append, bytes);
  } else {
    g_autoptr(cairo_surface_t) surface =
        (has_ending(path, ".svg")
             ? cairo_svg_surface_create_for_stream
             : cairo_pdf_surface_create_for_stream)(append, bytes, figure->width, figure->height);
    draw(surface, scene, figure);
    cairo_surface_finish(surface);
    status = cairo_surface_status(surface);
  }
  if (status == CAIRO_STATUS_SUCCESS)
    return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
  g_set_error(error, TC_ERROR, TC_ERROR_FAILED, _("The picture could not be drawn: %s"),
              cairo_status_to_string(status));
  return NULL;
}

static GBytes *encode_film(const TcScene *scene, const TcFigure *figure, GError **error) {
  const TcGeometry *geometry = &scene->contents->geometry;
  if ((double)figure->width * figure->height * figure->density * figure->density *
          geometry->frames >
      LARGEST_FILM_PIXELS) {
    g_set_error(error, TC_ERROR, TC_ERROR_TOO_LARGE, _("The film is too large; make it smaller"));
    return NULL;
  }
  g_autoptr(TcViewState) view = tc_view_state_copy(scene->view);
  g_autoptr(GPtrArray) frames =
      g_ptr_array_new_with_free_func((GDestroyNotify)cairo_surface_destroy);
  for (view->frame = 0; view->frame < geometry->frames; view->frame++)
    g_ptr_array_add(frames, draw_image(&(TcScene){scene->contents, view}, figure));
  return tc_film_encode(
      frames, tc_player_frame_ms(geometry->frames, geometry->frame_ms, view->speed), error);
}

/* A file that says "Recomputing…" is of no use to anyone. */
static gboolean check_scene(const TcScene *scene, const TcFigure *figure, GError **error) {
  g_autoptr(GArray) panes = tc_panes_arrange(scene, figure->width, figure->height);
  for (guint i = 0; i < panes->len; i++) {
    const TcPane *pane = &g_array_index(panes, TcPane, i);
    const TcSliceContents *slice = &scene->contents->slices[pane->slice];
    g_auto(TcPlane) plane = tc_pane_read(scene, pane, pane->viewport.area);
    gboolean awaited = !slice->result || (!slice->steps && tc_scene_needs_steps(scene));
    if (!plane.values && (awaited || scene->view->layout == TC_PANES_SLICE))
      return tc_fail(error, TC_ERROR_FAILED, _("There is nothing to draw for slice %d: %s"),
                     pane->slice + 1, tc_pane_explain(scene, pane));
  }
  return TRUE;
}

gboolean tc_figure_save(const TcScene *scene, const TcFigure *figure, const char *path,
                        GError **error) {
  if (!tc_figure_check_path(path, error) || !check_scene(scene, figure, error))
    return FALSE;
  g_autoptr(GBytes) bytes = has_ending(path, ".gif") ? encode_film(scene, figure, error)
                                                     : encode_picture(scene, figure, path, error);
  if (bytes && tc_is_study(path))
    return tc_fail(error, TC_ERROR_INVALID, _("“%s” is a study, and is not overwritten"), path);
  return bytes &&
         g_file_set_contents(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}
