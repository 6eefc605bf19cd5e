/* compute_inline and reverse_compute_inline: a buffer goes, and the two blocks that it stood
 * between become one. */
#include "ir/arith/access.h"
#include "ir/arith/itermap.h"
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/walk.h"
#include "ir/schedule/build.h"
#include "ir/schedule/checks.h"
#include "ir/schedule/dataflow.h"
#include "ir/schedule/facts.h"
#include "ir/text/print.h"

static const char BAD_BODY[] = "The body of the inlined block should be in form of";

/* Replaces each load of @buffer by @value, in which @vars stand for the load's indices. */
typedef struct {
  LsRewriter base;
  const LsBuffer *buffer;
  LsExprs vars;
  const LsExpr *value;
  LsBuffers visible;
} Inliner;

static const LsExpr *inline_load(LsRewriter *rewriter, const LsExpr *e) {
  const Inliner *self = (Inliner *)rewriter;
  e = ls_rewrite_operands(rewriter, e);
  if (e->kind != LS_EXPR_LOAD || e->buffer != self->buffer || !self->value)
    return e;
  LsSubst indices = {0};
  for (int i = 0; i < self->vars.len; i++)
    ls_subst_var(rewriter->arena, &indices, self->vars.items[i],
                 ls_cast(rewriter->arena, self->vars.items[i]->type, e->args.items[i]));
  return ls_substitute(rewriter->arena, &indices, self->value);
}

static const LsStmt *refresh_users(LsRewriter *rewriter, const LsStmt *stmt) {
  const Inliner *self = (Inliner *)rewriter;
  stmt = ls_rewrite_children(rewriter, stmt);
  if (stmt->kind == LS_STMT_BLOCK &&
      (ls_block_reads(stmt, self->buffer) || ls_block_writes(stmt, self->buffer)))
    return ls_block_with_regions(rewriter->arena, *stmt, self->visible);
  return stmt;
}

/* Commits: @owner no longer allocates @inliner's buffer, and no block in it mentions that. */
static void drop_buffer(LsCall *call, const LsStmt *owner, Inliner inliner) {
  LsArena *arena = call->arena;
  LsSite scope = ls_call_site(call, owner->id);
  inliner.base = (LsRewriter){.arena = arena, .expr = inline_load, .stmt = refresh_users};
  inliner.visible = ls_site_buffers(arena, scope);
  LsStmt fields = *scope.stmt;
  fields.body = ls_rewrite_stmt(&inliner.base, scope.stmt->body);
  fields.block.allocations = (LsBuffers){0};
  LS_EACH (buffer, scope.stmt->block.allocations)
    if (buffer != inliner.buffer)
      ls_list_push(arena, &fields.block.allocations, buffer);
  ls_call_replace(call, scope, ls_stmt_new(arena, fields));
}

static gboolean check_no_init(LsCall *call, const LsStmt *block) {
  return !block->block.init ||
         ls_refuse(call, "schedule/inline-reduction", block, "The block has init statement",
                   "`%s` is a reduction, which needs a buffer to accumulate in", block->block.name);
}

static gboolean check_one_store(LsCall *call, const LsStmt *block, const LsStmt *body) {
  return body->kind == LS_STMT_STORE ||
         ls_refuse(call, "schedule/inline-body", block, BAD_BODY,
                   "the body of `%s` is more than a single store", block->block.name);
}

static gboolean check_plain_accesses(LsCall *call, const LsStmt *scope, const LsBuffer *buffer) {
  LsStmts blocks = ls_stmt_collect(call->arena, scope->body, LS_STMT_BLOCK);
  LS_EACH (block, blocks) {
    gboolean opaque = ls_stmt_uses(block, buffer->data);
    LS_EACH (match, block->block.matches)
      opaque |= match.source.buffer == buffer;
    if (opaque)
      return ls_refuse(call, "schedule/opaque-access", block,
                       "The buffer to be inlined has opaque access",
                       "`%s` takes the address of `%s`, so that buffer must exist",
                       block->block.name, buffer->name);
  }
  return TRUE;
}

