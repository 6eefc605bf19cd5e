#include "render/diff/diff.h"

#include "ir/core/equal.h"
#include "ir/text/print.h"
#include "render/diff/caption.h"
#include "render/diff/fold.h"
#include "render/diff/graph-diff.h"
#include "render/diff/rows.h"
#include "render/diff/search.h"

enum {
  MAX_CAPTIONS = 12
};

typedef struct {
  LsArena *arena;
  LsDiffOptions options;
  LsDiff *diff;
  gboolean names_funcs; /* captions must say which function they are about */
} Differ;

static void count(LsDiffCounts *counts, LsChange change) {
  counts->inserted += change == LS_CHANGE_INSERTED;
  counts->removed += change == LS_CHANGE_REMOVED;
  counts->changed += change == LS_CHANGE_CHANGED;
  counts->moved += change == LS_CHANGE_MOVED;
}

/* A block stands for the stores in it, and a buffer for the statement that declares it. */
static gboolean is_counted(const LsNode *node) {
  if (!node->parent || ls_node_is(node, LS_STMT_ALLOCATE) || ls_node_is(node, LS_STMT_DECLARE))
    return FALSE;
  return ls_node_is(node, LS_STMT_LOOP) || ls_node_is(node, LS_STMT_BLOCK) || !node->block->parent;
}

static void record(Differ *differ, LsNodeChange node, gboolean counted) {
  ls_list_push(differ->arena, &differ->diff->nodes, node);
  if (counted)
    count(&differ->diff->counts, node.change);
}

static void record_removed(Differ *differ, const LsTree *before) {
  LS_EACH (node, before->nodes)
    if (!node->partner)
      record(differ, (LsNodeChange){LS_CHANGE_REMOVED, node->stmt->id, 0}, is_counted(node));
  LS_EACH (node, before->buffers)
    if (!node->partner)
      record(differ, (LsNodeChange){LS_CHANGE_REMOVED, node->buffer->id, 0}, TRUE);
}

static void record_present(Differ *differ, const LsTree *after) {
  LS_EACH (node, after->nodes) {
    LsNodeChange change = {LS_CHANGE_INSERTED, 0, node->stmt->id};
    if (node->partner)
      change = (LsNodeChange){node->change, node->partner->stmt->id, node->stmt->id};
    record(differ, change, is_counted(node));
  }
  LS_EACH (node, after->buffers) {
    LsNodeChange change = {LS_CHANGE_INSERTED, 0, node->buffer->id};
    if (node->partner)
      change = (LsNodeChange){node->change, node->partner->buffer->id, node->buffer->id};
    record(differ, change, TRUE);
  }
}

static const LsListing *list(const Differ *differ, const LsFunc *func) {
  return func ? ls_listing_of_func(differ->arena, func, differ->options.dialect) : NULL;
}

static void add_caption(Differ *differ, const char *caption) {
  ls_list_push(differ->arena, &differ->diff->captions, caption);
}

static void add_changed_func(Differ *differ, const LsFunc *before, const LsFunc *after) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  LsMatching *matching = ls_match_funcs(scratch, before, after, differ->options.links);
  ls_rows_of_match(differ->arena, matching, list(differ, before), list(differ, after),
                   &differ->diff->rows);
  record_removed(differ, matching->before);
  record_present(differ, matching->after);
  if (differ->diff->captions.len > MAX_CAPTIONS)
    return;
  LsStrings captions = ls_caption_changes(matching);
  LS_EACH (caption, captions)
    add_caption(differ, differ->names_funcs
                            ? ls_format(differ->arena, "in `%s`: %s", after->name, caption)
                            : ls_strdup(differ->arena, caption));
}

/* One of @before and @after is NULL. */
static void add_lone_func(Differ *differ, const LsFunc *before, const LsFunc *after) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  ls_rows_of_text(differ->arena, list(differ, before), list(differ, after), &differ->diff->rows);
  if (before)
    record_removed(differ, ls_tree_new(scratch, before));
  else
    record_present(differ, ls_tree_new(scratch, after));
  add_caption(differ, ls_format(differ->arena, "function `%s` %s", (before ? before : after)->name,
                                before ? "removed" : "added"));
}

/* Equal functions print line for line alike, but for their names. */
static void add_equal_func(Differ *differ, const LsFunc *before, const LsFunc *after) {
  const LsListing *new = list(differ, after), *old = before == after ? new : list(differ, before);
  for (int i = 0; i < MIN(old->lines.len, new->lines.len); i++) {
    LsDiffRow row = {.before = {.line = &old->lines.items[i], .number = i + 1},
                     .after = {.line = &new->lines.items[i], .number = i + 1},
                     .partner = -1};
    ls_list_push(differ->arena, &differ->diff->rows, row);
  }
}

typedef struct {
  const LsFunc *before, *after; /* one may be NULL */
  gboolean equal;
} FuncPair;
typedef LS_LIST(FuncPair) FuncPairs;

