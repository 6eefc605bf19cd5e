#include "ir/compile/input/input.h"

#include "ir/compile/input/readers.h"

/* A dump's operators are in its first few snapshots, and reading all of them would be slow. */
#define MAX_STEPS_TRIED 64

typedef struct {
  LsAssembly assembly;
  const LsSnapshot *snapshot;
  const char *name;
  const LsFunc *func;
} Job;

static void assemble(G_GNUC_UNUSED LsPy *py, void *data) {
  Job *job = data;
  job->func = job->snapshot->relax ? ls_assemble_relax(&job->assembly, job->snapshot, job->name)
                                   : ls_assemble_ascgraph(&job->assembly, job->snapshot->graph);
}

static LsDiag *refusal(LsArena *arena, LsSpan span, const char *message) {
  return ls_diag_new(arena, "compile/unsupported", span, "%s", message);
}

static LsDiag *choose_function(LsArena *arena, const char *name, LsCompileInput *input) {
  input->func = name ? ls_module_find(input->module, name) : ls_module_entry(input->module);
  if (input->func)
    return NULL;
  LsStrings names = {0};
  LS_EACH (func, input->module->funcs)
    ls_list_push(arena, &names, func->name);
  LsDiag *diag = ls_diag_new(arena, "compile/unsupported", (LsSpan){0},
                             "the module has no function `%s`", name ? name : "main");
  if (names.len > 0)
    ls_diag_note(arena, diag, "`--function` chooses one of `%s`",
                 ls_strings_join(arena, names, "`, `"));
  return diag;
}

/* Returns why the step is of no use, or NULL. */
static LsDiag *read_step(LsTimeline *timeline, const LsCompileOptions *options,
                         LsCompileInput *input) {
  LsArena *arena = timeline->arena;
  const LsSnapshot *snapshot = ls_timeline_snapshot(timeline, input->step);
  LsSpan span = timeline->steps.items[input->step]->span;
  if (snapshot->kind == LS_SNAPSHOT_LOOPS) {
    input->module = snapshot->module;
    return choose_function(arena, options->function, input);
  }
  if (snapshot->relax && !snapshot->module)
    return refusal(arena, span,
                   "this Relax module has no kernels; apply `LegalizeOps` to it first");
  if (!snapshot->relax && !(snapshot->graph && ls_graph_has_axes(snapshot->graph)))
    return refusal(arena, span,
                   "this is no loop program, Relax module or AscGraph, so it does not "
                   "say what its operators compute");
  g_autoptr(LsPy) py = ls_py_new(arena, options->cancellable);
  Job job = {{arena, py, span}, snapshot, options->function};
  const LsPyError *error = ls_py_try(py, assemble, &job);
  if (error && ls_diag_is(error->diag, "compile/unsupported"))
    return error->diag;
  if (error)
    return ls_diag_new(arena, "compile/unsupported", job.assembly.here, "this cannot be read: %s",
                       error->diag->message);
  input->func = job.func;
  input->module =
      ls_module_new(arena, (LsModule){LS_LIST_OF(LsFuncs, job.func), .dialect = timeline->dialect});
  return NULL;
}

/* From the start of the last schedule or dump on, since later steps are scheduled already. */
static LsIntegers steps_to_try(const LsTimeline *timeline, const LsCompileOptions *options) {
  LsIntegers steps = {0};
  if (options->has_step) {
    ls_list_push(timeline->arena, &steps, options->step);
    return steps;
  }
  for (int step = ls_timeline_last_shown_step(timeline); step >= 0;
       step = timeline->steps.items[step]->parent)
    ls_list_insert(timeline->arena, &steps, 0, step);
  return ls_list_slice(steps, 0, MIN(steps.len, MAX_STEPS_TRIED));
}

LsCompileInput ls_compile_input(LsTimeline *timeline, const LsCompileOptions *options) {
  LsIntegers steps = steps_to_try(timeline, options);
  LsDiag *fault = NULL;
  int faulty_step = -1;
  LS_EACH (step, steps) {
    LsCompileInput input = {step};
    LsDiag *diag = read_step(timeline, options, &input);
    if (!diag)
      return input;
    if (!fault) {
      fault = diag;
      faulty_step = step;
    }
  }
  if (!fault && ls_timeline_count(timeline, LS_SEVERITY_ERROR) == 0)
    fault = refusal(timeline->arena, (LsSpan){0}, "the input holds no program");
  if (fault && !g_cancellable_is_cancelled(options->cancellable))
    ls_timeline_add_diag(timeline, fault, faulty_step);
  return (LsCompileInput){0};
}
