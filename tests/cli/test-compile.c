/* `loopscope compile`: its document, and the effect of each control point. */
#include "tests/support/support.h"

#include <cJSON.h>
#include <signal.h>

#define PGO "--autofuse_enable_pgo=true;"
#define TRADEOFF "--att_enable_multicore_ub_tradeoff=true;"

/* Each test works in an empty folder, which is its TMPDIR too. */
typedef struct {
  LsArena *arena;
  const char *folder, *machine;
} Desk;

static void set_up(Desk *desk, G_GNUC_UNUSED const void *data) {
  *desk = (Desk){ls_arena_new(), ls_test_folder(), ls_test_path("fixtures/machines/small.json")};
  g_setenv("TMPDIR", desk->folder, TRUE);
  g_unsetenv("AUTOFUSE_DFX_FLAGS");
  g_unsetenv("AUTOFUSE_FLAGS");
  g_unsetenv("CC");
}

static void tear_down(Desk *desk, G_GNUC_UNUSED const void *data) {
  ls_arena_free(desk->arena);
}

/* A fixture's text, at another shape unless that is NULL. */
static const char *model(const Desk *desk, const char *name, const char *shape) {
  char *text = NULL;
  g_assert_true(g_file_get_contents(
      ls_test_path(ls_format(desk->arena, "fixtures/compile/%s.py", name)), &text, NULL, NULL));
  ls_arena_adopt(desk->arena, text, g_free);
  g_autoptr(GRegex) line = g_regex_new("(?<=\nrows, columns = ).*", 0, 0, NULL);
  return shape ? ls_arena_adopt(desk->arena,
                                g_regex_replace_literal(line, text, -1, 0, shape, 0, NULL), g_free)
               : text;
}

static const cJSON *parse(const Desk *desk, LsTestRun run) {
  g_assert_cmpint(run.status, ==, 0);
  cJSON *document = cJSON_Parse(run.out);
  g_assert_nonnull(document);
  return ls_arena_adopt(desk->arena, document, (GDestroyNotify)cJSON_Delete);
}

static const cJSON *compile(const Desk *desk, const char *script, const char *flags) {
  LsStrings arguments =
      LS_LIST_OF(LsStrings, "compile", "-", "--json", "--machine", desk->machine, "--flags", flags);
  return parse(
      desk, ls_test_loopscope_in(desk->folder, script, ls_list_slice(arguments, 0, flags ? 7 : 5)));
}

/* @path is as in "kernels.0.name". NULL if there is no such value. */
static const cJSON *at(const cJSON *json, const char *path) {
  g_auto(GStrv) keys = g_strsplit(path, ".", -1);
  for (char **key = keys; *key; key++)
    json = cJSON_IsArray(json) ? cJSON_GetArrayItem(json, (int)g_ascii_strtoll(*key, NULL, 10))
                               : cJSON_GetObjectItemCaseSensitive(json, *key);
  return json;
}

static double number(const cJSON *json, const char *path) {
  g_assert_true(cJSON_IsNumber(at(json, path)));
  return at(json, path)->valuedouble;
}

static const char *text(const Desk *desk, const cJSON *json, const char *path) {
  g_assert_nonnull(at(json, path));
  return ls_arena_adopt(desk->arena, cJSON_PrintUnformatted(at(json, path)), cJSON_free);
}

static const char *listing(const Desk *desk, const char *relative) {
  g_autoptr(GDir) dir =
      g_dir_open(ls_format(desk->arena, "%s/%s", desk->folder, relative), 0, NULL);
  g_assert_nonnull(dir);
  LsStrings names = {0};
  for (const char *name; (name = g_dir_read_name(dir));) {
    int position = 0;
    while (position < names.len && strcmp(names.items[position], name) < 0)
      position++;
    ls_list_insert(desk->arena, &names, position, ls_strdup(desk->arena, name));
  }
  return ls_strings_join(desk->arena, names, " ");
}

static void write_file(const Desk *desk, const char *name, const char *contents) {
  g_assert_true(
      g_file_set_contents(ls_format(desk->arena, "%s/%s", desk->folder, name), contents, -1, NULL));
}

