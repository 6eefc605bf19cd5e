#include "ir/load/printed-module.h"

#include "ir/load/decode.h"
#include "ir/load/log/tidy.h"
#include "ir/load/members.h"
#include "ir/load/relax.h"
#include "ir/text/read.h"

#include <glib/gstdio.h>
#include <string.h>

enum {
  /* One evaluator reads this much text, so that its scratch memory stays in the cache. */
  BATCH_BYTES = 32 << 10,
  MAX_WORKERS = 8,
  LARGE_BYTES = 256 << 10,
};

/* What came of one member. */
typedef struct {
  const LsFunc *func;
  LsDiags diagnostics;
} Outcome;

typedef struct {
  LsModuleText *printed;
  GCancellable *cancellable;
  Outcome *outcomes;
  LS_LIST(LsIntegers) batches; /* of the kernels that have to be read */
  gint next_batch, dialect;
} Reading;

typedef struct {
  LsPy *py;
  LsPyScope *scope;
  const LsMember *member;
  LsRelaxReader *relax;
  const LsFunc *func;
} Evaluator;

static void run_prelude(LsPy *py, void *data) {
  const LsSpan *prelude = data;
  const LsPyNode *suite = ls_py_parse_lines(py, *prelude);
  LS_EACH (statement, ls_py_children(suite, 0))
    ls_py_execute(py, ls_py_globals(py), statement);
}

/* A fault in the prelude shows where a member needs what it declares. */
static Evaluator evaluator_new(LsArena *arena, const Reading *reading) {
  const LsModuleText *printed = reading->printed;
  LsPy *py = ls_py_new(arena, reading->cancellable);
  ls_define_tvmscript(py);
  ls_imply_dialect(py, printed->dialect);
  ls_py_globals(py)->source = printed->prelude.source;
  ls_py_try(py, run_prelude, (void *)&printed->prelude);
  LsPyScope *scope = ls_py_scope_new(py, ls_py_globals(py));
  scope->class_name = printed->class_name ? ls_py_name(py, printed->class_name) : NULL;
  return (Evaluator){py, scope};
}

static void evaluate_member(LsPy *py, void *data) {
  Evaluator *self = data;
  const LsPyNode *suite = ls_py_parse_lines(py, self->member->text);
  if (self->member->kind == LS_MEMBER_RELAX) {
    ls_relax_read(self->relax, py, self->member->text.source, suite);
    return;
  }
  LS_EACH (statement, ls_py_children(suite, 0)) {
    ls_py_execute(py, self->scope, statement);
    if (statement->kind == LS_PY_NODE_DEF)
      self->func = ls_to_member_func(py, ls_py_lookup(py, self->scope, statement->name));
  }
}

static const LsFunc *func_as_text(LsArena *arena, const LsMember *member) {
  const LsSource *source = member->text.source;
  int last = ls_span_position((LsSpan){source, member->text.end, member->text.end}).line;
  LsStmts lines = {0};
  for (int number = ls_span_position(member->text).line + 1; number <= last; number++) {
    LsSpan line = ls_source_line(source, number);
    const char *text = g_strstrip((char *)ls_span_text(arena, line));
    if (*text)
      ls_list_push(
          arena, &lines,
          ls_stmt_new(arena, (LsStmt){.kind = LS_STMT_OPAQUE, .span = line, .text = text}));
  }
  const LsStmt *root = ls_block(arena, (LsBlock){.name = "root"}, ls_seq(arena, lines));
  return ls_func_new(arena, (LsFunc){.name = member->name, .root = root, .span = member->text});
}

static gboolean is_on_last_line(LsSpan span) {
  if (!span.source)
    return FALSE;
  const char *rest = span.source->text + span.start;
  rest += strcspn(rest, "\n");
  return !rest[strspn(rest, " \t\r\n")];
}

/* TVM prints whole statements, so a last line that cannot be parsed was cut off. */
static void blame_truncation(LsArena *arena, LsDiag *diag) {
  ls_diag_note(arena, diag, "%s", diag->message);
  diag->message = "the text stops in the middle of a statement";
  diag->code = ls_code_find("input/truncated");
}

static gboolean ends_without_statement(const LsStmt *stmt) {
  while (ls_stmt_n_children(stmt) > 0)
    stmt = ls_stmt_child(stmt, ls_stmt_n_children(stmt) - 1);
  return stmt->kind == LS_STMT_SEQ ||
         (stmt->kind == LS_STMT_EVALUATE &&
          (stmt->value->kind == LS_EXPR_LOAD || stmt->value->kind == LS_EXPR_VAR));
}

