/* `loopscope record` runs the user's command with app/record/sitecustomize.py on Python's path. */
#include "app/cli/commands.h"
#include "ir/core/remove-tree.h"

#include <errno.h>
#include <gio/gio.h>
#include <signal.h>

#define HOOK_NAME "sitecustomize.py"

static gboolean make_empty_folder(const char *path, GError **error) {
  if (g_mkdir_with_parents(path, 0777) != 0) {
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno), "cannot create %s: %s", path,
                g_strerror(errno));
    return FALSE;
  }
  g_autoptr(GDir) folder = g_dir_open(path, 0, error);
  if (!folder || !g_dir_read_name(folder))
    return folder != NULL;
  g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_EXIST,
              "%s is not empty; record into a new folder, so that nothing is overwritten", path);
  return FALSE;
}

static gboolean write_hook(const char *folder, GError **error) {
  g_autoptr(GBytes) hook = g_resources_lookup_data("/loopscope/record/" HOOK_NAME, 0, error);
  g_autofree char *path = g_build_filename(folder, HOOK_NAME, NULL);
  return hook &&
         g_file_set_contents(path, g_bytes_get_data(hook, NULL), g_bytes_get_size(hook), error);
}

static GSubprocess *run_hooked(char **command, const char *hook_folder, const char *output,
                               GError **error) {
  const char *old_path = g_getenv("PYTHONPATH");
  g_autofree char *path =
      g_strjoin(":", hook_folder, old_path && *old_path ? old_path : NULL, NULL);
  g_autofree char *absolute = g_canonicalize_filename(output, NULL);
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDIN_INHERIT | G_SUBPROCESS_FLAGS_INHERIT_FDS);
  g_subprocess_launcher_setenv(launcher, "PYTHONPATH", path, TRUE);
  g_subprocess_launcher_setenv(launcher, "LOOPSCOPE_RECORD", absolute, TRUE);
  GSubprocess *child = g_subprocess_launcher_spawnv(launcher, (const char *const *)command, error);
  if (child) {
    /* Ctrl+C is the command's to handle; this process stays to clean up. */
    signal(SIGINT, SIG_IGN);
    g_subprocess_wait(child, NULL, NULL);
  }
  return child;
}

static LsExit report(LsCli *cli, GSubprocess *child, const char *output) {
  g_autoptr(GDir) folder = g_dir_open(output, 0, NULL);
  if (!folder || !g_dir_read_name(folder))
    return ls_cli_fail(cli, "nothing was recorded: the command never imported `tvm`, or its Python "
                            "ignores PYTHONPATH");
  const char *ending = "";
  if (g_subprocess_get_if_signaled(child))
    ending = ls_format(cli->arena, "The command was ended by signal %d. ",
                       g_subprocess_get_term_sig(child));
  else if (!g_subprocess_get_successful(child))
    ending = ls_format(cli->arena, "The command exited with status %d. ",
                       g_subprocess_get_exit_status(child));
  ls_terminal_print(&cli->err, LS_STYLE_PLAIN, "%sThe recording is in %s.", ending, output);
  ls_terminal_newline(&cli->err);
  return *ending ? LS_EXIT_ERRORS : LS_EXIT_OK;
}

/* Ends the options at `--`, and returns what follows it; NULL if nothing does. */
static char **take_command(char **argv) {
  for (; *argv; argv++) {
    if (g_str_equal(*argv, "--")) {
      *argv = NULL;
      return argv[1] ? argv + 1 : NULL;
    }
  }
  return NULL;
}

LsExit ls_command_record(LsCli *cli) {
  g_autofree char *output = NULL;
  const GOptionEntry options[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Save the steps in this folder", "DIR"},
      G_OPTION_ENTRY_NULL,
  };
  char **command = take_command(cli->argv);
  if (!ls_cli_parse(cli, 0, options, 0, G_MAXINT))
    return LS_EXIT_USAGE;
  if (!output || !command || cli->operands.len > 0)
    return ls_cli_fail(cli, "usage: loopscope record -o DIR -- python script.py");

  g_autoptr(GError) error = NULL;
  g_autofree char *hook_folder = g_dir_make_tmp("loopscope-record-XXXXXX", &error);
  g_autoptr(GSubprocess) child = NULL;
  if (hook_folder && make_empty_folder(output, &error) && write_hook(hook_folder, &error))
    child = run_hooked(command, hook_folder, output, &error);
  if (hook_folder)
    ls_remove_tree(hook_folder);
  return child ? report(cli, child, output) : ls_cli_fail(cli, "%s", error->message);
}
