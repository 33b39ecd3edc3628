/* What the window remembers, as org.tricine.Tricine.gschema.xml lists it. */
#pragma once

#include <gio/gio.h>

/* Kept in a key file, which unlike dconf needs no session bus, as over SSH. */
GSettings *tc_settings_open(GError **error);