/* A cut can leave valid Python. But the printer ends each scope with a statement and each Relax
 * function with `return`, and what it ends with a name can be read. */
static LsDiag *find_clean_cut(LsArena *arena, const LsMember *member, Outcome outcome) {
  LsSpan end = {member->text.source, member->text.end, member->text.end};
  LsSpan line = ls_source_line(end.source, ls_span_position(end).line);
  const char *code = g_strstrip((char *)ls_span_text(arena, line));
  gboolean is_cut =
      outcome.func && !g_str_equal(code, "pass") && ends_without_statement(outcome.func->root);
  is_cut |=
      member->kind == LS_MEMBER_RELAX && !g_strstr_len(end.source->text + member->text.start,
                                                       end.start - member->text.start, "return ");
  LS_EACH (warning, outcome.diagnostics)
    is_cut |= is_on_last_line(warning->span) && !strchr(")]", code[strlen(code) - 1]);
  return is_cut ? ls_diag_new(arena, "input/truncated", line,
                              "the text stops in the middle of `%s`", member->name)
                : NULL;
}

static Outcome read_member(Evaluator *self, const LsMember *member) {
  LsArena *arena = ls_py_arena(self->py);
  Outcome outcome = {0};
  self->member = member;
  self->func = NULL;
  ls_script_tolerate(self->py, &outcome.diagnostics);
  const LsPyError *error = ls_py_try(self->py, evaluate_member, self);
  ls_script_tolerate(self->py, NULL);
  outcome.func = self->func;
  if (!error) {
    LsDiag *cut = member->is_last && *member->name ? find_clean_cut(arena, member, outcome) : NULL;
    if (cut)
      outcome.diagnostics = ls_list_copy(arena, LS_LIST_OF(LsDiags, cut));
    return outcome;
  }

  LsDiag *diag = error->diag;
  if (ls_diag_is(diag, "input/syntax")) {
    if (member->is_last && is_on_last_line(diag->span))
      blame_truncation(arena, diag);
  } else if (ls_fault_is_tolerable(diag)) {
    diag = ls_kept_as_text(arena, diag,
                           *member->name ? ls_format(arena, "`%s`", member->name) : "this line");
  }
  ls_list_push(arena, &outcome.diagnostics, diag);
  if (member->kind == LS_MEMBER_KERNEL && *member->name && !ls_diag_is(diag, "input/too-large"))
    outcome.func = func_as_text(arena, member);
  return outcome;
}

typedef struct {
  Reading *reading;
  LsArena *arena;
  LsArena *owner; /* the arena that keeps both @arena and the source alive */
  GThread *thread;
} Worker;

static void *read_batches(void *data) {
  const Worker *worker = data;
  Reading *reading = worker->reading;
  for (int i; (i = g_atomic_int_add(&reading->next_batch, 1)) < reading->batches.len &&
              !g_cancellable_is_cancelled(reading->cancellable);) {
    Evaluator evaluator = evaluator_new(worker->arena, reading);
    LS_EACH (position, reading->batches.items[i]) {
      LsMember *member = &reading->printed->members.items[position];
      Outcome outcome = reading->outcomes[position] = read_member(&evaluator, member);
      member->func = outcome.diagnostics.len == 0 ? outcome.func : NULL;
      member->owner = worker->owner;
    }
    g_atomic_int_or(&reading->dialect, ls_script_dialect(evaluator.py));
    ls_py_free(evaluator.py);
  }
  return NULL;
}

static void plan_batches(LsArena *scratch, Reading *reading) {
  gsize room = 0;
  for (int i = 0; i < reading->printed->members.len; i++) {
    const LsMember *member = &reading->printed->members.items[i];
    reading->outcomes[i].func = member->func;
    if (member->kind != LS_MEMBER_KERNEL || member->func)
      continue;
    if (room == 0) {
      ls_list_push(scratch, &reading->batches, (LsIntegers){0});
      room = BATCH_BYTES;
    }
    ls_list_push(scratch, &ls_list_last(reading->batches), i);
    room -= MIN(room, member->text.end - member->text.start);
  }
}

