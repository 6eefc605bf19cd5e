/* What can be wrong with one program, whatever it is compared with. The prover and the interpreter
 * both find faults, and describe them alike. */
#pragma once

#include "ir/exec/arguments.h"
#include "ir/exec/plain.h"

typedef enum {
  LS_FAULT_UNDEFINED,     /* a name is used outside its scope */
  LS_FAULT_OUT_OF_BOUNDS, /* by the first access */
  LS_FAULT_UNWRITTEN,     /* the first access reads what nothing has written */
  LS_FAULT_UNFINISHED,    /* the first access reads what the second goes on to update */
  LS_FAULT_RACE,          /* the two accesses are in different iterations of the loop */
  LS_FAULT_COLLISION,     /* all threads of the loop make the first access, an update, at once */
  LS_FAULT_ESCAPE,        /* a local or shared buffer is used beyond its kernel */
} LsFaultKind;

/* One access, as it happened. */
typedef struct {
  const LsStmt *stmt, *block;
  gboolean is_write;
  LsExprs loop_vars; /* those whose values are known */
  LsIntegers loop_values;
} LsMoment;

typedef struct {
  LsFaultKind kind;
  const LsBuffer *buffer; /* NULL for LS_FAULT_UNDEFINED */
  LsIntegers indices;
  LsMoment first, second;
  const LsStmt *loop;
  LsSizes sizes;       /* at which it happens */
  const char *message; /* for LS_FAULT_UNDEFINED */
} LsFault;
typedef LS_LIST(LsFault) LsFaults;

/* One fault of each kind is enough for a buffer. */
gboolean ls_faults_have(LsFaults faults, LsFaultKind kind, const LsBuffer *buffer);
void ls_faults_add(LsArena *arena, LsFaults *faults, LsFault fault);

int ls_faults_count(LsFaults faults, LsFaultKind kind);

/* The faults of @after that @before does not have. One that has only moved is not new. */
LsFaults ls_faults_introduced(LsArena *arena, LsFaults before, LsFaults after);

/* Whether lowering gives each iteration of @loop a copy of @buffer, as it does when the loop holds
 * all its uses. Iterations then clash only if one needs what another wrote. */
gboolean ls_loop_owns(const LsPlain *plain, const LsStmt *loop, const LsBuffer *buffer);
