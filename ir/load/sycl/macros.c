/* The preprocessor. It expands the file's own macros and type aliases, and includes nothing. Of an
 * #if it keeps every branch but `#if 0`, and marks the tokens with the branch that they are in. */
#include "ir/load/sycl/tokens.h"

typedef LS_LIST(LsCppTokens) Arguments;

typedef struct {
  LsArena *arena;
  GHashTable *macros;
  LS_LIST(const LsCppMacro *) active; /* those being expanded, which do not expand again */
  int nesting, budget;
  LsIntegers regions; /* the open branches; negative where one is never taken */
  int n_regions;
} Preprocessor;

static void expand(Preprocessor *self, LsCppTokens input, LsCppTokens *output);

static gboolean is_at(LsCppTokens tokens, int at, const char *text) {
  return at < tokens.len && g_str_equal(tokens.items[at].text, text);
}

/* Returns the closing bracket, or -1 if there is none. */
static int read_arguments(Preprocessor *self, LsCppTokens input, int open, int most,
                          Arguments *arguments) {
  int depth = 0, start = open + 1;
  for (int at = open; at < input.len && self->budget-- > 0; at++) {
    depth += is_at(input, at, "(") - is_at(input, at, ")");
    if (depth == 0 || (depth == 1 && is_at(input, at, ",") && arguments->len + 1 < most)) {
      LsCppTokens argument = {0};
      expand(self, ls_list_slice(input, start, at), &argument);
      ls_list_push(self->arena, arguments, argument);
      start = at + 1;
    }
    if (depth == 0)
      return at;
  }
  return -1;
}

static LsCppTokens substitute(Preprocessor *self, const LsCppMacro *macro, Arguments arguments,
                              const LsCppExpansion *from) {
  LsCppTokens result = {0};
  for (int i = 0; i < macro->body.len && self->budget > 0; i++) {
    LsCppToken token = macro->body.items[i];
    token.from = from;
    int param = ls_strings_find(macro->params, token.text), before = result.len;
    if (i > 0 && is_at(macro->body, i - 1, "#"))
      token.kind = LS_CPP_STRING;
    if (param < 0 || token.kind == LS_CPP_STRING) {
      if (!ls_word_in(token.text, "# ##"))
        ls_list_push(self->arena, &result, token);
    } else if (param < arguments.len) {
      ls_list_extend(self->arena, &result, arguments.items[param]);
    }
    self->budget -= result.len - before;
    gboolean pastes = i > 0 && is_at(macro->body, i - 1, "##") && before > 0 &&
                      result.len == before + 1 && result.items[before - 1].kind == LS_CPP_NAME;
    if (pastes) {
      result.len--;
      ls_list_last(result).text =
          ls_format(self->arena, "%s%s", ls_list_last(result).text, result.items[before].text);
    }
  }
  return result;
}

/* Returns the last token of the use, or -1 if the name at @at is no use of a macro. */
static int expand_use(Preprocessor *self, LsCppTokens input, int at, LsCppTokens *output) {
  const LsCppToken *name = &input.items[at];
  LsCppMacro *macro =
      name->kind == LS_CPP_NAME ? g_hash_table_lookup(self->macros, name->text) : NULL;
  if (!macro || ls_list_has(self->active, macro) ||
      (macro->takes_arguments && !is_at(input, at + 1, "(")))
    return -1;
  Arguments arguments = {0};
  int last = macro->takes_arguments
                 ? read_arguments(self, input, at + 1, macro->params.len, &arguments)
                 : at;
  if (last < 0)
    return -1;
  ls_list_push(self->arena, &macro->use_ends, input.items[last].span);

  LsCppExpansion use = {macro, name->span};
  use.span.end = MAX(use.span.end, input.items[last].span.end);
  const LsCppExpansion *from =
      name->from ? name->from : ls_arena_copy(self->arena, &use, sizeof use);
  ls_list_push(self->arena, &self->active, macro);
  expand(self, substitute(self, macro, arguments, from), output);
  self->active.len--;
  return last;
}

