#include "ir/core/equal.h"

/* Variables and buffers are paired one to one, where they are first met. */
typedef struct {
  GHashTable *forward, *backward;
} Pairing;

static gboolean same_expr(Pairing *pairing, const LsExpr *a, const LsExpr *b);

static gboolean pair(Pairing *pairing, const void *a, const void *b) {
  const void *partner = g_hash_table_lookup(pairing->forward, a);
  if (partner || g_hash_table_contains(pairing->backward, b))
    return partner == b;
  g_hash_table_insert(pairing->forward, (void *)a, (void *)b);
  g_hash_table_add(pairing->backward, (void *)b);
  return TRUE;
}

/* Defines a function that compares two lists item by item. */
#define DEFINE_SAME_LIST(name, List, same_item)                                                    \
  static gboolean name(Pairing *pairing, List a, List b) {                                         \
    gboolean same = a.len == b.len;                                                                \
    for (int i = 0; same && i < a.len; i++)                                                        \
      same = same_item(pairing, a.items[i], b.items[i]);                                           \
    return same;                                                                                   \
  }

DEFINE_SAME_LIST(same_exprs, LsExprs, same_expr)

static gboolean same_integers(LsIntegers a, LsIntegers b) {
  gboolean same = a.len == b.len;
  for (int i = 0; same && i < a.len; i++)
    same = a.items[i] == b.items[i];
  return same;
}

static gboolean same_buffer(Pairing *pairing, const LsBuffer *a, const LsBuffer *b) {
  if (!a || !b)
    return a == b;
  if (g_hash_table_lookup(pairing->forward, a) == b)
    return TRUE;
  return pair(pairing, a, b) && ls_type_equal(a->type, b->type) &&
         g_str_equal(a->scope, b->scope) && a->align == b->align &&
         a->offset_factor == b->offset_factor && same_exprs(pairing, a->shape, b->shape) &&
         same_exprs(pairing, a->strides, b->strides) && same_expr(pairing, a->data, b->data) &&
         same_expr(pairing, a->elem_offset, b->elem_offset) &&
         same_integers(a->axis_separators, b->axis_separators);
}

static gboolean same_expr(Pairing *pairing, const LsExpr *a, const LsExpr *b) {
  if (!a || !b)
    return a == b;
  if (a->kind != b->kind || !ls_type_equal(a->type, b->type))
    return FALSE;
  if (a->kind == LS_EXPR_VAR)
    return pair(pairing, a, b);
  if (a->kind == LS_EXPR_LOAD && !same_buffer(pairing, a->buffer, b->buffer))
    return FALSE;
  if (a->kind == LS_EXPR_CALL && !g_str_equal(a->name, b->name))
    return FALSE;
  if (a->kind != LS_EXPR_LOAD && a->args.len == 0)
    return ls_expr_equal(a, b);
  return same_exprs(pairing, a->args, b->args);
}

static gboolean same_range(Pairing *pairing, LsRange a, LsRange b) {
  return same_expr(pairing, a.min, b.min) && same_expr(pairing, a.extent, b.extent);
}
DEFINE_SAME_LIST(same_ranges, LsRanges, same_range)

static gboolean same_region(Pairing *pairing, LsRegion a, LsRegion b) {
  return same_buffer(pairing, a.buffer, b.buffer) && same_ranges(pairing, a.ranges, b.ranges);
}

static gboolean same_axis(Pairing *pairing, LsAxis a, LsAxis b) {
  return a.kind == b.kind && same_expr(pairing, a.var, b.var) &&
         same_range(pairing, a.range, b.range) && same_expr(pairing, a.binding, b.binding);
}

static gboolean same_match(Pairing *pairing, LsMatch a, LsMatch b) {
  return same_buffer(pairing, a.buffer, b.buffer) && same_region(pairing, a.source, b.source);
}

static gboolean same_param(Pairing *pairing, LsParam a, LsParam b) {
  return same_expr(pairing, a.var, b.var) && same_buffer(pairing, a.buffer, b.buffer);
}

DEFINE_SAME_LIST(same_regions, LsRegions, same_region)
DEFINE_SAME_LIST(same_axes, LsAxes, same_axis)
DEFINE_SAME_LIST(same_buffers, LsBuffers, same_buffer)
DEFINE_SAME_LIST(same_matches, LsMatches, same_match)
DEFINE_SAME_LIST(same_params, LsParams, same_param)

