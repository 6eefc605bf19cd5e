/* What `compile` did, as text. */
#pragma once

#include "ir/compile/compile.h"
#include "render/terminal/terminal.h"

/* The operators, each pair's fate, and the kernels; @with_calls adds their schedules. */
void ls_terminal_compilation(LsTerminal *terminal, const LsTimeline *timeline, gboolean with_calls);

/* The table of flags. */
void ls_terminal_flags(LsTerminal *terminal);
