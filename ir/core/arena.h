/* Arenas own every IR node. Nodes are never freed one by one, so steps can share subtrees.
 *
 * An arena belongs to one thread at a time. What it holds may be read from any thread, and a worker
 * may build new nodes in an arena of its own that point into an older one. */
#pragma once

#include <glib.h>

typedef struct LsArena LsArena;

LsArena *ls_arena_new(void);
void ls_arena_free(LsArena *arena);
/* Keeps @arena alive until one more ls_arena_free(). Safe on any thread. */
LsArena *ls_arena_ref(LsArena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LsArena, ls_arena_free)

/* Zeroed memory, aligned for any node. */
void *ls_arena_alloc(LsArena *arena, gsize size);
void *ls_arena_copy(LsArena *arena, const void *data, gsize size);
#define ls_new(arena, Type) ((Type *)ls_arena_alloc((arena), sizeof(Type)))
#define ls_new_array(arena, Type, count) ((Type *)ls_arena_alloc((arena), sizeof(Type) * (count)))

/* NULL gives NULL. */
const char *ls_strdup(LsArena *arena, const char *text);
const char *ls_strndup(LsArena *arena, const char *text, gsize length);
const char *ls_format(LsArena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *ls_vformat(LsArena *arena, const char *format, va_list args) G_GNUC_PRINTF(2, 0);

/* Ties @object to the arena's life, and returns it. Objects are destroyed newest first. */
void *ls_arena_adopt(LsArena *arena, void *object, GDestroyNotify destroy);

/* A table that lives as long as the arena. NULL for both functions compares keys as pointers. */
GHashTable *ls_arena_table(LsArena *arena, GHashFunc hash, GEqualFunc equal);

/* Bytes taken from the system so far, for memory limits. */
gsize ls_arena_size(const LsArena *arena);
