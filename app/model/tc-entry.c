#include "model/tc-entry.h"

#include "model/tc-signal.h"

#include <glib/gi18n.h>
#include <math.h>

G_DEFINE_FINAL_TYPE(TcEntry, tc_entry, G_TYPE_OBJECT)

TcEntry *tc_entry_new(const TcRequest *request) {
  TcEntry *self = g_object_new(TC_TYPE_ENTRY, NULL);
  self->request = tc_request_copy(request);
  g_autofree char *title = tc_path_get_title(request->path);
  self->name = g_strjoin(" ", title, request->series, NULL);
  return self;
}

void tc_entry_set_state(TcEntry *self, TcEntryState state, const char *problem) {
  self->state = state;
  g_free(self->problem);
  self->problem = g_strdup(problem);
  g_signal_emit_by_name(self, "changed");
}

void tc_entry_set_study(TcEntry *self, const char *path, TcSummary *summary) {
  g_autofree char *old = self->path;
  self->path = g_strdup(path);
  tc_summary_free(self->summary);
  self->summary = summary;
  tc_entry_set_state(self, TC_ENTRY_READY, NULL);
}

gboolean tc_entry_is_for(TcEntry *self, TcDocument *document) {
  const TcRequest *request = document->request;
  if (self->path && document->path)
    return g_str_equal(self->path, document->path);
  if (!request->path || request->undersampling.acceleration > 0)
    return FALSE;
  return g_strcmp0(request->path, self->path) == 0 ||
         (g_str_equal(request->path, self->request->path) &&
          g_strcmp0(request->series, self->request->series) == 0);
}

void tc_entry_follow(TcEntry *self, TcDocument *document) {
  const TcStudyInfo *info = tc_study_get_info(document->study);
  const TcAnalysis *analysis = document->contents->analysis;
  TcSummary *summary = g_new(TcSummary, 1);
  *summary = (TcSummary){
      .computed = TRUE,
      .status = document->review->status,
      .lv_ef_percent =
          analysis ? analysis->measurements.values[TC_LV_EF] : self->summary->lv_ef_percent,
      .warnings = analysis ? (int)analysis->warnings->len : self->summary->warnings,
      .flag_comment = g_strdup(document->review->flag_comment),
      .patient_name = g_strdup(info->patient.name),
      .patient_id = g_strdup(info->patient.id),
      .study_date = g_strdup(info->patient.study_date),
      .created = g_strdup(info->created),
  };
  tc_entry_set_study(self, document->path, summary);
}

const char *tc_entry_get_title(TcEntry *self) {
  const TcSummary *summary = self->summary;
  return summary->patient_name ? summary->patient_name
         : summary->patient_id ? summary->patient_id
                               : self->name;
}

const char *tc_status_describe(TcStatus status) {
  static const char *const names[] = {N_("Predicted"), N_("Edited"), N_("Flagged"), N_("Approved")};
  return _(names[status]);
}

const char *tc_entry_describe_state(TcEntry *self) {
  static const char *const names[] = {N_("Reading…"), N_("Waiting"), N_("Computing…"), NULL,
                                      N_("Failed")};
  return self->state == TC_ENTRY_READY ? tc_status_describe(self->summary->status)
                                       : _(names[self->state]);
}

/* Lower comes first. */
static double get_rank(TcEntry *self, TcOrder order) {
  const TcSummary *summary = self->summary;
  if (order == TC_ORDER_NAME || order == TC_ORDER_DATE)
    return 0;
  if (self->state != TC_ENTRY_READY)
    return G_MAXDOUBLE;
  if (order == TC_ORDER_EF)
    return isnan(summary->lv_ef_percent) ? G_MAXFLOAT : summary->lv_ef_percent;
  if (order == TC_ORDER_STATUS)
    return summary->status;
  return summary->status == TC_STATUS_FLAGGED    ? -G_MAXDOUBLE
         : summary->status == TC_STATUS_APPROVED ? 1
                                                 : -summary->warnings;
}

int tc_entry_compare(TcEntry *a, TcEntry *b, TcOrder order) {
  double first = get_rank(a, order), second = get_rank(b, order);
  if (first != second)
    return first < second ? -1 : 1;
  int newer =
      order == TC_ORDER_DATE ? g_strcmp0(b->summary->study_date, a->summary->study_date) : 0;
  if (newer != 0)
    return newer;
  g_autofree char *key_a = g_utf8_collate_key_for_filename(tc_entry_get_title(a), -1);
  g_autofree char *key_b = g_utf8_collate_key_for_filename(tc_entry_get_title(b), -1);
  return g_strcmp0(key_a, key_b);
}

gboolean tc_entry_matches(TcEntry *self, const char *search) {
  const TcSummary *summary = self->summary;
  const char *fields[] = {
      self->name,          summary->patient_name, summary->patient_id,
      summary->study_date, summary->flag_comment, tc_entry_describe_state(self)};
  g_autoptr(GString) text = g_string_new(NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
    g_string_append_printf(text, "%s ", fields[i] ? fields[i] : "");
  g_autofree char *haystack = g_utf8_casefold(text->str, -1), *needle = g_utf8_casefold(search, -1);
  return strstr(haystack, g_strstrip(needle)) || g_str_match_string(search, text->str, TRUE);
}

static void tc_entry_finalize(GObject *object) {
  TcEntry *self = TC_ENTRY(object);
  tc_request_free(self->request);
  tc_summary_free(self->summary);
  g_free(self->name);
  g_free(self->path);
  g_free(self->problem);
  G_OBJECT_CLASS(tc_entry_parent_class)->finalize(object);
}

static void tc_entry_class_init(TcEntryClass *class) {
  G_OBJECT_CLASS(class)->finalize = tc_entry_finalize;
  tc_signal_new(class, "changed", G_TYPE_NONE);
}

static void tc_entry_init(TcEntry *self) {
  self->summary = g_new0(TcSummary, 1);
  self->summary->lv_ef_percent = NAN;
}
