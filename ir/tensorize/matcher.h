/* What the parts of the matcher share. compare.c walks the statements, pairing.c decides what
 * stands for what, compare-values.c reads the body and compare-regions.c the region lists. */
#pragma once

#include "ir/arith/known.h"
#include "ir/core/substitute.h"
#include "ir/tensorize/comparison.h"

/* One attempt, under one pairing of the buffers. It is a value: a copy is a point to go back to. */
typedef struct {
  LsArena *arena;
  LsComparison result;
  LsKnown known;             /* the ranges of our variables */
  LsSubst to_ours;           /* their variables in our terms */
  LsExprs unpaired;          /* our axes that stand for nothing of theirs */
  LsId our_stmt, their_stmt; /* those whose expressions are being compared */
} LsMatcher;

/* The format makes the message. */
LsMismatch *ls_matcher_report(LsMatcher *matcher, LsMismatch fields, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* The first mismatch so far of one of the kinds, and about @buffer or about none; or NULL. A NULL
 * @buffer stands for any. */
const LsMismatch *ls_matcher_cause(const LsMatcher *matcher, guint kinds, const LsBuffer *buffer);
#define LS_KIND(name) (1u << LS_MISMATCH_##name)

/* Whether their integer expression, in our terms, equals ours. */
gboolean ls_matcher_equal(const LsMatcher *matcher, const LsExpr *ours, const LsExpr *theirs);

/* pairing.c */

/* @ours with every index counted from the corner of its tile. @windows gets those tiles. */
const LsStmt *ls_tile_localize(LsArena *arena, const LsStmt *ours, gboolean is_scope,
                               LsRegions *windows);

typedef LS_LIST(LsBufferPairs) LsPairings;

/* The ways to pair the buffers that are worth trying, TVM's own first. */
LsPairings ls_buffer_pairings(LsArena *arena, const LsStmt *ours, const LsStmt *theirs,
                              LsRegions windows);

/* A bit for each dimension of @buffer that @block indexes by @var, counted from the last. */
guint ls_axis_usage(LsArena *arena, const LsStmt *block, const LsBuffer *buffer, const LsVar *var);

/* Every axis of both blocks, in the order of ours, paired by where the buffers are indexed
 * by it. */
LsAxisPairs ls_pair_axes(const LsMatcher *matcher, const LsStmt *ours, const LsStmt *theirs);

/* Every loop of both nests, paired by the axes that it drives. */
LsStmtPairs ls_pair_loops(LsArena *arena, LsStmts ours, LsStmts theirs, LsAxisPairs axes);

/* compare-values.c */

void ls_compare_values(LsMatcher *matcher, const LsExpr *ours, const LsExpr *theirs);
void ls_compare_stores(LsMatcher *matcher, const LsStmt *ours, const LsStmt *theirs);

/* compare-regions.c */

/* Call it after the bodies, since whatever differs there shows in the regions too. */
void ls_compare_regions(LsMatcher *matcher, const LsStmt *ours, const LsStmt *theirs);
