/* `loopscope tiles` */
#include "app/cli/commands.h"
#include "app/cli/compiling.h"
#include "ir/core/edit.h"
#include "ir/core/walk.h"
#include "ir/load/author/write-factors.h"
#include "ir/timeline/lowering.h"
#include "render/tiles/export.h"
#include "render/tiles/figures.h"
#include "render/tiles/grids.h"
#include "render/tiles/plot.h"

typedef struct {
  char *output, *function, *loop, *element;
  GStrv factors, sizes;
  gint64 tile; /* counted from 1; 0 for the tour's opening */
  gboolean plot, measure, write, whole, dark;
} Options;

typedef struct {
  LsCli *cli;
  LsArena *arena;
  const Options *options;
  LsFlags flags;
  const LsTileStudy *study;
  LsTileTrial trial;
  const LsTour *tour;
  LsTourStop stop;
  const LsTileSurvey *survey;
} Request;

/* Each of these is FALSE after it has said what is wrong. */

static G_GNUC_PRINTF(2, 3) gboolean refuse(const Request *self, const char *format, ...) {
  va_list args;
  va_start(args, format);
  ls_cli_fail(self->cli, "%s", ls_vformat(self->arena, format, args));
  va_end(args);
  return FALSE;
}

static gboolean refuse_name(const Request *self, const char *kind, const char *name,
                            LsStrings known) {
  if (known.len == 0)
    return refuse(self, "step %d has no %s", self->study->step, kind);
  return refuse(self, "step %d has no %s called `%s`; it has %s", self->study->step, kind, name,
                ls_strings_join(self->arena, known, ", "));
}

/* Factors that share a name are given in turn: the second `i_1=` sets the second `i_1`. */
static gboolean try_factors(Request *self) {
  const LsTilingProblem *problem = self->study->problem;
  LsChoice choice = self->study->current;
  LsStrings names = {0};
  LS_EACH (axis, problem->axes)
    ls_list_push(self->arena, &names, axis.name);
  LsStrings unset = ls_list_copy(self->arena, names);
  for (GStrv text = self->options->factors; text && *text; text++) {
    const char *name, *number;
    if (!ls_cli_split_assignment(self->cli, "--factor NAME=NUMBER", *text, &name, &number))
      return FALSE;
    int axis = ls_strings_find(unset, name);
    if (axis < 0)
      axis = ls_strings_find(names, name);
    if (axis < 0)
      return refuse_name(self, "factor", name, names);
    gint64 extent = problem->axes.items[axis].extent;
    if (!g_ascii_string_to_signed(number, 10, 1, extent, &choice.tiles[axis], NULL))
      return refuse(self, "the factor `%s` runs from 1 to %" G_GINT64_FORMAT ", and cannot be `%s`",
                    name, extent, number);
    unset.items[axis] = "";
    choice.cores = 0;
  }
  self->trial = ls_tile_study_try(self->arena, self->study, &choice);
  return !self->trial.refusal || refuse(self, "with these factors %s", self->trial.refusal);
}

static gboolean plan_tour(Request *self) {
  LsTourOptions options = ls_tile_study_tour_options(self->study, &self->trial);
  if (self->options->loop) {
    LsStmts loops = ls_stmt_collect(self->arena, self->trial.program.func->root, LS_STMT_LOOP);
    LsStrings names = {0};
    LS_EACH (loop, loops)
      ls_list_push(self->arena, &names, ls_stmt_name(loop));
    int found = ls_strings_find(names, self->options->loop);
    if (found < 0)
      return refuse_name(self, "loop", self->options->loop, names);
    options.level = loops.items[found]->id;
  }
  self->tour = ls_tour_new(self->arena, self->trial.program.func, &options);
  gint64 tile = self->options->tile;
  if (self->tour->n_stops == 0)
    return refuse(self, "`%s` reads and writes no buffer", self->tour->func->name);
  if (tile < 0 || tile > self->tour->n_stops)
    return refuse(self,
                  "there is no tile %" G_GINT64_FORMAT "; they run from 1 to %" G_GINT64_FORMAT,
                  tile, self->tour->n_stops);
  self->stop = ls_tour_stop(self->tour, tile ? tile - 1 : self->tour->opening);
  return TRUE;
}

