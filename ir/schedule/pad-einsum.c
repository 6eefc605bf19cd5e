/* pad_einsum: a block's axes grow to multiples of given sizes. It then works on padded copies of
 * its buffers, which new blocks fill before it and copy back after it. */
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/walk.h"
#include "ir/schedule/build.h"
#include "ir/schedule/checks.h"
#include "ir/text/print.h"

static gboolean check_padding(LsCall *call, const LsStmt *block, LsArgs padding) {
  static const char tvm_says[] = "The padding for the block is invalid";
  if (padding.len != block->block.axes.len)
    return ls_refuse(call, "schedule/bad-padding", block, tvm_says,
                     "`%s` has %d axes, but `padding` has %d entries", block->block.name,
                     block->block.axes.len, padding.len);
  for (int i = 0; i < padding.len; i++)
    if (padding.items[i].integer < 1 || padding.items[i].integer > G_MAXINT32)
      return ls_refuse(call, "schedule/bad-padding", block, tvm_says,
                       "axis `%s` cannot be padded to a multiple of %" G_GINT64_FORMAT,
                       block->block.axes.items[i].var->name, padding.items[i].integer);
  return TRUE;
}

static gboolean check_einsum(LsCall *call, const LsStmt *block) {
  static const char tvm_says[] = "The block not a computation of Einsum pattern";
  LsRegions regions = ls_list_copy(call->arena, block->block.reads);
  ls_list_extend(call->arena, &regions, block->block.writes);
  for (int i = 0; i < regions.len; i++) {
    LsRegion region = regions.items[i];
    if (ls_regions_find(ls_list_slice(regions, 0, i), region.buffer))
      return ls_refuse(call, "schedule/not-einsum", block, tvm_says,
                       "`%s` lists `%s` twice among its reads and writes", block->block.name,
                       region.buffer->name);
    LS_EACH (range, region.ranges)
      if (!ls_expr_is_int(range.extent, 1) ||
          (range.min->kind != LS_EXPR_VAR && range.min->kind != LS_EXPR_INT))
        return ls_refuse(call, "schedule/not-einsum", block, tvm_says,
                         "`%s` accesses `%s`, where each index must be one axis or a constant",
                         block->block.name, ls_print_region(call->arena, region));
  }
  return TRUE;
}

/* The new extent of each axis that grows, and of its loop if it has one to itself. */
static LsSubst padded_extents(LsKnown known, const LsStmt *block, LsArgs padding) {
  LsArena *arena = known.arena;
  LsSubst extents = {0};
  for (int i = 0; i < padding.len; i++) {
    LsAxis axis = block->block.axes.items[i];
    const LsExpr *unit = ls_number(arena, axis.range.extent->type, padding.items[i].integer);
    const LsExpr *extent =
        ls_simplify(known, ls_mul(arena, ls_ceildiv(arena, axis.range.extent, unit), unit));
    if (ls_prove_equal(known, extent, axis.range.extent))
      continue;
    ls_subst_var(arena, &extents, axis.var, extent);
    if (axis.binding->kind == LS_EXPR_VAR)
      ls_subst_var(arena, &extents, axis.binding, extent);
  }
  return extents;
}

/* NULL if no axis that grows indexes @region. */
static const LsBuffer *padded_buffer(LsArena *arena, LsRegion region, const LsSubst *extents) {
  const LsBuffer *buffer = region.buffer;
  LsExprs shape = ls_list_copy(arena, buffer->shape);
  gboolean grows = FALSE;
  for (int i = 0; i < shape.len; i++) {
    const LsExpr *extent = ls_subst_lookup(extents, region.ranges.items[i].min);
    grows |= extent != NULL;
    shape.items[i] = extent ? extent : shape.items[i];
  }
  LsBuffer fields = {.name = ls_format(arena, "%s_pad", buffer->name),
                     .type = buffer->type,
                     .shape = shape,
                     .scope = buffer->scope};
  return grows ? ls_buffer_new(arena, fields) : NULL;
}

