/* The fix for a gather. TVM never accepts a load in an index of a description, but it does not
 * compare the leading dimensions that an intrinsic leaves out. So the column loop is given to a new
 * intrinsic that copies one row. That must list the index buffers too, or the lists differ. */
#include "ir/load/fix/proposers.h"
#include "ir/load/fix/tile-call.h"
#include "ir/text/print.h"

typedef struct {
  const LsTileCall *tile;
  const char *block_keyword, *decorator;
  const char *width;
  const LsExpr *source; /* the load that is copied */
  const LsBuffer *target;
  LsBuffers indices;
  LsStrings lines;
} RowCopy;

#define ADD_LINE(copy, ...)                                                                        \
  ls_list_push((copy)->tile->arena, &(copy)->lines, ls_format((copy)->tile->arena, __VA_ARGS__))

static void add_parameter(RowCopy *copy, const char *name, const char *length,
                          const LsBuffer *like) {
  LsArena *arena = copy->tile->arena;
  const char *scope =
      g_str_equal(like->scope, "global")
          ? ""
          : ls_format(arena, ", scope=%s", ls_print_expr(arena, ls_string(arena, like->scope)));
  ADD_LINE(copy, "    %s: T.Buffer((%s,), \"%s\", offset_factor=1%s),", name, length,
           ls_type_name(arena, like->type), scope);
}

static const char *index_name(const RowCopy *copy, int i) {
  return copy->indices.len == 1 ? "index" : ls_format(copy->tile->arena, "index%d", i);
}

static const char *index_regions(const RowCopy *copy) {
  const char *regions = "";
  for (int i = 0; i < copy->indices.len; i++)
    regions = ls_format(copy->tile->arena, "%s, %s[0]", regions, index_name(copy, i));
  return regions;
}

static void add_header(RowCopy *copy, const char *name) {
  ADD_LINE(copy, "%s", copy->decorator);
  ADD_LINE(copy, "def %s(", name);
  add_parameter(copy, "row", copy->width, copy->source->buffer);
  for (int i = 0; i < copy->indices.len; i++)
    add_parameter(copy, index_name(copy, i), "1", copy->indices.items[i]);
  add_parameter(copy, "out", copy->width, copy->target);
  ADD_LINE(copy, "):");
  ADD_LINE(copy, "    with T.%s(\"root\"):", copy->block_keyword);
  ADD_LINE(copy, "        T.reads(row[0:%s]%s)", copy->width, index_regions(copy));
  ADD_LINE(copy, "        T.writes(out[0:%s])", copy->width);
}

static void add_description(RowCopy *copy, const char *name) {
  add_header(copy, name);
  ADD_LINE(copy, "        for column in range(%s):", copy->width);
  ADD_LINE(copy, "            with T.%s(\"copy\"):", copy->block_keyword);
  ADD_LINE(copy, "                v = T.axis.spatial(%s, column)", copy->width);
  ADD_LINE(copy, "                T.reads(row[v]%s)", index_regions(copy));
  ADD_LINE(copy, "                T.writes(out[v])");
  ADD_LINE(copy, "                out[v] = row[v]");
}

static void add_implementation(RowCopy *copy, const char *name) {
  add_header(copy, name);
  ADD_LINE(copy,
           "        T.evaluate(T.call_extern(\"handle\", \"memcpy\", out.access_ptr(\"w\"), "
           "row.access_ptr(\"r\"), T.uint64(%s * %d)))",
           copy->width, ls_type_bytes(copy->target->type));
}

/* FALSE unless the block copies elements, and @column runs along the rows on both sides. */
static gboolean read_gather(RowCopy *copy, const LsStmt *column) {
  const LsTileCall *tile = copy->tile;
  const LsStmt *store = tile->block.stmt->body;
  if (store->kind != LS_STMT_STORE || store->store.value->kind != LS_EXPR_LOAD ||
      column->loop.range.extent->kind != LS_EXPR_INT)
    return FALSE;
  copy->source = store->store.value;
  copy->target = store->store.buffer;
  copy->width = ls_print_expr(tile->arena, column->loop.range.extent);
  LS_EACH (region, tile->block.stmt->block.reads)
    if (region.buffer != copy->source->buffer)
      ls_list_push(tile->arena, &copy->indices, region.buffer);
  return copy->indices.len > 0 && copy->source->args.len > 1;
}

/* How the script spells the decorator of its own description. */
static const char *find_decorator(const LsTileCall *tile) {
  LsPyNodes defs = ls_script_collect(tile->proposal, tile->proposal->script, LS_PY_NODE_DEF);
  LS_EACH (def, defs)
    if (def->child[2] && g_str_equal(def->name->text, tile->intrin->description->name))
      return ls_format(tile->arena, "@%s", ls_script_text(tile->proposal, def->child[2]->child[0]));
  return "@T.prim_func";
}

void ls_propose_row_copy(LsProposal *proposal) {
  LsTileCall tile;
  if (!ls_tile_call_of(proposal, &tile) ||
      !ls_comparison_find(tile.comparison, LS_MISMATCH_INDIRECT))
    return;
  const LsPyNode *registration = ls_script_call(proposal, tile.intrin->span);
  const LsStmt *column = ls_site_parent(tile.block).stmt;
  RowCopy copy = {.tile = &tile,
                  .block_keyword =
                      proposal->timeline->dialect == LS_DIALECT_TIRX ? "sblock" : "block",
                  .decorator = find_decorator(&tile)};
  if (!registration || !read_gather(&copy, column))
    return;
  const char *name = ls_script_new_name(proposal, "row_copy");
  const char *description = ls_script_new_name(proposal, "row_copy_desc");
  const char *implementation = ls_script_new_name(proposal, "row_copy_impl");
  add_description(&copy, description);
  add_implementation(&copy, implementation);
  ADD_LINE(&copy, "%s(\"%s\", %s, %s)", ls_script_text(proposal, registration->child[0]), name,
           description, implementation);

  LsEdits edits = {0};
  LS_EACH (line, copy.lines)
    ls_list_push(tile.arena, &edits, ls_script_insert_before(proposal, registration, line));
  ls_list_push(tile.arena, &edits,
               ls_script_replace(proposal, tile.target, ls_spell_handle(&tile.forming, column)));
  ls_list_push(tile.arena, &edits,
               ls_script_replace(proposal, ls_script_argument(tile.call.call, 1, "tensor_intrin"),
                                 ls_format(tile.arena, "\"%s\"", name)));
  ls_propose(proposal, edits,
             "copy one row at a time, so that the lookup stays outside the intrinsic")
      ->changes_input = TRUE;
}
