/* A ScheduleError names the primitive and prints the program, but not the call's arguments. They
 * are searched for: of the calls that are refused in TVM's words, the one that marks most of what
 * the log marks gives the diagnosis. */
#include "ir/core/walk.h"
#include "ir/load/log/reading.h"
#include "ir/schedule/dataflow.h"

#include <string.h>

enum {
  MAX_CALLS = 4000,
  MAX_QUOTED = 4,
  POINTS_PER_MARK = 8
};

typedef struct {
  LsArena *arena;
  const LsPrimitive *primitive;
  const LsProgram *program;
  LsIds marked;
  LsSpan message;
  const char *wording;
  LsArgs loops, blocks;
  int n_calls;
  LsArgs best;
  int best_score;
} Search;

/* The marked ones come first, so that they are tried within the budget. */
static LsArgs handles_of(const Search *self, LsStmtKind kind) {
  LsArgs handles = {0};
  LS_EACH (func, self->program->module->funcs) {
    LsStmts stmts = ls_stmt_collect(self->arena, func->root, kind);
    LS_EACH (stmt, stmts)
      ls_list_insert(
          self->arena, &handles, ls_ids_contain(self->marked, stmt->id) ? 0 : handles.len,
          (LsArg){.kind = kind == LS_STMT_LOOP ? LS_ARG_LOOP : LS_ARG_BLOCK, .id = stmt->id});
  }
  return handles;
}

/* TVM's message has names and numbers between the words of the wording that a refusal quotes. */
static gboolean says(const char *message, const char *wording) {
  g_auto(GStrv) words = g_strsplit_set(wording, " .", -1);
  for (char **word = words; *word && message; word++) {
    message = strstr(message, *word);
    if (message)
      message += strlen(*word);
  }
  return message != NULL;
}

/* Whether @id is among @args, or is a producer or a consumer of a block among them. */
static gboolean concerns(const Search *self, LsArena *arena, LsArgs args, LsId id) {
  LS_EACH (arg, args) {
    if (arg.kind == LS_ARG_LIST && concerns(self, arena, arg.list, id))
      return TRUE;
    if ((arg.kind == LS_ARG_LOOP || arg.kind == LS_ARG_BLOCK) && arg.id == id)
      return TRUE;
    const LsFunc *func;
    if (arg.kind != LS_ARG_BLOCK || !ls_program_find(self->program, arg.id, &func))
      continue;
    LsSite site = ls_site_find(arena, func, arg.id);
    LsStmts partners = ls_predecessors(arena, site, LS_FEEDS);
    ls_list_extend(arena, &partners, ls_successors(arena, site, LS_FEEDS));
    LS_EACH (partner, partners)
      if (partner->id == id)
        return TRUE;
  }
  return FALSE;
}

static LsOutcome call_with(const Search *self, LsArena *arena, LsArgs args) {
  gboolean spreads = self->primitive->params[0].variadic;
  return ls_primitive_apply(arena, self->primitive, self->program,
                            spreads ? args.items[0].list : args, (LsKeywords){0}, self->message);
}

static void try_call(Search *self, LsArgs args) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  self->n_calls++;
  const LsDiag *refusal = call_with(self, scratch, args).diag;
  if (!refusal || !refusal->tvm_says || !says(self->wording, refusal->tvm_says))
    return;
  int score = 1;
  LS_EACH (id, self->marked) {
    gboolean is_labelled = FALSE;
    LS_EACH (label, refusal->labels)
      is_labelled |= label.node == id;
    score += is_labelled + concerns(self, scratch, args, id);
  }
  /* Of calls that fit alike, the one with least else wrong with it is the likeliest. */
  score = score * POINTS_PER_MARK - MIN(refusal->notes.len, POINTS_PER_MARK - 1);
  if (score > self->best_score) {
    self->best = ls_list_copy(self->arena, args);
    self->best_score = score;
  }
}

static LsArg list_of(LsArena *arena, LsArg first, LsArg second) {
  return ls_arg_of_list(ls_list_copy(arena, LS_LIST_OF(LsArgs, first, second)));
}

