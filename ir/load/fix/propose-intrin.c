/* Fixes for `sch.tensorize` that change the intrinsic: the form of its description, never what that
 * computes, and what its implementation assumes about strides and offsets. */
#include "ir/core/rewrite.h"
#include "ir/core/walk.h"
#include "ir/load/fix/proposers.h"
#include "ir/load/fix/tile-call.h"
#include "ir/text/print.h"

static void propose(const LsTileCall *tile, LsEdits edits, const char *title) {
  if (edits.len > 0)
    ls_propose(tile->proposal, edits, "%s", title)->changes_input = TRUE;
}

static const LsPyNode *statement_at(const LsTileCall *tile, LsSpan span) {
  if (span.source != tile->proposal->timeline->source)
    return NULL;
  return ls_script_statement(tile->proposal,
                             &(LsPyNode){.start = span.start, .end = span.start + 1});
}

/* The statements directly inside a `with`, a `for` or a `def`. */
static LsPyNodes suite_of(const LsPyNode *statement) {
  gboolean has_suite =
      statement && (statement->kind == LS_PY_NODE_WITH || statement->kind == LS_PY_NODE_FOR ||
                    statement->kind == LS_PY_NODE_DEF);
  return ls_py_children(has_suite ? statement->child[1] : NULL, 0);
}

/* The call that a statement is, assigns from or enters; or NULL. */
static const LsPyNode *call_in(const LsPyNode *statement) {
  if (statement->kind == LS_PY_NODE_ASSIGN || statement->kind == LS_PY_NODE_WITH)
    statement = statement->child[0];
  return statement->kind == LS_PY_NODE_CALL ? statement : NULL;
}

static const LsPyNode *find_call(LsPyNodes statements, const char *name) {
  LS_EACH (statement, statements)
    if (g_str_equal(ls_script_callee_name(call_in(statement)), name))
      return statement;
  return NULL;
}

/* `T`, or whatever else the script calls it. */
static const char *namespace_of(const LsTileCall *tile, const LsPyNode *statement) {
  const char *name =
      statement ? ls_script_text(tile->proposal, ls_script_receiver(call_in(statement))) : NULL;
  return name ? name : "T";
}

typedef struct {
  LsRewriter base;
  const LsComparison *comparison;
} Translator;

static const LsBuffer *their_buffer(const LsComparison *comparison, const LsBuffer *ours) {
  const LsBufferPair *pair = ls_comparison_buffer(comparison, ours);
  return pair && pair->theirs && pair->theirs->shape.len <= ours->shape.len ? pair->theirs : ours;
}

static const LsExpr *translate(LsRewriter *rewriter, const LsExpr *e) {
  const LsComparison *comparison = ((Translator *)rewriter)->comparison;
  LS_EACH (pair, comparison->axes)
    if (pair.ours && pair.theirs && pair.ours->var == e)
      return pair.theirs->var;
  if (e->kind != LS_EXPR_LOAD)
    return ls_rewrite_operands(rewriter, e);
  const LsBuffer *buffer = their_buffer(comparison, e->buffer);
  LsExprs indices = ls_list_slice(e->args, e->args.len - buffer->shape.len, e->args.len);
  return ls_load(rewriter->arena, buffer, ls_rewrite_exprs(rewriter, indices));
}

static Translator to_description(const LsTileCall *tile) {
  return (Translator){{.arena = tile->arena, .expr = translate}, tile->comparison};
}

