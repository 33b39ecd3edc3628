/* The first pass over a stack, which finds the heart. */
#pragma once

#include "base/tc-geometry.h"
#include "base/tc-motion.h"
#include "graph/tc-backend.h"
#include "network/tc-model.h"

typedef struct {
  gboolean found;
  TcPoint centre;        /* of the ventricles' outline seen along the stack; else of the image */
  TcPoint lv_centre;     /* of the LV's wall and cavity */
  gboolean starts_at_ed; /* or near it: the cavity is clearly smaller where ES should be */
} TcSurvey;

/* The little that the survey needs of one slice's F32 [frame][y][x] magnitudes. */
TcArray *tc_survey_sketch(const TcModel *model, const TcGeometry *geometry, const TcArray *images);

gboolean tc_survey(const TcModel *model, TcBackend *backend, const TcGeometry *geometry,
                   const GPtrArray *sketches, TcSurvey *survey, GError **error);
