/* The walk over both sides. A nest of loops is taken together with the block inside it, since it is
 * the block's axes that tell which loop stands for which. */
#include "ir/core/fold.h"
#include "ir/core/walk.h"
#include "ir/tensorize/matcher.h"
#include "ir/text/print.h"

static void compare_nests(LsMatcher *matcher, const LsStmt *ours, const LsStmt *theirs, int depth);

static const char *text_of(const LsMatcher *matcher, const LsExpr *e) {
  return ls_print_expr(matcher->arena, e);
}

static LsExcerpt loop_excerpt(const LsStmt *loop) {
  return loop ? (LsExcerpt){loop->id, loop->loop.var->name} : (LsExcerpt){0};
}

static LsExcerpt axis_excerpt(const LsAxis *axis) {
  return axis ? (LsExcerpt){axis->var->id, axis->var->name} : (LsExcerpt){0};
}

static void record(LsMatcher *matcher, LsStmtPair pair) {
  ls_list_push(matcher->arena, &matcher->result.stmts, pair);
}

static void compare_buffers(LsMatcher *matcher, const LsBuffer *ours, const LsBuffer *theirs) {
  const char *name = matcher->result.name;
  const char *our_type = ls_type_name(matcher->arena, ours->type);
  const char *their_type = ls_type_name(matcher->arena, theirs->type);
  if (!ls_type_equal(ours->type, theirs->type))
    ls_matcher_report(matcher,
                      (LsMismatch){LS_MISMATCH_TYPE, .ours = {ours->id, our_type},
                                   .theirs = {theirs->id, their_type}, .buffer = ours},
                      "`%s` holds %s, but `%s` of `%s` holds %s", ours->name, our_type,
                      theirs->name, name, their_type);
  if (!g_str_equal(ours->scope, theirs->scope))
    ls_matcher_report(matcher,
                      (LsMismatch){LS_MISMATCH_SCOPE, .ours = {ours->id, ours->scope},
                                   .theirs = {theirs->id, theirs->scope}, .buffer = ours},
                      "`%s` lies in %s memory, but `%s` takes `%s` from %s", ours->name,
                      ours->scope, name, theirs->name, theirs->scope);
}

static const char *list_loops(const LsMatcher *matcher, LsStmts loops) {
  LsStrings names = {0};
  LS_EACH (loop, loops)
    ls_list_push(matcher->arena, &names, ls_stmt_name(loop));
  return ls_strings_quote(matcher->arena, names, "");
}

static void report_lone_loop(LsMatcher *matcher, LsStmtPair pair, LsStmts ours, LsStmts theirs) {
  const LsStmt *loop = pair.ours ? pair.ours : pair.theirs;
  const char *name = matcher->result.name;
  LsMismatch fields = {LS_MISMATCH_UNIT_LOOP, .ours = loop_excerpt(pair.ours),
                       .theirs = loop_excerpt(pair.theirs)};
  if (ls_expr_is_int(loop->loop.range.extent, 1)) {
    ls_matcher_report(matcher, fields, "loop `%s` of %s runs once, and the other side lacks it",
                      ls_stmt_name(loop), pair.ours ? "the tile" : "the description");
    return;
  }
  fields.kind = LS_MISMATCH_LOOP_COUNT;
  fields.follows = ls_matcher_cause(matcher, LS_KIND(LOOP_COUNT), NULL);
  ls_matcher_report(matcher, fields, "the tile has %d loop%s and `%s` has %d: %s `%s`", ours.len,
                    ours.len == 1 ? "" : "s", name, theirs.len,
                    pair.ours ? "it has no place for" : "nothing stands for its",
                    ls_stmt_name(loop));
}

static gboolean same_annotations(LsAnnotations ours, LsAnnotations theirs) {
  LS_EACH (annotation, ours)
    if (!ls_expr_equal(annotation.value, ls_annotations_get(theirs, annotation.key)))
      return FALSE;
  return ours.len == theirs.len;
}

