/* The statements that a function has before it is lowered, which is when it is tuned. */
#include "ir/text/object-table.h"
#include "ir/text/objects.h"

#include <string.h>

static const LsStmt *read_stmt(LsObjectTable *table, LsObject *object);

static const LsExpr *expr_field(LsObjectTable *table, const LsObject *object, const char *name) {
  return ls_object_expr(table, ls_object_field(table, object, name));
}

static LsObjects items_field(LsObjectTable *table, const LsObject *object, const char *name) {
  return ls_object_items(table, ls_object_field(table, object, name));
}

static const char *text_field(LsObjectTable *table, const LsObject *object, const char *name) {
  return ls_object_text(table, ls_object_field(table, object, name));
}

static const LsStmt *optional_stmt(LsObjectTable *table, const LsObject *object, const char *name) {
  LsObject *field = ls_object_field(table, object, name);
  return ls_object_is(field, "") ? NULL : read_stmt(table, field);
}

static const LsStmt *stmt_field(LsObjectTable *table, const LsObject *object, const char *name) {
  return read_stmt(table, ls_object_field(table, object, name));
}

static const LsVar *var_field(LsObjectTable *table, const LsObject *object, const char *name) {
  const LsExpr *var = expr_field(table, object, name);
  if (var->kind != LS_EXPR_VAR)
    ls_object_reject(table, object);
  return var;
}

static LsRange read_range(LsObjectTable *table, const LsObject *object) {
  LsRange range = {expr_field(table, object, "min"), expr_field(table, object, "extent")};
  if (!ls_type_is_integer(range.min->type) || !ls_type_is_integer(range.extent->type))
    ls_object_reject(table, object);
  return range;
}

/* Targets and the like have no bearing on a schedule, so only their kind is kept. */
static const LsExpr *read_annotation(LsObjectTable *table, LsObject *object) {
  const char *earlier = table->obstacle;
  const LsExpr *value = ls_object_expr(table, object);
  if (earlier || !table->obstacle)
    return value;
  table->obstacle = NULL;
  g_autofree char *kind = g_utf8_make_valid(ls_object_kind(object), -1);
  return ls_string(table->arena, ls_format(table->arena, "<%s>", kind));
}

static LsAnnotations read_annotations(LsObjectTable *table, const LsObject *map) {
  LsObjects items = ls_object_items(table, map);
  LsAnnotations annotations = {0};
  for (int i = 0; i + 1 < items.len; i += 2) {
    const char *key = ls_object_text(table, items.items[i]);
    if (g_str_has_prefix(key, "tirx."))
      key = ls_format(table->arena, "tir%s", strchr(key, '.'));
    ls_list_push(table->arena, &annotations,
                 (LsAnnotation){key, read_annotation(table, items.items[i + 1])});
  }
  return annotations;
}

static LsRegions read_regions(LsObjectTable *table, const LsObject *block, const char *name) {
  LsObjects items = items_field(table, block, name);
  LsRegions regions = {0};
  LS_EACH (item, items) {
    LsRegion region = {ls_object_accessed(table, item)};
    LsObjects ranges = items_field(table, item, "region");
    LS_EACH (range, ranges)
      ls_list_push(table->arena, &region.ranges, read_range(table, range));
    if (ranges.len != region.buffer->shape.len)
      ls_object_reject(table, item);
    ls_list_push(table->arena, &regions, region);
  }
  return regions;
}

static LsAxisKind axis_kind(gint64 iter_type) {
  enum {
    DATA_PARALLEL = 0,
    REDUCTION = 2,
    ORDERED = 3
  };
  if (iter_type == DATA_PARALLEL)
    return LS_AXIS_SPATIAL;
  if (iter_type == REDUCTION)
    return LS_AXIS_REDUCE;
  return iter_type == ORDERED ? LS_AXIS_SCAN : LS_AXIS_OPAQUE;
}

static const LsStmt *read_block(LsObjectTable *table, const LsObject *realize) {
  LsArena *arena = table->arena;
  const LsObject *object = ls_object_field(table, realize, "block");
  LsExprs bindings = ls_object_exprs(table, ls_object_field(table, realize, "iter_values"));
  LsObjects axes = items_field(table, object, "iter_vars");
  if (axes.len != bindings.len || items_field(table, object, "match_buffers").len > 0)
    return NULL;
  LsBlock block = {.name = text_field(table, object, "name_hint")};
  for (int i = 0; i < axes.len; i++)
    ls_list_push(arena, &block.axes,
                 (LsAxis){var_field(table, axes.items[i], "var"),
                          axis_kind(ls_object_number(axes.items[i], "iter_type")),
                          read_range(table, ls_object_field(table, axes.items[i], "dom")),
                          bindings.items[i]});
  LsObjects allocations = items_field(table, object, "alloc_buffers");
  LS_EACH (buffer, allocations)
    ls_list_push(arena, &block.allocations, ls_object_buffer(table, buffer));
  block.predicate = expr_field(table, realize, "predicate");
  block.reads = read_regions(table, object, "reads");
  block.writes = read_regions(table, object, "writes");
  block.annotations = read_annotations(table, ls_object_field(table, object, "annotations"));
  block.init = optional_stmt(table, object, "init");
  return ls_block(arena, block, stmt_field(table, object, "body"));
}

