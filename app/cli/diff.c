/* `loopscope diff`: the steps of one input, or two inputs against each other. */
#include "app/cli/diff.h"

#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "ir/core/equal.h"
#include "render/terminal/step-text.h"

/* With --from, the whole way to the last program is one diff. */
static LsIntegers steps_to_diff(LsCli *cli, const LsTimeline *timeline, int base) {
  LsIntegers steps = {0};
  if (cli->step >= 0 || base >= 0) {
    int step = cli->step >= 0 ? cli->step : ls_timeline_last_shown_step(timeline);
    ls_list_push(cli->arena, &steps, MAX(step, 0));
    return steps;
  }
  LS_EACH (step, timeline->steps)
    if (step->parent >= 0 && step->status != LS_STEP_SKIPPED)
      ls_list_push(cli->arena, &steps, step->index);
  return steps;
}

static int base_of(const LsTimeline *timeline, int step, int base) {
  return base >= 0 ? base : timeline->steps.items[step]->parent;
}

static void print_step_diff(LsCli *cli, const LsTimeline *timeline, int step, int base,
                            LsDiffView view) {
  g_autoptr(LsArena) arena = ls_arena_new();
  ls_terminal_step_heading(&cli->out, timeline, step);
  if (base >= 0)
    ls_terminal_lines(&cli->out, 2, ls_format(arena, "against step %d", base));
  if (base_of(timeline, step, base) < 0)
    ls_terminal_lines(&cli->out, 2, "this is the start; there is nothing to compare it with");
  else if (base >= 0 || timeline->steps.items[step]->status == LS_STEP_OK)
    ls_terminal_diff(&cli->out, ls_diff_steps(arena, timeline, base_of(timeline, step, base), step),
                     view);
}

void ls_cli_print_step_diffs(LsCli *cli, const LsTimeline *timeline, int base, LsDiffView view) {
  LsIntegers steps = steps_to_diff(cli, timeline, base);
  for (int i = 0; i < steps.len && ls_cli_flush(cli); i++) {
    if (i > 0)
      ls_terminal_newline(&cli->out);
    print_step_diff(cli, timeline, steps.items[i], base, view);
  }
}

static void print_step_diffs_as_json(LsCli *cli, const LsTimeline *timeline, int base) {
  cJSON *document = ls_json_new_document(), *diffs = cJSON_AddArrayToObject(document, "diffs");
  LsIntegers steps = timeline->steps.len > 0 ? steps_to_diff(cli, timeline, base) : (LsIntegers){0};
  LS_EACH (step, steps) {
    g_autoptr(LsArena) arena = ls_arena_new();
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(diffs, object);
    ls_json_add_index(object, "step", step);
    ls_json_add_index(object, "base", base_of(timeline, step, base));
    ls_json_add_text(object, "title", timeline->steps.items[step]->title);
    ls_json_add_diff(object, ls_diff_steps(arena, timeline, base_of(timeline, step, base), step));
  }
  ls_json_add_diagnostics(document, timeline);
  ls_json_print(&cli->out, document);
}

static LsExit diff_one_input(LsCli *cli, int base, LsDiffView view) {
  const LsTimeline *timeline = ls_cli_load(cli, cli->operands.items[0]);
  if (!timeline)
    return LS_EXIT_USAGE;
  gboolean unread = timeline->steps.len == 0 && ls_cli_status(timeline) != LS_EXIT_OK;
  if (!unread && !ls_cli_check_step(cli, timeline, MAX(MAX(cli->step, base), 0)))
    return LS_EXIT_USAGE;
  if (cli->json) {
    print_step_diffs_as_json(cli, timeline, base);
    return ls_cli_status(timeline);
  }
  if (timeline->steps.len == 1 && cli->step < 0)
    ls_terminal_lines(&cli->out, 0, "There is one program and no step that changes it.");
  else if (!unread)
    ls_cli_print_step_diffs(cli, timeline, base, view);
  return ls_cli_report(cli, timeline);
}

static gboolean same_step(const LsTimeline *first, const LsTimeline *second, int step) {
  const LsSnapshot *a = ls_timeline_snapshot(first, step), *b = ls_timeline_snapshot(second, step);
  if (a->kind != b->kind)
    return FALSE;
  return a->module ? ls_module_equal(a->module, b->module) : g_strcmp0(a->text, b->text) == 0;
}

/* The first step that differs or that only one has; -1 if they agree throughout. */
static int find_parting(const LsTimeline *first, const LsTimeline *second) {
  int shared = MIN(first->steps.len, second->steps.len);
  for (int step = 0; step < shared; step++)
    if (!same_step(first, second, step))
      return step;
  return first->steps.len == second->steps.len ? -1 : shared;
}

typedef struct {
  const LsTimeline *timeline;
  int step; /* the one compared, or -1 if it has no program */
} Side;

