/* Takes back part of what a stage has changed, where the change gained little.
 *
 * The optimiser moves weights at one pace however small the error is. On a few studies that the
 * parent already got right, that only makes it forget the hearts that those studies lack. */
#pragma once

#include "train/tc-trainer.h"

/* After the trainer's last step. Sets `kept` to the share of the change that remains. */
gboolean tc_restrain(TcTrainer *trainer, const TcModel *parent, const TcDataset *dataset,
                     double *kept, GError **error);
