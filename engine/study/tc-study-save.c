/* Folding the journal into the file. */
#include "study/tc-study-private.h"

#include "base/tc-error.h"
#include "study/tc-files.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* The work and the snapshot are of the same moment. */
static TcSnapshot *capture(TcStudy *study, TcWork **work, GError **error) {
  /* The first snapshot is slow, and is taken without the lock. */
  g_autoptr(TcSnapshot) first = tc_snapshot_new(study, error);
  if (!first)
    return NULL;
  TC_HOLD(&study->lock);
  *work = tc_work_copy(study->work);
  return tc_snapshot_new(study, error);
}

gboolean tc_study_write_work(TcStudy *study, TcDraft *draft, gint64 *revision, GError **error) {
  g_autoptr(TcWork) work = NULL;
  g_autoptr(TcSnapshot) snapshot = capture(study, &work, error);
  if (!snapshot)
    return FALSE;
  TcSummary summary = {0};
  tc_summary_measure(&summary, snapshot);
  *revision = work->revision;
  return tc_store_write_work(draft, work, &summary, error);
}

static TcH5 share_file(TcStudy *study) {
  TC_HOLD(&study->file_lock);
  return tc_h5_share(study->file);
}

/* Gives the new file, opened. */
static TcH5 write_copy(TcStudy *study, const char *path, gint64 *revision, GError **error) {
  g_auto(TcH5) original = share_file(study);
  g_autoptr(TcDraft) draft = tc_draft_new(path, original, error);
  if (!draft || !tc_study_write_work(study, draft, revision, error))
    return H5I_INVALID_HID;
  g_auto(TcH5) file = tc_draft_finish(draft, error);
  return file >= 0 && tc_draft_commit(draft, error) ? tc_h5_share(file) : H5I_INVALID_HID;
}

static gboolean is_saved(TcStudy *study) {
  TC_HOLD(&study->lock);
  return study->work->revision == study->saved_revision;
}

gboolean tc_study_save(TcStudy *study, GError **error) {
  TC_HOLD(&study->save_lock);
  if (!tc_study_is_editable(study))
    return TRUE;
  if (!is_saved(study)) {
    gint64 revision = 0;
    TcH5 file = write_copy(study, study->path, &revision, error);
    if (file < 0)
      return FALSE;
    tc_study_set_file(study, file);
    study->saved_revision = revision;
  }
  /* After an edit made meanwhile the journal stays whole; replaying skips what the file has. */
  TC_HOLD(&study->lock);
  if (is_saved(study))
    tc_journal_empty(study->journal);
  return TRUE;
}

gboolean tc_study_close(TcStudy *study, GError **error) {
  TC_HOLD(&study->save_lock);
  gboolean saved = tc_study_save(study, error);
  if (!saved)
    g_prefix_error(error, _("The edits stay in the study’s journal for now. "));
  TC_HOLD(&study->lock);
  g_clear_pointer(&study->journal, tc_journal_free);
  return saved;
}

gboolean tc_study_load_replaced(const char *path, TcStudy **replaced, GError **error) {
  GStatBuf status;
  if (g_stat(path, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size == 0))
    return TRUE;
  if (!tc_is_study(path)) {
    g_autofree char *name = g_filename_display_name(path);
    return tc_fail(error, TC_ERROR_INVALID,
                   _("“%s” exists and is not a study, so it is left alone"), name);
  }
  *replaced = tc_study_load(path, error);
  return *replaced != NULL;
}

static gboolean is_complete(TcStudy *study) {
  TC_HOLD(&study->lock);
  return study->complete;
}

gboolean tc_study_save_copy(TcStudy *study, const char *path, GError **error) {
  g_autofree char *resolved = tc_resolve_path(path);
  if (!is_complete(study))
    return tc_fail(error, TC_ERROR_FAILED, _("The study is not complete yet"));
  if (g_str_equal(resolved, study->path))
    return tc_study_save(study, error);
  g_autoptr(TcJournal) journal = tc_journal_lock(resolved, error);
  g_autoptr(TcStudy) replaced = NULL;
  if (!journal || !tc_study_load_replaced(resolved, &replaced, error))
    return FALSE;
  if (replaced && tc_work_is_worth_keeping(replaced->work)) {
    g_autofree char *name = g_filename_display_name(path);
    return tc_fail(error, TC_ERROR_INVALID, _("“%s” has been reviewed, so it is left alone"), name);
  }
  gint64 revision;
  g_auto(TcH5) file = write_copy(study, resolved, &revision, error);
  if (file >= 0)
    tc_journal_empty(journal);
  return file >= 0;
}
