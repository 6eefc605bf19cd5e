#include "ir/verify/samples.h"

#include "ir/core/walk.h"

enum {
  MAX_ELEMENTS = 1 << 23,
  LARGEST_INTEGER = 9, /* small, so that sums of products do not all saturate */
  SEED = 1,
};

LsSizes ls_sample_sizes(LsArena *arena, const LsFunc *func, LsSizes wanted) {
  static const gint64 primes[] = {37, 19, 11, 7, 5, 3};
  LsExprs vars = ls_func_sizes(arena, func);
  LsSizes sizes = {0};
  for (int i = 0; i < vars.len; i++) {
    LsSize size = {vars.items[i]->name, primes[MIN(i, (int)G_N_ELEMENTS(primes) - 1)]};
    gboolean is_new = TRUE;
    LS_EACH (other, sizes)
      is_new &= !g_str_equal(other.name, size.name);
    LS_EACH (other, wanted)
      size.value = g_str_equal(other.name, size.name) ? other.value : size.value;
    if (is_new)
      ls_list_push(arena, &sizes, size);
  }
  return sizes;
}

LsArguments *ls_sample_bind(LsArena *arena, const LsFunc *func, LsSample sample, const char **why) {
  g_autoptr(GError) error = NULL;
  LsArguments *arguments = ls_arguments_bind(arena, func, (LsInputs){0}, sample.sizes, &error);
  *why = error ? ls_strdup(arena, error->message) : "its arrays are too large";
  gint64 count = 0;
  for (int i = 0; arguments && i < arguments->params.len; i++) {
    LsArray **array = &arguments->params.items[i].array;
    count += MAX((*array)->capacity, ls_shape_count((*array)->shape));
    if (count <= MAX_ELEMENTS && sample.wide && ls_type_is_float((*array)->type))
      *array =
          ls_array_new(arena, LS_FLOAT64, (*array)->shape, (*array)->strides, (*array)->offset);
    if (count > MAX_ELEMENTS || !*array)
      return NULL;
  }
  return arguments;
}

typedef struct {
  LsArena *arena;
  const LsArguments *arguments;
  LsExprs data_vars; /* lets and axes that hold something read from memory */
  gint64 limit;      /* the shortest axis that data indexes */
} IndexSearch;

static gboolean is_data(IndexSearch *search, const LsExpr *e) {
  return ls_expr_has_load(e) || ls_expr_uses_any(e, search->data_vars);
}

static void note_indices(IndexSearch *search, const LsBuffer *buffer, LsExprs indices) {
  gint64 extent;
  for (int i = 0; i < indices.len; i++)
    if (is_data(search, indices.items[i]) &&
        ls_arguments_evaluate(search->arena, search->arguments, buffer->shape.items[i], &extent))
      search->limit = MIN(search->limit, extent);
}

static gboolean note_load(const LsExpr *e, void *data) {
  if (e->kind == LS_EXPR_LOAD)
    note_indices(data, e->buffer, e->args);
  return TRUE;
}

static gboolean note_stmt(const LsStmt *stmt, void *data) {
  IndexSearch *search = data;
  if (stmt->kind == LS_STMT_LET && is_data(search, stmt->let.value))
    ls_list_push(search->arena, &search->data_vars, stmt->let.var);
  if (stmt->kind == LS_STMT_BLOCK)
    LS_EACH (axis, stmt->block.axes)
      if (is_data(search, axis.binding))
        ls_list_push(search->arena, &search->data_vars, axis.var);
  if (stmt->kind == LS_STMT_STORE)
    note_indices(search, stmt->store.buffer, stmt->store.indices);
  ls_stmt_walk_own_exprs(stmt, note_load, search);
  return TRUE;
}

static LsValue draw(GRand *random, LsType type, gboolean positive, gint64 index_limit) {
  if (ls_type_is_float(type))
    return (LsValue){.real =
                         g_rand_double_range(random, positive ? 0.25 : -1, positive ? 1.25 : 1)};
  if (type.kind == LS_TYPE_BOOL)
    return (LsValue){g_rand_boolean(random)};
  int low = positive ? 1 : type.kind == LS_TYPE_INT ? -LARGEST_INTEGER : 0;
  gint64 value = index_limit < G_MAXINT32 ? g_rand_int_range(random, 0, MAX(index_limit, 1))
                                          : g_rand_int_range(random, low, LARGEST_INTEGER + 1);
  return (LsValue){ls_type_wrap(type, value)};
}

void ls_sample_fill(LsArena *arena, const LsPlain *plain, LsSample sample, LsArguments *arguments) {
  IndexSearch search = {arena, arguments, .limit = G_MAXINT32};
  ls_stmt_walk(plain->body, note_stmt, &search);
  g_autoptr(GRand) random = g_rand_new_with_seed(SEED + sample.positive);
  LS_EACH (argument, arguments->params) {
    LsType type = argument.param.buffer ? argument.param.buffer->type : argument.param.var->type;
    gint64 count = argument.is_given ? 0 : ls_shape_count(argument.array->shape);
    for (gint64 i = 0; i < count; i++) {
      /* Rounded to the parameter's type, so that a wide sample holds the same numbers. */
      LsValue value = draw(random, type, sample.positive, search.limit);
      ls_array_set(argument.array, i, ls_value_cast(type, type, value));
    }
  }
}
