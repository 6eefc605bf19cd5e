#include "ir/timeline/intrinsics.h"

#include "ir/core/walk.h"
#include "ir/tensorize/tensorize.h"
#include "ir/text/print.h"

static void resolve(const LsTimeline *timeline, LsArg *arg) {
  const LsIntrin *intrin = arg->kind == LS_ARG_STRING
                               ? ls_intrin_find(timeline->arena, timeline->intrinsics, arg->string)
                               : NULL;
  if (intrin)
    *arg = (LsArg){.kind = LS_ARG_INTRIN, .intrin = intrin};
}

void ls_timeline_resolve_intrinsic(const LsTimeline *timeline, LsArgs *positional,
                                   LsKeywords *keywords) {
  *positional = ls_list_copy(timeline->arena, *positional);
  *keywords = ls_list_copy(timeline->arena, *keywords);
  if (positional->len > 1)
    resolve(timeline, &positional->items[1]);
  for (int i = 0; i < keywords->len; i++)
    if (g_str_equal(keywords->items[i].name, ls_primitive_tensorize.params[1].name))
      resolve(timeline, &keywords->items[i].value);
}

/* How @block reads and writes, or with @buffer only how it touches that. */
static const char *spell_accesses(LsArena *arena, const LsStmt *block, const LsBuffer *buffer) {
  LsStrings texts = {0};
  LsStmts stores = ls_stmt_collect(arena, block->body, LS_STMT_STORE);
  LS_EACH (store, stores) {
    LsExprs accesses = ls_stmt_accesses(arena, store);
    LS_EACH (access, accesses)
      if (buffer && access->buffer->id == buffer->id)
        ls_list_push(arena, &texts,
                     ls_format(arena, "%s %s %s", ls_print_expr(arena, access),
                               ls_type_name(arena, access->type), access->buffer->scope));
    if (!buffer)
      ls_list_push(arena, &texts, ls_print_expr(arena, store->store.value));
  }
  return ls_strings_join(arena, texts, "; ");
}

static const char *spell_loop_order(LsArena *arena, const LsModule *module,
                                    const LsComparison *comparison) {
  LsStrings names = {0};
  LS_EACH (func, module->funcs) {
    LsStmts loops = ls_stmt_collect(arena, func->root, LS_STMT_LOOP);
    LS_EACH (loop, loops)
      if (ls_comparison_partner(comparison, loop))
        ls_list_push(arena, &names, ls_stmt_name(loop));
  }
  return ls_strings_join(arena, names, ", ");
}

/* The side of @module that @mismatch is about, as text. NULL if no step can be at fault. */
static const char *trait_of(LsArena *arena, const LsModule *module, const LsComparison *comparison,
                            const LsMismatch *mismatch) {
  const LsStmt *loop = ls_module_find_stmt(module, mismatch->ours.node, NULL);
  LsStmts blocks = ls_stmt_outer_blocks(arena, comparison->ours->body);
  const LsStmt *block =
      blocks.len == 1 ? ls_module_find_stmt(module, blocks.items[0]->id, NULL) : NULL;
  switch (mismatch->kind) {
  case LS_MISMATCH_EXTENT:
  case LS_MISMATCH_LOOP_FORM:
    if (!loop || loop->kind != LS_STMT_LOOP)
      return NULL;
    return ls_format(arena, "%s %d %d", ls_print_expr(arena, loop->loop.range.extent),
                     loop->loop.kind, loop->loop.annotations.len);
  case LS_MISMATCH_LOOP_ORDER:
    return spell_loop_order(arena, module, comparison);
  case LS_MISMATCH_PREDICATE:
    return block && block->block.predicate ? "guarded" : NULL;
  case LS_MISMATCH_TYPE:
  case LS_MISMATCH_SCOPE:
  case LS_MISMATCH_INDEX:
  case LS_MISMATCH_OPERATOR:
  case LS_MISMATCH_BUFFER:
    return block ? spell_accesses(arena, block, mismatch->buffer) : NULL;
  default:
    return NULL;
  }
}

static const char *trait_at(const LsTimeline *timeline, int step, const LsComparison *comparison,
                            const LsMismatch *mismatch) {
  const LsModule *module = ls_timeline_snapshot(timeline, step)->module;
  return module ? trait_of(timeline->arena, module, comparison, mismatch) : NULL;
}

/* `blockize` renames the axes and changes nothing else. */
static const LsStep *before_blockize(const LsTimeline *timeline, const LsStep *step) {
  while (step->primitive && g_str_equal(step->primitive->name, "blockize"))
    step = timeline->steps.items[step->parent];
  return step;
}

static void find_origin(const LsTimeline *timeline, const LsStep *step,
                        const LsComparison *comparison, LsMismatch *mismatch) {
  const char *trait = trait_at(timeline, step->index, comparison, mismatch);
  if (!trait)
    return;
  while (step->parent >= 0 &&
         g_strcmp0(trait, trait_at(timeline, step->parent, comparison, mismatch)) == 0)
    step = timeline->steps.items[step->parent];
  mismatch->origin_step = step->parent < 0 ? 0 : step->index;
  mismatch->origin = step->parent < 0
                         ? "has been so since the unscheduled program"
                         : ls_format(timeline->arena, "came in at line %d, with step %d: %s",
                                     ls_span_position(step->span).line, step->index, step->title);
}

void ls_timeline_blame(const LsTimeline *timeline, LsDiag *diag) {
  int parent = timeline->steps.items[diag->step]->parent;
  if (parent < 0 || diag->comparison->ours->kind != LS_STMT_BLOCK)
    return;
  const LsStep *before = before_blockize(timeline, timeline->steps.items[parent]);
  LS_EACH (mismatch, diag->comparison->mismatches)
    if (!mismatch->follows)
      find_origin(timeline, before, diag->comparison, mismatch);
  const LsMismatch *first = diag->comparison->mismatches.items[0];
  if (first->origin)
    ls_list_insert(timeline->arena, &diag->notes, 0,
                   ls_format(timeline->arena, "this %s", first->origin));
}

const LsComparison *ls_timeline_comparison(LsArena *arena, const LsTimeline *timeline, int step) {
  LS_EACH (diag, timeline->diagnostics)
    if ((diag->step == step || diag->step < 0) && diag->comparison)
      return diag->comparison;
  const LsStep *call = timeline->steps.items[step];
  if (call->primitive != &ls_primitive_tensorize || call->status != LS_STEP_OK)
    return NULL;
  return ls_tensorize_compare(arena, timeline->steps.items[call->parent]->program,
                              call->args.items[0].id, call->args.items[1].intrin);
}

const LsProgram *ls_timeline_program(LsArena *arena, const LsTimeline *timeline, int step) {
  int shown = ls_timeline_shown_step(timeline, step);
  if (shown < 0 || timeline->steps.items[shown]->stages)
    return NULL;
  const LsProgram *program = timeline->steps.items[shown]->program;
  const LsModule *module = ls_timeline_snapshot(timeline, shown)->module;
  return program || !module ? program : ls_program_new(arena, module, 0);
}

LsStrings ls_timeline_intrinsic_names(LsArena *arena, const LsTimeline *timeline) {
  LsStrings names = {0};
  LS_EACH (intrin, timeline->intrinsics)
    if (ls_intrin_find(arena, timeline->intrinsics, intrin->name) == intrin)
      ls_list_push(arena, &names, intrin->name);
  ls_list_extend(arena, &names, ls_intrin_builtin_names(arena));
  return names;
}
