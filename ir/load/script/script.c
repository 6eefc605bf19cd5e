#include "ir/load/script/script.h"

#include "ir/load/script/bind-intrinsics.h"
#include "ir/load/script/bind-schedule.h"
#include "ir/load/script/stops.h"
#include "ir/load/script/te-values.h"
#include "ir/text/expr-values.h"
#include "ir/text/read.h"
#include "ir/timeline/trace.h"

#include <string.h>

enum {
  MAX_TITLE_CHARACTERS = 72
};

LsScript *ls_script(LsPy *py) {
  static const char key;
  return ls_py_state(py, &key, sizeof(LsScript));
}

LsTimeline *ls_script_timeline(LsPy *py) {
  return ls_script(py)->timeline;
}

void ls_script_refuse(LsPy *py, const char *exception, LsDiag *diag) {
  if (ls_diag_is(diag, "input/too-large") || !ls_py_would_catch(py, exception)) {
    ls_script(py)->stopped = TRUE;
    return;
  }
  diag->severity = LS_SEVERITY_NOTE;
  ls_py_throw(py, exception, diag);
}

void ls_script_admit_step(LsPy *py) {
  if (ls_script_timeline(py)->steps.len >= LS_MAX_TIMELINE_STEPS)
    ls_py_fail(py, "input/too-large", "the script makes more than the limit of %d steps",
               LS_MAX_TIMELINE_STEPS);
  if (!ls_script(py)->stopped)
    ls_py_require_certain(py, "this call");
}

void ls_script_warn_unseen(const LsPyCall *call, int step) {
  LsPy *py = call->py;
  LsTimeline *timeline = ls_script_timeline(py);
  if (ls_script(py)->stopped)
    return;
  LS_EACH (earlier, timeline->diagnostics)
    if (earlier->span.start == call->span.start && ls_diag_is(earlier, "input/unseen-change"))
      return;
  LsDiag *diag =
      ls_diag_new(ls_py_arena(py), "input/unseen-change", call->span,
                  "this call is not evaluated, so what it does to the schedule is not shown");
  diag->severity = LS_SEVERITY_WARNING;
  ls_timeline_add_diag(timeline, diag, step);
}

const char *ls_script_call_title(const LsPyCall *call) {
  if (!call->node)
    return ls_strdup(ls_py_arena(call->py), call->name);
  LsSpan arguments = {call->span.source, call->node->child[0]->end, call->span.end};
  g_autoptr(GString) title = g_string_new(call->name);
  const char *at = ls_span_text(ls_py_scratch(call->py), arguments);
  for (; *at && title->len < MAX_TITLE_CHARACTERS; at = g_utf8_next_char(at)) {
    if (!g_ascii_isspace(*at))
      g_string_append_unichar(title, g_utf8_get_char(at));
    else if (!g_ascii_isspace(at[1]) && at[1] != ')' && title->str[title->len - 1] != '(')
      g_string_append_c(title, ' ');
  }
  return ls_format(ls_py_arena(call->py), "%s%s", title->str, *at ? "…" : "");
}

static LsPyValue call_convert(LsPyCall *call) {
  LsPyValue value;
  ls_py_bind(call, "value ...", &value);
  return value;
}

/* `tvm.script.from_source` gives the last function or module that its text defines. */
static LsPyValue call_from_source(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue program, extra;
  ls_py_bind(call, "program extra_vars? ...", &program, &extra);
  const LsPyStr *text = ls_py_to_str(py, program);
  LsPyScope *scope = ls_py_scope_new(py, NULL);
  const char *name =
      ls_format(ls_py_scratch(py), "<text at line %d>", ls_span_position(call->span).line);
  scope->source = ls_source_new(ls_py_arena(py), name, text->text, text->length);
  if (ls_py_given(extra))
    ls_py_dict_update(py, &scope->names, extra);
  ls_imply_tvmscript_imports(py, text->text);
  ls_py_run_in(py, scope);
  ls_py_set_here(py, call->span);
  for (int i = scope->names.entries.len - 1; i >= 0; i--) {
    LsPyValue value = scope->names.entries.items[i].value;
    if (value.type == &ls_module_value_type || value.type == &ls_func_value_type)
      return value;
  }
  ls_refuse_ir(py, "this text defines no function or module");
}

