/* `loopscope completion` writes the script that completes commands and options in a shell. */
#include "app/cli/commands.h"
#include "app/cli/usage.h"

#include <string.h>

typedef struct {
  LsArena *arena;
  GString *text;
  LsUsage window;
  LsUsages commands;
} Script;

/* @text with a backslash before each of its characters that is among the @special ones. */
static const char *escaped(LsArena *arena, const char *text, const char *special) {
  g_autoptr(GString) result = g_string_new(NULL);
  for (; *text; text++) {
    if (strchr(special, *text))
      g_string_append_c(result, '\\');
    g_string_append_c(result, *text);
  }
  return ls_strdup(arena, result->str);
}

static const char *quoted(LsArena *arena, const char *text) {
  return ls_arena_adopt(arena, g_shell_quote(text), g_free);
}

static const char *listed(LsArena *arena, LsStrings words) {
  return ls_strings_join(arena, words, " ");
}

static const char *command_names(const Script *self) {
  LsStrings names = {0};
  LS_EACH (usage, self->commands)
    ls_list_push(self->arena, &names, usage.command->name);
  return listed(self->arena, names);
}

static const char *bash_offer(LsArena *arena, LsWords words) {
  return ls_format(arena, "words='%s' paths=%d", listed(arena, words.choices), words.is_path);
}

static void write_bash_case(const Script *self, const char *pattern, LsUsage usage) {
  LsArena *arena = self->arena;
  LsStrings flags = {0};
  g_string_append_printf(self->text, "  %s)\n    case $previous in\n", pattern);
  LS_EACH (option, usage.options) {
    ls_list_push(arena, &flags, ls_format(arena, "--%s", option.name));
    if (option.value)
      g_string_append_printf(self->text, "    --%s%s) %s ;;\n", option.name,
                             option.letter ? ls_format(arena, " | -%c", option.letter) : "",
                             bash_offer(arena, option.values));
  }
  g_string_append_printf(self->text, "    *) %s options='%s' ;;\n    esac\n    ;;\n",
                         bash_offer(arena, usage.operands), listed(arena, flags));
}

static void write_bash(const Script *self) {
  g_string_append(self->text, "_loopscope() {\n"
                              "  local current=$2 previous=$3 command='' words paths options=''\n"
                              "  ((COMP_CWORD == 1)) || command=${COMP_WORDS[1]}\n"
                              "  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
                              "  case $command in\n");
  LS_EACH (usage, self->commands)
    write_bash_case(self, usage.command->name, usage);
  write_bash_case(self, "*", self->window);
  g_string_append_printf(
      self->text,
      "  esac\n"
      "  ((COMP_CWORD > 1)) || words='%s'\n"
      "  [[ $current != -* ]] || words=$options paths=0\n"
      "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
      "  if ((paths && ${#COMPREPLY[@]} == 0)); then\n"
      "    compopt -o default 2>/dev/null\n"
      "  elif ((paths)); then\n"
      "    compopt -o filenames 2>/dev/null\n"
      "    mapfile -t -O \"${#COMPREPLY[@]}\" COMPREPLY < <(compgen -f -- \"$current\")\n"
      "  fi\n"
      "  return 0\n"
      "}\n"
      "complete -F _loopscope loopscope\n",
      command_names(self));
}

static const char *zsh_action(LsArena *arena, LsWords words) {
  const char *choices = listed(arena, words.choices);
  if (words.choices.len == 0)
    return words.is_path ? "_files" : " ";
  return ls_format(arena, words.is_path ? "{compadd %s; _files}" : "(%s)", choices);
}

