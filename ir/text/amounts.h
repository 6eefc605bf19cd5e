/* Amounts in words, to three digits and whatever the locale. */
#pragma once

#include "ir/core/arena.h"

/* "512 B", "1.88 KiB" */
const char *ls_bytes_text(LsArena *arena, gint64 bytes);

/* "41.5 µs", "2 ms" */
const char *ls_seconds_text(LsArena *arena, double seconds);

/* "910", "12.3k", "4.1M" */
const char *ls_count_text(LsArena *arena, double count);

/* "25%", "0.4%" */
const char *ls_percent_text(LsArena *arena, double fraction);

/* "1 kernel", "2 kernels" */
const char *ls_counted(LsArena *arena, gint64 count, const char *noun);

/* All the digits that it takes to read back as @value. */
const char *ls_real_text(LsArena *arena, double value);
