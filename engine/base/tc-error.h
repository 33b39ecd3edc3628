/* The engine's error domain. A message is one translated line that names the cause. */
#pragma once

#include <glib.h>

#define TC_ERROR (tc_error_quark())

typedef enum {
  TC_ERROR_INVALID,     /* damaged or contradictory input */
  TC_ERROR_UNSUPPORTED, /* sound input of a kind that Tricine does not handle */
  TC_ERROR_TOO_LARGE,   /* past a stated limit, or past the memory at hand */
  TC_ERROR_DEVICE,      /* the compute device is missing or lost */
  TC_ERROR_BUSY,        /* another process is writing the file */
  TC_ERROR_FAILED,
} TcError;

GQuark tc_error_quark(void);

/* Sets `error` and is FALSE, so that a check can end in `return tc_fail(...)`. */
#define tc_fail(error, code, ...) (g_set_error(error, TC_ERROR, code, __VA_ARGS__), FALSE)
