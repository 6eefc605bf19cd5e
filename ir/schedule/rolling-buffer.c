/* rolling_buffer: where a producer's tiles overlap, its buffer shrinks to one tile along one
 * dimension and is indexed modulo that, and each tile computes only what the last one did not. */
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/schedule/build.h"
#include "ir/schedule/checks.h"
#include "ir/schedule/dataflow.h"
#include "ir/schedule/facts.h"
#include "ir/schedule/index-map.h"
#include "ir/schedule/relayout.h"
#include "ir/text/print.h"

/* How one dimension of the tile moves. */
typedef struct {
  const LsVar *loop; /* NULL if successive tiles do not overlap along it */
  gint64 overlap;
} Slide;
typedef LS_LIST(Slide) Slides;

static gboolean check_only_feeds(LsCall *call, LsSite block) {
  LsDependence others = LS_WRITE_AFTER_WRITE | LS_WRITE_AFTER_READ;
  LsStmts rivals = ls_predecessors(call->arena, block, others);
  ls_list_extend(call->arena, &rivals, ls_successors(call->arena, block, others));
  if (rivals.len == 0 || call->forced)
    return TRUE;
  ls_refuse(call, "schedule/rolling-dependence", block.stmt,
            "The target block is required to have only RAW dependencies",
            "`%s` and `%s` overwrite what the other one writes or reads", block.stmt->block.name,
            rivals.items[0]->block.name);
  return ls_refusal_label(call, rivals.items[0]->id, "shares a buffer with `%s`",
                          block.stmt->block.name);
}

/* Sets @tile_loop to the innermost loop around @block and all its consumers. */
static gboolean check_tiled(LsCall *call, LsSite block, const LsBuffer *buffer, LsSite *tile_loop) {
  LsStmts consumers = ls_successors(call->arena, block, LS_FEEDS);
  const LsStmt *apart = NULL;
  *tile_loop = block;
  LS_EACH (consumer, consumers) {
    *tile_loop = ls_site_common(*tile_loop, ls_call_site(call, consumer->id));
    if (!apart && tile_loop->stmt->kind != LS_STMT_LOOP)
      apart = consumer;
  }
  if (tile_loop->stmt->kind == LS_STMT_LOOP)
    return TRUE;
  static const char tvm_says[] = "The block should be tiled so that the lca of the access location "
                                 "of the target buffer is a for loop";
  if (!apart)
    return ls_refuse(call, "schedule/rolling-not-tiled", block.stmt, tvm_says,
                     "no later block reads `%s`", buffer->name);
  ls_refuse(call, "schedule/rolling-not-tiled", block.stmt, tvm_says,
            "`%s` and its consumer `%s` share no loop, so all of `%s` is needed at once",
            block.stmt->block.name, apart->block.name, buffer->name);
  return ls_refusal_label(call, apart->id, "reads `%s`", buffer->name);
}

/* What @block writes of @region in one iteration of @tile_loop. */
static LsRegion tile_of(LsArena *arena, LsSite block, LsRegion region, const LsStmt *tile_loop) {
  LsKnown known = ls_known_new(arena);
  LsDomain inner = ls_site_domain(arena, block, tile_loop, NULL);
  LsRegion outside = ls_region_outside(arena, block.stmt, region);
  return ls_box_to_region(known, region.buffer, ls_relax_region(known, outside, inner));
}

/* FALSE unless @range starts at a constant, or at a loop multiplied or divided by one. */
static gboolean read_slide(LsRange range, Slide *slide) {
  const LsExpr *start = range.min;
  gint64 stride = 1;
  *slide = (Slide){0};
  if (start->kind == LS_EXPR_INT)
    return TRUE;
  if ((start->kind == LS_EXPR_MUL || start->kind == LS_EXPR_FLOORDIV) &&
      start->b->kind == LS_EXPR_INT) {
    stride = start->kind == LS_EXPR_MUL ? start->b->value : 1;
    start = start->a;
  }
  if (start->kind != LS_EXPR_VAR || range.extent->kind != LS_EXPR_INT)
    return FALSE;
  if (range.extent->value > stride)
    *slide = (Slide){start, range.extent->value - stride};
  return TRUE;
}

/* Sets @rolling to the dimension that slides with the outermost loop. */
static gboolean check_slides(LsCall *call, LsSite block, LsRegion tile, Slides *slides,
                             int *rolling) {
  static const char tvm_says[] = "The target buffer should have at least one dimension range that "
                                 "matches a rolling pattern such as hh.outer * stride + hh.inner";
  LsArena *arena = call->arena;
  LS_EACH (range, tile.ranges) {
    Slide slide;
    if (!read_slide(range, &slide))
      return ls_refuse(call, "schedule/rolling-pattern", block.stmt, tvm_says,
                       "the tile `%s` does not move by a constant stride of one loop",
                       ls_print_region(arena, tile));
    ls_list_push(arena, slides, slide);
  }
  LsStmts loops = ls_site_loops(arena, block, NULL);
  LS_EACH (loop, loops)
    for (*rolling = 0; *rolling < MIN(slides->len, block.stmt->block.axes.len); ++*rolling)
      if (slides->items[*rolling].loop == loop->loop.var)
        return TRUE;
  return ls_refuse(call, "schedule/rolling-pattern", block.stmt, tvm_says,
                   "successive tiles `%s` do not overlap, so there is nothing to keep",
                   ls_print_region(arena, tile));
}

