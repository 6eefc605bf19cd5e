/* annotate_buffer_access and unsafe_hide_buffer_access: the user overrules what a block declares
 * that it reads or writes. Its body stays as it is. */
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/schedule/build.h"
#include "ir/schedule/checks.h"
#include "ir/schedule/index-map.h"

static gboolean read_side(LsCall *call, gboolean *is_write) {
  const char *side = ls_arg_string(call, "buf_type");
  *is_write = g_str_equal(side, "write");
  return *is_write || g_str_equal(side, "read") ||
         ls_refuse(call, "schedule/bad-argument", NULL, "Invalid buffer type",
                   "`buf_type` must be \"read\" or \"write\", not \"%s\"", side);
}

/* The start and the end of each range, one after the other. The function gives a point or a pair
 * for each dimension; a JSON trace has the ends already. */
static LsExprs range_ends(LsArena *arena, LsExprs results, int rank) {
  LsExprs ends = {0};
  LS_EACH (result, results) {
    if (result->kind == LS_EXPR_LIST)
      ls_list_extend(arena, &ends, result->args);
    else if (results.len == 2 * rank)
      ls_list_push(arena, &ends, result);
    else
      ls_list_extend(arena, &ends, LS_LIST_OF(LsExprs, result, ls_offset(arena, result, 1)));
  }
  return ends;
}

static gboolean read_ranges(LsCall *call, const LsStmt *block, LsRegion *region) {
  LsArena *arena = call->arena;
  LsExprs vars = ls_block_vars(arena, block);
  const LsIndexMap *map = ls_arg_index_map(call, "gen_new_ranges", vars.len, ls_index_type(vars));
  if (!map)
    return FALSE;
  int rank = region->ranges.len;
  LsExprs ends = range_ends(arena, ls_index_map_apply(arena, map, vars), rank);
  if (map->results.len != 2 * rank && map->results.len != vars.len && !call->forced)
    return ls_refuse(call, "schedule/range-count", block,
                     "Number of iter_vars must match number of new_ranges_spec",
                     "`%s` has %d axes, but `gen_new_ranges` gives %d ranges", block->block.name,
                     vars.len, map->results.len);
  gboolean fits = ends.len == 2 * rank;
  LS_EACH (end, ends)
    fits &= ls_type_is_integer(end->type);
  if (!fits)
    return ls_refuse(call, "schedule/bad-argument", block, NULL,
                     "`gen_new_ranges` must give an index or a pair (start, end) for each of the "
                     "%d dimensions of `%s`",
                     rank, region->buffer->name);
  region->ranges = (LsRanges){0};
  for (int i = 0; i < ends.len; i += 2) {
    LsRange range = {ends.items[i], ls_sub(arena, ends.items[i + 1], ends.items[i])};
    ls_list_push(arena, &region->ranges, ls_simplify_range(ls_known_new(arena), range));
  }
  return TRUE;
}

/* Lowering keeps the regions whose positions are listed under this key. */
static LsAnnotations mark_explicit(LsArena *arena, LsAnnotations annotations, gboolean is_write,
                                   gint64 index) {
  const char *key = is_write ? "explicit_write_region" : "explicit_read_region";
  const LsExpr *listed = ls_annotations_get(annotations, key);
  LsExprs positions = listed ? listed->args : (LsExprs){0};
  LS_EACH (position, positions)
    if (ls_expr_is_int(position, index))
      return annotations;
  ls_list_push(arena, &positions, ls_int(arena, LS_INT32, index));
  return ls_annotations_with(arena, annotations, key,
                             ls_expr_new(arena, LS_EXPR_LIST, LS_VOID, positions));
}

static gboolean annotate_buffer_access(LsCall *call) {
  LsArena *arena = call->arena;
  LsSite site = ls_arg_site(call, "block");
  gint64 index = ls_arg_int(call, "buffer_index");
  gboolean is_write;
  ls_call_title(call, "annotate_buffer_access of %s", site.stmt->block.name);
  if (!read_side(call, &is_write) || !ls_check_region(call, site.stmt, is_write, index))
    return FALSE;
  LsStmt fields = *site.stmt;
  LsRegions *regions = is_write ? &fields.block.writes : &fields.block.reads;
  *regions = ls_list_copy(arena, *regions);
  if (!read_ranges(call, site.stmt, &regions->items[index]))
    return FALSE;
  fields.block.annotations = mark_explicit(arena, fields.block.annotations, is_write, index);
  ls_call_replace(call, site, ls_stmt_new(arena, fields));
  return TRUE;
}

const LsPrimitive ls_primitive_annotate_buffer_access = {
    .name = "annotate_buffer_access",
    .trace_kind = "AnnotateBufferAccess",
    .summary = "Declare the region that a block reads or writes",
    .apply = annotate_buffer_access,
    .params = {{"block", LS_PARAM_BLOCK},
               {"buffer_index", LS_PARAM_INT},
               {"buf_type", LS_PARAM_STRING},
               {"gen_new_ranges", LS_PARAM_INDEX_MAP}},
};

static gboolean unsafe_hide_buffer_access(LsCall *call) {
  LsArena *arena = call->arena;
  LsSite site = ls_arg_site(call, "block");
  gboolean is_write;
  ls_call_title(call, "unsafe_hide_buffer_access of %s", site.stmt->block.name);
  if (!read_side(call, &is_write))
    return FALSE;
  LsStmt fields = *site.stmt;
  LsRegions *regions = is_write ? &fields.block.writes : &fields.block.reads;
  gboolean *is_hidden = ls_new_array(arena, gboolean, regions->len);
  LsArgs indices = ls_arg(call, "buf_index_array")->list;
  LS_EACH (index, indices) {
    if (!ls_check_region(call, site.stmt, is_write, index.integer))
      return FALSE;
    is_hidden[index.integer] = TRUE;
  }
  LsRegions kept = {0};
  for (int i = 0; i < regions->len; i++)
    if (!is_hidden[i])
      ls_list_push(arena, &kept, regions->items[i]);
  *regions = kept;
  ls_call_replace(call, site, ls_stmt_new(arena, fields));
  return TRUE;
}

const LsPrimitive ls_primitive_unsafe_hide_buffer_access = {
    .name = "unsafe_hide_buffer_access",
    .trace_kind = "UnsafeHideBufferAccess",
    .summary = "Drop regions from what a block declares that it reads or writes",
    .apply = unsafe_hide_buffer_access,
    .params = {{"block", LS_PARAM_BLOCK},
               {"buf_type", LS_PARAM_STRING},
               {"buf_index_array", LS_PARAM_INTS}},
};
