#include "ir/load/fix/block-script.h"

#include "ir/core/walk.h"
#include "ir/schedule/dataflow.h"

gboolean ls_schedule_call_of(LsProposal *proposal, LsScheduleCall *call) {
  const LsStep *step = proposal->step;
  if (!step || !step->primitive || step->parent < 0)
    return FALSE;
  const LsPyNode *node = ls_script_call(proposal, step->span);
  *call = (LsScheduleCall){proposal,
                           step,
                           node,
                           proposal->timeline->steps.items[step->parent]->program,
                           ls_script_text(proposal, ls_script_receiver(node)),
                           proposal->timeline->dialect};
  return call->program && call->schedule;
}

LsSite ls_schedule_call_site(const LsScheduleCall *call, LsId id) {
  return ls_program_site(call->proposal->arena, call->program, id);
}

static const char *spell_query(const LsScheduleCall *call, const char *query,
                               const char *argument) {
  return ls_script_method_call(call->proposal, call->schedule, query,
                               LS_LIST_OF(LsStrings, argument));
}

static gboolean has_namesake(LsArena *arena, LsSite block) {
  LsStmts blocks = ls_stmt_collect(arena, block.func->root, LS_STMT_BLOCK);
  LS_EACH (other, blocks)
    if (other != block.stmt && g_str_equal(other->block.name, block.stmt->block.name))
      return TRUE;
  return FALSE;
}

static const char *spell_child_query(const LsScheduleCall *call, const LsStmt *scope,
                                     const LsStmt *block) {
  LsArena *arena = call->proposal->arena;
  int position = ls_list_find(ls_child_blocks(arena, scope), block);
  const char *query = spell_query(call, "get_child_blocks", ls_spell_handle(call, scope));
  return query && position >= 0 ? ls_format(arena, "%s[%d]", query, position) : NULL;
}

static const char *spell_block_query(const LsScheduleCall *call, const LsStmt *block) {
  LsArena *arena = call->proposal->arena;
  LsSite site = ls_schedule_call_site(call, block->id);
  if (site.stmt && ls_site_scope(site).stmt && has_namesake(arena, site))
    return spell_child_query(call, ls_site_scope(site).stmt, site.stmt);
  const char *arguments = ls_script_string(call->proposal, block->block.name);
  if (call->program->module->funcs.len > 1 && site.stmt &&
      g_strcmp0(site.func->name, call->program->working_on) != 0)
    arguments = ls_format(arena, "%s, func_name=%s", arguments,
                          ls_script_string(call->proposal, site.func->name));
  gboolean is_new_api = call->dialect == LS_DIALECT_TIRX;
  return spell_query(call, is_new_api ? "get_sblock" : "get_block", arguments);
}

static const char *spell_loop_query(const LsScheduleCall *call, const LsStmt *loop) {
  LsArena *arena = call->proposal->arena;
  LsStmts blocks = ls_stmt_outer_blocks(arena, loop);
  if (blocks.len == 0)
    return NULL;
  const LsStmt *block = ls_list_last(blocks);
  LsStmts loops = ls_site_loops(arena, ls_schedule_call_site(call, block->id), NULL);
  const char *query = spell_query(call, "get_loops", ls_spell_handle(call, block));
  return query ? ls_format(arena, "%s[%d]", query, ls_list_find(loops, loop)) : NULL;
}

const char *ls_spell_handle(const LsScheduleCall *call, const LsStmt *stmt) {
  const char *name = ls_script_variable(call->step, stmt->id);
  if (name && !g_str_equal(name, "_"))
    return name;
  return stmt->kind == LS_STMT_BLOCK ? spell_block_query(call, stmt) : spell_loop_query(call, stmt);
}
