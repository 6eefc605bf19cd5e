#include "ir/compile/script-flags.h"
#include "ir/compile/skip-list.h"
#include "tests/support/support.h"

/* As in "invalid-value no-effect". */
static const char *codes_of(LsArena *arena, LsDiags diags) {
  LsStrings codes = {0};
  LS_EACH (diag, diags) {
    g_assert_cmpint(diag->severity, !=, LS_SEVERITY_ERROR);
    ls_list_push(arena, &codes, strchr(diag->code->name, '/') + 1);
  }
  return ls_strings_join(arena, codes, " ");
}

static void test_parsing(void) {
  static const struct {
    const char *text, *read_as, *codes;
  } cases[] = {
      {"", "", ""},
      {";;--att_accuracy_level=1;", "", ""},
      {"--disable_lifting=true;--autofuse_att_algorithm=HighPerf",
       "--autofuse_att_algorithm=HighPerf;--disable_lifting=true", ""},
      {"--att_accuracy_level=0;--att_accuracy_level=1", "", ""},
      {"att_profiling=true", "--att_profiling=true", ""},
      {"--codegen_compile_debug=true --debug_dir='a b;c'",
       "--codegen_compile_debug=true;--debug_dir=\"a b;c\"", ""},

      {"--att_accuracy_level=2", "", "invalid-value"},
      {"--att_profiling=true;--att_profiling=True", "", "invalid-value"},
      {"--autofuse_att_algorithm=highperf", "", "invalid-value"},
      {"--disable_lifting;--att_profiling=", "", "invalid-value invalid-value"},
      {"--att_enable_multicore_ub_tradeoff=true;--att_ub_threshold=101;--att_corenum_threshold=4x",
       "--att_enable_multicore_ub_tradeoff=true", "invalid-value invalid-value"},
      {"--autofuse_pgo_topn=-1", "", "invalid-value no-effect"},
      {"--autofuse_pgo_step_max=12", "", "invalid-value no-effect"},

      {"--att_ub_threshold=50", "--att_ub_threshold=50", "no-effect"},
      {"--debug_dir=out", "--debug_dir=out", "no-effect"},
      {"--autofuse_pgo_algo=pruning;--autofuse_pgo_step_max=4",
       "--autofuse_pgo_algo=pruning;--autofuse_pgo_step_max=4", "no-effect no-effect"},
      {"--autofuse_enable_pgo=true;--autofuse_pgo_step_max=4",
       "--autofuse_enable_pgo=true;--autofuse_pgo_step_max=4", "cann-spelling no-effect"},

      {"--disable_lift=true;--force_tiling_case=2;=;--", "", "unknown unknown unknown unknown"},

      {"--att_profiling=true --disable_lifting=true", "--att_profiling=true;--disable_lifting=true",
       "cann-spelling"},
      {"--att_accuracy_level=0; --att_profiling=true",
       "--att_accuracy_level=0;--att_profiling=true", "cann-spelling"},
      {"--att_profiling = true", "--att_profiling=true", "cann-spelling"},
      {"disable_lifting=true", "--disable_lifting=true", "cann-spelling"},
      {"-att_profiling=true", "--att_profiling=true", "cann-spelling"},
      {"--skip_node_names_cfg=a=b.ini", "--skip_node_names_cfg=a=b.ini", "cann-spelling"},
  };
  g_autoptr(LsArena) arena = ls_arena_new();
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_test_message("%s", cases[i].text);
    LsDiags diags = {0};
    LsFlags flags = ls_flags_parse(arena, "test", cases[i].text, &diags);
    g_assert_cmpstr(ls_flags_to_string(arena, &flags), ==, cases[i].read_as);
    g_assert_cmpstr(codes_of(arena, diags), ==, cases[i].codes);
    LsFlags again = ls_flags_parse(arena, "test", cases[i].read_as, &diags);
    g_assert_cmpstr(ls_flags_to_string(arena, &again), ==, cases[i].read_as);
  }
}

