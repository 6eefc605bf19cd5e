#include "ir/compile/script-flags.h"

#include "ir/python/ast.h"
#include "ir/python/python.h"

#include <string.h>

typedef struct {
  LsArena *arena;
  const LsSource *source;
  LsSpan span;      /* of the last value assigned; nowhere if there is none */
  const char *text; /* NULL unless that is a plain string */
} Search;

static gboolean is_string(const LsPyNode *node) {
  return node->kind == LS_PY_NODE_CONSTANT && node->constant.type == &ls_py_str_type;
}

static gboolean is_flags_variable(const LsPyNode *target) {
  if (target->kind != LS_PY_NODE_SUBSCRIPT || !is_string(target->child[1]))
    return FALSE;
  const LsPyNode *table = target->child[0];
  return (table->kind == LS_PY_NODE_ATTRIBUTE || table->kind == LS_PY_NODE_NAME) &&
         g_str_equal(table->name->text, "environ") &&
         g_str_equal(target->child[1]->constant.str->text, LS_FLAGS_VARIABLE);
}

static void search_script(LsPy *py, void *data) {
  Search *search = data;
  const LsPyNode *suite = ls_py_parse(py, search->source);
  LS_EACH (node, ls_py_children(suite, 0)) {
    if (node->kind != LS_PY_NODE_ASSIGN || !is_flags_variable(node->child[1]))
      continue;
    const LsPyNode *value = node->child[0];
    search->span = (LsSpan){search->source, value->start, value->end};
    search->text = is_string(value) ? ls_py_lasting(py, value->constant.str) : NULL;
  }
}

static Search find_assignment(LsArena *arena, const LsSource *source) {
  Search search = {arena, source};
  if (source && strstr(source->text, LS_FLAGS_VARIABLE)) {
    g_autoptr(LsPy) py = ls_py_new(arena, NULL);
    ls_py_try(py, search_script, &search);
  }
  return search;
}

gboolean ls_script_sets_flags(const LsTimeline *timeline) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  return find_assignment(scratch, timeline->source).span.source != NULL;
}

static void warn(LsArena *arena, LsDiags *diags, LsSpan span, const char *message) {
  ls_list_push(arena, diags, ls_diag_new(arena, "flags/no-effect", span, "%s", message));
  ls_list_last(*diags)->severity = LS_SEVERITY_WARNING;
}

/* A script is input, and input does not get to use files or to run programs. */
static void withhold_effects(LsArena *arena, LsFlags *flags, LsDiags *diags) {
  static const LsFlag withheld[] = {LS_FLAG_SKIP_NODES, LS_FLAG_ENABLE_PGO, LS_FLAG_COMPILE_DEBUG};
  for (gsize i = 0; i < G_N_ELEMENTS(withheld); i++) {
    LsFlagValue *value = &flags->values[withheld[i]];
    if (value->number || value->path)
      warn(arena, diags, flags->spans[withheld[i]],
           ls_format(arena,
                     "`%s` has no effect here, since a script may not use files or run programs; "
                     "give it with `--flags`",
                     ls_flag_spec(withheld[i])->name));
    *value = (LsFlagValue){0};
  }
}

/* From a place in the string to that place in the script. */
static LsSpan span_in_script(LsArena *arena, const Search *search, LsSpan span) {
  const char *literal = ls_span_text(arena, search->span);
  const char *verbatim = span.source && search->text ? strstr(literal, search->text) : NULL;
  if (!verbatim)
    return search->span;
  guint32 start = search->span.start + (verbatim - literal);
  return (LsSpan){search->source, start + span.start, start + span.end};
}

LsFlags ls_script_flags(LsTimeline *timeline) {
  LsArena *arena = timeline->arena;
  Search search = find_assignment(arena, timeline->source);
  LsDiags diags = {0};
  if (search.span.source && !search.text)
    warn(arena, &diags, search.span, "only flags that are written as a plain string are read");
  LsFlags flags = ls_flags_parse(arena, LS_FLAGS_VARIABLE, search.text ? search.text : "", &diags);
  withhold_effects(arena, &flags, &diags);
  LS_EACH (diag, diags) {
    diag->span = span_in_script(arena, &search, diag->span);
    ls_timeline_add_diag(timeline, diag, -1);
  }
  return flags;
}
