/* `loopscope [PATH]` becomes the window, a program of its own so that this one needs no GTK.
 * Where there can be no window, it prints the steps and their diffs. */
#include "app/cli/commands.h"
#include "app/cli/diff.h"
#include "render/terminal/step-text.h"

#include <errno.h>
#include <unistd.h>

static gboolean is_set(const char *variable) {
  const char *value = g_getenv(variable);
  return value && *value;
}

/* NULL in a build without the window. */
static const char *find_window_program(LsArena *arena) {
  g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *folder = self ? g_path_get_dirname(self) : NULL;
  const char *path = folder ? ls_format(arena, "%s/loopscope-gui", folder) : NULL;
  return path && g_file_test(path, G_FILE_TEST_IS_EXECUTABLE) ? path : NULL;
}

static LsExit become_window(LsCli *cli, const char *program) {
  const char *path = cli->operands.len > 0 ? cli->operands.items[0] : "-";
  gboolean is_missing = !g_str_equal(path, "-") && !g_file_test(path, G_FILE_TEST_EXISTS);
  if (is_missing && !ls_cli_load(cli, path))
    return LS_EXIT_USAGE;
  cli->argv[0] = (char *)program;
  execv(program, cli->argv);
  return ls_cli_fail(cli, "cannot start %s: %s", program, g_strerror(errno));
}

static LsExit print_instead(LsCli *cli) {
  LsTimeline *timeline = ls_cli_load(cli, cli->operands.items[0]);
  if (!timeline || (cli->step >= 0 && !ls_cli_check_step(cli, timeline, cli->step)))
    return LS_EXIT_USAGE;
  ls_cli_add_fixes(cli, timeline);
  ls_terminal_steps(&cli->out, timeline);
  if (timeline->steps.len > 1) {
    ls_terminal_newline(&cli->out);
    ls_cli_print_step_diffs(cli, timeline, -1, (LsDiffView){0});
  }
  return ls_cli_report(cli, timeline);
}

LsExit ls_command_open(LsCli *cli) {
  g_autofree char *view = NULL;
  g_autofree char *screenshot = NULL;
  g_autofree char *lesson = NULL;
  g_autofree char *course = NULL;
  const GOptionEntry options[] = {
      {"view", 0, 0, G_OPTION_ARG_STRING, &view, "Start in this view", "diff|graph|tiles|code"},
      {"screenshot", 0, 0, G_OPTION_ARG_FILENAME, &screenshot, "Save the window and exit",
       "OUT.png"},
      {"lesson", 0, 0, G_OPTION_ARG_STRING, &lesson, "Open this lesson", "NAME|NUMBER"},
      {"course", 0, 0, G_OPTION_ARG_FILENAME, &course, "Open a folder of lessons", "FOLDER"},
      G_OPTION_ENTRY_NULL,
  };
  if (!ls_cli_parse(cli, LS_OPTION_INPUT | LS_OPTION_STEP, options, 0, 1))
    return LS_EXIT_USAGE;

  const char *program = find_window_program(cli->arena);
  if (program && (is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")))
    return become_window(cli, program);
  const char *obstacle = program ? "there is no display" : "this build has no window";
  if (screenshot)
    return ls_cli_fail(cli, "%s, so no screenshot can be taken%s", obstacle,
                       program ? "; run the command under `xvfb-run`" : "");
  if (lesson || course)
    return ls_cli_fail(cli, "%s, but `loopscope course` takes lessons in a terminal", obstacle);
  if (cli->operands.len == 0)
    return ls_cli_fail(cli, "%s. Give a PATH to print its steps, or try `loopscope --help`.",
                       obstacle);
  return print_instead(cli);
}
