/* Verdicts and fixes for the workspaces of migrated SYCL code. */
#include "ir/core/edit.h"
#include "ir/load/sycl/sycl.h"
#include "tests/support/support.h"

#include <string.h>

/* `F(` and `B(` in a case stand for calls with (descriptor, source, result[, workspace]), and `AF(`
 * for the async forward. They are written out, so that only the cases about macros have any. */
static char *spell_out(const char *text) {
  static const char *const rules[][2] = {
      {"\\bAF\\(([^,]+), ([^,]+), ", "e.async_pooling_forward(\\1, 1.f, in, \\2, 0.f, out, "},
      {"\\bF\\(([^,]+), ([^,]+), ", "e.pooling_forward(\\1, 1.f, in, \\2, 0.f, out, "},
      {"\\bB\\(([^,]+), ([^,]+), ([^,)]+)",
       "e.pooling_backward(\\1, 1.f, out, \\3, out, dy, in, \\2, 0.f, in, dx"},
  };
  char *result = g_strdup(text);
  for (gsize i = 0; i < G_N_ELEMENTS(rules); i++) {
    g_autoptr(GRegex) regex = g_regex_new(rules[i][0], 0, 0, NULL);
    g_autofree char *before = result;
    result = g_regex_replace(regex, before, -1, 0, rules[i][1], 0, NULL);
  }
  return result;
}

static LsTimeline *load(const char *text) {
  LsTimeline *timeline = ls_timeline_new("test.cpp");
  ls_load_sycl(timeline, ls_source_new(timeline->arena, "test.cpp", text, strlen(text)), NULL);
  return timeline;
}

typedef struct {
  const char *name;
  const char *before, *body;
  const char *verdict; /* "hazard: words of the message", "undecidable: ...", or "" */
  gboolean has_fix;
} Case;

#define SIDE "sycl::queue side(dev, sycl::property::queue::in_order{}); "

