#include "ir/tensorize/tensorize.h"

#include "ir/core/rewrite.h"
#include "ir/core/walk.h"
#include "ir/schedule/blockize.h"
#include "ir/schedule/facts.h"
#include "ir/tensorize/binding.h"
#include "ir/tensorize/shrink.h"

static const LsIntrin *find_intrinsic(LsCall *call) {
  LsArg *arg = ls_arg(call, "tensor_intrin");
  if (arg->kind == LS_ARG_INTRIN)
    return arg->intrin;
  if (arg->kind != LS_ARG_STRING) {
    ls_refuse(call, "schedule/bad-argument", NULL, NULL,
              "`tensor_intrin` of `tensorize` must be the name of an intrinsic");
    return NULL;
  }
  const LsIntrin *intrin = ls_intrin_builtin(call->arena, arg->string);
  if (intrin)
    *arg = (LsArg){.kind = LS_ARG_INTRIN, .intrin = intrin};
  else
    call->outcome.diag = ls_intrin_unknown(call->arena, arg->string, call->span);
  return intrin;
}

/* A guard that cuts through a tile keeps TVM from even forming it. To compare the rest all the
 * same, the tile is formed without the guard, which is then put around it. */
static const LsStmt *form_ragged_tile(LsCall *call, LsSite loop, gboolean keep_units) {
  LsArena *arena = call->arena;
  LsStmts blocks = ls_stmt_outer_blocks(arena, loop.stmt);
  if (blocks.len != 1 || !blocks.items[0]->block.predicate)
    return NULL;
  LsStmt whole = *blocks.items[0];
  whole.block.predicate = NULL;
  const LsStmt *root = ls_stmt_replace(arena, loop.func->root, whole.id, ls_stmt_new(arena, whole));
  LsCall trial = *call;
  const LsStmt *tile = ls_blockize_loop(
      &trial, ls_site_find(arena, ls_func_with_root(arena, loop.func, root), loop.stmt->id),
      keep_units);
  if (!tile)
    return NULL;
  LsStmt guarded = *tile;
  guarded.block.predicate = blocks.items[0]->block.predicate;
  return ls_stmt_new(arena, guarded);
}

/* The block around the tile, or NULL after a refusal. */
static const LsStmt *form_tile(LsCall *call, LsSite target, gboolean keep_units) {
  if (target.stmt->kind == LS_STMT_BLOCK)
    return target.stmt;
  const LsStmt *tile = ls_blockize_loop(call, target, keep_units);
  return tile ? tile : form_ragged_tile(call, target, keep_units);
}

static LsRegion window_of(const LsComparison *comparison, const LsBuffer *described) {
  const LsBufferPair *pair = ls_comparison_buffer(comparison, described);
  gboolean is_bound = pair && pair->ours && pair->window.len == pair->ours->shape.len;
  return is_bound ? (LsRegion){pair->ours, pair->window} : (LsRegion){0};
}

/* Only a parameter's strides and offsets are final; warn_of_layout() looks at the others. */
static void check_views(LsComparison *comparison, LsKnown known, const LsFunc *func,
                        const LsIntrin *intrin) {
  for (int i = 0; i < intrin->description->params.len; i++) {
    LsRegion window = window_of(comparison, intrin->description->params.items[i].buffer);
    if (!window.buffer)
      continue;
    LsComparison found = {0};
    ls_view_check(known, &found, intrin->implementation->params.items[i].buffer, window);
    LS_EACH (mismatch, found.mismatches)
      if (ls_mismatch_class(mismatch->kind)->aspect != LS_ASPECT_LAYOUT ||
          ls_func_has_param(func, window.buffer))
        ls_comparison_add(known.arena, comparison, *mismatch);
  }
}

static LsComparison *compare(LsArena *arena, LsSite target, const LsStmt *tile,
                             const LsIntrin *intrin, gboolean *fails_only_when_lowered) {
  LsComparison *comparison =
      ls_compare_tile(arena, intrin->name, tile, ls_intrin_root(intrin->description));
  *fails_only_when_lowered = FALSE;
  if (comparison->mismatches.len == 0) {
    check_views(comparison, ls_known_inside(ls_site_known(arena, target), tile), target.func,
                intrin);
    *fails_only_when_lowered = comparison->mismatches.len > 0;
  }
  return comparison;
}

LsComparison *ls_tensorize_compare(LsArena *arena, const LsProgram *program, LsId target,
                                   const LsIntrin *intrin) {
  LsCall call = {.arena = arena, .primitive = &ls_primitive_tensorize, .program = *program};
  LsSite site = ls_call_site(&call, target);
  const LsStmt *tile = site.stmt ? form_tile(&call, site, TRUE) : NULL;
  gboolean is_late;
  return tile ? compare(arena, site, tile, intrin, &is_late) : NULL;
}

static gboolean refuse_mismatch(LsCall *call, LsComparison *comparison, gboolean is_late) {
  const LsDiag *unformed = call->outcome.diag;
  call->outcome.diag = ls_comparison_diag(call->arena, comparison, call->span);
  if (unformed)
    call->outcome.diag->tvm_says = unformed->tvm_says;
  if (is_late)
    ls_refusal_note(call, "TVM accepts this call, and fails when it lowers the program");
  return FALSE;
}

/* @tile with the implementation for its body and the description for its meaning, both over views
 * of its buffers. NULL after a refusal. */
