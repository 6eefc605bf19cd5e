/* A cache that is simple enough to teach with: any line can go anywhere in it, and the one that has
 * gone unused for longest makes room for a new one. */
#pragma once

#include "ir/core/buffer.h"

#define LS_MAX_CACHE_COUNT 4096

/* An element. Buffers lie row by row, and each begins a line. */
typedef struct {
  const LsBuffer *buffer;
  gint64 offset;
} LsBufferElement;

typedef struct {
  int n_lines, line_width;
  LS_LIST(LsBufferElement) lines; /* their first elements, the latest used first */
} LsToyCache;

gboolean ls_toy_cache_has(const LsToyCache *cache, LsBufferElement element);

/* Returns whether it was a miss. */
gboolean ls_toy_cache_fetch(LsArena *arena, LsToyCache *cache, LsBufferElement element);

/* "1 miss", "2 misses" */
const char *ls_misses_text(LsArena *arena, gint64 count);
