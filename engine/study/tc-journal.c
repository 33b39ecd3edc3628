#include "study/tc-journal.h"

#include "base/tc-error.h"
#include "study/tc-files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Stands before each record. */
typedef struct {
  guint32 size; /* little-endian */
  guint8 md5[16];
} Header;

struct TcJournal {
  char *path;
  int descriptor;
  gsize end; /* of the last whole record */
};

static char *journal_path(const char *study_path) {
  return g_strconcat(study_path, ".journal", NULL);
}

static Header header_of(const guint8 *data, gsize size) {
  Header header = {.size = GUINT32_TO_LE(size)};
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
  g_checksum_update(checksum, data, size);
  g_checksum_get_digest(checksum, header.md5, &(gsize){sizeof header.md5});
  return header;
}

static GPtrArray *read_records(const char *path, gsize *end, GError **error) {
  g_autofree char *content = NULL;
  gsize size = 0;
  g_autoptr(GError) cause = NULL;
  if (!g_file_get_contents(path, &content, &size, &cause) &&
      !g_error_matches(cause, G_FILE_ERROR, G_FILE_ERROR_NOENT)) {
    g_propagate_error(error, g_steal_pointer(&cause));
    return NULL;
  }
  GPtrArray *records = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  for (*end = 0; size - *end >= sizeof(Header);) {
    Header stored;
    memcpy(&stored, content + *end, sizeof stored);
    const guint8 *data = (guint8 *)content + *end + sizeof stored;
    gsize length = GUINT32_FROM_LE(stored.size);
    if (length > size - *end - sizeof stored)
      break;
    Header wanted = header_of(data, length);
    if (memcmp(wanted.md5, stored.md5, sizeof stored.md5) != 0)
      break;
    g_ptr_array_add(records, g_bytes_new(data, length));
    *end += sizeof stored + length;
  }
  return records;
}

GPtrArray *tc_journal_read(const char *study_path, GError **error) {
  g_autofree char *path = journal_path(study_path);
  gsize end;
  return read_records(path, &end, error);
}

/* The last holder may have removed the file between our opening and our locking it. */
static gboolean is_still_named(int descriptor, const char *path) {
  struct stat opened, named;
  return fstat(descriptor, &opened) == 0 && stat(path, &named) == 0 &&
         opened.st_ino == named.st_ino;
}

static int open_locked(const char *path) {
  for (;;) {
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (descriptor < 0)
      return -1;
    int code = flock(descriptor, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    if (code == 0 && is_still_named(descriptor, path))
      return descriptor;
    close(descriptor);
    errno = code;
    if (code != 0)
      return -1;
  }
}

static gboolean fail_to_lock(const char *study_path, GError **error) {
  if (errno != EWOULDBLOCK)
    return tc_fail_to_write(study_path, error);
  g_autofree char *name = g_filename_display_name(study_path);
  return tc_fail(error, TC_ERROR_BUSY, _("“%s” is in use by another window or command"), name);
}

TcJournal *tc_journal_lock(const char *study_path, GError **error) {
  g_autofree char *path = journal_path(study_path);
  gboolean protected = access(study_path, W_OK) != 0 && errno != ENOENT;
  int descriptor = protected ? -1 : open_locked(path);
  if (descriptor < 0) {
    fail_to_lock(study_path, error);
    return NULL;
  }
  gsize end;
  g_autoptr(GPtrArray) records = read_records(path, &end, error);
  if (!records) {
    close(descriptor);
    return NULL;
  }
  tc_copy_permissions(study_path, descriptor);
  TcJournal *journal = g_new(TcJournal, 1);
  *journal = (TcJournal){g_steal_pointer(&path), descriptor, end};
  return journal;
}

static gboolean write_at(int descriptor, const void *data, gsize size, gsize offset) {
  for (gsize done = 0; done < size;) {
    gssize count = pwrite(descriptor, (const char *)data + done, size - done, offset + done);
    if (count < 0)
      return FALSE;
    done += count;
  }
  return TRUE;
}

static gboolean cut_at_end(TcJournal *journal) {
  return ftruncate(journal->descriptor, journal->end) == 0;
}

gboolean tc_journal_append(TcJournal *journal, GBytes *record, GError **error) {
  gsize size;
  const guint8 *data = g_bytes_get_data(record, &size);
  Header header = header_of(data, size);
  if (!cut_at_end(journal) ||
      !write_at(journal->descriptor, &header, sizeof header, journal->end) ||
      !write_at(journal->descriptor, data, size, journal->end + sizeof header) ||
      fdatasync(journal->descriptor) != 0) {
    tc_fail_to_write(journal->path, error);
    cut_at_end(journal);
    return FALSE;
  }
  if (journal->end == 0)
    tc_sync_folder_of(journal->path);
  journal->end += sizeof header + size;
  return TRUE;
}

void tc_journal_empty(TcJournal *journal) {
  journal->end = 0;
  cut_at_end(journal);
}

void tc_journal_free(TcJournal *journal) {
  if (journal->end == 0)
    unlink(journal->path);
  close(journal->descriptor);
  g_free(journal->path);
  g_free(journal);
}
