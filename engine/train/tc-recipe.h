/* What to train and how: a key file, described in docs/training.md. */
#pragma once

#include "network/tc-builder.h"

typedef enum {
  TC_TASK_LOCATE,  /* coarse views of whole slices */
  TC_TASK_SEGMENT, /* boxes round the heart at ED and ES */
  TC_TASK_TRACK,   /* fully sampled cines */
  TC_TASK_CASCADE, /* undersampled cines */
} TcTrainingTask;

typedef enum {
  TC_LOSS_RECONSTRUCTION,
  TC_LOSS_REGISTRATION,
  TC_LOSS_LABELS,        /* at ED and ES */
  TC_LOSS_PSEUDO_LABELS, /* carried from there to every frame */
  TC_LOSS_CARRIED,       /* of the motion: ED's labels against ES's, and back */
  TC_LOSS_MAGNITUDE,
  TC_LOSS_SETBACK, /* of iterations that do not improve the magnitude */
  TC_N_LOSSES,
} TcLoss;

static inline gboolean tc_loss_is_of_images(TcLoss loss) {
  return loss == TC_LOSS_RECONSTRUCTION || loss == TC_LOSS_MAGNITUDE || loss == TC_LOSS_SETBACK;
}

/* Their keys in a recipe, and their columns in the log. */
extern const char *const tc_loss_names[TC_N_LOSSES];

typedef struct {
  char *name;
  char *settings; /* all but the number of steps, as text: a checkpoint must agree with them */
  TcTrainingTask task;
  GStrv networks;         /* those that it trains */
  GStrv after;            /* the stages that it starts from */
  GStrv data, validation; /* folders of subjects */
  double *shares;         /* of the samples, for each folder of `data` */
  GArray *shapes;         /* of TcShape: frames, rows and columns of a sample */
  int steps, warm_up;
  double rate, cooldown, weight_decay;
  double losses[TC_N_LOSSES];             /* their weights */
  double earlier_share;                   /* of an iteration's weight that the one before it has */
  double smoothness, temporal_smoothness; /* the paper's alpha and beta */
  double least_acceleration, most_acceleration, usual_acceleration;
  double lattice_share, rough_share, coils_share, coils_lattice_share;
  double ends_share; /* of views that are taken from the base or the apex */
  double blotch_share;
  gboolean skip_coil_steps;
  gboolean plain_losses; /* as the paper has them: no logarithms, and no Dice */
  gboolean ed_labels_only;
  guint32 seed;
} TcTrainingStage;

typedef struct {
  char *text, *name;
  char *terms;               /* of the data, which pass to the model; or NULL */
  gboolean has_architecture; /* without one it continues a given model */
  TcArchitecture architecture;
  GStrv inherited; /* the networks of that architecture that start from the given model's */
  GPtrArray *stages;
} TcRecipe;

TcRecipe *tc_recipe_open(const char *path, GError **error);
TcRecipe *tc_recipe_parse(const char *text, GError **error);
const TcTrainingStage *tc_recipe_find_stage(const TcRecipe *recipe, const char *name);
void tc_recipe_free(TcRecipe *recipe);

/* Whether it continues a given model, or some of its networks. */
gboolean tc_recipe_has_parent(const TcRecipe *recipe);

gboolean tc_stage_trains(const TcTrainingStage *stage, const TcWeight *weight);

/* Whether its steps run the segmentation network. */
gboolean tc_stage_uses_masks(const TcTrainingStage *stage);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcRecipe, tc_recipe_free)
