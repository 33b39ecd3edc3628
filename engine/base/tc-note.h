/* Notes are sentences for people that are also stored in files. So they are made and kept in
 * English, and translated only when shown.
 *
 * A note's format is marked with N_(). Its values are %d, %.1f and “%s”, and it has no plural. */
#pragma once

#include <glib.h>
#include <locale.h>

/* In the user's language, or as it is if the catalogue lacks it. */
char *tc_note_translate(const char *note);

/* To the end of the block, this thread's messages and numbers are those of the C locale:
 * g_auto(TcEnglish) english = tc_english_begin(); */
typedef locale_t TcEnglish;

TcEnglish tc_english_begin(void);
void tc_english_end(TcEnglish before);

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(TcEnglish, tc_english_end, NULL)
