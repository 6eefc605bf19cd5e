/* Two terms are compared over a relation between their keys, and the answer is the part of that
 * relation on which they are shown to be equal. Reads are followed until both sides show an
 * operation, an input or a constant. Folds are equal if their terms can be paired off. A recurrence
 * is proved by induction: a comparison that meets itself again assumes its own result, and stands
 * only if all of it then holds. */
#include "ir/verify/prove.h"

#include "ir/verify/hazards.h"

#include <math.h>

enum {
  MAX_DEPTH = 400, /* of reads behind reads */
  MAX_WIDENINGS = 8,
  MAX_LOOK_THROUGH = 8,
};

typedef struct {
  const LsTerm *a, *b;
  const LsMap *asked;
  const LsMap *shown;  /* NULL while it is being worked out */
  const LsMap *needed; /* what it was asked by itself meanwhile; or NULL */
} Lemma;

typedef struct {
  LsArena *arena;
  LsSolver *solver;
  LS_LIST(Lemma *) lemmas;
  int depth;
  const LsBuffer *moved; /* the parameter of the first program whose layout changes; or NULL */
  const LsMap *layout;
} Prover;

static const LsMap *equal(Prover *self, const LsTerm *a, const LsTerm *b, const LsMap *pairs);

static const LsMap *none(Prover *self, const LsMap *pairs) {
  return ls_map_none(self->solver, pairs);
}

static const LsMap *reverse(Prover *self, const LsMap *pairs) {
  return ls_map_reverse(self->solver, pairs);
}

/* ---- Lemmas and induction ---- */

static const LsMap *generalise(Prover *self, const Lemma *lemma, const LsMap *pairs) {
  const LsMap *hull = ls_map_hull(self->solver, pairs);
  return ls_map_to(self->solver, ls_map_from(self->solver, hull, lemma->a->domain),
                   lemma->b->domain);
}

static const LsMap *prove_lemma(Prover *self, Lemma *lemma) {
  LsSolver *solver = self->solver;
  int n_sound = self->lemmas.len;
  for (int round = 0; round < MAX_WIDENINGS; round++) {
    const LsMap *shown = equal(self, lemma->a, lemma->b, lemma->asked);
    gboolean is_whole = ls_map_is_subset(solver, lemma->asked, shown);
    if (!lemma->needed)
      return is_whole ? lemma->asked : ls_map_simplify(solver, shown);
    gboolean is_closed = ls_map_is_subset(solver, lemma->needed, lemma->asked);
    if (is_whole && is_closed)
      return lemma->asked;
    /* The lemmas since this one rest on its assumption. */
    self->lemmas.len = n_sound;
    if (!is_whole)
      break;
    lemma->asked = generalise(self, lemma, ls_map_union(solver, lemma->asked, lemma->needed));
    lemma->needed = NULL;
  }
  return none(self, lemma->asked);
}

/* As equal(), for terms that lie behind a read or in a fold, and so were computed earlier. The
 * answer may hold more than @pairs. */
static const LsMap *equal_earlier(Prover *self, const LsTerm *a, const LsTerm *b,
                                  const LsMap *pairs) {
  LsSolver *solver = self->solver;
  if (ls_map_is_empty(solver, pairs) || ls_solver_failed(solver) || self->depth == MAX_DEPTH)
    return none(self, pairs);
  LS_EACH (known, self->lemmas) {
    if (known->a != a || known->b != b)
      continue;
    if (!known->shown) {
      known->needed = known->needed ? ls_map_union(solver, known->needed, pairs) : pairs;
      return pairs;
    }
    if (ls_map_is_subset(solver, pairs, known->asked))
      return known->shown;
  }
  Lemma *lemma = ls_new(self->arena, Lemma);
  *lemma = (Lemma){.a = a, .b = b};
  lemma->asked = generalise(self, lemma, pairs);
  ls_list_push(self->arena, &self->lemmas, lemma);
  self->depth++;
  lemma->shown = prove_lemma(self, lemma);
  self->depth--;
  return lemma->shown;
}

