/* The part of `loopscope diff` that also stands in for the window where there is no display. */
#pragma once

#include "app/cli/cli.h"
#include "render/terminal/diff-text.h"

/* The diff of the step that --step names, or else of each step in turn. They are against their
 * parents, unless @base is a step. */
void ls_cli_print_step_diffs(LsCli *cli, const LsTimeline *timeline, int base, LsDiffView view);