static void write_zsh_case(const Script *self, const char *pattern, LsUsage usage) {
  LsArena *arena = self->arena;
  g_string_append_printf(self->text, "%s)\n", pattern);
  if (usage.command != self->window.command)
    g_string_append(self->text, "  shift words\n  ((CURRENT--))\n");
  g_string_append(self->text, "  _arguments \\\n");
  LS_EACH (option, usage.options) {
    const char *rest = ls_format(arena, "[%s]", escaped(arena, option.summary, "[]\\"));
    if (option.value)
      rest = ls_format(arena, "%s:%s:%s", rest, escaped(arena, option.value, ":\\"),
                       zsh_action(arena, option.values));
    g_string_append_printf(self->text, "    '*--%s%s'%s \\\n", option.name, option.value ? "=" : "",
                           quoted(arena, rest));
    if (option.letter)
      g_string_append_printf(self->text, "    '*-%c'%s \\\n", option.letter, quoted(arena, rest));
  }
  g_string_append_printf(self->text, "    '*:operand:%s'\n  ;;\n",
                         zsh_action(arena, usage.operands));
}

static void write_zsh(const Script *self) {
  LsArena *arena = self->arena;
  g_string_append(self->text, "#compdef loopscope\n\nlocal -a names=(\n");
  LS_EACH (usage, self->commands)
    g_string_append_printf(self->text, "  %s:%s\n", usage.command->name,
                           quoted(arena, usage.command->summary));
  g_string_append(self->text, ")\n"
                              "local command=$words[2]\n"
                              "if ((CURRENT == 2)); then\n"
                              "  command=\n"
                              "  [[ $PREFIX == -* ]] || _describe command names\n"
                              "fi\n"
                              "case $command in\n");
  LS_EACH (usage, self->commands)
    write_zsh_case(self, usage.command->name, usage);
  write_zsh_case(self, "*", self->window);
  g_string_append(self->text, "esac\n");
}

static const char *fish_quoted(LsArena *arena, const char *text) {
  return ls_format(arena, "'%s'", escaped(arena, text, "'\\"));
}

static const char *fish_offer(LsArena *arena, LsWords words) {
  const char *choices = listed(arena, words.choices);
  return ls_format(arena, "%s%s", words.is_path ? " -F" : " -f",
                   *choices ? ls_format(arena, " -a '%s'", choices) : "");
}

static void write_fish_case(const Script *self, const char *condition, LsUsage usage) {
  LsArena *arena = self->arena;
  const char *start = ls_format(arena, "complete -c loopscope -n '%s'", condition);
  /* Files are the default, and asking for them would add them to every option's choices. */
  if (!usage.operands.is_path || usage.operands.choices.len > 0)
    g_string_append_printf(self->text, "%s%s\n", start, fish_offer(arena, usage.operands));
  LS_EACH (option, usage.options)
    g_string_append_printf(
        self->text, "%s -l %s%s%s%s -d %s\n", start, option.name,
        option.letter ? ls_format(arena, " -s %c", option.letter) : "", option.value ? " -r" : "",
        option.value ? fish_offer(arena, option.values) : "", fish_quoted(arena, option.summary));
}

static void write_fish(const Script *self) {
  LsArena *arena = self->arena;
  write_fish_case(self, ls_format(arena, "not __fish_seen_subcommand_from %s", command_names(self)),
                  self->window);
  LS_EACH (usage, self->commands) {
    const LsCliCommand *command = usage.command;
    g_string_append_printf(self->text,
                           "\ncomplete -c loopscope -n __fish_is_first_arg -a %s -d %s\n",
                           command->name, fish_quoted(arena, command->summary));
    write_fish_case(self, ls_format(arena, "__fish_seen_subcommand_from %s", command->name), usage);
  }
}

LsExit ls_command_completion(LsCli *cli) {
  static const struct {
    const char *name;
    void (*write)(const Script *script);
  } shells[] = {{"bash", write_bash}, {"zsh", write_zsh}, {"fish", write_fish}};
  if (!ls_cli_parse(cli, 0, NULL, 1, 1))
    return LS_EXIT_USAGE;
  const char *name = cli->operands.items[0];
  for (gsize i = 0; i < G_N_ELEMENTS(shells); i++) {
    if (g_str_equal(name, shells[i].name)) {
      shells[i].write(&(Script){cli->arena, cli->out.text,
                                ls_usage_of(cli->arena, &ls_open_command), ls_usages(cli->arena)});
      return LS_EXIT_OK;
    }
  }
  return ls_cli_fail(cli, "the shell is `bash`, `zsh` or `fish`, not `%s`", name);
}
