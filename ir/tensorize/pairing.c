/* What stands for what. TVM pairs buffers, axes and loops by their position, and so one slip makes
 * everything after it differ. Here they are paired by their part in the computation. */
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/walk.h"
#include "ir/tensorize/matcher.h"

enum {
  MAX_PERMUTED_INPUTS = 4
};

typedef struct {
  LsRewriter base;
  LsKnown known;
  LsRegions windows;
} Localizer;

static const LsExpr *local_index(Localizer *self, const LsBuffer *buffer, int dimension,
                                 const LsExpr *index) {
  const LsRegion *window = ls_regions_find(self->windows, buffer);
  if (window && dimension < window->ranges.len && index->type.lanes == 1) {
    const LsExpr *corner = window->ranges.items[dimension].min;
    index = ls_simplify(self->known, ls_sub(self->base.arena, index, corner));
  }
  return ls_rewrite_expr(&self->base, index);
}

static LsExprs local_indices(Localizer *self, const LsBuffer *buffer, LsExprs indices) {
  indices = ls_list_copy(self->base.arena, indices);
  for (int i = 0; i < indices.len; i++)
    indices.items[i] = local_index(self, buffer, i, indices.items[i]);
  return indices;
}

static LsRegions local_regions(Localizer *self, LsRegions regions) {
  LsRegions local = {0};
  LS_EACH (region, regions) {
    LsRanges ranges = ls_list_copy(self->base.arena, region.ranges);
    for (int i = 0; i < ranges.len; i++)
      ranges.items[i].min = local_index(self, region.buffer, i, ranges.items[i].min);
    ls_list_push(self->base.arena, &local, (LsRegion){region.buffer, ranges});
  }
  return local;
}

static const LsExpr *localize_expr(LsRewriter *rewriter, const LsExpr *e) {
  if (e->kind != LS_EXPR_LOAD)
    return ls_rewrite_operands(rewriter, e);
  return ls_load(rewriter->arena, e->buffer,
                 local_indices((Localizer *)rewriter, e->buffer, e->args));
}

static const LsStmt *localize_stmt(LsRewriter *rewriter, const LsStmt *stmt) {
  Localizer *self = (Localizer *)rewriter;
  LsStmt fields = *ls_rewrite_children(rewriter, stmt);
  if (stmt->kind == LS_STMT_STORE)
    fields.store.indices = local_indices(self, stmt->store.buffer, stmt->store.indices);
  if (stmt->kind == LS_STMT_BLOCK) {
    fields.block.reads = local_regions(self, stmt->block.reads);
    fields.block.writes = local_regions(self, stmt->block.writes);
  }
  return ls_stmt_new(rewriter->arena, fields);
}

/* A fragment does not say where its tile starts, but the variables that it leaves free do. */
static const LsStmt *without_outer_axes(LsArena *arena, const LsStmt *fragment) {
  LsExprs own = {0};
  LsStmts loops = ls_stmt_collect(arena, fragment, LS_STMT_LOOP);
  LsStmts lets = ls_stmt_collect(arena, fragment, LS_STMT_LET);
  LsStmts blocks = ls_stmt_collect(arena, fragment, LS_STMT_BLOCK);
  LS_EACH (loop, loops)
    ls_list_push(arena, &own, loop->loop.var);
  LS_EACH (let, lets)
    ls_list_push(arena, &own, let->let.var);
  LS_EACH (block, blocks)
    LS_EACH (axis, block->block.axes) {
      ls_list_push(arena, &own, axis.var);
      ls_expr_collect(arena, axis.binding, LS_EXPR_VAR, &own);
      ls_expr_collect(arena, axis.range.extent, LS_EXPR_VAR, &own);
    }
  LsSubst zeros = {0};
  LsExprs used = ls_stmt_collect_exprs(arena, fragment, LS_EXPR_VAR);
  LS_EACH (var, used)
    if (!ls_list_has(own, var) && ls_type_is_index(var->type))
      ls_subst_var(arena, &zeros, var, ls_int(arena, var->type, 0));
  return ls_substitute_stmt(arena, &zeros, fragment);
}

const LsStmt *ls_tile_localize(LsArena *arena, const LsStmt *ours, gboolean is_scope,
                               LsRegions *windows) {
  *windows = (LsRegions){0};
  if (!is_scope)
    return without_outer_axes(arena, ours);
  ls_list_extend(arena, windows, ours->block.writes);
  ls_list_extend(arena, windows, ours->block.reads);
  Localizer localizer = {{.arena = arena, .expr = localize_expr, .stmt = localize_stmt},
                         ls_known_inside(ls_known_new(arena), ours),
                         *windows};
  return ls_rewrite_stmt(&localizer.base, ours);
}

