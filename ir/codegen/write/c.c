/* The C target: OpenMP for parallel loops, and buffers on the stack while they are small. */
#include "ir/codegen/lower/uses.h"
#include "ir/codegen/signature.h"
#include "ir/codegen/write/expr.h"
#include "ir/codegen/write/names.h"
#include "ir/core/fold.h"
#include "ir/core/walk.h"

#define MAX_STACK_BUFFER (64 << 10)
#define MAX_STACK_TOTAL (1 << 20)

/* GCC takes long over more, and gains nothing. */
#define MAX_UNROLL 64

typedef struct {
  LsWriter base;
  gboolean is_in_parallel_loop;
  int loop_depth;
  gint64 stack_bytes;
} CWriter;

/* Parallel loops that stand directly in one another, with bounds that are fixed, share
 * the cores. */
static const char *parallel_pragma(LsArena *arena, const LsStmt *loop) {
  LsExprs vars = {0};
  for (; loop->kind == LS_STMT_LOOP && loop->loop.kind == LS_LOOP_PARALLEL; loop = loop->body) {
    const LsExpr *end = ls_range_end(arena, loop->loop.range);
    if (ls_expr_has_load(end) || ls_expr_uses_any(end, vars))
      break;
    ls_list_push(arena, &vars, loop->loop.var);
  }
  return vars.len > 1 ? ls_format(arena, "omp parallel for collapse(%d)", vars.len)
                      : "omp parallel for";
}

static void write_loop(CWriter *self, const LsStmt *loop) {
  const LsExpr *extent = loop->loop.range.extent;
  gboolean was_parallel = self->is_in_parallel_loop;
  const char *pragma = NULL;
  if (loop->loop.kind == LS_LOOP_PARALLEL && !was_parallel) {
    pragma = parallel_pragma(self->base.arena, loop);
    self->is_in_parallel_loop = TRUE;
  } else if (loop->loop.kind == LS_LOOP_UNROLLED && extent->kind == LS_EXPR_INT) {
    pragma = ls_format(self->base.arena, "GCC unroll %d", (int)MIN(extent->value, MAX_UNROLL));
  }
  self->loop_depth++;
  ls_write_loop(&self->base, loop, pragma);
  self->loop_depth--;
  self->is_in_parallel_loop = was_parallel;
}

static const char *allocator(LsWriter *writer) {
  ls_write_stop(writer);
  return ls_write_define(writer, "allocate",
                         "static void *allocate(size_t bytes) {\n"
                         "  void *memory = aligned_alloc(64, (bytes | 63) + 1);\n"
                         "  if (!memory)\n"
                         "    stop(\"out of memory\");\n"
                         "  return memory;\n"
                         "}");
}

/* A row of unknown length is often short, and calling the allocator for each would cost as much as
 * computing it. */
static void write_allocation_in_loop(CWriter *self, const LsStmt *stmt) {
  LsWriter *writer = &self->base;
  const LsBuffer *buffer = stmt->buffer;
  const char *type = ls_c_type(writer, buffer->type), *size = ls_c_bytes(writer, buffer);
  const char *wish = ls_format(writer->arena, "%s_on_stack", buffer->name);
  const char *on_stack = ls_write_declare(
      writer, (LsSymbol){ls_var(writer->arena, wish, LS_HANDLE), wish, buffer->type, TRUE});
  const char *name = ls_write_declare_buffer(writer, buffer);
  self->stack_bytes += MAX_STACK_BUFFER;
  ls_write_line(writer, buffer->id, "_Alignas(64) %s %s[%d];", type, on_stack,
                MAX_STACK_BUFFER / ls_type_bytes(buffer->type));
  ls_write_line(writer, buffer->id, "%s *%s = %s <= sizeof %s ? %s : %s(%s);", type, name, size,
                on_stack, on_stack, allocator(writer), size);
  ls_write_stmt(writer, stmt->body);
  ls_write_line(writer, buffer->id, "if (%s != %s)", name, on_stack);
  ls_write_line(writer, buffer->id, "  free(%s);", name);
}

static void write_allocation(CWriter *self, const LsStmt *stmt) {
  LsWriter *writer = &self->base;
  const LsBuffer *buffer = stmt->buffer;
  gint64 bytes = ls_constant_bytes(buffer);
  if (bytes < 0 && self->loop_depth > 0 &&
      self->stack_bytes + MAX_STACK_BUFFER <= MAX_STACK_TOTAL) {
    write_allocation_in_loop(self, stmt);
    return;
  }
  const char *type = ls_c_type(writer, buffer->type), *size = ls_c_bytes(writer, buffer);
  const char *name = ls_write_declare_buffer(writer, buffer);
  if (bytes < 0 || bytes > MIN(MAX_STACK_BUFFER, MAX_STACK_TOTAL - self->stack_bytes)) {
    ls_write_line(writer, buffer->id, "%s *%s = %s(%s);", type, name, allocator(writer), size);
    ls_write_stmt(writer, stmt->body);
    ls_write_line(writer, buffer->id, "free(%s);", name);
    return;
  }
  self->stack_bytes += bytes;
  ls_write_line(writer, buffer->id, "%s%s %s[%d];", bytes >= 64 ? "_Alignas(64) " : "", type, name,
                (int)MAX(1, buffer->shape.items[0]->value));
  ls_write_stmt(writer, stmt->body);
}

static gboolean write_special(LsWriter *writer, const LsStmt *stmt) {
  if (stmt->kind == LS_STMT_LOOP)
    write_loop((CWriter *)writer, stmt);
  else if (stmt->kind == LS_STMT_ALLOCATE)
    write_allocation((CWriter *)writer, stmt);
  else
    return FALSE;
  return TRUE;
}

LsWriter *ls_write_c(LsArena *arena, const LsModule *module) {
  CWriter *self = ls_new(arena, CWriter);
  LsWriter *writer = &self->base;
  *writer = (LsWriter){.arena = arena, .target = LS_TARGET_C, .write_special = write_special};
  ls_write_define(writer, "headers",
                  "/* Generated by Loopscope. Build with: cc " LS_C_FLAGS " */\n"
                  "#include <math.h>\n"
                  "#include <stdbool.h>\n"
                  "#include <stdint.h>\n"
                  "#include <stdio.h>\n"
                  "#include <stdlib.h>\n"
                  "#include <string.h>");
  LS_EACH (func, module->funcs) {
    self->stack_bytes = 0;
    const char *head = ls_format(arena, "void %s", ls_c_function_name(arena, module, func));
    ls_write_function_head(writer, func, head);
    ls_write_stmt(writer, func->root->body);
    ls_write_close(writer, func->root->id);
    writer->n_kernels++;
  }
  return writer;
}
