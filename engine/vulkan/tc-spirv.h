/* The shaders, which the build compiles into the program. */
#pragma once

#include <glib.h>

typedef struct {
  const char *name;      /* of shaders/NAME.comp */
  gboolean half_storage; /* for devices that can store fp16 */
  const guint32 *code;
  gsize bytes;
} TcSpirv;

/* Ends with an entry that has no name. */
extern const TcSpirv tc_spirv[];

/* NULL if this build lacks it. */
static inline const TcSpirv *tc_spirv_find(const char *name, gboolean half_storage) {
  for (const TcSpirv *spirv = tc_spirv; spirv->name; spirv++)
    if (g_str_equal(spirv->name, name) && spirv->half_storage == half_storage)
      return spirv;
  return NULL;
}
