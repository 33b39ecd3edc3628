#include "network/tc-branch.h"

#include "base/tc-geometry.h"

TcNode *tc_branch_halve(TcNode *magnitude) {
  return tc_constant(tc_shrink(magnitude, 2, 1));
}

/* Frames as a motion aligns them. */
typedef struct {
  TcNode *field; /* on their grid; NULL for no motion */
  TcNode *frames, *template, *difference;
  TcNode *slope; /* along x and y, half-way between a frame and the template */
} Aligned;

static Aligned align(TcNode *images, TcNode *to_frame) {
  Aligned aligned = {.field = to_frame ? tc_refine(to_frame, 2) : NULL};
  aligned.frames = aligned.field ? tc_warp(images, aligned.field) : images;
  aligned.template = tc_mean(aligned.frames, TC_FRAMES);
  aligned.difference = tc_add(aligned.frames, -1, aligned.template);
  TcNode *between = tc_add(aligned.frames, -0.5F, aligned.difference);
  TcPart sides[] = {
      {between, {.scale = 0.5F, .channels = 1, .dx = 1}},
      {between, {.scale = -0.5F, .channels = 1, .dx = -1}},
      {between, {.scale = 0.5F, .to = 1, .channels = 1, .dy = 1}},
      {between, {.scale = -0.5F, .to = 1, .channels = 1, .dy = -1}},
  };
  aligned.slope = tc_mix(sides, G_N_ELEMENTS(sides), (TcParams){0});
  return aligned;
}

/* The denominator of the demons' flow. `caution` shortens the step where the difference is large,
 * and `floor` where the image is flat. */
static TcNode *resistance(const Aligned *aligned, float caution, float floor) {
  TcNode *steepness = tc_sum(tc_times(aligned->slope, aligned->slope), TC_CHANNELS);
  return tc_map(TC_PLUS, steepness, 1, floor,
                tc_map(TC_TIMES, aligned->difference, caution, 0, aligned->difference));
}

TcNode *tc_branch_evidence(TcNode *images, TcNode *masks, const TcTransform *now, int count,
                           TcLayout layout) {
  Aligned aligned = align(images, now->to_frame ? tc_constant(now->to_frame) : NULL);
  TcNode *flow = tc_times(
      aligned.slope, tc_map(TC_OVER, aligned.difference, -1, 0, resistance(&aligned, 1, 2e-3F)));
  masks = masks ? tc_warp(masks, aligned.field) : NULL;
  const struct {
    TcNode *node;
    float scale;
  } kinds[TC_MASK_EVIDENCE] = {
      {aligned.frames, 1},
      {aligned.template, 1},
      {aligned.difference, 4},
      {flow, 3},
      /* The first update has no field to look at, but needs its channels. */
      {aligned.field ? aligned.field : flow, aligned.field ? 0.5F : 0},
      {masks, 1},
      {masks ? tc_add(masks, -1, tc_mean(masks, TC_FRAMES)) : NULL, 3},
  };
  TcPart parts[TC_MASK_EVIDENCE];
  for (int i = 0, channel = 0; i < count; i++) {
    parts[i] = tc_part(kinds[i].node, kinds[i].scale, channel, layout);
    channel += parts[i].term.channels * (layout == TC_TO_DEPTH ? 4 : 1);
  }
  return tc_mix(parts, count, (TcParams){.precision = TC_HALF});
}

/* The template stays the centre of the beat. */
static TcTransform add_velocity(const TcTransform *now, TcNode *change, float scale) {
  TcPart sum[3] = {tc_part(change, scale, 0, TC_PLAIN),
                   tc_part(tc_mean(change, TC_FRAMES), -scale, 0, TC_PLAIN)};
  if (now->velocity)
    sum[2] = tc_part(now->velocity, 1, 0, TC_PLAIN);
  return tc_transform_new(tc_mix(sum, now->velocity ? 3 : 2, (TcParams){0}));
}

TcTransform tc_branch_move(const TcLayers *layers, TcNode *features, const TcTransform *now) {
  TcNode *x = tc_layers_head(layers, features, 2, NULL, TC_FULL);
  /* No loss sees the mean over frames, so in training it could drift until tanh is flat. */
  x = tc_add(x, -1, tc_mean(x, TC_FRAMES));
  return add_velocity(now, tc_map(TC_TANH, x, 0.25F, 0, NULL), 2);
}

static TcNode *smooth(TcNode *x) {
  const float side = 0.2F;
  TcPart taps[] = {
      tc_part(x, 1 - 4 * side, 0, TC_PLAIN),         {x, {.scale = side, .channels = 2, .dx = 1}},
      {x, {.scale = side, .channels = 2, .dx = -1}}, {x, {.scale = side, .channels = 2, .dy = 1}},
      {x, {.scale = side, .channels = 2, .dy = -1}},
  };
  return tc_mix(taps, G_N_ELEMENTS(taps), (TcParams){0});
}

TcTransform tc_branch_polish(TcNode *masks, TcTransform motion, int steps) {
  /* One image in which every border between two labels is an edge. */
  TcPart tones[] = {
      {masks, {.scale = -0.5F, .from = TC_LABEL_RV, .channels = 1}},
      {masks, {.scale = 0.5F, .from = TC_LABEL_MYOCARDIUM, .channels = 1}},
      {masks, {.scale = 1, .from = TC_LABEL_LV, .channels = 1}},
  };
  TcNode *outlines = tc_mix(tones, G_N_ELEMENTS(tones), (TcParams){0});
  for (int step = 0; step < steps; step++) {
    Aligned aligned = align(outlines, motion.to_frame);
    TcNode *push = tc_shrink(tc_times(aligned.slope, aligned.difference), 2, 1);
    TcNode *flow = tc_map(TC_OVER, push, -1, 0, tc_shrink(resistance(&aligned, 0.1F, 2e-3F), 2, 1));

    /* A rougher step would fit the outlines a little better, by crushing the muscle. */
    for (int pass = 0; pass < 3; pass++)
      flow = smooth(flow);
    /* A cell is two of its pixels, and smoothing has shortened it. */
    motion = add_velocity(&motion, flow, 0.7F);
  }
  return motion;
}
