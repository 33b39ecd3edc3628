#version 450
// lines - F S x for one coil, as {frames, ky, x, 2}. Inputs 3 and 5 are the lines and x. Only the
// rows that residual_to_image.comp reads are written.
#include "fourier.glsl"

void main() {
  int t, first, result = 0;
  if (!find_strip(t, first))
    return;
  int columns = min(COLUMNS, shape.x - first);
  if (has_image) {
    [[dont_unroll]] for (int i = local_index(); i < PLANE; i += THREADS) {
      int y = i, column = take(y, COLUMNS), x = min(first + column, shape.x - 1);
      vec2 value = load_complex(5, 2 * ((t * shapes[2].y + y) * shape.x + x));
      planes[slot(y, column)] = times(value, coil_map(y, x));
    }
    result = transform(-1);
  }
  [[dont_unroll]] for (int i = local_index(); i < PLANE; i += THREADS) {
    int ky = i, column = take(ky, COLUMNS), x = first + column, line = line_at(t, ky);
    if (column >= columns || (line < 1 && !transposed))
      continue;
    vec2 value = has_image ? planes[result + slot(ky, column)] / -sqrt(ROWS) : vec2(0);
    if (!transposed)
      value += load_complex(3, index_of(shapes[3], coil, min(line, shapes[3].y) - 1, x, 0));
    out_full2.at[index_of(shape, t, ky, x, 0) / 2] = value;
  }
}
