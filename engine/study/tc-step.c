#include "study/tc-step.h"

#include "base/tc-error.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
  CHILD_TIME,
  CHILD_ACTION,
  CHILD_BEFORE,
  CHILD_AFTER,
  CHILD_DIFFERENCES,
};

typedef struct {
  int slice, frame;
  guint8 before, after;
  const guint32 *runs; /* borrowed from the step */
  gsize count;
} Difference;

static GVariant *choices_to_variant(const TcChoices *choices) {
  return g_variant_new(TC_CHOICES_TYPE, choices->phases.ed, choices->phases.es,
                       choices->landmarks.anterior_deg, choices->landmarks.inferior_deg,
                       choices->landmarks.base, choices->sex, choices->height_cm,
                       choices->weight_kg, choices->heart_rate_bpm);
}

static TcChoices get_choices(GVariant *step, gsize child) {
  TcChoices choices;
  guint8 base, sex;
  g_variant_get_child(step, child, TC_CHOICES_TYPE, &choices.phases.ed, &choices.phases.es,
                      &choices.landmarks.anterior_deg, &choices.landmarks.inferior_deg, &base, &sex,
                      &choices.height_cm, &choices.weight_kg, &choices.heart_rate_bpm);
  choices.landmarks.base = base;
  choices.sex = sex;
  return choices;
}

static gboolean is_positive_or_unknown(double value) {
  return isnan(value) || (isfinite(value) && value > 0);
}

gboolean tc_choices_check(const TcChoices *choices, const TcGeometry *geometry, GError **error) {
  const TcPhases *phases = &choices->phases;
  if (MIN(phases->ed, phases->es) < -1 || MAX(phases->ed, phases->es) >= geometry->frames)
    return tc_fail(error, TC_ERROR_INVALID, _("ED and ES must be frames from 1 to %d"),
                   geometry->frames);
  if (!is_positive_or_unknown(choices->height_cm) || !is_positive_or_unknown(choices->weight_kg) ||
      !is_positive_or_unknown(choices->heart_rate_bpm))
    return tc_fail(error, TC_ERROR_INVALID, _("Height, weight and heart rate must be above zero"));
  if (isinf(choices->landmarks.anterior_deg) || isinf(choices->landmarks.inferior_deg) ||
      choices->landmarks.base > TC_BASE_LAST || choices->sex > TC_SEX_MALE)
    return tc_fail(error, TC_ERROR_INVALID, _("A choice is out of range"));
  return TRUE;
}

/* Either mask may be NULL for zeros. The last run is left out if it is of zeros. */
static GArray *encode_runs(const guint8 *before, const guint8 *after, gsize pixels) {
  GArray *runs = g_array_new(FALSE, FALSE, sizeof(guint32));
  guint32 run = 0;
  for (gsize i = 0; i < pixels; i++) {
    guint32 value = ((before ? before[i] : 0) ^ (after ? after[i] : 0)) & 3;
    if (value != (run & 3)) {
      g_array_append_val(runs, run);
      run = value;
    }
    run += 4;
  }
  if (run & 3)
    g_array_append_val(runs, run);
  return runs;
}

static GVariant *new_difference(const TcMaskChange *change, const TcGeometry *geometry,
                                const TcCorrections *corrections) {
  const TcArray *masks = corrections->masks[change->slice];
  guint8 kind = corrections->kinds->u8[change->slice * geometry->frames + change->frame];
  g_autoptr(GArray) runs = encode_runs(masks ? tc_array_at(masks, change->frame) : NULL,
                                       change->kind == TC_MASK_PREDICTED ? NULL : change->labels,
                                       (gsize)geometry->nx * geometry->ny);
  if (runs->len == 0 && kind == change->kind)
    return NULL;
  return g_variant_new(
      "(iiyy@au)", change->slice, change->frame, kind, change->kind,
      g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, runs->data, runs->len, sizeof(guint32)));
}

GVariant *tc_step_new(TcAction action, const TcChoices *before, const TcChoices *after,
                      const TcGeometry *geometry, const TcCorrections *corrections,
                      const TcMaskChange *changes, int count) {
  g_auto(GVariantBuilder) differences =
      G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" TC_MASK_DIFFERENCE_TYPE));
  g_autoptr(GVariant) old = g_variant_ref_sink(choices_to_variant(before));
  g_autoptr(GVariant) new = g_variant_ref_sink(choices_to_variant(after));
  gboolean differs = !g_variant_equal(old, new);
  for (int i = 0; i < count; i++) {
    GVariant *difference = new_difference(&changes[i], geometry, corrections);
    if (difference)
      g_variant_builder_add_value(&differences, difference);
    differs |= difference != NULL;
  }
  if (!differs)
    return NULL;
  return g_variant_new("(xy@r@r@a*)", g_get_real_time() / G_USEC_PER_SEC, action, old, new,
                       g_variant_builder_end(&differences));
}

