/* The search for fixes. Each candidate is written into the script, and the result is replayed. One
 * that leads to another error gets that fixed in turn, so proposers stay simple and their moves add
 * up: turn the attach round, then bring the other reader along. */
#include "ir/load/fix/fix.h"

#include "ir/core/edit.h"
#include "ir/core/equal.h"
#include "ir/load/fix/deadline.h"
#include "ir/load/fix/proposers.h"
#include "ir/load/fix/replay.h"

enum {
  MAX_MOVES = 8,     /* in one fix */
  MAX_REPLAYS = 160, /* in one search */
  MAX_SECONDS = 10,
  MAX_REPAIRS = 64, /* of one script */
};

typedef struct {
  LsArena *arena; /* ends with the search */
  const LsLoadOptions *options;
  const LsTimeline *original;
  const LsDiag *diag;
  const LsModule *without_step; /* what deleting the user's step gives, or NULL */
  LsReplay verified;            /* the original, once that is needed */
  GHashTable *seen;             /* the texts replayed so far */
} Search;

/* The script after some moves. */
typedef struct Trail Trail;
struct Trail {
  const Trail *previous;
  const LsTimeline *timeline;
  const LsDiag *error; /* the one to be fixed next */
  LsEdits edits;       /* of the original */
  const char *title;
  int n_moves;
  gboolean changes_input;
  LsProposer then;
  LsStrings new_names;
};

/* What makes a fix worse than another, the least first. */
enum {
  FLAW_WARNING = 1,
  FLAW_LATER_ERROR = 2,
};

typedef struct {
  LsFix fix;
  int flaws;
} Found;
typedef LS_LIST(Found) FoundList;

static const LsModule *module_at(const LsTimeline *timeline, int step) {
  return step >= 0 && step < timeline->steps.len ? ls_timeline_snapshot(timeline, step)->module
                                                 : NULL;
}

static const LsModule *final_module(const LsTimeline *timeline) {
  return module_at(timeline, ls_timeline_last_shown_step(timeline));
}

static const LsModule *program_without_step(const Search *search) {
  LsProposal proposal = ls_proposal_new(search->arena, search->original, search->diag);
  const LsPyNode *call = ls_script_call(&proposal, search->diag->span);
  LsEdits edits = LS_LIST_OF(LsEdits, ls_script_replace(&proposal, call, "None"));
  if (!call || !proposal.step)
    return NULL;
  const char *text = ls_edits_apply(search->arena, search->original->source, edits);
  const LsTimeline *timeline =
      ls_replay_text(search->arena, search->original, text, search->options);
  return timeline && ls_timeline_count(timeline, LS_SEVERITY_ERROR) == 0 ? final_module(timeline)
                                                                         : NULL;
}

static gboolean is_over(const Search *search, guint max_replays) {
  return g_hash_table_size(search->seen) >= max_replays ||
         g_cancellable_is_cancelled(search->options->cancellable);
}

/* The script after @candidate as well, or NULL if that is no script or has been tried. */
static Trail *make_move(Search *search, const Trail *from, const LsProposal *proposal,
                        const LsCandidate *candidate) {
  LsArena *arena = search->arena;
  const LsSource *source = search->original->source;
  if (!ls_edits_are_sound(arena, candidate->edits))
    return NULL;
  LsEdits edits = ls_edits_compose(arena, source, from->edits, candidate->edits);
  const char *text = ls_edits_apply(arena, source, edits);
  if (!g_hash_table_add(search->seen, (gpointer)text))
    return NULL;
  Trail trail = {.previous = from,
                 .timeline = ls_replay_text(arena, search->original, text, search->options),
                 .edits = edits,
                 .title = from->title
                              ? ls_format(arena, "%s; then %s", from->title, candidate->title)
                              : candidate->title,
                 .n_moves = from->n_moves + 1,
                 .changes_input = from->changes_input || candidate->changes_input,
                 .then = candidate->then ? candidate->then : from->then,
                 .new_names = ls_list_copy(arena, from->new_names)};
  ls_list_extend(arena, &trail.new_names, proposal->new_names);
  return trail.timeline ? ls_arena_copy(arena, &trail, sizeof trail) : NULL;
}

static gboolean is_same_complaint(const LsDiag *a, const LsDiag *b) {
  return a->code == b->code && g_str_equal(a->message, b->message);
}

static int steps_after(const LsTimeline *timeline, const LsDiag *diag) {
  return timeline->steps.len - 1 - diag->step;
}

/* Whether the trail's error has been met before, with no fewer steps left to go. */
static gboolean goes_in_circles(const Trail *trail) {
  for (const Trail *earlier = trail->previous; earlier; earlier = earlier->previous)
    if (earlier->error && is_same_complaint(earlier->error, trail->error) &&
        steps_after(trail->timeline, trail->error) >=
            steps_after(earlier->timeline, earlier->error))
      return TRUE;
  return FALSE;
}

