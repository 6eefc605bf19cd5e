#include "ir/exec/arguments.h"

#include "ir/core/fold.h"
#include "ir/core/substitute.h"
#include "ir/core/walk.h"
#include "ir/exec/npy.h"

typedef struct {
  LsArena *arena;
  const LsFunc *func;
  LsArguments *arguments;
  GError **error;
} Binder;

static G_GNUC_PRINTF(2, 3) gboolean refuse(GError **error, const char *format, ...) {
  va_list args;
  va_start(args, format);
  g_propagate_error(error, g_error_new_valist(LS_EXEC_ERROR, LS_EXEC_ERROR_ARGUMENT, format, args));
  va_end(args);
  return FALSE;
}

typedef struct {
  LsArena *arena;
  LsExprs pointers; /* the data of a buffer, and of its views so far */
  gboolean read, written;
} Usage;

static gboolean note_expr_usage(const LsExpr *e, void *data) {
  Usage *usage = data;
  if (e->kind == LS_EXPR_LOAD && ls_list_has(usage->pointers, e->buffer->data))
    usage->read = TRUE;
  if (e->kind == LS_EXPR_VAR && ls_list_has(usage->pointers, e))
    usage->written = TRUE;
  return TRUE;
}

static gboolean note_usage(const LsStmt *stmt, void *data) {
  Usage *usage = data;
  if (stmt->kind == LS_STMT_STORE && ls_list_has(usage->pointers, stmt->store.buffer->data))
    usage->written = TRUE;
  ls_stmt_walk_own_exprs(stmt, note_expr_usage, usage);
  if (stmt->kind != LS_STMT_BLOCK)
    return TRUE;
  LS_EACH (match, stmt->block.matches)
    if (ls_list_has(usage->pointers, match.source.buffer->data))
      ls_list_push(usage->arena, &usage->pointers, match.buffer->data);
  if (!stmt->block.meaning)
    return TRUE;
  if (stmt->block.init)
    ls_stmt_walk(stmt->block.init, note_usage, usage);
  ls_stmt_walk(stmt->block.meaning, note_usage, usage);
  return FALSE;
}

static Usage usage_of(LsArena *arena, const LsFunc *func, const LsBuffer *buffer) {
  Usage usage = {.arena = arena};
  ls_list_push(arena, &usage.pointers, buffer->data);
  ls_stmt_walk(func->root, note_usage, &usage);
  return usage;
}

gboolean ls_func_writes(LsArena *arena, const LsFunc *func, const LsBuffer *buffer) {
  return usage_of(arena, func, buffer).written;
}

LsExprs ls_func_sizes(LsArena *arena, const LsFunc *func) {
  LsExprs sizes = {0};
  LS_EACH (param, func->params) {
    if (param.buffer)
      LS_EACH (extent, param.buffer->shape)
        ls_expr_collect(arena, extent, LS_EXPR_VAR, &sizes);
    else if (ls_type_is_integer(param.var->type))
      ls_expr_collect(arena, param.var, LS_EXPR_VAR, &sizes);
  }
  return sizes;
}

static const LsExpr *with_sizes(LsArena *arena, const LsArguments *arguments, const LsExpr *e) {
  LsSubst subst = {0};
  for (int i = 0; i < arguments->size_vars.len; i++) {
    const LsVar *var = arguments->size_vars.items[i];
    ls_subst_var(arena, &subst, var, ls_int(arena, var->type, arguments->size_values.items[i]));
  }
  return ls_substitute(arena, &subst, e);
}

gboolean ls_arguments_evaluate(LsArena *arena, const LsArguments *arguments, const LsExpr *e,
                               gint64 *value) {
  const LsExpr *folded = with_sizes(arena, arguments, e);
  if (folded->kind == LS_EXPR_INT)
    *value = folded->value;
  return folded->kind == LS_EXPR_INT;
}

static void set_size(Binder *binder, const LsVar *var, gint64 value) {
  ls_list_push(binder->arena, &binder->arguments->size_vars, var);
  ls_list_push(binder->arena, &binder->arguments->size_values, value);
}

/* Solves @e = @value for a variable that it scales and shifts. Whether that worked is seen later,
 * when the shapes are compared. */
