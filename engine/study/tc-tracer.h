/* Recomputes the earlier iterations, which a study does not store, with the study's own model. One
 * thread at a time. */
#pragma once

#include "network/tc-cascade.h"
#include "study/tc-device.h"
#include "study/tc-study.h"

typedef struct TcTracer TcTracer;

/* Reads the model and the whole input, which is there once any slice has a result. `device` is
 * borrowed, and outlives the tracer. */
TcTracer *tc_tracer_new(TcStudy *study, TcDevice *device, GError **error);

/* Takes about as long as the slice took to run. Nothing is cached. */
TcTrace *tc_tracer_trace(TcTracer *tracer, int slice, GError **error);

void tc_tracer_free(TcTracer *tracer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcTracer, tc_tracer_free)
