#include "ir/codegen/write/names.h"

#include "ir/codegen/functions.h"

#include <string.h>

#define MAX_NAME_LENGTH 120

static const char keywords[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl"
    " concept const const_cast consteval constexpr constinit continue co_await co_return co_yield"
    " decltype default delete do double dynamic_cast else enum explicit export extern false float"
    " for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator"
    " or or_eq private protected public register reinterpret_cast requires restrict return short"
    " signed sizeof static static_assert static_cast struct switch template this thread_local throw"
    " true try typedef typeid typename typeof typeof_unqual union unsigned using virtual void"
    " volatile while xor xor_eq ";

/* What the generated code calls, and the macros in lower case that its headers may define. */
static const char library_names[] =
    " allocate assert blockIdx check dim3 errno free i386 linux math_errhandling shared_pool stderr"
    " stdin stdout stop threadIdx uint2 uint4 unix ";

static const char *const library_prefixes[] = {
    "cuda", "CUDA", "M_", "L_", "P_tmpdir", "HUGE_VAL",
};

static gboolean is_listed(const char *list, const char *word) {
  g_autofree char *spaced = g_strconcat(" ", word, " ", NULL);
  return strstr(list, spaced) != NULL;
}

static gboolean is_math_function(const char *name) {
  g_autofree char *stem = g_strndup(name, strlen(name) - g_str_has_suffix(name, "f"));
  return ls_c_function_find(name) || ls_c_function_find(stem);
}

/* Such as NULL and INT32_MAX. `A` and `B_1` are left to the user. */
static gboolean looks_like_macro(const char *name) {
  int capitals = 0;
  for (const char *c = name; *c; c++) {
    if (g_ascii_islower(*c))
      return FALSE;
    capitals += g_ascii_isupper(*c);
  }
  return capitals >= 3;
}

/* Types and helpers end in the tag of a type: `f16`, `f32x8`, `max_i32`. A bare `i1` is a loop. */
static gboolean ends_in_type_tag(const char *name) {
  const char *last_word = strrchr(name, '_');
  const char *tag = last_word ? last_word + 1 : name;
  gboolean is_bare_integer = !last_word && !strchr(tag, 'x') && strchr("iu", tag[0]);
  return !is_bare_integer &&
         g_regex_match_simple("^((bf|f|i|u)(8|16|32|64)|[iu][124]|bool|e4m3|e5m2)(x[0-9]+)?$", tag,
                              0, 0);
}

static gboolean is_reserved(const char *name) {
  for (gsize i = 0; i < G_N_ELEMENTS(library_prefixes); i++)
    if (g_str_has_prefix(name, library_prefixes[i]))
      return TRUE;
  return is_listed(keywords, name) || is_listed(library_names, name) || is_math_function(name) ||
         looks_like_macro(name) || g_str_has_suffix(name, "_t") || ends_in_type_tag(name);
}

static const char *plain_word(LsArena *arena, const char *name) {
  g_autofree char *word = g_strndup(name, MAX_NAME_LENGTH);
  g_strcanon(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
  return ls_strdup(arena, word);
}

const char *ls_c_identifier(LsArena *arena, const char *name) {
  const char *word = plain_word(arena, name);
  if (!g_ascii_isalpha(word[0]) || g_str_has_prefix(word, "run_"))
    word = ls_format(arena, "v%s", word);
  return is_reserved(word) ? ls_format(arena, "%s_", word) : word;
}

const char *ls_c_numbered_identifier(LsArena *arena, const char *stem, int number) {
  /* The stem gives way, or the number would be cut off a long one. */
  int room = MAX_NAME_LENGTH - (int)strlen("_2147483647");
  return ls_c_identifier(arena, ls_format(arena, "%.*s_%d", room, stem, number));
}

const char *ls_c_function_name(LsArena *arena, const LsModule *module, const LsFunc *func) {
  const char *word = plain_word(arena, func->name);
  if (g_str_equal(word, func->name) && !strstr(word, "_kernel"))
    return ls_format(arena, "run_%s", word);
  /* No name in a module starts with a digit, so these meet none of the above. */
  int position = ls_list_find(module->funcs, ls_module_find(module, func->name));
  return ls_format(arena, "run_%d_%s", position, word);
}

const char *ls_c_string(LsArena *arena, const char *text) {
  g_autoptr(GString) literal = g_string_new("\"");
  for (const char *c = text; *c; c++) {
    if (g_ascii_isprint(*c) && !strchr("\"\\?", *c))
      g_string_append_c(literal, *c);
    else
      g_string_append_printf(literal, "\\%03o", (guchar)*c);
  }
  return ls_format(arena, "%s\"", literal->str);
}
