/* How far one stage has got, as a file that is replaced whole. It holds weights by name, in fp32,
 * and nothing of the device, so a run resumes on any back end. */
#pragma once

#include "train/tc-trainer.h"

gboolean tc_checkpoint_save(const char *path, const TcTrainer *trainer, const char *log,
                            GError **error);

/* Restores the weights that `stage` trains, and if `optimiser` is not NULL their state in it. Sets
 * `step` and, if not NULL, `log`. Fails if it was made with other settings or shapes. */
gboolean tc_checkpoint_load(const char *path, const TcTrainingStage *stage, TcWeights *weights,
                            TcOptimiser *optimiser, int *step, char **log, GError **error);
