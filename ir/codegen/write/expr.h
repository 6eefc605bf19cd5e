/* Expressions as C, with no more parentheses than a reader or a compiler's warning asks for. */
#pragma once

#include "ir/codegen/write/types.h"

typedef enum {
  LS_BINDS_CHOICE,
  LS_BINDS_LOGIC,
  LS_BINDS_BITS,
  LS_BINDS_COMPARISON,
  LS_BINDS_SUM,
  LS_BINDS_PRODUCT,
  LS_BINDS_PREFIX,
  LS_BINDS_ATOM,
} LsBinding;

typedef struct {
  const char *text;
  LsBinding binds;
} LsFragment;

LsFragment ls_c_fragment(LsWriter *writer, const LsExpr *e);

static inline const char *ls_c_expr(LsWriter *writer, const LsExpr *e) {
  return ls_c_fragment(writer, e).text;
}

/* @fragment, in parentheses unless it binds at least as tightly as @least. */
const char *ls_c_operand(LsArena *arena, LsFragment fragment, LsBinding least);
LsFragment ls_c_infix(LsArena *arena, LsFragment a, const char *operator, LsFragment b,
                      LsBinding binds);
LsFragment ls_c_call(LsArena *arena, const char *function, const LsFragment *args, int n_args);

/* The binary @e by C's own operator, whatever that makes of the types. */
LsFragment ls_c_operator(LsArena *arena, const LsExpr *e, LsFragment a, LsFragment b);

/* One lane of the operation at the top of @e, on @args in place of its operands. */
LsFragment ls_c_operation(LsWriter *writer, const LsExpr *e, const LsFragment *args);

/* The pointer to @buffer's elements, and one of them. */
const char *ls_c_pointer(LsWriter *writer, const LsBuffer *buffer);
const char *ls_c_element(LsWriter *writer, const LsBuffer *buffer, const LsExpr *index);

/* The size of @buffer, as a `size_t`. */
const char *ls_c_bytes(LsWriter *writer, const LsBuffer *buffer);

/* The same as a number; -1 if it is not a constant. */
gint64 ls_constant_bytes(const LsBuffer *buffer);

LsFragment ls_c_vector(LsWriter *writer, const LsExpr *e);
const char *ls_c_vector_store(LsWriter *writer, const LsStmt *store);