static void compare_loops(LsMatcher *matcher, const LsStmt *ours, const LsStmt *theirs) {
  const LsLoop *a = &ours->loop, *b = &theirs->loop;
  const char *name = matcher->result.name;
  LsMismatch fields = {LS_MISMATCH_LOOP_FORM, .ours = {ours->id, NULL},
                       .theirs = {theirs->id, NULL}};
  if (a->kind != b->kind)
    ls_matcher_report(matcher, fields, "loop `%s` is %s, but `%s` of `%s` is %s", a->var->name,
                      ls_loop_kind_name(a->kind), b->var->name, name, ls_loop_kind_name(b->kind));
  else if (!same_annotations(a->annotations, b->annotations))
    ls_matcher_report(matcher, fields, "loop `%s` has other annotations than `%s` of `%s`",
                      a->var->name, b->var->name, name);
  else if (!ls_matcher_equal(matcher, a->range.min, b->range.min))
    ls_matcher_report(matcher, fields, "loop `%s` starts at %s, but `%s` of `%s` at %s",
                      a->var->name, text_of(matcher, a->range.min), b->var->name, name,
                      text_of(matcher, b->range.min));
  if (ls_matcher_equal(matcher, a->range.extent, b->range.extent))
    return;
  fields.kind = LS_MISMATCH_EXTENT;
  fields.ours.text = text_of(matcher, a->range.extent);
  fields.theirs.text = text_of(matcher, b->range.extent);
  ls_matcher_report(matcher, fields, "loop `%s` runs %s times, but `%s` of `%s` runs %s times",
                    a->var->name, fields.ours.text, b->var->name, name, fields.theirs.text);
}

static void compare_loop_order(LsMatcher *matcher, LsStmtPairs pairs, LsStmts theirs) {
  LsStmts present = {0}, wanted = {0};
  LS_EACH (pair, pairs)
    if (pair.ours && pair.theirs)
      ls_list_push(matcher->arena, &present, pair.ours);
  LS_EACH (loop, theirs)
    LS_EACH (pair, pairs)
      if (pair.ours && pair.theirs == loop)
        ls_list_push(matcher->arena, &wanted, pair.ours);
  const LsMismatch *first = NULL;
  for (int i = 0; i < present.len; i++) {
    if (present.items[i] == wanted.items[i])
      continue;
    const LsStmt *partner = ls_comparison_partner(&matcher->result, present.items[i]);
    LsMismatch fields = {LS_MISMATCH_LOOP_ORDER, .ours = loop_excerpt(present.items[i]),
                         .theirs = loop_excerpt(partner), .follows = first};
    first = ls_matcher_report(matcher, fields, "the loops run %s, but `%s` needs them as %s",
                              list_loops(matcher, present), matcher->result.name,
                              list_loops(matcher, wanted));
  }
}

/* Returns the depth inside the loops. */
static int compare_loop_lists(LsMatcher *matcher, LsStmts ours, LsStmts theirs, LsAxisPairs axes,
                              int depth) {
  LsArena *arena = matcher->arena;
  LsStmtPairs pairs = ls_pair_loops(arena, ours, theirs, axes);
  LS_EACH (pair, pairs) {
    pair.depth = depth++;
    record(matcher, pair);
    if (pair.ours)
      matcher->known = ls_known_inside(matcher->known, pair.ours);
    if (pair.theirs)
      ls_subst_var(arena, &matcher->to_ours, pair.theirs->loop.var,
                   pair.ours ? pair.ours->loop.var : pair.theirs->loop.range.min);
    if (pair.ours && pair.theirs)
      compare_loops(matcher, pair.ours, pair.theirs);
    else
      report_lone_loop(matcher, pair, ours, theirs);
  }
  compare_loop_order(matcher, pairs, theirs);
  return depth;
}

