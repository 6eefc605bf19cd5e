#include "app/course/toy-cache.h"

#include <string.h>

static LsBufferElement line_of(const LsToyCache *cache, LsBufferElement element) {
  return (LsBufferElement){element.buffer, element.offset - element.offset % cache->line_width};
}

/* The number of lines, if @line is not one of them. */
static int age_of(const LsToyCache *cache, LsBufferElement line) {
  int age = 0;
  while (age < cache->lines.len && (cache->lines.items[age].buffer != line.buffer ||
                                    cache->lines.items[age].offset != line.offset))
    age++;
  return age;
}

gboolean ls_toy_cache_has(const LsToyCache *cache, LsBufferElement element) {
  return age_of(cache, line_of(cache, element)) < cache->lines.len;
}

gboolean ls_toy_cache_fetch(LsArena *arena, LsToyCache *cache, LsBufferElement element) {
  LsBufferElement line = line_of(cache, element);
  int age = age_of(cache, line);
  gboolean is_miss = age == cache->lines.len;
  if (is_miss && cache->lines.len < cache->n_lines)
    ls_list_push(arena, &cache->lines, line);
  memmove(cache->lines.items + 1, cache->lines.items, MIN(age, cache->lines.len - 1) * sizeof line);
  cache->lines.items[0] = line;
  return is_miss;
}

const char *ls_misses_text(LsArena *arena, gint64 count) {
  return ls_format(arena, "%" G_GINT64_FORMAT " %s", count, count == 1 ? "miss" : "misses");
}