/* ---- Reads and choices ---- */

/* A term that is no read stands for itself, by a NULL relation. */
static LsParts sources_of(Prover *self, const LsTerm *term) {
  if (term->kind == LS_TERM_READ)
    return term->parts;
  return ls_list_copy(self->arena, LS_LIST_OF(LsParts, {term, NULL}));
}

/* Takes the two ends of @pairs along @a and @b, either of which may be NULL. */
static const LsMap *carry(Prover *self, const LsMap *pairs, const LsMap *a, const LsMap *b) {
  pairs = a ? ls_map_then(self->solver, reverse(self, a), pairs) : pairs;
  return b ? ls_map_then(self->solver, pairs, b) : pairs;
}

static const LsMap *equal_sources(Prover *self, const LsTerm *a, const LsTerm *b,
                                  const LsMap *pairs) {
  LsSolver *solver = self->solver;
  LsParts lefts = sources_of(self, a), rights = sources_of(self, b);
  const LsMap *shown = none(self, pairs);
  LS_EACH (left, lefts) {
    LS_EACH (right, rights) {
      const LsMap *behind =
          equal_earlier(self, left.term, right.term, carry(self, pairs, left.keys, right.keys));
      const LsMap *here = carry(self, behind, left.keys ? reverse(self, left.keys) : NULL,
                                right.keys ? reverse(self, right.keys) : NULL);
      shown = ls_map_union(solver, shown, ls_map_intersect(solver, pairs, here));
    }
  }
  return ls_map_is_subset(solver, pairs, shown) ? pairs : shown;
}

static const LsMap *equal_arms(Prover *self, const LsTerm *a, const LsTerm *b, const LsMap *pairs) {
  LsSolver *solver = self->solver;
  const LsMap *shown = none(self, pairs);
  gboolean is_left = a->kind == LS_TERM_CHOICE;
  LsTerms arms = is_left ? a->operands : b->operands;
  LS_EACH (arm, arms) {
    const LsMap *part = is_left ? equal(self, arm, b, ls_map_from(solver, pairs, arm->domain))
                                : equal(self, a, arm, ls_map_to(solver, pairs, arm->domain));
    shown = ls_map_union(solver, shown, part);
  }
  return ls_map_is_subset(solver, pairs, shown) ? pairs : shown;
}

/* ---- Folds ---- */

static gboolean is_idempotent(LsExprKind op) {
  return op == LS_EXPR_MIN || op == LS_EXPR_MAX;
}

static gboolean folds_like(const LsTerm *term, LsTermKind kind, const LsTerm *fold) {
  return term->kind == kind && term->op == fold->op && ls_type_equal(term->type, fold->type);
}

static const LsTerm *uncast(const LsTerm *term, const LsTerm *fold) {
  gboolean is_cast = term->kind == LS_TERM_ROUNDING && ls_type_equal(term->type, fold->type);
  return is_cast ? term->operands.items[0] : term;
}

/* Whether @term is a fold like @fold, perhaps behind reads. */
static gboolean leads_to_fold(const LsTerm *term, const LsTerm *fold, int depth) {
  if (folds_like(term, LS_TERM_FOLD, fold))
    return TRUE;
  gboolean leads = FALSE;
  if (depth < MAX_LOOK_THROUGH && term->kind == LS_TERM_READ)
    LS_EACH (part, term->parts)
      leads = leads || leads_to_fold(part.term, fold, depth + 1);
  if (term->kind == LS_TERM_CHOICE)
    LS_EACH (arm, term->operands)
      leads = leads || leads_to_fold(arm, fold, depth);
  return leads || (uncast(term, fold) != term && leads_to_fold(uncast(term, fold), fold, depth));
}

