#include "ir/load/author/desk.h"

#include "ir/core/walk.h"
#include "ir/load/fix/replay.h"
#include "ir/tensorize/stages.h"

/* Loading the same text again gives the same nodes in the same order. */
static LsIds list_ids(LsArena *arena, const LsTimeline *timeline, int step) {
  LsIds ids = {0};
  const LsTeSchedule *state = timeline->steps.items[step]->stages;
  const LsModule *module = ls_timeline_snapshot(timeline, step)->module;
  for (int i = 0; state && i < state->stages.len; i++) {
    const LsStage *stage = state->stages.items[i];
    ls_list_push(arena, &ids, stage->id);
    LS_EACH (leaf, stage->leaves)
      ls_list_push(arena, &ids, leaf->id);
  }
  for (int i = 0; !state && module && i < module->funcs.len; i++) {
    LsStmts nodes = ls_stmt_collect(arena, module->funcs.items[i]->root, LS_STMT_BLOCK);
    ls_list_extend(arena, &nodes,
                   ls_stmt_collect(arena, module->funcs.items[i]->root, LS_STMT_LOOP));
    LS_EACH (node, nodes)
      ls_list_push(arena, &ids, node->id);
  }
  return ids;
}

static LsId translate(LsIds from, LsIds to, LsId id) {
  for (int i = 0; i < MIN(from.len, to.len); i++)
    if (from.items[i] == id)
      return to.items[i];
  return 0;
}

LsId ls_desk_own_id(const LsDesk *desk, LsId focus_id) {
  return translate(desk->focus_ids, desk->own_ids, focus_id);
}

LsId ls_desk_focus_id(const LsDesk *desk, LsId own_id) {
  return translate(desk->own_ids, desk->focus_ids, own_id);
}

const char *ls_desk_package(LsArena *arena, const LsDesk *desk, const char *package) {
  const char *by_path = NULL;
  LS_EACH (name, desk->stop->names) {
    if (g_strcmp0(name.package, package) == 0)
      return name.name;
    if (g_strcmp0(name.package, "tvm") == 0)
      by_path = ls_format(arena, "%s%s", name.name, package + strlen("tvm"));
  }
  return by_path;
}

const char *ls_desk_new_name(LsArena *arena, const LsDesk *desk, const char *wish,
                             LsStrings others) {
  const char *stem = ls_script_identifier(arena, wish);
  const char *name = stem;
  for (int number = 2;; number++) {
    if (!g_hash_table_contains(desk->taken, name) && !ls_strings_contain(others, name))
      return name;
    name = ls_format(arena, "%s%s%d", stem, g_ascii_isdigit(stem[strlen(stem) - 1]) ? "_v" : "",
                     number);
  }
}

static gboolean holds(const LsProposal *reading, const LsPyNode *outer, const LsPyNode *statement) {
  LsPyNodes suites = ls_script_collect(reading, outer, LS_PY_NODE_SUITE);
  LS_EACH (suite, suites)
    if (ls_list_has(ls_py_children(suite, 0), statement))
      return TRUE;
  return FALSE;
}

/* The locals of other functions are no obstacle, so a handle can be called `i` like its loop. */
static void find_taken_names(const LsProposal *reading, LsDesk *desk) {
  desk->taken = ls_arena_table(reading->arena, g_str_hash, g_str_equal);
  LS_EACH (name, desk->stop->names)
    g_hash_table_add(desk->taken, (void *)name.name);
  LsPyNodes pending = {0};
  ls_list_push(reading->arena, &pending, desk->script);
  while (pending.len > 0) {
    const LsPyNode *node = pending.items[--pending.len];
    if (!node || node->kind == LS_PY_NODE_LAMBDA)
      continue;
    gboolean is_definition = node->kind == LS_PY_NODE_DEF || node->kind == LS_PY_NODE_CLASS;
    if (is_definition || node->kind == LS_PY_NODE_NAME || node->kind == LS_PY_NODE_ALIAS)
      g_hash_table_add(desk->taken, (void *)node->name->text);
    if (!is_definition || holds(reading, node, desk->statement))
      ls_list_extend(reading->arena, &pending, ls_py_children(node, 0));
  }
}

static const LsPyNode *statement_of(const LsProposal *reading, const LsStop *stop) {
  LsPyNodes suites = ls_script_collect(reading, reading->script, LS_PY_NODE_SUITE);
  LS_EACH (suite, suites)
    LS_EACH (statement, ls_py_children(suite, 0))
      if (statement->start == stop->statement.start && statement->end == stop->statement.end)
        return statement;
  return NULL;
}

