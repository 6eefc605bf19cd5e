/* The printer, on programs built by hand. */
#include "ir/core/fold.h"
#include "ir/text/print.h"

#include <math.h>
#include <string.h>

static const LsExpr *node(LsArena *arena, LsExprKind kind, const LsExpr *a, const LsExpr *b) {
  return ls_expr_new(arena, kind, a->type, LS_LIST_OF(LsExprs, a, b));
}

static void test_parentheses(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsVar *a = ls_var(arena, "a", LS_INT32), *b = ls_var(arena, "b", LS_INT32);
  const LsExpr *sum = node(arena, LS_EXPR_ADD, a, b), *product = node(arena, LS_EXPR_MUL, a, b);
  const LsExpr *less = ls_lt(arena, a, b), *either = node(arena, LS_EXPR_OR, less, less);
  const struct {
    const LsExpr *e;
    const char *text;
  } cases[] = {
      {node(arena, LS_EXPR_ADD, sum, product), "a + b + a * b"},
      {node(arena, LS_EXPR_SUB, a, sum), "a - (a + b)"},
      {node(arena, LS_EXPR_FLOORDIV, sum, product), "(a + b) // (a * b)"},
      {node(arena, LS_EXPR_FLOORMOD, product, b), "a * b % b"},
      {node(arena, LS_EXPR_DIV, sum, b), "T.Div(a + b, b)"},
      {node(arena, LS_EXPR_EQ, less, less), "(a < b) == (a < b)"},
      {node(arena, LS_EXPR_AND, either, less), "(a < b or a < b) and a < b"},
      {ls_expr_new(arena, LS_EXPR_NOT, LS_BOOL, LS_LIST_OF(LsExprs, either)),
       "not (a < b or a < b)"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    g_assert_cmpstr(ls_print_expr(arena, cases[i].e), ==, cases[i].text);
}

static void test_literals(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const struct {
    const LsExpr *e;
    const char *text;
  } cases[] = {
      {ls_float(arena, LS_FLOAT32, 2), "T.float32(2.0)"},
      {ls_float(arena, LS_FLOAT16, -0.0), "T.float16(-0.0)"},
      {ls_float(arena, LS_FLOAT64, 0.1), "T.float64(0.1)"},
      {ls_float(arena, LS_FLOAT64, 0.1 + 0.2), "T.float64(0.30000000000000004)"},
      {ls_float(arena, LS_FLOAT32, 1e-7), "T.float32(1e-07)"},
      {ls_float(arena, LS_FLOAT32, -INFINITY), "T.float32(\"-inf\")"},
      {ls_int(arena, LS_INT64, G_MININT64), "-9223372036854775808"},
      {ls_int(arena, (LsType){LS_TYPE_UINT, 64, 1}, -1), "T.uint64(18446744073709551615)"},
      {ls_bool(arena, TRUE), "T.bool(True)"},
      {ls_string(arena, "a\"b\\\n\033"), "\"a\\\"b\\\\\\n\\x1b\""},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    g_assert_cmpstr(ls_print_expr(arena, cases[i].e), ==, cases[i].text);
}

static const LsBuffer *vector(LsArena *arena, const char *name, const LsExpr *length) {
  LsBuffer fields = {.name = name, .type = LS_INT32, .shape = LS_LIST_OF(LsExprs, length)};
  return ls_buffer_new(arena, fields);
}

static const LsModule *module_of(LsArena *arena, const LsBuffer *param, const LsStmt *body) {
  LsFunc fields = {.name = "main", .root = ls_block(arena, (LsBlock){.name = "root"}, body)};
  ls_list_push(arena, &fields.params, (LsParam){ls_var(arena, param->name, LS_HANDLE), param});
  const LsFunc *func = ls_func_new(arena, fields);
  return ls_module_new(arena, (LsModule){.funcs = LS_LIST_OF(LsFuncs, func)});
}

static const char *print_function(LsArena *arena, const LsModule *module) {
  return strstr(ls_print_module(arena, module, LS_DIALECT_TIR), "    def ");
}

/* Loops of these names round `A.local[first] = last`. */
static const LsModule *nest_named(LsArena *arena, LsStrings names) {
  const LsExpr *four = ls_int(arena, LS_INT32, 4);
  const LsBuffer *buffer = vector(arena, "A.local", four);
  LsExprs vars = {0};
  LS_EACH (name, names)
    ls_list_push(arena, &vars, ls_var(arena, name, LS_INT32));
  const LsStmt *body = ls_store(arena, buffer, ls_list_slice(vars, 0, 1), ls_list_last(vars));
  for (int i = vars.len - 1; i >= 0; i--)
    body = ls_serial_loop(arena, vars.items[i], ls_range_to(arena, four), body);
  return module_of(arena, buffer, body);
}

static void test_names(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsStrings names = LS_LIST_OF(LsStrings, "i.outer", "T", "2d", "", "größe", "i_outer");
  g_assert_cmpstr(print_function(arena, nest_named(arena, names)), ==,
                  "    def main(A_local: T.Buffer((4,), \"int32\")):\n"
                  "        for i_outer, T_1, v2d, v, größe, i_outer_1 in "
                  "T.grid(4, 4, 4, 4, 4, 4):\n"
                  "            A_local[i_outer] = i_outer_1\n");
}

static void test_undefined(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsVar *n = ls_size_var(arena, "n", LS_INT64), *k = ls_var(arena, "k", LS_INT32);
  const LsBuffer *param = vector(arena, "A", n);
  LsBuffer alias = *vector(arena, "A", ls_var(arena, "m", LS_INT32));
  alias.data = param->data;
  const LsStmt *store = ls_store(arena, &alias, LS_LIST_OF(LsExprs, k), k);
  g_assert_cmpstr(print_function(arena, module_of(arena, param, store)), ==,
                  "    def main(A_handle: T.handle):\n"
                  "        n = T.int64(is_size_var=True)\n"
                  "        k = T.int32()\n"
                  "        m = T.int32()\n"
                  "        A = T.match_buffer(A_handle, (n,), \"int32\")\n"
                  "        A_1 = T.Buffer((m,), \"int32\", data=A.data)\n"
                  "        A_1[k] = k\n");
}

static void test_listing(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsModule *module = nest_named(arena, LS_LIST_OF(LsStrings, "i", "j"));
  const LsFunc *func = module->funcs.items[0];
  const LsStmt *outer = func->root->body, *inner = outer->body;
  const LsListing *listing = ls_listing_of_func(arena, func, LS_DIALECT_TIR);

  g_assert_cmpint(listing->lines.len, ==, 4);
  g_assert_cmpint(listing->lines.items[2].subjects.len, ==, 2);
  g_assert_cmpint(ls_listing_find(listing, inner->id)->start, ==, 2);
  g_assert_cmpint(ls_listing_find(listing, inner->id)->end, ==, 4);
  g_assert_cmpint(ls_listing_find(listing, func->params.items[0].buffer->id)->start, ==, 1);

  LsLine store = listing->lines.items[3];
  g_assert_cmpstr(store.text, ==, "A_local[i] = j");
  g_assert_cmpint(store.indent, ==, 2);
  g_assert_cmpint(store.tokens.items[0].kind, ==, LS_TOKEN_BUFFER);
  g_assert_cmpuint(store.tokens.items[2].node, ==, outer->id);
  g_assert_cmpuint(ls_list_last(store.tokens).symbol, ==, inner->loop.var->id);
  g_assert_cmpint(ls_list_last(store.tokens).start, ==, 13);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/print/parentheses", test_parentheses);
  g_test_add_func("/print/literals", test_literals);
  g_test_add_func("/print/names", test_names);
  g_test_add_func("/print/undefined", test_undefined);
  g_test_add_func("/print/listing", test_listing);
  return g_test_run();
}
