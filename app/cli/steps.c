/* `loopscope steps` */
#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "ir/timeline/deferred.h"
#include "render/terminal/step-text.h"

#include <string.h>

typedef struct {
  char *pass, *function;
  gboolean only_changed;
} Filter;

static gboolean has_in_title(const LsStep *step, const char *text) {
  g_autofree char *title = g_ascii_strdown(step->title, -1), *wanted = g_ascii_strdown(text, -1);
  return strstr(title, wanted) != NULL;
}

/* A step that failed may have been about any function, so only its title can hide it. */
static gboolean lets_through(const Filter *filter, const LsTimeline *timeline, const LsStep *step) {
  if (filter->pass && !has_in_title(step, filter->pass))
    return FALSE;
  if (step->status == LS_STEP_FAILED || (!filter->function && !filter->only_changed))
    return TRUE;
  g_autoptr(LsArena) arena = ls_arena_new();
  LsStepSummary summary = ls_timeline_summary(arena, timeline, step->index);
  if (!filter->function)
    return summary.changed || step->parent < 0;
  LS_EACH (name, summary.changed_funcs)
    if (g_pattern_match_simple(filter->function, name))
      return TRUE;
  return FALSE;
}

static void print_as_json(LsCli *cli, LsTimeline *timeline, const gboolean *is_wanted) {
  ls_cli_add_fixes(cli, timeline);
  cJSON *document = ls_json_of_timeline(timeline);
  cJSON *steps = cJSON_GetObjectItemCaseSensitive(document, "steps");
  int index = 0;
  for (cJSON *step = steps->child, *next; step; step = next) {
    next = step->next;
    if (!is_wanted[index++])
      cJSON_Delete(cJSON_DetachItemViaPointer(steps, step));
  }
  ls_json_print(&cli->out, document);
}

static LsExit list_steps(LsCli *cli, const Filter *filter) {
  LsTimeline *timeline = ls_cli_load(cli, cli->operands.items[0]);
  if (!timeline)
    return LS_EXIT_USAGE;
  gboolean *is_wanted = ls_new_array(cli->arena, gboolean, timeline->steps.len);
  int n_hidden = 0;
  LS_EACH (step, timeline->steps) {
    is_wanted[step->index] = lets_through(filter, timeline, step);
    n_hidden += !is_wanted[step->index];
  }
  if (cli->json) {
    print_as_json(cli, timeline, is_wanted);
    return ls_cli_status(timeline);
  }
  ls_terminal_some_steps(&cli->out, timeline, is_wanted);
  if (n_hidden > 0) {
    ls_terminal_print(&cli->err, LS_STYLE_DIM, "(%d of %d steps hidden)", n_hidden,
                      timeline->steps.len);
    ls_terminal_newline(&cli->err);
  }
  return ls_cli_report(cli, timeline);
}

LsExit ls_command_steps(LsCli *cli) {
  Filter filter = {0};
  const GOptionEntry options[] = {
      {"changed", 0, 0, G_OPTION_ARG_NONE, &filter.only_changed,
       "Hide the steps that change nothing", NULL},
      {"pass", 0, 0, G_OPTION_ARG_FILENAME, &filter.pass, "Only the steps with TEXT in their title",
       "TEXT"},
      {"function", 0, 0, G_OPTION_ARG_FILENAME, &filter.function,
       "Only the steps that change this function; * and ? match as in a shell", "NAME"},
      G_OPTION_ENTRY_NULL,
  };
  LsExit status = LS_EXIT_USAGE;
  if (ls_cli_parse(cli, LS_OPTION_INPUT | LS_OPTION_JSON | LS_OPTION_VERIFY, options, 1, 1))
    status = list_steps(cli, &filter);
  g_free(filter.pass);
  g_free(filter.function);
  return status;
}