/* Whether verification finds @error in the original too, at a step before the one being fixed. */
static gboolean is_earlier_fault(Search *search, const LsDiag *error) {
  if (!g_str_has_prefix(error->code->name, "verify/") || error->step >= search->diag->step)
    return FALSE;
  if (!search->verified.timeline)
    search->verified = ls_replay_of(search->arena, search->original, TRUE, search->options);
  LS_EACH (old, search->verified.errors)
    if (old->step == error->step && is_same_complaint(old, error))
      return TRUE;
  return FALSE;
}

/* The first error that the fix answers for. */
static const LsDiag *first_error(Search *search, LsDiags errors) {
  LS_EACH (error, errors)
    if (!is_earlier_fault(search, error))
      return error;
  return NULL;
}

static gboolean keeps_intent(const Search *search, const Trail *trail) {
  const LsModule *input = module_at(search->original, 0);
  const LsModule *new_input = module_at(trail->timeline, 0);
  if (!trail->changes_input && input && !(new_input && ls_module_equal(input, new_input)))
    return FALSE;
  const LsModule *result = final_module(trail->timeline);
  gboolean undoes_step =
      search->without_step && result && ls_module_equal(search->without_step, result);
  return trail->timeline->steps.len >= search->original->steps.len && !undoes_step;
}

/* Whether the user's step now runs and has a program, and the trail's error belongs to a
 * later one. */
static gboolean gets_further(const Search *search, const Trail *trail) {
  int failed = trail->error->step;
  return failed > 0 && search->diag->step >= 0 &&
         steps_after(trail->timeline, trail->error) < steps_after(search->original, search->diag) &&
         module_at(trail->timeline, trail->timeline->steps.items[failed]->parent) &&
         !g_str_has_prefix(trail->error->code->name, "verify/");
}

static gboolean still_warns(const Search *search, const LsTimeline *timeline) {
  LS_EACH (diag, timeline->diagnostics)
    if (diag->severity != LS_SEVERITY_ERROR && diag->code == search->diag->code &&
        diag->step == search->diag->step)
      return TRUE;
  return FALSE;
}

static void accept(const Search *search, const Trail *trail, const LsReplay *replay,
                   FoundList *found) {
  /* A verification that was cut short has found nothing, and proves nothing. */
  if (g_cancellable_is_cancelled(search->options->cancellable) || !keeps_intent(search, trail) ||
      still_warns(search, trail->timeline))
    return;
  const char *values = replay->values_compared ? "same values" : "replays; values not compared";
  const char *evidence = trail->error
                             ? ls_format(search->arena, "%s, up to another error at line %d",
                                         values, ls_span_position(trail->error->span).line)
                             : values;
  Found entry = {
      .fix = {.title = trail->title, .edits = trail->edits, .checked = TRUE, .evidence = evidence},
      .flaws = (trail->error ? FLAW_LATER_ERROR : 0) | (replay->n_warnings ? FLAW_WARNING : 0)};
  ls_list_push(search->arena, found, entry);
}

static FoundList try_moves(Search *search, const Trail *from, int limit, guint max_replays);

/* Adds the fix that @trail is, or that it leads to. */
static void judge(Search *search, Trail *trail, guint max_replays, FoundList *found) {
  gboolean loads = ls_timeline_count(trail->timeline, LS_SEVERITY_ERROR) == 0;
  LsReplay replay =
      ls_replay_of(search->arena, trail->timeline, loads && !trail->then, search->options);
  trail->error = first_error(search, replay.errors);
  if (trail->error && goes_in_circles(trail))
    return;
  if ((trail->error || trail->then) && trail->n_moves < MAX_MOVES) {
    /* Half of what is left stays for the other candidates. */
    guint share = (g_hash_table_size(search->seen) + max_replays) / 2;
    FoundList onward = try_moves(search, trail, 1, share);
    if (onward.len > 0 && (!(onward.items[0].flaws & FLAW_LATER_ERROR) || !trail->error ||
                           !gets_further(search, trail))) {
      ls_list_push(search->arena, found, onward.items[0]);
      return;
    }
  }
  if (trail->error && !gets_further(search, trail))
    return;
  if (!loads || trail->then) {
    int n_loading = replay.errors.len;
    replay = ls_replay_of(search->arena, trail->timeline, TRUE, search->options);
    if (first_error(search, ls_list_slice(replay.errors, n_loading, replay.errors.len)))
      return;
  }
  accept(search, trail, &replay, found);
}

