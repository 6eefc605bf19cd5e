/* `loopscope primitives`. With --markdown it writes docs/primitives.md. */
#include "app/cli/commands.h"
#include "ir/timeline/registry.h"

static const char *default_of(LsArena *arena, const LsParamSpec *param) {
  if (param->kind == LS_PARAM_BOOL)
    return param->fallback ? "True" : "False";
  if (param->kind == LS_PARAM_INT)
    return ls_format(arena, "%" G_GINT64_FORMAT, param->fallback);
  return "None";
}

static const char *signature_of(LsArena *arena, const LsPrimitive *primitive) {
  LsStrings params = {0};
  for (int i = 0; i < LS_MAX_PARAMS && primitive->params[i].name; i++) {
    const LsParamSpec *param = &primitive->params[i];
    const char *text = ls_format(arena, "%s%s", param->variadic ? "*" : "", param->name);
    if (param->optional)
      text = ls_format(arena, "%s=%s", text, default_of(arena, param));
    ls_list_push(arena, &params, text);
  }
  return ls_format(arena, "%s(%s)", primitive->name, ls_strings_join(arena, params, ", "));
}

static void print_role(LsCli *cli, LsRole role, const char *heading, gboolean markdown) {
  if (markdown)
    g_string_append_printf(cli->out.text, "\n## %s\n\n| Call | Does |\n|---|---|\n", heading);
  int count;
  const LsPrimitive *const *primitives = ls_primitives(&count);
  for (int i = 0; i < count; i++) {
    if (primitives[i]->role != role)
      continue;
    const char *signature = signature_of(cli->arena, primitives[i]);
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
