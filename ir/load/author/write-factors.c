#include "ir/load/author/write-factors.h"

#include "ir/core/edit.h"
#include "ir/core/equal.h"
#include "ir/load/fix/replay.h"
#include "ir/timeline/proposal.h"

/* How far `a = b = c = 8` is followed. */
#define MAX_HOPS 8

typedef struct {
  LsArena *arena;
  LsProposal script;
  const LsFactors *factors;
  const LsChoice *choice;
  gboolean follows_names;
  LsFactorEdit result;
} Writer;

/* Where a value comes from: a node, or item @item of what a call returns. */
typedef struct {
  const LsPyNode *node;
  int item; /* -1 for the whole */
} Origin;

static const char *number_text(LsArena *arena, gint64 number) {
  return ls_format(arena, "%" G_GINT64_FORMAT, number);
}

static gboolean is_integer(const LsPyNode *node) {
  return node && node->kind == LS_PY_NODE_CONSTANT && ls_py_is_int(node->constant);
}

/* Whether its items are written out, one for one. */
static gboolean is_display(const LsPyNode *node) {
  if (!node || (node->kind != LS_PY_NODE_LIST && node->kind != LS_PY_NODE_TUPLE))
    return FALSE;
  LS_EACH (item, ls_py_children(node, 0))
    if (item->kind == LS_PY_NODE_STARRED)
      return FALSE;
  return TRUE;
}

static Origin origin_of(const Writer *self, const LsPyNode *node, int hops);

static Origin item_of(const Writer *self, const LsPyNode *sequence, gint64 item, int hops) {
  Origin whole = origin_of(self, sequence, hops);
  if (!whole.node || whole.item >= 0 || item < 0 || item > G_MAXINT)
    return (Origin){NULL, -1};
  if (is_display(whole.node) && item < whole.node->n_children)
    return origin_of(self, whole.node->child[item], hops);
  return (Origin){whole.node, (int)item};
}

static Origin origin_of(const Writer *self, const LsPyNode *node, int hops) {
  if (!node || hops == 0)
    return (Origin){NULL, -1};
  if (node->kind == LS_PY_NODE_SUBSCRIPT && is_integer(node->child[1]))
    return item_of(self, node->child[0], node->child[1]->constant.integer, hops - 1);
  if (node->kind != LS_PY_NODE_NAME)
    return (Origin){node, -1};
  const LsPyNode *statement = ls_script_definition(&self->script, node->name->text, node);
  if (!statement || statement->kind != LS_PY_NODE_ASSIGN)
    return (Origin){NULL, -1};
  const LsPyNode *value = statement->child[0], *target = statement->child[1];
  for (int i = 0; is_display(target) && i < target->n_children; i++)
    if (target->child[i]->kind == LS_PY_NODE_NAME && target->child[i]->name == node->name)
      return item_of(self, value, i, hops - 1);
  return origin_of(self, value, hops - 1);
}

/* Two factors may ask for the same change to one variable. */
static void add_edit(Writer *self, LsEdit edit) {
  LS_EACH (other, self->result.edits)
    if (other.span.start == edit.span.start && other.span.end == edit.span.end &&
        g_strcmp0(other.text, edit.text) == 0)
      return;
  ls_list_push(self->arena, &self->result.edits, edit);
}

static void replace(Writer *self, const LsPyNode *node, const char *text) {
  add_edit(self, ls_script_replace(&self->script, node, text));
}

static gboolean is_call_of(Origin origin, const char *name) {
  return origin.node && origin.node->kind == LS_PY_NODE_CALL && origin.node->n_children > 1 &&
         g_str_equal(ls_script_callee_name(origin.node), name);
}

static void set_decision(Writer *self, const LsPyNode *call, int position, const char *text) {
  const LsPyNode *given = ls_script_argument(call, position, "decision");
  guint32 end = call->child[call->n_children - 1]->end;
  if (given)
    replace(self, given, text);
  else
    add_edit(self, (LsEdit){{self->factors->timeline->source, end, end},
                            ls_format(self->arena, ", decision=%s", text)});
}

static gboolean decide_categorical(Writer *self, Origin origin, gint64 value) {
  if (!is_call_of(origin, "sample_categorical"))
    return FALSE;
  const LsPyNode *candidates =
      origin_of(self, ls_script_argument(origin.node, 0, "candidates"), MAX_HOPS).node;
  for (int i = 0; is_display(candidates) && i < candidates->n_children; i++) {
    if (is_integer(candidates->child[i]) && candidates->child[i]->constant.integer == value) {
      set_decision(self, origin.node, 2, number_text(self->arena, i));
      return TRUE;
    }
  }
  return FALSE;
}

static void write_number(Writer *self, const LsPyNode *node, gint64 value) {
  Origin origin = self->follows_names ? origin_of(self, node, MAX_HOPS) : (Origin){node, -1};
  if (origin.item < 0 && decide_categorical(self, origin, value))
    return;
  gboolean is_found = origin.item < 0 && is_integer(origin.node);
  self->result.unties |= !is_found;
  replace(self, is_found ? origin.node : node, number_text(self->arena, value));
}

/* TE */

/* From the end, since the axes before them are often passed as `*C.op.axis`. */
static const LsPyNode *tile_factor(const LsPyNode *call, int position) {
  const LsPyNode *named = ls_script_argument(call, -1, position ? "y_factor" : "x_factor");
  LsPyNodes positional = ls_py_children(call, 1);
  while (positional.len > 0 && ls_list_last(positional)->kind == LS_PY_NODE_KEYWORD)
    positional.len--;
  int from_end = position == 0 && !ls_script_argument(call, -1, "y_factor") ? 2 : 1;
  if (named || positional.len < from_end)
    return named;
  return positional.items[positional.len - from_end];
}

