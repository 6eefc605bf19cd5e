/* The built-in intrinsics. Each is one of three computations over a tile (a copy, a fill, or a
 * widening multiply-accumulate), so a few tables give them all. Names, shapes, scopes and calls are
 * those that TVM's traces and code generators expect. */
#include "ir/arith/access.h"
#include "ir/core/fold.h"
#include "ir/tensorize/intrinsic.h"

/* The axes are named by the letters of "ijk", of which `k` is summed over. */
typedef struct {
  int extents[3];
} Tile;

typedef struct {
  const char *name, *type, *scope;
  const char *axes; /* one letter for each dimension; "0" for a dimension of one element */
} Operand;

typedef struct Recipe Recipe;
struct Recipe {
  const char *name;
  Tile tile;
  Operand operands[3]; /* the output last */
  const LsStmt *(*implement)(LsArena *arena, const Recipe *recipe, LsBuffers buffers);
  const char *detail; /* a fragment's layout, or an instruction's name */
};
typedef LS_LIST(Recipe) Recipes;

static const LsExpr *number(LsArena *arena, int value) {
  return ls_int(arena, LS_INT32, value);
}

static LsType type_named(const char *name) {
  LsType type = LS_VOID;
  ls_type_parse(name, &type);
  return type;
}

static const LsStmt *evaluate(LsArena *arena, const char *name, LsExprs args) {
  return ls_stmt_new(
      arena, (LsStmt){.kind = LS_STMT_EVALUATE, .value = ls_call(arena, LS_HANDLE, name, args)});
}

/* A buffer of fragments is an array of them, row by row. */
static const LsExpr *fragment_index(LsArena *arena, const LsBuffer *buffer) {
  const LsExpr *pitch = buffer->strides.items[0];
  const LsExpr *rows = buffer->shape.items[0], *columns = buffer->shape.items[1];
  const LsExpr *row = ls_floordiv(arena, ls_floordiv(arena, buffer->elem_offset, pitch), rows);
  const LsExpr *column =
      ls_floordiv(arena, ls_floormod(arena, buffer->elem_offset, pitch), columns);
  return ls_add(arena, ls_mul(arena, row, ls_floordiv(arena, pitch, columns)), column);
}

static LsExprs fragment_arguments(LsArena *arena, const Recipe *recipe, const LsBuffer *fragment) {
  LsExprs args = {0};
  ls_list_push(arena, &args, fragment->data);
  for (int i = 0; i < 3; i++)
    ls_list_push(arena, &args, number(arena, recipe->tile.extents[i]));
  ls_list_push(arena, &args, fragment_index(arena, fragment));
  return args;
}

static const LsStmt *move_fragment(LsArena *arena, const Recipe *recipe, LsBuffers buffers) {
  gboolean loads = g_str_has_prefix(buffers.items[1]->scope, "wmma.");
  const LsBuffer *memory = buffers.items[loads ? 0 : 1];
  const LsExpr *pitch = memory->strides.items[0];
  LsExprs access =
      LS_LIST_OF(LsExprs, ls_call(arena, memory->type, "type_annotation", (LsExprs){0}),
                 memory->data, memory->elem_offset, ls_mul(arena, pitch, memory->shape.items[0]),
                 number(arena, loads ? 1 : 2));
  LsExprs args = fragment_arguments(arena, recipe, buffers.items[loads ? 1 : 0]);
  ls_list_push(arena, &args, ls_call(arena, LS_HANDLE, "tvm_access_ptr", access));
  ls_list_push(arena, &args, pitch);
  ls_list_push(arena, &args, ls_string(arena, recipe->detail));
  return evaluate(arena, loads ? "tvm_load_matrix_sync" : "tvm_store_matrix_sync", args);
}

static const LsStmt *fill_fragment(LsArena *arena, const Recipe *recipe, LsBuffers buffers) {
  LsExprs args = fragment_arguments(arena, recipe, buffers.items[0]);
  ls_list_push(arena, &args, ls_float(arena, LS_FLOAT32, 0));
  return evaluate(arena, "tvm_fill_fragment", args);
}

static const LsStmt *multiply_fragments(LsArena *arena, G_GNUC_UNUSED const Recipe *recipe,
                                        LsBuffers buffers) {
  LsBuffers order =
      LS_LIST_OF(LsBuffers, buffers.items[2], buffers.items[0], buffers.items[1], buffers.items[2]);
  LsExprs args = {0};
  LS_EACH (fragment, order) {
    ls_list_push(arena, &args, fragment->data);
    ls_list_push(arena, &args, fragment_index(arena, fragment));
  }
  return evaluate(arena, "tvm_mma_sync", args);
}

