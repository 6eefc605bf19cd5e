/* The IR in a ScheduleError. It is TVMScript with marks in it, and its fragments are not whole
 * functions, so each is made into a script first. */
#include "ir/core/walk.h"
#include "ir/load/log/reading.h"

#include <string.h>

static const LsModule *module_of(const LsTimeline *loaded) {
  gboolean is_whole = loaded->steps.len > 0 && ls_timeline_count(loaded, LS_SEVERITY_ERROR) == 0;
  return is_whole ? ls_timeline_snapshot(loaded, 0)->module : NULL;
}

typedef struct {
  LsArena *arena;
  int line;
  LsIds *marked;
} MarkSearch;

static gboolean mark_if_on_line(const LsStmt *stmt, void *data) {
  MarkSearch *search = data;
  if (ls_stmt_name(stmt) && ls_span_position(stmt->span).line == search->line)
    ls_list_push(search->arena, search->marked, stmt->id);
  return TRUE;
}

LsLoggedProgram ls_log_program(const LsLog *log, LsSpan text) {
  LsArena *arena = log->arena;
  LsSpan start = ls_log_find(text, "@(?:I\\.ir_module|T\\.prim_func|tvm\\.script\\.ir_module)");
  if (!start.source)
    return (LsLoggedProgram){0};
  text.start = start.start;
  g_autoptr(GRegex) underline =
      g_regex_new("^[ \\t]*+\\^[ ^]*+$", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autofree char *bare =
      g_regex_replace_literal(underline, ls_span_text(arena, text), -1, 0, "", 0, NULL);
  g_auto(GStrv) lines = g_strsplit(ls_log_mend_lines(arena, bare ? bare : ""), "\n", -1);

  /* Blank lines in front keep each statement at its line of the log. */
  g_autoptr(GString) script = g_string_new("");
  int first_line = ls_span_position(start).line;
  for (int line = 1; line < first_line; line++)
    g_string_append_c(script, '\n');
  LsIntegers marked_lines = {0};
  for (int i = 0; lines[i]; i++) {
    if (g_regex_match_simple("^\\s*+# \\w++\\.\\w++#\\d", lines[i], G_REGEX_RAW, 0))
      ls_list_push(arena, &marked_lines, first_line + i + 1);
    g_string_append_printf(script, "%s\n", lines[i]);
  }

  LsLoggedProgram logged = {.module = module_of(ls_log_load(log, script->str))};
  for (int i = 0; logged.module && i < logged.module->funcs.len; i++)
    LS_EACH (line, marked_lines)
      ls_stmt_walk(logged.module->funcs.items[i]->root, mark_if_on_line,
                   &(MarkSearch){arena, (int)line, &logged.marked});
  return logged;
}

/* A fragment declares its free variables and buffers where it first uses them. They move to the top
 * of a function, and the axes of a block that is printed without bindings get 0. */
static const char *as_function(LsArena *arena, const char *fragment) {
  g_autoptr(GRegex) variable =
      g_regex_new("^\\s*+(\\w++ = T\\.\\w++\\((is_size_var=True)?\\))$", 0, 0, NULL);
  g_autoptr(GRegex) buffer = g_regex_new("^\\s*+(\\w++) = T\\.Buffer(\\(.*)$", 0, 0, NULL);
  g_autoptr(GString) variables = g_string_new("");
  g_autoptr(GString) buffers = g_string_new("");
  g_autoptr(GString) body = g_string_new("");
  LsStrings params = {0};
  gboolean is_unbound = FALSE;
  g_auto(GStrv) lines = g_strsplit(fragment, "\n", -1);
  for (char **line = lines; *line; line++) {
    g_autoptr(GMatchInfo) match = NULL;
    g_strchomp(*line);
    if (g_str_has_suffix(*line, ":"))
      is_unbound = strstr(*line, "no_realize=True") != NULL;
    if (g_regex_match(variable, *line, 0, NULL)) {
      g_string_append_printf(variables, "    %s\n", g_strchug(*line));
    } else if (g_regex_match(buffer, *line, 0, &match)) {
      g_autofree char *name = g_match_info_fetch(match, 1);
      g_autofree char *arguments = g_match_info_fetch(match, 2);
      ls_list_push(arena, &params, ls_format(arena, "%s_handle: T.handle", name));
      g_string_append_printf(buffers, "    %s = T.match_buffer(%s_handle, %s\n", name, name,
                             arguments + 1);
    } else if (is_unbound && strstr(*line, " = T.axis.")) {
      g_string_append_printf(body, "        %.*s, 0)\n", (int)strlen(*line) - 1, *line);
    } else {
      g_string_append_printf(body, "        %s\n", *line);
    }
  }
  return ls_format(arena, "@T.prim_func\ndef fragment(%s):\n%s%s    with T.block(\"root\"):\n%s",
                   ls_strings_join(arena, params, ", "), variables->str, buffers->str, body->str);
}

const LsStmt *ls_log_fragment(const LsLog *log, LsSpan text) {
  const char *fragment = ls_log_mend_lines(log->arena, ls_span_text(log->arena, text));
  const LsModule *module = module_of(ls_log_load(log, as_function(log->arena, fragment)));
  const LsStmt *stmt = module && module->funcs.len == 1 ? module->funcs.items[0]->root->body : NULL;
  if (!stmt || stmt->kind != LS_STMT_BLOCK)
    return stmt && stmt->kind == LS_STMT_LOOP ? stmt : NULL;
  LsStmt fields = *stmt;
  fields.block.axes = ls_list_copy(log->arena, stmt->block.axes);
  for (int i = 0; strstr(fragment, "no_realize=True") && i < fields.block.axes.len; i++)
    fields.block.axes.items[i].binding = NULL;
  return ls_stmt_new(log->arena, fields);
}