static gboolean same_annotations(Pairing *pairing, LsAnnotations a, LsAnnotations b) {
  LS_EACH (annotation, a)
    if (!same_expr(pairing, annotation.value, ls_annotations_get(b, annotation.key)))
      return FALSE;
  return a.len == b.len;
}

static gboolean same_loop(Pairing *pairing, const LsLoop *a, const LsLoop *b) {
  return a->kind == b->kind && a->launched == b->launched && g_strcmp0(a->thread, b->thread) == 0 &&
         same_expr(pairing, a->var, b->var) && same_range(pairing, a->range, b->range) &&
         same_annotations(pairing, a->annotations, b->annotations);
}

static gboolean same_block(Pairing *pairing, const LsBlock *a, const LsBlock *b) {
  return g_str_equal(a->name, b->name) && same_axes(pairing, a->axes, b->axes) &&
         same_expr(pairing, a->predicate, b->predicate) &&
         same_buffers(pairing, a->allocations, b->allocations) &&
         same_matches(pairing, a->matches, b->matches) &&
         same_regions(pairing, a->reads, b->reads) && same_regions(pairing, a->writes, b->writes) &&
         same_annotations(pairing, a->annotations, b->annotations);
}

static gboolean same_header(Pairing *pairing, const LsStmt *a, const LsStmt *b) {
  switch (a->kind) {
  case LS_STMT_SEQ:
    return TRUE;
  case LS_STMT_LOOP:
    return same_loop(pairing, &a->loop, &b->loop);
  case LS_STMT_BLOCK:
    return same_block(pairing, &a->block, &b->block);
  case LS_STMT_STORE:
    return same_buffer(pairing, a->store.buffer, b->store.buffer) &&
           same_exprs(pairing, a->store.indices, b->store.indices) &&
           same_expr(pairing, a->store.value, b->store.value);
  case LS_STMT_IF:
    return same_expr(pairing, a->branch.condition, b->branch.condition);
  case LS_STMT_LET:
    return same_expr(pairing, a->let.var, b->let.var) &&
           same_expr(pairing, a->let.value, b->let.value);
  case LS_STMT_EVALUATE:
  case LS_STMT_WHILE:
    return same_expr(pairing, a->value, b->value);
  case LS_STMT_ASSERT:
    return same_expr(pairing, a->assertion.condition, b->assertion.condition) &&
           same_expr(pairing, a->assertion.message, b->assertion.message);
  case LS_STMT_ALLOCATE:
  case LS_STMT_DECLARE:
    return same_buffer(pairing, a->buffer, b->buffer);
  case LS_STMT_ATTR:
    return g_str_equal(a->attr.key, b->attr.key) &&
           same_expr(pairing, a->attr.node, b->attr.node) &&
           same_expr(pairing, a->attr.value, b->attr.value);
  case LS_STMT_OPAQUE:
    return g_str_equal(a->text, b->text);
  }
  g_assert_not_reached();
}

static gboolean same_stmt(Pairing *pairing, const LsStmt *a, const LsStmt *b) {
  int n_children = ls_stmt_n_children(a);
  gboolean same =
      a->kind == b->kind && n_children == ls_stmt_n_children(b) && same_header(pairing, a, b);
  for (int i = 0; same && i < n_children; i++)
    same = same_stmt(pairing, ls_stmt_child(a, i), ls_stmt_child(b, i));
  return same;
}

gboolean ls_func_equal(const LsFunc *a, const LsFunc *b) {
  if (a == b)
    return TRUE;
  g_autoptr(GHashTable) forward = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) backward = g_hash_table_new(NULL, NULL);
  Pairing pairing = {forward, backward};
  return g_str_equal(a->name, b->name) && a->is_private == b->is_private &&
         same_params(&pairing, a->params, b->params) &&
         same_annotations(&pairing, a->attrs, b->attrs) && same_stmt(&pairing, a->root, b->root);
}

gboolean ls_module_equal(const LsModule *a, const LsModule *b) {
  if (a->funcs.len != b->funcs.len)
    return FALSE;
  for (int i = 0; i < a->funcs.len; i++) {
    const LsFunc *func = a->funcs.items[i];
    const LsFunc *other = b->funcs.items[i];
    if (!g_str_equal(func->name, other->name))
      other = ls_module_find(b, func->name);
    if (!other || !ls_func_equal(func, other))
      return FALSE;
  }
  g_autoptr(GHashTable) forward = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) backward = g_hash_table_new(NULL, NULL);
  return same_annotations(&(Pairing){forward, backward}, a->attrs, b->attrs);
}
