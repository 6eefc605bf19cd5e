#include "render/terminal/diff-text.h"

#include <string.h>

enum {
  DEFAULT_WIDTH = 160,
  NARROWEST_PANE = 24,
  PANE_INDENT_WIDTH = 2, /* half the usual, as a pane is half as wide */
  SIGN_WIDTH = 2,
};

static LsStyle style_of_token(LsTokenKind kind) {
  static const LsStyle styles[LS_TOKEN_COMMENT + 1] = {
      [LS_TOKEN_KEYWORD] = LS_STYLE_MAGENTA, [LS_TOKEN_BUILTIN] = LS_STYLE_BLUE,
      [LS_TOKEN_FUNCTION] = LS_STYLE_BOLD,   [LS_TOKEN_BLOCK] = LS_STYLE_GREEN | LS_STYLE_BOLD,
      [LS_TOKEN_BUFFER] = LS_STYLE_CYAN,     [LS_TOKEN_NUMBER] = LS_STYLE_YELLOW,
      [LS_TOKEN_STRING] = LS_STYLE_GREEN,    [LS_TOKEN_COMMENT] = LS_STYLE_DIM,
  };
  return styles[kind];
}

void ls_terminal_listing(LsTerminal *terminal, const LsListing *listing) {
  LS_EACH (line, listing->lines) {
    int at = 0;
    ls_terminal_repeat(terminal, LS_STYLE_PLAIN, ' ', line.indent * LS_INDENT_WIDTH);
    LS_EACH (token, line.tokens) {
      ls_terminal_write(terminal, LS_STYLE_PLAIN, line.text + at, token.start - at);
      ls_terminal_write(terminal, style_of_token(token.kind), line.text + token.start,
                        token.end - token.start);
      at = token.end;
    }
    ls_terminal_newline(terminal);
  }
}

/* One side of a row, and how it is drawn. */
typedef struct {
  const LsLine *line;
  char sign;
  LsStyle style;
  const guint8 *marked; /* for each byte; NULL if none is */
} Cell;

/* The space between two marked tokens is marked too. */
static const guint8 *mark_bytes(LsArena *arena, LsDiffSide side) {
  guint8 *bytes = NULL;
  LsTokens tokens = side.line->tokens;
  for (int i = 0; side.marked && i < tokens.len; i++) {
    if (!side.marked[i])
      continue;
    if (!bytes)
      bytes = ls_new_array(arena, guint8, strlen(side.line->text) + 1);
    int start = i > 0 && side.marked[i - 1] ? tokens.items[i - 1].end : tokens.items[i].start;
    memset(bytes + start, TRUE, tokens.items[i].end - start);
  }
  return bytes;
}

static Cell cell_of(LsArena *arena, const LsDiffRow *row, gboolean is_new) {
  LsDiffSide side = is_new ? row->after : row->before;
  if (!side.line)
    return (Cell){.sign = ' '};
  Cell cell = {side.line, ' ', LS_STYLE_PLAIN, mark_bytes(arena, side)};
  if (row->change == LS_CHANGE_MOVED) {
    cell.sign = is_new ? '>' : '<';
    cell.style = is_new ? LS_STYLE_CYAN : LS_STYLE_MAGENTA;
  } else if (row->change != LS_CHANGE_NONE) {
    cell.sign = is_new ? '+' : '-';
    cell.style = is_new ? LS_STYLE_GREEN : LS_STYLE_RED;
  }
  return cell;
}

/* Where the run of bytes from @start on, all marked or all not, ends. */
static int end_of_run(const Cell *cell, int start, int limit) {
  int end = start + 1;
  while (cell->marked && end < limit && cell->marked[end] == cell->marked[start])
    end++;
  return cell->marked ? end : limit;
}

static void write_text(LsTerminal *terminal, const Cell *cell, int start, int end) {
  for (int stop; start < end; start = stop) {
    stop = end_of_run(cell, start, end);
    LsStyle emphasis = cell->marked && cell->marked[start] ? LS_STYLE_BOLD | LS_STYLE_UNDERLINE : 0;
    ls_terminal_write(terminal, cell->style | emphasis, cell->line->text + start, stop - start);
  }
}

