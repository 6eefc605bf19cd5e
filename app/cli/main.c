/* The `loopscope` command: finds the subcommand and runs it. */
#include "app/cli/commands.h"
#include "ir/core/process.h"
#include "ir/core/suggest.h"

#include <locale.h>
#include <malloc.h>
#include <string.h>

static const LsCliCommand commands[] = {
    {"steps", "PATH", "List the steps", ls_command_steps},
    {"show", "PATH", "Print a step's program as TVMScript", ls_command_show},
    {"diff", "PATH [PATH]", "Show what the steps changed, or compare two inputs", ls_command_diff},
    {"trace", "PATH", "Print the calls that lead to a step, as TVM replays them", ls_command_trace},
    {"check", "PATH", "Print the diagnostics", ls_command_check},
    {"fix", "PATH", "Apply checked fixes until no error is left", ls_command_fix},
    {"fit", "PATH", "Find the calls that make a block match an intrinsic", ls_command_fit},
    {"run", "PATH", "Compute a step's outputs from .npy files", ls_command_run},
    {"emit", "PATH", "Print a step's C or CUDA source", ls_command_emit},
    {"compile", "PATH", "Fuse operators, solve their tiles and generate C", ls_command_compile},
    {"graph", "PATH -o OUT", "Draw a step as .svg, .png, .pdf or .dot", ls_command_graph},
    {"report", "PATH -o OUT", "Write the timeline as one page of HTML", ls_command_report},
    {"tiles", "PATH [-o OUT]", "Show a step's tiles, or plot the choices of them",
     ls_command_tiles},
    {"record", "-o DIR -- CMD", "Save the steps of a Python program", ls_command_record},
    {"explain", "[CODE]", "Say what a diagnostic means", ls_command_explain},
    {"course", "[FOLDER]", "List, read, grade or check lessons", ls_command_course},
    {"primitives", "", "List the schedule primitives", ls_command_primitives},
    {"manual", "", "Print the manual page, for `man -l -`", ls_command_manual},
    {"completion", "bash|zsh|fish", "Print a shell's completion script", ls_command_completion},
};

const LsCliCommand ls_open_command = {"open", "[PATH]", "Open the window", ls_command_open};

const LsCliCommand *ls_commands(int *count) {
  *count = G_N_ELEMENTS(commands);
  return commands;
}

static LsExit print_help(LsCli *cli) {
  enum {
    USAGE_WIDTH = 24
  };
  ls_terminal_lines(&cli->out, 0,
                    "Loopscope is a debugger for tensor-compiler schedules.\n"
                    "\n"
                    "Usage:\n"
                    "  loopscope [PATH] [--step N] [--view NAME] [--screenshot OUT.png]\n"
                    "  loopscope COMMAND [OPTION...] ...\n"
                    "\n"
                    "Without a command it opens the window; with no display, it prints the steps\n"
                    "and their diffs. A PATH of - is standard input.\n"
                    "\n"
                    "Commands:");
  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
    const LsCliCommand *command = &commands[i];
    ls_terminal_print(&cli->out, LS_STYLE_BOLD, "  %s", command->name);
    ls_terminal_print(&cli->out, LS_STYLE_PLAIN, " %-*s %s",
                      (int)(USAGE_WIDTH - strlen(command->name)), command->operands,
                      command->summary);
    ls_terminal_newline(&cli->out);
  }
  ls_terminal_lines(&cli->out, 0,
                    "\n"
                    "`loopscope COMMAND --help` lists a command's options; --version gives the "
                    "release.\n"
                    "Exit status: 0 no errors, 1 the input has errors, 2 bad usage or no input.");
  return LS_EXIT_OK;
}

static LsExit print_version(LsCli *cli) {
  ls_terminal_lines(&cli->out, 0, "loopscope " LS_VERSION);
  return LS_EXIT_OK;
}

static LsExit refuse_word(LsCli *cli) {
  LsStrings names = {0};
  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
    ls_list_push(cli->arena, &names, commands[i].name);
  const char *word = cli->argv[1], *meant = ls_suggest(word, names);
  if (meant)
    return ls_cli_fail(cli, "`%s` is neither a command nor a file. Did you mean `%s`?", word,
                       meant);
  return ls_cli_fail(cli, "`%s` is neither a command nor a file.\nTry `loopscope --help`.", word);
}

static gboolean is_stray_word(const char *arg) {
  return *arg && *arg != '-' && !strpbrk(arg, "./") && !g_file_test(arg, G_FILE_TEST_EXISTS);
}

static LsExit run_subcommand(const LsCliCommand *command, char **argv) {
  g_autofree char *name = g_strconcat("loopscope ", command->name, NULL);
  g_set_prgname(name);
  return ls_cli_run(command, argv);
}

/* A dump's snapshots are read and dropped in turn. Handing each one's memory back to the system, to
 * be cleared again for the next, would double the time of a large dump. */
static void keep_freed_memory(void) {
#ifdef M_TRIM_THRESHOLD
  mallopt(M_MMAP_THRESHOLD, 31 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
#endif
}

int main(int argc, char **argv) {
  ls_process_prepare();
  keep_freed_memory();
  /* Only the character set follows the user's locale; numbers and messages do not. */
  setlocale(LC_CTYPE, "");
  const char *first = argc > 1 ? argv[1] : "";
  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
    if (g_str_equal(first, commands[i].name))
      return run_subcommand(&commands[i], argv + 1);

  g_set_prgname("loopscope");
  if (g_str_equal(first, "--help") || g_str_equal(first, "-h") || g_str_equal(first, "help"))
    return ls_cli_run(&(LsCliCommand){.run = print_help}, argv);
  if (g_str_equal(first, "--version"))
    return ls_cli_run(&(LsCliCommand){.run = print_version}, argv);
  if (is_stray_word(first))
    return ls_cli_run(&(LsCliCommand){.run = refuse_word}, argv);
  return ls_cli_run(&ls_open_command, argv);
}
