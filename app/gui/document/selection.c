/* A selection stays anchored at the step where it was made, so that going forward and back again
 * finds the same node. Ids and links lead from there; names are the fallback for steps that share
 * no history, such as the snapshots of a dump. */
#include "app/gui/document/selection.h"

#include "ir/core/walk.h"
#include "ir/timeline/deferred.h"

struct LsSelection {
  LsArena *arena;
  int step;
  LsSelectable origin;
};

typedef struct {
  LsArena *arena;
  const char *function;
  LsSelectables found;
} Collector;

static const char *last_leaf_name(const LsStmt *stmt) {
  while (stmt->kind != LS_STMT_BLOCK && ls_stmt_n_children(stmt) > 0)
    stmt = ls_stmt_child(stmt, ls_stmt_n_children(stmt) - 1);
  return stmt->kind == LS_STMT_STORE ? stmt->store.buffer->name : ls_stmt_name(stmt);
}

static void add(Collector *collector, LsSelectable node) {
  node.function = collector->function;
  ls_list_push(collector->arena, &collector->found, node);
}

static void add_buffer(Collector *collector, const LsBuffer *buffer) {
  add(collector,
      (LsSelectable){.id = buffer->id, .kind = LS_SELECTABLE_BUFFER, .name = buffer->name});
}

static gboolean collect(const LsStmt *stmt, void *collector) {
  LsSelectable node = {.id = stmt->id, .span = stmt->span, .name = ls_stmt_name(stmt)};
  if (stmt->kind == LS_STMT_LOOP) {
    node.kind = LS_SELECTABLE_LOOP;
    node.leads_to = last_leaf_name(stmt);
  } else if (stmt->kind == LS_STMT_BLOCK) {
    node.kind = LS_SELECTABLE_BLOCK;
    LS_EACH (buffer, stmt->block.allocations)
      add_buffer(collector, buffer);
    LS_EACH (match, stmt->block.matches)
      add_buffer(collector, match.buffer);
  } else if (stmt->kind == LS_STMT_STORE) {
    node.kind = LS_SELECTABLE_STORE;
    node.name = stmt->store.buffer->name;
  } else if (stmt->kind == LS_STMT_ALLOCATE || stmt->kind == LS_STMT_DECLARE) {
    add_buffer(collector, stmt->buffer);
  }
  if (node.name)
    add(collector, node);
  return TRUE;
}

static void add_function(Collector *collector, const LsFunc *func) {
  collector->function = func->name;
  LS_EACH (param, func->params)
    if (param.buffer)
      add_buffer(collector, param.buffer);
  ls_stmt_walk(func->root, collect, collector);
}

static void add_operators(Collector *collector, const LsOpGraph *graph) {
  collector->function = graph->name;
  LS_EACH (op, graph->nodes)
    add(collector,
        (LsSelectable){
            .id = op.id, .span = op.span, .kind = LS_SELECTABLE_OPERATOR, .name = op.name});
}

/* Only those of @function, if the module has it: a model has a thousand. */
static LsSelectables list_selectables(LsArena *arena, const LsTimeline *timeline, int step,
                                      const char *function) {
  Collector collector = {.arena = arena};
  int shown = ls_timeline_shown_step(timeline, step);
  if (shown < 0)
    return collector.found;
  const LsSnapshot *snapshot = ls_timeline_snapshot(timeline, shown);
  const LsFunc *only =
      function && snapshot->module ? ls_module_find(snapshot->module, function) : NULL;
  if (snapshot->graph)
    add_operators(&collector, snapshot->graph);
  if (snapshot->module)
    LS_EACH (func, snapshot->module->funcs)
      if (!only || func == only)
        add_function(&collector, func);
  return collector.found;
}

LsSelectables ls_selectables_of_step(LsArena *arena, const LsTimeline *timeline, int step) {
  return list_selectables(arena, timeline, step, NULL);
}

const char *ls_selectable_name(LsArena *arena, const LsSelectable *node) {
  static const char *const kinds[] = {
      [LS_SELECTABLE_LOOP] = "loop",         [LS_SELECTABLE_BLOCK] = "block",
      [LS_SELECTABLE_STORE] = "store to",    [LS_SELECTABLE_BUFFER] = "buffer",
      [LS_SELECTABLE_OPERATOR] = "operator",
  };
  return ls_format(arena, "%s `%s`", kinds[node->kind], node->name);
}

