#include "ir/te/tensor.h"

#include "ir/core/fold.h"
#include "ir/core/walk.h"

struct LsTeCatalogue {
  LsArena *arena;
  GHashTable *producers; /* LsBuffer -> LsTeOp */
  GHashTable *axes;      /* LsVar -> LsTeAxis */
  LsTeOps computes;
};

LsTeCatalogue *ls_te_catalogue_new(LsArena *arena) {
  LsTeCatalogue catalogue = {.arena = arena,
                             .producers = ls_arena_table(arena, NULL, NULL),
                             .axes = ls_arena_table(arena, NULL, NULL)};
  return ls_arena_copy(arena, &catalogue, sizeof catalogue);
}

LsArena *ls_te_catalogue_arena(const LsTeCatalogue *catalogue) {
  return catalogue->arena;
}

const LsTeOp *ls_te_producer(const LsTeCatalogue *catalogue, const LsBuffer *tensor) {
  return g_hash_table_lookup(catalogue->producers, tensor);
}

const LsTeAxis *ls_te_axis_of_var(const LsTeCatalogue *catalogue, const LsVar *var) {
  return g_hash_table_lookup(catalogue->axes, var);
}

static LsTeAxis *axis_new(LsArena *arena, const char *name, LsAxisKind kind, LsType type) {
  LsTeAxis *axis = ls_new(arena, LsTeAxis);
  axis->id = ls_id_new();
  axis->body_id = ls_id_new();
  axis->kind = kind;
  axis->var = ls_var(arena, name, type);
  axis->loop_var = ls_var(arena, name, type);
  axis->block_var = ls_var(arena, ls_format(arena, "v_%s", name), type);
  return axis;
}

static const LsTeAxis *enter_axis(LsTeCatalogue *catalogue, LsTeAxis *axis) {
  g_hash_table_insert(catalogue->axes, (gpointer)axis->var, axis);
  return axis;
}

const LsTeAxis *ls_te_axis(LsTeCatalogue *catalogue, const char *name, LsAxisKind kind,
                           LsRange range) {
  LsArena *arena = catalogue->arena;
  LsType type = ls_type_common(range.min->type, range.extent->type);
  LsTeAxis *axis = axis_new(arena, name, kind, type);
  axis->range = (LsRange){ls_cast(arena, type, range.min), ls_cast(arena, type, range.extent)};
  return enter_axis(catalogue, axis);
}

const LsTeAxis *ls_te_derived_axis(LsArena *arena, const char *name, LsAxisKind kind, LsType type) {
  return axis_new(arena, name, kind, type);
}

const LsTeAxis *ls_te_thread_axis(LsTeCatalogue *catalogue, const char *name, const char *thread) {
  LsTeAxis *axis = axis_new(catalogue->arena, name, LS_AXIS_SPATIAL, LS_INT32);
  axis->thread = thread;
  return enter_axis(catalogue, axis);
}

LsTeAxes ls_te_axes_over(LsTeCatalogue *catalogue, LsExprs shape, const char *prefix) {
  LsArena *arena = catalogue->arena;
  LsTeAxes axes = {0};
  LS_EACH (extent, shape) {
    const char *name = ls_format(arena, "%s%d", prefix, axes.len);
    ls_list_push(arena, &axes,
                 ls_te_axis(catalogue, name, LS_AXIS_SPATIAL, ls_range_to(arena, extent)));
  }
  return axes;
}

LsExprs ls_te_axis_vars(LsArena *arena, LsTeAxes axes) {
  LsExprs vars = {0};
  LS_EACH (axis, axes)
    ls_list_push(arena, &vars, axis->var);
  return vars;
}

static void add_output(LsTeCatalogue *catalogue, LsTeOp *op, LsBuffer fields) {
  const LsBuffer *tensor = ls_buffer_new(catalogue->arena, fields);
  ls_list_push(catalogue->arena, &op->outputs, tensor);
  g_hash_table_insert(catalogue->producers, (gpointer)tensor, op);
}

