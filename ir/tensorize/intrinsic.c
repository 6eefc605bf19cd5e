#include "ir/tensorize/intrinsic.h"

static LsDiag *check_params(LsArena *arena, const LsIntrin *intrin, const LsFunc *func) {
  LS_EACH (param, func->params) {
    if (param.buffer)
      continue;
    LsDiag *diag = ls_diag_new(arena, "tensorize/bad-intrinsic", intrin->span,
                               "parameter `%s` of `%s` is no buffer", param.var->name, func->name);
    diag->tvm_says = "Parameters of the description of the tensor intrinsic should be handle only";
    return diag;
  }
  return NULL;
}

LsDiag *ls_intrin_check(LsArena *arena, const LsIntrin *intrin) {
  const LsFunc *description = intrin->description, *implementation = intrin->implementation;
  if (description->params.len != implementation->params.len) {
    LsDiag *diag =
        ls_diag_new(arena, "tensorize/bad-intrinsic", intrin->span,
                    "`%s` takes %d parameters, but `%s` takes %d", description->name,
                    description->params.len, implementation->name, implementation->params.len);
    diag->tvm_says = "The number of parameters of the description and the implementation of the "
                     "tensor intrinsic doesn't match";
    return diag;
  }
  LsDiag *diag = check_params(arena, intrin, description);
  return diag ? diag : check_params(arena, intrin, implementation);
}

const LsStmt *ls_intrin_root(const LsFunc *func) {
  const LsStmt *root = func->root;
  gboolean is_implied = root->block.reads.len == 0 && root->block.writes.len == 0 &&
                        root->body->kind == LS_STMT_BLOCK && root->body->block.axes.len == 0;
  return is_implied ? root->body : root;
}

const LsIntrin *ls_intrin_find(LsArena *arena, LsIntrins registered, const char *name) {
  for (int i = registered.len - 1; i >= 0; i--)
    if (g_str_equal(registered.items[i]->name, name))
      return registered.items[i];
  return ls_intrin_builtin(arena, name);
}

LsDiag *ls_intrin_unknown(LsArena *arena, const char *name, LsSpan span) {
  LsDiag *diag =
      ls_diag_new(arena, "tensorize/unknown-intrinsic", span,
                  "no intrinsic called `%s` has been registered, and none is built in", name);
  diag->tvm_says = "TensorIntrin is not registered";
  return diag;
}
