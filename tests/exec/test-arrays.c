/* Rounding, .npy files, and binding arrays to parameters. */
#include "ir/exec/arguments.h"
#include "ir/exec/npy.h"
#include "tests/support/support.h"

#include <math.h>
#include <string.h>

static LsType type_of(const char *name) {
  LsType type;
  g_assert_true(ls_type_parse(name, &type));
  return type;
}

static void test_rounding(void) {
  static const struct {
    const char *type;
    double given, nearest;
  } cases[] = {
      {"float16", 2049, 2048},
      {"float16", 2051, 2052},
      {"float16", 65519, 65504},
      {"float16", 65520, INFINITY},
      {"float16", 0x1p-25, 0},
      {"float16", 0x1.8p-25, 0x1p-24},
      {"float16", -0.1, -0.0999755859375},
      {"bfloat16", 257, 256},
      {"bfloat16", 259, 260},
      {"bfloat16", 1e39, INFINITY},
      {"float8_e4m3fn", 464, 448},
      {"float8_e4m3fn", 0.3, 0.3125},
      {"float8_e5m2", 57344, 57344},
      {"float8_e5m2", 9, 8},
      {"float32", 16777217, 16777216},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    g_assert_cmpfloat(ls_round(type_of(cases[i].type), cases[i].given), ==, cases[i].nearest);
  g_assert_true(isnan(ls_round(type_of("float8_e4m3fn"), 480)));
}

static void test_every_pattern_survives(void) {
  static const char *const names[] = {"float16", "bfloat16", "float8_e4m3fn", "float8_e5m2"};
  for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
    LsType type = type_of(names[i]);
    for (guint64 bits = 0; bits < 1U << type.bits; bits++) {
      LsValue value = ls_value_from_bits(type, bits);
      if (!isnan(value.real))
        g_assert_cmpuint(ls_value_to_bits(type, value), ==, bits);
    }
  }
  g_assert_cmpfloat(ls_value_from_bits(LS_FLOAT16, 0xc100).real, ==, -2.5);
}

static LsArray *parse(LsArena *arena, const char *header, const char *data, gsize length,
                      GError **error) {
  g_autoptr(GString) file = g_string_new(NULL);
  g_string_printf(file, "\x93NUMPY%c%c%c%c%s", 1, 0, (int)strlen(header), 0, header);
  g_string_append_len(file, data, length);
  return ls_npy_parse(arena, file->str, file->len, error);
}

static void test_byte_and_axis_order(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsArray *array =
      parse(arena, "{'shape': (2L, 3L), \"descr\": '>i2', 'fortran_order': True}",
            "\0\1\0\4\0\2\0\5\0\3\377\376", 12, NULL);
  static const int expected[] = {1, 2, 3, 4, 5, -2};
  for (int i = 0; i < 6; i++)
    g_assert_cmpint(ls_array_get(array, i).integer, ==, expected[i]);
}

static void test_round_trip(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsArray *array = ls_array_new(arena, type_of("bfloat16"), LS_LIST_OF(LsIntegers, 3),
                                LS_LIST_OF(LsIntegers, 2), 1);
  ls_array_set(array, 2, (LsValue){.real = -1.5});
  g_autoptr(GBytes) bytes = ls_npy_format(array);
  const char *data = g_bytes_get_data(bytes, NULL);
  g_assert_cmpuint(g_bytes_get_size(bytes), ==, 128 + 3 * 4);
  g_assert_true(
      g_str_has_prefix(data + 10, "{'descr': '<f4', 'fortran_order': False, 'shape': (3,), }"));
  const LsArray *again = ls_npy_parse(arena, data, g_bytes_get_size(bytes), NULL);
  g_assert_cmpfloat(ls_array_get(again, 2).real, ==, -1.5);
}