/* All of @buffer in one register. */
static const LsExpr *load_register(LsArena *arena, const LsBuffer *buffer) {
  int lanes = ls_buffer_size(arena, buffer)->value;
  LsExprs indices = {0};
  for (int i = 1; i < buffer->shape.len; i++)
    ls_list_push(arena, &indices, number(arena, 0));
  ls_list_push(arena, &indices,
               lanes == 1 ? number(arena, 0)
                          : ls_expr_new(arena, LS_EXPR_RAMP, ls_type_with_lanes(LS_INT32, lanes),
                                        LS_LIST_OF(LsExprs, number(arena, 0), number(arena, 1))));
  return ls_load(arena, buffer, indices);
}

static const LsExpr *reinterpret(LsArena *arena, LsType type, const LsExpr *value) {
  if (ls_type_equal(type, value->type))
    return value;
  return ls_call(arena, type, "reinterpret", LS_LIST_OF(LsExprs, value));
}

static const LsStmt *dot_on_gpu(LsArena *arena, const Recipe *recipe, LsBuffers buffers) {
  const LsExpr *sum = load_register(arena, buffers.items[2]);
  LsExprs args =
      LS_LIST_OF(LsExprs, ls_string(arena, recipe->detail), load_register(arena, buffers.items[0]),
                 load_register(arena, buffers.items[1]), ls_int(arena, sum->type, 0));
  return ls_store(arena, sum->buffer, sum->args,
                  ls_add(arena, sum, ls_call(arena, sum->type, "call_pure_extern", args)));
}

/* Each 32-bit lane of the sum gains the dot product of four bytes from either operand, so the four
 * bytes of the first are repeated in every lane. x86 types the operands as words, Arm as bytes. */
static const LsStmt *dot_on_cpu(LsArena *arena, const Recipe *recipe, LsBuffers buffers) {
  const LsExpr *sum = load_register(arena, buffers.items[2]);
  const LsExpr *rows = load_register(arena, buffers.items[1]);
  const LsExpr *word =
      reinterpret(arena, buffers.items[2]->type, load_register(arena, buffers.items[0]));
  const LsExpr *repeated =
      ls_expr_new(arena, LS_EXPR_BROADCAST, sum->type, LS_LIST_OF(LsExprs, word));
  LsType operand = g_str_has_prefix(recipe->detail, "llvm.x86") ? sum->type : rows->type;
  LsExprs args =
      LS_LIST_OF(LsExprs, ls_string(arena, recipe->detail), sum,
                 reinterpret(arena, operand, repeated), reinterpret(arena, operand, rows));
  return ls_store(arena, sum->buffer, sum->args,
                  ls_call(arena, sum->type, "call_llvm_pure_intrin", args));
}

typedef struct {
  const char *tag, *type;
} Element;

/* Elements of less than a byte must lie with the summed axis last. */
static gboolean has_layout(Element element, const char *axes) {
  return type_named(element.type).bits >= 8 || axes[1] == 'k';
}