/* By name, unless each module has just one function. */
static FuncPairs pair_funcs(LsArena *arena, LsFuncs before, LsFuncs after) {
  g_autoptr(GHashTable) unpaired = g_hash_table_new(g_str_hash, g_str_equal);
  gboolean lone = before.len == 1 && after.len == 1;
  LS_EACH (func, before)
    g_hash_table_insert(unpaired, (char *)(lone ? after.items[0] : func)->name, (void *)func);
  FuncPairs pairs = {0};
  LS_EACH (func, after) {
    const LsFunc *old = g_hash_table_lookup(unpaired, func->name);
    g_hash_table_remove(unpaired, func->name);
    ls_list_push(arena, &pairs, (FuncPair){old, func, old && ls_func_equal(old, func)});
  }
  LS_EACH (func, before)
    if (g_hash_table_contains(unpaired, func->name))
      ls_list_push(arena, &pairs, (FuncPair){.before = func});
  return pairs;
}

static LsFuncs chosen_funcs(const Differ *differ, const LsModule *module) {
  if (!differ->options.function)
    return module->funcs;
  const LsFunc *func = ls_module_find(module, differ->options.function);
  return func ? ls_list_copy(differ->arena, LS_LIST_OF(LsFuncs, func)) : (LsFuncs){0};
}

static gboolean is_wanted(const Differ *differ, const LsFunc *func) {
  const LsDiffOptions *options = &differ->options;
  return options->all_funcs ||
         (options->mentioning && ls_count_in_func(func, options->dialect, options->mentioning) > 0);
}

static void diff_modules(Differ *differ, const LsModule *before, const LsModule *after) {
  LsDiff *diff = differ->diff;
  FuncPairs pairs =
      pair_funcs(differ->arena, chosen_funcs(differ, before), chosen_funcs(differ, after));
  LS_EACH (pair, pairs)
    diff->differs |= !pair.equal;
  diff->n_omitted_funcs = differ->options.n_unread_funcs;
  differ->names_funcs = pairs.len + diff->n_omitted_funcs > 1 || diff->rows.len > 0;

  const LsFunc *main_func = ls_module_entry(after);
  if ((!main_func || differ->options.function) && pairs.len > 0)
    main_func = pairs.items[0].after;
  if (diff->rows.len > 0)
    main_func = NULL;
  LS_EACH (pair, pairs) {
    if (!pair.before || !pair.after)
      add_lone_func(differ, pair.before, pair.after);
    else if (!pair.equal)
      add_changed_func(differ, pair.before, pair.after);
    else if (is_wanted(differ, pair.after) || (!diff->differs && pair.after == main_func))
      add_equal_func(differ, pair.before, pair.after);
    else
      diff->n_omitted_funcs++;
  }
  if (!diff->differs && !differ->options.function &&
      !ls_module_equal(&(LsModule){.attrs = before->attrs}, &(LsModule){.attrs = after->attrs})) {
    diff->differs = TRUE;
    add_caption(differ, "the module's attributes changed");
  }
}

static const LsListing *list_as_text(const Differ *differ, const LsSnapshot *snapshot) {
  if (snapshot->edited)
    return ls_listing_of_text(differ->arena, snapshot->edited->text);
  if (snapshot->kind == LS_SNAPSHOT_LOOPS)
    return ls_listing_of_text(
        differ->arena, ls_print_module(differ->arena, snapshot->module, differ->options.dialect));
  return ls_listing_of_text(differ->arena, snapshot->text ? snapshot->text : "");
}

static void diff_texts(Differ *differ, const LsSnapshot *before, const LsSnapshot *after) {
  LsDiff *diff = differ->diff;
  ls_rows_of_text(differ->arena, list_as_text(differ, before), list_as_text(differ, after),
                  &diff->rows);
  LS_EACH (row, diff->rows) {
    count(&diff->counts, row.change);
    diff->differs |= row.change != LS_CHANGE_NONE;
  }
  if (diff->differs)
    add_caption(differ, "compared line by line, as text");
}

/* The graph of a loop program is only a picture of it, so its coming and going is no change. */
static gboolean have_graphs(const LsSnapshot *before, const LsSnapshot *after) {
  if (before->kind == LS_SNAPSHOT_LOOPS && after->kind == LS_SNAPSHOT_LOOPS)
    return before->graph && after->graph;
  return before->graph || after->graph;
}

/* A Relax module has both a graph and kernels, and lowering turns the one into the other. */
static void diff_programs(Differ *differ, const LsSnapshot *before, const LsSnapshot *after) {
  static const LsModule no_kernels = {0};
  static const LsOpGraph no_graph = {0};
  const LsModule *old = before->module ? before->module : &no_kernels;
  const LsModule *new = after->module ? after->module : &no_kernels;
  const char *function = differ->options.function;
  gboolean is_kernel = function && (ls_module_find(old, function) || ls_module_find(new, function));
  if (before->edited && after->edited)
    diff_texts(differ, before, after);
  else if (have_graphs(before, after) && !is_kernel)
    ls_diff_graphs(differ->arena, before->graph ? before->graph : &no_graph,
                   after->graph ? after->graph : &no_graph, differ->diff);
  diff_modules(differ, old, new);
}

