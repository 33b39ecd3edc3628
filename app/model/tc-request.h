/* What the user asked to open, and the study file that it leads to.
 *
 * A study file is opened where it lies. Any other input is computed onto the shelf, a private
 * folder of the user's, under a name made from its content: opening the same input again finds the
 * study with its corrections, and changed input never does. Any thread may call. */
#pragma once

#include "study/tc-input.h"

typedef struct {
  char *path;                    /* NULL for the phantom */
  char *series;                  /* see TcScanOptions */
  double spacing_mm[3];          /* 0 leaves it to the input */
  TcUndersampling undersampling; /* none while its acceleration is 0 */
  gboolean again;                /* computes a study anew, with the current model */
  gboolean read_only;
} TcRequest;

TcRequest *tc_request_new(const char *path);
TcRequest *tc_request_new_phantom(void);
TcRequest *tc_request_copy(const TcRequest *request);
void tc_request_free(TcRequest *request);

/* The path of the study. Unless `request` is itself a computed study, `scan` receives the input. */
char *tc_request_locate(const TcRequest *request, TcScan **scan, GError **error);

char *tc_shelf_get_folder(void);
gboolean tc_shelf_contains(const char *path);

/* For people: a file's name without its extensions, or the checksum that the shelf adds. */
char *tc_path_get_title(const char *path);

/* Closing a study takes a while. So that this process does not find it locked by itself, a path is
 * claimed before it is opened, which waits for its release. */
gboolean tc_path_claim(const char *path, GCancellable *cancellable, GError **error);
void tc_path_release(const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcRequest, tc_request_free)
