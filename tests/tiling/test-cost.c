/* The cost model of a kernel, against figures worked out by hand. */
#include "ir/exec/array.h"
#include "tests/tiling/kernels.h"

/* Moving a byte takes a cycle, and so does an operation on an element. All else is free. */
static LsMachine plain_machine(void) {
  return (LsMachine){.name = "plain",
                     .hardware = {.cores = 4,
                                  .buffer_bytes = 4096,
                                  .align_bytes = 1,
                                  .vector_bytes = 1,
                                  .load_bytes_per_cycle = 1,
                                  .store_bytes_per_cycle = 1,
                                  .memory_bytes_per_cycle = 100,
                                  .vector_cycles = 1,
                                  .math_cycles = 1}};
}

static LsCost cost_of(LsMachine machine, const LsTestKernel *kernel, gint64 m, gint64 n,
                      LsChoice choice) {
  g_autoptr(LsArena) arena = ls_arena_new();
  return ls_problem_estimate(arena, ls_test_problem(arena, &machine, kernel, m, n), &choice).cost;
}

static void assert_footprints(const LsTestKernel *kernel, LsChoice choice, const char *expected) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsMachine machine = plain_machine();
  LsEstimate estimate =
      ls_problem_estimate(arena, ls_test_problem(arena, &machine, kernel, 12, 40), &choice);
  LsStrings parts = {0};
  LS_EACH (footprint, estimate.footprints)
    ls_list_push(arena, &parts,
                 ls_format(arena, "%s%s%s[%s]", footprint.is_loaded ? "load " : "",
                           footprint.is_stored ? "store " : "", footprint.buffer->name,
                           ls_integers_text(arena, footprint.shape)));
  g_assert_cmpstr(ls_strings_join(arena, parts, " "), ==, expected);
}

static void test_footprints(void) {
  LsChoice tile = {{4, 8, 5}};
  assert_footprints(&ls_test_add, tile, "load X[4, 8] load B[8] store Y[4, 8]");
  assert_footprints(&ls_test_transpose, tile, "load X[8, 4] load B[4] store Y[4, 8]");
  assert_footprints(&ls_test_blur, tile, "load X[6, 17] store Y[4, 8]");
  assert_footprints(&ls_test_softmax, tile, "load X[4, 40] E[4, 40] S[4] store Y[4, 8]");
  assert_footprints(&ls_test_row_sum, tile, "S[4] load X[4, 8] store Y[4]");
  assert_footprints(&ls_test_matmul, tile, "store Y[4, 8] load X[4, 5] load W[5, 8]");
}

static void test_load_compute_store(void) {
  LsCost cost = cost_of(plain_machine(), &ls_test_add, 12, 40, (LsChoice){{4, 8}, 1});
  g_assert_cmpfloat(cost.tiles, ==, 15);
  g_assert_cmpfloat(cost.load_cycles, ==, 15 * (32 + 8) * 4);
  g_assert_cmpfloat(cost.compute_cycles, ==, 12 * 40 * 4);
  g_assert_cmpfloat(cost.store_cycles, ==, 12 * 40 * 4);
  g_assert_cmpfloat(cost.cycles, ==, 2400 + 1920 + 1920);
  g_assert_cmpint(cost.buffer_bytes, ==, (32 + 8 + 32) * 4);
  g_assert_cmpfloat(cost.recomputation, ==, 1);
}

static void test_serial_axis_streams_its_inputs(void) {
  LsCost cost = cost_of(plain_machine(), &ls_test_matmul, 12, 40, (LsChoice){{4, 8, 7}, 1});
  g_assert_cmpfloat(cost.load_cycles, ==, 15 * (4 * 40 + 40 * 8) * 4);
  g_assert_cmpfloat(cost.store_cycles, ==, 12 * 40 * 4);
  g_assert_cmpfloat(cost.tiles, ==, 15 * 6);
  g_assert_cmpint(cost_of(plain_machine(), &ls_test_row_sum, 2, 999, (LsChoice){{1, 9}}).cores, ==,
                  2);
}

