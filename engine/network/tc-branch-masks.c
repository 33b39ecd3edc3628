#include "network/tc-branch.h"

#include "base/tc-geometry.h"

TcNode *tc_branch_view(TcNode *magnitude, TcNode *box, TcNode *context, gboolean neighbours) {
  TcNode *inside = tc_channels(context, 2, 1);
  TcPart parts[] = {
      tc_part(tc_times(tc_warp(magnitude, box), inside), 1, 0, TC_PLAIN),
      neighbours ? tc_part(context, 1, 1, TC_PLAIN) : tc_part(inside, 1, 3, TC_PLAIN),
  };
  return tc_mix(parts, 2, (TcParams){0});
}

/* Each of the three images is divided by its own mean within the field of view, and centred. */
static TcNode *normalise(TcNode *view) {
  TcNode *means = tc_map(TC_AFFINE, tc_mean(view, TC_PIXELS), 1, 1e-4F, NULL);
  view = tc_times(view, tc_map(TC_OVER, tc_channels(means, 3, 1), 1, 0, means));
  TcPart centred[4] = {tc_part(view, 1, 0, TC_PLAIN)};
  for (int c = 0; c < 3; c++)
    centred[c + 1] = (TcPart){view, {.scale = -1, .from = 3, .to = c, .channels = 1}};
  return tc_mix(centred, 4, (TcParams){0});
}

TcNode *tc_branch_segment(const TcLayers *layers, TcNode *view, const TcWidths *widths,
                          gboolean recurrent) {
  TcPart coarse = tc_part(normalise(view), 1, 0, TC_TO_DEPTH);
  TcNode *x = tc_mix(&coarse, 1, (TcParams){.precision = TC_HALF});
  x = tc_layers_stem(layers, x, 3, widths->widths[0], NULL);
  return tc_branch_classify(layers, tc_layers_unet(layers, x, widths, recurrent));
}

TcNode *tc_branch_look_again(const TcLayers *layers, TcNode *view, const TcWidths *widths,
                             TcNode *mirror, TcNode *shares) {
  TcPart swapped[4]; /* the neighbours change places too */
  for (int c = 0; c < 4; c++)
    swapped[c] =
        (TcPart){view, {.scale = 1, .from = (int[]){0, 2, 1, 3}[c], .to = c, .channels = 1}};
  view = tc_warp(tc_mix(swapped, 4, (TcParams){0}), mirror);
  TcNode *second = tc_warp(tc_branch_segment(layers, view, widths, TRUE), mirror);
  TcPart mean[] = {tc_part(shares, 0.5F, 0, TC_PLAIN), tc_part(second, 0.5F, 0, TC_PLAIN)};
  return tc_mix(mean, 2, (TcParams){0});
}

TcNode *tc_branch_classify(const TcLayers *layers, TcNode *features) {
  float mostly_background[4 * TC_N_LABELS] = {0};
  for (int pixel = 0; pixel < 4; pixel++)
    mostly_background[pixel * TC_N_LABELS] = 3;
  TcNode *x = tc_layers_head(layers, features, 4 * TC_N_LABELS, mostly_background, TC_FULL);
  TcPart logits = tc_part(x, 1, 0, TC_TO_SPACE);
  return tc_softmax(tc_mix(&logits, 1, (TcParams){0}));
}
