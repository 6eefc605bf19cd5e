#include "ir/core/arena.h"

#include "ir/core/fence.h"

#include <string.h>
#include <sys/mman.h>

/* To AddressSanitizer a chunk is one object, so it is told which bytes have been given out. */
#if defined(__SANITIZE_ADDRESS__) || g_macro__has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#define GUARD_BYTES 8
#else
#define GUARD_BYTES 0
#define ASAN_POISON_MEMORY_REGION(memory, size) (void)0
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) (void)0
#endif

enum {
  ALIGNMENT = 8,
  FIRST_CHUNK_BYTES = 4096,
  LARGEST_SMALL_CHUNK_BYTES = 1 << 20,
  HUGE_PAGE_BYTES = 2 << 20,
  LARGEST_CHUNK_PAGES = 16,
};

typedef struct Chunk {
  struct Chunk *previous;
} Chunk;

typedef struct Adopted {
  struct Adopted *previous;
  void *object;
  GDestroyNotify destroy;
} Adopted;

struct LsArena {
  Chunk *chunks;
  Adopted *adopted;
  char *next;
  gsize room;
  gsize size;
  gint n_extra_refs;
};

LsArena *ls_arena_new(void) {
  return g_new0(LsArena, 1);
}

LsArena *ls_arena_ref(LsArena *arena) {
  g_atomic_int_inc(&arena->n_extra_refs);
  return arena;
}

void ls_arena_free(LsArena *arena) {
  if (!arena || g_atomic_int_add(&arena->n_extra_refs, -1) > 0)
    return;
  for (Adopted *adopted = arena->adopted; adopted; adopted = adopted->previous)
    adopted->destroy(adopted->object);
  while (arena->chunks) {
    Chunk *chunk = arena->chunks;
    arena->chunks = chunk->previous;
    g_aligned_free(chunk);
  }
  g_free(arena);
}

static char *add_chunk(LsArena *arena, gsize size) {
  ls_fence_spend(size);
  gsize bytes = sizeof(Chunk) + size;
  gboolean is_huge = bytes >= HUGE_PAGE_BYTES;
  Chunk *chunk = g_aligned_alloc(1, bytes, is_huge ? HUGE_PAGE_BYTES : ALIGNMENT);
  /* Filling small pages one fault at a time is a third of the work of reading a large module. */
  if (is_huge)
    madvise(chunk, bytes, MADV_HUGEPAGE);
  chunk->previous = arena->chunks;
  arena->chunks = chunk;
  arena->size += size;
  return (char *)(chunk + 1);
}

/* Aligning a chunk to a huge page costs a page of address space, so a large arena takes several. */
static gsize next_chunk_size(const LsArena *arena) {
  if (arena->size < HUGE_PAGE_BYTES)
    return CLAMP(arena->size, FIRST_CHUNK_BYTES, LARGEST_SMALL_CHUNK_BYTES);
  gsize n_pages = CLAMP(arena->size / 8 / HUGE_PAGE_BYTES, 1, LARGEST_CHUNK_PAGES);
  return n_pages * HUGE_PAGE_BYTES - sizeof(Chunk);
}

static void *take(LsArena *arena, gsize wanted) {
  gsize size = MAX((wanted + ALIGNMENT - 1) & ~(gsize)(ALIGNMENT - 1), ALIGNMENT) + GUARD_BYTES;
  if (size > arena->room) {
    gsize chunk_size = next_chunk_size(arena);
    /* A large request gets its own chunk, so the room left in the current one is not lost. */
    if (size > chunk_size / 4)
      return add_chunk(arena, wanted);
    arena->next = add_chunk(arena, chunk_size);
    arena->room = chunk_size;
    ASAN_POISON_MEMORY_REGION(arena->next, chunk_size);
  }
  void *memory = arena->next;
  arena->next += size;
  arena->room -= size;
  ASAN_UNPOISON_MEMORY_REGION(memory, wanted);
  return memory;
}

void *ls_arena_alloc(LsArena *arena, gsize size) {
  return memset(take(arena, size), 0, size);
}

void *ls_arena_copy(LsArena *arena, const void *data, gsize size) {
  return size ? memcpy(take(arena, size), data, size) : NULL;
}

const char *ls_strdup(LsArena *arena, const char *text) {
  return text ? ls_arena_copy(arena, text, strlen(text) + 1) : NULL;
}

const char *ls_strndup(LsArena *arena, const char *text, gsize length) {
  char *copy = take(arena, length + 1);
  if (length)
    memcpy(copy, text, length);
  copy[length] = '\0';
  return copy;
}

const char *ls_vformat(LsArena *arena, const char *format, va_list args) {
  g_autofree char *text = g_strdup_vprintf(format, args);
  return ls_strdup(arena, text);
}

const char *ls_format(LsArena *arena, const char *format, ...) {
  va_list args;
  va_start(args, format);
  const char *text = ls_vformat(arena, format, args);
  va_end(args);
  return text;
}

void *ls_arena_adopt(LsArena *arena, void *object, GDestroyNotify destroy) {
  Adopted adopted = {arena->adopted, object, destroy};
  arena->adopted = ls_arena_copy(arena, &adopted, sizeof adopted);
  return object;
}

GHashTable *ls_arena_table(LsArena *arena, GHashFunc hash, GEqualFunc equal) {
  return ls_arena_adopt(arena, g_hash_table_new(hash, equal), (GDestroyNotify)g_hash_table_unref);
}

gsize ls_arena_size(const LsArena *arena) {
  return arena->size;
}
