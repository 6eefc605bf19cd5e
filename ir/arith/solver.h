/* What the files that talk to isl share. No other folder includes this. */
#pragma once

#include "ir/arith/presburger.h"

#include <isl/map.h>
#include <isl/set.h>
#include <time.h>

struct LsSolver {
  isl_ctx *context;
  GThread *watcher;
  GMutex lock; /* held to change what follows */
  GCond changed;
  gboolean is_closing;
  LsArena *arena; /* NULL between tasks */
  GCancellable *cancellable;
  clockid_t clock; /* of the thread that does the task */
  double deadline;
};

/* isl's functions consume their arguments, so each use takes a reference of its own... */
static inline isl_set *ls_isl_set(const LsSet *set) {
  return isl_set_copy((isl_set *)set);
}

static inline isl_map *ls_isl_map(const LsMap *relation) {
  return isl_map_copy((isl_map *)relation);
}

/* ...and each result goes to the arena. */
const LsSet *ls_solver_keep_set(LsSolver *solver, isl_set *set);
const LsMap *ls_solver_keep_map(LsSolver *solver, isl_map *map);