const LsBuffer *ls_te_placeholder(LsTeCatalogue *catalogue, const char *name, LsExprs shape,
                                  LsType type, LsSpan span) {
  LsTeOp *op = ls_new(catalogue->arena, LsTeOp);
  *op = (LsTeOp){.name = name, .tag = "", .span = span};
  add_output(catalogue, op, (LsBuffer){.name = name, .type = type, .shape = shape});
  return op->outputs.items[0];
}

static void add_compute_outputs(LsTeCatalogue *catalogue, LsTeOp *op) {
  LsArena *arena = catalogue->arena;
  ls_list_push(arena, &catalogue->computes, op);
  LsExprs shape = {0};
  LS_EACH (axis, op->axes)
    ls_list_push(arena, &shape, axis->range.extent);
  LS_EACH (body, op->bodies) {
    const char *name =
        op->bodies.len == 1 ? op->name : ls_format(arena, "%s.v%d", op->name, op->outputs.len);
    add_output(catalogue, op, (LsBuffer){.name = name, .type = body->type, .shape = shape});
  }
}

const LsTeOp *ls_te_compute(LsTeCatalogue *catalogue, LsTeOp fields) {
  LsArena *arena = catalogue->arena;
  LsTeOp *op = ls_arena_copy(arena, &fields, sizeof fields);
  op->tag = fields.tag ? fields.tag : "";
  op->axes = ls_list_copy(arena, fields.axes);
  op->bodies = ls_list_copy(arena, fields.bodies);
  op->reduce_axes = (LsTeAxes){0};
  const LsExpr *first = op->bodies.items[0];
  if (first->kind == LS_EXPR_REDUCE)
    LS_EACH (var, first->reduction->axes)
      ls_list_push(arena, &op->reduce_axes, ls_te_axis_of_var(catalogue, var));
  if (op->outputs.len == 0)
    add_compute_outputs(catalogue, op);
  return op;
}

static const char *describe_wrapper(LsArena *arena, const LsExpr *body) {
  if (body->kind == LS_EXPR_CAST)
    return ls_format(arena, "a cast to %s", ls_type_name(arena, body->type));
  if (body->kind == LS_EXPR_CALL)
    return ls_format(arena, "a call of `%s`", body->name);
  return body->kind == LS_EXPR_REDUCE ? "another reduction" : "a larger expression";
}

static LsDiag *check_nesting(LsArena *arena, const LsTeOp *op, const LsExpr *body) {
  LsExprs nested = {0};
  LS_EACH (operand, body->args)
    ls_expr_collect(arena, operand, LS_EXPR_REDUCE, &nested);
  if (nested.len == 0)
    return NULL;
  LsDiag *diag =
      ls_diag_new(arena, "compute/nested-reduction", op->span, "`%s` wraps a reduction in %s",
                  op->name, describe_wrapper(arena, body));
  ls_diag_note(arena, diag,
               "a compute is either one reduction, with loops that initialise and update its "
               "result, or a plain expression");
  ls_diag_note(arena, diag,
               "give the reduction a compute of its own; attached inside `%s`, it stays in the "
               "same kernel",
               op->name);
  diag->tvm_says = "Reductions are only allowed at the top level of compute. Please create another "
                   "tensor for further composition.";
  return diag;
}

static gboolean same_reduction(const LsExpr *a, const LsExpr *b) {
  if (a->kind != LS_EXPR_REDUCE || b->kind != LS_EXPR_REDUCE)
    return a->kind != LS_EXPR_REDUCE && b->kind != LS_EXPR_REDUCE;
  return ls_exprs_equal(a->args, b->args) &&
         ls_exprs_equal(a->reduction->axes, b->reduction->axes) &&
         ls_exprs_equal(a->reduction->reducer.results, b->reduction->reducer.results);
}

static LsDiag *check_outputs_agree(LsArena *arena, const LsTeOp *op, const LsExpr *body) {
  if (same_reduction(op->bodies.items[0], body))
    return NULL;
  LsDiag *diag = ls_diag_new(arena, "compute/mixed-outputs", op->span,
                             "the outputs of `%s` do not come from one reduction", op->name);
  diag->tvm_says = "The Reduce inputs of ComputeOp should have the same attribute except "
                   "value_index";
  return diag;
}

