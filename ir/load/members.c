#include "ir/load/members.h"

#include "ir/text/read.h"

#include <string.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

typedef struct {
  const LsSource *source;
  int number; /* from 0 */
  guint32 start;
  const char *text; /* after the indentation */
  int indent;
} Line;

/* Moves on to the next line that holds code. FALSE at the end. */
static gboolean advance(Line *line) {
  while (++line->number < line->source->n_lines) {
    line->start = line->source->line_starts[line->number];
    const char *start = line->source->text + line->start;
    line->indent = (int)strspn(start, " \t");
    line->text = start + line->indent;
    if (*line->text && *line->text != '#' && !g_ascii_isspace(*line->text))
      return TRUE;
  }
  return FALSE;
}

static const char *word_at(LsArena *arena, const char *text) {
  text += strspn(text, " \t");
  return ls_strndup(arena, text, strcspn(text, "([:\r\n\t "));
}

/* `n = TypeVar("n")`, or the metadata that `show_meta=True` prints. */
static gboolean skip_declaration(Line *line) {
  const char *value = line->text + strspn(line->text, NAME_CHARACTERS);
  if (!g_str_has_prefix(value, " = tvm.ir.load_json(\"\"\""))
    return g_str_has_prefix(value, " = TypeVar(") || g_str_has_prefix(value, " = T.int");
  const char *end = strstr(strchr(value, '"') + 3, "\"\"\")");
  while (end && line->number + 1 < line->source->n_lines &&
         line->source->text + line->source->line_starts[line->number + 1] <= end)
    line->number++;
  return end != NULL;
}

static LsMemberKind kind_of(const char *text) {
  if (g_str_has_prefix(text, "@R.function"))
    return LS_MEMBER_RELAX;
  return *text == '@' || g_str_has_prefix(text, "def ") ? LS_MEMBER_KERNEL : LS_MEMBER_OTHER;
}

/* TVM 0.7 has this one decorator, over a function or over a class of bare functions. */
static gboolean is_first_decorator(const char *text) {
  return g_str_has_prefix(text, "@tvm.script.tir") &&
         g_ascii_isspace(text[strlen("@tvm.script.tir")]);
}

static gboolean is_printed_member(const char *text, gboolean in_class, gboolean may_be_bare) {
  if (*text == '@')
    return g_str_has_prefix(text, "@T.prim_func") || kind_of(text) == LS_MEMBER_RELAX ||
           is_first_decorator(text);
  return in_class && (may_be_bare || kind_of(text) == LS_MEMBER_OTHER);
}

/* @line is the first member's. */
static gboolean cut_members(LsArena *arena, LsModuleText *printed, Line *line,
                            gboolean may_be_bare) {
  const LsSource *source = line->source;
  int indent = line->indent;
  gboolean awaits_def = FALSE;
  do {
    /* A formatter puts the bracket that closes a long line under that line's start. */
    if (line->indent > indent || strchr(")]}", *line->text))
      continue;
    if (line->indent < indent)
      return FALSE;
    gboolean is_def = g_str_has_prefix(line->text, "def ");
    if (awaits_def ? !is_def
                   : !is_printed_member(line->text, printed->class_name != NULL, may_be_bare))
      return FALSE;
    if (!awaits_def && printed->members.len > 0)
      ls_list_last(printed->members).text.end = line->start;
    if (!awaits_def)
      ls_list_push(arena, &printed->members,
                   (LsMember){kind_of(line->text), "", {source, line->start, source->length}});
    if (is_def)
      ls_list_last(printed->members).name = word_at(arena, line->text + strlen("def"));
    awaits_def = *line->text == '@';
  } while (advance(line));
  return printed->members.len > 0;
}

/* So that a function's text is the same whether or not another follows it. */
static void trim(LsSpan *span) {
  while (span->end > span->start && g_ascii_isspace(span->source->text[span->end - 1]))
    span->end--;
}

LsModuleText *ls_cut_into_members(LsArena *arena, const LsSource *source, gboolean is_printed) {
  LsModuleText printed = {0};
  Line line = {source, .number = -1};
  do {
    if (!advance(&line))
      return NULL;
  } while (skip_declaration(&line));
  printed.prelude = (LsSpan){source, 0, line.start};
  if (strstr(line.text, "\"\"\""))
    return NULL;

  Line next = line;
  gboolean is_first = is_first_decorator(line.text);
  if (advance(&next) && g_str_has_prefix(next.text, "class ")) {
    if (!is_first && !g_str_has_prefix(line.text, "@I.ir_module") &&
        !g_str_has_prefix(line.text, "@tvm.script.ir_module"))
      return NULL;
    printed.class_name = word_at(arena, next.text + strlen("class"));
    if (!advance(&next) || next.indent <= line.indent)
      return NULL;
    line = next;
  } else if (!is_printed && !is_first &&
             !g_strstr_len(source->text, line.start, "# from tvm.script import")) {
    return NULL;
  }
  if (!cut_members(arena, &printed, &line, is_first))
    return NULL;
  for (int i = 0; i < printed.members.len; i++)
    trim(&printed.members.items[i].text);
  ls_list_last(printed.members).is_last = TRUE;
  printed.dialect = ls_dialect_of_text(source->text);
  return ls_arena_copy(arena, &printed, sizeof printed);
}

static gboolean is_unread_kernel(const LsMember *member) {
  return member->kind == LS_MEMBER_KERNEL && !member->func;
}

static int line_at(const LsSource *source, guint32 offset) {
  return ls_span_position((LsSpan){source, offset, offset}).line;
}

LsModuleText *ls_unread_kernels(LsArena *arena, LsArena *owner, const LsModuleText *printed) {
  const LsSource *whole = printed->prelude.source;
  LsModuleText *copy = ls_arena_copy(arena, printed, sizeof *printed);
  copy->members = ls_list_copy(arena, printed->members);
  g_autoptr(GString) text = g_string_new_len(whole->text, printed->prelude.end);
  int line = line_at(whole, printed->prelude.end);
  for (int i = 0; i < copy->members.len; i++) {
    LsSpan *span = &copy->members.items[i].text;
    if (!is_unread_kernel(&copy->members.items[i]))
      continue;
    for (int first = line_at(whole, span->start); line < first; line++)
      g_string_append_c(text, '\n');
    line = line_at(whole, span->end);
    guint32 start = text->len;
    g_string_append_len(text, whole->text + span->start, span->end - span->start);
    *span = (LsSpan){NULL, start, text->len};
  }
  copy->prelude.source = ls_source_new(owner, whole->name, text->str, text->len);
  for (int i = 0; i < copy->members.len; i++)
    if (is_unread_kernel(&copy->members.items[i]))
      copy->members.items[i].text.source = copy->prelude.source;
  return copy;
}

gboolean ls_same_text(LsSpan a, LsSpan b) {
  return a.end - a.start == b.end - b.start &&
         memcmp(a.source->text + a.start, b.source->text + b.start, a.end - a.start) == 0;
}
