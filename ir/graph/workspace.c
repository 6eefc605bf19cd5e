#include "ir/graph/workspace.h"

static LsAlias compare_addresses(LsAddress a, LsAddress b) {
  if (a.origin == b.origin && g_strcmp0(a.rest, b.rest) == 0)
    return a.offset == b.offset ? LS_ALIAS_YES : LS_ALIAS_NO;
  if (a.origin == b.origin)
    return LS_ALIAS_MAYBE;
  if (!a.origin || !b.origin)
    return LS_ALIAS_NO;
  const LsPointerOrigin *younger = a.origin->birth > b.origin->birth ? a.origin : b.origin;
  gboolean are_apart = (a.origin->is_fresh && b.origin->is_fresh) ||
                       (younger->is_fresh && a.origin->birth != b.origin->birth);
  return are_apart ? LS_ALIAS_NO : LS_ALIAS_MAYBE;
}

static gboolean is_explicit(const LsHostCall *call) {
  return call->workspace.origin != NULL;
}

/* Whether @forward saves its workspace where @backward looks. */
static LsAlias fills_slot(const LsHostCall *forward, const LsHostCall *backward) {
  if (forward->kind != LS_HOST_FORWARD || forward->is_skipped ||
      is_explicit(forward) != is_explicit(backward))
    return LS_ALIAS_NO;
  if (is_explicit(backward))
    return compare_addresses(forward->workspace, backward->workspace);
  return forward->thread == backward->thread ? compare_addresses(forward->source, backward->source)
                                             : LS_ALIAS_NO;
}

/* Unseen code can reach the map of its thread, and an object only if it is handed it. */
static gboolean may_reach_slot(const LsHostCall *unseen, const LsHostCall *backward) {
  if (unseen->kind != LS_HOST_UNSEEN)
    return FALSE;
  LS_EACH (object, unseen->given)
    if (is_explicit(backward) && object.origin == backward->workspace.origin)
      return TRUE;
  return !is_explicit(backward) && unseen->thread == backward->thread;
}

/* How well @forward fits as the one that @backward differentiates; 0 for not at all. */
static int kinship(const LsHostCall *forward, const LsHostCall *backward) {
  if (forward->kind != LS_HOST_FORWARD)
    return 0;
  LsAlias result = compare_addresses(forward->result, backward->result);
  LsAlias source = compare_addresses(forward->source, backward->source);
  gboolean same_operation = g_str_equal(forward->operation, backward->operation);
  if (result != LS_ALIAS_YES &&
      (!same_operation || (result == LS_ALIAS_NO && source == LS_ALIAS_NO)))
    return 0;
  return 4 * (result == LS_ALIAS_YES) + 2 * same_operation + (source == LS_ALIAS_YES);
}

static int find_meant(LsHostCalls calls, int backward) {
  int meant = -1, best = 1;
  for (int i = 0; i < backward; i++) {
    int fit = kinship(&calls.items[i], &calls.items[backward]);
    if (fit >= best) {
      meant = i;
      best = fit;
    }
  }
  return meant;
}

/* Whether two forwards on one address would save the same workspace. */
static gboolean are_alike(LsHostCalls calls, int one, int other) {
  const LsHostCall *a = &calls.items[one], *b = &calls.items[other];
  if (!g_str_equal(a->operation, b->operation) || !g_str_equal(a->shape, b->shape))
    return FALSE;
  for (int i = MIN(one, other); i < MAX(one, other); i++) {
    const LsHostCall *call = &calls.items[i];
    const LsPointerOrigin *changed = call->kind == LS_HOST_WRITE     ? call->source.origin
                                     : call->kind == LS_HOST_FORWARD ? call->result.origin
                                                                     : NULL;
    if (call->kind == LS_HOST_UNSEEN || changed == a->source.origin || changed == b->source.origin)
      return FALSE;
  }
  return TRUE;
}

/* Whether the workspace of @got would do in place of @meant's. Through the map, it is only got if
 * its source is the backward's. */
static gboolean will_do(LsHostCalls calls, int got, int meant, const LsHostCall *backward) {
  if (got == meant || backward->ignores_contents)
    return TRUE;
  LsAddress source = is_explicit(backward) ? calls.items[got].source : backward->source;
  return meant >= 0 && are_alike(calls, got, meant) &&
         compare_addresses(source, calls.items[meant].source) == LS_ALIAS_YES;
}

static LsWorkspaceState why_missed(const LsHostCall *meant, const LsHostCall *backward) {
  if (meant->is_skipped)
    return LS_WORKSPACE_SKIPPED;
  if (is_explicit(meant) != is_explicit(backward))
    return LS_WORKSPACE_MIXED;
  if (!is_explicit(backward) && meant->thread != backward->thread)
    return LS_WORKSPACE_OTHER_THREAD;
  return fills_slot(meant, backward) ? LS_WORKSPACE_OVERWRITTEN : LS_WORKSPACE_OTHER_KEY;
}

