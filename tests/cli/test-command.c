/* The built `loopscope`, run as a user would. */
#include "tests/support/support.h"

#include <cJSON.h>
#include <glib/gstdio.h>
#include <string.h>

#define MATMUL "fixtures/schedules/matmul.py"
#define BLUR "fixtures/schedules/blur.py"
#define REFUSED "fixtures/schedules/attach-output.py"

static void assert_contains(const char *text, const char *part) {
  if (!strstr(text, part))
    g_test_fail_printf("`%s` is not in:\n%s", part, text);
}

typedef struct {
  const char *name; /* of the file in golden/ */
  int status;
  const char *args[6];
} GoldenCase;

static const GoldenCase golden_cases[] = {
    {"steps", 1, {"steps", REFUSED}},
    {"show", 0, {"show", MATMUL}},
    {"show-tirx", 0, {"show", "fixtures/schedules/ragged-rows.py", "--dialect", "tirx"}},
    {"diff", 0, {"diff", MATMUL}},
    {"diff-softmax", 0, {"diff", "fixtures/schedules/softmax.py"}},
    {"diff-side-by-side", 0, {"diff", BLUR, "--step=4", "-y", "--width=120"}},
    {"diff-json", 0, {"diff", MATMUL, "--step=3", "--json"}},
    {"no-display", 0, {BLUR, "--step=1"}},
};

static void test_golden(const void *data) {
  const GoldenCase *test = data;
  const char *const *args = test->args;
  LsTestRun run = ls_test_loopscope(NULL, args[0], args[1], args[2], args[3], args[4], NULL);
  g_autofree char *path = g_strdup_printf("tests/cli/golden/%s.txt", test->name);
  g_assert_cmpint(run.status, ==, test->status);
  ls_test_assert_golden(path, run.out);
}

static cJSON *parse(const char *text) {
  cJSON *document = cJSON_ParseWithOpts(text, NULL, TRUE);
  g_assert_nonnull(document);
  g_test_queue_destroy((GDestroyNotify)cJSON_Delete, document);
  return document;
}

static const cJSON *field(const cJSON *document, const char *list, int index, const char *key) {
  const cJSON *item = cJSON_GetArrayItem(cJSON_GetObjectItemCaseSensitive(document, list), index);
  const cJSON *value = cJSON_GetObjectItemCaseSensitive(item, key);
  g_assert_nonnull(value);
  return value;
}

static void test_refusal(void) {
  LsTestRun check = ls_test_loopscope(NULL, "check", REFUSED, NULL);
  g_assert_cmpint(check.status, ==, 1);
  assert_contains(check.out, "error[attach/output-not-root]: ");
  assert_contains(check.out, "  --> " REFUSED ":33:1\n");
  assert_contains(check.out, "   |     with T.block(\"out\"):\n   |                  ^^^^^ ");
  assert_contains(check.out, "= TVM reports: ");

  LsTestRun show = ls_test_loopscope(NULL, "show", REFUSED, "--step", "4", NULL);
  g_assert_cmpint(show.status, ==, 1);
  assert_contains(show.out, "for i_0, j_0, i_1, j_1, k in T.grid(2, 2, 8, 8, 40):");
  assert_contains(show.err, "error[attach/output-not-root]");
}

static void test_json(void) {
  LsTestRun run = ls_test_loopscope(NULL, "check", REFUSED, "--json", NULL);
  g_assert_cmpint(run.status, ==, 1);
  g_assert_cmpstr(run.out, ==, ls_test_loopscope(NULL, "steps", "--json", REFUSED, NULL).out);
  const cJSON *document = parse(run.out);
  g_assert_true(cJSON_IsNull(field(document, "steps", 0, "parent")));
  g_assert_true(cJSON_IsTrue(field(document, "steps", 1, "changed")));
  g_assert_cmpstr(field(document, "steps", 1, "kind")->valuestring, ==, "loops");
  g_assert_cmpstr(field(document, "steps", 4, "status")->valuestring, ==, "failed");
  g_assert_cmpstr(field(document, "steps", 5, "status")->valuestring, ==, "skipped");
  g_assert_cmpint(field(document, "diagnostics", 0, "step")->valueint, ==, 4);
  g_assert_cmpint(field(document, "diagnostics", 0, "line")->valueint, ==, 33);
  g_assert_cmpstr(field(document, "diagnostics", 0, "file")->valuestring, ==, REFUSED);
}

static void test_two_inputs(void) {
  g_autofree char *script = NULL;
  g_assert_true(g_file_get_contents(ls_test_path(MATMUL), &script, NULL, NULL));
  LsTestRun same = ls_test_loopscope(script, "diff", MATMUL, "-", NULL);
  g_assert_cmpint(same.status, ==, 0);
  assert_contains(same.out, "agree at every step");

  g_autoptr(GString) edited = g_string_new(script);
  g_assert_cmpuint(g_string_replace(edited, "[None, 16]", "[None, 32]", 0), ==, 1);
  LsTestRun other = ls_test_loopscope(edited->str, "diff", MATMUL, "-", NULL);
  g_assert_cmpint(other.status, ==, 0);
  assert_contains(other.out, "first part at step 2");
  assert_contains(other.out, "the extent of `j_1` goes from 16 to 32");
  const cJSON *document =
      parse(ls_test_loopscope(edited->str, "diff", MATMUL, "-", "--json", NULL).out);
  g_assert_cmpint(cJSON_GetObjectItemCaseSensitive(document, "first_difference")->valueint, ==, 2);
}

