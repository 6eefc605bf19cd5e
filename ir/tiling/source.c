#include "ir/tiling/source.h"

#include "ir/codegen/write/names.h"
#include "ir/text/amounts.h"
#include "ir/tiling/kernel.h"

/* The files of portable/, a line to a string. */
static const char *const solver_lines[] = {
#include "ir/tiling/portable.inc"
};

typedef struct {
  LsArena *arena;
  const LsTilingProblem *problem;
  const LsTiledKernel *kernel;
  GString *text;
} Writer;

/* NULL if @e is no arithmetic on the sizes. */
static const char *size_text(const Writer *writer, const LsExpr *e) {
  static const char *const forms[] = {
      [LS_EXPR_ADD] = "+",      [LS_EXPR_SUB] = "-",      [LS_EXPR_MUL] = "*",
      [LS_EXPR_DIV] = "/",      [LS_EXPR_MOD] = "%",      [LS_EXPR_FLOORDIV] = "/",
      [LS_EXPR_FLOORMOD] = "%", [LS_EXPR_MIN] = "lesser", [LS_EXPR_MAX] = "greater",
  };
  LsArena *arena = writer->arena;
  if (e->kind == LS_EXPR_INT)
    return ls_format(arena, "%" G_GINT64_FORMAT, e->value);
  if (ls_list_has(writer->kernel->size_vars, e))
    return ls_format(arena, "sizes[%d]", ls_list_find(writer->kernel->size_vars, e));
  if (e->kind == LS_EXPR_CAST)
    return size_text(writer, e->a);
  if (e->kind < LS_EXPR_ADD || e->kind > LS_EXPR_MAX)
    return NULL;
  const char *a = size_text(writer, e->a), *b = size_text(writer, e->b);
  if (!a || !b)
    return NULL;
  return e->kind >= LS_EXPR_MIN ? ls_format(arena, "%s(%s, %s)", forms[e->kind], a, b)
                                : ls_format(arena, "(%s %s %s)", a, forms[e->kind], b);
}

/* @solved is what the solver took @length to be. */
static const char *length_text(const Writer *writer, const LsExpr *length, gint64 solved) {
  const char *text = length->kind == LS_EXPR_INT ? NULL : size_text(writer, length);
  return text ? ls_format(writer->arena, "greater(1, %s)", text)
              : ls_format(writer->arena, "%" G_GINT64_FORMAT, solved);
}

static const char *truth(gboolean value) {
  return value ? "true" : "false";
}

static void write_reaches(const Writer *writer, const LsReaches *reaches, LsExprs lengths) {
  GString *text = writer->text;
  g_string_append_printf(text, "      {.reaches = {.rank = %d,\n", reaches->rank);
  for (int i = 0; i < reaches->rank; i++) {
    const LsReach *reach = &reaches->dimensions[i];
    LsStrings strides = {0};
    for (int axis = 0; axis < MAX(1, writer->kernel->model.n_axes); axis++)
      ls_list_push(writer->arena, &strides, ls_real_text(writer->arena, reach->strides[axis]));
    g_string_append_printf(
        text, "                   .dimensions[%d] = {%s, %s, %" G_GINT64_FORMAT ", {%s}},\n", i,
        length_text(writer, lengths.items[i], reach->length), truth(reach->is_whole), reach->halo,
        ls_strings_join(writer->arena, strides, ", "));
  }
  g_string_append_printf(text, "                   .inside = %u},\n", reaches->inside);
}

static void write_tensors(const Writer *writer) {
  const LsTiledKernel *kernel = writer->kernel;
  g_string_append_printf(writer->text, "  const LsKernelTensor tensors[] = {\n");
  for (int i = 0; i < kernel->model.n_tensors; i++) {
    const LsKernelTensor *tensor = &kernel->model.tensors[i];
    g_string_append_printf(writer->text, "      /* %s */\n",
                           ls_c_identifier(writer->arena, kernel->buffers.items[i]->name));
    write_reaches(writer, &tensor->reaches, kernel->tensor_lengths.items[i]);
    g_string_append_printf(
        writer->text,
        "       .element_bytes = %d, .is_loaded = %s, .is_stored = %s, .reuses = %d},\n",
        tensor->element_bytes, truth(tensor->is_loaded), truth(tensor->is_stored), tensor->reuses);
  }
  g_string_append(writer->text, kernel->model.n_tensors > 0 ? "  };\n" : "  {0}};\n");
}

static void write_stages(const Writer *writer) {
  const LsTiledKernel *kernel = writer->kernel;
  g_string_append_printf(writer->text, "  const LsKernelStage stages[] = {\n");
  for (int i = 0; i < kernel->model.n_stages; i++) {
    LsOperations each = kernel->model.stages[i].operations;
    write_reaches(writer, &kernel->model.stages[i].reaches, kernel->stage_lengths.items[i]);
    g_string_append_printf(writer->text,
                           "       .operations = {.simple = %d, .math = %d, .gathers = %d, "
                           ".is_chain = %s,\n"
                           "                      .has_lanes = %s, .element_bytes = %d}},\n",
                           each.simple, each.math, each.gathers, truth(each.is_chain),
                           truth(each.has_lanes), each.element_bytes);
  }
  g_string_append(writer->text, kernel->model.n_stages > 0 ? "  };\n" : "  {0}};\n");
}

