/* What the mouse does on the canvas, in the canvas's coordinates. The widget only passes events on.
 * The fields may be read. */
#pragma once

#include "edit/tc-stroke.h"
#include "model/tc-session.h"

typedef enum {
  TC_BUTTON_LEFT = 1,
  TC_BUTTON_MIDDLE,
  TC_BUTTON_RIGHT,
} TcButton;

typedef enum {
  TC_DRAG_NONE,
  TC_DRAG_PAN,
  TC_DRAG_GREY,
  TC_DRAG_STROKE,
  TC_DRAG_TRACK,
  TC_DRAG_LINE,
  TC_DRAG_ANTERIOR, /* an RV insertion point */
  TC_DRAG_INFERIOR,
  TC_DRAG_FRAME, /* over a pane that has frames across it */
  TC_DRAG_SLICE, /* over the long axis */
} TcDrag;

typedef struct {
  TcSession *session; /* borrowed */
  double width, height;
  gboolean inside;
  double x, y;
  TcDrag drag;
  TcPane pane;  /* where the drag began */
  GArray *path; /* of TcPoint in the image: the drag so far */
  TcStroke *stroke;
} TcPointer;

TcPointer *tc_pointer_new(TcSession *session);
void tc_pointer_free(TcPointer *pointer);

/* FALSE if the pointer is over no pane. */
gboolean tc_pointer_get_pane(const TcPointer *pointer, TcPane *pane);

void tc_pointer_move(TcPointer *pointer, double x, double y);
void tc_pointer_press(TcPointer *pointer, TcButton button, gboolean shift);
void tc_pointer_release(TcPointer *pointer);

/* Between one slice and the stack, or between one iteration and all. */
void tc_pointer_double_click(TcPointer *pointer);

/* Ends the drag and leaves no edit. FALSE if there was none. */
gboolean tc_pointer_cancel(TcPointer *pointer);

/* About the pointer if it is over the anatomy, else about the middle. */
void tc_pointer_zoom(TcPointer *pointer, double factor);
