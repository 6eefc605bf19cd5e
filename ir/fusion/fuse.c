/* Greedy: pairs are tried in program order, again and again until none fuses, since one fusion can
 * open the way for another. The last round changes nothing, so its reasons hold for the result. */
#include "ir/fusion/fuse.h"

#include "ir/core/walk.h"

/* An operator is tried with this many of the earlier readers of each of its inputs. */
#define MAX_SIBLINGS 8

typedef struct {
  LsOperators operators; /* none once it is part of another */
  guint visit;
} Group;

typedef struct {
  LsArena *arena;
  LsOperators operators;
  LsFuseOptions options;
  Group **groups; /* by index; NULL for an operator that takes no part */
  guint visit;
  LsDecisions pairs;
} Fuser;

static Group *group_of(const Fuser *self, const LsOperator *op) {
  return self->groups[op->index];
}

static const char *obstacle_of(const Fuser *self, const LsOperator *op) {
  const char *exclusion = self->options.exclusions ? self->options.exclusions[op->index] : NULL;
  return exclusion ? exclusion : op->obstacle;
}

/* An operator of a third group that needs @early, and that @late needs in turn; or NULL. */
static const LsOperator *find_between(Fuser *self, const Group *early, Group *late) {
  g_autoptr(GPtrArray) pending = g_ptr_array_new();
  g_ptr_array_add(pending, late);
  late->visit = ++self->visit;
  while (pending->len > 0) {
    const Group *group = g_ptr_array_steal_index_fast(pending, pending->len - 1);
    LS_EACH (op, group->operators) {
      LS_EACH (predecessor, op->predecessors) {
        Group *source = group_of(self, predecessor);
        if (!source)
          continue;
        if (source == early && group != late)
          return op;
        if (source != early && source->visit != self->visit)
          g_ptr_array_add(pending, source);
        source->visit = self->visit;
      }
    }
  }
  return NULL;
}

static gboolean reads_in_full(LsArena *arena, const LsOperator *op, const LsBuffer *buffer) {
  LsExprs loads = ls_stmt_collect_exprs(arena, op->block, LS_EXPR_LOAD);
  LS_EACH (load, loads)
    if (load->buffer == buffer && ls_is_full_read(arena, op, buffer, load->args))
      return TRUE;
  return FALSE;
}

static LsOperators merged_operators(LsArena *arena, LsOperators a, LsOperators b) {
  LsOperators all = {0};
  for (int i = 0, j = 0; i < a.len || j < b.len;) {
    gboolean takes_a = j == b.len || (i < a.len && a.items[i]->index < b.items[j]->index);
    ls_list_push(arena, &all, takes_a ? a.items[i++] : b.items[j++]);
  }
  return all;
}

/* Why the groups of @pair cannot be one; or NULL. */
static const char *find_refusal(Fuser *self, LsArena *scratch, const LsDecision *pair) {
  const LsOperator *first = pair->first, *second = pair->second;
  Group *a = group_of(self, first), *b = group_of(self, second);
  if (obstacle_of(self, first) || obstacle_of(self, second))
    return obstacle_of(self, obstacle_of(self, first) ? first : second);
  if (pair->shared && !(reads_in_full(scratch, first, pair->shared) &&
                        reads_in_full(scratch, second, pair->shared)))
    return ls_format(scratch,
                     "both read `%s`, but not element by element, so their loops do not line up",
                     pair->shared->name);
  if (a->operators.len + b->operators.len > LS_MAX_FUSED_OPERATORS)
    return ls_format(scratch, "a kernel holds at most %d operators", LS_MAX_FUSED_OPERATORS);
  const LsOperator *between = find_between(self, a, b);
  between = between ? between : find_between(self, b, a);
  if (between)
    return ls_format(scratch, "`%s` is in another kernel, and must run between them",
                     between->name);
  LsOperators both = merged_operators(scratch, a->operators, b->operators);
  const char *obstacle = ls_plan_new(scratch, both, self->options.plan)->obstacle;
  if (obstacle || !self->options.judge)
    return obstacle;
  return self->options.judge(a->operators, b->operators, both, self->options.judge_data);
}

static gboolean try_pair(Fuser *self, LsDecision *pair) {
  Group *a = group_of(self, pair->first), *b = group_of(self, pair->second);
  if (a == b || g_cancellable_is_cancelled(self->options.cancellable))
    return FALSE;
  g_autoptr(LsArena) scratch = ls_arena_new();
  pair->reason = ls_strdup(self->arena, find_refusal(self, scratch, pair));
  if (pair->reason)
    return FALSE;
  pair->outcome = LS_PAIR_FUSED;
  a->operators = merged_operators(self->arena, a->operators, b->operators);
  LS_EACH (op, b->operators)
    self->groups[op->index] = a;
  b->operators = (LsOperators){0};
  return TRUE;
}

/* Vertical fusion saves more, so it goes as far as it can before each round of the other. */
static void try_pairs(Fuser *self) {
  for (int is_horizontal = 0; is_horizontal <= 1;) {
    gboolean changed = FALSE;
    for (int i = 0; i < self->pairs.len; i++)
      if ((self->pairs.items[i].shared != NULL) == is_horizontal)
        changed |= try_pair(self, &self->pairs.items[i]);
    is_horizontal = changed ? 0 : is_horizontal + 1;
  }
}

