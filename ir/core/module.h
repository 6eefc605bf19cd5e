/* Functions and modules. */
#pragma once

#include "ir/core/stmt.h"

typedef struct {
  const LsVar *var;       /* a handle if there is a buffer */
  const LsBuffer *buffer; /* NULL for a scalar */
} LsParam;
typedef LS_LIST(LsParam) LsParams;

typedef struct {
  const char *name;
  LsParams params;
  LsAnnotations attrs;
  gboolean is_private;
  /* Always a block without axes, as a rule named "root", even in a lowered function. */
  const LsStmt *root;
  LsSpan span;
} LsFunc;
typedef LS_LIST(const LsFunc *) LsFuncs;

/* The two spellings of TVMScript. */
typedef enum {
  LS_DIALECT_TIR,  /* TVM 0.12 to 0.23: T.block */
  LS_DIALECT_TIRX, /* TVM 0.24 onward: T.sblock */
} LsDialect;

typedef struct {
  LsFuncs funcs;
  LsAnnotations attrs;
  LsDialect dialect; /* the one that it was written in */
} LsModule;

/* A parameter was given a new layout: old[i...] is now new[map(i...)]. */
typedef struct {
  const LsBuffer *before, *after;
  LsIndexMap map;
} LsRelayout;

/* Copies of @fields and of its lists. */
const LsFunc *ls_func_new(LsArena *arena, LsFunc fields);
const LsModule *ls_module_new(LsArena *arena, LsModule fields);

const LsFunc *ls_func_with_root(LsArena *arena, const LsFunc *func, const LsStmt *root);
gboolean ls_func_has_param(const LsFunc *func, const LsBuffer *buffer);

/* NULL if there is none of that name. */
const LsFunc *ls_module_find(const LsModule *module, const char *name);

/* The statement with @id, or NULL. @func, unless NULL, gets the function that holds it. */
const LsStmt *ls_module_find_stmt(const LsModule *module, LsId id, const LsFunc **func);

/* The only function, or else "main"; NULL if there is neither. */
const LsFunc *ls_module_entry(const LsModule *module);

/* @module with @func in place of its function of the same name. */
const LsModule *ls_module_with_func(LsArena *arena, const LsModule *module, const LsFunc *func);
