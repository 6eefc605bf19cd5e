#include "app/cli/usage.h"

#include "app/cli/commands.h"

#include <string.h>

/* The words in lower case of a text such as "host|FILE.json" are choices. */
static LsWords words_of(LsArena *arena, const char *text) {
  LsWords words = {.is_path = g_regex_match_simple("PATH|FILE|DIR|FOLDER|CMD", text, 0, 0)};
  g_auto(GStrv) parts = g_strsplit_set(text, "|[] ", -1);
  for (char **part = parts; *part; part++)
    if (g_ascii_islower(**part))
      ls_list_push(arena, &words.choices, ls_strdup(arena, *part));
  int n_codes;
  const LsCode *codes = ls_codes(&n_codes);
  for (int i = 0; strstr(text, "CODE") && i < n_codes; i++)
    ls_list_push(arena, &words.choices, codes[i].name);
  return words;
}

static LsOption option_of(LsArena *arena, GOptionEntry entry) {
  LsOption option = {entry.long_name, entry.short_name, entry.description};
  if (entry.arg == G_OPTION_ARG_NONE || entry.flags & G_OPTION_FLAG_NO_ARG)
    return option;
  option.value = entry.arg_description ? entry.arg_description : "VALUE";
  option.values = words_of(arena, option.value);
  option.values.is_path |= entry.arg == G_OPTION_ARG_FILENAME;
  return option;
}

LsUsage ls_usage_of(LsArena *arena, const LsCliCommand *command) {
  LsOptionEntries entries = {0};
  char *argv[] = {(char *)command->name, NULL};
  command->run(&(LsCli){.command = command, .argv = argv, .arena = arena, .listed = &entries});
  LsUsage usage = {command, words_of(arena, command->operands)};
  LS_EACH (entry, entries)
    if (!(entry.flags & G_OPTION_FLAG_HIDDEN))
      ls_list_push(arena, &usage.options, option_of(arena, entry));
  ls_list_push(arena, &usage.options, (LsOption){"help", 'h', "List the options"});
  return usage;
}

LsUsages ls_usages(LsArena *arena) {
  int count;
  const LsCliCommand *commands = ls_commands(&count);
  LsUsages usages = {0};
  for (int i = 0; i < count; i++)
    ls_list_push(arena, &usages, ls_usage_of(arena, &commands[i]));
  return usages;
}
