#include "app/cli/compile-json.h"

#include <math.h>

static void add_flags(cJSON *object, const LsFlags *flags) {
  for (LsFlag flag = 0; flag < LS_N_FLAGS; flag++) {
    const LsFlagSpec *spec = ls_flag_spec(flag);
    LsFlagValue value = flags->values[flag];
    if (spec->kind == LS_FLAG_KIND_SWITCH)
      cJSON_AddBoolToObject(object, spec->name, value.number);
    else if (spec->kind == LS_FLAG_KIND_CHOICE)
      ls_json_add_text(object, spec->name, spec->choices[value.number]);
    else if (spec->kind == LS_FLAG_KIND_PATH)
      ls_json_add_text(object, spec->name, value.path);
    else
      cJSON_AddNumberToObject(object, spec->name, value.number);
  }
}

static void add_figures(cJSON *object, const LsKernel *kernel, const LsFlags *flags) {
  const LsTilingSolution *solution = kernel->solution;
  cJSON_AddNumberToObject(object, "cores", kernel->chosen.cost.cores);
  cJSON_AddNumberToObject(object, "buffer_bytes", kernel->chosen.cost.buffer_bytes);
  cJSON_AddNumberToObject(object, "modelled_cycles", rint(kernel->chosen.cost.cycles));
  cJSON_AddNumberToObject(object, "modelled_cycles_unfused", rint(kernel->unfused_cycles));
  cJSON_AddBoolToObject(object, "fits", kernel->chosen.cost.fit == LS_FIT_YES);
  if (kernel->chosen.measured_seconds > 0) {
    int n_timed = 0;
    LS_EACH (candidate, solution->candidates)
      n_timed += candidate.measured_seconds > 0;
    cJSON_AddNumberToObject(object, "measured_seconds", kernel->chosen.measured_seconds);
    cJSON_AddNumberToObject(object, "candidates_timed", n_timed);
  }
  if (ls_flags_get(flags, LS_FLAG_PROFILING)) {
    cJSON_AddNumberToObject(object, "solver_seconds", solution ? solution->solver_seconds : 0);
    cJSON_AddNumberToObject(object, "candidates_tried", solution ? solution->candidates.len : 0);
  }
}

static void add_kernel(LsArena *arena, cJSON *object, const LsKernel *kernel,
                       const LsFlags *flags) {
  ls_json_add_text(object, "name", kernel->name);
  ls_json_add_texts(object, "operators", ls_operator_names(arena, kernel->operators));
  cJSON_AddBoolToObject(object, "lifted", kernel->is_lifted);
  cJSON *tiles = cJSON_AddObjectToObject(object, "tiles");
  for (int i = 0; i < kernel->tiles.len; i++)
    cJSON_AddNumberToObject(tiles, kernel->plan->axes.items[i].name, kernel->tiles.items[i]);
  add_figures(object, kernel, flags);
  ls_json_add_text(object, "reason", kernel->reason);
  ls_json_add_text(object, "limit",
                   kernel->solution ? ls_tiling_limit_name(kernel->solution->limit) : NULL);
  ls_json_add_text(object, "explanation", kernel->solution ? kernel->solution->explanation : NULL);
  ls_json_add_texts(object, "schedule", kernel->calls);
  ls_json_add_index(object, "step", kernel->last_step);
}

static void add_operator(cJSON *object, const LsOperator *op) {
  ls_json_add_text(object, "name", op->name);
  ls_json_add_text(object, "type", op->type);
  ls_json_add_text(object, "kind", ls_operator_kind_name(op->kind));
}

static void add_decision(cJSON *object, LsDecision decision) {
  ls_json_add_text(object, "first", decision.first->name);
  ls_json_add_text(object, "second", decision.second->name);
  ls_json_add_text(object, "direction", decision.shared ? "horizontal" : "vertical");
  ls_json_add_text(object, "outcome", ls_pair_outcome_name(decision.outcome));
  ls_json_add_text(object, "reason", decision.reason);
}

cJSON *ls_json_of_compilation(const LsTimeline *timeline, const LsFlags *flags) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsCompilation *compilation =
      timeline->compilation ? timeline->compilation : &(LsCompilation){0};
  cJSON *document = ls_json_new_document();
  add_flags(cJSON_AddObjectToObject(document, "flags"), flags);
  ls_json_add_text(document, "machine", compilation->machine ? compilation->machine->name : NULL);
  cJSON *sizes = cJSON_AddObjectToObject(document, "sizes");
  LS_EACH (size, compilation->sizes)
    cJSON_AddNumberToObject(sizes, size.name, size.value);
  cJSON *operators = cJSON_AddArrayToObject(document, "operators");
  LS_EACH (op, compilation->operators)
    add_operator(ls_json_append_object(operators), op);
  cJSON *decisions = cJSON_AddArrayToObject(document, "decisions");
  LS_EACH (decision, compilation->decisions)
    add_decision(ls_json_append_object(decisions), decision);
  cJSON *kernels = cJSON_AddArrayToObject(document, "kernels");
  LS_EACH (kernel, compilation->kernels)
    add_kernel(arena, ls_json_append_object(kernels), kernel, flags);
  ls_json_add_diagnostics(document, timeline);
  return document;
}
