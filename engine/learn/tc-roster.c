#include "learn/tc-roster.h"

#include <string.h>

/* IDs can be guessed, so a whole checksum would give one away to anybody who tried them all. Two
 * digits fit a 256th of all IDs. Patients who share them merely stay on one side together. */
#define ID_DIGITS 2
#define SCAN_DIGITS 16

/* A fifth of all codes sort before this one. */
#define FIRST_TRAINING_CODE "33"

struct TcRoster {
  GHashTable *held_out; /* from code to gboolean */
};

char *tc_roster_code(const char *patient_id, const char *checksum) {
  g_autofree char *id = g_strstrip(g_ascii_strup(patient_id ? patient_id : "", -1));
  if (!*id)
    return g_strndup(checksum, SCAN_DIGITS);
  g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, id, -1);
  return g_strndup(digest, ID_DIGITS);
}

TcRoster *tc_roster_new(const char *record) {
  TcRoster *roster = g_new(TcRoster, 1);
  roster->held_out = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_auto(GStrv) lines = g_strsplit(record ? record : "", "\n", -1);
  for (GStrv line = lines; *line; line++) {
    g_auto(GStrv) parts =
        g_regex_split_simple("^patient ([0-9a-f]+): (training|hold-out)$", *line, G_REGEX_RAW, 0);
    if (g_strv_length(parts) > 2)
      g_hash_table_insert(roster->held_out, g_strdup(parts[1]),
                          GINT_TO_POINTER(g_str_equal(parts[2], "hold-out")));
  }
  return roster;
}

/* Left to the codes alone, a patient is on the same side on every computer and for every model. So
 * that is overruled only where the hold-out would be far from a fifth. */
static int bound_hold_out(int wanted, int patients) {
  int least = patients > 1 ? MAX(patients / 10, 1) : 0;
  return CLAMP(wanted, least, MAX(3 * patients / 10, least));
}

void tc_roster_enrol(TcRoster *roster, const GPtrArray *codes, GString *record) {
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GList) newcomers = NULL;
  int held = 0, drawn = 0;
  for (guint i = 0; i < codes->len; i++) {
    char *code = codes->pdata[i];
    if (!g_hash_table_add(seen, code))
      continue;
    held += tc_roster_holds_out(roster, code);
    if (!g_hash_table_contains(roster->held_out, code)) {
      newcomers = g_list_prepend(newcomers, code);
      drawn += strcmp(code, FIRST_TRAINING_CODE) < 0;
    }
  }
  newcomers = g_list_sort(newcomers, (GCompareFunc)strcmp);
  int places = bound_hold_out(held + drawn, g_hash_table_size(seen)) - held;
  for (const GList *code = newcomers; code; code = code->next, places--) {
    g_hash_table_insert(roster->held_out, g_strdup(code->data), GINT_TO_POINTER(places > 0));
    g_string_append_printf(record, "patient %s: %s\n", (char *)code->data,
                           places > 0 ? "hold-out" : "training");
  }
}

gboolean tc_roster_holds_out(const TcRoster *roster, const char *code) {
  return GPOINTER_TO_INT(g_hash_table_lookup(roster->held_out, code));
}

void tc_roster_free(TcRoster *roster) {
  g_hash_table_unref(roster->held_out);
  g_free(roster);
}