static int count_flawless(FoundList found) {
  int count = 0;
  LS_EACH (entry, found)
    count += entry.flaws == 0;
  return count;
}

static int compare_flaws(const void *a, const void *b, G_GNUC_UNUSED void *data) {
  return ((const Found *)a)->flaws - ((const Found *)b)->flaws;
}

static FoundList try_moves(Search *search, const Trail *from, int limit, guint max_replays) {
  LsProposal proposal = ls_proposal_new(search->arena, from->timeline, from->error);
  proposal.new_names = ls_list_copy(search->arena, from->new_names);
  FoundList found = {0};
  if (!proposal.script)
    return found;
  Trail start = *from;
  if (from->error) {
    ls_propose_all(&proposal);
  } else {
    from->then(&proposal);
    start.then = NULL;
  }
  LS_EACH (candidate, proposal.candidates) {
    if (count_flawless(found) >= limit || is_over(search, max_replays))
      break;
    Trail *trail = make_move(search, &start, &proposal, &candidate);
    if (trail)
      judge(search, trail, max_replays, &found);
  }
  g_qsort_with_data(found.items, found.len, sizeof(Found), compare_flaws, NULL);
  return ls_list_slice(found, 0, MIN(found.len, limit));
}

LsFixes ls_fixes_find(LsArena *arena, const LsTimeline *timeline, const LsDiag *diag, int limit,
                      const LsLoadOptions *options) {
  if (diag->fixes.len > 0)
    return ls_list_slice(diag->fixes, 0, MIN(diag->fixes.len, limit));
  LsFixes fixes = {0};
  if (!timeline->source || diag->span.source != timeline->source ||
      diag->severity == LS_SEVERITY_NOTE || g_str_has_prefix(diag->code->name, "input/"))
    return fixes;
  g_autoptr(LsArena) scratch = ls_arena_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  g_hash_table_add(seen, (gpointer)timeline->source->text);
  LsLoadOptions limited = options ? *options : (LsLoadOptions){0};
  g_autoptr(LsDeadline) deadline =
      ls_deadline_new(MAX_SECONDS * G_TIME_SPAN_SECOND, limited.cancellable);
  limited.cancellable = ls_deadline_cancellable(deadline);
  Search search = {
      .arena = scratch, .options = &limited, .original = timeline, .diag = diag, .seen = seen};
  search.without_step = program_without_step(&search);
  FoundList found =
      try_moves(&search, &(Trail){.timeline = timeline, .error = diag}, limit, MAX_REPLAYS);
  LS_EACH (entry, found) {
    LsFix fix = {.title = ls_strdup(arena, entry.fix.title),
                 .edits = ls_edits_compose(arena, timeline->source, entry.fix.edits, (LsEdits){0}),
                 .checked = TRUE,
                 .evidence = ls_strdup(arena, entry.fix.evidence)};
    ls_list_push(arena, &fixes, fix);
  }
  return fixes;
}

LsTimeline *ls_fix_preview(const LsTimeline *timeline, const LsFix *fix,
                           const LsLoadOptions *options, GError **error) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  return ls_load_text(timeline->name, ls_edits_apply(scratch, timeline->source, fix->edits), -1,
                      options, error);
}

/* Applies a fix for the first of the remaining errors that has one, or else one that the loader
 * has already checked for a warning. */
static gboolean repair_once(LsArena *arena, LsRepaired *result, const LsLoadOptions *options) {
  LsDiags faults = ls_list_copy(arena, result->remaining);
  LS_EACH (diag, result->timeline->diagnostics)
    if (diag->severity == LS_SEVERITY_WARNING && diag->fixes.len > 0)
      ls_list_push(arena, &faults, diag);
  LS_EACH (error, faults) {
    LsFixes fixes = ls_fixes_find(arena, result->timeline, error, 1, options);
    if (fixes.len == 0)
      continue;
    const char *text = ls_edits_apply(arena, result->timeline->source, fixes.items[0].edits);
    const LsTimeline *repaired = ls_replay_text(arena, result->timeline, text, options);
    if (!repaired)
      continue;
    ls_list_push(arena, &result->repairs, (LsRepair){error, fixes.items[0]});
    result->timeline = repaired;
    return TRUE;
  }
  return FALSE;
}

LsRepaired ls_fix_all(LsArena *arena, LsTimeline *timeline, const LsLoadOptions *options) {
  LsRepaired result = {.timeline = ls_arena_adopt(arena, ls_timeline_ref(timeline),
                                                  (GDestroyNotify)ls_timeline_unref)};
  do
    result.remaining = ls_replay_of(arena, result.timeline, TRUE, options).errors;
  while (result.repairs.len < MAX_REPAIRS && repair_once(arena, &result, options));
  return result;
}
