#include "ir/load/script/stops.h"

#include "ir/load/script/bind-schedule.h"
#include "ir/load/script/script.h"
#include "ir/load/script/te-values.h"
#include "ir/load/script/variables.h"
#include "ir/text/read.h"

/* Each lists every name in scope. So many lead out of any helper or loop that a step is made in. */
enum {
  MAX_STOPS = 200
};

typedef struct {
  LsStops *stops;
  GHashTable *runs; /* from a statement to its stop, or to NULL if it ran and was not recorded */
} Recorder;

static LsScriptName describe(LsPy *py, const LsPyStr *name, LsPyValue value) {
  LsScriptName described = {.name = ls_py_lasting(py, name),
                            .step = MAX(ls_schedule_step(value), ls_te_schedule_step(value))};
  if (value.type == &ls_func_value_type || value.type == &ls_module_value_type)
    described.program = ls_to_module(py, value);
  if (value.type == &ls_py_module_type)
    described.package = ls_py_lasting(py, ((const LsPyModule *)value.pointer)->name);
  return described;
}

static LsStop *stop_new(LsPy *py, const LsPyScope *innermost, const LsPyNode *statement) {
  LsStop *stop = ls_new(ls_py_arena(py), LsStop);
  stop->statement = ls_py_span(innermost, statement);
  stop->variables = ls_scope_variables(py, innermost);
  LsPyBindings bindings = ls_visible_bindings(py, innermost);
  LS_EACH (binding, bindings)
    ls_list_push(ls_py_arena(py), &stop->names, describe(py, binding->key.str, binding->value));
  return stop;
}

static gboolean is_wanted(LsPy *py, const LsStops *stops, const LsPyNode *statement) {
  if (stops->offset > 0 && statement->start == stops->offset)
    return TRUE;
  return stops->step >= 0 && ls_script_timeline(py)->steps.len > stops->step &&
         stops->found.len < MAX_STOPS && !ls_script(py)->stopped;
}

static void observe(LsPy *py, const LsPyScope *scope, const LsPyNode *statement, void *data) {
  Recorder *recorder = data;
  LsStop *stop = NULL;
  if (scope->source != ls_script_timeline(py)->source || scope->class_name)
    return;
  if (!g_hash_table_lookup_extended(recorder->runs, statement, NULL, (void **)&stop)) {
    if (is_wanted(py, recorder->stops, statement)) {
      stop = stop_new(py, scope, statement);
      ls_list_push(ls_py_arena(py), &recorder->stops->found, stop);
    }
    g_hash_table_insert(recorder->runs, (void *)statement, stop);
  }
  if (stop)
    stop->times++;
}

void ls_record_stops(LsPy *py, LsStops *stops) {
  LsArena *scratch = ls_py_scratch(py);
  Recorder *recorder = ls_new(scratch, Recorder);
  recorder->stops = stops;
  recorder->runs = ls_arena_table(scratch, NULL, NULL);
  ls_py_observe(py, observe, recorder);
}
