#include "ir/core/rewrite.h"

#include "ir/core/fold.h"

#include <string.h>

/* Sets item @index of @list, which starts out as @original and is copied at the first change. */
#define SET_ITEM(rewriter, list, original, index, value)                                           \
  do {                                                                                             \
    if ((list).items == (original).items)                                                          \
      (list) = ls_list_copy((rewriter)->arena, original);                                          \
    (list).items[index] = (value);                                                                 \
  } while (0)

static const LsBuffer *rewrite_buffer(LsRewriter *rewriter, const LsBuffer *buffer) {
  return rewriter->buffer ? rewriter->buffer(rewriter, buffer) : buffer;
}

const LsExpr *ls_rewrite_expr(LsRewriter *rewriter, const LsExpr *e) {
  if (!e || (!rewriter->expr && !rewriter->buffer))
    return e;
  return rewriter->expr ? rewriter->expr(rewriter, e) : ls_rewrite_operands(rewriter, e);
}

LsExprs ls_rewrite_exprs(LsRewriter *rewriter, LsExprs exprs) {
  LsExprs result = exprs;
  for (int i = 0; i < exprs.len; i++) {
    const LsExpr *e = ls_rewrite_expr(rewriter, exprs.items[i]);
    if (e != exprs.items[i])
      SET_ITEM(rewriter, result, exprs, i, e);
  }
  return result;
}

const LsExpr *ls_rewrite_operands(LsRewriter *rewriter, const LsExpr *e) {
  LsExprs args = ls_rewrite_exprs(rewriter, e->args);
  if (e->kind == LS_EXPR_LOAD) {
    const LsBuffer *buffer = rewrite_buffer(rewriter, e->buffer);
    if (buffer != e->buffer)
      return ls_load(rewriter->arena, buffer, args);
  }
  return args.items == e->args.items ? e : ls_expr_refold(rewriter->arena, e, args);
}

LsRange ls_rewrite_range(LsRewriter *rewriter, LsRange range) {
  const LsExpr *min = ls_rewrite_expr(rewriter, range.min);
  return (LsRange){min, ls_rewrite_expr(rewriter, range.extent)};
}

static gboolean same_range(LsRange a, LsRange b) {
  return a.min == b.min && a.extent == b.extent;
}

static gboolean same_region(LsRegion a, LsRegion b) {
  return a.buffer == b.buffer && a.ranges.items == b.ranges.items;
}

LsRegion ls_rewrite_region(LsRewriter *rewriter, LsRegion region) {
  LsRanges ranges = region.ranges;
  for (int i = 0; i < ranges.len; i++) {
    LsRange range = ls_rewrite_range(rewriter, ranges.items[i]);
    if (!same_range(range, ranges.items[i]))
      SET_ITEM(rewriter, ranges, region.ranges, i, range);
  }
  return (LsRegion){rewrite_buffer(rewriter, region.buffer), ranges};
}

LsRegions ls_rewrite_regions(LsRewriter *rewriter, LsRegions regions) {
  LsRegions result = regions;
  for (int i = 0; i < regions.len; i++) {
    LsRegion region = ls_rewrite_region(rewriter, regions.items[i]);
    if (!same_region(region, regions.items[i]))
      SET_ITEM(rewriter, result, regions, i, region);
  }
  return result;
}

static void rewrite_block_header(LsRewriter *rewriter, const LsBlock *old, LsBlock *block) {
  for (int i = 0; i < old->axes.len; i++) {
    LsAxis axis = old->axes.items[i];
    axis.range = ls_rewrite_range(rewriter, axis.range);
    axis.binding = ls_rewrite_expr(rewriter, axis.binding);
    if (axis.binding != old->axes.items[i].binding ||
        !same_range(axis.range, old->axes.items[i].range))
      SET_ITEM(rewriter, block->axes, old->axes, i, axis);
  }
  block->predicate = ls_rewrite_expr(rewriter, old->predicate);
  for (int i = 0; i < old->allocations.len; i++) {
    const LsBuffer *buffer = rewrite_buffer(rewriter, old->allocations.items[i]);
    if (buffer != old->allocations.items[i])
      SET_ITEM(rewriter, block->allocations, old->allocations, i, buffer);
  }
  for (int i = 0; i < old->matches.len; i++) {
    LsMatch before = old->matches.items[i];
    LsMatch match = {rewrite_buffer(rewriter, before.buffer),
                     ls_rewrite_region(rewriter, before.source)};
    if (match.buffer != before.buffer || !same_region(match.source, before.source))
      SET_ITEM(rewriter, block->matches, old->matches, i, match);
  }
  block->reads = ls_rewrite_regions(rewriter, old->reads);
  block->writes = ls_rewrite_regions(rewriter, old->writes);
}