/* The keys at which @term is sure to be @value, which is 0 or 1. Padding is found this way. */
static const LsSet *keys_at(Prover *self, const LsTerm *term, int value, int depth) {
  LsSolver *solver = self->solver;
  const LsSet *keys = ls_set_none(solver, term->domain);
  if (term->kind == LS_TERM_REAL)
    return term->real == value ? term->domain : keys;
  if (term->kind == LS_TERM_INTEGER)
    return ls_expr_is_int(term->expr, value) ? term->domain : keys;
  if (term->kind == LS_TERM_READ && depth < MAX_LOOK_THROUGH)
    LS_EACH (part, term->parts)
      keys = ls_set_union(
          solver, keys,
          ls_set_preimage(solver, keys_at(self, part.term, value, depth + 1), part.keys));
  if (term->kind == LS_TERM_CHOICE || term->kind == LS_TERM_ROUNDING)
    LS_EACH (operand, term->operands)
      keys = ls_set_union(solver, keys, keys_at(self, operand, value, depth));
  if (term->kind != LS_TERM_OPERATION || term->op != LS_EXPR_MUL)
    return keys;
  /* A float times 0 may be NaN. */
  const LsSet *first = keys_at(self, term->operands.items[0], value, depth);
  const LsSet *second = keys_at(self, term->operands.items[1], value, depth);
  gboolean either = value == 0 && !ls_type_is_float(term->type);
  return either ? ls_set_union(solver, first, second) : ls_set_intersect(solver, first, second);
}

/* Whether @onward keeps apart the keys that @part has for any one key of its fold. */
static gboolean keeps_apart(Prover *self, LsPart part, const LsMap *onward) {
  LsSolver *solver = self->solver;
  return ls_map_is_injective(solver, ls_map_both(solver, reverse(self, part.keys), onward));
}

/* What the term of @part consists of, one level down, if that keeps both its value and how often
 * each term counts; or else nothing. */
static LsParts open_up(Prover *self, LsPart part, const LsTerm *fold) {
  LsSolver *solver = self->solver;
  LsParts inner = part.term->parts;
  LS_EACH (operand, part.term->operands)
    ls_list_push(self->arena, &inner, (LsPart){operand, ls_set_identity(solver, operand->domain)});
  const LsSet *valueless = ls_map_range(solver, part.keys);
  LS_EACH (next, inner) {
    valueless = ls_set_subtract(solver, valueless, ls_map_domain(solver, next.keys));
    if (!is_idempotent(fold->op) && !keeps_apart(self, part, next.keys))
      return (LsParts){0};
  }
  return ls_set_is_empty(solver, valueless) ? inner : (LsParts){0};
}

/* Adds @part to @flat, with the folds in it opened and the identity left out. FALSE if a cast was
 * looked through, and something lies behind it that it may change. */
static gboolean flatten(Prover *self, LsPart part, const LsTerm *fold, int depth, LsParts *flat) {
  LsSolver *solver = self->solver;
  if (ls_map_is_empty(solver, part.keys))
    return TRUE;
  LsParts inner = {0};
  if (depth < 2 * MAX_LOOK_THROUGH && leads_to_fold(part.term, fold, 0))
    inner = open_up(self, part, fold);
  gboolean is_exact = TRUE;
  LS_EACH (next, inner) {
    LsPart step = {next.term, ls_map_then(solver, part.keys, next.keys)};
    is_exact &= flatten(self, step, fold, depth + 1, flat);
  }
  if (inner.len > 0)
    return is_exact;
  if (!is_idempotent(fold->op)) {
    const LsSet *neutral = keys_at(self, part.term, fold->op == LS_EXPR_MUL, 0);
    part.keys = ls_map_subtract(solver, part.keys, ls_map_to(solver, part.keys, neutral));
  }
  if (ls_map_is_empty(solver, part.keys))
    return TRUE;
  ls_list_push(self->arena, flat, part);
  return ls_type_holds(fold->type, part.term->type);
}

/* The terms that @term combines as @fold does. */
static LsParts terms_of(Prover *self, const LsTerm *term, const LsTerm *fold) {
  if (folds_like(term, LS_TERM_FOLD, fold))
    return term->parts;
  LsTerms terms =
      folds_like(term, LS_TERM_OPERATION, fold) ? term->operands : LS_LIST_OF(LsTerms, term);
  LsParts parts = {0};
  LS_EACH (each, terms)
    ls_list_push(self->arena, &parts, (LsPart){each, ls_set_identity(self->solver, term->domain)});
  return parts;
}

