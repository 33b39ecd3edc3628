/* A file that is written piece by piece under another name, and takes its own only when whole. */
#pragma once

#include <glib.h>

typedef struct TcOutput TcOutput;

TcOutput *tc_output_new(const char *path, GError **error);
gboolean tc_output_write(TcOutput *output, const void *data, gsize bytes, GError **error);
gboolean tc_output_finish(TcOutput *output, GError **error);

/* Removes what was written unless it was finished. */
void tc_output_free(TcOutput *output);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcOutput, tc_output_free)
