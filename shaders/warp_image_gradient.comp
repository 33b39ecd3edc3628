#version 450
// Inputs: image, field, the gradient of the warped image, and the sum of its magnitudes in each
// frame and channel. Many pixels add to one, in no fixed order, so they add integers, whose sum
// does not depend on the order. That sum of magnitudes is 2^30, so nothing overflows.
#include "warp.glsl"

layout(constant_id = 3) const int STAGE = 0;
const int CLEAR = 0, SCATTER = 1, TO_FLOAT = 2;
const float UNITS = 1 << 30;

OUTPUT(int, sums);

void scatter(Place p, float total) {
  Cell cell = find_cell(p);
  ivec4 shares = ivec4(roundEven(load_one(2, p.index) / total * UNITS * corner_weights(cell)));
  int upper = index_of(shape, p.t, 0, 0, p.c) + cell.corner, lower = upper + cell.below;
  atomicAdd(sums.at[upper], shares.x);
  atomicAdd(sums.at[upper + cell.right], shares.y);
  atomicAdd(sums.at[lower], shares.z);
  atomicAdd(sums.at[lower + cell.right], shares.w);
}

void main() {
  Place p;
  if (!(STAGE == SCATTER ? find_place(shapes[2], 1, p) : find_place(shape, 1, p)))
    return;
  float total = load_one(3, p.t * shape.c + p.c);
  if (STAGE == CLEAR)
    sums.at[p.index] = 0;
  else if (STAGE == TO_FLOAT) // not finite if any gradient was not
    sums.at[p.index] = floatBitsToInt(sums.at[p.index] / UNITS * total);
  else if (total > 0)
    scatter(p, total);
}
