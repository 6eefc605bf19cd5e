/* Tours, covers and mosaics. The interpreter is the oracle for what a tile touches. */
#include "ir/core/walk.h"
#include "ir/exec/run.h"
#include "render/tiles/grids.h"
#include "tests/support/support.h"

#define BLUR "fixtures/schedules/blur.py"

static const LsFunc *func_at(const LsTimeline *timeline, int step) {
  g_assert_null(ls_test_first_error(timeline));
  step = step < 0 ? ls_timeline_last_shown_step(timeline) : step;
  return ls_module_entry(ls_timeline_snapshot(timeline, step)->module);
}

static const LsTour *tour_of(LsArena *arena, const char *script, const LsTourOptions *options) {
  LsTimeline *timeline =
      g_str_has_prefix(script, "fixtures/") ? ls_test_load_file(script) : ls_test_load(script);
  ls_arena_adopt(arena, timeline, (GDestroyNotify)ls_timeline_unref);
  return ls_tour_new(arena, func_at(timeline, -1), options);
}

static int buffer_called(const LsTour *tour, const char *name) {
  for (int i = 0; i < tour->buffers.len; i++)
    if (g_str_equal(tour->buffers.items[i].buffer->name, name))
      return i;
  g_assert_not_reached();
}

/* What the stop touches, as in "A[0:8] B=[0:4]", with `=` for what it writes. */
static const char *stop_summary(LsArena *arena, const LsTour *tour, gint64 index) {
  LsTourStop stop = ls_tour_stop(tour, index);
  const LsTouched *touches = ls_tour_touches(arena, tour, &stop);
  LsStrings parts = {0};
  for (int i = 0; i < tour->buffers.len; i++) {
    gboolean is_written = touches[i].writes.touched.len > 0;
    const LsCover *cover = is_written ? &touches[i].writes : &touches[i].reads;
    if (cover->touched.len > 0)
      ls_list_push(arena, &parts,
                   ls_format(arena, "%s%s%s", tour->buffers.items[i].buffer->name,
                             is_written ? "=" : "", ls_cover_text(arena, cover)));
  }
  return ls_strings_join(arena, parts, " ");
}

static const char *trace_summary(LsArena *arena, const LsTour *tour, gint64 index, const char *name,
                                 const gint64 *element) {
  LsTourStop stop = ls_tour_stop(tour, index);
  const LsCover *lit = ls_tour_trace(arena, tour, &stop, buffer_called(tour, name), element);
  LsStrings parts = {0};
  for (int i = 0; i < tour->buffers.len; i++)
    if (lit[i].touched.len > 0)
      ls_list_push(arena, &parts,
                   ls_format(arena, "%s%s", tour->buffers.items[i].buffer->name,
                             ls_cover_text(arena, &lit[i])));
  return ls_strings_join(arena, parts, " ");
}

static const LsGrid *grid_of(const LsGrids *grids, const char *name) {
  for (int i = 0; i < grids->grids.len; i++)
    if (grids->grids.items[i].buffer == buffer_called(grids->tour, name))
      return &grids->grids.items[i];
  g_assert_not_reached();
}

static void test_stencil(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsTour *tour = tour_of(arena, BLUR, &(LsTourOptions){.cores = 4});
  g_assert_cmpint(tour->n_stops, ==, 12);
  LsTourStop stop = ls_tour_stop(tour, 4);
  g_assert_cmpstr(ls_tour_stop_text(arena, tour, &stop), ==,
                  "Tile 5 of 12: y_0_x_0_fused = 4, on core 1");
  g_assert_cmpstr(stop_summary(arena, tour, 4), ==,
                  "image[8:18, 16:34] rows=[8:18, 16:32] smooth=[8:16, 16:32]");

  const LsGrid *image = grid_of(ls_grids_new(arena, tour, 4, NULL), "image");
  g_assert_cmpint(image->mosaic.len, ==, 12);
  LS_EACH (tile, image->mosaic) {
    LsCover own = {.rank = 2, .touched = tile.own};
    g_assert_cmpint(tile.core, ==, tile.stop / 3);
    g_assert_false(tile.is_tail);
    if (tile.stop == 4)
      g_assert_cmpstr(ls_cover_text(arena, &own), ==, "[8:16, 16:32]");
  }
}