static void report_lone_axis(LsMatcher *matcher, LsAxisPair pair) {
  const LsAxis *axis = pair.ours ? pair.ours : pair.theirs;
  gboolean is_unit = ls_expr_is_int(axis->range.extent, 1);
  LsMismatch fields = {is_unit ? LS_MISMATCH_UNIT_LOOP : LS_MISMATCH_LOOP_COUNT,
                       .ours = axis_excerpt(pair.ours), .theirs = axis_excerpt(pair.theirs)};
  fields.follows = ls_matcher_cause(matcher, 1u << fields.kind, NULL);
  if (is_unit && pair.theirs)
    ls_matcher_report(matcher, fields,
                      "axis `%s` of `%s` has one value, and TVM drops such axes from the tile but "
                      "not from the description",
                      axis->var->name, matcher->result.name);
  else
    ls_matcher_report(matcher, fields, "axis `%s` of %s has no counterpart", axis->var->name,
                      pair.ours ? "the tile" : "the description");
}

/* In a fragment, the loops that a binding uses may lie outside it on both sides. */
static gboolean binds_outside(const LsMatcher *matcher, LsAxisPair pair) {
  return !ls_expr_uses_any(pair.theirs->binding, matcher->to_ours.vars) &&
         !ls_expr_uses_any(pair.ours->binding, matcher->to_ours.values) &&
         pair.theirs->binding->kind != LS_EXPR_INT;
}

static void compare_bindings(LsMatcher *matcher, LsAxisPair pair) {
  const LsExpr *ours = pair.ours->binding, *theirs = pair.theirs->binding;
  if (!ours || !theirs || binds_outside(matcher, pair) || ls_matcher_equal(matcher, ours, theirs))
    return;
  gboolean is_plain = ours->kind == LS_EXPR_VAR && theirs->kind == LS_EXPR_VAR;
  guint causes = LS_KIND(LOOP_COUNT) | LS_KIND(LOOP_ORDER) | LS_KIND(UNIT_LOOP) | LS_KIND(EXTENT);
  LsMismatch fields = {is_plain ? LS_MISMATCH_LOOP_ORDER : LS_MISMATCH_LOOP_FORM,
                       .ours = {pair.ours->var->id, text_of(matcher, ours)},
                       .theirs = {pair.theirs->var->id, text_of(matcher, theirs)},
                       .follows = ls_matcher_cause(matcher, causes, NULL)};
  if (g_str_equal(fields.ours.text, fields.theirs.text))
    fields.underneath = "the two loops share a name, but stand at different depths";
  ls_matcher_report(matcher, fields, "`%s` is bound to %s, but `%s` of `%s` to %s",
                    pair.ours->var->name, fields.ours.text, pair.theirs->var->name,
                    matcher->result.name, fields.theirs.text);
}

static void compare_axis_kinds(LsMatcher *matcher, LsAxisPair pair) {
  const char *ours = ls_axis_kind_name(pair.ours->kind);
  const char *theirs = ls_axis_kind_name(pair.theirs->kind);
  if (pair.ours->kind != pair.theirs->kind)
    ls_matcher_report(matcher,
                      (LsMismatch){LS_MISMATCH_AXIS_KIND, .ours = {pair.ours->var->id, ours},
                                   .theirs = {pair.theirs->var->id, theirs}},
                      "`%s` is a %s axis, but `%s` declares `%s` as %s", pair.ours->var->name, ours,
                      matcher->result.name, pair.theirs->var->name, theirs);
}

static void compare_axes(LsMatcher *matcher, LsAxisPairs pairs) {
  const LsAxisPair *previous = NULL;
  for (int i = 0; i < pairs.len; i++) {
    const LsAxisPair *pair = &pairs.items[i];
    if (!pair->ours || !pair->theirs) {
      report_lone_axis(matcher, *pair);
      continue;
    }
    compare_axis_kinds(matcher, *pair);
    compare_bindings(matcher, *pair);
    if (previous && previous->theirs > pair->theirs)
      ls_matcher_report(
          matcher,
          (LsMismatch){LS_MISMATCH_AXIS_ORDER, .ours = axis_excerpt(pair->ours),
                       .theirs = axis_excerpt(pair->theirs),
                       .follows = ls_matcher_cause(matcher, LS_KIND(AXIS_ORDER), NULL)},
          "the block declares `%s` before `%s`, and `%s` the other way round",
          previous->ours->var->name, pair->ours->var->name, matcher->result.name);
    previous = pair;
  }
}

