/* Dependences between the blocks of one scope, by their declared regions and their order. */
#pragma once

#include "ir/schedule/site.h"

typedef enum {
  LS_READ_AFTER_WRITE = 1,
  LS_WRITE_AFTER_WRITE = 2,
  LS_WRITE_AFTER_READ = 4,
  /* What TVM's get_producers and get_consumers follow. */
  LS_FEEDS = LS_READ_AFTER_WRITE | LS_WRITE_AFTER_WRITE,
  LS_ANY_DEPENDENCE = LS_FEEDS | LS_WRITE_AFTER_READ,
} LsDependence;

/* The outermost blocks inside a loop or a block. A block's init is not looked into. */
LsStmts ls_child_blocks(LsArena *arena, const LsStmt *parent);

gboolean ls_block_reads(const LsStmt *block, const LsBuffer *buffer);
gboolean ls_block_writes(const LsStmt *block, const LsBuffer *buffer);

/* The child blocks of @scope that write @buffer. */
LsStmts ls_writers(LsArena *arena, const LsStmt *scope, const LsBuffer *buffer);

/* The earlier blocks of its scope that @block depends on in one of the ways in @kinds, and the
 * later ones that depend on it. */
LsStmts ls_predecessors(LsArena *arena, LsSite block, LsDependence kinds);
LsStmts ls_successors(LsArena *arena, LsSite block, LsDependence kinds);

/* The first buffer that @block writes and its scope does not allocate, or NULL. */
const LsBuffer *ls_block_output(LsSite block);

/* @region of @block in terms of the loops outside it. */
LsRegion ls_region_outside(LsArena *arena, const LsStmt *block, LsRegion region);