typedef struct {
  LsBuffers outputs, inputs;
} Operands;

static void add_operand(LsArena *arena, Operands *operands, LsBuffers *list,
                        const LsBuffer *buffer) {
  if (!ls_list_has(operands->outputs, buffer) && !ls_list_has(operands->inputs, buffer))
    ls_list_push(arena, list, buffer);
}

/* In the order of the region lists, which is the one that TVM goes by. */
static Operands operands_of(LsArena *arena, const LsStmt *tile) {
  Operands operands = {0};
  LsStmts blocks = ls_stmt_collect(arena, tile, LS_STMT_BLOCK);
  LsStmts stores = ls_stmt_collect(arena, tile, LS_STMT_STORE);
  LsExprs loads = ls_stmt_collect_exprs(arena, tile, LS_EXPR_LOAD);
  LS_EACH (block, blocks)
    LS_EACH (region, block->block.writes)
      add_operand(arena, &operands, &operands.outputs, region.buffer);
  LS_EACH (store, stores)
    add_operand(arena, &operands, &operands.outputs, store->store.buffer);
  LS_EACH (block, blocks)
    LS_EACH (region, block->block.reads)
      add_operand(arena, &operands, &operands.inputs, region.buffer);
  LS_EACH (load, loads)
    add_operand(arena, &operands, &operands.inputs, load->buffer);
  return operands;
}

typedef struct {
  LsArena *arena;
  LsRegions windows;
  Operands ours, theirs;
  LsPairings found;
} Permutations;

static void pair_in_order(const Permutations *self, LsBuffers ours, LsBuffers theirs,
                          LsBufferPairs *pairs) {
  for (int i = 0; i < MAX(ours.len, theirs.len); i++) {
    LsBufferPair pair = {.ours = i < ours.len ? ours.items[i] : NULL,
                         .theirs = i < theirs.len ? theirs.items[i] : NULL};
    const LsRegion *window = ls_regions_find(self->windows, pair.ours);
    if (window)
      pair.window = window->ranges;
    ls_list_push(self->arena, pairs, pair);
  }
}

static void swap_inputs(Permutations *self, int a, int b) {
  const LsBuffer *first = self->ours.inputs.items[a];
  self->ours.inputs.items[a] = self->ours.inputs.items[b];
  self->ours.inputs.items[b] = first;
}

static void permute_inputs(Permutations *self, int first) {
  if (first == self->ours.inputs.len) {
    LsBufferPairs pairs = {0};
    pair_in_order(self, self->ours.outputs, self->theirs.outputs, &pairs);
    pair_in_order(self, self->ours.inputs, self->theirs.inputs, &pairs);
    ls_list_push(self->arena, &self->found, pairs);
  }
  for (int i = first; i < self->ours.inputs.len; i++) {
    swap_inputs(self, first, i);
    permute_inputs(self, first + 1);
    swap_inputs(self, first, i);
  }
}

LsPairings ls_buffer_pairings(LsArena *arena, const LsStmt *ours, const LsStmt *theirs,
                              LsRegions windows) {
  Permutations self = {arena, windows, operands_of(arena, ours), operands_of(arena, theirs), {0}};
  while (self.ours.inputs.len < self.theirs.inputs.len)
    ls_list_push(arena, &self.ours.inputs, NULL);
  permute_inputs(&self, self.ours.inputs.len <= MAX_PERMUTED_INPUTS ? 0 : self.ours.inputs.len);
  return self.found;
}

static guint dimensions_using(LsExprs indices, const LsVar *var) {
  guint dimensions = 0;
  for (int i = 0; i < MIN(indices.len, 32); i++)
    if (ls_expr_uses(indices.items[indices.len - 1 - i], var))
      dimensions |= 1u << i;
  return dimensions;
}

guint ls_axis_usage(LsArena *arena, const LsStmt *block, const LsBuffer *buffer, const LsVar *var) {
  guint dimensions = 0;
  LsExprs accesses = ls_stmt_accesses(arena, block->body);
  LS_EACH (access, accesses)
    if (access->buffer == buffer)
      dimensions |= dimensions_using(access->args, var);
  return dimensions;
}

/* The buffers that they index count most, then the dimensions, with the output's above the
 * others'. Kind and position only break ties. */
