/* Starts a subcommand, or else the window. */
#include "config.h"

#include "base/tc-folders.h"
#include "cli/tc-cli.h"
#if TC_HAVE_GUI
#include "window/tc-application.h"
#endif

#include <glib/gi18n.h>
#include <locale.h>
#include <malloc.h>
#include <sys/auxv.h>
#include <unistd.h>

/* An idle OpenMP thread spins for milliseconds, and on a busy machine that starves the thread it is
 * waiting for: a run can take fifty times as long. The library reads its settings only as it is
 * loaded, so they take a fresh start. OpenBLAS is spared starting threads that are never used. */
static void restart_with_patient_threads(char **argv) {
  if (g_getenv("GOMP_SPINCOUNT") || g_getenv("OMP_WAIT_POLICY"))
    return;
  g_setenv("GOMP_SPINCOUNT", "2000", TRUE);
  g_setenv("OPENBLAS_NUM_THREADS", "1", FALSE);
  execv((const char *)getauxval(AT_EXECFN), argv);
}

/* Every slice needs a few arrays of ten megabytes, and new pages cost more than filling them. */
static void reuse_freed_memory(void) {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
}

static void bind_catalogues(void) {
  g_autofree char *folder = tc_find_data_folder("po", TC_LOCALE_DIR);
  bindtextdomain(GETTEXT_PACKAGE, folder);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  textdomain(GETTEXT_PACKAGE);
}

int main(int argc, char **argv) {
  restart_with_patient_threads(argv);
  reuse_freed_memory();
  setlocale(LC_ALL, "");
  bind_catalogues();

  const TcCommand *command = argc > 1 ? tc_cli_find(argv[1]) : NULL;
  if (command)
    return tc_cli_run(command, argv + 1);

  gboolean version = FALSE;
  const GOptionEntry entries[] = {
      {"version", 0, 0, G_OPTION_ARG_NONE, &version, N_("Print the version"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(GOptionContext) context = g_option_context_new(_("[FILE|FOLDER]"));
  g_autofree char *commands = tc_cli_describe();
  g_option_context_set_summary(context, _("Images, motion and masks from cardiac cine MRI. "
                                          "Without a subcommand, opens the window."));
  g_option_context_set_description(context, commands);
  g_auto(GStrv) arguments = g_strdupv(argv);
  g_autoptr(GError) error = NULL;
  if (!tc_cli_parse(context, entries, &arguments, 0, 1, &error)) {
    g_printerr(_("%s: %s (see “%s --help”)\n"), "tricine", error->message, "tricine");
    return 2;
  }
  if (version) {
    g_print("tricine %s\n", TC_VERSION);
    return 0;
  }
#if TC_HAVE_GUI
  return tc_application_run(arguments[0]);
#else
  g_printerr("tricine: %s\n%s\n", _("This build has no window."), commands);
  return 2;
#endif
}
