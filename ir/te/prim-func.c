#include "ir/te/prim-func.h"

#include "ir/arith/access.h"
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/substitute.h"
#include "ir/te/reducer.h"

typedef struct {
  LsArena *arena;
  GHashTable *block_names;
} Builder;

gboolean ls_te_is_passed(LsParams args, const LsBuffer *tensor) {
  LS_EACH (arg, args)
    if (arg.buffer == tensor)
      return TRUE;
  return FALSE;
}

LsDiag *ls_te_check_passed(LsArena *arena, const LsTeOp *op, LsParams args, LsSpan span) {
  if (!ls_te_is_placeholder(op) || ls_te_is_passed(args, op->outputs.items[0]))
    return NULL;
  return ls_diag_new(arena, "compute/missing-argument", span,
                     "the placeholder `%s` is read, but it is not among the arguments", op->name);
}

const LsFunc *ls_te_func(LsArena *arena, LsParams args, const LsStmt *root, LsSpan span) {
  LsFunc func = {.name = "main", .root = root, .span = span};
  LS_EACH (arg, args) {
    if (arg.buffer)
      arg.var = ls_var(arena, ls_format(arena, "var_%s", arg.buffer->name), LS_HANDLE);
    ls_list_push(arena, &func.params, arg);
  }
  func.attrs = ls_annotations_with(arena, func.attrs, "tir.noalias", ls_bool(arena, TRUE));
  return ls_func_new(arena, func);
}

/* Blocks are fetched by name, so a name that comes again is numbered. */
static const char *unique_name(Builder *builder, const char *name) {
  const char *plain = g_strdelimit((char *)ls_strdup(builder->arena, name), ".", '_');
  const char *unique = plain;
  for (int number = 1; !g_hash_table_add(builder->block_names, (gpointer)unique); number++)
    unique = ls_format(builder->arena, "%s_%d", plain, number);
  return unique;
}

/* The loops of one operation. Operations may share an axis, so each gets variables of its own. */
typedef struct {
  LsTeAxes axes;
  LsExprs vars;
  LsSubst to_loops;
} Nest;

static Nest nest_new(LsArena *arena, const LsTeOp *op) {
  Nest nest = {.axes = ls_te_all_axes(arena, op)};
  LS_EACH (axis, nest.axes) {
    const LsVar *var = ls_var(arena, axis->var->name, axis->var->type);
    ls_list_push(arena, &nest.vars, var);
    ls_subst_var(arena, &nest.to_loops, axis->var, var);
  }
  return nest;
}

/* Gives @block an axis for each loop, and returns what the operation's axes become inside it. */
static LsSubst bind_axes(LsArena *arena, const Nest *nest, LsBlock *block) {
  LsSubst to_block = {0};
  for (int i = 0; i < nest->axes.len; i++) {
    const LsTeAxis *axis = nest->axes.items[i];
    const LsVar *var = ls_var(arena, axis->block_var->name, axis->var->type);
    LsRange range = ls_substitute_range(arena, &to_block, axis->range);
    ls_list_push(arena, &block->axes, (LsAxis){var, axis->kind, range, nest->vars.items[i]});
    ls_subst_var(arena, &to_block, axis->var, var);
  }
  if (block->axes.len == 0) {
    LsRange once = ls_range_to(arena, ls_int(arena, LS_INT32, 1));
    ls_list_push(arena, &block->axes,
                 (LsAxis){ls_var(arena, "vi", LS_INT32), LS_AXIS_SPATIAL, once, once.min});
  }
  return to_block;
}

