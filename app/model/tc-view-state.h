/* How a study is being looked at. One slice and one frame drive every pane and plot.
 *
 * The fields may be read freely. Those in the first block are properties, with dashes for
 * underscores, and are set as such: the window's actions and the options of `tricine render` are
 * made from them. After writing any other field, call tc_view_state_changed().
 *
 * Signal: "changed", after any change. */
#pragma once

#include "model/tc-viewport.h"

#include <glib-object.h>

/* Iterations count from 1. These stand where one is asked for. */
enum {
  TC_ITERATION_REFERENCE = -2,
  TC_ITERATION_ZERO_FILLED = -1,
  TC_ITERATION_VIEW_SHARED = 0,
  TC_ITERATION_LAST = G_MAXINT, /* the study's own result, with its corrections */
};

typedef enum {
  TC_PANES_SLICE,
  TC_PANES_STACK,      /* every slice */
  TC_PANES_PHASES,     /* ED beside ES */
  TC_PANES_COMPARE,    /* two iterations and their difference */
  TC_PANES_ITERATIONS, /* every iteration */
} TcPaneLayout;

typedef enum {
  TC_IMAGE_MAGNITUDE,
  TC_IMAGE_PHASE,
  TC_IMAGE_KSPACE,
  TC_IMAGE_AUGMENTED,
  TC_IMAGE_TEMPLATE,
  TC_IMAGE_CORRECTED, /* each frame warped to the origin of the motion */
} TcImageKind;

typedef enum {
  TC_MAP_NONE,
  TC_MAP_DISPLACEMENT,
  TC_MAP_JACOBIAN,
  TC_MAP_CIRCUMFERENTIAL,
  TC_MAP_RADIAL,
} TcMapKind;

typedef enum {
  TC_ORIGIN_ED,
  TC_ORIGIN_FRAME, /* origin_frame */
  TC_ORIGIN_TEMPLATE,
} TcOrigin;

typedef enum {
  TC_FRAMING_HEART,
  TC_FRAMING_IMAGE,
  TC_FRAMING_FREE, /* camera */
} TcFraming;

/* What the left button does. */
typedef enum {
  TC_MODE_LOOK,
  TC_MODE_BRUSH,
  TC_MODE_ERASER,
  TC_MODE_LASSO,
  TC_MODE_NUDGE,
  TC_MODE_TRACK,
  TC_MODE_LINE,
} TcMode;

/* A place that the user pointed at. */
typedef struct {
  gboolean set;
  int slice, frame;
  TcPoint point;
} TcMark;

#define TC_LARGEST_BRUSH 40

#define TC_TYPE_VIEW_STATE (tc_view_state_get_type())
G_DECLARE_FINAL_TYPE(TcViewState, tc_view_state, TC, VIEW_STATE, GObject)

struct _TcViewState {
  GObject parent;

  int slice, frame;
  int iteration, other_iteration; /* the second is the one compared with */
  TcPaneLayout layout;
  TcImageKind image;
  TcFraming framing;
  gboolean playing;
  int speed;      /* per cent of the true heart rate */
  gboolean flick; /* the reference stands in for the iteration's image */
  gboolean pixels;
  gboolean hide_overlays, contours, fill, prediction, segments;
  gboolean grid, arrows, inverse;
  int grid_spacing; /* image pixels */
  TcMapKind map;
  TcOrigin origin;
  int origin_frame;
  gboolean long_axis, profile;
  int long_axis_index;
  int segment; /* the AHA segment picked out, or -1 */
  TcMode tool;
  TcLabel label;
  int brush_size; /* its diameter in mm, or in pixels if the spacing is unknown */

  TcCamera camera;
  double black, white; /* the grey window, in shares of the study's own white */
  TcMark tracked;      /* the tissue whose path is drawn */
  gboolean line_set;
  TcPoint line[2]; /* of the x-t profile */
};

gboolean tc_mode_edits(TcMode tool);

TcViewState *tc_view_state_new(void);
TcViewState *tc_view_state_copy(const TcViewState *self);
void tc_view_state_changed(TcViewState *self);

/* Sets a property from text, such as "stack" for "layout". */
gboolean tc_view_state_set_choice(TcViewState *self, const char *property, const char *text,
                                  GError **error);

/* Frames wrap round, and slices stop at the ends. Stepping to a frame pauses. */
void tc_view_state_step_frame(TcViewState *self, int step, int frames);
void tc_view_state_step_slice(TcViewState *self, int step, int slices);

void tc_view_state_set_camera(TcViewState *self, TcCamera camera);

/* A drag over the image: `wider` and `darker` are shares of the pane's size. */
void tc_view_state_adjust_grey(TcViewState *self, double wider, double darker);
void tc_view_state_reset_grey(TcViewState *self);

/* The frame from which motion is measured, or TC_TEMPLATE. */
int tc_view_state_get_origin(const TcViewState *self, int ed_frame);

/* The slice, frame, camera and grey window, as text to keep with a study. */
char *tc_view_state_save_place(const TcViewState *self);

/* Goes back there, or to the middle slice if `place` is NULL or not understood; says which. */
gboolean tc_view_state_restore_place(TcViewState *self, const char *place,
                                     const TcGeometry *geometry);
