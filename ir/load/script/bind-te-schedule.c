/* `te.create_schedule`, its stages, and `tvm.lower`. */
#include "ir/load/script/bind-intrinsics.h"
#include "ir/load/script/script.h"
#include "ir/load/script/te-values.h"
#include "ir/load/script/variables.h"
#include "ir/text/expr-values.h"
#include "ir/text/read.h"
#include "ir/timeline/launches.h"
#include "ir/timeline/stage-run.h"

/* Each state is lowered in the end, and that counts against the script's budget. */
enum {
  COST_PER_STAGE = 200
};

/* Placing the stages takes quadratic time. */
enum {
  MAX_STAGES = 5000
};

static const LsPyType schedule_type, stage_type;

typedef LS_LIST(LsStageRun *) Runs;

typedef struct {
  LsStageRun *run;
  const LsTeOp *origin; /* NULL once the script is stopped */
} StageHandle;

/* A method: reads its arguments and makes the edit. @stage is NULL for a method of the schedule. */
typedef struct {
  LsPyCall *call;
  LsPy *py;
  LsTeEdit edit;
  const LsTeOp *stage;
} Invocation;

static Runs *all_runs(LsPy *py) {
  return ls_py_state(py, &schedule_type, sizeof(Runs));
}

static const LsTeOp *find_stage(LsPy *py, const LsTeSchedule *state, LsPyValue key) {
  const LsTeOp *op = ls_py_to_operation(py, key);
  /* An operation that a call has rewritten still has its stage's tensors. */
  const LsStage *stage =
      ls_te_stage(state, ls_te_producer(ls_py_catalogue(py), op->outputs.items[0]));
  if (!stage)
    ls_py_throw(py, "ValueError",
                ls_diag_new(ls_py_arena(py), "compute/bad-call", ls_py_here(py),
                            "`%s` is not in this schedule: none of its outputs reads it",
                            op->name));
  return stage->origin;
}

static LsTeAxes to_axes(LsPy *py, LsPyValues values) {
  LsTeAxes axes = {0};
  LS_EACH (value, values)
    ls_list_push(ls_py_arena(py), &axes, ls_py_to_axis(py, value));
  return axes;
}

static gboolean apply_split(Invocation *in) {
  LsPyValue axis, factor, parts;
  ls_py_bind(in->call, "parent factor? nparts? disable_predication?", &axis, &factor, &parts, NULL);
  if (ls_py_given(factor) == ls_py_given(parts))
    ls_py_raise(in->py, "ValueError", "`split` takes either `factor` or `nparts`");
  return ls_te_split(&in->edit, in->stage, ls_py_to_axis(in->py, axis),
                     ls_py_given(factor) ? LS_RELATION_SPLIT_BY_FACTOR : LS_RELATION_SPLIT_IN_PARTS,
                     ls_to_expr(in->py, ls_py_given(factor) ? factor : parts));
}

static gboolean apply_tile(Invocation *in) {
  LsPyValue x, y, x_factor, y_factor;
  ls_py_bind(in->call, "x_parent y_parent x_factor y_factor", &x, &y, &x_factor, &y_factor);
  LsExprs factors = LS_LIST_OF(LsExprs, ls_to_expr(in->py, x_factor), ls_to_expr(in->py, y_factor));
  return ls_te_tile(&in->edit, in->stage, to_axes(in->py, LS_LIST_OF(LsPyValues, x, y)), factors);
}

static gboolean apply_fuse(Invocation *in) {
  return ls_te_fuse(&in->edit, in->stage, to_axes(in->py, ls_py_rest(in->call, 0)));
}

static gboolean apply_reorder(Invocation *in) {
  return ls_te_reorder(&in->edit, in->stage, to_axes(in->py, ls_py_rest(in->call, 0)));
}

static gboolean apply_compute_at(Invocation *in) {
  LsPyValue parent, axis;
  ls_py_bind(in->call, "parent scope", &parent, &axis);
  if (parent.type != &stage_type)
    ls_py_expected(in->py, "a stage, such as `s[out]`", parent);
  const StageHandle *handle = parent.pointer;
  if (handle->run->state != in->edit.next->previous)
    ls_py_raise(in->py, "ValueError", "that stage belongs to another schedule");
  return ls_te_compute_at(&in->edit, in->stage, handle->origin, ls_py_to_axis(in->py, axis));
}

static gboolean apply_compute_inline(Invocation *in) {
  ls_py_bind(in->call, "");
  return ls_te_compute_inline(&in->edit, in->stage);
}

