/* A comparison laid out as text in two columns, for the terminal and the window alike. */
#pragma once

#include "ir/tensorize/comparison.h"

typedef enum {
  LS_STANDING_SAME,
  LS_STANDING_FOLLOWS, /* differs, but only as a result of something else */
  LS_STANDING_CAUSE,
} LsStanding;

typedef struct {
  int indent;          /* in columns */
  const char *text;    /* "" where this side has nothing */
  const guint8 *marks; /* an LsStanding for each byte */
} LsSheetCell;

typedef struct {
  LsSheetCell ours, theirs;
  LsStanding standing;
  const LsMismatch *mismatch; /* the weightiest on this row, or NULL */
} LsSheetRow;
typedef LS_LIST(LsSheetRow) LsSheetRows;

typedef struct {
  const char *ours, *theirs;
} LsNamePair;

typedef struct {
  LsSheetRows code;     /* the tile beside the description */
  LsSheetRows pairings; /* loops, then buffers */
  LsStanding checklist[LS_N_ASPECTS];
  LS_LIST(LsNamePair) names; /* of the loops, axes and buffers that stand for each other */
} LsSheet;

const LsSheet *ls_sheet_of(LsArena *arena, const LsComparison *comparison);

/* "✓", "·" or "✕" */
const char *ls_standing_sign(LsStanding standing);

/* The next place in @text, at or after @from, where @words stand as whole words; or NULL. */
const char *ls_find_words(const char *text, const char *from, const char *words);

/* The end of the run of equal marks that starts at byte @at of @cell. */
int ls_cell_run_end(LsSheetCell cell, int at);
