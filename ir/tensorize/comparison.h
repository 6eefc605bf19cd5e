/* A tile of a program held against an intrinsic's description. The two are first lined up by what
 * they compute, and only then checked as TVM checks them, so that one cause gives one mismatch and
 * the rest can be traced to it. There are no mismatches exactly where TVM accepts the pair.
 *
 * Throughout, "ours" is the program's side and "theirs" the description's. */
#pragma once

#include "ir/core/diag.h"
#include "ir/core/stmt.h"

/* The lines of the checklist. */
typedef enum {
  LS_ASPECT_LOOPS,
  LS_ASPECT_EXTENTS,
  LS_ASPECT_AXIS_KINDS,
  LS_ASPECT_TYPES,
  LS_ASPECT_SCOPES,
  LS_ASPECT_REGIONS,
  LS_ASPECT_BODY,
  LS_ASPECT_LAYOUT,
} LsAspect;
#define LS_N_ASPECTS (LS_ASPECT_LAYOUT + 1)

/* Of several causes, the one that is listed first here names the error. */
typedef enum {
  LS_MISMATCH_PREDICATE,
  LS_MISMATCH_INIT,
  LS_MISMATCH_LOOP_COUNT,
  LS_MISMATCH_UNIT_LOOP,
  LS_MISMATCH_LOOP_ORDER,
  LS_MISMATCH_LOOP_FORM, /* kind, annotations, bindings, nesting */
  LS_MISMATCH_EXTENT,
  LS_MISMATCH_AXIS_ORDER,
  LS_MISMATCH_AXIS_KIND,
  LS_MISMATCH_TYPE,
  LS_MISMATCH_SCOPE,
  LS_MISMATCH_OPERATOR,
  LS_MISMATCH_COMMUTED,
  LS_MISMATCH_BUFFER,
  LS_MISMATCH_INDEX,
  LS_MISMATCH_INDIRECT,
  LS_MISMATCH_REGION,
  LS_MISMATCH_REGION_LIST,
  LS_MISMATCH_STRIDE,
  LS_MISMATCH_OFFSET,
} LsMismatchKind;

typedef struct {
  const char *code;
  LsAspect aspect;
  gboolean only_form; /* both sides compute the same, and it is TVM's comparator that objects */
  const char *tvm_says;
} LsMismatchClass;

const LsMismatchClass *ls_mismatch_class(LsMismatchKind kind);
const char *ls_aspect_name(LsAspect aspect);

/* Which line of a block a mismatch lies on. */
typedef enum {
  LS_PART_ITSELF,
  LS_PART_PREDICATE,
  LS_PART_READS,
  LS_PART_WRITES,
  LS_PART_INIT,
} LsBlockPart;

typedef struct {
  LsId node;        /* a statement, an axis's variable or a buffer; 0 if this side has none */
  const char *text; /* the part of it that differs, or NULL */
} LsExcerpt;

typedef struct LsMismatch LsMismatch;
struct LsMismatch {
  LsMismatchKind kind;
  LsBlockPart part;
  LsExcerpt ours, theirs;
  const LsBuffer *buffer; /* ours, where one is concerned */
  int dimension;          /* of theirs, for a stride */
  const char *message;
  const char *underneath;    /* what the two texts do not show, or NULL */
  const LsMismatch *follows; /* NULL for a cause */
  const char *origin;        /* the earlier step that brought it in, in words; or NULL */
  int origin_step;           /* that step's index, or 0 */
};
typedef LS_LIST(LsMismatch *) LsMismatches;

/* In a pair, either side may be NULL. */
typedef struct {
  const LsStmt *ours, *theirs;
  int depth;
} LsStmtPair;

typedef struct {
  const LsAxis *ours, *theirs;
} LsAxisPair;

typedef struct {
  const LsBuffer *ours, *theirs;
  LsRanges window; /* the part of ours that the tile covers; empty if that is not known */
} LsBufferPair;

typedef LS_LIST(LsStmtPair) LsStmtPairs;
typedef LS_LIST(LsAxisPair) LsAxisPairs;
typedef LS_LIST(LsBufferPair) LsBufferPairs;

typedef struct LsComparison LsComparison;
struct LsComparison {
  const char *name;   /* of the intrinsic */
  const LsStmt *ours; /* with every index counted from the corner of its buffer's window */
  const LsStmt *theirs;
  LsStmtPairs stmts; /* in the order of ours */
  LsAxisPairs axes;
  LsBufferPairs buffers;
  LsMismatches mismatches; /* the causes first */
};

/* @theirs is a description's root block and @ours the block around a tile; or both are loops or
 * blocks from inside those, as TVM's errors print them. Bindings may be NULL. */
LsComparison *ls_compare_tile(LsArena *arena, const char *name, const LsStmt *ours,
                              const LsStmt *theirs);

/* Adds a copy of @fields in its place among the causes, or after them. */
LsMismatch *ls_comparison_add(LsArena *arena, LsComparison *comparison, LsMismatch fields);

/* The first mismatch of @kind, or NULL. */
const LsMismatch *ls_comparison_find(const LsComparison *comparison, LsMismatchKind kind);

/* The pair that has @buffer on either side, or NULL. */
const LsBufferPair *ls_comparison_buffer(const LsComparison *comparison, const LsBuffer *buffer);

/* The other side's statement, or NULL. */
const LsStmt *ls_comparison_partner(const LsComparison *comparison, const LsStmt *stmt);

/* Whether there are mismatches, and none of them is about what is computed. */
gboolean ls_comparison_is_only_form(const LsComparison *comparison);

/* How far the sides are apart. Of two ways to line them up, the cheaper explains them better. */
int ls_comparison_cost(const LsComparison *comparison);

/* The error for a comparison that has mismatches. */
LsDiag *ls_comparison_diag(LsArena *arena, LsComparison *comparison, LsSpan span);
