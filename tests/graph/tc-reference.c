#include "graph/tc-reference.h"

#include "graph/tc-ops.h"

#include <complex.h>
#include <math.h>

typedef struct {
  const TcNode *node;
  double **values;
  int t, y, x, c; /* the element to compute */
} Element;

static TcShape shape_of(const Element *e, int input) {
  return e->node->inputs[input]->shape;
}

/* Zero beyond the edge and for an absent input; frames wrap round. */
static double at(const Element *e, int input, int t, int y, int x, int c) {
  const TcNode *node = e->node->inputs[input];
  if (!node || y < 0 || y >= node->shape.y || x < 0 || x >= node->shape.x)
    return 0;
  TcShape s = node->shape;
  return e->values[node->id][(((t % s.t + s.t) % s.t * s.y + y) * s.x + x) * s.c + c];
}

static double conv(const Element *e) {
  int k = shape_of(e, 1).t;
  double sum = at(e, 2, 0, 0, 0, e->c) + at(e, 3, e->t, e->y, e->x, e->c);
  for (int a = 0; a < k; a++)
    for (int b = 0; b < k; b++)
      for (int i = 0; i < shape_of(e, 0).c; i++)
        sum += at(e, 0, e->t, e->y + a - k / 2, e->x + b - k / 2, i) *
               (e->node->params.transposed ? at(e, 1, k - 1 - a, k - 1 - b, e->c, i)
                                           : at(e, 1, a, b, i, e->c));
  return e->node->params.relu ? fmax(sum, 0) : sum;
}

static double mix(const Element *e) {
  double sum = 0;
  for (int i = 0; i < e->node->n_inputs; i++) {
    TcTerm term = e->node->terms[i];
    int c = e->c - term.to, n = term.channels, t = e->t + term.dt;
    if (c < 0 || c >= (term.layout == TC_TO_DEPTH ? 4 * n : n))
      continue;
    if (term.layout == TC_PLAIN)
      sum += term.scale * at(e, i, t, e->y + term.dy, e->x + term.dx, term.from + c);
    else if (term.layout == TC_TO_DEPTH)
      sum +=
          term.scale * at(e, i, t, 2 * e->y + c / n / 2, 2 * e->x + c / n % 2, term.from + c % n);
    else
      sum += term.scale *
             at(e, i, t, e->y / 2, e->x / 2, term.from + (e->y % 2 * 2 + e->x % 2) * n + c);
  }
  return sum;
}

static double repeated(const Element *e, int input) {
  TcShape s = shape_of(e, input);
  return at(e, input, e->t, e->y % s.y, e->x % s.x, e->c % s.c);
}

static double map(const Element *e) {
  double u = e->node->params.scale * repeated(e, 0) + e->node->params.offset;
  double b = e->node->inputs[1] ? repeated(e, 1) : 1;
  double results[TC_N_FUNCTIONS] = {u,     sqrt(u), log(u),        tanh(u),        u + b,
                                    u * b, u / b,   b > 0 ? u : 0, u * (1 - b * b)};
  return results[e->node->params.function];
}

static double reduce(const Element *e) {
  TcShape s = shape_of(e, 0);
  int axis = e->node->params.axis;
  int count = axis == TC_FRAMES ? s.t : axis == TC_PIXELS ? s.y * s.x : s.c;
  double sum = 0;
  for (int i = 0; i < count; i++)
    sum += axis == TC_FRAMES   ? at(e, 0, i, e->y, e->x, e->c)
           : axis == TC_PIXELS ? at(e, 0, e->t, i / s.x, i % s.x, e->c)
                               : at(e, 0, e->t, e->y, e->x, i);
  return e->node->params.mean ? sum / count : sum;
}

static double softmax(const Element *e) {
  double sum = 0;
  for (int c = 0; c < shape_of(e, 0).c; c++)
    sum += exp(at(e, 0, e->t, e->y, e->x, c) - at(e, 0, e->t, e->y, e->x, e->c));
  return 1 / sum;
}

static double gate(const Element *e) {
  double sum = 0;
  for (int c = e->c; c < shape_of(e, 0).c; c += e->node->params.size)
    sum += tanh(at(e, 0, e->t, e->y, e->x, c)) * at(e, 1, e->t, e->y, e->x, c);
  return sum;
}

/* Goes round and round the beat until the start is forgotten. */
static double scan(const Element *e) {
  TcShape s = e->node->shape;
  int period = e->node->params.size ? e->node->params.size : s.t;
  int first = e->t / period * period, direction = e->c < s.c / 2 ? 1 : -1;
  double h = 0, remembered = 1;
  for (int back = 0; remembered > 1e-12; back++) {
    int t = first + ((e->t - direction * back) % period + period) % period;
    double z = TC_SCAN_LEAST_UPDATE +
               (1 - TC_SCAN_LEAST_UPDATE) * (1 + tanh(at(e, 0, t, e->y, e->x, e->c))) / 2;
    h += remembered * z * tanh(at(e, 0, t, e->y, e->x, s.c + e->c));
    remembered *= 1 - z;
  }
  return h;
}

