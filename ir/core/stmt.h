/* Statements, with the semantics of TensorIR. They are immutable: to change one, copy the struct,
 * set the fields and pass it to ls_stmt_new(), which keeps its id and span. */
#pragma once

#include "ir/core/annotation.h"
#include "ir/core/buffer.h"
#include "ir/core/source.h"

typedef struct LsStmt LsStmt;
typedef LS_LIST(const LsStmt *) LsStmts;

typedef enum {
  LS_LOOP_SERIAL,
  LS_LOOP_PARALLEL,
  LS_LOOP_VECTORIZED,
  LS_LOOP_UNROLLED,
  LS_LOOP_THREAD,
} LsLoopKind;

typedef struct {
  const LsVar *var;
  LsRange range;
  LsLoopKind kind;
  const char *thread; /* "threadIdx.x" and the like, for LS_LOOP_THREAD */
  gboolean launched;  /* a thread loop in its lowered spelling, T.launch_thread */
  LsAnnotations annotations;
} LsLoop;

typedef enum {
  LS_AXIS_SPATIAL,
  LS_AXIS_REDUCE,
  LS_AXIS_SCAN,
  LS_AXIS_OPAQUE,
} LsAxisKind;

typedef struct {
  const LsVar *var;
  LsAxisKind kind;
  LsRange range;
  const LsExpr *binding; /* in terms of the loops outside the block */
} LsAxis;
typedef LS_LIST(LsAxis) LsAxes;

/* T.match_buffer: @buffer is a view of @source. */
typedef struct {
  const LsBuffer *buffer;
  LsRegion source;
} LsMatch;
typedef LS_LIST(LsMatch) LsMatches;

/* TVM's Block and BlockRealize in one. */
typedef struct {
  const char *name;
  LsAxes axes;
  const LsExpr *predicate; /* T.where, in terms of the outer loops; NULL for always */
  LsRegions reads, writes;
  LsBuffers allocations;
  LsMatches matches;
  LsAnnotations annotations;
  const LsStmt *init; /* runs first where every reduce axis is at its minimum; or NULL */
  /* What the body computes, where the body itself cannot say: a tensorized block keeps its
   * intrinsic's description here. It is run and verified in the body's place, and rewritten with
   * the block, but it is no child of it. NULL as a rule. */
  const LsStmt *meaning;
} LsBlock;

typedef enum {
  LS_STMT_SEQ,      /* stmts; never nested, never of length 1; empty does nothing */
  LS_STMT_LOOP,     /* loop, body */
  LS_STMT_BLOCK,    /* block, body */
  LS_STMT_STORE,    /* store */
  LS_STMT_IF,       /* branch, body */
  LS_STMT_LET,      /* let, body */
  LS_STMT_EVALUATE, /* value */
  LS_STMT_WHILE,    /* value is the condition; body */
  LS_STMT_ASSERT,   /* assertion */
  LS_STMT_ALLOCATE, /* buffer, body: new storage, in lowered programs */
  LS_STMT_DECLARE,  /* buffer, body: a view of the storage at buffer->data */
  LS_STMT_ATTR,     /* attr, body */
  LS_STMT_OPAQUE,   /* text is one line that was not understood; body if it headed a suite */
} LsStmtKind;

struct LsStmt {
  LsStmtKind kind;
  LsId id;
  LsSpan span;
  const LsStmt *body;
  union {
    LsStmts stmts;
    LsLoop loop;
    LsBlock block;
    struct {
      const LsBuffer *buffer;
      LsExprs indices;
      const LsExpr *value;
    } store;
    struct {
      const LsExpr *condition;
      const LsStmt *otherwise; /* or NULL */
    } branch;
    struct {
      const LsVar *var;
      const LsExpr *value;
    } let;
    struct {
      const LsExpr *condition, *message;
    } assertion;
    struct {
      const LsExpr *node;
      const char *key;
      const LsExpr *value;
    } attr;
    const LsExpr *value;
    const LsBuffer *buffer;
    const char *text;
  };
};

/* A copy of @fields and of its lists. An id of 0 gets a new one. */
const LsStmt *ls_stmt_new(LsArena *arena, LsStmt fields);

/* @stmt itself if @body is its body already. */
const LsStmt *ls_stmt_with_body(LsArena *arena, const LsStmt *stmt, const LsStmt *body);

/* Flattens sequences and skips NULLs. One statement is returned as it is. */
const LsStmt *ls_seq(LsArena *arena, LsStmts stmts);

const LsStmt *ls_serial_loop(LsArena *arena, const LsVar *var, LsRange range, const LsStmt *body);
const LsStmt *ls_block(LsArena *arena, LsBlock block, const LsStmt *body);
const LsStmt *ls_store(LsArena *arena, const LsBuffer *buffer, LsExprs indices,
                       const LsExpr *value);
const LsStmt *ls_if(LsArena *arena, const LsExpr *condition, const LsStmt *then,
                    const LsStmt *otherwise);
const LsStmt *ls_let(LsArena *arena, const LsVar *var, const LsExpr *value, const LsStmt *body);

/* The members of a sequence, or @stmt alone. */
LsStmts ls_stmt_members(LsArena *arena, const LsStmt *stmt);

/* The statements directly inside @stmt, in program order; a block's init comes first. */
int ls_stmt_n_children(const LsStmt *stmt);
const LsStmt *ls_stmt_child(const LsStmt *stmt, int index);

/* A loop's variable or a block's name; NULL for the other kinds. */
const char *ls_stmt_name(const LsStmt *stmt);

const char *ls_loop_kind_name(LsLoopKind kind);
const char *ls_axis_kind_name(LsAxisKind kind);
