#include "network/tc-builder.h"

#include "mri/tc-acquisition.h"
#include "network/tc-branch.h"

/* The graph is built at one small size, and listed without it. */
enum {
  FRAMES = 2,
  SIDE = 16
};

typedef struct {
  const TcArchitecture *architecture;
  TcWeights *weights;
  TcEncoding encoding;
  TcNode *box, *unbox, *mirror, *context;
  TcNode *first, *level;

  /* As the last iteration left them. */
  TcNode *images, *magnitude, *masks;
  TcNode *memory; /* features of the reconstruction */
  TcTransform motion;
  TcWarps warps;
} Builder;

static TcLayers layers_of(const Builder *builder, const char *network, int pass) {
  const TcArchitecture *architecture = builder->architecture;
  return (TcLayers){builder->weights, architecture->seed, network, pass,
                    architecture->untied && pass > 0};
}

static TcTransform estimate_motion(const Builder *builder, const TcLayers *layers,
                                   const TcWidths *widths, TcNode *masks) {
  int kinds = masks                          ? TC_MASK_EVIDENCE
              : builder->architecture->paper ? TC_PLAIN_EVIDENCE
                                             : TC_EVIDENCE;
  TcNode *x = tc_branch_evidence(tc_branch_halve(builder->magnitude), masks, &builder->motion,
                                 kinds, TC_TO_DEPTH);
  x = tc_layers_stem(layers, x, kinds == TC_EVIDENCE ? 1 : 3, widths->widths[0], NULL);
  return tc_branch_move(layers, tc_layers_unet(layers, x, widths, TRUE), &builder->motion);
}

static TcNode *reconstruct(Builder *builder, int iteration) {
  const TcWidths *widths = &builder->architecture->reconstruction;
  const TcEncoding *encoding = &builder->encoding;
  TcLayers layers = layers_of(builder, "reconstruction", iteration);
  if (builder->architecture->paper)
    return tc_branch_reconstruct_plainly(&layers, widths, encoding, &builder->warps,
                                         builder->images, iteration);
  TcNode *candidates =
      tc_branch_candidates(encoding, &builder->warps, builder->images, builder->level, iteration);
  TcNode *features = tc_layers_stem(&layers, candidates, 1, widths->widths[0], builder->memory);
  builder->memory = tc_layers_unet(&layers, features, widths, TRUE);
  return tc_branch_correct(&layers, encoding, builder->memory, candidates, builder->images);
}

static void set_images(Builder *builder, TcNode *images, int iteration) {
  builder->images =
      tc_branch_settle(&builder->encoding, tc_node_name(images, "unsettled.%d", iteration),
                       builder->architecture->coil_steps);
  builder->magnitude = tc_branch_magnitude(builder->images);
}

static TcNode *segment(const Builder *builder, int iteration) {
  const TcArchitecture *architecture = builder->architecture;
  TcNode *view =
      tc_branch_view(builder->magnitude, builder->box, builder->context, !architecture->paper);
  TcLayers layers = layers_of(builder, "segmentation", 0);
  TcNode *shares = tc_branch_segment(&layers, tc_node_name(view, "view.%d", iteration),
                                     &architecture->segmentation, TRUE);
  if (!architecture->mirrored)
    return shares;
  return tc_branch_look_again(&layers, view, &architecture->segmentation, builder->mirror,
                              tc_node_name(shares, "unmirrored_masks.%d", iteration));
}

static void iterate_separately(Builder *builder, int iteration) {
  const TcArchitecture *architecture = builder->architecture;
  if ((iteration - 1) % architecture->motion_every == 0) {
    TcLayers layers = layers_of(builder, "motion", iteration);
    builder->motion = estimate_motion(builder, &layers, &architecture->motion, NULL);
    builder->warps = tc_branch_warps(&builder->encoding, &builder->motion, builder->first);
  }
  if (architecture->reconstruction.levels > 0)
    set_images(builder, reconstruct(builder, iteration), iteration);
  else
    tc_node_name(builder->warps.first_augmented, "augmented.%d", iteration);
  if (architecture->reconstruction.levels > 0 || !builder->masks)
    builder->masks = segment(builder, iteration);
}

