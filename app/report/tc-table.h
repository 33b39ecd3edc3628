/* The measurements of many studies as CSV (RFC 4180, UTF-8), the same in every locale. An unknown
 * value is an empty field, and no field names the patient. */
#pragma once

#include "study/tc-snapshot.h"

/* The line of column names. */
GString *tc_table_new(void);

/* Adds a line, with `name` as its first field. */
gboolean tc_table_add(GString *table, const char *name, TcStudy *study, GError **error);

/* One field of any CSV table: quoted, and behind an apostrophe where a spreadsheet would run it as
 * a formula. */
void tc_table_append_text(GString *table, const char *text);