static void read_kernels(LsArena *arena, Reading *reading) {
  int n_workers = CLAMP(MIN((int)g_get_num_processors(), reading->batches.len), 1, MAX_WORKERS);
  Worker workers[MAX_WORKERS] = {{reading, arena, arena}};
  for (int i = 1; i < n_workers; i++) {
    workers[i] = (Worker){reading, ls_arena_new(), arena};
    workers[i].thread = g_thread_try_new("read", read_batches, &workers[i], NULL);
  }
  read_batches(&workers[0]);
  for (int i = 1; i < n_workers; i++) {
    if (workers[i].thread)
      g_thread_join(workers[i].thread);
    ls_arena_adopt(arena, workers[i].arena, (GDestroyNotify)ls_arena_free);
  }
}

/* A later snapshot may borrow the few kernels that are new here. They are read from an excerpt, so
 * that it need not keep this one's whole text as well. */
static void read_kernels_apart(LsArena *arena, Reading *reading) {
  LsArena *owner = ls_arena_adopt(arena, ls_arena_new(), (GDestroyNotify)ls_arena_free);
  g_autoptr(LsArena) scratch = ls_arena_new();
  LsModuleText *whole = reading->printed;
  if (reading->batches.len == 0)
    return;
  reading->printed = ls_unread_kernels(scratch, owner, whole);
  read_kernels(owner, reading);
  for (int i = 0; i < whole->members.len; i++) {
    whole->members.items[i].func = reading->printed->members.items[i].func;
    whole->members.items[i].owner = reading->printed->members.items[i].owner;
  }
  reading->printed = whole;
}

/* For each member of @printed, the kernel of @other that has the same text, or NULL. */
static const LsMember **find_twins(LsArena *arena, const LsModuleText *printed,
                                   const LsModuleText *other) {
  const LsMember **twins = ls_new_array(arena, const LsMember *, printed->members.len);
  if (!other || other->dialect != printed->dialect ||
      !ls_same_text(other->prelude, printed->prelude))
    return twins;
  g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
  for (int i = 0; i < other->members.len; i++)
    if (other->members.items[i].kind == LS_MEMBER_KERNEL)
      g_hash_table_insert(by_name, (char *)other->members.items[i].name, &other->members.items[i]);
  for (int i = 0; i < printed->members.len; i++) {
    const LsMember *twin = g_hash_table_lookup(by_name, printed->members.items[i].name);
    twins[i] = twin && ls_same_text(twin->text, printed->members.items[i].text) ? twin : NULL;
  }
  return twins;
}

/* Most passes leave most functions alone. Those are shared with @like, ids and all. */
static void borrow_kernels(LsTimeline *timeline, LsModuleText *printed, const LsTimeline *like) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  const LsMember **twins = find_twins(scratch, printed, like->printed);
  for (int i = 0; i < printed->members.len; i++) {
    if (!twins[i] || !twins[i]->func)
      continue;
    printed->members.items[i].func = twins[i]->func;
    printed->members.items[i].owner = twins[i]->owner;
    ls_timeline_borrow(timeline, twins[i]->owner);
    timeline->dialect = like->dialect;
  }
}

/* Returns the module's attributes. */
static LsAnnotations read_other_members(LsArena *arena, Reading *reading, LsRelaxReader *relax) {
  Evaluator evaluator = {0};
  for (int i = 0; i < reading->printed->members.len; i++) {
    const LsMember *member = &reading->printed->members.items[i];
    if (member->kind == LS_MEMBER_KERNEL)
      continue;
    if (!evaluator.py)
      evaluator = evaluator_new(arena, reading);
    evaluator.relax = relax;
    reading->outcomes[i] = read_member(&evaluator, member);
  }
  g_autoptr(LsPy) py = evaluator.py;
  return py ? ls_script_module_attrs(py) : (LsAnnotations){0};
}

/* As in Python, a later function replaces an earlier one of its name. The names are taken from the
 * members, which lie together in memory. */
static LsFuncs collect_funcs(LsArena *arena, const Reading *reading) {
  g_autoptr(GHashTable) positions = g_hash_table_new(g_str_hash, g_str_equal);
  LsFuncs funcs = {0};
  for (int i = 0; i < reading->printed->members.len; i++) {
    const LsFunc *func = reading->outcomes[i].func;
    char *name = (char *)reading->printed->members.items[i].name;
    if (!func)
      continue;
    int after = GPOINTER_TO_INT(g_hash_table_lookup(positions, name));
    if (after > 0) {
      funcs.items[after - 1] = func;
    } else {
      ls_list_push(arena, &funcs, func);
      g_hash_table_insert(positions, name, GINT_TO_POINTER(funcs.len));
    }
  }
  return funcs;
}

