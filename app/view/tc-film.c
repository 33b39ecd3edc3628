#include "view/tc-film.h"

#include "base/tc-error.h"

#include <gif_lib.h>
#include <glib/gi18n.h>
#include <math.h>

/* One palette serves every frame, so that nothing flickers. Half of it is an even ramp of greys,
 * because giflib's quantiser sees only 32 of them; it picks the other half, for the overlays. */
#define GREYS 128
#define COLOURS 128
#define CELLS (1 << 15) /* five bits a channel */
#define SAMPLE_STEP 5
#define FAINTEST_TINT 6

typedef struct {
  GifColorType entries[GREYS + COLOURS];
  guint8 nearest[CELLS];
} Palette;

static GifColorType unpack(guint32 pixel) {
  return (GifColorType){pixel >> 16 & 255, pixel >> 8 & 255, pixel & 255};
}

static gboolean is_grey(GifColorType colour) {
  return abs(colour.Red - colour.Green) <= FAINTEST_TINT &&
         abs(colour.Blue - colour.Green) <= FAINTEST_TINT;
}

static const guint32 *get_row(cairo_surface_t *frame, int y) {
  return (const guint32 *)(cairo_image_surface_get_data(frame) +
                           (gsize)y * cairo_image_surface_get_stride(frame));
}

static void choose_colours(GPtrArray *frames, int width, int height, GifColorType *colours) {
  g_autoptr(GByteArray) red = g_byte_array_new();
  g_autoptr(GByteArray) green = g_byte_array_new();
  g_autoptr(GByteArray) blue = g_byte_array_new();
  for (guint i = 0; i < frames->len; i++)
    for (int y = i % SAMPLE_STEP; y < height; y += SAMPLE_STEP)
      for (int x = 0; x < width; x++) {
        GifColorType colour = unpack(get_row(frames->pdata[i], y)[x]);
        if (is_grey(colour))
          continue;
        g_byte_array_append(red, &colour.Red, 1);
        g_byte_array_append(green, &colour.Green, 1);
        g_byte_array_append(blue, &colour.Blue, 1);
      }
  int count = COLOURS;
  g_autofree GifByteType *unused = g_malloc(red->len);
  if (red->len > 0)
    GifQuantizeBuffer(red->len, 1, &count, red->data, green->data, blue->data, unused, colours);
  /* It gives the darkest corner of each cell. */
  for (int i = 0; red->len > 0 && i < count; i++)
    colours[i] = (GifColorType){MIN(colours[i].Red + 4, 255), MIN(colours[i].Green + 4, 255),
                                MIN(colours[i].Blue + 4, 255)};
}

static Palette *make_palette(GPtrArray *frames, int width, int height) {
  Palette *palette = g_new0(Palette, 1);
  for (int i = 0; i < GREYS; i++)
    palette->entries[i] = unpack(0x010101 * (i * 255 / (GREYS - 1)));
  choose_colours(frames, width, height, palette->entries + GREYS);
  for (int cell = 0; cell < CELLS; cell++) {
    int least = G_MAXINT;
    for (int i = 0; i < GREYS + COLOURS; i++) {
      int red = (cell >> 10) * 8 + 4 - palette->entries[i].Red;
      int green = (cell >> 5 & 31) * 8 + 4 - palette->entries[i].Green;
      int blue = (cell & 31) * 8 + 4 - palette->entries[i].Blue;
      int distance = red * red + green * green + blue * blue;
      if (distance < least) {
        least = distance;
        palette->nearest[cell] = i;
      }
    }
  }
  return palette;
}

static int dither(int channel, int x, int y) {
  static const int pattern[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
  return CLAMP(channel + pattern[y % 4][x % 4] * 3 / 4 - 5, 0, 255) >> 3;
}

/* A fixed pattern keeps a colour map from breaking into bands, and does not crawl as it plays. */
static guint8 look_up(const Palette *palette, GifColorType colour, int x, int y) {
  if (is_grey(colour))
    return colour.Green * GREYS / 256;
  return palette->nearest[dither(colour.Red, x, y) << 10 | dither(colour.Green, x, y) << 5 |
                          dither(colour.Blue, x, y)];
}

static gboolean put_frame(GifFileType *gif, const Palette *palette, cairo_surface_t *frame,
                          int centiseconds) {
  GraphicsControlBlock control = {DISPOSE_DO_NOT, FALSE, centiseconds, NO_TRANSPARENT_COLOR};
  GifByteType extension[4];
  if (!EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, EGifGCBToExtension(&control, extension),
                        extension) ||
      !EGifPutImageDesc(gif, 0, 0, gif->SWidth, gif->SHeight, FALSE, NULL))
    return FALSE;
  g_autofree GifPixelType *line = g_malloc(gif->SWidth);
  for (int y = 0; y < gif->SHeight; y++) {
    const guint32 *row = get_row(frame, y);
    for (int x = 0; x < gif->SWidth; x++)
      line[x] = look_up(palette, unpack(row[x]), x, y);
    if (!EGifPutLine(gif, line, gif->SWidth))
      return FALSE;
  }
  return TRUE;
}

static gboolean put_film(GifFileType *gif, GPtrArray *frames, double frame_ms) {
  int width = cairo_image_surface_get_width(frames->pdata[0]);
  int height = cairo_image_surface_get_height(frames->pdata[0]);
  g_autofree Palette *palette = make_palette(frames, width, height);
  ColorMapObject map = {GREYS + COLOURS, 8, FALSE, palette->entries};
  const GifByteType for_ever[] = {1, 0, 0};
  EGifSetGifVersion(gif, TRUE);
  if (!EGifPutScreenDesc(gif, width, height, 8, 0, &map) ||
      !EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE) ||
      !EGifPutExtensionBlock(gif, 11, "NETSCAPE2.0") ||
      !EGifPutExtensionBlock(gif, sizeof for_ever, for_ever) || !EGifPutExtensionTrailer(gif))
    return FALSE;

  /* Delays are whole hundredths of a second, and players slow down any under 2. So each frame takes
   * up the rounding of those before it, and one that is left too little time is dropped. */
  int elapsed = 0;
  for (guint i = 0; i < frames->len; i++) {
    int delay = (int)lround((i + 1) * frame_ms / 10) - elapsed;
    if (delay < 2 && i > 0)
      continue;
    if (!put_frame(gif, palette, frames->pdata[i], MAX(delay, 2)))
      return FALSE;
    elapsed += MAX(delay, 2);
  }
  return TRUE;
}

static int append(GifFileType *gif, const GifByteType *data, int length) {
  g_byte_array_append(gif->UserData, data, length);
  return length;
}

GBytes *tc_film_encode(GPtrArray *frames, double frame_ms, GError **error) {
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  int code = 0;
  GifFileType *gif = EGifOpen(bytes, append, &code);
  if (gif) {
    if (!put_film(gif, frames, frame_ms))
      code = gif->Error;
    EGifCloseFile(gif, NULL);
  }
  if (code != 0) {
    g_set_error(error, TC_ERROR, TC_ERROR_FAILED, _("The film could not be made: %s"),
                GifErrorString(code));
    return NULL;
  }
  return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
}