const LsDiff *ls_diff_snapshots(LsArena *arena, const LsSnapshot *before, const LsSnapshot *after,
                                LsDiffOptions options) {
  Differ differ = {.arena = arena, .options = options, .diff = ls_new(arena, LsDiff)};
  LsDiff *diff = differ.diff;
  if (!before)
    before = after;
  if (before->kind == LS_SNAPSHOT_TEXT || after->kind == LS_SNAPSHOT_TEXT)
    diff_texts(&differ, before, after);
  else
    diff_programs(&differ, before, after);
  if (diff->rows.len > 0 && diff->differs)
    ls_rows_fold(diff->rows);
  if (diff->captions.len > MAX_CAPTIONS) {
    diff->captions.len = MAX_CAPTIONS - 1;
    add_caption(&differ, "and more");
  }
  return diff;
}

/* A node that no link of a step starts from stays what it was. */
static LsLinks compose(LsArena *arena, LsLinks first, LsLinks second) {
  LsLinks links = {0};
  LS_EACH (early, first) {
    int length = links.len;
    LS_EACH (late, second)
      if (late.from == early.to)
        ls_list_push(arena, &links, (LsLink){early.from, late.to});
    if (links.len == length)
      ls_list_push(arena, &links, early);
  }
  ls_list_extend(arena, &links, second);
  return links;
}

LsLinks ls_links_between(LsArena *arena, const LsTimeline *timeline, int base, int step) {
  LsLinks links = {0};
  for (; step > base; step = timeline->steps.items[step]->parent)
    links = compose(arena, timeline->steps.items[step]->links, links);
  return step == base ? links : (LsLinks){0};
}

const LsDiff *ls_diff_steps(LsArena *arena, const LsTimeline *timeline, int base, int step) {
  base = ls_timeline_shown_step(timeline, base);
  step = ls_timeline_shown_step(timeline, step);
  if (step < 0)
    return ls_new(arena, LsDiff);
  LsDiffOptions options = {.dialect = timeline->dialect};
  if (base >= 0)
    options.links = ls_links_between(arena, timeline, base, step);
  return ls_diff_snapshots(arena, base >= 0 ? ls_timeline_snapshot(timeline, base) : NULL,
                           ls_timeline_snapshot(timeline, step), options);
}

static gboolean is_one_row(const LsDiffRow *row) {
  return row->before.line && row->after.line && row->change != LS_CHANGE_CHANGED;
}

/* An old line keeps its depth below the nearest line round it that both programs share. */
static LsDiffRows shift_old_lines(LsArena *arena, LsDiffRows rows) {
  LS_LIST(const LsDiffRow *) headers = {0};
  rows = ls_list_copy(arena, rows);
  for (int i = 0; i < rows.len; i++) {
    LsDiffRow *row = &rows.items[i];
    if (!row->before.line)
      continue;
    int indent = row->before.line->indent;
    while (headers.len > 0 && ls_list_last(headers)->before.line->indent >= indent)
      headers.len--;
    const LsDiffRow *header = headers.len > 0 ? ls_list_last(headers) : NULL;
    if (is_one_row(row))
      row->before.shift = row->after.line->indent - indent;
    else if (header)
      row->before.shift = header->before.shift;
    ls_list_push(arena, &headers, row);
  }
  return rows;
}

LsDiffRows ls_diff_unified(LsArena *arena, const LsDiff *diff) {
  LsDiffRows paired = shift_old_lines(arena, diff->rows), rows = {0};
  g_autofree int *positions = g_new(int, paired.len);
  for (int start = 0, end = 0; start < paired.len; start = end) {
    while (end < paired.len && !is_one_row(&paired.items[end]))
      end++;
    for (int pass = 0; pass < 2; pass++) {
      for (int i = start; i < end; i++) {
        LsDiffRow row = paired.items[i];
        *(pass == 0 ? &row.after : &row.before) = (LsDiffSide){0};
        if (row.before.line || row.after.line) {
          positions[i] = rows.len;
          ls_list_push(arena, &rows, row);
        }
      }
    }
    if (end < paired.len)
      ls_list_push(arena, &rows, paired.items[end++]);
  }
  for (int i = 0; i < rows.len; i++)
    if (rows.items[i].partner >= 0)
      rows.items[i].partner = positions[rows.items[i].partner];
  return rows;
}

const LsNodeChange *ls_diff_find_node(const LsDiff *diff, LsId node) {
  for (int i = 0; node && i < diff->nodes.len; i++)
    if (diff->nodes.items[i].after == node || diff->nodes.items[i].before == node)
      return &diff->nodes.items[i];
  return NULL;
}

const char *ls_change_name(LsChange change) {
  static const char *const names[] = {
      [LS_CHANGE_NONE] = "unchanged",  [LS_CHANGE_INSERTED] = "inserted",
      [LS_CHANGE_REMOVED] = "removed", [LS_CHANGE_CHANGED] = "changed",
      [LS_CHANGE_MOVED] = "moved",
  };
  return names[change];
}
