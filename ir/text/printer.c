/* The printer's output and its table of names. Plain text and listings come from the same calls;
 * only a listing keeps the tokens. */
#include "ir/text/printer.h"

#include <string.h>

static void record_token(LsPrinter *printer, LsToken token, gsize start) {
  if (!printer->listing)
    return;
  token.start = start;
  token.end = printer->text->len;
  while (token.start < token.end && printer->text->str[token.start] == ' ')
    token.start++;
  while (token.start < token.end && printer->text->str[token.end - 1] == ' ')
    token.end--;
  if (token.start < token.end)
    g_array_append_val(printer->tokens, token);
}

void ls_put_token(LsPrinter *printer, LsToken token, const char *text) {
  gsize start = printer->text->len;
  for (; *text; text++)
    g_string_append_c(printer->text, *text);
  record_token(printer, token, start);
}

void ls_put(LsPrinter *printer, LsTokenKind kind, const char *text) {
  ls_put_token(printer, (LsToken){.kind = kind}, text);
}

void ls_put_mark(LsPrinter *printer, const char *punctuation) {
  ls_put(printer, LS_TOKEN_PUNCTUATION, punctuation);
}

void ls_put_quoted(LsPrinter *printer, LsToken token, const char *text) {
  GString *out = printer->text;
  gsize start = out->len;
  g_string_append_c(out, '"');
  for (; *text; text++) {
    if (*text == '"' || *text == '\\')
      g_string_append_c(out, '\\');
    if (*text == '\n')
      g_string_append(out, "\\n");
    else if (g_ascii_iscntrl(*text))
      g_string_append_printf(out, "\\x%02x", *text);
    else
      g_string_append_c(out, *text);
  }
  g_string_append_c(out, '"');
  record_token(printer, token, start);
}

void ls_put_string(LsPrinter *printer, const char *text) {
  ls_put_quoted(printer, (LsToken){.kind = LS_TOKEN_STRING}, text);
}

void ls_put_type(LsPrinter *printer, LsType type) {
  ls_put_string(printer, ls_type_name(printer->arena, type));
}

void ls_put_builtin(LsPrinter *printer, const char *name) {
  gsize start = printer->text->len;
  g_string_append(printer->text, "T.");
  g_string_append(printer->text, name);
  record_token(printer, (LsToken){.kind = LS_TOKEN_BUILTIN}, start);
}

void ls_put_call(LsPrinter *printer, const char *name) {
  ls_put_builtin(printer, name);
  ls_put_mark(printer, "(");
}

void ls_put_separator(LsPrinter *printer, int index) {
  if (index > 0)
    ls_put_mark(printer, ", ");
}

void ls_put_option(LsPrinter *printer, const char *name) {
  ls_put_mark(printer, ", ");
  ls_put(printer, LS_TOKEN_WORD, name);
  ls_put_mark(printer, "=");
}

void ls_line_begin(LsPrinter *printer, LsLineKind kind, const LsStmt *stmt) {
  printer->line = (LsLine){.kind = kind, .indent = printer->indent, .stmt = stmt};
  if (printer->listing)
    return;
  gsize start = printer->text->len, width = printer->indent * LS_INDENT_WIDTH;
  g_string_set_size(printer->text, start + width);
  memset(printer->text->str + start, ' ', width);
}

void ls_line_add_subject(LsPrinter *printer, LsId subject) {
  if (printer->listing)
    ls_list_push(printer->arena, &printer->line.subjects, subject);
}

void ls_line_end(LsPrinter *printer) {
  if (!printer->listing) {
    g_string_append_c(printer->text, '\n');
    return;
  }
  LsLine *line = &printer->line;
  if (line->stmt && line->subjects.len == 0)
    ls_line_add_subject(printer, line->stmt->id);
  LsTokens tokens = {(LsToken *)printer->tokens->data, printer->tokens->len, 0};
  line->tokens = ls_list_copy(printer->arena, tokens);
  line->text = ls_strndup(printer->arena, printer->text->str, printer->text->len);
  ls_list_push(printer->arena, &printer->listing->lines, *line);
  g_string_truncate(printer->text, 0);
  g_array_set_size(printer->tokens, 0);
}

int ls_place_open(LsPrinter *printer, LsId node) {
  LsListing *listing = printer->listing;
  if (!listing)
    return 0;
  LsPlace place = {node, listing->lines.len, listing->lines.len + 1};
  ls_list_push(printer->arena, &listing->places, place);
  return listing->places.len - 1;
}

void ls_place_close(LsPrinter *printer, int place) {
  if (printer->listing)
    printer->listing->places.items[place].end = printer->listing->lines.len;
}

/* Python's keywords, and the names that printed programs rely on. */
static gboolean is_reserved(const char *name) {
  static const char *const reserved[] = {
      "False", "I",      "None",    "T",        "True",     "and",    "as",   "assert",
      "async", "await",  "break",   "class",    "continue", "def",    "del",  "elif",
      "else",  "except", "finally", "for",      "from",     "global", "if",   "import",
      "in",    "is",     "lambda",  "nonlocal", "not",      "or",     "pass", "raise",
      "range", "return", "try",     "while",    "with",     "yield",
  };
  for (gsize i = 0; i < G_N_ELEMENTS(reserved); i++)
    if (reserved[i][0] == name[0] && g_str_equal(reserved[i], name))
      return TRUE;
  return FALSE;
}

