#include "ir/timeline/proposal.h"

#include "ir/python/python.h"

#include <string.h>

/* An edit without text spoils its candidate. */
#define NO_EDIT ((LsEdit){0})

typedef struct {
  const LsSource *source;
  const LsPyNode *script;
} Parse;

static void parse_script(LsPy *py, void *data) {
  Parse *parse = data;
  parse->script = ls_py_parse(py, parse->source);
}

LsProposal ls_proposal_new(LsArena *arena, const LsTimeline *timeline, const LsDiag *diag) {
  Parse parse = {.source = timeline->source};
  if (timeline->source)
    ls_py_try(ls_arena_adopt(arena, ls_py_new(arena, NULL), (GDestroyNotify)ls_py_free),
              parse_script, &parse);
  return (LsProposal){.arena = arena,
                      .timeline = timeline,
                      .diag = diag,
                      .step = diag && diag->step >= 0 ? timeline->steps.items[diag->step] : NULL,
                      .script = parse.script};
}

LsCandidate *ls_propose(LsProposal *proposal, LsEdits edits, const char *title, ...) {
  va_list args;
  va_start(args, title);
  LsCandidate candidate = {.title = ls_vformat(proposal->arena, title, args),
                           .edits = ls_list_copy(proposal->arena, edits)};
  va_end(args);
  ls_list_push(proposal->arena, &proposal->candidates, candidate);
  return &ls_list_last(proposal->candidates);
}

LsPyNodes ls_script_collect(const LsProposal *proposal, const LsPyNode *node, LsPyNodeKind kind) {
  LsPyNodes found = {0};
  g_autoptr(GPtrArray) stack = g_ptr_array_new();
  g_ptr_array_add(stack, (gpointer)node);
  while (stack->len > 0) {
    node = g_ptr_array_steal_index(stack, stack->len - 1);
    if (!node)
      continue;
    if (node->kind == kind)
      ls_list_push(proposal->arena, &found, node);
    for (int i = node->n_children - 1; i >= 0; i--)
      g_ptr_array_add(stack, (gpointer)node->child[i]);
  }
  return found;
}

const LsPyNode *ls_script_call(const LsProposal *proposal, LsSpan span) {
  if (span.source != proposal->timeline->source)
    return NULL;
  LsPyNodes calls = ls_script_collect(proposal, proposal->script, LS_PY_NODE_CALL);
  LS_EACH (call, calls)
    if (call->start == span.start && call->end == span.end)
      return call;
  return NULL;
}

static LsPyNodes all_statements(const LsProposal *proposal) {
  LsPyNodes statements = {0};
  LsPyNodes suites = ls_script_collect(proposal, proposal->script, LS_PY_NODE_SUITE);
  LS_EACH (suite, suites)
    ls_list_extend(proposal->arena, &statements, ls_py_children(suite, 0));
  return statements;
}

const LsPyNode *ls_script_statement(const LsProposal *proposal, const LsPyNode *node) {
  const LsPyNode *innermost = NULL;
  LsPyNodes statements = all_statements(proposal);
  LS_EACH (statement, statements)
    if (node && statement->start <= node->start && node->end <= statement->end)
      innermost = statement;
  return innermost;
}

static gboolean defines(const LsProposal *proposal, const LsPyNode *statement, const char *name) {
  if (statement->kind == LS_PY_NODE_DEF)
    return g_str_equal(statement->name->text, name);
  LsPyNodes targets = ls_py_children(statement->kind == LS_PY_NODE_ASSIGN ? statement : NULL, 1);
  LS_EACH (target, targets) {
    LsPyNodes names = ls_script_collect(proposal, target, LS_PY_NODE_NAME);
    LS_EACH (assigned, names)
      if (g_str_equal(assigned->name->text, name))
        return TRUE;
  }
  return FALSE;
}

const LsPyNode *ls_script_definition(const LsProposal *proposal, const char *name,
                                     const LsPyNode *node) {
  const LsPyNode *latest = NULL;
  LsPyNodes statements = all_statements(proposal);
  LS_EACH (statement, statements)
    if (name && node && statement->end <= node->start &&
        (!latest || statement->start > latest->start) && defines(proposal, statement, name))
      latest = statement;
  return latest;
}

const LsPyNode *ls_script_argument(const LsPyNode *call, int position, const char *keyword) {
  LsPyNodes arguments = ls_py_children(call, 1);
  for (int i = 0; i < arguments.len; i++) {
    const LsPyNode *argument = arguments.items[i];
    if (argument->kind == LS_PY_NODE_STARRED)
      position = -1; /* the positions that follow cannot be read off the text */
    else if (argument->kind != LS_PY_NODE_KEYWORD && i == position)
      return argument;
    else if (argument->kind == LS_PY_NODE_KEYWORD && argument->name &&
             g_strcmp0(argument->name->text, keyword) == 0)
      return argument->child[0];
  }
  return NULL;
}

