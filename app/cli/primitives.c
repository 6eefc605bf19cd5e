/* `loopscope primitives`. With --markdown it writes docs/primitives.md. */
#include "app/cli/commands.h"
#include "ir/timeline/registry.h"

static void print_role(LsCli *cli, LsRole role, const char *heading, gboolean markdown) {
  if (markdown)
    g_string_append_printf(cli->out.text, "\n## %s\n\n| Call | Does |\n|---|---|\n", heading);
  int count;
  const LsPrimitive *const *primitives = ls_primitives(&count);
  for (int i = 0; i < count; i++) {
    if (primitives[i]->role != role)
      continue;
    const char *signature = ls_primitive_signature(cli->arena, primitives[i]);
    if (markdown) {
      g_string_append_printf(cli->out.text, "| `%s` | %s |\n", signature, primitives[i]->summary);
      continue;
    }
    ls_terminal_prose(&cli->out, LS_STYLE_BOLD, 0, signature);
    ls_terminal_prose(&cli->out, LS_STYLE_PLAIN, 4, primitives[i]->summary);
  }
}

LsExit ls_command_primitives(LsCli *cli) {
  gboolean markdown = FALSE;
  const GOptionEntry options[] = {
      {"markdown", 0, 0, G_OPTION_ARG_NONE, &markdown, "Print a reference page", NULL},
      G_OPTION_ENTRY_NULL,
  };
  if (!ls_cli_parse(cli, 0, options, 0, 0))
    return LS_EXIT_USAGE;
  if (markdown)
    g_string_append(cli->out.text,
                    "# Primitives\n\n"
                    "The methods of `tir.Schedule` that scripts and traces can call. This page is "
                    "written by\n`loopscope primitives --markdown` from the registry in "
                    "`ir/timeline/`. [Schedules](schedules.md) says how they\nare replayed.\n");
  print_role(cli, LS_ROLE_TRANSFORM, "Steps", markdown);
  print_role(cli, LS_ROLE_QUERY, "Queries", markdown);
  print_role(cli, LS_ROLE_SAMPLE, "Choices", markdown);
  print_role(cli, LS_ROLE_CONTROL, "Control", markdown);
  return LS_EXIT_OK;
}