static void add_wmma_loads(LsArena *arena, Recipes *recipes, const char *shape, Tile tile,
                           Element element, const char *suffix, const char *scope) {
  static const struct {
    const char *tag, *scope, *axes, *layout;
  } fragments[] = {
      {"a", "wmma.matrix_a", "ik", "row_major"},
      {"a_trans", "wmma.matrix_a", "ki", "col_major"},
      {"b", "wmma.matrix_b", "kj", "row_major"},
      {"b_trans", "wmma.matrix_b", "jk", "col_major"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(fragments); i++)
    if (has_layout(element, fragments[i].axes))
      ls_list_push(arena, recipes,
                   (Recipe){ls_format(arena, "wmma_load_%s_%s_%s_%s", shape, element.tag,
                                      fragments[i].tag, suffix),
                            tile,
                            {{"A", element.type, scope, fragments[i].axes},
                             {"C", element.type, fragments[i].scope, fragments[i].axes}},
                            move_fragment,
                            fragments[i].layout});
}

static void add_wmma_family(LsArena *arena, Recipes *recipes, Tile tile, Element input,
                            Element sum) {
  static const char *const memories[][2] = {
      {"shared", "shared"}, {"shared_dyn", "shared.dyn"}, {"global", "global"}};
  const char *shape =
      ls_format(arena, "%dx%dx%d", tile.extents[0], tile.extents[1], tile.extents[2]);
  Operand accumulator = {"C", sum.type, "wmma.accumulator", "ij"};
  for (int transposed = !has_layout(input, "kj"); transposed < 2; transposed++)
    ls_list_push(arena, recipes,
                 (Recipe){ls_format(arena, "wmma_sync_%s_%s%s%s%s", shape, input.tag, input.tag,
                                    sum.tag, transposed ? "_trans" : ""),
                          tile,
                          {{"A", input.type, "wmma.matrix_a", "ik"},
                           {"B", input.type, "wmma.matrix_b", transposed ? "jk" : "kj"},
                           accumulator},
                          multiply_fragments,
                          NULL});
  ls_list_push(arena, recipes,
               (Recipe){ls_format(arena, "wmma_fill_%s_%s", shape, sum.tag),
                        tile,
                        {accumulator},
                        fill_fragment,
                        NULL});
  for (gsize i = 0; i < G_N_ELEMENTS(memories); i++) {
    const char *suffix = memories[i][0], *scope = memories[i][1];
    if (!g_str_equal(scope, "global"))
      add_wmma_loads(arena, recipes, shape, tile, input, suffix, scope);
    ls_list_push(arena, recipes,
                 (Recipe){ls_format(arena, "wmma_store_%s_%s_%s", shape, sum.tag, suffix),
                          tile,
                          {{"A", sum.type, accumulator.scope, "ij"}, {"C", sum.type, scope, "ij"}},
                          move_fragment,
                          "row_major"});
  }
}

static Recipe gpu_dot(const char *name, const char *a, const char *b, const char *sum) {
  return (Recipe){name,
                  {{1, 1, 4}},
                  {{"A", a, "shared", "k"}, {"B", b, "shared", "k"}, {"C", sum, "local", "0"}},
                  dot_on_gpu,
                  "__dp4a"};
}

static Recipe cpu_dot(const char *name, int lanes, const char *a, const char *b, const char *sum,
                      const char *instruction) {
  return (Recipe){name,
                  {{lanes, 1, 4}},
                  {{"A", a, "global", "k"}, {"B", b, "global", "ik"}, {"C", sum, "global", "i"}},
                  dot_on_cpu,
                  instruction};
}

static Recipes all_recipes(LsArena *arena) {
  const Element f16 = {"f16", "float16"}, f32 = {"f32", "float32"};
  const Element s4 = {"s4", "int4"}, s8 = {"s8", "int8"}, s32 = {"s32", "int32"};
  Recipes recipes = {0};
  add_wmma_family(arena, &recipes, (Tile){{16, 16, 16}}, f16, f16);
  add_wmma_family(arena, &recipes, (Tile){{16, 16, 16}}, f16, f32);
  add_wmma_family(arena, &recipes, (Tile){{16, 16, 16}}, s8, s32);
  add_wmma_family(arena, &recipes, (Tile){{8, 8, 32}}, s4, s32);
  Recipes dots = LS_LIST_OF(
      Recipes, gpu_dot("dp4a", "int8", "int8", "int32"),
      gpu_dot("dp4a_s8s8s32", "int8", "int8", "int32"),
      gpu_dot("dp4a_u8s8s32", "uint8", "int8", "int32"),
      gpu_dot("dp4a_s8u8s32", "int8", "uint8", "int32"),
      gpu_dot("dp4a_u8u8u32", "uint8", "uint8", "uint32"),
      cpu_dot("dot_16x4_vnni", 16, "uint8", "int8", "int32", "llvm.x86.avx512.vpdpbusd.512"),
      cpu_dot("dot_4x4_i8i8s32_sdot", 4, "int8", "int8", "int32", "llvm.aarch64.neon.sdot"),
      cpu_dot("dot_4x4_u8u8u32_udot", 4, "uint8", "uint8", "uint32", "llvm.aarch64.neon.udot"));
  ls_list_extend(arena, &recipes, dots);
  return recipes;
}

static int extent_of(const Recipe *recipe, char axis) {
  return axis == '0' ? 1 : recipe->tile.extents[axis - 'i'];
}

/* A fragment may be a window of a larger buffer, and starts at a multiple of its own width. */
static const LsBuffer *declare(LsArena *arena, const Recipe *recipe, Operand operand,
                               gboolean for_code) {
  gboolean is_fragment = g_str_has_prefix(recipe->name, "wmma");
  LsBuffer fields = {.name = operand.name,
                     .type = type_named(operand.type),
                     .scope = operand.scope,
                     .elem_offset = ls_var(arena, "elem_offset", LS_INT32),
                     .align = recipe->implement == dot_on_gpu ? 4 : 0};
  for (int i = 0; operand.axes[i]; i++) {
    ls_list_push(arena, &fields.shape, number(arena, extent_of(recipe, operand.axes[i])));
    if (is_fragment && for_code)
      ls_list_push(arena, &fields.strides,
                   ls_var(arena, ls_format(arena, "%s_s%d", operand.name, i), LS_INT32));
  }
  fields.offset_factor = is_fragment ? ls_list_last(fields.shape)->value : 1;
  return ls_buffer_new(arena, fields);
}

static const LsExpr *element_of(LsArena *arena, const LsBuffer *buffer, Operand operand,
                                const LsVar *const *vars) {
  LsExprs indices = {0};
  for (const char *axis = operand.axes; *axis; axis++)
    ls_list_push(arena, &indices, *axis == '0' ? number(arena, 0) : vars[*axis - 'i']);
  return ls_load(arena, buffer, indices);
}

static const LsStmt *describe_element(LsArena *arena, const Recipe *recipe, LsBuffers buffers,
                                      const LsVar *const *vars) {
  LsExprs elements = {0};
  for (int i = 0; i < buffers.len; i++)
    ls_list_push(arena, &elements, element_of(arena, buffers.items[i], recipe->operands[i], vars));
  const LsExpr *output = ls_list_last(elements);
  const LsExpr *value = buffers.len == 1 ? ls_number(arena, output->type, 0) : elements.items[0];
  if (buffers.len == 3)
    value = ls_add(arena, output,
                   ls_mul(arena, ls_cast(arena, output->type, elements.items[0]),
                          ls_cast(arena, output->type, elements.items[1])));
  return ls_store(arena, output->buffer, output->args, value);
}

/* The loops follow the output's dimensions, and a sum comes last. */
static const LsStmt *describe(LsArena *arena, const Recipe *recipe, LsBuffers buffers) {
  gboolean sums = buffers.len == 3;
  const char *order =
      ls_format(arena, "%s%s", recipe->operands[buffers.len - 1].axes, sums ? "k" : "");
  const LsVar *vars[3] = {0};
  LsBlock block = {.name = sums ? "update" : "tile"};
  for (const char *axis = order + (*order == '0'); *axis; axis++) {
    vars[*axis - 'i'] = ls_var(arena, ls_format(arena, "v%c", *axis), LS_INT32);
    ls_list_push(arena, &block.axes,
                 (LsAxis){vars[*axis - 'i'],
                          sums && *axis == 'k' ? LS_AXIS_REDUCE : LS_AXIS_SPATIAL,
                          ls_range_to(arena, number(arena, extent_of(recipe, *axis))),
                          ls_var(arena, ls_format(arena, "%c", *axis), LS_INT32)});
  }
  const LsStmt *store = describe_element(arena, recipe, buffers, vars);
  const LsStmt *nest =
      ls_block_with_regions(arena, (LsStmt){.block = block, .body = store}, buffers);
  for (int i = block.axes.len - 1; i >= 0; i--)
    nest = ls_serial_loop(arena, block.axes.items[i].binding, block.axes.items[i].range, nest);
  return nest;
}

static const LsFunc *build_func(LsArena *arena, const Recipe *recipe, gboolean for_code) {
  LsFunc func = {.name = ls_format(arena, "%s_%s", recipe->name, for_code ? "impl" : "desc")};
  LsBuffers buffers = {0};
  for (int i = 0; i < 3 && recipe->operands[i].name; i++) {
    const LsBuffer *buffer = declare(arena, recipe, recipe->operands[i], for_code);
    ls_list_push(arena, &buffers, buffer);
    ls_list_push(arena, &func.params, (LsParam){ls_var(arena, buffer->name, LS_HANDLE), buffer});
  }
  LsBlock root = {.name = "root"};
  ls_list_push(arena, &root.writes, ls_region_whole(arena, ls_list_last(buffers)));
  if (buffers.len == 3)
    ls_list_extend(arena, &root.reads, root.writes);
  for (int i = 0; i < buffers.len - 1; i++)
    ls_list_push(arena, &root.reads, ls_region_whole(arena, buffers.items[i]));
  func.root =
      ls_block(arena, root, (for_code ? recipe->implement : describe)(arena, recipe, buffers));
  return ls_func_new(arena, func);
}

const LsIntrin *ls_intrin_builtin(LsArena *arena, const char *name) {
  Recipes recipes = all_recipes(arena);
  LS_EACH (recipe, recipes) {
    if (!g_str_equal(recipe.name, name))
      continue;
    LsIntrin intrin = {.name = recipe.name,
                       .description = build_func(arena, &recipe, FALSE),
                       .implementation = build_func(arena, &recipe, TRUE)};
    return ls_arena_copy(arena, &intrin, sizeof intrin);
  }
  return NULL;
}

LsStrings ls_intrin_builtin_names(LsArena *arena) {
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  Recipes recipes = all_recipes(arena);
  LsStrings names = {0};
  LS_EACH (recipe, recipes)
    if (g_hash_table_add(seen, (void *)recipe.name))
      ls_list_push(arena, &names, recipe.name);
  return names;
}
