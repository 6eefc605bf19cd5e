/* loop_partition: one loop becomes several that run one after another, each in a block of its own
 * and over a copy of the body. */
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/walk.h"
#include "ir/schedule/build.h"
#include "ir/schedule/checks.h"
#include "ir/schedule/facts.h"
#include "ir/text/print.h"

static gboolean check_constant_range(LsCall *call, const LsStmt *loop) {
  LsRange range = loop->loop.range;
  if (range.min->kind == LS_EXPR_INT && range.extent->kind == LS_EXPR_INT)
    return TRUE;
  return ls_refuse(call, "schedule/symbolic-loop", loop,
                   "The min and extent values of the loop are required to be known at compile time",
                   "loop `%s` runs from %s to %s, which must both be constants", ls_stmt_name(loop),
                   ls_print_expr(call->arena, range.min),
                   ls_print_expr(call->arena, ls_range_end(call->arena, range)));
}

/* Sets @taken to the sum of the factors that are given, and @has_open if one is None. */
static gboolean check_factors(LsCall *call, const LsStmt *loop, LsArgs factors, gint64 *taken,
                              gboolean *has_open) {
  gint64 extent = loop->loop.range.extent->value;
  LS_EACH (factor, factors) {
    if (factor.kind == LS_ARG_NONE && *has_open)
      return ls_refuse(call, "schedule/bad-factor", loop,
                       "Only one factor can be specified as -1 or none",
                       "only one factor can be None");
    *has_open |= factor.kind == LS_ARG_NONE;
    if (factor.kind == LS_ARG_NONE)
      continue;
    if (factor.kind != LS_ARG_INT || factor.integer < 1)
      return ls_refuse(call, "schedule/bad-factor", loop,
                       "All the constant factors are required to be positive",
                       "each part of `%s` needs a positive length, or None", ls_stmt_name(loop));
    if (factor.integer >= extent - *taken)
      return ls_refuse(call, "schedule/partition-too-large", loop,
                       "The sum of factors is larger than or equal to the extent of loop",
                       "the factors leave none of the %" G_GINT64_FORMAT
                       " iterations of `%s` for the last part",
                       extent, ls_stmt_name(loop));
    *taken += factor.integer;
  }
  return TRUE;
}

/* Where each part ends. TVM counts the ends from 0, wherever the loop starts. */
static gboolean find_ends(LsCall *call, const LsStmt *loop, LsIntegers *ends) {
  const LsArg *factors = ls_arg(call, "factors");
  if (factors->kind != LS_ARG_LIST || factors->list.len == 0)
    return ls_refuse(call, "schedule/bad-argument", NULL, NULL,
                     "`factors` of `loop_partition` must be a list, such as [4, None]");
  gint64 taken = 0;
  gboolean has_open = FALSE;
  if (!check_constant_range(call, loop) ||
      !check_factors(call, loop, factors->list, &taken, &has_open))
    return FALSE;
  gint64 extent = loop->loop.range.extent->value;
  gint64 end = 0;
  LS_EACH (factor, factors->list) {
    end += factor.kind == LS_ARG_NONE ? extent - taken : factor.integer;
    ls_list_push(call->arena, ends, end);
  }
  if (!has_open)
    ls_list_push(call->arena, ends, extent);
  return TRUE;
}

/* The block at the bottom of the perfect nest that starts at @loop, or NULL after a refusal. */
static const LsStmt *check_perfect_nest(LsCall *call, const LsStmt *loop) {
  while (loop->body->kind == LS_STMT_LOOP)
    loop = loop->body;
  if (loop->body->kind == LS_STMT_BLOCK)
    return loop->body;
  if (ls_check_single_block(call, loop))
    ls_refuse(call, "schedule/not-single-block", loop, NULL,
              "loop `%s` holds other statements beside its block", ls_stmt_name(loop));
  return NULL;
}

/* The first access to @buffer in @block whose indices are all variables; none if there is none. */
static LsExprs plain_indices(LsArena *arena, const LsStmt *block, const LsBuffer *buffer) {
  LsExprs accesses = ls_stmt_accesses(arena, block->body);
  LS_EACH (access, accesses) {
    gboolean is_plain = access->buffer == buffer;
    LS_EACH (index, access->args)
      is_plain &= index->kind == LS_EXPR_VAR;
    if (is_plain)
      return access->args;
  }
  return (LsExprs){0};
}

static gboolean check_own_indices(LsCall *call, const LsStmt *loop, const LsStmt *block) {
  LsArena *arena = call->arena;
  if (call->forced || !ls_list_has(ls_block_bindings(arena, block), loop->loop.var))
    return TRUE;
  LsExprs own = ls_block_vars(arena, block);
  LsRegions regions = block->block.reads;
  ls_list_extend(arena, &regions, block->block.writes);
  LS_EACH (region, regions) {
    LsExprs indices = plain_indices(arena, block, region.buffer);
    LS_EACH (index, indices)
      if (!ls_list_has(own, index))
        return ls_refuse(call, "schedule/partition-nested", block, "KeyError: key is not in Map",
                         "`%s` is indexed by `%s`, which is not an axis of `%s`",
                         region.buffer->name, index->name, block->block.name);
  }
  return TRUE;
}

