/* The contour sheet: each slice at ED above itself at ES, from base to apex. A lone slice has the
 * two side by side. */
#include "report/tc-report-page.h"

#include "draw/tc-picture.h"

#include <glib/gi18n.h>
#include <math.h>

#define GAP 2.0
#define CAPTION 11.0
#define LARGEST_TILE 250.0
#define DOTS_PER_POINT 2.5

typedef struct {
  int first_rank, count; /* the slices shown, counted from the base */
  int phases;            /* 1 where ES is unknown */
  int rows;              /* of tiles, for one slice */
  int frames[2];
  TcPoint centre; /* of the heart, in image pixels */
  double field;   /* the side of a tile, in the units of tc_pixel_size() */
  int columns;
  double tile; /* the same in points */
} Sheet;

/* Takes in the labelled slices and one more at each end, which shows what was left out. */
static void frame_heart(Sheet *sheet, const TcReport *report) {
  const TcGeometry *geometry = &report->heart->geometry;
  int left = geometry->nx, top = geometry->ny, right = 0, bottom = 0, first = -1, last = -1;
  for (int rank = 0; rank < geometry->slices; rank++)
    for (int phase = 0; phase < sheet->phases; phase++) {
      int slice = tc_anatomy_from_base(report->analysis->anatomy, rank);
      TcBox box = tc_label_box(tc_heart_mask(report->heart, slice, sheet->frames[phase]),
                               geometry->nx, geometry->ny, 0);
      if (box.width == 0)
        continue;
      left = MIN(left, box.x);
      top = MIN(top, box.y);
      right = MAX(right, box.x + box.width);
      bottom = MAX(bottom, box.y + box.height);
      first = first < 0 ? rank : first;
      last = rank;
    }
  /* With no heart the corners are still those of the whole image, swapped. */
  TcPoint pixel = tc_pixel_size(geometry);
  sheet->centre = (TcPoint){(left + right - 1) / 2.0F, (top + bottom - 1) / 2.0F};
  sheet->field =
      MAX(abs(right - left) * pixel.x, abs(bottom - top) * pixel.y) * (last < 0 ? 1 : 1.2);
  sheet->first_rank = MAX(first - 1, 0);
  sheet->count =
      (last < 0 ? geometry->slices : MIN(last + 2, geometry->slices)) - sheet->first_rank;
}

static void fit_tiles(Sheet *sheet, double height) {
  sheet->rows = sheet->count > 1 ? sheet->phases : 1;
  for (int columns = 1; columns <= sheet->count; columns++) {
    int bands = (sheet->count + columns - 1) / columns;
    double tile =
        MIN((TC_PAGE_COLUMN + GAP) / columns, (height / bands - CAPTION - GAP) / sheet->rows);
    tile = MIN(tile - GAP, LARGEST_TILE);
    if (columns == 1 || tile > sheet->tile) {
      sheet->tile = tile;
      sheet->columns = columns;
    }
  }
}

static cairo_matrix_t image_to_tile(const Sheet *sheet, const TcGeometry *geometry) {
  TcPoint pixel = tc_pixel_size(geometry);
  cairo_matrix_t matrix;
  cairo_matrix_init_translate(&matrix, sheet->tile / 2, sheet->tile / 2);
  cairo_matrix_scale(&matrix, pixel.x * sheet->tile / sheet->field,
                     pixel.y * sheet->tile / sheet->field);
  cairo_matrix_translate(&matrix, -sheet->centre.x, -sheet->centre.y);
  return matrix;
}

/* The brightness of the blood at ED, or with no heart that of the image's brighter parts. */
static double white_of(const TcReport *report, int slice, int frame) {
  const TcGeometry *geometry = &report->heart->geometry;
  const guint8 *labels = tc_heart_mask(report->heart, slice, frame);
  const float *image = report->images[slice]->f32;
  gsize count = (gsize)geometry->nx * geometry->ny;
  g_autoptr(GArray) heart = g_array_new(FALSE, FALSE, sizeof(float));
  for (gsize i = 0; i < count; i++)
    if (labels[i] != TC_LABEL_NONE)
      g_array_append_val(heart, image[i]);
  double overall = tc_quantile(image, count, 0.99);
  return heart->len > 0
             ? MAX(1.15 * tc_quantile((float *)heart->data, heart->len, 0.98), 0.6 * overall)
             : overall;
}

/* Resampled here, since PDF viewers differ in how they enlarge an image. */
static void paint_image(cairo_t *cr, const Sheet *sheet, const TcGeometry *geometry,
                        const float *image, double white) {
  int dots = (int)ceil(sheet->tile * DOTS_PER_POINT);
  g_autoptr(cairo_surface_t) grey =
      tc_grey_surface(image, geometry->nx, (TcBox){0, 0, geometry->nx, geometry->ny}, 0, white);
  g_autoptr(cairo_surface_t) picture = cairo_image_surface_create(CAIRO_FORMAT_RGB24, dots, dots);
  cairo_surface_set_device_scale(picture, dots / sheet->tile, dots / sheet->tile);
  g_autoptr(cairo_t) painter = cairo_create(picture);
  cairo_matrix_t matrix = image_to_tile(sheet, geometry);
  cairo_transform(painter, &matrix);
  cairo_set_source_surface(painter, grey, -0.5, -0.5);
  cairo_pattern_set_filter(cairo_get_source(painter), CAIRO_FILTER_BILINEAR);
  cairo_paint(painter);
  cairo_set_source_surface(cr, picture, 0, 0);
  cairo_paint(cr);
}

