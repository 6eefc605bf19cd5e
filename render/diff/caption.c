#include "render/diff/caption.h"

#include "ir/text/print.h"
#include "render/diff/live-region.h"

enum {
  MAX_NAMES = 6,     /* in one enumeration */
  MAX_CAPTIONS = 32, /* more are never shown, and some cost a search of the function */
};

typedef struct {
  LsArena *arena;
  const LsMatching *matching;
  const LsTree *before, *after;
  LsStrings captions;
  LsNodes removed_blocks; /* told of together */
  LsBuffers mentioned;    /* buffers whose coming or going a block's caption has told */
} Narrator;

G_GNUC_PRINTF(2, 3)
static void say(Narrator *self, const char *format, ...) {
  va_list args;
  va_start(args, format);
  ls_list_push(self->arena, &self->captions, ls_vformat(self->arena, format, args));
  va_end(args);
}

static const char *name_of(const LsNode *node) {
  return ls_stmt_name(node->stmt);
}

/* "`a`, `b` and `c`" */
static const char *enumerate(LsArena *arena, LsNodes nodes) {
  LsStrings names = {0};
  LS_EACH (node, ls_list_slice(nodes, 0, nodes.len > MAX_NAMES + 1 ? MAX_NAMES : nodes.len))
    ls_list_push(arena, &names, ls_format(arena, "`%s`", name_of(node)));
  if (names.len < nodes.len)
    ls_list_push(arena, &names, ls_format(arena, "%d more", nodes.len - names.len));
  return ls_strings_enumerate(arena, names);
}

/* "4 × 8" */
static const char *product(LsArena *arena, LsExprs factors) {
  LsStrings texts = {0};
  LS_EACH (factor, factors) {
    const char *text = ls_print_expr(arena, factor);
    gboolean compound = ls_expr_is_binary(factor) && factors.len > 1;
    ls_list_push(arena, &texts, compound ? ls_format(arena, "(%s)", text) : text);
  }
  return factors.len > 0 ? ls_strings_join(arena, texts, " × ") : "scalar";
}

static const char *extents_of(LsArena *arena, LsNodes loops) {
  LsExprs extents = {0};
  LS_EACH (loop, loops)
    ls_list_push(arena, &extents, loop->stmt->loop.range.extent);
  return product(arena, extents);
}

static void tell_annotations(Narrator *self, const char *name, LsAnnotations old,
                             LsAnnotations new) {
  LS_EACH (annotation, new) {
    const LsExpr *was = ls_annotations_get(old, annotation.key);
    if (!was || ls_hash_expr(was) != ls_hash_expr(annotation.value))
      say(self, "`%s` annotated with `%s` = %s", name, annotation.key,
          ls_print_expr(self->arena, annotation.value));
  }
  LS_EACH (annotation, old)
    if (!ls_annotations_get(new, annotation.key))
      say(self, "`%s` loses its annotation `%s`", name, annotation.key);
}

/* Loops. */

static gboolean form_one_nest(LsNodes loops) {
  return ls_node_contains(loops.items[0], ls_list_last(loops)) ||
         ls_node_contains(ls_list_last(loops), loops.items[0]);
}

/* Told once for each group, at its first old loop. */
static void tell_kin(Narrator *self, const LsNode *loop) {
  LsNodes heirs = loop->kin, sources = heirs.items[0]->kin;
  if (sources.items[0] != loop)
    return;
  const char *old = enumerate(self->arena, sources), *new = enumerate(self->arena, heirs);
  const char *extents = extents_of(self->arena, heirs);
  if (sources.len > 1 && heirs.len > 1)
    say(self, "%s became %s (%s)", old, new, extents);
  else if (sources.len > 1)
    say(self, "%s %s into %s (extent %s)", old, form_one_nest(sources) ? "fused" : "merged", new,
        extents);
  else if (heirs.len == 1)
    say(self, "%s became %s", old, new);
  else if (!form_one_nest(heirs))
    say(self, "%s partitioned into %s", old, new);
  else if (heirs.len == 2)
    say(self, "%s split by %s into %s (%s)", old,
        ls_print_expr(self->arena, ls_list_last(heirs)->stmt->loop.range.extent), new, extents);
  else
    say(self, "%s split into %s (%s)", old, new, extents);
}