static void assert_cannot_open(const char *path, const char *code) {
  static const char *const commands[] = {"steps", "show", "diff", "check"};
  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
    LsTestRun run = ls_test_loopscope(NULL, commands[i], path, NULL);
    g_assert_cmpint(run.status, ==, 2);
    g_assert_cmpstr(run.out, ==, "");
    assert_contains(run.err, code);
    assert_contains(run.err, path);
  }
  LsTestRun run = ls_test_loopscope(NULL, "check", path, "--json", NULL);
  g_assert_cmpint(run.status, ==, 2);
  g_assert_cmpstr(field(parse(run.out), "diagnostics", 0, "code")->valuestring, ==, code);
}

static void test_cannot_open(void) {
  g_autofree char *folder = g_dir_make_tmp("loopscope-XXXXXX", NULL);
  g_autofree char *path = g_build_filename(folder, "input.py", NULL);
  assert_cannot_open(path, "input/unreadable");
  g_assert_true(g_file_set_contents(path, "", 0, NULL));
  assert_cannot_open(path, "input/empty");
  static const char elf[] = "\177ELF\2\1\1\0\0\0\0\0\0\0\0\0\3\0>\0\1\0\0\0";
  g_assert_true(g_file_set_contents(path, elf, sizeof elf, NULL));
  assert_cannot_open(path, "input/binary");
  g_assert_cmpint(g_remove(path), ==, 0);
  g_assert_cmpint(g_rmdir(folder), ==, 0);
}

static void test_syntax_error(void) {
  static const char *const commands[] = {"steps", "show", "diff"};
  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
    LsTestRun run =
        ls_test_loopscope("import tvm\nx = (1 +* 2) # \033[2J\n", commands[i], "-", NULL);
    g_assert_cmpint(run.status, ==, 1);
    assert_contains(run.err, "error[input/syntax]");
    assert_contains(run.err, " 2 | x = (1 +* 2) #");
    g_assert_null(strchr(run.err, '\033'));
  }
}

static void test_bad_usage(void) {
  static const struct {
    const char *args[4], *says;
  } cases[] = {
      {{"stpes", MATMUL}, "Did you mean `steps`?"},
      {{"show"}, "`show` needs PATH"},
      {{"show", MATMUL, BLUR}, "one argument too many"},
      {{"show", MATMUL, "--step=99"}, "has no step 99; its last is 8"},
      {{"diff", MATMUL, "--step=-1"}, "--step takes the number of a step"},
      {{"diff", MATMUL, "--from=99"}, "has no step 99"},
      {{"show", MATMUL, "--dialect=relay"}, "`tir` or `tirx`"},
      {{"steps", MATMUL, "--frobnicate"}, "--frobnicate"},
      {{"explain", "input/syntx"}, "Did you mean `input/syntax`?"},
      {{MATMUL, "--screenshot=out.png"}, "no screenshot can be taken"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    const char *const *args = cases[i].args;
    LsTestRun run = ls_test_loopscope(NULL, args[0], args[1], args[2], NULL);
    g_assert_cmpint(run.status, ==, 2);
    g_assert_cmpstr(run.out, ==, "");
    assert_contains(run.err, cases[i].says);
  }
}

static void test_help(void) {
  assert_contains(ls_test_loopscope(NULL, "--help", NULL).out, "  diff PATH [PATH]");
  assert_contains(ls_test_loopscope(NULL, "diff", "--help", NULL).out, "--side-by-side");
  g_assert_cmpstr(ls_test_loopscope(NULL, "--version", NULL).out, ==, "loopscope " LS_VERSION "\n");
}

static void test_explain(void) {
  const LsCode *code = ls_code_find("attach/output-not-root");
  LsTestRun run = ls_test_loopscope(NULL, "explain", code->name, NULL);
  g_assert_cmpint(run.status, ==, 0);
  assert_contains(run.out, code->why);
  assert_contains(run.out, code->advice);

  int count;
  const LsCode *codes = ls_codes(&count);
  const char *list = ls_test_loopscope(NULL, "explain", NULL).out;
  for (int i = 0; i < count; i++) {
    assert_contains(list, codes[i].name);
    g_assert_true(*codes[i].summary && *codes[i].why && *codes[i].advice && *codes[i].example);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(golden_cases); i++) {
    g_autofree char *path = g_strconcat("/command/golden/", golden_cases[i].name, NULL);
    g_test_add_data_func(path, &golden_cases[i], test_golden);
  }
  g_test_add_func("/command/refusal", test_refusal);
  g_test_add_func("/command/json", test_json);
  g_test_add_func("/command/two-inputs", test_two_inputs);
  g_test_add_func("/command/cannot-open", test_cannot_open);
  g_test_add_func("/command/syntax-error", test_syntax_error);
  g_test_add_func("/command/bad-usage", test_bad_usage);
  g_test_add_func("/command/help", test_help);
  g_test_add_func("/command/explain", test_explain);
  return g_test_run();
}
