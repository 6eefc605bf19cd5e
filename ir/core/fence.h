/* A fence abandons work that grows without bound. Sixty inlinings can each double an expression,
 * and no pass should have to foresee that: the constructors notice it, and jump out.
 *
 * Fenced work must leave shared state whole wherever it builds a node, and hold no lock there.
 * What it has on the heap and not in an arena is lost if it is abandoned. */
#pragma once

#include "ir/core/arena.h"

enum {
  LS_MAX_WORK_MEGABYTES = 512,   /* taken by one piece of work, be it given back or not */
  LS_MAX_ARENA_MEGABYTES = 1024, /* with what earlier work has left in the arena */
};

/* Calls @work, whose results go to @arena. Returns NULL if it came to its end, or else why not, as
 * a phrase such as "needs more than the limit of 512 MB of memory". Fences nest. */
const char *ls_fence_run(LsArena *arena, void (*work)(void *data), void *data);

/* The same for work that is rightly large, and may take @megabytes. */
const char *ls_fence_run_large(LsArena *arena, int megabytes, void (*work)(void *data), void *data);

/* For constructors: these abandon the calling thread's fenced work, if it has any. */
void ls_fence_spend(gsize bytes);
void ls_fence_breach(const char *what, int limit, const char *unit);

/* For code that makes jumps of its own, which no fence may cross: it takes the fence down while it
 * runs, and puts it back. */
typedef struct LsFence LsFence;
LsFence *ls_fence_take_down(void);
void ls_fence_put_back(LsFence *fence);
