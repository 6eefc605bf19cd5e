/* read_at and write_at: a cache for one iteration of a loop. Its copy is a single block with plain
 * loops inside, marked `auto_copy`, which lowering is left to schedule. */
#include "ir/core/fold.h"
#include "ir/core/walk.h"
#include "ir/schedule/build.h"
#include "ir/schedule/checks.h"
#include "ir/schedule/dataflow.h"
#include "ir/schedule/stage.h"
#include "ir/text/print.h"

/* How the statements of a loop's body use a buffer. */
typedef struct {
  const LsStmt *first_reader, *last_reader, *last_writer;
  int first_read, last_read, last_write; /* positions in the body */
  LsIntervals touched;                   /* by the side that is cached; empty if by none */
} Uses;

static void add_touched(LsArena *arena, LsSite block, const LsStmt *loop, LsRegion region,
                        const char *storage_scope, Uses *uses) {
  LsKnown known = ls_known_new(arena);
  LsDomain inner = ls_site_domain(arena, block, loop, storage_scope);
  region = ls_region_outside(arena, block.stmt, region);
  for (int i = 0; i < region.ranges.len; i++) {
    LsInterval interval = ls_relax_range(known, region.ranges.items[i], inner);
    if (i < uses->touched.len)
      uses->touched.items[i] = ls_interval_hull(known, uses->touched.items[i], interval);
    else
      ls_list_push(arena, &uses->touched, interval);
  }
}

static Uses find_uses(LsCall *call, const LsStmt *loop, const LsBuffer *buffer, gboolean is_write) {
  LsArena *arena = call->arena;
  Uses uses = {0};
  LsStmts blocks = ls_child_blocks(arena, loop);
  LS_EACH (block, blocks) {
    LsSite site = ls_call_site(call, block->id);
    int position = ls_slot_of(arena, site, loop).position;
    if (!uses.first_reader && ls_block_reads(block, buffer)) {
      uses.first_reader = block;
      uses.first_read = position;
    }
    if (ls_block_reads(block, buffer)) {
      uses.last_reader = block;
      uses.last_read = position;
    }
    if (ls_block_writes(block, buffer)) {
      uses.last_writer = block;
      uses.last_write = position;
    }
    LsRegions regions = is_write ? block->block.writes : block->block.reads;
    LS_EACH (region, regions)
      if (region.buffer == buffer)
        add_touched(arena, site, loop, region, ls_arg_string(call, "storage_scope"), &uses);
  }
  return uses;
}

static gboolean check_order(LsCall *call, const LsStmt *loop, const LsBuffer *buffer,
                            gboolean is_write, const Uses *uses) {
  if (!(is_write ? uses->last_writer : uses->first_reader))
    return ls_refuse(call, "schedule/copy-position", loop,
                     is_write ? "Check failed: (!w_pos.empty())" : "Check failed: (!r_pos.empty())",
                     "no block under loop `%s` %s `%s`", ls_stmt_name(loop),
                     is_write ? "writes" : "reads", buffer->name);
  if (!uses->first_reader || !uses->last_writer || call->forced)
    return TRUE;
  if (is_write && uses->last_read > uses->last_write) {
    ls_refuse(call, "schedule/copy-position", uses->last_reader,
              "Check failed: (r_pos.empty() || r_pos.back() <= w_pos.back())",
              "under loop `%s`, `%s` reads `%s` after its last write", ls_stmt_name(loop),
              uses->last_reader->block.name, buffer->name);
    return ls_refusal_label(call, uses->last_writer->id, "writes `%s`", buffer->name);
  }
  if (!is_write && uses->last_write >= uses->first_read) {
    ls_refuse(call, "schedule/copy-position", uses->last_writer,
              "Check failed: (w_pos.empty() || w_pos.back() < r_pos.front())",
              "under loop `%s`, `%s` still writes `%s` once `%s` has begun to read it",
              ls_stmt_name(loop), uses->last_writer->block.name, buffer->name,
              uses->first_reader->block.name);
    return ls_refusal_label(call, uses->first_reader->id, "reads `%s`", buffer->name);
  }
  return TRUE;
}

static LsExprs vars_of(LsArena *arena, LsRegion region) {
  LsExprs vars = {0};
  LS_EACH (range, region.ranges) {
    ls_expr_collect(arena, range.min, LS_EXPR_VAR, &vars);
    ls_expr_collect(arena, range.extent, LS_EXPR_VAR, &vars);
  }
  return vars;
}

static gboolean check_only_loops(LsCall *call, const LsStmt *loop, LsDomain outer,
                                 LsRegion region) {
  LsExprs vars = vars_of(call->arena, region);
  LS_EACH (var, vars)
    if (!ls_list_has(outer.vars, var) && !call->forced)
      return ls_refuse(call, "schedule/copy-region", loop, "KeyError: key is not in Map",
                       "the copy of `%s` depends on `%s`, which is not a loop around it",
                       ls_print_region(call->arena, region), var->name);
  return TRUE;
}