static gboolean survey_candidates(Request *self) {
  if (self->study->problem->axes.len == 0)
    return refuse(self,
                  "no split leads to step %d, so there are no candidates; --compile makes some",
                  self->study->step);
  self->survey =
      ls_tile_study_survey(self->arena, self->study, ls_flags_solve_options(&self->flags), NULL);
  g_autoptr(GError) error = NULL;
  if (self->options->measure)
    self->survey = ls_tile_study_measure(
        self->arena, self->study, self->survey, ls_flags_get(&self->flags, LS_FLAG_ATT_ALGORITHM),
        &self->trial.choice, ls_flags_tune_options(&self->flags), &error);
  return !error || refuse(self, "%s", error->message);
}

/* Reads `C[3, 4]`. */
static gboolean read_element(const Request *self, int *buffer, gint64 *element) {
  const char *text = self->options->element, *bracket = strrchr(text, '[');
  if (!bracket || !g_str_has_suffix(text, "]"))
    return refuse(self, "an element is written as in `C[3,4]`, not `%s`", text);
  LsStrings names = {0};
  LS_EACH (entry, self->tour->buffers)
    ls_list_push(self->arena, &names, entry.buffer->name);
  const char *name = ls_strndup(self->arena, text, bracket - text);
  *buffer = ls_strings_find(names, name);
  if (*buffer < 0)
    return refuse_name(self, "buffer", name, names);
  LsIntegers shape = self->tour->buffers.items[*buffer].shape;
  g_auto(GStrv) indices =
      g_strsplit(ls_strndup(self->arena, bracket + 1, strlen(bracket) - 2), ",", -1);
  gboolean fits = (int)g_strv_length(indices) == shape.len;
  for (int i = 0; fits && i < shape.len; i++)
    fits = g_ascii_string_to_signed(g_strstrip(indices[i]), 10, 0, shape.items[i] - 1, &element[i],
                                    NULL);
  return fits || refuse(self, "`%s` is not an element of `%s`", text, name);
}

static void print_cover(const Request *self, const char *verb, int buffer, const LsCover *cover) {
  if (cover->touched.len == 0)
    return;
  ls_terminal_print(&self->cli->out, LS_STYLE_PLAIN, "  %-6s %s%s%s", verb,
                    cover->is_loose || cover->touched.len > 1 ? "part of " : "",
                    self->tour->buffers.items[buffer].buffer->name,
                    ls_cover_text(self->arena, cover));
  ls_terminal_newline(&self->cli->out);
}

static void print_heading(const Request *self, const char *text) {
  ls_terminal_write(&self->cli->out, LS_STYLE_BOLD, text, -1);
  ls_terminal_newline(&self->cli->out);
}

static void print_tile(const Request *self) {
  print_heading(self, ls_tour_stop_text(self->arena, self->tour, &self->stop));
  const LsTouched *touches = ls_tour_touches(self->arena, self->tour, &self->stop);
  for (int i = 0; i < self->tour->buffers.len; i++) {
    gboolean is_written = touches[i].writes.touched.len > 0;
    print_cover(self, is_written ? "writes" : "reads", i,
                is_written ? &touches[i].writes : &touches[i].reads);
  }
}

static void print_trace(const Request *self, int buffer, const gint64 *element) {
  print_heading(self, self->options->element);
  const LsCover *lit = ls_tour_trace(self->arena, self->tour, &self->stop, buffer, element);
  for (int i = 0; i < self->tour->buffers.len; i++)
    if (i != buffer)
      print_cover(self, self->tour->buffers.items[buffer].is_written ? "needs" : "feeds", i,
                  &lit[i]);
}

static void print_figures(const Request *self) {
  const LsTilingProblem *problem = self->study->problem;
  LsTileTrial baseline = ls_tile_study_try(self->arena, self->study, &self->study->current);
  const char *tiles =
      problem->axes.len ? ls_choice_text(self->arena, problem, &self->trial.choice) : "No factors";
  print_heading(self, ls_format(self->arena, "%s, on %s", tiles, problem->machine->name));
  for (int kind = 0; kind < LS_N_FIGURES; kind++) {
    LsFigureText text = ls_figure_text(self->arena, kind, problem->machine, &self->trial.estimate,
                                       &baseline.estimate);
    ls_terminal_print(&self->cli->out, LS_STYLE_PLAIN, "  %-16s %s%s%s", text.title, text.value,
                      text.remark ? " " : "", text.remark ? text.remark : "");
    ls_terminal_newline(&self->cli->out);
  }
}

