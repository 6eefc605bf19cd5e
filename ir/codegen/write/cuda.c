/* The CUDA target: a __global__ function for each nest of launch loops, and a host function that
 * takes device pointers and launches them in order. */
#include "ir/codegen/lower/threads.h"
#include "ir/codegen/lower/uses.h"
#include "ir/codegen/write/expr.h"
#include "ir/codegen/write/names.h"
#include "ir/core/fold.h"
#include "ir/core/walk.h"
#include "ir/exec/value.h"

/* The most that any GPU allows. */
#define MAX_BLOCK_THREADS 1024
#define MAX_STATIC_SHARED (48 << 10)
#define MAX_SHARED (227 << 10)
#define MAX_LOCAL (512 << 10)
static const gint64 max_extents[LS_N_LAUNCH_AXES] = {65535, 65535, G_MAXINT32, 64, 1024, 1024};

#define ALIGNMENT 16

typedef struct {
  const LsStmt *nest, *body;
  const char *name;
  const LsExpr *extents[LS_N_LAUNCH_AXES]; /* NULL for an axis that is not bound */
  /* Shared memory that is too large or not constant is carved from one pool. */
  LsBuffers pooled;
  LsExprs pool_offsets;
  const LsExpr *pool_bytes;
} Kernel;

typedef struct {
  LsWriter base;
  const LsFunc *func;
  const char *func_name;
  LsCodeLines kernels;  /* their definitions, which go before the host's code */
  const Kernel *kernel; /* the one being written; NULL on the host */
} CudaWriter;

static const char *checker(LsWriter *writer) {
  ls_write_stop(writer);
  return ls_write_define(writer, "check",
                         "static void check(cudaError_t status) {\n"
                         "  if (status != cudaSuccess)\n"
                         "    stop(cudaGetErrorString(status));\n"
                         "}");
}

static void plan_shared_memory(LsWriter *writer, Kernel *kernel) {
  LsArena *arena = writer->arena;
  LsStmts allocations = ls_stmt_collect(arena, kernel->body, LS_STMT_ALLOCATE);
  const LsExpr *total = ls_int(arena, LS_INT64, 0), *unit = ls_int(arena, LS_INT64, ALIGNMENT);
  LS_EACH (allocation, allocations) {
    const LsBuffer *buffer = allocation->buffer;
    if (ls_buffer_memory(buffer) != LS_MEMORY_SHARED)
      continue;
    ls_list_push(arena, &kernel->pooled, buffer);
    ls_list_push(arena, &kernel->pool_offsets, total);
    const LsExpr *bytes = ls_binary_int(arena, LS_EXPR_MUL, ls_buffer_size(arena, buffer),
                                        ls_type_bytes(buffer->type));
    total = ls_add(arena, total, ls_mul(arena, ls_ceildiv(arena, bytes, unit), unit));
  }
  gboolean is_constant = total->kind == LS_EXPR_INT;
  if (is_constant && total->value > MAX_SHARED)
    ls_write_fail(writer, "codegen/resources",
                  "the kernel at `%s` needs %" G_GINT64_FORMAT
                  " bytes of shared memory, and a GPU has %d at most",
                  kernel->nest->loop.var->name, total->value, MAX_SHARED);
  kernel->pool_bytes = is_constant && total->value <= MAX_STATIC_SHARED ? NULL : total;
}

/* The threads of a block; 0 if their number is not a constant. */
static gint64 count_threads(const Kernel *kernel) {
  gint64 threads = 1;
  for (int axis = LS_N_LAUNCH_AXES / 2; axis < LS_N_LAUNCH_AXES; axis++) {
    const LsExpr *extent = kernel->extents[axis];
    if (extent)
      threads *= extent->kind == LS_EXPR_INT ? MIN(extent->value, G_MAXINT16) : 0;
  }
  return threads;
}

