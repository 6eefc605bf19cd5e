#include "ir/schedule/dataflow.h"

#include "ir/core/substitute.h"
#include "ir/core/walk.h"

LsStmts ls_child_blocks(LsArena *arena, const LsStmt *parent) {
  return ls_stmt_outer_blocks(arena, parent->body);
}

gboolean ls_block_reads(const LsStmt *block, const LsBuffer *buffer) {
  return ls_regions_find(block->block.reads, buffer) != NULL;
}

gboolean ls_block_writes(const LsStmt *block, const LsBuffer *buffer) {
  return ls_regions_find(block->block.writes, buffer) != NULL;
}

LsStmts ls_writers(LsArena *arena, const LsStmt *scope, const LsBuffer *buffer) {
  LsStmts blocks = ls_child_blocks(arena, scope);
  LsStmts writers = {0};
  LS_EACH (block, blocks)
    if (ls_block_writes(block, buffer))
      ls_list_push(arena, &writers, block);
  return writers;
}

static LsDependence dependence(const LsStmt *earlier, const LsStmt *later) {
  LsDependence kinds = 0;
  LS_EACH (write, earlier->block.writes) {
    if (ls_block_reads(later, write.buffer))
      kinds |= LS_READ_AFTER_WRITE;
    if (ls_block_writes(later, write.buffer))
      kinds |= LS_WRITE_AFTER_WRITE;
  }
  LS_EACH (read, earlier->block.reads)
    if (ls_block_writes(later, read.buffer))
      kinds |= LS_WRITE_AFTER_READ;
  return kinds;
}

static LsStmts siblings_of(LsArena *arena, LsSite block) {
  const LsStmt *scope = ls_site_scope(block).stmt;
  return scope ? ls_child_blocks(arena, scope) : (LsStmts){0};
}

static void add_writers(LsArena *arena, LsStmts earlier, LsRegions regions, LsStmts *found) {
  LS_EACH (region, regions)
    LS_EACH (block, earlier)
      if (ls_block_writes(block, region.buffer) && !ls_list_has(*found, block))
        ls_list_push(arena, found, block);
}

/* Producers come in the order of the regions that they write, as scripts unpack them. */
LsStmts ls_predecessors(LsArena *arena, LsSite block, LsDependence kinds) {
  LsStmts siblings = siblings_of(arena, block);
  int position = ls_list_find(siblings, block.stmt);
  LsStmts earlier = ls_list_slice(siblings, 0, MAX(position, 0));
  LsStmts found = {0};
  if (kinds & LS_READ_AFTER_WRITE)
    add_writers(arena, earlier, block.stmt->block.reads, &found);
  LS_EACH (other, earlier)
    if ((dependence(other, block.stmt) & kinds) && !ls_list_has(found, other))
      ls_list_push(arena, &found, other);
  return found;
}

LsStmts ls_successors(LsArena *arena, LsSite block, LsDependence kinds) {
  LsStmts siblings = siblings_of(arena, block);
  int position = ls_list_find(siblings, block.stmt);
  LsStmts found = {0};
  for (int i = position + 1; position >= 0 && i < siblings.len; i++)
    if (dependence(block.stmt, siblings.items[i]) & kinds)
      ls_list_push(arena, &found, siblings.items[i]);
  return found;
}

const LsBuffer *ls_block_output(LsSite block) {
  const LsStmt *scope = ls_site_scope(block).stmt;
  LS_EACH (write, block.stmt->block.writes)
    if (!scope || !ls_list_has(scope->block.allocations, write.buffer))
      return write.buffer;
  return NULL;
}

LsRegion ls_region_outside(LsArena *arena, const LsStmt *block, LsRegion region) {
  LsSubst bindings = ls_subst_bindings(arena, &block->block);
  return ls_substitute_region(arena, &bindings, region);
}
