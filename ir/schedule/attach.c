/* compute_at and reverse_compute_at: a block moves under a loop of its consumers or producers,
 * and gets new loops that cover just what one iteration there needs or provides. */
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/schedule/attach-domain.h"
#include "ir/schedule/build.h"
#include "ir/schedule/checks.h"
#include "ir/schedule/dataflow.h"
#include "ir/schedule/facts.h"
#include "ir/schedule/stage.h"

typedef struct {
  LsSite block, loop;
  gboolean is_producer; /* compute_at; otherwise reverse_compute_at */
  LsStmts producers, consumers;
} Attachment;

static gboolean check_same_scope(LsCall *call, const Attachment *move) {
  static const char tvm_says[] = "Expected the block and loop to be under the same block scope, "
                                 "and loop not to be the ancestor of block";
  const char *block = move->block.stmt->block.name;
  const char *loop = ls_stmt_name(move->loop.stmt);
  const LsStmt *block_scope = ls_site_scope(move->block).stmt;
  const LsStmt *loop_scope = ls_site_scope(move->loop).stmt;
  if (block_scope != loop_scope)
    ls_refuse(call, "attach/other-scope", move->block.stmt, tvm_says,
              "`%s` lies in `%s`, but loop `%s` lies in `%s`", block, block_scope->block.name, loop,
              loop_scope->block.name);
  else if (ls_site_is_within(move->block, move->loop.stmt))
    ls_refuse(call, "attach/already-inside", move->block.stmt, tvm_says,
              "`%s` is already inside loop `%s`", block, loop);
  else
    return TRUE;
  return ls_refusal_label(call, move->loop.stmt->id, "the loop to attach at");
}

/* Keeps in @partners those under the loop, and refuses if that is not all of them. */
static gboolean check_partners_inside(LsCall *call, const Attachment *move, LsStmts *partners) {
  LsArena *arena = call->arena;
  LsStmts under = ls_child_blocks(arena, move->loop.stmt);
  LsStmts inside = {0}, outside = {0};
  LS_EACH (partner, *partners)
    ls_list_push(arena, ls_list_has(under, partner) ? &inside : &outside, partner);
  *partners = inside;
  if (outside.len == 0 || call->forced)
    return TRUE;

  const char *block = move->block.stmt->block.name;
  const char *loop = ls_stmt_name(move->loop.stmt);
  const char *role = move->is_producer ? "consumer" : "producer";
  ls_refuse(call, move->is_producer ? "attach/not-a-consumer" : "attach/not-a-producer", NULL,
            ls_format(arena,
                      "The primitive requires all the %s(s) of the given block to be present under "
                      "the target loop",
                      role),
            "%s, %s%s%s of `%s`, %s outside loop `%s`", ls_quoted_names(arena, outside),
            outside.len > 1 ? "" : "a ", role, outside.len > 1 ? "s" : "", block,
            outside.len > 1 ? "lie" : "lies", loop);
  LS_EACH (partner, outside)
    ls_refusal_label(call, partner->id, "a %s of `%s`, outside `%s`", role, block, loop);
  ls_refusal_label(call, move->loop.stmt->id, "the loop to attach at");

  LsStmts others = move->is_producer ? move->producers : move->consumers;
  LS_EACH (other, others)
    if (inside.len == 0 && ls_list_has(under, other))
      return ls_refusal_note(call, "loop `%s` belongs to `%s`, which %s `%s`: that takes `%s`",
                             loop, other->block.name, move->is_producer ? "feeds" : "reads", block,
                             move->is_producer ? "reverse_compute_at" : "compute_at");
  return FALSE;
}

/* Sets @position in the loop's body: after the last producer and before the first consumer. */
static gboolean choose_position(LsCall *call, const Attachment *move, int *position) {
  LsArena *arena = call->arena;
  const LsStmt *loop = move->loop.stmt;
  int first = 0;
  int last = ls_stmt_members(arena, loop->body).len;
  LsStmts under = ls_child_blocks(arena, loop);
  LS_EACH (block, under) {
    int at = ls_slot_of(arena, ls_call_site(call, block->id), loop).position;
    if (ls_list_has(move->producers, block))
      first = MAX(first, at + 1);
    if (ls_list_has(move->consumers, block))
      last = MIN(last, at);
  }
  if (first > last)
    return ls_refuse(call, "attach/no-room", loop,
                     "last_producer_position < first_consumer_position",
                     "directly inside loop `%s`, no place is both after the producers of `%s` and "
                     "before its consumers",
                     ls_stmt_name(loop), move->block.stmt->block.name);
  gint64 index = ls_arg_int(call, "index");
  if (index != -1 && index != -2 && (index < first || index > last))
    return ls_refuse(call, "attach/no-room", loop, "The index is out of the valid range",
                     "`index` must be -1, -2 or between %d and %d", first, last);
  *position = index >= 0 ? (int)index : index == -1 ? last : first;
  return TRUE;
}