/* The region of a buffer that the axes of @block index directly becomes their whole ranges. */
static LsRegions widen_regions(LsArena *arena, LsRegions regions, const LsStmt *block) {
  LsDomain axes = ls_domain_of_axes(arena, block->block.axes);
  LsRegions widened = {0};
  LS_EACH (region, regions) {
    LsExprs indices = plain_indices(arena, block, region.buffer);
    region.ranges = ls_list_copy(arena, region.ranges);
    for (int i = 0; i < indices.len; i++) {
      int axis = ls_list_find(axes.vars, indices.items[i]);
      if (axis >= 0)
        region.ranges.items[i] = axes.ranges.items[axis];
    }
    ls_list_push(arena, &widened, region);
  }
  return widened;
}

typedef struct {
  LsRewriter base;
  const LsLoop *part;
} Narrower;

/* Each block is named after the part. An axis that is bound to the part's loop takes its range. */
static const LsStmt *narrow(LsRewriter *rewriter, const LsStmt *stmt) {
  LsArena *arena = rewriter->arena;
  const LsLoop *part = ((Narrower *)rewriter)->part;
  stmt = ls_rewrite_children(rewriter, stmt);
  if (stmt->kind != LS_STMT_BLOCK)
    return stmt;
  LsStmt fields = *stmt;
  LsBlock *block = &fields.block;
  block->name = ls_format(arena, "%s_%s", block->name, part->var->name);
  int bound = ls_list_find(ls_block_bindings(arena, stmt), part->var);
  if (bound >= 0) {
    block->axes = ls_list_copy(arena, block->axes);
    block->axes.items[bound].range = part->range;
    block->reads = widen_regions(arena, block->reads, &fields);
    block->writes = widen_regions(arena, block->writes, &fields);
  }
  return ls_stmt_new(arena, fields);
}

static const LsStmt *make_part(LsArena *arena, const LsStmt *loop, int number, LsRange range) {
  const LsVar *old = loop->loop.var;
  LsLoop part = {.var = ls_var(arena, ls_format(arena, "%s%d", old->name, number), old->type),
                 .range = range};
  LsSubst subst = {0};
  ls_subst_var(arena, &subst, old, part.var);
  Narrower narrower = {{.arena = arena, .stmt = narrow}, &part};
  const LsStmt *body = ls_substitute_stmt(arena, &subst, ls_stmt_clone(arena, loop->body));
  return ls_serial_loop(arena, part.var, range, ls_rewrite_stmt(&narrower.base, body));
}

static gboolean loop_partition(LsCall *call) {
  LsArena *arena = call->arena;
  LsSite site = ls_arg_site(call, "loop");
  const LsStmt *loop = site.stmt;
  ls_call_title(call, "loop_partition %s", ls_stmt_name(loop));
  LsIntegers ends = {0};
  if (!find_ends(call, loop, &ends) || !ls_check_plain_loop(call, loop))
    return FALSE;
  const LsStmt *block = check_perfect_nest(call, loop);
  if (!block || !check_own_indices(call, loop, block))
    return FALSE;

  const char *stem = ls_format(arena, "%s_%s", block->block.name, ls_stmt_name(loop));
  LsType type = loop->loop.var->type;
  gint64 start = loop->loop.range.min->value;
  LsStmts parts = {0};
  LsStmts wrapped = {0};
  LS_EACH (end, ends) {
    LsRange range = {ls_int(arena, type, start), ls_int(arena, type, end - start)};
    const LsStmt *part = make_part(arena, loop, parts.len, range);
    LsBlock wrapper = {.name = ls_format(arena, "%s%d_partition", stem, parts.len)};
    ls_list_push(arena, &parts, part);
    ls_list_push(arena, &wrapped, ls_block(arena, wrapper, part));
    ls_call_link(call, loop->id, part->id);
    ls_call_link(call, block->id, check_perfect_nest(call, part)->id);
    start = end;
  }
  LsBlock common = {.name = ls_format(arena, "%s_common", stem)};
  ls_call_replace(call, site, ls_block(arena, common, ls_seq(arena, wrapped)));
  ls_facts_refresh(arena, &call->program, ls_call_site(call, ls_site_scope(site).stmt->id));
  call->outcome.result = ls_arg_of_stmts(arena, parts);
  return TRUE;
}

const LsPrimitive ls_primitive_loop_partition = {
    .name = "loop_partition",
    .trace_kind = "LoopPartition",
    .summary = "Cut a loop into loops that run one after another",
    .apply = loop_partition,
    .params = {{"loop", LS_PARAM_LOOP},
               {"factors", LS_PARAM_ANY},
               {"preserve_unit_iters", LS_PARAM_BOOL, .optional = TRUE, .fallback = TRUE}},
};