static gboolean apply_compute_root(Invocation *in) {
  ls_py_bind(in->call, "");
  return ls_te_compute_root(&in->edit, in->stage);
}

static gboolean apply_double_buffer(Invocation *in) {
  ls_py_bind(in->call, "");
  return ls_te_double_buffer(&in->edit, in->stage);
}

static gboolean apply_set_scope(Invocation *in) {
  LsPyValue scope;
  ls_py_bind(in->call, "scope", &scope);
  return ls_te_set_scope(&in->edit, in->stage, ls_py_to_text(in->py, scope));
}

static gboolean apply_set_store_predicate(Invocation *in) {
  LsPyValue predicate;
  ls_py_bind(in->call, "predicate", &predicate);
  return ls_te_set_store_predicate(&in->edit, in->stage, ls_to_condition(in->py, predicate));
}

static gboolean apply_bind(Invocation *in) {
  LsPyValue axis, thread;
  ls_py_bind(in->call, "ivar thread_ivar", &axis, &thread);
  return ls_te_bind(&in->edit, in->stage, ls_py_to_axis(in->py, axis),
                    ls_py_to_axis(in->py, thread));
}

static gboolean apply_loop_kind(Invocation *in, LsLoopKind kind) {
  LsPyValue axis;
  ls_py_bind(in->call, "var", &axis);
  return ls_te_set_loop_kind(&in->edit, in->stage, ls_py_to_axis(in->py, axis), kind);
}

static gboolean apply_parallel(Invocation *in) {
  return apply_loop_kind(in, LS_LOOP_PARALLEL);
}

static gboolean apply_vectorize(Invocation *in) {
  return apply_loop_kind(in, LS_LOOP_VECTORIZED);
}

static gboolean apply_unroll(Invocation *in) {
  return apply_loop_kind(in, LS_LOOP_UNROLLED);
}

static gboolean apply_pragma(Invocation *in) {
  LsPyValue axis, key, value;
  ls_py_bind(in->call, "var pragma_type pragma_value?", &axis, &key, &value);
  return ls_te_pragma(&in->edit, in->stage, ls_py_to_axis(in->py, axis), ls_py_to_text(in->py, key),
                      ls_py_given(value) ? ls_to_expr(in->py, value) : NULL);
}

static gboolean apply_storage_align(Invocation *in) {
  LsPyValue axis, factor, offset;
  ls_py_bind(in->call, "axis factor offset", &axis, &factor, &offset);
  return ls_te_storage_align(&in->edit, in->stage, ls_py_to_axis(in->py, axis),
                             ls_py_to_int(in->py, factor), ls_py_to_int(in->py, offset));
}

static gboolean apply_tensorize(Invocation *in) {
  LsPyValue axis, intrin;
  ls_py_bind(in->call, "var tensor_intrin", &axis, &intrin);
  return ls_te_tensorize(&in->edit, in->stage, ls_py_to_axis(in->py, axis),
                         ls_py_to_stage_intrin(in->py, intrin));
}

static gboolean apply_cache_read(Invocation *in) {
  LsPyValue tensor, scope, readers;
  ls_py_bind(in->call, "tensor scope readers", &tensor, &scope, &readers);
  find_stage(in->py, in->edit.next, tensor);
  LsTeOps stages = {0};
  LsPyValues items = ls_py_spread(in->py, readers);
  LS_EACH (reader, items)
    ls_list_push(in->edit.arena, &stages, find_stage(in->py, in->edit.next, reader));
  return ls_te_cache_read(&in->edit, ls_py_to_tensor(in->py, tensor), ls_py_to_text(in->py, scope),
                          stages);
}

/* The tensors of a stage with several outputs come as a list. */
static gboolean apply_cache_write(Invocation *in) {
  LsPyValue tensors, scope;
  ls_py_bind(in->call, "tensor scope", &tensors, &scope);
  LsPyValue first =
      ls_py_is_sequence(tensors) ? ls_py_item(in->py, tensors, ls_py_int(0)) : tensors;
  return ls_te_cache_write(&in->edit, find_stage(in->py, in->edit.next, first),
                           ls_py_to_text(in->py, scope));
}

static gboolean apply_rfactor(Invocation *in) {
  LsPyValue tensor, axis, position;
  ls_py_bind(in->call, "tensor axis factor_axis?", &tensor, &axis, &position);
  return ls_te_rfactor(&in->edit, find_stage(in->py, in->edit.next, tensor),
                       ls_py_to_axis(in->py, axis),
                       ls_py_given(position) ? ls_py_to_int(in->py, position) : 0);
}

