/* The padding is filled in one of three ways. A nest that writes the buffer in row-major order is
 * rewritten to walk the new layout. After any other writer comes a block that fills the padding.
 * With no writer, a block at the start states that the caller has filled it. */
#include "ir/schedule/layout-padding.h"

#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/walk.h"
#include "ir/schedule/build.h"
#include "ir/schedule/relayout.h"

typedef struct {
  LsArena *arena;
  const LsRelayout *relayout;
  const LsInverse *inverse;
  const LsIndexMap *pad_value;
} Padding;

typedef struct {
  const LsStmt *store;
  const LsStmt *block; /* the innermost around the store */
  LsExprs indices;     /* in terms of loops */
  LsStmts loops;       /* from the first to the last loop that the indices use */
} Write;

static Write describe_write(LsArena *arena, const LsStmt *scope, const LsStmt *store) {
  Write write = {.store = store, .indices = store->store.indices};
  LsStmts path = ls_stmt_path(arena, scope, store->id);
  LsStmts skipped = {0};
  for (int i = path.len - 1; i > 0; i--) {
    const LsStmt *stmt = path.items[i];
    LsSubst meaning = {0};
    if (stmt->kind == LS_STMT_BLOCK) {
      meaning = ls_subst_bindings(arena, &stmt->block);
      write.block = write.block ? write.block : stmt;
    } else if (stmt->kind == LS_STMT_LET) {
      ls_subst_var(arena, &meaning, stmt->let.var, stmt->let.value);
    }
    write.indices = ls_substitute_all(arena, &meaning, write.indices);
  }
  LS_EACH (stmt, path) {
    if (stmt->kind != LS_STMT_LOOP)
      continue;
    gboolean is_used = ls_exprs_use(write.indices, stmt->loop.var);
    if (is_used || write.loops.len > 0)
      ls_list_push(arena, &skipped, stmt);
    if (is_used)
      write.loops = skipped;
  }
  return write;
}

static gboolean is_row_major(const Write *write) {
  LsExprs shape = write->store->store.buffer->shape;
  if (write->loops.len != shape.len || shape.len == 0)
    return FALSE;
  for (int i = 0; i < shape.len; i++) {
    const LsLoop *loop = &write->loops.items[i]->loop;
    if (write->indices.items[i] != loop->var || !ls_expr_is_int(loop->range.min, 0) ||
        !ls_expr_equal(loop->range.extent, shape.items[i]))
      return FALSE;
  }
  return TRUE;
}

/* New loops over the new shape, and an axis for each. */
typedef struct {
  LsDomain loops;
  LsAxes axes;
  LsExprs indices;
} Walk;

static Walk walk_new_shape(const Padding *self) {
  LsArena *arena = self->arena;
  Walk walk = {0};
  for (int i = 0; i < self->inverse->map.vars.len; i++) {
    const LsVar *model = self->inverse->map.vars.items[i];
    LsRange range = ls_range_to(arena, self->relayout->after->shape.items[i]);
    const LsVar *loop = ls_var(arena, model->name, model->type);
    const LsVar *axis = ls_var(arena, ls_format(arena, "v_%s", model->name), model->type);
    ls_domain_add(arena, &walk.loops, loop, range);
    ls_list_push(arena, &walk.axes, (LsAxis){axis, LS_AXIS_SPATIAL, range, loop});
    ls_list_push(arena, &walk.indices, axis);
  }
  return walk;
}

static const LsExpr *is_padding(const Padding *self, LsExprs indices) {
  LsSubst at = {.vars = self->inverse->map.vars, .values = indices};
  return ls_substitute(self->arena, &at, self->inverse->padding);
}

/* The pad value may load from the buffer itself, by its new indices. */
static const LsExpr *value_at(const Padding *self, LsExprs indices) {
  LsSubst subst = {0};
  ls_subst_buffer(self->arena, &subst, self->relayout->before, self->relayout->after);
  return ls_substitute(self->arena, &subst,
                       ls_index_map_apply(self->arena, self->pad_value, indices).items[0]);
}

static const LsStmt *padding_nest(const Padding *self, gboolean only_assume) {
  LsArena *arena = self->arena;
  const LsBuffer *buffer = self->relayout->after;
  Walk walk = walk_new_shape(self);
  const LsExpr *value = value_at(self, walk.indices);
  LsBlock block = {.axes = walk.axes};
  const LsStmt *body;
  if (only_assume) {
    const LsExpr *holds =
        ls_binary(arena, LS_EXPR_OR, ls_not(arena, is_padding(self, walk.indices)),
                  ls_eq(arena, ls_load(arena, buffer, walk.indices), value));
    const LsExpr *assume = ls_call(arena, LS_BOOL, "assume", LS_LIST_OF(LsExprs, holds));
    body = ls_stmt_new(arena, (LsStmt){.kind = LS_STMT_EVALUATE, .value = assume});
  } else {
    block.predicate = is_padding(self, walk.loops.vars);
    body = ls_store(arena, buffer, walk.indices, value);
  }
  block.name =
      ls_format(arena, "buffer_%s_%s", buffer->name, only_assume ? "assumptions" : "padding");
  ls_list_push(arena, only_assume ? &block.reads : &block.writes,
               ls_region_point(arena, buffer, walk.indices));
  return ls_nest(arena, walk.loops, ls_block(arena, block, body));
}

