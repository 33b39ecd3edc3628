#include "base/tc-error.h"
#include "cli/tc-cli.h"
#include "edit/tc-edit.h"

#include <glib/gi18n.h>

#define NOT_GIVEN G_MININT

typedef struct {
  char *import;
  int frame, ed, es; /* from 1 */
  gboolean restore, spread, undo, redo;
} Request;

/* How many of editing, undoing and redoing are asked for. */
static int count_actions(const Request *request) {
  gboolean edits = request->import || request->restore || request->spread ||
                   request->ed != NOT_GIVEN || request->es != NOT_GIVEN;
  return edits + request->undo + request->redo;
}

static gboolean check_request(const Request *request, GError **error) {
  if (count_actions(request) > 1 || (request->import && request->restore))
    return tc_cli_misuse(error, _("These options cannot be used together"));
  if (request->import && request->frame == NOT_GIVEN)
    return tc_cli_misuse(error, _("--import needs --frame, the frame that the mask belongs to"));
  if (request->frame != NOT_GIVEN && !request->import && !request->restore)
    return tc_cli_misuse(error, _("--frame goes with --import or --restore"));
  return TRUE;
}

/* All are checked before the first edit, so that a refusal changes nothing. */
static gboolean check_frames(const Request *request, int count, GError **error) {
  const int frames[] = {request->frame, request->ed, request->es};
  for (gsize i = 0; i < G_N_ELEMENTS(frames); i++)
    if (frames[i] != NOT_GIVEN && (frames[i] < 1 || frames[i] > count))
      return tc_fail(error, TC_ERROR_INVALID, _("The frame must be from 1 to %d"), count);
  return TRUE;
}

static gboolean edit(TcStudy *study, const Request *request, GError **error) {
  if (!check_frames(request, tc_study_get_info(study)->geometry.frames, error))
    return FALSE;
  if (request->undo || request->redo)
    return (request->undo ? tc_study_undo : tc_study_redo)(study, NULL, error);
  int frame = request->frame == NOT_GIVEN ? TC_EVERY : request->frame - 1;
  TcChoices choices = tc_study_get_choices(study);
  choices.phases.ed = request->ed == NOT_GIVEN ? choices.phases.ed : request->ed - 1;
  choices.phases.es = request->es == NOT_GIVEN ? choices.phases.es : request->es - 1;
  return (!request->import || tc_edit_import(study, request->import, frame, error)) &&
         (!request->restore || tc_edit_restore(study, TC_EVERY, frame, error)) &&
         tc_study_choose(study, &choices, error) &&
         (!request->spread || tc_edit_spread(study, TC_EVERY, error));
}

/* A row for each slice and a letter for each frame. */
static void print_kinds(const TcReview *review) {
  static const char letters[TC_N_MASK_KINDS] = {'.', '~', 'C', 'K'};
  g_print("status %s\n", tc_status_to_string(review->status));
  if (review->choices.phases.ed >= 0)
    g_print("ed_frame %d\n", review->choices.phases.ed + 1);
  if (review->choices.phases.es >= 0)
    g_print("es_frame %d\n", review->choices.phases.es + 1);
  for (int slice = 0; slice < review->kinds->dims[0]; slice++) {
    g_print("slice %2d ", slice + 1);
    for (int frame = 0; frame < review->kinds->dims[1]; frame++)
      g_print("%c", letters[tc_review_get_kind(review, slice, frame)]);
    g_print("\n");
  }
}

static gboolean run(GOptionContext *context, GStrv *arguments, GError **error) {
  g_autofree char *import = NULL;
  Request request = {.frame = NOT_GIVEN, .ed = NOT_GIVEN, .es = NOT_GIVEN};
  const GOptionEntry entries[] = {
      {"import", 0, 0, G_OPTION_ARG_FILENAME, &import,
       N_("Take one frame’s masks from a NIfTI file: 1 RV, 2 myocardium, 3 LV"), N_("MASK.nii.gz")},
      {"frame", 0, 0, G_OPTION_ARG_INT, &request.frame, N_("The frame to import or restore"), "N"},
      {"restore", 0, 0, G_OPTION_ARG_NONE, &request.restore,
       N_("Go back to the prediction, in one frame or in all"), NULL},
      {"ed", 0, 0, G_OPTION_ARG_INT, &request.ed, N_("Choose the ED frame"), "N"},
      {"es", 0, 0, G_OPTION_ARG_INT, &request.es, N_("Choose the ES frame"), "N"},
      {"spread", 0, 0, G_OPTION_ARG_NONE, &request.spread,
       N_("Carry the corrections to the other frames"), NULL},
      {"undo", 0, 0, G_OPTION_ARG_NONE, &request.undo, N_("Take back the last step"), NULL},
      {"redo", 0, 0, G_OPTION_ARG_NONE, &request.redo, N_("Do an undone step again"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  if (!tc_cli_parse(context, entries, arguments, 1, 1, error))
    return FALSE;
  request.import = import;
  if (!check_request(&request, error))
    return FALSE;
  g_autoptr(TcStudy) study = tc_study_open(
      (*arguments)[0], count_actions(&request) ? TC_STUDY_WRITE : TC_STUDY_READ, error);
  if (!study || !edit(study, &request, error) || !tc_study_close(study, error))
    return FALSE;
  g_autoptr(TcReview) review = tc_study_get_review(study);
  print_kinds(review);
  return TRUE;
}

const TcCommand tc_command_labels = {
    .name = "labels",
    .arguments = N_("STUDY.h5"),
    .summary = N_("Import, spread or undo corrections, and list them"),
    .example = "tricine labels study.h5 --import mask.nii.gz --frame 1",
    .run = run,
};
