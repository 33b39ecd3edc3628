#include "network/tc-builder.h"

#include "base/tc-geometry.h"
#include "mri/tc-acquisition.h"
#include "network/tc-registration.h"

/* The graph is built at one small size, and listed without it. */
enum {
  FRAMES = 2,
  SIDE = 16
};

typedef struct {
  const TcArchitecture *architecture;
  TcWeights *weights;
  TcEncoding encoding;
  TcNode *box, *unbox, *context;
} Builder;

/* What one estimate of the motion offers the reconstruction, on the images' grid. */
typedef struct {
  TcNode *to_frame, *to_template, *to_previous, *to_next;
  TcNode *first_augmented; /* from the images that the cascade started with */
} Warps;

static const TcParams half = {.precision = TC_HALF};

static TcLayers layers_of(const Builder *builder, const char *network, int pass) {
  const TcArchitecture *architecture = builder->architecture;
  return (TcLayers){builder->weights, architecture->seed, network, pass, architecture->untied && pass > 0};
}

static TcNode *magnitude_of(TcNode *x) {
  return tc_map(TC_SQRT, tc_sum(tc_times(x, x), TC_CHANNELS), 1, 1e-8F, NULL);
}

static TcNode *to_depth(TcNode *x) {
  TcPart part = tc_part(x, 1, 0, TC_TO_DEPTH);
  return tc_mix(&part, 1, half);
}

/* A view is {image, one neighbouring slice, the other, 1 within the field of view}. Each of the
 * first three is divided by its own mean there, and centred. */
static TcNode *classify(const TcLayers *layers, TcNode *view, const TcWidths *widths,
                        gboolean recurrent) {
  TcNode *means = tc_map(TC_AFFINE, tc_mean(view, TC_PIXELS), 1, 1e-4F, NULL);
  view = tc_times(view, tc_map(TC_OVER, tc_channels(means, 3, 1), 1, 0, means));
  TcPart centred[4] = {tc_part(view, 1, 0, TC_PLAIN)};
  for (int c = 0; c < 3; c++)
    centred[c + 1] = (TcPart){view, {.scale = -1, .from = 3, .to = c, .channels = 1}};
  TcNode *x = to_depth(tc_mix(centred, 4, (TcParams){0}));
  x = tc_layers_unet(layers, tc_layers_stem(layers, x, 3, widths->widths[0], NULL), widths,
                     recurrent);

  float mostly_background[4 * TC_N_LABELS] = {0};
  for (int pixel = 0; pixel < 4; pixel++)
    mostly_background[pixel * TC_N_LABELS] = 3;
  x = tc_layers_head(layers, x, 4 * TC_N_LABELS, mostly_background, TC_FULL);
  TcPart logits = tc_part(x, 1, 0, TC_TO_SPACE);
  return tc_softmax(tc_mix(&logits, 1, (TcParams){0}));
}

static TcNode *segment(const Builder *builder, TcNode *magnitude, int iteration) {
  TcNode *image = tc_times(tc_warp(magnitude, builder->box), tc_channels(builder->context, 2, 1));
  TcPart parts[] = {tc_part(image, 1, 0, TC_PLAIN), tc_part(builder->context, 1, 1, TC_PLAIN)};
  TcNode *view = tc_node_name(tc_mix(parts, 2, (TcParams){0}), "view.%d", iteration);
  TcLayers layers = layers_of(builder, "segmentation", 0);
  return classify(&layers, view, &builder->architecture->segmentation, TRUE);
}

/* The demons' estimate of the flow from `image` to an image that differs from it by `difference`.
 */
static TcNode *flow_force(TcNode *image, TcNode *difference) {
  TcPart sides[] = {
      {image, {.scale = 0.5F, .channels = 1, .dx = 1}},
      {image, {.scale = -0.5F, .channels = 1, .dx = -1}},
      {image, {.scale = 0.5F, .to = 1, .channels = 1, .dy = 1}},
      {image, {.scale = -0.5F, .to = 1, .channels = 1, .dy = -1}},
  };
  TcNode *slope = tc_mix(sides, G_N_ELEMENTS(sides), (TcParams){0});
  TcNode *steepness = tc_sum(tc_times(slope, slope), TC_CHANNELS);
  TcNode *norm = tc_map(TC_PLUS, steepness, 1, 2e-3F, tc_times(difference, difference));
  return tc_times(slope, tc_map(TC_OVER, difference, -1, 0, norm));
}

