/* `loopscope explain`. With --markdown it writes docs/diagnostics.md. */
#include "app/cli/commands.h"
#include "app/course/course.h"
#include "ir/core/suggest.h"
#include "render/terminal/diagnostic-text.h"

#include <stdlib.h>
#include <string.h>

static LsStrings sorted_names(LsArena *arena) {
  int count;
  const LsCode *codes = ls_codes(&count);
  LsStrings names = {0};
  for (int i = 0; i < count; i++)
    ls_list_push(arena, &names, codes[i].name);
  ls_strings_sort(names);
  return names;
}

static const char *family_of(LsArena *arena, const char *name) {
  return ls_strndup(arena, name, strcspn(name, "/"));
}

static void print_list(LsCli *cli, LsStrings names) {
  int width = 0;
  LS_EACH (name, names)
    width = MAX(width, (int)strlen(name) + 2);
  LS_EACH (name, names) {
    ls_terminal_print(&cli->out, LS_STYLE_BOLD, "%-*s", width, name);
    ls_terminal_prose(&cli->out, LS_STYLE_PLAIN, width, ls_code_find(name)->summary);
  }
}

static void print_markdown(LsCli *cli, LsStrings names) {
  GString *page = cli->out.text;
  g_string_append(page, "# Diagnostics\n\n"
                        "Every code that Loopscope reports; `loopscope explain CODE` prints the "
                        "same text. This page is written\nby `loopscope explain --markdown` from "
                        "the table in `ir/core/codes/`.\n");
  const char *family = "";
  LS_EACH (name, names) {
    const LsCode *code = ls_code_find(name);
    if (!g_str_equal(family, family_of(cli->arena, name))) {
      family = family_of(cli->arena, name);
      g_string_append_printf(page, "\n## %s\n", family);
    }
    g_string_append_printf(page, "\n### %s\n\n%s %s\n\n**What to do.** %s\n\n```python\n", name,
                           code->summary, code->why, code->advice);
    ls_terminal_lines(&cli->out, 0, code->example);
    g_string_append(page, "```\n");
  }
}

static void print_code(LsCli *cli, const LsCode *code) {
  ls_terminal_code(&cli->out, code);
  g_autoptr(LsCourse) course = ls_course_new_built_in();
  const LsLesson *lesson = ls_course_find_explanation(course, code);
  if (!lesson)
    return;
  ls_terminal_newline(&cli->out);
  ls_terminal_prose(&cli->out, LS_STYLE_BOLD, 0, "Lesson");
  ls_terminal_lines(
      &cli->out, 2,
      ls_format(cli->arena, "%s: loopscope --lesson %s", lesson->title, lesson->name));
}

/* A family's name, or the second half of a code, will do as well. */
static LsStrings names_matching(LsArena *arena, LsStrings names, const char *word) {
  LsStrings found = {0};
  LS_EACH (name, names)
    if (g_str_equal(word, name) || g_str_equal(word, strchr(name, '/') + 1) ||
        g_str_equal(word, family_of(arena, name)))
      ls_list_push(arena, &found, name);
  return found;
}

static LsExit refuse_code(LsCli *cli, const char *word, LsStrings names) {
  const char *meant = ls_suggest(word, names);
  if (meant)
    return ls_cli_fail(cli, "there is no code `%s`. Did you mean `%s`?", word, meant);
  return ls_cli_fail(cli, "there is no code `%s`; `loopscope explain` lists them", word);
}

LsExit ls_command_explain(LsCli *cli) {
  gboolean markdown = FALSE;
  const GOptionEntry options[] = {
      {"markdown", 0, 0, G_OPTION_ARG_NONE, &markdown, "Print a reference page", NULL},
      G_OPTION_ENTRY_NULL,
  };
  if (!ls_cli_parse(cli, 0, options, 0, 1))
    return LS_EXIT_USAGE;
  LsStrings all = sorted_names(cli->arena);
  LsStrings names =
      cli->operands.len ? names_matching(cli->arena, all, cli->operands.items[0]) : all;
  if (names.len == 0)
    return refuse_code(cli, cli->operands.items[0], all);

  if (markdown)
    print_markdown(cli, names);
  else if (names.len > 1)
    print_list(cli, names);
  else
    print_code(cli, ls_code_find(names.items[0]));
  return LS_EXIT_OK;
}