/* The block in its new loops. Its old predicate guarded the old ones, and goes with them. */
static const LsStmt *build_nest(LsCall *call, LsKnown known, const LsStmt *block,
                                const LsAxisDomain *domains) {
  LsArena *arena = call->arena;
  LsStmt fields = *block;
  fields.block.axes = ls_list_copy(arena, block->block.axes);
  LsDomain loops = {0};
  const LsExpr *predicate = NULL;
  for (int i = 0; i < fields.block.axes.len; i++) {
    LsAxis *axis = &fields.block.axes.items[i];
    LsRange range = ls_interval_to_range(known, domains[i].wanted, axis->range);
    axis->binding = ls_cast(arena, axis->var->type, range.min);
    if (ls_arg_int(call, "preserve_unit_loops") || !ls_expr_is_int(range.extent, 1)) {
      LsType type = ls_type_common(range.min->type, range.extent->type);
      const LsVar *var = ls_var(arena, ls_format(arena, "ax%d", loops.vars.len), type);
      ls_domain_add(arena, &loops, var, ls_range_to(arena, ls_cast(arena, type, range.extent)));
      known = ls_known_range(known, var, ls_list_last(loops.ranges));
      axis->binding = ls_add(arena, axis->binding, var);
    }
    LsInterval limit = domains[i].limit;
    if (limit.min && !ls_prove_le(known, limit.min, axis->binding))
      predicate = ls_and(arena, predicate, ls_le(arena, limit.min, axis->binding));
    if (limit.max && !ls_prove_le(known, axis->binding, limit.max))
      predicate = ls_and(arena, predicate, ls_le(arena, axis->binding, limit.max));
  }
  fields.block.predicate = ls_simplify(known, predicate);
  return ls_nest(arena, loops, ls_stmt_new(arena, fields));
}

static gboolean attach(LsCall *call, gboolean is_producer) {
  LsArena *arena = call->arena;
  Attachment move = {ls_arg_site(call, "block"), ls_arg_site(call, "loop"), is_producer};
  const LsStmt *block = move.block.stmt;
  if (ls_arg(call, "loop")->id == LS_LOCATION_INLINE)
    return (is_producer ? ls_primitive_compute_inline : ls_primitive_reverse_compute_inline)
        .apply(call);
  ls_call_title(call, "%s %s at %s", call->primitive->name, block->block.name,
                move.loop.stmt ? ls_stmt_name(move.loop.stmt) : "the root");
  if (!move.loop.stmt)
    return TRUE;

  move.producers = ls_predecessors(arena, move.block, LS_FEEDS);
  move.consumers = ls_successors(arena, move.block, LS_FEEDS);
  LsStmts partners = is_producer ? move.consumers : move.producers;
  int position = 0;
  if (!ls_check_stage_pipeline(call, move.block) ||
      !ls_check_complete_or_reduction(call, move.block) || !check_same_scope(call, &move) ||
      (is_producer && !ls_check_not_output(call, move.block)) ||
      !check_partners_inside(call, &move, &partners) || !choose_position(call, &move, &position))
    return FALSE;

  LsKnown known = ls_site_known(arena, move.loop);
  const LsAxisDomain *domains =
      ls_attach_domain(call, known, move.block, move.loop.stmt, partners, is_producer);
  if (!domains)
    return FALSE;
  const LsStmt *nest = build_nest(call, known, block, domains);
  ls_call_replace(call, move.block, NULL);
  ls_call_replace(call, move.loop, ls_insert_into(arena, move.loop.stmt, position, nest));
  ls_facts_refresh_binding(arena, &call->program, ls_call_site(call, block->id));
  return TRUE;
}

#define ATTACH_PARAMS                                                                              \
  {                                                                                                \
    {"block", LS_PARAM_BLOCK}, {"loop", LS_PARAM_LOOP},                                            \
        {"preserve_unit_loops", LS_PARAM_BOOL, .optional = TRUE},                                  \
        {"index", LS_PARAM_INT, .optional = TRUE, .fallback = -1},                                 \
  }

static gboolean compute_at(LsCall *call) {
  return attach(call, TRUE);
}

const LsPrimitive ls_primitive_compute_at = {
    .name = "compute_at",
    .trace_kind = "ComputeAt",
    .summary = "Move a producer under a loop of its consumers",
    .apply = compute_at,
    .params = ATTACH_PARAMS,
};

static gboolean reverse_compute_at(LsCall *call) {
  return attach(call, FALSE);
}

const LsPrimitive ls_primitive_reverse_compute_at = {
    .name = "reverse_compute_at",
    .trace_kind = "ReverseComputeAt",
    .summary = "Move a consumer under a loop of its producers",
    .apply = reverse_compute_at,
    .params = ATTACH_PARAMS,
};
