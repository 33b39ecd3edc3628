#pragma once

#include <glib.h>

/* Whether a new model may go to `path`: it replaces nothing but another model, and never its
 * parent, whose path may be NULL. Asked before the work, so that hours are not spent in vain. */
gboolean tc_model_output_check(const char *path, const char *parent_path, GError **error);
