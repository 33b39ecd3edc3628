#include "train/tc-losses.h"

#include "base/tc-geometry.h"
#include "network/tc-registration.h"

#include <math.h>

typedef struct {
  TcInstance *instance;
  const TcTrainingStage *stage;
  TcNode *cine, *truth, *box, *inside, *anatomy[2], *phase[2];
  TcNode *labels, *pseudo_labels; /* on the box */
} Truth;

static TcNode *mean_square(TcNode *x) {
  return tc_mean(tc_times(x, x), TC_ALL_AXES);
}

/* Easy and hard samples then count alike, as they do in decibels. */
static TcNode *logarithm(const Truth *truth, TcNode *loss) {
  return truth->stage->plain_losses ? loss : tc_map(TC_LOG, loss, 1, 1e-5F, NULL);
}

/* One less the mean Dice of the structures, over the whole sample. */
static TcNode *dice_loss(TcNode *shares, TcNode *labels) {
  const float smoothing = 10; /* pixels */
  TcNode *overlap = tc_sum(tc_times(shares, labels), TC_PIXELS | TC_FRAMES);
  TcNode *sizes = tc_map(TC_PLUS, tc_sum(shares, TC_PIXELS | TC_FRAMES), 1, smoothing,
                         tc_sum(labels, TC_PIXELS | TC_FRAMES));
  TcNode *dice = tc_channels(tc_map(TC_OVER, overlap, 2, smoothing, sizes), 1, TC_N_LABELS - 1);
  return tc_map(TC_AFFINE, tc_mean(dice, TC_CHANNELS), -1, 1, NULL);
}

/* Cross-entropy plus Dice, over the pixels that have a label. */
static TcNode *label_loss(const Truth *truth, TcNode *shares, TcNode *labels) {
  TcNode *known = tc_sum(labels, TC_CHANNELS);
  TcNode *surprise = tc_sum(tc_times(tc_map(TC_LOG, shares, 1, 1e-7F, NULL), labels), TC_ALL_AXES);
  TcNode *count = tc_map(TC_AFFINE, tc_sum(known, TC_ALL_AXES), 1, 1, NULL);
  TcNode *entropy = tc_map(TC_OVER, surprise, -1, 0, count);
  return truth->stage->plain_losses
             ? entropy
             : tc_add(entropy, 1, dice_loss(tc_times(shares, known), labels));
}

static TcNode *registration_loss(const Truth *truth, const TcTransform *motion) {
  TcNode *warped = tc_warp(truth->cine, tc_refine(motion->to_frame, TC_MOTION_STEP));
  TcNode *template = tc_mean(warped, TC_FRAMES);
  TcNode *returned = tc_warp(template, tc_refine(motion->to_template, TC_MOTION_STEP));
  TcNode *change = tc_add(tc_roll(motion->velocity, 1), -1, motion->velocity);
  TcPart sum[] = {
      tc_part(mean_square(tc_add(warped, -1, template)), 1, 0, TC_PLAIN),
      tc_part(mean_square(tc_add(truth->cine, -1, returned)), 1, 0, TC_PLAIN),
      tc_part(mean_square(tc_differences(motion->velocity)), 4 * truth->stage->smoothness, 0,
              TC_PLAIN),
      tc_part(mean_square(change), 2 * truth->stage->temporal_smoothness, 0, TC_PLAIN),
  };
  return logarithm(truth, tc_mix(sum, G_N_ELEMENTS(sum), (TcParams){0}));
}

static TcNode *at_phase(const Truth *truth, TcNode *field, int phase) {
  return tc_sum(tc_times(field, truth->phase[phase]), TC_FRAMES);
}

/* The labels of a phase, on the frames whose fields to the template are given. */
static TcNode *carry(const Truth *truth, const TcTransform *motion, int phase,
                     TcNode *to_template) {
  TcNode *field = tc_compose(to_template, at_phase(truth, motion->to_frame, phase));
  return tc_warp(truth->anatomy[phase], tc_refine(field, TC_MOTION_STEP));
}