/* Each axis of @block in terms of the @values of @indices; FALSE if they do not determine it. */
static gboolean solve_axes(LsArena *arena, const LsStmt *block, LsExprs indices, LsExprs values,
                           LsIterLevel level, LsSubst *axes) {
  LsKnown known = ls_known_new(arena);
  known.keep_unit_vars = TRUE;
  const LsIterMap *map =
      ls_iter_map_detect(known, indices, ls_domain_of_axes(arena, block->block.axes), NULL, level);
  if (!map)
    return FALSE;
  *axes = ls_iter_map_invert(known, map, values, NULL);
  LS_EACH (axis, block->block.axes) {
    if (ls_subst_lookup(axes, axis.var))
      continue;
    if (!ls_expr_is_int(axis.range.extent, 1))
      return FALSE;
    ls_subst_var(arena, axes, axis.var, axis.range.min);
  }
  return TRUE;
}

static gboolean refuse_indices(LsCall *call, const LsStmt *block, const LsExpr *access) {
  return ls_refuse(call, "schedule/inline-index", block, BAD_BODY,
                   "the indices of %s do not run one to one with the axes of `%s`",
                   ls_print_expr(call->arena, access), block->block.name);
}

static gboolean compute_inline(LsCall *call) {
  LsArena *arena = call->arena;
  LsSite site = ls_arg_site(call, "block");
  const LsStmt *block = site.stmt;
  ls_call_title(call, "inline %s", block->block.name);
  if (!ls_check_has_scope(call, site) || !check_no_init(call, block))
    return FALSE;
  if (block->block.writes.len != 1)
    return ls_refuse(call, "schedule/inline-buffers", block,
                     "The block is only allowed to write a single buffer region",
                     "`%s` writes %d regions, and only one can be inlined", block->block.name,
                     block->block.writes.len);
  const LsBuffer *buffer = block->block.writes.items[0].buffer;
  if (!ls_check_stage_pipeline(call, site) || !ls_check_not_output(call, site) ||
      !ls_check_complete(call, site) || !check_one_store(call, block, block->body) ||
      !ls_check_removable(call, site) ||
      !check_plain_accesses(call, ls_site_scope(site).stmt, buffer))
    return FALSE;

  LsExprs indices = block->body->store.indices;
  Inliner inliner = {.buffer = buffer, .vars = indices, .value = block->body->store.value};
  if (!ls_exprs_equal(indices, ls_block_vars(arena, block))) {
    inliner.vars = (LsExprs){0};
    LS_EACH (index, indices)
      ls_list_push(arena, &inliner.vars, ls_var(arena, "index", index->type));
    LsSubst axes;
    if (!solve_axes(arena, block, indices, inliner.vars, LS_ITER_BIJECTIVE, &axes))
      return refuse_indices(call, block, ls_load(arena, block->body->store.buffer, indices));
    inliner.value = ls_substitute(arena, &axes, inliner.value);
  }
  LsStmts consumers = ls_successors(arena, site, LS_READ_AFTER_WRITE);
  LS_EACH (consumer, consumers)
    ls_call_link(call, block->id, consumer->id);
  ls_call_replace(call, site, NULL);
  drop_buffer(call, ls_site_scope(site).stmt, inliner);
  return TRUE;
}

const LsPrimitive ls_primitive_compute_inline = {
    .name = "compute_inline",
    .trace_kind = "ComputeInline",
    .summary = "Compute a block's values where they are read, and drop its buffer",
    .apply = compute_inline,
    .params = {{"block", LS_PARAM_BLOCK}},
};

