#include "network/tc-model.h"

#include "base/tc-bf16.h"
#include "base/tc-error.h"
#include "graph/tc-listing.h"
#include "io/tc-hdf5.h"
#include "io/tc-text.h"
#include "network/tc-weights.h"
#include "resources/model/shipped-model.h"

#include <glib/gi18n.h>
#include <math.h>

#define FORMAT "tricine-model"
#define SHIPPED "/org/tricine/Tricine/model.h5"

enum {
  FORMAT_VERSION = 1,
  MOST_WEIGHTS = 1 << 27,
  MOST_ITERATIONS = 64,
  LARGEST_BOX = 512
};

struct TcModel {
  char *operations; /* JSON */
  TcListing *listing;
  TcWeights *weights;
  int iterations;
  TcModelViews views;
  TcProvenance provenance;
  GBytes *bytes;
  char *name;
};

TcModel *tc_model_new(const TcGraph *graph, TcWeights *weights, int iterations,
                      TcModelViews views) {
  TcModel *model = g_atomic_rc_box_new0(TcModel);
  model->operations = tc_listing_print(graph);
  model->listing = tc_listing_parse(model->operations, NULL);
  model->weights = weights;
  model->iterations = iterations;
  model->views = views;
  return model;
}

/* The names of the weights, in the order of their entries. */
static GPtrArray *weight_names(const TcListing *listing) {
  GPtrArray *names = g_ptr_array_new();
  for (int id = 0; id < listing->n_entries; id++)
    if (listing->entries[id].op == TC_OP_WEIGHT && listing->entries[id].names[0])
      g_ptr_array_add(names, listing->entries[id].names[0]);
  return names;
}

static gboolean read_weights(TcModel *model, TcH5 file, GError **error) {
  g_autoptr(GPtrArray) names = weight_names(model->listing);
  g_autoptr(TcArray) shapes =
      tc_h5_read_array(file, "shapes", TC_I32, 2, (int[]){names->len, 4}, MOST_WEIGHTS, error);
  g_autoptr(GBytes) bytes =
      shapes ? tc_h5_read_bytes(file, "weights", 2 * MOST_WEIGHTS, error) : NULL;
  if (!bytes)
    return FALSE;
  gsize count = g_bytes_get_size(bytes) / 2;
  model->weights = tc_weights_new();
  for (guint i = 0; i < names->len; i++) {
    const gint32 *dims = tc_array_at(shapes, i);
    if (MIN(MIN(dims[0], dims[1]), MIN(dims[2], dims[3])) < 1 ||
        (double)dims[0] * dims[1] * dims[2] * dims[3] > count - model->weights->values->len)
      return tc_fail(error, TC_ERROR_INVALID, _("The weights do not have their stated shapes"));
    tc_weights_add(model->weights, names->pdata[i], (TcShape){dims[0], dims[1], dims[2], dims[3]});
  }
  const guint16 *stored = g_bytes_get_data(bytes, NULL);
  float *values = &g_array_index(model->weights->values, float, 0);
  gboolean finite = TRUE;
  for (gsize i = 0, used = model->weights->values->len; i < used; i++) {
    values[i] = tc_widen(GUINT16_FROM_LE(stored[i]));
    finite &= fabsf(values[i]) <= G_MAXFLOAT;
  }
  return finite || tc_fail(error, TC_ERROR_INVALID, _("Some weights are not finite"));
}

static gboolean read_settings(TcModel *model, TcH5 file, GError **error) {
  g_autofree char *format = tc_h5_get_text(file, "format");
  if (g_strcmp0(format, FORMAT) != 0)
    return tc_fail(error, TC_ERROR_INVALID, _("This is not a Tricine model"));
  if (tc_h5_get_integer(file, "format_version", 1, FORMAT_VERSION, 0) == 0)
    return tc_fail(error, TC_ERROR_UNSUPPORTED, _("This model needs a newer version of Tricine"));
  model->iterations = tc_h5_get_integer(file, "iterations", 1, MOST_ITERATIONS, 0);
  model->views =
      (TcModelViews){tc_h5_get_number(file, "survey_mm"), tc_h5_get_number(file, "box_mm"),
                     tc_h5_get_integer(file, "box_side", 2, LARGEST_BOX, 1)};
  model->provenance = (TcProvenance){tc_h5_get_text(file, "name"), tc_h5_get_text(file, "recipe"),
                                     tc_h5_get_text(file, "data"), tc_h5_get_text(file, "parent")};
  if (!model->iterations || model->views.box_side % 2 || !(model->views.survey_mm >= 1) ||
      !(model->views.box_mm > 0))
    return tc_fail(error, TC_ERROR_INVALID, _("The model's settings are damaged"));
  return TRUE;
}

