#include "ir/verify/fault.h"

static const char *name_of(const LsBuffer *buffer) {
  return buffer ? buffer->name : NULL;
}

gboolean ls_faults_have(LsFaults faults, LsFaultKind kind, const LsBuffer *buffer) {
  LS_EACH (fault, faults)
    if (fault.kind == kind && g_strcmp0(name_of(fault.buffer), name_of(buffer)) == 0)
      return TRUE;
  return FALSE;
}

void ls_faults_add(LsArena *arena, LsFaults *faults, LsFault fault) {
  if (!ls_faults_have(*faults, fault.kind, fault.buffer))
    ls_list_push(arena, faults, fault);
}

int ls_faults_count(LsFaults faults, LsFaultKind kind) {
  int count = 0;
  LS_EACH (fault, faults)
    count += fault.kind == kind;
  return count;
}

/* Caching an access that is at fault makes a second fault of the first. */
static gboolean is_inherited(LsFaults before, LsFault fault) {
  LS_EACH (old, before) {
    if (old.kind == fault.kind && old.buffer && fault.buffer &&
        (g_str_has_prefix(fault.buffer->name, old.buffer->name) ||
         (old.first.block && fault.first.block && old.first.block->id == fault.first.block->id)))
      return TRUE;
  }
  return FALSE;
}

LsFaults ls_faults_introduced(LsArena *arena, LsFaults before, LsFaults after) {
  LsFaults introduced = {0};
  LS_EACH (fault, after)
    if (ls_faults_count(after, fault.kind) > ls_faults_count(before, fault.kind) &&
        !is_inherited(before, fault))
      ls_list_push(arena, &introduced, fault);
  return introduced;
}

gboolean ls_loop_owns(const LsPlain *plain, const LsStmt *loop, const LsBuffer *buffer) {
  if (ls_list_has(plain->params, buffer) || ls_loop_is_on_device(loop))
    return FALSE;
  LsUses inside = ls_stmt_count_uses(loop, buffer);
  LsUses all = ls_stmt_count_uses(plain->body, buffer);
  return inside.reads == all.reads && inside.writes == all.writes;
}
