/* From a script to its timeline, and from a timeline to its trace and back. */
#include "ir/core/equal.h"
#include "ir/load/load.h"
#include "ir/text/objects.h"
#include "ir/text/print.h"
#include "ir/timeline/trace.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>
#include <string.h>

/* Lines 2 to 12 of a test's script. */
#define PROGRAM                                                                                    \
  "@T.prim_func\n"                                                                                 \
  "def f(X: T.Buffer((8, 12)), Z: T.Buffer((8, 12))):\n"                                           \
  "  Y = T.alloc_buffer((8, 12))\n"                                                                \
  "  for i, j in T.grid(8, 12):\n"                                                                 \
  "    with T.block('Y'):\n"                                                                       \
  "      vi, vj = T.axis.remap('SS', [i, j])\n"                                                    \
  "      Y[vi, vj] = X[vi, vj] * 2\n"                                                              \
  "  for i, j in T.grid(8, 12):\n"                                                                 \
  "    with T.block('Z'):\n"                                                                       \
  "      vi, vj = T.axis.remap('SS', [i, j])\n"                                                    \
  "      Z[vi, vj] = Y[vi, vj] + 1\n"

/* Line 13. */
#define SCHEDULE PROGRAM "sch = tir.Schedule(f); i, j = sch.get_loops('Z')\n"

/* "ok 14 <0" for each step after the first: its status, line and parent; then each diagnostic. */
static char *outline(const LsTimeline *timeline) {
  GString *text = g_string_new("");
  for (int i = 1; i < timeline->steps.len; i++) {
    const LsStep *step = timeline->steps.items[i];
    g_string_append_printf(text, "%s %d <%d; ", ls_step_status_name(step->status),
                           ls_span_position(step->span).line, step->parent);
  }
  LS_EACH (diag, timeline->diagnostics)
    g_string_append_printf(text, "%s %s %d; ", ls_severity_name(diag->severity), diag->code->name,
                           ls_span_position(diag->span).line);
  return g_strchomp(g_string_free(text, FALSE));
}