LsSelection *ls_selection_new(const LsTimeline *timeline, int step, LsId id) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  LsSelectables nodes = ls_selectables_of_step(scratch, timeline, step);
  LS_EACH (node, nodes) {
    if (node.id != id)
      continue;
    LsArena *arena = ls_arena_new();
    LsSelection selection = {arena,
                             step,
                             {.id = id,
                              .kind = node.kind,
                              .name = ls_strdup(arena, node.name),
                              .function = ls_strdup(arena, node.function),
                              .leads_to = ls_strdup(arena, node.leads_to)}};
    return ls_arena_copy(arena, &selection, sizeof selection);
  }
  return NULL;
}

void ls_selection_free(LsSelection *selection) {
  ls_arena_free(selection->arena);
}

const LsSelectable *ls_selection_origin(const LsSelection *selection) {
  return &selection->origin;
}

int ls_selection_get_step(const LsSelection *selection) {
  return selection->step;
}

/* Ids that are passed by stay in the list: no later step has them, so they select nothing. */
static void follow(LsArena *arena, LsIds *ids, LsLinks links, gboolean forward) {
  LsIds before = ls_list_slice(*ids, 0, ids->len);
  LS_EACH (link, links) {
    LsId from = forward ? link.from : link.to, to = forward ? link.to : link.from;
    if (ls_ids_contain(before, from) && !ls_ids_contain(*ids, to))
      ls_list_push(arena, ids, to);
  }
}

/* Goes up from step @from to the ancestor that it shares with step @to, and down again. */
static LsIds related_ids(LsArena *arena, const LsTimeline *timeline, LsId id, int from, int to) {
  LsIds ids = {0};
  ls_list_push(arena, &ids, id);
  LS_LIST(LsLinks) descent = {0};
  while (from != to) {
    const LsStep *later = timeline->steps.items[MAX(from, to)];
    if (from > to) {
      follow(arena, &ids, later->links, FALSE);
      from = later->parent;
    } else {
      ls_list_push(arena, &descent, later->links);
      to = later->parent;
    }
  }
  for (int i = descent.len - 1; i >= 0; i--)
    follow(arena, &ids, descent.items[i], TRUE);
  return ids;
}

/* With @loosely, a loop whose name is the only one of its kind will do, whatever is in it now. */
static LsSelectables find_namesake(LsSelectables nodes, const LsSelectable *wanted,
                                   gboolean loosely) {
  int n_namesakes = 0, last = 0;
  for (int i = 0; i < nodes.len; i++) {
    const LsSelectable *node = &nodes.items[i];
    if (!g_str_equal(node->name, wanted->name) || node->kind != wanted->kind ||
        !g_str_equal(node->function, wanted->function))
      continue;
    if (g_strcmp0(node->leads_to, wanted->leads_to) == 0)
      return ls_list_slice(nodes, i, i + 1);
    n_namesakes++;
    last = i;
  }
  return loosely && n_namesakes == 1 ? ls_list_slice(nodes, last, last + 1) : (LsSelectables){0};
}

LsSelectables ls_selection_at(LsArena *arena, const LsSelection *selection,
                              const LsTimeline *timeline, int step) {
  LsIds ids = related_ids(arena, timeline, selection->origin.id, selection->step, step);
  LsSelectables nodes = list_selectables(arena, timeline, step, selection->origin.function),
                found = {0};
  LS_EACH (node, nodes)
    if (ls_ids_contain(ids, node.id))
      ls_list_push(arena, &found, node);
  return found.len > 0 ? found : find_namesake(nodes, &selection->origin, timeline->shelf != NULL);
}

/* The edit may have added or removed steps before the anchor, so the nearest ones are tried. */
void ls_selection_carry_over(LsSelection *selection, const LsTimeline *timeline) {
  static const int offsets[] = {0, 1, -1, 2, -2};
  g_autoptr(LsArena) scratch = ls_arena_new();
  selection->step = MIN(selection->step, timeline->steps.len - 1);
  selection->origin.id = 0;
  for (gsize i = 0; i < G_N_ELEMENTS(offsets); i++) {
    int step = selection->step + offsets[i];
    if (step < 0 || step >= timeline->steps.len || !ls_timeline_has_snapshot(timeline, step))
      continue;
    LsSelectables found =
        find_namesake(ls_selectables_of_step(scratch, timeline, step), &selection->origin, FALSE);
    if (found.len > 0) {
      selection->step = step;
      selection->origin.id = found.items[0].id;
      return;
    }
  }
}
