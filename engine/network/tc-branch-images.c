#include "network/tc-branch.h"

#include "mri/tc-acquisition.h"

enum {
  CANDIDATES = 8,
  GROUP = 8, /* 2 x 2 complex pixels */
};

/* Corrections are small, so the network sees them enlarged. */
#define EMPHASIS 8.F

static const TcParams half = {.precision = TC_HALF};

TcNode *tc_branch_magnitude(TcNode *images) {
  return tc_map(TC_SQRT, tc_sum(tc_times(images, images), TC_CHANNELS), 1, 1e-8F, NULL);
}

/* The template of `x`, moved back onto each frame. */
static TcNode *augment(const TcWarps *warps, TcNode *x) {
  return tc_warp(tc_mean(tc_warp(x, warps->to_frame), TC_FRAMES), warps->to_template);
}

static TcNode *make_consistent(const TcEncoding *encoding, TcNode *x, float share) {
  return tc_add(x, 1, tc_residual(encoding, x, share, 2));
}

static TcNode *onto_neighbour(const TcTransform *motion, int dt) {
  return tc_refine(tc_compose(tc_roll(motion->to_template, dt), motion->to_frame), TC_MOTION_STEP);
}

TcWarps tc_branch_warps(const TcEncoding *encoding, const TcTransform *motion, TcNode *first) {
  TcWarps warps = {0};
  warps.to_frame = tc_refine(motion->to_frame, TC_MOTION_STEP);
  warps.to_template = tc_refine(motion->to_template, TC_MOTION_STEP);
  warps.from_previous = onto_neighbour(motion, 1);
  warps.from_next = onto_neighbour(motion, -1);
  warps.first_augmented = make_consistent(encoding, augment(&warps, first), 0);
  return warps;
}

TcNode *tc_branch_level(TcNode *magnitude) {
  TcNode *level = tc_map(TC_AFFINE, tc_mean(magnitude, TC_FRAMES), 0.5F, 0.25F, NULL);
  TcPart twice[] = {tc_part(level, 1, 0, TC_PLAIN), tc_part(level, 1, 1, TC_PLAIN)};
  return tc_mix(twice, 2, (TcParams){0});
}

static TcPart shifted(TcPart part, int dt) {
  part.term.dt = dt;
  return part;
}

TcNode *tc_branch_candidates(const TcEncoding *encoding, const TcWarps *warps, TcNode *x,
                             TcNode *level, int iteration) {
  /* Each is a frame out of step until it is read, which spares a copy of `x`. */
  TcNode *previous = tc_warp(x, warps->from_previous), *next = tc_warp(x, warps->from_next);
  TcNode *augmented = augment(warps, x);
  TcPart three[] = {tc_part(x, 1 / 3.F, 0, TC_PLAIN),
                    shifted(tc_part(previous, 1 / 3.F, 0, TC_PLAIN), -1),
                    shifted(tc_part(next, 1 / 3.F, 0, TC_PLAIN), 1)};
  TcNode *near = tc_residual(encoding, tc_mix(three, 3, (TcParams){0}), 1, 2);
  TcNode *missed = tc_residual(encoding, augmented, 0, 0);
  TcNode *equal = tc_residual(encoding, augmented, 1, 0);
  tc_node_name(tc_add(augmented, 1, missed), "augmented.%d", iteration);

  const struct {
    TcNode *node;
    float scale;
    int group, dt;
  } terms[] = {
      {previous, EMPHASIS, 0, -1}, {x, -EMPHASIS, 0, 0},
      {next, EMPHASIS, 1, 1},      {x, -EMPHASIS, 1, 0},
      {augmented, EMPHASIS, 2, 0}, {missed, EMPHASIS, 2, 0},
      {x, -EMPHASIS, 2, 0},        {warps->first_augmented, EMPHASIS, 3, 0},
      {x, -EMPHASIS, 3, 0},        {near, EMPHASIS, 4, 0},
      {equal, EMPHASIS, 5, 0},     {x, 1, 6, 0},
      {level, 0.5F, 7, 0},
  };
  TcPart parts[G_N_ELEMENTS(terms)];
  for (gsize i = 0; i < G_N_ELEMENTS(terms); i++)
    parts[i] = shifted(tc_part(terms[i].node, terms[i].scale, terms[i].group * GROUP, TC_TO_DEPTH),
                       terms[i].dt);
  return tc_mix(parts, G_N_ELEMENTS(parts), half);
}

static TcNode *add_from_depth(TcNode *x, float scale, TcNode *change) {
  TcPart sum[] = {tc_part(x, 1, 0, TC_PLAIN), tc_part(change, scale, 0, TC_TO_SPACE)};
  return tc_mix(sum, 2, (TcParams){0});
}

TcNode *tc_branch_correct(const TcLayers *layers, const TcEncoding *encoding, TcNode *features,
                          TcNode *candidates, TcNode *x) {
  static const float opening[CANDIDATES] = {0.125F, 0.125F, 0.05F};
  float start[CANDIDATES * GROUP];
  for (int i = 0; i < CANDIDATES * GROUP; i++)
    start[i] = opening[i / GROUP];
  TcNode *gates = tc_layers_head(layers, features, CANDIDATES * GROUP, start, TC_HALF);
  return make_consistent(encoding,
                         add_from_depth(x, 2 / EMPHASIS, tc_gate(gates, candidates, GROUP)), 0.5F);
}

TcNode *tc_branch_reconstruct_plainly(const TcLayers *layers, const TcWidths *widths,
                                      const TcEncoding *encoding, const TcWarps *warps, TcNode *x,
                                      int iteration) {
  TcNode *augmented = make_consistent(encoding, augment(warps, x), 0);
  TcPart parts[] = {
      tc_part(tc_node_name(augmented, "augmented.%d", iteration), 1, 0, TC_TO_DEPTH),
      tc_part(warps->first_augmented, 1, GROUP, TC_TO_DEPTH),
      tc_part(x, 1, 2 * GROUP, TC_TO_DEPTH),
  };
  TcNode *features =
      tc_layers_stem(layers, tc_mix(parts, G_N_ELEMENTS(parts), half), 3, widths->widths[0], NULL);
  features = tc_layers_unet(layers, features, widths, TRUE);
  return add_from_depth(x, 1, tc_layers_head(layers, features, GROUP, NULL, TC_FULL));
}

TcNode *tc_branch_settle(const TcEncoding *encoding, TcNode *x, int steps) {
  const float step = 2.3F, momentum = 0.4F; /* stable while step < 2 + 2 momentum */
  TcNode *before = x;
  for (int i = 0; i < steps; i++) {
    TcPart sum[] = {tc_part(x, 1 + momentum, 0, TC_PLAIN), tc_part(before, -momentum, 0, TC_PLAIN),
                    tc_part(tc_residual(encoding, x, 0, 0), step, 0, TC_PLAIN)};
    before = x;
    x = tc_mix(sum, G_N_ELEMENTS(sum), (TcParams){0});
  }
  return x;
}
