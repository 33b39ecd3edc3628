/* Draws augmented training samples: inputs for the model, and beside them the truth.
 *
 * | Name          | Shape            | |
 * | "labels"      | that of the masks | shares of each label; all zero where there is none |
 * | "truth"       | {t, y, x, 2}     | the complex images that were undersampled |
 * | "cine"        | {t, y, x, 1}     | their magnitude |
 * | "anatomy.P"   | {1, y, x, 4}     | the labels of ED (P 0) and ES (1); zeros if it has none |
 * | "phase.P"     | {t, 1, 1, 1}     | 1 at that frame |
 */
#pragma once

#include "network/tc-instance.h"
#include "train/tc-recipe.h"
#include "train/tc-subject.h"

/* Folders of subjects, and the share of samples that each gives. */
typedef struct {
  GPtrArray **folders;  /* each of TcSubject */
  const double *shares; /* or NULL for equal ones */
  int n_folders;
} TcDataset;

typedef struct {
  const TcModel *model;
  const TcTrainingStage *stage;
  const TcDataset *dataset;
  GRand *random;
  gboolean plain; /* for validation: as it would be run, with no augmentation */
} TcSampler;

typedef struct {
  TcInputs *inputs;
  int beat; /* see tc_instance_new() */
} TcSample;

/* Every subject has labels. */
TcSample tc_sample_views(const TcSampler *sampler);

TcSample tc_sample_cine(const TcSampler *sampler);

/* For those two. */
const TcSubject *tc_sample_subject(const TcSampler *sampler);

/* A neighbouring slice on that side, -1 or 1, or sometimes a farther one or none (NULL). */
const TcArray *tc_sample_neighbour(const TcSampler *sampler, const TcSubject *subject, int slice,
                                   int side);

/* Another contrast, and shading, for the first `channels` of some frames of {t, y, x, c} images. */
void tc_sample_shade(const TcSampler *sampler, TcArray *images, int first, int frames,
                     int channels);

/* Between -limit and limit; 0 if the sampler is plain. */
double tc_sample_jitter(const TcSampler *sampler, double limit);

/* FALSE if the sampler is plain. */
gboolean tc_sample_chance(const TcSampler *sampler, double probability);
