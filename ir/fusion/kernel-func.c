#include "ir/fusion/kernel-func.h"

#include "ir/codegen/signature.h"
#include "ir/core/walk.h"

static gboolean shapes_use(LsBuffers buffers, const LsVar *var) {
  LS_EACH (buffer, buffers)
    if (ls_exprs_use(buffer->shape, var) || ls_exprs_use(buffer->strides, var) ||
        ls_expr_uses(buffer->elem_offset, var))
      return TRUE;
  return FALSE;
}

static void add_buffers(LsArena *arena, LsBuffers *all, LsBuffers more, LsBuffers excepted) {
  LS_EACH (buffer, more)
    if (!ls_list_has(*all, buffer) && !ls_list_has(excepted, buffer))
      ls_list_push(arena, all, buffer);
}

const LsFunc *ls_kernel_func(LsArena *arena, const LsFunc *whole, const char *name,
                             LsOperators operators) {
  LsBuffers own = {0}, written = {0}, passed = {0};
  LsStmts nests = {0};
  LS_EACH (op, operators) {
    if (!ls_operator_is_output(op, operators))
      ls_list_extend(arena, &own, op->writes);
    ls_list_extend(arena, &written, op->writes);
    ls_list_push(arena, &nests, op->nest);
  }
  LS_EACH (op, operators)
    add_buffers(arena, &passed, op->reads, written);
  add_buffers(arena, &passed, written, own);

  LsFunc func = {.name = name,
                 .attrs = ls_annotations_with(arena, whole->attrs, "global_symbol", NULL)};
  func.root = ls_block(arena, (LsBlock){.name = "root", .allocations = own}, ls_seq(arena, nests));
  LS_EACH (buffer, passed)
    ls_list_push(arena, &func.params, (LsParam){ls_var(arena, buffer->name, LS_HANDLE), buffer});
  LsParams signature = ls_c_signature(arena, whole);
  LS_EACH (param, signature)
    if (!param.buffer && !shapes_use(passed, param.var) &&
        (ls_stmt_uses(func.root, param.var) || shapes_use(own, param.var)))
      ls_list_push(arena, &func.params, param);
  return ls_func_new(arena, func);
}

const LsStmt *ls_kernel_block(LsArena *arena, const LsFunc *kernel, LsOperators operators,
                              LsId id) {
  LsBlock block = {.name = kernel->name, .allocations = kernel->root->block.allocations};
  LS_EACH (param, kernel->params) {
    if (!param.buffer)
      continue;
    gboolean is_written = FALSE;
    LS_EACH (op, operators)
      is_written |= ls_list_has(op->writes, param.buffer);
    ls_list_push(arena, is_written ? &block.writes : &block.reads,
                 ls_region_whole(arena, param.buffer));
  }
  return ls_stmt_new(arena,
                     (LsStmt){LS_STMT_BLOCK, id, .body = kernel->root->body, .block = block});
}