static gboolean check_index_type(LsCall *call, const LsStmt *block, const LsVar *loop) {
  return call->forced || ls_type_equal(loop->type, LS_INT32) ||
         ls_refuse(call, "schedule/rolling-index-type", block, "mismatched types. int64 vs. int32",
                   "`%s` would roll along loop `%s`, whose index is %s", block->block.name,
                   loop->name, ls_type_name(call->arena, loop->type));
}

/* @block, run only for what the previous tile has not computed. */
static const LsStmt *skip_overlaps(LsArena *arena, const LsStmt *block, Slides slides) {
  LsStmt fields = *block;
  for (int i = 0; i < MIN(slides.len, block->block.axes.len); i++) {
    Slide slide = slides.items[i];
    if (!slide.loop)
      continue;
    LsSubst first_tile = {0};
    ls_subst_var(arena, &first_tile, slide.loop, ls_number(arena, slide.loop->type, 0));
    const LsExpr *offset = ls_substitute(arena, &first_tile, block->block.axes.items[i].binding);
    const LsExpr *is_new =
        ls_binary(arena, LS_EXPR_OR, ls_binary_int(arena, LS_EXPR_LT, slide.loop, 1),
                  ls_le(arena, ls_number(arena, offset->type, slide.overlap), offset));
    fields.block.predicate = ls_and(arena, fields.block.predicate, is_new);
  }
  return ls_stmt_new(arena, fields);
}

static LsRelayout rolled(LsArena *arena, LsRegion tile, int rolling) {
  const LsExpr *period = tile.ranges.items[rolling].extent;
  LsBuffer fields = *tile.buffer;
  fields.shape = ls_list_copy(arena, fields.shape);
  fields.shape.items[rolling] = period;
  LsRelayout relayout = {tile.buffer, ls_buffer_new(arena, fields), .map = {.vars = {0}}};
  for (int i = 0; i < fields.shape.len; i++) {
    const LsVar *index = ls_var(arena, "index", period->type);
    ls_list_push(arena, &relayout.map.vars, index);
    ls_list_push(arena, &relayout.map.results,
                 i == rolling ? ls_floormod(arena, index, period) : index);
  }
  return relayout;
}

typedef struct {
  LsRewriter base;
  LsId scope;
  int rolling;
} Sequencer;

/* Tiles now depend on their order, so TVM makes that axis opaque, in every block of the scope. */
static const LsStmt *make_opaque(LsRewriter *rewriter, const LsStmt *stmt) {
  const Sequencer *self = (Sequencer *)rewriter;
  stmt = ls_rewrite_children(rewriter, stmt);
  if (stmt->kind != LS_STMT_BLOCK || stmt->id == self->scope ||
      self->rolling >= stmt->block.axes.len)
    return stmt;
  LsStmt fields = *stmt;
  fields.block.axes = ls_list_copy(rewriter->arena, stmt->block.axes);
  fields.block.axes.items[self->rolling].kind = LS_AXIS_OPAQUE;
  return ls_stmt_new(rewriter->arena, fields);
}

static gboolean rolling_buffer(LsCall *call) {
  LsArena *arena = call->arena;
  LsSite block = ls_arg_site(call, "block");
  const LsRegion *region =
      ls_check_region(call, block.stmt, TRUE, ls_arg_int(call, "write_buffer_index"));
  if (!region)
    return FALSE;
  ls_call_title(call, "rolling_buffer %s", region->buffer->name);
  LsSite tile_loop;
  LsSite allocator;
  if (!ls_check_not_output(call, block) ||
      !ls_check_allocated(call, block, region->buffer, &allocator) ||
      !check_only_feeds(call, block) || !check_tiled(call, block, region->buffer, &tile_loop))
    return FALSE;
  LsRegion tile = tile_of(arena, block, *region, tile_loop.stmt);
  Slides slides = {0};
  Sequencer sequencer = {{.arena = arena, .stmt = make_opaque}, .scope = allocator.stmt->id};
  if (!check_slides(call, block, tile, &slides, &sequencer.rolling) ||
      !check_index_type(call, block.stmt, slides.items[sequencer.rolling].loop))
    return FALSE;

  LsRelayout relayout = rolled(arena, tile, sequencer.rolling);
  const LsStmt *scope = ls_stmt_replace(arena, allocator.stmt, block.stmt->id,
                                        skip_overlaps(arena, block.stmt, slides));
  ls_call_replace(call, allocator,
                  ls_rewrite_stmt(&sequencer.base, ls_relayout_verbatim(arena, scope, &relayout)));
  ls_facts_refresh(arena, &call->program, ls_call_site(call, scope->id));
  return TRUE;
}

const LsPrimitive ls_primitive_rolling_buffer = {
    .name = "rolling_buffer",
    .trace_kind = "RollingBuffer",
    .summary = "Keep only a sliding window of a buffer, and reuse the overlap of its tiles",
    .apply = rolling_buffer,
    .params = {{"block", LS_PARAM_BLOCK}, {"write_buffer_index", LS_PARAM_INT}},
};