static const Case cases[] = {
    {"pairs-in-turn", "", "F(p, x, y); B(p, x, y); F(q, x, z); B(q, x, z); B(q, x, z);", "", FALSE},
    {"offsets", "", "F(p, x, y); F(q, x + 8, z); B(p, x, y); B(q, &x[8], z);", "", FALSE},
    {"allocation", "",
     "auto *w = (float *)sycl::malloc_device(64, *e.get_queue());"
     "F(p, x, y); F(q, w, z); B(p, x, y);",
     "", FALSE},
    {"recomputed", "", "F(p, x, y); F(p, x, z); B(p, x, y);", "", FALSE},
    {"average", "",
     "p.set(dnnl::algorithm::pooling_avg_include_padding, 2);"
     "F(p, x, y); F(q, x, z); B(p, x, y);",
     "", FALSE},
    {"harmless-calls", "",
     "F(p, x, y); if (n > 1) printf(\"%d\", n); std::cout << n << std::endl;"
     "e.activation_forward(a, 1.f, out, y, 0.f, out, z); DPCT_CHECK_ERROR(B(p, x, y));",
     "", FALSE},
    {"one-condition", "", "if (n) F(p, x, y); if (n) { B(p, x, y); }", "", FALSE},
    {"objects-in-loop", "",
     "std::vector<dnnl::memory> w(n);"
     "for (int i = 0; i < n; i++) F(p, x, y + i * 8, &w[i]);"
     "for (int i = 0; i < n; i++) B(p, x, y + i * 8, &w.at(i));",
     "", FALSE},
    {"pair-in-thread", "", "std::thread t([&] { F(p, x, y); B(p, x, y); }); F(q, x, z); t.join();",
     "", FALSE},
    {"queue-wait", "",
     SIDE "auto *home = e.get_queue(); AF(p, x, y); home->wait();"
          "e.set_queue(&side); B(p, x, y);",
     "", FALSE},
    {"barrier", "",
     SIDE "auto done = AF(p, x, y); side.ext_oneapi_submit_barrier({done});"
          "e.set_queue(&side); B(p, x, y);",
     "", FALSE},
    {"disabled", "", "F(p, x, y);\n#if 0\nF(q, x, z);\n#endif\nB(p, x, y);", "", FALSE},

    {"overwritten", "", "F(p, x, y); F(q, x, z); B(q, x, z); B(p, x, y);",
     "hazard: gets the workspace of", TRUE},
    {"by-lrn", "", "F(p, x, y); other.lrn_forward(norm, 1.f, in, x, 0.f, in, z); B(p, x, y);",
     "hazard: `lrn_forward`", TRUE},
    {"new-contents", "",
     "F(p, x, y); e.get_queue()->memcpy(x, dy, 64).wait(); F(p, x, z); B(p, x, y);",
     "hazard: gets the workspace of", TRUE},
    {"descriptor-reset", "", "F(p, x, y); p.set(m, 5); F(p, x, z); p.set(m, 2); B(p, x, y);",
     "hazard: gets the workspace of", TRUE},
    {"moved-pointer", "", "F(p, x, y); x += 4; B(p, x, y);", "hazard: looks for its workspace",
     TRUE},
    {"shared-object", "",
     "dnnl::memory w; F(p, x, y, &w); F(q, x, z, &w); B(q, x, z, &w); B(p, x, y, &w);",
     "hazard: gets the workspace of", TRUE},
    {"unfilled-object", "", "dnnl::memory w; F(p, x, y); B(p, x, y, &w);", "hazard: reads `w`",
     TRUE},
    {"alpha-zero", "",
     "float none = 0.0f; e.pooling_forward(p, none, in, x, 0.f, out, y); B(p, x, y);",
     "hazard: alpha is 0", FALSE},
    {"in-a-loop", "", "F(p, x, y); for (int i = 0; i < n; ++i) { B(p, x, y); F(q, x, z); }",
     "hazard: gets the workspace of", TRUE},
    {"async-task", "",
     "auto job = std::async(std::launch::async, [=]() mutable { F(p, x, y); });"
     "job.get(); B(p, x, y);",
     "hazard: another thread", TRUE},
    {"thread-function", "void back(engine_ext &e, desc &p, float *x, float *y) { B(p, x, y); }\n",
     "F(p, x, y); std::thread(back, std::ref(e), std::ref(p), x, y).join();",
     "hazard: another thread", TRUE},
    {"macro", "#define POOL(d, r) F(d, x, r)\n", "POOL(p, y); POOL(q, z); B(p, x, y);",
     "hazard: gets the workspace of", TRUE},
    {"methods",
     "struct Layer { desc d; float *src, *dst;\n"
     " void up(engine_ext &e, float *v) { src = v; F(d, v, dst); }\n"
     " void down(engine_ext &e) { B(d, src, dst); } };\n",
     "Layer a, b; a.up(e, x); b.up(e, x); a.down(e);", "hazard: gets the workspace of", TRUE},
    {"out-of-order", "",
     "sycl::queue any(dev); e.set_queue(&any); sycl::event done = AF(p, x, y); B(p, x, y);",
     "hazard: may start before", TRUE},
    {"thread-and-queue", "",
     SIDE "AF(p, x, y); e.set_queue(&side); std::thread t([&] { B(p, x, y); });",
     "hazard: another thread", TRUE},

    {"may-alias", "", "F(p, x, y); F(q, dy, z); B(p, x, y);", "undecidable: one address", TRUE},
    {"may-differ", "", "F(p, x, y); B(p, x + n, y);", "undecidable: may not be", TRUE},
    {"assigned-name", "void up(engine_ext &e, desc &d, float *v, float *r) { F(d, v, r); }\n",
     "float *late; late = load(); up(e, p, late, y); B(p, x, y);", "undecidable: under `late`",
     TRUE},
    {"callback", "", "F(p, x, y); hooks[0](); B(p, x, y);", "undecidable: another forward", TRUE},
    {"method-elsewhere", "", "F(p, x, y); model->step(); B(p, x, y);", "undecidable: `step`", TRUE},
    {"object-escapes", "", "dnnl::memory w; F(p, x, y, &w); keep(w); B(p, x, y, &w);",
     "undecidable: `keep`", TRUE},
    {"branch", "", "F(p, x, y); if (n > 3) F(q, x, z); B(p, x, y);",
     "undecidable: on some branches", TRUE},
    {"late-iteration", "",
     "for (int i = 0; i < 1000; i++) { F(p, x, y); if (i == 500) F(q, x, z); B(p, x, y); }",
     "undecidable: on some branches", TRUE},
    {"forward-elsewhere", "", "B(p, x, y);", "undecidable: runs no forward", FALSE},
    {"switch", "", "F(p, x, y); switch (n) { case 1: F(q, x, z); break; } B(p, x, y);",
     "undecidable: `switch`", FALSE},
    {"conditional-code", "", "F(p, x, y);\n#ifdef WIDE\nF(q, x, z);\n#endif\nB(p, x, y);",
     "undecidable: `#if`", FALSE},
    {"never-reached", "", "try { F(p, x, y); } catch (...) { B(p, x, y); }",
     "undecidable: cannot follow", FALSE},
};

