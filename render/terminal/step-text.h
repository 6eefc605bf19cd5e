/* A timeline's steps as text. */
#pragma once

#include "ir/timeline/timeline.h"
#include "render/terminal/terminal.h"

/* A table with a row for each step. */
void ls_terminal_steps(LsTerminal *terminal, const LsTimeline *timeline);

/* The same for the steps whose flag in @is_wanted is set. */
void ls_terminal_some_steps(LsTerminal *terminal, const LsTimeline *timeline,
                            const gboolean *is_wanted);

/* The line that stands over a step's diff. */
void ls_terminal_step_heading(LsTerminal *terminal, const LsTimeline *timeline, int index);