static LsWorkspaceUse undecided(LsWorkspaceUse use, LsWorkspaceState state, int culprit) {
  use.state = state;
  use.culprit = culprit;
  return use;
}

/* Looks back from @backward for what last filled its slot. */
static LsWorkspaceUse look_up(LsHostCalls calls, int position) {
  const LsHostCall *backward = &calls.items[position];
  LsWorkspaceUse use = {.meant = find_meant(calls, position), .got = -1, .culprit = -1};
  for (int i = position - 1; i >= 0 && use.got < 0; i--) {
    LsAlias fills = fills_slot(&calls.items[i], backward);
    if (may_reach_slot(&calls.items[i], backward)) {
      if (i < use.meant)
        break;
      return undecided(use, LS_WORKSPACE_UNSEEN, i);
    }
    if (fills == LS_ALIAS_YES)
      use.got = i;
    else if (fills == LS_ALIAS_MAYBE && i == use.meant)
      return undecided(use, LS_WORKSPACE_MAY_DIFFER, -1);
    else if (fills == LS_ALIAS_MAYBE && i > use.meant && !will_do(calls, i, use.meant, backward))
      return undecided(use, LS_WORKSPACE_MAY_ALIAS, i);
  }

  if (use.got >= 0 && will_do(calls, use.got, use.meant, backward))
    use.state = LS_WORKSPACE_SAFE;
  else if (use.meant >= 0)
    use.state = why_missed(&calls.items[use.meant], backward);
  else if (use.got >= 0)
    use.state = LS_WORKSPACE_OVERWRITTEN;
  else
    use.state = backward->starts_empty ? LS_WORKSPACE_NO_FORWARD : LS_WORKSPACE_FORWARD_UNSEEN;
  return use;
}

static LsAlias wait_covers(const LsHostCall *wait, LsHostCalls calls, int position,
                           const LsHostCall *backward) {
  const LsHostCall *forward = &calls.items[position];
  if (wait->is_for_event &&
      (forward->is_out_of_order ? wait->event != position : wait->event < position))
    return LS_ALIAS_NO;
  LsAlias waited_for =
      wait->queue.origin ? compare_addresses(wait->queue, forward->queue) : LS_ALIAS_YES;
  LsAlias waits =
      wait->waiter.origin ? compare_addresses(wait->waiter, backward->queue) : LS_ALIAS_YES;
  return MIN(waited_for, waits);
}

/* Whether the device has finished the forward at @got before it starts the backward. */
static LsAlias is_finished(LsHostCalls calls, int got, int position) {
  const LsHostCall *forward = &calls.items[got], *backward = &calls.items[position];
  if (!forward->is_async)
    return LS_ALIAS_YES;
  LsAlias finished =
      forward->is_out_of_order ? LS_ALIAS_NO : compare_addresses(forward->queue, backward->queue);
  for (int i = got + 1; i < position; i++) {
    const LsHostCall *call = &calls.items[i];
    if (call->kind == LS_HOST_WAIT)
      finished = MAX(finished, wait_covers(call, calls, got, backward));
    else if (call->kind == LS_HOST_UNSEEN)
      finished = MAX(finished, LS_ALIAS_MAYBE);
  }
  return finished;
}

/* Whether the host makes the call at @first before the one at @second, which is listed later. */
static gboolean happens_before(LsHostCalls calls, int first, int second) {
  const LsHostThread *earlier = calls.items[first].thread;
  for (const LsHostThread *thread = calls.items[second].thread; thread; thread = thread->parent)
    if (thread == earlier)
      return TRUE;
  return earlier->joined_at <= second;
}

/* A forward on another thread that may fill the same object while the backward runs; or -1. */
static int find_rival(LsHostCalls calls, int backward) {
  for (int i = 0; i < calls.len; i++)
    if (fills_slot(&calls.items[i], &calls.items[backward]) &&
        !happens_before(calls, MIN(i, backward), MAX(i, backward)))
      return i;
  return -1;
}

LsWorkspaceUse ls_workspace_resolve(LsHostCalls calls, int backward) {
  if (calls.items[backward].is_skipped)
    return (LsWorkspaceUse){LS_WORKSPACE_SAFE, -1, -1, -1};
  LsWorkspaceUse use = look_up(calls, backward);
  if (use.state != LS_WORKSPACE_SAFE || calls.items[backward].ignores_contents)
    return use;
  int rival = find_rival(calls, backward);
  if (rival >= 0)
    return undecided(use, LS_WORKSPACE_MAY_RACE, rival);
  LsAlias finished = is_finished(calls, use.got, backward);
  if (finished != LS_ALIAS_YES)
    use.state = finished == LS_ALIAS_NO ? LS_WORKSPACE_UNORDERED : LS_WORKSPACE_MAY_RACE;
  return use;
}