/* The one buffer that @site reads from the blocks of its scope, or NULL after a refusal. */
static const LsBuffer *check_one_input(LsCall *call, LsSite site) {
  LsBuffers inputs = {0};
  LsStrings names = {0};
  LS_EACH (read, site.stmt->block.reads) {
    if (ls_writers(call->arena, ls_site_scope(site).stmt, read.buffer).len == 0)
      continue;
    ls_list_push(call->arena, &inputs, read.buffer);
    ls_list_push(call->arena, &names, read.buffer->name);
  }
  if (inputs.len == 1)
    return inputs.items[0];
  ls_refuse(call, "schedule/inline-buffers", site.stmt,
            "The block is only allowed to read a single buffer region",
            "`%s` must read exactly one buffer that its scope computes, and it reads %s",
            site.stmt->block.name, ls_strings_quote(call->arena, names, "none"));
  return NULL;
}

static gboolean check_sole_producer(LsCall *call, LsSite consumer, LsSite *producer) {
  static const char code[] = "schedule/inline-producer";
  static const char tvm_says[] =
      "The consumer block to be inlined is required to have only a single producer block, and the "
      "producer block should be a complete block who has only a single consumer";
  LsArena *arena = call->arena;
  const char *name = consumer.stmt->block.name;
  LsStmts producers = ls_predecessors(arena, consumer, LS_ANY_DEPENDENCE);
  if (producers.len != 1)
    return ls_refuse(call, code, consumer.stmt, tvm_says, "`%s` needs one producer, and has %s",
                     name, producers.len ? ls_quoted_names(arena, producers) : "none before it");
  *producer = ls_call_site(call, producers.items[0]->id);
  if (!ls_is_complete(call, *producer))
    return ls_refuse(call, code, producer->stmt, tvm_says,
                     "`%s`, the producer of `%s`, is not a complete block, so its stores are not "
                     "final values",
                     producer->stmt->block.name, name);
  LsStmts consumers = ls_successors(arena, *producer, LS_ANY_DEPENDENCE);
  if (consumers.len == 1)
    return ls_check_not_output(call, *producer);
  ls_refuse(call, code, producer->stmt, tvm_says, "`%s` feeds %s, so its buffer must stay",
            producer->stmt->block.name, ls_quoted_names(arena, consumers));
  LS_EACH (other, consumers)
    ls_refusal_label(call, other->id, "a consumer of `%s`", producer->stmt->block.name);
  return FALSE;
}

/* The load of @buffer in @block, which must be the same each time; NULL after a refusal. */
static const LsExpr *check_one_load(LsCall *call, const LsStmt *block, const LsBuffer *buffer) {
  LsExprs loads = ls_stmt_collect_exprs(call->arena, block->body, LS_EXPR_LOAD);
  const LsExpr *found = NULL;
  LS_EACH (load, loads) {
    if (load->buffer != buffer)
      continue;
    if (found && !ls_expr_equal(found, load)) {
      ls_refuse(call, "schedule/uneven-access", block, BAD_BODY, "`%s` reads both %s and %s",
                block->block.name, ls_print_expr(call->arena, found),
                ls_print_expr(call->arena, load));
      return NULL;
    }
    found = load;
  }
  if (!found)
    ls_refuse(call, "schedule/inline-body", block, BAD_BODY, "`%s` never loads `%s`",
              block->block.name, buffer->name);
  return found;
}

/* Sets @guard to keep the consumer's axes in range, where the producer runs further. */
static gboolean check_covered(LsCall *call, const LsStmt *producer, const LsStmt *consumer,
                              const LsSubst *axes, const LsExpr **guard) {
  LsArena *arena = call->arena;
  LsKnown known = ls_known_new(arena);
  LsDomain domain = ls_domain_of_axes(arena, producer->block.axes);
  *guard = NULL;
  LS_EACH (axis, consumer->block.axes) {
    const LsExpr *value = ls_subst_lookup(axes, axis.var);
    if (!call->forced && !ls_interval_contains(known, ls_relax(known, value, domain),
                                               ls_interval_of_range(known, axis.range)))
      return ls_refuse(call, "schedule/inline-index", consumer, BAD_BODY,
                       "`%s` does not run over all of the axis `%s` of `%s`", producer->block.name,
                       axis.var->name, consumer->block.name);
    *guard = ls_and(arena, *guard, ls_le(arena, axis.range.min, value));
    *guard = ls_and(arena, *guard, ls_lt(arena, value, ls_range_end(arena, axis.range)));
  }
  *guard = ls_simplify(ls_known_domain(known, domain), *guard);
  return TRUE;
}

