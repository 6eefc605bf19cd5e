#include "ir/schedule/program.h"

#include "ir/core/walk.h"
#include "ir/schedule/facts.h"

const LsProgram *ls_program_new(LsArena *arena, const LsModule *module, guint64 seed) {
  LsProgram *program = ls_new(arena, LsProgram);
  *program = (LsProgram){.module = module, .random_state = seed};
  LS_EACH (func, module->funcs) {
    /* Gathered a function at a time, so that a large module costs no more than its parts. */
    LsProgram part = {0};
    ls_facts_refresh(arena, &part, ls_site_find(arena, func, func->root->id));
    ls_list_extend(arena, &program->facts, part.facts);
  }
  return program;
}

const LsStmt *ls_program_find(const LsProgram *program, LsId id, const LsFunc **func) {
  return ls_module_find_stmt(program->module, id, func);
}

LsSite ls_program_site(LsArena *arena, const LsProgram *program, LsId id) {
  const LsFunc *func;
  return ls_program_find(program, id, &func) ? ls_site_find(arena, func, id) : (LsSite){0};
}
