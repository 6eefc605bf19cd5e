/* Axes of different stages are one axis of the kernel if one writes and the other reads the same
 * dimension of a buffer. Such a class of axes can be cut into tiles that need nothing from each
 * other, if no stage reduces along it, none has it twice, and every stage that must not run twice
 * has it. */
#include "ir/fusion/align.h"

#include "ir/core/walk.h"
#include "ir/tiling/portable/kernel.h"

/* One axis of one stage. The fields after @leader count only in the leader of a class. */
typedef struct Member Member;
struct Member {
  LsPlanStage *stage;
  int axis;
  Member *leader;
  const char *fault;   /* why the class is not parallel, as in "is reduced by `total`" */
  gboolean is_spanned; /* a buffer that stages hand on runs along it */
  gboolean is_parallel;
  int position; /* among the plan's axes */
};

typedef struct {
  LsArena *arena;
  LsPlan *plan;
  Member **members; /* for each stage, one for each of its axes */
  LS_LIST(Member *) all;
  int *components; /* for each stage: equal for those whose axes are tied together */
} Aligner;

static LsAxes axes_of(const LsPlanStage *stage) {
  return stage->op->block->block.axes;
}

static LsAxis axis_of(const Member *member) {
  return axes_of(member->stage).items[member->axis];
}

static LsExprs stored_element(LsArena *arena, const LsPlanStage *stage) {
  return ls_stmt_collect(arena, stage->op->block, LS_STMT_STORE).items[0]->store.indices;
}

static Member *class_of(Member *member) {
  while (member->leader)
    member = member->leader;
  return member;
}

static void unite(Member *a, Member *b) {
  a = class_of(a);
  b = class_of(b);
  if (a == b)
    return;
  b->leader = a;
  a->fault = a->fault ? a->fault : b->fault;
  a->is_spanned |= b->is_spanned;
}

static void set_fault(Member *member, const char *fault) {
  member = class_of(member);
  member->fault = member->fault ? member->fault : fault;
}

/* How many axes of stage @s are in @class. */
static int count_in_stage(const Aligner *self, int s, Member *class) {
  int count = 0;
  for (int axis = 0; axis < axes_of(self->plan->stages.items[s]).len; axis++)
    count += class_of(&self->members[s][axis]) == class;
  return count;
}

static void connect_stages(Aligner *self, int a, int b) {
  int merged = self->components[b];
  for (int s = 0; s < self->plan->stages.len; s++)
    if (self->components[s] == merged)
      self->components[s] = self->components[a];
}

static void tie_to_producer(Aligner *self, int reader, LsRead read, int writer) {
  LsArena *arena = self->arena;
  const LsPlanStage *consumer = self->plan->stages.items[reader];
  const LsPlanStage *producer = self->plan->stages.items[writer];
  LsExprs element = stored_element(arena, producer);
  connect_stages(self, writer, reader);
  for (int dim = 0; dim < element.len; dim++) {
    int written = ls_plain_axis(arena, producer->op, (LsRead){read.buffer, element}, dim);
    if (written < 0)
      continue;
    Member *source = &self->members[writer][written];
    class_of(source)->is_spanned = TRUE;
    int plain = ls_plain_axis(arena, consumer->op, read, dim);
    if (plain >= 0) {
      unite(source, &self->members[reader][plain]);
      continue;
    }
    const char *fault = ls_format(arena, "is where `%s` reads `%s` at a computed index",
                                  consumer->op->name, producer->op->name);
    set_fault(source, fault);
    for (int axis = 0; axis < axes_of(consumer).len; axis++) {
      if (!ls_expr_uses(read.indices.items[dim], axes_of(consumer).items[axis].var))
        continue;
      set_fault(&self->members[reader][axis], fault);
      class_of(&self->members[reader][axis])->is_spanned = TRUE;
    }
  }
}

static void tie_producers(Aligner *self) {
  LsPlanStages stages = self->plan->stages;
  for (int reader = 0; reader < stages.len; reader++)
    LS_EACH (read, stages.items[reader]->reads)
      for (int writer = 0; writer < reader; writer++)
        if (ls_list_has(stages.items[writer]->op->writes, read.buffer))
          tie_to_producer(self, reader, read, writer);
}

/* Stages @a and @b read one buffer. */
typedef void (*Tie)(Aligner *self, int a, LsRead by_a, int b, LsRead by_b);

