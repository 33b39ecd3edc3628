/* A schedule's commands, recorded once and then played as often as wanted. */
#pragma once

#include "vulkan/tc-gpu.h"

typedef struct TcRecording TcRecording;

typedef struct {
  VkBuffer from, to;
  VkBufferCopy region;
} TcCopy;

/* All borrowed by a recording. */
typedef struct {
  TcGpu *gpu;
  TcGpuSchedule *schedule;
  TcBuffer *buffers;           /* by the schedule's numbers */
  GArray *uploads, *downloads; /* the TcCopys before and after its dispatches */
} TcGpuWork;

/* If `timed`, nodes do not overlap, and each play adds their times to the back end's profile. */
TcRecording *tc_recording_new(const TcGpuWork *work, gboolean timed, GError **error);

/* Returns when the downloads have arrived. */
gboolean tc_recording_play(TcRecording *recording, GError **error);

void tc_recording_free(TcRecording *recording);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcRecording, tc_recording_free)
