/* Runs one call: binds it, applies it, and keeps the books on what it made and did away with. */
#include "ir/schedule/primitive.h"

#include "ir/core/fence.h"
#include "ir/core/rewrite.h"
#include "ir/core/walk.h"
#include "ir/schedule/arguments.h"

typedef struct {
  LsCall *call;
  GHashTable *kept;
} Retirement;

static gboolean note_kept(const LsStmt *stmt, void *kept) {
  if (ls_stmt_name(stmt))
    g_hash_table_insert(kept, GUINT_TO_POINTER(stmt->id), (void *)stmt);
  return TRUE;
}

/* A renamed block is retired too: its handle still works, but its old name finds nothing. */
static gboolean retire_if_gone(const LsStmt *stmt, void *data) {
  Retirement *retirement = data;
  LsCall *call = retirement->call;
  const LsStmt *now = g_hash_table_lookup(retirement->kept, GUINT_TO_POINTER(stmt->id));
  if (!ls_stmt_name(stmt) || (now && g_str_equal(ls_stmt_name(now), ls_stmt_name(stmt))))
    return now != stmt;
  LsRetired gone = {call->program.retired, stmt, call->outcome.title, call->span, {0}};
  LS_EACH (link, call->outcome.links)
    if (link.from == stmt->id)
      ls_list_push(call->arena, &gone.successors, link.to);
  call->program.retired = ls_arena_copy(call->arena, &gone, sizeof gone);
  return TRUE;
}

typedef struct {
  LsRewriter base;
  LsId first_new;
  LsSpan span;
} Stamper;

static const LsStmt *stamp(LsRewriter *rewriter, const LsStmt *stmt) {
  const Stamper *self = (Stamper *)rewriter;
  stmt = ls_rewrite_children(rewriter, stmt);
  if (!stmt || stmt->span.source || stmt->id < self->first_new || !ls_stmt_name(stmt))
    return stmt;
  LsStmt fields = *stmt;
  fields.span = self->span;
  return ls_stmt_new(rewriter->arena, fields);
}

static void keep_books(LsCall *call, const LsModule *before, LsId first_new) {
  for (int i = 0; i < before->funcs.len; i++) {
    const LsFunc *func = call->program.module->funcs.items[i];
    if (func == before->funcs.items[i])
      continue;
    g_autoptr(GHashTable) kept = g_hash_table_new(NULL, NULL);
    ls_stmt_walk(func->root, note_kept, kept);
    ls_stmt_walk(before->funcs.items[i]->root, retire_if_gone, &(Retirement){call, kept});

    Stamper stamper = {{.arena = call->arena, .stmt = stamp}, first_new, call->span};
    const LsStmt *root = ls_rewrite_stmt(&stamper.base, func->root);
    ls_call_set_func(call, ls_func_with_root(call->arena, func, root));
  }
}

typedef struct {
  LsCall *call;
  gboolean succeeded;
} Attempt;

static void attempt(void *data) {
  Attempt *self = data;
  LsCall *call = self->call;
  const LsModule *before = call->program.module;
  LsId first_new = ls_id_new();
  if (!call->primitive->apply(call))
    return;
  if (!call->forced)
    keep_books(call, before, first_new);
  self->succeeded = TRUE;
}

static gboolean apply_within_limits(LsCall *call) {
  Attempt tried = {call, FALSE};
  const char *excess = ls_fence_run(call->arena, attempt, &tried);
  if (excess)
    ls_refuse(call, "input/too-large", NULL, NULL, "`%s` %s", call->primitive->name, excess);
  return tried.succeeded;
}

int ls_primitive_n_params(const LsPrimitive *primitive) {
  int count = 0;
  while (count < LS_MAX_PARAMS && primitive->params[count].name)
    count++;
  return count;
}

LsOutcome ls_primitive_apply(LsArena *arena, const LsPrimitive *primitive, const LsProgram *program,
                             LsArgs positional, LsKeywords keywords, LsSpan span) {
  LsCall call = {.arena = arena, .primitive = primitive, .span = span, .program = *program};
  call.outcome.title = primitive->name;
  if (!ls_bind_arguments(&call, positional, keywords))
    return call.outcome;

  LsCall retry = call;
  if (apply_within_limits(&call)) {
    call.outcome.program = ls_arena_copy(arena, &call.program, sizeof call.program);
    return call.outcome;
  }
  retry.forced = TRUE;
  if (primitive->role == LS_ROLE_TRANSFORM && !ls_diag_is(call.outcome.diag, "input/too-large") &&
      apply_within_limits(&retry))
    call.outcome.forced = retry.program.module;
  return call.outcome;
}
