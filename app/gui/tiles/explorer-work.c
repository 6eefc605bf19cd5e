/* The explorer's longer work: surveying the candidates, timing them, and editing the script. */
#include "app/gui/support.h"
#include "app/gui/tiles/explorer-private.h"
#include "ir/load/author/write-factors.h"

typedef struct {
  const LsTileStudy *study;
  LsSolveOptions options;
  const LsTileSurvey *survey;
} Surveying;

struct LsMeasuring {
  const LsTileStudy *study;
  const LsTileSurvey *modelled, *survey;
  LsFlags flags;
  LsChoice choice;
  GtkWidget *witness;
  int done, total; /* atomic */
  const char *failure;
};

typedef struct {
  const LsFactors *factors;
  LsChoice choice;
  const char *trace;
  GtkWidget *witness;
  LsFactorEdit edit;
} Writing;

static void survey(LsArena *arena, void *data, GCancellable *cancellable) {
  Surveying *surveying = data;
  surveying->survey =
      ls_tile_study_survey(arena, surveying->study, surveying->options, cancellable);
}

static void on_surveyed(void *owner, void *data) {
  LsExplorer *self = owner;
  self->survey = self->modelled = ((const Surveying *)data)->survey;
  g_signal_emit_by_name(self, "survey-changed");
}

void ls_explorer_start_survey(LsExplorer *self) {
  static const LsJobKind surveying_job = {survey, on_surveyed, 0};
  ls_job_cancel(&self->surveying);
  ls_explorer_cancel_measuring(self);
  if (!self->study || self->study->problem->axes.len == 0)
    return;
  LsArena *arena = ls_arena_holding(ls_arena_new(), self->studying.result);
  Surveying *surveying = ls_new(arena, Surveying);
  LsFlags flags = ls_explorer_get_flags(self);
  *surveying = (Surveying){self->study, ls_flags_solve_options(&flags)};
  ls_job_start(&self->surveying, &surveying_job, self, arena, surveying);
}

static void note_progress(int done, int total, void *data) {
  LsMeasuring *measuring = data;
  g_atomic_int_set(&measuring->total, total);
  g_atomic_int_set(&measuring->done, done);
}

static void measure(LsArena *arena, void *data, GCancellable *cancellable) {
  LsMeasuring *measuring = data;
  LsTuneOptions options = ls_flags_tune_options(&measuring->flags);
  options.progress = note_progress;
  options.progress_data = measuring;
  options.cancellable = cancellable;
  g_autoptr(GError) error = NULL;
  measuring->survey = ls_tile_study_measure(arena, measuring->study, measuring->modelled,
                                            ls_flags_get(&measuring->flags, LS_FLAG_ATT_ALGORITHM),
                                            &measuring->choice, options, &error);
  if (error)
    measuring->failure = ls_format(arena, "Not measured: %s", error->message);
}

static void on_measured(void *owner, void *data) {
  LsExplorer *self = owner;
  const LsMeasuring *measuring = data;
  self->progress = NULL;
  self->survey = measuring->survey ? measuring->survey : measuring->modelled;
  g_signal_emit_by_name(self, "survey-changed");
  if (measuring->failure)
    ls_toast(measuring->witness, measuring->failure);
}

void ls_explorer_measure(LsExplorer *self, GtkWidget *witness) {
  static const LsJobKind measuring_job = {measure, on_measured, 0};
  g_return_if_fail(self->survey);
  LsArena *arena = ls_arena_holding(ls_arena_new(), self->surveying.result);
  self->progress = ls_new(arena, LsMeasuring);
  *self->progress = (LsMeasuring){.study = self->study,
                                  .modelled = self->modelled,
                                  .flags = ls_explorer_get_flags(self),
                                  .choice = self->choice,
                                  .witness = witness};
  self->progress->flags.values[LS_FLAG_ENABLE_PGO].number = TRUE;
  ls_job_start(&self->measuring, &measuring_job, self, arena, self->progress);
  g_signal_emit_by_name(self, "survey-changed");
}

void ls_explorer_cancel_measuring(LsExplorer *self) {
  ls_job_cancel(&self->measuring);
  self->progress = NULL;
  g_signal_emit_by_name(self, "survey-changed");
}

gboolean ls_explorer_get_progress(LsExplorer *self, int *done, int *total) {
  if (!self->progress)
    return FALSE;
  *done = g_atomic_int_get(&self->progress->done);
  *total = g_atomic_int_get(&self->progress->total);
  return TRUE;
}

static void write_factors(LsArena *arena, void *data, GCancellable *cancellable) {
  Writing *writing = data;
  LsLoadOptions options = {.trace_path = writing->trace, .cancellable = cancellable};
  writing->edit = ls_factors_write(arena, writing->factors, &writing->choice, &options);
}

static void on_written(void *owner, void *data) {
  LsExplorer *self = owner;
  const Writing *writing = data;
  const char *failure = writing->edit.failure;
  if (!failure && !ls_script_edit(ls_document_get_script(self->document), writing->edit.edits))
    failure = "the script has changed meanwhile";
  g_autofree char *text =
      failure ? g_strconcat("Not written: ", failure, NULL)
              : g_strconcat("Written into the script",
                            writing->edit.unties ? ", as a number where it had a name" : "", NULL);
  ls_toast(writing->witness, text);
}

static void pin_kernel(LsExplorer *self) {
  const char *name = self->study->kernel->name;
  LsPins pins = {0};
  LS_EACH (pin, self->pins)
    if (!g_str_equal(pin.kernel, name))
      ls_list_push(self->settings, &pins, pin);
  ls_list_push(self->settings, &pins, (LsPin){ls_strdup(self->settings, name), self->choice});
  self->pins = pins;
  self->subject = ls_list_last(pins).kernel;
  self->awaits_compilation = TRUE;
  ls_explorer_recompile(self);
}

void ls_explorer_keep_choice(LsExplorer *self, GtkWidget *witness) {
  static const LsJobKind writing_job = {write_factors, on_written, 0};
  g_return_if_fail(self->study);
  if (self->study->kernel) {
    pin_kernel(self);
    ls_toast(witness, "The steps and the code now have these tiles");
    return;
  }
  LsArena *arena = ls_arena_holding(ls_arena_new(), self->studying.result);
  Writing *writing = ls_new(arena, Writing);
  *writing = (Writing){
      self->study->factors, self->choice,
      ls_strdup(arena, ls_script_get_trace(ls_document_get_script(self->document))), witness};
  ls_job_start(&self->writing, &writing_job, self, arena, writing);
}
