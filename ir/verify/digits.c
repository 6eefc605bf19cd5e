#include "ir/verify/digits.h"

#include "ir/core/substitute.h"
#include "ir/core/walk.h"

typedef struct {
  const LsVar *var;
  gint64 divisor;
} Division;

struct LsDigits {
  LsArena *arena;
  LsSubst definitions; /* of axes and lets */
  LS_LIST(Division) divisions;
};

static gboolean is_factor(const LsExpr *e) {
  return e->kind == LS_EXPR_INT && e->value > 0 && e->value <= G_MAXINT32;
}

static void note_division(LsDigits *self, const LsExpr *e, gint64 divisor) {
  if (divisor < 2 || divisor > G_MAXINT32)
    return;
  if (e->kind == LS_EXPR_VAR) {
    LS_EACH (known, self->divisions)
      if (known.var == e && known.divisor == divisor)
        return;
    ls_list_push(self->arena, &self->divisions, (Division){e, divisor});
    const LsExpr *value = ls_subst_lookup(&self->definitions, e);
    if (value)
      note_division(self, value, divisor);
  } else if (e->kind == LS_EXPR_ADD || e->kind == LS_EXPR_SUB || e->kind == LS_EXPR_CAST) {
    LS_EACH (arg, e->args)
      note_division(self, arg, divisor);
  } else if (e->kind == LS_EXPR_MUL && is_factor(e->b) && divisor % e->b->value == 0) {
    note_division(self, e->a, divisor / e->b->value);
  } else if (e->kind == LS_EXPR_FLOORDIV && is_factor(e->b)) {
    note_division(self, e->a, divisor * e->b->value);
  } else if (e->kind == LS_EXPR_FLOORMOD) {
    note_division(self, e->a, divisor);
  }
}

static gboolean visit_expr(const LsExpr *e, void *data) {
  if ((e->kind == LS_EXPR_FLOORDIV || e->kind == LS_EXPR_FLOORMOD) && is_factor(e->b))
    note_division(data, e->a, e->b->value);
  return TRUE;
}

static gboolean visit_stmt(const LsStmt *stmt, void *data) {
  LsDigits *self = data;
  ls_stmt_walk_own_exprs(stmt, visit_expr, self);
  if (stmt->kind == LS_STMT_LET)
    ls_subst_var(self->arena, &self->definitions, stmt->let.var, stmt->let.value);
  if (stmt->kind == LS_STMT_BLOCK)
    LS_EACH (axis, stmt->block.axes)
      ls_subst_var(self->arena, &self->definitions, axis.var, axis.binding);
  return TRUE;
}

const LsDigits *ls_digits_find(LsArena *arena, const LsStmt *body) {
  LsDigits *digits = ls_new(arena, LsDigits);
  digits->arena = arena;
  ls_stmt_walk(body, visit_stmt, digits);
  return digits;
}

LsIntegers ls_digits_of(LsArena *arena, const LsDigits *digits, const LsStmt *loop) {
  LsRange range = loop->loop.range;
  gint64 above =
      ls_expr_is_int(range.min, 0) && range.extent->kind == LS_EXPR_INT ? range.extent->value : 0;
  LsIntegers places = {0};
  do {
    gint64 place = 1;
    LS_EACH (division, digits->divisions)
      if (division.var == loop->loop.var && division.divisor < above &&
          above % division.divisor == 0)
        place = MAX(place, division.divisor);
    ls_list_push(arena, &places, place);
    above = place;
  } while (above > 1);
  return places;
}
