#include "ir/tiling/operations.h"

#include "ir/codegen/functions.h"
#include "ir/core/fold.h"
#include "ir/core/walk.h"

/* No product of a tile and a count overflows under this. */
#define MAX_EXTENT ((gint64)1 << 48)

LsSizes ls_tiling_sizes(LsArena *arena, const LsFunc *func, LsSizes given) {
  LsSizes sizes = {0};
  LsExprs vars = ls_func_sizes(arena, func);
  LS_EACH (var, vars) {
    LsSize size = {var->name, LS_ASSUMED_SIZE};
    LS_EACH (other, given)
      if (g_str_equal(other.name, var->name))
        size.value = other.value;
    ls_list_push(arena, &sizes, size);
  }
  return sizes;
}

LsKnown ls_known_size_values(LsKnown known, const LsFunc *func, LsSizes given) {
  LsArena *arena = known.arena;
  LsExprs vars = ls_func_sizes(arena, func);
  LsSizes sizes = ls_tiling_sizes(arena, func, given);
  for (int i = 0; i < vars.len; i++) {
    const LsExpr *value = ls_int(arena, LS_INT64, sizes.items[i].value);
    known = ls_known_range(known, vars.items[i], ls_range_at(arena, value));
  }
  return known;
}

gint64 ls_known_extent(LsKnown known, const LsExpr *extent) {
  if (extent->kind == LS_EXPR_INT)
    return CLAMP(extent->value, 1, MAX_EXTENT);
  gint64 most = ls_bounds(known, extent).max;
  return most == LS_NO_MAX ? LS_ASSUMED_SIZE : CLAMP(most, 1, MAX_EXTENT);
}

typedef struct {
  LsOperations operations;
  LsExprs moving;
} Counter;

static void count_access(Counter *counter, const LsBuffer *buffer, LsExprs indices) {
  LsOperations *operations = &counter->operations;
  operations->simple++;
  operations->element_bytes = MAX(operations->element_bytes, ls_type_bytes(buffer->type));
  gboolean crosses_rows = FALSE;
  for (int i = 0; i < indices.len - 1; i++)
    crosses_rows |= ls_expr_uses_any(indices.items[i], counter->moving);
  operations->gathers += crosses_rows;
}

static gboolean is_math(const LsExpr *call) {
  const LsCFunction *function = ls_c_function_find(call->name);
  return function && (function->kind == LS_C_MATH || function->kind == LS_C_FORMULA) &&
         !g_str_equal(call->name, "fabs");
}

static gboolean count_operation(const LsExpr *e, void *data) {
  Counter *counter = data;
  if (e->kind == LS_EXPR_LOAD) {
    count_access(counter, e->buffer, e->args);
    return FALSE;
  }
  if (e->kind == LS_EXPR_CALL && is_math(e))
    counter->operations.math++;
  else if (e->args.len > 0)
    counter->operations.simple++;
  return TRUE;
}

LsOperations ls_store_operations(const LsStmt *store, LsExprs moving) {
  Counter counter = {.operations = {.element_bytes = 1, .is_chain = moving.len > 0},
                     .moving = moving};
  count_access(&counter, store->store.buffer, store->store.indices);
  ls_expr_walk(store->store.value, count_operation, &counter);
  LS_EACH (index, store->store.indices)
    if (ls_expr_uses_any(index, moving))
      counter.operations.is_chain = false;
  return counter.operations;
}

LsFootprint ls_footprint(LsArena *arena, const LsHardware *hardware, const LsBuffer *buffer,
                         const LsBox *box, gboolean is_loaded, gboolean is_stored) {
  LsFootprint footprint = {.buffer = buffer,
                           .is_loaded = is_loaded,
                           .is_stored = is_stored,
                           .bytes = (gint64)ls_box_bytes(hardware, box, is_loaded || is_stored)};
  for (int i = box->rank - buffer->shape.len; i < box->rank; i++)
    ls_list_push(arena, &footprint.shape, i < 0 ? 1 : box->sizes[i]);
  return footprint;
}