static void test_timelines(void) {
  static const struct {
    const char *script, *outline;
  } cases[] = {
      {PROGRAM, ""},
      {SCHEDULE "tvm.build(sch.mod, target='llvm')\n", ""},
      {SCHEDULE "tvm.build(sch.mod, target='cuda')\n", "error attach/unbound 14;"},
      {SCHEDULE "sch.bind(i, 'blockIdx.x')\ntvm.compile(sch.mod, tvm.target.Target('cuda'))\n",
       "ok 14 <0; error attach/unbound 15;"},
      {SCHEDULE "sch.bind(i, 'blockIdx.x')\nsch.compute_at('Y', i)\ntvm.compile(sch.mod, 'cuda')\n",
       "ok 14 <0; ok 15 <1;"},
      {SCHEDULE "tvm.compile(sch.mod, 'cuda')\n", ""},
      {"x = 1\n", "error input/no-program 1;"},
      {SCHEDULE "def tile(l):\n  return sch.split(l, [None, 2])\nfor l in i, j: tile(l)\n",
       "ok 15 <0; ok 15 <1;"},
      {SCHEDULE "if sch.get(j).extent % 4 == 0 and sch.get(sch.get_block('Y')).name_hint == 'Y':\n "
                " sch.vectorize(j)\n",
       "ok 15 <0;"},
      {SCHEDULE "sch.unroll(i)\nother = sch.copy()\nsch.unroll(j)\nother.vectorize(j)\n",
       "ok 14 <0; ok 16 <1; ok 17 <1;"},
      {SCHEDULE "sch.unroll(i)\ntir.Schedule(sch.mod).compute_inline('Y')\ntir.Schedule(f).compute_"
                "inline('Y')\n",
       "ok 14 <0; ok 15 <1; ok 16 <0;"},
      {SCHEDULE "sch.fuse(i, j)\na, b = sch.split(i, [2, 4])\nsch.reorder(b, a)\nfor l in "
                "sch.get_loops('Z'): sch.unroll(l)\nmissing\n",
       "ok 14 <0; failed 15 <1; skipped 16 <2; skipped 17 <3; error schedule/stale-handle 15;"},
      {SCHEDULE "try: sch.get_block('W')\nexcept tvm.TVMError: sch.unroll(i)\n", "ok 15 <0;"},
      {SCHEDULE
       "try: sch.split(i, [None, 2], 1, 1, 1)\nexcept tir.ScheduleError: pass\nsch.unroll(i)\n",
       "failed 14 <0; ok 16 <0; note schedule/bad-argument 14;"},
      {SCHEDULE "try: sch.get_block('W')\nexcept KeyError: pass\n",
       "failed 14 <0; error schedule/unknown-block 14;"},
      {SCHEDULE "try: sch.unroll(1)\nexcept Exception: raise\n",
       "failed 14 <0; error schedule/bad-argument 14;"},
      {SCHEDULE "sch.unroll(i)\na, b, c = sch.get_loops('Y')\n",
       "ok 14 <0; error input/exception 15;"},
      {SCHEDULE "sch.transform_block_layout('Y', lambda a: (a,))\n",
       "failed 14 <0; error schedule/bad-argument 14;"},
      {SCHEDULE "import numpy\nsch.unroll(i)\nassert numpy.allclose(tvm.build(sch.mod)(1), 2)\n",
       "ok 15 <0;"},
      {SCHEDULE "import numpy\nsch.split(i, [None,\n  numpy.pick()])\n",
       "error input/unsupported 15;"},
      {SCHEDULE "if tvm.cuda().exist:\n  sch.unroll(i)\n", "error input/unsupported 15;"},
      {SCHEDULE "import rules\nrules.tile(sch)\n", "warning input/unseen-change 15;"},
      {SCHEDULE "sch.split(i, [None, 2**63])\n", "error input/too-large 14;"},
      {PROGRAM "def apply_trace(sch):\n  sch.compute_inline(block=sch.get_block(name='Y'))\n",
       "ok 14 <0;"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(LsTimeline) timeline = ls_test_load(cases[i].script);
    g_autofree char *actual = outline(timeline);
    g_assert_cmpstr(actual, ==, cases[i].outline);
  }
}

static void test_encodings(void) {
  static const char script[] = "from tvm import tir  # größer\n" SCHEDULE "sch.unroll(i)\n";
  static const struct {
    const char *mark, *line_end, *indent, *encoding;
  } cases[] = {
      {"\xEF\xBB\xBF", "\r\n", "  ", "UTF-8"},
      {"", "\r", "\t", "UTF-8"},
      {"\033[1;32m", "\033[0m\n", "  ", "UTF-8"},
      {"", "\n", "  ", "ISO-8859-1"},
      {"\xEF\xBB\xBF", "\r\n", "\t", "UTF-16LE"},
      {"\xEF\xBB\xBF", "\n", "  ", "UTF-16BE"},
      {"", "\n", "  ", "UTF-16LE"},
  };
  g_autoptr(LsTimeline) plain = ls_load_text("plain.py", script, -1, NULL, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GString) text = g_string_new(script);
    g_string_replace(text, "\n", cases[i].line_end, 0);
    g_string_replace(text, "  ", cases[i].indent, 0);
    g_string_prepend(text, cases[i].mark);
    gsize length;
    g_autofree char *bytes =
        g_convert(text->str, -1, cases[i].encoding, "UTF-8", NULL, &length, NULL);
    g_autoptr(LsTimeline) timeline = ls_load_text("saved.py", bytes, length, NULL, NULL);
    g_assert_true(ls_module_equal(ls_test_result(timeline), ls_test_result(plain)));
    g_assert_cmpint(ls_span_position(timeline->steps.items[1]->span).line, ==, 14);
    g_assert_nonnull(strstr(timeline->source->text, "größer"));
  }
}

static void test_inputs_that_do_not_open(void) {
  g_autoptr(GError) missing = NULL;
  g_autoptr(GError) empty = NULL;
  g_autoptr(GError) binary = NULL;
  g_assert_null(ls_load_path(ls_test_path("no-such-file.py"), NULL, &missing));
  g_assert_error(missing, LS_LOAD_ERROR, LS_LOAD_ERROR_UNREADABLE);
  g_assert_null(ls_load_text("blank.py", "\xEF\xBB\xBF \n", -1, NULL, &empty));
  g_assert_error(empty, LS_LOAD_ERROR, LS_LOAD_ERROR_EMPTY);
  g_assert_null(ls_load_text("a.out", "\177ELF\2\1\1\0\0", 9, NULL, &binary));
  g_assert_error(binary, LS_LOAD_ERROR, LS_LOAD_ERROR_BINARY);
}

static LsTimeline *apply_trace(const char *trace) {
  g_autofree char *path = NULL;
  g_close(g_file_open_tmp("trace-XXXXXX", &path, NULL), NULL);
  g_assert_true(g_file_set_contents(path, trace, -1, NULL));
  LsTimeline *timeline =
      ls_load_text("program.py", PROGRAM, -1, &(LsLoadOptions){.trace_path = path}, NULL);
  g_unlink(path);
  return timeline;
}