static void test_bad_files(void) {
  static const char *const cases[][2] = {
      {"{'descr': '<f4', 'fortran_order': False, 'shape': (3,)}", "cut short"},
      {"{'descr': '<f4', 'fortran_order': False, 'shape': (4611686018427387904, 4)}", "cut short"},
      {"{'descr': '|O', 'fortran_order': False, 'shape': (1,)}", "(`|O`)"},
      {"{'descr': '<c8', 'fortran_order': False, 'shape': (1,)}", "(`<c8`)"},
      {"{'descr': '<f4', 'fortran_order': False, 'shape': (-1,)}", "header"},
      {"{'descr': '<f4'}", "header"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(LsArena) arena = ls_arena_new();
    g_autoptr(GError) error = NULL;
    g_assert_null(parse(arena, cases[i][0], "12345678", 8, &error));
    g_assert_nonnull(strstr(error->message, cases[i][1]));
  }
}

static const char *const window_sum =
    "@T.prim_func\n"
    "def window(a: T.handle, b: T.handle):\n"
    "    n, pitch = T.int32(), T.int32()\n"
    "    A = T.match_buffer(a, (2 * n + 1, 3), 'float32', strides=(pitch, 1))\n"
    "    B = T.match_buffer(b, (n,), 'float32')\n"
    "    for i in range(n):\n"
    "        B[i] = A[2 * i, 0] + A[2 * i + 2, 1]\n";

static LsInputs input(LsArena *arena, const char *name, LsType type, gint64 rows) {
  LsInputs inputs = {0};
  const LsArray *array =
      ls_array_new(arena, type, LS_LIST_OF(LsIntegers, rows, 3), (LsIntegers){0}, 0);
  ls_list_push(arena, &inputs, (LsInput){name, array});
  return inputs;
}

static void test_sizes_from_shapes(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load(window_sum);
  LsArena *arena = timeline->arena;
  const LsFunc *func = ls_module_entry(ls_test_result(timeline));
  const LsArguments *arguments =
      ls_arguments_bind(arena, func, input(arena, "A", LS_FLOAT32, 9), (LsSizes){0}, NULL);
  g_assert_cmpstr(ls_integers_text(arena, arguments->size_values), ==, "4, 3");
  g_assert_cmpstr(ls_integers_text(arena, arguments->params.items[1].array->shape), ==, "4");
  g_assert_false(arguments->params.items[0].is_output);
  g_assert_true(arguments->params.items[1].is_output);
}

static void assert_refused(LsArena *arena, const LsFunc *func, LsInputs inputs, LsSizes sizes,
                           const char *message) {
  g_autoptr(GError) error = NULL;
  const LsArguments *arguments = ls_arguments_bind(arena, func, inputs, sizes, &error);
  g_assert_false(arguments && ls_arguments_check_given(arena, func, arguments, &error));
  g_assert_cmpstr(error->message, ==, message);
}

static void test_misfits(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load(window_sum);
  LsArena *arena = timeline->arena;
  const LsFunc *func = ls_module_entry(ls_test_result(timeline));
  LsSizes none = {0};
  assert_refused(arena, func, input(arena, "A", LS_FLOAT32, 8), none,
                 "`A` has the shape (7, 3), but its array has (8, 3)");
  assert_refused(arena, func, input(arena, "A", LS_FLOAT64, 9), none,
                 "`A` takes float32, but its array holds float64");
  assert_refused(arena, func, input(arena, "C", LS_FLOAT32, 9), none,
                 "`window` has no parameter `C`; it has `A`, `B`");
  assert_refused(arena, func, (LsInputs){0}, none, "`A` needs the size `n`, which no input gives");
  assert_refused(arena, func, (LsInputs){0}, LS_LIST_OF(LsSizes, {"n", 2}),
                 "`window` reads `A`, which no input gives");
  assert_refused(arena, func, (LsInputs){0}, LS_LIST_OF(LsSizes, {"m", 2}),
                 "`window` has no size `m`; it has `n`");
  assert_refused(arena, func, (LsInputs){0}, LS_LIST_OF(LsSizes, {"n", -2}),
                 "`A` would have a size of -3");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/value/rounding", test_rounding);
  g_test_add_func("/value/every-pattern-survives", test_every_pattern_survives);
  g_test_add_func("/npy/byte-and-axis-order", test_byte_and_axis_order);
  g_test_add_func("/npy/round-trip", test_round_trip);
  g_test_add_func("/npy/bad-files", test_bad_files);
  g_test_add_func("/arguments/sizes-from-shapes", test_sizes_from_shapes);
  g_test_add_func("/arguments/misfits", test_misfits);
  return g_test_run();
}