static const char *replace_invalid_characters(LsArena *arena, const char *wish) {
  const char *at = wish;
  while (ls_is_name_character(*at))
    at++;
  if (!*at)
    return wish;

  g_autofree char *valid = g_utf8_make_valid(wish, -1);
  g_autoptr(GString) name = g_string_new(NULL);
  for (at = valid; *at; at = g_utf8_next_char(at)) {
    gunichar c = g_utf8_get_char(at);
    g_string_append_unichar(name, g_unichar_isalpha(c) || g_unichar_isdigit(c) ? c : '_');
  }
  return ls_strdup(arena, name->str);
}

const char *ls_valid_name(LsArena *arena, const char *wish) {
  const char *name = replace_invalid_characters(arena, wish);
  if (!*name || g_unichar_isdigit(g_utf8_get_char(name)))
    return ls_format(arena, "v%s", name);
  return is_reserved(name) ? ls_format(arena, "%s_1", name) : name;
}

static const char *take_name(LsPrinter *printer, const char *wish) {
  const char *stem = ls_valid_name(printer->scratch, wish), *name = stem;
  for (int i = 1; g_hash_table_contains(printer->taken, name); i++)
    name = ls_format(printer->scratch, "%s_%d", stem, i);
  g_hash_table_add(printer->taken, (char *)name);
  return name;
}

static void define(LsPrinter *printer, LsSpelling fields) {
  fields.shadowed = g_hash_table_lookup(printer->spellings, fields.subject);
  fields.previous = printer->newest;
  printer->newest = ls_arena_copy(printer->scratch, &fields, sizeof fields);
  g_hash_table_insert(printer->spellings, (void *)fields.subject, printer->newest);
}

void ls_define_var(LsPrinter *printer, const LsVar *var, const char *wish, const LsStmt *definer) {
  LsToken token = {.kind = LS_TOKEN_VARIABLE, .symbol = var->id, .node = definer ? definer->id : 0};
  const char *name = take_name(printer, wish);
  define(printer, (LsSpelling){.subject = var, .name = name, .token = token, .definer = definer});
}

void ls_define_buffer(LsPrinter *printer, const LsBuffer *buffer) {
  LsToken token = {.kind = LS_TOKEN_BUFFER, .symbol = buffer->id, .node = buffer->id};
  const char *name = take_name(printer, buffer->name);
  define(printer, (LsSpelling){.subject = buffer, .name = name, .token = token});
}

void ls_define_member(LsPrinter *printer, const LsVar *var, const LsBuffer *owner,
                      const char *member) {
  LsSpelling spelling = *ls_spelling_of(printer, owner);
  spelling.subject = var;
  spelling.member = member;
  define(printer, spelling);
}

const LsSpelling *ls_spelling_of(const LsPrinter *printer, const void *subject) {
  return g_hash_table_lookup(printer->spellings, subject);
}

void ls_leave_scope(LsPrinter *printer, const LsSpelling *newest) {
  for (; printer->newest != newest; printer->newest = printer->newest->previous) {
    const LsSpelling *spelling = printer->newest;
    if (!spelling->member)
      g_hash_table_remove(printer->taken, spelling->name);
    if (spelling->shadowed)
      g_hash_table_insert(printer->spellings, (void *)spelling->subject, spelling->shadowed);
    else
      g_hash_table_remove(printer->spellings, spelling->subject);
  }
}

static void put_spelling(LsPrinter *printer, const LsSpelling *spelling) {
  ls_put_token(printer, spelling->token, spelling->name);
  if (spelling->member) {
    ls_put_mark(printer, ".");
    ls_put(printer, LS_TOKEN_WORD, spelling->member);
  }
}

void ls_put_var(LsPrinter *printer, const LsVar *var) {
  const LsSpelling *spelling = printer->scratch ? ls_spelling_of(printer, var) : NULL;
  if (spelling) {
    put_spelling(printer, spelling);
    return;
  }
  ls_put(printer, LS_TOKEN_VARIABLE, var->name);
  if (printer->scratch && !ls_list_has(printer->free_vars, var))
    ls_list_push(printer->scratch, &printer->free_vars, var);
}

void ls_put_buffer(LsPrinter *printer, const LsBuffer *buffer) {
  if (!printer->scratch) {
    ls_put(printer, LS_TOKEN_BUFFER, buffer->name);
    return;
  }
  if (!ls_spelling_of(printer, buffer)) {
    LsStrayBuffer stray = {buffer, printer->line.stmt};
    ls_list_push(printer->scratch, &printer->stray_buffers, stray);
    ls_define_buffer(printer, buffer);
  }
  put_spelling(printer, ls_spelling_of(printer, buffer));
}