static void write_model(const Writer *writer) {
  const LsKernelModel *model = &writer->kernel->model;
  write_tensors(writer);
  write_stages(writer);
  g_string_append_printf(writer->text,
                         "  LsKernelModel kernel = {.n_axes = %d, .n_tensors = %d, .n_stages = %d, "
                         ".serial_axes = %u,\n"
                         "                          .tensors = tensors, .stages = stages};\n",
                         model->n_axes, model->n_tensors, model->n_stages, model->serial_axes);
  for (int i = 0; i < model->n_axes; i++)
    g_string_append_printf(
        writer->text, "  kernel.extents[%d] = %s;\n", i,
        length_text(writer, writer->kernel->extents.items[i], model->extents[i]));
}

static void write_settings(const Writer *writer, LsSolveOptions options) {
  const LsMachine *machine = writer->problem->machine;
  g_string_append_printf(writer->text, "/* %s */\nstatic const LsHardware machine = {\n",
                         ls_c_identifier(writer->arena, machine->name));
  LsHardwareFigures figures = ls_hardware_figures(writer->arena, &machine->hardware);
  LS_EACH (figure, figures)
    g_string_append_printf(writer->text, "    .%s = %s,\n", figure.name, figure.value);
  g_string_append_printf(writer->text,
                         "};\n\n"
                         "static const LsSolveOptions flags = {\n"
                         "    .algorithm = %s,\n"
                         "    .accuracy_level = %d,\n"
                         "    .tradeoff = %s,\n"
                         "    .buffer_threshold = %d,\n"
                         "    .core_threshold = %d,\n"
                         "};\n\n",
                         options.algorithm == LS_HIGH_PERF ? "LS_HIGH_PERF" : "LS_AXES_REORDER",
                         options.accuracy_level, truth(options.tradeoff), options.buffer_threshold,
                         options.core_threshold);
}

static void write_introduction(const Writer *writer, const char *name) {
  LsArena *arena = writer->arena;
  LsStrings sizes = {0}, axes = {0};
  LS_EACH (size, writer->problem->sizes)
    ls_list_push(arena, &sizes, ls_c_identifier(arena, size.name));
  LS_EACH (axis, writer->problem->axes)
    ls_list_push(arena, &axes, ls_c_identifier(arena, axis.name));
  g_string_append_printf(
      writer->text,
      "/* Generated by Loopscope. Build with: cc -c, and link with -lm.\n"
      " *\n"
      " * %s_tiling(), at the end, picks the kernel's tiles for the shapes that it is given.\n"
      " *   sizes: %s\n"
      " *   tiles: %s\n"
      " * It returns 0, or 1 if no tile fits the local buffer. */\n"
      "#define LS_PORTABLE static inline\n\n",
      name, sizes.len > 0 ? ls_strings_join(arena, sizes, ", ") : "none",
      axes.len > 0 ? ls_strings_join(arena, axes, ", ") : "none");
}

const char *ls_tiling_source(LsArena *arena, const LsTilingProblem *problem, LsSolveOptions options,
                             const char *name) {
  g_autoptr(GString) text = g_string_new(NULL);
  Writer writer = {arena, problem, problem->kernel, text};
  write_introduction(&writer, name);
  for (gsize i = 0; i < G_N_ELEMENTS(solver_lines); i++)
    g_string_append_printf(text, "%s\n", solver_lines[i]);
  g_string_append(text, "\n"
                        "static inline int64_t lesser(int64_t a, int64_t b) {\n"
                        "  return a < b ? a : b;\n"
                        "}\n\n"
                        "static inline int64_t greater(int64_t a, int64_t b) {\n"
                        "  return a > b ? a : b;\n"
                        "}\n\n");
  write_settings(&writer, options);
  g_string_append_printf(
      text,
      "static bool evaluate(void *kernel, LsChoice *choice, int64_t least_cores, LsCost *cost) {\n"
      "  *cost = ls_kernel_cost(kernel, &machine, choice, least_cores);\n"
      "  return true;\n"
      "}\n\n"
      "int %s_tiling(const int64_t *sizes, int64_t *tiles, int64_t *cores) {\n"
      "  (void)sizes;\n",
      name);
  write_model(&writer);
  g_string_append(text, "\n"
                        "  LsSearchSpace space = ls_kernel_space(&kernel, &machine);\n"
                        "  space.evaluate = evaluate;\n"
                        "  space.data = &kernel;\n"
                        "  LsSearchPoint best = ls_search(&space, flags);\n"
                        "  for (int axis = 0; axis < kernel.n_axes; axis++)\n"
                        "    tiles[axis] = best.choice.tiles[axis];\n"
                        "  *cores = best.choice.cores;\n"
                        "  return best.cost.fit != LS_FIT_YES;\n"
                        "}\n");
  return ls_strdup(arena, text->str);
}