/* A nest that fills all of @to from @from. When it @pads, what lies outside @from is zero. */
static const LsStmt *copy_nest(LsKnown known, const LsBuffer *from, const LsBuffer *to,
                               gboolean pads) {
  LsArena *arena = known.arena;
  LsBlock block = {.name = pads ? to->name : from->name};
  LsDomain loops = {0};
  LsExprs indices = {0};
  const LsExpr *inside = NULL;
  for (int i = 0; i < to->shape.len; i++) {
    const LsExpr *extent = to->shape.items[i];
    LsAxis axis = {ls_var(arena, ls_format(arena, "v%d", i), extent->type), LS_AXIS_SPATIAL,
                   ls_range_to(arena, extent),
                   ls_var(arena, ls_format(arena, "i%d", i), extent->type)};
    ls_list_push(arena, &block.axes, axis);
    ls_list_push(arena, &indices, axis.var);
    ls_domain_add(arena, &loops, axis.binding, axis.range);
    if (pads && !ls_prove_equal(known, extent, from->shape.items[i]))
      inside = ls_and(arena, inside, ls_lt(arena, axis.var, from->shape.items[i]));
  }
  const LsExpr *value = ls_load(arena, from, indices);
  if (inside)
    value = ls_choose(arena, LS_EXPR_IF_THEN_ELSE, inside, value, ls_number(arena, to->type, 0));
  ls_list_push(arena, &block.reads, ls_region_point(arena, from, indices));
  ls_list_push(arena, &block.writes, ls_region_point(arena, to, indices));
  return ls_nest(arena, loops, ls_block(arena, block, ls_store(arena, to, indices, value)));
}

typedef struct {
  LsRewriter base;
  LsSubst extents;
} Grower;

static const LsStmt *grow(LsRewriter *rewriter, const LsStmt *stmt) {
  const LsSubst *extents = &((Grower *)rewriter)->extents;
  LsStmt fields = *ls_rewrite_children(rewriter, stmt);
  if (stmt->kind == LS_STMT_LOOP && ls_subst_lookup(extents, stmt->loop.var))
    fields.loop.range.extent = ls_subst_lookup(extents, stmt->loop.var);
  if (stmt->kind == LS_STMT_BLOCK) {
    LsAxes axes = fields.block.axes = ls_list_copy(rewriter->arena, fields.block.axes);
    for (int i = 0; i < axes.len; i++)
      if (ls_subst_lookup(extents, axes.items[i].var))
        axes.items[i].range.extent = ls_subst_lookup(extents, axes.items[i].var);
  }
  return ls_stmt_new(rewriter->arena, fields);
}

/* The copies for those of @regions that grow. @padded learns of the new buffers. */
static const LsStmt *stage_regions(LsKnown known, LsRegions regions, gboolean are_reads,
                                   const LsSubst *extents, LsSubst *padded) {
  LsStmts copies = {0};
  LS_EACH (region, regions) {
    const LsBuffer *buffer = padded_buffer(known.arena, region, extents);
    if (!buffer)
      continue;
    ls_subst_buffer(known.arena, padded, region.buffer, buffer);
    ls_list_push(known.arena, &copies,
                 are_reads ? copy_nest(known, region.buffer, buffer, TRUE)
                           : copy_nest(known, buffer, region.buffer, FALSE));
  }
  return ls_seq(known.arena, copies);
}

static gboolean pad_einsum(LsCall *call) {
  LsArena *arena = call->arena;
  LsSite site = ls_arg_site(call, "block");
  const LsBlock *block = &site.stmt->block;
  LsArgs padding = ls_arg(call, "padding")->list;
  ls_call_title(call, "pad_einsum %s", block->name);
  if (!ls_check_stage_pipeline(call, site) || !check_padding(call, site.stmt, padding) ||
      !check_einsum(call, site.stmt))
    return FALSE;

  LsSite scope = ls_site_scope(site);
  LsKnown known = ls_site_known(arena, scope);
  Grower grower = {{.arena = arena, .stmt = grow}, padded_extents(known, site.stmt, padding)};
  LsSubst padded = {0};
  const LsStmt *fills = stage_regions(known, block->reads, TRUE, &grower.extents, &padded);
  const LsStmt *crops = stage_regions(known, block->writes, FALSE, &grower.extents, &padded);

  const LsStmt *nest = site.path.items[scope.path.len];
  if (nest->kind == LS_STMT_SEQ)
    nest = site.path.items[scope.path.len + 1];
  const LsStmt *grown = ls_substitute_stmt(arena, &padded, ls_rewrite_stmt(&grower.base, nest));
  LsStmt fields = *ls_stmt_replace(arena, scope.stmt, nest->id,
                                   ls_seq(arena, LS_LIST_OF(LsStmts, fills, grown, crops)));
  ls_list_extend(arena, &fields.block.allocations, padded.new_buffers);
  ls_call_replace(call, scope, ls_stmt_new(arena, fields));

  LsStmts copies = ls_stmt_outer_blocks(arena, ls_seq(arena, LS_LIST_OF(LsStmts, fills, crops)));
  LS_EACH (copy, copies)
    ls_call_trust_block(call, copy);
  return TRUE;
}

const LsPrimitive ls_primitive_pad_einsum = {
    .name = "pad_einsum",
    .trace_kind = "PadEinsum",
    .summary = "Round a block's axes up to multiples, over padded copies of its buffers",
    .apply = pad_einsum,
    .params = {{"block", LS_PARAM_BLOCK}, {"padding", LS_PARAM_INTS}},
};
