/* The commands, each in the file of its name. main.c has the table of them. */
#pragma once

#include "app/cli/cli.h"

/* Those that have a name, and the one that runs when none is named. */
const LsCliCommand *ls_commands(int *count);
extern const LsCliCommand ls_open_command;

LsExit ls_command_check(LsCli *cli);
LsExit ls_command_completion(LsCli *cli);
LsExit ls_command_course(LsCli *cli);
LsExit ls_command_compile(LsCli *cli);
LsExit ls_command_diff(LsCli *cli);
LsExit ls_command_emit(LsCli *cli);
LsExit ls_command_explain(LsCli *cli);
LsExit ls_command_record(LsCli *cli);
LsExit ls_command_primitives(LsCli *cli);
LsExit ls_command_fit(LsCli *cli);
LsExit ls_command_fix(LsCli *cli);
LsExit ls_command_graph(LsCli *cli);
LsExit ls_command_manual(LsCli *cli);
LsExit ls_command_open(LsCli *cli);
LsExit ls_command_report(LsCli *cli);
LsExit ls_command_run(LsCli *cli);
LsExit ls_command_show(LsCli *cli);
LsExit ls_command_steps(LsCli *cli);
LsExit ls_command_tiles(LsCli *cli);
LsExit ls_command_trace(LsCli *cli);
