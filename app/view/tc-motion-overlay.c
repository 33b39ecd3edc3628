#include "view/tc-motion-overlay.h"

#include "model/tc-flow.h"
#include "view/tc-scales.h"

#include <math.h>

/* In pane pixels. Closer than this, lines would hide the image, so some are left out. */
#define CLOSEST_LINES 13.0
#define CLOSEST_ARROWS 17.0
#define LONGEST_EDGE 28.0
#define SHORTEST_ARROW 2.5
#define MARGIN 8 /* image pixels: tissue from this far outside the pane may move into it */
#define SHADES 10

typedef struct {
  TcPoint start, end; /* in the pane */
  float distance;
} Node;

typedef struct {
  Node *nodes;
  int columns, rows;
  int first_column, first_row; /* counted from the image's corner */
} Lattice;

/* A whole multiple of the view's spacing, so that lines stay on the same tissue at every zoom. */
static int get_spacing(const TcScene *scene, const TcViewport *viewport, double closest) {
  int spacing = scene->view->grid_spacing;
  return spacing * (int)ceil(closest / (spacing * MIN(viewport->scale_x, viewport->scale_y)));
}

static Lattice make_lattice(const TcFlow *flow, const TcViewport *viewport, double pitch) {
  TcRect seen = tc_viewport_get_visible(viewport, flow->geometry->nx, flow->geometry->ny);
  Lattice lattice = {.first_column = (int)(MAX(seen.x - MARGIN, 0) / pitch),
                     .first_row = (int)(MAX(seen.y - MARGIN, 0) / pitch)};
  double right = MIN(seen.x + seen.width + MARGIN + pitch, flow->geometry->nx - 1);
  double bottom = MIN(seen.y + seen.height + MARGIN + pitch, flow->geometry->ny - 1);
  lattice.columns = MAX((int)(right / pitch) + 1 - lattice.first_column, 0);
  lattice.rows = MAX((int)(bottom / pitch) + 1 - lattice.first_row, 0);
  Node *node = lattice.nodes = g_new0(Node, (gsize)lattice.columns * lattice.rows);
  for (int row = 0; row < lattice.rows; row++)
    for (int column = 0; column < lattice.columns; column++) {
      TcPoint start = {(lattice.first_column + column) * pitch, (lattice.first_row + row) * pitch};
      TcPoint end = tc_motion_follow(flow->motion, start, flow->from, flow->to);
      *node++ = (Node){tc_viewport_to_pane(viewport, start), tc_viewport_to_pane(viewport, end),
                       tc_flow_get_distance(flow, start, end)};
    }
  return lattice;
}

static int get_shade(const TcColourScale *scale, double distance) {
  return (int)fmin(distance / scale->high * SHADES, SHADES - 1);
}

/* Lightened, for a thin line in the scale's darkest colour would be lost on the image. */
static void set_shade(cairo_t *cr, const TcColourScale *scale, int shade, double alpha) {
  TcColour colour = tc_colour_of_value(scale, (shade + 0.5) / SHADES * scale->high);
  double white = 0.45 * (1 - (double)shade / SHADES);
  cairo_set_source_rgba(cr, colour.red + white * (1 - colour.red),
                        colour.green + white * (1 - colour.green),
                        colour.blue + white * (1 - colour.blue), alpha);
}

/* Adds the parts of one line that have this shade. */
static void add_line(cairo_t *cr, const Node *node, int count, int stride,
                     const TcColourScale *scale, int shade) {
  gboolean drawing = FALSE;
  for (int i = 1; i < count; i++, node += stride) {
    gboolean wanted = get_shade(scale, (node->distance + node[stride].distance) / 2) == shade;
    if (wanted && !drawing)
      cairo_move_to(cr, node->end.x, node->end.y);
    if (wanted)
      cairo_line_to(cr, node[stride].end.x, node[stride].end.y);
    drawing = wanted;
  }
}

static void draw_grid(cairo_t *cr, const TcScene *scene, const TcFlow *flow,
                      const TcViewport *viewport, const TcColourScale *scale) {
  int spacing = get_spacing(scene, viewport, CLOSEST_LINES);
  int parts = MIN((int)ceil(spacing * viewport->scale_x / LONGEST_EDGE), spacing);
  Lattice lattice = make_lattice(flow, viewport, (double)spacing / parts);
  cairo_set_line_width(cr, 1);
  for (int shade = 0; shade < SHADES; shade++) {
    for (int row = 0; row < lattice.rows; row++)
      if ((lattice.first_row + row) % parts == 0)
        add_line(cr, lattice.nodes + row * lattice.columns, lattice.columns, 1, scale, shade);
    for (int column = 0; column < lattice.columns; column++)
      if ((lattice.first_column + column) % parts == 0)
        add_line(cr, lattice.nodes + column, lattice.rows, lattice.columns, scale, shade);
    set_shade(cr, scale, shade, shade == 0 ? 0.55 : 0.95);
    cairo_stroke(cr);
  }
  g_free(lattice.nodes);
}