static void test_messages_point_at_the_item(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsDiags diags = {0};
  ls_flags_parse(arena, "test",
                 "--att_profiling=true;--disable_liftin=true;--autofuse_pgo_step_max=8", &diags);
  g_assert_cmpstr(ls_span_text(arena, diags.items[0]->span), ==, "--disable_liftin=true");
  g_assert_cmpstr(diags.items[0]->notes.items[0], ==, "did you mean `disable_lifting`?");
  g_assert_cmpstr(diags.items[1]->message, ==,
                  "`autofuse_pgo_step_max` has no effect without "
                  "`--autofuse_enable_pgo=true;--autofuse_pgo_algo=pruning`");
}

static void test_skip_file(void) {
  static const struct {
    const char *text, *skipped, *codes;
  } cases[] = {
      {"[ByNodeName]\npower\n\n# Y\n", "power", ""},
      {"[ByNodeType]\r\n  Max \r\nDiv\r\n", "peak Y", ""},
      {"[ ByNodeType ]\nReduceSum\n[ByNodeName]\npeak\n[ByNodeType]\nExp", "peak power total", ""},
      {"[ByNodeName] peak Y [ByNodeType] Sum", "peak total Y", "cann-spelling"},
      {"[ByNodeName]\nExp\ntotal\n", "total", "no-such-operator"},
      {"power\n[ByNodeName]\npeak\n", "", "invalid-value"},
      {"[ByNodeName]\npeak\n[bynodetype]\nExp\n", "", "invalid-value"},
      {"[ByNodeName\npeak\n", "", "invalid-value"},
      {"# nothing\n", "", "invalid-value"},
      {"", "", "invalid-value"},
      {NULL, "", "invalid-value"},
  };
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/compile/softmax.py");
  LsArena *arena = timeline->arena;
  LsOperators operators =
      ls_operators_of(arena, ls_module_entry(ls_test_result(timeline))).operators;
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    LsFlags flags = ls_flags_default();
    const char *path = ls_format(arena, "%s/%d.ini", ls_test_folder(), (int)i);
    flags.values[LS_FLAG_SKIP_NODES].path = path;
    g_assert_true(!cases[i].text || g_file_set_contents(path, cases[i].text, -1, NULL));
    LsDiags diags = {0};
    const char *const *reasons = ls_skip_list_apply(arena, &flags, operators, &diags);
    LsStrings skipped = {0};
    LS_EACH (op, operators)
      if (reasons[op->index])
        ls_list_push(arena, &skipped, op->name);
    g_test_message("%s", cases[i].text ? cases[i].text : "no file");
    g_assert_cmpstr(ls_strings_join(arena, skipped, " "), ==, cases[i].skipped);
    g_assert_cmpstr(codes_of(arena, diags), ==, cases[i].codes);
  }
}

static void test_script_sets_flags_but_no_effects(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load(
      "import os\n"
      "os.environ['AUTOFUSE_DFX_FLAGS'] = '--disable_lifting=true;--codegen_compile_debug=true'\n"
      "A = te.placeholder((4,), name='A')\n"
      "f = te.create_prim_func([A, te.compute((4,), lambda i: A[i] + 1, name='B')])\n");
  g_assert_true(ls_script_sets_flags(timeline));
  LsFlags flags = ls_script_flags(timeline);
  g_assert_cmpstr(ls_flags_to_string(timeline->arena, &flags), ==, "--disable_lifting=true");
  const LsDiag *warning = ls_list_last(timeline->diagnostics);
  g_assert_true(ls_diag_is(warning, "flags/no-effect"));
  g_assert_true(warning->span.source == timeline->source);
  g_assert_cmpstr(ls_span_text(timeline->arena, warning->span), ==, "--codegen_compile_debug=true");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/compile/flags/parsing", test_parsing);
  g_test_add_func("/compile/flags/messages", test_messages_point_at_the_item);
  g_test_add_func("/compile/flags/skip-file", test_skip_file);
  g_test_add_func("/compile/flags/script", test_script_sets_flags_but_no_effects);
  return g_test_run();
}
