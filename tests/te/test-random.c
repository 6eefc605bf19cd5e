/* Seeded random stage schedules. Whatever state can be lowered must compute the same values, and
 * touch no element that is outside its buffer or not yet written. */
#include "tests/support/support.h"
#include "tests/te/operators.h"

#include "ir/timeline/verifier.h"

/* The script draws its own calls, from the loops that the stages have at that moment. */
static const char *const random_calls =
    "def draw(n):\n"
    "    global seed\n"
    "    seed = (seed * 1103515245 + 12345) % 2**31\n"
    "    return (seed >> 8) % n\n"
    "def pick(items):\n"
    "    return items[draw(len(items))]\n"
    "for _ in range(7):\n"
    "    stages = [t for t in s.stages if len(t.leaf_iter_vars) > 0]\n"
    "    at = draw(len(stages))\n"
    "    stage, kind = stages[at], draw(10)\n"
    "    loops, tensor = stage.leaf_iter_vars, stage.origin_op.output(0)\n"
    "    place = draw(len(loops))\n"
    "    try:\n"
    "        if kind == 0: stage.split(loops[place], factor=2 + draw(6))\n"
    "        elif kind == 1: stage.split(loops[place], nparts=2 + draw(4))\n"
    "        elif kind == 2: stage.fuse(*loops[place:place + 2])\n"
    "        elif kind == 3: stage.reorder(loops[place], pick(loops))\n"
    "        elif kind == 4: s.cache_write(tensor, 'local')\n"
    "        elif kind == 5: s.cache_read(pick(stage.op.input_tensors), 'local', [tensor])\n"
    "        elif kind == 6: s.rfactor(tensor, loops[-1], draw(2))\n"
    "        elif at > 0: stages[at - 1].compute_at(stage, loops[place])\n"
    "    except tvm.TVMError:\n"
    "        pass\n";

static void test_values(const void *operator) {
  int n_seeds = g_test_thorough() ? 300 : 6;
  int n_compared = 0;
  for (int seed = 1; seed <= n_seeds; seed++) {
    g_autofree char *script =
        g_strdup_printf("%sseed = %d\n%s", (const char *)operator, seed, random_calls);
    g_autoptr(LsTimeline) timeline = ls_test_load(script);
    ls_timeline_verify(timeline, NULL);
    LS_EACH (diag, timeline->diagnostics)
      if (!g_str_has_prefix(diag->code->name, "attach/") &&
          !g_str_has_prefix(diag->code->name, "compute/"))
        g_test_fail_printf("seed %d, step %d: %s", seed, diag->step, diag->message);
    LS_EACH (step, timeline->steps)
      n_compared += step->verdict == LS_VERDICT_PROVED || step->verdict == LS_VERDICT_TESTED;
  }
  g_assert_cmpint(n_compared, >=, 2 * n_seeds);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/te/random/stencil", SMOOTH, test_values);
  g_test_add_data_func("/te/random/product", PRODUCT, test_values);
  g_test_add_data_func("/te/random/diamond", DIAMOND, test_values);
  return g_test_run();
}
