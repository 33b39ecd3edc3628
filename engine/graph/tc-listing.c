#include "graph/tc-listing.h"

#include "base/tc-error.h"
#include "graph/ops/tc-op.h"

#include <glib/gi18n.h>
#include <json-glib/json-glib.h>
#include <math.h>

typedef struct {
  const char *name;
  gsize offset;
  gboolean real;
} Field;

#define FIELD(type, name)                                                                          \
  { #name, offsetof(type, name), _Generic(((type *)0)->name, float : TRUE, int : FALSE) }

static const Field param_fields[] = {
    FIELD(TcParams, precision), FIELD(TcParams, relu),    FIELD(TcParams, transposed),
    FIELD(TcParams, function),  FIELD(TcParams, axis),    FIELD(TcParams, mean),
    FIELD(TcParams, size),      FIELD(TcParams, trim_y),  FIELD(TcParams, trim_x),
    FIELD(TcParams, constant),  FIELD(TcParams, scale),   FIELD(TcParams, offset),
    FIELD(TcParams, share),     FIELD(TcParams, falloff), {0},
};

static const Field term_fields[] = {
    FIELD(TcTerm, scale),    FIELD(TcTerm, from),   FIELD(TcTerm, to),
    FIELD(TcTerm, channels), FIELD(TcTerm, dt),     FIELD(TcTerm, dy),
    FIELD(TcTerm, dx),       FIELD(TcTerm, layout), {0},
};

/* Zeros are left out. */
static JsonObject *print_fields(const Field *fields, const void *record) {
  JsonObject *object = json_object_new();
  for (const Field *field = fields; field->name; field++) {
    const void *value = (const char *)record + field->offset;
    if (field->real && *(const float *)value != 0)
      json_object_set_double_member(object, field->name, *(const float *)value);
    if (!field->real && *(const int *)value != 0)
      json_object_set_int_member(object, field->name, *(const int *)value);
  }
  return object;
}

static JsonObject *print_node(const TcNode *node) {
  JsonObject *object = print_fields(param_fields, &node->params);
  JsonArray *inputs = json_array_new();
  json_object_set_string_member(object, "op", tc_op_name(node->op));
  json_object_set_array_member(object, "inputs", inputs);
  for (int i = 0; i < node->n_inputs; i++)
    json_array_add_int_element(inputs, node->inputs[i] ? node->inputs[i]->id : -1);
  if (node->terms) {
    JsonArray *terms = json_array_new();
    json_object_set_array_member(object, "terms", terms);
    for (int i = 0; i < node->n_inputs; i++)
      json_array_add_object_element(terms, print_fields(term_fields, &node->terms[i]));
  }
  return object;
}

char *tc_listing_print(const TcGraph *graph) {
  JsonArray *list = json_array_new();
  g_autoptr(JsonNode) root = json_node_new(JSON_NODE_ARRAY);
  json_node_take_array(root, list);
  for (guint id = 0; id < graph->nodes->len; id++)
    json_array_add_object_element(list, print_node(graph->nodes->pdata[id]));

  g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(graph->names), (GCompareFunc)strcmp);
  for (const GList *name = names; name; name = name->next) {
    const TcNode *node = g_hash_table_lookup(graph->names, name->data);
    JsonObject *object = json_array_get_object_element(list, node->id);
    if (!json_object_has_member(object, "names"))
      json_object_set_array_member(object, "names", json_array_new());
    json_array_add_string_element(json_object_get_array_member(object, "names"), name->data);
  }
  return json_to_string(root, FALSE);
}

static gboolean holds(JsonNode *node, GType type) {
  return node && json_node_get_value_type(node) == type;
}

static gboolean parse_fields(const Field *fields, JsonNode *node, void *record) {
  if (!holds(node, JSON_TYPE_OBJECT))
    return FALSE;
  for (const Field *field = fields; field->name; field++) {
    JsonNode *member = json_object_get_member(json_node_get_object(node), field->name);
    if (!member)
      continue;
    if (!holds(member, G_TYPE_INT64) && !holds(member, G_TYPE_DOUBLE))
      return FALSE;
    double number = json_node_get_double(member);
    if (!(fabs(number) <= G_MAXINT))
      return FALSE;
    void *value = (char *)record + field->offset;
    if (field->real)
      *(float *)value = (float)number;
    else
      *(int *)value = (int)number;
  }
  return TRUE;
}

