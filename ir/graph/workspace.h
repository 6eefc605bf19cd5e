/* Which workspace a backward operator gets, in the model of `dpct::dnnl::engine_ext`.
 *
 * A pooling or LRN forward saves a workspace for its backward. Unless both are given an object for
 * it, it goes through a map that each thread has, and whose key is the source address alone. */
#pragma once

#include "ir/core/list.h"

/* Where a pointer comes from. Nothing older can point into a fresh allocation. */
typedef struct {
  int birth;
  gboolean is_fresh;
} LsPointerOrigin;

/* origin + offset + rest. Without an origin it is a plain number, and `{0}` is null. */
typedef struct {
  const LsPointerOrigin *origin;
  gint64 offset;
  const char *rest; /* a part that is not constant, as text that is equal where the values are */
} LsAddress;
typedef LS_LIST(LsAddress) LsAddresses;

typedef enum {
  LS_ALIAS_NO,
  LS_ALIAS_MAYBE,
  LS_ALIAS_YES,
} LsAlias;

/* A thread's calls are listed where it is started. */
typedef struct LsHostThread LsHostThread;
struct LsHostThread {
  const LsHostThread *parent;
  int joined_at; /* the position of the first call after it is joined; G_MAXINT if it never is */
};

typedef enum {
  LS_HOST_FORWARD,
  LS_HOST_BACKWARD,
  LS_HOST_WAIT,
  LS_HOST_WRITE,  /* the contents at `source` change */
  LS_HOST_UNSEEN, /* code that is not in the input */
} LsHostCallKind;

typedef struct {
  LsHostCallKind kind;
  int node; /* in the operator graph; the calls of a loop share one */
  const LsHostThread *thread;
  LsAddress queue; /* that it runs on, or waits for; a wait without one is for all queues */

  /* Forward and backward. */
  const char *operation; /* its family and parameters; equal text means the same operation */
  const char *shape;
  LsAddress source, result;
  LsAddress workspace;   /* null if it goes through the map */
  gboolean starts_empty; /* nothing out of sight has filled the object, or the map, beforehand */
  gboolean is_skipped;   /* alpha is 0, and the call returns at once */
  gboolean ignores_contents; /* average pooling needs a workspace, but never reads it */
  gboolean is_async, is_out_of_order;

  /* A wait for an event covers the call at `event`, and on a queue in order all before it. */
  gboolean is_for_event;
  int event;
  LsAddress waiter; /* the queue that waits; null for the host */

  LsAddresses given; /* the objects that unseen code is handed */
} LsHostCall;
typedef LS_LIST(LsHostCall) LsHostCalls;

typedef enum {
  LS_WORKSPACE_SAFE,

  /* Undecidable. */
  LS_WORKSPACE_UNSEEN,         /* the culprit is unseen code */
  LS_WORKSPACE_MAY_ALIAS,      /* the culprit's key may be the same */
  LS_WORKSPACE_MAY_DIFFER,     /* the forward's key may not be */
  LS_WORKSPACE_MAY_RACE,       /* the queues or threads may not be ordered */
  LS_WORKSPACE_FORWARD_UNSEEN, /* its forward may have run before the calls that are listed */

  /* Hazards. */
  LS_WORKSPACE_OVERWRITTEN,
  LS_WORKSPACE_OTHER_KEY,
  LS_WORKSPACE_OTHER_THREAD,
  LS_WORKSPACE_MIXED, /* one of the two is given an object, and the other is not */
  LS_WORKSPACE_SKIPPED,
  LS_WORKSPACE_NO_FORWARD,
  LS_WORKSPACE_UNORDERED,
} LsWorkspaceState;

static inline gboolean ls_workspace_is_hazard(LsWorkspaceState state) {
  return state >= LS_WORKSPACE_OVERWRITTEN;
}

/* Positions among the calls, each -1 if there is none. */
typedef struct {
  LsWorkspaceState state;
  int meant;   /* the forward whose result the backward is given */
  int got;     /* the one whose workspace it gets */
  int culprit; /* what makes the state undecidable */
} LsWorkspaceUse;

/* @calls are those of one run of the program, in order. */
LsWorkspaceUse ls_workspace_resolve(LsHostCalls calls, int backward);