static double hat(double position, int size, int pixel) {
  return fmax(0, 1 - fabs(fmin(fmax(position, 0), size - 1) - pixel));
}

static double warp(const Element *e) {
  TcShape s = shape_of(e, 0);
  double px = e->x + at(e, 1, e->t, e->y, e->x, 0), py = e->y + at(e, 1, e->t, e->y, e->x, 1);
  double sum = 0;
  for (int y = 0; y < s.y; y++)
    for (int x = 0; x < s.x && hat(py, s.y, y) > 0; x++)
      sum += hat(py, s.y, y) * hat(px, s.x, x) * at(e, 0, e->t, y, x, e->c);
  return sum;
}

static double resize_weight(const Element *e, int in, int in_size, int out, int out_size) {
  double factor = e->node->params.size;
  return e->node->params.transposed ? hat((in + 0.5) / factor - 0.5, out_size, out)
                                    : hat((out + 0.5) / factor - 0.5, in_size, in);
}

static double resize(const Element *e) {
  TcShape in = shape_of(e, 0), out = e->node->shape;
  double sum = 0;
  for (int y = 0; y < in.y; y++) {
    double down = resize_weight(e, y, in.y, e->y, out.y);
    for (int x = 0; x < in.x && down > 0; x++)
      sum += down * resize_weight(e, x, in.x, e->x, out.x) * at(e, 0, e->t, y, x, e->c);
  }
  return e->node->params.scale * sum;
}

static double complex complex_at(const Element *e, int input, int t, int y) {
  return at(e, input, t, y, e->x, 0) + I * at(e, input, t, y, e->x, 1);
}

static double complex wave(int ky, int y, int n) {
  int centre = n / 2;
  return cexp(-2 * G_PI * I * (ky - centre) * (y - centre) / n) / sqrt(n);
}

static double complex misfit(const Element *e, int coil, int t, int ky) {
  int rows = shape_of(e, 0).y;
  double complex value = complex_at(e, 2, coil, (int)at(e, 0, t, ky, 0, 0) - 1);
  for (int y = 0; y < rows && e->node->inputs[3]; y++)
    value -= wave(ky, y, rows) * complex_at(e, 1, coil, y) * complex_at(e, 3, t, y);
  return value;
}

static double complex shared_misfit(const Element *e, int coil, int ky) {
  if (at(e, 0, e->t, ky, 0, 0) > 0)
    return misfit(e, coil, e->t, ky);
  int frames = e->node->shape.t;
  double complex sum = 0;
  double total = 0;
  for (int t = 0; t < frames; t++)
    if (at(e, 0, t, ky, 0, 0) > 0) {
      double weight = pow(MIN(ABS(t - e->t), frames - ABS(t - e->t)), -e->node->params.falloff);
      sum += weight * misfit(e, coil, t, ky);
      total += weight;
    }
  return total > 0 ? e->node->params.share * sum / total : 0;
}

static double residual(const Element *e) {
  int rows = shape_of(e, 0).y;
  double complex sum = 0;
  for (int coil = 0; coil < shape_of(e, 1).t && e->y < rows; coil++)
    for (int ky = 0; ky < rows; ky++)
      sum += conj(complex_at(e, 1, coil, e->y) * wave(ky, e->y, rows)) * shared_misfit(e, coil, ky);
  return e->c ? cimag(sum) : creal(sum);
}

void tc_reference_run(const TcNode *last, double **values) {
  static double (*const elements[TC_N_OPS])(const Element *) = {
      [TC_OP_CONV] = conv,         [TC_OP_MIX] = mix,         [TC_OP_MAP] = map,
      [TC_OP_REDUCE] = reduce,     [TC_OP_SOFTMAX] = softmax, [TC_OP_GATE] = gate,
      [TC_OP_SCAN] = scan,         [TC_OP_WARP] = warp,       [TC_OP_RESIZE] = resize,
      [TC_OP_RESIDUAL] = residual,
  };
  for (int id = 0; id <= last->id; id++) {
    Element e = {.node = last->graph->nodes->pdata[id], .values = values};
    TcShape s = e.node->shape;
    double *out = values[id];
    for (e.t = 0; e.t < s.t && !tc_node_is_leaf(e.node); e.t++)
      for (e.y = 0; e.y < s.y; e.y++)
        for (e.x = 0; e.x < s.x; e.x++)
          for (e.c = 0; e.c < s.c; e.c++)
            *out++ = elements[e.node->op](&e);
  }
}
