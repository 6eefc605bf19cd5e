/* Machine files, the built-in machines, and what `host` reads from the system. */
#include "ir/tiling/host.h"
#include "tests/support/support.h"
#include "tests/tiling/kernels.h"

#include <glib/gstdio.h>
#include <string.h>

static void test_sample_reads_and_writes_back(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsMachine *machine = ls_test_machine(arena);
  g_assert_cmpint(machine->hardware.cores, ==, 8);
  g_assert_cmpint(machine->hardware.buffer_bytes, ==, 16384);
  g_assert_cmpfloat(machine->hardware.gather_cycles, ==, 0.5);
  g_assert_true(machine->hardware.double_buffer);
  ls_test_assert_golden("fixtures/machines/small.json", ls_machine_to_json(arena, machine));
}

static void test_built_in(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsMachine *ascend = ls_machine_open(arena, "ascend910b3", NULL);
  g_assert_cmpint(ascend->hardware.cores, ==, 40);
  g_assert_cmpint(ascend->hardware.buffer_bytes, ==, 196608);
  g_assert_cmpint(ascend->hardware.align_bytes, ==, 32);
  g_assert_true(ascend->is_nominal);
  g_assert_false(ascend->is_host);
  g_assert_cmpint(ls_machine_open(arena, "host", NULL)->hardware.cores, <=, ls_affinity_cores());

  LsStrings names = ls_machine_names(arena);
  LS_EACH (name, names) {
    const char *json = ls_machine_to_json(arena, ls_machine_open(arena, name, NULL));
    g_assert_cmpstr(ls_machine_to_json(arena, ls_machine_parse(arena, json, "copy", NULL)), ==,
                    json);
  }
}

static void test_two_keys_are_enough(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsMachine *machine =
      ls_machine_parse(arena, "{\"cores\": 3, \"buffer_bytes\": 512}", "mine.json", NULL);
  g_assert_cmpstr(machine->name, ==, "mine.json");
  g_assert_true(machine->is_nominal);
  const LsTilingSolution *solution = ls_tiling_solve(
      arena, ls_test_problem(arena, machine, &ls_test_add, 50, 70), LS_SOLVE_DEFAULTS, NULL);
  g_assert_cmpint(solution->pick.cost.buffer_bytes, <=, 512);
  g_assert_cmpint(solution->pick.cost.cores, ==, 3);
}

static void test_errors(void) {
  static const char *const cases[][2] = {
      {"{\"cores\": 4,\n  oops}", "m.json:2:4: this is not valid JSON"},
      {"", "m.json:1:1: this is not valid JSON"},
      {"[4]", "a machine is a JSON object"},
      {"{\"format\": 2, \"levels\": []}", "reads only machines of `format` 1"},
      {"{\"cores\": 4}", "`buffer_bytes` is missing"},
      {"{\"cores\": 0}", "`cores` must be a whole number from 1 to 4096"},
      {"{\"cores\": 2.5}", "`cores` must be a whole number"},
      {"{\"cores\": \"4\"}", "`cores` must be a whole number"},
      {"{\"cores\": 4, \"cores\": 5}", "`cores` is given twice"},
      {"{\"load_bytes_per_cycle\": 0}", "`load_bytes_per_cycle` must be a number from"},
      {"{\"run_cycles\": 1e999}", "`run_cycles` must be a number from 0"},
      {"{\"double_buffer\": 1}", "`double_buffer` must be true or false"},
      {"{\"name\": 7}", "`name` must be a string"},
      {"{\"ub\": 1}", "a machine has no `ub`; its keys are format, name, nominal, cores, buffer"},
      {"{\"name\": \"\xff\"}", "not UTF-8"},
  };
  g_autoptr(LsArena) arena = ls_arena_new();
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(ls_machine_parse(arena, cases[i][0], "m.json", &error));
    if (!strstr(error->message, cases[i][1]))
      g_error("%s gave: %s", cases[i][0], error->message);
  }
  g_autoptr(GError) error = NULL;
  g_assert_null(ls_machine_open(arena, "ascend910", &error));
  g_assert_cmpstr(error->message, ==,
                  "ascend910: there is no such machine; give host, ascend910b3 or a JSON file");
}

static void put(const char *path, const char *text) {
  g_autofree char *full = g_build_filename(ls_test_folder(), path, NULL);
  g_autofree char *folder = g_path_get_dirname(full);
  g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
  g_assert_true(g_file_set_contents_full(full, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static void put_cache(int index, const char *level, const char *type, const char *size,
                      const char *sharers) {
  const char *const files[][2] = {{"level", level},
                                  {"type", type},
                                  {"size", size},
                                  {"shared_cpu_list", sharers},
                                  {"coherency_line_size", "128\n"}};
  for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
    g_autofree char *path =
        g_strdup_printf("sys/devices/system/cpu/cpu0/cache/index%d/%s", index, files[i][0]);
    put(path, files[i][1]);
  }
}

static LsHardware host_with(int usable_cores) {
  return ls_host_machine(ls_test_folder(), usable_cores).hardware;
}

static void test_host_caches(void) {
  g_assert_cmpint(host_with(1).buffer_bytes, ==, 256 << 10);
  put_cache(0, "1\n", "Instruction\n", "64K\n", "0\n");
  put_cache(1, "1\n", "Data\n", "48K\n", "0,8\n");
  g_assert_cmpint(host_with(1).buffer_bytes, ==, 24 << 10);
  put_cache(2, "2\n", "Unified\n", "4M\n", "0-2,8\n");
  put_cache(3, "3\n", "Unified\n", "32768K\n", "0-15\n");
  g_assert_cmpint(host_with(1).buffer_bytes, ==, 1 << 20);
  g_assert_cmpint(host_with(1).near_bytes, ==, 24 << 10);
  g_assert_cmpint(host_with(1).align_bytes, ==, 128);
}

static void test_host_cores(void) {
  g_assert_cmpint(host_with(12).cores, ==, 12);
  put("proc/self/cgroup", "0::/outer/inner\n");
  put("sys/fs/cgroup/outer/inner/cpu.max", "max 100000\n");
  g_assert_cmpint(host_with(12).cores, ==, 12);
  put("sys/fs/cgroup/outer/cpu.max", "450000 100000\n");
  g_assert_cmpint(host_with(12).cores, ==, 5);
  g_assert_cmpint(host_with(3).cores, ==, 3);

  put("proc/self/cgroup", "4:memory:/job\n3:cpu,cpuacct:/job\n");
  put("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "-1\n");
  put("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
  g_assert_cmpint(host_with(12).cores, ==, 12);
  put("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "200000\n");
  g_assert_cmpint(host_with(12).cores, ==, 2);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/machines/sample", test_sample_reads_and_writes_back);
  g_test_add_func("/machines/built-in", test_built_in);
  g_test_add_func("/machines/two-keys", test_two_keys_are_enough);
  g_test_add_func("/machines/errors", test_errors);
  g_test_add_func("/machines/host-caches", test_host_caches);
  g_test_add_func("/machines/host-cores", test_host_cores);
  return g_test_run();
}
