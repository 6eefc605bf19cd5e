/* From a file's bytes to text. */
#pragma once

#include "ir/core/source.h"

#include <gio/gio.h>

enum {
  LS_MAX_INPUT_MEGABYTES = 256,
  LS_MAX_INPUT_LINES = 20 * 1000 * 1000,
};

/* Takes UTF-8 and UTF-16, with or without a byte-order mark; bytes that are neither are read as
 * Latin-1. Terminal escapes are dropped. Line ends stay as they are, unless they are all lone
 * carriage returns. NULL with @error set if the input is empty, binary or too large. */
const LsSource *ls_decode(LsArena *arena, const char *name, const char *bytes, gsize length,
                          GError **error);

/* The same for a file, or standard input for "-". Errors are of LS_LOAD_ERROR. */
const LsSource *ls_read_source(LsArena *arena, const char *path, GCancellable *cancellable,
                               GError **error);