static void enter_axes(LsMatcher *matcher, LsAxisPairs pairs) {
  LsArena *arena = matcher->arena;
  LS_EACH (pair, pairs) {
    ls_list_push(arena, &matcher->result.axes, pair);
    if (pair.theirs)
      ls_subst_var(arena, &matcher->to_ours, pair.theirs->var,
                   pair.ours ? pair.ours->var : pair.theirs->range.min);
    else
      ls_list_push(arena, &matcher->unpaired, pair.ours->var);
  }
}

static void compare_predicates(LsMatcher *matcher, const LsStmt *ours, const LsStmt *theirs) {
  const LsExpr *a = ours->block.predicate, *b = theirs->block.predicate;
  if (a && b ? ls_matcher_equal(matcher, a, b) : a == b)
    return;
  LsMismatch fields = {LS_MISMATCH_PREDICATE, LS_PART_PREDICATE,
                       .ours = {ours->id, a ? text_of(matcher, a) : NULL},
                       .theirs = {theirs->id, b ? text_of(matcher, b) : NULL}};
  if (b)
    ls_matcher_report(matcher, fields, "`%s` runs only where %s, and the tile has no such guard",
                      matcher->result.name, fields.theirs.text);
  else
    ls_matcher_report(
        matcher, fields,
        "the tile is ragged: it runs only where %s, but `%s` always computes all of it",
        fields.ours.text, matcher->result.name);
}

static void compare_blocks(LsMatcher *matcher, LsStmtPair pair) {
  compare_predicates(matcher, pair.ours, pair.theirs);
  matcher->known = ls_known_inside(matcher->known, pair.ours);
  compare_nests(matcher, pair.ours->body, pair.theirs->body, pair.depth + 1);
  ls_compare_regions(matcher, pair.ours, pair.theirs);
}

static const char *describe(LsArena *arena, const LsStmt *stmt) {
  if (stmt->kind == LS_STMT_BLOCK)
    return ls_format(arena, "block `%s`", stmt->block.name);
  if (stmt->kind == LS_STMT_SEQ)
    return ls_format(arena, "%d statements", stmt->stmts.len);
  if (stmt->kind == LS_STMT_STORE)
    return ls_format(arena, "a store to `%s`", stmt->store.buffer->name);
  return stmt->kind == LS_STMT_IF ? "a condition" : "another kind of statement";
}

static void report_shape(LsMatcher *matcher, const LsStmt *ours, const LsStmt *theirs) {
  LsMismatchKind kind = LS_MISMATCH_OPERATOR;
  if (ours->kind == LS_STMT_IF)
    kind = LS_MISMATCH_PREDICATE;
  else if (ours->kind == LS_STMT_BLOCK || theirs->kind == LS_STMT_BLOCK)
    kind = LS_MISMATCH_LOOP_FORM;
  ls_matcher_report(matcher,
                    (LsMismatch){kind, .ours = {ours->id, NULL}, .theirs = {theirs->id, NULL},
                                 .follows = ls_matcher_cause(matcher, LS_KIND(LOOP_COUNT), NULL)},
                    "the tile has %s where `%s` has %s", describe(matcher->arena, ours),
                    matcher->result.name, describe(matcher->arena, theirs));
}

/* Returns whether statements of this kind can be compared at all. */
static gboolean compare_headers(LsMatcher *matcher, const LsStmt *ours, const LsStmt *theirs) {
  matcher->our_stmt = ours->id;
  matcher->their_stmt = theirs->id;
  if (ours->kind == LS_STMT_STORE) {
    ls_compare_stores(matcher, ours, theirs);
  } else if (ours->kind == LS_STMT_IF) {
    ls_compare_values(matcher, ours->branch.condition, theirs->branch.condition);
  } else if (ours->kind == LS_STMT_EVALUATE) {
    ls_compare_values(matcher, ours->value, theirs->value);
  } else if (ours->kind == LS_STMT_LET) {
    ls_compare_values(matcher, ours->let.value, theirs->let.value);
    ls_subst_var(matcher->arena, &matcher->to_ours, theirs->let.var, ours->let.var);
  } else {
    return ours->kind == LS_STMT_SEQ;
  }
  return TRUE;
}

