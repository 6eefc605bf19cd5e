/* TVM's checks of a TE schedule print no IR and name no line. What is known comes from the message,
 * and from any flat IR that is quoted with it, whose names give the stages away: a buffer is its
 * stage, `res.local` is a cache of `res`, and loops that end in `.outer` are its tiles. */
#include "ir/core/walk.h"
#include "ir/load/log/reading.h"

static const struct {
  const char *pattern, *code, *meaning;
} checks[] = {
    {"Output must be attached at root", "attach/output-not-root",
     "an output stage was attached inside another stage, but it must stay at the root"},
    {"Reductions are only allowed at the top level", "compute/nested-reduction",
     "a reduction stands inside a larger expression, or a reduction stage was inlined"},
    {"cannot find the producer .* along the loop nest", "attach/not-a-consumer",
     "a stage is attached inside a loop that does not hold all of its readers"},
    {"cannot find attach point|Cannot find the axis .* in parent's leaf_iter_vars",
     "attach/stale-axis", "a stage is attached at an axis that has since been split or fused"},
    {"Find loop in compute_at attach group", "attach/cycle",
     "stages are attached inside each other"},
    {"domain already inferred, cannot prove their extents", "attach/thread-extent",
     "one thread axis is bound to loops of different extents"},
    {"InferBound requires every leaf iter var's min equals 0", "attach/thread-offset",
     "a thread is bound to an axis whose inferred range does not start at 0"},
};

/* The innermost of the loops around all the stores to @buffer that are outer parts of splits. */
static const LsStmt *tile_loop_of(LsArena *arena, const LsFunc *func, const LsBuffer *buffer) {
  LsStmts stores = ls_stmt_collect(arena, func->root, LS_STMT_STORE);
  LsStmts loops = ls_stmt_collect(arena, func->root, LS_STMT_LOOP);
  const LsStmt *tile = NULL;
  LS_EACH (loop, loops) {
    gboolean holds_all = g_str_has_suffix(ls_stmt_name(loop), ".outer");
    LS_EACH (store, stores)
      holds_all &= store->store.buffer->data != buffer->data || ls_stmt_find(loop, store->id);
    tile = holds_all ? loop : tile;
  }
  return tile;
}

/* Finds the output that only copies a cache out, as `cache_write` leaves it. */
static void name_the_output(LsArena *arena, const LsFunc *func, LsDiag *diag) {
  LsStmts stores = ls_stmt_collect(arena, func->root, LS_STMT_STORE);
  LS_EACH (store, stores) {
    const LsExpr *value = store->store.value;
    LS_EACH (param, func->params) {
      if (!param.buffer || param.buffer->data != store->store.buffer->data ||
          value->kind != LS_EXPR_LOAD ||
          !g_str_has_prefix(value->buffer->name, ls_format(arena, "%s.", param.buffer->name)))
        continue;
      const char *output = param.buffer->name;
      const char *cache = value->buffer->name;
      diag->message = ls_format(arena, "`%s` is an output, so it stays at the root", output);
      ls_diag_label(arena, diag, store->id, "`%s` only copies `%s` out", output, cache);
      const LsStmt *tile = tile_loop_of(arena, func, value->buffer);
      if (tile)
        ls_diag_label(arena, diag, tile->id, "a tile loop of `%s`; it should be one of `%s`", cache,
                      output);
      ls_diag_note(arena, diag,
                   "turn the attach round: tile `%s`, and attach `%s` at its innermost tile loop. "
                   "Each tile is then copied out as it is finished, and `%s` shrinks to one tile",
                   output, cache, cache);
      return;
    }
  }
}

LsDiag *ls_log_stage_error(const LsLog *log, const LsModule *module) {
  LsSpan all = ls_source_whole(log->source);
  for (gsize i = 0; i < G_N_ELEMENTS(checks); i++) {
    LsSpan quoted = ls_log_find(all, checks[i].pattern);
    if (!quoted.source)
      continue;
    LsDiag *diag = ls_diag_new(log->arena, checks[i].code, quoted, "%s", checks[i].meaning);
    if (ls_log_find(all, "kGroupRoot \\(4 vs\\. 1\\)").source)
      ls_diag_note(log->arena, diag,
                   "in `(4 vs. 1)`, 4 is kScope, which `compute_at` sets, and 1 is kGroupRoot");
    if (module && module->funcs.len > 0 && ls_diag_is(diag, "attach/output-not-root"))
      name_the_output(log->arena, ls_list_last(module->funcs), diag);
    return diag;
  }
  return NULL;
}