/* One side of a pairing. Its points are a pair of the two folds' keys and a key of one term. */
typedef struct {
  LsPart part;
  const LsMap *members; /* from the pair to the keys of the term */
  const LsSet *all, *unpaired;
} Side;
typedef LS_LIST(Side) Sides;

static Sides sides_of(Prover *self, LsParts parts, const LsMap *pair_to_key) {
  Sides sides = {0};
  LS_EACH (part, parts) {
    const LsMap *members = ls_map_then(self->solver, pair_to_key, part.keys);
    const LsSet *all = ls_map_pairs(self->solver, members);
    ls_list_push(self->arena, &sides, (Side){part, members, all, all});
  }
  return sides;
}

static void pair_off(Prover *self, const LsTerm *fold, Side *left, Side *right, const LsMap *pairs,
                     gboolean by_key) {
  LsSolver *solver = self->solver;
  const LsMap *candidates = carry(self, pairs, left->part.keys, right->part.keys);
  if (by_key)
    candidates = ls_map_agreeing(solver, candidates, ls_set_rank(left->part.term->domain));
  const LsMap *same = equal_earlier(self, left->part.term, right->part.term, candidates);
  if (by_key)
    same = ls_map_agreeing(solver, same, ls_set_rank(left->part.term->domain));
  const LsMap *matches =
      ls_map_product(solver, ls_set_identity(solver, ls_map_pairs(solver, pairs)), same);
  gboolean once = !is_idempotent(fold->op);
  matches = ls_map_from(solver, matches, once ? left->unpaired : left->all);
  matches = ls_map_to(solver, matches, once ? right->unpaired : right->all);
  if (once && !by_key &&
      !(ls_map_is_function(solver, matches) && ls_map_is_injective(solver, matches)))
    return;
  left->unpaired = ls_set_subtract(solver, left->unpaired, ls_map_domain(solver, matches));
  right->unpaired = ls_set_subtract(solver, right->unpaired, ls_map_range(solver, matches));
}

/* With @by_key, each term is tried only against its opposite number, at the same key. */
static const LsMap *equal_terms(Prover *self, const LsTerm *fold, LsParts a, LsParts b,
                                const LsMap *pairs, gboolean by_key) {
  LsSolver *solver = self->solver;
  Sides lefts = sides_of(self, a, ls_map_pairs_to_domain(solver, pairs));
  Sides rights = sides_of(self, b, ls_map_pairs_to_range(solver, pairs));
  for (int i = 0; i < lefts.len; i++)
    for (int j = 0; j < rights.len; j++)
      if (!by_key || i == j)
        pair_off(self, fold, &lefts.items[i], &rights.items[j], pairs, by_key && i > 0);
  ls_list_extend(self->arena, &lefts, rights);
  LS_EACH (side, lefts) {
    const LsMap *to_pair = ls_map_pairs_to_domain(solver, side.members);
    pairs = ls_map_without(solver, pairs, ls_set_image(solver, side.unpaired, to_pair));
  }
  return pairs;
}

static gboolean have_like_keys(LsParts a, LsParts b) {
  for (int i = 1; a.len == b.len && i < a.len; i++)
    if (ls_set_rank(a.items[i].term->domain) != ls_set_rank(b.items[i].term->domain))
      return FALSE;
  return a.len == b.len;
}

