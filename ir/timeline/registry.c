#include "ir/timeline/registry.h"

#include "ir/schedule/call.h"
#include "ir/tensorize/tensorize.h"

static const LsPrimitive *const primitives[] = {
#define PRIMITIVE(name) &ls_primitive_##name,
#include "ir/schedule/registry.inc"
#undef PRIMITIVE
    &ls_primitive_tensorize,
};

const LsPrimitive *const *ls_primitives(int *count) {
  *count = G_N_ELEMENTS(primitives);
  return primitives;
}

const LsPrimitive *ls_primitive_find(const char *name) {
  if (g_str_equal(name, "get_sblock"))
    return &ls_primitive_get_block;
  for (gsize i = 0; i < G_N_ELEMENTS(primitives); i++)
    if (g_str_equal(primitives[i]->name, name))
      return primitives[i];
  return NULL;
}

const LsPrimitive *ls_primitive_find_trace_kind(const char *kind) {
  if (g_str_equal(kind, "GetSBlock"))
    return &ls_primitive_get_block;
  for (gsize i = 0; i < G_N_ELEMENTS(primitives); i++)
    if (g_strcmp0(primitives[i]->trace_kind, kind) == 0)
      return primitives[i];
  return NULL;
}

static const char *default_of(LsArena *arena, const LsParamSpec *param) {
  if (param->kind == LS_PARAM_BOOL)
    return param->fallback ? "True" : "False";
  if (param->kind == LS_PARAM_INT)
    return ls_format(arena, "%" G_GINT64_FORMAT, param->fallback);
  return "None";
}

const char *ls_primitive_signature(LsArena *arena, const LsPrimitive *primitive) {
  LsStrings params = {0};
  for (int i = 0; i < ls_primitive_n_params(primitive); i++) {
    const LsParamSpec *param = &primitive->params[i];
    const char *text = ls_format(arena, "%s%s", param->variadic ? "*" : "", param->name);
    if (param->optional)
      text = ls_format(arena, "%s=%s", text, default_of(arena, param));
    ls_list_push(arena, &params, text);
  }
  return ls_format(arena, "%s(%s)", primitive->name, ls_strings_join(arena, params, ", "));
}
