/* The small text files that come with scans, and the wording of errors about files. */
#pragma once

#include <glib.h>

/* The lines of a text file of at most 64 KiB, without byte order mark, line ends and the blanks
 * round them. */
GStrv tc_text_read_lines(const char *path, GError **error);

/* The whole of `text` as a number with a decimal point, else NAN. `text` may be NULL. */
double tc_text_to_number(const char *text);

/* Sets `error` from errno, and is FALSE. */
gboolean tc_fail_from_errno(GError **error);

/* Puts "path: " before the message. */
void tc_prefix_path(GError **error, const char *path);

/* The same with the last part of the path, for a file that goes with the one the user named. */
void tc_prefix_name(GError **error, const char *path);

/* The blanks, at least one, that fill `text` out to `columns` of a terminal. printf() counts bytes.
 */
int tc_text_padding(const char *text, int columns);