static void write_stage_factor(Writer *self, const LsStep *step, LsFactor factor, gint64 value) {
  const LsPyNode *call = ls_script_call(&self->script, step->span);
  const LsPyNode *node = ls_script_argument(call, 2, "nparts");
  if (g_str_equal(step->stages->call.method, "tile"))
    node = tile_factor(call, factor.position);
  else if (!node || (node->kind == LS_PY_NODE_CONSTANT && !is_integer(node)))
    node = ls_script_argument(call, 1, "factor");
  write_number(self, node, value);
}

/* TensorIR */

/* The factors of the split that has factor number @index, with 0 for None. */
static LsIntegers split_values(const Writer *self, const LsChoice *choice, int index) {
  LsFactor given = self->factors->factors.items[index];
  LsIntegers values = {0};
  for (int i = 0; i < self->factors->timeline->steps.items[given.step]->args.items[1].list.len; i++)
    ls_list_push(self->arena, &values, 0);
  for (int i = 0; i < self->factors->factors.len; i++)
    if (self->factors->factors.items[i].step == given.step)
      values.items[self->factors->factors.items[i].position] = choice->tiles[i];
  if (given.is_exact)
    values.items[0] = ls_factors_first(self->factors, choice, index);
  return values;
}

static const char *list_text(LsArena *arena, LsIntegers values) {
  LsStrings items = {0};
  LS_EACH (value, values)
    ls_list_push(arena, &items, value ? number_text(arena, value) : "None");
  return ls_format(arena, "[%s]", ls_strings_join(arena, items, ", "));
}

/* TVM accepts a decision only if it multiplies to the extent. */
static gboolean decide_tile(Writer *self, const LsPyNode *list, LsIntegers values, gint64 extent) {
  Origin origin = item_of(self, list, values.len - 1, MAX_HOPS);
  double product = 1;
  LS_EACH (value, values)
    product *= (double)value;
  gboolean is_partitioned = is_call_of(origin, "sample_partitioned_tile");
  if (product != (double)extent || (!is_partitioned && !is_call_of(origin, "sample_perfect_tile")))
    return FALSE;
  set_decision(self, origin.node, is_partitioned ? 4 : 3, list_text(self->arena, values));
  return TRUE;
}

static void write_split(Writer *self, const LsStep *step, int index) {
  const LsPyNode *list =
      ls_script_argument(ls_script_call(&self->script, step->span), 1, "factors");
  LsIntegers values = split_values(self, self->choice, index);
  LsIntegers old = split_values(self, &self->factors->current, index);
  if (self->follows_names) {
    if (decide_tile(self, list, values, self->factors->problem->axes.items[index].extent))
      return;
    Origin origin = origin_of(self, list, MAX_HOPS);
    list = origin.item < 0 && is_display(origin.node) ? origin.node : list;
  }
  if (!is_display(list) || list->n_children != values.len) {
    self->result.unties = TRUE;
    replace(self, list, list_text(self->arena, values));
    return;
  }
  for (int i = 0; i < values.len; i++) {
    LsArg written = step->args.items[1].list.items[i];
    if (values.items[i] != (written.kind == LS_ARG_INT ? written.integer : old.items[i]))
      write_number(self, list->child[i], values.items[i]);
  }
}

/* Whether the edited script has the chosen factors at the step, and so the chosen program. */
static gboolean has_the_effect(const Writer *self, const LsLoadOptions *options) {
  const LsFactors *factors = self->factors;
  if (!ls_edits_are_sound(self->arena, self->result.edits))
    return FALSE;
  g_autoptr(LsArena) scratch = ls_arena_new();
  const char *text = ls_edits_apply(scratch, factors->timeline->source, self->result.edits);
  const LsTimeline *edited = ls_replay_text(scratch, factors->timeline, text, options);
  if (!edited || edited->steps.len <= factors->step)
    return FALSE;
  const LsModule *wanted = ls_factors_apply(scratch, factors, self->choice).module;
  const LsModule *made = ls_timeline_snapshot(edited, factors->step)->module;
  return wanted && made && ls_module_equal(wanted, made);
}

LsFactorEdit ls_factors_write(LsArena *arena, const LsFactors *factors, const LsChoice *choice,
                              const LsLoadOptions *options) {
  Writer self = {arena, ls_proposal_new(arena, factors->timeline, NULL), factors, choice};
  int line = 0;
  for (int attempt = 0; attempt < 2; attempt++) {
    self.follows_names = attempt == 0;
    self.result = (LsFactorEdit){0};
    for (int i = 0; i < factors->factors.len; i++) {
      const LsStep *step = factors->timeline->steps.items[factors->factors.items[i].step];
      if (choice->tiles[i] == factors->current.tiles[i])
        continue;
      if (!self.script.script || !ls_script_call(&self.script, step->span))
        return (LsFactorEdit){.failure = "the split is made by no call in the script"};
      line = ls_span_position(step->span).line;
      if (step->stages)
        write_stage_factor(&self, step, factors->factors.items[i], choice->tiles[i]);
      else
        write_split(&self, step, i);
    }
    if (line == 0 || has_the_effect(&self, options))
      return self.result;
  }
  return (LsFactorEdit){.failure =
                            ls_format(arena,
                                      "no change to line %d gives just these factors; it may make "
                                      "several splits",
                                      line)};
}
