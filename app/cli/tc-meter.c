#include "cli/tc-meter.h"

#include <glib/gi18n.h>
#include <unistd.h>

#define LOG_INTERVAL_S 10

struct TcMeter {
  GTimer *timer; /* runs from the first call */
  double first_fraction;
  double logged_s;
  gboolean on_terminal, visible;
};

TcMeter *tc_meter_new(void) {
  TcMeter *meter = g_new0(TcMeter, 1);
  meter->on_terminal = isatty(STDERR_FILENO);
  return meter;
}

static char *format_line(double fraction, const char *text, double left_s) {
  int percent = (int)(100 * fraction);
  if (left_s < 0)
    return g_strdup_printf("%3d%%  %s", percent, text);
  int seconds = (int)MIN(left_s + 0.5, G_MAXINT);
  g_autofree char *time = seconds < 3600 ? g_strdup_printf("%d:%02d", seconds / 60, seconds % 60)
                                         : g_strdup_printf("%d:%02d:%02d", seconds / 3600,
                                                           seconds / 60 % 60, seconds % 60);
  /* Translators: a percentage, what is going on, and a time such as 1:05. */
  return g_strdup_printf(_("%3d%%  %s, %s left"), percent, text, time);
}

void tc_meter_show(TcMeter *meter, double fraction, const char *text) {
  if (!meter->timer) {
    meter->timer = g_timer_new();
    meter->first_fraction = fraction;
  }
  double now_s = g_timer_elapsed(meter->timer, NULL), gained = fraction - meter->first_fraction;
  g_autofree char *line =
      format_line(fraction, text, gained > 0 ? now_s * (1 - fraction) / gained : -1);
  if (meter->on_terminal) {
    /* Wrapping is off meanwhile, or a long line could not be redrawn. */
    g_printerr("\r\033[K\033[?7l%s\033[?7h", line);
    meter->visible = TRUE;
  } else if (now_s >= meter->logged_s + LOG_INTERVAL_S && fraction < 1) {
    g_printerr("%s\n", line);
    meter->logged_s = now_s;
  }
}

void tc_meter_hide(TcMeter *meter) {
  if (meter->visible)
    g_printerr("\r\033[K");
  meter->visible = FALSE;
}

void tc_meter_free(TcMeter *meter) {
  tc_meter_hide(meter);
  g_clear_pointer(&meter->timer, g_timer_destroy);
  g_free(meter);
}
