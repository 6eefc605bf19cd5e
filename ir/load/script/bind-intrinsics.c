#include "ir/load/script/bind-intrinsics.h"

#include "ir/load/script/script.h"
#include "ir/text/read.h"

#include <string.h>

static const LsPyType intrin_type;

static const LsIntrin *find_intrinsic(LsPy *py, const char *name) {
  return ls_intrin_find(ls_py_arena(py), ls_script_timeline(py)->intrinsics, name);
}

static LsPyValue intrin_register(LsPyCall *call) {
  LsPy *py = call->py;
  LsArena *arena = ls_py_arena(py);
  LsTimeline *timeline = ls_script_timeline(py);
  LsPyValue name, description, implementation, override;
  ls_py_bind(call, "name desc impl override?", &name, &description, &implementation, &override);
  LsIntrin intrin = {ls_py_to_text(py, name), ls_to_func(py, description),
                     ls_to_func(py, implementation), call->span};
  LsDiag *diag = ls_intrin_check(arena, &intrin);
  /* A built-in name is taken only if its module was imported, so it may be used again. */
  const LsIntrin *earlier = find_intrinsic(py, intrin.name);
  if (!diag && earlier && earlier->span.source && !(override.type && ls_py_truth(py, override))) {
    diag = ls_diag_new(arena, "tensorize/bad-intrinsic", call->span,
                       "`%s` has been registered already, at line %d", intrin.name,
                       ls_span_position(earlier->span).line);
    diag->tvm_says = "TensorIntrin has already been registered";
    ls_diag_note(arena, diag, "pass `override=True` to replace it");
  }
  if (diag)
    ls_py_throw(py, "ValueError", diag);
  ls_list_push(arena, &timeline->intrinsics, ls_arena_copy(arena, &intrin, sizeof intrin));
  return LS_PY_NONE;
}

static LsPyValue intrin_get(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue name, allow_missing;
  ls_py_bind(call, "name allow_missing?", &name, &allow_missing);
  const LsIntrin *intrin = find_intrinsic(py, ls_py_to_text(py, name));
  if (intrin)
    return ls_py_object(&intrin_type, intrin);
  if (allow_missing.type && ls_py_truth(py, allow_missing))
    return LS_PY_NONE;
  ls_py_throw(py, "ValueError",
              ls_intrin_unknown(ls_py_arena(py), ls_py_to_text(py, name), call->span));
}

static LsPyValue intrin_attribute(LsPy *py, LsPyValue self, const LsPyStr *name) {
  const LsIntrin *intrin = self.pointer;
  if (ls_py_str_is(name, "desc"))
    return ls_func_value(py, intrin->description);
  return ls_py_str_is(name, "impl") ? ls_func_value(py, intrin->implementation) : LS_PY_ABSENT;
}

static const LsPyNative intrin_statics[] = {
    LS_PY_NATIVE("register", intrin_register, 0), LS_PY_NATIVE("get", intrin_get, 0), {0}};

static const LsPyType intrin_type = {
    .name = "TensorIntrin", .statics = intrin_statics, .attribute = intrin_attribute};

/* "float16" is "f16" in the names, and "int8" is "s8". */
static const char *type_tag(LsPy *py, LsPyValue dtype) {
  const char *name = ls_py_to_text(py, dtype);
  return ls_format(ls_py_scratch(py), "%c%s", *name == 'i' ? 's' : 'f',
                   name + strcspn(name, G_CSET_DIGITS));
}

static const char *scope_tag(LsPy *py, LsPyValue scope) {
  return g_strdelimit((char *)ls_strdup(ls_py_scratch(py), ls_py_to_text(py, scope)), ".", '_');
}

