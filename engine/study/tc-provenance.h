/* The text of provenance.json: how a study's masks came about. It holds no identity. */
#pragma once

#include "study/tc-snapshot.h"

#include <json-glib/json-glib.h>

char *tc_provenance_to_json(const TcSnapshot *snapshot);

/* Adds an array with the kind of each slice's mask in `frame`. */
void tc_provenance_add_kinds(JsonBuilder *builder, const TcReview *review, int frame);

/* Adds an object from each label's name to its number. */
void tc_provenance_add_labels(JsonBuilder *builder);

/* The builder's root as indented text with a last line end. */
char *tc_json_to_text(JsonBuilder *builder);
