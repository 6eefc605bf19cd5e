/* Which operators are inlined. align.c then lines up the axes of the rest. */
#include "ir/fusion/plan.h"

#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/substitute.h"
#include "ir/core/walk.h"
#include "ir/fusion/align.h"

/* Inlining copies expressions, and these keep a chain of copies from growing without bound. */
enum {
  MAX_COPIES = 8,
  MAX_DEPTH = LS_MAX_EXPR_DEPTH / 4,
  MAX_INDEX_NODES = 200,
};

int ls_plain_axis(LsArena *arena, const LsOperator *op, LsRead read, int dim) {
  LsAxes axes = op->block->block.axes;
  int position = ls_axes_find(axes, read.indices.items[dim]);
  if (position < 0 || ls_axis_is_unit(axes.items[position]))
    return -1;
  const LsExpr *extent = axes.items[position].range.extent, *size = read.buffer->shape.items[dim];
  return ls_expr_equal(extent, size) || ls_prove_equal(ls_known_new(arena), extent, size) ? position
                                                                                          : -1;
}

gboolean ls_is_full_read(LsArena *arena, const LsOperator *op, const LsBuffer *buffer,
                         LsExprs indices) {
  int n_left = 0;
  LS_EACH (axis, op->block->block.axes)
    n_left += !ls_axis_is_unit(axis);
  for (int dim = 0; dim < indices.len; dim++) {
    if (ls_expr_is_int(buffer->shape.items[dim], 1))
      continue;
    if (ls_plain_axis(arena, op, (LsRead){buffer, indices}, dim) < 0 ||
        ls_list_find(indices, indices.items[dim]) < dim)
      return FALSE;
    n_left--;
  }
  return n_left == 0;
}

static void add_read(LsArena *arena, LsReads *reads, LsRead read) {
  for (int i = 0; i < reads->len; i++) {
    LsRead *known = &reads->items[i];
    if (known->buffer == read.buffer && ls_exprs_equal(known->indices, read.indices)) {
      known->count += read.count;
      known->depth = MAX(known->depth, read.depth);
      return;
    }
  }
  ls_list_push(arena, reads, read);
}

typedef struct {
  LsArena *arena;
  const LsOperator *op;
  LsReads reads;
  int depth;
  gboolean computes; /* does more than move and convert values */
} Body;

static gboolean note_load(const LsExpr *e, void *data) {
  Body *body = data;
  body->depth = MAX(body->depth, (int)e->depth);
  if (e->kind == LS_EXPR_LOAD && !ls_list_has(body->op->writes, e->buffer))
    add_read(body->arena, &body->reads, (LsRead){e->buffer, e->args, 1, body->depth});
  return TRUE;
}

static Body read_body(LsArena *arena, const LsOperator *op) {
  Body body = {arena, op};
  for (int i = 0; i < ls_stmt_n_children(op->block); i++)
    ls_stmt_walk_exprs(ls_stmt_child(op->block, i), note_load, &body);
  const LsExpr *value =
      op->block->body->kind == LS_STMT_STORE ? op->block->body->store.value : NULL;
  while (value && value->kind == LS_EXPR_CAST)
    value = value->a;
  body.computes = !value || (value->kind != LS_EXPR_LOAD && value->args.len > 0);
  return body;
}

/* Whether a stage would compute some elements of the buffer more than once, through @read. */
static gboolean repeats(LsArena *arena, const LsOperator *reader, LsRead read) {
  if (ls_is_full_read(arena, reader, read.buffer, read.indices))
    return FALSE;
  const LsExpr *iterations = ls_int(arena, LS_INT64, 1), *elements = iterations;
  LS_EACH (axis, reader->block->block.axes) {
    if (!ls_axis_is_unit(axis) && !ls_exprs_use(read.indices, axis.var))
      return TRUE;
    iterations = ls_mul(arena, iterations, axis.range.extent);
  }
  LS_EACH (extent, read.buffer->shape)
    elements = ls_mul(arena, elements, extent);
  return !ls_prove_le(ls_known_new(arena), iterations, elements);
}

static gboolean count_node(G_GNUC_UNUSED const LsExpr *e, void *count) {
  return ++*(int *)count <= MAX_INDEX_NODES;
}

static gboolean should_inline(LsArena *arena, const LsPlan *plan, const Body *body,
                              LsPlanOptions options) {
  const LsOperator *op = body->op;
  if (op->block->block.init || op->block->body->kind != LS_STMT_STORE)
    return FALSE;
  int copies = 0;
  LS_EACH (stage, plan->stages) {
    LS_EACH (read, stage->reads) {
      if (read.buffer != op->writes.items[0])
        continue;
      int n_nodes = 0;
      LS_EACH (index, read.indices)
        ls_expr_walk(index, count_node, &n_nodes);
      if (n_nodes > MAX_INDEX_NODES || read.depth + body->depth > MAX_DEPTH ||
          (body->computes && repeats(arena, stage->op, read)))
        return FALSE;
      copies += read.count;
    }
  }
  return copies <= (body->computes && !options.recomputes ? 1 : MAX_COPIES);
}

/* @stage reads what @body reads, in the place of @body's buffer. */
static void inline_into(LsArena *arena, LsPlanStage *stage, const Body *body) {
  const LsStmt *store = body->op->block->body;
  LsReads before = stage->reads;
  stage->reads = (LsReads){0};
  LS_EACH (read, before) {
    if (read.buffer != store->store.buffer) {
      add_read(arena, &stage->reads, read);
      continue;
    }
    LsSubst axes = {0};
    LS_EACH (axis, body->op->block->block.axes) {
      int dim = ls_list_find(store->store.indices, axis.var);
      ls_subst_var(arena, &axes, axis.var, dim < 0 ? axis.range.min : read.indices.items[dim]);
    }
    LS_EACH (inner, body->reads)
      add_read(arena, &stage->reads,
               (LsRead){inner.buffer, ls_substitute_all(arena, &axes, inner.indices),
                        read.count * inner.count, read.depth + inner.depth});
  }
}

const LsPlan *ls_plan_new(LsArena *arena, LsOperators operators, LsPlanOptions options) {
  LsPlan *plan = ls_new(arena, LsPlan);
  plan->operators = ls_list_copy(arena, operators);
  for (int i = operators.len - 1; i >= 0; i--) {
    const LsOperator *op = operators.items[i];
    Body body = read_body(arena, op);
    LsPlanStage fields = {op, ls_operator_is_output(op, operators), .reads = body.reads};
    if (fields.is_output || !should_inline(arena, plan, &body, options)) {
      ls_list_insert(arena, &plan->stages, 0, ls_arena_copy(arena, &fields, sizeof fields));
      continue;
    }
    ls_list_insert(arena, &plan->inlined, 0, op);
    LS_EACH (stage, plan->stages)
      inline_into(arena, stage, &body);
  }
  ls_plan_align(arena, plan, options);
  return plan;
}

const LsPlanStage *ls_plan_stage(const LsPlan *plan, const LsOperator *op) {
  LS_EACH (stage, plan->stages)
    if (stage->op == op)
      return stage;
  return NULL;
}