/* One update of the velocity, from half-resolution images, and masks if any, as `now` aligns them
 * with their template. No gradient flows back into what it looks at. */
static TcTransform update_motion(const TcLayers *layers, const TcWidths *widths, TcNode *images,
                                 TcNode *masks, const TcTransform *now) {
  TcNode *field = now->velocity ? tc_refine(tc_constant(now->to_frame), 2) : NULL;
  TcNode *warped = field ? tc_warp(images, field) : images;
  TcNode *template = tc_mean(warped, TC_FRAMES), *difference = tc_add(warped, -1, template);
  TcPart parts[8] = {
      tc_part(warped, 1, 0, TC_TO_DEPTH),
      tc_part(template, 1, 4, TC_TO_DEPTH),
      tc_part(difference, 4, 8, TC_TO_DEPTH),
      tc_part(flow_force(tc_add(warped, -0.5F, difference), difference), 3, 12, TC_TO_DEPTH),
      /* The first update has no field to look at, but needs its channels. */
      field ? tc_part(field, 0.5F, 20, TC_TO_DEPTH) : tc_part(difference, 0, 24, TC_TO_DEPTH),
  };
  int n_parts = 5;
  if (masks) {
    masks = tc_warp(masks, field);
    TcNode *mean = tc_mean(masks, TC_FRAMES);
    parts[n_parts++] = tc_part(masks, 1, 28, TC_TO_DEPTH);
    parts[n_parts++] = tc_part(tc_add(masks, -1, mean), 3, 44, TC_TO_DEPTH);
  }
  TcNode *x =
      tc_layers_stem(layers, tc_mix(parts, n_parts, half), masks ? 3 : 1, widths->widths[0], NULL);
  x = tc_layers_head(layers, tc_layers_unet(layers, x, widths, TRUE), 2, NULL, TC_FULL);
  /* No loss sees the mean over frames, so in training it could drift until tanh is flat. */
  x = tc_add(x, -1, tc_mean(x, TC_FRAMES));
  x = tc_map(TC_TANH, x, 0.25F, 0, NULL);
  /* The template stays the centre of the beat. */
  TcPart sum[3] = {tc_part(x, 2, 0, TC_PLAIN), tc_part(tc_mean(x, TC_FRAMES), -2, 0, TC_PLAIN)};
  if (now->velocity)
    sum[2] = tc_part(now->velocity, 1, 0, TC_PLAIN);
  return tc_transform_new(tc_mix(sum, now->velocity ? 3 : 2, (TcParams){0}));
}

static TcNode *halve(TcNode *magnitude) {
  return tc_constant(tc_shrink(magnitude, 2, 1));
}

/* The template of `x`, moved back onto each frame. */
static TcNode *augment(const Warps *warps, TcNode *x) {
  return tc_warp(tc_mean(tc_warp(x, warps->to_frame), TC_FRAMES), warps->to_template);
}

static TcNode *make_consistent(const Builder *builder, TcNode *x, float share) {
  return tc_add(x, 1, tc_residual(&builder->encoding, x, share, 2));
}

static Warps warps_of(const Builder *builder, const TcTransform *motion, TcNode *first) {
  Warps warps = {0};
  warps.to_frame = tc_refine(motion->to_frame, TC_MOTION_STEP);
  warps.to_template = tc_refine(motion->to_template, TC_MOTION_STEP);
  warps.to_previous =
      tc_refine(tc_compose(motion->to_template, tc_roll(motion->to_frame, -1)), TC_MOTION_STEP);
  warps.to_next =
      tc_refine(tc_compose(motion->to_template, tc_roll(motion->to_frame, 1)), TC_MOTION_STEP);
  warps.first_augmented = make_consistent(builder, augment(&warps, first), 0);
  return warps;
}