static const struct {
  const char *name;
  gboolean (*apply)(Invocation *in);
  gboolean of_schedule;
} primitives[] = {
    {"split", apply_split, FALSE},
    {"tile", apply_tile, FALSE},
    {"fuse", apply_fuse, FALSE},
    {"reorder", apply_reorder, FALSE},
    {"compute_at", apply_compute_at, FALSE},
    {"compute_inline", apply_compute_inline, FALSE},
    {"compute_root", apply_compute_root, FALSE},
    {"double_buffer", apply_double_buffer, FALSE},
    {"set_scope", apply_set_scope, FALSE},
    {"set_store_predicate", apply_set_store_predicate, FALSE},
    {"bind", apply_bind, FALSE},
    {"parallel", apply_parallel, FALSE},
    {"vectorize", apply_vectorize, FALSE},
    {"unroll", apply_unroll, FALSE},
    {"pragma", apply_pragma, FALSE},
    {"storage_align", apply_storage_align, FALSE},
    {"tensorize", apply_tensorize, FALSE},
    {"cache_read", apply_cache_read, TRUE},
    {"cache_write", apply_cache_write, TRUE},
    {"rfactor", apply_rfactor, TRUE},
};

static const char *const not_modelled[] = {
    "create_group",     "env_threads",         "prefetch", "rolling_buffer",
    "transform_layout", "set_axis_separators", NULL,
};

static LsPyValue result_of(const LsPyCall *call, const LsTeCall *made) {
  LsPy *py = call->py;
  if (call->self.type == &schedule_type) {
    const LsPyArg *tensors = ls_py_argument(call, 0, "tensor");
    LsPyValue outputs = ls_py_outputs(py, made->target);
    return ls_py_is_sequence(tensors->value) ? ls_py_list(py, ls_py_spread(py, outputs)) : outputs;
  }
  LsPyValues axes = ls_py_to_items(py, ls_py_axes(py, made->made));
  if (axes.len == 0)
    return LS_PY_NONE;
  return axes.len == 1 ? axes.items[0] : ls_py_tuple(py, axes);
}

static LsPyValue call_primitive(LsPyCall *call) {
  LsPy *py = call->py;
  const StageHandle *handle = call->self.type == &stage_type ? call->self.pointer : NULL;
  LsStageRun *run = handle ? handle->run : call->self.object;
  const char *name = primitives[call->tag].name;
  ls_script_admit_step(py);
  if (ls_script(py)->stopped) {
    ls_stage_run_skip(run, ls_script_call_title(call), call->span);
    return ls_py_opaque(py, call->span);
  }
  Invocation in = {call, py, ls_te_edit(ls_py_catalogue(py), run->state, name, call->span),
                   handle ? handle->origin : NULL};
  ls_py_spend(py, COST_PER_STAGE * run->state->stages.len);
  gboolean accepted = primitives[call->tag].apply(&in);
  ls_stage_run_record(run, &in.edit, ls_call_variables(call));
  if (accepted)
    return result_of(call, &in.edit.next->call);
  ls_timeline_add_diag(run->timeline, in.edit.refusal, ls_list_last(run->steps)->index);
  if (ls_py_would_catch(py, "TVMError"))
    ls_stage_run_resume(run);
  ls_script_refuse(py, "TVMError", in.edit.refusal);
  return ls_py_opaque(py, call->span);
}

static LsPyValue find_method(LsPy *py, LsPyValue self, const LsPyStr *name) {
  for (int i = 0; i < (int)G_N_ELEMENTS(primitives); i++)
    if (primitives[i].of_schedule == (self.type == &schedule_type) &&
        g_str_equal(primitives[i].name, name->text))
      return ls_py_native(py, (LsPyNative)LS_PY_NATIVE(primitives[i].name, call_primitive, i),
                          self);
  if (g_strv_contains(not_modelled, name->text))
    ls_py_fail(py, "input/unsupported", "`%s` on a TE schedule is not modelled", name->text);
  return LS_PY_ABSENT;
}

