/* Diagnostics, and the table of their codes, as text. */
#pragma once

#include "ir/timeline/timeline.h"
#include "render/terminal/terminal.h"

/* The message, the user's line, the labelled IR, notes, TVM's wording and the fixes. With
 * @advises, also why the rule exists and what to do. @timeline may be NULL. */
void ls_terminal_diagnostic(LsTerminal *terminal, const LsTimeline *timeline, const LsDiag *diag,
                            gboolean advises);

/* All of them, with advice the first time that a code occurs. */
void ls_terminal_diagnostics(LsTerminal *terminal, const LsTimeline *timeline);

void ls_terminal_code(LsTerminal *terminal, const LsCode *code);
