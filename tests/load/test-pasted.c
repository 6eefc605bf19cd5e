/* Text that was saved, logged or posted reads the same as the clean file. */
#include "ir/load/load.h"
#include "ir/timeline/changes.h"
#include "tests/support/support.h"

typedef enum {
  TVMSCRIPT = 1 << 0,
  BRACED = 1 << 1,
  GRAPH = 1 << 2,
  AMBIGUOUS = 1 << 3, /* TVMScript whose names do not show where each loop ends */
  ANY = TVMSCRIPT | BRACED | GRAPH | AMBIGUOUS,
} Family;

static const struct {
  const char *path;
  Family family;
} samples[] = {
    {"fixtures/dumps/recording-1/00001_split_i_None_4_.py", TVMSCRIPT},
    {"fixtures/dumps/tvmscript/0_first.py", TVMSCRIPT},
    {"fixtures/dumps/tvmscript/2_tilelang.py", AMBIGUOUS},
    {"fixtures/dumps/relax/1_LegalizeOps.py", TVMSCRIPT},
    {"fixtures/schedules/matmul.py", TVMSCRIPT},
    {"fixtures/stages/sharpen.py", TVMSCRIPT},
    {"fixtures/dumps/printers/1_halide.txt", BRACED},
    {"fixtures/dumps/printers/10_blocks.txt", BRACED},
    {"fixtures/dumps/autofuse/ascgraph_00000_norm_BeforeAutoSchedule_0.txt", GRAPH},
    {"fixtures/dumps/autofuse/ascgraph_00002_norm_B1Y0_AfterDoTiling_0.txt", GRAPH},
    {"fixtures/dumps/autofuse/ge_proto_00000_PreRunBegin.txt", GRAPH},
};

typedef struct {
  const char *name;
  Family applies;
  const char *pattern, *replacement, *head, *tail;
} Variant;

static const Variant variants[] = {
    {"crlf", ANY, "\\n", "\r\n", "\xEF\xBB\xBF", ""},
    {"tabs", ANY, "\\G    |^    ", "\t", "", ""},
    {"curly-quotes", ANY, "\"([^\"\\n]++)\"(?!\")", "“\\1”", "", ""},
    {"hard-spaces", ANY, "\\G |^ ", "\xc2\xa0", "", ""},
    {"colours", ANY, "^(.++)$", "\x1b[38;5;28m\\1\x1b[0m\x1b[K", "", ""},
    {"timestamps", ANY, "^(?=.|\\n)", "2031-05-06 07:08:09,123 - build - INFO - ", "", ""},
    {"ranks", ANY, "^(?=.|\\n)", "[rank0]: ", "", ""},
    {"quotation", ANY, "^(?=.|\\n)", "> ", "", ""},
    {"margin", ANY, "^(?=.)", "    ", "", ""},
    {"fence", ANY, "\\A", "", "```python\n", "\n```\n"},
    {"post", ANY, "\\A", "", "Hi all, here’s what I have (so far):\n\n```\n",
     "\n```\n\nAny idea why it is slow? Thanks: Kim\n"},
    {"bare-post", ANY, "\\A", "", "Hello,\nthis is what I get.\n\n", "\n\nIs that right?\n"},
    {"no-indentation", TVMSCRIPT | BRACED, "^ ++", "", "So I tried this:\n\n", "\n"},
};

static void assert_same(const LsTimeline *clean, const LsTimeline *varied, const char *text) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsStrings funcs = {0};
  const LsDiag *error = ls_test_first_error(varied);
  if (error || varied->steps.len != clean->steps.len ||
      ls_snapshots_differ(arena, ls_timeline_snapshot(clean, clean->steps.len - 1),
                          ls_timeline_snapshot(varied, clean->steps.len - 1), &funcs))
    g_test_fail_printf("%s reads differently (%s) from:\n%.300s", clean->name,
                       error ? error->message : "no error", text);
}

static void test_variant(const void *data) {
  const Variant *variant = data;
  g_autoptr(GRegex) regex = g_regex_new(variant->pattern, G_REGEX_MULTILINE, 0, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(samples) && !g_test_failed(); i++) {
    if (!(samples[i].family & variant->applies))
      continue;
    g_autoptr(LsTimeline) clean = ls_test_load_file(samples[i].path);
    g_autofree char *body =
        g_regex_replace(regex, clean->source->text, -1, 0, variant->replacement, 0, NULL);
    g_autofree char *text = g_strconcat(variant->head, body, variant->tail, NULL);
    g_autoptr(LsTimeline) varied = ls_load_text("pasted", text, -1, NULL, NULL);
    assert_same(clean, varied, text);
  }
}

static void test_guesses_are_reported(void) {
  g_autoptr(LsTimeline) timeline = ls_load_text(
      "post",
      "My kernel:\n\ndef double(n):\nA = te.placeholder((n,), name=\"A\")\n"
      "return A, te.compute((n,), lambda i: A[i] * 2, name=\"B\")\nA, B = double(8)\n"
      "s = te.create_schedule(B.op)\nx = and so on\ns[B].split(B.op.axis[0], factor=4)\n",
      -1, NULL, NULL);
  g_assert_cmpint(timeline->steps.len, ==, 2);
  g_assert_cmpint(ls_timeline_count(timeline, LS_SEVERITY_WARNING), ==, 2);
  g_assert_cmpint(ls_span_position(timeline->diagnostics.items[0]->span).line, ==, 8);
}

/* A slip in a script is no prose, and a docstring may hold anything. */
static void test_scripts_stay_strict(void) {
  g_autoptr(LsTimeline) slip = ls_test_load("A = te.placeholder((8,))\nthen split the loop\n");
  g_assert_true(ls_diag_is(ls_test_first_error(slip), "input/syntax"));
  g_autoptr(LsTimeline) quoting = ls_test_load("'''\n```\n“quoted”\n```\n'''\n");
  g_assert_nonnull(strstr(quoting->source->text, "```\n“quoted”"));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(variants); i++) {
    g_autofree char *path = g_strconcat("/pasted/", variants[i].name, NULL);
    g_test_add_data_func(path, &variants[i], test_variant);
  }
  g_test_add_func("/pasted/guesses-are-reported", test_guesses_are_reported);
  g_test_add_func("/pasted/scripts-stay-strict", test_scripts_stay_strict);
  return g_test_run();
}