static LsDiag *check_axes_are_own(const LsTeCatalogue *catalogue, const LsTeOp *op,
                                  const LsExpr *body) {
  LsExprs vars = {0};
  ls_expr_collect(catalogue->arena, body, LS_EXPR_VAR, &vars);
  LS_EACH (var, vars) {
    const LsTeAxis *axis = ls_te_axis_of_var(catalogue, var);
    if (axis && !axis->thread && !ls_list_has(op->axes, axis) &&
        !ls_list_has(op->reduce_axes, axis))
      return ls_diag_new(catalogue->arena, "compute/free-axis", op->span,
                         "`%s` uses the axis `%s`, but neither runs nor reduces over it", op->name,
                         var->name);
  }
  return NULL;
}

static LsDiag *check_reads_tensors(const LsTeCatalogue *catalogue, const LsTeOp *op) {
  LsBuffers inputs = ls_te_inputs(catalogue->arena, op->bodies);
  LS_EACH (input, inputs)
    if (!ls_te_producer(catalogue, input))
      return ls_diag_new(catalogue->arena, "input/unsupported", op->span,
                         "`%s` reads `%s`, which is a buffer and not a tensor", op->name,
                         input->name);
  return NULL;
}

LsDiag *ls_te_check_compute(const LsTeCatalogue *catalogue, const LsTeOp *op) {
  LsDiag *diag = check_reads_tensors(catalogue, op);
  LS_EACH (body, op->bodies) {
    diag = diag ? diag : check_nesting(catalogue->arena, op, body);
    diag = diag ? diag : check_outputs_agree(catalogue->arena, op, body);
    diag = diag ? diag : check_axes_are_own(catalogue, op, body);
  }
  return diag;
}

LsTeAxes ls_te_all_axes(LsArena *arena, const LsTeOp *op) {
  LsTeAxes axes = ls_list_copy(arena, op->axes);
  ls_list_extend(arena, &axes, op->reduce_axes);
  return axes;
}

LsBuffers ls_te_inputs(LsArena *arena, LsExprs bodies) {
  LsExprs loads = {0};
  LS_EACH (body, bodies)
    ls_expr_collect(arena, body, LS_EXPR_LOAD, &loads);
  LsBuffers inputs = {0};
  LS_EACH (load, loads)
    if (!ls_list_has(inputs, load->buffer))
      ls_list_push(arena, &inputs, load->buffer);
  return inputs;
}

LsTeOps ls_te_unread_ops(const LsTeCatalogue *catalogue) {
  g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
  LS_EACH (op, catalogue->computes) {
    LsBuffers inputs = ls_te_inputs(catalogue->arena, op->bodies);
    LS_EACH (input, inputs)
      g_hash_table_add(read, (gpointer)ls_te_producer(catalogue, input));
  }
  LsTeOps unread = {0};
  LS_EACH (op, catalogue->computes)
    if (!g_hash_table_contains(read, op) && !ls_te_check_compute(catalogue, op))
      ls_list_push(catalogue->arena, &unread, op);
  return unread;
}

/* An operation whose inputs are being visited. Chains can be too long to recurse over. */
typedef struct {
  const LsTeOp *op;
  LsBuffers unvisited;
} Visit;

LsTeOps ls_te_ops_behind(const LsTeCatalogue *catalogue, LsTeOps roots) {
  LsArena *arena = catalogue->arena;
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  LS_LIST(Visit) stack = {0};
  LsTeOps ordered = {0};
  LS_EACH (root, roots) {
    if (g_hash_table_add(seen, (gpointer)root))
      ls_list_push(arena, &stack, (Visit){root, ls_te_inputs(arena, root->bodies)});
    while (stack.len > 0) {
      Visit *top = &ls_list_last(stack);
      if (top->unvisited.len == 0) {
        ls_list_push(arena, &ordered, top->op);
        stack.len--;
        continue;
      }
      const LsTeOp *input = ls_te_producer(catalogue, top->unvisited.items[0]);
      top->unvisited = ls_list_slice(top->unvisited, 1, top->unvisited.len);
      if (g_hash_table_add(seen, (gpointer)input))
        ls_list_push(arena, &stack, (Visit){input, ls_te_inputs(arena, input->bodies)});
    }
  }
  return ordered;
}
