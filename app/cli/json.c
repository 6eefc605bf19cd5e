#include "app/cli/json.h"

#include "ir/timeline/deferred.h"

enum {
  FORMAT_VERSION = 1
};

cJSON *ls_json_new_document(void) {
  cJSON *document = cJSON_CreateObject();
  cJSON_AddNumberToObject(document, "format", FORMAT_VERSION);
  return document;
}

static cJSON *new_text(const char *text) {
  g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
  return valid ? cJSON_CreateString(valid) : cJSON_CreateNull();
}

void ls_json_add_text(cJSON *object, const char *key, const char *text) {
  cJSON_AddItemToObject(object, key, new_text(text));
}

void ls_json_add_index(cJSON *object, const char *key, int index) {
  cJSON_AddItemToObject(object, key, index < 0 ? cJSON_CreateNull() : cJSON_CreateNumber(index));
}

void ls_json_add_texts(cJSON *object, const char *key, LsStrings texts) {
  cJSON *array = cJSON_AddArrayToObject(object, key);
  LS_EACH (text, texts)
    cJSON_AddItemToArray(array, new_text(text));
}

cJSON *ls_json_append_object(cJSON *array) {
  cJSON *object = cJSON_CreateObject();
  cJSON_AddItemToArray(array, object);
  return object;
}

static void add_position(cJSON *object, const char *line_key, const char *column_key, LsSpan span) {
  LsPosition position = span.source ? ls_span_position(span) : (LsPosition){-1, -1};
  ls_json_add_index(object, line_key, position.line);
  if (column_key)
    ls_json_add_index(object, column_key, position.column);
}

static void add_fix(cJSON *object, const LsFix *fix) {
  ls_json_add_text(object, "title", fix->title);
  cJSON_AddBoolToObject(object, "checked", fix->checked);
  ls_json_add_text(object, "evidence", fix->evidence);
  cJSON *edits = cJSON_AddArrayToObject(object, "edits");
  LS_EACH (edit, fix->edits) {
    cJSON *item = ls_json_append_object(edits);
    add_position(item, "line", "column", edit.span);
    add_position(item, "end_line", "end_column",
                 (LsSpan){edit.span.source, edit.span.end, edit.span.end});
    ls_json_add_text(item, "text", edit.text);
  }
}

static void add_diagnostic(cJSON *object, const LsTimeline *timeline, const LsDiag *diag) {
  ls_json_add_text(object, "code", diag->code->name);
  ls_json_add_text(object, "severity", ls_severity_name(diag->severity));
  ls_json_add_index(object, "step", diag->step);
  ls_json_add_text(object, "file", diag->span.source ? diag->span.source->name : timeline->name);
  add_position(object, "line", "column", diag->span);
  ls_json_add_text(object, "message", diag->message);
  ls_json_add_texts(object, "notes", diag->notes);
  cJSON *labels = cJSON_AddArrayToObject(object, "labels");
  LS_EACH (label, diag->labels)
    cJSON_AddItemToArray(labels, new_text(label.text));
  if (diag->tvm_says)
    ls_json_add_text(object, "tvm_says", diag->tvm_says);
  cJSON *fixes = cJSON_AddArrayToObject(object, "fixes");
  LS_EACH (fix, diag->fixes)
    add_fix(ls_json_append_object(fixes), &fix);
}

void ls_json_add_diagnostics(cJSON *document, const LsTimeline *timeline) {
  cJSON *array = cJSON_GetObjectItemCaseSensitive(document, "diagnostics");
  if (!array)
    array = cJSON_AddArrayToObject(document, "diagnostics");
  LS_EACH (diag, timeline->diagnostics)
    add_diagnostic(ls_json_append_object(array), timeline, diag);
}

/* A failed or skipped step has the kind of the program that stays on view. */
static const char *kind_of(const LsTimeline *timeline, int step) {
  int shown = ls_timeline_shown_step(timeline, step);
  switch (shown < 0 ? LS_SNAPSHOT_NONE : ls_timeline_step_kind(timeline, shown)) {
  case LS_SNAPSHOT_LOOPS:
    return "loops";
  case LS_SNAPSHOT_GRAPH:
    return "graph";
  case LS_SNAPSHOT_TEXT:
  case LS_SNAPSHOT_NONE:
    break;
  }
  return "text";
}

static void add_step(cJSON *object, const LsTimeline *timeline, const LsStep *step) {
  ls_json_add_index(object, "index", step->index);
  ls_json_add_index(object, "parent", step->parent);
  ls_json_add_text(object, "title", step->title);
  add_position(object, "line", NULL, step->span);
  ls_json_add_text(object, "kind", kind_of(timeline, step->index));
  ls_json_add_text(object, "status", ls_step_status_name(step->status));
  g_autoptr(LsArena) arena = ls_arena_new();
  LsStepSummary summary = ls_timeline_summary(arena, timeline, step->index);
  cJSON_AddBoolToObject(object, "changed", summary.changed);
  if (step->deferred)
    ls_json_add_texts(object, "functions", summary.changed_funcs);
  if (step->verdict != LS_VERDICT_NONE) {
    ls_json_add_text(object, "verdict", ls_verdict_name(step->verdict));
    ls_json_add_text(object, "reason", step->verdict_reason);
  }
}

cJSON *ls_json_of_timeline(const LsTimeline *timeline) {
  cJSON *document = ls_json_new_document();
  cJSON *steps = cJSON_AddArrayToObject(document, "steps");
  LS_EACH (step, timeline->steps)
    add_step(ls_json_append_object(steps), timeline, step);
  ls_json_add_diagnostics(document, timeline);
  return document;
}

static void add_side(cJSON *row, const char *key, LsDiffSide side) {
  if (!side.line) {
    cJSON_AddNullToObject(row, key);
    return;
  }
  cJSON *object = cJSON_AddObjectToObject(row, key);
  ls_json_add_index(object, "line", side.number);
  ls_json_add_index(object, "indent", side.line->indent);
  ls_json_add_text(object, "text", side.line->text);
  cJSON *marks = cJSON_AddArrayToObject(object, "marks");
  for (int i = 0; side.marked && i < side.line->tokens.len; i++) {
    LsToken token = side.line->tokens.items[i];
    if (side.marked[i])
      cJSON_AddItemToArray(marks, cJSON_CreateIntArray((int[]){token.start, token.end}, 2));
  }
}

void ls_json_add_diff(cJSON *object, const LsDiff *diff) {
  cJSON_AddBoolToObject(object, "differs", diff->differs);
  ls_json_add_texts(object, "captions", diff->captions);
  cJSON *counts = cJSON_AddObjectToObject(object, "counts");
  cJSON_AddNumberToObject(counts, "inserted", diff->counts.inserted);
  cJSON_AddNumberToObject(counts, "removed", diff->counts.removed);
  cJSON_AddNumberToObject(counts, "changed", diff->counts.changed);
  cJSON_AddNumberToObject(counts, "moved", diff->counts.moved);
  cJSON *rows = cJSON_AddArrayToObject(object, "rows");
  LS_EACH (row, diff->rows) {
    if (row.change == LS_CHANGE_NONE)
      continue;
    cJSON *item = ls_json_append_object(rows);
    ls_json_add_text(item, "change", ls_change_name(row.change));
    add_side(item, "before", row.before);
    add_side(item, "after", row.after);
  }
}

void ls_json_print(LsTerminal *terminal, cJSON *document) {
  char *text = cJSON_Print(document);
  g_string_append(terminal->text, text);
  g_string_append_c(terminal->text, '\n');
  cJSON_free(text);
  cJSON_Delete(document);
}
