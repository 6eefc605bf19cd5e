#include "ir/timeline/factors.h"

#include "ir/core/fence.h"
#include "ir/core/integer.h"
#include "ir/tensorize/stages.h"
#include "ir/tiling/operations.h"
#include "ir/timeline/trace-replay.h"

typedef LS_LIST(const LsStep *) Steps;

typedef struct {
  LsArena *arena;
  LsFactors *result;
  LsKnown sizes;
  LsTileAxes axes;
  LsIds inner_loops; /* those inside a tile */
} Finder;

static const LsStep *step_at(const LsFactors *factors, int index) {
  return factors->timeline->steps.items[index];
}

static gboolean is_call(const LsStep *step) {
  return step->parent >= 0 && (step->stages || (step->primitive && step->trace));
}

/* The calls that led to the step, first to last. */
static Steps calls_behind(LsArena *arena, const LsFactors *factors) {
  Steps steps = {0};
  for (const LsStep *step = step_at(factors, factors->step); is_call(step);
       step = step_at(factors, step->parent))
    ls_list_insert(arena, &steps, 0, step);
  return steps;
}

static gboolean is_split(const LsStep *step) {
  const char *method = step->stages ? step->stages->call.method : step->primitive->name;
  return g_str_equal(method, "split") || g_str_equal(method, "tile");
}

/* The first part of a loop that is split for the first time steps from tile to tile, and the other
 * parts lie inside a tile. Whatever is made of such a loop later keeps its role. */
static void follow_tile_loops(Finder *self, const LsStep *step) {
  LsIds *tile_loops = &self->result->tile_loops;
  LsId previous = 0;
  LS_EACH (link, step->links) {
    gboolean is_inner = ls_ids_contain(self->inner_loops, link.from);
    if (ls_ids_contain(*tile_loops, link.from) ||
        (is_split(step) && !is_inner && link.from != previous))
      ls_list_push(self->arena, tile_loops, link.to);
    else if (is_inner || is_split(step))
      ls_list_push(self->arena, &self->inner_loops, link.to);
    previous = link.from;
  }
  /* TE leaves out an outer loop of one iteration. */
  if (step->stages && is_split(step))
    ls_list_push(self->arena, tile_loops, ls_te_stage(step->stages, step->stages->call.stage)->id);
}

static void add_factor(Finder *self, LsFactor factor, const char *name, const LsExpr *extent,
                       gint64 value) {
  if (self->axes.len == LS_MAX_TILE_AXES)
    return;
  self->result->current.tiles[self->axes.len] = value;
  ls_list_push(self->arena, &self->result->factors, factor);
  gint64 most = MAX(ls_known_extent(self->sizes, extent), value);
  ls_list_push(self->arena, &self->axes, (LsTileAxis){name, most, value});
}

static gboolean read_constant(LsArg factor, gint64 *value) {
  if (factor.kind == LS_ARG_EXPR && factor.expr->kind == LS_EXPR_INT)
    *value = factor.expr->value;
  else if (factor.kind == LS_ARG_INT)
    *value = factor.integer;
  else
    return FALSE;
  return TRUE;
}

static const LsExpr *extent_before(const LsStep *step, LsId loop) {
  const LsInstruction *call = step->trace;
  while (call->primitive->role != LS_ROLE_TRANSFORM)
    call = call->previous;
  return ls_program_find(call->before, loop, NULL)->loop.range.extent;
}

static void find_in_split(Finder *self, const LsStep *step) {
  LsId split = step->args.items[0].id;
  LsArgs given = step->args.items[1].list;
  gboolean is_exact = TRUE;
  gint64 value;
  LS_EACH (factor, given) {
    is_exact &= factor.kind != LS_ARG_NONE;
    if (factor.kind != LS_ARG_NONE && !read_constant(factor, &value))
      return;
  }
  for (int i = is_exact; i < given.len; i++) {
    LsId loop = step->links.items[i].to;
    if (read_constant(given.items[i], &value))
      add_factor(self, (LsFactor){step->index, i, split, loop, is_exact},
                 ls_stmt_name(ls_program_find(step->program, loop, NULL)),
                 extent_before(step, split), value);
  }
}

static const LsTeAxis *sized_part(LsRelation relation) {
  return relation.kind == LS_RELATION_SPLIT_IN_PARTS ? relation.outer : relation.inner;
}

/* `rfactor` writes a split's factor into the shape of a tensor, where it cannot be changed. */
static gboolean is_factored_later(const LsTeSchedule *last, const LsTeSchedule *state) {
  for (; last != state; last = last->previous)
    if (last->call.stage == state->call.stage && g_str_equal(last->call.method, "rfactor"))
      return TRUE;
  return FALSE;
}

