#include "ir/arith/access.h"

#include "ir/arith/interval.h"
#include "ir/core/fold.h"
#include "ir/core/substitute.h"
#include "ir/core/walk.h"

typedef struct {
  const LsBuffer *buffer;
  LsIntervals intervals;
} Touched;
typedef LS_LIST(Touched) TouchedList;

typedef struct {
  LsKnown known;
  const LsBlock *block;
  LsBuffers visible;
  LsBuffers hidden; /* made within the block */
  LsDomain loops;
  LsSubst lets;
  TouchedList reads, writes;
  LsBuffers passed; /* by their data pointers */
} Scan;

/* The part of a matched buffer's source that @region of it stands for. */
static LsRegion through_match(LsArena *arena, const LsMatch *match, LsRegion region) {
  LsRanges ranges = ls_list_copy(arena, match->source.ranges);
  int leading = ranges.len - region.ranges.len;
  for (int i = MAX(leading, 0); i < ranges.len; i++) {
    LsRange inner = region.ranges.items[i - leading];
    ranges.items[i] = (LsRange){ls_add(arena, ranges.items[i].min, inner.min), inner.extent};
  }
  return (LsRegion){match->source.buffer, ranges};
}

static void touch(Scan *scan, TouchedList *list, LsRegion region) {
  LsArena *arena = scan->known.arena;
  for (int i = scan->block->matches.len - 1; i >= 0; i--)
    if (scan->block->matches.items[i].buffer == region.buffer)
      region = through_match(arena, &scan->block->matches.items[i], region);
  if (ls_list_has(scan->hidden, region.buffer))
    return;

  LsIntervals intervals = {0};
  LS_EACH (range, region.ranges) {
    range = ls_substitute_range(arena, &scan->lets, range);
    gboolean is_point = ls_expr_is_int(range.extent, 1) && range.min->type.lanes == 1 &&
                        !ls_expr_uses_any(range.min, scan->loops.vars);
    ls_list_push(arena, &intervals,
                 is_point ? (LsInterval){range.min, range.min}
                          : ls_relax_range(scan->known, range, scan->loops));
  }
  LS_EACH (touched, *list) {
    if (touched.buffer != region.buffer)
      continue;
    for (int i = 0; i < MIN(intervals.len, touched.intervals.len); i++)
      touched.intervals.items[i] =
          ls_interval_hull(scan->known, touched.intervals.items[i], intervals.items[i]);
    return;
  }
  ls_list_push(arena, list, (Touched){region.buffer, intervals});
}

static gboolean scan_expr(const LsExpr *e, void *data) {
  Scan *scan = data;
  LsArena *arena = scan->known.arena;
  if (e->kind == LS_EXPR_LOAD)
    touch(scan, &scan->reads, ls_region_point(arena, e->buffer, e->args));
  if (e->kind == LS_EXPR_LET)
    ls_subst_var(arena, &scan->lets, e->a, ls_substitute(arena, &scan->lets, e->b));
  if (e->kind == LS_EXPR_VAR && e->type.kind == LS_TYPE_HANDLE)
    LS_EACH (buffer, scan->visible)
      if (buffer->data == e && !ls_list_has(scan->passed, buffer))
        ls_list_push(arena, &scan->passed, buffer);
  return TRUE;
}

static void scan_inner_block(Scan *scan, const LsBlock *block) {
  LsArena *arena = scan->known.arena;
  LsSubst bindings = ls_subst_bindings(arena, block);
  LS_EACH (region, block->reads)
    touch(scan, &scan->reads, ls_substitute_region(arena, &bindings, region));
  LS_EACH (region, block->writes)
    touch(scan, &scan->writes, ls_substitute_region(arena, &bindings, region));
}

static gboolean scan_stmt(const LsStmt *stmt, void *data) {
  Scan *scan = data;
  LsArena *arena = scan->known.arena;
  if (stmt->kind == LS_STMT_BLOCK) {
    scan_inner_block(scan, &stmt->block);
    return FALSE;
  }
  ls_stmt_walk_own_exprs(stmt, scan_expr, scan);
  if (stmt->kind == LS_STMT_STORE)
    touch(scan, &scan->writes, ls_region_point(arena, stmt->store.buffer, stmt->store.indices));
  else if (stmt->kind == LS_STMT_LOOP)
    ls_domain_add(arena, &scan->loops, stmt->loop.var,
                  ls_substitute_range(arena, &scan->lets, stmt->loop.range));
  else if (stmt->kind == LS_STMT_LET)
    ls_subst_var(arena, &scan->lets, stmt->let.var,
                 ls_substitute(arena, &scan->lets, stmt->let.value));
  else if (stmt->kind == LS_STMT_ALLOCATE || stmt->kind == LS_STMT_DECLARE)
    ls_list_push(arena, &scan->hidden, stmt->buffer);
  return TRUE;
}

static LsRegions regions_of(LsKnown known, TouchedList list, LsRegions except) {
  LsRegions regions = {0};
  LS_EACH (touched, list)
    if (!ls_regions_find(except, touched.buffer))
      ls_list_push(known.arena, &regions,
                   ls_box_to_region(known, touched.buffer, touched.intervals));
  return regions;
}

LsAccess ls_infer_access(LsArena *arena, const LsStmt *block, LsBuffers visible) {
  Scan scan = {
      .known = ls_known_new(arena),
      .block = &block->block,
      .visible = ls_list_slice(visible, 0, visible.len),
      .hidden = ls_list_copy(arena, block->block.allocations),
  };
  LS_EACH (match, block->block.matches)
    ls_list_push(arena, &scan.visible, match.buffer);
  for (int i = 0; i < ls_stmt_n_children(block); i++)
    ls_stmt_walk(ls_stmt_child(block, i), scan_stmt, &scan);

  LsRegions none = {0};
  LsRegions accumulated = block->block.init ? regions_of(scan.known, scan.writes, none) : none;
  LS_EACH (buffer, scan.passed) {
    touch(&scan, &scan.reads, ls_region_whole(arena, buffer));
    touch(&scan, &scan.writes, ls_region_whole(arena, buffer));
  }
  return (LsAccess){regions_of(scan.known, scan.reads, accumulated),
                    regions_of(scan.known, scan.writes, none)};
}

const LsStmt *ls_block_with_regions(LsArena *arena, LsStmt fields, LsBuffers visible) {
  fields.kind = LS_STMT_BLOCK;
  LsAccess access = ls_infer_access(arena, &fields, visible);
  fields.block.reads = access.reads;
  fields.block.writes = access.writes;
  return ls_stmt_new(arena, fields);
}
