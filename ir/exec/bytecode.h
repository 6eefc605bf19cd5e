/* The interpreter's compact form: instructions over registers, private to ir/exec. */
#pragma once

#include "ir/exec/operator.h"
#include "ir/exec/run.h"

/* Fields name registers unless a comment says otherwise. Jumps are relative. */
typedef enum {
  /* to = a op b, on signed integers that are c bits short of 64. */
  LS_OP_ADD,
  LS_OP_SUB,
  LS_OP_MUL,
  /* to = a op b, on floats; c says whether to round to single precision. */
  LS_OP_ADD_REAL,
  LS_OP_SUB_REAL,
  LS_OP_MUL_REAL,
  LS_OP_EQUAL,   /* to = a == b, on integers */
  LS_OP_GENERAL, /* to = operation number c of a and b */
  LS_OP_MOVE,    /* to = a */
  LS_OP_INDEX,   /* to = a + b * d; or -1 if a is, or unless 0 <= b < c */

  LS_OP_LOAD,     /* to = what site number c finds at position a */
  LS_OP_STORE,    /* site number c puts b at position a */
  LS_OP_ALLOCATE, /* storage number c starts afresh */
  LS_OP_REQUIRE,  /* stop with trouble number c if a is 0 */

  LS_OP_JUMP,        /* by c, after d units of work */
  LS_OP_JUMP_UNLESS, /* by c if a is 0 */
  LS_OP_ENTER,       /* to = a, and jump by c unless it is below b */
  LS_OP_NEXT,        /* to += 1, and jump back by c if it is below b; a trip is d units of work */
  LS_OP_ITERATE,     /* tell the observer that loop number c, which starts at b, is at a */
  LS_OP_END,
} LsOpcode;

typedef struct {
  LsOpcode op;
  int to, a, b, c, d;
} LsVmInstruction;

/* An operator, cast or call that has no instruction of its own. */
typedef struct {
  const LsExpr *expr;
  const LsFunction *function; /* for a call */
} LsOperation;

typedef LS_LIST(int) LsRegisters;

typedef struct {
  const LsBuffer *buffer;
  LsArray *array; /* for a parameter; NULL for an allocation */
  LsRegisters extents, strides;
  int offset;
} LsStorageCode;

typedef struct {
  LsAccessSite site;
  int storage;
  LsRegisters indices, loop_vars;
  int n_thread_axes;
} LsSiteCode;

typedef struct {
  LS_LIST(LsVmInstruction) instructions;
  LS_LIST(LsValue) registers; /* as the run starts */
  LS_LIST(LsOperation) operations;
  LS_LIST(LsStorageCode) storages;
  LS_LIST(LsSiteCode) sites;
  LS_LIST(LsTrouble) troubles;
  LsStmts loops;
  double least_work;        /* that of the loops that are sure to run */
  const LsTrouble *trouble; /* if it could not be compiled */
} LsBytecode;

const LsBytecode *ls_bytecode_compile(LsArena *arena, const LsPlain *plain,
                                      const LsArguments *arguments, const LsRunOptions *options);