static void find_in_stage(Finder *self, const LsStep *step, const LsTePlan *plan) {
  const LsTeCall *call = &step->stages->call;
  const LsPlacement *placement = ls_te_placement(plan, call->stage);
  if (!ls_placement_has_loops(placement) || is_factored_later(plan->schedule, step->stages))
    return;
  LS_EACH (relation, placement->stage->relations) {
    if (!ls_list_has(call->made, relation.outer) || relation.kind == LS_RELATION_FUSE ||
        relation.amount->kind != LS_EXPR_INT)
      continue;
    const LsTeAxis *part = sized_part(relation);
    LsFactor factor = {step->index, ls_list_find(call->given, relation.whole), relation.whole->id,
                       part->id};
    LsRange range = placement->ranges.items[ls_list_find(placement->stage->axes, relation.whole)];
    add_factor(self, factor, part->var->name, range.extent, relation.amount->value);
  }
}

/* The function that the step's calls changed last, or else the module's entry, or its first. */
static const LsFunc *scheduled_func(const LsFactors *factors, const LsModule *module) {
  for (int i = factors->factors.len - 1; i >= 0; i--) {
    LsFactor factor = factors->factors.items[i];
    const LsProgram *program = step_at(factors, factor.step)->program;
    const LsFunc *func;
    if (program && ls_program_find(program, factor.loop, &func))
      return ls_module_find(module, func->name);
  }
  const LsFunc *entry = ls_module_entry(module);
  return entry ? entry : module->funcs.items[0];
}

static LsTiledProgram build(LsArena *arena, const LsChoice *choice, void *factors) {
  return ls_factors_apply(arena, factors, choice).program;
}

const LsFactors *ls_factors_of_step(LsArena *arena, const LsTimeline *timeline, int step,
                                    const LsMachine *machine, LsSizes sizes) {
  const LsSnapshot *snapshot = ls_timeline_snapshot(timeline, step);
  if (snapshot->kind != LS_SNAPSHOT_LOOPS || snapshot->module->funcs.len == 0)
    return NULL;
  LsFactors *factors = ls_new(arena, LsFactors);
  factors->timeline = timeline;
  factors->step = step;
  Finder self = {.arena = arena, .result = factors, .sizes = ls_known_new(arena)};
  Steps calls = calls_behind(arena, factors);
  LS_EACH (func, snapshot->module->funcs)
    if (calls.len > 0)
      self.sizes = ls_known_size_values(self.sizes, func, sizes);

  const LsTeSchedule *stages = step_at(factors, step)->stages;
  const LsTePlan *plan = stages ? ls_tensorized_plan(arena, stages) : NULL;
  LS_EACH (call, calls) {
    follow_tile_loops(&self, call);
    if (is_split(call) && call->stages && plan)
      find_in_stage(&self, call, plan);
    else if (is_split(call) && !call->stages)
      find_in_split(&self, call);
  }
  sizes = ls_tiling_sizes(arena, scheduled_func(factors, snapshot->module), sizes);
  factors->problem = ls_schedule_problem(arena, machine, self.axes, sizes, build, factors);
  return factors;
}

gint64 ls_factors_first(const LsFactors *factors, const LsChoice *choice, int index) {
  LsFactor given = factors->factors.items[index];
  const LsStep *step = step_at(factors, given.step);
  LsArgs written = step->args.items[1].list;
  gint64 first = factors->problem->axes.items[index].extent;
  for (int position = 1; position < written.len; position++) {
    gint64 value = 1;
    read_constant(written.items[position], &value);
    for (int i = 0; i < factors->factors.len; i++)
      if (factors->factors.items[i].step == given.step &&
          factors->factors.items[i].position == position)
        value = choice->tiles[i];
    first = ls_ceil_div(first, MAX(value, 1));
  }
  return first;
}

static gboolean is_changed(const LsFactors *factors, const LsChoice *choice, int index) {
  return choice->tiles[index] != factors->current.tiles[index];
}

/* The arguments of @step under @choice; the same list if it changes none. */
static LsArgs args_under(LsArena *arena, const LsFactors *factors, const LsChoice *choice,
                         const LsStep *step) {
  LsArgs args = step->args;
  for (int i = 0; i < factors->factors.len; i++) {
    LsFactor factor = factors->factors.items[i];
    if (factor.step != step->index || !is_changed(factors, choice, i))
      continue;
    args = ls_list_copy(arena, args);
    LsArgs values = args.items[1].list = ls_list_copy(arena, args.items[1].list);
    values.items[factor.position] = ls_arg_of_int(choice->tiles[i]);
    if (factor.is_exact)
      values.items[0] = ls_arg_of_int(ls_factors_first(factors, choice, i));
  }
  return args;
}

/* A recorded call, and its step if it has one. */
typedef struct {
  const LsInstruction *instruction;
  const LsStep *step;
} Call;

