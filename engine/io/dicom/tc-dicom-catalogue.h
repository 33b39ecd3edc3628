/* Everything that the headers under a path describe, and the choice of a stack among it. */
#pragma once

#include "io/dicom/tc-dicom-stack.h"

typedef struct {
  GStringChunk *strings;
  GPtrArray *paths, *images, *cines;
  GPtrArray *stacks; /* of TcStack, by study; never empty. Still images are left out if any move. */
  GPtrArray *names;  /* for each stack, what picks it */
  const TcStack *given; /* the stack of the one file that the path named, or NULL */
  int unreadable;       /* files */
  char *first_fault;    /* the name of the first of those, and what is wrong with it */
  char *first_unreadable, *english_fault; /* the same in two parts, for notes */
} TcCatalogue;

TcCatalogue *tc_catalogue_read(const char *path, GError **error);
void tc_catalogue_free(TcCatalogue *catalogue);

gboolean tc_stack_same_study(const TcStack *a, const TcStack *b);

/* The stack to open among those of the same study as `stack`. */
const TcStack *tc_catalogue_propose(const TcCatalogue *catalogue, const TcStack *stack);

/* `series` is a name from the catalogue, a series number, description or UID, or NULL. */
const TcStack *tc_catalogue_choose(const TcCatalogue *catalogue, const char *series,
                                   GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcCatalogue, tc_catalogue_free)