static void tell_loop_kind(Narrator *self, const LsLoop *loop) {
  static const char *const phrases[] = {
      [LS_LOOP_SERIAL] = "made serial",
      [LS_LOOP_PARALLEL] = "made parallel",
      [LS_LOOP_VECTORIZED] = "vectorized",
      [LS_LOOP_UNROLLED] = "unrolled",
  };
  if (loop->kind == LS_LOOP_THREAD)
    say(self, "`%s` bound to `%s`", loop->var->name, loop->thread);
  else
    say(self, "`%s` %s", loop->var->name, phrases[loop->kind]);
}

static void tell_loop(Narrator *self, const LsNode *node) {
  const LsLoop *old = &node->partner->stmt->loop, *new = &node->stmt->loop;
  if (old->kind != new->kind || g_strcmp0(old->thread, new->thread) != 0)
    tell_loop_kind(self, new);
  if (node->change == LS_CHANGE_CHANGED &&
      ls_hash_expr(old->range.extent) != ls_hash_expr(new->range.extent))
    say(self, "the extent of `%s` goes from %s to %s", new->var->name,
        ls_print_expr(self->arena, old->range.extent),
        ls_print_expr(self->arena, new->range.extent));
  tell_annotations(self, new->var->name, old->annotations, new->annotations);
}

/* A loop has changed places if it now lies round one that used to lie round it. */
static void tell_reordering(Narrator *self) {
  gboolean *swapped = ls_new_array(self->arena, gboolean, self->after->nodes.len);
  LS_EACH (node, self->after->nodes) {
    if (!ls_node_is(node, LS_STMT_LOOP) || node->change != LS_CHANGE_MOVED)
      continue;
    for (const LsNode *outer = node->parent; outer; outer = outer->parent)
      if (ls_node_is(outer, LS_STMT_LOOP) && outer->partner &&
          ls_node_contains(node->partner, outer->partner))
        swapped[node->index] = swapped[outer->index] = TRUE;
  }
  LsStrings names = {0};
  LS_EACH (node, self->after->nodes)
    if (swapped[node->index])
      ls_list_push(self->arena, &names, name_of(node));
  if (names.len > 0)
    say(self, "loops reordered to `%s`", ls_strings_join(self->arena, names, "`, `"));
}

/* Blocks. */

/* Where a statement stands, in terms of a loop or block that was there before. */
static const char *place_of(LsArena *arena, const LsNode *node) {
  const LsNode *outer = node->parent;
  while (outer->parent && !(name_of(outer) && (outer->partner || outer->kin.len > 0) &&
                            outer->change != LS_CHANGE_MOVED))
    outer = outer->parent;
  return outer->parent ? ls_format(arena, "under `%s`", name_of(outer)) : NULL;
}

static const char *describe_place(LsArena *arena, const LsNode *node) {
  const char *place = place_of(arena, node);
  return place ? place : "at the root";
}

/* How the live region of a temporary buffer changed, or NULL if it did not. */
static const char *live_region_change(Narrator *self, const LsBuffer *buffer) {
  const LsBufferNode *node = ls_tree_buffer(self->after, buffer->id);
  if (!node || !node->owner || !node->partner)
    return NULL;
  gint64 old = ls_live_elements(self->arena, self->before, node->partner->buffer);
  gint64 new = ls_live_elements(self->arena, self->after, buffer);
  if (!old || !new || old == new)
    return NULL;
  return ls_format(self->arena, "%s from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT " element%s",
                   new < old ? "shrinks" : "grows", old, new, new == 1 ? "" : "s");
}