static void test_case(const void *data) {
  const Case *test = data;
  g_autofree char *short_text = g_strdup_printf(
      "%svoid run(engine_ext &e, float *x, float *y, float *z, float *dy, float *dx, int n) {\n"
      "  dpct::dnnl::pooling_desc p, q;\n"
      "  p.set(m, 2); q.set(m, 3);\n"
      "  %s\n"
      "}\n",
      test->before, test->body);
  g_autofree char *text = spell_out(short_text);
  g_autoptr(LsTimeline) timeline = load(text);
  LS_EACH (diag, timeline->diagnostics)
    g_test_message("%s: %s", diag->code->name, diag->message);
  g_assert_cmpint(timeline->diagnostics.len, ==, *test->verdict != '\0');
  if (!*test->verdict)
    return;

  const LsDiag *diag = timeline->diagnostics.items[0];
  g_auto(GStrv) verdict = g_strsplit(test->verdict, ": ", 2);
  g_assert_cmpstr(diag->code->name + strlen("workspace/"), ==, verdict[0]);
  g_assert_nonnull(strstr(diag->message, verdict[1]));
  g_assert_cmpint(diag->fixes.len, ==, test->has_fix);
  g_assert_cmpint(timeline->steps.len, ==, 1 + test->has_fix);
  if (!test->has_fix)
    return;
  const char *mended =
      ls_edits_apply(timeline->arena, timeline->source, diag->fixes.items[0].edits);
  g_test_message("%s", mended);
  g_autoptr(LsTimeline) again = load(mended);
  g_assert_cmpint(again->diagnostics.len, ==, 0);
}

static void test_pasted_listing(void) {
  g_autoptr(LsTimeline) timeline =
      load("Here's what I got:\n"
           " 7void norm(dpct::dnnl::engine_ext h, float *v, float *r) {\n"
           " 8  ...\n"
           " 9  h.async_lrn_forward(d, a, s, v, b, s, r);\n"
           "10  ...\n"
           "11  /* DPCT1097:3: a warning */\n"
           "12  h.async_lrn_backward(d, a, s, r, s, dr, s, v, b, s, dv);\n"
           "13}\n");
  g_assert_cmpint(timeline->diagnostics.len, ==, 1);
  g_assert_nonnull(strstr(timeline->diagnostics.items[0]->message, "the gap on line 5"));
  g_assert_cmpstr(ls_timeline_snapshot(timeline, 1)->edited->text, ==,
                  "Here's what I got:\n"
                  " 7void norm(dpct::dnnl::engine_ext h, float *v, float *r) {\n"
                  " 8  ...\n"
                  " 9  dnnl::memory workspace;\n"
                  "    h.async_lrn_forward(d, a, s, v, b, s, r, &workspace);\n"
                  "10  ...\n"
                  "11  h.async_lrn_backward(d, a, s, r, s, dr, s, v, b, s, dv, &workspace);\n"
                  "13}\n");
}