static TcNode *carried_loss(const Truth *truth, const TcTransform *motion) {
  TcNode *losses[2];
  for (int phase = 0; phase < 2; phase++) {
    TcNode *carried = carry(truth, motion, 1 - phase, at_phase(truth, motion->to_template, phase));
    losses[phase] = dice_loss(carried, truth->anatomy[phase]);
  }
  return tc_map(TC_AFFINE, tc_add(losses[0], 1, losses[1]), 0.5F, 0, NULL);
}

static TcNode *onto_box(const Truth *truth, TcNode *labels) {
  return tc_constant(tc_times(tc_warp(labels, truth->box), truth->inside));
}

static void add_box_labels(Truth *truth, const TcTransform *last) {
  TcNode *drawn = tc_add(tc_times(truth->anatomy[0], truth->phase[0]), 1,
                         tc_times(truth->anatomy[1], truth->phase[1]));
  truth->labels = onto_box(truth, drawn);
  /* The paper sums a loss for each of the two; cross-entropy with their mean is the same. */
  TcNode *carried =
      tc_add(carry(truth, last, 0, last->to_template), 1, carry(truth, last, 1, last->to_template));
  truth->pseudo_labels = onto_box(truth, tc_map(TC_AFFINE, carried, 0.5F, 0, NULL));
}

/* A network that is trained through the polishing learns to undo it. */
static gboolean find_motion(const Truth *truth, int iteration, TcTransform *motion) {
  g_assert(truth->cine);
  TcShape cine = truth->cine->shape,
          shape = {cine.t, cine.y / TC_MOTION_STEP, cine.x / TC_MOTION_STEP, 2};
  const char *prefix =
      tc_instance_has(truth->instance, "unpolished_velocity.%d", iteration) ? "unpolished_" : "";
  motion->velocity = tc_instance_expect(truth->instance, shape, "%svelocity.%d", prefix, iteration);
  motion->to_frame = tc_instance_expect(truth->instance, shape, "%sto_frame.%d", prefix, iteration);
  motion->to_template =
      tc_instance_expect(truth->instance, shape, "%sto_template.%d", prefix, iteration);
  return motion->velocity && motion->to_frame && motion->to_template;
}

/* Samples come in every orientation, so a second look would only double the cost. */
static TcNode *find_shares(const Truth *truth, TcShape shape, int iteration) {
  if (truth->stage->task == TC_TASK_LOCATE)
    return tc_instance_expect(truth->instance, shape, "heart");
  const char *prefix =
      tc_instance_has(truth->instance, "unmirrored_masks.%d", iteration) ? "unmirrored_" : "";
  return tc_instance_expect(truth->instance, shape, "%smasks.%d", prefix, iteration);
}

static TcNode *image_loss(const Truth *truth, TcNode *wanted, const char *name, int iteration) {
  g_assert(wanted); /* a recipe gives a stage only the losses of its task */
  TcNode *images = tc_instance_expect(truth->instance, wanted->shape, "%s.%d", name, iteration);
  return images ? logarithm(truth, mean_square(tc_add(images, -1, wanted))) : NULL;
}

/* Left alone, an early iteration overshoots for the sake of the later ones. */
static TcNode *setback_loss(const Truth *truth, int iterations) {
  const float least_gain = 0.04F; /* about 0.2 dB */
  TcNode *before = image_loss(truth, truth->cine, "magnitude", 0), *sum = NULL;
  for (int i = 1; i <= iterations; i++) {
    TcNode *now = image_loss(truth, truth->cine, "magnitude", i);
    if (!before || !now)
      return NULL;
    TcNode *short_by = tc_map(TC_PLUS, tc_constant(before), -1, least_gain, now);
    TcNode *setback = tc_map(TC_RELU_SLOPE, short_by, 1, 0, tc_constant(short_by));
    sum = sum ? tc_add(sum, 1, setback) : setback;
    before = now;
  }
  return sum;
}

