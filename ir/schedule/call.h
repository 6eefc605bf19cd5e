/* What a primitive works with. It names the step, checks everything, builds, commits, and returns
 * TRUE; or it returns the FALSE of a refusal. Its row stands in its file, and its name in
 * registry.inc. */
#pragma once

#include "ir/schedule/primitive.h"
#include "ir/schedule/site.h"

struct LsCall {
  LsArena *arena;
  const LsPrimitive *primitive;
  LsSpan span;
  LsProgram program; /* the call's own copy, which commits and facts change */
  /* Set when a refused call is tried again to see what it would have done. A rule that only guards
   * the program's meaning lets such a call through; one that the rewrite relies on does not. */
  gboolean forced;
  LsOutcome outcome;
};

#define PRIMITIVE(name) extern const LsPrimitive ls_primitive_##name;
#include "ir/schedule/registry.inc"
#undef PRIMITIVE

/* Arguments, by the names in the primitive's row. Their kinds have been checked, handles are live,
 * and block names have become handles. An optional block or loop may be None. */
LsArg *ls_arg(LsCall *call, const char *name);
gint64 ls_arg_int(LsCall *call, const char *name);
const char *ls_arg_string(LsCall *call, const char *name);
LsSite ls_arg_site(LsCall *call, const char *name);
LsStmts ls_arg_stmts(LsCall *call, const char *name);

/* The map over @n_vars indices of @type, or NULL after a refusal. */
const LsIndexMap *ls_arg_index_map(LsCall *call, const char *name, int n_vars, LsType type);

/* Where the loop or block with @id is now; sites go stale at each commit. */
LsSite ls_call_site(LsCall *call, LsId id);

void ls_call_title(LsCall *call, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Commits: puts @replacement in the place of @site's statement, or deletes that if it is NULL. */
void ls_call_replace(LsCall *call, LsSite site, const LsStmt *replacement);
void ls_call_set_func(LsCall *call, const LsFunc *func);

/* Records that node @from, which is gone or was copied, lives on as @to. */
void ls_call_link(LsCall *call, LsId from, LsId to);

/* Records a new block as covered and as a pipeline, with its binding worked out. */
void ls_call_trust_block(LsCall *call, const LsStmt *block);

LsArg ls_arg_of_stmt(const LsStmt *stmt);
LsArg ls_arg_of_stmts(LsArena *arena, LsStmts stmts);

/* Refuses the call and marks @culprit, which may be NULL. @tvm_says is TVM's wording, or NULL.
 * These all return FALSE, so that the last of them can be returned. */
gboolean ls_refuse(LsCall *call, const char *code, const LsStmt *culprit, const char *tvm_says,
                   const char *format, ...) G_GNUC_PRINTF(5, 6);
gboolean ls_refusal_note(LsCall *call, const char *format, ...) G_GNUC_PRINTF(2, 3);
gboolean ls_refusal_label(LsCall *call, LsId node, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Adds a warning to a call that is accepted, and returns it for labels and notes. */
LsDiag *ls_call_warn(LsCall *call, const char *code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* "`a`", "`a` and `b`", "`a`, `b` and `c`"; and "a, b, c" for titles. */
const char *ls_quoted_names(LsArena *arena, LsStmts stmts);
const char *ls_plain_names(LsArena *arena, LsStmts stmts);