/* Without colour there is no underlining, so carets go on a line of their own. */
static void write_carets(LsTerminal *terminal, const Cell *cell, int start, int end) {
  for (int stop; start < end; start = stop) {
    stop = end_of_run(cell, start, end);
    ls_terminal_repeat(terminal, LS_STYLE_PLAIN, cell->marked && cell->marked[start] ? '^' : ' ',
                       ls_terminal_columns(cell->line->text + start, stop - start));
  }
}

static gboolean needs_carets(const LsTerminal *terminal, const Cell *cell, int start, int end) {
  return !terminal->colour && cell->marked && memchr(cell->marked + start, TRUE, end - start);
}

static int indent_of(const LsDiffRow *row) {
  return row->after.line ? row->after.line->indent : row->before.line->indent + row->before.shift;
}

static void write_unified_row(LsTerminal *terminal, LsArena *arena, const LsDiffRow *row) {
  Cell cell = cell_of(arena, row, row->after.line != NULL);
  int indent = indent_of(row) * LS_INDENT_WIDTH, length = strlen(cell.line->text);
  ls_terminal_write(terminal, cell.style, &cell.sign, 1);
  ls_terminal_repeat(terminal, LS_STYLE_PLAIN, ' ', SIGN_WIDTH - 1 + indent);
  write_text(terminal, &cell, 0, length);
  ls_terminal_newline(terminal);
  if (needs_carets(terminal, &cell, 0, length)) {
    ls_terminal_repeat(terminal, LS_STYLE_PLAIN, ' ', SIGN_WIDTH + indent);
    write_carets(terminal, &cell, 0, length);
    ls_terminal_newline(terminal);
  }
}

/* The part of a cell that goes on one line of its pane. */
typedef struct {
  Cell cell;
  int start, end; /* bytes */
  int indent;
} Piece;

static void take_next_piece(Piece *piece, int pane) {
  piece->start = piece->end;
  if (!piece->cell.line)
    return;
  int wrapped = piece->start > 0 ? 2 * PANE_INDENT_WIDTH : 0;
  piece->indent = MIN(piece->cell.line->indent * PANE_INDENT_WIDTH, pane / 3) + wrapped;
  const char *rest = piece->cell.line->text + piece->start;
  int length = ls_terminal_fit(rest, pane - SIGN_WIDTH - piece->indent), space = length;
  while (rest[length] && space > length / 2 && rest[space - 1] != ' ')
    space--;
  piece->end += space > length / 2 ? space : length;
}

static gboolean has_more(const Piece *piece) {
  return piece->cell.line && piece->cell.line->text[piece->end];
}

static void write_piece(LsTerminal *terminal, const Piece *piece, int pane, gboolean carets) {
  const Cell *cell = &piece->cell;
  int used = 0;
  if (cell->line) {
    ls_terminal_write(terminal, cell->style, carets || piece->start > 0 ? " " : &cell->sign, 1);
    ls_terminal_repeat(terminal, LS_STYLE_PLAIN, ' ', SIGN_WIDTH - 1 + piece->indent);
    (carets ? write_carets : write_text)(terminal, cell, piece->start, piece->end);
    used = SIGN_WIDTH + piece->indent +
           ls_terminal_columns(cell->line->text + piece->start, piece->end - piece->start);
  }
  ls_terminal_repeat(terminal, LS_STYLE_PLAIN, ' ', pane - used);
}

static void write_pieces(LsTerminal *terminal, const Piece *old, const Piece *new, int pane,
                         gboolean carets) {
  write_piece(terminal, old, pane, carets);
  ls_terminal_write(terminal, LS_STYLE_DIM, " │ ", -1);
  write_piece(terminal, new, pane, carets);
  ls_terminal_newline(terminal);
}

static void write_paired_row(LsTerminal *terminal, LsArena *arena, const LsDiffRow *row) {
  int pane = MAX(((terminal->width ? terminal->width : DEFAULT_WIDTH) - 3) / 2, NARROWEST_PANE);
  Piece old = {.cell = cell_of(arena, row, FALSE)}, new = {.cell = cell_of(arena, row, TRUE)};
  do {
    take_next_piece(&old, pane);
    take_next_piece(&new, pane);
    write_pieces(terminal, &old, &new, pane, FALSE);
    if (needs_carets(terminal, &old.cell, old.start, old.end) ||
        needs_carets(terminal, &new.cell, new.start, new.end))
      write_pieces(terminal, &old, &new, pane, TRUE);
  } while (has_more(&old) || has_more(&new));
}