static void solve(Binder *binder, const LsExpr *e, gint64 value) {
  if (e->kind == LS_EXPR_VAR)
    set_size(binder, e, value);
  else if (e->kind == LS_EXPR_CAST)
    solve(binder, e->a, value);
  if (!ls_expr_is_binary(e) || (e->a->kind == LS_EXPR_INT) == (e->b->kind == LS_EXPR_INT))
    return;
  const LsExpr *unknown = e->a->kind == LS_EXPR_INT ? e->b : e->a;
  gint64 known = e->a->kind == LS_EXPR_INT ? e->a->value : e->b->value;
  if (e->kind == LS_EXPR_ADD)
    solve(binder, unknown, value - known);
  else if (e->kind == LS_EXPR_SUB && unknown == e->a)
    solve(binder, unknown, value + known);
  else if (e->kind == LS_EXPR_MUL && known > 0)
    solve(binder, unknown, value / known);
}

static void learn(Binder *binder, const LsExpr *e, gint64 value) {
  solve(binder, with_sizes(binder->arena, binder->arguments, e), value);
}

static gboolean bind_size(Binder *binder, LsSize size) {
  LsExprs vars = ls_func_sizes(binder->arena, binder->func);
  LsStrings others = {0};
  LS_EACH (var, vars) {
    if (!g_str_equal(var->name, size.name))
      ls_list_push(binder->arena, &others, var->name);
    else if (ls_list_has(binder->arguments->size_vars, var))
      return refuse(binder->error, "the size `%s` is given twice", size.name);
    else if (ls_type_wrap(var->type, size.value) != size.value)
      return refuse(binder->error, "the size `%s` is an %s, which cannot hold %" G_GINT64_FORMAT,
                    size.name, ls_type_name(binder->arena, var->type), size.value);
    else
      set_size(binder, var, size.value);
  }
  return others.len < vars.len ||
         refuse(binder->error, "`%s` has no size `%s`; it has %s", binder->func->name, size.name,
                ls_strings_quote(binder->arena, others, "none"));
}

static gboolean bind_input(Binder *binder, LsInput input, const LsArray **given) {
  LsStrings names = {0};
  for (int i = 0; i < binder->arguments->params.len; i++) {
    const LsArgument *argument = &binder->arguments->params.items[i];
    ls_list_push(binder->arena, &names, argument->name);
    if (!g_str_equal(argument->name, input.name))
      continue;
    if (given[i])
      return refuse(binder->error, "`%s` is given twice", input.name);
    given[i] = input.array;
    return TRUE;
  }
  return refuse(binder->error, "`%s` has no parameter `%s`; it has %s", binder->func->name,
                input.name, ls_strings_quote(binder->arena, names, "none"));
}

static void learn_from_input(Binder *binder, LsParam param, const LsArray *input) {
  if (param.buffer) {
    for (int i = 0; i < MIN(param.buffer->shape.len, input->shape.len); i++)
      learn(binder, param.buffer->shape.items[i], input->shape.items[i]);
  } else if (ls_type_is_integer(param.var->type) && ls_type_is_integer(input->type) &&
             input->shape.len == 0) {
    learn(binder, param.var, ls_array_get(input, 0).integer);
  }
}

static gboolean evaluate_all(Binder *binder, const char *name, LsExprs exprs, LsIntegers *values) {
  LS_EACH (e, exprs) {
    gint64 value;
    if (!ls_arguments_evaluate(binder->arena, binder->arguments, e, &value)) {
      LsExprs vars = {0};
      ls_expr_collect(binder->arena, with_sizes(binder->arena, binder->arguments, e), LS_EXPR_VAR,
                      &vars);
      if (vars.len == 0)
        return refuse(binder->error, "the shape of `%s` cannot be worked out", name);
      return refuse(binder->error, "`%s` needs the size `%s`, which no input gives", name,
                    vars.items[0]->name);
    }
    if (value < 0)
      return refuse(binder->error, "`%s` would have a size of %" G_GINT64_FORMAT, name, value);
    ls_list_push(binder->arena, values, value);
  }
  return TRUE;
}

/* Fills in all of @layout but its memory. */
static gboolean lay_out(Binder *binder, const LsBuffer *buffer, LsArray *layout) {
  if (!evaluate_all(binder, buffer->name, buffer->shape, &layout->shape))
    return FALSE;
  LsIntegers compact = ls_shape_strides(binder->arena, layout->shape);
  for (int i = 0; i < MIN(buffer->strides.len, compact.len); i++)
    learn(binder, buffer->strides.items[i], compact.items[i]);
  LsExprs placing = buffer->strides.len == compact.len ? buffer->strides : (LsExprs){0};
  const LsExpr *offset =
      buffer->elem_offset ? buffer->elem_offset : ls_int(binder->arena, LS_INT64, 0);
  learn(binder, offset, 0);
  ls_list_push(binder->arena, &placing, offset);
  LsIntegers values = {0};
  if (!evaluate_all(binder, buffer->name, placing, &values))
    return FALSE;

  int lanes = buffer->type.lanes;
  for (int i = 0; i < values.len; i++)
    values.items[i] = MIN(values.items[i], LS_MAX_ARRAY_BYTES) * lanes;
  layout->offset = ls_list_last(values);
  layout->strides = ls_list_slice(values, 0, values.len - 1);
  if (lanes > 1)
    ls_list_push(binder->arena, &layout->shape, lanes);
  if (lanes > 1 && layout->strides.len)
    ls_list_push(binder->arena, &layout->strides, 1);
  return TRUE;
}

