#include "ir/load/log/log.h"

#include "ir/core/walk.h"
#include "ir/load/log/reading.h"
#include "ir/python/python.h"
#include "ir/tensorize/comparison.h"
#include "ir/text/legacy/legacy.h"

#include <string.h>

static const char ANY_ERROR[] =
    "(?:ScheduleError|TVMError|InternalError|Error message|Check failed):.*";

static LsSpan whole(const LsSource *source) {
  return (LsSpan){source, 0, source->length};
}

static LsSpan between(LsSpan before, LsSpan after) {
  return (LsSpan){before.source, before.end, after.source ? after.start : before.source->length};
}

static LsSpan after(LsSpan span) {
  return span.source ? between(span, (LsSpan){0}) : span;
}

static void parse(LsPy *py, void *source) {
  ls_py_parse(py, source);
}

/* A script may quote an error in a comment or a string; a log is no Python. */
gboolean ls_is_log(const LsSource *source) {
  /* Every input comes by here, and a plain search is far quicker than the pattern. */
  gboolean may_hold_error = strstr(source->text, "Error") || strstr(source->text, "Check failed");
  if (!may_hold_error || !ls_log_find(whole(source), ANY_ERROR).source)
    return FALSE;
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(LsPy) py = ls_py_new(arena, NULL);
  const LsPyError *error = ls_py_try(py, parse, (void *)source);
  return error && ls_log_find(whole(source), ls_format(arena, "^[^#\\n]*?%s", ANY_ERROR)).source;
}

/* @module, unless it is NULL, is the program before the call that @diag is about. */
static void add_steps(const LsLog *log, const LsModule *module, const char *title, LsDiag *diag) {
  LsStep input = {.parent = -1, .title = "input", .snapshot = {LS_SNAPSHOT_LOOPS, module}};
  if (!module)
    input.snapshot = (LsSnapshot){.kind = LS_SNAPSHOT_TEXT, .text = log->source->text};
  ls_timeline_add_step(log->timeline, input);
  LsStep failed = {.title = title, .span = diag->span, .status = LS_STEP_FAILED};
  ls_timeline_add_diag(log->timeline, diag, ls_timeline_add_step(log->timeline, failed)->index);
}

static LsDiag *compare_fragments(const LsLog *log, LsSpan message) {
  LsSpan ours = ls_log_find(after((LsSpan){message.source, 0, message.start}),
                            "The pattern attempting to be matched:\\s*?(?=^|\\S)");
  LsSpan theirs =
      ls_log_find(after(ours), "Does not match the tensorize description:\\s*?(?=^|\\S)");
  if (!theirs.source)
    return NULL;
  LsSpan reasons =
      ls_log_find(after(theirs), "\\b(?:Compare[A-Z]\\w+ |\\w+Node \\w+ |Expression mismatch|"
                                 "Statement |Annotation )|^(?![ \\t]|with |for |\\w+ = T\\.)");
  const LsStmt *tile = ls_log_fragment(log, between(ours, theirs));
  const LsStmt *description = ls_log_fragment(log, between(theirs, reasons));
  if (!tile || !description)
    return NULL;
  LsComparison *comparison = ls_compare_tile(log->arena, "the intrinsic", tile, description);
  return comparison->mismatches.len ? ls_comparison_diag(log->arena, comparison, message) : NULL;
}

/* Tensorize first wraps the tile in a block, which a guard on that tile prevents. */
static LsDiag *explain_guarded_tile(const LsLog *log, LsLoggedProgram logged, LsSpan message) {
  LsDiag *diag = ls_log_reenact(log, logged, ls_primitive_find("blockize"), message);
  for (int i = 0; diag && i < diag->labels.len; i++) {
    LS_EACH (func, logged.module->funcs) {
      const LsStmt *stmt = ls_stmt_find(func->root, diag->labels.items[i].node);
      if (stmt && stmt->kind == LS_STMT_BLOCK && stmt->block.predicate)
        diag->code = ls_code_find("tensorize/predicate");
    }
  }
  return diag;
}

static LsDiag *quote_error(const LsLog *log, LsSpan message, LsIds marked) {
  LsDiag *diag = ls_diag_new(log->arena, "input/logged-error", message, "%s",
                             ls_span_text(log->arena, message));
  LS_EACH (id, marked)
    ls_diag_label(log->arena, diag, id, "marked by TVM");
  return diag;
}

