/* Writing lowered programs as C or CUDA: the lines so far, and the names in scope. */
#pragma once

#include "ir/arith/known.h"
#include "ir/codegen/codegen.h"

typedef struct {
  const char *text; /* indented, without a line break */
  LsId origin;      /* the lowered statement or buffer, or 0 */
} LsCodeLine;
typedef LS_LIST(LsCodeLine) LsCodeLines;

/* A variable of the generated code: a value, or a pointer to the elements of a buffer. */
typedef struct {
  const LsVar *var; /* a buffer's data variable, for a pointer */
  const char *name;
  LsType type;
  gboolean is_pointer;
} LsSymbol;
typedef LS_LIST(LsSymbol) LsSymbols;

/* A target embeds this as the first member of its own state. */
typedef struct LsWriter LsWriter;
struct LsWriter {
  LsArena *arena;
  LsTarget target;
  /* Writes the statements that the target spells in its own way; FALSE for the others. */
  gboolean (*write_special)(LsWriter *self, const LsStmt *stmt);

  LsCodeLines prelude; /* includes, types and helpers, each defined before its first use */
  LsStrings defined;   /* their names */
  LsCodeLines lines;
  int depth;
  LsSymbols symbols;
  LsIntegers scope_starts; /* for each open brace, the number of symbols before it */

  LsKnown known;
  const LsStmt *stmt; /* the one being written */
  LsDiag *error;      /* the first; after it, what is written is thrown away */
  int n_kernels;
};

void ls_write_line(LsWriter *writer, LsId origin, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A line that ends in an opening brace, and the line with the closing one. */
void ls_write_open(LsWriter *writer, LsId origin, const char *format, ...) G_GNUC_PRINTF(3, 4);
void ls_write_close(LsWriter *writer, LsId origin);
void ls_write_else(LsWriter *writer, LsId origin);

/* Adds @text to the prelude unless @name is defined there, and returns @name. */
const char *ls_write_define(LsWriter *writer, const char *name, const char *text);

void ls_write_fail(LsWriter *writer, const char *code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Brings @symbol into scope under a name that is like its own, is free, and means nothing to a
 * compiler. Returns that name. */
const char *ls_write_declare(LsWriter *writer, LsSymbol symbol);
const char *ls_write_declare_var(LsWriter *writer, const LsVar *var);
const char *ls_write_declare_buffer(LsWriter *writer, const LsBuffer *buffer);

/* Fails if @var is not in scope, and calls it @name in the message. */
LsSymbol ls_write_lookup(LsWriter *writer, const LsVar *var, const char *name);

void ls_write_stmt(LsWriter *writer, const LsStmt *stmt);

/* A `for` loop, after @pragma unless that is NULL. */
void ls_write_loop(LsWriter *writer, const LsStmt *loop, const char *pragma);

/* Opens the definition of @func, whose parameters come into scope. */
void ls_write_function_head(LsWriter *writer, const LsFunc *func, const char *head);

/* `const float *restrict A`, or `int32_t n`. */
const char *ls_write_parameter(LsWriter *writer, LsSymbol symbol, gboolean is_const,
                               gboolean is_restrict);
gboolean ls_func_is_noalias(const LsFunc *func);

/* The name of a helper that prints its argument and aborts. */
const char *ls_write_stop(LsWriter *writer);

/* Each writes a whole lowered module, and returns the writer that holds it. */
LsWriter *ls_write_c(LsArena *arena, const LsModule *module);
LsWriter *ls_write_cuda(LsArena *arena, const LsModule *module);