TcModel *tc_model_from_bytes(GBytes *bytes, GError **error) {
  g_autoptr(TcModel) model = g_atomic_rc_box_new0(TcModel);
  g_auto(TcH5) file = tc_h5_open_bytes(bytes, error);
  if (file < 0 || !read_settings(model, file, error) ||
      !(model->operations = tc_h5_read_text(file, "operations", error)) ||
      !(model->listing = tc_listing_parse(model->operations, error)) ||
      !read_weights(model, file, error))
    return NULL;
  g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, bytes);
  model->bytes = g_bytes_ref(bytes);
  model->name = g_strdup_printf(
      "%s %.8s", model->provenance.name ? model->provenance.name : "model", checksum);
  return g_steal_pointer(&model);
}

TcModel *tc_model_open(const char *path, GError **error) {
  if (!path) {
    g_autoptr(GBytes) shipped =
        g_resource_lookup_data(tc_shipped_get_resource(), SHIPPED, 0, error);
    return shipped ? tc_model_from_bytes(shipped, error) : NULL;
  }
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GBytes) bytes = g_file_load_bytes(file, NULL, NULL, error);
  TcModel *model = bytes ? tc_model_from_bytes(bytes, error) : NULL;
  if (bytes && !model)
    tc_prefix_path(error, path);
  return model;
}

static gboolean write_weights(const TcModel *model, TcH5 file, GError **error) {
  g_autoptr(GPtrArray) names = weight_names(model->listing);
  g_autoptr(TcArray) shapes = tc_array_new(TC_I32, names->len, 4);
  g_autoptr(GByteArray) stored = g_byte_array_new();
  for (guint i = 0; i < names->len; i++) {
    const TcWeight *weight = tc_weights_find(model->weights, names->pdata[i]);
    const float *values = tc_weights_values(model->weights, weight);
    memcpy(tc_array_at(shapes, i), &weight->shape, sizeof weight->shape);
    for (gsize j = 0; j < tc_shape_count(weight->shape); j++)
      g_byte_array_append(stored, (guint8 *)&(guint16){GUINT16_TO_LE(tc_narrow(values[j]))}, 2);
  }
  g_autoptr(GBytes) bytes = g_bytes_new_static(stored->data, stored->len);
  return tc_h5_write_array(file, "shapes", shapes, FALSE, error) &&
         tc_h5_write_bytes(file, "weights", bytes, error);
}

GBytes *tc_model_serialise(const TcModel *model, const TcProvenance *provenance, GError **error) {
  g_auto(TcH5) file = tc_h5_create_in_memory();
  gboolean written = tc_h5_set_text(file, "format", FORMAT, error) &&
                     tc_h5_set_integer(file, "format_version", FORMAT_VERSION, error) &&
                     tc_h5_set_integer(file, "iterations", model->iterations, error) &&
                     tc_h5_set_number(file, "survey_mm", model->views.survey_mm, error) &&
                     tc_h5_set_number(file, "box_mm", model->views.box_mm, error) &&
                     tc_h5_set_integer(file, "box_side", model->views.box_side, error) &&
                     tc_h5_set_text(file, "name", provenance->name, error) &&
                     tc_h5_set_text(file, "recipe", provenance->recipe, error) &&
                     tc_h5_set_text(file, "data", provenance->data, error) &&
                     tc_h5_set_text(file, "parent", provenance->parent, error) &&
                     tc_h5_write_text(file, "operations", model->operations, error) &&
                     write_weights(model, file, error);
  return written ? tc_h5_get_bytes(file) : NULL;
}

GBytes *tc_model_get_bytes(const TcModel *model) {
  return model->bytes;
}

const char *tc_model_get_name(const TcModel *model) {
  return model->name;
}

int tc_model_get_iterations(const TcModel *model) {
  return model->iterations;
}

const TcModelViews *tc_model_get_views(const TcModel *model) {
  return &model->views;
}

const TcProvenance *tc_model_get_provenance(const TcModel *model) {
  return &model->provenance;
}

const TcListing *tc_model_get_listing(const TcModel *model) {
  return model->listing;
}

TcWeights *tc_model_get_weights(const TcModel *model) {
  return model->weights;
}

TcModel *tc_model_ref(const TcModel *model) {
  return g_atomic_rc_box_acquire((TcModel *)model);
}

static void clear(gpointer data) {
  TcModel *model = data;
  g_free(model->operations);
  g_clear_pointer(&model->listing, tc_listing_free);
  g_clear_pointer(&model->weights, tc_weights_free);
  g_free(model->provenance.name);
  g_free(model->provenance.recipe);
  g_free(model->provenance.data);
  g_free(model->provenance.parent);
  g_bytes_unref(model->bytes);
  g_free(model->name);
}

void tc_model_unref(TcModel *model) {
  g_atomic_rc_box_release_full(model, clear);
}
