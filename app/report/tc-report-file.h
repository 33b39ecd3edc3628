/* Saves a finished report or table. */
#pragma once

#include <glib.h>

/* Whole or not at all. It replaces only a file whose name ends in `suffix` (".pdf") and that is no
 * study, so a slip of the hand cannot cost a scan or a person's corrections. */
gboolean tc_report_write_file(const char *path, const char *suffix, GBytes *content,
                              GError **error);
