/* A run uploads the leaves and tables from one mapped buffer, and downloads the outputs to another.
 * All between stays on the device. */
#include "vulkan/tc-gpu-program.h"

#include "vulkan/tc-recording.h"

#include <string.h>

typedef struct {
  TcProgram base;
  TcGpuWork work;
  TcBuffer upload; /* the leaves as they lie in the arena, and then the tables */
  TcBuffer download;
  GHashTable *outputs; /* TcNode -> its values in `download` */
  TcRecording *recording;
  gboolean timed;
} Program;

static gsize size_of_buffer(const TcGpuSchedule *schedule, guint buffer) {
  return g_array_index(schedule->buffer_bytes, gsize, buffer);
}

static gboolean allocate_buffers(TcGpuWork *work, GError **error) {
  work->buffers = g_new0(TcBuffer, work->schedule->buffer_bytes->len);
  for (guint i = 0; i < work->schedule->buffer_bytes->len; i++) {
    gsize bytes = size_of_buffer(work->schedule, i);
    if (bytes && !tc_gpu_allocate(work->gpu, TC_ON_DEVICE, bytes, &work->buffers[i], error))
      return FALSE;
  }
  return TRUE;
}

static void add_upload(Program *program, gsize offset, guint buffer, gsize bytes) {
  TcGpuWork *work = &program->work;
  bytes = MIN(bytes, size_of_buffer(work->schedule, buffer));
  TcCopy copy = {program->upload.handle, work->buffers[buffer].handle, {offset, 0, bytes}};
  g_array_append_val(work->uploads, copy);
}

static gboolean add_uploads(Program *program, GError **error) {
  const GByteArray *tables = program->work.schedule->tables;
  gsize leaf_size = program->work.schedule->plan->leaf_size;
  if (!tc_gpu_allocate(program->work.gpu, TC_FOR_UPLOAD, leaf_size + tables->len, &program->upload,
                       error))
    return FALSE;
  memset(program->upload.data, 0, leaf_size);
  add_upload(program, 0, TC_BUFFER_ARENA, leaf_size); /* they fit one buffer, so the first piece */
  if (tables->len) {
    memcpy(program->upload.data + leaf_size, tables->data, tables->len);
    add_upload(program, leaf_size, TC_BUFFER_TABLES, tables->len);
  }
  return TRUE;
}

static gboolean add_downloads(Program *program, TcNode *const *outputs, int n_outputs,
                              GError **error) {
  TcGpuWork *work = &program->work;
  gsize total = 0, offset = 0;
  for (int i = 0; i < n_outputs; i++)
    total += tc_gpu_schedule_locate(work->schedule, outputs[i]).bytes;
  if (!tc_gpu_allocate(work->gpu, TC_FOR_DOWNLOAD, total, &program->download, error))
    return FALSE;
  for (int i = 0; i < n_outputs; i++) {
    TcSpan span = tc_gpu_schedule_locate(work->schedule, outputs[i]);
    TcCopy copy = {work->buffers[span.buffer].handle,
                   program->download.handle,
                   {span.offset, offset, span.bytes}};
    g_array_append_val(work->downloads, copy);
    g_hash_table_insert(program->outputs, outputs[i], program->download.data + offset);
    offset += span.bytes;
  }
  return TRUE;
}

/* Once, and once more if a profile is started later. */
static gboolean record(Program *program, GError **error) {
  gboolean timed = program->base.backend->profile != NULL;
  if (program->recording && program->timed == timed)
    return TRUE;
  g_clear_pointer(&program->recording, tc_recording_free);
  program->timed = timed;
  program->recording = tc_recording_new(&program->work, timed, error);
  return program->recording != NULL;
}

TcProgram *tc_gpu_program_new(TcBackend *backend, TcNode *const *outputs, int n_outputs,
                              GError **error) {
  TcGpu *gpu = (TcGpu *)backend;
  TcGpuSchedule *schedule = tc_gpu_schedule_new(&gpu->adapter.traits, outputs, n_outputs, error);
  if (!schedule)
    return NULL;
  Program *program = g_new(Program, 1);
  *program = (Program){
      .base.backend = backend,
      .work = {gpu, schedule, .uploads = g_array_new(FALSE, FALSE, sizeof(TcCopy)),
               .downloads = g_array_new(FALSE, FALSE, sizeof(TcCopy))},
      .outputs = g_hash_table_new(NULL, NULL),
  };
  g_autoptr(TcProgram) owner = &program->base;
  if (!allocate_buffers(&program->work, error) || !add_uploads(program, error) ||
      !add_downloads(program, outputs, n_outputs, error) || !record(program, error))
    return NULL;
  return g_steal_pointer(&owner);
}

void tc_gpu_program_write(TcProgram *base, const TcNode *leaf, const float *values) {
  const Program *program = (Program *)base;
  gssize offset = program->work.schedule->plan->offsets[leaf->id];
  if (offset >= 0)
    memcpy(program->upload.data + offset, values, sizeof *values * tc_shape_count(leaf->shape));
}

gboolean tc_gpu_program_run(TcProgram *base, GError **error) {
  Program *program = (Program *)base;
  return record(program, error) && tc_recording_play(program->recording, error);
}

const float *tc_gpu_program_read(TcProgram *base, const TcNode *output) {
  return g_hash_table_lookup(((Program *)base)->outputs, output);
}

void tc_gpu_program_free(TcProgram *base) {
  Program *program = (Program *)base;
  TcGpuWork *work = &program->work;
  g_clear_pointer(&program->recording, tc_recording_free);
  for (guint i = 0; i < work->schedule->buffer_bytes->len; i++)
    tc_gpu_release(work->gpu, &work->buffers[i]);
  tc_gpu_release(work->gpu, &program->upload);
  tc_gpu_release(work->gpu, &program->download);
  g_free(work->buffers);
  g_array_unref(work->uploads);
  g_array_unref(work->downloads);
  tc_gpu_schedule_free(work->schedule);
  g_hash_table_unref(program->outputs);
  g_free(program);
}
