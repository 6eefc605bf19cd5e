#include "ir/core/fence.h"

#include "ir/core/process.h"

#include <setjmp.h>

struct LsFence {
  jmp_buf landing;
  LsFence *outer;
  gint64 room;   /* in bytes */
  int megabytes; /* the limit that @room stands for */
};

typedef struct {
  const char *what, *unit;
  int limit;
} Breach;

enum {
  SMALL_BYTES = 1 << 20 /* less is not worth a look at the address space */
};

static _Thread_local LsFence *innermost;
static _Thread_local Breach breach;

/* @room is in bytes, and stands for a limit of @megabytes. */
static const char *run(LsArena *arena, gint64 room, int megabytes, void (*work)(void *data),
                       void *data) {
  LsFence *const outer = innermost;
  LsFence fence;
  fence.outer = outer;
  fence.room = room;
  fence.megabytes = megabytes;
  if (setjmp(fence.landing) == 0) {
    innermost = &fence;
    work(data);
    innermost = outer;
    return NULL;
  }
  innermost = outer;
  const Breach cause = breach;
  return ls_format(arena, "%s more than the limit of %d %s", cause.what, cause.limit, cause.unit);
}

const char *ls_fence_run_large(LsArena *arena, int megabytes, void (*work)(void *data),
                               void *data) {
  return run(arena, (gint64)megabytes << 20, megabytes, work, data);
}

const char *ls_fence_run(LsArena *arena, void (*work)(void *data), void *data) {
  gint64 in_arena = ((gint64)LS_MAX_ARENA_MEGABYTES << 20) - (gint64)ls_arena_size(arena);
  if (in_arena < (gint64)LS_MAX_WORK_MEGABYTES << 20)
    return run(arena, in_arena, LS_MAX_ARENA_MEGABYTES, work, data);
  return ls_fence_run_large(arena, LS_MAX_WORK_MEGABYTES, work, data);
}

void ls_fence_spend(gsize bytes) {
  /* Of the fences that have no room left, the outermost ends the work. */
  LsFence *spent = NULL;
  for (LsFence *fence = innermost; fence; fence = fence->outer) {
    fence->room -= (gint64)MIN(bytes, G_MAXINT32);
    spent = fence->room < 0 ? fence : spent;
  }
  if (spent) {
    innermost = spent;
    ls_fence_breach("needs", spent->megabytes, "MB of memory");
  }
  int cap = innermost && bytes >= SMALL_BYTES ? ls_process_cap_in_reach(bytes) : 0;
  if (cap)
    ls_fence_breach("needs", cap, LS_CAP_UNIT);
}

void ls_fence_breach(const char *what, int limit, const char *unit) {
  if (!innermost)
    return;
  breach = (Breach){what, unit, limit};
  longjmp(innermost->landing, 1);
}

LsFence *ls_fence_take_down(void) {
  return g_steal_pointer(&innermost);
}

void ls_fence_put_back(LsFence *fence) {
  innermost = fence;
}