static void test_document(Desk *desk, G_GNUC_UNUSED const void *data) {
  const cJSON *json = compile(desk, model(desk, "softmax", "12, 40"), NULL);
  g_assert_cmpstr(text(desk, json, "flags"), ==,
                  "{\"autofuse_att_algorithm\":\"AxesReorder\",\"att_accuracy_level\":1,"
                  "\"att_enable_multicore_ub_tradeoff\":false,\"att_ub_threshold\":20,"
                  "\"att_corenum_threshold\":40,\"att_profiling\":false,\"disable_lifting\":false,"
                  "\"skip_node_names_cfg\":null,\"autofuse_enable_pgo\":false,"
                  "\"autofuse_pgo_algo\":\"core_select\",\"autofuse_pgo_step_max\":16,"
                  "\"autofuse_pgo_topn\":5,\"codegen_compile_debug\":false,\"debug_dir\":\".\"}");
  g_assert_cmpfloat(number(json, "format"), ==, 1);
  g_assert_cmpstr(text(desk, json, "kernels.0.name"), ==, "\"fused_0\"");
  g_assert_cmpstr(text(desk, json, "kernels.0.operators"), ==,
                  "[\"peak\",\"power\",\"total\",\"Y\"]");
  g_assert_true(cJSON_IsFalse(at(json, "kernels.0.lifted")));
  g_assert_cmpfloat(number(json, "kernels.0.tiles.i"), <=, 12);
  g_assert_cmpfloat(number(json, "kernels.0.tiles.j"), ==, 40);
  g_assert_cmpfloat(number(json, "kernels.0.cores"), <=, 8);
  g_assert_cmpfloat(number(json, "kernels.0.buffer_bytes"), >=, 40 * 4);
  g_assert_cmpfloat(number(json, "kernels.0.modelled_cycles"), <,
                    number(json, "kernels.0.modelled_cycles_unfused"));
  g_assert_null(at(json, "kernels.0.measured_seconds"));
  g_assert_null(at(json, "kernels.0.solver_seconds"));
  g_assert_cmpstr(text(desk, json, "decisions.0.outcome"), ==, "\"fused\"");
  g_assert_cmpstr(text(desk, json, "diagnostics"), ==, "[]");
  g_assert_cmpstr(listing(desk, "."), ==, "");
}

static void test_text_and_graph(Desk *desk, G_GNUC_UNUSED const void *data) {
  const char *script = model(desk, "decisions", NULL);
  LsTestRun run =
      ls_test_loopscope(script, "compile", "-", "--machine", desk->machine, "--verify", NULL);
  g_assert_cmpint(run.status, ==, 0);
  g_assert_nonnull(
      strstr(run.out, "  refused  product -> high       `product` is a matrix product"));
  g_assert_nonnull(strstr(run.out, "  fused    high and low          both read `product`"));
  g_assert_nonnull(strstr(run.out, "Against the input: `proved`"));

  const char *path = ls_format(desk->arena, "%s/graph.dot", desk->folder);
  g_assert_cmpint(ls_test_loopscope(script, "graph", "-", "--compile", "-o", path, NULL).status, ==,
                  0);
  g_autofree char *dot = NULL;
  g_assert_true(g_file_get_contents(path, &dot, NULL, NULL));
  g_assert_true(strstr(dot, "fused_0") && strstr(dot, "Max") && strstr(dot, "fused with `high`"));
}

static void test_where_flags_come_from(Desk *desk, G_GNUC_UNUSED const void *data) {
  const char *script = model(desk, "softmax", "12, 40");
  g_setenv("AUTOFUSE_DFX_FLAGS", "--att_accuracy_level=0;--att_profiling=yes", TRUE);
  const cJSON *json = compile(desk, script, NULL);
  g_assert_cmpfloat(number(json, "flags.att_accuracy_level"), ==, 0);
  g_assert_true(cJSON_IsFalse(at(json, "flags.att_profiling")));
  g_assert_cmpstr(text(desk, json, "diagnostics.0.code"), ==, "\"flags/invalid-value\"");
  json = compile(desk, script, "--att_ub_threshold=90");
  g_assert_cmpfloat(number(json, "flags.att_accuracy_level"), ==, 1);
  g_assert_cmpstr(text(desk, json, "diagnostics.0.code"), ==, "\"flags/no-effect\"");
  g_assert_cmpfloat(number(json, "kernels.0.buffer_bytes"), <, 0.5 * 16384);
}