static const LsStmt *read_loop(LsObjectTable *table, const LsObject *object) {
  gint64 kind = ls_object_number(object, "kind");
  if (kind < LS_LOOP_SERIAL || kind > LS_LOOP_THREAD)
    return NULL;
  LsLoop loop = {var_field(table, object, "loop_var"), read_range(table, object), kind};
  if (kind == LS_LOOP_THREAD)
    loop.thread = text_field(table, ls_object_field(table, object, "thread_binding"), "thread_tag");
  loop.annotations = read_annotations(table, ls_object_field(table, object, "annotations"));
  return ls_stmt_new(
      table->arena,
      (LsStmt){.kind = LS_STMT_LOOP, .loop = loop, .body = stmt_field(table, object, "body")});
}

/* NULL if @object is none that is known. */
static const LsStmt *read_known_stmt(LsObjectTable *table, LsObject *object) {
  LsArena *arena = table->arena;
  if (ls_object_is(object, "For"))
    return read_loop(table, object);
  if (g_str_has_suffix(ls_object_kind(object), "BlockRealize"))
    return read_block(table, object);
  if (ls_object_is(object, "IfThenElse"))
    return ls_if(arena, expr_field(table, object, "condition"),
                 stmt_field(table, object, "then_case"), optional_stmt(table, object, "else_case"));
  if (ls_object_is(object, "Evaluate"))
    return ls_stmt_new(
        arena, (LsStmt){.kind = LS_STMT_EVALUATE, .value = expr_field(table, object, "value")});
  if (ls_object_is(object, "Bind"))
    return ls_let(arena, var_field(table, object, "var"), expr_field(table, object, "value"),
                  ls_seq(arena, (LsStmts){0}));
  if (ls_object_is(object, "LetStmt"))
    return ls_let(arena, var_field(table, object, "var"), expr_field(table, object, "value"),
                  stmt_field(table, object, "body"));
  if (ls_object_is(object, "BufferStore")) {
    const LsBuffer *buffer = ls_object_accessed(table, object);
    LsExprs indices = ls_object_exprs(table, ls_object_field(table, object, "indices"));
    const LsExpr *value = expr_field(table, object, "value");
    return indices.len == buffer->shape.len ? ls_store(arena, buffer, indices, value) : NULL;
  }
  LsObjects items = items_field(table, object, "seq");
  LsStmts members = {0};
  LS_EACH (item, items)
    ls_list_push(arena, &members, read_stmt(table, item));
  /* From 0.24 a let has no body, and governs the rest of its sequence. */
  for (int i = members.len - 1; i >= 0; i--) {
    if (!ls_object_is(items.items[i], "Bind") || table->obstacle)
      continue;
    const LsStmt *rest = ls_seq(arena, ls_list_slice(members, i + 1, members.len));
    members.items[i] = ls_stmt_with_body(arena, members.items[i], rest);
    members.len = i + 1;
  }
  return ls_object_is(object, "SeqStmt") ? ls_seq(arena, members) : NULL;
}

static const LsStmt *read_stmt(LsObjectTable *table, LsObject *object) {
  const LsStmt *stmt = NULL;
  if (ls_object_enter(table)) {
    stmt = read_known_stmt(table, object);
    ls_object_leave(table);
  }
  if (!stmt)
    ls_object_reject(table, object);
  return stmt ? stmt : ls_seq(table->arena, (LsStmts){0});
}

static const LsFunc *read_func(LsObjectTable *table, const char *name, const LsObject *object) {
  LsArena *arena = table->arena;
  LsFunc func = {.name = name};
  LsObjects params = items_field(table, object, "params");
  LsObjects buffers = items_field(table, object, "buffer_map");
  LS_EACH (param, params) {
    int position = ls_list_find(buffers, param);
    LsObject *buffer =
        position >= 0 && position + 1 < buffers.len ? buffers.items[position + 1] : NULL;
    const LsVar *var = ls_object_expr(table, param);
    if (ls_object_is_typed_buffer(table, param)) {
      buffer = param;
      var = ls_var(arena, ls_format(arena, "%s_handle", var->name), LS_HANDLE);
    }
    ls_list_push(arena, &func.params,
                 (LsParam){var, buffer ? ls_object_buffer(table, buffer) : NULL});
    if (ls_list_last(func.params).var->kind != LS_EXPR_VAR)
      ls_object_reject(table, param);
  }
  const LsObject *attrs =
      ls_object_field(table, ls_object_field(table, object, "attrs"), "__dict__");
  func.attrs = ls_annotations_with(arena, read_annotations(table, attrs), "global_symbol", NULL);
  func.attrs = ls_annotations_with(arena, func.attrs, "s_tir", NULL);
  func.root = stmt_field(table, object, "body");
  if (func.root->kind != LS_STMT_BLOCK || func.root->block.axes.len > 0)
    func.root = ls_block(arena, (LsBlock){.name = "root"}, func.root);
  return ls_func_new(arena, func);
}

const LsModule *ls_module_from_json(LsArena *arena, const char *text, const char **obstacle) {
  LsObjectTable table;
  const LsObject *root = ls_object_table_open(&table, arena, text);
  LsObjects entries = items_field(&table, root, "functions");
  LsModule module = {.dialect = strstr(text, "\"tirx.") ? LS_DIALECT_TIRX : LS_DIALECT_TIR};
  for (int i = 0; i + 1 < entries.len; i += 2) {
    const char *name = text_field(&table, entries.items[i], "name_hint");
    if (ls_module_find(&module, name))
      ls_object_reject(&table, entries.items[i]);
    ls_list_push(arena, &module.funcs, read_func(&table, name, entries.items[i + 1]));
  }
  if (module.funcs.len == 0)
    ls_object_reject(&table, root);
  ls_object_table_close(&table);
  *obstacle = table.obstacle;
  return table.obstacle ? NULL : ls_module_new(arena, module);
}
