#include "ir/schedule/stage.h"

#include "ir/arith/access.h"
#include "ir/arith/itermap.h"
#include "ir/core/fold.h"
#include "ir/core/walk.h"
#include "ir/schedule/build.h"
#include "ir/schedule/dataflow.h"

const LsVar *ls_stage_add_axis(LsArena *arena, LsStageNest *nest, LsRange range, LsRange swept) {
  int position = nest->axes.len;
  const LsVar *loop = ls_var(arena, ls_format(arena, "ax%d", position), swept.extent->type);
  const LsExpr *binding = ls_add(arena, swept.min, loop);
  const LsVar *var = ls_var(arena, ls_format(arena, "v%d", position), range.extent->type);
  ls_domain_add(arena, &nest->loops, loop, ls_range_to(arena, swept.extent));
  ls_list_push(arena, &nest->axes, (LsAxis){var, LS_AXIS_SPATIAL, range, binding});
  return var;
}

const LsStmt *ls_stage_block(LsArena *arena, const LsStageNest *nest, const char *name,
                             const LsBuffer *target, LsExprs indices, const LsExpr *value) {
  const LsStmt *block = ls_block(arena, (LsBlock){.name = name, .axes = nest->axes},
                                 ls_store(arena, target, indices, value));
  return ls_block_with_regions(arena, *block, (LsBuffers){0});
}

LsBuffer ls_buffer_in_scope(LsArena *arena, const LsBuffer *buffer, const char *storage_scope) {
  LsBuffer fields = *buffer;
  fields.id = 0;
  fields.data = NULL;
  fields.name = ls_format(arena, "%s_%s", buffer->name, storage_scope);
  fields.scope = *storage_scope ? storage_scope : NULL;
  return fields;
}

LsSlot ls_slot_of(LsArena *arena, LsSite site, const LsStmt *parent) {
  LsStmts members = ls_stmt_members(arena, parent->body);
  int position = 0;
  while (position < members.len && !ls_site_is_within(site, members.items[position]))
    position++;
  return (LsSlot){parent, position};
}

LsSlot ls_slot_before_readers(LsArena *arena, LsSite writer, LsStmts readers) {
  const LsStmt *scope = ls_site_scope(writer).stmt;
  LsStmts blocks = ls_child_blocks(arena, scope);
  LS_EACH (block, blocks) {
    if (!ls_list_has(readers, block) || block == writer.stmt)
      continue;
    LsSite reader = ls_site_find(arena, writer.func, block->id);
    return ls_slot_of(arena, reader, ls_site_common(writer, reader).stmt);
  }
  return (LsSlot){scope, ls_stmt_members(arena, scope->body).len};
}

LsRegion ls_region_within(LsArena *arena, LsSite block, LsRegion region, const LsStmt *outer) {
  LsKnown known = ls_known_new(arena);
  LsIntervals box = ls_sweep(known, ls_region_outside(arena, block.stmt, region).ranges,
                             ls_site_domain(arena, block, outer, region.buffer->scope),
                             block.stmt->block.predicate);
  return ls_box_to_region(known, region.buffer, box);
}

void ls_call_allocate(LsCall *call, const LsStmt *scope, const LsBuffer *buffer) {
  LsSite owner = ls_call_site(call, scope->id);
  LsStmt fields = *owner.stmt;
  ls_list_push(call->arena, &fields.block.allocations, buffer);
  ls_call_replace(call, owner, ls_stmt_new(call->arena, fields));
}

void ls_call_add_stage(LsCall *call, LsSlot slot, const LsStmt *stage, const LsStmt *scope,
                       const LsBuffer *buffer) {
  LsArena *arena = call->arena;
  LsSite parent = ls_call_site(call, slot.parent->id);
  ls_call_replace(call, parent, ls_insert_into(arena, parent.stmt, slot.position, stage));
  ls_call_allocate(call, scope, buffer);
  LsStmts blocks = ls_stmt_outer_blocks(arena, stage);
  LS_EACH (block, blocks)
    ls_call_trust_block(call, block);
}
