#include "model/tc-library.h"

#include "model/tc-signal.h"

struct _TcLibrary {
  GObject parent;
  TcSession *session;
  GListStore *entries;
  guint edition; /* of the list, so that a late summary of an earlier one is known as such */
  TcEntry *current;
  TcDocument *computing; /* `current` */
};

G_DEFINE_FINAL_TYPE(TcLibrary, tc_library, G_TYPE_OBJECT)

typedef struct {
  TcEntry *entry; /* not touched by the worker */
  char *path;
  TcSummary *summary;
  GError *error;
} Reading;

typedef struct {
  GArray *readings;
  guint edition;
  gboolean is_list;
} Batch;

static void clear_reading(gpointer data) {
  Reading *reading = data;
  g_object_unref(reading->entry);
  g_free(reading->path);
  g_clear_pointer(&reading->summary, tc_summary_free);
  g_clear_error(&reading->error);
}

static Batch *make_batch(TcLibrary *self, gboolean is_list) {
  Batch *batch = g_new(Batch, 1);
  *batch = (Batch){g_array_new(FALSE, FALSE, sizeof(Reading)), self->edition, is_list};
  g_array_set_clear_func(batch->readings, clear_reading);
  return batch;
}

static void add_reading(Batch *batch, TcEntry *entry, const char *path) {
  Reading reading = {.entry = g_object_ref(entry), .path = g_strdup(path)};
  g_array_append_val(batch->readings, reading);
}

static void free_batch(gpointer data) {
  g_autofree Batch *batch = data;
  g_array_unref(batch->readings);
}

static gboolean read_summaries(gpointer data, G_GNUC_UNUSED GError **error) {
  Batch *batch = data;
  for (guint i = 0; i < batch->readings->len; i++) {
    Reading *reading = &g_array_index(batch->readings, Reading, i);
    if (tc_is_study(reading->path))
      reading->summary = tc_summary_read(reading->path, &reading->error);
  }
  return TRUE;
}

static void compute_next(TcLibrary *self);

static void on_summaries_read(gpointer owner, gpointer data, G_GNUC_UNUSED const GError *error) {
  TcLibrary *self = owner;
  Batch *batch = data;
  if (batch->edition != self->edition)
    return;
  for (guint i = 0; i < batch->readings->len; i++) {
    Reading *reading = &g_array_index(batch->readings, Reading, i);
    if (reading->entry->state == TC_ENTRY_READY)
      continue; /* it is in view, which is newer */
    if (reading->error)
      tc_entry_set_state(reading->entry, TC_ENTRY_FAILED, reading->error->message);
    else if (reading->summary && reading->summary->computed)
      tc_entry_set_study(reading->entry, reading->path, g_steal_pointer(&reading->summary));
    else if (reading->entry->state == TC_ENTRY_UNREAD)
      tc_entry_set_state(reading->entry, TC_ENTRY_WAITING, NULL);
  }
  if (batch->is_list)
    g_signal_emit_by_name(self, "listed");
  compute_next(self);
}

static TcDocument *let_go(TcLibrary *self) {
  g_signal_handlers_disconnect_by_data(self->computing, self);
  g_clear_object(&self->current);
  return g_steal_pointer(&self->computing);
}

static void on_computed(TcLibrary *self, const GError *error) {
  Batch *batch = make_batch(self, FALSE);
  if (error)
    tc_entry_set_state(self->current, TC_ENTRY_FAILED, error->message);
  else
    add_reading(batch, self->current, self->computing->path);
  g_autoptr(TcDocument) document = let_go(self);
  tc_document_close(document, NULL);
  tc_job_start(self, read_summaries, on_summaries_read, batch, free_batch);
}

/* An input that was computed before needs no loading. */
static void on_located(TcLibrary *self) {
  if (g_file_test(self->computing->path, G_FILE_TEST_EXISTS))
    on_computed(self, NULL);
}

static void compute_next(TcLibrary *self) {
  GListModel *entries = G_LIST_MODEL(self->entries);
  for (guint i = 0;
       !self->computing && !self->session->opening && i < g_list_model_get_n_items(entries); i++) {
    g_autoptr(TcEntry) entry = g_list_model_get_item(entries, i);
    if (entry->state != TC_ENTRY_WAITING)
      continue;
    self->current = g_object_ref(entry);
    self->computing = tc_document_new(entry->request);
    tc_signal_follow(self->computing, "located", on_located, self);
    tc_signal_follow(self->computing, "finished", on_computed, self);
    tc_entry_set_state(entry, TC_ENTRY_COMPUTING, NULL);
  }
}

