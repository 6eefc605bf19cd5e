/* Compiling a loaded timeline, for `compile` and for --compile on the other commands. */
#pragma once

#include "app/cli/cli.h"
#include "ir/compile/compile.h"

/* --flags, or else what the script sets, or else the environment. Their diagnostics go to
 * @timeline. */
LsFlags ls_cli_read_flags(const LsCli *cli, LsTimeline *timeline);

/* Fills in the machine and the flags of @options, shows progress, and stops on Ctrl+C. @flags,
 * unless NULL, gets those in force. FALSE after saying why the command cannot go on; an input with
 * nothing to compile only gets a diagnostic. */
gboolean ls_cli_compile(LsCli *cli, LsTimeline *timeline, LsCompileOptions options, LsFlags *flags);
