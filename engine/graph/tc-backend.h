/* A device that runs graphs. */
#pragma once

#include <glib.h>

typedef struct TcBackend TcBackend;

/* For people: "CPU (bf16, 2 threads)", or a GPU's name. */
const char *tc_backend_get_name(const TcBackend *backend);

/* From now on, keeps the time spent in each kernel. */
void tc_backend_start_profile(TcBackend *backend);

/* Those times as a table, longest first. */
char *tc_backend_format_profile(const TcBackend *backend);

void tc_backend_free(TcBackend *backend);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcBackend, tc_backend_free)