enum {
  CANDIDATES = 8,
  GROUP = 8
}; /* a group is 2 x 2 complex pixels */

/* Corrections are small, so the network sees them enlarged. */
#define EMPHASIS 8.F

/* What the network looks at, which is also what it may add to `x`, each part through a gate. */
static TcNode *offer_candidates(const Builder *builder, const Warps *warps, TcNode *x,
                                TcNode *level, int iteration) {
  const TcEncoding *encoding = &builder->encoding;
  TcNode *previous = tc_warp(tc_roll(x, -1), warps->to_previous);
  TcNode *next = tc_warp(tc_roll(x, 1), warps->to_next);
  TcPart three[] = {tc_part(x, 1 / 3.F, 0, TC_PLAIN), tc_part(previous, 1 / 3.F, 0, TC_PLAIN),
                    tc_part(next, 1 / 3.F, 0, TC_PLAIN)};
  TcNode *near = tc_residual(encoding, tc_mix(three, 3, (TcParams){0}), 1, 2);
  TcNode *augmented = augment(warps, x);
  TcNode *missed = tc_residual(encoding, augmented, 0, 0);
  TcNode *equal = tc_residual(encoding, augmented, 1, 0);
  tc_node_name(tc_add(augmented, 1, missed), "augmented.%d", iteration);

  const struct {
    TcNode *node;
    float scale;
    int group;
  } terms[] = {
      {previous, EMPHASIS, 0},  {x, -EMPHASIS, 0},
      {next, EMPHASIS, 1},      {x, -EMPHASIS, 1},
      {augmented, EMPHASIS, 2}, {missed, EMPHASIS, 2},
      {x, -EMPHASIS, 2},        {warps->first_augmented, EMPHASIS, 3},
      {x, -EMPHASIS, 3},        {near, EMPHASIS, 4},
      {equal, EMPHASIS, 5},     {x, 1, 6},
      {level, 0.5F, 7},
  };
  TcPart parts[G_N_ELEMENTS(terms)];
  for (gsize i = 0; i < G_N_ELEMENTS(terms); i++)
    parts[i] = tc_part(terms[i].node, terms[i].scale, terms[i].group * GROUP, TC_TO_DEPTH);
  return tc_mix(parts, G_N_ELEMENTS(parts), half);
}

/* `memory` carries features from one iteration to the next. */
static TcNode *reconstruct(const Builder *builder, TcNode *x, TcNode *candidates, TcNode **memory,
                           int iteration) {
  const TcWidths *widths = &builder->architecture->reconstruction;
  TcLayers layers = layers_of(builder, "reconstruction", iteration);
  TcNode *features = tc_layers_stem(&layers, candidates, 1, widths->widths[0], *memory);
  *memory = tc_layers_unet(&layers, features, widths, TRUE);

  static const float opening[CANDIDATES] = {0.125F, 0.125F, 0.05F};
  float start[CANDIDATES * GROUP];
  for (int i = 0; i < CANDIDATES * GROUP; i++)
    start[i] = opening[i / GROUP];
  TcNode *gates = tc_layers_head(&layers, *memory, CANDIDATES * GROUP, start, TC_HALF);
  TcPart sum[] = {tc_part(x, 1, 0, TC_PLAIN),
                  tc_part(tc_gate(gates, candidates, GROUP), 2 / EMPHASIS, 0, TC_TO_SPACE)};
  return make_consistent(builder, tc_mix(sum, 2, (TcParams){0}), 0.5F);
}

/* With several coils, one step of data consistency leaves most of what they can tell apart. These
 * are further steps, with momentum. With one coil they would change nothing, and are left out. */
static TcNode *settle(const Builder *builder, TcNode *x) {
  const float step = 2.3F, momentum = 0.4F; /* stable while step < 2 + 2 momentum */
  TcNode *before = x;
  for (int i = 0; i < builder->architecture->coil_steps; i++) {
    TcPart sum[] = {tc_part(x, 1 + momentum, 0, TC_PLAIN), tc_part(before, -momentum, 0, TC_PLAIN),
                    tc_part(tc_residual(&builder->encoding, x, 0, 0), step, 0, TC_PLAIN)};
    before = x;
    x = tc_mix(sum, G_N_ELEMENTS(sum), (TcParams){0});
  }
  return x;
}

