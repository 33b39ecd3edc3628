#include "cli/tc-cli.h"
#include "study/tc-review.h"

#include <glib/gi18n.h>

static gboolean run(GOptionContext *context, GStrv *arguments, GError **error) {
  g_autofree char *reviewer = NULL, *comment = NULL;
  gboolean reopen = FALSE;
  /* Taken as bytes, since plain strings are refused in the C locale unless they are ASCII. */
  const GOptionEntry entries[] = {
      {"by", 0, 0, G_OPTION_ARG_FILENAME, &reviewer,
       N_("Who approves; by default the user who is logged in"), N_("NAME")},
      {"flag", 0, 0, G_OPTION_ARG_FILENAME, &comment, N_("Flag the study instead, with a comment"),
       N_("COMMENT")},
      {"withdraw", 0, 0, G_OPTION_ARG_NONE, &reopen, N_("Take away the approval or the flag"),
       NULL},
      G_OPTION_ENTRY_NULL,
  };
  if (!tc_cli_parse(context, entries, arguments, 1, 1, error))
    return FALSE;
  if ((reviewer != NULL) + (comment != NULL) + reopen > 1)
    return tc_cli_misuse(error, _("These options cannot be used together"));
  if (reviewer && !*g_strstrip(reviewer))
    return tc_cli_misuse(error, _("--by needs a name"));
  g_autoptr(TcStudy) study = tc_study_open((*arguments)[0], TC_STUDY_WRITE, error);
  if (!study)
    return FALSE;
  gboolean recorded = reopen    ? tc_study_reopen(study, error)
                      : comment ? tc_study_flag(study, comment, error)
                                : tc_study_approve(study, reviewer, error);
  if (!recorded || !tc_study_close(study, error))
    return FALSE;
  g_autoptr(TcReview) review = tc_study_get_review(study);
  g_print("status %s\n", tc_status_to_string(review->status));
  if (review->approved_by)
    g_print("approved_by %s\napproved_at %s\n", review->approved_by, review->approved_at);
  return TRUE;
}

const TcCommand tc_command_approve = {
    .name = "approve",
    .arguments = N_("STUDY.h5"),
    .summary = N_("Approve a study’s ED and ES masks, or flag it"),
    .example = "tricine approve study.h5",
    .run = run,
};
