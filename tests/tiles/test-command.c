/* `loopscope tiles`, and the studies, plots and sketches behind it. */
#include "ir/core/walk.h"
#include "render/tiles/colours.h"
#include "render/tiles/grids.h"
#include "render/tiles/plot.h"
#include "tests/support/support.h"

#include <cairo.h>
#include <glib/gstdio.h>
#include <string.h>

#define BLUR "fixtures/schedules/blur.py"
#define ASCEND "--machine", "ascend910b3"

#define assert_contains(text, part)                                                                \
  g_assert_cmpstr(strstr((text), (part)) ? (part) : (text), ==, (part))

static const LsTileStudy *study_of(LsArena *arena, LsTimeline *timeline) {
  ls_arena_adopt(arena, timeline, (GDestroyNotify)ls_timeline_unref);
  LsTileStudyOptions options = {.machine = ls_machine_open(arena, "ascend910b3", NULL)};
  return ls_tile_study_new(arena, timeline, timeline->steps.len - 1, options);
}

static int count_strokes(const LsSketch *sketch, LsStrokeKind kind, const char *text) {
  int count = 0;
  LS_EACH (stroke, sketch->strokes)
    count += stroke.kind == kind && (!text || g_str_equal(stroke.text, text));
  return count;
}

static void test_print(void) {
  LsTestRun run =
      ls_test_loopscope(NULL, "tiles", BLUR, ASCEND, "--factor", "y_1=5", "--tile", "20", NULL);
  g_assert_cmpint(run.status, ==, 0);
  assert_contains(run.out, "y_1 = 5, x_1 = 16, on ascend910b3\n");
  assert_contains(run.out, "Tile 20 of 21: y_0_x_0_fused = 19, on core 19\n"
                           "  reads  image[30:34, 16:34]\n"
                           "  writes rows[30:34, 16:32]\n"
                           "  writes smooth[30:32, 16:32]\n");
  run = ls_test_loopscope(NULL, "tiles", "fixtures/compile/softmax.py", "--compile", "--element",
                          "Y[3, 5]", NULL);
  assert_contains(run.out, "  needs  X[3, 0:");
  run = ls_test_loopscope(NULL, "tiles", BLUR, "--plot", NULL);
  assert_contains(run.out, "AxesReorder picks y_1 = ");
  assert_contains(run.out, "HighPerf picks y_1 = ");
}