static void propose_operand_order(const LsTileCall *tile) {
  const LsMismatch *cause = ls_tile_cause(tile, LS_MISMATCH_COMMUTED);
  const LsStmt *ours = cause ? ls_stmt_find(tile->comparison->ours, cause->ours.node) : NULL;
  if (!ours || ours->kind != LS_STMT_STORE || !ls_comparison_is_only_form(tile->comparison))
    return;
  Translator translator = to_description(tile);
  const LsExpr *target = ls_load(tile->arena, ours->store.buffer, ours->store.indices);
  const char *text = ls_format(
      tile->arena, "%s = %s", ls_print_expr(tile->arena, ls_rewrite_expr(&translator.base, target)),
      ls_print_expr(tile->arena, ls_rewrite_expr(&translator.base, ours->store.value)));
  const LsPyNode *store = statement_at(tile, ls_comparison_partner(tile->comparison, ours)->span);
  propose(tile, LS_LIST_OF(LsEdits, ls_script_replace(tile->proposal, store, text)),
          "write the description's operands in the block's order");
}

static const char *spell_regions(const LsTileCall *tile, LsRegions ours) {
  Translator translator = to_description(tile);
  LsStrings texts = {0};
  LS_EACH (region, ours) {
    const LsBuffer *buffer = their_buffer(tile->comparison, region.buffer);
    int rank = region.ranges.len;
    region = (LsRegion){buffer, ls_list_slice(region.ranges, rank - buffer->shape.len, rank)};
    ls_list_push(tile->arena, &texts,
                 ls_print_region(tile->arena, ls_rewrite_region(&translator.base, region)));
  }
  return ls_strings_join(tile->arena, texts, ", ");
}

static void propose_regions(const LsTileCall *tile) {
  const LsMismatch *cause = tile->comparison->mismatches.items[0];
  if (ls_mismatch_class(cause->kind)->aspect != LS_ASPECT_REGIONS)
    return;
  const LsStmt *ours = ls_stmt_find(tile->comparison->ours, cause->ours.node);
  const LsPyNode *block = statement_at(tile, ls_comparison_partner(tile->comparison, ours)->span);
  LsPyNodes statements = suite_of(block);
  if (statements.len == 0 || block->kind != LS_PY_NODE_WITH)
    return;
  gboolean reads = cause->part == LS_PART_READS;
  const char *verb = reads ? "reads" : "writes";
  const char *list = spell_regions(tile, reads ? ours->block.reads : ours->block.writes);
  const LsPyNode *present = find_call(statements, verb);
  LsEdit edit = present ? ls_script_replace_arguments(tile->proposal, present, list)
                        : ls_script_insert_before(tile->proposal, ls_list_last(statements),
                                                  ls_format(tile->arena, "%s.%s(%s)",
                                                            namespace_of(tile, block), verb, list));
  propose(tile, LS_LIST_OF(LsEdits, edit),
          ls_format(tile->arena, "list the description's %s as the block does", verb));
}

static void propose_without_init(const LsTileCall *tile) {
  const LsMismatch *cause = ls_tile_cause(tile, LS_MISMATCH_INIT);
  const LsStmt *block = cause ? ls_stmt_find(tile->comparison->theirs, cause->theirs.node) : NULL;
  const LsPyNode *init =
      block ? find_call(suite_of(statement_at(tile, block->span)), "init") : NULL;
  if (!init)
    return;
  LsEdits edits = {0};
  ls_list_push(tile->arena, &edits, ls_script_remove(tile->proposal, init));
  propose(tile, edits, "take `T.init` out of the description; the intrinsic only accumulates");
}

static gboolean declares_axes(const LsPyNode *statement) {
  const LsPyNode *receiver = ls_script_receiver(call_in(statement));
  return receiver && receiver->kind == LS_PY_NODE_ATTRIBUTE &&
         g_str_equal(receiver->name->text, "axis");
}

/* The description's axes with the block's kinds and in its order, as one `remap`. */
static const char *spell_axes(const LsTileCall *tile, const LsPyNode *old) {
  LsArena *arena = tile->arena;
  LsStrings names = {0}, kinds = {0}, loops = {0};
  LS_EACH (pair, tile->comparison->axes) {
    if (!pair.ours || !pair.theirs)
      continue;
    ls_list_push(arena, &names, pair.theirs->var->name);
    ls_list_push(arena, &kinds, pair.ours->kind == LS_AXIS_REDUCE ? "R" : "S");
    ls_list_push(arena, &loops, ls_print_expr(arena, pair.theirs->binding));
  }
  return ls_format(arena, "%s = %s.remap(\"%s\", [%s])", ls_strings_join(arena, names, ", "),
                   namespace_of(tile, old), ls_strings_join(arena, kinds, ""),
                   ls_strings_join(arena, loops, ", "));
}

