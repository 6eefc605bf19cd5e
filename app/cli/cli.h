/* What every command shares: its options, its input, its two streams and its exit status. */
#pragma once

#include "ir/exec/arguments.h"
#include "ir/timeline/timeline.h"
#include "render/terminal/terminal.h"

typedef enum {
  LS_EXIT_OK,
  LS_EXIT_ERRORS, /* the input has errors */
  LS_EXIT_USAGE,  /* bad usage, or an input that cannot be opened */
} LsExit;

typedef struct LsCli LsCli;
typedef LS_LIST(GOptionEntry) LsOptionEntries;

typedef struct {
  const char *name;
  const char *operands; /* as the help shows them */
  const char *summary;
  LsExit (*run)(LsCli *cli);
} LsCliCommand;

/* Options that several commands take. */
typedef enum {
  LS_OPTION_INPUT = 1 << 0, /* those that say how a PATH is loaded: --trace, --lower, --compile */
  LS_OPTION_STEP = 1 << 1,
  LS_OPTION_DIALECT = 1 << 2,
  LS_OPTION_JSON = 1 << 3,
  LS_OPTION_VERIFY = 1 << 4,
  LS_OPTION_COMPILER = 1 << 5, /* --flags and --machine, which LS_OPTION_INPUT has too */
} LsSharedOptions;

struct LsCli {
  const LsCliCommand *command;
  char **argv;         /* from the command's name on */
  LsArena *arena;      /* lives as long as the command runs */
  LsTerminal out, err; /* written out when it ends, or by ls_cli_flush() */
  /* If set, the command is only asked for its options: ls_cli_parse() lists them, and fails. */
  LsOptionEntries *listed;

  /* Set by ls_cli_parse(). */
  LsStrings operands;
  int step; /* -1 if none was given */
  gboolean json;
  char *trace_path, *flags, *machine;
  gboolean compile, lower, verify;
  gboolean has_dialect;
  LsDialect dialect;
};

/* Runs @command and writes out what it printed. */
LsExit ls_cli_run(const LsCliCommand *command, char **argv);

/* Reads the options, the @shared ones and the command's @own (or NULL), and between @min_operands
 * and @max_operands other arguments. Answers --help itself. FALSE after a usage error. */
gboolean ls_cli_parse(LsCli *cli, LsSharedOptions shared, const GOptionEntry *own, int min_operands,
                      int max_operands);

/* Prints `loopscope: message` and returns LS_EXIT_USAGE. */
LsExit ls_cli_fail(LsCli *cli, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Splits NAME=VALUE, and reads the values of --size. FALSE after a usage error. */
gboolean ls_cli_split_assignment(LsCli *cli, const char *usage, const char *text, const char **name,
                                 const char **value);
gboolean ls_cli_read_sizes(LsCli *cli, GStrv texts, LsSizes *sizes);

/* Whether writing to @path leaves the command's inputs alone; says so if not. */
gboolean ls_cli_check_output(LsCli *cli, const char *path);

/* The timeline lives as long as the command runs. NULL after saying why @path cannot be opened,
 * with --json in a document too. */
LsTimeline *ls_cli_open(LsCli *cli, const char *path);

/* The same, with the steps and verdicts that --compile, --lower and --verify add. */
LsTimeline *ls_cli_load(LsCli *cli, const char *path);

/* Searches for checked fixes of the first few diagnostics. */
void ls_cli_add_fixes(const LsCli *cli, LsTimeline *timeline);

/* Whether @step is one of the timeline's; says so if not. */
gboolean ls_cli_check_step(LsCli *cli, const LsTimeline *timeline, int step);

/* The step whose program --step asks for; by default the last that has one. If there is none, says
 * why, sets @status and returns -1. */
int ls_cli_choose_step(LsCli *cli, const LsTimeline *timeline, LsExit *status);

/* What the timeline's diagnostics call for. */
LsExit ls_cli_status(const LsTimeline *timeline);

/* Prints the timeline's diagnostics on standard error, and returns its status. */
LsExit ls_cli_report(LsCli *cli, const LsTimeline *timeline);

/* Whether all that was printed so far could be written. */
gboolean ls_cli_flush(LsCli *cli);
