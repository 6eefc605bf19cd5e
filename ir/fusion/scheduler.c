#include "ir/fusion/scheduler.h"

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
    ls_list_push(self->arena, &args, ls_loop_arg(loop));
  return ls_scheduler_apply(self, primitive, args);
}

LsIds ls_scheduler_split(LsScheduler *self, LsId loop, LsIntegers factors) {
  LsArgs args = {0};
  LS_EACH (factor, factors)
    ls_list_push(self->arena, &args, factor ? ls_int_arg(factor) : (LsArg){0});
  return ls_scheduler_split_by(self, loop, args);
}

LsIds ls_scheduler_split_by(LsScheduler *self, LsId loop, LsArgs factors) {
  LsArg result =
      LS_SCHEDULE(self, split, ls_loop_arg(loop), (LsArg){.kind = LS_ARG_LIST, .list = factors});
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