/* An axis for each of the @outer loops that @region depends on, and @region over those axes. */
static LsAxes bind_outer_loops(LsArena *arena, LsDomain outer, LsRegion *region) {
  LsExprs vars = vars_of(arena, *region);
  LsAxes axes = {0};
  LsSubst subst = {0};
  LS_EACH (var, vars) {
    int position = ls_list_find(outer.vars, var);
    if (position < 0)
      continue;
    LsAxis axis = {ls_var(arena, ls_format(arena, "v%d", axes.len), var->type), LS_AXIS_SPATIAL,
                   outer.ranges.items[position], var};
    ls_list_push(arena, &axes, axis);
    ls_subst_var(arena, &subst, var, axis.var);
  }
  *region = ls_substitute_region(arena, &subst, *region);
  return axes;
}

static const LsStmt *copy_block(LsArena *arena, const char *name, LsDomain outer, LsRegion region,
                                const LsBuffer *to) {
  LsBlock block = {.name = name, .axes = bind_outer_loops(arena, outer, &region)};
  ls_list_push(arena, &block.reads, region);
  ls_list_push(arena, &block.writes, (LsRegion){to, region.ranges});
  block.annotations =
      ls_annotations_with(arena, block.annotations, "auto_copy", ls_bool(arena, TRUE));

  LsDomain loops = {0};
  LsExprs indices = {0};
  LS_EACH (range, region.ranges) {
    const LsVar *var = ls_var(arena, ls_format(arena, "ax%d", indices.len), range.extent->type);
    ls_domain_add(arena, &loops, var, ls_range_to(arena, range.extent));
    ls_list_push(arena, &indices, ls_add(arena, range.min, var));
  }
  const LsStmt *copy = ls_store(arena, to, indices, ls_load(arena, region.buffer, indices));
  return ls_block(arena, block, ls_nest(arena, loops, copy));
}

static gboolean copy_at(LsCall *call, gboolean is_write) {
  LsArena *arena = call->arena;
  LsSite loop = ls_arg_site(call, "loop");
  const LsRegion *region =
      ls_check_region(call, ls_arg_site(call, "block").stmt, is_write,
                      ls_arg_int(call, is_write ? "write_buffer_index" : "read_buffer_index"));
  if (!region)
    return FALSE;
  const LsBuffer *buffer = region->buffer;
  const char *storage_scope = ls_arg_string(call, "storage_scope");
  ls_call_title(call, "%s %s: %s in %s", call->primitive->name, ls_stmt_name(loop.stmt),
                buffer->name, storage_scope);
  Uses uses = find_uses(call, loop.stmt, buffer, is_write);
  LsRegion copied = ls_box_to_region(ls_known_new(arena), buffer, uses.touched);
  LsDomain outer = ls_site_domain(arena, loop, NULL, NULL);
  ls_domain_add(arena, &outer, loop.stmt->loop.var, loop.stmt->loop.range);
  if (!ls_check_storage_scope(call, storage_scope) ||
      !check_order(call, loop.stmt, buffer, is_write, &uses) ||
      !check_only_loops(call, loop.stmt, outer, copied) || !ls_check_stage_pipeline(call, loop))
    return FALSE;

  const LsBuffer *cache = ls_buffer_new(arena, ls_buffer_in_scope(arena, buffer, storage_scope));
  LsSlot slot = {loop.stmt, is_write ? uses.last_write + 1 : uses.first_read};
  LsSubst subst = {0};
  ls_subst_buffer(arena, &subst, buffer, cache);
  LsStmts body = ls_list_copy(arena, ls_stmt_members(arena, loop.stmt->body));
  for (int i = 0; i < body.len; i++)
    if (is_write == (i < slot.position))
      body.items[i] = ls_substitute_stmt(arena, &subst, body.items[i]);
  copied.buffer = is_write ? cache : buffer;
  const LsStmt *copy = copy_block(arena, cache->name, outer, copied, is_write ? buffer : cache);
  ls_call_replace(call, loop, ls_stmt_with_body(arena, loop.stmt, ls_seq(arena, body)));
  ls_call_add_stage(call, slot, copy, ls_site_scope(loop).stmt, cache);
  call->outcome.result = ls_arg_of_stmt(copy);
  return TRUE;
}

static gboolean read_at(LsCall *call) {
  return copy_at(call, FALSE);
}

const LsPrimitive ls_primitive_read_at = {
    .name = "read_at",
    .trace_kind = "ReadAt",
    .summary = "Copy what one iteration of a loop reads into another scope",
    .apply = read_at,
    .params = {{"loop", LS_PARAM_LOOP},
               {"block", LS_PARAM_BLOCK},
               {"read_buffer_index", LS_PARAM_INT},
               {"storage_scope", LS_PARAM_STRING}},
};

static gboolean write_at(LsCall *call) {
  return copy_at(call, TRUE);
}

const LsPrimitive ls_primitive_write_at = {
    .name = "write_at",
    .trace_kind = "WriteAt",
    .summary = "Have one iteration of a loop write into another scope, and copy that back",
    .apply = write_at,
    .params = {{"loop", LS_PARAM_LOOP},
               {"block", LS_PARAM_BLOCK},
               {"write_buffer_index", LS_PARAM_INT},
               {"storage_scope", LS_PARAM_STRING}},
};