static void print_parting(LsCli *cli, const Side sides[2], int parting) {
  if (parting < 0) {
    ls_terminal_lines(&cli->out, 0, "The inputs agree at every step.");
    return;
  }
  ls_terminal_print(&cli->out, LS_STYLE_BOLD, "The inputs first part at step %d:", parting);
  ls_terminal_newline(&cli->out);
  for (int i = 0; i < 2; i++) {
    const LsTimeline *timeline = sides[i].timeline;
    const LsStep *step = parting < timeline->steps.len ? timeline->steps.items[parting] : NULL;
    ls_terminal_print(&cli->out, LS_STYLE_PLAIN, "  %s: %s", timeline->name,
                      step ? step->title : "ends before it");
    if (step && step->status != LS_STEP_OK)
      ls_terminal_print(&cli->out, LS_STYLE_PLAIN, " (%s)", ls_step_status_name(step->status));
    ls_terminal_newline(&cli->out);
  }
}

static void print_comparison(LsCli *cli, const Side sides[2], int parting, const LsDiff *diff,
                             LsDiffView view) {
  if (sides[0].timeline->steps.len > 1 && sides[1].timeline->steps.len > 1) {
    print_parting(cli, sides, parting);
    ls_terminal_newline(&cli->out);
  }
  for (int i = 0; i < 2; i++) {
    ls_terminal_print(&cli->out, LS_STYLE_BOLD, "%s %s, step %d", i == 0 ? "---" : "+++",
                      sides[i].timeline->name, sides[i].step);
    ls_terminal_newline(&cli->out);
  }
  ls_terminal_diff(&cli->out, diff, view);
}

static void print_comparison_as_json(LsCli *cli, const Side sides[2], int parting,
                                     const LsDiff *diff) {
  cJSON *document = ls_json_new_document();
  ls_json_add_index(document, "first_difference", parting);
  cJSON *diffs = cJSON_AddArrayToObject(document, "diffs");
  if (diff) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(diffs, object);
    ls_json_add_index(object, "step", sides[1].step);
    ls_json_add_index(object, "base", sides[0].step);
    ls_json_add_diff(object, diff);
  }
  ls_json_add_diagnostics(document, sides[0].timeline);
  ls_json_add_diagnostics(document, sides[1].timeline);
  ls_json_print(&cli->out, document);
}

static const LsDiff *compare(LsCli *cli, const Side sides[2]) {
  if (sides[0].step < 0 || sides[1].step < 0)
    return NULL;
  return ls_diff_snapshots(cli->arena, ls_timeline_snapshot(sides[0].timeline, sides[0].step),
                           ls_timeline_snapshot(sides[1].timeline, sides[1].step),
                           (LsDiffOptions){.dialect = sides[1].timeline->dialect});
}

/* --from picks the step of the first input, and --step that of the second or of both. */
static LsExit diff_two_inputs(LsCli *cli, int base, LsDiffView view) {
  const int wanted[2] = {base >= 0 ? base : cli->step, cli->step};
  Side sides[2];
  for (int i = 0; i < 2; i++) {
    const LsTimeline *timeline = ls_cli_load(cli, cli->operands.items[i]);
    if (!timeline || (wanted[i] >= 0 && !ls_cli_check_step(cli, timeline, wanted[i])))
      return LS_EXIT_USAGE;
    sides[i] = (Side){timeline, wanted[i] >= 0 ? ls_timeline_shown_step(timeline, wanted[i])
                                               : ls_timeline_last_shown_step(timeline)};
  }
  int parting = find_parting(sides[0].timeline, sides[1].timeline);
  const LsDiff *diff = compare(cli, sides);
  if (cli->json)
    print_comparison_as_json(cli, sides, parting, diff);
  else if (diff)
    print_comparison(cli, sides, parting, diff, view);

  LsExit status = LS_EXIT_OK;
  for (int i = 0; i < 2; i++) {
    LsExit own =
        cli->json ? ls_cli_status(sides[i].timeline) : ls_cli_report(cli, sides[i].timeline);
    if (own == LS_EXIT_OK && sides[i].step < 0)
      own = ls_cli_fail(cli, "%s holds no program", sides[i].timeline->name);
    status = MAX(status, own);
  }
  return status;
}

LsExit ls_command_diff(LsCli *cli) {
  LsDiffView view = {0};
  int base = G_MININT, width = 0;
  const GOptionEntry options[] = {
      {"from", 0, 0, G_OPTION_ARG_INT, &base, "Compare with step N, not with the parent", "N"},
      {"side-by-side", 'y', 0, G_OPTION_ARG_NONE, &view.side_by_side, "Use two columns", NULL},
      {"width", 0, 0, G_OPTION_ARG_INT, &width, "Fit the two columns into N", "N"},
      {"full", 0, 0, G_OPTION_ARG_NONE, &view.unfolded, "Fold no lines away", NULL},
      G_OPTION_ENTRY_NULL,
  };
  LsSharedOptions shared = LS_OPTION_INPUT | LS_OPTION_STEP | LS_OPTION_DIALECT | LS_OPTION_JSON;
  if (!ls_cli_parse(cli, shared, options, 1, 2))
    return LS_EXIT_USAGE;
  if (base < 0 && base != G_MININT)
    return ls_cli_fail(cli, "--from takes the number of a step, from 0, not `%d`", base);
  if (width < 0 || width > G_MAXINT16)
    return ls_cli_fail(cli, "--width takes up to %d columns, not `%d`", G_MAXINT16, width);
  if (width > 0)
    cli->out.width = width;
  return cli->operands.len == 1 ? diff_one_input(cli, base, view)
                                : diff_two_inputs(cli, base, view);
}