static void test_trace(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsTour *blur = tour_of(arena, BLUR, NULL);
  g_assert_cmpstr(trace_summary(arena, blur, 0, "smooth", (gint64[]){15, 31}), ==,
                  "image[15:18, 31:34] rows[15:18, 31] smooth[15, 31]");
  g_assert_cmpstr(trace_summary(arena, blur, 0, "image", (gint64[]){1, 49}), ==,
                  "image[1, 49] rows[1, 47] smooth[0:2, 47]");

  /* `light` and `around` are allocated anew for each tile, and indexed from its corner. */
  const LsTour *sharpen = tour_of(arena, "fixtures/stages/sharpen.py", NULL);
  g_assert_cmpstr(trace_summary(arena, sharpen, 0, "sharp", (gint64[]){10, 20}), ==,
                  "photo[10:13, 20:23] light[2:5, 4:7] around[0, 4] sharp[10, 20]");
  g_assert_cmpstr(trace_summary(arena, sharpen, 4, "light", (gint64[]){0, 1}), ==,
                  "photo[8, 17] light[0, 1]");
}

static void test_levels(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsTour *tiles = tour_of(arena, "fixtures/schedules/matmul.py", NULL);
  g_assert_cmpint(tiles->n_stops, ==, 32);
  LsTourOptions options = {0};
  LsStmts loops = ls_stmt_collect(arena, tiles->func->root, LS_STMT_LOOP);
  LS_EACH (loop, loops)
    if (g_str_equal(ls_stmt_name(loop), "k"))
      options.level = loop->id;

  /* Each tile is now set to zero, summed over 48 stops, and written back. */
  const LsTour *sums = ls_tour_new(arena, tiles->func, &options);
  g_assert_cmpint(sums->n_stops, ==, 32L * 50);
  g_assert_cmpint(sums->opening, ==, 1);
  g_assert_cmpstr(stop_summary(arena, sums, 50), ==, "C_local=[0:8, 16:32]");
  g_assert_cmpstr(stop_summary(arena, sums, 54), ==, "A[0:8, 3] B[3, 16:32] C_local=[0:8, 16:32]");
  g_assert_cmpstr(stop_summary(arena, sums, 99), ==, "C_local[0:8, 16:32] C=[0:8, 16:32]");
  g_assert_cmpint(ls_tour_new(arena, tiles->func, &(LsTourOptions){.depth = 1})->n_stops, ==, 8);

  const LsGrid *b = grid_of(ls_grids_new(arena, tiles, 0, NULL), "B");
  g_assert_cmpint(b->mosaic.len, ==, 4);
  g_assert_cmpint(b->mosaic.items[0].core, ==, LS_CORE_SEVERAL);
}

static void test_symbolic_tail(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsTourOptions options = {.sizes = LS_LIST_OF(LsSizes, {"n", 10})};
  const LsTour *tour = tour_of(arena, "fixtures/schedules/ragged-rows.py", &options);
  g_assert_cmpint(tour->n_stops, ==, 3);
  g_assert_cmpstr(stop_summary(arena, tour, 2), ==, "X[8:10, 0:24] gain[0:24] Y=[8:10, 0:24]");
  const LsGrid *y = grid_of(ls_grids_new(arena, tour, 0, NULL), "Y");
  g_assert_cmpint(y->y.padded, ==, 12);
  LS_EACH (tile, y->mosaic)
    g_assert_cmpint(tile.is_tail, ==, tile.stop == 2);
  g_assert_cmpint(ls_tour_new(arena, tour->func, NULL)->n_stops, ==, LS_ASSUMED_SIZE / 4);
}