/* Sets @merged to the producer, with the consumer's store in the place of its own. */
static gboolean absorb_consumer(LsCall *call, LsSite site, const LsStmt *consumer,
                                const LsBuffer *buffer, const LsStmt **merged) {
  LsArena *arena = call->arena;
  const LsStmt *producer = site.stmt;
  if (consumer->block.predicate && !call->forced)
    return ls_refuse(call, "schedule/inline-body", consumer, BAD_BODY, "`%s` is guarded by %s",
                     consumer->block.name, ls_print_expr(arena, consumer->block.predicate));
  gboolean is_guarded = producer->body->kind == LS_STMT_IF && !producer->body->branch.otherwise;
  const LsStmt *store = is_guarded ? producer->body->body : producer->body;
  if (!check_one_store(call, consumer, consumer->body) || !check_one_store(call, producer, store))
    return FALSE;
  const LsExpr *load = check_one_load(call, consumer, buffer);
  if (!load)
    return FALSE;
  LsSubst axes;
  if (store->store.buffer != buffer ||
      !solve_axes(arena, consumer, load->args, store->store.indices, LS_ITER_UNCHECKED, &axes))
    return refuse_indices(call, consumer, load);
  const LsExpr *guard;
  if (!check_covered(call, producer, consumer, &axes, &guard))
    return FALSE;

  Inliner inliner = {{.arena = arena, .expr = inline_load}, buffer, .value = store->store.value};
  LsStmt fields = *producer;
  fields.body = ls_rewrite_stmt(&inliner.base, ls_substitute_stmt(arena, &axes, consumer->body));
  if (is_guarded)
    fields.body = ls_stmt_with_body(arena, producer->body, fields.body);
  LsSubst bindings = ls_subst_bindings(arena, &producer->block);
  guard = ls_simplify(ls_site_known(arena, ls_site_parent(site)),
                      ls_substitute(arena, &bindings, guard));
  fields.block.predicate = ls_and(arena, producer->block.predicate, guard);
  *merged = ls_stmt_new(arena, fields);
  return TRUE;
}

static gboolean reverse_compute_inline(LsCall *call) {
  LsSite site = ls_arg_site(call, "block");
  ls_call_title(call, "inline %s into its producer", site.stmt->block.name);
  if (!check_no_init(call, site.stmt) || !ls_check_stage_pipeline(call, site))
    return FALSE;
  const LsBuffer *buffer = check_one_input(call, site);
  LsSite producer = {0};
  const LsStmt *merged = NULL;
  if (!buffer || !ls_check_complete(call, site) || !check_sole_producer(call, site, &producer) ||
      !absorb_consumer(call, producer, site.stmt, buffer, &merged) ||
      !check_plain_accesses(call, ls_site_scope(site).stmt, buffer))
    return FALSE;

  ls_call_replace(call, site, NULL);
  ls_call_replace(call, producer, merged);
  drop_buffer(call, ls_site_scope(site).stmt, (Inliner){.buffer = buffer});
  ls_call_link(call, site.stmt->id, producer.stmt->id);
  ls_facts_refresh_binding(call->arena, &call->program, ls_call_site(call, producer.stmt->id));
  return TRUE;
}

const LsPrimitive ls_primitive_reverse_compute_inline = {
    .name = "reverse_compute_inline",
    .trace_kind = "ReverseComputeInline",
    .summary = "Fold a block into its only producer, and drop the buffer between them",
    .apply = reverse_compute_inline,
    .params = {{"block", LS_PARAM_BLOCK}},
};