static void bind_tvm(LsPy *py) {
  static const LsPyNative script[] = {LS_PY_PURE("from_source", call_from_source, 0),
                                      LS_PY_PURE("parse", call_from_source, 0),
                                      {0}};
  static const LsPyNative runtime[] = {LS_PY_PURE("convert", call_convert, 0), {0}};
  static const char *const node_homes[] = {"tvm.tir",      "tvm.tir.expr", "tvm.tir.op",
                                           "tvm.tir.stmt", "tvm.tirx",     "tvm.runtime"};
  ls_define_tvmscript(py);
  for (gsize i = 0; i < G_N_ELEMENTS(node_homes); i++) {
    ls_define_expr_functions(py, ls_py_module(py, node_homes[i]));
    ls_define_node_classes(py, ls_py_module(py, node_homes[i]));
  }
  ls_py_define_natives(py, ls_py_module(py, "tvm.script"), script);
  ls_py_define_natives(py, ls_py_module(py, "tvm.runtime"), runtime);
  LsPyValue tvm_error = ls_py_exception_class(py, "TVMError", "RuntimeError");
  ls_py_define(py, ls_py_module(py, "tvm"), "TVMError", tvm_error);
  ls_py_define(py, ls_py_module(py, "tvm.error"), "TVMError", tvm_error);
  ls_py_define(py, ls_py_module(py, "tvm.error"), "InternalError", tvm_error);
  ls_bind_schedule(py);
  ls_bind_intrinsics(py);
  ls_bind_stage_intrinsics(py);
  ls_bind_te(py);
}

static LsPy *evaluator_new(LsTimeline *timeline, const LsSource *source,
                           const LsLoadOptions *options) {
  LsPy *py = ls_py_new(timeline->arena, options->cancellable);
  *ls_script(py) = (LsScript){
      .timeline = timeline, .cancellable = options->cancellable, .is_trial = options->is_trial};
  bind_tvm(py);
  ls_imply_tvmscript_imports(py, source->text);
  return py;
}

static void report(LsPy *py, const LsPyError *error) {
  LsTimeline *timeline = ls_script_timeline(py);
  if (!error || ls_script(py)->stopped)
    return;
  /* A refusal that the script caught and raised again is in the timeline already. */
  error->diag->severity = LS_SEVERITY_ERROR;
  if (!ls_list_has(timeline->diagnostics, error->diag))
    ls_timeline_add_diag(timeline, error->diag, timeline->steps.len - 1);
}

/* A schedule made of one function calls it "main", and so does its trace. */
static const LsModule *as_traced(LsArena *arena, const LsModule *module, const LsSource *trace) {
  if (module->funcs.len != 1 || !strstr(trace->text, "\"main\""))
    return module;
  LsModule fields = *module;
  fields.funcs = LS_LIST_OF(LsFuncs, ls_func_named(arena, module->funcs.items[0], "main"));
  return ls_module_new(arena, fields);
}

/* What `print(sch.trace)` writes is a function that nothing calls. */
static LsPyValue find_apply_trace(LsPy *py) {
  return ls_py_lookup(py, ls_py_globals(py), ls_py_name(py, "apply_trace"));
}

static void call_apply_trace(LsPy *py, void *schedule) {
  ls_py_call(py, find_apply_trace(py), LS_LIST_OF(LsPyValues, *(LsPyValue *)schedule));
}

static LsSpan span_of_program(const LsModule *module) {
  return module->funcs.len > 0 ? module->funcs.items[0]->span : (LsSpan){0};
}

static gboolean is_json(const LsSource *source) {
  return source->text[strspn(source->text, " \t\r\n")] == '[';
}

