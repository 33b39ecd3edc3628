/* Trains a model, in place, through one stage. A step depends only on the weights, the optimiser
 * and its own number, so a run that resumes from a checkpoint goes on exactly as it would have. */
#pragma once

#include "train/tc-optimiser.h"
#include "train/tc-sample.h"

/* After a failure: another back end to go on with, or NULL. */
typedef TcBackend *(*TcFallBack)(gpointer data, const GError *cause);

typedef struct {
  TcModel *model;
  const TcTrainingStage *stage;
  TcBackend *backend;
  TcFallBack fall_back; /* may be NULL; a step that fails is tried again on what it gives */
  gpointer fall_back_data;
  int step; /* how many are done */
  TcOptimiser optimiser;
  GHashTable *lessons; /* compiled graphs, by the shape of their samples */
} TcTrainer;

/* Losses at the last iteration, with NAN for those not used. */
typedef struct {
  double total, last[TC_N_LOSSES];
} TcLossValues;

/* All three outlive the trainer. Fails if the model lacks a network that the stage names. */
TcTrainer *tc_trainer_new(TcModel *model, const TcTrainingStage *stage, TcBackend *backend,
                          GError **error);
void tc_trainer_free(TcTrainer *trainer);

/* Goes on with another device. */
void tc_trainer_set_backend(TcTrainer *trainer, TcBackend *backend);

/* Fails unless the stage can draw its samples from `dataset`. */
gboolean tc_trainer_check_data(const TcTrainer *trainer, const TcDataset *dataset, GError **error);

gboolean tc_trainer_step(TcTrainer *trainer, const TcDataset *dataset, TcLossValues *losses,
                         GError **error);

/* The mean over `samples` samples without augmentation, the same ones each time. */
gboolean tc_trainer_validate(TcTrainer *trainer, const TcDataset *dataset, int samples,
                             TcLossValues *losses, GError **error);

/* sum += share values */
void tc_loss_values_add(TcLossValues *sum, double share, const TcLossValues *values);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcTrainer, tc_trainer_free)
