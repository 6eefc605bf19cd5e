/* Annotations: notes on a loop or block for later passes. storage_align is one of them. */
#include "ir/schedule/checks.h"

static LsAnnotations annotations_of(const LsStmt *stmt) {
  return stmt->kind == LS_STMT_LOOP ? stmt->loop.annotations : stmt->block.annotations;
}

/* Commits; a @value of NULL removes the key. */
static gboolean set_annotation(LsCall *call, LsSite site, const char *key, const LsExpr *value) {
  LsAnnotations annotations =
      ls_annotations_with(call->arena, annotations_of(site.stmt), key, value);
  LsStmt fields = *site.stmt;
  if (fields.kind == LS_STMT_LOOP)
    fields.loop.annotations = annotations;
  else
    fields.block.annotations = annotations;
  ls_call_replace(call, site, ls_stmt_new(call->arena, fields));
  return TRUE;
}

static const LsExpr *integer(LsArena *arena, gint64 value) {
  return ls_int(arena, ls_type_wrap(LS_INT32, value) == value ? LS_INT32 : LS_INT64, value);
}

/* NULL if an annotation cannot hold @arg. */
static const LsExpr *annotation_value(LsArena *arena, LsArg arg) {
  if (arg.kind == LS_ARG_BOOL)
    return ls_bool(arena, arg.integer != 0);
  if (arg.kind == LS_ARG_INT)
    return integer(arena, arg.integer);
  if (arg.kind == LS_ARG_FLOAT)
    return ls_float(arena, LS_FLOAT32, arg.real);
  if (arg.kind == LS_ARG_STRING)
    return ls_string(arena, arg.string);
  if (arg.kind != LS_ARG_LIST && arg.kind != LS_ARG_DICT)
    return arg.kind == LS_ARG_EXPR ? arg.expr : NULL;
  LsExprs items = {0};
  LS_EACH (item, arg.list) {
    ls_list_push(arena, &items, annotation_value(arena, item));
    if (!ls_list_last(items))
      return NULL;
  }
  return ls_expr_new(arena, arg.kind == LS_ARG_LIST ? LS_EXPR_LIST : LS_EXPR_DICT, LS_VOID, items);
}

static gboolean annotate(LsCall *call) {
  LsSite site = ls_arg_site(call, "block_or_loop");
  const char *key = ls_arg_string(call, "ann_key");
  ls_call_title(call, "annotate %s with %s", ls_stmt_name(site.stmt), key);
  const LsExpr *value = annotation_value(call->arena, *ls_arg(call, "ann_val"));
  if (!value)
    return ls_refuse(
        call, "schedule/bad-argument", NULL,
        "Only strings, integers, floats, ExprRVs and Arrays are supported for now",
        "`ann_val` must be a number, a string, an expression, or a list or dict of them");
  const LsExpr *old = ls_annotations_get(annotations_of(site.stmt), key);
  if (!old)
    return set_annotation(call, site, key, value);
  if (!ls_expr_equal(old, value)) {
    LsDiag *warning = ls_call_warn(call, "schedule/annotation-kept",
                                   "`%s` already has `%s`, and TVM keeps the earlier value",
                                   ls_stmt_name(site.stmt), key);
    ls_diag_label(call->arena, warning, site.stmt->id, "already annotated");
  }
  return TRUE;
}

const LsPrimitive ls_primitive_annotate = {
    .name = "annotate",
    .trace_kind = "Annotate",
    .summary = "Attach a key and a value to a block or loop",
    .apply = annotate,
    .params = {{"block_or_loop", LS_PARAM_BLOCK_OR_LOOP},
               {"ann_key", LS_PARAM_STRING},
               {"ann_val", LS_PARAM_ANY}},
};

static gboolean unannotate(LsCall *call) {
  LsSite site = ls_arg_site(call, "block_or_loop");
  const char *key = ls_arg_string(call, "ann_key");
  ls_call_title(call, "remove %s from %s", key, ls_stmt_name(site.stmt));
  if (!ls_annotations_get(annotations_of(site.stmt), key))
    return ls_refuse(call, "schedule/no-annotation", site.stmt, "Cannot find annotation key",
                     "`%s` has no annotation `%s`", ls_stmt_name(site.stmt), key);
  return set_annotation(call, site, key, NULL);
}

const LsPrimitive ls_primitive_unannotate = {
    .name = "unannotate",
    .trace_kind = "Unannotate",
    .summary = "Remove an annotation from a block or loop",
    .apply = unannotate,
    .params = {{"block_or_loop", LS_PARAM_BLOCK_OR_LOOP}, {"ann_key", LS_PARAM_STRING}},
};

/* @entries with [buffer index, axis, factor, offset] in place of the one for that buffer's axis. */
static const LsExpr *with_alignment(LsArena *arena, const LsExpr *entries, LsExprs fields) {
  const LsExpr *entry = ls_expr_new(arena, LS_EXPR_LIST, LS_VOID, fields);
  LsExprs list = entries ? ls_list_copy(arena, entries->args) : (LsExprs){0};
  int position = 0;
  while (position < list.len && !(list.items[position]->args.len == fields.len &&
                                  ls_expr_equal(list.items[position]->a, entry->a) &&
                                  ls_expr_equal(list.items[position]->b, entry->b)))
    position++;
  if (position < list.len)
    list.items[position] = entry;
  else
    ls_list_push(arena, &list, entry);
  return ls_expr_new(arena, LS_EXPR_LIST, LS_VOID, list);
}

static gboolean storage_align(LsCall *call) {
  static const char key[] = "buffer_dim_align";
  LsArena *arena = call->arena;
  LsSite site = ls_arg_site(call, "block");
  gint64 index = ls_arg_int(call, "buffer_index");
  gint64 axis = ls_arg_int(call, "axis");
  gint64 factor = ls_arg_int(call, "factor");
  const LsRegion *region = ls_check_region(call, site.stmt, TRUE, index);
  if (!region)
    return FALSE;
  const LsBuffer *buffer = region->buffer;
  ls_call_title(call, "align axis %" G_GINT64_FORMAT " of %s", axis, buffer->name);
  if (factor < 1)
    return ls_refuse(call, "schedule/bad-argument", NULL,
                     "The input `factor` of storage_align is expected to be a positive number",
                     "`factor` must be positive");
  int rank = buffer->shape.len;
  if (axis < -rank || axis >= rank)
    return ls_refuse(call, "schedule/axis-range", site.stmt, "`axis` is out of the expected range",
                     "`%s` has %d dimensions, so `axis` must be between %d and %d", buffer->name,
                     rank, -rank, rank - 1);
  LsSite allocator;
  if (!ls_check_allocated(call, site, buffer, &allocator))
    return FALSE;
  LsExprs fields =
      LS_LIST_OF(LsExprs, integer(arena, index), integer(arena, axis < 0 ? axis + rank : axis),
                 integer(arena, factor), integer(arena, ls_arg_int(call, "offset") % factor));
  const LsExpr *entries = ls_annotations_get(site.stmt->block.annotations, key);
  return set_annotation(call, site, key, with_alignment(arena, entries, fields));
}

const LsPrimitive ls_primitive_storage_align = {
    .name = "storage_align",
    .trace_kind = "StorageAlign",
    .summary = "Pad a buffer's stride, for example against bank conflicts",
    .apply = storage_align,
    .params = {{"block", LS_PARAM_BLOCK},
               {"buffer_index", LS_PARAM_INT},
               {"axis", LS_PARAM_INT},
               {"factor", LS_PARAM_INT},
               {"offset", LS_PARAM_INT}},
};