static void zero_unit_axes(const LsTileCall *tile, const LsPyNode *statement, LsEdits *edits) {
  LsPyNodes names = ls_script_collect(tile->proposal, statement, LS_PY_NODE_NAME);
  LS_EACH (name, names)
    LS_EACH (pair, tile->comparison->axes)
      if (!pair.ours && g_str_equal(pair.theirs->var->name, name->name->text))
        ls_list_push(tile->arena, edits, ls_script_replace(tile->proposal, name, "0"));
}

static void drop_unit_loops(const LsTileCall *tile, LsEdits *edits) {
  LsArena *arena = tile->arena;
  LsStmts loops = ls_stmt_collect(arena, tile->comparison->theirs, LS_STMT_LOOP);
  const LsPyNode *grid = loops.len ? statement_at(tile, loops.items[0]->span) : NULL;
  if (!grid || grid->kind != LS_PY_NODE_FOR || grid->child[3]->kind != LS_PY_NODE_TUPLE ||
      grid->child[3]->n_children != loops.len || grid->child[0]->kind != LS_PY_NODE_CALL)
    return;
  LsStrings names = {0}, extents = {0};
  for (int i = 0; i < loops.len; i++) {
    if (!ls_comparison_partner(tile->comparison, loops.items[i]))
      continue;
    ls_list_push(arena, &names, ls_stmt_name(loops.items[i]));
    ls_list_push(arena, &extents, ls_print_expr(arena, loops.items[i]->loop.range.extent));
  }
  if (names.len == loops.len)
    return;
  ls_list_push(
      arena, edits,
      ls_script_replace(tile->proposal, grid->child[3], ls_strings_join(arena, names, ", ")));
  ls_list_push(arena, edits,
               ls_script_replace_arguments(tile->proposal, grid->child[0],
                                           ls_strings_join(arena, extents, ", ")));
}

static const char *title_for_axes(const LsTileCall *tile) {
  if (ls_comparison_find(tile->comparison, LS_MISMATCH_LOOP_COUNT))
    return NULL;
  if (ls_tile_cause(tile, LS_MISMATCH_UNIT_LOOP))
    return "take the axis of one value out of the description";
  if (ls_tile_cause(tile, LS_MISMATCH_AXIS_KIND))
    return "give the description's axes the kinds that the block's have";
  if (ls_tile_cause(tile, LS_MISMATCH_AXIS_ORDER))
    return "declare the description's axes in the block's order";
  return NULL;
}

static void propose_axes(const LsTileCall *tile) {
  const char *title = title_for_axes(tile);
  LsStmts blocks = ls_stmt_outer_blocks(tile->arena, tile->comparison->theirs->body);
  if (!title || blocks.len != 1)
    return;
  LsEdits edits = {0};
  gboolean is_declared = FALSE;
  LsPyNodes statements = suite_of(statement_at(tile, blocks.items[0]->span));
  LS_EACH (statement, statements) {
    if (!declares_axes(statement)) {
      zero_unit_axes(tile, statement, &edits);
      continue;
    }
    ls_list_push(tile->arena, &edits,
                 is_declared
                     ? ls_script_remove(tile->proposal, statement)
                     : ls_script_replace(tile->proposal, statement, spell_axes(tile, statement)));
    is_declared = TRUE;
  }
  drop_unit_loops(tile, &edits);
  propose(tile, edits, title);
}