static char *read_fixture(void) {
  char *text;
  g_assert_true(
      g_file_get_contents(ls_test_path("fixtures/workspace/two_branches.cpp"), &text, NULL, NULL));
  return text;
}

static void test_fix_command(void) {
  LsTestRun fixed = ls_test_loopscope(NULL, "fix", "fixtures/workspace/two_branches.cpp", NULL);
  g_assert_cmpint(fixed.status, ==, 0);
  g_assert_nonnull(strstr(fixed.out, "  dnnl::memory workspace;\n  engine.pooling_forward(by2"));
  g_assert_cmpint(ls_test_loopscope(fixed.out, "check", "-", NULL).status, ==, 0);
}

static void test_graph(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/workspace/two_branches.cpp");
  g_assert_cmpint(ls_timeline_last_shown_step(timeline), ==, 0);
  g_assert_cmpstr(ls_timeline_snapshot(timeline, 0)->text, ==,
                  "pyramid_step:\n"
                  "  forward 1 = pooling_forward(line=14, source=image)\n"
                  "  forward 2 = pooling_forward(line=15, source=image)\n"
                  "  backward 1 = pooling_backward(line=17, source=image)\n"
                  "      gets forward 2, by image\n"
                  "  backward 2 = pooling_backward(line=19, source=image)\n"
                  "      gets forward 2, by image  # wrong workspace\n"
                  "      meant forward 1\n");
}

/* Pieces are cut out of the fixture and stray tokens put in. Reading must end, in a graph. */
static void test_damaged_files(void) {
  static const char *const strays[] = {
      "(",
      ")",
      "{",
      "}",
      "[",
      "]",
      "<",
      ";",
      ",",
      "...",
      "\"",
      "/*",
      "\n#if X\n",
      "\n#define by2 by2(\n",
      " if ",
      " else ",
      " do ",
      " for (",
      " while (1) ",
      " switch ",
      "[&]",
      "::",
      "->",
      " ? ",
      " using x = ",
      " std::thread t(",
      " pyramid_step(); ",
      " = ",
      " new ",
      " return ",
      " try ",
  };
  g_autofree char *fixture = read_fixture();
  g_autoptr(GRand) random = g_rand_new_with_seed(9);
  for (int round = 0; round < (g_test_thorough() ? 20000 : 300); round++) {
    g_autoptr(GString) text = g_string_new(fixture);
    for (int n = g_rand_int_range(random, 1, 8); n > 0; n--) {
      int at = g_rand_int_range(random, 0, text->len);
      int length = g_rand_int_range(random, 0, 12);
      g_string_erase(text, at, MIN(length, (int)text->len - at));
      g_string_insert(text, at, strays[g_rand_int_range(random, 0, G_N_ELEMENTS(strays))]);
    }
    g_autoptr(LsTimeline) timeline = load(text->str);
    g_assert_nonnull(ls_timeline_snapshot(timeline, 0)->graph);
  }
}

static void test_endless_macros(void) {
  g_autoptr(GString) text = g_string_new("#define M0 x\n");
  for (int i = 1; i < 40; i++)
    g_string_append_printf(text, "#define M%d M%d M%d\n", i, i - 1, i - 1);
  g_autoptr(LsTimeline) timeline = load(g_string_append(text, "M39")->str);
  g_assert_true(ls_diag_is(timeline->diagnostics.items[0], "input/too-large"));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *name = g_strconcat("/load/sycl/", cases[i].name, NULL);
    g_test_add_data_func(name, &cases[i], test_case);
  }
  g_test_add_func("/load/sycl/pasted-listing", test_pasted_listing);
  g_test_add_func("/load/sycl/fix-command", test_fix_command);
  g_test_add_func("/load/sycl/graph", test_graph);
  g_test_add_func("/load/sycl/damaged-files", test_damaged_files);
  g_test_add_func("/load/sycl/endless-macros", test_endless_macros);
  return g_test_run();
}