/* `before` is this loss at the iteration before, or NULL. */
static TcNode *loss_of(const Truth *truth, TcLoss loss, int iteration, TcNode *before) {
  if (loss == TC_LOSS_RECONSTRUCTION)
    return image_loss(truth, truth->truth, "images", iteration);
  if (loss == TC_LOSS_MAGNITUDE)
    return image_loss(truth, truth->cine, "magnitude", iteration);
  if (loss == TC_LOSS_SETBACK)
    return setback_loss(truth, iteration);
  if (loss == TC_LOSS_LABELS || loss == TC_LOSS_PSEUDO_LABELS) {
    TcNode *labels = loss == TC_LOSS_LABELS ? truth->labels : truth->pseudo_labels;
    g_assert(labels);
    TcNode *shares = find_shares(truth, labels->shape, iteration);
    return shares ? label_loss(truth, shares, labels) : NULL;
  }
  TcTransform motion;
  if (!find_motion(truth, iteration, &motion))
    return NULL;
  if (before && tc_instance_get(truth->instance, "velocity.%d", iteration - 1) == motion.velocity)
    return before;
  return loss == TC_LOSS_REGISTRATION ? registration_loss(truth, &motion)
                                      : carried_loss(truth, &motion);
}

static gboolean find_truth(Truth *truth, int iterations) {
  TcInstance *instance = truth->instance;
  const TcTrainingStage *stage = truth->stage;
  if (stage->task < TC_TASK_TRACK) {
    truth->labels = tc_instance_get(instance, "labels");
    return TRUE;
  }
  truth->cine = tc_instance_get(instance, "cine");
  truth->truth = stage->task == TC_TASK_CASCADE ? tc_instance_get(instance, "truth") : NULL;
  for (int phase = 0; phase < 2; phase++) {
    truth->anatomy[phase] = tc_instance_get(instance, "anatomy.%d", phase);
    truth->phase[phase] = tc_instance_get(instance, "phase.%d", phase);
  }
  if (!tc_stage_uses_masks(stage))
    return TRUE;
  TcTransform last;
  truth->box = tc_instance_get(instance, "box");
  truth->inside = tc_channels(tc_instance_get(instance, "context"), 2, 1);
  if (!find_motion(truth, iterations, &last))
    return FALSE;
  add_box_labels(truth, &last);
  return TRUE;
}

/* The iterations, from `*first` to `*last`, at which a loss tells something new. */
static void span_of(const TcTrainingStage *stage, TcLoss loss, int iterations, int *first,
                    int *last) {
  gboolean of_masks = loss == TC_LOSS_LABELS || loss == TC_LOSS_PSEUDO_LABELS;
  /* Fully sampled images, and so their masks, are the same at every iteration. */
  *first = (of_masks && stage->task != TC_TASK_CASCADE) || loss == TC_LOSS_SETBACK ? iterations : 1;
  /* The last iteration's motion may rest on its masks. */
  *last = tc_loss_is_of_images(loss) || of_masks || tc_stage_uses_masks(stage)
              ? iterations
              : MAX(iterations - 1, 1);
}

gboolean tc_losses_add(TcInstance *instance, const TcTrainingStage *stage, int iterations,
                       TcLosses *losses, GError **error) {
  *losses = (TcLosses){0};
  Truth truth = {.instance = instance, .stage = stage};
  g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(TcPart));
  if (!find_truth(&truth, iterations))
    return tc_instance_check(instance, error);
  for (TcLoss loss = 0; loss < TC_N_LOSSES; loss++) {
    int first, last;
    span_of(stage, loss, iterations, &first, &last);
    first = stage->earlier_share > 0 ? first : last;
    for (int i = first; i <= last && stage->losses[loss] > 0; i++) {
      if (!(losses->last[loss] = loss_of(&truth, loss, i, losses->last[loss])))
        return tc_instance_check(instance, error);
      TcPart part = tc_part(losses->last[loss],
                            stage->losses[loss] * pow(stage->earlier_share, last - i), 0, TC_PLAIN);
      g_array_append_val(parts, part);
    }
  }
  losses->total = tc_mix(&g_array_index(parts, TcPart, 0), parts->len, (TcParams){0});
  return TRUE;
}
