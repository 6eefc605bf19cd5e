#include "tests/codegen/compare.h"

#include "ir/codegen/lower.h"
#include "ir/core/walk.h"
#include "ir/exec/run.h"
#include "ir/load/load.h"
#include "ir/text/print.h"
#include "tests/support/support.h"

#include <math.h>

/* Integers of 32 bits may be indices, so they stay small. Narrower ones take any value. */
static LsValue random_value(GRand *random, LsType type) {
  if (ls_type_is_float(type))
    return (LsValue){.real = ls_round(type, g_rand_double_range(random, -1, 1))};
  gint64 integer = type.bits >= 32 || type.bits == 1 ? g_rand_int_range(random, 0, 4)
                                                     : (gint64)g_rand_int(random);
  return (LsValue){.integer = ls_type_wrap(type, integer)};
}

LsArguments *ls_test_inputs(LsArena *arena, const LsFunc *func) {
  LsExprs vars = ls_func_sizes(arena, func);
  LsSizes sizes = {0};
  LS_EACH (var, vars)
    ls_list_push(arena, &sizes, (LsSize){var->name, LS_TEST_SIZE});
  g_autoptr(GError) error = NULL;
  LsArguments *arguments = ls_arguments_bind(arena, func, (LsInputs){0}, sizes, &error);
  g_assert_no_error(error);

  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  LS_EACH (argument, arguments->params) {
    gint64 count = argument.is_given ? 0 : ls_shape_count(argument.array->shape);
    for (gint64 i = 0; i < count; i++)
      ls_array_set(argument.array, i, random_value(random, argument.array->type));
  }
  return arguments;
}

static const char *interpret(LsArena *arena, const LsFunc *func, gint64 max_work,
                             const LsArguments *arguments) {
  const LsPlain *plain = ls_plain_new(arena, func);
  const LsTrouble *trouble =
      plain->trouble ? plain->trouble
                     : ls_run(arena, plain, arguments, (LsRunOptions){.max_work = max_work});
  return trouble ? trouble->message : NULL;
}

const LsArguments *ls_test_interpret(LsArena *arena, const LsFunc *func, gint64 max_work) {
  LS_EACH (param, func->params) {
    const LsExpr *size = param.buffer ? ls_buffer_size(arena, param.buffer) : NULL;
    if (max_work && size && size->kind == LS_EXPR_INT && size->value > max_work / 16)
      return NULL;
  }
  const LsArguments *arguments = ls_test_inputs(arena, func);
  return interpret(arena, func, max_work, arguments) ? NULL : arguments;
}

/* Threads may add in another order, and the C library's functions may be off by the last bit. */
static gboolean values_agree(LsType type, LsValue a, LsValue b) {
  if (!ls_type_is_float(type))
    return a.integer == b.integer;
  double slack = type.bits >= 32 ? 1e-5 : 1e-2;
  return a.real == b.real || (isnan(a.real) && isnan(b.real)) ||
         fabs(a.real - b.real) <= slack * (1 + fabs(a.real));
}

static const char *first_difference(LsArena *arena, const LsArguments *expected,
                                    const LsArguments *actual) {
  for (int p = 0; p < expected->params.len; p++) {
    const LsArray *want = expected->params.items[p].array, *got = actual->params.items[p].array;
    for (gint64 i = 0; i < ls_shape_count(want->shape); i++)
      if (!values_agree(want->type, ls_array_get(want, i), ls_array_get(got, i)))
        return ls_format(arena, "%s[%s] is %s, not %s", expected->params.items[p].name,
                         ls_integers_text(arena, ls_shape_indices(arena, want->shape, i)),
                         ls_value_text(arena, got->type, ls_array_get(got, i)),
                         ls_value_text(arena, want->type, ls_array_get(want, i)));
  }
  return NULL;
}

const char *ls_test_compare_interpreted(LsArena *arena, const LsFunc *func,
                                        const LsArguments *expected) {
  const LsArguments *actual = ls_test_inputs(arena, func);
  const char *trouble = interpret(arena, func, 0, actual);
  return trouble ? trouble : first_difference(arena, expected, actual);
}

static const char *compare_text(LsArena *arena, const char *text, const LsArguments *expected) {
  g_autoptr(LsTimeline) timeline = ls_load_text("lowered.py", text, -1, NULL, NULL);
  const LsDiag *error = ls_test_first_error(timeline);
  if (error)
    return ls_format(arena, "it does not read back: %s", error->message);
  return ls_test_compare_interpreted(arena, ls_module_entry(ls_test_result(timeline)), expected);
}

/* Printing loses the description that a tensorized block stands for. */
static gboolean is_tensorized(LsArena *arena, const LsModule *module) {
  LsStmts blocks = ls_stmt_collect(arena, ls_module_entry(module)->root, LS_STMT_BLOCK);
  LS_EACH (block, blocks)
    if (block->block.meaning)
      return TRUE;
  return FALSE;
}

const char *ls_test_compare_steps(LsArena *arena, const LsModule *module, LsCodegenOptions options,
                                  const LsArguments *expected) {
  LsLowered lowered = ls_lower(arena, module, options);
  if (lowered.failed_pass)
    return ls_list_last(lowered.diagnostics)->message;
  LS_EACH (step, lowered.steps) {
    if (is_tensorized(arena, step.module))
      continue;
    const char *text = ls_print_module(arena, step.module, LS_DIALECT_TIR);
    const char *difference = compare_text(arena, text, expected);
    if (difference)
      return ls_format(arena, "after `%s`: %s", step.title, difference);
  }
  return NULL;
}

const char *ls_test_compare_native(LsArena *arena, const LsFunc *func, LsCodegenOptions options,
                                   const LsArguments *expected) {
  LsArguments *actual = ls_test_inputs(arena, func);
  g_autoptr(GError) error = NULL;
  if (!ls_native_run(arena, func, actual, (LsNativeOptions){.codegen = options}, &error))
    return ls_strdup(arena, error->message);
  return first_difference(arena, expected, actual);
}
