/* Makes the Vulkan device seem to be another, by replacing volk's function pointers. */
#pragma once

#include <glib.h>

typedef struct {
  gboolean gpu; /* rather than a software device */
  gboolean no_half;
  gboolean lost;
  gsize span_bytes, buffer_bytes, memory_bytes; /* 0 for the true ones */
} TcPretence;

/* Until the next call. All but `lost` count when a device is opened. */
void tc_pretend(TcPretence pretence);

/* Without a device, prints a TAP skip and is FALSE. */
gboolean tc_pretend_start(void);
