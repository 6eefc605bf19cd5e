/* `te.sum`, `te.min`, `te.max` and `te.comm_reducer`. Given an axis, a reducer builds a reduction;
 * given expressions, it combines them there and then. */
#include "ir/core/fold.h"
#include "ir/load/script/te-values.h"
#include "ir/te/reducer.h"
#include "ir/text/expr-values.h"

typedef struct {
  LsExprKind built_in; /* used where @combine is absent */
  LsPyValue combine, identity;
} Reducer;

static LsPyValue from_exprs(LsPy *py, LsExprs exprs, gboolean as_tuple) {
  LsPyValues values = {0};
  LS_EACH (e, exprs)
    ls_list_push(ls_py_scratch(py), &values, ls_expr_value(py, e));
  return as_tuple ? ls_py_tuple(py, values) : values.items[0];
}

/* What a function of the script returned, in the types of @sources. */
static LsExprs results_like(LsPy *py, LsPyValue returned, LsExprs sources) {
  LsExprs results = ls_to_exprs(py, returned);
  if (results.len != sources.len)
    ls_py_raise(py, "ValueError", "the reducer gives %d values for %d", results.len, sources.len);
  for (int i = 0; i < results.len; i++)
    results.items[i] = ls_cast(ls_py_arena(py), sources.items[i]->type, results.items[i]);
  return results;
}

static LsReducer instantiate(LsPy *py, const Reducer *self, LsExprs sources, gboolean as_tuple) {
  LsArena *arena = ls_py_arena(py);
  if (!self->combine.type && sources.len != 1)
    ls_py_raise(py, "TypeError", "only a `comm_reducer` can reduce a tuple");
  if (!self->combine.type)
    return ls_te_reducer(arena, self->built_in, sources.items[0]->type);
  LsReducer reducer = {0};
  LsPyValues types = {0};
  LS_EACH (source, sources) {
    ls_list_push(arena, &reducer.lhs, ls_var(arena, "x", source->type));
    ls_list_push(arena, &reducer.rhs, ls_var(arena, "y", source->type));
    ls_list_push(ls_py_scratch(py), &types, ls_py_str(py, ls_type_name(arena, source->type)));
  }
  LsPyValues operands = LS_LIST_OF(LsPyValues, from_exprs(py, reducer.lhs, as_tuple),
                                   from_exprs(py, reducer.rhs, as_tuple));
  reducer.results = results_like(py, ls_py_call(py, self->combine, operands), sources);
  reducer.identities = results_like(py, ls_py_call(py, self->identity, types), sources);
  return reducer;
}

static LsTeAxes to_reduce_axes(LsPy *py, LsPyValue value) {
  LsTeAxes axes = {0};
  LsPyValues items = ls_py_spread(py, value);
  LS_EACH (item, items) {
    const LsTeAxis *axis = ls_py_to_axis(py, item);
    if (axis->kind != LS_AXIS_REDUCE || !axis->range.min || ls_list_has(axes, axis))
      ls_py_raise(py, "TVMError", "`%s` must come from `reduce_axis`, and be given once",
                  axis->var->name);
    ls_list_push(ls_py_arena(py), &axes, axis);
  }
  return axes;
}

static LsPyValue build_reduction(LsPyCall *call, const Reducer *self) {
  LsPy *py = call->py;
  LsPyValue value, axis, where, init;
  ls_py_bind(call, "expr axis where? init?", &value, &axis, &where, &init);
  if (ls_py_given(init))
    ls_py_fail(py, "input/unsupported", "a reduction with `init` is not modelled");
  LsExprs sources = ls_to_exprs(py, value);
  if (sources.len == 0)
    ls_py_raise(py, "ValueError", "there is nothing to reduce");
  gboolean as_tuple = ls_py_is_sequence(value);
  LsExprs results = ls_te_reduce(ls_py_arena(py), instantiate(py, self, sources, as_tuple),
                                 to_reduce_axes(py, axis), sources,
                                 ls_py_given(where) ? ls_to_condition(py, where) : NULL);
  return from_exprs(py, results, as_tuple);
}

static LsPyValue combine_directly(LsPyCall *call, const Reducer *self) {
  LsPy *py = call->py;
  LsPyValues operands = ls_py_rest(call, 0);
  if (operands.len < 2)
    ls_py_raise(py, "TypeError", "a reducer takes an `axis`, or two or more values");
  LsPyValue result = operands.items[0];
  for (int i = 1; i < operands.len; i++) {
    LsPyValue next = operands.items[i];
    if (self->combine.type)
      result = ls_py_call(py, self->combine, LS_LIST_OF(LsPyValues, result, next));
    else
      result = ls_expr_value(py, ls_combine_values(py, self->built_in, result, next));
  }
  return result;
}

static LsPyValue call_reducer(LsPyCall *call) {
  const LsPyArg *axis = ls_py_argument(call, 1, "axis");
  gboolean reduces = axis && (axis->keyword || axis->value.type == &ls_py_axis_type ||
                              ls_py_is_sequence(axis->value));
  return reduces ? build_reduction(call, call->self.pointer)
                 : combine_directly(call, call->self.pointer);
}

static const LsPyType reducer_type = {.name = "reducer", .call = call_reducer};

static LsPyValue reducer_value(LsPy *py, Reducer reducer) {
  return ls_py_object(&reducer_type, ls_arena_copy(ls_py_scratch(py), &reducer, sizeof reducer));
}

static LsPyValue call_comm_reducer(LsPyCall *call) {
  Reducer reducer = {0};
  ls_py_bind(call, "fcombine fidentity name?", &reducer.combine, &reducer.identity, NULL);
  return reducer_value(call->py, reducer);
}

void ls_bind_te_reducers(LsPy *py, LsPyModule *module) {
  static const LsPyNative natives[] = {LS_PY_NATIVE("comm_reducer", call_comm_reducer, 0), {0}};
  ls_py_define_natives(py, module, natives);
  ls_py_define(py, module, "sum", reducer_value(py, (Reducer){.built_in = LS_EXPR_ADD}));
  ls_py_define(py, module, "min", reducer_value(py, (Reducer){.built_in = LS_EXPR_MIN}));
  ls_py_define(py, module, "max", reducer_value(py, (Reducer){.built_in = LS_EXPR_MAX}));
}
