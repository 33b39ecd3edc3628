/* The one table of operation cases, and the checks that a back end must pass on each. */
#pragma once

#include "graph/tc-backend.h"

typedef struct TcCase TcCase;

struct TcCase {
  const char *name;
  /* Leaves are filled with random multiples of 1/64 between -1 and 1, which 16 bits hold exactly.
   * One named "index" becomes a sampling index; it, "maps" and "lines" have no gradient. */
  TcNode *(*build)(TcGraph *graph, const TcCase *test);
  TcShape shape;
  int a, b, c; /* the builder's settings */
};

/* Ends with an entry that has no name. */
extern const TcCase tc_cases[];

/* A leaf's values, and whether a node is a leaf with a gradient, as described above. */
float *tc_case_fill(const TcNode *leaf, GRand *random);
gboolean tc_case_has_gradient(const TcNode *node);

/* Adds two g_tests for each case below `path`: the result against tc-reference.h, and the gradients
 * against its finite differences, which for a linear operation tests the adjoint. `tolerance` is
 * relative to the root mean square. */
void tc_cases_add_tests(const char *path, TcBackend *backend, double tolerance);
