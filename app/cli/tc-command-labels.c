#include "base/tc-error.h"
#include "cli/tc-cli.h"
#include "edit/tc-edit.h"
#include "io/tc-text.h"

#include <glib/gi18n.h>
#include <math.h>

#define NOT_GIVEN G_MININT

typedef struct {
  char *import, *sex, *insertions;
  int frame, ed, es;                           /* from 1 */
  double height_cm, weight_kg, heart_rate_bpm; /* NAN where not given */
  gboolean restore, spread, undo, redo;
} Request;

static void request_clear(Request *request) {
  g_free(request->import);
  g_free(request->sex);
  g_free(request->insertions);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

/* How many of editing, undoing and redoing are asked for. */
static int count_actions(const Request *request) {
  gboolean edits = request->import || request->restore || request->spread ||
                   request->ed != NOT_GIVEN || request->es != NOT_GIVEN || request->sex ||
                   request->insertions || !isnan(request->height_cm) ||
                   !isnan(request->weight_kg) || !isnan(request->heart_rate_bpm);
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

static gboolean check_frames(const Request *request, int count, GError **error) {
  const int frames[] = {request->frame, request->ed, request->es};
  for (gsize i = 0; i < G_N_ELEMENTS(frames); i++)
    if (frames[i] != NOT_GIVEN && (frames[i] < 1 || frames[i] > count))
      return tc_fail(error, TC_ERROR_INVALID, _("The frame must be from 1 to %d"), count);
  return TRUE;
}

static gboolean parse_sex(const char *text, TcSex *sex, GError **error) {
  static const char *const names[] = {
      [TC_SEX_UNKNOWN] = "unknown", [TC_SEX_FEMALE] = "female", [TC_SEX_MALE] = "male"};
  for (*sex = 0; *sex < G_N_ELEMENTS(names); ++*sex)
    if (g_ascii_strcasecmp(text, names[*sex]) == 0)
      return TRUE;
  return tc_cli_misuse(error, _("--sex takes female, male or unknown, and not “%s”"), text);
}

static gboolean parse_insertions(const char *text, TcLandmarks *landmarks, GError **error) {
  g_auto(GStrv) parts = g_strsplit(text, ",", -1);
  if (g_strv_length(parts) == 2) {
    landmarks->anterior_deg = tc_text_to_number(g_strstrip(parts[0]));
    landmarks->inferior_deg = tc_text_to_number(g_strstrip(parts[1]));
    if (isfinite(landmarks->anterior_deg + landmarks->inferior_deg))
      return TRUE;
  }
  return tc_cli_misuse(error, _("--insertions takes two angles, such as 250,130, and not “%s”"),
                       text);
}

static double given_or(double given, double present) {
  return isnan(given) ? present : given;
}

static gboolean revise_choices(TcChoices *choices, const Request *request, GError **error) {
  choices->phases.ed = request->ed == NOT_GIVEN ? choices->phases.ed : request->ed - 1;
  choices->phases.es = request->es == NOT_GIVEN ? choices->phases.es : request->es - 1;
  choices->height_cm = given_or(request->height_cm, choices->height_cm);
  choices->weight_kg = given_or(request->weight_kg, choices->weight_kg);
  choices->heart_rate_bpm = given_or(request->heart_rate_bpm, choices->heart_rate_bpm);
  return (!request->sex || parse_sex(request->sex, &choices->sex, error)) &&
         (!request->insertions ||
          parse_insertions(request->insertions, &choices->landmarks, error));
}

/* What can be refused comes before the first step, so that a refusal changes nothing. */
static gboolean edit(TcStudy *study, const Request *request, GError **error) {
  if (request->undo || request->redo)
    return (request->undo ? tc_study_undo : tc_study_redo)(study, NULL, error);
  TcChoices choices = tc_study_get_choices(study);
  if (!check_frames(request, tc_study_get_info(study)->geometry.frames, error) ||
      !revise_choices(&choices, request, error) || !tc_study_check_choices(study, &choices, error))
    return FALSE;
  int frame = request->frame == NOT_GIVEN ? TC_EVERY : request->frame - 1;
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
  g_auto(Request) request = {.frame = NOT_GIVEN,
                             .ed = NOT_GIVEN,
                             .es = NOT_GIVEN,
                             .height_cm = NAN,
                             .weight_kg = NAN,
                             .heart_rate_bpm = NAN};
  const GOptionEntry entries[] = {
      {"import", 0, 0, G_OPTION_ARG_FILENAME, &request.import,
       N_("Take one frame’s masks from a NIfTI file: 1 RV, 2 myocardium, 3 LV"), N_("MASK.nii.gz")},
      {"frame", 0, 0, G_OPTION_ARG_INT, &request.frame, N_("The frame to import or restore"), "N"},
      {"restore", 0, 0, G_OPTION_ARG_NONE, &request.restore,
       N_("Go back to the prediction, in one frame or in all"), NULL},
      {"ed", 0, 0, G_OPTION_ARG_INT, &request.ed, N_("Choose the ED frame"), "N"},
      {"es", 0, 0, G_OPTION_ARG_INT, &request.es, N_("Choose the ES frame"), "N"},
      {"spread", 0, 0, G_OPTION_ARG_NONE, &request.spread,
       N_("Carry the corrections to the other frames"), NULL},
      {"insertions", 0, 0, G_OPTION_ARG_STRING, &request.insertions,
       N_("Set the directions of the RV insertion points, in degrees from x towards y"),
       N_("ANTERIOR,INFERIOR")},
      {"height", 0, 0, G_OPTION_ARG_DOUBLE, &request.height_cm, N_("Set the patient’s height"),
       "CM"},
      {"weight", 0, 0, G_OPTION_ARG_DOUBLE, &request.weight_kg, N_("Set the patient’s weight"),
       "KG"},
      {"heart-rate", 0, 0, G_OPTION_ARG_DOUBLE, &request.heart_rate_bpm,
       N_("Set the heart rate, in beats a minute"), "N"},
      {"sex", 0, 0, G_OPTION_ARG_STRING, &request.sex, N_("Set the patient’s sex"),
       "female|male|unknown"},
      {"undo", 0, 0, G_OPTION_ARG_NONE, &request.undo, N_("Take back the last step"), NULL},
      {"redo", 0, 0, G_OPTION_ARG_NONE, &request.redo, N_("Do an undone step again"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  if (!tc_cli_parse(context, entries, arguments, 1, 1, error) || !check_request(&request, error))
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
    .summary = N_("Change a study’s masks and choices, and list its corrections"),
    .example = "tricine labels study.h5 --import mask.nii.gz --frame 1",
    .run = run,
};
