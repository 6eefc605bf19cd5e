#include "render/tensorize/sheet.h"

#include "ir/core/fold.h"
#include "ir/text/print.h"

#include <string.h>

enum {
  INDENT = 2
};

typedef struct {
  LsArena *arena;
  const LsComparison *comparison;
  LsSheet *sheet;
} Builder;

/* One side of a row: what it shows, and as what. `{0}` is nothing. */
typedef struct {
  LsId node;
  const char *text;
} Side;

static LsStanding standing_of(const LsMismatch *mismatch) {
  if (!mismatch)
    return LS_STANDING_SAME;
  return mismatch->follows ? LS_STANDING_FOLLOWS : LS_STANDING_CAUSE;
}

const char *ls_standing_sign(LsStanding standing) {
  static const char *const signs[] = {"✓", "·", "✕"};
  return signs[standing];
}

const char *ls_find_words(const char *text, const char *from, const char *words) {
  for (const char *at = strstr(from, words); *words && at; at = strstr(at + 1, words))
    if ((at == text || !ls_is_name_character(at[-1])) && !ls_is_name_character(at[strlen(words)]))
      return at;
  return NULL;
}

int ls_cell_run_end(LsSheetCell cell, int at) {
  int end = at;
  while (cell.text[end] && cell.marks[end] == cell.marks[at])
    end++;
  return end;
}

/* Where the excerpt is not found in the text, all of that is marked. */
static void mark(const char *text, guint8 *marks, LsExcerpt excerpt, LsStanding standing) {
  const char *part = excerpt.text ? ls_find_words(text, text, excerpt.text) : NULL;
  gsize start = part ? part - text : 0;
  gsize end = start + strlen(part ? excerpt.text : text);
  for (gsize i = start; i < end; i++)
    marks[i] = MAX(marks[i], standing);
}

/* A mismatch belongs to the row that has our node, or theirs if it has none of ours. */
static gboolean lies_on(const LsMismatch *mismatch, Side ours, Side theirs) {
  return mismatch->ours.node ? mismatch->ours.node == ours.node
                             : theirs.node && mismatch->theirs.node == theirs.node;
}

static void add_row(const Builder *builder, LsSheetRows *rows, int depth, LsBlockPart part,
                    Side ours, Side theirs) {
  if (!ours.text && !theirs.text)
    return;
  const char *our_text = ours.text ? ours.text : "", *their_text = theirs.text ? theirs.text : "";
  guint8 *our_marks = ls_new_array(builder->arena, guint8, strlen(our_text) + 1);
  guint8 *their_marks = ls_new_array(builder->arena, guint8, strlen(their_text) + 1);
  LsSheetRow row = {.ours = {depth * INDENT, our_text, our_marks},
                    .theirs = {depth * INDENT, their_text, their_marks}};
  LS_EACH (mismatch, builder->comparison->mismatches) {
    if (mismatch->part != part || !lies_on(mismatch, ours, theirs))
      continue;
    mark(our_text, our_marks, mismatch->ours, standing_of(mismatch));
    mark(their_text, their_marks, mismatch->theirs, standing_of(mismatch));
    row.mismatch = row.mismatch ? row.mismatch : mismatch;
  }
  row.standing = standing_of(row.mismatch);
  ls_list_push(builder->arena, rows, row);
}

static const char *spell_range(LsArena *arena, LsRange range) {
  if (ls_expr_is_int(range.min, 0))
    return ls_print_expr(arena, range.extent);
  return ls_format(arena, "%s, %s", ls_print_expr(arena, range.min),
                   ls_print_expr(arena, ls_range_end(arena, range)));
}

static const char *spell_stmt(LsArena *arena, const LsStmt *stmt) {
  switch (stmt->kind) {
  case LS_STMT_LOOP:
    return ls_format(arena, "for %s in %s(%s):", stmt->loop.var->name,
                     stmt->loop.kind == LS_LOOP_SERIAL ? "range"
                                                       : ls_loop_kind_name(stmt->loop.kind),
                     spell_range(arena, stmt->loop.range));
  case LS_STMT_BLOCK:
    return ls_format(arena, "block \"%s\":", stmt->block.name);
  case LS_STMT_STORE:
    return ls_format(arena, "%s = %s",
                     ls_print_expr(arena, ls_load(arena, stmt->store.buffer, stmt->store.indices)),
                     ls_print_expr(arena, stmt->store.value));
  case LS_STMT_IF:
    return ls_format(arena, "if %s:", ls_print_expr(arena, stmt->branch.condition));
  case LS_STMT_LET:
    return ls_format(arena, "%s = %s", stmt->let.var->name, ls_print_expr(arena, stmt->let.value));
  case LS_STMT_EVALUATE:
    return ls_print_expr(arena, stmt->value);
  case LS_STMT_SEQ:
    return ls_format(arena, "# %d statements", stmt->stmts.len);
  default:
    return "...";
  }
}

static const char *spell_regions(LsArena *arena, const char *verb, LsRegions regions) {
  LsStrings texts = {0};
  LS_EACH (region, regions)
    ls_list_push(arena, &texts, ls_print_region(arena, region));
  return ls_format(arena, "%s(%s)", verb, ls_strings_join(arena, texts, ", "));
}

static const char *spell_part(LsArena *arena, const LsStmt *stmt, LsBlockPart part) {
  const LsBlock *block = &stmt->block;
  if (part == LS_PART_ITSELF)
    return spell_stmt(arena, stmt);
  if (stmt->kind != LS_STMT_BLOCK)
    return NULL;
  if (part == LS_PART_PREDICATE && block->predicate)
    return ls_format(arena, "where(%s)", ls_print_expr(arena, block->predicate));
  if (part == LS_PART_INIT && block->init)
    return ls_format(arena, "init: %s",
                     block->init->kind == LS_STMT_STORE ? spell_stmt(arena, block->init) : "...");
  if (part == LS_PART_READS)
    return spell_regions(arena, "reads", block->reads);
  return part == LS_PART_WRITES ? spell_regions(arena, "writes", block->writes) : NULL;
}