static const char *effect_of_move(Narrator *self, const LsBlock *block) {
  LS_EACH (region, block->writes) {
    const char *change = live_region_change(self, region.buffer);
    if (change)
      return ls_format(self->arena, "; its live region %s", change);
  }
  LS_EACH (region, block->reads) {
    const char *change = live_region_change(self, region.buffer);
    if (change)
      return ls_format(self->arena, "; the live region of `%s` %s", region.buffer->name, change);
  }
  return "";
}

static void tell_move(Narrator *self, const LsNode *node) {
  const char *place = place_of(self->arena, node);
  if (!place)
    place = place_of(self->arena, node->partner) ? "to the root" : "among its neighbours";
  say(self, "`%s` moved %s%s", name_of(node), place, effect_of_move(self, &node->stmt->block));
}

/* The matched block that writes @buffer and has lost its T.init, or NULL. */
static const LsNode *find_decomposed(const Narrator *self, const LsBuffer *buffer) {
  LS_EACH (node, self->after->nodes)
    if (ls_node_is(node, LS_STMT_BLOCK) && node->partner && node->partner->stmt->block.init &&
        !node->stmt->block.init && ls_regions_find(node->stmt->block.writes, buffer))
      return node;
  return NULL;
}

static const char *describe_copy(Narrator *self, const LsBuffer *from, const LsBuffer *to) {
  ls_list_push(self->arena, &self->mentioned, from);
  ls_list_push(self->arena, &self->mentioned, to);
  const char *caption = ls_format(self->arena, "copies `%s` to `%s`", from->name, to->name);
  if (g_str_equal(from->scope, to->scope))
    return caption;
  return ls_format(self->arena, "%s, from %s to %s memory", caption, from->scope, to->scope);
}

/* What a new block does, as a verb phrase. */
static const char *describe_work(Narrator *self, const LsNode *node) {
  const LsStmt *body = node->stmt->body;
  LsRegions writes = node->stmt->block.writes;
  if (body->kind == LS_STMT_STORE && body->store.value->kind == LS_EXPR_LOAD)
    return describe_copy(self, body->store.value->buffer, body->store.buffer);
  if (writes.len == 0)
    return "writes nothing";
  for (int i = node->index + 1; i < node->end; i++) {
    const LsNode *inner = self->after->nodes.items[i];
    if (ls_node_is(inner, LS_STMT_BLOCK) && inner->partner)
      return ls_format(self->arena, "wraps `%s`", name_of(inner));
  }
  const LsNode *decomposed = find_decomposed(self, writes.items[0].buffer);
  if (decomposed)
    return ls_format(self->arena, "takes over the initialisation of `%s`", name_of(decomposed));
  return ls_format(self->arena, "writes `%s`", writes.items[0].buffer->name);
}

static void tell_new_block(Narrator *self, const LsNode *node) {
  say(self, "new block `%s` %s %s", name_of(node), describe_place(self->arena, node),
      describe_work(self, node));
}

static gboolean is_gone(const LsTree *before, const LsBuffer *buffer) {
  const LsBufferNode *node = ls_tree_buffer(before, buffer->id);
  return node && !node->partner;
}

/* Adds the present form of each block that had @buffer among its reads, or its writes. */
static void add_hosts(Narrator *self, const LsBuffer *buffer, gboolean readers, LsNodes *hosts) {
  if (!is_gone(self->before, buffer))
    return;
  LS_EACH (node, self->before->nodes) {
    if (!ls_node_is(node, LS_STMT_BLOCK) || !node->partner || ls_list_has(*hosts, node->partner))
      continue;
    if (ls_regions_find(readers ? node->stmt->block.reads : node->stmt->block.writes, buffer)) {
      ls_list_push(self->arena, hosts, node->partner);
      ls_list_push(self->arena, &self->mentioned, buffer);
    }
  }
}