static GArray *get_differences(GVariant *step) {
  /* Once a variant is serialised, its children point into it and need not be kept. */
  g_variant_get_data(step);
  g_autoptr(GVariant) list = g_variant_get_child_value(step, CHILD_DIFFERENCES);
  GArray *differences = g_array_new(FALSE, FALSE, sizeof(Difference));
  for (gsize i = 0; i < g_variant_n_children(list); i++) {
    Difference difference;
    g_autoptr(GVariant) runs = NULL;
    g_variant_get_child(list, i, "(iiyy@au)", &difference.slice, &difference.frame,
                        &difference.before, &difference.after, &runs);
    difference.runs = g_variant_get_fixed_array(runs, &difference.count, sizeof(guint32));
    g_array_append_val(differences, difference);
  }
  return differences;
}

static gboolean difference_is_sound(const Difference *difference, const TcGeometry *geometry) {
  guint64 pixels = 0;
  for (gsize i = 0; i < difference->count; i++)
    pixels += difference->runs[i] / 4;
  return difference->slice >= 0 && difference->slice < geometry->slices && difference->frame >= 0 &&
         difference->frame < geometry->frames && difference->before < TC_N_MASK_KINDS &&
         difference->after < TC_N_MASK_KINDS && pixels <= (guint64)geometry->nx * geometry->ny;
}

gboolean tc_step_is_sound(GVariant *step, const TcGeometry *geometry) {
  if (!g_variant_is_of_type(step, G_VARIANT_TYPE(TC_STEP_TYPE)))
    return FALSE;
  g_autoptr(GArray) differences = get_differences(step);
  for (guint i = 0; i < differences->len; i++)
    if (!difference_is_sound(&g_array_index(differences, Difference, i), geometry))
      return FALSE;
  TcChoices before = get_choices(step, CHILD_BEFORE), after = get_choices(step, CHILD_AFTER);
  return tc_step_describe(step).action < TC_N_ACTIONS &&
         tc_choices_check(&before, geometry, NULL) && tc_choices_check(&after, geometry, NULL);
}

static void apply_runs(const Difference *difference, guint8 *mask) {
  for (gsize i = 0; i < difference->count; i++) {
    guint32 length = difference->runs[i] / 4, value = difference->runs[i] & 3;
    for (guint32 pixel = 0; value && pixel < length; pixel++)
      mask[pixel] ^= value;
    mask += length;
  }
}

/* Others may be reading the old array. */
static void replace_with_copy(TcArray **array) {
  g_autoptr(TcArray) old = *array;
  *array = tc_array_copy(old);
}

void tc_step_apply(GVariant *step, gboolean forward, const TcGeometry *geometry,
                   TcCorrections *corrections, TcChoices *choices) {
  if (tc_step_describe(step).action == TC_ACTION_CHOOSE)
    *choices = get_choices(step, forward ? CHILD_AFTER : CHILD_BEFORE);
  replace_with_copy(&corrections->kinds);
  g_autoptr(GArray) differences = get_differences(step);
  int copied_slice = -1;
  for (guint i = 0; i < differences->len; i++) {
    const Difference *difference = &g_array_index(differences, Difference, i);
    TcArray **masks = &corrections->masks[difference->slice];
    if (!*masks)
      *masks = tc_array_new(TC_U8, geometry->frames, geometry->ny, geometry->nx);
    else if (difference->slice != copied_slice)
      replace_with_copy(masks);
    copied_slice = difference->slice;
    apply_runs(difference, tc_array_at(*masks, difference->frame));
    corrections->kinds->u8[difference->slice * geometry->frames + difference->frame] =
        forward ? difference->after : difference->before;
  }
}

TcStep tc_step_describe(GVariant *step) {
  guint8 action;
  g_variant_get_child(step, CHILD_ACTION, "y", &action);
  TcStep description = {action, -1, -1};
  g_autoptr(GVariant) differences = g_variant_get_child_value(step, CHILD_DIFFERENCES);
  if (g_variant_n_children(differences) > 0)
    g_variant_get_child(differences, 0, "(iiyy@au)", &description.slice, &description.frame, NULL,
                        NULL, NULL);
  return description;
}