static void settle_at(const LsProposal *reading, LsDesk *desk, const LsStop *stop) {
  desk->stop = stop;
  desk->statement = statement_of(reading, stop);
  find_taken_names(reading, desk);
}

static void use_schedule(LsArena *arena, LsDesk *desk, const LsScriptName *schedule) {
  const LsStep *step = desk->timeline->steps.items[schedule->step];
  while (!step->program && step->status != LS_STEP_OK && step->parent >= 0)
    step = desk->timeline->steps.items[step->parent];
  desk->schedule = schedule->name;
  desk->program = step->program;
  desk->plan = step->stages ? ls_tensorized_plan(arena, step->stages) : NULL;
}

static gboolean descends_from(const LsTimeline *timeline, int step, int ancestor) {
  while (step > ancestor)
    step = timeline->steps.items[step]->parent;
  return step == ancestor;
}

/* The schedule that has got least far beyond @step, or NULL. */
static const LsScriptName *find_schedule(const LsDesk *desk, const LsStop *stop, int step) {
  const LsScriptName *best = NULL;
  for (int i = 0; i < stop->names.len; i++) {
    const LsScriptName *name = &stop->names.items[i];
    if (descends_from(desk->timeline, name->step, step) && (!best || name->step < best->step))
      best = name;
  }
  return best;
}

/* Such as `i, j = sch.get_loops(block)` or `y = s[out].op.axis[0]`. New calls go after those, to
 * use their names and to leave them the loops that they expect. */
static gboolean fetches_handles(const LsPyNode *statement) {
  if (statement->kind != LS_PY_NODE_ASSIGN)
    return FALSE;
  const LsPyNode *value = statement->child[0];
  while (value->kind == LS_PY_NODE_SUBSCRIPT)
    value = value->child[0];
  if (value->kind == LS_PY_NODE_ATTRIBUTE)
    return g_str_has_suffix(value->name->text, "axis") ||
           g_str_equal(value->name->text, "leaf_iter_vars");
  const LsPrimitive *primitive =
      value->kind == LS_PY_NODE_CALL ? ls_primitive_find(ls_script_callee_name(value)) : NULL;
  return primitive && (primitive->role == LS_ROLE_QUERY || primitive->role == LS_ROLE_SAMPLE);
}

/* A line in a Python loop, or in a helper that is called twice, would run more than once. */
static void find_stop(const LsProposal *reading, LsDesk *desk, const LsStops *stops) {
  const LsStop *chosen = NULL;
  const LsScriptName *schedule = NULL;
  LS_EACH (stop, stops->found) {
    const LsScriptName *found = find_schedule(desk, stop, stops->step);
    const LsPyNode *statement = found && stop->times == 1 ? statement_of(reading, stop) : NULL;
    gboolean has_room = ls_script_insert_after(reading, statement, "").text != NULL;
    if (chosen && !(has_room && found->step == schedule->step && fetches_handles(statement)))
      break;
    if (has_room) {
      chosen = stop;
      schedule = found;
    }
  }
  if (!chosen) {
    desk->refusal =
        "no line of the script runs once, after this step, with a name for the schedule";
    return;
  }
  settle_at(reading, desk, chosen);
  use_schedule(reading->arena, desk, schedule);
}

static const char *find_package(LsArena *arena, LsDesk *desk, const char *package) {
  const char *name = ls_desk_package(arena, desk, package);
  if (name)
    return name;
  desk->import = "import tvm";
  return package;
}

/* For computes that the script has made no function of. NULL if one of the tensors has no name. */
static const char *spell_prim_func(const LsProposal *reading, LsDesk *desk, const LsFunc *func) {
  LsStep names = {.variables = desk->stop->variables};
  LsStrings tensors = {0};
  LS_EACH (param, func->params)
    ls_list_push(reading->arena, &tensors,
                 param.buffer ? ls_script_variable(&names, param.buffer->id) : NULL);
  if (tensors.len == 0 || ls_list_has(tensors, NULL))
    return NULL;
  /* Nothing in such a script tells the release, so it is taken to be the newest. */
  if (!strstr(reading->timeline->source->text, "tir"))
    desk->dialect = LS_DIALECT_TIRX;
  return ls_format(reading->arena, "%s.create_prim_func([%s])",
                   find_package(reading->arena, desk, "tvm.te"),
                   ls_strings_join(reading->arena, tensors, ", "));
}

