/* Writing a file that the user has named. */
#pragma once

#include <glib.h>

/* An ordinary file is replaced all at once or not at all, behind any links and with its
 * permissions. A device or a pipe is written to. @length may be -1. FALSE with @error, of
 * G_FILE_ERROR, set to "cannot write PATH: cause". */
gboolean ls_write_file(const char *path, const void *bytes, gssize length, GError **error);
gboolean ls_write_bytes(const char *path, GBytes *bytes, GError **error);