/* One encoder sees what the three would, and each branch has a decoder of its own. */
static void iterate_together(Builder *builder, int iteration) {
  const TcEncoding *encoding = &builder->encoding;
  const TcWidths *widths = &builder->architecture->encoder;
  if (!builder->motion.velocity)
    builder->motion = tc_transform_new(tc_shrink(builder->first, TC_MOTION_STEP, 0));
  TcWarps warps = tc_branch_warps(encoding, &builder->motion, builder->first);
  TcNode *candidates =
      tc_branch_candidates(encoding, &warps, builder->images, builder->level, iteration);
  TcNode *evidence = tc_branch_evidence(tc_branch_halve(builder->magnitude), NULL, &builder->motion,
                                        TC_EVIDENCE, TC_PLAIN);
  TcPart parts[] = {
      tc_part(candidates, 1, 0, TC_PLAIN),
      tc_part(evidence, 1, candidates->shape.c, TC_PLAIN),
      tc_part(tc_warp(builder->context, builder->unbox), 1, candidates->shape.c + evidence->shape.c,
              TC_PLAIN),
  };
  TcLayers layers = layers_of(builder, "encoder", iteration);
  TcNode *x = tc_mix(parts, G_N_ELEMENTS(parts), (TcParams){.precision = TC_HALF});
  x = tc_layers_stem(&layers, x, 1, widths->widths[0], builder->memory);
  TcFeatures features = tc_layers_encode(&layers, x, widths, TRUE);

  layers = layers_of(builder, "motion", iteration);
  builder->motion =
      tc_branch_move(&layers, tc_layers_decode(&layers, &features, 1), &builder->motion);
  layers = layers_of(builder, "reconstruction", iteration);
  builder->memory = tc_layers_decode(&layers, &features, 0);
  set_images(builder,
             tc_branch_correct(&layers, encoding, builder->memory, candidates, builder->images),
             iteration);
  layers = layers_of(builder, "segmentation", 0);
  builder->masks =
      tc_warp(tc_branch_classify(&layers, tc_layers_decode(&layers, &features, 0)), builder->box);
}

static void name_motion(const Builder *builder, const char *prefix, int iteration) {
  tc_node_name(builder->motion.velocity, "%svelocity.%d", prefix, iteration);
  tc_node_name(builder->motion.to_frame, "%sto_frame.%d", prefix, iteration);
  tc_node_name(builder->motion.to_template, "%sto_template.%d", prefix, iteration);
}

static void refine_motion(Builder *builder) {
  const TcArchitecture *architecture = builder->architecture;
  TcNode *masks = tc_warp(tc_constant(builder->masks), builder->unbox);
  for (int pass = 0; pass < architecture->refinements; pass++) {
    TcLayers layers = layers_of(builder, "refinement", pass);
    builder->motion = estimate_motion(builder, &layers, &architecture->refinement, masks);
  }
  if (architecture->polishes == 0)
    return;
  name_motion(builder, "unpolished_", architecture->iterations);
  builder->motion = tc_branch_polish(masks, builder->motion, architecture->polishes);
}

static void name_images(const Builder *builder, int iteration) {
  tc_node_name(builder->images, "images.%d", iteration);
  tc_node_name(builder->magnitude, "magnitude.%d", iteration);
}

static void build_cascade(Builder *builder) {
  const TcArchitecture *architecture = builder->architecture;
  TcNode *zero_filled = tc_node_name(tc_residual(&builder->encoding, NULL, 0, 0), "zero_filled");
  builder->images = tc_residual(&builder->encoding, NULL, 1, 2);
  builder->magnitude = tc_branch_magnitude(builder->images);
  name_images(builder, 0);
  if (architecture->paper)
    builder->magnitude = tc_branch_magnitude(builder->images = zero_filled);
  builder->first = builder->images;
  builder->level = tc_branch_level(builder->magnitude);
  for (int i = 1; i <= architecture->iterations; i++) {
    if (architecture->encoder.levels > 0)
      iterate_together(builder, i);
    else
      iterate_separately(builder, i);
    if (i == architecture->iterations)
      refine_motion(builder);
    name_images(builder, i);
    tc_node_name(builder->masks, "masks.%d", i);
    name_motion(builder, "", i);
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
  builder.mirror = input(graph, "mirror", (TcShape){1, SIDE, SIDE, 2});
  builder.context = input(graph, "context", (TcShape){FRAMES, SIDE, SIDE, 3});
  build_cascade(&builder);

  TcLayers layers = layers_of(&builder, "locator", 0);
  TcNode *survey = input(graph, "survey", (TcShape){FRAMES, SIDE, SIDE, 4});
  tc_node_name(tc_branch_segment(&layers, survey, &architecture->locator, FALSE), "heart");
  return tc_model_new(graph, builder.weights, architecture->iterations, architecture->views);
}
