/* A trained network: its operations, its weights, and the recipe, data and parent that made it.
 * Reference-counted and, once shared, not changed. docs/model-file.md describes the file. */
#pragma once

#include <gio/gio.h>

typedef struct TcGraph TcGraph;
typedef struct TcListing TcListing;
typedef struct TcWeights TcWeights;
typedef struct TcModel TcModel;

/* The grids on which a model looks for the heart, and segments it. */
typedef struct {
  double survey_mm, box_mm; /* from pixel to pixel */
  int box_side;             /* even */
} TcModelViews;

/* What a model file records of its making; any may be NULL. */
typedef struct {
  char *name, *recipe;
  char *data;   /* what it was trained on, and the terms of that data */
  char *parent; /* the name of the model that it started from */
} TcProvenance;

/* The model in that file, or with NULL the one built into the program. */
TcModel *tc_model_open(const char *path, GError **error);

/* From, and to, the bytes of a model file: a study embeds them. */
TcModel *tc_model_from_bytes(GBytes *bytes, GError **error);
GBytes *tc_model_get_bytes(const TcModel *model);

/* For people: the recipe's name and the start of the file's checksum. */
const char *tc_model_get_name(const TcModel *model);

int tc_model_get_iterations(const TcModel *model);
const TcModelViews *tc_model_get_views(const TcModel *model);
const TcProvenance *tc_model_get_provenance(const TcModel *model);
const TcListing *tc_model_get_listing(const TcModel *model);

/* Only a trainer changes them, and only in a model that it has not shared. */
TcWeights *tc_model_get_weights(const TcModel *model);

/* A model to train, which has no file or name yet. Takes `weights`. */
TcModel *tc_model_new(const TcGraph *graph, TcWeights *weights, int iterations, TcModelViews views);

/* A model file with the weights as they are now. */
GBytes *tc_model_serialise(const TcModel *model, const TcProvenance *provenance, GError **error);

TcModel *tc_model_ref(const TcModel *model);
void tc_model_unref(TcModel *model);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcModel, tc_model_unref)
