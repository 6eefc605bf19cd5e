#include "ir/load/load.h"
#include "tests/support/support.h"

typedef struct {
  const char *path, *code, *words;
} Case;

static const Case cases[] = {
    {"fixtures/logs/consumer-outside.log", "attach/not-a-consumer", "`gap`, a consumer of `half`"},
    {"fixtures/logs/joined-mismatch.txt", "tensorize/dtype", "uint8"},
    {"fixtures/logs/script-in-prose.txt", "compute/nested-reduction", "`mean`"},
    {"fixtures/logs/output-attached.txt", "attach/output-not-root", "`y` is an output"},
};

static void assert_diagnosis(const Case *test, const char *text) {
  g_autoptr(LsTimeline) timeline = ls_load_text("log", text, -1, NULL, NULL);
  const LsDiag *error = ls_test_first_error(timeline);
  g_assert_cmpstr(error->code->name, ==, test->code);
  if (!strstr(error->message, test->words))
    g_error("`%s` is not in: %s", test->words, error->message);
}

static void test_diagnosis(const void *data) {
  static const char *const line_breaks[] = {"\n", "\r\n", "\x1b[0m\n"};
  const Case *test = data;
  g_autofree char *text = NULL;
  g_assert_true(g_file_get_contents(ls_test_path(test->path), &text, NULL, NULL));
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (gsize i = 0; i < G_N_ELEMENTS(line_breaks); i++) {
    g_autofree char *variant = g_strjoinv(line_breaks[i], lines);
    assert_diagnosis(test, variant);
  }
}

static void test_prefixed_lines(void) {
  static const char *const prefixes[] = {"\nE       ", "\n> ", "\n2025-01-02T03:04:05.678Z "};
  g_autofree char *text = NULL;
  g_assert_true(g_file_get_contents(ls_test_path(cases[0].path), &text, NULL, NULL));
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++) {
    g_autofree char *joined = g_strjoinv(prefixes[i], lines);
    g_autofree char *variant = g_strconcat(prefixes[i], joined, NULL);
    assert_diagnosis(&cases[0], variant);
  }
}

static void test_prose_is_kept(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/logs/script-in-prose.txt");
  g_assert_nonnull(strstr(timeline->source->text, "\n# Thanks (in advance)."));
}

static void test_script_that_quotes_an_error(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load("# ScheduleError: it was refused\nx = (\n");
  g_assert_true(ls_diag_is(ls_test_first_error(timeline), "input/syntax"));
}

static void test_unknown_error_is_quoted(void) {
  assert_diagnosis(&(Case){.code = "input/logged-error", .words = "out of memory"},
                   "Traceback (most recent call last):\nTVMError: out of memory\n");
}

static void test_argument_in_the_message(void) {
  assert_diagnosis(&(Case){.code = "schedule/unknown-block", .words = "`totl`"},
                   "ScheduleError: An error occurred in the schedule primitive 'get-block'.\n"
                   "The IR with diagnostic is:\n@T.prim_func\ndef main(a: T.Buffer((1,))):\n"
                   "    with T.block(\"total\"):\n        a[0] = a[0]\n"
                   "Error message: Cannot find a block with the name: totl\n");
}

static void test_lost_layout(void) {
  static const char *const changes[][2] = {{"^ ++", ""}, {"\\n", "\n\n"}};
  g_autofree char *text = NULL;
  g_assert_true(g_file_get_contents(ls_test_path(cases[0].path), &text, NULL, NULL));
  for (gsize i = 0; i < G_N_ELEMENTS(changes); i++) {
    g_autoptr(GRegex) regex = g_regex_new(changes[i][0], G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *variant = g_regex_replace_literal(regex, text, -1, 0, changes[i][1], 0, NULL);
    assert_diagnosis(&cases[0], variant);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *path = g_strconcat("/logs/", cases[i].code, NULL);
    g_test_add_data_func(path, &cases[i], test_diagnosis);
  }
  g_test_add_func("/logs/prefixed-lines", test_prefixed_lines);
  g_test_add_func("/logs/argument-in-the-message", test_argument_in_the_message);
  g_test_add_func("/logs/lost-layout", test_lost_layout);
  g_test_add_func("/logs/prose-is-kept", test_prose_is_kept);
  g_test_add_func("/logs/script-that-quotes-an-error", test_script_that_quotes_an_error);
  g_test_add_func("/logs/unknown-error-is-quoted", test_unknown_error_is_quoted);
  return g_test_run();
}