static void test_algorithm_accuracy_and_profiling(Desk *desk, G_GNUC_UNUSED const void *data) {
  const char *script = model(desk, "chain", "256, 192");
  const cJSON *usual = compile(desk, script, "--att_profiling=true");
  const cJSON *rough = compile(desk, script, "--att_profiling=true;--att_accuracy_level=0");
  const cJSON *best =
      compile(desk, script, "--att_profiling=true;--autofuse_att_algorithm=HighPerf");
  g_assert_cmpfloat(number(usual, "kernels.0.solver_seconds"), >, 0);
  g_assert_cmpfloat(number(rough, "kernels.0.candidates_tried"), <,
                    number(usual, "kernels.0.candidates_tried"));
  g_assert_cmpfloat(number(best, "kernels.0.candidates_tried"), >,
                    number(usual, "kernels.0.candidates_tried"));
  g_assert_cmpfloat(number(best, "kernels.0.modelled_cycles"), <=,
                    number(usual, "kernels.0.modelled_cycles"));
  g_assert_nonnull(strstr(text(desk, best, "kernels.0.explanation"), "HighPerf"));
}

static void test_thresholds(Desk *desk, G_GNUC_UNUSED const void *data) {
  const char *script = model(desk, "softmax", "16, 8");
  const cJSON *free_pick = compile(desk, script, "");
  const cJSON *busy =
      compile(desk, script, TRADEOFF "--att_ub_threshold=0;--att_corenum_threshold=100");
  g_assert_cmpfloat(number(free_pick, "kernels.0.cores"), <, 8);
  g_assert_cmpfloat(number(busy, "kernels.0.cores"), ==, 8);

  /* All 16 rows are far less than the buffer, so they are the most that can be reached. */
  const cJSON *full =
      compile(desk, script, TRADEOFF "--att_ub_threshold=100;--att_corenum_threshold=0");
  g_assert_cmpfloat(number(free_pick, "kernels.0.tiles.i"), <, 16);
  g_assert_cmpfloat(number(full, "kernels.0.tiles.i"), ==, 16);
}

static void test_lifting(Desk *desk, G_GNUC_UNUSED const void *data) {
  /* Fused, a core takes a whole row, so six of the eight stay idle. */
  const char *script = model(desk, "softmax", "2, 6000");
  const cJSON *lifted = compile(desk, script, "");
  g_assert_cmpint(cJSON_GetArraySize(at(lifted, "kernels")), >, 1);
  g_assert_true(cJSON_IsTrue(at(lifted, "kernels.0.lifted")));
  g_assert_cmpstr(text(desk, lifted, "kernels.0.name"), ==, "\"peak\"");
  g_assert_cmpstr(text(desk, lifted, "decisions.0.outcome"), ==, "\"lifted\"");
  const cJSON *kept = compile(desk, script, "--disable_lifting=true");
  g_assert_cmpint(cJSON_GetArraySize(at(kept, "kernels")), ==, 1);
  g_assert_true(cJSON_IsFalse(at(kept, "kernels.0.lifted")));
}

static void test_skipping(Desk *desk, G_GNUC_UNUSED const void *data) {
  const char *script = model(desk, "softmax", "12, 40");
  write_file(desk, "skip.ini", "[ByNodeType]\nMax\n");
  const cJSON *json = compile(desk, script, "--skip_node_names_cfg=skip.ini");
  g_assert_cmpstr(text(desk, json, "kernels.0.operators"), ==, "[\"peak\"]");
  g_assert_cmpstr(text(desk, json, "kernels.1.operators"), ==, "[\"power\",\"total\",\"Y\"]");
  write_file(desk, "skip.ini", "Max\n");
  json = compile(desk, script, "--skip_node_names_cfg=skip.ini");
  g_assert_cmpint(cJSON_GetArraySize(at(json, "kernels")), ==, 1);
  g_assert_cmpstr(text(desk, json, "diagnostics.0.severity"), ==, "\"warning\"");
}

static double count_timed(const Desk *desk, const char *flags) {
  const cJSON *json = compile(desk, model(desk, "half-sum", "8, 1"), flags);
  g_assert_cmpfloat(number(json, "kernels.0.measured_seconds"), >, 0);
  g_assert_cmpstr(listing(desk, "."), ==, "");
  return number(json, "kernels.0.candidates_timed");
}