const LsPyNode *ls_script_receiver(const LsPyNode *call) {
  return call && call->child[0]->kind == LS_PY_NODE_ATTRIBUTE ? call->child[0]->child[0] : NULL;
}

const char *ls_script_callee_name(const LsPyNode *call) {
  const LsPyNode *callee = call ? call->child[0] : NULL;
  gboolean is_named =
      callee && (callee->kind == LS_PY_NODE_ATTRIBUTE || callee->kind == LS_PY_NODE_NAME);
  return is_named ? callee->name->text : "";
}

static LsSpan span_between(const LsProposal *proposal, guint32 start, guint32 end) {
  return (LsSpan){proposal->timeline->source, start, end};
}

const char *ls_script_text(const LsProposal *proposal, const LsPyNode *node) {
  return node ? ls_span_text(proposal->arena, span_between(proposal, node->start, node->end))
              : NULL;
}

const char *ls_script_variable(const LsStep *step, LsId id) {
  const char *found = NULL;
  LS_EACH (variable, step->variables)
    if (variable.id == id && (!found || strchr(found, '[')))
      found = variable.name;
  return found;
}

static gboolean is_taken(const LsProposal *proposal, const char *name) {
  if (ls_strings_contain(proposal->new_names, name))
    return TRUE;
  g_autofree char *as_word = g_strdup_printf("\\b%s\\b", name);
  return g_regex_match_simple(as_word, proposal->timeline->source->text, 0, 0);
}

const char *ls_script_identifier(LsArena *arena, const char *wish) {
  char *name = (char *)ls_format(arena, "%s%s", g_ascii_isalpha(*wish) ? "" : "_", wish);
  return g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
}

const char *ls_script_new_name(LsProposal *proposal, const char *wish) {
  const char *stem = ls_script_identifier(proposal->arena, wish);
  const char *name = stem;
  for (int number = 2; is_taken(proposal, name); number++)
    name = ls_format(proposal->arena, "%s%d", stem, number);
  ls_list_push(proposal->arena, &proposal->new_names, name);
  return name;
}

LsEdit ls_script_replace(const LsProposal *proposal, const LsPyNode *node, const char *text) {
  return node ? (LsEdit){span_between(proposal, node->start, node->end), text} : NO_EDIT;
}

LsEdit ls_script_rename_callee(const LsProposal *proposal, const LsPyNode *call, const char *name) {
  gsize length = strlen(ls_script_callee_name(call));
  if (length == 0)
    return NO_EDIT;
  guint32 end = call->child[0]->end;
  return (LsEdit){span_between(proposal, end - length, end), name};
}

LsEdit ls_script_replace_arguments(const LsProposal *proposal, const LsPyNode *call,
                                   const char *text) {
  if (!call)
    return NO_EDIT;
  const char *script = proposal->timeline->source->text;
  guint32 opening = strchr(script + call->child[0]->end, '(') - script;
  return (LsEdit){span_between(proposal, opening + 1, call->end - 1), text};
}

/* The whole lines of a statement. */
typedef struct {
  LsSpan span;        /* from the comments above it to its last line break */
  guint32 first_line; /* where its own first line starts */
  const char *indent;
} Lines;

static LsSpan line_at(const LsSource *source, guint32 offset) {
  return ls_source_line(source, ls_span_position((LsSpan){source, offset, offset}).line);
}

static gboolean is_comment(LsSpan line) {
  const char *text = line.source->text + line.start;
  return text[strspn(text, " \t")] == '#';
}

/* With the suites of a compound statement. */
static guint32 end_of(const LsPyNode *node) {
  guint32 end = node->end;
  if (node->kind >= LS_PY_NODE_SUITE)
    LS_EACH (child, ls_py_children(node, 0))
      if (child && child->kind >= LS_PY_NODE_SUITE) {
        guint32 reach = end_of(child);
        end = MAX(end, reach);
      }
  return end;
}