static void report_no_program(LsTimeline *timeline, const LsSource *source, gboolean is_trace) {
  LsDiag *diag = ls_diag_new(
      timeline->arena, "input/no-program", ls_source_line(source, 1),
      is_trace ? "this is a trace, without the program that it applies to"
               : "this script makes no TensorIR function, module or schedule when it runs");
  if (is_trace)
    ls_diag_note(timeline->arena, diag, "open the program, and give the trace with `--trace`");
  ls_timeline_add_diag(timeline, diag, -1);
}

void ls_load_script(LsTimeline *timeline, const LsSource *source, const LsLoadOptions *options) {
  g_autoptr(LsPy) py = evaluator_new(timeline, source, options);
  timeline->source = source;
  if (options->stops)
    ls_record_stops(py, options->stops);
  const LsPyError *error = ls_py_run(py, source);
  ls_te_schedules_finish(py, !error && !ls_script(py)->stopped);
  const LsModule *program = timeline->steps.len == 0 ? ls_script_program(py) : NULL;
  if (!program && !error && timeline->steps.len == 0)
    program = ls_te_program(py);
  gboolean has_trace = find_apply_trace(py).type == &ls_py_function_type;
  if (program && has_trace && !error) {
    LsPyValue schedule = ls_schedule_value(py, as_traced(timeline->arena, program, source), 0,
                                           span_of_program(program));
    error = ls_py_try(py, call_apply_trace, &schedule);
  } else if (program) {
    ls_timeline_add_input(timeline, program, span_of_program(program));
  }
  report(py, error);
  timeline->dialect = ls_script_dialect(py);
  if (timeline->steps.len == 0 && timeline->diagnostics.len == 0)
    report_no_program(timeline, source, has_trace || is_json(source));
}

/* A line of a tuning database is `[workload, [trace, times, ...]]`. */
static void load_json_trace(LsScheduleRun *run, const LsSource *source, GCancellable *cancellable) {
  const char *end = source->text;
  cJSON *json = cJSON_ParseWithOpts(source->text, &end, TRUE);
  if (!json) {
    guint32 at = MIN((gsize)(end - source->text), source->length);
    LsDiag *diag = ls_diag_new(run->timeline->arena, "input/syntax", (LsSpan){source, at, at},
                               "the trace is not one valid JSON value from here on");
    ls_timeline_add_diag(run->timeline, diag, run->step->index);
    return;
  }
  gboolean is_record = cJSON_IsNumber(json->child) && json->child->next;
  ls_trace_apply_json(run, is_record ? json->child->next->child : json, ls_source_whole(source),
                      cancellable);
  cJSON_Delete(json);
}

void ls_load_trace(LsTimeline *timeline, const LsSource *trace, const LsLoadOptions *options) {
  const LsModule *module =
      timeline->steps.len > 0 ? ls_timeline_snapshot(timeline, 0)->module : NULL;
  if (!module || ls_timeline_count(timeline, LS_SEVERITY_ERROR) > 0)
    return;
  if (timeline->steps.len == 1)
    module = timeline->steps.items[0]->snapshot.module = as_traced(timeline->arena, module, trace);
  if (is_json(trace)) {
    LsScheduleRun run = ls_schedule_run_start(timeline, module, 0, span_of_program(module));
    load_json_trace(&run, trace, options->cancellable);
    return;
  }
  g_autoptr(LsPy) py = evaluator_new(timeline, trace, options);
  LsPyValue schedule = ls_schedule_value(py, module, 0, span_of_program(module));
  ls_py_define(py, ls_py_module(py, "builtins"), "sch", schedule);
  int n_steps = timeline->steps.len;
  const LsPyError *error = ls_py_run(py, trace);
  if (!error && timeline->steps.len == n_steps && find_apply_trace(py).type)
    error = ls_py_try(py, call_apply_trace, &schedule);
  report(py, error);
}
