/* Which patients are for training and which are held out. A model's provenance records that under
 * codes that name nobody, and hands it on to the models that descend from it. */
#pragma once

#include <glib.h>

typedef struct TcRoster TcRoster;

/* The code of a patient ID, or for a study without one, of the hexadecimal checksum of its scan. */
char *tc_roster_code(const char *patient_id, const char *checksum);

/* What `record`, the `data` of a TcProvenance, has settled. It may be NULL. */
TcRoster *tc_roster_new(const char *record);

/* Assigns those of `codes` that are new, and adds a line for each to `record`. */
void tc_roster_enrol(TcRoster *roster, const GPtrArray *codes, GString *record);

gboolean tc_roster_holds_out(const TcRoster *roster, const char *code);

void tc_roster_free(TcRoster *roster);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcRoster, tc_roster_free)
