/* `loopscope manual` writes the manual page, which the build installs. */
#include "app/cli/commands.h"
#include "app/cli/usage.h"

static const char head[] =
    ".TH LOOPSCOPE 1 \"\" \"Loopscope " LS_VERSION "\" \"User Commands\"\n"
    ".SH NAME\n"
    "loopscope \\- a debugger for tensor-compiler schedules\n"
    ".SH SYNOPSIS\n"
    ".B loopscope\n"
    ".RI [ PATH \"] [\" OPTION ...]\n"
    ".br\n"
    ".B loopscope\n"
    ".IR COMMAND \" [\" OPTION \"...] ...\"\n"
    ".SH DESCRIPTION\n"
    "Loopscope shows each step of a TVM or AutoFuse schedule as a structural diff and as a graph.\n"
    "It explains why a call is refused, finds the calls that change the answer, and offers fixes\n"
    "that it has checked. It never executes its input.\n"
    ".PP\n"
    ".I PATH\n"
    "is a script, printed IR, a log, a source file or a directory of dumps, recognised by its\n"
    "content; \\- is standard input.\n"
    ".PP\n"
    "Without a command, it opens the window. With no display, it prints the steps and their "
    "diffs.\n"
    ".SH OPTIONS\n";

static const char tail[] = ".SH EXIT STATUS\n"
                           ".TP\n.B 0\nNo errors.\n"
                           ".TP\n.B 1\nThe input has errors.\n"
                           ".TP\n.B 2\nBad usage; an input that is missing, empty, binary or over "
                           "a limit; or output that\n"
                           "cannot be written.\n"
                           ".SH ENVIRONMENT\n"
                           ".TP\n.B AUTOFUSE_DFX_FLAGS\nThe flags of \\fBcompile\\fR.\n"
                           ".TP\n.B CC\nThe C compiler for native runs.\n"
                           ".TP\n.B NO_COLOR\nTurns colour off.\n"
                           ".SH EXAMPLES\n"
                           ".TP\n.B loopscope diff matmul.py \\-\\-step 4\nWhat one call changed.\n"
                           ".TP\n.B loopscope check matmul.py \\-\\-verify\n"
                           "Refusals, and whether each step keeps the values.\n"
                           ".SH FILES\n"
                           "Under the prefix of the installation:\n"
                           ".TP\n.I share/loopscope/examples\nInputs to try.\n"
                           ".TP\n.I share/doc/loopscope\nThe full manual, in Markdown.\n";

static void append_escaped(GString *page, const char *text) {
  if (*text == '.' || *text == '\'')
    g_string_append(page, "\\&");
  for (const char *at = text; *at; at = g_utf8_next_char(at)) {
    gunichar c = g_utf8_get_char(at);
    if (c == '\\')
      g_string_append(page, "\\e");
    else if (c == '-')
      g_string_append(page, "\\-");
    else if (c > 0x7F)
      g_string_append_printf(page, "\\[u%04X]", c);
    else
      g_string_append_c(page, *at);
  }
}

static void append_in_font(GString *page, char font, const char *text) {
  g_string_append_printf(page, "\\f%c", font);
  append_escaped(page, text);
  g_string_append(page, "\\fR");
}

static void append_options(LsArena *arena, GString *page, LsUsage usage) {
  LS_EACH (option, usage.options) {
    if (g_str_equal(option.name, "help") && usage.command != &ls_open_command)
      continue;
    g_string_append(page, ".TP\n");
    if (option.letter) {
      append_in_font(page, 'B', ls_format(arena, "-%c", option.letter));
      g_string_append(page, ", ");
    }
    append_in_font(page, 'B', ls_format(arena, "--%s", option.name));
    if (option.value) {
      g_string_append_c(page, ' ');
      append_in_font(page, 'I', option.value);
    }
    g_string_append_c(page, '\n');
    append_escaped(page, option.summary);
    g_string_append(page, ".\n");
  }
}

LsExit ls_command_manual(LsCli *cli) {
  if (!ls_cli_parse(cli, 0, NULL, 0, 0))
    return LS_EXIT_USAGE;
  GString *page = cli->out.text;
  g_string_append(page, head);
  append_options(cli->arena, page, ls_usage_of(cli->arena, &ls_open_command));
  g_string_append(page, ".TP\n.B \\-\\-version\nPrint the release.\n.SH COMMANDS\n");
  LsUsages usages = ls_usages(cli->arena);
  LS_EACH (usage, usages) {
    g_string_append(page, ".SS ");
    append_escaped(page,
                   ls_format(cli->arena, "%s %s", usage.command->name, usage.command->operands));
    g_string_append_c(page, '\n');
    append_escaped(page, usage.command->summary);
    g_string_append(page, ".\n");
    append_options(cli->arena, page, usage);
  }
  g_string_append(page, tail);
  return LS_EXIT_OK;
}
