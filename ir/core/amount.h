/* Amounts as people read them, whatever the locale. */
#pragma once

#include "ir/core/arena.h"

/* "1 kernel", "2 kernels". */
const char *ls_count_text(LsArena *arena, gint64 count, const char *noun);

/* To three digits: "512 bytes", "1.5 KiB"; "42.1 µs", "3 s". */
const char *ls_bytes_text(LsArena *arena, gint64 bytes);
const char *ls_seconds_text(LsArena *arena, double seconds);
