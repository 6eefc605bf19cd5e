#include "render/terminal/sheet-text.h"

#include "render/tensorize/sheet.h"

enum {
  SIGN_WIDTH = 2,
  DIVIDER_WIDTH = 3,
  MIN_COLUMN = 24,
  WIDEST_COLUMN = 58, /* where the terminal sets no limit */
  HANGING_INDENT = 4,
};

typedef struct {
  LsTerminal *terminal;
  int indent, column;
} Table;

static LsStyle style_of(LsStanding standing) {
  static const LsStyle styles[] = {LS_STYLE_DIM, LS_STYLE_YELLOW, LS_STYLE_RED | LS_STYLE_BOLD};
  return styles[standing];
}

/* The bytes at the start of @text that go on one line, which ends at a space if it can. */
static int line_length(const char *text, int columns) {
  int length = *text ? ls_terminal_fit(text, columns) : 0;
  for (int cut = length; text[length] && cut > length / 2; cut--)
    if (text[cut - 1] == ' ')
      return cut;
  return length;
}

/* Writes the next line of @cell from byte @at on, and returns the columns that it filled. */
static int write_cell(const Table *table, LsSheetCell cell, LsStanding standing, int *at) {
  if (!cell.text[*at])
    return 0;
  int hang = MIN(cell.indent + (*at ? HANGING_INDENT : 0), table->column / 2);
  int from = *at, to = from + line_length(cell.text + from, table->column - hang);
  ls_terminal_repeat(table->terminal, LS_STYLE_PLAIN, ' ', hang);
  for (int start = from, end; start < to; start = end) {
    end = MIN(ls_cell_run_end(cell, start), to);
    gboolean is_context = !cell.marks[start] && standing == LS_STANDING_CAUSE;
    ls_terminal_write(table->terminal, is_context ? LS_STYLE_PLAIN : style_of(cell.marks[start]),
                      cell.text + start, end - start);
  }
  *at = to;
  return hang + ls_terminal_columns(cell.text + from, to - from);
}

static void write_row(const Table *table, LsSheetRow row) {
  LsTerminal *terminal = table->terminal;
  int ours = 0, theirs = 0;
  const char *sign = row.standing == LS_STANDING_SAME ? " " : ls_standing_sign(row.standing);
  do {
    ls_terminal_repeat(terminal, LS_STYLE_PLAIN, ' ', table->indent);
    ls_terminal_print(terminal, style_of(row.standing), "%s ", sign);
    int filled = write_cell(table, row.ours, row.standing, &ours);
    ls_terminal_repeat(terminal, LS_STYLE_PLAIN, ' ', MAX(0, table->column - filled));
    ls_terminal_write(terminal, LS_STYLE_DIM, row.theirs.text[theirs] ? " │ " : " │", -1);
    write_cell(table, row.theirs, row.standing, &theirs);
    ls_terminal_newline(terminal);
    sign = " ";
  } while (row.ours.text[ours] || row.theirs.text[theirs]);
}

static void write_rows(const Table *table, const char *ours, const char *theirs, LsSheetRows rows) {
  ls_terminal_repeat(table->terminal, LS_STYLE_PLAIN, ' ', table->indent + SIGN_WIDTH);
  ls_terminal_print(table->terminal, LS_STYLE_BOLD, "%-*s%s", table->column + DIVIDER_WIDTH, ours,
                    theirs);
  ls_terminal_newline(table->terminal);
  LS_EACH (row, rows)
    write_row(table, row);
  ls_terminal_newline(table->terminal);
}

static int column_width(const LsTerminal *terminal, int indent, const LsSheet *sheet) {
  if (terminal->width > 0)
    return MAX(MIN_COLUMN, (terminal->width - indent - SIGN_WIDTH - DIVIDER_WIDTH) / 2);
  int widest = MIN_COLUMN;
  LS_EACH (row, sheet->code)
    widest = MAX(widest, row.ours.indent + ls_terminal_columns(row.ours.text, -1));
  return MIN(widest, WIDEST_COLUMN);
}

static void write_checklist(const Table *table, const LsSheet *sheet) {
  ls_terminal_repeat(table->terminal, LS_STYLE_PLAIN, ' ', table->indent);
  for (int i = 0; i < LS_N_ASPECTS; i++) {
    LsStanding standing = sheet->checklist[i];
    ls_terminal_print(table->terminal,
                      standing == LS_STANDING_SAME ? LS_STYLE_GREEN : style_of(standing), "%s%s %s",
                      i ? "  " : "", ls_standing_sign(standing), ls_aspect_name(i));
  }
  ls_terminal_newline(table->terminal);
}

void ls_terminal_comparison(LsTerminal *terminal, const LsComparison *comparison, int indent) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsSheet *sheet = ls_sheet_of(arena, comparison);
  Table table = {terminal, indent, column_width(terminal, indent, sheet)};
  write_rows(&table, "the tile, from its corner", comparison->name, sheet->code);
  write_rows(&table, "in the program", "stands for", sheet->pairings);
  write_checklist(&table, sheet);
  int n_following = 0;
  LS_EACH (mismatch, comparison->mismatches)
    n_following += mismatch->follows != NULL;
  if (n_following == 0)
    return;
  ls_terminal_repeat(terminal, LS_STYLE_PLAIN, ' ', indent);
  ls_terminal_print(terminal, LS_STYLE_DIM, "✕ is a cause; · marks %d %s from one", n_following,
                    n_following == 1 ? "difference that follows" : "differences that follow");
  ls_terminal_newline(terminal);
}
