/* A structural diff as text. */
#pragma once

#include "render/diff/diff.h"
#include "render/terminal/terminal.h"

typedef struct {
  gboolean side_by_side;
  gboolean unfolded;
} LsDiffView;

/* The captions, the rows and the counts. A sign leads each row: `-` and `+` for old and new lines,
 * `<` and `>` for where a line was and where it has moved to. */
void ls_terminal_diff(LsTerminal *terminal, const LsDiff *diff, LsDiffView view);

/* A listing with its tokens coloured. */
void ls_terminal_listing(LsTerminal *terminal, const LsListing *listing);