static const LsMap *equal_folds(Prover *self, const LsTerm *a, const LsTerm *b,
                                const LsMap *pairs) {
  const LsTerm *fold = a->kind == LS_TERM_FOLD ? a : b;
  LsParts lefts = terms_of(self, a, fold), rights = terms_of(self, b, fold);
  if (a->kind == b->kind && have_like_keys(lefts, rights) &&
      ls_map_is_subset(self->solver, pairs, equal_terms(self, fold, lefts, rights, pairs, TRUE)))
    return pairs;
  LsParts flat_lefts = {0}, flat_rights = {0};
  gboolean is_exact = TRUE;
  LS_EACH (part, lefts)
    is_exact &= flatten(self, part, fold, 0, &flat_lefts);
  LS_EACH (part, rights)
    is_exact &= flatten(self, part, fold, 0, &flat_rights);
  return is_exact ? equal_terms(self, fold, flat_lefts, flat_rights, pairs, FALSE)
                  : none(self, pairs);
}

/* ---- Operations and leaves ---- */

/* A cast changes nothing if its operand equals something that the type can hold. */
static const LsMap *equal_roundings(Prover *self, const LsTerm *a, const LsTerm *b,
                                    const LsMap *pairs) {
  LsSolver *solver = self->solver;
  const LsMap *shown = none(self, pairs);
  if (a->kind == b->kind && ls_type_equal(a->type, b->type))
    shown = equal(self, a->operands.items[0], b->operands.items[0], pairs);
  if (a->kind == LS_TERM_ROUNDING && ls_type_holds(a->type, b->type) &&
      !ls_map_is_subset(solver, pairs, shown))
    shown = ls_map_union(solver, shown, equal(self, a->operands.items[0], b, pairs));
  if (b->kind == LS_TERM_ROUNDING && ls_type_holds(b->type, a->type) &&
      !ls_map_is_subset(solver, pairs, shown))
    shown = ls_map_union(solver, shown, equal(self, a, b->operands.items[0], pairs));
  return shown;
}

static gboolean is_same_operation(const Prover *self, const LsTerm *a, const LsTerm *b) {
  if (a->op != b->op || !ls_type_equal(a->type, b->type) || a->operands.len != b->operands.len ||
      a->param != b->param)
    return FALSE;
  if (a->op == LS_EXPR_LOAD)
    return a->buffer != self->moved;
  return a->op != LS_EXPR_CALL || (g_str_equal(a->expr->name, b->expr->name) && a->expr->a &&
                                   ls_type_equal(a->expr->a->type, b->expr->a->type));
}

static const LsMap *equal_operands(Prover *self, const LsTerm *a, const LsTerm *b,
                                   const LsMap *pairs) {
  const LsMap *shown = pairs;
  for (int i = 0; i < a->operands.len; i++)
    shown = equal(self, a->operands.items[i], b->operands.items[i], shown);
  if (!ls_operation_commutes(a->op) || shown == pairs ||
      ls_map_is_subset(self->solver, pairs, shown))
    return shown;
  const LsMap *crossed = pairs;
  for (int i = 0; i < 2; i++)
    crossed = equal(self, a->operands.items[i], b->operands.items[1 - i], crossed);
  return ls_map_union(self->solver, shown, crossed);
}

static const LsMap *equal_leaves(Prover *self, const LsTerm *a, const LsTerm *b,
                                 const LsMap *pairs) {
  LsSolver *solver = self->solver;
  if (a->kind == LS_TERM_REAL)
    return a->real == b->real || (isnan(a->real) && isnan(b->real)) ? pairs : none(self, pairs);
  if (a->kind == LS_TERM_INTEGER)
    return ls_map_intersect(solver, pairs, ls_map_meet(solver, a->relation, b->relation));
  if (a->param != b->param)
    return none(self, pairs);
  if (a->buffer == self->moved)
    return ls_map_intersect(solver, pairs, self->layout);
  return ls_map_agreeing(solver, pairs, a->buffer->shape.len);
}

/* NaN unless @term is a constant that a double holds exactly. */
static double constant_of(const LsTerm *term) {
  if (term->kind == LS_TERM_INTEGER && term->expr->kind == LS_EXPR_INT && term->type.bits <= 32)
    return (double)term->expr->value;
  return term->kind == LS_TERM_REAL ? term->real : NAN;
}

