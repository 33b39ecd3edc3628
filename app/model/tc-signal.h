/* The plain signals that the model's objects have. */
#pragma once

#include <glib-object.h>

/* Gives `class` a signal with one argument of that type, or with G_TYPE_NONE none. */
static inline void tc_signal_new(gpointer class, const char *name, GType argument) {
  g_signal_new(name, G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
               argument != G_TYPE_NONE, argument);
}

/* Calls `function` with `target` first on that signal, for as long as both objects live. */
#define tc_signal_follow(source, name, function, target)                                           \
  g_signal_connect_object(source, name, G_CALLBACK(function), target, G_CONNECT_SWAPPED)
