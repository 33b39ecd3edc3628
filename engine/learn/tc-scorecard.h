/* How well a model does on one subject, or on average. docs/learning.md defines each score. */
#pragma once

#include <glib.h>

typedef enum {
  TC_SCORE_PSNR,
  TC_SCORE_SSIM,
  TC_SCORE_REGISTERED_PSNR,
  TC_SCORE_REGISTERED_SSIM,
  TC_SCORE_DICE,    /* the mean of the next three */
  TC_SCORE_DICE_RV, /* in the order of TcLabel */
  TC_SCORE_DICE_MYOCARDIUM,
  TC_SCORE_DICE_LV,
  TC_SCORE_CARRIED_DICE,
  TC_SCORE_HAUSDORFF,
  TC_SCORE_FOLDED,
  TC_SCORE_JACOBIAN_MEAN,
  TC_SCORE_JACOBIAN_SPREAD,
  TC_SCORE_LV_EF_ERROR,
  TC_SCORE_RV_EF_ERROR,
  TC_SCORE_MYOCARDIUM_BIAS,
  TC_SCORE_ES_DICE,
  TC_SCORE_VIEW_SHARED_PSNR,
  TC_N_SCORES,
} TcScore;

/* NAN where unknown. */
typedef struct {
  double values[TC_N_SCORES];
} TcScorecard;

/* Its column in a CSV file. */
const char *tc_score_get_key(TcScore score);

/* For people: its translated name with the unit, and a value of it, or a dash if that is NAN. */
const char *tc_score_get_title(TcScore score);
char *tc_score_format(TcScore score, double value);

/* Lines of text with a column for each card, and a row for each score that any of them knows. */
char *tc_scorecards_format(const char *const *headings, const TcScorecard *cards);

/* Gathers means, each over the values that are known. TcTally tally = {0}; */
typedef struct {
  double sums[TC_N_SCORES];
  int counts[TC_N_SCORES];
} TcTally;

void tc_tally_add(TcTally *tally, TcScore score, double value);
void tc_tally_add_all(TcTally *tally, const TcScorecard *card);
TcScorecard tc_tally_get_means(const TcTally *tally);
