#include "app/gui/support.h"
#include "app/gui/tiles/explorer-private.h"

/* A trial that takes less than this runs on the window's thread, so that it is painted in the same
 * frame as the slider that asked for it. */
#define QUICK_TRIAL_US 8000

typedef struct {
  const LsTileStudy *study;
  LsChoice choice;
  LsTileTrial trial;
  gint64 microseconds;
} Trying;

/* A factor that was being tried at another step, or on another machine. */
typedef struct {
  LsId loop;
  gint64 value;
} TriedFactor;

typedef struct {
  const LsTimeline *timeline;
  int step;
  LsTileStudyOptions options;
  LS_LIST(TriedFactor) tried;
  Trying baseline, carried;
} Studying;

G_DEFINE_FINAL_TYPE(LsExplorer, ls_explorer, G_TYPE_OBJECT)

/* Trials */

static void run_trial(LsArena *arena, void *data, GCancellable *cancellable G_GNUC_UNUSED) {
  Trying *trying = data;
  gint64 start = g_get_monotonic_time();
  trying->trial = ls_tile_study_try(arena, trying->study, &trying->choice);
  trying->microseconds = g_get_monotonic_time() - start;
}

static void on_tried(void *owner, void *data) {
  LsExplorer *self = owner;
  const Trying *trying = data;
  gboolean is_behind = memcmp(&trying->choice, &self->choice, sizeof self->choice) != 0;
  self->trial = &trying->trial;
  self->trials_are_quick = trying->microseconds < QUICK_TRIAL_US;
  g_signal_emit_by_name(self, "trial-changed");
  if (is_behind)
    ls_explorer_try(self, &self->choice);
}

/* A slow trial is left to finish, or a slider that kept moving would never show one. */
void ls_explorer_try(LsExplorer *self, const LsChoice *choice) {
  static const LsJobKind trying_job = {run_trial, on_tried, 0};
  self->choice = *choice;
  if (!self->study || self->trying.cancellable)
    return;
  LsArena *arena = ls_arena_holding(ls_arena_new(), self->studying.result);
  Trying *trying = ls_new(arena, Trying);
  *trying = (Trying){.study = self->study, .choice = self->choice};
  if (!self->trials_are_quick) {
    ls_job_start(&self->trying, &trying_job, self, arena, trying);
    return;
  }
  run_trial(arena, trying, NULL);
  g_autoptr(LsArena) old G_GNUC_UNUSED = self->trying.result;
  self->trying.result = arena;
  on_tried(self, trying);
}

/* The study */

static LsChoice carry_choice(const Studying *studying, const LsTileStudy *study) {
  LsChoice choice = study->current;
  LS_EACH (tried, studying->tried)
    for (int i = 0; study->factors && i < study->factors->factors.len; i++)
      if (study->factors->factors.items[i].loop == tried.loop)
        choice.tiles[i] = MIN(tried.value, study->problem->axes.items[i].extent);
  return choice;
}

static void make_study(LsArena *arena, void *data, GCancellable *cancellable) {
  Studying *studying = data;
  const LsTileStudy *study =
      ls_tile_study_new(arena, studying->timeline, studying->step, studying->options);
  if (!study)
    return;
  studying->baseline = (Trying){.study = study, .choice = study->current};
  run_trial(arena, &studying->baseline, cancellable);
  studying->carried = studying->baseline;
  studying->carried.choice = carry_choice(studying, study);
  if (!ls_tile_study_choices_match(study, &studying->carried.choice, &study->current))
    run_trial(arena, &studying->carried, cancellable);
}

static void on_studied(void *owner, void *data) {
  LsExplorer *self = owner;
  const Studying *studying = data;
  /* What the panes hold stays alive until they have been told of its successor. */
  g_autoptr(LsArena) old_trial G_GNUC_UNUSED = g_steal_pointer(&self->trying.result);
  ls_job_cancel(&self->trying);
  self->study = studying->baseline.study;
  self->baseline = self->study ? &studying->baseline.trial : NULL;
  self->trial = self->study ? &studying->carried.trial : NULL;
  self->choice = studying->carried.choice;
  self->trials_are_quick = studying->carried.microseconds < QUICK_TRIAL_US / 4;
  self->survey = self->modelled = NULL;
  g_signal_emit_by_name(self, "study-changed");
  g_signal_emit_by_name(self, "trial-changed");
  ls_explorer_start_survey(self);
}

