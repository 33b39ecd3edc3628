/* What a back end makes of a case, at sizes that the plain reference would take too long over. */
#pragma once

#include "graph/tc-cases.h"

/* The table's case of that name, at another size. */
TcCase tc_case_resized(const char *name, TcShape shape);

/* GArrays of floats: the result, and then the gradient of each leaf if `with_gradients`. The leaves
 * are the same at every call. */
GPtrArray *tc_outcome_compute(const TcCase *test, gboolean with_gradients, TcBackend *backend,
                              GError **error);

/* `tolerance` is relative to each tensor's root mean square. */
void tc_outcome_assert_near(const GPtrArray *got, const GPtrArray *wanted, double tolerance);
