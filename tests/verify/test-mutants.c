/* Soundness. Each scheduled program is damaged in every way below, one place at a time, and no
 * mutant that a run shows to be different may be proved equal to it. */
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/text/print.h"
#include "ir/verify/trial.h"
#include "ir/verify/verify.h"
#include "tests/support/support.h"

typedef struct {
  LsRewriter base;
  int countdown; /* the opportunity at which it passes 0 is taken */
} Mutator;

static gboolean takes_opportunity(LsRewriter *rewriter) {
  return ((Mutator *)rewriter)->countdown-- == 0;
}

static const LsExpr *mutate_expr(LsRewriter *rewriter, const LsExpr *e) {
  LsArena *arena = rewriter->arena;
  if (e->kind == LS_EXPR_LOAD && e->args.len > 0 && takes_opportunity(rewriter)) {
    LsExprs indices = ls_list_copy(arena, e->args);
    const LsExpr *extent = ls_list_last(e->buffer->shape);
    ls_list_last(indices) = ls_floormod(arena, ls_offset(arena, ls_list_last(indices), 1), extent);
    return ls_load(arena, e->buffer, indices);
  }
  if (e->kind == LS_EXPR_LT && takes_opportunity(rewriter))
    return ls_le(arena, e->a, e->b);
  if (e->kind == LS_EXPR_ADD && ls_type_is_float(e->type) && takes_opportunity(rewriter))
    return ls_max(arena, e->a, e->b);
  return ls_rewrite_operands(rewriter, e);
}

/* These change @fields if they take an opportunity. */
static void shift_bound(LsRewriter *rewriter, LsStmt *fields) {
  LsArena *arena = rewriter->arena;
  LsRange *range = &fields->loop.range;
  if (takes_opportunity(rewriter))
    range->extent = ls_offset(arena, range->extent, 1);
  if (takes_opportunity(rewriter))
    range->extent = ls_offset(arena, range->extent, -1);
  if (takes_opportunity(rewriter))
    range->min = ls_offset(arena, range->min, 1);
}

static void swap_statements(LsRewriter *rewriter, LsStmt *fields) {
  LsStmts members = fields->stmts;
  fields->stmts = ls_list_copy(rewriter->arena, members);
  for (int i = 1; i < members.len; i++) {
    if (takes_opportunity(rewriter)) {
      fields->stmts.items[i - 1] = members.items[i];
      fields->stmts.items[i] = members.items[i - 1];
    }
  }
}

static void drop_guard(LsRewriter *rewriter, LsStmt *fields) {
  if (fields->block.predicate && takes_opportunity(rewriter))
    fields->block.predicate = NULL;
  if (fields->block.init && takes_opportunity(rewriter))
    fields->block.init = NULL;
}

static const LsStmt *mutate_stmt(LsRewriter *rewriter, const LsStmt *stmt) {
  LsArena *arena = rewriter->arena;
  LsStmt fields = *stmt;
  if (stmt->kind == LS_STMT_LOOP)
    shift_bound(rewriter, &fields);
  else if (stmt->kind == LS_STMT_SEQ)
    swap_statements(rewriter, &fields);
  else if (stmt->kind == LS_STMT_BLOCK)
    drop_guard(rewriter, &fields);
  if ((stmt->kind == LS_STMT_STORE || stmt->kind == LS_STMT_LOOP) && takes_opportunity(rewriter)) {
    LsRange twice = ls_range_to(arena, ls_int(arena, LS_INT32, 2));
    return ls_serial_loop(arena, ls_var(arena, "again", LS_INT32), twice, stmt);
  }
  return ls_rewrite_children(rewriter, ls_stmt_new(arena, fields));
}

/* NULL if there are not that many. */
static const LsFunc *mutant(LsArena *arena, const LsFunc *func, int number) {
  Mutator mutator = {{arena, .expr = mutate_expr, .stmt = mutate_stmt}, number};
  const LsStmt *root = ls_rewrite_stmt(&mutator.base, func->root);
  return mutator.countdown < 0 ? ls_func_with_root(arena, func, root) : NULL;
}

static void test_mutants(const void *path) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file(path);
  g_autoptr(LsSolver) solver = ls_solver_new();
  const LsFunc *scheduled = ls_module_entry(ls_test_result(timeline));
  g_autoptr(LsAnalysis) original =
      ls_analysis_new(solver, ls_module_entry(ls_timeline_snapshot(timeline, 0)->module), NULL);
  const LsPlain *plain = ls_plain_new(timeline->arena, ls_analysis_func(original));
  int n_different = 0, n_proved = 0;
  for (int number = 0;; number++) {
    g_autoptr(LsArena) arena = ls_arena_new();
    const LsFunc *func = mutant(arena, scheduled, number);
    g_autoptr(LsAnalysis) analysis = ls_analysis_new(solver, func ? func : scheduled, NULL);
    LsVerdict verdict =
        ls_analyses_judge(arena, original, analysis, NULL, (LsSpan){0}, NULL).verdict;
    if (!func) {
      g_assert_cmpstr(ls_verdict_name(verdict), ==, "proved");
      break;
    }
    n_different += verdict == LS_VERDICT_DIFFERS;
    n_proved += verdict == LS_VERDICT_PROVED;
    if (verdict != LS_VERDICT_PROVED)
      continue;
    LsTrial trial = ls_trial_run(arena, plain, ls_plain_new(arena, func), NULL, (LsSizes){0}, NULL);
    if (trial.difference || trial.obstacle) {
      const LsModule *module = ls_module_with_func(arena, ls_test_result(timeline), func);
      g_test_fail_printf("mutant %d was proved:\n%s", number,
                         ls_print_module(arena, module, LS_DIALECT_TIR));
    }
  }
  g_test_message("%d mutants differ, and %d are proved harmless", n_different, n_proved);
  g_assert_cmpint(n_different, >=, 10);
  g_assert_cmpint(n_proved, >=, 1);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/mutants/factored-variance", "fixtures/verification/factored-variance.py",
                       test_mutants);
  g_test_add_data_func("/mutants/overlapped-filter", "fixtures/verification/overlapped-filter.py",
                       test_mutants);
  g_test_add_data_func("/mutants/running-minimum", "fixtures/verification/running-minimum.py",
                       test_mutants);
  g_test_add_data_func("/mutants/shared-tile", "fixtures/verification/shared-tile.py",
                       test_mutants);
  return g_test_run();
}
