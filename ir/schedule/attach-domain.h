/* Which iterations of a block are wanted in one iteration of the loop that it moves under. */
#pragma once

#include "ir/schedule/call.h"

typedef struct {
  gboolean constrained; /* FALSE if nothing limits the axis, so that all of it runs */
  LsInterval wanted;
  LsInterval limit; /* where @wanted may overshoot, a predicate must keep the axis within this */
} LsAxisDomain;

/* For compute_at, @partners are consumers and what they read is wanted. For reverse_compute_at
 * they are producers, and the block works on what they write. Returns an entry for each axis of
 * @block, or NULL after a refusal. */
const LsAxisDomain *ls_attach_domain(LsCall *call, LsKnown known, LsSite block, const LsStmt *loop,
                                     LsStmts partners, gboolean is_producer);
