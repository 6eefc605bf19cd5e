#include "ir/core/stmt.h"

static LsRegions copy_regions(LsArena *arena, LsRegions regions) {
  LsRegions copy = ls_list_copy(arena, regions);
  for (int i = 0; i < copy.len; i++)
    copy.items[i].ranges = ls_list_copy(arena, regions.items[i].ranges);
  return copy;
}

static void seal_block(LsArena *arena, LsBlock *block) {
  if (block->predicate && ls_expr_is_int(block->predicate, 1))
    block->predicate = NULL;
  block->axes = ls_list_copy(arena, block->axes);
  block->reads = copy_regions(arena, block->reads);
  block->writes = copy_regions(arena, block->writes);
  block->allocations = ls_list_copy(arena, block->allocations);
  block->annotations = ls_list_copy(arena, block->annotations);
  block->matches = ls_list_copy(arena, block->matches);
  for (int i = 0; i < block->matches.len; i++) {
    LsRegion *source = &block->matches.items[i].source;
    source->ranges = ls_list_copy(arena, source->ranges);
  }
}

const LsStmt *ls_stmt_new(LsArena *arena, LsStmt fields) {
  if (!fields.id)
    fields.id = ls_id_new();
  if (fields.kind == LS_STMT_SEQ)
    fields.stmts = ls_list_copy(arena, fields.stmts);
  else if (fields.kind == LS_STMT_LOOP)
    fields.loop.annotations = ls_list_copy(arena, fields.loop.annotations);
  else if (fields.kind == LS_STMT_BLOCK)
    seal_block(arena, &fields.block);
  else if (fields.kind == LS_STMT_STORE)
    fields.store.indices = ls_list_copy(arena, fields.store.indices);
  return ls_arena_copy(arena, &fields, sizeof fields);
}

const LsStmt *ls_stmt_with_body(LsArena *arena, const LsStmt *stmt, const LsStmt *body) {
  if (stmt->body == body)
    return stmt;
  LsStmt *copy = ls_arena_copy(arena, stmt, sizeof *stmt);
  copy->body = body;
  return copy;
}

const LsStmt *ls_seq(LsArena *arena, LsStmts stmts) {
  LsStmts flat = {0};
  LS_EACH (stmt, stmts) {
    if (stmt && stmt->kind == LS_STMT_SEQ)
      ls_list_extend(arena, &flat, stmt->stmts);
    else if (stmt)
      ls_list_push(arena, &flat, stmt);
  }
  if (flat.len == 1)
    return flat.items[0];
  return ls_stmt_new(arena, (LsStmt){.kind = LS_STMT_SEQ, .stmts = flat});
}

const LsStmt *ls_serial_loop(LsArena *arena, const LsVar *var, LsRange range, const LsStmt *body) {
  LsLoop loop = {.var = var, .range = range, .kind = LS_LOOP_SERIAL};
  return ls_stmt_new(arena, (LsStmt){.kind = LS_STMT_LOOP, .loop = loop, .body = body});
}

const LsStmt *ls_block(LsArena *arena, LsBlock block, const LsStmt *body) {
  return ls_stmt_new(arena, (LsStmt){.kind = LS_STMT_BLOCK, .block = block, .body = body});
}

const LsStmt *ls_store(LsArena *arena, const LsBuffer *buffer, LsExprs indices,
                       const LsExpr *value) {
  return ls_stmt_new(arena, (LsStmt){.kind = LS_STMT_STORE, .store = {buffer, indices, value}});
}

const LsStmt *ls_if(LsArena *arena, const LsExpr *condition, const LsStmt *then,
                    const LsStmt *otherwise) {
  LsStmt fields = {.kind = LS_STMT_IF, .branch = {condition, otherwise}, .body = then};
  return ls_stmt_new(arena, fields);
}

const LsStmt *ls_let(LsArena *arena, const LsVar *var, const LsExpr *value, const LsStmt *body) {
  return ls_stmt_new(arena, (LsStmt){.kind = LS_STMT_LET, .let = {var, value}, .body = body});
}

LsStmts ls_stmt_members(LsArena *arena, const LsStmt *stmt) {
  if (stmt->kind == LS_STMT_SEQ)
    return stmt->stmts;
  return (LsStmts){ls_arena_copy(arena, &stmt, sizeof stmt), 1, 0};
}

int ls_stmt_n_children(const LsStmt *stmt) {
  if (stmt->kind == LS_STMT_SEQ)
    return stmt->stmts.len;
  if (stmt->kind == LS_STMT_BLOCK && stmt->block.init)
    return 2;
  if (stmt->kind == LS_STMT_IF && stmt->branch.otherwise)
    return 2;
  return stmt->body != NULL;
}

const LsStmt *ls_stmt_child(const LsStmt *stmt, int index) {
  if (stmt->kind == LS_STMT_SEQ)
    return stmt->stmts.items[index];
  if (stmt->kind == LS_STMT_BLOCK && stmt->block.init && index == 0)
    return stmt->block.init;
  if (stmt->kind == LS_STMT_IF && index == 1)
    return stmt->branch.otherwise;
  return stmt->body;
}

const char *ls_stmt_name(const LsStmt *stmt) {
  if (stmt->kind == LS_STMT_LOOP)
    return stmt->loop.var->name;
  return stmt->kind == LS_STMT_BLOCK ? stmt->block.name : NULL;
}

const char *ls_loop_kind_name(LsLoopKind kind) {
  static const char *const names[] = {
      [LS_LOOP_SERIAL] = "serial",         [LS_LOOP_PARALLEL] = "parallel",
      [LS_LOOP_VECTORIZED] = "vectorized", [LS_LOOP_UNROLLED] = "unroll",
      [LS_LOOP_THREAD] = "thread_binding",
  };
  return names[kind];
}

const char *ls_axis_kind_name(LsAxisKind kind) {
  static const char *const names[] = {
      [LS_AXIS_SPATIAL] = "spatial",
      [LS_AXIS_REDUCE] = "reduce",
      [LS_AXIS_SCAN] = "scan",
      [LS_AXIS_OPAQUE] = "opaque",
  };
  return names[kind];
}