static Kernel plan_kernel(CudaWriter *self, const LsStmt *nest) {
  LsWriter *writer = &self->base;
  Kernel kernel = {.nest = nest, .body = nest};
  kernel.name = ls_format(writer->arena, "%s_kernel%d", self->func_name, writer->n_kernels++);
  for (; ls_is_launch(kernel.body); kernel.body = kernel.body->body) {
    const LsLoop *loop = &kernel.body->loop;
    int axis = ls_launch_axis(kernel.body);
    kernel.extents[axis] = loop->range.extent;
    if (loop->range.extent->kind == LS_EXPR_INT && loop->range.extent->value > max_extents[axis])
      ls_write_fail(writer, "codegen/resources",
                    "`%s` has %" G_GINT64_FORMAT " iterations, and %s has %" G_GINT64_FORMAT
                    " at most",
                    loop->var->name, loop->range.extent->value, loop->thread, max_extents[axis]);
  }
  if (count_threads(&kernel) > MAX_BLOCK_THREADS)
    ls_write_fail(writer, "codegen/resources",
                  "the kernel at `%s` has %" G_GINT64_FORMAT
                  " threads to a block, and a GPU runs %d at most",
                  nest->loop.var->name, count_threads(&kernel), MAX_BLOCK_THREADS);
  plan_shared_memory(writer, &kernel);
  return kernel;
}

typedef struct {
  LsStrings declarations, arguments;
} Parameters;

/* Whatever the kernel uses of what is in scope on the host. */
static Parameters find_parameters(CudaWriter *self, const Kernel *kernel) {
  LsWriter *writer = &self->base;
  LsBufferUses uses = ls_uses(writer->arena, kernel->body, NULL);
  Parameters parameters = {0};
  LS_EACH (symbol, writer->symbols) {
    gboolean is_used = ls_stmt_uses(kernel->body, symbol.var), is_written = FALSE;
    LS_EACH (use, uses) {
      is_used |= use.buffer->data == symbol.var;
      is_written |= use.buffer->data == symbol.var && use.is_write;
    }
    if (!is_used)
      continue;
    ls_list_push(writer->arena, &parameters.arguments, symbol.name);
    ls_list_push(writer->arena, &parameters.declarations,
                 ls_write_parameter(writer, symbol, !is_written, ls_func_is_noalias(self->func)));
  }
  return parameters;
}

static void write_definition(CudaWriter *self, const Kernel *kernel, LsStrings parameters) {
  LsWriter *writer = &self->base;
  LsArena *arena = writer->arena;
  LsCodeLines host_lines = writer->lines;
  LsKnown host_known = writer->known;
  int host_depth = writer->depth;
  writer->lines = self->kernels;
  writer->depth = 0;
  self->kernel = kernel;

  int threads = (int)count_threads(kernel);
  ls_write_line(writer, 0, "%s", "");
  ls_write_open(writer, kernel->nest->id, "__global__ void %s%s(%s)",
                threads > 0 ? ls_format(arena, "__launch_bounds__(%d) ", threads) : "",
                kernel->name, ls_strings_join(arena, parameters, ", "));
  if (kernel->pool_bytes)
    ls_write_line(writer, 0, "extern __shared__ __align__(%d) char shared_pool[];", ALIGNMENT);
  for (const LsStmt *loop = kernel->nest; loop != kernel->body; loop = loop->body) {
    writer->known = ls_known_inside(writer->known, loop);
    if (ls_stmt_uses(kernel->body, loop->loop.var))
      ls_write_line(writer, loop->id, "const %s %s = %s;", ls_c_type(writer, loop->loop.var->type),
                    ls_write_declare_var(writer, loop->loop.var), loop->loop.thread);
  }
  ls_write_stmt(writer, kernel->body);
  ls_write_close(writer, kernel->nest->id);

  self->kernel = NULL;
  self->kernels = writer->lines;
  writer->lines = host_lines;
  writer->known = host_known;
  writer->depth = host_depth;
}

