/* What each command takes, found by asking it. The manual page and the shells' completions are
 * written from this, so they cannot go stale. */
#pragma once

#include "app/cli/cli.h"

/* What may stand as an operand, or as the value of an option. */
typedef struct {
  gboolean is_path;
  LsStrings choices;
} LsWords;

typedef struct {
  const char *name; /* without dashes */
  char letter;      /* or 0 */
  const char *summary;
  const char *value; /* as the help shows it; NULL if it takes none */
  LsWords values;
} LsOption;

typedef struct {
  const LsCliCommand *command;
  LsWords operands;
  LS_LIST(LsOption) options;
} LsUsage;
typedef LS_LIST(LsUsage) LsUsages;

LsUsage ls_usage_of(LsArena *arena, const LsCliCommand *command);

/* Of the commands that have a name, in the order of the help. */
LsUsages ls_usages(LsArena *arena);