static void tie_readers(Aligner *self, Tie tie) {
  LsPlanStages stages = self->plan->stages;
  for (int b = 0; b < stages.len; b++)
    for (int a = 0; a < b; a++)
      LS_EACH (by_a, stages.items[a]->reads)
        LS_EACH (by_b, stages.items[b]->reads)
          if (by_a.buffer == by_b.buffer)
            tie(self, a, by_a, b, by_b);
}

/* NULL unless an axis of stage @s runs through dimension @dim of @read. */
static Member *reader_along(const Aligner *self, int s, LsRead read, int dim) {
  int axis = ls_plain_axis(self->arena, self->plan->stages.items[s]->op, read, dim);
  return axis < 0 ? NULL : class_of(&self->members[s][axis]);
}

/* Stages that hand each other nothing line up by what they both read. */
static void tie_siblings(Aligner *self, int a, LsRead by_a, int b, LsRead by_b) {
  LsPlanStages stages = self->plan->stages;
  if (self->components[a] == self->components[b] ||
      !ls_is_full_read(self->arena, stages.items[a]->op, by_a.buffer, by_a.indices) ||
      !ls_is_full_read(self->arena, stages.items[b]->op, by_b.buffer, by_b.indices))
    return;
  connect_stages(self, a, b);
  for (int dim = 0; dim < by_a.indices.len; dim++) {
    Member *first = reader_along(self, a, by_a, dim), *second = reader_along(self, b, by_b, dim);
    if (first && second)
      unite(first, second);
  }
}

/* Within a tile, loops that go through the same data get one name and one tile size. */
static void tie_inner_axes(Aligner *self, int a, LsRead by_a, int b, LsRead by_b) {
  for (int dim = 0; dim < by_a.indices.len; dim++) {
    Member *first = reader_along(self, a, by_a, dim), *second = reader_along(self, b, by_b, dim);
    gboolean can_tie = first && second && !first->is_parallel && !second->is_parallel;
    for (int s = 0; can_tie && s < self->plan->stages.len; s++)
      can_tie = !count_in_stage(self, s, first) || !count_in_stage(self, s, second);
    if (can_tie)
      unite(first, second);
  }
}

static gboolean runs_once(const LsPlanStage *stage) {
  return stage->is_output || stage->op->block->block.init;
}

static void find_parallel_classes(Aligner *self) {
  LsArena *arena = self->arena;
  LS_EACH (member, self->all)
    if (axis_of(member).kind == LS_AXIS_REDUCE)
      set_fault(member, ls_format(arena, "is reduced by `%s`", member->stage->op->name));
  LS_EACH (class, self->all) {
    for (int s = 0; !class->leader && !class->fault && s < self->plan->stages.len; s++) {
      const LsPlanStage *stage = self->plan->stages.items[s];
      int count = count_in_stage(self, s, class);
      if (count > 1)
        class->fault = ls_format(arena, "is crossed with another in `%s`", stage->op->name);
      else if (count == 0 && runs_once(stage))
        class->fault = ls_format(arena, "is not an axis of `%s`", stage->op->name);
    }
    class->is_parallel = !class->leader && !class->fault;
  }
}

static const char *name_of(const Member *member) {
  return member->stage->op->loops.items[member->axis]->loop.var->name;
}

/* The axes that are not of extent 1, from the last stage to the first; a stage's spatial axes come
 * first, as they lie in memory. That is the order in which they give their names. */
static void list_members(Aligner *self) {
  for (int s = self->plan->stages.len - 1; s >= 0; s--) {
    LsPlanStage *stage = self->plan->stages.items[s];
    LsAxes axes = axes_of(stage);
    self->components[s] = s;
    self->members[s] = ls_new_array(self->arena, Member, axes.len + 1);
    for (int axis = 0; axis < axes.len; axis++)
      self->members[s][axis] = (Member){stage, axis, .position = LS_NO_PLAN_AXIS};
    LsExprs order = stored_element(self->arena, stage);
    LS_EACH (axis, axes)
      if (axis.kind == LS_AXIS_REDUCE)
        ls_list_push(self->arena, &order, axis.var);
    LS_EACH (var, order) {
      int axis = ls_axes_find(axes, var);
      if (axis >= 0 && !ls_axis_is_unit(axes.items[axis]))
        ls_list_push(self->arena, &self->all, &self->members[s][axis]);
    }
  }
}

