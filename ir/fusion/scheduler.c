#include "ir/fusion/scheduler.h"

#include "ir/core/rewrite.h"
#include "ir/core/substitute.h"
#include "ir/core/walk.h"

LsScheduler ls_scheduler_start(LsArena *arena, const LsFunc *func) {
  const LsModule *module = ls_module_new(arena, (LsModule){.funcs = LS_LIST_OF(LsFuncs, func)});
  return (LsScheduler){arena, ls_program_new(arena, module, 0)};
}

const LsFunc *ls_scheduler_func(const LsScheduler *self) {
  return self->program->module->funcs.items[0];
}

LsArg ls_scheduler_apply(LsScheduler *self, const LsPrimitive *primitive, LsArgs args) {
  if (self->refusal)
    return (LsArg){0};
  LsOutcome outcome =
      ls_primitive_apply(self->arena, primitive, self->program, args, (LsKeywords){0}, (LsSpan){0});
  if (!outcome.program) {
    self->refusal = outcome.diag;
    return (LsArg){0};
  }
  self->program = outcome.program;
  ls_list_push(self->arena, &self->calls, outcome.title);
  ls_list_extend(self->arena, &self->links, outcome.links);
  return outcome.result;
}

LsArg ls_scheduler_apply_to_loops(LsScheduler *self, const LsPrimitive *primitive, LsIds loops) {
  LsArgs args = {0};
  LS_EACH (loop, loops)
    ls_list_push(self->arena, &args, ls_arg_of_loop(loop));
  return ls_scheduler_apply(self, primitive, args);
}

/* @nest with its first loops named after @models. */
static const LsStmt *named_after(LsArena *arena, const LsStmt *nest, LsStmts models) {
  if (models.len == 0)
    return nest;
  const LsVar *var = nest->loop.var;
  LsStmt fields = *nest;
  fields.loop.var = ls_var(arena, ls_stmt_name(models.items[0]), var->type);
  LsSubst subst = {0};
  ls_subst_var(arena, &subst, var, fields.loop.var);
  fields.body = named_after(arena, ls_substitute_stmt(arena, &subst, nest->body),
                            ls_list_slice(models, 1, models.len));
  return ls_stmt_new(arena, fields);
}

void ls_scheduler_merge(LsScheduler *self, LsIds loops) {
  LsArena *arena = self->arena;
  const LsProgram *before = self->program;
  LsStmts first = ls_stmt_path(arena, ls_scheduler_func(self)->root, loops.items[0]);
  LsId last = ls_scheduler_apply_to_loops(self, &ls_primitive_merge, loops).id;
  if (self->refusal)
    return;
  const LsFunc *func = ls_scheduler_func(self);
  LsStmts path = ls_stmt_path(arena, func->root, last);
  int top = path.len - 1;
  while (path.items[top - 1]->kind == LS_STMT_LOOP &&
         !ls_program_find(before, path.items[top - 1]->id, NULL))
    top--;
  const LsStmt *nest = path.items[top];
  LsStmts models = ls_list_slice(first, first.len - (path.len - top), first.len);
  const LsStmt *root =
      ls_stmt_replace(arena, func->root, nest->id, named_after(arena, nest, models));
  LsProgram *program = ls_arena_copy(arena, self->program, sizeof *program);
  program->module =
      ls_module_with_func(arena, program->module, ls_func_with_root(arena, func, root));
  self->program = program;
}

LsIds ls_scheduler_split(LsScheduler *self, LsId loop, LsIntegers factors) {
  LsArgs args = {0};
  LS_EACH (factor, factors)
    ls_list_push(self->arena, &args, factor ? ls_arg_of_int(factor) : (LsArg){0});
  return ls_scheduler_split_by(self, loop, args);
}

LsIds ls_scheduler_split_by(LsScheduler *self, LsId loop, LsArgs factors) {
  LsArg result = LS_SCHEDULE(self, split, ls_arg_of_loop(loop), ls_arg_of_list(factors));
  LsIds parts = {0};
  for (int i = 0; i < factors.len; i++)
    ls_list_push(self->arena, &parts, self->refusal ? loop : result.list.items[i].id);
  return parts;
}

void ls_scheduler_reorder(LsScheduler *self, LsId block, LsIds order) {
  LsIds loops = ls_scheduler_loops(self, block);
  for (int i = 0; i < MIN(order.len, loops.len); i++) {
    if (order.items[i] != loops.items[i]) {
      ls_scheduler_apply_to_loops(self, &ls_primitive_reorder, order);
      return;
    }
  }
}

LsIds ls_scheduler_loops(const LsScheduler *self, LsId block) {
  LsStmts path = ls_stmt_path(self->arena, ls_scheduler_func(self)->root, block);
  LsIds loops = {0};
  LS_EACH (stmt, path)
    if (stmt->kind == LS_STMT_LOOP)
      ls_list_push(self->arena, &loops, stmt->id);
  return loops;
}

LsLinks ls_scheduler_links(const LsScheduler *self, const LsFunc *before) {
  LsLinks chains = {0}, links = {0};
  LS_EACH (link, self->links) {
    LsLinks earlier = chains;
    LS_EACH (chain, earlier)
      if (chain.to == link.from)
        ls_list_push(self->arena, &chains, (LsLink){chain.from, link.to});
    if (ls_stmt_find(before->root, link.from))
      ls_list_push(self->arena, &chains, link);
  }
  LS_EACH (chain, chains) {
    gboolean is_new = ls_stmt_find(ls_scheduler_func(self)->root, chain.to) != NULL;
    LS_EACH (link, links)
      is_new &= link.from != chain.from || link.to != chain.to;
    if (is_new)
      ls_list_push(self->arena, &links, chain);
  }
  return links;
}