static void add_pair(Fuser *self, const LsOperator *first, const LsOperator *second,
                     const LsBuffer *shared) {
  ls_list_push(self->arena, &self->pairs, (LsDecision){first, second, shared, LS_PAIR_REFUSED});
}

static void list_pairs(Fuser *self) {
  LsArena *arena = self->arena;
  LS_EACH (op, self->operators)
    LS_EACH (predecessor, op->predecessors)
      if (group_of(self, predecessor) && ls_list_has(predecessor->consumers, op))
        add_pair(self, predecessor, op, NULL);

  g_autoptr(GHashTable) readers = g_hash_table_new(NULL, NULL);
  LS_EACH (op, self->operators) {
    LsOperators paired = {0};
    LS_EACH (buffer, op->reads) {
      if (!g_hash_table_contains(readers, buffer))
        g_hash_table_insert(readers, (void *)buffer, ls_new(arena, LsOperators));
      LsOperators *earlier = g_hash_table_lookup(readers, buffer);
      for (int i = MAX(0, earlier->len - MAX_SIBLINGS); i < earlier->len; i++) {
        const LsOperator *sibling = earlier->items[i];
        if (ls_list_has(op->predecessors, sibling) || ls_list_has(paired, sibling))
          continue;
        add_pair(self, sibling, op, buffer);
        ls_list_push(arena, &paired, sibling);
      }
      ls_list_push(arena, earlier, op);
    }
  }
}

static const char *why_fused(LsArena *arena, const LsPlan *plan, const LsDecision *pair) {
  if (pair->shared)
    return ls_format(arena, "both read `%s`, and one load of each tile serves both",
                     pair->shared->name);
  const LsOperator *producer = pair->first;
  const LsPlanStage *stage = ls_plan_stage(plan, producer);
  const char *fate = !stage               ? "is computed where it is read, and needs no buffer"
                     : stage->is_output   ? "is stored, but is read while its tile is still local"
                     : stage->is_attached ? "is broadcast, so each tile computes the part it needs"
                                          : "stays in a local tile, and never goes to memory";
  return ls_format(arena, "`%s` %s", producer->name, fate);
}

static LsDecisions list_decisions(Fuser *self) {
  LsArena *arena = self->arena;
  g_autoptr(GHashTable) plans = g_hash_table_new(NULL, NULL);
  LsDecisions decisions = {0};
  LS_EACH (pair, self->pairs) {
    Group *group = group_of(self, pair.first);
    if (group == group_of(self, pair.second)) {
      /* Siblings that a chain brought together took no decision. */
      if (pair.shared && pair.outcome != LS_PAIR_FUSED)
        continue;
      if (!g_hash_table_contains(plans, group))
        g_hash_table_insert(plans, group,
                            (void *)ls_plan_new(arena, group->operators, self->options.plan));
      pair.outcome = LS_PAIR_FUSED;
      pair.reason = why_fused(arena, g_hash_table_lookup(plans, group), &pair);
    }
    ls_list_push(arena, &decisions, pair);
  }
  return decisions;
}

/* A group that @group needs, and that is not yet listed; or NULL. */
static Group *find_unlisted_source(const Fuser *self, const Group *group) {
  LS_EACH (op, group->operators)
    LS_EACH (predecessor, op->predecessors)
      if (group_of(self, predecessor) && group_of(self, predecessor)->visit != self->visit)
        return group_of(self, predecessor);
  return NULL;
}

static LsFusedGroups list_groups(Fuser *self) {
  LsFusedGroups listed = {0};
  g_autoptr(GPtrArray) path = g_ptr_array_new();
  self->visit++;
  LS_EACH (op, self->operators) {
    Group *next = group_of(self, op)->visit == self->visit ? NULL : group_of(self, op);
    while (next || path->len > 0) {
      if (next) {
        next->visit = self->visit;
        g_ptr_array_add(path, next);
      } else {
        LsOperators done = ((Group *)g_ptr_array_steal_index(path, path->len - 1))->operators;
        ls_list_push(self->arena, &listed, (LsFusedGroup){done, obstacle_of(self, done.items[0])});
      }
      next = path->len > 0 ? find_unlisted_source(self, path->pdata[path->len - 1]) : NULL;
    }
  }
  return listed;
}

LsFusion ls_fuse(LsArena *arena, LsOperators operators, LsFuseOptions options) {
  int n_indices = operators.len > 0 ? ls_list_last(operators)->index + 1 : 1;
  Fuser self = {arena, operators, options, ls_new_array(arena, Group *, n_indices)};
  LS_EACH (op, operators) {
    self.groups[op->index] = ls_new(arena, Group);
    ls_list_push(arena, &self.groups[op->index]->operators, op);
  }
  list_pairs(&self);
  try_pairs(&self);
  return (LsFusion){list_groups(&self), list_decisions(&self)};
}

const char *ls_pair_outcome_name(LsPairOutcome outcome) {
  static const char *const names[] = {
      [LS_PAIR_FUSED] = "fused",
      [LS_PAIR_REFUSED] = "refused",
      [LS_PAIR_LIFTED] = "lifted",
  };
  return names[outcome];
}