static gboolean copy_input(Binder *binder, LsArgument *argument, const LsArray *input) {
  LsArena *arena = binder->arena;
  LsArray *array = argument->array;
  const char *wanted = ls_integers_text(arena, array->shape);
  const char *given = ls_integers_text(arena, input->shape);
  if (!g_str_equal(wanted, given))
    return refuse(binder->error, "`%s` has the shape (%s), but its array has (%s)", argument->name,
                  wanted, given);
  LsType in_files = ls_npy_type(array->type);
  if (!ls_type_equal(input->type, array->type) && !ls_type_equal(input->type, in_files))
    return refuse(binder->error, "`%s` takes %s, but its array holds %s", argument->name,
                  ls_type_name(arena, in_files), ls_type_name(arena, input->type));
  ls_array_assign(array, input);
  argument->is_given = TRUE;
  return TRUE;
}

static gboolean allocate(Binder *binder, LsArgument *argument, const LsArray *input) {
  const LsBuffer *buffer = argument->param.buffer;
  LsArray layout = {0};
  if (buffer && !lay_out(binder, buffer, &layout))
    return FALSE;
  LsType type = ls_type_with_lanes(buffer ? buffer->type : argument->param.var->type, 1);
  argument->array = ls_array_new(binder->arena, type, layout.shape, layout.strides, layout.offset);
  if (!argument->array) {
    g_set_error(binder->error, LS_EXEC_ERROR, LS_EXEC_ERROR_TOO_LARGE,
                "`%s`, of the shape (%s), is too large to hold", argument->name,
                ls_integers_text(binder->arena, layout.shape));
    return FALSE;
  }
  int size = ls_list_find(binder->arguments->size_vars, argument->param.var);
  if (size < 0)
    return !input || copy_input(binder, argument, input);
  ls_array_set(argument->array, 0, (LsValue){binder->arguments->size_values.items[size]});
  argument->is_given = TRUE;
  return TRUE;
}

LsArguments *ls_arguments_bind(LsArena *arena, const LsFunc *func, LsInputs inputs, LsSizes sizes,
                               GError **error) {
  LsArguments *arguments = ls_new(arena, LsArguments);
  Binder binder = {arena, func, arguments, error};
  LS_EACH (param, func->params) {
    LsArgument argument = {
        .name = param.buffer ? param.buffer->name : param.var->name,
        .param = param,
        .is_output = param.buffer && ls_func_writes(arena, func, param.buffer),
    };
    ls_list_push(arena, &arguments->params, argument);
  }
  LS_EACH (size, sizes)
    if (!bind_size(&binder, size))
      return NULL;
  const LsArray **given = ls_new_array(arena, const LsArray *, func->params.len);
  LS_EACH (input, inputs)
    if (!bind_input(&binder, input, given))
      return NULL;

  /* An extent such as `n * m` can be solved only after another has given `n`. */
  for (int known = -1; known < arguments->size_vars.len;) {
    known = arguments->size_vars.len;
    for (int i = 0; i < func->params.len; i++)
      if (given[i])
        learn_from_input(&binder, func->params.items[i], given[i]);
  }
  for (int i = 0; i < func->params.len; i++)
    if (!allocate(&binder, &arguments->params.items[i], given[i]))
      return NULL;
  return arguments;
}

gboolean ls_arguments_check_given(LsArena *arena, const LsFunc *func, const LsArguments *arguments,
                                  GError **error) {
  LsStrings missing = {0};
  LS_EACH (argument, arguments->params) {
    LsParam param = argument.param;
    if (!argument.is_given && !argument.is_output &&
        (param.buffer ? usage_of(arena, func, param.buffer).read
                      : ls_stmt_uses(func->root, param.var)))
      ls_list_push(arena, &missing, argument.name);
  }
  return missing.len == 0 || refuse(error, "`%s` reads %s, which no input gives", func->name,
                                    ls_strings_quote(arena, missing, "none"));
}
