/* Dataflow is worked out a buffer at a time.
 *
 * An update is a store `B[i] = B[i] op x` whose operator is associative and commutative. Updates
 * are not counted as writes. Each belongs to the last true write of its element, its base, and a
 * read sees the base folded with all its updates, in whatever order they ran. That holds only if no
 * read comes between a base and one of its updates; if one does, updates are writes like
 * any other. */
#include "ir/verify/dataflow.h"

#include "ir/verify/hazards.h"

typedef struct {
  LsUse *write;
  const LsUse *own_read;
  const LsTerm *operation, *addend;
} Update;

/* A read or an update. */
typedef struct {
  LsUse *use;
  const LsTerm *addend;   /* of an update */
  LsMaps bases;           /* for each write: from iterations of the use to those of the write */
  const LsSet *unwritten; /* the iterations that have no base */
} Sink;

typedef struct {
  LsInquiry inquiry;
  LsArena *arena;
  LsSolver *solver;
  const LsBuffer *buffer;
  LsUseList uses, writes;
  const LsTerm *operation; /* of the updates; NULL if there are none */
  LS_LIST(Sink) reads, updates;
} Flow;

static void give_up(Flow *flow, const char *why) {
  flow->inquiry.model->obstacle = ls_format(flow->arena, "`%s` %s", flow->buffer->name, why);
}

static void give_up_on_keys(Flow *flow) {
  flow->inquiry.model->keys_are_ambiguous = TRUE;
  give_up(flow, "holds different values for the same indices");
}

/* ---- Telling updates from writes ---- */

static gboolean can_be_reordered(const LsTerm *term) {
  LsExprKind op = term->op;
  return term->kind == LS_TERM_OPERATION &&
         (op == LS_EXPR_ADD || op == LS_EXPR_MUL || op == LS_EXPR_MIN || op == LS_EXPR_MAX);
}

/* A let may stand between the read and the store, but no loop and no other store to the buffer. */
static gboolean reads_what_it_replaces(const Flow *flow, const LsUse *read, const LsUse *write) {
  LS_EACH (other, flow->uses)
    if (!other->term && other->place.order > read->place.order &&
        other->place.order < write->place.order)
      return FALSE;
  return read->place.loops.len == write->place.loops.len &&
         ls_map_is_subset(flow->solver, write->cells, read->cells);
}

static gboolean find_update(const Flow *flow, LsUse *write, Update *update) {
  const LsTerm *operation = write->action->value;
  if (!can_be_reordered(operation))
    return FALSE;
  *update = (Update){write, .operation = operation};
  LS_EACH (read, write->action->reads) {
    if (read->buffer == flow->buffer && update->own_read)
      return FALSE;
    update->own_read = read->buffer == flow->buffer ? read : update->own_read;
  }
  for (int i = 0; update->own_read && i < 2; i++) {
    const LsTerm *operand = operation->operands.items[i];
    /* A buffer may be wider than the arithmetic that is done on it. */
    if (operand->kind == LS_TERM_ROUNDING && ls_type_equal(operand->type, operation->type))
      operand = operand->operands.items[0];
    if (operand == update->own_read->term)
      update->addend = operation->operands.items[1 - i];
  }
  return update->addend && reads_what_it_replaces(flow, update->own_read, write);
}

static void sort_uses(Flow *flow, gboolean with_updates) {
  LsUseList own_reads = {0};
  LS_EACH (use, flow->uses) {
    Update update;
    if (use->term)
      continue;
    if (with_updates && find_update(flow, use, &update) &&
        (!flow->operation || (flow->operation->op == update.operation->op &&
                              ls_type_equal(flow->operation->type, update.operation->type)))) {
      flow->operation = update.operation;
      ls_list_push(flow->arena, &own_reads, (LsUse *)update.own_read);
      ls_list_push(flow->arena, &flow->updates, (Sink){use, .addend = update.addend});
    } else {
      ls_list_push(flow->arena, &flow->writes, use);
    }
  }
  LS_EACH (use, flow->uses)
    if (use->term && !ls_list_has(own_reads, use))
      ls_list_push(flow->arena, &flow->reads, (Sink){.use = use});
}

