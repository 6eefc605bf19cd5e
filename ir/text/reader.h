/* What the files of the TVMScript reader share.
 *
 * The reader walks a function's statements and has the evaluator compute their expressions. Calls
 * such as `T.reads` act on the block that is open; calls such as `T.grid` give a header, to which
 * the statement around them adds a body. */
#pragma once

#include "ir/text/expr-values.h"
#include "ir/text/read.h"

/* Statements that lack their bodies, outermost first, and the value that they bind. */
typedef struct {
  LS_LIST(LsStmt) stmts;
  LsPyValue bound;
  gboolean is_init, is_taken;
} LsHeader;
extern const LsPyType ls_header_type;

typedef struct {
  LsBlock block;
  const LsPyNode *suite;
  gboolean has_reads, has_writes;
} LsOpenBlock;

typedef struct {
  const LsVar *var;
  LsRange range;
} LsIterator;

/* What a name meant before a suite bound it. */
typedef struct {
  LsPyScope *scope;
  const LsPyStr *name;
  LsPyValue before;
} LsShadow;

/* The function that is being read. Its lists are stacks, cut back at the end of each suite. */
typedef struct {
  LsFunc func;
  LsDialect dialect;
  LsPyScope *scope;
  LsOpenBlock *root, *block;
  const LsPyNode *suite;     /* the one that holds the statement being read */
  const LsPyNode *loop_call; /* the call after `in`, where `range` makes a loop */
  int depth;
  LsStmts stmts; /* one without a body governs those after it */
  LS_LIST(LsShadow) shadows;
  LS_LIST(LsIterator) iterators;
  LsBuffers buffers;
  LsPyDict reassigned; /* in TIRx, whether each name is assigned more than once */
  int macro_depth;
  LsPyValue macro_result;
} LsOpenFunc;

typedef struct {
  LsPy *py;
  LsArena *arena, *scratch;
  LsOpenFunc *open; /* NULL outside a function */
  LsDialect dialect;
  LsPyDict funcs; /* the last one of each name */
  const LsModule *last_module;
  LsAnnotations module_attrs; /* for the class whose body is running */
  LsDiags *warnings;          /* set while faults are tolerated */
} LsReader;

LsReader *ls_reader(LsPy *py);

/* The same, but raises outside a function. */
LsReader *ls_reader_within(const LsPyCall *call);

/* Reads a suite in a scope of its own, after binding @target, unless NULL, to @bound. */
const LsStmt *ls_read_suite(LsReader *reader, const LsPyNode *suite, const LsPyNode *target,
                            LsPyValue bound);

/* Reads statements into the suite that is open. */
void ls_read_statements(LsReader *reader, const LsPyNode *suite);

/* Whether @statement is of the form `n = T.int32()`. */
gboolean ls_declares_variable(const LsPyNode *statement);

/* Adds a statement to the suite that is open. */
void ls_reader_emit(LsReader *reader, LsStmt fields);

void ls_read_store(LsReader *reader, LsPyValue buffer, LsPyValue key, LsPyValue value, LsSpan span);

LsPyValue ls_header_value(LsReader *reader, LsStmt fields, LsPyValue bound);

/* `T.Buffer`, which is called or, in old scripts, indexed. */
extern const LsPyType ls_buffer_maker_type;

/* `T.meta_var(x)`. It points to @x, which an assignment binds as it is. */
extern const LsPyType ls_meta_value_type;

/* `range` within a function. */
LsPyValue ls_read_range(LsPyCall *call);

/* `with T.let(x, value)` and `T.let(x, value, body)` of TVM 0.11 and before. */
LsPyValue ls_read_old_let(LsPyCall *call);

/* A variable of TIRx that changes. It points to the buffer of one element that holds it. */
extern const LsPyType ls_scalar_type;
LsPyValue ls_declare_scalar(LsReader *reader, const char *name, LsType type, const char *scope,
                            LsSpan span);

extern const LsPyNative ls_buffer_natives[], ls_scope_natives[], ls_axis_natives[];

/* The allocations of TVM 0.24 onward, where `T.alloc_buffer` has a new meaning. */
extern const LsPyNative ls_tirx_natives[];

/* Adds `tvm.IRModule`. */
void ls_define_module_values(LsPy *py);
