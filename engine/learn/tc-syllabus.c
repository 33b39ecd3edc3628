#include "learn/tc-syllabus.h"

#include "mri/tc-acquisition.h"

/* What is kept of a subject, as a multiple of the model's box. */
#define KEPT_BOXES 1.15

enum {
  CINE_FRAMES = 8,
  LARGEST_SIDE = 256,
  STEPS_PER_CINE_STEP = 10, /* a step on a cine costs as much as several on ED and ES */
};

struct TcSyllabus {
  TcModelViews views;
  GPtrArray *all;        /* which owns them */
  GPtrArray *cines;      /* those with phases between ED and ES */
  GPtrArray *with_truth; /* those cines on which undersampling can be simulated */
};

TcSyllabus *tc_syllabus_new(const TcModelViews *views) {
  TcSyllabus *syllabus = g_new(TcSyllabus, 1);
  *syllabus = (TcSyllabus){*views, g_ptr_array_new_with_free_func((GDestroyNotify)tc_subject_free),
                           g_ptr_array_new(), g_ptr_array_new()};
  return syllabus;
}

void tc_syllabus_free(TcSyllabus *syllabus) {
  g_ptr_array_unref(syllabus->all);
  g_ptr_array_unref(syllabus->cines);
  g_ptr_array_unref(syllabus->with_truth);
  g_free(syllabus);
}

gboolean tc_syllabus_add(TcSyllabus *syllabus, const TcApproved *approved, GError **error) {
  double side_mm = KEPT_BOXES * syllabus->views.box_side * syllabus->views.box_mm;
  TcSubject *subject = tc_approved_read_subject(approved, side_mm, error);
  if (!subject)
    return FALSE;
  g_ptr_array_add(syllabus->all, subject);
  if (subject->geometry.frames < CINE_FRAMES)
    return TRUE;
  g_ptr_array_add(syllabus->cines, subject);
  if (approved->has_truth)
    g_ptr_array_add(syllabus->with_truth, subject);
  return TRUE;
}

GPtrArray *tc_syllabus_get_subjects(const TcSyllabus *syllabus, TcTrainingTask task) {
  return task == TC_TASK_CASCADE ? syllabus->with_truth
         : task == TC_TASK_TRACK ? syllabus->cines
                                 : syllabus->all;
}

/* Samples are a little smaller than what they are cut from, so that they can move about in it. */
static int sample_side(int whole) {
  return CLAMP(tc_padded(whole * 7 / 8), 8, LARGEST_SIDE);
}

/* The mean side and number of frames. */
static TcShape typical_shape(const GPtrArray *subjects) {
  int sides = 0, frames = 0;
  for (guint i = 0; i < subjects->len; i++) {
    const TcGeometry *geometry = &((TcSubject *)subjects->pdata[i])->geometry;
    sides += MAX(geometry->nx, geometry->ny);
    frames += MIN(geometry->frames, 50);
  }
  int side = sample_side(sides / (int)subjects->len);
  return (TcShape){frames / (int)subjects->len / 2 * 2, side, side, 1};
}

static void add_stage(GString *text, const char *name, int steps, TcShape shape,
                      const char *settings) {
  g_string_append_printf(text, "\n[stage %s]\nsteps = %d\nwarm_up = %d\nshapes = %dx%dx%d\n", name,
                         steps, steps / 10 + 1, shape.t, shape.y, shape.x);
  g_string_append_printf(text, "data = approved studies\nweight_decay = 0\n%s", settings);
}

TcRecipe *tc_syllabus_write_recipe(const TcSyllabus *syllabus, int steps, GError **error) {
  g_autoptr(GString) text = g_string_new("[recipe]\nname = learnt\n");
  int cine_steps = syllabus->cines->len > 0 ? steps / STEPS_PER_CINE_STEP : 0;
  if (cine_steps > 0 && syllabus->with_truth->len > 0) {
    TcShape strip = typical_shape(syllabus->with_truth);
    strip.x = MIN(strip.x, 24);
    add_stage(text, "reconstruction", cine_steps, strip,
              "task = cascade\nnetworks = reconstruction\nrate = 0.00005\n"
              "reconstruction_loss = 1\nleast_acceleration = 4\nmost_acceleration = 16\n");
  }
  if (cine_steps > 0) {
    TcShape cine = typical_shape(syllabus->cines);
    cine.t = CINE_FRAMES;
    add_stage(text, "cines", cine_steps, cine,
              "task = track\nnetworks = segmentation\nrate = 0.0001\n"
              "label_loss = 1\npseudo_label_loss = 0.5\n");
  }
  int side = sample_side(syllabus->views.box_side);
  add_stage(text, "phases", steps - cine_steps, (TcShape){8, side, side, 1},
            "task = segment\nnetworks = segmentation\nrate = 0.00015\nlabel_loss = 1\n");
  if (cine_steps > 0)
    g_string_append(text, "after = cines\n");
  return tc_recipe_parse(text->str, error);
}
