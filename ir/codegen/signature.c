#include "ir/codegen/signature.h"

#include "ir/core/walk.h"

LsParams ls_c_signature(LsArena *arena, const LsFunc *func) {
  LsExprs scalars = {0};
  LS_EACH (param, func->params)
    if (!param.buffer)
      ls_list_push(arena, &scalars, param.var);
  int n_declared = scalars.len;
  LS_EACH (param, func->params) {
    if (!param.buffer)
      continue;
    LS_EACH (extent, param.buffer->shape)
      ls_expr_collect(arena, extent, LS_EXPR_VAR, &scalars);
    LS_EACH (stride, param.buffer->strides)
      ls_expr_collect(arena, stride, LS_EXPR_VAR, &scalars);
    ls_expr_collect(arena, param.buffer->elem_offset, LS_EXPR_VAR, &scalars);
  }
  LsParams params = func->params;
  for (int i = n_declared; i < scalars.len; i++)
    ls_list_push(arena, &params, (LsParam){.var = scalars.items[i]});
  return params;
}

int ls_host_vector_bytes(void) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2"))
    return __builtin_cpu_supports("avx512f") ? 64 : 32;
#endif
  return 16;
}