static int likeness(const LsMatcher *matcher, const LsStmt *ours, int a, const LsStmt *theirs,
                    int b) {
  LsAxis our_axis = ours->block.axes.items[a];
  LsAxis their_axis = theirs->block.axes.items[b];
  int score = 2 * (our_axis.kind == their_axis.kind) + (a == b);
  int dimension_weight = 8;
  LS_EACH (pair, matcher->result.buffers) {
    guint our_usage = ls_axis_usage(matcher->arena, ours, pair.ours, our_axis.var);
    guint their_usage = ls_axis_usage(matcher->arena, theirs, pair.theirs, their_axis.var);
    if (!our_usage != !their_usage)
      score -= 16;
    else if (our_usage)
      score += 16 + (our_usage == their_usage ? dimension_weight : 0);
    dimension_weight = 4;
  }
  return score;
}

/* @partner_of has, for each of our items, the index of theirs or -1. */
static gboolean is_taken(const int *partner_of, int count, int theirs) {
  for (int i = 0; i < count; i++)
    if (partner_of[i] == theirs)
      return TRUE;
  return FALSE;
}

static int *no_partners(LsArena *arena, int count) {
  int *partner_of = ls_new_array(arena, int, count + 1);
  for (int i = 0; i < count; i++)
    partner_of[i] = -1;
  return partner_of;
}

static void pair_likeliest(const LsMatcher *matcher, const LsStmt *ours, const LsStmt *theirs,
                           int *partner_of) {
  int count = ours->block.axes.len;
  int best = G_MININT, best_a = 0, best_b = 0;
  for (int a = 0; a < count; a++)
    for (int b = 0; partner_of[a] < 0 && b < theirs->block.axes.len; b++) {
      int score = is_taken(partner_of, count, b) ? G_MININT : likeness(matcher, ours, a, theirs, b);
      if (score > best) {
        best = score;
        best_a = a;
        best_b = b;
      }
    }
  partner_of[best_a] = best_b;
}

LsAxisPairs ls_pair_axes(const LsMatcher *matcher, const LsStmt *ours, const LsStmt *theirs) {
  LsArena *arena = matcher->arena;
  LsAxes our_axes = ours->block.axes, their_axes = theirs->block.axes;
  int *partner_of = no_partners(arena, our_axes.len);
  for (int i = 0; i < MIN(our_axes.len, their_axes.len); i++)
    pair_likeliest(matcher, ours, theirs, partner_of);

  LsAxisPairs pairs = {0};
  for (int a = 0; a < our_axes.len; a++)
    ls_list_push(arena, &pairs,
                 (LsAxisPair){&our_axes.items[a],
                              partner_of[a] < 0 ? NULL : &their_axes.items[partner_of[a]]});
  for (int b = 0; b < their_axes.len; b++)
    if (!is_taken(partner_of, our_axes.len, b))
      ls_list_insert(arena, &pairs, MIN(b, pairs.len), (LsAxisPair){NULL, &their_axes.items[b]});
  return pairs;
}

static void pair_drivers(LsStmts ours, LsStmts theirs, LsAxisPair axes, int *partner_of) {
  for (int a = ours.len - 1; a >= 0; a--) {
    if (!ls_expr_uses(axes.ours->binding, ours.items[a]->loop.var))
      continue;
    for (int b = theirs.len - 1; b >= 0 && partner_of[a] < 0; b--)
      if (!is_taken(partner_of, ours.len, b) &&
          ls_expr_uses(axes.theirs->binding, theirs.items[b]->loop.var))
        partner_of[a] = b;
  }
}

LsStmtPairs ls_pair_loops(LsArena *arena, LsStmts ours, LsStmts theirs, LsAxisPairs axes) {
  int *partner_of = no_partners(arena, ours.len);
  LS_EACH (pair, axes)
    if (pair.ours && pair.theirs)
      pair_drivers(ours, theirs, pair, partner_of);
  for (int a = ours.len - 1; a >= 0; a--)
    for (int b = theirs.len - 1; b >= 0 && partner_of[a] < 0; b--)
      if (!is_taken(partner_of, ours.len, b))
        partner_of[a] = b;

  LsStmtPairs pairs = {0};
  for (int a = 0; a < ours.len; a++)
    ls_list_push(arena, &pairs,
                 (LsStmtPair){.ours = ours.items[a],
                              .theirs = partner_of[a] < 0 ? NULL : theirs.items[partner_of[a]]});
  for (int b = 0; b < theirs.len; b++)
    if (!is_taken(partner_of, ours.len, b))
      ls_list_insert(arena, &pairs, MIN(b, pairs.len), (LsStmtPair){.theirs = theirs.items[b]});
  return pairs;
}
