/* The first pass over a stack, which finds the heart. */
#pragma once

#include "base/tc-motion.h"
#include "graph/tc-backend.h"
#include "network/tc-model.h"

typedef struct {
  gboolean found;
  TcPoint centre;    /* of the ventricles' outline seen along the stack; else of the image */
  TcPoint lv_centre; /* of the LV's wall and cavity */
} TcSurvey;

/* `stack` holds F32 [frame][y][x] magnitudes for each slice. */
gboolean tc_survey(const TcModel *model, TcBackend *backend, const GPtrArray *stack,
                   const double spacing_mm[2], TcSurvey *survey, GError **error);