static Side stmt_side(LsArena *arena, const LsStmt *stmt, LsBlockPart part) {
  return stmt ? (Side){stmt->id, spell_part(arena, stmt, part)} : (Side){0};
}

static void add_part(const Builder *builder, LsStmtPair pair, LsBlockPart part) {
  add_row(builder, &builder->sheet->code, pair.depth + (part != LS_PART_ITSELF), part,
          stmt_side(builder->arena, pair.ours, part), stmt_side(builder->arena, pair.theirs, part));
}

static Side axis_side(LsArena *arena, const LsAxis *axis) {
  if (!axis)
    return (Side){0};
  return (Side){axis->var->id,
                ls_format(arena, "%s = %s(%s%s%s)", axis->var->name, ls_axis_kind_name(axis->kind),
                          spell_range(arena, axis->range), axis->binding ? ", " : "",
                          axis->binding ? ls_print_expr(arena, axis->binding) : "")};
}

static gboolean declares(const LsStmt *stmt, const LsAxis *axis) {
  if (stmt && axis && stmt->kind == LS_STMT_BLOCK)
    LS_EACH (own, stmt->block.axes)
      if (own.var == axis->var)
        return TRUE;
  return FALSE;
}

static void add_names(const Builder *builder, const char *ours, const char *theirs) {
  ls_list_push(builder->arena, &builder->sheet->names,
               (LsNamePair){ls_strdup(builder->arena, ours), ls_strdup(builder->arena, theirs)});
}

static void add_statement(const Builder *builder, LsStmtPair pair) {
  add_part(builder, pair, LS_PART_ITSELF);
  LS_EACH (axes, builder->comparison->axes) {
    if (!declares(pair.ours, axes.ours) && !declares(pair.theirs, axes.theirs))
      continue;
    add_row(builder, &builder->sheet->code, pair.depth + 1, LS_PART_ITSELF,
            axis_side(builder->arena, axes.ours), axis_side(builder->arena, axes.theirs));
    if (axes.ours && axes.theirs)
      add_names(builder, axes.ours->var->name, axes.theirs->var->name);
  }
  for (LsBlockPart part = LS_PART_PREDICATE; part <= LS_PART_INIT; part++)
    add_part(builder, pair, part);
}

static gboolean is_loop_pair(LsStmtPair pair) {
  return (pair.ours ? pair.ours : pair.theirs)->kind == LS_STMT_LOOP;
}

static Side loop_side(LsArena *arena, const LsStmt *loop) {
  if (!loop)
    return (Side){0};
  return (Side){loop->id, ls_format(arena, "%s, %s times", loop->loop.var->name,
                                    ls_print_expr(arena, loop->loop.range.extent))};
}

/* Loops that are out of order are shown in each side's own, so that the rows do differ. */
static LsStmtPair as_written(const Builder *builder, LsStmtPair pair, const LsStmt **next_theirs) {
  if (!pair.theirs || !is_loop_pair(pair) ||
      !ls_comparison_find(builder->comparison, LS_MISMATCH_LOOP_ORDER))
    return pair;
  if (*next_theirs && (*next_theirs)->kind == LS_STMT_LOOP) {
    pair.theirs = *next_theirs;
    *next_theirs = pair.theirs->body;
  }
  return pair;
}

static Side buffer_side(LsArena *arena, const LsBuffer *buffer, LsRanges window) {
  if (!buffer)
    return (Side){0};
  LsRegion region = window.len > 0 ? (LsRegion){buffer, window} : ls_region_whole(arena, buffer);
  return (Side){buffer->id, ls_format(arena, "%s, %s, %s", ls_print_region(arena, region),
                                      ls_type_name(arena, buffer->type), buffer->scope)};
}

static void add_pairings(const Builder *builder) {
  LsArena *arena = builder->arena;
  LsSheetRows *rows = &builder->sheet->pairings;
  LS_EACH (pair, builder->comparison->stmts) {
    if (!is_loop_pair(pair))
      continue;
    add_row(builder, rows, 0, LS_PART_ITSELF, loop_side(arena, pair.ours),
            loop_side(arena, pair.theirs));
    if (pair.ours && pair.theirs)
      add_names(builder, ls_stmt_name(pair.ours), ls_stmt_name(pair.theirs));
  }
  LS_EACH (pair, builder->comparison->buffers) {
    add_row(builder, rows, 0, LS_PART_ITSELF, buffer_side(arena, pair.ours, pair.window),
            buffer_side(arena, pair.theirs, (LsRanges){0}));
    if (pair.ours && pair.theirs)
      add_names(builder, pair.ours->name, pair.theirs->name);
  }
}

const LsSheet *ls_sheet_of(LsArena *arena, const LsComparison *comparison) {
  Builder builder = {arena, comparison, ls_new(arena, LsSheet)};
  const LsStmt *next_theirs = comparison->theirs;
  if (next_theirs->kind == LS_STMT_BLOCK)
    next_theirs = next_theirs->body;
  LS_EACH (pair, comparison->stmts)
    add_statement(&builder, as_written(&builder, pair, &next_theirs));
  add_pairings(&builder);
  LS_EACH (mismatch, comparison->mismatches) {
    LsStanding *standing = &builder.sheet->checklist[ls_mismatch_class(mismatch->kind)->aspect];
    *standing = MAX(*standing, standing_of(mismatch));
  }
  return builder.sheet;
}
