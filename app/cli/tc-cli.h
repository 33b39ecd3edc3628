/* What the subcommands share. Results go to standard output and messages to standard error. */
#pragma once

#include <gio/gio.h>

typedef struct {
  const char *name;
  const char *arguments; /* "INPUT -o STUDY.h5"; marked with N_() */
  const char *summary;   /* one line; marked with N_() */
  const char *example;   /* one command line */
  /* Adds its options to `context`, calls tc_cli_parse() and does the work. A failure is printed by
   * the caller, and gives status 2 if it is a G_OPTION_ERROR and 1 otherwise. */
  gboolean (*run)(GOptionContext *context, GStrv *arguments, GError **error);
} TcCommand;

/* Takes the options out of `arguments` and leaves the operands, of which there must be between
 * `least` and `most`. */
gboolean tc_cli_parse(GOptionContext *context, const GOptionEntry *entries, GStrv *arguments,
                      guint least, guint most, GError **error);

/* Sets `error` to a fault of usage, and is FALSE. */
#define tc_cli_misuse(error, ...)                                                                  \
  (g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, __VA_ARGS__), FALSE)

const TcCommand *tc_cli_find(const char *name);

/* Runs `command` with argv[0] its name, and gives the exit status. */
int tc_cli_run(const TcCommand *command, char **argv);

/* The list of subcommands, for --help. */
char *tc_cli_describe(void);
