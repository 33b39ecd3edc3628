/* Fine-tunes a model on approved studies, and compares it with its parent on patients that neither
 * has seen. It blocks for minutes: the window calls it from a worker thread. It writes no file, and
 * leaves the adopted model alone; tc-adoption.h is for that. docs/learning.md has the method. */
#pragma once

#include "learn/tc-adoption.h"
#include "learn/tc-scorecard.h"
#include "study/tc-device.h"

#define TC_LEARNING_STEPS 400

typedef struct {
  const char *text; /* what is going on, translated; valid during the call */
  double fraction;  /* of the whole job */
  /* For a curve. While the masks are being learnt, there is one call for each step from 1 to
   * `steps`, with the loss averaged over the last few. At other times `loss` is NAN. */
  int step, steps;
  double loss;
} TcLearningProgress;

typedef struct {
  const char *const *paths; /* of study files, ending in NULL; they are only read */
  const TcModel *parent;
  TcDevice *device;
  int steps;                 /* usually TC_LEARNING_STEPS */
  GCancellable *cancellable; /* may be NULL; heeded between steps and between slices */
  /* May be NULL. Called on the thread that learns. */
  void (*report)(const TcLearningProgress *progress, gpointer data);
  gpointer data;
} TcLearning;

/* Both models against the approved masks of one study of the hold-out. */
typedef struct {
  char *path;
  TcScorecard before, after;
} TcComparison;

typedef struct {
  TcModel *model;                 /* tc_model_get_bytes() is its file */
  int trained;                    /* how many studies it learnt from */
  gboolean reconstruction_learnt; /* else only the segmentation differs from the parent's */
  GPtrArray *left_out;            /* the paths of the studies that are not approved */
  /* Of TcComparison, the new model's lowest Dice first. Empty if there is only one patient. */
  GPtrArray *hold_out;
  TcScorecard before, after; /* their means */
} TcLearnt;

/* Fails if a study cannot be read, or no approved one is for training; with G_IO_ERROR_CANCELLED if
 * it is cancelled. The same studies, in any order, give the same model on the same device. */
TcLearnt *tc_learn(const TcLearning *learning, GError **error);
void tc_learnt_free(TcLearnt *learnt);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcLearnt, tc_learnt_free)
