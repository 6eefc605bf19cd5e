/* The rows of a diff as the strips that a screen shows, all of one height: long lines are wrapped,
 * unchanged runs are folded, and the labels of diagnostics stand under their lines. */
#pragma once

#include "render/diff/diff.h"

/* Deep nests are the rule, so a level of indentation takes fewer columns than it does in text. */
#define LS_STRIP_INDENT 2

typedef enum {
  LS_STRIP_CODE,
  LS_STRIP_FOLD,
  LS_STRIP_LABEL,
} LsStripKind;

/* Bytes [start, end) of some text, from a column on. */
typedef struct {
  int start, end;
  int column;
} LsSlice;

typedef struct {
  LsStripKind kind;
  int row;
  int n_rows;        /* of a fold */
  gboolean is_first; /* of its row or label */
  const char *text;  /* of a fold or a label */
  LsSlice slices[2]; /* for each pane; a label is in the last */
} LsStrip;

typedef struct {
  LsDiffRows rows;
  int n_panes;        /* two side by side, or one */
  int columns;        /* of text in a pane */
  const guint8 *open; /* for each row, whether it shows even though it could be folded */
  LsDiags diagnostics;
} LsStripOptions;

typedef struct {
  LS_LIST(LsStrip) strips;
  int *starts; /* for each row and one more, its first strip */
} LsStrips;

LsStrips ls_strips_new(LsArena *arena, LsStripOptions options);

/* What @pane shows of @row. */
const LsDiffSide *ls_row_side(const LsDiffRow *row, int pane, int n_panes);

/* Whether @line is the header or the declaration of @node. */
gboolean ls_line_defines(const LsLine *line, LsId node);
