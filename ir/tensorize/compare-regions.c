/* Comparing `T.reads` and `T.writes`. TVM looks at these first, so nearly every fault shows here in
 * its message; but they only restate the body, and are seldom the cause. */
#include "ir/core/walk.h"
#include "ir/tensorize/matcher.h"
#include "ir/text/print.h"

typedef struct {
  const LsStmt *ours, *theirs;
  LsBlockPart part;
} Lists;

static LsRegions regions_of(const LsStmt *block, LsBlockPart part) {
  return part == LS_PART_READS ? block->block.reads : block->block.writes;
}

static const LsBuffer *partner_of(const LsMatcher *matcher, const LsBuffer *ours) {
  const LsBufferPair *pair = ls_comparison_buffer(&matcher->result, ours);
  return pair ? pair->theirs : NULL;
}

static const char *list_buffers(LsArena *arena, LsRegions regions) {
  LsStrings names = {0};
  LS_EACH (region, regions)
    ls_list_push(arena, &names, region.buffer->name);
  return ls_strings_quote(arena, names, "nothing");
}

static const LsStmt *find_init(LsArena *arena, const LsStmt *tile) {
  LsStmts blocks = ls_stmt_collect(arena, tile, LS_STMT_BLOCK);
  LS_EACH (block, blocks)
    if (block->block.init)
      return block;
  return NULL;
}

static gboolean reads_own_output(const LsStmt *block) {
  LS_EACH (region, block->block.writes)
    if (ls_regions_find(block->block.reads, region.buffer))
      return TRUE;
  return FALSE;
}

/* TVM does not compare `T.init`. It notices one only because a block that has it does not count its
 * accumulator as read. */
static void report_init(LsMatcher *matcher, Lists lists) {
  const LsStmt *ours = find_init(matcher->arena, matcher->result.ours);
  const LsStmt *theirs = find_init(matcher->arena, matcher->result.theirs);
  if ((!ours && !theirs) || reads_own_output(lists.ours) == reads_own_output(lists.theirs) ||
      ls_matcher_cause(matcher, LS_KIND(INIT), NULL))
    return;
  LsMismatch fields = {LS_MISMATCH_INIT, LS_PART_INIT, .ours = {ours ? ours->id : 0, NULL},
                       .theirs = {theirs ? theirs->id : 0, NULL}};
  fields.underneath = "a block with `T.init` does not list its accumulator among its reads, and "
                      "that is the difference that TVM trips over";
  if (theirs)
    ls_matcher_report(matcher, fields,
                      "the description of `%s` has a `T.init`, but a tile only ever accumulates",
                      matcher->result.name);
  else
    ls_matcher_report(matcher, fields,
                      "the block still initialises its result, but `%s` only accumulates",
                      matcher->result.name);
}

static void compare_order(LsMatcher *matcher, Lists lists) {
  LsRegions ours = regions_of(lists.ours, lists.part);
  LsRegions theirs = regions_of(lists.theirs, lists.part);
  gboolean same = ours.len == theirs.len;
  for (int i = 0; same && i < ours.len; i++)
    same = partner_of(matcher, ours.items[i].buffer) == theirs.items[i].buffer;
  if (same)
    return;
  report_init(matcher, lists);
  guint causes = LS_KIND(INIT) | LS_KIND(COMMUTED) | LS_KIND(OPERATOR) | LS_KIND(BUFFER) |
                 LS_KIND(REGION_LIST);
  const char *verb = lists.part == LS_PART_READS ? "reads" : "writes";
  ls_matcher_report(matcher,
                    (LsMismatch){LS_MISMATCH_REGION_LIST,
                                 lists.part,
                                 {lists.ours->id, NULL},
                                 {lists.theirs->id, NULL},
                                 .follows = ls_matcher_cause(matcher, causes, NULL)},
                    "`T.%s` lists %s in the tile, but %s in block `%s` of `%s`", verb,
                    list_buffers(matcher->arena, ours), list_buffers(matcher->arena, theirs),
                    lists.theirs->block.name, matcher->result.name);
}

/* The outermost regions say where the tile starts, so only their extents count. */
static gboolean same_ranges(const LsMatcher *matcher, LsRanges ours, LsRanges theirs,
                            gboolean is_window) {
  int leading = ours.len - theirs.len;
  gboolean same = leading >= 0;
  for (int i = 0; same && i < leading; i++)
    same = ls_expr_is_int(ours.items[i].extent, 1);
  for (int i = 0; same && i < theirs.len; i++) {
    LsRange a = ours.items[leading + i], b = theirs.items[i];
    same = ls_matcher_equal(matcher, a.extent, b.extent) &&
           (is_window || ls_matcher_equal(matcher, a.min, b.min));
  }
  return same;
}

static void compare_ranges(LsMatcher *matcher, Lists lists, LsRegion ours, LsRegion theirs) {
  gboolean is_window = lists.theirs == matcher->result.theirs && lists.theirs->block.axes.len == 0;
  if (same_ranges(matcher, ours.ranges, theirs.ranges, is_window))
    return;
  guint causes = LS_KIND(LOOP_COUNT) | LS_KIND(LOOP_FORM) | LS_KIND(EXTENT) | LS_KIND(OPERATOR) |
                 LS_KIND(BUFFER) | LS_KIND(INDEX) | LS_KIND(INDIRECT) | LS_KIND(REGION);
  LsMismatch fields = {LS_MISMATCH_REGION,
                       lists.part,
                       {lists.ours->id, ls_print_region(matcher->arena, ours)},
                       {lists.theirs->id, ls_print_region(matcher->arena, theirs)},
                       ours.buffer,
                       .follows = ls_matcher_cause(matcher, causes, ours.buffer)};
  ls_matcher_report(matcher, fields, "the tile declares %s, but `%s` declares %s", fields.ours.text,
                    matcher->result.name, fields.theirs.text);
}

static void compare_lists(LsMatcher *matcher, Lists lists) {
  compare_order(matcher, lists);
  LsRegions ours = regions_of(lists.ours, lists.part);
  LsRegions theirs = regions_of(lists.theirs, lists.part);
  for (int i = 0; i < ours.len; i++) {
    const LsBuffer *partner = partner_of(matcher, ours.items[i].buffer);
    const LsRegion *other = i < theirs.len && theirs.items[i].buffer == partner
                                ? &theirs.items[i]
                                : ls_regions_find(theirs, partner);
    if (other)
      compare_ranges(matcher, lists, ours.items[i], *other);
  }
}

void ls_compare_regions(LsMatcher *matcher, const LsStmt *ours, const LsStmt *theirs) {
  compare_lists(matcher, (Lists){ours, theirs, LS_PART_WRITES});
  compare_lists(matcher, (Lists){ours, theirs, LS_PART_READS});
}