/* The call that declares the implementation's buffer with @id, in its signature or its body. */
static const LsPyNode *find_declaration(const LsTileCall *tile, LsId id, const LsBuffer **buffer) {
  const LsFunc *func = tile->intrin->implementation;
  const LsPyNode *def = statement_at(tile, func->span);
  *buffer = NULL;
  LS_EACH (param, func->params)
    if (param.buffer->id == id)
      *buffer = param.buffer;
  if (!*buffer || !def || def->kind != LS_PY_NODE_DEF)
    return NULL;
  LsPyNodes statements = suite_of(def);
  LS_EACH (statement, statements)
    if (statement->kind == LS_PY_NODE_ASSIGN &&
        g_str_equal(ls_script_text(tile->proposal, statement->child[1]), (*buffer)->name))
      return call_in(statement);
  LsPyNodes params = ls_py_children(def->child[0], 0);
  LS_EACH (param, params)
    if (g_str_equal(param->name->text, (*buffer)->name) && param->child[0])
      return call_in(param->child[0]);
  return NULL;
}

/* Code that never asks for a stride has it built in, and a free one would only hide that. */
static gboolean reads_strides(const LsTileCall *tile, const LsBuffer *buffer) {
  const LsPyNode *def = statement_at(tile, tile->intrin->implementation->span);
  LsPyNodes attributes = ls_script_collect(tile->proposal, def, LS_PY_NODE_ATTRIBUTE);
  const char *wanted = ls_format(tile->arena, "%s.strides", buffer->name);
  LS_EACH (attribute, attributes)
    if (g_str_equal(ls_script_text(tile->proposal, attribute), wanted))
      return TRUE;
  return FALSE;
}

/* In TVMScript, a stride that is given as a string is a new variable of that name. */
static LsEdit free_stride(const LsTileCall *tile, const LsMismatch *cause, const LsBuffer *buffer,
                          const LsPyNode *declaration) {
  const LsPyNode *strides = ls_script_argument(declaration, -1, "strides");
  gboolean is_list =
      strides && (strides->kind == LS_PY_NODE_LIST || strides->kind == LS_PY_NODE_TUPLE);
  if (!is_list || strides->n_children != buffer->strides.len || !reads_strides(tile, buffer))
    return (LsEdit){0};
  const char *name = ls_format(tile->arena, "%s_stride%d", buffer->name, cause->dimension);
  return ls_script_replace(
      tile->proposal, strides->child[cause->dimension],
      ls_format(tile->arena, "\"%s\"", ls_script_new_name(tile->proposal, name)));
}

static LsEdit free_offset(const LsTileCall *tile, const LsPyNode *declaration) {
  const LsPyNode *factor = ls_script_argument(declaration, -1, "offset_factor");
  if (factor)
    return ls_script_replace(tile->proposal, factor, "1");
  guint32 end = declaration->child[declaration->n_children - 1]->end;
  return (LsEdit){{tile->proposal->timeline->source, end, end}, ", offset_factor=1"};
}

static void propose_free_layout(const LsTileCall *tile, LsMismatchKind kind, const char *title) {
  LsEdits edits = {0};
  LS_EACH (mismatch, tile->comparison->mismatches) {
    const LsBuffer *buffer;
    const LsPyNode *declaration =
        mismatch->kind == kind ? find_declaration(tile, mismatch->theirs.node, &buffer) : NULL;
    if (declaration)
      ls_list_push(tile->arena, &edits,
                   kind == LS_MISMATCH_STRIDE ? free_stride(tile, mismatch, buffer, declaration)
                                              : free_offset(tile, declaration));
  }
  propose(tile, edits, title);
}

void ls_propose_mended_intrinsic(LsProposal *proposal) {
  LsTileCall tile;
  if (!ls_tile_call_of(proposal, &tile))
    return;
  propose_without_init(&tile);
  propose_axes(&tile);
  propose_operand_order(&tile);
  propose_regions(&tile);
  propose_free_layout(&tile, LS_MISMATCH_STRIDE, "leave the implementation's strides free");
  propose_free_layout(&tile, LS_MISMATCH_OFFSET,
                      "let the implementation's tiles start at any element, if its code allows");
}
