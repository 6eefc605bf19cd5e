/* Terminal text: harmless input, wrapping, and the layout of a diagnostic. */
#include "render/terminal/diagnostic-text.h"
#include "render/terminal/diff-text.h"

#include <string.h>

static LsTerminal new_terminal(gboolean colour, int width) {
  return (LsTerminal){g_string_new(NULL), colour, width};
}

static void assert_text(LsTerminal *terminal, const char *expected) {
  g_autofree char *text = g_string_free(terminal->text, FALSE);
  g_assert_cmpstr(text, ==, expected);
}

static void test_harmless(void) {
  const char *hostile = "a\033[2J\r\n\t%s \xc2\x9b \xe2\x80\xae \xff é 語";
  const char *shown = "a\\x1b[2J\\x0d\\x0a %s \\x9b \\u202e \\xff é 語";
  LsTerminal terminal = new_terminal(FALSE, 0);
  ls_terminal_write(&terminal, LS_STYLE_RED, hostile, -1);
  assert_text(&terminal, shown);
  g_assert_cmpint(ls_terminal_columns(hostile, -1), ==, g_utf8_strlen(shown, -1) + 1);
  g_assert_cmpint(ls_terminal_fit("語語語", 5), ==, strlen("語語"));
}

static void test_colour(void) {
  LsTerminal terminal = new_terminal(TRUE, 0);
  ls_terminal_write(&terminal, LS_STYLE_RED | LS_STYLE_BOLD, "x", -1);
  assert_text(&terminal, "\033[0;1;31mx\033[0m");
}

static void test_wrapping(void) {
  LsTerminal terminal = new_terminal(FALSE, 24);
  ls_terminal_prose(&terminal, LS_STYLE_PLAIN, 2,
                    "the loop `i` is not `a_name_that_is_longer_than_a_line` at all\nnext");
  assert_text(&terminal, "the loop `i` is not\n"
                         "  `a_name_that_is_longer_than_a_line`\n"
                         "  at all\n"
                         "  next\n");
}

static LsSpan span_of(const LsSource *source, const char *text) {
  guint32 start = strstr(source->text, text) - source->text;
  return (LsSpan){source, start, start + strlen(text)};
}

static void test_diagnostic(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const char *script = "größe = 8\nsplit(größe, 0)\nend()\n";
  const LsSource *source = ls_source_new(arena, "a.py", script, strlen(script));
  LsDiag *diag = ls_diag_new(arena, "input/syntax", span_of(source, "0"), "`0` is no factor");
  ls_diag_note(arena, diag, "wanted  1 or more\nfound   0");
  diag->tvm_says = "Check failed";
  LsEdit edits[] = {{span_of(source, "0"), "size"}, {{source, 0, 0}, "size = 4\n"}};
  ls_list_push(arena, &diag->fixes, (LsFix){"split by 4", {edits, 2, 0}, TRUE});

  LsTerminal terminal = new_terminal(FALSE, 0);
  ls_terminal_diagnostic(&terminal, NULL, diag, FALSE);
  assert_text(&terminal, "error[input/syntax]: `0` is no factor\n"
                         "  --> a.py:2:14\n"
                         "   |\n"
                         " 2 | split(größe, 0)\n"
                         "   |              ^\n"
                         "   = note:\n"
                         "       wanted  1 or more\n"
                         "       found   0\n"
                         "   = TVM reports: Check failed\n"
                         "   = fix (checked): split by 4\n"
                         "     + size = 4\n"
                         "     - split(größe, 0)\n"
                         "     + split(größe, size)\n");
}

static void test_long_line(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autofree char *filler = g_strnfill(100000, 'x');
  const char *script = ls_format(arena, "%s?%s", filler, filler);
  const LsSource *source = ls_source_new(arena, "a.py", script, strlen(script));
  LsTerminal terminal = new_terminal(FALSE, 0);
  ls_terminal_diagnostic(&terminal, NULL,
                         ls_diag_new(arena, "input/syntax", span_of(source, "?"), "stray"), FALSE);
  g_autofree char *text = g_string_free(terminal.text, FALSE);
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  g_assert_cmpuint(strlen(text), <, 400);
  g_assert_cmpint(strchr(lines[3], '?') - lines[3], ==, strchr(lines[4], '^') - lines[4]);
}

static void test_text_side_by_side(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsSnapshot before = {.kind = LS_SNAPSHOT_TEXT, .text = "same\nint tile = 8; // rows of a tile\n"};
  LsSnapshot after = {.kind = LS_SNAPSHOT_TEXT,
                      .text = "same\nint tile = 16; // rows of a tile\nnew\n"};
  LsTerminal terminal = new_terminal(FALSE, 55);
  ls_terminal_diff(&terminal, ls_diff_snapshots(arena, &before, &after, (LsDiffOptions){0}),
                   (LsDiffView){.side_by_side = TRUE});
  assert_text(&terminal, "  * compared line by line, as text\n"
                         "  (1 inserted, 1 changed)\n"
                         "\n"
                         "  same                     │   same\n"
                         "- int tile = 8; // rows    │ + int tile = 16; // rows\n"
                         "             ^             │              ^^\n"
                         "      of a tile            │       of a tile\n"
                         "                           │ + new\n");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/terminal/harmless", test_harmless);
  g_test_add_func("/terminal/colour", test_colour);
  g_test_add_func("/terminal/wrapping", test_wrapping);
  g_test_add_func("/terminal/diagnostic", test_diagnostic);
  g_test_add_func("/terminal/long-line", test_long_line);
  g_test_add_func("/terminal/text-side-by-side", test_text_side_by_side);
  return g_test_run();
}
