/* For those who write a back end: its structs begin with these. */
#pragma once

#include "graph/tc-backend.h"

typedef struct {
  TcProgram *(*compile)(TcBackend *backend, TcNode *const *outputs, int n_outputs, GError **error);
  void (*write)(TcProgram *program, const TcNode *leaf, const float *values);
  gboolean (*run)(TcProgram *program, GError **error);
  const float *(*read)(TcProgram *program, const TcNode *output);
  void (*free_program)(TcProgram *program);
  void (*free)(TcBackend *backend); /* the struct, but not the fields below */
} TcBackendClass;

struct TcBackend {
  const TcBackendClass *class;
  char *name;
  GHashTable *profile; /* NULL unless times are kept */
};

struct TcProgram {
  TcBackend *backend;
};

/* Adds one run of a node's kernel to the profile. */
void tc_backend_record(TcBackend *backend, const TcNode *node, double seconds);
