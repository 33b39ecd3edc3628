/* A trained network: its operations, its weights, and the recipe, data and parent that made it.
 * Reference-counted and, once shared, not changed. */
#pragma once

#include <gio/gio.h>

typedef struct TcModel TcModel;

/* The model in that file, or with NULL the one built into the program. */
TcModel *tc_model_open(const char *path, GError **error);

/* From, and to, the bytes of a model file: a study embeds them. */
TcModel *tc_model_from_bytes(GBytes *bytes, GError **error);
GBytes *tc_model_get_bytes(const TcModel *model);

/* For people: the recipe's name and the start of the file's checksum. */
const char *tc_model_get_name(const TcModel *model);

int tc_model_get_iterations(const TcModel *model);

TcModel *tc_model_ref(const TcModel *model);
void tc_model_unref(TcModel *model);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcModel, tc_model_unref)
