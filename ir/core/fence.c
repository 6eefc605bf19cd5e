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

static void set_room(LsFence *fence, const LsArena *arena) {
  gint64 for_work = (gint64)LS_MAX_WORK_MEGABYTES << 20;
  gint64 in_arena = ((gint64)LS_MAX_ARENA_MEGABYTES << 20) - (gint64)ls_arena_size(arena);
  fence->room = MIN(for_work, in_arena);
  fence->megabytes = in_arena < for_work ? LS_MAX_ARENA_MEGABYTES : LS_MAX_WORK_MEGABYTES;
}

const char *ls_fence_run(LsArena *arena, void (*work)(void *data), void *data) {
  LsFence *const outer = innermost;
  LsFence fence;
  fence.outer = outer;
  set_room(&fence, arena);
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