/* ---- Bases ---- */

/* Whether @write touches all that @use does, in each iteration of their @depth outer loops. */
static gboolean covers(Flow *flow, const LsUse *write, const LsUse *use, int depth) {
  LsSolver *solver = flow->solver;
  return ls_map_is_subset(solver, ls_map_truncate(solver, use->cells, depth),
                          ls_map_truncate(solver, write->cells, depth));
}

/* Those of @pairs in which @first runs before @second. A store runs after its own reads. */
static const LsMap *running_first(Flow *flow, const LsUse *first, const LsUse *second,
                                  const LsMap *pairs) {
  int depth = ls_nesting_common_loops(&first->place, &second->place);
  return ls_map_rising(flow->solver, pairs, depth, first->place.order <= second->place.order);
}

/* Finding the last of many writes is slow, and two common kinds of buffer do not need it. Returns
 * the bases of @use if they all lie in @write, the buffer's only store; or else NULL. */
static const LsMap *obvious_bases(Flow *flow, const LsUse *use, const LsUse *write) {
  LsSolver *solver = flow->solver;
  const LsMap *pairs = ls_map_meet(solver, use->cells, write->cells);
  /* A cache, filled just before it is read. If it is filled twice, that is with the same values. */
  int depth = ls_nesting_common_loops(&write->place, &use->place);
  if (flow->updates.len == 0 && write->place.order < use->place.order &&
      ls_map_is_injective(solver, write->element) && covers(flow, write, use, depth))
    return ls_map_agreeing(solver, pairs, depth);
  /* A buffer whose cells are each written once. */
  if (ls_map_is_injective(solver, write->cells) &&
      ls_map_is_empty(solver, running_first(flow, use, write, pairs)) &&
      covers(flow, write, use, 0))
    return pairs;
  return NULL;
}

static void find_bases(Flow *flow, Sink *sink) {
  const LsUse *use = sink->use;
  gboolean has_input = flow->writes.len > 0 && !flow->writes.items[0]->action->store;
  const LsMap *obvious = flow->writes.len == has_input + 1
                             ? obvious_bases(flow, use, ls_list_last(flow->writes))
                             : NULL;
  if (obvious) {
    if (has_input)
      ls_list_push(flow->arena, &sink->bases, ls_map_none(flow->solver, use->cells));
    ls_list_push(flow->arena, &sink->bases, obvious);
    sink->unwritten = ls_set_none(flow->solver, use->iterations);
    return;
  }
  LsTouches writes = {0};
  LS_EACH (write, flow->writes)
    ls_list_push(flow->arena, &writes, (LsTouch){&write->place, write->cells});
  sink->bases = ls_last_writes(flow->solver, (LsTouch){&sink->use->place, sink->use->cells}, writes,
                               &sink->unwritten);
}

/* From iterations of @read to the later iterations of @update that have the same base. */
static const LsMap *missed_updates(Flow *flow, Sink read, Sink update, int write) {
  const LsMap *pairs =
      ls_map_meet(flow->solver, read.bases.items[write], update.bases.items[write]);
  return running_first(flow, read.use, update.use, pairs);
}

/* Whether every read sees finished values. It is a fault to look into a reduction that is not. */
static gboolean reads_are_settled(Flow *flow) {
  gboolean settled = TRUE;
  LS_EACH (read, flow->reads)
    LS_EACH (update, flow->updates)
      for (int i = 0; i < flow->writes.len; i++) {
        const LsMap *missed = missed_updates(flow, read, update, i);
        if (ls_map_is_empty(flow->solver, missed))
          continue;
        settled = FALSE;
        if (update.use->action->in_reduction &&
            update.use->action->block != read.use->action->block)
          ls_inquire_pairs(flow->inquiry, LS_FAULT_UNFINISHED, read.use, update.use, missed, NULL);
      }
  return settled;
}