static LsPyValue stage_attribute(LsPy *py, LsPyValue self, const LsPyStr *name) {
  const StageHandle *handle = self.pointer;
  LsPyValue method = find_method(py, self, name);
  if (method.type)
    return method;
  if (ls_script(py)->stopped)
    return ls_py_opaque(py, ls_py_here(py));
  const LsStage *stage = ls_te_stage(handle->run->state, handle->origin);
  if (g_str_equal(name->text, "op") || g_str_equal(name->text, "origin_op"))
    return ls_py_operation(g_str_equal(name->text, "op") ? stage->op : stage->origin);
  if (g_str_equal(name->text, "leaf_iter_vars"))
    return ls_py_axes(py, stage->leaves);
  if (g_str_equal(name->text, "all_iter_vars"))
    return ls_py_axes(py, stage->axes);
  if (g_str_equal(name->text, "attach_type"))
    return ls_py_int(stage->attach_type);
  if (g_str_equal(name->text, "is_output"))
    return ls_py_bool(stage->is_output);
  return g_str_equal(name->text, "scope") ? ls_py_str(py, stage->scope ? stage->scope : "")
                                          : LS_PY_ABSENT;
}

static const LsPyType stage_type = {.name = "Stage", .attribute = stage_attribute};

static LsPyValue stage_value(LsPy *py, LsStageRun *run, const LsTeOp *origin) {
  StageHandle handle = {run, origin};
  return ls_py_object(&stage_type, ls_arena_copy(ls_py_scratch(py), &handle, sizeof handle));
}

static LsPyValue schedule_item(LsPy *py, LsPyValue self, LsPyValue key) {
  LsStageRun *run = self.object;
  return stage_value(py, run, ls_script(py)->stopped ? NULL : find_stage(py, run->state, key));
}

static LsPyValue schedule_attribute(LsPy *py, LsPyValue self, const LsPyStr *name) {
  LsStageRun *run = self.object;
  gboolean wants_outputs = g_str_equal(name->text, "outputs");
  if (!wants_outputs && !g_str_equal(name->text, "stages"))
    return find_method(py, self, name);
  LsPyValues values = {0};
  LS_EACH (stage, run->state->stages)
    if (!wants_outputs || stage->is_output)
      ls_list_push(ls_py_scratch(py), &values,
                   wants_outputs ? ls_py_operation(stage->origin)
                                 : stage_value(py, run, stage->origin));
  return ls_py_list(py, values);
}

static void schedule_escapes(G_GNUC_UNUSED LsPy *py, LsPyValue self, const LsPyCall *call) {
  ls_script_warn_unseen(call, ((const LsStageRun *)self.pointer)->parent);
}

static LsPyValue call_normalize(LsPyCall *call) {
  return call->self;
}

static const LsPyType schedule_type = {
    .name = "Schedule",
    .methods = (const LsPyNative[]){LS_PY_NATIVE("normalize", call_normalize, 0), {0}},
    .attribute = schedule_attribute,
    .item = schedule_item,
    .escapes = schedule_escapes,
};

static LsPyValue call_create_schedule(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue ops;
  ls_py_bind(call, "ops", &ops);
  if (ls_script(py)->stopped)
    return ls_py_opaque(py, call->span);
  ls_script_admit_step(py);
  LsTeOps outputs = {0};
  LsPyValues items = ls_py_spread(py, ops);
  LS_EACH (item, items) {
    const LsTeOp *op = ls_py_to_operation(py, item);
    ls_list_push(ls_py_arena(py), &outputs,
                 ls_te_producer(ls_py_catalogue(py), op->outputs.items[0]));
  }
  const LsTeSchedule *schedule = ls_te_schedule_new(ls_py_catalogue(py), outputs, call->span);
  if (schedule->stages.len > MAX_STAGES)
    ls_py_fail(py, "input/too-large", "this schedule is over the limit of %d stages", MAX_STAGES);
  ls_py_spend(py, COST_PER_STAGE * schedule->stages.len);
  LsStageRun *run = ls_stage_run_new(ls_script_timeline(py), schedule, ls_call_variables(call));
  ls_list_push(ls_py_scratch(py), all_runs(py), run);
  return ls_py_object(&schedule_type, run);
}

/* TVM raises the first of the errors from position @first on. */
static void raise_faults(LsPy *py, int first) {
  LsDiags all = ls_script_timeline(py)->diagnostics;
  LsDiags added = ls_list_slice(all, first, all.len);
  gboolean is_caught = ls_py_would_catch(py, "TVMError");
  LS_EACH (fault, added)
    if (is_caught && !ls_diag_is(fault, "input/too-large"))
      fault->severity = LS_SEVERITY_NOTE;
  if (added.len > 0)
    ls_script_refuse(py, "TVMError", added.items[0]);
}

