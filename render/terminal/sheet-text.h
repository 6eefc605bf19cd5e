/* A comparison as text for the terminal. */
#pragma once

#include "ir/tensorize/comparison.h"
#include "render/terminal/terminal.h"

/* The two sides, the pairings, the checklist, and what merely follows from the causes. */
void ls_terminal_comparison(LsTerminal *terminal, const LsComparison *comparison, int indent);