/* Whether @read is where a reduction takes up its running value. */
static gboolean resumes_reduction(const Flow *flow, const LsUse *read) {
  LS_EACH (write, flow->writes)
    if (read->action->in_reduction && write->action->block == read->action->block)
      return TRUE;
  return FALSE;
}

/* The same fault, for a reduction such as an argmax, whose stores are no updates. */
static void check_recurrences(Flow *flow) {
  LS_EACH (own, flow->reads)
    LS_EACH (read, flow->reads)
      if (read.use->action->block != own.use->action->block && resumes_reduction(flow, own.use))
        for (int i = 0; i < flow->writes.len; i++)
          ls_inquire_pairs(flow->inquiry, LS_FAULT_UNFINISHED, read.use, own.use,
                           missed_updates(flow, read, own, i), NULL);
}

static gboolean trace(Flow *flow, gboolean with_updates) {
  sort_uses(flow, with_updates);
  for (int i = 0; i < flow->reads.len; i++)
    find_bases(flow, &flow->reads.items[i]);
  for (int i = 0; i < flow->updates.len; i++)
    find_bases(flow, &flow->updates.items[i]);
  return reads_are_settled(flow);
}

/* ---- From iterations to keys ---- */

static const LsMap *between_keys(Flow *flow, const LsUse *from, const LsMap *pairs,
                                 const LsUse *to) {
  LsSolver *solver = flow->solver;
  const LsMap *to_key = ls_map_then(solver, pairs, to->action->key);
  const LsMap *from_key = ls_map_reverse(solver, from->action->key);
  return ls_map_simplify(solver, ls_map_then(solver, from_key, to_key));
}

/* Whether each iteration of the write that is ever read gets all the @addends of its key. */
static gboolean is_uniform(Flow *flow, int index, const LsMap *addends, const LsMap *by_iteration) {
  LsSolver *solver = flow->solver;
  const LsUse *write = flow->writes.items[index];
  if (ls_map_is_injective(solver, write->action->key))
    return TRUE;
  const LsSet *live = ls_set_none(solver, write->iterations);
  LS_EACH (read, flow->reads)
    live = ls_set_union(solver, live, ls_map_range(solver, read.bases.items[index]));
  const LsMap *expected =
      ls_map_then(solver, ls_map_from(solver, write->action->key, live), addends);
  return ls_map_is_subset(solver, expected, by_iteration);
}

/* The keys of @update that each key of the write is folded with, each of them once. */
static const LsMap *addends_of(Flow *flow, Sink update, int index) {
  LsSolver *solver = flow->solver;
  const LsMap *base = update.bases.items[index];
  const LsMap *key = update.use->action->key;
  const LsMap *chains = ls_map_reverse(solver, base);
  const LsMap *addends = between_keys(flow, flow->writes.items[index], chains, update.use);
  if (!ls_map_is_injective(solver, ls_map_both(solver, base, key)) ||
      !is_uniform(flow, index, addends, ls_map_then(solver, chains, key)))
    give_up_on_keys(flow);
  return addends;
}

static const LsTerm *new_term(Flow *flow, LsTerm fields) {
  return ls_arena_copy(flow->arena, &fields, sizeof fields);
}

/* @term on a part of its domain. */
static const LsTerm *restricted(Flow *flow, const LsTerm *term, const LsSet *domain) {
  LsTerm read = {LS_TERM_READ, term->type, .domain = domain};
  ls_list_push(flow->arena, &read.parts, (LsPart){term, ls_set_identity(flow->solver, domain)});
  return new_term(flow, read);
}

