/* `loopscope diff`: the steps of one input, or two inputs against each other. */
#include "app/cli/diff.h"

#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "ir/load/printed-module.h"
#include "render/diff/parting.h"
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
  else if (base < 0 && timeline->steps.items[step]->deferred && !view.unfolded &&
           timeline->steps.items[step]->status == LS_STEP_OK &&
           !ls_timeline_step_changed(timeline, step))
    ls_terminal_lines(&cli->out, 2, "no change");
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
    cJSON *object = ls_json_append_object(diffs);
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

typedef struct {
  const LsTimeline *timelines[2];
  int steps[2]; /* those compared; -1 for an input that has no program */
  LsParting parting;
  int n_unread_funcs;
  const LsDiff *diff;
} Comparison;

static int parting_step(const Comparison *self, int side) {
  return side == 0 ? self->parting.at.first : self->parting.at.second;
}

/* In the first input, unless only the second has it. -1 if they never part. */
static int first_difference(const Comparison *self) {
  return self->parting.found ? parting_step(self, parting_step(self, 0) < 0) : -1;
}

static void print_parting(LsCli *cli, const Comparison *self) {
  if (!self->parting.found) {
    ls_terminal_lines(&cli->out, 0, "The inputs agree at every step.");
    return;
  }
  ls_terminal_print(&cli->out, LS_STYLE_BOLD,
                    "The inputs first part at step %d:", first_difference(self));
  ls_terminal_newline(&cli->out);
  for (int i = 0; i < 2; i++) {
    int index = parting_step(self, i);
    const LsStep *step = index >= 0 ? self->timelines[i]->steps.items[index] : NULL;
    ls_terminal_print(&cli->out, LS_STYLE_PLAIN, "  %s: %s", self->timelines[i]->name,
                      step ? step->title : "has no such step");
    if (step && index != first_difference(self))
      ls_terminal_print(&cli->out, LS_STYLE_PLAIN, ", its step %d", index);
    if (step && step->status != LS_STEP_OK)
      ls_terminal_print(&cli->out, LS_STYLE_PLAIN, " (%s)", ls_step_status_name(step->status));
    ls_terminal_newline(&cli->out);
  }
}

static void print_comparison(LsCli *cli, const Comparison *self, LsDiffView view) {
  if (self->timelines[0]->steps.len > 1 && self->timelines[1]->steps.len > 1) {
    print_parting(cli, self);
    ls_terminal_newline(&cli->out);
  }
  for (int i = 0; i < 2; i++) {
    ls_terminal_print(&cli->out, LS_STYLE_BOLD, "%s %s, step %d", i == 0 ? "---" : "+++",
                      self->timelines[i]->name, self->steps[i]);
    ls_terminal_newline(&cli->out);
  }
  ls_terminal_diff(&cli->out, self->diff, view);
}

static void print_comparison_as_json(LsCli *cli, const Comparison *self) {
  cJSON *document = ls_json_new_document();
  ls_json_add_index(document, "first_difference", first_difference(self));
  if (self->parting.found) {
    cJSON *parting = cJSON_AddObjectToObject(document, "parting");
    ls_json_add_index(parting, "first", self->parting.at.first);
    ls_json_add_index(parting, "second", self->parting.at.second);
    ls_json_add_texts(parting, "functions", self->parting.funcs);
  }
  cJSON *diffs = cJSON_AddArrayToObject(document, "diffs");
  if (self->diff) {
    cJSON *object = ls_json_append_object(diffs);
    ls_json_add_index(object, "step", self->steps[1]);
    ls_json_add_index(object, "base", self->steps[0]);
    ls_json_add_diff(object, self->diff);
  }
  ls_json_add_diagnostics(document, self->timelines[0]);
  ls_json_add_diagnostics(document, self->timelines[1]);
  ls_json_print(&cli->out, document);
}

static gboolean load_both(LsCli *cli, Comparison *self) {
  LsTimeline *pair[2];
  if (!cli->trace_path && !cli->lower &&
      ls_load_printed_pair(cli->operands.items, pair, &self->n_unread_funcs)) {
    for (int i = 0; i < 2; i++) {
      pair[i]->dialect = cli->has_dialect ? cli->dialect : pair[i]->dialect;
      self->timelines[i] = ls_arena_adopt(cli->arena, pair[i], (GDestroyNotify)ls_timeline_unref);
    }
    return TRUE;
  }
  self->timelines[0] = ls_cli_load(cli, cli->operands.items[0]);
  self->timelines[1] = self->timelines[0] ? ls_cli_load(cli, cli->operands.items[1]) : NULL;
  return self->timelines[1] != NULL;
}

/* Two dumps are compared where they part, since all that follows only repeats that difference. */
static int default_step(const Comparison *self, int side) {
  gboolean are_dumps = self->timelines[0]->shelf && self->timelines[1]->shelf;
  int shown = side == 0 ? self->parting.shown.first : self->parting.shown.second;
  return are_dumps && self->parting.found && shown >= 0
             ? shown
             : ls_timeline_last_shown_step(self->timelines[side]);
}

/* --from picks the step of the first input, and --step that of the second or of both. */
static LsExit diff_two_inputs(LsCli *cli, int base, LsDiffView view) {
  const int wanted[2] = {base >= 0 ? base : cli->step, cli->step};
  Comparison self = {0};
  if (!load_both(cli, &self))
    return LS_EXIT_USAGE;
  self.parting = ls_timelines_part(cli->arena, self.timelines[0], self.timelines[1], NULL);
  for (int i = 0; i < 2; i++) {
    if (wanted[i] >= 0 && !ls_cli_check_step(cli, self.timelines[i], wanted[i]))
      return LS_EXIT_USAGE;
    self.steps[i] = wanted[i] >= 0 ? ls_timeline_shown_step(self.timelines[i], wanted[i])
                                   : default_step(&self, i);
  }
  if (self.steps[0] >= 0 && self.steps[1] >= 0)
    self.diff =
        ls_diff_snapshots(cli->arena, ls_timeline_snapshot(self.timelines[0], self.steps[0]),
                          ls_timeline_snapshot(self.timelines[1], self.steps[1]),
                          (LsDiffOptions){.dialect = self.timelines[1]->dialect,
                                          .n_unread_funcs = self.n_unread_funcs});
  if (cli->json)
    print_comparison_as_json(cli, &self);
  else if (self.diff)
    print_comparison(cli, &self, view);

  LsExit status = LS_EXIT_OK;
  for (int i = 0; i < 2; i++) {
    const LsTimeline *timeline = self.timelines[i];
    LsExit own = cli->json ? ls_cli_status(timeline) : ls_cli_report(cli, timeline);
    if (own == LS_EXIT_OK && self.steps[i] < 0)
      own = ls_cli_fail(cli, "%s holds no program", timeline->name);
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
