/* Studies for tests, made without the network. */
#pragma once

#include "phantom/tc-phantom.h"
#include "study/tc-review.h"

/* May change a slice's true result before it is stored as the prediction. */
typedef void (*TcSpoiler)(TcResult *result, int slice);

/* A path in the running test's own folder, which is removed when the test ends. */
char *tc_fixture_path(const char *name);

/* Writes a study of the phantom, which has no model, and gives its path. `spoil` may be NULL. */
char *tc_fixture_write_study(const char *name, const TcPhantom *phantom, TcSpoiler spoil);

/* These assert that they succeed. */
TcStudy *tc_fixture_open(const char *path, TcStudyAccess access);
TcStatus tc_fixture_get_status(TcStudy *study);

/* Asserts that a call, which is handed `&error`, succeeds. */
#define tc_assert_succeeds(call)                                                                   \
  G_STMT_START {                                                                                   \
    GError *error = NULL;                                                                          \
    gboolean succeeded = (call) ? TRUE : FALSE;                                                    \
    g_assert_no_error(error);                                                                      \
    g_assert_true(succeeded);                                                                      \
  }                                                                                                \
  G_STMT_END
