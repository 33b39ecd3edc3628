/* One row of the study list. The fields may be read. Signal: "changed". */
#pragma once

#include "model/tc-document.h"
#include "study/tc-summary.h"

typedef enum {
  TC_ENTRY_UNREAD,
  TC_ENTRY_WAITING,
  TC_ENTRY_COMPUTING,
  TC_ENTRY_READY,
  TC_ENTRY_FAILED,
} TcEntryState;

typedef enum {
  TC_ORDER_DOUBT,
  TC_ORDER_NAME,
  TC_ORDER_DATE,
  TC_ORDER_EF,
  TC_ORDER_STATUS,
} TcOrder;

#define TC_TYPE_ENTRY (tc_entry_get_type())
G_DECLARE_FINAL_TYPE(TcEntry, tc_entry, TC, ENTRY, GObject)

struct _TcEntry {
  GObject parent;
  TcRequest *request;
  char *name; /* of the file */
  TcEntryState state;
  char *path;         /* of the study, once ready */
  TcSummary *summary; /* never NULL */
  char *problem;      /* why it failed */
};

TcEntry *tc_entry_new(const TcRequest *request);

/* `problem` may be NULL. */
void tc_entry_set_state(TcEntry *self, TcEntryState state, const char *problem);

/* Makes it ready, and takes `summary` over. */
void tc_entry_set_study(TcEntry *self, const char *path, TcSummary *summary);

gboolean tc_entry_is_for(TcEntry *self, TcDocument *document);

/* Follows a complete document that is being edited. */
void tc_entry_follow(TcEntry *self, TcDocument *document);

/* The patient's name or id, else the file's name. */
const char *tc_entry_get_title(TcEntry *self);

/* Translated: "Approved", "Computing…". */
const char *tc_entry_describe_state(TcEntry *self);
const char *tc_status_describe(TcStatus status);

int tc_entry_compare(TcEntry *a, TcEntry *b, TcOrder order);

/* By a part, or by the starts of words, of the names, id, date, status and comment. */
gboolean tc_entry_matches(TcEntry *self, const char *search);
