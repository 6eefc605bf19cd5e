/* Steps are verified one to a request, and fixes are sought for one error to a request, so results
 * reach the window as they come. */
#include "app/gui/document/checker.h"

#include "app/gui/job.h"
#include "app/gui/support.h"
#include "ir/core/process.h"
#include "ir/load/fix/fix.h"

enum {
  MAX_FIXES = 3,
  MAX_ERRORS_TO_FIX = 8,   /* later errors mostly follow from these */
  MAX_VERIFIED_FUNCS = 16, /* in a dump */
  /* More steps are verified only at a pause in typing, as they would take the time of the diff. */
  FEW_STEPS = 16,
  PAUSE_MS = 300,
};

/* A diagnostic as a worker may read it, and the copy that the window shows, which gains fixes. */
typedef struct {
  const LsDiag *original;
  LsDiag *shown;
} Error;

/* All that belongs to one timeline. Requests share it, since they may outlast their cancelling. */
typedef struct {
  LsArena *arena;
  const LsTimeline *timeline;
  const char *trace;
  LsVerifier *verifier;
  LsArena *verification_arena, *fix_arena; /* each is written by one worker at a time */
  LS_LIST(const LsVerification *) verifications;
  LsDiags diagnostics;
  LS_LIST(Error) errors;
  int n_errors_sought;
} Findings;

typedef struct {
  const Findings *findings;
  int step;
  LsVerification verification;
  gboolean is_declined;
} StepRequest;

typedef struct {
  const Findings *findings;
  Error error;
  LsFixes fixes;
} FixRequest;

struct _LsChecker {
  GObject parent_instance;
  Findings *findings;
  LsJob verifying, fixing;
};

G_DEFINE_FINAL_TYPE(LsChecker, ls_checker, G_TYPE_OBJECT)

static void clear_findings(void *findings) {
  ls_arena_free(((Findings *)findings)->arena);
}

static void release_findings(void *findings) {
  g_rc_box_release_full(findings, clear_findings);
}

static LsArena *new_request_arena(Findings *findings) {
  LsArena *arena = ls_arena_new();
  ls_arena_adopt(arena, g_rc_box_acquire(findings), release_findings);
  return arena;
}

static void add_diagnostics(Findings *findings, LsDiags diagnostics) {
  LS_EACH (diag, diagnostics) {
    LsDiag *shown = ls_arena_copy(findings->arena, diag, sizeof *diag);
    int position = findings->diagnostics.len;
    while (position > 0 && findings->diagnostics.items[position - 1]->severity > diag->severity)
      position--;
    ls_list_insert(findings->arena, &findings->diagnostics, position, shown);
    if (diag->severity == LS_SEVERITY_ERROR && findings->errors.len < MAX_ERRORS_TO_FIX)
      ls_list_push(findings->arena, &findings->errors, (Error){diag, shown});
  }
}

static void seek_next_fixes(LsChecker *self);
static void verify_next_step(LsChecker *self, gboolean waits);

static void seek_fixes(LsArena *arena G_GNUC_UNUSED, void *data, GCancellable *cancellable) {
  FixRequest *request = data;
  const Findings *findings = request->findings;
  LsLoadOptions options = {.trace_path = findings->trace, .cancellable = cancellable};
  request->fixes = ls_fixes_find(findings->fix_arena, findings->timeline, request->error.original,
                                 MAX_FIXES, &options);
}

static void on_fixes_sought(void *self, void *data) {
  const FixRequest *request = data;
  request->error.shown->fixes = request->fixes;
  if (request->fixes.len > 0)
    g_signal_emit_by_name(self, "diagnostics-changed");
  seek_next_fixes(self);
}

static void seek_next_fixes(LsChecker *self) {
  static const LsJobKind fixing = {seek_fixes, on_fixes_sought, 0};
  Findings *findings = self->findings;
  if (self->fixing.cancellable || findings->n_errors_sought == findings->errors.len ||
      !findings->timeline->source)
    return;
  LsArena *arena = new_request_arena(findings);
  FixRequest *request = ls_new(arena, FixRequest);
  *request = (FixRequest){.findings = findings,
                          .error = findings->errors.items[findings->n_errors_sought++]};
  ls_job_start(&self->fixing, &fixing, self, arena, request);
}

