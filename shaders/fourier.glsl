// The transform along y of tc-fft.h, for a few columns of one frame and coil in shared memory:
// Stockham's algorithm for any factors, with a thread for each row of a stage's result.
// Input 2 holds the coil maps. Input 4 holds the roots of unity, which a shader's own sine would
// not give closely enough, and after them the factors of ROWS.
#include "residual.glsl"

layout(constant_id = 3) const int ROWS = 1;
layout(constant_id = 4) const int COLUMNS = 1;
const int PLANE = ROWS * COLUMNS;

shared vec2 planes[2 * PLANE];

vec2 times(vec2 a, vec2 b) {
  return a.x * b + a.y * vec2(-b.y, b.x);
}

vec2 load_complex(int source, int index) {
  return in_full2[source].at[index >> 1];
}

vec2 coil_map(int y, int x) {
  return load_complex(2, index_of(shapes[2], coil, y, x, 0));
}

// Of a centred row, in the first plane.
int slot(int row, int column) {
  return column * ROWS + (row >= ROWS / 2 ? row - ROWS / 2 : row + ROWS - ROWS / 2);
}

// The workgroup's frame and first column.
bool find_strip(out int t, out int x) {
  t = group_index();
  x = COLUMNS * take(t, divide_up(shape.x, COLUMNS));
  return t < shape.t;
}

// Joins `radix` transforms of length `done` from the plane at `from` into the other.
void combine(int from, int row, int done, int radix, float direction) {
  int block = row, phase = take(block, done * radix);
  int first = from + block * done + phase % done, stride = ROWS / radix;
  int turn = phase * (stride / done), angle = 0;
  vec2 sums[COLUMNS];
  [[unroll]] for (int column = 0; column < COLUMNS; column++)
    sums[column] = planes[first + column * ROWS];
  for (int i = 1; i < radix; i++) {
    angle += angle + turn < ROWS ? turn : turn - ROWS;
    vec2 root = load_complex(4, 2 * angle) * vec2(1, direction);
    [[unroll]] for (int column = 0; column < COLUMNS; column++)
      sums[column] += times(planes[first + column * ROWS + i * stride], root);
  }
  [[unroll]] for (int column = 0; column < COLUMNS; column++)
    planes[PLANE - from + column * ROWS + row] = sums[column];
}

// Transforms the first plane, unscaled, with that sign of exponent. Gives where the result starts.
int transform(float direction) {
  int from = 0;
  barrier();
  for (int stage = 0, done = 1; done < ROWS; stage++) {
    int radix = int(in_full1[4].at[2 * ROWS + stage]);
    [[dont_unroll]] for (int row = local_index(); row < ROWS; row += THREADS)
      combine(from, row, done, radix, direction);
    barrier();
    done *= radix;
    from = PLANE - from;
  }
  return from;
}