static const LsStmt *implant(LsCall *call, const LsStmt *tile, const LsComparison *comparison,
                             const LsIntrin *intrin) {
  LsArena *arena = call->arena;
  LsStmt fields = *tile;
  fields.block.matches = (LsMatches){0};
  LsSubst to_views = {0};
  for (int i = 0; i < intrin->description->params.len; i++) {
    const LsBuffer *described = intrin->description->params.items[i].buffer;
    LsRegion window = window_of(comparison, described);
    if (!window.buffer) {
      ls_refuse(call, "tensorize/bad-intrinsic", NULL, "Check failed: comparator.rhs_buffer_map_",
                "the description of `%s` neither reads nor writes its parameter `%s`", intrin->name,
                described->name);
      return NULL;
    }
    const LsBuffer *view =
        ls_view_renew(arena, intrin->implementation->params.items[i].buffer, &to_views);
    ls_subst_buffer(arena, &to_views, described, view);
    ls_list_push(arena, &fields.block.matches, (LsMatch){view, window});
  }
  const LsStmt *code = ls_stmt_clone(
      arena, ls_substitute_stmt(arena, &to_views, ls_intrin_root(intrin->implementation)));
  fields.body = code->body;
  ls_list_extend(arena, &fields.block.allocations, code->block.allocations);
  LS_EACH (annotation, code->block.annotations)
    fields.block.annotations =
        ls_annotations_with(arena, fields.block.annotations, annotation.key, annotation.value);
  fields.block.meaning =
      ls_stmt_clone(arena, ls_substitute_stmt(arena, &to_views, comparison->theirs->body));
  return ls_stmt_new(arena, fields);
}

static void warn(LsCall *call, const char *code, const char *message, const char *note) {
  ls_diag_note(call->arena, ls_call_warn(call, code, "%s", message), "%s", note);
}

static int alignment_of(const LsBuffer *buffer) {
  enum {
    DEFAULT_ALIGNMENT = 64
  };
  return buffer->align > 0 ? buffer->align : DEFAULT_ALIGNMENT;
}

static void warn_of_layout(LsCall *call, LsSite tile, const LsIntrin *intrin, int index) {
  LsArena *arena = call->arena;
  LsMatch match = tile.stmt->block.matches.items[index];
  if (alignment_of(match.source.buffer) % alignment_of(match.buffer) != 0)
    warn(call, "tensorize/offset",
         ls_format(arena, "`%s` is aligned to %d bytes, but the implementation's `%s` asks for %d",
                   match.source.buffer->name, alignment_of(match.source.buffer), match.buffer->name,
                   alignment_of(match.buffer)),
         "TVM only logs this when it lowers the program");
  gboolean is_final = ls_func_has_param(tile.func, match.source.buffer);
  LsRegion window = is_final ? match.source : ls_window_once_shrunk(arena, tile, match.source);
  if (!window.buffer)
    return;
  LsComparison found = {0};
  ls_view_check(ls_site_known(arena, tile), &found, match.buffer, window);
  LS_EACH (mismatch, found.mismatches)
    warn(call, ls_mismatch_class(mismatch->kind)->code, mismatch->message,
         "TVM will fail when it lowers the program, unless a later step shrinks that buffer");
  if (ls_view_overruns_rows(arena, intrin->implementation, index) &&
      !ls_window_is_contiguous(window))
    warn(call, "tensorize/stride",
         ls_format(arena, "`%s` loads all rows of `%s` at once, but in `%s` they lie apart",
                   intrin->name, match.buffer->name, window.buffer->name),
         "TVM never checks this; pack the tiles with `transform_layout` first");
}

static gboolean tensorize(LsCall *call) {
  LsSite target = ls_arg_site(call, "block_or_loop");
  ls_call_title(call, "tensorize %s", ls_stmt_name(target.stmt));
  const LsIntrin *intrin = find_intrinsic(call);
  if (!intrin || call->forced)
    return FALSE;
  ls_call_title(call, "tensorize %s with %s", ls_stmt_name(target.stmt), intrin->name);
  const LsStmt *tile = form_tile(call, target, ls_arg_int(call, "preserve_unit_iters"));
  if (!tile)
    return FALSE;
  gboolean is_late;
  LsComparison *comparison = compare(call->arena, target, tile, intrin, &is_late);
  if (comparison->mismatches.len > 0)
    return refuse_mismatch(call, comparison, is_late);
  const LsStmt *block = implant(call, tile, comparison, intrin);
  if (!block)
    return FALSE;

  LsStmts replaced = ls_stmt_outer_blocks(call->arena, tile->body);
  LS_EACH (inner, replaced)
    ls_call_link(call, inner->id, block->id);
  ls_call_replace(call, target, block);
  LsSite site = ls_call_site(call, block->id);
  for (int i = 0; i < block->block.matches.len; i++)
    warn_of_layout(call, site, intrin, i);
  LsSite scope = ls_site_scope(site);
  ls_facts_refresh(call->arena, &call->program, scope.stmt ? scope : site);
  return TRUE;
}

const LsPrimitive ls_primitive_tensorize = {
    .name = "tensorize",
    .trace_kind = "Tensorize",
    .summary = "Replace a tile by a hardware intrinsic that computes the same",
    .apply = tensorize,
    .params = {{"block_or_loop", LS_PARAM_BLOCK_OR_LOOP},
               {"tensor_intrin", LS_PARAM_ANY},
               {"preserve_unit_iters", LS_PARAM_BOOL, .optional = TRUE, .fallback = TRUE}},
};