static void replay_calls(LsArena *arena, const LsFactors *factors, const LsChoice *choice,
                         int first_step, LsRefactored *result) {
  LS_LIST(Call) calls = {0};
  const LsStep *step = step_at(factors, factors->step);
  for (const LsInstruction *instruction = step->trace; step->index >= first_step;
       instruction = instruction->previous) {
    gboolean is_step = instruction->primitive->role == LS_ROLE_TRANSFORM;
    if (is_step || calls.len > 0)
      ls_list_push(arena, &calls, (Call){instruction, is_step ? step : NULL});
    if (is_step)
      step = step_at(factors, step->parent);
  }
  LsTraceReplay replay = {.arena = arena, .program = ls_list_last(calls).instruction->before};
  for (int i = calls.len - 1; i >= 0; i--) {
    Call call = calls.items[i];
    LsArgs args =
        call.step ? args_under(arena, factors, choice, call.step) : call.instruction->args;
    if (!ls_trace_replay(&replay, call.instruction, args,
                         call.step ? call.step->span : (LsSpan){0}))
      break;
  }
  result->module = replay.refusal ? NULL : replay.program->module;
  result->refusal = replay.refusal;
  result->links = replay.links;
}

static const LsStage *stage_under(LsArena *arena, const LsFactors *factors, const LsChoice *choice,
                                  const LsStage *stage) {
  LsStage *copy = ls_arena_copy(arena, stage, sizeof *stage);
  copy->relations = ls_list_copy(arena, stage->relations);
  for (int k = 0; k < copy->relations.len; k++) {
    LsRelation *relation = &copy->relations.items[k];
    for (int i = 0; i < factors->factors.len; i++)
      if (relation->amount && sized_part(*relation)->id == factors->factors.items[i].loop)
        relation->amount = ls_int(arena, relation->amount->type, MAX(1, choice->tiles[i]));
  }
  return copy;
}

typedef struct {
  LsArena *arena;
  const LsTeSchedule *state;
  LsRefactored *result;
} Replanning;

static void lower_state(void *data) {
  const Replanning *self = data;
  LsRefactored *result = self->result;
  const LsTePlan *plan = ls_tensorized_plan(self->arena, self->state);
  if (plan->faults.len > 0) {
    result->refusal = plan->faults.items[0].diag;
    return;
  }
  const LsFunc *func = ls_tensorized_func(plan, result->module->funcs.items[0]->params);
  result->module = ls_module_with_func(self->arena, result->module, func);
}

/* A TE state names no extents, so it only has to be planned again. */
static void replan_stages(LsArena *arena, const LsFactors *factors, const LsChoice *choice,
                          LsRefactored *result) {
  const LsTeSchedule *recorded = step_at(factors, factors->step)->stages;
  LsTeSchedule *state = ls_arena_copy(arena, recorded, sizeof *recorded);
  state->stages = (LsStages){0};
  LS_EACH (stage, recorded->stages)
    ls_list_push(arena, &state->stages, stage_under(arena, factors, choice, stage));
  const char *excess = ls_fence_run(arena, lower_state, &(Replanning){arena, state, result});
  if (excess)
    result->refusal = ls_diag_new(arena, "input/too-large", state->call.span,
                                  "lowering this schedule %s", excess);
  if (result->refusal)
    result->module = NULL;
}

static LsFullDomain domain_of_stage(LsArena *arena, const LsStage *stage) {
  LsFullDomain domain = {.block = stage->id};
  LS_EACH (axis, stage->op->axes)
    ls_list_push(arena, &domain.extents, axis->range.extent);
  LS_EACH (axis, stage->op->reduce_axes)
    ls_list_push(arena, &domain.extents, axis->range.extent);
  return domain;
}

LsRefactored ls_factors_apply(LsArena *arena, const LsFactors *factors, const LsChoice *choice) {
  LsRefactored result = {.module = ls_timeline_snapshot(factors->timeline, factors->step)->module};
  const LsTeSchedule *stages = step_at(factors, factors->step)->stages;
  int first = 0;
  while (first < factors->factors.len && !is_changed(factors, choice, first))
    first++;
  if (first < factors->factors.len && stages)
    replan_stages(arena, factors, choice, &result);
  else if (first < factors->factors.len)
    replay_calls(arena, factors, choice, factors->factors.items[first].step, &result);
  if (!result.module)
    return result;
  result.program.func = scheduled_func(factors, result.module);
  LS_EACH (id, factors->tile_loops)
    ls_list_push(arena, &result.program.tile_loops, ls_links_follow(result.links, id));
  for (int i = 0; stages && i < stages->stages.len; i++)
    ls_list_push(arena, &result.program.domains, domain_of_stage(arena, stages->stages.items[i]));
  return result;
}
