#include "render/diff/fold.h"

enum {
  SHORTEST_FOLD = 2
};

/* The inside of a moved block is shown where it is now; where it was, only what has changed. */
static gboolean is_notable(const LsDiffRow *row) {
  if (row->partner >= 0 && row->before.line)
    return row->before.marked || row->before.line->kind == LS_LINE_LOOP ||
           row->before.line->kind == LS_LINE_BLOCK;
  return row->change != LS_CHANGE_NONE;
}

/* Going upward, a line is a header round a change if it is indented less than all since. */
static void unfold_headers(LsDiffRows rows) {
  int old_indent = 0, new_indent = 0;
  for (int i = rows.len - 1; i >= 0; i--) {
    LsDiffRow *row = &rows.items[i];
    const LsLine *before = row->before.line, *after = row->after.line;
    if ((before && before->indent < old_indent) || (after && after->indent < new_indent))
      row->foldable = FALSE;
    if (before && (is_notable(row) || before->indent < old_indent))
      old_indent = before->indent;
    if (after && (is_notable(row) || after->indent < new_indent))
      new_indent = after->indent;
  }
}

static void unfold_short_runs(LsDiffRows rows) {
  for (int start = 0, end = 0; start < rows.len; start = ++end) {
    while (end < rows.len && rows.items[end].foldable)
      end++;
    for (int i = start; end - start < SHORTEST_FOLD && i < end; i++)
      rows.items[i].foldable = FALSE;
  }
}

/* How much deeper an unchanged row lies than @other. */
static int indent_beside(const LsDiffRow *row, const LsDiffRow *other) {
  return other->after.line ? row->after.line->indent - other->after.line->indent
                           : row->before.line->indent - other->before.line->indent;
}

/* Beside a change, the tail of the nest before it or the head of the one after it tells nothing. */
static gboolean is_context(LsDiffRows rows, int index) {
  const LsDiffRow *row = &rows.items[index];
  if (row->change != LS_CHANGE_NONE)
    return FALSE;
  return (index > 0 && is_notable(row - 1) && indent_beside(row, row - 1) >= 0) ||
         (index + 1 < rows.len && is_notable(row + 1) && indent_beside(row, row + 1) <= 0);
}

void ls_rows_fold(LsDiffRows rows) {
  for (int i = 0; i < rows.len; i++)
    rows.items[i].foldable = !is_notable(&rows.items[i]) && !is_context(rows, i);
  unfold_headers(rows);
  unfold_short_runs(rows);
}
