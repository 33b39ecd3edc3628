#include "learn/tc-scorecard.h"

#include "io/tc-text.h"
#include "measure/tc-quantity.h"

#include <glib/gi18n.h>
#include <math.h>

static const struct {
  const char *key, *title;
  int decimals;
} scores[TC_N_SCORES] = {
    [TC_SCORE_PSNR] = {"psnr_db", N_("PSNR (dB)"), 2},
    [TC_SCORE_SSIM] = {"ssim", N_("SSIM"), 3},
    [TC_SCORE_REGISTERED_PSNR] = {"registered_psnr_db", N_("Registered PSNR (dB)"), 2},
    [TC_SCORE_REGISTERED_SSIM] = {"registered_ssim", N_("Registered SSIM"), 3},
    [TC_SCORE_DICE] = {"dice", N_("Dice"), 3},
    [TC_SCORE_DICE_RV] = {"dice_rv", N_("Dice, RV"), 3},
    [TC_SCORE_DICE_MYOCARDIUM] = {"dice_myocardium", N_("Dice, myocardium"), 3},
    [TC_SCORE_DICE_LV] = {"dice_lv", N_("Dice, LV"), 3},
    [TC_SCORE_CARRIED_DICE] = {"carried_dice", N_("Dice, ED carried to ES"), 3},
    [TC_SCORE_HAUSDORFF] = {"hausdorff_mm", N_("Hausdorff distance (mm)"), 1},
    [TC_SCORE_FOLDED] = {"folded_percent", N_("Folded pixels (%)"), 3},
    [TC_SCORE_JACOBIAN_MEAN] = {"jacobian_mean", N_("Myocardial Jacobian, mean"), 3},
    [TC_SCORE_JACOBIAN_SPREAD] = {"jacobian_sd", N_("Myocardial Jacobian, SD"), 3},
    [TC_SCORE_LV_EF_ERROR] = {"lv_ef_error", N_("LV EF error (points)"), 1},
    [TC_SCORE_RV_EF_ERROR] = {"rv_ef_error", N_("RV EF error (points)"), 1},
    [TC_SCORE_MYOCARDIUM_BIAS] = {"myocardium_bias_percent", N_("Myocardial volume bias (%)"), 1},
    [TC_SCORE_ES_DICE] = {"dice_es", N_("Dice at ES"), 3},
    [TC_SCORE_VIEW_SHARED_PSNR] = {"view_shared_psnr_db", N_("PSNR of view sharing (dB)"), 2},
};

const char *tc_score_get_key(TcScore score) {
  return scores[score].key;
}

const char *tc_score_get_title(TcScore score) {
  return _(scores[score].title);
}

char *tc_score_format(TcScore score, double value) {
  return tc_number_format(value, scores[score].decimals);
}

static void append_title(GString *text, const char *title) {
  g_string_append_printf(text, "%s%*s", title, tc_text_padding(title, 28), "");
}

static void append_cell(GString *text, const char *cell) {
  g_string_append_printf(text, "%*s%s", tc_text_padding(cell, 8), "", cell);
}

char *tc_scorecards_format(const char *const *headings, const TcScorecard *cards) {
  GString *text = g_string_new(NULL);
  append_title(text, "");
  for (int column = 0; headings[column]; column++)
    append_cell(text, headings[column]);
  for (TcScore score = 0; score < TC_N_SCORES; score++) {
    gsize start = text->len;
    gboolean known = FALSE;
    append_title(g_string_append_c(text, '\n'), tc_score_get_title(score));
    for (int column = 0; headings[column]; column++) {
      g_autofree char *value = tc_score_format(score, cards[column].values[score]);
      append_cell(text, value);
      known |= !isnan(cards[column].values[score]);
    }
    if (!known)
      g_string_truncate(text, start);
  }
  return g_string_free(g_string_append_c(text, '\n'), FALSE);
}

void tc_tally_add(TcTally *tally, TcScore score, double value) {
  if (!isfinite(value))
    return;
  tally->sums[score] += value;
  tally->counts[score]++;
}

void tc_tally_add_all(TcTally *tally, const TcScorecard *card) {
  for (TcScore score = 0; score < TC_N_SCORES; score++)
    tc_tally_add(tally, score, card->values[score]);
}

TcScorecard tc_tally_get_means(const TcTally *tally) {
  TcScorecard means;
  for (TcScore score = 0; score < TC_N_SCORES; score++)
    means.values[score] = tally->counts[score] ? tally->sums[score] / tally->counts[score] : NAN;
  return means;
}
