#include "ir/codegen/write/shortcuts.h"

/* What glibc's libmvec has, which -lm brings in, and since which release 2.N. */
static const struct {
  const char *name;
  int arity, since;
} vector_functions[] = {
    {"cos", 1, 22}, {"exp", 1, 22},  {"log", 1, 22},   {"pow", 2, 22},  {"sin", 1, 22},
    {"erf", 1, 35}, {"exp2", 1, 35}, {"log1p", 1, 35}, {"log2", 1, 35}, {"tanh", 1, 35},
};

/* The x86-64 vector ABI names a function after the registers that it takes. */
static const struct {
  int bits;
  char letter;
  const char *macro;
} registers[] = {{128, 'b', "__SSE2__"}, {256, 'd', "__AVX2__"}, {512, 'e', "__AVX512F__"}};

const char *ls_c_library_shortcut(LsWriter *writer, const char *name, LsType type) {
  LsArena *arena = writer->arena;
  gsize f = 0, r = 0;
  while (f < G_N_ELEMENTS(vector_functions) && !g_str_equal(vector_functions[f].name, name))
    f++;
  while (r < G_N_ELEMENTS(registers) && registers[r].bits != type.bits * type.lanes)
    r++;
  if (f == G_N_ELEMENTS(vector_functions) || r == G_N_ELEMENTS(registers) ||
      type.kind != LS_TYPE_FLOAT || type.bits < 32)
    return "";
  gboolean is_binary = vector_functions[f].arity == 2;
  const char *vector = ls_c_type(writer, type);
  const char *symbol = ls_format(arena, "_ZGV%cN%d%s_%s%s", registers[r].letter, type.lanes,
                                 is_binary ? "vv" : "v", name, type.bits == 32 ? "f" : "");
  return ls_format(
      arena,
      "#if defined __x86_64__ && defined %s && __GLIBC__ == 2 && __GLIBC_MINOR__ >= %d\n"
      "  extern %s %s(%s) __attribute__((const));\n"
      "  return %s(%s);\n"
      "#endif\n",
      registers[r].macro, vector_functions[f].since, vector, symbol,
      is_binary ? ls_format(arena, "%s, %s", vector, vector) : vector, symbol,
      is_binary ? "a, b" : "a");
}

/* As assembly, since including <immintrin.h> would double the time of a build. */
const char *ls_c_half_shortcut(LsWriter *writer, LsType to, LsType from) {
  gboolean widens = from.bits == 16 && to.bits == 32, narrows = from.bits == 32 && to.bits == 16;
  if (to.kind != LS_TYPE_FLOAT || from.kind != LS_TYPE_FLOAT || !(widens || narrows) ||
      (to.lanes != 8 && to.lanes != 16))
    return "";
  char constraint = to.lanes == 16 ? 'v' : 'x';
  return ls_format(writer->arena,
                   "#ifdef %s\n"
                   "  %s converted;\n"
                   "  __asm__(\"%s %%1, %%0\" : \"=%c\"(converted) : \"%c\"(a));\n"
                   "  return converted;\n"
                   "#endif\n",
                   to.lanes == 16 ? "__AVX512F__" : "__F16C__", ls_c_type(writer, to),
                   widens ? "vcvtph2ps" : "vcvtps2ph $0,", constraint, constraint);
}