static void restudy(LsExplorer *self) {
  static const LsJobKind studying_job = {make_study, on_studied, 0};
  LsTimeline *timeline = ls_document_get_timeline(self->document);
  ls_job_cancel(&self->studying);
  self->is_stale = !self->is_awake || !timeline;
  if (self->is_stale)
    return;
  LsArena *arena = ls_arena_holding(ls_arena_new_holding(timeline), self->settings);
  Studying *studying = ls_new(arena, Studying);
  *studying = (Studying){.timeline = timeline,
                         .step = ls_document_get_step(self->document),
                         .options = {self->machine, self->sizes, self->subject}};
  const LsTileStudy *previous = self->study;
  for (int i = 0; previous && previous->factors && i < previous->factors->factors.len; i++)
    if (previous->timeline == timeline && self->choice.tiles[i] != previous->current.tiles[i])
      ls_list_push(arena, &studying->tried,
                   (TriedFactor){previous->factors->factors.items[i].loop, self->choice.tiles[i]});
  ls_job_start(&self->studying, &studying_job, self, arena, studying);
}

static void on_step_changed(LsExplorer *self) {
  const LsTimeline *timeline = ls_document_get_timeline(self->document);
  if (self->awaits_compilation && timeline && timeline->compilation) {
    self->awaits_compilation = FALSE;
    ls_document_set_step(self->document, timeline->compilation->last_step);
  }
  if (!self->flags)
    g_signal_emit_by_name(self, "settings-changed"); /* the script may set some */
  restudy(self);
}

/* Coming back to the view finds what was left there, measured times included. */
void ls_explorer_set_awake(LsExplorer *self, gboolean is_awake) {
  self->is_awake = is_awake;
  if (is_awake && self->is_stale)
    restudy(self);
}

/* Settings */

void ls_explorer_recompile(LsExplorer *self) {
  LsScript *script = ls_document_get_script(self->document);
  if (!self->is_compiling) {
    ls_script_set_compiling(script, NULL, NULL);
    return;
  }
  LsCompileOptions *options = ls_new(self->settings, LsCompileOptions);
  *options = (LsCompileOptions){.machine = self->machine, .sizes = self->sizes, .pins = self->pins};
  if (self->flags) {
    LsFlags *harmless = ls_arena_copy(self->settings, self->flags, sizeof *self->flags);
    harmless->values[LS_FLAG_ENABLE_PGO].number = FALSE;
    options->flags = harmless;
  }
  ls_script_set_compiling(script, options, self->settings);
}

/* While it compiles, the study follows from the timeline that comes of the new settings. */
static void apply_settings(LsExplorer *self) {
  self->pins = (LsPins){0};
  if (self->is_compiling)
    ls_explorer_recompile(self);
  else
    restudy(self);
  g_signal_emit_by_name(self, "settings-changed");
}

void ls_explorer_set_compiling(LsExplorer *self, gboolean is_compiling) {
  if (is_compiling == self->is_compiling)
    return;
  self->is_compiling = self->awaits_compilation = is_compiling;
  self->pins = (LsPins){0};
  ls_explorer_recompile(self);
  g_signal_emit_by_name(self, "settings-changed");
}

gboolean ls_explorer_is_compiling(LsExplorer *self) {
  return self->is_compiling;
}

gboolean ls_explorer_set_machine(LsExplorer *self, const char *name, GError **error) {
  const LsMachine *machine = ls_machine_open(self->settings, name, error);
  if (!machine)
    return FALSE;
  self->machine = machine;
  apply_settings(self);
  return TRUE;
}

const LsMachine *ls_explorer_get_machine(LsExplorer *self) {
  return self->machine;
}

void ls_explorer_set_flags(LsExplorer *self, const LsFlags *flags) {
  LsFlags *copy = ls_new(self->settings, LsFlags);
  for (int i = 0; i < LS_N_FLAGS; i++)
    copy->values[i] =
        (LsFlagValue){flags->values[i].number, ls_strdup(self->settings, flags->values[i].path)};
  self->flags = copy;
  apply_settings(self);
}

LsFlags ls_explorer_get_flags(LsExplorer *self) {
  const LsTimeline *timeline = ls_document_get_timeline(self->document);
  if (self->flags)
    return *self->flags;
  return timeline && timeline->compilation ? timeline->compilation->flags : ls_flags_default();
}

void ls_explorer_set_size(LsExplorer *self, const char *name, gint64 value) {
  LsSizes sizes = {0};
  LS_EACH (size, self->sizes)
    if (!g_str_equal(size.name, name))
      ls_list_push(self->settings, &sizes, size);
  ls_list_push(self->settings, &sizes, (LsSize){ls_strdup(self->settings, name), value});
  self->sizes = sizes;
  apply_settings(self);
}