/* A block was inlined if it went with the buffer that joined it to blocks that stay. */
static void tell_lost_block(Narrator *self, LsNode *node) {
  LsNodes hosts = {0};
  LS_EACH (region, node->stmt->block.writes)
    add_hosts(self, region.buffer, TRUE, &hosts);
  LS_EACH (region, node->stmt->block.reads)
    add_hosts(self, region.buffer, FALSE, &hosts);
  if (hosts.len > 0)
    say(self, "`%s` inlined into %s", name_of(node), enumerate(self->arena, hosts));
  else
    ls_list_push(self->arena, &self->removed_blocks, node);
}

static void tell_axis_order(Narrator *self, const LsBlock *old, const LsBlock *new) {
  LsStrings names = {0};
  gboolean reordered = FALSE;
  for (int i = 0; i < new->axes.len; i++) {
    const LsVar *var = new->axes.items[i].var;
    LsId successor = ls_matching_follow(self->matching, old->axes.items[i].var->id);
    reordered |= successor && successor != var->id;
    ls_list_push(self->arena, &names, var->name);
  }
  if (reordered)
    say(self, "the axes of `%s` reordered to `%s`", new->name,
        ls_strings_join(self->arena, names, "`, `"));
}

static void tell_block(Narrator *self, const LsNode *node) {
  const LsBlock *old = &node->partner->stmt->block, *new = &node->stmt->block;
  if (node->change == LS_CHANGE_MOVED)
    tell_move(self, node);
  if (!g_str_equal(old->name, new->name))
    say(self, "`%s` is now called `%s`", old->name, new->name);
  if (old->axes.len != new->axes.len)
    say(self, "the axes of `%s` go from %d to %d", new->name, old->axes.len, new->axes.len);
  else
    tell_axis_order(self, old, new);
  if (!old->predicate && new->predicate)
    say(self, "`%s` is now guarded by `%s`", new->name, ls_print_expr(self->arena, new->predicate));
  if (old->predicate && !new->predicate)
    say(self, "`%s` no longer has a guard", new->name);
  if (new->meaning && !old->meaning)
    say(self, "the body of `%s` is replaced by an intrinsic", new->name);
  tell_annotations(self, new->name, old->annotations, new->annotations);
}

/* Buffers. */

static void tell_changed_buffer(Narrator *self, const LsBuffer *old, const LsBuffer *new) {
  int n_captions = self->captions.len;
  const char *old_shape = product(self->arena, old->shape);
  const char *new_shape = product(self->arena, new->shape);
  if (!g_str_equal(old_shape, new_shape))
    say(self, "`%s` reshaped from %s to %s", new->name, old_shape, new_shape);
  if (!g_str_equal(old->scope, new->scope))
    say(self, "`%s` moved from %s to %s memory", old->name, old->scope, new->scope);
  if (!ls_type_equal(old->type, new->type))
    say(self, "`%s` now holds %s, not %s", new->name, ls_type_name(self->arena, new->type),
        ls_type_name(self->arena, old->type));
  if (self->captions.len == n_captions)
    say(self, "the layout of `%s` changed", new->name);
}

/* Views come and go with the statements that need them. */
static gboolean is_worth_telling(const Narrator *self, const LsBufferNode *node) {
  gboolean is_storage = !node->owner || ls_node_is(node->owner, LS_STMT_ALLOCATE) ||
                        (ls_node_is(node->owner, LS_STMT_BLOCK) &&
                         ls_list_has(node->owner->stmt->block.allocations, node->buffer));
  return is_storage && !ls_list_has(self->mentioned, node->buffer);
}

static void tell_buffers(Narrator *self) {
  LS_EACH (node, self->before->buffers)
    if (!node->partner && is_worth_telling(self, node))
      say(self, "buffer `%s` removed", node->buffer->name);
  LS_EACH (node, self->after->buffers) {
    const LsBuffer *buffer = node->buffer;
    if (node->change == LS_CHANGE_CHANGED)
      tell_changed_buffer(self, node->partner->buffer, buffer);
    else if (node->change == LS_CHANGE_MOVED && is_worth_telling(self, node))
      say(self, "`%s` is now allocated %s", buffer->name, describe_place(self->arena, node->owner));
    else if (!node->partner && is_worth_telling(self, node))
      say(self, "new buffer `%s`: %s %s in %s memory", buffer->name,
          product(self->arena, buffer->shape), ls_type_name(self->arena, buffer->type),
          buffer->scope);
  }
}