static void test_refusals(void) {
  static const struct {
    const char *option, *value, *message;
  } cases[] = {
      {"--factor", "z=2", "no factor called `z`; it has y_1, x_1"},
      {"--factor", "y_1=33", "runs from 1 to 32"},
      {"--tile", "13", "they run from 1 to 12"},
      {"--loop", "k", "no loop called `k`"},
      {"--element", "smooth[32,0]", "is not an element of `smooth`"},
      {"--element", "smooth", "is written as in"},
      {"--size", "n=4", "has no symbolic size"},
      {"--function", "other", "no function called `other`"},
      {"-o", "tiles.dot", "ends in .svg, .png or .pdf"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    LsTestRun run = ls_test_loopscope(NULL, "tiles", BLUR, cases[i].option, cases[i].value, NULL);
    g_assert_cmpint(run.status, ==, 2);
    assert_contains(run.err, cases[i].message);
  }
}

static void test_files(void) {
  const char *folder = ls_test_folder();
  g_autofree char *png = g_build_filename(folder, "tiles.png", NULL);
  g_autofree char *svg = g_build_filename(folder, "plot.svg", NULL);
  g_assert_cmpint(ls_test_loopscope(NULL, "tiles", BLUR, "--dark", "-o", png, NULL).status, ==, 0);
  cairo_surface_t *picture = cairo_image_surface_create_from_png(png);
  g_assert_cmpint(cairo_image_surface_get_width(picture), ==, 1800);
  const guint32 *pixels = (const guint32 *)cairo_image_surface_get_data(picture);
  int n_halo = 0;
  for (int i = 0; i < 1800 * cairo_image_surface_get_height(picture); i++)
    n_halo += (pixels[i] & 0xffffff) == ls_tile_colours(TRUE).halo;
  g_assert_cmphex(pixels[0] & 0xffffff, ==, ls_palette(TRUE)->background);
  g_assert_cmpint(n_halo, >, 1000);
  cairo_surface_destroy(picture);

  g_assert_cmpint(ls_test_loopscope(NULL, "tiles", BLUR, "--plot", "-o", svg, NULL).status, ==, 0);
  g_autofree char *text = NULL;
  g_assert_true(g_file_get_contents(svg, &text, NULL, NULL));
  assert_contains(text, ">Modelled cycles</text>");
  assert_contains(text, "HighPerf picks");
  g_assert_null(strstr(text, "Measured"));
}

static void keep_text(GMarkupParseContext *context G_GNUC_UNUSED, const char *text, gsize length,
                      void *all, GError **error G_GNUC_UNUSED) {
  g_string_append_len(all, text, (gssize)length);
}

static void test_names_stay_text(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsTileStudy *study =
      study_of(arena, ls_test_load("A = te.placeholder((6,), name='<a>&\\x01')\n"
                                   "B = te.compute((6,), lambda i: A[i], name='B')\n"
                                   "s = te.create_schedule(B.op)\n"
                                   "s[B].split(B.op.axis[0], 4)\n"));
  const LsGrids *grids = ls_grids_new(arena, ls_tour_new(arena, study->func, NULL), 1, NULL);
  const LsSketch *sketch = ls_grids_sketch(arena, grids, NULL);
  g_assert_cmpint(count_strokes(sketch, LS_STROKE_TEXT, "writes [4:6]"), ==, 1);
  g_assert_cmpint(count_strokes(sketch, LS_STROKE_TEXT, "tail"), ==, 1);

  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(GMarkupParseContext) parser =
      g_markup_parse_context_new(&(GMarkupParser){.text = keep_text}, 0, text, NULL);
  g_assert_true(g_markup_parse_context_parse(parser, ls_sketch_to_svg(arena, sketch), -1, NULL));
  g_assert_true(g_markup_parse_context_end_parse(parser, NULL));
  assert_contains(text->str, "<a>& ");
}

static void test_plot(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsTileStudy *study =
      study_of(arena, ls_test_load("A = te.placeholder((24, 8192), name='A')\n"
                                   "B = te.compute(A.shape, lambda i, j: A[i, j] * 2, name='B')\n"
                                   "s = te.create_schedule(B.op)\n"
                                   "s[B].split(B.op.axis[0], 2)\n"));
  LsTileSurvey survey = *ls_tile_study_survey(arena, study, LS_SOLVE_DEFAULTS, NULL);
  g_assert_cmpint(survey.candidates.len, ==, 24);
  LsPlot plot =
      ls_plot_new(arena, study, &survey, (LsPlotOptions){.tried = survey.candidates.items});
  g_assert_cmpint(count_strokes(plot.sketch, LS_STROKE_TEXT, "does not fit"), ==, 1);
  g_assert_cmpint(count_strokes(plot.sketch, LS_STROKE_TEXT, "Measured time, this CPU"), ==, 0);
  double limit = 0;
  LS_EACH (stroke, plot.sketch->strokes)
    limit = stroke.kind == LS_STROKE_DASHES ? stroke.box.x : limit;
  LS_EACH (point, plot.points) {
    g_assert_cmpint(point.place.x > limit + 1, ==, point.candidate->cost.fit == LS_FIT_OVERFLOWS);
    g_assert_cmpint(ls_plot_candidate_at(&plot, point.place)->choice.tiles[0], ==,
                    point.candidate->choice.tiles[0]);
  }
  g_assert_cmpint(ls_plot_neighbour(&plot, 1, 0)->choice.tiles[0], ==, 2);
  g_assert_null(ls_plot_neighbour(&plot, -1, 0));

  LsTileCandidate timed = survey.candidates.items[1];
  timed.measured_seconds = 2e-5;
  survey.measured = LS_LIST_OF(LsTileCandidates, timed);
  plot = ls_plot_new(arena, study, &survey, (LsPlotOptions){0});
  g_assert_cmpint(count_strokes(plot.sketch, LS_STROKE_TEXT, "Measured time, this CPU"), ==, 1);
  g_assert_cmpint(count_strokes(plot.sketch, LS_STROKE_TEXT, "20 µs"), ==, 1);
  LS_EACH (point, plot.points)
    g_assert_true(!point.is_measured || point.candidate->choice.tiles[0] == 2);
}

static void test_trials(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsTileStudy *study = study_of(arena, ls_test_load_file(BLUR));
  LsTileTrial trial = ls_tile_study_try(arena, study, &(LsChoice){{2, 16}});
  g_assert_cmpint(trial.estimate.cost.cores, >, 12);
  LsStmts loops = ls_stmt_collect(arena, study->func->root, LS_STMT_LOOP);
  LS_EACH (loop, loops) {
    LsId there = ls_tile_study_counterpart(study->func, trial.program.func, loop->id);
    g_assert_cmpstr(ls_stmt_name(ls_stmt_find(trial.program.func->root, there)), ==,
                    ls_stmt_name(loop));
    g_assert_cmpuint(ls_tile_study_counterpart(trial.program.func, study->func, there), ==,
                     loop->id);
  }

  /* The second split is exact, so it has to cover whatever the first leaves inside. */
  study = study_of(
      arena, ls_test_load("A = te.placeholder((64,), name='A')\n"
                          "B = te.compute((64,), lambda i: A[i], name='B')\n"
                          "sch = tir.Schedule(te.create_prim_func([A, B]))\n"
                          "_, inner = sch.split(sch.get_loops(sch.get_block('B'))[0], [None, 8])\n"
                          "sch.split(inner, [2, 4])\n"));
  trial = ls_tile_study_try(arena, study, &(LsChoice){{16, 4}});
  assert_contains(trial.refusal, "line 6 would fail");
  g_assert_cmpint(trial.estimate.cost.fit, ==, LS_FIT_REFUSED);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/tiles/print", test_print);
  g_test_add_func("/tiles/refusals", test_refusals);
  g_test_add_func("/tiles/files", test_files);
  g_test_add_func("/tiles/names-stay-text", test_names_stay_text);
  g_test_add_func("/tiles/plot", test_plot);
  g_test_add_func("/tiles/trials", test_trials);
  return g_test_run();
}
