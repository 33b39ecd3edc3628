#include "study/tc-draft.h"

#include "study/tc-files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#define METADATA_BYTES (1 << 20)

struct TcDraft {
  char *study_path, *path;
  int descriptor;
  TcH5 file;
};

static gboolean copy_original(TcH5 original, int descriptor) {
  int *source = NULL;
  if (H5Fget_vfd_handle(original, H5P_DEFAULT, (void **)&source) < 0)
    return FALSE;
  off_t offset = 0;
  gssize count;
  do
    count = sendfile(descriptor, *source, &offset, 1 << 30);
  while (count > 0);
  return count == 0;
}

static gboolean write_empty_file(int descriptor) {
  g_auto(TcH5) empty = tc_h5_create_in_memory();
  g_autoptr(GBytes) bytes = tc_h5_get_bytes(empty);
  gssize size = g_bytes_get_size(bytes);
  errno = ENOSPC; /* which a short write does not set */
  return write(descriptor, g_bytes_get_data(bytes, NULL), size) == size;
}

static gboolean start(TcDraft *draft, TcH5 original) {
  unlink(draft->path); /* what a killed process left */
  draft->descriptor = open(draft->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (draft->descriptor < 0)
    return FALSE;
  tc_copy_permissions(draft->study_path, draft->descriptor);
  return original >= 0 ? copy_original(original, draft->descriptor)
                       : write_empty_file(draft->descriptor);
}

TcDraft *tc_draft_new(const char *study_path, TcH5 original, GError **error) {
  g_autofree char *folder = g_path_get_dirname(study_path);
  g_autofree char *name = g_path_get_basename(study_path);
  g_autoptr(TcDraft) draft = g_new(TcDraft, 1);
  *draft = (TcDraft){g_strdup(study_path), g_strdup_printf("%s/.%s.draft", folder, name), -1,
                     H5I_INVALID_HID};
  if (!start(draft, original)) {
    tc_fail_to_write(study_path, error);
    return NULL;
  }
  draft->file = tc_h5_open_for_writing(draft->path, error);
  return draft->file < 0 ? NULL : g_steal_pointer(&draft);
}

TcH5 tc_draft_reserve(TcDraft *draft, gsize bytes, GError **error) {
  hsize_t used = 0;
  H5Fget_filesize(draft->file, &used);
  /* The disk takes what is there while the network runs, which leaves little for the last sync. */
  sync_file_range(draft->descriptor, 0, used, SYNC_FILE_RANGE_WRITE);
  errno = posix_fallocate(draft->descriptor, used, bytes + bytes / 100 + METADATA_BYTES);
  if (errno == 0)
    return draft->file;
  tc_fail_to_write(draft->study_path, error);
  return H5I_INVALID_HID;
}

TcH5 tc_draft_share(TcDraft *draft) {
  return tc_h5_share(draft->file);
}

TcH5 tc_draft_finish(TcDraft *draft, GError **error) {
  hsize_t used = 0;
  gboolean flushed =
      H5Fflush(draft->file, H5F_SCOPE_LOCAL) >= 0 && H5Fget_filesize(draft->file, &used) >= 0;
  gboolean closed = H5Fclose(draft->file) >= 0;
  draft->file = H5I_INVALID_HID;
  if (flushed && closed && ftruncate(draft->descriptor, used) == 0)
    return tc_h5_open(draft->path, error);
  tc_fail_to_write(draft->study_path, error);
  return H5I_INVALID_HID;
}

gboolean tc_draft_commit(TcDraft *draft, GError **error) {
  if (fsync(draft->descriptor) != 0 || rename(draft->path, draft->study_path) != 0)
    return tc_fail_to_write(draft->study_path, error);
  tc_sync_folder_of(draft->study_path);
  return TRUE;
}

void tc_draft_free(TcDraft *draft) {
  tc_h5_close(draft->file);
  if (draft->descriptor >= 0)
    close(draft->descriptor);
  unlink(draft->path);
  g_free(draft->path);
  g_free(draft->study_path);
  g_free(draft);
}