static void test_tails_and_alignment(void) {
  LsMachine machine = plain_machine();
  LsChoice ragged = {{5, 7}, 1};
  LsCost cost = cost_of(machine, &ls_test_add, 12, 40, ragged);
  g_assert_cmpfloat(cost.tiles, ==, 3 * 6);
  g_assert_cmpfloat(cost.store_cycles, ==, 12 * 40 * 4);

  machine.hardware.align_bytes = 32;
  cost = cost_of(machine, &ls_test_add, 12, 40, ragged);
  g_assert_cmpfloat(cost.store_cycles, ==, 12 * 6 * 32);
  g_assert_cmpint(cost.buffer_bytes, ==, (5 + 1 + 5) * 32);

  /* Rows of 7 are vectors of 4, 2 and 1, and the last one, of 5, vectors of 4 and 1. */
  machine.hardware.vector_bytes = 16;
  g_assert_cmpfloat(cost_of(machine, &ls_test_add, 12, 40, ragged).compute_cycles, ==,
                    12 * (5 * 3 + 2) * 4);
  /* Each vector is guarded, and so are the two elements past the end of each row. */
  machine.hardware.guard_cycles = 10;
  g_assert_cmpfloat(cost_of(machine, &ls_test_add, 12, 40, ragged).compute_cycles, ==,
                    12 * (5 * 3 + 2) * 4 + 12 * (10 + 2) * 10);
  machine.hardware.vector_masks = true;
  g_assert_cmpfloat(cost_of(machine, &ls_test_add, 12, 40, ragged).compute_cycles, ==,
                    12 * 6 * 2 * 4);
}

static void test_whole_rows_are_one_run(void) {
  LsMachine machine = plain_machine();
  machine.hardware.run_cycles = 100;
  g_assert_cmpfloat(cost_of(machine, &ls_test_add, 12, 40, (LsChoice){{4, 40}, 1}).store_cycles, ==,
                    1920 + 3 * 100);
  g_assert_cmpfloat(cost_of(machine, &ls_test_add, 12, 40, (LsChoice){{4, 20}, 1}).store_cycles, ==,
                    1920 + 24 * 100);
}

static void test_double_buffering(void) {
  LsMachine machine = plain_machine();
  machine.hardware.double_buffer = true;
  LsCost cost = cost_of(machine, &ls_test_add, 12, 40, (LsChoice){{4, 8}, 1});
  g_assert_cmpfloat(cost.cycles, ==, 2400 + (1920 + 1920) / 15.0);
  g_assert_cmpint(cost.buffer_bytes, ==, 2 * 288);
  /* What stays within the tile is held once. */
  g_assert_cmpint(cost_of(machine, &ls_test_softmax, 12, 40, (LsChoice){{1, 40}}).buffer_bytes, ==,
                  2 * 160 + 160 + 4 + 2 * 160);
}

static void test_load_balance(void) {
  /* Five tiles on four cores: two each, and so one core has none. */
  LsCost cost = cost_of(plain_machine(), &ls_test_add, 10, 40, (LsChoice){{2, 40}, 4});
  g_assert_cmpint(cost.cores, ==, 3);
  g_assert_cmpfloat_with_epsilon(cost.balance, 5 / 6.0, 1e-12);
  g_assert_cmpfloat_with_epsilon(cost.store_cycles, 4 * 40 * 4, 1e-9);
  cost = cost_of(plain_machine(), &ls_test_add, 10, 40, (LsChoice){{9, 40}, 2});
  g_assert_cmpfloat_with_epsilon(cost.store_cycles, 9 * 40 * 4, 1e-9);
}

