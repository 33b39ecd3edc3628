#version 450
// tc_mix(). Inputs: a table of terms, then the tensors that they name. The table makes one pipeline
// serve every mix, and all threads walk it together.
#define ARGUMENTS int n_terms; bool adds_to_output;
#include "tensors.glsl"

const int PLAIN = 0, TO_DEPTH = 1, TO_SPACE = 2; // TcLayout

struct Term {
  float scale;
  int from, to, channels, dt, dy, dx, arrangement; // TcTerm, with 0 <= dt < the source's frames
  Shape source_shape;
  int source, end; // end: of the channels written
  bool is_half;
  bool whole; // its channels come in runs of WIDTH
};

INPUTS(Term, tables);

// What a term gives to `width` channels from c.
vec4 part(Term term, Place p, int c, int width) {
  Shape s = term.source_shape;
  int t = p.t + term.dt, y = p.y + term.dy, x = p.x + term.dx;
  c -= term.to;
  if (term.arrangement == TO_DEPTH) {
    int corner = c;
    c = take(corner, term.channels);
    y = 2 * y + (corner >> 1);
    x = 2 * x + (corner & 1);
  } else if (term.arrangement == TO_SPACE) {
    c += ((y & 1) * 2 + (x & 1)) * term.channels;
    y >>= 1;
    x >>= 1;
  }
  if (!within(y, s.y) || !within(x, s.x))
    return vec4(0);
  int index = index_of(s, t < s.t ? t : t - s.t, y, x, term.from + c);
  return term.scale * load_as(term.source, term.is_half, width, index);
}

void main() {
  Place p;
  if (!find_place(shape, WIDTH, p))
    return;
  vec4 sum = adds_to_output ? load_output(p.index) : vec4(0);
  for (int i = 0; i < n_terms; i++) {
    Term term = tables[0].at[i];
    int first = max(p.c, term.to), end = min(p.c + WIDTH, term.end);
    if (first >= end)
      continue;
    if (WIDTH == 1 || term.whole)
      sum += part(term, p, p.c, WIDTH);
    else
      [[dont_unroll]] for (int c = first; c < end; c++)
        sum[c - p.c] += part(term, p, c, 1).x;
  }
  store(p.index, sum);
}