/* A million million tiles, of which only those on view are ever looked at. */
static void test_huge(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsTour *tour = tour_of(arena,
                               "A = te.placeholder((3, 4000001, 8000000), name='A')\n"
                               "B = te.compute(A.shape, lambda n, i, j: A[n, i, j], name='B')\n"
                               "sch = tir.Schedule(te.create_prim_func([A, B]))\n"
                               "n, i, j = sch.get_loops(sch.get_block('B'))\n"
                               "i0, i1 = sch.split(i, [None, 4])\n"
                               "j0, j1 = sch.split(j, [None, 8])\n"
                               "sch.reorder(i0, j0, i1, j1)\n",
                               NULL);
  gint64 per_slice = G_GINT64_CONSTANT(1000001000000), index = 2 * per_slice + 500000000123;
  g_assert_cmpint(tour->n_stops, ==, 3 * per_slice);
  g_assert_cmpstr(stop_summary(arena, tour, index), ==,
                  "A[2, 2000000:2000004, 984:992] B=[2, 2000000:2000004, 984:992]");
  const LsGrids *grids = ls_grids_new(arena, tour, index, NULL);
  const LsGrid *b = grid_of(grids, "B");
  g_assert_cmpint(b->y.axis, ==, 1);
  g_assert_cmpint(b->slice[0], ==, 2);
  g_assert_cmpint(b->mosaic.len, ==, 12L * 11); /* a page of ten, and the last one or two */

  LsGraphPoint corner = {ls_grid_axis_place(&b->x, 0, 984) + 1,
                         ls_grid_axis_place(&b->y, 0, 2000000) + 1};
  g_assert_cmpint(ls_grid_cell_stop(ls_grids_cell_at(grids, corner)), ==, index);
}

static void test_opaque(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsTour *gather = tour_of(arena,
                                 "A = te.placeholder((20, 6), name='A')\n"
                                 "at = te.placeholder((8,), 'int32', name='at')\n"
                                 "B = te.compute((8, 6), lambda i, j: A[at[i], j], name='B')\n"
                                 "sch = tir.Schedule(te.create_prim_func([A, at, B]))\n",
                                 NULL);
  LsTourStop stop = ls_tour_stop(gather, 3);
  g_assert_cmpstr(stop_summary(arena, gather, 3), ==, "at[3] A[0:20, 0:6] B=[3, 0:6]");
  g_assert_true(ls_tour_touches(arena, gather, &stop)[buffer_called(gather, "A")].reads.is_loose);

  const LsTour *matched =
      tour_of(arena,
              "@T.prim_func\n"
              "def main(A: T.Buffer((16, 8), 'float32')):\n"
              "    for i in range(4):\n"
              "        with T.block('fill'):\n"
              "            v = T.axis.spatial(4, i)\n"
              "            T.writes(A[v * 4:v * 4 + 4, 0:8])\n"
              "            part = T.match_buffer(A[v * 4:v * 4 + 4, 0:8], (4, 8))\n"
              "            T.evaluate(T.call_extern('int32', 'fill', part.data))\n",
              NULL);
  g_assert_cmpstr(stop_summary(arena, matched, 1), ==, "A=[4:8, 0:8]");
}

/* Against the interpreter */

enum {
  MAX_SIDE = 24
};

typedef struct {
  LsObserver observer;
  LsArena *arena;
  const LsTour *tour;
  GHashTable *seen; /* of the keys below */
} Recorder;

static void *key_of(gint64 stop, int buffer, gboolean is_write, const gint64 *element) {
  return GSIZE_TO_POINTER(
      1 + (((stop * 4 + buffer) * 2 + is_write) * MAX_SIDE + element[0]) * MAX_SIDE + element[1]);
}

static void record(LsObserver *observer, const LsEvent *event) {
  Recorder *self = (Recorder *)observer;
  const LsTourStatement *statement = self->tour->statements.items;
  while (statement->block->id != event->site->block->id)
    statement++;
  gint64 stop = ls_tour_index_of(statement, ls_event_iteration(self->arena, event).items);
  gint64 element[] = {ls_event_index(event, 0), ls_event_index(event, 1)};
  g_hash_table_add(self->seen, key_of(stop, buffer_called(self->tour, event->site->buffer->name),
                                      event->site->is_write, element));
}