static void print_picks(const Request *self) {
  print_heading(self, ls_format(self->arena, "%d candidates", self->survey->candidates.len));
  for (int i = 0; i < LS_N_PICKS; i++)
    if (self->survey->picks[i])
      ls_terminal_prose(&self->cli->out, LS_STYLE_PLAIN, 2, self->survey->picks[i]->explanation);
}

static gboolean export(const Request *self, const LsSketch *sketch) {
  g_autoptr(GError) error = NULL;
  return ls_sketch_export(sketch, self->options->output, NULL, &error) ||
         refuse(self, "%s", error->message);
}

static gboolean show_plot(Request *self) {
  if (!survey_candidates(self))
    return FALSE;
  if (!self->options->output) {
    print_figures(self);
    print_picks(self);
    return TRUE;
  }
  LsTileCandidate tried = {self->trial.choice, self->trial.estimate.cost};
  LsPlotOptions options = {.dark = self->options->dark, .tried = &tried, .explains = TRUE};
  return export(self, ls_plot_new(self->arena, self->study, self->survey, options).sketch);
}

static gboolean show_grids(Request *self) {
  int buffer = -1;
  LsGridsStyle style = {.dark = self->options->dark};
  if (!plan_tour(self) ||
      (self->options->element && !read_element(self, &buffer, style.pointed.element)))
    return FALSE;
  if (!self->options->output) {
    print_figures(self);
    if (buffer >= 0)
      print_trace(self, buffer, style.pointed.element);
    else
      print_tile(self);
    return TRUE;
  }
  /* The element may lie anywhere, so no part of an axis is left out. */
  LsGridsOptions options = {.is_whole = self->options->whole || buffer >= 0};
  const LsGrids *grids = ls_grids_new(self->arena, self->tour, self->stop.index, &options);
  for (int i = 0; i < grids->grids.len; i++)
    if (grids->grids.items[i].buffer == buffer)
      style.pointed.grid = &grids->grids.items[i];
  if (buffer >= 0 && !style.pointed.grid)
    return refuse(self, "`%s` is not among the buffers of this tile; choose another with --tile",
                  self->tour->buffers.items[buffer].buffer->name);
  return export(self, ls_grids_sketch(self->arena, grids, &style));
}

static gboolean print_script(const Request *self) {
  const LsSource *source = self->study->timeline->source;
  if (!self->study->factors || !source)
    return refuse(self, "the tiles of step %d do not come from a script", self->study->step);
  LsFactorEdit edit = ls_factors_write(self->arena, self->study->factors, &self->trial.choice,
                                       &(LsLoadOptions){.trace_path = self->cli->trace_path});
  if (edit.failure)
    return refuse(self, "%s", edit.failure);
  g_string_append(self->cli->out.text, ls_edits_apply(self->arena, source, edit.edits));
  return TRUE;
}

static gboolean show(Request *self) {
  const Options *options = self->options;
  if (options->write)
    return print_script(self);
  return options->plot || options->measure ? show_plot(self) : show_grids(self);
}

/* Here --flags and --machine serve a script's own splits too, so they do not imply --compile. */
static gboolean prepare(Request *self, LsTimeline *timeline, LsTileStudyOptions *options) {
  LsCli *cli = self->cli;
  if (!ls_cli_read_sizes(cli, self->options->sizes, &options->sizes))
    return FALSE;
  LS_EACH (size, options->sizes)
    if (size.value < 1 || size.value > G_MAXINT32)
      return refuse(self, "the size `%s` runs from 1 to %d", size.name, G_MAXINT32);
  if (!cli->compile)
    self->flags = ls_cli_read_flags(cli, timeline);
  else if (!ls_cli_compile(cli, timeline, (LsCompileOptions){.sizes = options->sizes},
                           &self->flags))
    return FALSE;
  if (cli->lower)
    ls_timeline_add_lowering(timeline);
  g_autoptr(GError) error = NULL;
  options->machine = ls_machine_open(self->arena, cli->machine ? cli->machine : "host", &error);
  return options->machine || refuse(self, "%s", error->message);
}

