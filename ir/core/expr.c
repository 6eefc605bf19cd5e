#include "ir/core/expr.h"

#include "ir/core/buffer.h"
#include "ir/core/fence.h"

#include <string.h>

/* What passes may make of an expression that readers accept. */
enum {
  MAX_GROWN_DEPTH = 2 * LS_MAX_EXPR_DEPTH,
  MAX_GROWN_TERMS = LS_MAX_EXPR_TERMS + LS_MAX_EXPR_TERMS / 4,
};

static guint mix(guint hash, guint64 more) {
  return (guint)(((hash ^ more) * G_GUINT64_CONSTANT(0x9E3779B97F4A7C15)) >> 32);
}

/* The bits, so that NaN equals itself and -0.0 differs from 0.0. */
static guint64 real_bits(const LsExpr *e) {
  guint64 bits;
  memcpy(&bits, &e->real, sizeof bits);
  return bits;
}

static gboolean has_text(const LsExpr *e) {
  return e->kind == LS_EXPR_STRING || e->kind == LS_EXPR_CALL || e->kind == LS_EXPR_OPAQUE;
}

static guint64 payload_hash(const LsExpr *e) {
  if (has_text(e))
    return g_str_hash(e->name);
  if (e->kind == LS_EXPR_INT)
    return e->value;
  if (e->kind == LS_EXPR_FLOAT)
    return real_bits(e);
  if (e->kind == LS_EXPR_VAR)
    return e->id;
  return e->kind == LS_EXPR_LOAD ? e->buffer->id : 0;
}

static const LsExpr *finish(LsArena *arena, LsExpr node, LsExprs args) {
  LsExpr *e = ls_arena_copy(arena, &node, sizeof node);
  e->args = ls_list_copy(arena, args);
  if (args.len > 0) {
    e->a = args.items[0];
    e->b = args.len > 1 ? args.items[1] : NULL;
  }
  e->hash = mix(mix(e->kind, e->type.bits), payload_hash(e));
  int depth = 1;
  gint64 n_terms = 1;
  LS_EACH (arg, args) {
    e->hash = mix(e->hash, arg->hash);
    depth = MAX(depth, arg->depth + 1);
    n_terms += arg->n_terms;
  }
  if (G_UNLIKELY(depth > MAX_GROWN_DEPTH))
    ls_fence_breach("builds an expression of", MAX_GROWN_DEPTH, "levels");
  if (G_UNLIKELY(n_terms > MAX_GROWN_TERMS))
    ls_fence_breach("builds an expression of", MAX_GROWN_TERMS, "terms");
  e->depth = MIN(depth, MAX_GROWN_DEPTH);
  e->n_terms = MIN(n_terms, MAX_GROWN_TERMS);
  return e;
}

static const LsExpr *leaf(LsArena *arena, LsExpr node) {
  return finish(arena, node, (LsExprs){0});
}

const LsExpr *ls_int(LsArena *arena, LsType type, gint64 value) {
  return leaf(arena, (LsExpr){.kind = LS_EXPR_INT, .type = type, .value = value});
}

const LsExpr *ls_bool(LsArena *arena, gboolean value) {
  return ls_int(arena, LS_BOOL, value != 0);
}

const LsExpr *ls_float(LsArena *arena, LsType type, double real) {
  return leaf(arena, (LsExpr){.kind = LS_EXPR_FLOAT, .type = type, .real = real});
}

const LsExpr *ls_string(LsArena *arena, const char *text) {
  return leaf(arena, (LsExpr){.kind = LS_EXPR_STRING, .type = LS_HANDLE, .name = text});
}

const LsVar *ls_var(LsArena *arena, const char *name, LsType type) {
  return leaf(arena, (LsExpr){.kind = LS_EXPR_VAR, .type = type, .name = name, .id = ls_id_new()});
}

const LsVar *ls_size_var(LsArena *arena, const char *name, LsType type) {
  LsExpr node = {.kind = LS_EXPR_VAR, .type = type, .name = name, .id = ls_id_new()};
  node.is_size = TRUE;
  return leaf(arena, node);
}

const LsExpr *ls_load(LsArena *arena, const LsBuffer *buffer, LsExprs indices) {
  int lanes = indices.len > 0 ? ls_list_last(indices)->type.lanes : 1;
  LsType type = ls_type_with_lanes(buffer->type, buffer->type.lanes * lanes);
  return finish(arena, (LsExpr){.kind = LS_EXPR_LOAD, .type = type, .buffer = buffer}, indices);
}

const LsExpr *ls_call(LsArena *arena, LsType type, const char *name, LsExprs args) {
  return finish(arena, (LsExpr){.kind = LS_EXPR_CALL, .type = type, .name = name}, args);
}

const LsExpr *ls_opaque_expr(LsArena *arena, LsType type, const char *text) {
  return leaf(arena, (LsExpr){.kind = LS_EXPR_OPAQUE, .type = type, .name = text});
}

const LsExpr *ls_reduce(LsArena *arena, const LsReduction *reduction, LsExprs args) {
  LsType type = args.items[reduction->value_index]->type;
  return finish(arena, (LsExpr){.kind = LS_EXPR_REDUCE, .type = type, .reduction = reduction},
                args);
}

const LsExpr *ls_expr_new(LsArena *arena, LsExprKind kind, LsType type, LsExprs args) {
  return finish(arena, (LsExpr){.kind = kind, .type = type}, args);
}

const LsExpr *ls_expr_with_args(LsArena *arena, const LsExpr *e, LsExprs args) {
  gboolean same = args.len == e->args.len;
  for (int i = 0; same && i < args.len; i++)
    same = args.items[i] == e->args.items[i];
  if (same)
    return e;
  return e->kind == LS_EXPR_LOAD ? ls_load(arena, e->buffer, args) : finish(arena, *e, args);
}

static gboolean payload_equal(const LsExpr *a, const LsExpr *b) {
  if (has_text(a))
    return g_str_equal(a->name, b->name);
  if (a->kind == LS_EXPR_INT)
    return a->value == b->value;
  if (a->kind == LS_EXPR_FLOAT)
    return real_bits(a) == real_bits(b);
  if (a->kind == LS_EXPR_LOAD)
    return a->buffer == b->buffer;
  if (a->kind == LS_EXPR_REDUCE)
    return a->reduction == b->reduction;
  return a->kind != LS_EXPR_VAR;
}

gboolean ls_expr_equal(const LsExpr *a, const LsExpr *b) {
  if (a == b)
    return TRUE;
  return a && b && a->hash == b->hash && a->kind == b->kind && ls_type_equal(a->type, b->type) &&
         payload_equal(a, b) && ls_exprs_equal(a->args, b->args);
}

gboolean ls_exprs_equal(LsExprs a, LsExprs b) {
  if (a.len != b.len)
    return FALSE;
  for (int i = 0; i < a.len; i++)
    if (!ls_expr_equal(a.items[i], b.items[i]))
      return FALSE;
  return TRUE;
}

int ls_exprs_find(LsExprs exprs, const LsExpr *e) {
  for (int i = 0; i < exprs.len; i++)
    if (ls_expr_equal(exprs.items[i], e))
      return i;
  return -1;
}

gboolean ls_operation_commutes(LsExprKind kind) {
  return kind == LS_EXPR_ADD || kind == LS_EXPR_MUL || kind == LS_EXPR_MIN || kind == LS_EXPR_MAX ||
         kind == LS_EXPR_EQ || kind == LS_EXPR_NE;
}