/* What a write's elements hold once all their updates are done. */
static const LsTerm *settled_value(Flow *flow, int index) {
  LsSolver *solver = flow->solver;
  const LsTerm *start = flow->writes.items[index]->action->value;
  LsTerm fold = {LS_TERM_FOLD, .domain = ls_set_none(solver, start->domain)};
  LS_EACH (update, flow->updates) {
    if (ls_map_is_empty(solver, update.bases.items[index]))
      continue;
    const LsMap *addends = addends_of(flow, update, index);
    fold.domain = ls_set_union(solver, fold.domain, ls_map_domain(solver, addends));
    ls_list_push(flow->arena, &fold.parts, (LsPart){update.addend, addends});
  }
  if (fold.parts.len == 0)
    return start;
  const LsSet *untouched = ls_set_subtract(solver, start->domain, fold.domain);
  gboolean is_whole = ls_set_is_empty(solver, untouched);
  fold.domain = is_whole ? start->domain : ls_set_simplify(solver, fold.domain);
  fold.type = flow->operation->type;
  fold.op = flow->operation->op;
  ls_list_insert(
      flow->arena, &fold.parts, 0,
      (LsPart){ls_term_cast(flow->arena, fold.type, start), ls_set_identity(solver, fold.domain)});
  if (is_whole)
    return new_term(flow, fold);
  LsTerms arms = LS_LIST_OF(LsTerms, new_term(flow, fold), restricted(flow, start, untouched));
  return new_term(flow, (LsTerm){LS_TERM_CHOICE, flow->buffer->type, start->domain,
                                 .operands = ls_list_copy(flow->arena, arms)});
}

/* Where an element tells the key that wrote it, the indices give the source at little cost. */
static const LsMap *source_keys(Flow *flow, Sink read, int index) {
  LsSolver *solver = flow->solver;
  const LsUse *write = flow->writes.items[index];
  int n_sources = 0;
  LS_EACH (base, read.bases)
    n_sources += !ls_map_is_empty(solver, base);
  if (n_sources == 1 && ls_map_is_injective(solver, write->element))
    return ls_map_meet(solver, read.use->element, write->element);
  const LsMap *keys = between_keys(flow, read.use, read.bases.items[index], write);
  if (!ls_map_is_function(solver, keys))
    give_up_on_keys(flow);
  return keys;
}

static void connect_read(Flow *flow, Sink read, LsTerms values) {
  LsSolver *solver = flow->solver;
  LsTerm *term = read.use->term;
  const LsSet *valueless = ls_set_image(solver, read.unwritten, read.use->action->key);
  for (int i = 0; i < flow->writes.len; i++) {
    if (ls_map_is_empty(solver, read.bases.items[i]))
      continue;
    const LsMap *keys = source_keys(flow, read, i);
    if (!ls_set_is_empty(solver, valueless))
      keys = ls_map_from(solver, keys, ls_set_subtract(solver, term->domain, valueless));
    LS_EACH (other, term->parts)
      if (!ls_map_is_empty(solver, ls_map_from(solver, keys, ls_map_domain(solver, other.keys))))
        give_up_on_keys(flow);
    ls_list_push(flow->arena, &term->parts, (LsPart){values.items[i], keys});
  }
}

/* ---- Faults ---- */

/* Whether an element only ever gets one value, so that it does no harm to compute it twice. */
static gboolean is_single_valued(Flow *flow) {
  LsSolver *solver = flow->solver;
  for (int i = 0; i < flow->writes.len; i++) {
    const LsUse *write = flow->writes.items[i];
    if (!write->action->store) {
      LS_EACH (read, flow->reads)
        if (read.use->action->store && !ls_map_is_empty(solver, read.bases.items[i]))
          return FALSE;
      continue;
    }
    if (!ls_map_is_injective(solver, write->element))
      return FALSE;
    for (int j = i + 1; j < flow->writes.len; j++)
      if (!ls_map_is_empty(solver,
                           ls_map_meet(solver, write->element, flow->writes.items[j]->element)))
        return FALSE;
  }
  return flow->updates.len == 0;
}