static void read_module(LsTimeline *timeline, LsModuleText *printed, const LsLoadOptions *options) {
  LsArena *arena = timeline->arena;
  timeline->source = printed->prelude.source;
  timeline->printed = printed;
  timeline->dialect = printed->dialect;
  if (options->like)
    borrow_kernels(timeline, printed, options->like);

  g_autoptr(LsArena) scratch = ls_arena_new();
  Reading reading = {printed, options->cancellable,
                     ls_new_array(scratch, Outcome, printed->members.len)};
  plan_batches(scratch, &reading);
  if (timeline->lenders)
    read_kernels_apart(arena, &reading);
  else
    read_kernels(arena, &reading);
  timeline->dialect = MAX(timeline->dialect, (LsDialect)reading.dialect);
  LsRelaxReader *relax = ls_relax_reader_new(arena);
  LsModule module = {.attrs = read_other_members(arena, &reading, relax),
                     .dialect = timeline->dialect};
  module.funcs = collect_funcs(scratch, &reading);

  LsStep *step = ls_timeline_add_step(timeline, (LsStep){.parent = -1, .title = "input"});
  step->snapshot = ls_relax_snapshot(relax, ls_module_new(arena, module));
  step->span = module.funcs.len > 0 ? module.funcs.items[0]->span : (LsSpan){0};
  for (int i = 0; i < printed->members.len; i++)
    LS_EACH (diag, reading.outcomes[i].diagnostics)
      ls_timeline_add_diag(timeline, diag, step->index);
  if (g_cancellable_is_cancelled(options->cancellable))
    ls_timeline_add_diag(
        timeline, ls_diag_new(arena, "input/cancelled", (LsSpan){0}, "reading was cancelled"), -1);
  if (ls_timeline_count(timeline, LS_SEVERITY_ERROR) > 0)
    step->status = LS_STEP_FAILED;
}

gboolean ls_load_printed_module(LsTimeline *timeline, const LsSource *source,
                                const LsLoadOptions *options) {
  LsModuleText *printed = ls_cut_into_members(timeline->arena, source, options->is_printed);
  if (printed)
    read_module(timeline, printed, options);
  return printed != NULL;
}

typedef struct {
  LsTimeline *timeline;
  LsModuleText *printed; /* NULL if the file is no printed module */
} Side;

static void *cut_side(void *data) {
  Side *side = data;
  LsArena *arena = side->timeline->arena;
  const LsSource *source = ls_read_source(arena, side->timeline->name, NULL, NULL);
  if (source)
    side->printed = ls_cut_into_members(arena, ls_undo_any_pasting(arena, source), FALSE);
  return NULL;
}

static int drop_twins(LsModuleText *printed, const LsMember **twins) {
  int n_members = printed->members.len;
  printed->members.len = 0;
  for (int i = 0; i < n_members; i++)
    if (!twins[i])
      printed->members.items[printed->members.len++] = printed->members.items[i];
  return n_members - printed->members.len;
}

static gboolean is_large_file(const char *path) {
  GStatBuf status;
  return !g_str_equal(path, "-") && g_stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
         status.st_size >= LARGE_BYTES;
}

gboolean ls_load_printed_pair(const char *const paths[2], LsTimeline *timelines[2], int *n_unread) {
  if (!is_large_file(paths[0]) || !is_large_file(paths[1]))
    return FALSE;
  g_autoptr(LsTimeline) first = ls_timeline_new(paths[0]);
  g_autoptr(LsTimeline) second = ls_timeline_new(paths[1]);
  Side sides[2] = {{first}, {second}};
  GThread *helper = g_thread_try_new("read", cut_side, &sides[1], NULL);
  cut_side(&sides[0]);
  if (helper)
    g_thread_join(helper);
  if (!sides[0].printed || !sides[1].printed)
    return FALSE;

  const LsMember **twins[2] = {find_twins(first->arena, sides[0].printed, sides[1].printed),
                               find_twins(first->arena, sides[1].printed, sides[0].printed)};
  for (int i = 0; i < 2; i++) {
    *n_unread = drop_twins(sides[i].printed, twins[i]);
    read_module(sides[i].timeline, sides[i].printed, &(LsLoadOptions){0});
    timelines[i] = ls_timeline_ref(sides[i].timeline);
  }
  return TRUE;
}