static gboolean check_names(const Request *self, LsTileStudyOptions options) {
  LsStrings sizes = {0};
  LS_EACH (size, self->study->problem->sizes)
    ls_list_push(self->arena, &sizes, size.name);
  LS_EACH (size, options.sizes)
    if (!self->study->kernel && !ls_strings_contain(sizes, size.name))
      return refuse_name(self, "symbolic size", size.name, sizes);
  return !options.subject || ls_strings_contain(self->study->subjects, options.subject) ||
         refuse_name(self, self->study->kernel ? "kernel" : "function", options.subject,
                     self->study->subjects);
}

static LsExit run(LsCli *cli, const Options *options) {
  g_autoptr(GError) error = NULL;
  if (options->write && (options->output || options->plot || options->measure))
    return ls_cli_fail(cli, "--write prints the script, and goes with neither -o nor a plot");
  if (options->output && !ls_sketch_format_of(options->output, &error))
    return ls_cli_fail(cli, "%s", error->message);
  Request self = {cli, cli->arena, options};
  LsTileStudyOptions wanted = {.subject = options->function};
  LsTimeline *timeline = ls_cli_open(cli, cli->operands.items[0]);
  LsExit status = LS_EXIT_USAGE;
  int step = timeline && prepare(&self, timeline, &wanted)
                 ? ls_cli_choose_step(cli, timeline, &status)
                 : -1;
  if (step < 0)
    return status;
  self.study = ls_tile_study_new(cli->arena, timeline, step, wanted);
  if (!self.study)
    return ls_cli_fail(cli, "step %d has no loop program", step);
  gboolean is_shown = check_names(&self, wanted) && try_factors(&self) && show(&self);
  return is_shown ? ls_cli_report(cli, timeline) : LS_EXIT_USAGE;
}

LsExit ls_command_tiles(LsCli *cli) {
  Options options = {0};
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.output,
       "Draw into this .svg, .png or .pdf file, in place of printing", "OUT"},
      {"factor", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options.factors, "Try this value for a factor",
       "NAME=NUMBER"},
      {"size", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options.sizes, "Give a symbolic size",
       "NAME=NUMBER"},
      {"function", 0, 0, G_OPTION_ARG_STRING, &options.function, "Show this function or kernel",
       "NAME"},
      {"tile", 0, 0, G_OPTION_ARG_INT64, &options.tile, "Show this tile, counted from 1", "N"},
      {"loop", 0, 0, G_OPTION_ARG_STRING, &options.loop,
       "Take one iteration of this loop as a tile", "NAME"},
      {"element", 0, 0, G_OPTION_ARG_STRING, &options.element,
       "Show what an element needs, or what it feeds", "B[I,J]"},
      {"whole", 0, 0, G_OPTION_ARG_NONE, &options.whole, "Draw long axes in full", NULL},
      {"plot", 0, 0, G_OPTION_ARG_NONE, &options.plot,
       "Show the candidates and each algorithm's pick", NULL},
      {"measure", 0, 0, G_OPTION_ARG_NONE, &options.measure,
       "As --plot, and compile and time the likeliest", NULL},
      {"write", 0, 0, G_OPTION_ARG_NONE, &options.write,
       "Print the script with the factors written into it", NULL},
      {"dark", 0, 0, G_OPTION_ARG_NONE, &options.dark, "Draw on a dark background", NULL},
      G_OPTION_ENTRY_NULL,
  };
  gboolean is_parsed = ls_cli_parse(cli, LS_OPTION_INPUT | LS_OPTION_STEP, entries, 1, 1);
  LsExit status = is_parsed ? run(cli, &options) : LS_EXIT_USAGE;
  g_free(options.output);
  g_free(options.function);
  g_free(options.loop);
  g_free(options.element);
  g_strfreev(options.factors);
  g_strfreev(options.sizes);
  return status;
}