/* FALSE if the statement that holds @node shares its first line with another. */
static gboolean find_lines(const LsProposal *proposal, const LsPyNode *node, Lines *lines) {
  const LsSource *source = proposal->timeline->source;
  const LsPyNode *statement = ls_script_statement(proposal, node);
  if (!statement)
    return FALSE;
  guint32 start = line_at(source, statement->start).start;
  gsize indent = strspn(source->text + start, " \t");
  if (start + indent != statement->start)
    return FALSE;
  const char *line_break = strchr(source->text + end_of(statement), '\n');
  gsize end = line_break ? (gsize)(line_break - source->text) + 1 : source->length;
  *lines = (Lines){.span = {source, start, end},
                   .first_line = start,
                   .indent = ls_strndup(proposal->arena, source->text + start, indent)};
  while (lines->span.start > 0 && is_comment(line_at(source, lines->span.start - 1)))
    lines->span.start = line_at(source, lines->span.start - 1).start;
  return TRUE;
}

static const char *line_break_of(const LsSource *source) {
  return strstr(source->text, "\r\n") ? "\r\n" : "\n";
}

/* @text is whole lines, whose last line break may be missing. */
static LsEdit insert_lines(const LsProposal *proposal, guint32 offset, const char *text) {
  const LsSource *source = proposal->timeline->source;
  const char *line_break = line_break_of(source);
  gboolean starts_a_line = offset == 0 || source->text[offset - 1] == '\n';
  /* At the end of a text without a last line break, the text keeps that form. */
  const char *inserted = starts_a_line ? ls_format(proposal->arena, "%s%s", text,
                                                   g_str_has_suffix(text, "\n") ? "" : line_break)
                                       : ls_format(proposal->arena, "%s%s", line_break, text);
  return (LsEdit){span_between(proposal, offset, offset), inserted};
}

LsEdit ls_script_insert_before(const LsProposal *proposal, const LsPyNode *node, const char *line) {
  Lines lines;
  if (!line || !find_lines(proposal, node, &lines))
    return NO_EDIT;
  return insert_lines(proposal, lines.first_line,
                      ls_format(proposal->arena, "%s%s", lines.indent, line));
}

LsEdit ls_script_insert_after(const LsProposal *proposal, const LsPyNode *node, const char *line) {
  Lines lines;
  if (!line || !find_lines(proposal, node, &lines))
    return NO_EDIT;
  return insert_lines(proposal, lines.span.end,
                      ls_format(proposal->arena, "%s%s", lines.indent, line));
}

LsEdit ls_script_remove(const LsProposal *proposal, const LsPyNode *node) {
  Lines lines;
  if (!find_lines(proposal, node, &lines))
    return NO_EDIT;
  return (LsEdit){span_between(proposal, lines.first_line, lines.span.end), ""};
}

LsEdits ls_script_move(const LsProposal *proposal, const LsPyNode *node, const LsPyNode *anchor,
                       gboolean after) {
  Lines moved;
  Lines fixed;
  LsEdits edits = {0};
  if (!find_lines(proposal, node, &moved) || !find_lines(proposal, anchor, &fixed) ||
      moved.first_line == fixed.first_line || !g_str_equal(moved.indent, fixed.indent)) {
    ls_list_push(proposal->arena, &edits, NO_EDIT);
    return edits;
  }
  ls_list_push(proposal->arena, &edits, (LsEdit){moved.span, ""});
  ls_list_push(proposal->arena, &edits,
               insert_lines(proposal, after ? fixed.span.end : fixed.span.start,
                            ls_span_text(proposal->arena, moved.span)));
  return edits;
}

LsEdits ls_script_pass_inner_part(const LsProposal *proposal, const LsPyNode *argument,
                                  const char *split, const char *name) {
  const char *line = split ? ls_format(proposal->arena, "_, %s = %s", name, split) : NULL;
  LsEdits edits = LS_LIST_OF(LsEdits, ls_script_insert_before(proposal, argument, line),
                             ls_script_replace(proposal, argument, name));
  return ls_list_copy(proposal->arena, edits);
}

const char *ls_script_string(const LsProposal *proposal, const char *text) {
  g_autoptr(GString) literal = g_string_new(NULL);
  for (; *text; text++) {
    if (g_ascii_iscntrl(*text))
      g_string_append_printf(literal, "\\x%02x", *text);
    else
      g_string_append_printf(literal, "%s%c", strchr("\"\\", *text) ? "\\" : "", *text);
  }
  return ls_format(proposal->arena, "\"%s\"", literal->str);
}

const char *ls_script_method_call(const LsProposal *proposal, const char *receiver,
                                  const char *method, LsStrings arguments) {
  if (!receiver || ls_list_has(arguments, NULL))
    return NULL;
  return ls_format(proposal->arena, "%s.%s(%s)", receiver, method,
                   ls_strings_join(proposal->arena, arguments, ", "));
}