/* The block that computes @outputs: all outputs of a reduction, or one of any other operation. */
static const LsStmt *build_block(Builder *builder, const LsTeOp *op, const Nest *nest,
                                 const LsExpr *body, LsBuffers outputs) {
  LsArena *arena = builder->arena;
  gboolean reduces = body->kind == LS_EXPR_REDUCE;
  LsStmt stmt = {.span = op->span};
  stmt.block.name = unique_name(builder, reduces ? op->name : outputs.items[0]->name);
  stmt.block.annotations = op->attrs;
  LsSubst to_block = bind_axes(arena, nest, &stmt.block);

  LsExprs indices = ls_substitute_all(arena, &to_block, ls_te_axis_vars(arena, op->axes));
  LsExprs targets = {0};
  LS_EACH (output, outputs)
    ls_list_push(arena, &targets, ls_load(arena, output, indices));
  body = ls_substitute(arena, &to_block, body);
  /* An axis stays in an index even where a condition leaves it only one value. */
  LsKnown known = {.arena = arena, .keep_unit_vars = TRUE};
  if (reduces) {
    body = ls_expr_with_args(arena, body, ls_simplify_all(known, body->args));
    stmt.block.init = ls_store_each(arena, targets, body->reduction->reducer.identities);
    stmt.body = ls_te_reduce_update(arena, body, targets);
  } else {
    body = ls_simplify(known, body);
    stmt.body = ls_store_each(arena, targets, LS_LIST_OF(LsExprs, body));
  }
  return ls_block_with_regions(arena, stmt, (LsBuffers){0});
}

static const LsStmt *build_nest(Builder *builder, const LsTeOp *op) {
  LsArena *arena = builder->arena;
  Nest nest = nest_new(arena, op);
  LsStmts blocks = {0};
  if (op->bodies.items[0]->kind == LS_EXPR_REDUCE)
    ls_list_push(arena, &blocks, build_block(builder, op, &nest, op->bodies.items[0], op->outputs));
  else
    for (int i = 0; i < op->bodies.len; i++)
      ls_list_push(arena, &blocks,
                   build_block(builder, op, &nest, op->bodies.items[i],
                               ls_list_slice(op->outputs, i, i + 1)));

  const LsStmt *stmt = ls_seq(arena, blocks);
  for (int i = nest.axes.len - 1; i >= 0; i--) {
    LsRange range = ls_substitute_range(arena, &nest.to_loops, nest.axes.items[i]->range);
    stmt = ls_serial_loop(arena, nest.vars.items[i], range, stmt);
  }
  return stmt;
}

static const LsFunc *with_free_layouts(LsArena *arena, const LsFunc *func, LsTeOps ops) {
  LsBuffers tensors = {0};
  LS_EACH (op, ops)
    ls_list_extend(arena, &tensors, op->layout_free);
  LsExprs positions = {0};
  for (int i = 0; i < func->params.len; i++)
    if (ls_list_has(tensors, func->params.items[i].buffer))
      ls_list_push(arena, &positions, ls_int(arena, LS_INT32, i));
  if (positions.len == 0)
    return func;
  LsFunc marked = *func;
  marked.attrs = ls_annotations_with(arena, func->attrs, "layout_free_buffers",
                                     ls_expr_new(arena, LS_EXPR_LIST, LS_HANDLE, positions));
  return ls_func_new(arena, marked);
}

const LsFunc *ls_te_create_prim_func(const LsTeCatalogue *catalogue, LsParams args, LsSpan span,
                                     LsDiag **diag) {
  LsArena *arena = ls_te_catalogue_arena(catalogue);
  g_autoptr(GHashTable) block_names = g_hash_table_new(g_str_hash, g_str_equal);
  Builder builder = {arena, block_names};
  LsTeOps roots = {0};
  LS_EACH (arg, args)
    if (arg.buffer)
      ls_list_push(arena, &roots, ls_te_producer(catalogue, arg.buffer));

  LsBlock root = {.name = "root"};
  LsStmts nests = {0};
  LsTeOps ops = ls_te_ops_behind(catalogue, roots);
  LS_EACH (op, ops) {
    *diag = ls_te_check_passed(arena, op, args, span);
    if (*diag)
      return NULL;
    LS_EACH (output, op->outputs)
      if (!ls_te_is_passed(args, output))
        ls_list_push(arena, &root.allocations, output);
    if (!ls_te_is_placeholder(op))
      ls_list_push(arena, &nests, build_nest(&builder, op));
  }
  const LsStmt *body = ls_block(arena, root, ls_seq(arena, nests));
  return with_free_layouts(arena, ls_te_func(arena, args, body, span), ops);
}