/* A kernel's own steps show that kernel, so the way to another is by the whole program. */
void ls_explorer_set_subject(LsExplorer *self, const char *name) {
  self->subject = ls_strdup(self->settings, name);
  if (self->study && self->study->kernel)
    ls_document_set_step(self->document, self->study->timeline->compilation->last_step);
  restudy(self);
}

static void on_opened(LsExplorer *self) {
  self->sizes = (LsSizes){0};
  self->subject = NULL;
  self->is_compiling = FALSE; /* as the script is by now */
  ls_explorer_set_compiling(self, self->compiles_next_input);
  self->awaits_compilation = self->compiles_next_input && !self->keeps_step;
  self->compiles_next_input = FALSE;
  g_signal_emit_by_name(self, "settings-changed");
}

void ls_explorer_compile_next_input(LsExplorer *self, gboolean keeps_step) {
  self->compiles_next_input = TRUE;
  self->keeps_step = keeps_step;
}

/* Results */

LsDocument *ls_explorer_get_document(LsExplorer *self) {
  return self->document;
}

const LsTileStudy *ls_explorer_get_study(LsExplorer *self) {
  return self->study;
}

const LsTileTrial *ls_explorer_get_trial(LsExplorer *self) {
  return self->trial;
}

const LsTileTrial *ls_explorer_get_baseline(LsExplorer *self) {
  return self->baseline;
}

const LsTileSurvey *ls_explorer_get_survey(LsExplorer *self) {
  return self->survey;
}

const LsChoice *ls_explorer_get_choice(LsExplorer *self) {
  return &self->choice;
}

static gboolean has_selectable_trial(LsExplorer *self) {
  return self->study && self->trial->program.func &&
         self->study->timeline == ls_document_get_timeline(self->document);
}

LsIds ls_explorer_get_selected(LsExplorer *self, LsArena *arena) {
  LsIds ids = {0};
  LsIds selected = ls_document_get_selected_ids(self->document);
  for (int i = 0; i < selected.len && has_selectable_trial(self); i++) {
    LsId id =
        ls_tile_study_counterpart(self->study->func, self->trial->program.func, selected.items[i]);
    if (id)
      ls_list_push(arena, &ids, id);
  }
  return ids;
}

void ls_explorer_select(LsExplorer *self, LsId id) {
  if (has_selectable_trial(self))
    ls_document_select(self->document, self->study->step,
                       ls_tile_study_counterpart(self->trial->program.func, self->study->func, id));
}

LsExplorer *ls_explorer_new(LsDocument *document) {
  LsExplorer *self = g_object_new(LS_TYPE_EXPLORER, NULL);
  self->document = g_object_ref(document);
  ls_watch(document, "step-changed", on_step_changed, self);
  ls_watch(ls_document_get_script(document), "opened", on_opened, self);
  return self;
}

static void ls_explorer_dispose(GObject *object) {
  LsExplorer *self = LS_EXPLORER(object);
  LsJob *jobs[] = {&self->writing, &self->measuring, &self->surveying, &self->trying,
                   &self->studying};
  for (gsize i = 0; i < G_N_ELEMENTS(jobs); i++)
    ls_job_clear(jobs[i]);
  g_clear_pointer(&self->settings, ls_arena_free);
  g_clear_object(&self->document);
  G_OBJECT_CLASS(ls_explorer_parent_class)->dispose(object);
}

static void ls_explorer_class_init(LsExplorerClass *klass) {
  G_OBJECT_CLASS(klass)->dispose = ls_explorer_dispose;
  ls_add_signal(LS_TYPE_EXPLORER, "settings-changed");
  ls_add_signal(LS_TYPE_EXPLORER, "study-changed");
  ls_add_signal(LS_TYPE_EXPLORER, "trial-changed");
  ls_add_signal(LS_TYPE_EXPLORER, "survey-changed");
}

static void ls_explorer_init(LsExplorer *self) {
  self->settings = ls_arena_new();
  self->machine = ls_machine_open(self->settings, "host", NULL);
  const char *text = g_getenv(LS_FLAGS_VARIABLE);
  LsDiags ignored = {0};
  if (text) {
    LsFlags flags = ls_flags_parse(self->settings, LS_FLAGS_VARIABLE, text, &ignored);
    self->flags = ls_arena_copy(self->settings, &flags, sizeof flags);
  }
}
