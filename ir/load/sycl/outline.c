#include "ir/load/sycl/outline.h"

#define NOT_FUNCTIONS "if for while switch catch return sizeof noexcept decltype"

/* The opening brace of the function whose parameters open at @open, or -1. */
static int find_body(LsCppTokens tokens, int open) {
  int at = ls_cpp_next(tokens, open);
  while (ls_cpp_in(tokens, at, "const noexcept override final try"))
    at++;
  if (!ls_cpp_in(tokens, at, "-> :"))
    return ls_cpp_is(tokens, at, "{") ? at : -1;
  /* Among a constructor's initialisers, a brace after a name is not yet the body. */
  gboolean has_initialisers = ls_cpp_is(tokens, at, ":");
  for (; at < tokens.len && !ls_cpp_is(tokens, at, ";"); at = ls_cpp_next(tokens, at))
    if (ls_cpp_is(tokens, at, "{") &&
        !(has_initialisers && tokens.items[at - 1].kind == LS_CPP_NAME))
      return at;
  return -1;
}

LsCppOutline ls_cpp_outline(LsArena *arena, LsCppTokens tokens) {
  LsCppOutline outline = {.tokens = tokens};
  LsStrings prototypes = {0};
  int class_end = 0;
  gboolean awaits_class = FALSE;
  for (int at = 0; at < tokens.len; at++) {
    const LsCppToken *token = &tokens.items[at];
    if (awaits_class && ls_cpp_is(tokens, at, "{"))
      class_end = MAX(class_end, token->match);
    if (ls_cpp_in(tokens, at, "class struct { ; ("))
      awaits_class = token->kind == LS_CPP_NAME;
    if (token->kind != LS_CPP_NAME || ls_cpp_in(tokens, at, NOT_FUNCTIONS))
      continue;
    if (at > class_end && ls_cpp_in(tokens, at + 1, "; = , ["))
      ls_list_push(arena, &outline.globals, token->text);
    if (!ls_cpp_is(tokens, at + 1, "("))
      continue;

    LsCppFunction function = {token->text, -1, at + 1, find_body(tokens, at + 1), .end = 0};
    if (function.body < 0) {
      ls_list_push(arena, &prototypes, token->text);
      at = ls_cpp_next(tokens, at + 1) - 1;
      continue;
    }
    function.end = tokens.items[function.body].match;
    function.is_method = at < class_end || ls_cpp_is(tokens, at - 1, "::");
    function.is_declared_apart = ls_strings_contain(prototypes, function.name);
    ls_list_push(arena, &outline.functions, ls_arena_copy(arena, &function, sizeof function));
    at = function.end;
  }
  return outline;
}

static LsCppRanges params_of(LsArena *arena, LsCppTokens tokens, const LsCppFunction *function) {
  if (function->params < 0 || (ls_cpp_is(tokens, function->params + 1, "void") &&
                               ls_cpp_is(tokens, function->params + 2, ")")))
    return (LsCppRanges){0};
  return ls_cpp_split(arena, tokens, ls_cpp_inside(tokens, function->params));
}

static gboolean accepts(LsArena *arena, LsCppTokens tokens, const LsCppFunction *function,
                        int n_args) {
  LsCppRanges params = params_of(arena, tokens, function);
  if (n_args >= params.len)
    return n_args == params.len;
  return function->is_declared_apart ||
         ls_cpp_find(tokens, params.items[n_args], "=") < params.items[n_args].end;
}

const LsCppFunction *ls_cpp_resolve(LsArena *arena, const LsCppOutline *outline, const char *name,
                                    int n_args) {
  const LsCppFunction *found = NULL;
  LS_EACH (function, outline->functions) {
    if (!g_str_equal(function->name, name) || !accepts(arena, outline->tokens, function, n_args))
      continue;
    if (found)
      return NULL;
    found = function;
  }
  return found;
}

int ls_cpp_declared_name(LsCppTokens tokens, LsCppRange declaration) {
  int name = -1;
  for (int at = declaration.start; at < declaration.end; at = ls_cpp_next(tokens, at)) {
    gboolean opens_template = ls_cpp_is(tokens, at, "<") && tokens.items[at].match > at;
    if (tokens.items[at].kind == LS_CPP_NAME)
      name = at > declaration.start && !ls_cpp_is(tokens, at - 1, "::") ? at : -1;
    else if (!opens_template && !ls_cpp_in(tokens, at, ":: * & &&"))
      return ls_cpp_in(tokens, at, "= ( { [ , :") && name == at - 1 ? name : -1;
  }
  return name == declaration.end - 1 ? name : -1;
}

int ls_cpp_param_position(LsArena *arena, LsCppTokens tokens, const LsCppFunction *function,
                          const char *name, int *count) {
  LsCppRanges params = params_of(arena, tokens, function);
  *count = params.len;
  for (int i = 0; i < params.len; i++) {
    int declared = ls_cpp_declared_name(tokens, params.items[i]);
    if (declared >= 0 && ls_cpp_is(tokens, declared, name))
      return i;
  }
  return -1;
}
