#include "ir/load/script/bind-schedule.h"

#include "ir/load/script/script.h"
#include "ir/load/script/variables.h"
#include "ir/text/expr-values.h"
#include "ir/text/read.h"
#include "ir/timeline/refusal.h"
#include "ir/timeline/schedule-run.h"

enum {
  /* What a primitive costs, in the evaluator's steps. */
  STEPS_PER_CALL = 100
};

static const LsPyType schedule_type;

static LsPyValue run_value(LsPy *py, LsScheduleRun run) {
  return ls_py_object(&schedule_type, ls_arena_copy(ls_py_scratch(py), &run, sizeof run));
}

LsPyValue ls_schedule_value(LsPy *py, const LsModule *module, guint64 seed, LsSpan span) {
  return run_value(py, ls_schedule_run_start(ls_script_timeline(py), module, seed, span));
}

int ls_schedule_step(LsPyValue value) {
  return value.type == &schedule_type ? ((const LsScheduleRun *)value.pointer)->step->index : -1;
}

static LsPyValue schedule_construct(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue module, seed;
  if (ls_script(py)->stopped)
    return ls_py_opaque(py, call->span);
  ls_py_bind(call, "mod seed? debug_mask? error_render_level? enable_check?", &module, &seed, NULL,
             NULL, NULL);
  ls_script_admit_step(py);
  ls_py_spend(py, STEPS_PER_CALL);
  return ls_schedule_value(py, ls_to_module(py, module),
                           ls_py_given(seed) ? ls_py_to_int(py, seed) : 0, call->span);
}

static LsArg read_argument(const LsPyCall *call, LsPyArg argument) {
  ls_py_set_here(call->py, argument.span);
  LsArg arg = ls_to_arg(call->py, argument.value);
  ls_py_set_here(call->py, call->span);
  return arg;
}

static LsPyValue refuse(const LsPyCall *call, const LsPrimitive *primitive,
                        const LsOutcome *outcome) {
  LsPy *py = call->py;
  LsScheduleRun *run = call->self.object;
  /* Scripts probe for blocks with `try`, and that is no step. */
  if (primitive->role != LS_ROLE_TRANSFORM && ls_py_would_catch(py, "ScheduleError"))
    ls_py_throw(py, "ScheduleError", outcome->diag);
  ls_script_admit_step(py);
  LsStep *failed = ls_schedule_run_fail(run, primitive, outcome, call->span);
  failed->variables = ls_call_variables(call);
  ls_script_refuse(py, "ScheduleError", outcome->diag);
  if (!ls_script(py)->is_trial)
    ls_judge_refusal(ls_py_arena(py), run->program->module, outcome, ls_script(py)->cancellable);
  run->step = failed;
  return ls_py_opaque(py, call->span);
}

static LsPyValue call_primitive(LsPyCall *call) {
  LsPy *py = call->py;
  LsScheduleRun *run = call->self.object;
  const LsPrimitive *primitive = ls_primitive_find(call->name);
  ls_py_spend(py, STEPS_PER_CALL);
  if (primitive->role == LS_ROLE_TRANSFORM)
    ls_script_admit_step(py);
  if (ls_script(py)->stopped) {
    if (primitive->role == LS_ROLE_TRANSFORM)
      ls_schedule_run_skip(run, primitive, ls_script_call_title(call), call->span);
    return ls_py_opaque(py, call->span);
  }
  if (!g_str_equal(primitive->name, call->name))
    ls_script_uses_dialect(py, LS_DIALECT_TIRX);
  LsArgs positional = {0};
  LsKeywords keywords = {0};
  LS_EACH (argument, call->positional)
    ls_list_push(ls_py_arena(py), &positional, read_argument(call, argument));
  LS_EACH (argument, call->keywords)
    ls_list_push(ls_py_scratch(py), &keywords,
                 (LsKeyword){ls_py_lasting(py, argument.keyword), read_argument(call, argument)});
  LsOutcome outcome = ls_schedule_run_apply(run, primitive, positional, keywords, call->span);
  ls_py_set_here(py, call->span);
  if (outcome.program && primitive->role == LS_ROLE_TRANSFORM)
    run->step->variables = ls_call_variables(call);
  return outcome.program ? ls_arg_value(py, outcome.result) : refuse(call, primitive, &outcome);
}

static LsPyValue schedule_get(LsPyCall *call) {
  LsPy *py = call->py;
  const LsScheduleRun *run = call->self.pointer;
  LsPyValue handle;
  ls_py_bind(call, "rand_var_or_sref", &handle);
  if (handle.type != &ls_loop_handle_type && handle.type != &ls_block_handle_type)
    return ls_py_operand(py, handle);
  const LsStmt *stmt = ls_program_find(run->program, handle.integer, NULL);
  if (!stmt)
    ls_py_throw(py, "ScheduleError",
                ls_diag_new(ls_py_arena(py), "schedule/stale-handle", call->span,
                            "this %s no longer exists",
                            handle.type == &ls_loop_handle_type ? "loop" : "block"));
  return ls_stmt_value(stmt);
}

static LsPyValue schedule_copy(LsPyCall *call) {
  return run_value(call->py, *(const LsScheduleRun *)call->self.pointer);
}

static LsPyValue call_quietly(LsPyCall *call G_GNUC_UNUSED) {
  return LS_PY_NONE;
}

static LsPyValue schedule_attribute(LsPy *py, LsPyValue self, const LsPyStr *name) {
  static const char *const unmodelled[] = {"trace", "state", "func_working_on", "fork_seed", NULL};
  const LsScheduleRun *run = self.pointer;
  if (ls_primitive_find(name->text))
    return ls_py_native(py, (LsPyNative)LS_PY_NATIVE(name->text, call_primitive, 0), self);
  if (ls_py_str_is(name, "mod"))
    return ls_module_value(py, run->program->module);
  return g_strv_contains(unmodelled, name->text) ? ls_py_opaque(py, ls_py_here(py)) : LS_PY_ABSENT;
}

static void schedule_escapes(LsPy *py G_GNUC_UNUSED, LsPyValue self, const LsPyCall *call) {
  ls_script_warn_unseen(call, ((const LsScheduleRun *)self.pointer)->step->index);
}

static const LsPyNative schedule_methods[] = {
    LS_PY_NATIVE("get", schedule_get, 0),       LS_PY_NATIVE("get_sref", schedule_get, 0),
    LS_PY_NATIVE("copy", schedule_copy, 0),     LS_PY_NATIVE("show", call_quietly, 0),
    LS_PY_NATIVE("remove_rv", call_quietly, 0), {0},
};

static const LsPyType schedule_type = {
    .name = "Schedule",
    .methods = schedule_methods,
    .construct = schedule_construct,
    .attribute = schedule_attribute,
    .escapes = schedule_escapes,
};

void ls_bind_schedule(LsPy *py) {
  static const char *const homes[] = {"tvm.tir", "tvm.tir.schedule", "tvm.tirx", "tvm.s_tir",
                                      "tvm.s_tir.schedule"};
  for (gsize i = 0; i < G_N_ELEMENTS(homes); i++) {
    LsPyModule *module = ls_py_module(py, homes[i]);
    ls_py_define_type(py, module, "Schedule", &schedule_type);
    ls_py_define(py, module, "ScheduleError",
                 ls_py_exception_class(py, "ScheduleError", "TVMError"));
    ls_bind_schedule_arguments(py, module);
  }
}
