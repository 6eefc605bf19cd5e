/* Random operator graphs, compiled for random machines and tiles, must give the input's values.
 * LOOPSCOPE_TEST_GRAPHS=N tries more of them. */
#include "ir/codegen/lower.h"
#include "ir/compile/compile.h"
#include "ir/compile/launcher.h"
#include "ir/timeline/verifier.h"
#include "tests/codegen/compare.h"
#include "tests/support/support.h"

enum {
  DEFAULT_GRAPHS = 60,
  MAX_RANK = 3,
};

typedef struct {
  const char *name;
  LsStrings shape;
  gboolean is_read;
} Tensor;

typedef struct {
  LsArena *arena;
  GRand *random;
  GString *script;
  LS_LIST(Tensor *) tensors;
  LsStrings inputs;
} Generator;

static const char *const index_names[] = {"i", "j", "k"};

static int below(const Generator *self, int limit) {
  return g_rand_int_range(self->random, 0, limit);
}

#define PICK(self, ...)                                                                            \
  ((const char *[]){__VA_ARGS__})[below((self), G_N_ELEMENTS(((const char *[]){__VA_ARGS__})))]

static const char *any_extent(const Generator *self) {
  return PICK(self, "1", "3", "6", "6", "11", "20", "n", "m");
}

static const char *joined(const Generator *self, LsStrings items) {
  return ls_strings_join(self->arena, items, ", ");
}

static LsStrings indices_for(int rank) {
  return (LsStrings){(const char **)index_names, rank};
}

static Tensor *add_tensor(Generator *self, LsStrings shape, const char *value) {
  Tensor *tensor = ls_new(self->arena, Tensor);
  *tensor = (Tensor){ls_format(self->arena, "t%d", self->tensors.len), shape};
  g_string_append_printf(
      self->script, "%s = te.%s([%s], %s, name=\"%s\")\n", tensor->name,
      value ? "compute" : "placeholder", joined(self, shape),
      value ? ls_format(self->arena, "lambda %s: %s", joined(self, indices_for(shape.len)), value)
            : "\"float64\"",
      tensor->name);
  ls_list_push(self->arena, &self->tensors, tensor);
  if (!value)
    ls_list_push(self->arena, &self->inputs, tensor->name);
  return tensor;
}

static const char *element(const Generator *self, Tensor *tensor, LsStrings indices) {
  tensor->is_read = TRUE;
  return ls_format(self->arena, "%s[%s]", tensor->name, indices.len ? joined(self, indices) : "()");
}

/* Any tensor whose axes can be found among @shape's, in any order; or else a new input. */
static const char *any_operand(Generator *self, LsStrings shape, LsStrings names) {
  for (int attempt = 0; attempt < 4; attempt++) {
    Tensor *tensor = self->tensors.items[below(self, self->tensors.len)];
    LsStrings indices = {0};
    LS_EACH (extent, tensor->shape) {
      const char *index = g_str_equal(extent, "1") ? "0" : NULL;
      for (int i = 0, start = below(self, MAX_RANK); i < shape.len && !index; i++)
        if (g_str_equal(shape.items[(start + i) % shape.len], extent))
          index = names.items[(start + i) % shape.len];
      if (index)
        ls_list_push(self->arena, &indices, index);
    }
    if (indices.len == tensor->shape.len)
      return element(self, tensor, indices);
  }
  int first = below(self, shape.len + 1);
  return element(self, add_tensor(self, ls_list_slice(shape, first, shape.len), NULL),
                 ls_list_slice(names, first, names.len));
}

static void add_elementwise(Generator *self, Tensor *x) {
  LsStrings indices = indices_for(x->shape.len);
  const char *a = element(self, x, indices);
  const char *value =
      below(self, 3) == 0
          ? ls_format(self->arena, "te.%s(%s)", PICK(self, "tanh", "sigmoid", "abs"), a)
          : ls_format(self->arena, "%s %s %s", a, PICK(self, "+", "* 0.5 -", "*"),
                      any_operand(self, x->shape, indices));
  add_tensor(self, x->shape, value);
}

/* A transpose, with a new axis to broadcast along if there is room. */
static void add_rearrangement(Generator *self, Tensor *x) {
  LsStrings shape = x->shape, indices = {0};
  ls_list_seal(&shape);
  if (shape.len < MAX_RANK && (shape.len < 2 || below(self, 2)))
    ls_list_push(self->arena, &shape, any_extent(self));
  int turn = below(self, shape.len);
  LsStrings turned = ls_list_copy(self->arena, shape);
  for (int dim = 0; dim < shape.len; dim++)
    turned.items[(dim + turn) % shape.len] = shape.items[dim];
  for (int dim = 0; dim < x->shape.len; dim++)
    ls_list_push(self->arena, &indices, index_names[(dim + turn) % shape.len]);
  add_tensor(self, turned, element(self, x, indices));
}