/* @a is a term of the first program, and @b of the second. */
static const LsMap *equal(Prover *self, const LsTerm *a, const LsTerm *b, const LsMap *pairs) {
  if (ls_map_is_empty(self->solver, pairs) || ls_solver_failed(self->solver))
    return pairs;
  if (a->kind == LS_TERM_CHOICE || b->kind == LS_TERM_CHOICE)
    return equal_arms(self, a, b, pairs);
  if (a->kind == LS_TERM_READ || b->kind == LS_TERM_READ)
    return equal_sources(self, a, b, pairs);
  if (a->kind == LS_TERM_ROUNDING || b->kind == LS_TERM_ROUNDING)
    return equal_roundings(self, a, b, pairs);
  if (a->kind == LS_TERM_FOLD || b->kind == LS_TERM_FOLD)
    return equal_folds(self, a, b, pairs);
  if (a->kind != b->kind)
    return constant_of(a) == constant_of(b) ? pairs : none(self, pairs);
  if (a->kind != LS_TERM_OPERATION)
    return equal_leaves(self, a, b, pairs);
  return is_same_operation(self, a, b) ? equal_operands(self, a, b, pairs) : none(self, pairs);
}

/* ---- Outputs ---- */

static gboolean read_relayout(Prover *self, const LsModel *before, const LsRelayout *relayout) {
  LsExprs sizes = ls_func_sizes(self->arena, before->plain->func);
  LS_EACH (result, relayout->map.results)
    if (!ls_is_affine(result, relayout->map.vars, sizes))
      return FALSE;
  for (int i = 0; i < before->outputs.len; i++) {
    const LsBuffer *buffer = before->plain->params.items[i];
    if (buffer && buffer->id == relayout->before->id) {
      self->moved = buffer;
      self->layout = ls_map_of(self->solver, relayout->map.vars, relayout->map.results);
      self->layout = ls_map_from(self->solver, self->layout, before->outputs.items[i]->domain);
    }
  }
  return !self->moved || ls_map_is_injective(self->solver, self->layout);
}

/* The elements of a parameter that end as they began, because nothing writes them. */
static const LsSet *untouched(Prover *self, const LsTerm *output) {
  LS_EACH (part, output->parts)
    if (part.term->kind == LS_TERM_INPUT)
      return ls_map_domain(self->solver, part.keys);
  return ls_set_none(self->solver, output->domain);
}

static LsProof prove_output(Prover *self, const LsTerm *before, const LsTerm *after) {
  LsSolver *solver = self->solver;
  const LsBuffer *buffer = before->expr->buffer;
  const LsMap *pairs =
      buffer == self->moved ? self->layout : ls_set_identity(solver, before->domain);
  if (buffer != self->moved &&
      !ls_set_is_empty(solver, ls_set_subtract(solver, after->domain, before->domain)))
    return (LsProof){0};
  const LsMap *shown = equal(self, before, after, pairs);
  if (ls_map_is_subset(solver, pairs, shown))
    return (LsProof){.holds = TRUE};

  const LsSet *lost = ls_set_subtract(
      solver, ls_set_preimage(solver, untouched(self, after), pairs), untouched(self, before));
  LsWitness point;
  gboolean is_never_written = ls_set_first(solver, lost, &point);
  if (!is_never_written &&
      !ls_set_first(solver, ls_map_domain(solver, ls_map_subtract(solver, pairs, shown)), &point))
    return (LsProof){0};
  return (LsProof){FALSE, buffer, point.coordinates, ls_witness_sizes(self->arena, point),
                   is_never_written};
}

LsProof ls_prove_models(LsArena *arena, LsSolver *solver, const LsModel *before,
                        const LsModel *after, const LsRelayout *relayout) {
  Prover self = {.arena = arena, .solver = solver};
  if (relayout && !read_relayout(&self, before, relayout))
    return (LsProof){0};
  LsProof proof = {.holds = TRUE};
  for (int i = 0; proof.holds && i < before->outputs.len; i++)
    if (before->outputs.items[i])
      proof = prove_output(&self, before->outputs.items[i], after->outputs.items[i]);
  return proof;
}
