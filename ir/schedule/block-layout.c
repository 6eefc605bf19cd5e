/* transform_block_layout: a block gets new axes, and a new nest with one loop for each. */
#include "ir/core/fold.h"
#include "ir/core/walk.h"
#include "ir/schedule/build.h"
#include "ir/schedule/checks.h"
#include "ir/schedule/index-map.h"
#include "ir/schedule/relayout.h"
#include "ir/text/print.h"

static const char TRIVIAL_BINDING[] =
    "The binding values of the block are not variables of outer loops";

static gboolean check_own_nest(LsCall *call, const LsStmt *block, LsStmts loops) {
  LS_EACH (loop, loops)
    if (!ls_check_starts_at_zero(call, loop))
      return FALSE;
  if (loops.len > 0 && !ls_check_single_block(call, loops.items[0]))
    return FALSE;
  LsExprs loop_vars = ls_domain_of_loops(call->arena, loops).vars;
  LS_EACH (axis, block->block.axes)
    if (!ls_list_has(loop_vars, axis.binding))
      return ls_refuse(call, "schedule/not-trivial-binding", block, TRIVIAL_BINDING,
                       "axis `%s` of `%s` is bound to `%s`, which is not one of its loops",
                       axis.var->name, block->block.name, ls_print_expr(call->arena, axis.binding));
  return call->forced || ls_exprs_equal(loop_vars, ls_block_bindings(call->arena, block)) ||
         ls_refuse(call, "schedule/not-trivial-binding", block, TRIVIAL_BINDING,
                   "the loops %s are not the axes of `%s`, one for one and in their order",
                   ls_quoted_names(call->arena, loops), block->block.name);
}

/* Sets @kind to the one kind of the axes that @index is made of. */
static gboolean check_axis_kind(LsCall *call, const LsStmt *block, const LsExpr *index,
                                LsAxisKind *kind) {
  static const char tvm_says[] = "Cannot detect the block iter type for new iter value";
  const LsVar *first = NULL;
  LS_EACH (axis, block->block.axes) {
    if (!ls_expr_uses(index, axis.var))
      continue;
    if (first && axis.kind != *kind)
      return ls_refuse(call, "schedule/mixed-axis-kinds", block, tvm_says,
                       "the new axis `%s` mixes %s axis `%s` with %s axis `%s`",
                       ls_print_expr(call->arena, index), ls_axis_kind_name(*kind), first->name,
                       ls_axis_kind_name(axis.kind), axis.var->name);
    first = axis.var;
    *kind = axis.kind;
  }
  return (first && *kind != LS_AXIS_OPAQUE) ||
         ls_refuse(call, "schedule/mixed-axis-kinds", block, tvm_says,
                   "the new axis `%s` is made of no spatial or reduce axis of `%s`",
                   ls_print_expr(call->arena, index), block->block.name);
}

static gboolean make_axes(LsCall *call, const LsStmt *block, const LsIndexMap *map, LsExprs shape,
                          LsAxes *axes) {
  LsArena *arena = call->arena;
  LsExprs indices = ls_map_indices(arena, map, ls_block_vars(arena, block));
  for (int i = 0; i < indices.len; i++) {
    LsType type = indices.items[i]->type;
    LsAxis axis = {ls_var(arena, ls_format(arena, "v%d", i), type), LS_AXIS_SPATIAL,
                   ls_range_to(arena, ls_cast(arena, type, shape.items[i])),
                   ls_var(arena, ls_format(arena, "ax%d", i), type)};
    if (!ls_expr_is_int(shape.items[i], 1) &&
        !check_axis_kind(call, block, indices.items[i], &axis.kind))
      return FALSE;
    ls_list_push(arena, axes, axis);
  }
  return TRUE;
}

static gboolean refuse_padding(LsCall *call, const LsStmt *block, LsExprs shape, LsExprs mapped) {
  ls_refuse(call, "schedule/block-padding", block, "The index map is not bijective affine",
            "the index map would give `%s` more instances than it has", block->block.name);
  return ls_refusal_note(call, "its axes span %s, and the new ones %s",
                         ls_shape_text(call->arena, shape), ls_shape_text(call->arena, mapped));
}

static const LsStmt *build_nest(LsArena *arena, const LsStmt *block, LsAxes axes,
                                const LsIndexMap *inverse) {
  LsStmt fields = *block;
  fields.block.axes = axes;
  const LsStmt *renamed = ls_stmt_new(arena, fields);
  LsExprs loop_vars = ls_block_bindings(arena, renamed);
  LsExprs by_axes = ls_map_indices(arena, inverse, ls_block_vars(arena, renamed));
  LsExprs by_loops = ls_map_indices(arena, inverse, loop_vars);
  LsSubst old = {0};
  for (int i = 0; i < by_axes.len; i++) {
    ls_subst_var(arena, &old, block->block.axes.items[i].var, by_axes.items[i]);
    ls_subst_var(arena, &old, block->block.axes.items[i].binding, by_loops.items[i]);
  }
  return ls_nest(arena, (LsDomain){loop_vars, ls_domain_of_axes(arena, axes).ranges},
                 ls_tidy_accesses(arena, ls_substitute_stmt(arena, &old, renamed)));
}

static gboolean transform_block_layout(LsCall *call) {
  LsArena *arena = call->arena;
  LsSite site = ls_arg_site(call, "block");
  const LsStmt *block = site.stmt;
  ls_call_title(call, "transform_block_layout of %s", block->block.name);
  LsExprs shape = ls_block_shape(arena, block);
  const LsIndexMap *map = ls_arg_index_map(call, "index_map", shape.len, ls_index_type(shape));
  LsStmts loops = ls_site_loops(arena, site, NULL);
  LsKnown known = ls_site_known(arena, ls_site_scope(site).stmt ? ls_site_scope(site) : site);
  LsExprs mapped;
  LsAxes axes = {0};
  LsInverse inverse;
  if (!map || !ls_check_has_scope(call, site) || !check_own_nest(call, block, loops) ||
      !ls_check_mapped_shape(call, known, map, shape, block, &mapped) ||
      !make_axes(call, block, map, mapped, &axes) ||
      !ls_check_inverse(call, known, map, shape, mapped, block, &inverse))
    return FALSE;
  if (inverse.padding && !call->forced)
    return refuse_padding(call, block, shape, mapped);

  ls_call_replace(call, loops.len ? ls_call_site(call, loops.items[0]->id) : site,
                  build_nest(arena, block, axes, &inverse.map));
  LsStmts new_loops = ls_site_loops(arena, ls_call_site(call, block->id), NULL);
  for (int i = 0; i < shape.len; i++)
    for (int k = 0; k < new_loops.len; k++)
      LS_EACH (loop, loops)
        if (loop->loop.var == block->block.axes.items[i].binding &&
            ls_expr_uses(map->results.items[k], map->vars.items[i]))
          ls_call_link(call, loop->id, new_loops.items[k]->id);
  return TRUE;
}

const LsPrimitive ls_primitive_transform_block_layout = {
    .name = "transform_block_layout",
    .trace_kind = "TransformBlockLayout",
    .summary = "Give a block new axes, with a loop for each",
    .apply = transform_block_layout,
    .params = {{"block", LS_PARAM_BLOCK}, {"index_map", LS_PARAM_INDEX_MAP}},
};
