/* One module with every kind of statement, read and printed in both dialects. */
#include "ir/text/print.h"
#include "tests/support/support.h"

static const char *const files[] = {
    [LS_DIALECT_TIR] = "tests/text/golden/printed-tir.txt",
    [LS_DIALECT_TIRX] = "tests/text/golden/printed-tirx.txt",
};

static const char *join_lines(LsArena *arena, const LsListing *listing) {
  LsStrings lines = {0};
  LS_EACH (line, listing->lines)
    ls_list_push(arena, &lines,
                 ls_format(arena, "%*s%s\n", line.indent * LS_INDENT_WIDTH, "", line.text));
  return ls_strings_join(arena, lines, "");
}

static void test_from(const void *path) {
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(LsTimeline) timeline = ls_test_load_file(path);
  const LsModule *module = ls_test_result(timeline);
  for (LsDialect dialect = LS_DIALECT_TIR; dialect <= LS_DIALECT_TIRX; dialect++) {
    const char *text = ls_print_module(arena, module, dialect);
    ls_test_assert_golden(files[dialect], text);
    g_assert_cmpstr(join_lines(arena, ls_listing_of_module(arena, module, dialect)), ==, text);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/dialects/from-tir", files[LS_DIALECT_TIR], test_from);
  g_test_add_data_func("/dialects/from-tirx", files[LS_DIALECT_TIRX], test_from);
  return g_test_run();
}
