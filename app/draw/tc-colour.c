#include "draw/tc-colour.h"

#include <glib/gi18n.h>
#include <math.h>

#define STOPS 9

/* The second and third follow viridis and inferno (van der Walt and Smith, CC0). */
static const guint32 maps[][STOPS] = {
    [TC_COLOURS_GREY] = {0x000000, 0x202020, 0x404040, 0x606060, 0x808080, 0x9F9F9F, 0xBFBFBF,
                         0xDFDFDF, 0xFFFFFF},
    [TC_COLOURS_SEQUENTIAL] = {0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C, 0x28AE80, 0x5EC962,
                               0xADDC30, 0xFDE725},
    [TC_COLOURS_HEAT] = {0x000004, 0x210C4A, 0x57106E, 0x8A226A, 0xBC3754, 0xE45A31, 0xF98E09,
                         0xF9CB35, 0xFCFFA4},
    [TC_COLOURS_DIVERGING] = {0x123F7A, 0x2A70B2, 0x68A8D2, 0xBAD8EA, 0xF5F5F3, 0xF9C8AE, 0xE6866A,
                              0xBE3A34, 0x780C22},
    [TC_COLOURS_CYCLIC] = {0xE2D9E2, 0x95B5C7, 0x6276BA, 0x592A8F, 0x2F1436, 0x741E4F, 0xB25652,
                           0xCCA389, 0xE2D9E2},
};

TcColour tc_colour(guint32 rgb) {
  return (TcColour){(rgb >> 16) / 255.0, (rgb >> 8 & 0xFF) / 255.0, (rgb & 0xFF) / 255.0};
}

TcInk tc_ink(gboolean dark_ground, double font_size) {
  static const guint32 on_light[] = {0x1B1D21, 0x5C626B, 0xD9DCE0, 0xD55E00,
                                     0x0072B2, 0x008A64, 0xA8508A};
  static const guint32 on_dark[] = {0xEEEEEE, 0xA8ADB5, 0x4A4D52, 0xFF7A3D,
                                    0x56B4E9, 0x2FC79B, 0xE09CC4};
  const guint32 *rgb = dark_ground ? on_dark : on_light;
  return (TcInk){tc_colour(rgb[0]),
                 tc_colour(rgb[1]),
                 tc_colour(rgb[2]),
                 {tc_colour(rgb[3]), tc_colour(rgb[4]), tc_colour(rgb[5]), tc_colour(rgb[6])},
                 font_size};
}

TcColour tc_label_colour(TcLabel label) {
  static const guint32 colours[TC_N_LABELS] = {0x808080, 0x35A7F5, 0xF0E442, 0xF2571B};
  return tc_colour(colours[label]);
}

const char *tc_label_name(TcLabel label) {
  static const char *const names[TC_N_LABELS] = {N_("Background"), N_("RV"), N_("Myocardium"),
                                                 N_("LV")};
  return _(names[label]);
}

TcColour tc_colour_of_value(const TcColourScale *scale, double value) {
  double share = (value - scale->low) / (scale->high - scale->low);
  double position = fmin(fmax(share, 0), 1) * (STOPS - 1);
  int stop = MIN((int)position, STOPS - 2);
  TcColour a = tc_colour(maps[scale->map][stop]), b = tc_colour(maps[scale->map][stop + 1]);
  double t = position - stop;
  return (TcColour){a.red + t * (b.red - a.red), a.green + t * (b.green - a.green),
                    a.blue + t * (b.blue - a.blue)};
}

TcColour tc_colour_against(TcColour ground) {
  double lightness = 0.3 * ground.red + 0.59 * ground.green + 0.11 * ground.blue;
  return tc_colour(lightness > 0.5 ? 0x000000 : 0xFFFFFF);
}

void tc_set_colour(cairo_t *cr, TcColour colour, double alpha) {
  cairo_set_source_rgba(cr, colour.red, colour.green, colour.blue, alpha);
}
