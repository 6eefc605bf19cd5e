#include "ir/compile/skip-list.h"

#include "ir/core/suggest.h"
#include "ir/load/decode.h"

#include <string.h>

#define BLANKS " \t\r"

typedef enum {
  NO_SECTION,
  BY_NAME,
  BY_TYPE,
} Section;

typedef struct {
  Section section;
  const char *word, *line; /* the whole line too, since a name may hold spaces */
  LsSpan span;
} Entry;

typedef struct {
  LsArena *arena;
  Section section;
  LS_LIST(Entry) entries;
  LsSpan crowded; /* a line that has a header and more */
  LsDiag *fault;
} Reader;

/* Ascend IR's names for our types. */
static const char *const aliases[][2] = {
    {"ReduceSum", "Sum"},         {"ReduceMax", "Max"}, {"ReduceMin", "Min"},
    {"ReduceProd", "Prod"},       {"RealDiv", "Div"},   {"Ln", "Log"},
    {"BroadcastTo", "Broadcast"}, {"Where", "Select"},
};

static const char *usual_type(const char *type) {
  for (gsize i = 0; i < G_N_ELEMENTS(aliases); i++)
    if (g_str_equal(type, aliases[i][0]))
      return aliases[i][1];
  return type;
}

static void fail(Reader *self, LsSpan span, const char *problem) {
  if (!self->fault)
    self->fault = ls_diag_new(self->arena, "flags/invalid-value", span,
                              "the skip file has no effect: %s", problem);
}

static void read_header(Reader *self, LsSpan span) {
  g_autoptr(GString) header = g_string_new(ls_span_text(self->arena, span));
  g_string_replace(header, " ", "", 0);
  self->section = g_str_equal(header->str, "[ByNodeName]")   ? BY_NAME
                  : g_str_equal(header->str, "[ByNodeType]") ? BY_TYPE
                                                             : NO_SECTION;
  if (self->section == NO_SECTION)
    fail(self, span,
         ls_format(self->arena, "`%s` is neither `[ByNodeName]` nor `[ByNodeType]`", header->str));
}

static void read_line(Reader *self, LsSpan line) {
  const char *text = ls_span_text(self->arena, line);
  g_autofree char *stripped = g_strstrip(g_strdup(text));
  const char *whole = ls_strdup(self->arena, stripped);
  if (*whole == '#')
    return;
  for (gsize at = strspn(text, BLANKS); text[at]; at += strspn(text + at, BLANKS)) {
    gboolean is_header = text[at] == '[';
    gsize length = strcspn(text + at, is_header ? "]" : BLANKS);
    length += is_header && text[at + length];
    LsSpan span = {line.source, line.start + at, line.start + at + length};
    const char *word = ls_span_text(self->arena, span);
    at += length;
    if (is_header && !g_str_equal(word, whole))
      self->crowded = line;
    if (is_header)
      read_header(self, span);
    else if (self->section == NO_SECTION)
      fail(self, span, ls_format(self->arena, "`%s` stands before any section", word));
    else
      ls_list_push(self->arena, &self->entries, (Entry){self->section, word, whole, span});
  }
}

static void read_file(Reader *self, const char *path, LsSpan flag) {
  g_autoptr(GError) error = NULL;
  gboolean is_special = g_str_equal(path, "-") || (g_file_test(path, G_FILE_TEST_EXISTS) &&
                                                   !g_file_test(path, G_FILE_TEST_IS_REGULAR));
  const LsSource *source = is_special ? NULL : ls_read_source(self->arena, path, NULL, &error);
  if (!source) {
    fail(self, flag, error ? error->message : ls_format(self->arena, "`%s` is not a file", path));
    return;
  }
  for (int line = 1; line <= source->n_lines && !self->fault; line++)
    read_line(self, ls_source_line(source, line));
  if (self->section == NO_SECTION)
    fail(self, flag, "it has neither `[ByNodeName]` nor `[ByNodeType]`");
}

static gboolean matches(Entry entry, const LsOperator *op) {
  if (entry.section == BY_TYPE)
    return g_str_equal(usual_type(entry.word), usual_type(op->type));
  return g_str_equal(entry.word, op->name) || g_str_equal(entry.word, op->given_name) ||
         g_str_equal(entry.line, op->given_name);
}

static LsDiag *report_unmatched(LsArena *arena, Entry entry, LsOperators operators) {
  LsStrings known = {0};
  LS_EACH (op, operators)
    ls_list_push(arena, &known, entry.section == BY_TYPE ? op->type : op->name);
  LsDiag *diag =
      ls_diag_new(arena, "flags/no-such-operator", entry.span, "no operator has the %s `%s`",
                  entry.section == BY_TYPE ? "type" : "name", entry.word);
  diag->severity = LS_SEVERITY_NOTE;
  if (ls_suggest(entry.word, known))
    ls_diag_note(arena, diag, "did you mean `%s`?", ls_suggest(entry.word, known));
  return diag;
}

const char *const *ls_skip_list_apply(LsArena *arena, const LsFlags *flags, LsOperators operators,
                                      LsDiags *diags) {
  enum {
    MAX_NOTES = 5
  };
  const char **reasons = ls_new_array(arena, const char *, operators.len + 1);
  Reader reader = {arena};
  if (flags->values[LS_FLAG_SKIP_NODES].path)
    read_file(&reader, flags->values[LS_FLAG_SKIP_NODES].path, flags->spans[LS_FLAG_SKIP_NODES]);
  if (reader.fault) {
    reader.fault->severity = LS_SEVERITY_WARNING;
    ls_list_push(arena, diags, reader.fault);
    return reasons;
  }
  if (reader.crowded.source) {
    ls_list_push(arena, diags,
                 ls_diag_new(arena, "flags/cann-spelling", reader.crowded,
                             "this line is taken here, but CANN would ignore it: it needs a line "
                             "for each header and each name"));
    ls_list_last(*diags)->severity = LS_SEVERITY_NOTE;
  }
  int n_unmatched = 0;
  LS_EACH (entry, reader.entries) {
    gboolean is_used = FALSE;
    LS_EACH (op, operators) {
      if (!matches(entry, op))
        continue;
      is_used = TRUE;
      reasons[op->index] =
          entry.section == BY_NAME
              ? ls_format(arena, "`%s` is named in the skip file", op->name)
              : ls_format(arena, "`%s` has the type `%s`, which is in the skip file", op->name,
                          op->type);
    }
    if (!is_used && n_unmatched++ < MAX_NOTES)
      ls_list_push(arena, diags, report_unmatched(arena, entry, operators));
  }
  return reasons;
}