/* The size of the grid or of a block, from its axes z, y and x. */
static const char *dimensions(LsWriter *writer, const LsExpr *const *zyx) {
  LsStrings xyz = {0};
  for (int i = 0; i < 3; i++)
    if ((zyx[i] && !ls_expr_is_int(zyx[i], 1)) || xyz.len > 0 || i == 2)
      ls_list_insert(writer->arena, &xyz, 0, zyx[i] ? ls_c_expr(writer, zyx[i]) : "1");
  const char *list = ls_strings_join(writer->arena, xyz, ", ");
  return xyz.len == 1 ? list : ls_format(writer->arena, "dim3(%s)", list);
}

static void write_launch(LsWriter *writer, const Kernel *kernel, LsStrings arguments) {
  LsArena *arena = writer->arena;
  LsId id = kernel->nest->id;
  const LsExpr *has_work = NULL;
  for (int axis = 0; axis < LS_N_LAUNCH_AXES; axis++)
    if (kernel->extents[axis] && kernel->extents[axis]->kind != LS_EXPR_INT)
      has_work =
          ls_and(arena, has_work, ls_binary_int(arena, LS_EXPR_GT, kernel->extents[axis], 0));
  if (has_work)
    ls_write_open(writer, id, "if (%s)", ls_c_expr(writer, has_work));

  LsStrings shape = {0};
  ls_list_push(arena, &shape, dimensions(writer, kernel->extents));
  ls_list_push(arena, &shape, dimensions(writer, kernel->extents + LS_N_LAUNCH_AXES / 2));
  if (kernel->pool_bytes) {
    ls_list_push(arena, &shape, ls_c_expr(writer, kernel->pool_bytes));
    ls_write_line(writer, id,
                  "%s(cudaFuncSetAttribute(%s, cudaFuncAttributeMaxDynamicSharedMemorySize, %s));",
                  checker(writer), kernel->name, ls_list_last(shape));
  }
  ls_write_line(writer, id, "%s<<<%s>>>(%s);", kernel->name, ls_strings_join(arena, shape, ", "),
                ls_strings_join(arena, arguments, ", "));
  ls_write_line(writer, id, "%s(cudaGetLastError());", checker(writer));
  if (has_work)
    ls_write_close(writer, id);
}

static void write_kernel(CudaWriter *self, const LsStmt *nest) {
  Kernel kernel = plan_kernel(self, nest);
  Parameters parameters = find_parameters(self, &kernel);
  write_definition(self, &kernel, parameters.declarations);
  write_launch(&self->base, &kernel, parameters.arguments);
}

static void write_host_allocation(LsWriter *writer, const LsStmt *stmt) {
  const LsBuffer *buffer = stmt->buffer;
  const char *type = ls_c_type(writer, buffer->type), *bytes = ls_c_bytes(writer, buffer);
  const char *name = ls_write_declare_buffer(writer, buffer);
  ls_write_line(writer, buffer->id, "%s *%s;", type, name);
  ls_write_line(writer, buffer->id, "%s(cudaMalloc(&%s, %s));", checker(writer), name, bytes);
  ls_write_stmt(writer, stmt->body);
  ls_write_line(writer, buffer->id, "%s(cudaFree(%s));", checker(writer), name);
}

