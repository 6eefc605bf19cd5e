#include "ir/schedule/facts.h"

#include "ir/arith/itermap.h"
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/schedule/build.h"
#include "ir/schedule/dataflow.h"

LsBlockFacts ls_facts_of(const LsProgram *program, const LsStmt *block) {
  LS_EACH (facts, program->facts)
    if (facts.block == block->id)
      return facts;
  return (LsBlockFacts){.block = block->id};
}

/* The list's items must be the program's own. */
static void put_facts(LsArena *arena, LsProgram *program, LsBlockFacts facts) {
  for (int i = program->facts.len - 1; i >= 0; i--) {
    if (program->facts.items[i].block == facts.block) {
      program->facts.items[i] = facts;
      return;
    }
  }
  ls_list_push(arena, &program->facts, facts);
}

void ls_facts_set(LsArena *arena, LsProgram *program, LsBlockFacts facts) {
  program->facts = ls_list_copy(arena, program->facts);
  put_facts(arena, program, facts);
}

gboolean ls_binding_is_affine(LsArena *arena, LsSite block, const LsStmt *outer) {
  LsDomain domain = ls_site_domain(arena, block, outer, NULL);
  if (domain.vars.len == 0)
    return TRUE;
  LsExprs bindings = ls_block_bindings(arena, block.stmt);
  LsKnown known = ls_known_new(arena);
  known.keep_unit_vars = TRUE;
  const LsIterMap *map =
      ls_iter_map_detect(known, bindings, domain, block.stmt->block.predicate, LS_ITER_SURJECTIVE);
  if (!map || bindings.len == 0)
    return FALSE;
  LS_EACH (index, map->indices)
    if (index.splits.len > 0 && !ls_expr_is_int(index.splits.items[0].scale, 1))
      return FALSE;
  return TRUE;
}

/* Grows @box by @more along each dimension in which the two touch. */
static LsIntervals join_touching(LsKnown known, LsIntervals box, LsIntervals more) {
  if (box.len == 0)
    return more;
  for (int i = 0; i < box.len; i++) {
    LsInterval a = box.items[i];
    LsInterval b = more.items[i];
    if (ls_prove_le(known, b.min, ls_offset(known.arena, a.max, 1)) &&
        ls_prove_le(known, a.min, ls_offset(known.arena, b.max, 1)))
      box.items[i] = ls_interval_hull(known, a, b);
  }
  return box;
}

static gboolean covers(LsKnown known, const LsPipelineFault *read) {
  if (read->produced.len != read->needed.len)
    return FALSE;
  for (int i = 0; i < read->needed.len; i++) {
    LsInterval whole =
        ls_interval_of_range(known, ls_range_to(known.arena, read->buffer->shape.items[i]));
    LsInterval needed = ls_interval_intersect(known, read->needed.items[i], whole);
    if (!ls_interval_contains(known, read->produced.items[i], needed))
      return FALSE;
  }
  return TRUE;
}

/* Whether the @producers that meet @consumer at @common have by then written all of @read. */
static gboolean read_is_covered(LsArena *arena, LsSite consumer, LsRegion read, LsSite common,
                                LsStmts producers, LsPipelineFault *fault) {
  LsKnown known = ls_site_known(arena, common);
  *fault = (LsPipelineFault){.block = consumer.stmt, .buffer = read.buffer, .common = common.stmt};
  LS_EACH (block, producers) {
    LsSite producer = ls_site_find(arena, consumer.func, block->id);
    if (ls_site_common(producer, consumer).stmt != common.stmt)
      continue;
    LsDomain domain = ls_site_domain(arena, producer, common.stmt, read.buffer->scope);
    LS_EACH (write, block->block.writes) {
      if (write.buffer != read.buffer)
        continue;
      fault->other = block;
      LsIntervals box;
      if (ls_sweep_exactly(known, ls_region_outside(arena, block, write).ranges, domain,
                           block->block.predicate, &box))
        fault->produced = join_touching(known, fault->produced, box);
    }
  }
  if (!fault->other)
    return TRUE;
  fault->needed = ls_sweep(known, ls_region_outside(arena, consumer.stmt, read).ranges,
                           ls_site_domain(arena, consumer, common.stmt, read.buffer->scope),
                           consumer.stmt->block.predicate);
  return covers(known, fault);
}

static LsPipelineFault uncovered_read(LsArena *arena, LsSite consumer) {
  LsStmts producers = ls_predecessors(arena, consumer, LS_READ_AFTER_WRITE);
  for (LsSite common = ls_site_parent(consumer); producers.len > 0;
       common = ls_site_parent(common)) {
    LsPipelineFault fault;
    LS_EACH (read, consumer.stmt->block.reads)
      if (!read_is_covered(arena, consumer, read, common, producers, &fault))
        return fault;
    if (common.stmt->kind == LS_STMT_BLOCK)
      break;
  }
  return (LsPipelineFault){0};
}

LsPipelineFault ls_pipeline_fault(LsArena *arena, LsSite scope) {
  LsStmts blocks = ls_child_blocks(arena, scope.stmt);
  LS_EACH (block, blocks) {
    LsSite site = ls_site_find(arena, scope.func, block->id);
    LsStmts readers = ls_predecessors(arena, site, LS_WRITE_AFTER_READ);
    if (readers.len > 0)
      return (LsPipelineFault){.block = block, .other = readers.items[0]};
    LsPipelineFault fault = uncovered_read(arena, site);
    if (fault.block)
      return fault;
  }
  return (LsPipelineFault){0};
}

/* Returns whether @scope is a stage pipeline. */
static gboolean refresh_children(LsArena *arena, LsProgram *program, LsSite scope) {
  gboolean is_pipeline = TRUE;
  LsStmts blocks = ls_child_blocks(arena, scope.stmt);
  LS_EACH (block, blocks) {
    LsSite site = ls_site_find(arena, scope.func, block->id);
    LsBlockFacts facts = {
        .block = block->id,
        .affine_binding = ls_binding_is_affine(arena, site, NULL),
        .region_cover = !uncovered_read(arena, site).block,
        .stage_pipeline = refresh_children(arena, program, site),
    };
    put_facts(arena, program, facts);
    is_pipeline &= facts.region_cover && ls_predecessors(arena, site, LS_WRITE_AFTER_READ).len == 0;
  }
  return is_pipeline;
}

void ls_facts_refresh(LsArena *arena, LsProgram *program, LsSite scope) {
  program->facts = ls_list_copy(arena, program->facts);
  LsBlockFacts facts = ls_facts_of(program, scope.stmt);
  facts.affine_binding |= scope.path.len == 1;
  facts.region_cover = TRUE;
  facts.stage_pipeline = refresh_children(arena, program, scope);
  put_facts(arena, program, facts);
}

void ls_facts_refresh_binding(LsArena *arena, LsProgram *program, LsSite block) {
  LsBlockFacts facts = ls_facts_of(program, block.stmt);
  facts.affine_binding = ls_binding_is_affine(arena, block, NULL);
  ls_facts_set(arena, program, facts);
}