/* A message often repeats the argument: in quotes, after a colon at its end, or as a number. */
static LsArgs quoted_arguments(const Search *self, LsArgKind kind) {
  const char *pattern =
      kind == LS_ARG_INT ? " is (\\d{1,9})\\b" : "(?|[\"']([\\w.]++)[\"']|: ([\\w.]++)$)";
  LsArgs found = {0};
  for (LsSpan rest = self->message, word;
       found.len < MAX_QUOTED && (word = ls_log_find(rest, pattern)).source;
       rest.start = word.end) {
    const char *text = ls_span_text(self->arena, word);
    ls_list_push(self->arena, &found,
                 kind == LS_ARG_INT
                     ? (LsArg){.kind = kind, .integer = g_ascii_strtoll(text, NULL, 10)}
                     : (LsArg){.kind = kind, .string = text});
  }
  return found;
}

static LsArgs candidates_for(const Search *self, LsParamKind kind) {
  static const char *const strings[] = {"global", "shared", "threadIdx.x", "blockIdx.x", "float16"};
  LsArena *arena = self->arena;
  LsArgs found = {0};
  if (kind == LS_PARAM_STRING || kind == LS_PARAM_INT)
    found = quoted_arguments(self, kind == LS_PARAM_INT ? LS_ARG_INT : LS_ARG_STRING);
  if (kind == LS_PARAM_LOOP || kind == LS_PARAM_BLOCK_OR_LOOP || kind == LS_PARAM_ANY)
    ls_list_extend(arena, &found, self->loops);
  if (kind == LS_PARAM_BLOCK || kind == LS_PARAM_BLOCK_OR_LOOP)
    ls_list_extend(arena, &found, self->blocks);
  for (int i = 0; kind == LS_PARAM_LOOPS && i < self->loops.len && found.len < MAX_CALLS; i++)
    LS_EACH (other, self->loops)
      ls_list_push(arena, &found, list_of(arena, self->loops.items[i], other));
  for (gsize i = 0; kind == LS_PARAM_STRING && i < G_N_ELEMENTS(strings); i++)
    ls_list_push(arena, &found, ls_arg_of_string(strings[i]));
  for (int i = 0; (kind == LS_PARAM_INT || kind == LS_PARAM_ANY) && i < 4; i++) {
    LsArg number = {.kind = LS_ARG_INT, .integer = i};
    ls_list_push(arena, &found, number);
    if (kind == LS_PARAM_INT)
      continue;
    ls_list_push(arena, &found, list_of(arena, (LsArg){0}, number));
    ls_list_push(arena, &found, list_of(arena, number, number));
    ls_list_push(arena, &found, list_of(arena, ls_arg_of_string("read"), number));
    ls_list_push(arena, &found, list_of(arena, ls_arg_of_string("write"), number));
  }
  return found;
}

static void choose_from(Search *self, const LsArgs *candidates, LsArgs args, int position) {
  if (position == args.len) {
    try_call(self, args);
    return;
  }
  for (int i = 0; i < candidates[position].len && self->n_calls < MAX_CALLS; i++) {
    args.items[position] = candidates[position].items[i];
    choose_from(self, candidates, args, position + 1);
  }
}

LsDiag *ls_log_reenact(const LsLog *log, LsLoggedProgram logged, const LsPrimitive *primitive,
                       LsSpan message) {
  LsArena *arena = log->arena;
  Search search = {arena, primitive, ls_program_new(arena, logged.module, 0), logged.marked,
                   message};
  search.wording =
      ls_span_text(arena, (LsSpan){message.source, message.start, message.source->length});
  search.loops = handles_of(&search, LS_STMT_LOOP);
  search.blocks = handles_of(&search, LS_STMT_BLOCK);

  LsArgs candidates[LS_MAX_PARAMS];
  LsArg chosen[LS_MAX_PARAMS];
  int count = 0;
  for (; count < ls_primitive_n_params(primitive) && !primitive->params[count].optional; count++)
    candidates[count] = candidates_for(&search, primitive->params[count].kind);
  choose_from(&search, candidates, (LsArgs){chosen, count, 0}, 0);
  if (search.best_score == 0)
    return NULL;
  LsOutcome refused = call_with(&search, arena, search.best);
  ls_diag_note(
      arena, refused.diag,
      "the log does not give the call's arguments; \"%s\" is one call that draws this error",
      refused.title);
  return refused.diag;
}