/* Where the store's indices stand among its block's axes, side by side and in order; or -1. */
static int first_indexing_axis(LsArena *arena, const Write *write) {
  if (!write->block)
    return -1;
  LsExprs indices = write->store->store.indices;
  LsExprs vars = ls_block_vars(arena, write->block);
  int first = ls_list_find(vars, indices.items[0]);
  gboolean fits = first >= 0 && first + indices.len <= vars.len &&
                  ls_exprs_equal(ls_list_slice(vars, first, first + indices.len), indices);
  return fits ? first : -1;
}

/* The nest of @write over the new layout, or NULL if its stores cannot be made to fill the padding.
 * The buffer's loads are left in the old layout. */
static const LsStmt *padded_writer(const Padding *self, const Write *write) {
  LsArena *arena = self->arena;
  int first = is_row_major(write) ? first_indexing_axis(arena, write) : -1;
  if (first < 0)
    return NULL;
  Walk walk = walk_new_shape(self);
  LsExprs old_axes = write->store->store.indices;
  const LsStmt *block = write->block;
  LsStmts stores = ls_stmt_collect(arena, block, LS_STMT_STORE);
  LS_EACH (store, stores) {
    if (store->store.buffer != self->relayout->before ||
        !ls_exprs_equal(store->store.indices, old_axes))
      return NULL;
    LsStmt fields = *store;
    fields.store.buffer = self->relayout->after;
    fields.store.indices = walk.indices;
    fields.store.value = ls_choose(arena, LS_EXPR_IF_THEN_ELSE, is_padding(self, walk.indices),
                                   value_at(self, walk.indices), store->store.value);
    block = ls_stmt_replace(arena, block, store->id, ls_stmt_new(arena, fields));
  }
  LsStmt fields = *block;
  LsAxes axes = block->block.axes;
  fields.block.axes = ls_list_slice(axes, 0, first);
  ls_list_extend(arena, &fields.block.axes, walk.axes);
  ls_list_extend(arena, &fields.block.axes, ls_list_slice(axes, first + old_axes.len, axes.len));

  LsSubst old = {0};
  LsExprs by_axes = ls_index_map_apply(arena, &self->inverse->map, walk.indices);
  LsExprs by_loops = ls_index_map_apply(arena, &self->inverse->map, walk.loops.vars);
  for (int i = 0; i < old_axes.len; i++) {
    ls_subst_var(arena, &old, old_axes.items[i], by_axes.items[i]);
    ls_subst_var(arena, &old, write->indices.items[i], by_loops.items[i]);
  }
  const LsStmt *body = ls_stmt_replace(arena, ls_list_last(write->loops)->body, block->id,
                                       ls_stmt_new(arena, fields));
  return ls_nest(arena, walk.loops, ls_substitute_stmt(arena, &old, body));
}

/* @scope with the padding's part added, and the other accesses still in the old layout. */
static const LsStmt *fill_padding(const Padding *self, const LsStmt *scope) {
  LsArena *arena = self->arena;
  LsStmts stores = ls_stmt_collect(arena, scope, LS_STMT_STORE);
  const LsStmt *rewritten = scope;
  Write write = {0};
  LS_EACH (store, stores) {
    if (store->store.buffer != self->relayout->before)
      continue;
    write = describe_write(arena, scope, store);
    const LsStmt *nest = padded_writer(self, &write);
    if (nest)
      rewritten = ls_stmt_replace(arena, rewritten, write.loops.items[0]->id, nest);
  }
  if (rewritten != scope)
    return rewritten;
  if (!write.store)
    return ls_insert_into(arena, scope, 0, padding_nest(self, TRUE));
  const LsStmt *last = write.block ? write.block : write.store;
  if (write.loops.len > 0)
    last = write.loops.items[0];
  return ls_stmt_replace(arena, scope, last->id,
                         ls_seq(arena, LS_LIST_OF(LsStmts, last, padding_nest(self, FALSE))));
}

const LsStmt *ls_relayout_padded(LsArena *arena, const LsStmt *scope, const LsRelayout *relayout,
                                 const LsInverse *inverse, const LsIndexMap *pad_value) {
  Padding padding = {arena, relayout, inverse, pad_value};
  return ls_relayout_stmt(arena, fill_padding(&padding, scope), relayout);
}