static void expand(Preprocessor *self, LsCppTokens input, LsCppTokens *output) {
  if (++self->nesting > LS_SYCL_MAX_MACRO_DEPTH)
    self->budget = 0;
  for (int at = 0; at < input.len && self->budget > 0; at++) {
    int last = expand_use(self, input, at, output);
    if (last >= 0) {
      at = last;
      continue;
    }
    LsCppToken token = input.items[at];
    token.region = self->regions.len > 0 ? ls_list_last(self->regions) : 0;
    ls_list_push(self->arena, output, token);
    self->budget--;
  }
  self->nesting--;
}

/* @line starts at the macro's name. */
static void define(Preprocessor *self, LsCppTokens line) {
  LsCppMacro *macro = ls_new(self->arena, LsCppMacro);
  macro->name = line.items[0].text;
  macro->takes_arguments =
      is_at(line, 1, "(") && line.items[1].span.start == line.items[0].span.end;
  int at = 1;
  for (; macro->takes_arguments && at < line.len && !macro->params_end.source; at++) {
    if (is_at(line, at, ")"))
      macro->params_end = line.items[at].span;
    else if (line.items[at].kind == LS_CPP_NAME || is_at(line, at, "..."))
      ls_list_push(self->arena, &macro->params,
                   is_at(line, at, "...") ? "__VA_ARGS__" : line.items[at].text);
  }
  macro->body = ls_list_slice(line, at, line.len);
  g_hash_table_insert(self->macros, (char *)macro->name, macro);
}

static gboolean is_skipping(const Preprocessor *self) {
  LS_EACH (region, self->regions)
    if (region < 0)
      return TRUE;
  return FALSE;
}

/* @line starts after the `#`. */
static void obey(Preprocessor *self, LsCppTokens line) {
  const char *word = line.len > 0 ? line.items[0].text : "";
  if (ls_word_in(word, "else elif endif") && self->regions.len > 0)
    self->regions.len--;
  if (ls_word_in(word, "if ifdef ifndef else elif")) {
    gboolean is_never = line.len == 2 && is_at(line, 1, "0");
    ls_list_push(self->arena, &self->regions, is_never ? -1 : ++self->n_regions);
  }
  if (line.len < 2 || is_skipping(self))
    return;
  if (g_str_equal(word, "define"))
    define(self, ls_list_slice(line, 1, line.len));
  else if (g_str_equal(word, "undef"))
    g_hash_table_remove(self->macros, line.items[1].text);
}

/* `using name = type;` at @at acts like a macro. Returns the place after it, or else @at. */
static int read_alias(Preprocessor *self, LsCppTokens tokens, int at) {
  if (!is_at(tokens, at, "using") || !is_at(tokens, at + 2, "="))
    return at;
  int end = at + 3;
  while (end < tokens.len && !is_at(tokens, end, ";"))
    end++;
  LsCppMacro macro = {.name = tokens.items[at + 1].text,
                      .body = ls_list_slice(tokens, at + 3, end)};
  g_hash_table_insert(self->macros, (char *)macro.name,
                      ls_arena_copy(self->arena, &macro, sizeof macro));
  return end + 1;
}

static gboolean starts_directive(LsCppTokens tokens, int at) {
  return is_at(tokens, at, "#") && tokens.items[at].starts_line;
}

gboolean ls_cpp_preprocess(LsArena *arena, LsCppTokens tokens, LsCppTokens *result) {
  g_autoptr(GHashTable) macros = g_hash_table_new(g_str_hash, g_str_equal);
  Preprocessor self = {.arena = arena, .macros = macros, .budget = LS_SYCL_MAX_TOKENS};
  *result = (LsCppTokens){0};
  for (int at = 0, end; at < tokens.len; at = end) {
    end = read_alias(&self, tokens, at);
    if (end > at)
      continue;
    gboolean is_directive = starts_directive(tokens, at);
    for (end = at + 1; end < tokens.len; end++)
      if (is_directive ? tokens.items[end].starts_line
                       : starts_directive(tokens, end) || is_at(tokens, end, "using"))
        break;
    if (is_directive)
      obey(&self, ls_list_slice(tokens, at + 1, end));
    else if (!is_skipping(&self))
      expand(&self, ls_list_slice(tokens, at, end), result);
  }
  ls_list_push(arena, result, (LsCppToken){.kind = LS_CPP_END, .text = ""});
  return self.budget > 0;
}