/* Positive everywhere, in both channels, so that its gates make a free residual. */
static TcNode *level_of(TcNode *magnitude) {
  TcNode *level = tc_map(TC_AFFINE, tc_mean(magnitude, TC_FRAMES), 0.5F, 0.25F, NULL);
  TcPart twice[] = {tc_part(level, 1, 0, TC_PLAIN), tc_part(level, 1, 1, TC_PLAIN)};
  return tc_mix(twice, 2, (TcParams){0});
}

static TcTransform refine_motion(const Builder *builder, TcTransform motion, TcNode *magnitude,
                                 TcNode *masks) {
  TcNode *images = halve(magnitude), *guide = tc_warp(tc_constant(masks), builder->unbox);
  for (int pass = 0; pass < builder->architecture->refinements; pass++) {
    TcLayers layers = layers_of(builder, "refinement", pass);
    motion = update_motion(&layers, &builder->architecture->refinement, images, guide, &motion);
  }
  return motion;
}

static void build_cascade(const Builder *builder) {
  const TcArchitecture *architecture = builder->architecture;
  TcNode *first = tc_node_name(tc_residual(&builder->encoding, NULL, 1, 2), "images.0");
  tc_node_name(tc_residual(&builder->encoding, NULL, 0, 0), "zero_filled");
  TcNode *x = first, *magnitude = tc_node_name(magnitude_of(x), "magnitude.0");
  TcNode *level = level_of(magnitude), *memory = NULL;
  TcTransform motion = {0};
  Warps warps = {0};
  for (int i = 1; i <= architecture->iterations; i++) {
    if ((i - 1) % architecture->motion_every == 0) {
      TcLayers layers = layers_of(builder, "motion", i);
      motion = update_motion(&layers, &architecture->motion, halve(magnitude), NULL, &motion);
      warps = warps_of(builder, &motion, first);
    }
    x = reconstruct(builder, x, offer_candidates(builder, &warps, x, level, i), &memory, i);
    x = settle(builder, tc_node_name(x, "unsettled.%d", i));
    magnitude = tc_node_name(magnitude_of(tc_node_name(x, "images.%d", i)), "magnitude.%d", i);
    TcNode *masks = tc_node_name(segment(builder, magnitude, i), "masks.%d", i);
    if (i == architecture->iterations)
      motion = refine_motion(builder, motion, magnitude, masks);
    tc_node_name(motion.velocity, "velocity.%d", i);
    tc_node_name(motion.to_frame, "to_frame.%d", i);
    tc_node_name(motion.to_template, "to_template.%d", i);
  }
}

static TcNode *input(TcGraph *graph, const char *name, TcShape shape) {
  return tc_node_name(tc_input(graph, shape), "%s", name);
}

TcModel *tc_build_model(const TcArchitecture *architecture) {
  g_autoptr(TcGraph) graph = tc_graph_new();
  Builder builder = {.architecture = architecture, .weights = tc_weights_new()};
  builder.encoding.index = input(graph, "index", (TcShape){FRAMES, SIDE, 1, 1});
  builder.encoding.maps = input(graph, "maps", (TcShape){1, SIDE, SIDE, 2});
  builder.encoding.lines = input(graph, "lines", (TcShape){1, SIDE, SIDE, 2});
  builder.box = input(graph, "box", (TcShape){1, SIDE, SIDE, 2});
  builder.unbox = input(graph, "unbox", (TcShape){1, SIDE / 2, SIDE / 2, 2});
  builder.context = input(graph, "context", (TcShape){FRAMES, SIDE, SIDE, 3});
  build_cascade(&builder);

  TcLayers layers = layers_of(&builder, "locator", 0);
  TcNode *survey = input(graph, "survey", (TcShape){FRAMES, SIDE, SIDE, 4});
  tc_node_name(classify(&layers, survey, &architecture->locator, FALSE), "heart");
  return tc_model_new(graph, builder.weights, architecture->iterations, architecture->views);
}
