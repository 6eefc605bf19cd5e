#include "ir/load/log/log.h"

#include "ir/core/walk.h"
#include "ir/load/log/reading.h"
#include "ir/load/log/tidy.h"
#include "ir/tensorize/comparison.h"
#include "ir/text/legacy/legacy.h"

#include <string.h>

static const char ANY_ERROR[] =
    "(?:ScheduleError|TVMError|InternalError|Error message|Check failed|^[\\w.]++(?<=Error)):.*";

static LsSpan between(LsSpan before, LsSpan after) {
  return (LsSpan){before.source, before.end, after.source ? after.start : before.source->length};
}

static LsSpan after(LsSpan span) {
  return span.source ? between(span, (LsSpan){0}) : span;
}

/* A script may quote an error in a comment or a string; a log is no Python. */
gboolean ls_is_log(const LsSource *source) {
  /* Every input comes by here, and a plain search is far quicker than the pattern. */
  gboolean may_hold_error = strstr(source->text, "Error") || strstr(source->text, "Check failed");
  if (!may_hold_error || !ls_log_find(ls_source_whole(source), ANY_ERROR).source)
    return FALSE;
  g_autoptr(LsArena) arena = ls_arena_new();
  return ls_log_find(ls_source_whole(source), ls_format(arena, "^[^#\\n]*?%s", ANY_ERROR)).source &&
         !ls_is_python(source);
}

/* @module, unless it is NULL, is the program before the call that @diag is about. */
static void add_steps(const LsLog *log, const LsModule *module, const char *title, LsDiag *diag) {
  LsStep input = {.parent = -1, .title = "input", .snapshot = {LS_SNAPSHOT_LOOPS, module}};
  if (!module)
    input.snapshot = (LsSnapshot){.kind = LS_SNAPSHOT_TEXT, .text = log->source->text};
  else
    log->timeline->dialect = module->dialect;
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
  LsSpan reasons = ls_log_find(
      after(theirs),
      "\\b(?:Compare[A-Z]\\w+ |\\w+Node \\w+ |Expression mismatch|"
      "Statement |Annotation )|"
      "^(?!\\s|(?:with|for|if) |else:|T\\.|[\\w, ]++(?:: T\\.\\S++ )?= |\\w++\\[.*\\] = )");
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
    const LsStmt *stmt = ls_module_find_stmt(logged.module, diag->labels.items[i].node, NULL);
    if (stmt && stmt->kind == LS_STMT_BLOCK && stmt->block.predicate)
      diag->code = ls_code_find("tensorize/predicate");
  }
  return diag;
}

static LsDiag *quote_error(LsArena *arena, LsSpan message, LsIds marked) {
  LsDiag *diag =
      ls_diag_new(arena, "input/logged-error", message, "%s", ls_span_text(arena, message));
  LS_EACH (id, marked)
    ls_diag_label(arena, diag, id, "marked by TVM");
  return diag;
}

static gboolean read_schedule_error(const LsLog *log) {
  LsArena *arena = log->arena;
  LsSpan all = ls_source_whole(log->source);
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
    diag = quote_error(arena, message, logged.marked);
  if (!logged.module)
    ls_diag_note(arena, diag, "the program that TVM printed with this error could not be read");
  add_steps(log, logged.module, *name ? name : "the failed call", diag);
  return TRUE;
}

static gboolean shows_fault(const LsTimeline *script) {
  LS_EACH (diag, script->diagnostics)
    if (diag->severity == LS_SEVERITY_ERROR && !g_str_has_prefix(diag->code->name, "input/"))
      return TRUE;
  return FALSE;
}

static const LsModule *quoted_flat_ir(const LsLog *log) {
  LsSpan text = ls_source_whole(log->source);
  if (!ls_legacy_find(text, &text.start))
    return NULL;
  LsLegacyRead read = ls_legacy_read(log->arena, text);
  LS_EACH (diag, read.diagnostics)
    ls_timeline_add_diag(log->timeline, diag, 0);
  return read.module;
}

LsDiag *ls_log_quote_error(LsArena *arena, LsSpan within) {
  /* TVM's traceback starts with a line that names the error, and ends with what it is. */
  LsSpan message = ls_log_find(within, ANY_ERROR);
  while (message.source && strstr(ls_span_text(arena, message), "Traceback (most")) {
    LsSpan later = ls_log_find((LsSpan){within.source, message.end, within.end}, ANY_ERROR);
    if (!later.source)
      break;
    message = later;
  }
  return message.source ? quote_error(arena, message, (LsIds){0}) : NULL;
}

void ls_load_log(LsTimeline *timeline, const LsSource *source, const LsLoadOptions *options) {
  LsLog log = {timeline, timeline->arena, ls_undo_pasting(timeline->arena, source), options};
  timeline->source = log.source;
  if (read_schedule_error(&log))
    return;
  LsDiags warnings = {0};
  const LsTimeline *script = ls_log_script(&log, &warnings);
  if (shows_fault(script)) {
    ls_log_take_script(&log, script, warnings);
    return;
  }
  const LsModule *module = quoted_flat_ir(&log);
  if (!module && ls_timeline_last_shown_step(script) >= 0)
    module = ls_timeline_snapshot(script, ls_timeline_last_shown_step(script))->module;
  LsDiag *diag = ls_log_stage_error(&log, module);
  if (!diag)
    diag = ls_log_quote_error(log.arena, ls_source_whole(log.source));
  if (!diag)
    diag = ls_log_quote_error(log.arena, ls_source_whole(source));
  add_steps(&log, module, "the failed call", diag);
}
