#include "ir/fusion/operator.h"

#include "ir/core/rewrite.h"
#include "ir/core/walk.h"
#include "ir/fusion/classify.h"

/* A buffer of the function, and the operators so far that use it. */
typedef struct {
  const LsBuffer *buffer;
  LsOperator *writer;  /* the last */
  LsOperators readers; /* since then */
} Storage;

typedef struct {
  LsArena *arena;
  GHashTable *storages; /* by data variable, which views of a buffer share */
  GHashTable *names;
  LsBuffers buffers;
  LsOperator *op; /* the one being read */
} Reader;

static void note_use(Reader *self, LsBuffers *buffers, const LsVar *data) {
  const Storage *storage = g_hash_table_lookup(self->storages, data);
  if (storage && !ls_list_has(*buffers, storage->buffer))
    ls_list_push(self->arena, buffers, storage->buffer);
}

/* Anything may be done through an address or a view. */
static void note_escape(Reader *self, const LsVar *data) {
  note_use(self, &self->op->reads, data);
  note_use(self, &self->op->writes, data);
}

static gboolean note_expr(const LsExpr *e, void *data) {
  Reader *self = data;
  if (e->kind == LS_EXPR_LOAD)
    note_use(self, &self->op->reads, e->buffer->data);
  else if (e->kind == LS_EXPR_VAR)
    note_escape(self, e);
  else if (ls_expr_is_call(e, "address_of") && e->args.len == 1 && e->a->kind == LS_EXPR_LOAD)
    note_escape(self, e->a->buffer->data);
  return TRUE;
}

static gboolean note_stmt(const LsStmt *stmt, void *data) {
  Reader *self = data;
  if (stmt->kind == LS_STMT_STORE)
    note_use(self, &self->op->writes, stmt->store.buffer->data);
  if (stmt->kind == LS_STMT_BLOCK)
    LS_EACH (match, stmt->block.matches)
      note_escape(self, match.source.buffer->data);
  if (stmt->kind == LS_STMT_OPAQUE)
    LS_EACH (buffer, self->buffers)
      note_escape(self, buffer->data);
  ls_stmt_walk_own_exprs(stmt, note_expr, self);
  return TRUE;
}

static void name_operator(Reader *self) {
  LsArena *arena = self->arena;
  LsOperator *op = self->op;
  LsStmts blocks = ls_stmt_outer_blocks(arena, op->nest);
  op->id = blocks.len > 0 ? blocks.items[0]->id : op->nest->id;
  op->given_name = blocks.len > 0       ? blocks.items[0]->block.name
                   : op->writes.len > 0 ? op->writes.items[0]->name
                                        : "statement";
  op->name = op->given_name;
  for (int n = 1; g_hash_table_contains(self->names, op->name); n++)
    op->name = ls_format(arena, "%s_%d", op->given_name, n);
  g_hash_table_add(self->names, (void *)op->name);
  if (op->name == op->given_name || blocks.len == 0)
    return;
  LsStmt fields = *blocks.items[0];
  fields.block.name = op->name;
  op->nest = ls_stmt_replace(arena, op->nest, fields.id, ls_stmt_new(arena, fields));
}

/* A block that hands on the address of a buffer may still declare that it only reads it. */
static void trust_declared_reads(LsArena *arena, LsOperator *op) {
  if (op->nest->kind != LS_STMT_BLOCK || op->nest->body->kind != LS_STMT_EVALUATE)
    return;
  const LsBlock *block = &op->nest->block;
  LsBuffers writes = op->writes;
  op->writes = (LsBuffers){0};
  LS_EACH (buffer, writes)
    if (ls_regions_find(block->writes, buffer) || !ls_regions_find(block->reads, buffer))
      ls_list_push(arena, &op->writes, buffer);
}

static void drop_own_outputs(LsArena *arena, LsOperator *op) {
  LsBuffers reads = op->reads;
  op->reads = (LsBuffers){0};
  LS_EACH (buffer, reads)
    if (!ls_list_has(op->writes, buffer))
      ls_list_push(arena, &op->reads, buffer);
}

static void add_predecessor(LsArena *arena, LsOperator *op, const LsOperator *earlier) {
  if (earlier && earlier != op && !ls_list_has(op->predecessors, earlier))
    ls_list_push(arena, &op->predecessors, earlier);
}

/* Fusion moves and drops stores, which is sound only for a buffer that is written once, and before
 * it is read. */
