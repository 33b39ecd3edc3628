#include "base/tc-note.h"

#include <glib/gi18n.h>

/* Turns a value back into its directive, and keeps it. */
static gboolean take_value(const GMatchInfo *match, GString *format, gpointer values) {
  char *value = g_match_info_fetch(match, 0);
  g_autofree char *quoted = g_match_info_fetch(match, 1);
  gboolean is_text = g_str_has_prefix(value, "“");
  g_string_append(format, is_text ? "“%s”" : strchr(value, '.') ? "%.1f" : "%d");
  g_auto(GStrv) sides = g_strsplit(value, ".", 2);
  g_ptr_array_add(values, is_text ? g_steal_pointer(&quoted)
                                  : g_strjoinv(localeconv()->decimal_point, sides));
  g_free(value);
  return FALSE;
}

typedef struct {
  GPtrArray *values;
  guint next;
} Filling;

/* Not by printf(), since a note may come from a file. */
static gboolean put_value(const GMatchInfo *match, GString *text, gpointer data) {
  Filling *filling = data;
  g_autofree char *place = g_match_info_fetch(match, 1);
  guint index = place && *place ? g_ascii_strtoull(place, NULL, 10) - 1 : filling->next++;
  if (index < filling->values->len)
    g_string_append(text, filling->values->pdata[index]);
  return FALSE;
}

char *tc_note_translate(const char *note) {
  if (!*note || !g_utf8_validate(note, -1, NULL) || _(note) != note)
    return g_strdup(*note ? _(note) : note);
  g_autoptr(GRegex) value = g_regex_new("“([^”]*)”|\\b[0-9]+(?:\\.[0-9]+)?\\b", 0, 0, NULL);
  g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *format = g_regex_replace_eval(value, note, -1, 0, 0, take_value, values, NULL);
  if (_(format) == format)
    return g_strdup(note);
  g_autoptr(GRegex) directive = g_regex_new("%(?:([0-9])\\$)?(?:[dus]|\\.1f)", 0, 0, NULL);
  return g_regex_replace_eval(directive, _(format), -1, 0, 0, put_value, &(Filling){values, 0},
                              NULL);
}

TcEnglish tc_english_begin(void) {
  return uselocale(newlocale(LC_ALL_MASK, "C", NULL));
}

void tc_english_end(TcEnglish before) {
  freelocale(uselocale(before));
}