static void test_traces(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(LsTimeline) timeline =
      ls_test_load(SCHEDULE "factors = sch.sample_perfect_tile(j, 2, decision=[3, 4])\n"
                            "sch.reorder(sch.split(j, factors)[0], i)\n"
                            "sch.annotate(i, 'stages', [1, 'two'])\n"
                            "sch.set_scope('Y', 'Y', 'shared')\n"
                            "sch.reindex('Y', 'X')\n"
                            "sch.enter_postproc()\n");
  const LsInstruction *trace = ls_list_last(timeline->steps)->trace;
  const char *python = ls_trace_python(arena, trace, LS_DIALECT_TIR);
  const char *json = ls_trace_json(arena, trace, LS_DIALECT_TIRX);
  ls_test_assert_golden("tests/load/golden/trace.txt", python);
  ls_test_assert_golden("tests/load/golden/trace.json", json);

  const char *forms[] = {python, json, ls_format(arena, "[0, [%s, [0.5], null, null]]", json)};
  for (gsize i = 0; i < G_N_ELEMENTS(forms); i++) {
    g_autoptr(LsTimeline) replayed = apply_trace(forms[i]);
    const LsInstruction *again = ls_list_last(replayed->steps)->trace;
    g_assert_true(ls_module_equal(ls_test_result(replayed), ls_test_result(timeline)));
    g_assert_cmpstr(ls_trace_python(arena, again, LS_DIALECT_TIR), ==, python);
  }
}

static void test_faulty_traces(void) {
#define GET_Y "[\"GetBlock\", [], [\"Y\", \"main\"], [\"b0\"]],\n"
  static const struct {
    const char *trace, *outline;
  } cases[] = {
      {"[[" GET_Y "[\"ComputeInline\", [\"b0\"], [], []]], []]", "ok 2 <0;"},
      {"[[" GET_Y "[\"ComputeInline\", [\"b9\"], [], []]], []]", "error input/bad-trace 2;"},
      {"[[" GET_Y "[\"GetLoops\", [\"b0\"], [], [\"l1\"]]], []]", "error input/bad-trace 2;"},
      {"[[" GET_Y "[\"Levitate\", [], [], []]], []]", "error input/bad-trace 2;"},
      {"[[" GET_Y "[\"Unroll\", [\"b0\"], [], []],\n[\"Unroll\", [], [], []]], []]",
       "failed 2 <0; skipped 3 <1; error schedule/bad-argument 2;"},
      {"[[" GET_Y "[\"Unroll\"", "error input/syntax 2;"},
      {"b0 = sch.get_block('Y')\nsch.compute_inline(b0)\n", "ok 2 <0;"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(LsTimeline) timeline = apply_trace(cases[i].trace);
    g_autofree char *actual = outline(timeline);
    g_assert_cmpstr(actual, ==, cases[i].outline);
  }
}

static void test_index_maps_in_json(void) {
  static const char *const layouts[] = {
      "{'root': 1, 'nodes': [{'type_key': ''},"
      "{'type_key': 'tir.IndexMap', 'attrs': {'initial_indices': '2', 'final_indices': '3'}},"
      "{'type_key': 'Array', 'data': [4]}, {'type_key': 'Array', 'data': [6, 4]},"
      "{'type_key': 'tir.Var', 'attrs': {'dtype': 'int64', 'name': '5'}},"
      "{'type_key': 'runtime.String', 'repr_str': 'row'},"
      "{'type_key': 'tir.FloorMod', 'attrs': {'a': '4', 'b': '7'}},"
      "{'type_key': 'IntImm', 'attrs': {'dtype': 'int64', 'value': '16'}}]}",
      "{'root_index': 6, 'nodes': [{'type': 'ffi.String', 'data': 'row'},"
      "{'type': 'tirx.Var', 'data': {'dtype': 'int64', 'name': 0}},"
      "{'type': 'ir.IntImm', 'data': {'dtype': 'int64', 'value': 16}},"
      "{'type': 'tirx.FloorMod', 'data': {'a': 1, 'b': 2}},"
      "{'type': 'ffi.Array', 'data': [1]}, {'type': 'ffi.Array', 'data': [3, 1]},"
      "{'type': 'tirx.IndexMap', 'data': {'initial_indices': 4, 'final_indices': 5}}]}",
  };
  for (gsize i = 0; i < G_N_ELEMENTS(layouts); i++) {
    g_autoptr(LsArena) arena = ls_arena_new();
    char *text = g_strdelimit((char *)ls_strdup(arena, layouts[i]), "'", '"');
    const LsIndexMap *map = ls_index_map_from_json(arena, text);
    g_assert_nonnull(map);
    g_assert_cmpstr(ls_print_expr(arena, map->results.items[0]), ==, "row % 16");
    g_assert_true(map->results.items[1] == map->vars.items[0]);
    g_assert_cmpint(map->vars.items[0]->type.bits, ==, 64);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/scripts/timelines", test_timelines);
  g_test_add_func("/scripts/encodings", test_encodings);
  g_test_add_func("/scripts/inputs-that-do-not-open", test_inputs_that_do_not_open);
  g_test_add_func("/traces/round-trip", test_traces);
  g_test_add_func("/traces/faulty", test_faulty_traces);
  g_test_add_func("/traces/index-maps", test_index_maps_in_json);
  return g_test_run();
}