/* One outline, to be filled: that is quicker than stroking, and has a sharper tip. */
static void add_arrow(cairo_t *cr, TcPoint start, TcPoint end) {
  double length = hypotf(end.x - start.x, end.y - start.y);
  if (!(length >= SHORTEST_ARROW))
    return;
  double x = (end.x - start.x) / length, y = (end.y - start.y) / length;
  double head = MIN(0.7 * length, 7), shaft = 0.7, barb = 0.45 * head;
  const double outline[][2] = {{length, shaft}, {head, shaft},  {head, barb},    {0, 0},
                               {head, -barb},   {head, -shaft}, {length, -shaft}};
  cairo_new_sub_path(cr);
  for (gsize i = 0; i < G_N_ELEMENTS(outline); i++)
    cairo_line_to(cr, end.x - outline[i][0] * x - outline[i][1] * y,
                  end.y - outline[i][0] * y + outline[i][1] * x);
}

static void draw_arrows(cairo_t *cr, const TcScene *scene, const TcFlow *flow,
                        const TcViewport *viewport, const TcColourScale *scale) {
  Lattice lattice = make_lattice(flow, viewport, get_spacing(scene, viewport, CLOSEST_ARROWS));
  for (int shade = 0; shade < SHADES; shade++) {
    for (int i = 0; i < lattice.rows * lattice.columns; i++)
      if (get_shade(scale, lattice.nodes[i].distance) == shade)
        add_arrow(cr, lattice.nodes[i].start, lattice.nodes[i].end);
    set_shade(cr, scale, shade, 1);
    cairo_fill(cr);
  }
  g_free(lattice.nodes);
}

static TcPoint follow_mark(const TcFlow *flow, const TcViewport *viewport, const TcMark *mark,
                           int frame) {
  return tc_viewport_to_pane(viewport,
                             tc_motion_follow(flow->motion, mark->point, mark->frame, frame));
}

static void draw_track(cairo_t *cr, const TcFlow *flow, const TcViewport *viewport,
                       const TcMark *mark) {
  for (int frame = 0; frame < flow->geometry->frames; frame++) {
    TcPoint point = follow_mark(flow, viewport, mark, frame);
    cairo_line_to(cr, point.x, point.y);
  }
  cairo_close_path(cr);
  TcPoint now = follow_mark(flow, viewport, mark, flow->shape);
  cairo_new_sub_path(cr);
  cairo_arc(cr, now.x, now.y, 4, 0, 2 * G_PI);
  cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
  cairo_set_line_width(cr, 3.5);
  cairo_set_source_rgba(cr, 0, 0, 0, 0.7);
  cairo_stroke_preserve(cr);
  cairo_set_line_width(cr, 1.6);
  cairo_set_source_rgb(cr, 1, 0.55, 0.9);
  cairo_stroke(cr);
}

void tc_draw_motion(cairo_t *cr, const TcScene *scene, const TcPane *pane) {
  const TcViewState *view = scene->view;
  TcFlow flow = tc_pane_get_flow(scene, pane);
  if (!flow.motion)
    return;
  TcColourScale scale = tc_legend_of_map(scene, TC_MAP_DISPLACEMENT).scale;
  cairo_save(cr);
  cairo_set_line_join(cr, CAIRO_LINE_JOIN_BEVEL);
  /* Thousands of short lines are most of the time that a redraw takes. */
  cairo_set_antialias(cr, CAIRO_ANTIALIAS_FAST);
  if (view->grid)
    draw_grid(cr, scene, &flow, &pane->viewport, &scale);
  if (view->arrows)
    draw_arrows(cr, scene, &flow, &pane->viewport, &scale);
  cairo_set_antialias(cr, CAIRO_ANTIALIAS_DEFAULT);
  if (view->tracked.set && view->tracked.slice == pane->slice)
    draw_track(cr, &flow, &pane->viewport, &view->tracked);
  cairo_restore(cr);
}