static void check_launches(LsPy *py, const LsModule *module) {
  LsDiag *fault = ls_timeline_check_launches(ls_script_timeline(py), module);
  if (fault)
    ls_script_refuse(py, "ValueError", fault);
}

static gboolean names_gpu(const LsPyArg *target) {
  static const char *const kinds[] = {"cuda",   "metal", "nvidia/", "nvptx",
                                      "opencl", "rocm",  "vulkan",  "webgpu"};
  if (!target || target->value.type != &ls_py_str_type)
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (g_str_has_prefix(target->value.str->text, kinds[i]))
      return TRUE;
  return FALSE;
}

typedef enum {
  DRIVER_LOWER,
  DRIVER_BUILD,
  DRIVER_COMPILE,
} Driver;

/* The target of `build` was its third argument, and is now its second. That of `compile` says
 * nothing, since it may schedule a Relax module's kernels itself. */
static void check_binding(LsPyCall *call, const LsModule *module) {
  if (call->tag == DRIVER_LOWER || ls_script(call->py)->stopped)
    return;
  gboolean is_for_gpu =
      call->tag == DRIVER_BUILD && (names_gpu(ls_py_argument(call, 1, "target")) ||
                                    names_gpu(ls_py_argument(call, 2, "target")));
  LsDiag *fault =
      ls_timeline_check_binding(ls_script_timeline(call->py), module, is_for_gpu, call->span);
  if (fault)
    ls_script_refuse(call->py, "RuntimeError", fault);
}

/* `lower` gives the module. What the other drivers give is not modelled. */
static LsPyValue call_lower(LsPyCall *call) {
  LsPy *py = call->py;
  const LsPyArg *input = ls_py_argument(call, 0, call->tag == DRIVER_LOWER ? "inp" : "inputs");
  const LsPyArg *args = ls_py_argument(call, 1, "args");
  if (input && input->value.type == &ls_module_value_type && !ls_script(py)->stopped) {
    check_launches(py, ls_to_module(py, input->value));
    check_binding(call, ls_to_module(py, input->value));
  }
  if (!input || input->value.type != &schedule_type || ls_script(py)->stopped)
    return ls_py_opaque(py, call->span);
  if (!args || !ls_py_given(args->value))
    ls_py_raise(py, "ValueError", "`%s` needs the list of the function's arguments", call->name);
  LsStageRun *run = input->value.object;
  ls_py_spend(py, COST_PER_STAGE * run->state->stages.len);
  int first = run->timeline->diagnostics.len;
  const LsModule *module = ls_stage_run_lower(run, ls_py_to_arguments(py, args->value), call->span);
  if (module)
    check_binding(call, module);
  else
    raise_faults(py, first);
  return module && call->tag == DRIVER_LOWER ? ls_module_value(py, module)
                                             : ls_py_opaque(py, call->span);
}

void ls_bind_te_schedules(LsPy *py, LsPyModule *module) {
  static const LsPyNative natives[] = {LS_PY_NATIVE("create_schedule", call_create_schedule, 0),
                                       {0}};
  static const LsPyNative drivers[] = {LS_PY_NATIVE("lower", call_lower, DRIVER_LOWER),
                                       LS_PY_NATIVE("build", call_lower, DRIVER_BUILD),
                                       LS_PY_NATIVE("compile", call_lower, DRIVER_COMPILE),
                                       {0}};
  ls_py_define_natives(py, module, natives);
  ls_py_define_natives(py, ls_py_module(py, "tvm"), drivers);
}

void ls_te_schedules_finish(LsPy *py, gboolean is_complete) {
  Runs runs = *all_runs(py);
  LS_EACH (run, runs)
    ls_stage_run_finish(run, is_complete);
}

int ls_te_schedule_step(LsPyValue value) {
  return value.type == &schedule_type ? ((const LsStageRun *)value.pointer)->parent : -1;
}

LsId ls_te_handle_id(LsPyValue value) {
  if (value.type == &ls_py_tensor_type)
    return ((const LsBuffer *)value.pointer)->id;
  if (value.type == &ls_py_axis_type)
    return ((const LsTeAxis *)value.pointer)->id;
  if (value.type == &schedule_type)
    return ((const LsStageRun *)value.pointer)->state->root_id;
  const StageHandle *handle = value.type == &stage_type ? value.pointer : NULL;
  return handle && handle->origin ? ls_te_stage(handle->run->state, handle->origin)->id : 0;
}