static void add_reduction(Generator *self, Tensor *x) {
  LsArena *arena = self->arena;
  LsStrings shape = {0}, indices = {0}, axes = {0};
  int surely_reduced = below(self, x->shape.len);
  gboolean keeps_dims = below(self, 4) == 0;
  for (int dim = 0; dim < x->shape.len; dim++) {
    if (dim != surely_reduced && below(self, 5) > 0) {
      ls_list_push(arena, &indices, index_names[shape.len]);
      ls_list_push(arena, &shape, x->shape.items[dim]);
      continue;
    }
    const char *axis = ls_format(arena, "r%d_%d", self->tensors.len, dim);
    g_string_append_printf(self->script, "%s = te.reduce_axis((0, %s), name=\"r%d\")\n", axis,
                           x->shape.items[dim], dim);
    ls_list_push(arena, &axes, axis);
    ls_list_push(arena, &indices, axis);
    if (keeps_dims)
      ls_list_push(arena, &shape, "1");
  }
  const char *term = element(self, x, indices);
  if (below(self, 3) == 0)
    term = ls_format(arena, "%s * %s", term, any_operand(self, x->shape, indices));
  add_tensor(self, shape,
             ls_format(arena, "te.%s(%s, axis=[%s])", PICK(self, "sum", "sum", "max", "min"), term,
                       joined(self, axes)));
}

/* A reversal, or the difference of neighbours. */
static void add_reindexing(Generator *self, Tensor *x) {
  LsArena *arena = self->arena;
  LsStrings plain = indices_for(x->shape.len), moved = ls_list_copy(arena, plain);
  int dim = below(self, x->shape.len);
  gboolean reverses = below(self, 2);
  moved.items[dim] = reverses
                         ? ls_format(arena, "%s - 1 - %s", x->shape.items[dim], plain.items[dim])
                         : ls_format(arena, "te.max(%s - 1, 0)", plain.items[dim]);
  const char *value = element(self, x, moved);
  add_tensor(self, x->shape,
             reverses ? value : ls_format(arena, "%s - %s", value, element(self, x, plain)));
}

static const char *random_script(LsArena *arena, GRand *random) {
  static void (*const makers[])(Generator *, Tensor *) = {
      add_elementwise,   add_elementwise, add_elementwise, add_elementwise, add_rearrangement,
      add_rearrangement, add_reduction,   add_reduction,   add_reduction,   add_reindexing};
  g_autoptr(GString) script = g_string_new("n, m = te.var(\"n\"), te.var(\"m\")\n");
  Generator self = {arena, random, script};
  LsStrings shape = {0};
  for (int rank = 2 + (below(&self, 3) == 0); rank > 0; rank--)
    ls_list_push(arena, &shape, any_extent(&self));
  Tensor *last = add_tensor(&self, shape, NULL);
  for (int left = 1 + below(&self, 8); left > 0; left--) {
    Tensor *x = below(&self, 3) > 0 ? last : self.tensors.items[below(&self, self.tensors.len)];
    (x->shape.len == 0 ? add_rearrangement : makers[below(&self, G_N_ELEMENTS(makers))])(&self, x);
    last = ls_list_last(self.tensors);
  }
  LsStrings params = self.inputs;
  LS_EACH (tensor, self.tensors)
    if (!ls_list_has(self.inputs, tensor->name) && (!tensor->is_read || below(&self, 8) == 0))
      ls_list_push(arena, &params, tensor->name);
  /* This makes both sizes known, wherever they turn up. */
  return ls_format(
      arena,
      "%ssizes = te.placeholder((n, m), name=\"sizes\")\nf = te.create_prim_func([sizes, %s])\n",
      script->str, joined(&self, params));
}

static LsPins random_pins(LsArena *arena, GRand *random, const LsCompilation *compilation) {
  LsPins pins = {0};
  LS_EACH (kernel, compilation->kernels) {
    LsPin pin = {ls_strdup(arena, kernel->name), {.cores = g_rand_int_range(random, 1, 5)}};
    for (int i = 0; kernel->problem && i < kernel->problem->axes.len; i++) {
      gint64 extent = kernel->problem->axes.items[i].extent;
      gint64 tile = g_rand_boolean(random) ? 1 << g_rand_int_range(random, 0, 6)
                                           : g_rand_int_range(random, 1, (int)extent + 1);
      pin.choice.tiles[i] = MIN(tile, extent);
    }
    ls_list_push(arena, &pins, pin);
  }
  return pins;
}