static void rewrite_header(LsRewriter *rewriter, const LsStmt *stmt, LsStmt *copy) {
  switch (stmt->kind) {
  case LS_STMT_LOOP:
    copy->loop.range = ls_rewrite_range(rewriter, stmt->loop.range);
    break;
  case LS_STMT_BLOCK:
    rewrite_block_header(rewriter, &stmt->block, &copy->block);
    break;
  case LS_STMT_STORE:
    copy->store.value = ls_rewrite_expr(rewriter, stmt->store.value);
    copy->store.indices = ls_rewrite_exprs(rewriter, stmt->store.indices);
    copy->store.buffer = rewrite_buffer(rewriter, stmt->store.buffer);
    break;
  case LS_STMT_IF:
    copy->branch.condition = ls_rewrite_expr(rewriter, stmt->branch.condition);
    break;
  case LS_STMT_LET:
    copy->let.value = ls_rewrite_expr(rewriter, stmt->let.value);
    break;
  case LS_STMT_EVALUATE:
  case LS_STMT_WHILE:
    copy->value = ls_rewrite_expr(rewriter, stmt->value);
    break;
  case LS_STMT_ASSERT:
    copy->assertion.condition = ls_rewrite_expr(rewriter, stmt->assertion.condition);
    break;
  case LS_STMT_ATTR:
    copy->attr.node = ls_rewrite_expr(rewriter, stmt->attr.node);
    copy->attr.value = ls_rewrite_expr(rewriter, stmt->attr.value);
    break;
  case LS_STMT_ALLOCATE:
  case LS_STMT_DECLARE:
    copy->buffer = rewrite_buffer(rewriter, stmt->buffer);
    break;
  case LS_STMT_SEQ:
  case LS_STMT_OPAQUE:
    break;
  }
}

static const LsStmt *rewrite_sequence(LsRewriter *rewriter, const LsStmt *seq) {
  LsStmts members = seq->stmts;
  for (int i = 0; i < members.len; i++) {
    const LsStmt *member = ls_rewrite_stmt(rewriter, members.items[i]);
    if (member != members.items[i])
      SET_ITEM(rewriter, members, seq->stmts, i, member);
  }
  if (members.items == seq->stmts.items)
    return seq;
  const LsStmt *result = ls_seq(rewriter->arena, members);
  return result->kind == LS_STMT_SEQ && result->stmts.len == 0 ? NULL : result;
}

const LsStmt *ls_rewrite_children(LsRewriter *rewriter, const LsStmt *stmt) {
  if (stmt->kind == LS_STMT_SEQ)
    return rewrite_sequence(rewriter, stmt);

  /* Copied as bytes, padding too, so that comparing bytes shows whether a field was changed. */
  LsStmt copy;
  memcpy(&copy, stmt, sizeof copy);
  rewrite_header(rewriter, stmt, &copy);
  if (stmt->kind == LS_STMT_BLOCK) {
    copy.block.init = ls_rewrite_stmt(rewriter, stmt->block.init);
    copy.block.meaning = ls_rewrite_stmt(rewriter, stmt->block.meaning);
  }
  copy.body = ls_rewrite_stmt(rewriter, stmt->body);
  if (stmt->kind == LS_STMT_IF)
    copy.branch.otherwise = ls_rewrite_stmt(rewriter, stmt->branch.otherwise);

  if (stmt->body && !copy.body) {
    if (stmt->kind != LS_STMT_BLOCK && !(stmt->kind == LS_STMT_IF && copy.branch.otherwise))
      return NULL;
    copy.body = ls_seq(rewriter->arena, (LsStmts){0});
  }
  gboolean same = memcmp((const char *)&copy, (const char *)stmt, sizeof copy) == 0;
  return same ? stmt : ls_stmt_new(rewriter->arena, copy);
}

const LsStmt *ls_rewrite_stmt(LsRewriter *rewriter, const LsStmt *stmt) {
  if (!stmt)
    return NULL;
  return rewriter->stmt ? rewriter->stmt(rewriter, stmt) : ls_rewrite_children(rewriter, stmt);
}

typedef struct {
  LsRewriter base;
  LsId id;
  const LsStmt *replacement;
} Replacer;

static const LsStmt *replace_stmt(LsRewriter *rewriter, const LsStmt *stmt) {
  const Replacer *self = (Replacer *)rewriter;
  return stmt->id == self->id ? self->replacement : ls_rewrite_children(rewriter, stmt);
}

const LsStmt *ls_stmt_replace(LsArena *arena, const LsStmt *root, LsId id,
                              const LsStmt *replacement) {
  Replacer replacer = {{.arena = arena, .stmt = replace_stmt}, id, replacement};
  return ls_rewrite_stmt(&replacer.base, root);
}