static void check_sink(Flow *flow, Sink sink) {
  /* An update that has no base is at fault for what it reads. */
  LsUse reading = *sink.use;
  reading.term = reading.term ? reading.term : (LsTerm *)sink.addend;
  if (!ls_faults_have(flow->inquiry.model->faults, LS_FAULT_OUT_OF_BOUNDS, flow->buffer))
    ls_inquire_iterations(flow->inquiry, LS_FAULT_UNWRITTEN, &reading, sink.unwritten);
  for (int i = 0; i < flow->writes.len; i++)
    ls_inquire_races(flow->inquiry, sink.use, flow->writes.items[i], sink.bases.items[i], FALSE);
}

/* A write that is only repeated, with the same key, is no conflict. */
static const LsMap *conflicts(Flow *flow, const LsUse *first, const LsUse *second) {
  LsSolver *solver = flow->solver;
  const LsMap *pairs = ls_map_meet(solver, first->cells, second->cells);
  if (first != second || !ls_list_has(flow->writes, first) ||
      !ls_map_is_injective(solver, first->element))
    return pairs;
  return ls_map_none(solver, pairs);
}

static void check_conflicts(Flow *flow) {
  int single_valued = -1;
  for (int i = 0; i < flow->uses.len; i++) {
    for (int j = i; j < flow->uses.len; j++) {
      const LsUse *first = flow->uses.items[i], *second = flow->uses.items[j];
      if ((first->term && second->term) || !ls_uses_are_concurrent(first, second))
        continue;
      if (single_valued < 0)
        single_valued = is_single_valued(flow);
      if (!single_valued)
        ls_inquire_races(flow->inquiry, first, second, conflicts(flow, first, second), TRUE);
    }
  }
}

/* ---- A buffer ---- */

/* A parameter that is only read needs no dataflow. */
static void connect_input(Flow *flow) {
  const LsUse *input = flow->uses.items[0];
  LS_EACH (use, flow->uses)
    if (use->term)
      ls_list_push(
          flow->arena, &use->term->parts,
          (LsPart){input->action->value, ls_map_meet(flow->solver, use->element, input->element)});
}

static void connect_buffer(LsInquiry inquiry, const LsBuffer *buffer) {
  Flow fresh = {inquiry, inquiry.arena, inquiry.solver, .buffer = buffer};
  LS_EACH (use, inquiry.model->uses) {
    if (use->buffer == buffer) {
      ls_list_push(inquiry.arena, &fresh.uses, use);
      ls_inquire_iterations(inquiry, LS_FAULT_OUT_OF_BOUNDS, use, use->overruns);
    }
  }
  const LsPlain *plain = inquiry.model->plain;
  Flow flow = fresh;
  if (ls_list_has(plain->params, buffer) && ls_stmt_count_uses(plain->body, buffer).writes == 0) {
    connect_input(&flow);
    return;
  }
  if (!trace(&flow, TRUE)) {
    if (ls_faults_have(inquiry.model->faults, LS_FAULT_UNFINISHED, buffer)) {
      give_up(&flow, "is read before it is final");
      return;
    }
    flow = fresh;
    trace(&flow, FALSE);
  }
  LS_EACH (update, flow.updates)
    check_sink(&flow, update);
  LS_EACH (read, flow.reads)
    check_sink(&flow, read);
  check_recurrences(&flow);
  check_conflicts(&flow);
  LsTerms values = {0};
  for (int i = 0; i < flow.writes.len; i++)
    ls_list_push(inquiry.arena, &values, settled_value(&flow, i));
  LS_EACH (read, flow.reads)
    connect_read(&flow, read, values);
}

void ls_model_connect(LsArena *arena, LsSolver *solver, LsModel *model) {
  LsBuffers done = {0};
  LS_EACH (use, model->uses) {
    if (ls_list_has(done, use->buffer) || ls_solver_failed(solver))
      continue;
    ls_list_push(arena, &done, use->buffer);
    connect_buffer((LsInquiry){arena, solver, model}, use->buffer);
  }
}