static void link_operator(Reader *self) {
  LsArena *arena = self->arena;
  LsOperator *op = self->op;
  LS_EACH (buffer, op->reads) {
    Storage *storage = g_hash_table_lookup(self->storages, buffer->data);
    add_predecessor(arena, op, storage->writer);
    if (storage->writer && !ls_list_has(storage->writer->consumers, op))
      ls_list_push(arena, &storage->writer->consumers, op);
    ls_list_push(arena, &storage->readers, op);
  }
  LS_EACH (buffer, op->writes) {
    Storage *storage = g_hash_table_lookup(self->storages, buffer->data);
    add_predecessor(arena, op, storage->writer);
    LS_EACH (reader, storage->readers)
      add_predecessor(arena, op, reader);
    if (op->block && (storage->writer || storage->readers.len > 0))
      ls_operator_make_opaque(arena, op, ls_format(arena, "overwrites `%s`", buffer->name));
    if (storage->writer && storage->writer->block)
      ls_operator_make_opaque(
          arena, storage->writer,
          ls_format(arena, "writes `%s`, which `%s` writes too", buffer->name, op->name));
    *storage = (Storage){buffer, op};
  }
}

/* FALSE if two buffers share their memory. */
static gboolean add_storages(Reader *self, const LsFunc *func) {
  self->buffers = func->root->block.allocations;
  LS_EACH (param, func->params)
    if (param.buffer)
      ls_list_push(self->arena, &self->buffers, param.buffer);
  gboolean are_apart = func->root->block.matches.len == 0;
  LS_EACH (buffer, self->buffers) {
    Storage *storage = ls_new(self->arena, Storage);
    storage->buffer = buffer;
    are_apart &= g_hash_table_insert(self->storages, (void *)buffer->data, storage);
  }
  return are_apart;
}

LsOperatorList ls_operators_of(LsArena *arena, const LsFunc *func) {
  g_autoptr(GHashTable) storages = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  Reader self = {arena, storages, names};
  gboolean are_apart = add_storages(&self, func);
  LsStmts nests = ls_stmt_members(arena, func->root->body), renamed = {0};
  if (!are_apart && nests.len > 0)
    nests = ls_list_copy(arena, LS_LIST_OF(LsStmts, func->root->body));

  LsOperatorList list = {0};
  LS_EACH (nest, nests) {
    self.op = ls_new(arena, LsOperator);
    *self.op = (LsOperator){.index = list.operators.len, .nest = nest};
    ls_stmt_walk(nest, note_stmt, &self);
    trust_declared_reads(arena, self.op);
    name_operator(&self);
    if (are_apart)
      ls_operator_classify(arena, self.op);
    else
      ls_operator_make_opaque(arena, self.op, "is in a function whose buffers share memory");
    if (self.op->block)
      drop_own_outputs(arena, self.op);
    LS_EACH (buffer, self.op->writes)
      self.op->writes_result |= ls_func_has_param(func, buffer);
    link_operator(&self);
    ls_list_push(arena, &list.operators, self.op);
    ls_list_push(arena, &renamed, self.op->nest);
  }
  list.func =
      ls_func_with_root(arena, func, ls_stmt_with_body(arena, func->root, ls_seq(arena, renamed)));
  return list;
}

gboolean ls_operator_is_output(const LsOperator *op, LsOperators kernel) {
  LS_EACH (consumer, op->consumers)
    if (!ls_list_has(kernel, consumer))
      return TRUE;
  return op->writes_result || !op->block || op->consumers.len == 0;
}

LsStrings ls_operator_names(LsArena *arena, LsOperators operators) {
  LsStrings names = {0};
  LS_EACH (op, operators)
    ls_list_push(arena, &names, op->name);
  return names;
}

const char *ls_operator_kind_name(LsOperatorKind kind) {
  static const char *const names[] = {
      [LS_OPERATOR_ELEMENTWISE] = "elementwise", [LS_OPERATOR_BROADCAST] = "broadcast",
      [LS_OPERATOR_TRANSPOSE] = "transpose",     [LS_OPERATOR_REINDEX] = "reindex",
      [LS_OPERATOR_REDUCTION] = "reduction",     [LS_OPERATOR_CONTRACTION] = "contraction",
      [LS_OPERATOR_OPAQUE] = "opaque",
  };
  return names[kind];
}

int ls_axes_find(LsAxes axes, const LsExpr *e) {
  for (int i = 0; i < axes.len; i++)
    if (axes.items[i].var == e)
      return i;
  return -1;
}