/* Interprets @func, and what lowering makes of it. */
static const char *compare(LsArena *arena, const LsFunc *func, const LsArguments *expected) {
  LsLowered lowered = ls_lower(arena, ls_module_new(arena, (LsModule){LS_LIST_OF(LsFuncs, func)}),
                               (LsCodegenOptions){0});
  const char *fault = ls_test_compare_interpreted(arena, func, expected);
  return fault ? fault
               : ls_test_compare_interpreted(
                     arena, ls_module_entry(ls_list_last(lowered.steps).module), expected);
}

static const char *compare_open_tiles(LsArena *arena, const LsKernel *kernel) {
  const LsFunc *open = ls_kernel_with_open_tiles(arena, kernel);
  return open ? compare(arena, open, ls_test_interpret(arena, kernel->func, 0))
              : "open tiles are refused";
}

/* What is wrong with the compiled program, or NULL. */
static const char *find_fault(LsArena *arena, LsTimeline *timeline, int seed) {
  const LsCompilation *compilation = timeline->compilation;
  if (seed % 4 == 0)
    ls_timeline_verify(timeline, NULL);
  LS_EACH (diag, timeline->diagnostics)
    if (!ls_diag_is(diag, "compile/no-fit"))
      return diag->message;
  int n_operators = 0;
  LS_EACH (kernel, compilation->kernels) {
    n_operators += kernel->operators.len;
    if (!kernel->solution || strstr(kernel->reason, "cannot be scheduled"))
      return kernel->reason;
  }
  g_assert_cmpint(n_operators, ==, compilation->operators.len);
  LS_EACH (decision, compilation->decisions)
    g_assert_nonnull(decision.reason);

  const LsFunc *input = ls_module_entry(ls_timeline_snapshot(timeline, 0)->module);
  const LsArguments *expected = ls_test_interpret(arena, input, 0);
  const char *fault = compare(arena, compilation->func, expected);
  if (!fault && seed % 4 == 1)
    fault = compare_open_tiles(arena, compilation->kernels.items[0]);
  if (!fault && seed % 15 == 0)
    fault = ls_test_compare_native(arena, compilation->func, (LsCodegenOptions){0}, expected);
  return fault;
}

typedef struct {
  int fused, refused, horizontal, lifted;
} Tally;

static void try_graph(int seed, Tally *tally) {
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  const char *script = random_script(arena, random);
  LsMachine machine = *ls_machine_open(arena, ls_test_path("fixtures/machines/small.json"), NULL);
  machine.hardware.buffer_bytes = 256 << g_rand_int_range(random, 0, 8);
  machine.hardware.vector_bytes = 32 << g_rand_int_range(random, 0, 2);
  LsFlags flags = ls_flags_default();
  flags.values[LS_FLAG_DISABLE_LIFTING].number = g_rand_boolean(random);
  LsCompileOptions options = {&machine, &flags, LS_LIST_OF(LsSizes, {"n", 24}, {"m", 9})};

  /* First with the solver's tiles, and then with any. */
  for (int round = 0; round < 2; round++) {
    g_autoptr(LsTimeline) timeline = ls_test_load(script);
    const LsCompilation *compilation = ls_timeline_compile(timeline, options);
    const char *fault = compilation ? find_fault(arena, timeline, seed + round)
                                    : ls_test_first_error(timeline)->message;
    if (fault) {
      g_test_fail_printf("graph %d, round %d: %s", seed, round, fault);
      g_test_message("graph %d, round %d: %s\n%s", seed, round, fault, script);
      return;
    }
    options.pins = random_pins(arena, random, compilation);
    LS_EACH (decision, compilation->decisions) {
      tally->fused += decision.outcome == LS_PAIR_FUSED;
      tally->refused += decision.outcome == LS_PAIR_REFUSED;
      tally->lifted += decision.outcome == LS_PAIR_LIFTED;
      tally->horizontal += decision.outcome == LS_PAIR_FUSED && decision.shared;
    }
  }
}

static void test_values(void) {
  const char *wanted = g_getenv("LOOPSCOPE_TEST_GRAPHS");
  int count = wanted ? (int)g_ascii_strtoll(wanted, NULL, 10) : DEFAULT_GRAPHS;
  Tally tally = {0};
  for (int seed = 0; seed < count; seed++)
    try_graph(seed, &tally);
  g_test_message("%d pairs fused, %d of them horizontally; %d refused, %d lifted", tally.fused,
                 tally.horizontal, tally.refused, tally.lifted);
  g_assert_cmpint(tally.fused, >, count);
  g_assert_true(tally.refused > 0 && tally.horizontal > 0 && tally.lifted > 0);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/compile/random/values", test_values);
  return g_test_run();
}