static JsonArray *array_member(JsonObject *object, const char *name) {
  JsonNode *member = json_object_get_member(object, name);
  return holds(member, JSON_TYPE_ARRAY) ? json_node_get_array(member) : NULL;
}

/* Operations that only gradients use are never stored. */
static gboolean parse_op(JsonNode *name, TcOp *op) {
  for (*op = 0; holds(name, G_TYPE_STRING) && *op < TC_N_OPS; ++*op)
    if (g_str_equal(tc_op_name(*op), json_node_get_string(name)))
      return tc_op_class(*op)->derive || tc_op_class(*op)->n_inputs == 0;
  return FALSE;
}

static gboolean parse_inputs(JsonObject *object, int id, TcEntry *entry) {
  JsonArray *inputs = array_member(object, "inputs"), *terms = array_member(object, "terms");
  if (!inputs || (terms && json_array_get_length(terms) != json_array_get_length(inputs)))
    return FALSE;
  entry->n_inputs = json_array_get_length(inputs);
  entry->inputs = g_new(int, entry->n_inputs);
  entry->terms = terms ? g_new0(TcTerm, entry->n_inputs) : NULL;
  for (int i = 0; i < entry->n_inputs; i++) {
    JsonNode *input = json_array_get_element(inputs, i);
    gint64 source = holds(input, G_TYPE_INT64) ? json_node_get_int(input) : id;
    if (source < -1 || source >= id ||
        (terms && !parse_fields(term_fields, json_array_get_element(terms, i), &entry->terms[i])))
      return FALSE;
    entry->inputs[i] = (int)source;
  }
  return TRUE;
}

static gboolean parse_names(JsonObject *object, TcEntry *entry, GHashTable *index) {
  JsonArray *names = array_member(object, "names");
  guint count = names ? json_array_get_length(names) : 0;
  entry->names = g_new0(char *, count + 1);
  for (guint i = 0; i < count; i++) {
    if (!holds(json_array_get_element(names, i), G_TYPE_STRING))
      return FALSE;
    entry->names[i] = g_strdup(json_array_get_string_element(names, i));
    g_hash_table_insert(index, entry->names[i], entry);
  }
  return count > 0 || entry->n_inputs > 0; /* a leaf is known by its name */
}

static gboolean parse_entry(TcListing *listing, int id, JsonNode *node) {
  TcEntry *entry = &listing->entries[id];
  if (!parse_fields(param_fields, node, &entry->params))
    return FALSE;
  JsonObject *object = json_node_get_object(node);
  return parse_op(json_object_get_member(object, "op"), &entry->op) &&
         parse_inputs(object, id, entry) && parse_names(object, entry, listing->names);
}

TcListing *tc_listing_parse(const char *json, GError **error) {
  g_autoptr(JsonNode) root = json_from_string(json, NULL);
  if (!holds(root, JSON_TYPE_ARRAY)) {
    g_set_error(error, TC_ERROR, TC_ERROR_INVALID, _("The list of operations is damaged"));
    return NULL;
  }
  JsonArray *list = json_node_get_array(root);
  g_autoptr(TcListing) listing = g_new(TcListing, 1);
  listing->n_entries = json_array_get_length(list);
  listing->entries = g_new0(TcEntry, listing->n_entries);
  listing->names = g_hash_table_new(g_str_hash, g_str_equal);
  for (int id = 0; id < listing->n_entries; id++)
    if (!parse_entry(listing, id, json_array_get_element(list, id))) {
      g_set_error(error, TC_ERROR, TC_ERROR_INVALID, _("Operation %d is damaged or unknown"),
                  id + 1);
      return NULL;
    }
  return g_steal_pointer(&listing);
}

void tc_listing_free(TcListing *listing) {
  for (int id = 0; id < listing->n_entries; id++) {
    g_free(listing->entries[id].inputs);
    g_free(listing->entries[id].terms);
    g_strfreev(listing->entries[id].names);
  }
  g_hash_table_unref(listing->names);
  g_free(listing->entries);
  g_free(listing);
}
