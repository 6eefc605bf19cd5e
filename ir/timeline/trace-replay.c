#include "ir/timeline/trace-replay.h"

#include "ir/core/walk.h"

LsId ls_links_follow(LsLinks links, LsId id) {
  for (int i = links.len - 1; i >= 0; i--)
    if (links.items[i].from == id)
      return links.items[i].to;
  return id;
}

static gboolean is_handle(LsArg arg) {
  return (arg.kind == LS_ARG_LOOP || arg.kind == LS_ARG_BLOCK) && arg.id != LS_LOCATION_ROOT &&
         arg.id != LS_LOCATION_INLINE;
}

/* A block that a script names was never returned by a call, so it is found by that name again. */
static LsId find_again(LsTraceReplay *replay, const LsInstruction *instruction, LsId id,
                       LsSpan span) {
  LsId now = ls_links_follow(replay->links, id);
  const LsFunc *func;
  const LsStmt *recorded = ls_program_find(replay->program, now, NULL)
                               ? NULL
                               : ls_program_find(instruction->before, id, &func);
  if (!recorded)
    return now;
  const LsStmt *root = ls_module_find(replay->program->module, func->name)->root;
  LsStmts blocks = ls_stmt_collect(replay->arena, root, LS_STMT_BLOCK);
  LS_EACH (block, blocks)
    if (recorded->kind == LS_STMT_BLOCK && g_str_equal(block->block.name, recorded->block.name))
      return block->id;
  replay->refusal = ls_diag_new(replay->arena, "schedule/stale-handle", span,
                                "with these factors, there is no `%s` for `%s` to work on",
                                ls_stmt_name(recorded), instruction->primitive->name);
  return now;
}

static LsArg translate(LsTraceReplay *replay, const LsInstruction *instruction, LsArg arg,
                       LsSpan span) {
  if (is_handle(arg))
    arg.id = find_again(replay, instruction, arg.id, span);
  if (arg.kind != LS_ARG_LIST)
    return arg;
  arg.list = ls_list_copy(replay->arena, arg.list);
  for (int i = 0; i < arg.list.len; i++)
    arg.list.items[i] = translate(replay, instruction, arg.list.items[i], span);
  return arg;
}

static const char *name_in(const LsProgram *program, LsArg handle) {
  const LsStmt *stmt = is_handle(handle) ? ls_program_find(program, handle.id, NULL) : NULL;
  return stmt ? ls_stmt_name(stmt) : NULL;
}

/* Lists of different lengths come of loops of one iteration, which `compute_at` leaves out. */
static void link_results(LsTraceReplay *replay, const LsInstruction *instruction, LsArg recorded,
                         LsArg now) {
  if (is_handle(recorded) && now.kind == recorded.kind &&
      ls_links_follow(replay->links, recorded.id) != now.id)
    ls_list_push(replay->arena, &replay->links, (LsLink){recorded.id, now.id});
  if (recorded.kind != LS_ARG_LIST || now.kind != LS_ARG_LIST)
    return;
  for (int i = 0; i < recorded.list.len; i++) {
    LsArg item = recorded.list.items[i];
    if (recorded.list.len == now.list.len) {
      link_results(replay, instruction, item, now.list.items[i]);
      continue;
    }
    const char *name = name_in(instruction->before, item);
    LS_EACH (other, now.list)
      if (name && g_strcmp0(name, name_in(replay->program, other)) == 0)
        link_results(replay, instruction, item, other);
  }
}

gboolean ls_trace_replay(LsTraceReplay *replay, const LsInstruction *instruction, LsArgs args,
                         LsSpan span) {
  const LsPrimitive *primitive = instruction->primitive;
  LsKeywords keywords = {0};
  LsArgs positional = {0};
  for (int i = 0; i < args.len; i++) {
    LsArg arg = translate(replay, instruction, args.items[i], span);
    if (primitive->params[i].variadic)
      positional = arg.list;
    else
      ls_list_push(replay->arena, &keywords, (LsKeyword){primitive->params[i].name, arg});
  }
  if (replay->refusal)
    return FALSE;
  LsOutcome outcome =
      ls_primitive_apply(replay->arena, primitive, replay->program, positional, keywords, span);
  if (!outcome.program) {
    replay->refusal = outcome.diag;
    return FALSE;
  }
  replay->program = outcome.program;
  link_results(replay, instruction, instruction->result, outcome.result);
  return TRUE;
}