static LsPyValue call_wmma_group(LsPyCall *call) {
  LsPy *py = call->py;
  LsArena *scratch = ls_py_scratch(py);
  LsPyValue load_scope, store_scope, input, output, transposes;
  ls_py_bind(call, "load_scope store_scope in_dtype out_dtype trans_b", &load_scope, &store_scope,
             &input, &output, &transposes);
  const char *in = type_tag(py, input), *out = type_tag(py, output);
  const char *trans = ls_py_truth(py, transposes) ? "_trans" : "";
  const char *from = scope_tag(py, load_scope);
  const char *const members[][2] = {
      {"init", ls_format(scratch, "wmma_fill_16x16x16_%s", out)},
      {"load_a", ls_format(scratch, "wmma_load_16x16x16_%s_a_%s", in, from)},
      {"load_b", ls_format(scratch, "wmma_load_16x16x16_%s_b%s_%s", in, trans, from)},
      {"compute", ls_format(scratch, "wmma_sync_16x16x16_%s%s%s%s", in, in, out, trans)},
      {"store", ls_format(scratch, "wmma_store_16x16x16_%s_%s", out, scope_tag(py, store_scope))},
  };
  LsPyValue group = ls_py_dict_new(py, &ls_py_dict_type);
  for (gsize i = 0; i < G_N_ELEMENTS(members); i++)
    ls_py_set_item(py, group, ls_py_str(py, members[i][0]), ls_py_str(py, members[i][1]));
  return group;
}

/* WMMA_LOAD_16x16x16_F16_A_DYN_INTRIN is "wmma_load_16x16x16_f16_a_shared_dyn". */
static const char *constant_for(LsArena *arena, const char *name) {
  static const char *const irregular[][2] = {
      {"dot_16x4_vnni", "VNNI_DOT_16x4_INTRIN"},
      {"dot_4x4_i8i8s32_sdot", "ARM_DOT_4x4_i8_SDOT_INTRIN"},
      {"dot_4x4_u8u8u32_udot", "ARM_DOT_4x4_u8_UDOT_INTRIN"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(irregular); i++)
    if (g_str_equal(irregular[i][0], name))
      return irregular[i][1];
  gboolean is_load = g_str_has_prefix(name, "wmma_load");
  g_auto(GStrv) words = g_strsplit(name, "_", -1);
  LsStrings kept = {0};
  for (int i = 0; words[i]; i++) {
    /* The shape, and the types of a product, stay in lower case. */
    gboolean is_lower = i == 2 || (i == 3 && g_str_has_prefix(name, "wmma_sync"));
    if (!is_load || !g_str_equal(words[i], "shared"))
      ls_list_push(arena, &kept,
                   is_lower ? words[i]
                            : ls_arena_adopt(arena, g_ascii_strup(words[i], -1), g_free));
  }
  return ls_format(arena, "%s_INTRIN", ls_strings_join(arena, kept, "_"));
}

static LsPyValue make_constant(LsPy *py, G_GNUC_UNUSED LsPyModule *module, const LsPyStr *name) {
  LsStrings names = g_str_has_suffix(name->text, "_INTRIN")
                        ? ls_intrin_builtin_names(ls_py_scratch(py))
                        : (LsStrings){0};
  LS_EACH (builtin, names)
    if (g_str_equal(constant_for(ls_py_scratch(py), builtin), name->text))
      return ls_py_str(py, builtin);
  return LS_PY_ABSENT;
}

void ls_bind_intrinsics(LsPy *py) {
  static const char *const homes[] = {"tvm.tir", "tvm.tir.function", "tvm.tirx", "tvm.s_tir"};
  static const char *const packages[] = {"tvm.tir.tensor_intrin", "tvm.s_tir.tensor_intrin"};
  static const char *const targets[] = {"cuda", "x86", "arm_cpu", "dot_product_common"};
  static const LsPyNative groups[] = {LS_PY_PURE("get_wmma_intrin_group", call_wmma_group, 0), {0}};
  for (gsize i = 0; i < G_N_ELEMENTS(homes); i++)
    ls_py_define_type(py, ls_py_module(py, homes[i]), "TensorIntrin", &intrin_type);
  for (gsize i = 0; i < G_N_ELEMENTS(packages); i++)
    for (gsize j = 0; j < G_N_ELEMENTS(targets); j++) {
      LsPyModule *module =
          ls_py_module(py, ls_format(ls_py_scratch(py), "%s.%s", packages[i], targets[j]));
      module->make_member = make_constant;
      ls_py_define_natives(py, module, groups);
    }
}