static void create_schedule(const LsProposal *reading, LsDesk *desk, LsId node) {
  LsArena *arena = reading->arena;
  const LsModule *module = ls_timeline_snapshot(desk->timeline, 0)->module;
  const char *input = NULL;
  LS_EACH (name, desk->stop->names)
    if (name.program && ls_module_find_stmt(name.program, node, NULL)) {
      input = name.name;
      module = name.program;
    }
  if (!input && module->funcs.len == 1)
    input = spell_prim_func(reading, desk, module->funcs.items[0]);
  if (!input) {
    desk->refusal = "the script has no name for this program, to make a schedule of";
    return;
  }
  const char *home =
      find_package(arena, desk, desk->dialect == LS_DIALECT_TIRX ? "tvm.s_tir" : "tvm.tir");
  desk->schedule = ls_desk_new_name(arena, desk, "sch", (LsStrings){0});
  desk->creation = ls_format(arena, "%s = %s.Schedule(%s)", desk->schedule, home, input);
  desk->program = ls_program_new(arena, module, 0);
}

static LsDesk *desk_new(const LsProposal *reading, const LsFocus *focus, LsStops *stops) {
  LsDesk *desk = ls_new(reading->arena, LsDesk);
  *desk = (LsDesk){.focus = focus, .options = focus->options, .script = reading->script};
  desk->options.is_trial = TRUE;
  if (!reading->script) {
    desk->refusal = "this input is no script, so no call can be written into it";
    return desk;
  }
  const LsSource *source = focus->timeline->source;
  LsLoadOptions options = desk->options;
  options.stops = stops;
  desk->timeline = ls_replay_text(reading->arena, focus->timeline, source->text, &options);
  if (!desk->timeline)
    desk->refusal = "the script cannot be read";
  else
    desk->dialect = strstr(source->text, "s_tir") ? LS_DIALECT_TIRX : desk->timeline->dialect;
  return desk;
}

const LsDesk *ls_desk_after_step(LsArena *arena, const LsFocus *focus) {
  LsProposal reading = ls_proposal_new(arena, focus->timeline, NULL);
  int shown = ls_timeline_shown_step(focus->timeline, focus->step);
  const LsStep *step = focus->timeline->steps.items[MAX(shown, 0)];
  gboolean has_schedule = step->program || step->stages;
  LsStops stops = {.step = has_schedule ? shown : -1};
  if (!has_schedule && reading.script && reading.script->n_children > 0)
    stops.offset = reading.script->child[reading.script->n_children - 1]->start;
  LsDesk *desk = desk_new(&reading, focus, &stops);
  if (desk->refusal)
    return desk;
  if (shown < 0 || shown >= desk->timeline->steps.len || (!has_schedule && shown > 0) ||
      !ls_timeline_snapshot(desk->timeline, shown)->module) {
    desk->refusal = "this step is not made by a schedule in the script";
    return desk;
  }
  desk->focus_ids = list_ids(arena, focus->timeline, shown);
  desk->own_ids = list_ids(arena, desk->timeline, shown);
  if (has_schedule) {
    find_stop(&reading, desk, &stops);
  } else if (stops.found.len == 0) {
    desk->refusal = "the script does not run to its end, where a schedule would go";
  } else {
    settle_at(&reading, desk, stops.found.items[0]);
    LsId node = ls_desk_own_id(desk, focus->node);
    create_schedule(&reading, desk, node);
  }
  return desk;
}

const LsDesk *ls_desk_after_statement(LsArena *arena, const LsFocus *focus, guint32 offset) {
  LsProposal reading = ls_proposal_new(arena, focus->timeline, NULL);
  LsStops stops = {.step = -1, .offset = offset};
  LsDesk *desk = desk_new(&reading, focus, &stops);
  if (desk->refusal || stops.found.len == 0) {
    desk->refusal = "the script does not get this far";
    return desk;
  }
  settle_at(&reading, desk, stops.found.items[0]);
  const LsScriptName *latest = NULL;
  for (int i = 0; i < desk->stop->names.len; i++)
    if (desk->stop->names.items[i].step > (latest ? latest->step : -1))
      latest = &desk->stop->names.items[i];
  if (latest)
    use_schedule(arena, desk, latest);
  return desk;
}