static void test_cores_share_the_memory(void) {
  LsMachine machine = plain_machine();
  machine.hardware.memory_bytes_per_cycle = 2;
  g_assert_cmpfloat(cost_of(machine, &ls_test_add, 12, 40, (LsChoice){{3, 40}, 4}).store_cycles, ==,
                    1920 / 2.0);
  machine.hardware.core_cycles = 1e6;
  g_assert_cmpint(cost_of(machine, &ls_test_add, 12, 40, (LsChoice){{3, 40}}).cores, ==, 1);
}

static void test_operand_stays_between_tiles(void) {
  g_assert_cmpfloat(
      cost_of(plain_machine(), &ls_test_add, 12, 40, (LsChoice){{4, 40}, 1}).load_cycles, ==,
      (12 * 40 + 40) * 4);
  g_assert_cmpfloat(
      cost_of(plain_machine(), &ls_test_transpose, 12, 40, (LsChoice){{4, 8}, 1}).load_cycles, ==,
      (12 * 40 + 12) * 4);
}

static void test_caches_favour_small_tiles(void) {
  LsMachine machine = plain_machine();
  machine.hardware.spill_cycles = 1;
  LsChoice one_row = {{1, 40}, 1}, six_rows = {{6, 40}, 1};
  double plain = cost_of(machine, &ls_test_softmax, 12, 40, six_rows).compute_cycles;
  g_assert_cmpfloat(cost_of(machine, &ls_test_softmax, 12, 40, one_row).compute_cycles, ==, plain);
  /* A tile of 484 bytes, half of which stays near. E is read again twice, and S once. */
  machine.hardware.near_bytes = 484;
  double spilt = 12 * (2 * 160 + 4) / 2.0 + 12 * 320 * 484 / 4096.0;
  g_assert_cmpfloat(cost_of(machine, &ls_test_softmax, 12, 40, one_row).compute_cycles, ==,
                    plain + spilt);
  g_assert_cmpfloat(cost_of(machine, &ls_test_softmax, 12, 40, six_rows).compute_cycles, >,
                    plain + spilt);
}

static void test_recomputation(void) {
  /* The exponentials take 3 operations, the sum 4 and the quotient 4; two tiles repeat the 7. */
  LsCost cost = cost_of(plain_machine(), &ls_test_softmax, 12, 40, (LsChoice){{4, 20}});
  g_assert_cmpfloat_with_epsilon(cost.recomputation, 18 / 11.0, 1e-12);
}

static void test_overflow(void) {
  g_assert_cmpint(cost_of(plain_machine(), &ls_test_blur, 99, 99, (LsChoice){{64, 64}}).fit, ==,
                  LS_FIT_OVERFLOWS);
  LsChoice whole = {{G_MAXINT32, G_MAXINT32, G_MAXINT32}};
  LsCost vast = cost_of(plain_machine(), &ls_test_matmul, G_MAXINT32, G_MAXINT32, whole);
  g_assert_cmpint(vast.fit, ==, LS_FIT_OVERFLOWS);
  g_assert_cmpint(vast.buffer_bytes, >, 0);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/cost/footprints", test_footprints);
  g_test_add_func("/cost/load-compute-store", test_load_compute_store);
  g_test_add_func("/cost/serial-axis", test_serial_axis_streams_its_inputs);
  g_test_add_func("/cost/tails-and-alignment", test_tails_and_alignment);
  g_test_add_func("/cost/runs", test_whole_rows_are_one_run);
  g_test_add_func("/cost/double-buffering", test_double_buffering);
  g_test_add_func("/cost/load-balance", test_load_balance);
  g_test_add_func("/cost/shared-memory-rate", test_cores_share_the_memory);
  g_test_add_func("/cost/stationary", test_operand_stays_between_tiles);
  g_test_add_func("/cost/caches", test_caches_favour_small_tiles);
  g_test_add_func("/cost/recomputation", test_recomputation);
  g_test_add_func("/cost/overflow", test_overflow);
  return g_test_run();
}