/* The session computes an entry that the user has asked for, and may give it up again. */
static void follow_session(TcLibrary *self) {
  TcDocument *document = self->session->document, *opening = self->session->opening;
  GListModel *entries = G_LIST_MODEL(self->entries);
  for (guint i = 0; i < g_list_model_get_n_items(entries); i++) {
    g_autoptr(TcEntry) entry = g_list_model_get_item(entries, i);
    if (document && document->complete && tc_entry_is_for(entry, document))
      tc_entry_follow(entry, document);
    else if (entry->state == TC_ENTRY_WAITING && opening && tc_entry_is_for(entry, opening))
      tc_entry_set_state(entry, TC_ENTRY_COMPUTING, NULL);
  }
  compute_next(self);
}

static void on_abandoned(TcLibrary *self, TcDocument *document) {
  GListModel *entries = G_LIST_MODEL(self->entries);
  for (guint i = 0; i < g_list_model_get_n_items(entries); i++) {
    g_autoptr(TcEntry) entry = g_list_model_get_item(entries, i);
    if (entry->state == TC_ENTRY_COMPUTING && entry != self->current &&
        tc_entry_is_for(entry, document))
      tc_entry_set_state(entry, TC_ENTRY_WAITING, NULL);
  }
}

void tc_library_list(TcLibrary *self, GPtrArray *requests) {
  g_autoptr(TcDocument) document = self->computing ? let_go(self) : NULL;
  if (document)
    tc_document_close(document, NULL);
  self->edition++;
  g_list_store_remove_all(self->entries);
  if (!requests)
    return;
  Batch *batch = make_batch(self, TRUE);
  g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(g_object_unref);
  for (guint i = 0; i < requests->len; i++) {
    TcEntry *entry = tc_entry_new(requests->pdata[i]);
    g_ptr_array_add(entries, entry);
    add_reading(batch, entry, entry->request->path);
  }
  g_list_store_splice(self->entries, 0, 0, entries->pdata, entries->len);
  tc_job_start(self, read_summaries, on_summaries_read, batch, free_batch);
}

void tc_library_open(TcLibrary *self, TcEntry *entry) {
  TcDocument *opening = self->session->opening;
  if (opening && tc_entry_is_for(entry, opening))
    return;
  if (entry == self->current) {
    g_autoptr(TcDocument) document = let_go(self);
    tc_session_take(self->session, document);
    return;
  }
  g_autoptr(TcRequest) study = entry->path ? tc_request_new(entry->path) : NULL;
  tc_session_open(self->session, study ? study : entry->request);
  follow_session(self);
}

GStrv tc_library_get_approved(TcLibrary *self) {
  g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
  TcDocument *document = self->session->document;
  if (document && document->complete && document->review->status == TC_STATUS_APPROVED)
    g_strv_builder_add(paths, document->path);
  for (guint i = 0; i < g_list_model_get_n_items(G_LIST_MODEL(self->entries)); i++) {
    g_autoptr(TcEntry) entry = g_list_model_get_item(G_LIST_MODEL(self->entries), i);
    if (entry->summary->status == TC_STATUS_APPROVED &&
        !(document && tc_entry_is_for(entry, document)))
      g_strv_builder_add(paths, entry->path);
  }
  return g_strv_builder_end(paths);
}

GListModel *tc_library_get_entries(TcLibrary *self) {
  return G_LIST_MODEL(self->entries);
}

TcLibrary *tc_library_new(TcSession *session) {
  TcLibrary *self = g_object_new(TC_TYPE_LIBRARY, NULL);
  self->session = g_object_ref(session);
  tc_signal_follow(session, "reviewed", follow_session, self);
  tc_signal_follow(session, "loaded", follow_session, self);
  tc_signal_follow(session, "failed", follow_session, self);
  tc_signal_follow(session, "abandoned", on_abandoned, self);
  return self;
}

static void tc_library_finalize(GObject *object) {
  TcLibrary *self = TC_LIBRARY(object);
  tc_library_list(self, NULL);
  g_object_unref(self->entries);
  g_object_unref(self->session);
  G_OBJECT_CLASS(tc_library_parent_class)->finalize(object);
}

static void tc_library_class_init(TcLibraryClass *class) {
  G_OBJECT_CLASS(class)->finalize = tc_library_finalize;
  tc_signal_new(class, "listed", G_TYPE_NONE);
}

static void tc_library_init(TcLibrary *self) {
  self->entries = g_list_store_new(TC_TYPE_ENTRY);
}
