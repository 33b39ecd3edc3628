/* The append-only file STUDY.h5.journal, which holds the edits that are not yet in the study. It is
 * also the writer's lock, which ends with the process. One thread at a time. */
#pragma once

#include <glib.h>

typedef struct TcJournal TcJournal;

/* The whole records, each a GBytes, up to the first that a crash has torn. Takes no lock. */
GPtrArray *tc_journal_read(const char *study_path, GError **error);

/* Fails with TC_ERROR_BUSY if anyone else holds it. The study need not exist. */
TcJournal *tc_journal_lock(const char *study_path, GError **error);

/* The record is on disk on success, and is not in the journal on failure. */
gboolean tc_journal_append(TcJournal *journal, GBytes *record, GError **error);

/* For when the study holds every record. */
void tc_journal_empty(TcJournal *journal);

/* Unlocks, and removes the file if it is empty. */
void tc_journal_free(TcJournal *journal);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcJournal, tc_journal_free)
