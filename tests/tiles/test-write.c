/* Writing other factors into a script. */
#include "ir/core/edit.h"
#include "ir/load/author/write-factors.h"
#include "tests/support/support.h"

#include <string.h>

#define OPERATORS                                                                                  \
  "A = te.placeholder((N, 48), name='A')\n"                                                        \
  "B = te.compute((N, 48), lambda i, j: A[i, j] + 1, name='B')\n"
#define BLOCKS                                                                                     \
  "N = 32\n" OPERATORS "sch = tir.Schedule(te.create_prim_func([A, B]))\n"                         \
  "i, j = sch.get_loops(sch.get_block('B'))\n"
#define STAGES "N = 32\n" OPERATORS "s = te.create_schedule(B.op)\n"

typedef struct {
  const char *name, *opening, *before;
  gint64 tiles[3];
  const char *after; /* NULL if it cannot be written */
  gboolean unties;
} Case;

static const Case cases[] = {
    {"literal",
     BLOCKS,
     "sch.split(i, [None, 8])  # rows\nsch.split(j, factors=[2, None, 4])\n",
     {8, 3, 5},
     "sch.split(i, [None, 8])  # rows\nsch.split(j, factors=[3, None, 5])\n"},
    {"exact", BLOCKS, "sch.split(i, [4, 8])\n", {5}, "sch.split(i, [7, 5])\n"},
    {"variable",
     BLOCKS,
     "a, b = 8, 4\nrows = a\nsch.split(i, [None, rows])\n",
     {16},
     "a, b = 16, 4\nrows = a\nsch.split(i, [None, rows])\n"},
    {"list-variable",
     BLOCKS,
     "parts = [None, 8]\nsch.split(i, parts)\n",
     {2},
     "parts = [None, 2]\nsch.split(i, parts)\n"},
    {"item",
     BLOCKS,
     "tile = (8, 4)\nsch.split(j, [None, tile[1]])\n",
     {6},
     "tile = (8, 6)\nsch.split(j, [None, tile[1]])\n"},
    {"shared-together",
     BLOCKS,
     "t = 8\nsch.split(i, [None, t])\nsch.split(j, [None, t])\n",
     {4, 4},
     "t = 4\nsch.split(i, [None, t])\nsch.split(j, [None, t])\n"},
    {"shared-apart",
     BLOCKS,
     "t = 8\nsch.split(i, [None, t])\nsch.split(j, [None, t])\n",
     {8, 4},
     "t = 8\nsch.split(i, [None, t])\nsch.split(j, [None, 4])\n",
     TRUE},
    {"also-a-shape", BLOCKS, "sch.split(j, [None, N])\n", {4}, "sch.split(j, [None, 4])\n", TRUE},
    {"expression",
     BLOCKS,
     "sch.split(i, [None, N // 4])\n",
     {4},
     "sch.split(i, [None, 4])\n",
     TRUE},
    {"decision",
     BLOCKS,
     "v = sch.sample_perfect_tile(i, n=2, decision=[4, 8])\nsch.split(i, v)\n",
     {16},
     "v = sch.sample_perfect_tile(i, n=2, decision=[2, 16])\nsch.split(i, v)\n"},
    {"undecided",
     BLOCKS,
     "a, b = sch.sample_perfect_tile(j, 2, 4)\nsch.split(j, [a, b])\n",
     {12},
     "a, b = sch.sample_perfect_tile(j, 2, 4, decision=[4, 12])\nsch.split(j, [a, b])\n"},
    {"imperfect",
     BLOCKS,
     "v = sch.sample_perfect_tile(i, n=2, decision=[4, 8])\nsch.split(i, v)\n",
     {5},
     "v = sch.sample_perfect_tile(i, n=2, decision=[4, 8])\nsch.split(i, [7, 5])\n",
     TRUE},
    {"categorical",
     BLOCKS,
     "v = sch.sample_categorical([4, 8], [0.5, 0.5], decision=0)\nsch.split(i, [None, v])\n",
     {8},
     "v = sch.sample_categorical([4, 8], [0.5, 0.5], decision=1)\nsch.split(i, [None, v])\n"},
    {"loop-together",
     BLOCKS,
     "for l in (i, j):\n    sch.split(l, [None, 8])\n",
     {4, 4},
     "for l in (i, j):\n    sch.split(l, [None, 4])\n"},
    {"loop-apart", BLOCKS, "for l in (i, j):\n    sch.split(l, [None, 8])\n", {8, 4}, NULL},
    {"stage-split",
     STAGES,
     "s[B].split(B.op.axis[0], 8)\ns[B].split(B.op.axis[1], nparts=2)\n",
     {5, 3},
     "s[B].split(B.op.axis[0], 5)\ns[B].split(B.op.axis[1], nparts=3)\n"},
    {"stage-tile",
     STAGES,
     "s[B].tile(*B.op.axis, 8, 16)\n",
     {4, 12},
     "s[B].tile(*B.op.axis, 4, 12)\n"},
    {"stage-tile-named",
     STAGES,
     "w = 16\ns[B].tile(*B.op.axis, 8, y_factor=w)\n",
     {4, 12},
     "w = 12\ns[B].tile(*B.op.axis, 4, y_factor=w)\n"},
};

static void test_case(const void *data) {
  const Case *given = data;
  g_autoptr(LsArena) arena = ls_arena_new();
  LsTimeline *timeline = ls_test_load(ls_format(arena, "%s%s", given->opening, given->before));
  ls_arena_adopt(arena, timeline, (GDestroyNotify)ls_timeline_unref);
  g_assert_null(ls_test_first_error(timeline));
  const LsFactors *factors =
      ls_factors_of_step(arena, timeline, timeline->steps.len - 1,
                         ls_machine_open(arena, "ascend910b3", NULL), (LsSizes){0});
  LsChoice choice = {0};
  memcpy(choice.tiles, given->tiles, sizeof given->tiles);
  LsFactorEdit edit = ls_factors_write(arena, factors, &choice, &(LsLoadOptions){0});
  if (!given->after) {
    g_assert_nonnull(strstr(edit.failure, "line 8"));
    g_assert_cmpint(edit.edits.len, ==, 0);
    return;
  }
  g_assert_cmpstr(edit.failure, ==, NULL);
  const char *text = ls_edits_apply(arena, timeline->source, edit.edits);
  g_assert_cmpstr(strchr(text, '\n') + 1, ==,
                  ls_format(arena, "%s%s", given->opening, given->after));
  g_assert_cmpint(edit.unties, ==, given->unties);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *name = g_strconcat("/write/", cases[i].name, NULL);
    g_test_add_data_func(name, &cases[i], test_case);
  }
  return g_test_run();
}
