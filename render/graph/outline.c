#include "render/graph/outline.h"

#include "ir/core/walk.h"
#include "ir/text/print.h"

typedef struct {
  LsArena *arena;
  GHashTable *owners; /* a data variable -> the first buffer that stood for its storage */
  GHashTable *views;  /* a matched buffer -> the buffer that it shows */
  LsOutlines *leaves;
} Builder;

static const LsBuffer *storage_of(Builder *builder, const LsBuffer *buffer) {
  const LsBuffer *source = g_hash_table_lookup(builder->views, buffer);
  if (source)
    return source;
  if (!g_hash_table_contains(builder->owners, buffer->data))
    g_hash_table_insert(builder->owners, (void *)buffer->data, (void *)buffer);
  return g_hash_table_lookup(builder->owners, buffer->data);
}

/* A region of a view keeps no ranges, since they are not its storage's. */
static void add_region(Builder *builder, LsRegions *regions, LsRegion region) {
  const LsBuffer *storage = storage_of(builder, region.buffer);
  if (storage != region.buffer)
    region = (LsRegion){.buffer = storage};
  if (!ls_regions_find(*regions, storage))
    ls_list_push(builder->arena, regions, region);
}

static void add_accesses_of_body(Builder *builder, LsOutline *leaf) {
  LsArena *arena = builder->arena;
  LsExprs loads = ls_stmt_collect_exprs(arena, leaf->stmt, LS_EXPR_LOAD);
  LS_EACH (load, loads)
    add_region(builder, &leaf->reads, ls_region_point(arena, load->buffer, load->args));
  LsStmts stores = ls_stmt_collect(arena, leaf->stmt, LS_STMT_STORE);
  LS_EACH (stmt, stores)
    add_region(builder, &leaf->writes,
               ls_region_point(arena, stmt->store.buffer, stmt->store.indices));
}

/* A call may do anything with the storage whose address it gets; it is drawn as writing it. */
static void add_accesses_of_call(Builder *builder, LsOutline *leaf) {
  LsExprs vars = ls_stmt_collect_exprs(builder->arena, leaf->stmt, LS_EXPR_VAR);
  LS_EACH (var, vars) {
    const LsBuffer *buffer = g_hash_table_lookup(builder->owners, var);
    if (buffer)
      add_region(builder, &leaf->writes, (LsRegion){.buffer = buffer});
  }
}

static void fill_leaf(Builder *builder, LsOutline *leaf) {
  const LsStmt *stmt = leaf->stmt;
  if (stmt->kind == LS_STMT_BLOCK) {
    LS_EACH (region, stmt->block.reads)
      add_region(builder, &leaf->reads, region);
    LS_EACH (region, stmt->block.writes)
      add_region(builder, &leaf->writes, region);
  }
  if (leaf->reads.len + leaf->writes.len == 0)
    add_accesses_of_body(builder, leaf);
  if (stmt->kind == LS_STMT_EVALUATE)
    add_accesses_of_call(builder, leaf);
  leaf->is_leaf = TRUE;
  ls_list_push(builder->arena, builder->leaves, leaf);
}

static gboolean computes(LsArena *arena, const LsStmt *stmt) {
  if (stmt->kind == LS_STMT_BLOCK)
    return ls_stmt_outer_blocks(arena, stmt->body).len == 0;
  return stmt->kind == LS_STMT_STORE ||
         (stmt->kind == LS_STMT_EVALUATE && stmt->value->kind == LS_EXPR_CALL);
}

static void add_stmt(Builder *builder, LsOutline *parent, const LsStmt *stmt);

static void add_children(Builder *builder, LsOutline *parent, const LsStmt *stmt) {
  if (stmt->kind == LS_STMT_ALLOCATE || stmt->kind == LS_STMT_DECLARE)
    storage_of(builder, stmt->buffer);
  if (stmt->kind == LS_STMT_BLOCK)
    LS_EACH (match, stmt->block.matches)
      g_hash_table_insert(builder->views, (void *)match.buffer,
                          (void *)storage_of(builder, match.source.buffer));
  for (int i = 0; i < ls_stmt_n_children(stmt); i++)
    add_stmt(builder, parent, ls_stmt_child(stmt, i));
}

static void add_stmt(Builder *builder, LsOutline *parent, const LsStmt *stmt) {
  gboolean is_leaf = computes(builder->arena, stmt);
  if (!is_leaf && stmt->kind != LS_STMT_LOOP && stmt->kind != LS_STMT_BLOCK) {
    add_children(builder, parent, stmt);
    return;
  }
  LsOutline *item = ls_new(builder->arena, LsOutline);
  *item = (LsOutline){.stmt = stmt, .parent = parent, .depth = parent->depth + 1};
  ls_list_push(builder->arena, &parent->children, item);
  if (is_leaf)
    fill_leaf(builder, item);
  else
    add_children(builder, item, stmt);
}

const LsOutline *ls_outline_new(LsArena *arena, const LsFunc *func, LsOutlines *leaves) {
  g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) views = g_hash_table_new(NULL, NULL);
  Builder builder = {arena, owners, views, leaves};
  LS_EACH (param, func->params)
    if (param.buffer)
      storage_of(&builder, param.buffer);
  LsOutline *root = ls_new(arena, LsOutline);
  root->stmt = func->root;
  add_children(&builder, root, func->root);
  return root;
}

static const char *title_of(LsArena *arena, const LsStmt *stmt) {
  if (stmt->kind == LS_STMT_STORE)
    return ls_format(arena, "%s[…] =", stmt->store.buffer->name);
  return stmt->kind == LS_STMT_EVALUATE ? stmt->value->name : ls_stmt_name(stmt);
}

static const char *describe_loop(LsArena *arena, const LsLoop *loop) {
  const char *extent = ls_print_expr(arena, loop->range.extent);
  if (loop->kind == LS_LOOP_SERIAL)
    return ls_format(arena, "×%s", extent);
  const char *kind = loop->thread ? loop->thread : ls_loop_kind_name(loop->kind);
  return ls_format(arena, "×%s %s", extent, kind);
}

static const char *describe_block(const LsBlock *block) {
  LS_EACH (axis, block->axes)
    if (axis.kind == LS_AXIS_REDUCE)
      return "reduction";
  return NULL;
}

LsPictureNode ls_outline_node(LsArena *arena, const LsOutline *item) {
  const LsStmt *stmt = item->stmt;
  LsPictureNode node = {.id = stmt->id, .title = title_of(arena, stmt)};
  if (stmt->kind == LS_STMT_BLOCK)
    node.aside = describe_block(&stmt->block);
  if (stmt->kind == LS_STMT_LOOP) {
    /* Many loops share a name, so the key adds that of what they lead to. */
    const LsOutline *last = item;
    while (last->children.len > 0)
      last = ls_list_last(last->children);
    node.key = ls_format(arena, "%s %s", node.title, title_of(arena, last->stmt));
    node.shape = LS_SHAPE_LOOP;
    node.aside = describe_loop(arena, &stmt->loop);
  }
  return node;
}

LsPictureNode ls_outline_buffer_node(LsArena *arena, const LsFunc *func, const LsBuffer *buffer) {
  LsPictureNode node = {
      .id = buffer->id,
      .shape = ls_func_has_param(func, buffer) ? LS_SHAPE_PORT : LS_SHAPE_DATA,
      .title = buffer->name,
      .aside = g_str_equal(buffer->scope, "global") ? NULL : buffer->scope,
  };
  ls_list_push(arena, &node.details, ls_print_buffer_type(arena, buffer));
  return node;
}
