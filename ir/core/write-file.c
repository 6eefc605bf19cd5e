/* g_file_set_contents() would put a file in the place of a link, or of /dev/null, and
 * g_file_replace_contents() leaves a file cut short when the disk fills up. */
#include "ir/core/write-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The functions here return 0, or the errno of what failed. */

static int write_and_close(int fd, const char *bytes, gsize length, gboolean syncs) {
  int failure = 0;
  while (length > 0 && !failure) {
    gssize count = write(fd, bytes, length);
    if (count >= 0) {
      bytes += count;
      length -= count;
    } else if (errno != EINTR) {
      failure = errno;
    }
  }
  if (!failure && syncs && fsync(fd) != 0 && errno != EINVAL)
    failure = errno;
  return close(fd) != 0 && !failure ? errno : failure;
}

static int write_stream(const char *path, const char *bytes, gsize length) {
  int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
  return fd < 0 ? errno : write_and_close(fd, bytes, length, FALSE);
}

/* @old is NULL if there is no file yet. */
static int replace(const char *path, const GStatBuf *old, const char *bytes, gsize length) {
  if (old && g_access(path, W_OK) != 0)
    return errno;
  g_autofree char *behind_links = realpath(path, NULL);
  const char *target = behind_links ? behind_links : path;
  g_autofree char *folder = g_path_get_dirname(target);
  g_autofree char *draft = g_build_filename(folder, ".loopscope-XXXXXX", NULL);
  int fd = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, old ? 0600 : 0666);
  if (fd < 0)
    return errno;
  if (old)
    fchmod(fd, old->st_mode & 07777);
  int failure = write_and_close(fd, bytes, length, old != NULL);
  if (!failure && g_rename(draft, target) != 0)
    failure = errno;
  if (failure)
    g_unlink(draft);
  return failure;
}

/* These stand for a descriptor, even where the shell has pointed that at an ordinary file. */
static gboolean names_descriptor(const char *path) {
  return g_str_has_prefix(path, "/dev/std") || g_str_has_prefix(path, "/dev/fd/");
}

gboolean ls_write_file(const char *path, const void *bytes, gssize length, GError **error) {
  gsize size = length < 0 ? strlen(bytes) : (gsize)length;
  GStatBuf old;
  gboolean exists = g_stat(path, &old) == 0;
  int failure = exists && (!S_ISREG(old.st_mode) || names_descriptor(path))
                    ? write_stream(path, bytes, size)
                    : replace(path, exists ? &old : NULL, bytes, size);
  if (!failure)
    return TRUE;
  g_autofree char *name = g_filename_display_name(path);
  g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(failure), "cannot write %s: %s", name,
              g_strerror(failure));
  return FALSE;
}

gboolean ls_write_bytes(const char *path, GBytes *bytes, GError **error) {
  return ls_write_file(path, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes), error);
}