static gboolean has_axis_named(const LsPlan *plan, const char *name) {
  LS_EACH (axis, plan->axes)
    if (g_str_equal(axis.name, name))
      return TRUE;
  return FALSE;
}

static void add_axes(Aligner *self, LsPlanAxisKind kind) {
  LsPlan *plan = self->plan;
  LS_EACH (member, self->all) {
    Member *class = class_of(member);
    LsPlanAxisKind own = class->is_parallel  ? LS_PLAN_PARALLEL
                         : class->is_spanned ? LS_PLAN_WHOLE
                                             : LS_PLAN_SERIAL;
    if (class->position != LS_NO_PLAN_AXIS ||
        (kind != LS_PLAN_WHOLE && (own != kind || plan->axes.len == LS_MAX_KERNEL_AXES)))
      continue;
    const char *name = name_of(member);
    for (int n = 1; has_axis_named(plan, name); n++)
      name = ls_format(self->arena, "%s_%d", name_of(member), n);
    class->position = plan->axes.len;
    ls_list_push(self->arena, &plan->axes, (LsPlanAxis){name, axis_of(member).range.extent, kind});
  }
}

static void assign_axes(Aligner *self) {
  LsPlan *plan = self->plan;
  for (int s = 0; s < plan->stages.len; s++) {
    LsPlanStage *stage = plan->stages.items[s];
    int n_missing = 0;
    LS_EACH (axis, plan->axes)
      n_missing += axis.kind == LS_PLAN_PARALLEL;
    stage->axes = ls_new_array(self->arena, int, axes_of(stage).len + 1);
    for (int axis = 0; axis < axes_of(stage).len; axis++) {
      int position = stage->axes[axis] = class_of(&self->members[s][axis])->position;
      n_missing -=
          position != LS_NO_PLAN_AXIS && plan->axes.items[position].kind == LS_PLAN_PARALLEL;
    }
    stage->is_attached = n_missing > 0;
  }
}

/* -1 if it is symbolic. */
static double output_bytes(const LsOperator *op) {
  double bytes = ls_type_bytes(op->writes.items[0]->type);
  LS_EACH (extent, op->writes.items[0]->shape) {
    if (extent->kind != LS_EXPR_INT)
      return -1;
    bytes *= extent->value;
  }
  return bytes;
}

/* A reduction to one number leaves no axis to tile. What is fused with it runs on one core. */
static gboolean suits_one_core(const LsPlan *plan, LsPlanOptions options) {
  gboolean has_scalar = FALSE;
  double total = 0;
  LS_EACH (stage, plan->stages) {
    double bytes = output_bytes(stage->op);
    if (bytes < 0)
      return FALSE;
    has_scalar |= bytes == ls_type_bytes(stage->op->writes.items[0]->type);
    total += bytes;
  }
  return has_scalar && total <= options.buffer_bytes;
}

static const char *explain_no_axis(const Aligner *self) {
  LsArena *arena = self->arena;
  LsStrings faults = {0};
  const LsPlanStage *example = NULL;
  LS_EACH (member, self->all) {
    if (axis_of(member).kind == LS_AXIS_REDUCE || (example && member->stage != example))
      continue;
    example = member->stage;
    ls_list_push(arena, &faults,
                 ls_format(arena, "`%s` %s", name_of(member), class_of(member)->fault));
  }
  if (!example)
    return NULL;
  return ls_format(arena, "no axis of `%s` could be cut into tiles: %s", example->op->name,
                   ls_strings_join(arena, faults, "; "));
}

void ls_plan_align(LsArena *arena, LsPlan *plan, LsPlanOptions options) {
  Aligner self = {arena, plan, ls_new_array(arena, Member *, plan->stages.len),
                  .components = ls_new_array(arena, int, plan->stages.len)};
  list_members(&self);
  tie_producers(&self);
  tie_readers(&self, tie_siblings);
  find_parallel_classes(&self);
  add_axes(&self, LS_PLAN_PARALLEL);
  if (plan->axes.len == 0 && !suits_one_core(plan, options))
    plan->obstacle = explain_no_axis(&self);
  tie_readers(&self, tie_inner_axes);
  add_axes(&self, LS_PLAN_SERIAL);
  add_axes(&self, LS_PLAN_WHOLE);
  assign_axes(&self);
}