/* What is left when no schedule term fits. */

static void tell_group(Narrator *self, const LsTree *tree, LsStmtKind kind, LsChange change) {
  LsNodes nodes = {0};
  LS_EACH (node, ls_list_slice(tree->nodes, 1, tree->nodes.len))
    if (ls_node_is(node, kind) && node->change == change)
      ls_list_push(self->arena, &nodes, node);
  const char *plural = nodes.len == 1 ? "" : "s";
  if (nodes.len > 0 && name_of(nodes.items[0]))
    say(self, "%s%s %s %s", kind == LS_STMT_LOOP ? "loop" : "block", plural,
        enumerate(self->arena, nodes), ls_change_name(change));
  else if (nodes.len > 0)
    say(self, "%d store%s %s", nodes.len, plural, ls_change_name(change));
}

static void tell_remainder(Narrator *self) {
  static const LsStmtKind kinds[] = {LS_STMT_LOOP, LS_STMT_BLOCK, LS_STMT_STORE};
  for (gsize i = 0; i < G_N_ELEMENTS(kinds) && self->captions.len == 0; i++)
    for (LsChange change = LS_CHANGE_INSERTED; change <= LS_CHANGE_MOVED; change++)
      tell_group(self, change == LS_CHANGE_REMOVED ? self->before : self->after, kinds[i], change);
  if (self->captions.len == 0)
    say(self, "only declarations, conditions or calls changed");
}

/* A block without axes that comes or goes round others is only their scope. */
static gboolean is_scaffolding(const LsNode *node) {
  return ls_node_is(node, LS_STMT_BLOCK) && !node->partner && node->stmt->block.axes.len == 0 &&
         node->height > 1;
}

static void tell_old_node(Narrator *self, LsNode *node) {
  if (ls_node_is(node, LS_STMT_LOOP) && node->kin.len > 0)
    tell_kin(self, node);
  else if (ls_node_is(node, LS_STMT_BLOCK) && !node->partner && !is_scaffolding(node))
    tell_lost_block(self, node);
}

static void tell_new_node(Narrator *self, const LsNode *node) {
  if (ls_node_is(node, LS_STMT_BLOCK) && !is_scaffolding(node))
    (node->partner ? tell_block : tell_new_block)(self, node);
  else if (ls_node_is(node, LS_STMT_LOOP) && node->partner)
    tell_loop(self, node);
  else if (ls_node_is(node, LS_STMT_LOOP) && node->stmt->loop.kind != LS_LOOP_SERIAL &&
           node->kin.len > 0)
    tell_loop_kind(self, &node->stmt->loop);
}

LsStrings ls_caption_changes(const LsMatching *matching) {
  Narrator self = {.arena = matching->arena,
                   .matching = matching,
                   .before = matching->before,
                   .after = matching->after};
  const LsFunc *old = self.before->func, *new = self.after->func;
  if (!g_str_equal(old->name, new->name))
    say(&self, "function `%s` is now called `%s`", old->name, new->name);
  for (int i = 0; i < self.before->nodes.len && self.captions.len < MAX_CAPTIONS; i++)
    tell_old_node(&self, self.before->nodes.items[i]);
  if (self.removed_blocks.len > 0)
    say(&self, "block%s %s removed", self.removed_blocks.len == 1 ? "" : "s",
        enumerate(self.arena, self.removed_blocks));
  tell_reordering(&self);
  for (int i = 0; i < self.after->nodes.len && self.captions.len < MAX_CAPTIONS; i++)
    tell_new_node(&self, self.after->nodes.items[i]);
  tell_buffers(&self);
  tell_annotations(&self, new->name, old->attrs, new->attrs);
  if (self.captions.len == 0)
    tell_remainder(&self);
  return self.captions;
}
