/* Rewriting the accesses in a statement, as when a buffer's layout changes. */
#pragma once

#include "ir/core/module.h"

/* @stmt with every mention of one buffer moved to its new layout, at indices in normal form. */
const LsStmt *ls_relayout_stmt(LsArena *arena, const LsStmt *stmt, const LsRelayout *relayout);

/* The same, with the indices left as the map gives them. */
const LsStmt *ls_relayout_verbatim(LsArena *arena, const LsStmt *stmt, const LsRelayout *relayout);

/* @stmt with the indices of its loads, stores and regions in normal form. */
const LsStmt *ls_tidy_accesses(LsArena *arena, const LsStmt *stmt);
