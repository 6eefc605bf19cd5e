#include "ir/verify/hazards.h"

LsSizes ls_witness_sizes(LsArena *arena, LsWitness point) {
  LsSizes sizes = {0};
  for (int i = 0; i < point.size_values.len; i++)
    ls_list_push(arena, &sizes, (LsSize){point.size_names.items[i], point.size_values.items[i]});
  return sizes;
}

/* Takes the use's iteration off the front of @coordinates. */
static LsMoment take_moment(LsArena *arena, const LsUse *use, LsIntegers *coordinates) {
  const LsAction *action = use->action;
  LsMoment moment = {action->store, action->block, .is_write = !use->term};
  gint64 value = 0;
  for (int i = 0; i < action->place.loops.len; i++) {
    const LsLevel *level = action->place.loops.items[i];
    value += coordinates->items[i] * level->place_value;
    if (level->place_value == 1) {
      ls_list_push(arena, &moment.loop_vars, level->stmt->loop.var);
      ls_list_push(arena, &moment.loop_values, value);
      value = 0;
    }
  }
  *coordinates = ls_list_slice(*coordinates, action->place.loops.len, coordinates->len);
  return moment;
}

/* @found leads from iterations of @first to those of @second, if any, and then to cells. */
static gboolean add_witness(LsInquiry inquiry, LsFault fault, const LsUse *first,
                            const LsUse *second, const LsMap *found) {
  LsModel *model = inquiry.model;
  LsWitness point;
  if (!ls_set_first(inquiry.solver, ls_map_pairs(inquiry.solver, found), &point))
    return FALSE;
  if (first->depends_on_data || (second && second->depends_on_data)) {
    model->obstacle =
        ls_format(inquiry.arena, "data decides whether `%s` is read safely", first->buffer->name);
    return TRUE;
  }
  LsIntegers rest = point.coordinates;
  int rank = first->buffer->shape.len - ls_plain_thread_axes(model->plain, first->buffer);
  fault.buffer = first->buffer;
  fault.indices = ls_list_slice(rest, rest.len - rank, rest.len);
  fault.sizes = ls_witness_sizes(inquiry.arena, point);
  fault.first = take_moment(inquiry.arena, first, &rest);
  if (second)
    fault.second = take_moment(inquiry.arena, second, &rest);
  ls_faults_add(inquiry.arena, &model->faults, fault);
  return TRUE;
}

gboolean ls_inquire_iterations(LsInquiry inquiry, LsFaultKind kind, const LsUse *use,
                               const LsSet *iterations) {
  if (ls_set_is_empty(inquiry.solver, iterations))
    return FALSE;
  return add_witness(inquiry, (LsFault){.kind = kind}, use, NULL,
                     ls_map_from(inquiry.solver, use->cells, iterations));
}

gboolean ls_inquire_pairs(LsInquiry inquiry, LsFaultKind kind, const LsUse *first,
                          const LsUse *second, const LsMap *pairs, const LsStmt *loop) {
  if (ls_map_is_empty(inquiry.solver, pairs))
    return FALSE;
  LsFault fault = {kind, .loop = loop};
  return add_witness(inquiry, fault, first, second,
                     ls_map_both(inquiry.solver, pairs, first->cells));
}

static const LsStmt *loop_at(const LsUse *use, int depth) {
  return ((const LsLevel *)use->place.loops.items[depth])->stmt;
}

gboolean ls_uses_are_concurrent(const LsUse *first, const LsUse *second) {
  for (int depth = 0; depth < ls_nesting_common_loops(&first->place, &second->place); depth++)
    if (ls_loop_is_concurrent(loop_at(first, depth)))
      return TRUE;
  return FALSE;
}

void ls_inquire_races(LsInquiry inquiry, const LsUse *first, const LsUse *second,
                      const LsMap *pairs, gboolean unless_owned) {
  const LsModel *model = inquiry.model;
  for (int depth = 0; depth < ls_nesting_common_loops(&first->place, &second->place); depth++) {
    const LsStmt *loop = loop_at(first, depth);
    if (!ls_loop_is_concurrent(loop) ||
        ls_faults_have(model->faults, LS_FAULT_RACE, first->buffer) ||
        (unless_owned && ls_loop_owns(model->plain, loop, first->buffer)))
      continue;
    ls_inquire_pairs(inquiry, LS_FAULT_RACE, first, second,
                     ls_map_parting(inquiry.solver, pairs, depth), loop);
  }
}