static gboolean read_schedule_error(const LsLog *log) {
  LsArena *arena = log->arena;
  LsSpan all = whole(log->source);
  LsSpan message = ls_log_find(all, "Error message: (.*)");
  if (!message.source)
    return FALSE;
  LsSpan heading = ls_log_find(all, "The IR with diagnostic is:");
  LsSpan printed = {log->source, heading.end < message.start ? heading.end : 0, message.start};
  printed.end = ls_log_find(printed, "Error message: $").start;
  LsLoggedProgram logged = ls_log_program(log, printed);
  LsSpan named = ls_log_find(all, "in the schedule primitive '([\\w-]++)'");
  const char *name = g_strdelimit((char *)ls_strdup(arena, ls_span_text(arena, named)), "-", '_');

  LsDiag *diag = compare_fragments(log, message);
  if (diag)
    name = "tensorize";
  else if (logged.module && g_str_equal(name, "tensorize"))
    diag = explain_guarded_tile(log, logged, message);
  else if (logged.module && ls_primitive_find(name))
    diag = ls_log_reenact(log, logged, ls_primitive_find(name), message);
  if (!diag)
    diag = quote_error(log, message, logged.marked);
  if (!logged.module)
    ls_diag_note(arena, diag, "the program that TVM printed with this error could not be read");
  add_steps(log, logged.module, *name ? name : "the failed call", diag);
  return TRUE;
}

/* The post as a script. Its prose becomes comments, so that saving the result loses none of it. */
static const char *code_among_prose(const LsLog *log) {
  g_autoptr(GRegex) opener =
      g_regex_new("^(?:(?:import|from) [\\w.]++(?: (?:import|as) .*+)?$|(?:def|class|for|with|if) "
                  ".*:$|@[\\w.]++(?:\\(.*)?$|"
                  "[A-Za-z_][\\w.]*+(?:, ?\\w++)*+,? *+= *+\\S|[A-Za-z_][\\w.]*+[\\[(].*[(),]$)",
                  G_REGEX_RAW, 0, NULL);
  g_autoptr(GString) code = g_string_new("");
  gboolean in_code = FALSE;
  for (int number = 1; number <= log->source->n_lines; number++) {
    const char *line = ls_span_text(log->arena, ls_source_line(log->source, number));
    gboolean continues = in_code && (!*line || strchr(" \t)]", *line));
    in_code = continues || g_regex_match(opener, line, 0, NULL);
    g_string_append_printf(code, "%s%s\n", in_code || !*line ? "" : "# ", line);
  }
  return ls_strdup(log->arena, code->str);
}

/* TRUE if the post's own script shows a fault. */
static gboolean replay_quoted_script(const LsLog *log) {
  const LsTimeline *replayed = ls_log_load(log, code_among_prose(log));
  gboolean shows_fault = FALSE;
  LS_EACH (diag, replayed->diagnostics)
    shows_fault |=
        diag->severity == LS_SEVERITY_ERROR && !g_str_has_prefix(diag->code->name, "input/");
  if (!shows_fault)
    return FALSE;
  LS_EACH (step, replayed->steps)
    ls_timeline_add_step(log->timeline, *step);
  LS_EACH (diag, replayed->diagnostics)
    ls_timeline_add_diag(log->timeline, diag, diag->step);
  log->timeline->source = replayed->source;
  return TRUE;
}

static const LsModule *quoted_flat_ir(const LsLog *log) {
  LsSpan text = whole(log->source);
  if (!ls_legacy_find(text, &text.start))
    return NULL;
  LsLegacyRead read = ls_legacy_read(log->arena, text);
  LS_EACH (diag, read.diagnostics)
    ls_timeline_add_diag(log->timeline, diag, 0);
  return read.module;
}

void ls_load_log(LsTimeline *timeline, const LsSource *source, const LsLoadOptions *options) {
  LsLog log = {timeline, timeline->arena, ls_log_tidy(timeline->arena, source), options};
  timeline->source = source;
  if (read_schedule_error(&log) || replay_quoted_script(&log))
    return;
  const LsModule *module = quoted_flat_ir(&log);
  LsDiag *diag = ls_log_stage_error(&log, module);
  if (!diag)
    diag = quote_error(&log, ls_log_find(whole(log.source), ANY_ERROR), (LsIds){0});
  add_steps(&log, module, "the failed call", diag);
}
