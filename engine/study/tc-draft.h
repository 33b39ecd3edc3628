/* The next version of a study, written beside it as .STUDY.h5.draft and then renamed over it, since
 * HDF5 survives no crash in mid-write. Its maker holds the journal's lock. One thread at a time. */
#pragma once

#include "io/tc-hdf5.h"

typedef struct TcDraft TcDraft;

/* Starts as a copy of `original`, a file that is open read-only, or empty if that is invalid. */
TcDraft *tc_draft_new(const char *study_path, TcH5 original, GError **error);

/* The file, borrowed, once the disk has granted room for `bytes` more and some metadata. Ask before
 * every write: HDF5 cannot even close a file after it has met a full disk. */
TcH5 tc_draft_reserve(TcDraft *draft, gsize bytes, GError **error);

/* The file, for reading meanwhile. It must be closed before the draft is finished. */
TcH5 tc_draft_share(TcDraft *draft);

/* Ends the writing, and gives the file opened anew, read-only. */
TcH5 tc_draft_finish(TcDraft *draft, GError **error);

/* Puts a finished draft in the study's place, durably. */
gboolean tc_draft_commit(TcDraft *draft, GError **error);

/* Removes a draft that was not committed. */
void tc_draft_free(TcDraft *draft);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcDraft, tc_draft_free)
