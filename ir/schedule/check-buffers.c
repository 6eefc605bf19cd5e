#include "ir/schedule/checks.h"
#include "ir/schedule/dataflow.h"

gboolean ls_check_storage_scope(LsCall *call, const char *storage_scope) {
  static const char *const prefixes[] = {
      "global",          "shared",          "warp",    "local",
      "wmma.matrix_a",   "wmma.matrix_b",   "texture", "wmma.accumulator",
      "m16n8k8.matrixA", "m16n8k8.matrixB", "amx.tmm", "m16n8k8.matrixC",
      "metal.simdgroup",
  };
  for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++)
    if (g_str_has_prefix(storage_scope, prefixes[i]))
      return TRUE;
  return call->forced || *storage_scope == '\0' ||
         ls_refuse(call, "schedule/storage-scope", NULL, "The input storage scope is invalid",
                   "`%s` is not a storage scope", storage_scope);
}

static gboolean list_regions(LsCall *call, const char *verb, LsRegions regions) {
  LsStrings entries = {0};
  for (int i = 0; i < regions.len; i++)
    ls_list_push(call->arena, &entries,
                 ls_format(call->arena, "%d is `%s`", i, regions.items[i].buffer->name));
  return ls_refusal_note(call, "what it %s: %s", verb,
                         entries.len ? ls_strings_join(call->arena, entries, ", ") : "nothing");
}

const LsRegion *ls_check_region(LsCall *call, const LsStmt *block, gboolean is_write,
                                gint64 index) {
  LsRegions regions = is_write ? block->block.writes : block->block.reads;
  if (index >= 0 && index < regions.len)
    return &regions.items[index];
  ls_refuse(call, "schedule/buffer-index", block, "`buffer_index` is out of the expected range",
            "`%s` has no %s region %" G_GINT64_FORMAT, block->block.name,
            is_write ? "write" : "read", index);
  list_regions(call, is_write ? "writes" : "reads", regions);
  return NULL;
}

/* Turns a buffer or its name into ("read", i) or ("write", i), if @block uses it. */
static void locate_buffer(LsArena *arena, const LsStmt *block, LsArg *arg) {
  for (int is_write = 0; is_write <= 1; is_write++) {
    LsRegions regions = is_write ? block->block.writes : block->block.reads;
    for (int i = 0; i < regions.len; i++) {
      const LsBuffer *buffer = regions.items[i].buffer;
      if (arg->kind == LS_ARG_BUFFER ? arg->buffer->id != buffer->id
                                     : !g_str_equal(arg->string, buffer->name))
        continue;
      LsArgs pair = {0};
      ls_list_push(arena, &pair, ls_arg_of_string(is_write ? "write" : "read"));
      ls_list_push(arena, &pair, ls_arg_of_int(i));
      *arg = ls_arg_of_list(pair);
      return;
    }
  }
}

const LsRegion *ls_check_region_arg(LsCall *call, const LsStmt *block, const char *param,
                                    gboolean *is_write) {
  LsArg *arg = ls_arg(call, param);
  if (arg->kind == LS_ARG_STRING || arg->kind == LS_ARG_BUFFER)
    locate_buffer(call->arena, block, arg);
  const LsArg *pair = arg->kind == LS_ARG_LIST && arg->list.len == 2 ? arg->list.items : NULL;
  if (pair && pair[0].kind == LS_ARG_STRING && pair[1].kind == LS_ARG_INT) {
    gboolean writes = g_str_equal(pair[0].string, "write");
    if (is_write)
      *is_write = writes;
    if (writes || g_str_equal(pair[0].string, "read"))
      return ls_check_region(call, block, writes, pair[1].integer);
  }
  ls_refuse(call, "schedule/buffer-index", block, NULL,
            "`%s` must be (\"read\", i), (\"write\", i) or a buffer that `%s` uses", param,
            block->block.name);
  list_regions(call, "reads", block->block.reads);
  list_regions(call, "writes", block->block.writes);
  return NULL;
}

gboolean ls_check_allocated(LsCall *call, LsSite block, const LsBuffer *buffer, LsSite *allocator) {
  *allocator = ls_site_allocator(block, buffer);
  if (allocator->stmt)
    return TRUE;
  ls_refuse(call, "schedule/not-allocated", block.stmt,
            "The input buffer is not allocated by a block", "`%s` is %s, so `%s` cannot change it",
            buffer->name,
            ls_func_has_param(block.func, buffer) ? "a parameter" : "a view of another buffer",
            call->primitive->name);
  ls_refusal_label(call, block.stmt->id, "writes `%s`", buffer->name);
  return ls_refusal_label(call, buffer->id, "not allocated here");
}

gboolean ls_check_one_writer(LsCall *call, const LsStmt *scope, const LsBuffer *buffer,
                             const LsStmt **writer) {
  LsStmts writers = ls_writers(call->arena, scope, buffer);
  *writer = writers.len ? ls_list_last(writers) : NULL;
  if (writers.len <= 1 || call->forced)
    return TRUE;
  ls_refuse(call, "schedule/several-writers", NULL,
            "The buffer is expected to be written by single block", "`%s` is written by %s",
            buffer->name, ls_quoted_names(call->arena, writers));
  LS_EACH (block, writers)
    ls_refusal_label(call, block->id, "writes `%s`", buffer->name);
  return FALSE;
}
