/* A graph without its sizes, as a model file stores it: a JSON list of operations. */
#pragma once

#include "graph/tc-graph.h"

typedef struct {
  TcOp op;
  TcParams params;
  int n_inputs;
  int *inputs; /* earlier entries; -1 where absent */
  TcTerm *terms;
  GStrv names;
} TcEntry;

typedef struct TcListing {
  int n_entries;
  TcEntry *entries;
  GHashTable *names; /* name -> TcEntry */
} TcListing;

char *tc_listing_print(const TcGraph *graph);

/* Checks all that does not depend on size; tc_graph_try_add() checks the rest. */
TcListing *tc_listing_parse(const char *json, GError **error);

void tc_listing_free(TcListing *listing);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcListing, tc_listing_free)