static void mark_insertions(cairo_t *cr, const cairo_matrix_t *matrix, const TcAnatomy *anatomy,
                            int slice) {
  if (anatomy->turn == 0 || !anatomy->walls[slice].found)
    return;
  const double directions[] = {anatomy->landmarks.anterior_deg, anatomy->landmarks.inferior_deg};
  for (int i = 0; i < 2; i++) {
    TcPoint point = tc_wall_ray_at(&anatomy->walls[slice], directions[i])->epicardium;
    double x = point.x, y = point.y;
    cairo_matrix_transform_point(matrix, &x, &y);
    cairo_arc(cr, x, y, 1.7, 0, 2 * G_PI);
    tc_set_colour(cr, tc_colour(i == 0 ? 0xFFFFFF : 0x000000), 1);
    cairo_fill_preserve(cr);
    tc_set_colour(cr, tc_colour(i == 0 ? 0x000000 : 0xFFFFFF), 1);
    cairo_set_line_width(cr, 0.5);
    cairo_stroke(cr);
  }
}

static void label_tile(const TcPage *page, int slice, int frame) {
  const TcReport *report = page->report;
  TcPhases phases = report->analysis->measurements.phases;
  const guint8 *kinds = tc_array_at(report->review->kinds, slice);
  g_autofree char *text = g_strconcat(frame == phases.ed   ? _("ED")
                                      : frame == phases.es ? _("ES")
                                                           : "",
                                      kinds[frame] == TC_MASK_CORRECTED ? " *" : "", NULL);
  TcTextStyle style = {.size = 6.5, .colour = tc_colour(0xFFFFFF), .bold = TRUE};
  cairo_rectangle_t box = tc_measure_text(page->cr, &style, text);
  tc_set_colour(page->cr, tc_colour(0x000000), 1);
  cairo_rectangle(page->cr, 0, 0, box.width + 4, box.height + 2);
  cairo_fill(page->cr);
  tc_draw_text(page->cr, &style, 2, 1, text);
}

static void draw_slice(const TcPage *page, const Sheet *sheet, int slice, double x, double y) {
  const TcReport *report = page->report;
  const TcGeometry *geometry = &report->heart->geometry;
  const char *captions[] = {_("Slice %d"), _("Slice %d, basal"), _("Slice %d, mid"),
                            _("Slice %d, apical")};
  g_autofree char *caption =
      g_strdup_printf(captions[report->analysis->anatomy->levels[slice] + 1], slice + 1);
  TcTextStyle style = {6.8, page->ink.muted, .align_y = 1, .width = sheet->tile, .lines = 1};
  tc_draw_text(page->cr, &style, x, y + CAPTION - 1, caption);

  double white = white_of(report, slice, sheet->frames[0]);
  cairo_matrix_t matrix = image_to_tile(sheet, geometry);
  for (int phase = 0; phase < sheet->phases; phase++) {
    cairo_save(page->cr);
    div_t place = div(phase, sheet->rows);
    cairo_translate(page->cr, x + place.quot * (sheet->tile + GAP),
                    y + CAPTION + place.rem * (sheet->tile + GAP));
    cairo_rectangle(page->cr, 0, 0, sheet->tile, sheet->tile);
    cairo_clip(page->cr);
    paint_image(page->cr, sheet, geometry, tc_array_at(report->images[slice], phase), white);
    tc_draw_outlines(page->cr, &matrix, tc_heart_mask(report->heart, slice, sheet->frames[phase]),
                     geometry->nx, geometry->ny, 0.65);
    if (phase == 0)
      mark_insertions(page->cr, &matrix, report->analysis->anatomy, slice);
    label_tile(page, slice, sheet->frames[phase]);
    cairo_restore(page->cr);
  }
}

static void draw_key(TcPage *page) {
  const char *names[] = {NULL, _("RV cavity"), _("LV epicardium"), _("LV endocardium")};
  TcTextStyle style = {6.8, page->ink.text, .align_y = 0.5};
  double x = TC_PAGE_LEFT, y = page->y + 6;
  for (TcLabel label = TC_LABEL_LV; label > TC_LABEL_NONE; label--) {
    tc_set_colour(page->cr, tc_label_colour(label), 1);
    cairo_rectangle(page->cr, x, y - 1.5, 10, 3);
    cairo_fill(page->cr);
    x += 22 + tc_draw_text(page->cr, &style, x + 13, y, names[label]).width;
  }
  tc_draw_text(page->cr, &style, x, y,
               _("○ anterior and ● inferior RV insertion    * corrected by a person"));
  page->y += 12;
}

void tc_page_sheet(TcPage *page, double height) {
  TcPhases phases = page->report->analysis->measurements.phases;
  Sheet sheet = {.phases = phases.es < 0 ? 1 : 2, .frames = {MAX(phases.ed, 0), phases.es}};
  frame_heart(&sheet, page->report);
  fit_tiles(&sheet, height);
  tc_page_heading(page, _("Contours"));
  double band = CAPTION + GAP + sheet.rows * (sheet.tile + GAP);
  for (int i = 0; i < sheet.count; i++) {
    div_t place = div(i, sheet.columns);
    draw_slice(page, &sheet,
               tc_anatomy_from_base(page->report->analysis->anatomy, sheet.first_rank + i),
               TC_PAGE_LEFT + place.rem * (sheet.tile + GAP), page->y + place.quot * band);
  }
  page->y += band * ceil((double)sheet.count / sheet.columns);
  draw_key(page);
}
