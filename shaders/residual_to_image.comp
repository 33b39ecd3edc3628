#version 450
// Adds one coil's S' F' W, or S' F' M' W', of input 3, which is from residual_to_kspace.comp.
// Input 5 is from residual_shares.comp.
#include "fourier.glsl"

float share_at(int t, int ky) {
  return in_full1[5].at[t * ROWS + ky];
}

// How much of frame `other` goes to frame t, given that the row draws on other frames.
float weight_of(int t, int other, int ky) {
  if (other == t)
    return transposed ? 1 : 0;
  if (transposed)
    return share_at(other, ky) * nearness(t, other);
  return line_at(other, ky) > 0 ? share_at(t, ky) * nearness(t, other) : 0;
}

void gather_row(int t, int ky, int first) {
  bool acquired = line_at(t, ky) > 0, draws = share != 0 && acquired == transposed;
  vec2 sums[COLUMNS];
  [[unroll]] for (int column = 0; column < COLUMNS; column++)
    sums[column] = vec2(0);
  for (int other = draws ? 0 : t; other < (draws ? shape.t : t + int(acquired)); other++) {
    float weight = draws ? weight_of(t, other, ky) : 1;
    if (weight != 0)
      [[unroll]] for (int column = 0; column < COLUMNS; column++) {
        int x = min(first + column, shape.x - 1);
        sums[column] += weight * load_complex(3, index_of(shapes[3], other, ky, x, 0));
      }
  }
  [[unroll]] for (int column = 0; column < COLUMNS; column++)
    planes[slot(ky, column)] = sums[column];
}

void main() {
  int t, first;
  if (!find_strip(t, first))
    return;
  [[dont_unroll]] for (int ky = local_index(); ky < ROWS; ky += THREADS)
    gather_row(t, ky, first);
  int result = transform(1);
  [[dont_unroll]] for (int i = local_index(); i < shape.y * COLUMNS; i += THREADS) {
    int y = i, column = take(y, COLUMNS), x = first + column;
    if (x >= shape.x)
      continue;
    int index = index_of(shape, t, y, x, 0) / 2;
    vec2 sum = coil > 0 ? out_full2.at[index] : vec2(0);
    if (y < ROWS)
      sum += times(planes[result + slot(y, column)], coil_map(y, x) * vec2(1, -1)) / sqrt(ROWS);
    out_full2.at[index] = sum;
  }
}
