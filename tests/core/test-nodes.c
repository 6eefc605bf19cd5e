#include "ir/core/equal.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/substitute.h"
#include "ir/core/walk.h"

/* for i in range(extent): A[i] = i */
static const LsStmt *fill_loop(LsArena *arena, const LsBuffer *buffer, int extent) {
  const LsVar *i = ls_var(arena, "i", LS_INT32);
  return ls_serial_loop(arena, i, ls_range_to(arena, ls_int(arena, LS_INT32, extent)),
                        ls_store(arena, buffer, LS_LIST_OF(LsExprs, i), i));
}

static const LsBuffer *vector(LsArena *arena) {
  const LsExpr *extent = ls_int(arena, LS_INT32, 8);
  LsBuffer fields = {.name = "A", .type = LS_INT32, .shape = LS_LIST_OF(LsExprs, extent)};
  return ls_buffer_new(arena, fields);
}

static const LsFunc *function_of(LsArena *arena, const LsStmt *body) {
  const LsStmt *root = ls_block(arena, (LsBlock){.name = "root"}, body);
  return ls_func_new(arena, (LsFunc){.name = "main", .root = root});
}

static void test_sealed_list(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsIntegers list = {0};
  for (int i = 0; i < 5; i++)
    ls_list_push(arena, &list, i);
  LsIntegers front = ls_list_slice(list, 0, 2);
  ls_list_push(arena, &front, 99);
  g_assert_cmpint(list.items[2], ==, 2);
  g_assert_cmpint(ls_list_last(front), ==, 99);
}

static void test_types(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsType type;
  g_assert_true(ls_type_parse("int16x4", &type));
  g_assert_cmpstr(ls_type_name(arena, type), ==, "int16x4");
  g_assert_cmpint(ls_type_bytes(type), ==, 8);
  g_assert_cmpint(ls_type_wrap(type, 40000), ==, 40000 - 65536);
  g_assert_false(ls_type_parse("float33", &type));
  g_assert_true(ls_type_equal(ls_type_common(LS_INT64, LS_FLOAT16), LS_FLOAT16));
}

static void test_folding(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsExpr *minus_seven = ls_int(arena, LS_INT32, -7);
  g_assert_cmpint(ls_binary_int(arena, LS_EXPR_FLOORDIV, minus_seven, 2)->value, ==, -4);
  g_assert_cmpint(ls_binary_int(arena, LS_EXPR_FLOORMOD, minus_seven, 2)->value, ==, 1);
  g_assert_cmpint(ls_binary_int(arena, LS_EXPR_DIV, minus_seven, 2)->value, ==, -3);
  g_assert_cmpint(ls_binary_int(arena, LS_EXPR_DIV, minus_seven, 0)->kind, ==, LS_EXPR_DIV);
  const LsVar *i = ls_var(arena, "i", LS_INT32);
  g_assert_true(ls_binary_int(arena, LS_EXPR_MUL, i, 1) == i);
  g_assert_cmpint(ls_add(arena, i, ls_int(arena, LS_INT64, 1))->type.bits, ==, 64);
}

static void test_rewrites_share(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsBuffer *buffer = vector(arena);
  const LsStmt *first = fill_loop(arena, buffer, 8);
  const LsStmt *second = fill_loop(arena, buffer, 4);
  const LsStmt *both = ls_seq(arena, LS_LIST_OF(LsStmts, first, second));

  LsSubst subst = {0};
  ls_subst_var(arena, &subst, second->loop.var, ls_int(arena, LS_INT32, 3));
  const LsStmt *changed = ls_substitute_stmt(arena, &subst, both);
  g_assert_true(changed->stmts.items[0] == first);
  g_assert_cmpuint(changed->stmts.items[1]->id, ==, second->id);
  g_assert_false(ls_stmt_uses(changed, second->loop.var));
  g_assert_true(ls_substitute_stmt(arena, &subst, changed) == changed);

  /* Deleting the only store takes its loop with it. */
  g_assert_true(ls_stmt_replace(arena, both, first->body->id, NULL) == second);
}

static void test_equality(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsStmt *loop = fill_loop(arena, vector(arena), 8);
  const LsStmt *clone = ls_stmt_clone(arena, loop);
  g_assert_true(clone->id != loop->id && clone->loop.var != loop->loop.var);
  g_assert_true(ls_func_equal(function_of(arena, loop), function_of(arena, clone)));
  const LsStmt *shorter = fill_loop(arena, vector(arena), 7);
  g_assert_false(ls_func_equal(function_of(arena, loop), function_of(arena, shorter)));
}

static void test_positions(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsSource *source = ls_source_new(arena, "a.py", "ab\r\néx\n", 8);
  LsPosition position = ls_span_position((LsSpan){source, 6, 7});
  g_assert_cmpint(position.line, ==, 2);
  g_assert_cmpint(position.column, ==, 2);
  g_assert_cmpstr(ls_span_text(arena, ls_source_line(source, 1)), ==, "ab");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/core/sealed-list", test_sealed_list);
  g_test_add_func("/core/types", test_types);
  g_test_add_func("/core/folding", test_folding);
  g_test_add_func("/core/rewrites-share", test_rewrites_share);
  g_test_add_func("/core/equality", test_equality);
  g_test_add_func("/core/positions", test_positions);
  return g_test_run();
}