/* To verify the dump of a model would take hours, and hold all its snapshots in memory. */
static gboolean is_of_a_model(const LsTimeline *timeline, int step) {
  const LsSnapshot *snapshot = ls_timeline_snapshot(timeline, step);
  return snapshot->graph || (snapshot->module && snapshot->module->funcs.len > MAX_VERIFIED_FUNCS);
}

static void verify_step(LsArena *arena G_GNUC_UNUSED, void *data, GCancellable *cancellable) {
  StepRequest *request = data;
  const Findings *findings = request->findings;
  request->is_declined =
      findings->timeline->shelf && is_of_a_model(findings->timeline, request->step);
  if (!request->is_declined)
    request->verification = ls_verifier_check(findings->verifier, findings->verification_arena,
                                              request->step, cancellable);
  if (request->step == findings->timeline->steps.len - 1)
    ls_process_return_memory(); /* the work that an edit causes is over */
}

static void on_step_verified(void *owner, void *data) {
  LsChecker *self = owner;
  Findings *findings = self->findings;
  if (((StepRequest *)data)->is_declined)
    return;
  const LsVerification *result = &((StepRequest *)data)->verification;
  ls_list_push(findings->arena, &findings->verifications,
               ls_arena_copy(findings->arena, result, sizeof *result));
  add_diagnostics(findings, result->diagnostics);
  g_signal_emit_by_name(self, "verdicts-changed");
  if (result->diagnostics.len > 0)
    g_signal_emit_by_name(self, "diagnostics-changed");
  seek_next_fixes(self);
  verify_next_step(self, FALSE);
}

static void verify_next_step(LsChecker *self, gboolean waits) {
  static const LsJobKind verifying = {verify_step, on_step_verified, 0};
  static const LsJobKind after_pause = {verify_step, on_step_verified, .delay_ms = PAUSE_MS};
  Findings *findings = self->findings;
  if (findings->verifications.len == findings->timeline->steps.len)
    return;
  LsArena *arena = new_request_arena(findings);
  StepRequest *request = ls_new(arena, StepRequest);
  *request = (StepRequest){.findings = findings, .step = findings->verifications.len};
  ls_job_start(&self->verifying, waits ? &after_pause : &verifying, self, arena, request);
}

static Findings *new_findings(LsTimeline *timeline, const char *trace) {
  LsArena *arena = ls_arena_new_holding(timeline);
  Findings *findings = g_rc_box_new(Findings);
  *findings = (Findings){
      .arena = arena,
      .timeline = timeline,
      .trace = ls_strdup(arena, trace),
      .verifier =
          ls_arena_adopt(arena, ls_verifier_new(timeline), (GDestroyNotify)ls_verifier_free),
      .verification_arena = ls_arena_adopt(arena, ls_arena_new(), (GDestroyNotify)ls_arena_free),
      .fix_arena = ls_arena_adopt(arena, ls_arena_new(), (GDestroyNotify)ls_arena_free),
  };
  add_diagnostics(findings, timeline->diagnostics);
  return findings;
}

void ls_checker_start(LsChecker *self, LsTimeline *timeline, const char *trace) {
  gboolean is_first = !self->findings; /* as a rule, the window has yet to be painted */
  ls_job_clear(&self->verifying);
  ls_job_clear(&self->fixing);
  g_clear_pointer(&self->findings, release_findings);
  if (!timeline)
    return;
  self->findings = new_findings(timeline, trace);
  seek_next_fixes(self);
  verify_next_step(self, is_first || timeline->steps.len > FEW_STEPS);
}

LsDiags ls_checker_get_diagnostics(LsChecker *self) {
  return self->findings ? self->findings->diagnostics : (LsDiags){0};
}

const LsVerification *ls_checker_get_verification(LsChecker *self, int step) {
  const Findings *findings = self->findings;
  return findings && step < findings->verifications.len ? findings->verifications.items[step]
                                                        : NULL;
}

static void ls_checker_finalize(GObject *object) {
  ls_checker_start(LS_CHECKER(object), NULL, NULL);
  G_OBJECT_CLASS(ls_checker_parent_class)->finalize(object);
}

static void ls_checker_class_init(LsCheckerClass *klass) {
  G_OBJECT_CLASS(klass)->finalize = ls_checker_finalize;
  ls_add_signal(LS_TYPE_CHECKER, "diagnostics-changed");
  ls_add_signal(LS_TYPE_CHECKER, "verdicts-changed");
}

static void ls_checker_init(LsChecker *self G_GNUC_UNUSED) {}