static void write_device_allocation(CudaWriter *self, const LsStmt *stmt) {
  LsWriter *writer = &self->base;
  const LsBuffer *buffer = stmt->buffer;
  const char *type = ls_c_type(writer, buffer->type),
             *name = ls_write_declare_buffer(writer, buffer);
  int shared = ls_list_find(self->kernel->pooled, buffer);
  gint64 bytes = ls_constant_bytes(buffer);
  if (shared >= 0 && self->kernel->pool_bytes)
    ls_write_line(writer, buffer->id, "%s *%s = (%s *)&shared_pool[%s];", type, name, type,
                  ls_c_expr(writer, self->kernel->pool_offsets.items[shared]));
  else if (bytes < 0 || bytes > MAX_LOCAL)
    ls_write_fail(
        writer, "codegen/resources",
        "each thread has its own `%s`, which must have a constant size of %d bytes at most",
        buffer->name, MAX_LOCAL);
  else
    ls_write_line(writer, buffer->id, "%s%s%s %s[%d];", shared >= 0 ? "__shared__ " : "",
                  bytes > ls_lane_bytes(buffer->type) ? "__align__(" G_STRINGIFY(ALIGNMENT) ") "
                                                      : "",
                  type, name, (int)MAX(1, buffer->shape.items[0]->value));
  ls_write_stmt(writer, stmt->body);
}

/* The only vectors that lowering makes for a GPU are aligned copies. */
static void write_vector_copy(LsWriter *writer, const LsStmt *store) {
  static const char *const carriers[] = {
      [2] = "uint16_t", [4] = "uint32_t", [8] = "uint2", [16] = "uint4"};
  const LsExpr *source = store->store.value;
  const char *carrier = carriers[ls_lane_bytes(source->type) * source->type.lanes];
  const char *to = ls_c_element(writer, store->store.buffer, store->store.indices.items[0]->a);
  ls_write_line(writer, store->id, "*(%s *)&%s = *(const %s *)&%s;", carrier, to, carrier,
                ls_c_element(writer, source->buffer, source->a->a));
}

static gboolean write_special(LsWriter *writer, const LsStmt *stmt) {
  CudaWriter *self = (CudaWriter *)writer;
  if (ls_is_launch(stmt))
    write_kernel(self, stmt);
  else if (stmt->kind == LS_STMT_ALLOCATE && self->kernel)
    write_device_allocation(self, stmt);
  else if (stmt->kind == LS_STMT_ALLOCATE)
    write_host_allocation(writer, stmt);
  else if (stmt->kind == LS_STMT_LOOP && stmt->loop.kind == LS_LOOP_UNROLLED && self->kernel)
    ls_write_loop(writer, stmt, "unroll");
  else if (stmt->kind == LS_STMT_STORE && stmt->store.value->type.lanes > 1)
    write_vector_copy(writer, stmt);
  else if (stmt->kind == LS_STMT_ASSERT && self->kernel)
    ls_write_line(writer, stmt->id, "assert(%s);", ls_c_expr(writer, stmt->assertion.condition));
  else if (ls_is_barrier(stmt))
    ls_write_line(writer, stmt->id, "__syncthreads();");
  else
    return FALSE;
  return TRUE;
}

LsWriter *ls_write_cuda(LsArena *arena, const LsModule *module) {
  CudaWriter *self = ls_new(arena, CudaWriter);
  LsWriter *writer = &self->base;
  *writer = (LsWriter){.arena = arena, .target = LS_TARGET_CUDA, .write_special = write_special};
  ls_write_define(writer, "headers",
                  "#include <assert.h>\n"
                  "#include <math.h>\n"
                  "#include <stdint.h>\n"
                  "#include <stdio.h>\n"
                  "#include <stdlib.h>\n"
                  "#include <string.h>");
  LS_EACH (func, module->funcs) {
    self->func = func;
    self->func_name = ls_c_function_name(arena, module, func);
    ls_write_function_head(writer, func, ls_format(arena, "extern \"C\" void %s", self->func_name));
    ls_write_stmt(writer, func->root->body);
    ls_write_close(writer, func->root->id);
  }
  ls_list_extend(arena, &self->kernels, writer->lines);
  writer->lines = self->kernels;
  const char *title = ls_format(arena, "/* Generated by Loopscope: %d kernel%s. */",
                                writer->n_kernels, writer->n_kernels == 1 ? "" : "s");
  ls_list_insert(arena, &writer->prelude, 0, (LsCodeLine){title, 0});
  return writer;
}