static void test_pgo(Desk *desk, G_GNUC_UNUSED const void *data) {
  g_assert_cmpfloat(count_timed(desk, PGO "--autofuse_pgo_topn=2"), ==, 2);
  g_setenv("AUTOFUSE_FLAGS", "--enable_autofuse=true;--autofuse_enable_pgo=true", TRUE);
  double by_cores = count_timed(desk, "--autofuse_pgo_topn=0");
  double coarse = count_timed(
      desk, "--autofuse_pgo_topn=0;--autofuse_pgo_algo=pruning;--autofuse_pgo_step_max=1024");
  double fine = count_timed(
      desk, "--autofuse_pgo_topn=0;--autofuse_pgo_algo=pruning;--autofuse_pgo_step_max=2");
  g_assert_cmpfloat(by_cores, >, 2);
  g_assert_cmpfloat(fine, >, coarse);
}

static void test_pgo_without_a_compiler(Desk *desk, G_GNUC_UNUSED const void *data) {
  g_setenv("CC", "no-such-compiler", TRUE);
  const cJSON *json = compile(desk, model(desk, "softmax", "12, 40"), PGO);
  g_assert_null(at(json, "kernels.0.measured_seconds"));
  g_assert_cmpstr(text(desk, json, "diagnostics.1.code"), ==, "\"compile/not-measured\"");
}

static void test_interrupt(Desk *desk, G_GNUC_UNUSED const void *data) {
  g_autoptr(GSubprocess) process = ls_test_start_loopscope(
      desk->folder,
      LS_LIST_OF(LsStrings, "compile", ls_test_path("fixtures/compile/chain.py"), "--flags",
                 PGO
                 "--autofuse_pgo_algo=pruning;--autofuse_pgo_step_max=2;--autofuse_pgo_topn=0"));
  g_autoptr(GDataInputStream) log = g_data_input_stream_new(g_subprocess_get_stderr_pipe(process));
  g_autofree char *progress = g_data_input_stream_read_line(log, NULL, NULL, NULL);
  g_assert_cmpstr(progress, ==, "timing the candidates of fused_0: 0%");
  g_subprocess_send_signal(process, SIGINT);
  g_assert_true(g_subprocess_wait(process, NULL, NULL));
  g_assert_cmpint(g_subprocess_get_term_sig(process), ==, SIGINT);
  g_assert_cmpstr(listing(desk, "."), ==, "");
}

static const char *shell(const Desk *desk, const char *folder, const char *command) {
  char *out = NULL;
  int status = 0;
  g_assert_true(g_spawn_sync(ls_format(desk->arena, "%s/%s", desk->folder, folder),
                             (char *[]){"sh", "-c", (char *)command, NULL}, NULL,
                             G_SPAWN_SEARCH_PATH, NULL, NULL, &out, NULL, &status, NULL));
  g_assert_cmpint(status, ==, 0);
  return ls_arena_adopt(desk->arena, out, g_free);
}

static void test_debug_files(Desk *desk, G_GNUC_UNUSED const void *data) {
  const cJSON *json =
      compile(desk, model(desk, "softmax", "te.var('n'), te.var('m')"),
              "--disable_lifting=true;--codegen_compile_debug=true;--debug_dir=new/place");
  const char *meta = cJSON_GetStringValue(at(json, "kernel_meta"));
  g_assert_true(g_str_has_prefix(meta, "kernel_meta_"));
  g_assert_cmpstr(listing(desk, meta), ==,
                  "CMakeLists.txt fused_0_kernel.c fused_0_tiling.c libkernels.so program.c");

  /* Equal inputs share out evenly, at a shape that nothing was solved for. */
  write_file(desk, "main.c",
             "#include <stdint.h>\n#include <stdio.h>\n"
             "void fused_0_launch(void *, void *, int64_t, int64_t);\n"
             "float x[301 * 50], y[301 * 50];\n"
             "int main(void) {\n"
             "  fused_0_launch(x, y, 301, 50);\n"
             "  printf(\"%g %g\", y[0], y[301 * 50 - 1]);\n"
             "}\n");
  g_assert_cmpstr(shell(desk, meta, "cc ../main.c -L. -lkernels && LD_LIBRARY_PATH=. ./a.out"), ==,
                  "0.02 0.02");
  g_assert_cmpstr(shell(desk, meta,
                        "(cmake -B out && cmake --build out) >/dev/null && cc ../main.c -Lout "
                        "-lkernels && LD_LIBRARY_PATH=out ./a.out"),
                  ==, "0.02 0.02");

  const cJSON *reopened =
      parse(desk, ls_test_loopscope_in(desk->folder, NULL,
                                       LS_LIST_OF(LsStrings, "steps",
                                                  "new/place/autofuse_compile_debug", "--json")));
  int last = cJSON_GetArraySize(at(reopened, "steps")) - 1;
  g_assert_cmpint(last, ==, number(json, "kernels.0.step"));
  g_assert_cmpstr(text(desk, reopened, "steps.1.title"), ==, "\"fuse into 1 kernel\"");
  g_assert_cmpstr(text(desk, reopened, ls_format(desk->arena, "steps.%d.kind", last)), ==,
                  "\"loops\"");
  g_assert_cmpfloat(number(reopened, "steps.4.parent"), ==, number(reopened, "steps.5.parent"));
}