/* A padded stencil and a transposing sum, under random splits, fusions and reorderings. */
static const char *random_script(LsArena *arena, GRand *random) {
  g_autoptr(GString) script = g_string_new(NULL);
  g_string_printf(
      script,
      "h, w = %d, %d\n"
      "A = te.placeholder((h, w), name='A')\n"
      "P = te.compute((h + 1, w), lambda y, x: te.if_then_else(y > 0, A[y - 1, w - 1 - x], 0.0) + "
      "A[y // 2, x], name='P')\n"
      "k = te.reduce_axis((0, 2), 'k')\n"
      "B = te.compute((w, h), lambda x, y: te.sum(P[y + k, x], axis=k), name='B')\n"
      "sch = tir.Schedule(te.create_prim_func([A, B]))\n"
      "loops = sch.get_loops(sch.get_block('B'))[:2]\n",
      g_rand_int_range(random, 3, 14), g_rand_int_range(random, 3, 14));
  int n_loops = 2;
  for (int i = g_rand_int_range(random, 1, 6); i > 0; i--) {
    int at = g_rand_int_range(random, 0, n_loops), move = g_rand_int_range(random, 0, 4);
    if (move < 2 || at == n_loops - 1) {
      g_string_append_printf(script, "loops[%d:%d] = sch.split(loops[%d], [None, %d])\n", at,
                             at + 1, at, g_rand_int_range(random, 2, 8));
      n_loops++;
    } else if (move == 2) {
      g_string_append_printf(script, "loops[%d:%d] = [sch.fuse(loops[%d], loops[%d])]\n", at,
                             at + 2, at, at + 1);
      n_loops--;
    } else {
      g_string_append_printf(script,
                             "loops[%d:%d] = [loops[%d], loops[%d]]\nsch.reorder(*loops[%d:%d])\n",
                             at, at + 2, at + 1, at, at, at + 2);
    }
  }
  if (g_rand_boolean(random))
    g_string_append(script, "sch.compute_at(sch.get_block('P'), loops[0])\n");
  return ls_strdup(arena, script->str);
}

/* Returns whether every cover was exact. */
static gboolean compare_stop(Recorder *recorder, gint64 index, const char *script) {
  const LsTour *tour = recorder->tour;
  LsTourStop stop = ls_tour_stop(tour, index);
  const LsTouched *touches = ls_tour_touches(recorder->arena, tour, &stop);
  gboolean is_exact = TRUE;
  for (int i = 0; i < 2 * tour->buffers.len; i++) {
    const LsCover *cover = i % 2 ? &touches[i / 2].writes : &touches[i / 2].reads;
    const gint64 *shape = tour->buffers.items[i / 2].shape.items;
    is_exact &= !cover->is_loose;
    for (gint64 flat = 0; flat < shape[0] * shape[1]; flat++) {
      gint64 element[] = {flat / shape[1], flat % shape[1]};
      gboolean is_run = g_hash_table_contains(recorder->seen, key_of(index, i / 2, i % 2, element));
      gboolean is_drawn = ls_cover_has(cover, element);
      if (is_run != is_drawn && (is_run || !cover->is_loose))
        g_error("stop %d, cover %d, element %d: run %d, drawn %d, in\n%s", (int)index, i, (int)flat,
                is_run, is_drawn, script);
    }
  }
  return is_exact;
}

static void test_against_interpreter(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(8);
  int n_stops = 0, n_exact = 0;
  for (int round = 0; round < (g_test_thorough() ? 5000 : 120); round++) {
    g_autoptr(LsArena) arena = ls_arena_new();
    const char *script = random_script(arena, random);
    g_autoptr(LsTimeline) timeline = ls_test_load(script);
    int step = ls_timeline_last_shown_step(timeline); /* the last call may be refused */
    const LsFunc *func = ls_module_entry(ls_timeline_snapshot(timeline, step)->module);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    LsTourOptions options = {.depth = g_rand_int_range(random, 0, 3)};
    Recorder recorder = {{.access = record}, arena, ls_tour_new(arena, func, &options), seen};
    LsArguments *arguments = ls_arguments_bind(arena, func, (LsInputs){0}, (LsSizes){0}, NULL);
    g_assert_null(ls_run(arena, ls_plain_new(arena, func), arguments,
                         (LsRunOptions){.observer = &recorder.observer, .lenient = TRUE}));
    for (gint64 index = 0; index < recorder.tour->n_stops; index++, n_stops++)
      n_exact += compare_stop(&recorder, index, script);
  }
  g_test_message("%d of %d stops are exact", n_exact, n_stops);
  g_assert_cmpint(n_exact, >=, n_stops * 99 / 100);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/tour/stencil", test_stencil);
  g_test_add_func("/tour/trace", test_trace);
  g_test_add_func("/tour/levels", test_levels);
  g_test_add_func("/tour/symbolic-tail", test_symbolic_tail);
  g_test_add_func("/tour/huge", test_huge);
  g_test_add_func("/tour/opaque", test_opaque);
  g_test_add_func("/tour/against-interpreter", test_against_interpreter);
  return g_test_run();
}
