#include "measure/tc-checks.h"

#include <glib/gi18n.h>

static const struct {
  const char *key, *message;
} checks[TC_N_CHECKS] = {
    [TC_CHECK_NO_HEART] = {"no_heart", N_("No left ventricle was found.")},
    [TC_CHECK_UNFAMILIAR] =
        {"unfamiliar",
         N_("The input is unlike the short-axis cines that the model was trained on.")},
    [TC_CHECK_PARTIAL_STACK] = {"partial_stack", N_("The slices cover only part of the LV, so the "
                                                    "values are not those of the whole heart.")},
    [TC_CHECK_PHASES] = {"phases", N_("The LV is no larger at ED than at ES.")},
    [TC_CHECK_GAP] = {"gap", N_("A structure is missing between slices that have it.")},
    [TC_CHECK_SHIFT] =
        {"shift",
         N_("The LV is out of line with the other slices, as after a different breath-hold.")},
    [TC_CHECK_BROKEN_RING] = {"broken_ring",
                              N_("The ring of myocardium is broken below the base.")},
    [TC_CHECK_ISLAND] = {"island", N_("A mask has a stray island or a hole.")},
    [TC_CHECK_JUMP] = {"jump", N_("The LV volume jumps between frames.")},
    [TC_CHECK_FOLD] = {"fold", N_("The motion folds the myocardium, so its strain is unreliable.")},
    [TC_CHECK_LOW_CONFIDENCE] = {"low_confidence", N_("The model is unsure of its mask.")},
    [TC_CHECK_MASS] = {"mass", N_("The LV mass differs by more than 30% between ED and ES.")},
    [TC_CHECK_STROKE_VOLUME] = {"stroke_volume",
                                N_("The LV and RV stroke volumes differ by more than 30%.")},
};

const char *tc_check_key(TcCheck check) {
  return checks[check].key;
}

const char *tc_check_message(TcCheck check) {
  return _(checks[check].message);
}

char *tc_warning_describe(const TcWarning *warning) {
  const char *message = tc_check_message(warning->check);
  if (warning->slice < 0)
    return g_strdup(message);
  return g_strdup_printf(_("Slice %d, frame %d: %s"), warning->slice + 1, warning->frame + 1,
                         message);
}