static void test_kept_stages_still_open(Desk *desk, G_GNUC_UNUSED const void *data) {
  const cJSON *json = parse(desk, ls_test_loopscope(NULL, "steps", "fixtures/compile/stages-1",
                                                    "--verify", "--json", NULL));
  g_assert_cmpint(cJSON_GetArraySize(at(json, "steps")), ==, 8);
  g_assert_cmpstr(text(desk, json, "steps.7.verdict"), ==, "\"proved\"");
  g_assert_cmpfloat(number(json, "steps.6.parent"), ==, 3);
}

static void test_bad_usage(Desk *desk, G_GNUC_UNUSED const void *data) {
  static const char *const cases[][3] = {
      {"--machine", "ascend910", "ascend910"},
      {"--size", "rows=4", "the program has no size `rows`"},
      {"--size", "n=0", "the size `n` must be at least 1"},
      {"--step", "9", "has no step 9"},
      {"-o", "/", "loopscope: "},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    LsTestRun run = ls_test_loopscope(model(desk, "half-sum", "te.var('n'), 8"), "compile", "-",
                                      cases[i][0], cases[i][1], NULL);
    g_assert_cmpint(run.status, ==, 2);
    g_assert_cmpstr(run.out, ==, "");
    g_assert_nonnull(strstr(run.err, cases[i][2]));
  }
  LsTestRun run = ls_test_loopscope("x = (", "compile", "-", "--json", NULL);
  g_assert_cmpint(run.status, ==, 1);
  g_assert_true(strstr(run.out, "\"kernels\"") && strstr(run.out, "input/syntax"));
}

static void test_output_spares_the_input(Desk *desk, G_GNUC_UNUSED const void *data) {
  const char *script = model(desk, "softmax", "12, 40");
  const char *path = ls_format(desk->arena, "%s/model.py", desk->folder);
  const char *same = ls_format(desk->arena, "%s/./model.py", desk->folder);
  g_assert_true(g_file_set_contents(path, script, -1, NULL));
  LsStrings commands = LS_LIST_OF(LsStrings, "compile", "report");
  LS_EACH (command, commands) {
    LsTestRun run = ls_test_loopscope("", command, path, "-o", same, NULL);
    g_assert_cmpint(run.status, ==, 2);
    g_assert_nonnull(strstr(run.err, "would replace its own input"));
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_assert_cmpstr(text, ==, script);
  }
}

int main(int argc, char **argv) {
  static const struct {
    const char *path;
    void (*run)(Desk *, const void *);
  } tests[] = {
      {"/cli/compile/document", test_document},
      {"/cli/compile/text-and-graph", test_text_and_graph},
      {"/cli/compile/flag-sources", test_where_flags_come_from},
      {"/cli/compile/solver", test_algorithm_accuracy_and_profiling},
      {"/cli/compile/thresholds", test_thresholds},
      {"/cli/compile/lifting", test_lifting},
      {"/cli/compile/skipping", test_skipping},
      {"/cli/compile/pgo", test_pgo},
      {"/cli/compile/pgo-without-a-compiler", test_pgo_without_a_compiler},
      {"/cli/compile/interrupt", test_interrupt},
      {"/cli/compile/debug-files", test_debug_files},
      {"/cli/compile/kept-stages", test_kept_stages_still_open},
      {"/cli/compile/bad-usage", test_bad_usage},
      {"/cli/compile/output-spares-the-input", test_output_spares_the_input},
  };
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(tests); i++)
    g_test_add(tests[i].path, Desk, NULL, set_up, tests[i].run, tear_down);
  return g_test_run();
}