static void compare_statements(LsMatcher *matcher, LsStmtPair pair) {
  int n_children = ls_stmt_n_children(pair.ours);
  if (pair.ours->kind != pair.theirs->kind || n_children != ls_stmt_n_children(pair.theirs) ||
      !compare_headers(matcher, pair.ours, pair.theirs)) {
    report_shape(matcher, pair.ours, pair.theirs);
    return;
  }
  for (int i = 0; i < n_children; i++)
    compare_nests(matcher, ls_stmt_child(pair.ours, i), ls_stmt_child(pair.theirs, i),
                  pair.depth + (pair.ours->kind == LS_STMT_IF));
}

/* Moves @stmt inside the loops that it starts with, and returns those. */
static LsStmts enter_loops(LsArena *arena, const LsStmt **stmt) {
  LsStmts loops = {0};
  for (; (*stmt)->kind == LS_STMT_LOOP; *stmt = (*stmt)->body)
    ls_list_push(arena, &loops, *stmt);
  return loops;
}

static void compare_nests(LsMatcher *matcher, const LsStmt *ours, const LsStmt *theirs, int depth) {
  LsStmts our_loops = enter_loops(matcher->arena, &ours);
  LsStmts their_loops = enter_loops(matcher->arena, &theirs);
  gboolean are_blocks = ours->kind == LS_STMT_BLOCK && theirs->kind == LS_STMT_BLOCK;
  LsAxisPairs axes = are_blocks ? ls_pair_axes(matcher, ours, theirs) : (LsAxisPairs){0};
  LsStmtPair pair = {ours, theirs,
                     compare_loop_lists(matcher, our_loops, their_loops, axes, depth)};
  record(matcher, pair);
  if (!are_blocks) {
    compare_statements(matcher, pair);
    return;
  }
  compare_axes(matcher, axes);
  enter_axes(matcher, axes);
  compare_blocks(matcher, pair);
}

static void attempt(LsMatcher *matcher, gboolean is_scope) {
  LS_EACH (pair, matcher->result.buffers)
    if (pair.ours && pair.theirs)
      compare_buffers(matcher, pair.ours, pair.theirs);
  LsStmtPair top = {matcher->result.ours, matcher->result.theirs, 0};
  if (is_scope) {
    /* The axes of the block around a tile say which tile it is, and take no part. */
    record(matcher, top);
    compare_blocks(matcher, top);
  } else {
    compare_nests(matcher, top.ours, top.theirs, 0);
  }
}

LsComparison *ls_compare_tile(LsArena *arena, const char *name, const LsStmt *ours,
                              const LsStmt *theirs) {
  gboolean is_scope =
      ours->kind == LS_STMT_BLOCK && theirs->kind == LS_STMT_BLOCK && theirs->block.axes.len == 0;
  LsRegions windows;
  ours = ls_tile_localize(arena, ours, is_scope, &windows);
  LsPairings pairings = ls_buffer_pairings(arena, ours, theirs, windows);
  LsComparison *best = ls_new(arena, LsComparison);
  int best_cost = G_MAXINT;
  for (int i = 0; i < pairings.len && best_cost > 0; i++) {
    LsMatcher matcher = {
        .arena = arena,
        .result = {.name = name, .ours = ours, .theirs = theirs, .buffers = pairings.items[i]},
        .known = ls_known_new(arena)};
    attempt(&matcher, is_scope);
    if (ls_comparison_cost(&matcher.result) < best_cost) {
      best_cost = ls_comparison_cost(&matcher.result);
      *best = matcher.result;
    }
  }
  return best;
}
