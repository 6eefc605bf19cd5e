/* Tensor intrinsics: a description of what is computed, and the code that is put in its place. */
#pragma once

#include "ir/core/diag.h"
#include "ir/core/module.h"

typedef struct LsIntrin LsIntrin;
struct LsIntrin {
  const char *name;
  const LsFunc *description, *implementation; /* their parameters correspond by position */
  LsSpan span;                                /* where it was registered; nowhere if built in */
};
typedef LS_LIST(const LsIntrin *) LsIntrins;

/* Why TVM would not register @intrin, or NULL. */
LsDiag *ls_intrin_check(LsArena *arena, const LsIntrin *intrin);

/* The block that lists what a description or an implementation reads and writes. */
const LsStmt *ls_intrin_root(const LsFunc *func);

/* The last of @registered that has @name, or else the built-in one; or NULL. */
const LsIntrin *ls_intrin_find(LsArena *arena, LsIntrins registered, const char *name);

LsDiag *ls_intrin_unknown(LsArena *arena, const char *name, LsSpan span);

/* Those that `tvm.tir.tensor_intrin` registers, as far as they are modelled. */
const LsIntrin *ls_intrin_builtin(LsArena *arena, const char *name);
LsStrings ls_intrin_builtin_names(LsArena *arena);
