#include "model/tc-player.h"

#include "model/tc-signal.h"

#include <math.h>

struct _TcPlayer {
  GObject parent;
  TcViewState *view;
  GSource *timer;
  int frames;
  double frame_ms;
};

G_DEFINE_FINAL_TYPE(TcPlayer, tc_player, G_TYPE_OBJECT)

double tc_player_frame_ms(int frames, double frame_ms, int speed) {
  return (isfinite(frame_ms) ? frame_ms : 1000.0 / frames) * 100 / speed;
}

static gint64 get_period_us(TcPlayer *self) {
  return MAX(llround(1000 * tc_player_frame_ms(self->frames, self->frame_ms, self->view->speed)),
             1);
}

static void restart(TcPlayer *self) {
  gboolean running = self->view->playing && self->frames > 1;
  g_source_set_ready_time(self->timer, running ? g_get_monotonic_time() + get_period_us(self) : -1);
}

static gboolean turn(gpointer data) {
  TcPlayer *self = data;
  gint64 due = g_source_get_ready_time(self->timer), period = get_period_us(self);
  gint64 steps = 1 + (g_source_get_time(self->timer) - due) / period;
  g_source_set_ready_time(self->timer, due + steps * period);
  g_object_set(self->view, "frame", (int)((self->view->frame + steps) % self->frames), NULL);
  return G_SOURCE_CONTINUE;
}

static gboolean dispatch(G_GNUC_UNUSED GSource *source, GSourceFunc callback, gpointer data) {
  return callback(data);
}

void tc_player_set_beat(TcPlayer *self, int frames, double frame_ms) {
  self->frames = frames;
  self->frame_ms = frame_ms;
  restart(self);
}

TcPlayer *tc_player_new(TcViewState *view) {
  static GSourceFuncs functions = {.dispatch = dispatch};
  TcPlayer *self = g_object_new(TC_TYPE_PLAYER, NULL);
  self->view = g_object_ref(view);
  self->timer = g_source_new(&functions, sizeof(GSource));
  g_source_set_callback(self->timer, turn, self, NULL);
  /* Below redrawing and the news from workers, which a slow machine would otherwise never reach. */
  g_source_set_priority(self->timer, G_PRIORITY_DEFAULT_IDLE);
  g_source_attach(self->timer, NULL);
  tc_signal_follow(view, "notify::playing", restart, self);
  return self;
}

static void tc_player_finalize(GObject *object) {
  TcPlayer *self = TC_PLAYER(object);
  g_source_destroy(self->timer);
  g_source_unref(self->timer);
  g_object_unref(self->view);
  G_OBJECT_CLASS(tc_player_parent_class)->finalize(object);
}

static void tc_player_class_init(TcPlayerClass *class) {
  G_OBJECT_CLASS(class)->finalize = tc_player_finalize;
}

static void tc_player_init(TcPlayer *self) {
  self->frames = 1;
}