/* A fold names the blocks that it hides, if they are few. */
static void write_fold(LsTerminal *terminal, LsArena *arena, LsDiffRows rows, int indent_width) {
  enum {
    MAX_NAMES = 4
  };
  LsStrings names = {0};
  int indent = G_MAXINT;
  LS_EACH (row, rows) {
    const LsLine *line = row.after.line ? row.after.line : row.before.line;
    indent = MIN(indent, indent_of(&row));
    if (line->kind == LS_LINE_BLOCK && line->tokens.len > 1)
      ls_list_push(arena, &names, line->stmt->block.name);
  }
  ls_terminal_repeat(terminal, LS_STYLE_PLAIN, ' ', SIGN_WIDTH + indent * indent_width);
  ls_terminal_print(terminal, LS_STYLE_DIM, "... %d lines", rows.len);
  if (names.len > MAX_NAMES)
    ls_terminal_print(terminal, LS_STYLE_DIM, ", %d blocks", names.len);
  else if (names.len > 0)
    ls_terminal_print(terminal, LS_STYLE_DIM, ", with `%s`", ls_strings_join(arena, names, "`, `"));
  ls_terminal_newline(terminal);
}

static void write_rows(LsTerminal *terminal, const LsDiff *diff, LsDiffView view) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsDiffRows rows = view.side_by_side ? diff->rows : ls_diff_unified(arena, diff);
  for (int start = 0, end = 0; start < rows.len; start = end) {
    while (end < rows.len && rows.items[end].foldable && !view.unfolded)
      end++;
    if (end > start + 1) {
      write_fold(terminal, arena, ls_list_slice(rows, start, end),
                 view.side_by_side ? PANE_INDENT_WIDTH : LS_INDENT_WIDTH);
      continue;
    }
    (view.side_by_side ? write_paired_row : write_unified_row)(terminal, arena, &rows.items[start]);
    end = start + 1;
  }
}

static void write_counts(LsTerminal *terminal, const LsDiff *diff) {
  const int counts[] = {
      [LS_CHANGE_INSERTED] = diff->counts.inserted,
      [LS_CHANGE_REMOVED] = diff->counts.removed,
      [LS_CHANGE_CHANGED] = diff->counts.changed,
      [LS_CHANGE_MOVED] = diff->counts.moved,
  };
  g_autoptr(LsArena) arena = ls_arena_new();
  LsStrings parts = {0};
  for (LsChange change = LS_CHANGE_INSERTED; change <= LS_CHANGE_MOVED; change++)
    if (counts[change] > 0)
      ls_list_push(arena, &parts,
                   ls_format(arena, "%d %s", counts[change], ls_change_name(change)));
  if (diff->n_omitted_funcs > 0)
    ls_list_push(arena, &parts,
                 ls_format(arena, "%d function%s unchanged", diff->n_omitted_funcs,
                           diff->n_omitted_funcs == 1 ? "" : "s"));
  if (parts.len > 0) {
    ls_terminal_print(terminal, LS_STYLE_DIM, "  (%s)", ls_strings_join(arena, parts, ", "));
    ls_terminal_newline(terminal);
  }
}

void ls_terminal_diff(LsTerminal *terminal, const LsDiff *diff, LsDiffView view) {
  LS_EACH (caption, diff->captions) {
    ls_terminal_write(terminal, LS_STYLE_DIM, "  * ", -1);
    ls_terminal_prose(terminal, LS_STYLE_PLAIN, 4, caption);
  }
  if (!diff->differs)
    ls_terminal_lines(terminal, 2, "no change");
  if (diff->rows.len == 0 || (!diff->differs && !view.unfolded))
    return;
  write_counts(terminal, diff);
  ls_terminal_newline(terminal);
  write_rows(terminal, diff, view);
}
