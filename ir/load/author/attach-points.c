/* Where a block could be attached, and what each place would cost. */
#include "ir/arith/simplify.h"
#include "ir/load/author/forms.h"
#include "ir/schedule/dataflow.h"
#include "ir/schedule/stage.h"
#include "ir/tensorize/stages.h"
#include "ir/text/amounts.h"
#include "ir/text/print.h"

/* Below this, the rounding of the figure would show no repeats. */
#define NOTICEABLE_REPEATS 1.005

static void set_buffer(LsArena *arena, LsAttachPoint *point, LsKnown known, const LsBuffer *buffer,
                       LsExprs extents) {
  LsStrings sizes = {0};
  gint64 bytes = ls_type_bytes(buffer->type);
  for (int i = 0; i < extents.len; i++) {
    /* A tail makes the extent vary, and the buffer must hold the largest. */
    gint64 most = ls_bounds(known, extents.items[i]).max;
    most = MIN(most, ls_bounds(known, buffer->shape.items[i]).max);
    gboolean is_known = most < G_MAXINT32;
    ls_list_push(known.arena, &sizes,
                 is_known ? ls_format(known.arena, "%" G_GINT64_FORMAT, most)
                          : ls_print_expr(known.arena, extents.items[i]));
    if (!is_known || __builtin_mul_overflow(bytes, most, &bytes))
      bytes = 0;
  }
  point->buffer =
      ls_format(arena, "%s[%s]", buffer->name, ls_strings_join(known.arena, sizes, ", "));
  point->bytes = bytes;
}

static void measure_stage(LsArena *arena, LsArena *scratch, LsAttachPoint *point,
                          const LsTeSchedule *state) {
  const LsTePlan *plan = ls_tensorized_plan(scratch, state);
  const LsPlacement *placement = ls_te_placement(plan, state->call.stage);
  LsExprs extents = {0};
  LS_EACH (range, placement->region)
    ls_list_push(scratch, &extents, range.extent);
  set_buffer(arena, point, plan->known, placement->stage->origin->outputs.items[0], extents);
  point->repeats = ls_placement_repeats(scratch, placement);
}

/* 0 unless @extent is a number. */
static double as_number(const LsExpr *extent) {
  return extent->kind == LS_EXPR_INT ? (double)extent->value : 0;
}

static double count_repeats(LsArena *arena, LsSite block) {
  double runs = 1, elements = 1;
  LsStmts loops = ls_site_loops(arena, block, NULL);
  LS_EACH (loop, loops)
    runs *= as_number(loop->loop.range.extent);
  LS_EACH (axis, block.stmt->block.axes)
    elements *= as_number(axis.range.extent);
  return elements > 0 ? runs / elements : 0;
}

/* The region through which the moved block meets its new neighbours. */
static const LsRegion *find_shared_region(LsArena *arena, LsSite block, gboolean is_consumer) {
  const LsBlock *moved = &block.stmt->block;
  LsStmts producers = is_consumer ? ls_predecessors(arena, block, LS_FEEDS) : (LsStmts){0};
  for (int i = producers.len - 1; i >= 0; i--)
    LS_EACH (written, producers.items[i]->block.writes)
      if (ls_regions_find(moved->reads, written.buffer))
        return ls_regions_find(moved->reads, written.buffer);
  return moved->writes.len > 0 ? &moved->writes.items[0] : NULL;
}

static void measure_block(LsArena *arena, LsArena *scratch, LsAttachPoint *point,
                          const LsStep *step) {
  LsSite block = ls_program_site(scratch, step->program, step->args.items[0].id);
  const LsStmt *loop = ls_program_find(step->program, step->args.items[1].id, NULL);
  const LsRegion *shared =
      find_shared_region(scratch, block, !g_str_equal(point->move, "compute_at"));
  point->repeats = count_repeats(scratch, block);
  point->buffer = "no buffer";
  if (!shared)
    return;
  LsRegion region = ls_region_within(scratch, block, *shared, loop);
  LsKnown known = ls_site_known(scratch, block);
  LsExprs extents = {0};
  LS_EACH (range, region.ranges)
    ls_list_push(scratch, &extents, ls_simplify(known, range.extent));
  set_buffer(arena, point, known, region.buffer, extents);
}

static LsAttachPoint try_point(LsArena *arena, const LsSubject *subject, const LsForm *form,
                               LsFormChoice choice) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  LsMoveTrial trial = ls_form_try(scratch, subject, form, LS_LIST_OF(LsStrings, choice.label));
  LsAttachPoint point = {.loop = ls_desk_focus_id(subject->desk, ls_list_last(choice.nodes)),
                         .move = form->name,
                         .place = ls_strdup(arena, choice.label),
                         .trial = ls_trial_keep(arena, subject->desk, trial)};
  if (trial.refusal)
    return point;
  const LsStep *step = trial.timeline->steps.items[trial.step];
  if (step->stages)
    measure_stage(arena, scratch, &point, step->stages);
  else
    measure_block(arena, scratch, &point, step);
  return point;
}

LsAttachPoints ls_attach_points(LsArena *arena, const LsFocus *focus) {
  static const char *const moves[] = {"compute_at", "reverse_compute_at"};
  g_autoptr(LsArena) scratch = ls_arena_new();
  const char *refusal;
  const LsSubject *subject = ls_focus_subject(scratch, focus, &refusal);
  LsAttachPoints points = {0};
  for (gsize i = 0; subject && i < G_N_ELEMENTS(moves); i++) {
    const LsForm *form = ls_form_find(subject, moves[i]);
    LsFormChoices choices = form ? form->fields[0]->offer(subject) : (LsFormChoices){0};
    LS_EACH (choice, choices)
      if (!g_cancellable_is_cancelled(focus->options.cancellable))
        ls_list_push(arena, &points, try_point(arena, subject, form, choice));
  }
  return points;
}

const char *ls_attach_point_cost(LsArena *arena, const LsAttachPoint *point) {
  const char *size = point->bytes > 0 ? ls_bytes_text(arena, point->bytes) : "symbolic size";
  if (point->repeats == 0)
    return size;
  if (point->repeats < NOTICEABLE_REPEATS)
    return ls_format(arena, "%s, computed once", size);
  char times[G_ASCII_DTOSTR_BUF_SIZE];
  g_ascii_formatd(times, sizeof times, point->repeats < 100 ? "%.3g" : "%.0f", point->repeats);
  return ls_format(arena, "%s, computed %s×", size, times);
}
