/* fuse_reduction_epilogue: a reduction writes straight into the output of the block after it.
 * The epilogue's addend becomes the init, and the rest of it is applied at every update. That keeps
 * the result only for a plain bias on a sum; TVM accepts more. */
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/schedule/build.h"
#include "ir/schedule/checks.h"
#include "ir/schedule/facts.h"
#include "ir/text/print.h"

static int count_loads(const LsExpr *e, const LsBuffer *buffer) {
  int count = e->kind == LS_EXPR_LOAD && e->buffer == buffer;
  LS_EACH (operand, e->args)
    count += count_loads(operand, buffer);
  return count;
}

/* The product, quotient or remainder in @e that takes in a load of @buffer, or NULL. */
static const LsExpr *find_scaling(const LsExpr *e, const LsBuffer *buffer) {
  if (e->kind >= LS_EXPR_MUL && e->kind <= LS_EXPR_MOD && count_loads(e, buffer) > 0)
    return e;
  const LsExpr *found = NULL;
  LS_EACH (operand, e->args)
    found = found ? found : find_scaling(operand, buffer);
  return found;
}

static LsExprs spatial_vars(LsArena *arena, const LsStmt *block) {
  LsExprs vars = {0};
  LS_EACH (axis, block->block.axes)
    if (axis.kind == LS_AXIS_SPATIAL)
      ls_list_push(arena, &vars, axis.var);
  return vars;
}

/* Why @epilogue cannot be folded into @reduction, or NULL. */
static const char *find_obstacle(LsArena *arena, const LsStmt *reduction, const LsStmt *epilogue) {
  if (reduction->block.writes.len != 1 || reduction->body->kind != LS_STMT_STORE)
    return "the reduction's body is not one store";
  if (epilogue->block.predicate)
    return "it is guarded by `T.where`";
  if (epilogue->body->kind != LS_STMT_STORE || epilogue->block.init)
    return "its body is not one store";
  const LsBuffer *result = reduction->body->store.buffer;
  int uses = count_loads(epilogue->body->store.value, result);
  if (uses != 1)
    return ls_format(arena, "it loads `%s` %d times instead of once", result->name, uses);
  const LsExpr *scaling = find_scaling(epilogue->body->store.value, result);
  if (scaling)
    return ls_format(arena, "`%s` would scale the running result at every update",
                     ls_print_expr(arena, scaling));
  if (epilogue->block.axes.len != spatial_vars(arena, reduction).len)
    return "their spatial axes differ in number";
  return NULL;
}

/* Puts @value in the place of each load of @result. */
typedef struct {
  LsRewriter base;
  const LsBuffer *result;
  const LsExpr *value;
  gboolean drops_addend; /* of the innermost sum around the load */
} Applier;

static const LsExpr *apply_to(LsRewriter *rewriter, const LsExpr *e) {
  Applier *self = (Applier *)rewriter;
  if (e->kind == LS_EXPR_LOAD && e->buffer == self->result)
    return self->value;
  if (e->kind != LS_EXPR_ADD || count_loads(e, self->result) == 0 || !self->drops_addend)
    return ls_rewrite_operands(rewriter, e);
  LsExprs operands = ls_rewrite_exprs(rewriter, e->args);
  if (!self->drops_addend)
    return ls_expr_refold(rewriter->arena, e, operands);
  self->drops_addend = FALSE;
  return operands.items[count_loads(e->b, self->result) > 0];
}

static const LsExpr *with_result(LsArena *arena, const LsExpr *e, const LsBuffer *result,
                                 const LsExpr *value, gboolean drops_addend) {
  Applier applier = {{.arena = arena, .expr = apply_to}, result, value, drops_addend};
  return ls_rewrite_expr(&applier.base, e);
}

static const LsStmt *fused_block(LsArena *arena, const LsStmt *reduction, const LsStmt *epilogue) {
  LsSubst axes = {.vars = ls_block_vars(arena, epilogue), .values = spatial_vars(arena, reduction)};
  epilogue = ls_substitute_stmt(arena, &axes, epilogue);
  const LsBuffer *result = reduction->body->store.buffer;
  const LsBuffer *output = epilogue->body->store.buffer;
  LsExprs indices = epilogue->body->store.indices;
  const LsExpr *finish = epilogue->body->store.value;
  const LsExpr *update = with_result(arena, reduction->body->store.value, result,
                                     ls_load(arena, output, indices), FALSE);

  LsStmt fields = *reduction;
  fields.block.init =
      ls_store(arena, output, indices,
               with_result(arena, finish, result, ls_number(arena, result->type, 0), FALSE));
  fields.body = ls_store(arena, output, indices, with_result(arena, finish, result, update, TRUE));
  fields.block.writes = epilogue->block.writes;
  fields.block.reads = (LsRegions){0};
  LsRegions reads = epilogue->block.reads;
  ls_list_extend(arena, &reads, reduction->block.reads);
  LS_EACH (read, reads)
    if (read.buffer != result && !ls_regions_find(fields.block.reads, read.buffer))
      ls_list_push(arena, &fields.block.reads, read);
  return ls_stmt_new(arena, fields);
}

static gboolean fuse_reduction_epilogue(LsCall *call) {
  LsArena *arena = call->arena;
  LsSite reduction = ls_arg_site(call, "reduction_block");
  LsSite epilogue = ls_arg_site(call, "epilogue_block");
  const char *reduction_name = reduction.stmt->block.name;
  const char *epilogue_name = epilogue.stmt->block.name;
  ls_call_title(call, "fuse_reduction_epilogue %s into %s", epilogue_name, reduction_name);
  if (!ls_check_stage_pipeline(call, epilogue) || !ls_check_reduction(call, reduction))
    return FALSE;
  const char *obstacle = find_obstacle(arena, reduction.stmt, epilogue.stmt);
  if (obstacle) {
    ls_refuse(call, "schedule/not-epilogue", epilogue.stmt,
              "The body of the inlined block should be in form of `B[...] = g(i, j, k, A[f(i, j, "
              "k, ...)] ...)`",
              "`%s` is no epilogue of `%s`: %s", epilogue_name, reduction_name, obstacle);
    return ls_refusal_label(call, reduction.stmt->id, "the reduction");
  }
  ls_call_replace(call, reduction, fused_block(arena, reduction.stmt, epilogue.stmt));
  ls_call_replace(call, epilogue, NULL);
  ls_call_link(call, epilogue.stmt->id, reduction.stmt->id);
  ls_facts_refresh(arena, &call->program, ls_call_site(call, ls_site_scope(epilogue).stmt->id));
  return TRUE;
}

const LsPrimitive ls_primitive_fuse_reduction_epilogue = {
    .name = "fuse_reduction_epilogue",
    .trace_kind = "FuseReductionEpilogue",
    .summary = "Fold the block after a reduction into its init and its update",
    .apply = fuse_reduction_epilogue,
    .params = {{"reduction_block", LS_PARAM_BLOCK}, {"epilogue_block", LS_PARAM_BLOCK}},
};
