/* Every register is written by one instruction, which is placed in the outermost scope that has
 * its operands. That hoists index arithmetic out of inner loops, and equal instructions are shared
 * for free. Loads, and divisions that could trap, stay where they are. */
#include "ir/exec/bytecode.h"

#include "ir/core/fold.h"

#include <string.h>

/* The body of a loop or an arm of a branch, still being written. */
typedef struct {
  LS_LIST(LsVmInstruction) code;
  int work;       /* its instructions, but for those in inner loops */
  double repeats; /* how often it is sure to run */
} Scope;

typedef struct {
  int depth; /* of the scope that sets it */
  gboolean is_constant, from_data;
} Register;

typedef struct {
  LsArena *arena;
  const LsPlain *plain;
  const LsRunOptions *options;
  LsBytecode *bytecode;
  LS_LIST(Scope) scopes;
  LS_LIST(Register) registers;
  GHashTable *vars;      /* LsVar -> register */
  GHashTable *computed;  /* LsVmInstruction, with `to` unset -> register */
  GHashTable *constants; /* bits -> register */
  const LsStmt *stmt, *block;
  LsStmts loops;
  LsRegisters loop_vars;
} Compiler;

static int compile_expr(Compiler *self, const LsExpr *e);
static void compile_stmt(Compiler *self, const LsStmt *stmt);

static int depth(const Compiler *self) {
  return self->scopes.len - 1;
}

static int new_register(Compiler *self, Register facts) {
  ls_list_push(self->arena, &self->registers, facts);
  ls_list_push(self->arena, &self->bytecode->registers, (LsValue){0});
  return self->registers.len - 1;
}

/* Register 0 holds 0, so an operand that is left unset is harmless. */
static int constant(Compiler *self, LsValue value) {
  void *known;
  if (g_hash_table_lookup_extended(self->constants, &value.integer, NULL, &known))
    return GPOINTER_TO_INT(known);
  int result = new_register(self, (Register){.is_constant = TRUE});
  self->bytecode->registers.items[result] = value;
  g_hash_table_insert(self->constants, ls_arena_copy(self->arena, &value, sizeof value),
                      GINT_TO_POINTER(result));
  return result;
}

static int integer(Compiler *self, gint64 value) {
  return constant(self, (LsValue){.integer = value});
}

static void emit_at(Compiler *self, int at, LsVmInstruction instruction) {
  ls_list_push(self->arena, &self->scopes.items[at].code, instruction);
  self->scopes.items[at].work++;
  self->bytecode->least_work += self->scopes.items[at].repeats;
}

static void emit(Compiler *self, LsVmInstruction instruction) {
  emit_at(self, depth(self), instruction);
}

static guint hash_instruction(const void *key) {
  const LsVmInstruction *instruction = key;
  return ((instruction->op * 31U + instruction->a) * 8191 + instruction->b) * 8191 + instruction->c;
}

static gboolean same_instruction(const void *a, const void *b) {
  return memcmp(a, b, sizeof(LsVmInstruction)) == 0;
}

static Register join(const Compiler *self, Register facts, int operand) {
  Register other = self->registers.items[operand];
  return (Register){MAX(facts.depth, other.depth), FALSE, facts.from_data || other.from_data};
}

/* The register of an instruction that has no effect and cannot trap. */
static int compute(Compiler *self, LsVmInstruction instruction) {
  int known = GPOINTER_TO_INT(g_hash_table_lookup(self->computed, &instruction));
  if (known)
    return known;
  Register facts = join(self, join(self, (Register){0}, instruction.a), instruction.b);
  if (instruction.op == LS_OP_INDEX)
    facts = join(self, join(self, facts, instruction.c), instruction.d);
  void *key = ls_arena_copy(self->arena, &instruction, sizeof instruction);
  instruction.to = new_register(self, facts);
  emit_at(self, facts.depth, instruction);
  g_hash_table_insert(self->computed, key, GINT_TO_POINTER(instruction.to));
  return instruction.to;
}

static void open_scope(Compiler *self, double times) {
  double repeats = times * ls_list_last(self->scopes).repeats;
  ls_list_push(self->arena, &self->scopes, (Scope){.repeats = repeats});
}

static Scope close_scope(Compiler *self) {
  return self->scopes.items[--self->scopes.len];
}

static void append(Compiler *self, Scope scope) {
  ls_list_extend(self->arena, &ls_list_last(self->scopes).code, scope.code);
}

static void emit_branch(Compiler *self, int condition, Scope then, Scope otherwise) {
  gboolean has_else = otherwise.code.len > 0;
  emit(self, (LsVmInstruction){LS_OP_JUMP_UNLESS, .a = condition, .c = then.code.len + has_else});
  append(self, then);
  if (has_else)
    emit(self, (LsVmInstruction){LS_OP_JUMP, .c = otherwise.code.len});
  append(self, otherwise);
  ls_list_last(self->scopes).work += MAX(then.work, otherwise.work);
}

static void require(Compiler *self, int condition, const char *message) {
  emit(self, (LsVmInstruction){LS_OP_REQUIRE, .a = condition, .c = self->bytecode->troubles.len});
  ls_list_push(self->arena, &self->bytecode->troubles,
               (LsTrouble){LS_EXEC_ERROR_FAULT, message, self->stmt});
}

static void bind(Compiler *self, const LsVar *var, int value) {
  g_hash_table_insert(self->vars, (void *)var, GINT_TO_POINTER(value));
}

/* ---- Expressions ---- */

static int compile_var(Compiler *self, const LsVar *var) {
  void *value = NULL;
  if (!g_hash_table_lookup_extended(self->vars, var, NULL, &value) ||
      self->registers.items[GPOINTER_TO_INT(value)].depth > depth(self)) {
    LsTrouble trouble = {LS_EXEC_ERROR_UNSUPPORTED,
                         ls_format(self->arena, "`%s` has no value", var->name), self->stmt};
    self->bytecode->trouble = ls_arena_copy(self->arena, &trouble, sizeof trouble);
    return 0;
  }
  return GPOINTER_TO_INT(value);
}

static int find_storage(const Compiler *self, const LsBuffer *buffer) {
  int storage = self->bytecode->storages.len - 1;
  while (self->bytecode->storages.items[storage].buffer != buffer)
    storage--;
  return storage;
}

/* Axes go in the order in which their indices become known, so that the most can be hoisted. */
static int compile_position(Compiler *self, const LsStorageCode *storage, LsRegisters indices) {
  int position = storage->offset;
  for (int at = 0; at <= depth(self); at++) {
    for (int i = 0; i < indices.len; i++) {
      if (self->registers.items[indices.items[i]].depth == at)
        position =
            compute(self, (LsVmInstruction){LS_OP_INDEX, .a = position, .b = indices.items[i],
                                            .c = storage->extents.items[i],
                                            .d = storage->strides.items[i]});
    }
  }
  return position;
}

/* Completes @access, a load or store, and emits it. */
static void compile_access(Compiler *self, LsVmInstruction access, const LsBuffer *buffer,
                           LsExprs indices) {
  LsSiteCode code = {
      .site = {.stmt = self->stmt,
               .block = self->block,
               .loops = ls_list_copy(self->arena, self->loops),
               .buffer = buffer,
               .is_write = access.op == LS_OP_STORE},
      .storage = find_storage(self, buffer),
      .loop_vars = ls_list_copy(self->arena, self->loop_vars),
      .n_thread_axes = ls_plain_thread_axes(self->plain, buffer),
  };
  LS_EACH (index, indices)
    ls_list_push(self->arena, &code.indices, compile_expr(self, index));
  access.a = compile_position(self, &self->bytecode->storages.items[code.storage], code.indices);
  code.site.is_indirect = self->registers.items[access.a].from_data;
  code.site.index = access.c = self->bytecode->sites.len;
  ls_list_push(self->arena, &self->bytecode->sites, code);
  emit(self, access);
}

static Scope compile_arm(Compiler *self, const LsExpr *e, int result) {
  open_scope(self, 0);
  int value = compile_expr(self, e);
  self->registers.items[result].from_data |= self->registers.items[value].from_data;
  emit(self, (LsVmInstruction){LS_OP_MOVE, result, .a = value});
  return close_scope(self);
}

static int compile_choice(Compiler *self, const LsExpr *condition, const LsExpr *then,
                          const LsExpr *otherwise) {
  int holds = compile_expr(self, condition);
  int result = new_register(self, join(self, (Register){.depth = depth(self)}, holds));
  Scope first = compile_arm(self, then, result);
  emit_branch(self, holds, first, compile_arm(self, otherwise, result));
  return result;
}

static int operation_number(Compiler *self, const LsExpr *e) {
  const LsFunction *function = e->kind == LS_EXPR_CALL ? ls_function_find(e) : NULL;
  for (int i = 0; i < self->bytecode->operations.len; i++) {
    LsOperation known = self->bytecode->operations.items[i];
    if (known.expr->kind == e->kind && known.function == function &&
        ls_type_equal(known.expr->type, e->type) &&
        (!e->a || ls_type_equal(known.expr->a->type, e->a->type)))
      return i;
  }
  ls_list_push(self->arena, &self->bytecode->operations, (LsOperation){e, function});
  return self->bytecode->operations.len - 1;
}

static int checked_divisor(Compiler *self, int divisor) {
  if (self->registers.items[divisor].is_constant && divisor != 0)
    return divisor;
  require(self, divisor, "an integer is divided by zero");
  int checked = new_register(self, join(self, (Register){.depth = depth(self)}, divisor));
  emit(self, (LsVmInstruction){LS_OP_MOVE, checked, .a = divisor});
  return checked;
}

static int compile_operation(Compiler *self, const LsExpr *e) {
  int a = e->a ? compile_expr(self, e->a) : 0;
  int b = e->b ? compile_expr(self, e->b) : 0;
  gboolean is_real = ls_type_is_float(e->a ? e->a->type : e->type);
  gboolean unrounded = self->options->unrounded;
  if (e->kind >= LS_EXPR_ADD && e->kind <= LS_EXPR_MUL) {
    int which = e->kind - LS_EXPR_ADD;
    if (e->type.kind == LS_TYPE_INT)
      return compute(self,
                     (LsVmInstruction){LS_OP_ADD + which, .a = a, .b = b, .c = 64 - e->type.bits});
    if (is_real && (unrounded || e->type.bits >= 32))
      return compute(self, (LsVmInstruction){LS_OP_ADD_REAL + which, .a = a, .b = b,
                                             .c = !unrounded && e->type.bits == 32});
  }
  if (e->kind == LS_EXPR_NOT || (e->kind == LS_EXPR_EQ && !is_real))
    return compute(self, (LsVmInstruction){LS_OP_EQUAL, .a = a, .b = b});
  if (e->kind >= LS_EXPR_DIV && e->kind <= LS_EXPR_FLOORMOD && !is_real)
    b = checked_divisor(self, b);
  return compute(self,
                 (LsVmInstruction){LS_OP_GENERAL, .a = a, .b = b, .c = operation_number(self, e)});
}

static gboolean may_trap(const LsExpr *e) {
  if (e->kind == LS_EXPR_LOAD ||
      (e->kind >= LS_EXPR_DIV && e->kind <= LS_EXPR_FLOORMOD && e->b->kind != LS_EXPR_INT))
    return TRUE;
  LS_EACH (arg, e->args)
    if (may_trap(arg))
      return TRUE;
  return FALSE;
}

static int compile_expr(Compiler *self, const LsExpr *e) {
  switch (e->kind) {
  case LS_EXPR_INT:
    return integer(self, e->value);
  case LS_EXPR_FLOAT:
    return constant(
        self, (LsValue){.real = self->options->unrounded ? e->real : ls_round(e->type, e->real)});
  case LS_EXPR_VAR:
    return compile_var(self, e);
  case LS_EXPR_LOAD: {
    int result = new_register(self, (Register){.depth = depth(self), .from_data = TRUE});
    compile_access(self, (LsVmInstruction){LS_OP_LOAD, .to = result}, e->buffer, e->args);
    return result;
  }
  case LS_EXPR_LET:
    bind(self, e->a, compile_expr(self, e->b));
    return compile_expr(self, e->args.items[2]);
  case LS_EXPR_SELECT:
  case LS_EXPR_IF_THEN_ELSE:
    return compile_choice(self, e->a, e->b, e->args.items[2]);
  case LS_EXPR_AND:
    if (may_trap(e->b))
      return compile_choice(self, e->a, e->b, ls_bool(self->arena, FALSE));
    break;
  case LS_EXPR_OR:
    if (may_trap(e->b))
      return compile_choice(self, e->a, ls_bool(self->arena, TRUE), e->b);
    break;
  default:
    break;
  }
  return compile_operation(self, e);
}

/* ---- Statements ---- */

static double sure_trips(const Compiler *self, int extent) {
  gint64 trips = self->bytecode->registers.items[extent].integer;
  return self->registers.items[extent].is_constant ? MAX(trips, 0) : 0;
}

static void compile_loop(Compiler *self, const LsStmt *loop) {
  int min = compile_expr(self, loop->loop.range.min);
  int extent = compile_expr(self, loop->loop.range.extent);
  int end = compute(self, (LsVmInstruction){LS_OP_ADD, .a = min, .b = extent});
  open_scope(self, sure_trips(self, extent));
  int var = new_register(self, join(self, (Register){.depth = depth(self)}, end));
  bind(self, loop->loop.var, var);
  if (self->options->observer && self->options->observer->iterate && ls_loop_is_concurrent(loop)) {
    emit(self,
         (LsVmInstruction){LS_OP_ITERATE, .a = var, .b = min, .c = self->bytecode->loops.len});
    ls_list_push(self->arena, &self->bytecode->loops, loop);
  }
  ls_list_push(self->arena, &self->loops, loop);
  ls_list_push(self->arena, &self->loop_vars, var);
  compile_stmt(self, loop->body);
  self->loops.len--;
  self->loop_vars.len--;
  Scope body = ls_list_last(self->scopes);
  emit(self,
       (LsVmInstruction){LS_OP_NEXT, var, .b = end, .c = body.code.len + 1, .d = body.work + 1});
  body = close_scope(self);
  emit(self, (LsVmInstruction){LS_OP_ENTER, var, .a = min, .b = end, .c = body.code.len});
  append(self, body);
}

static Scope compile_conditional(Compiler *self, const LsStmt *stmt) {
  open_scope(self, 0);
  if (stmt)
    compile_stmt(self, stmt);
  return close_scope(self);
}

static void compile_while(Compiler *self, const LsStmt *stmt) {
  open_scope(self, 1);
  int condition = compile_expr(self, stmt->value);
  Scope body = compile_conditional(self, stmt->body);
  int length = ls_list_last(self->scopes).code.len + body.code.len + 2;
  ls_list_push(self->arena, &body.code, (LsVmInstruction){LS_OP_JUMP, .c = -length, .d = length});
  emit_branch(self, condition, body, (Scope){0});
  append(self, close_scope(self));
}

static void compile_allocation(Compiler *self, const LsBuffer *buffer) {
  LsStorageCode storage = {.buffer = buffer};
  LS_EACH (extent, buffer->shape)
    ls_list_push(self->arena, &storage.extents, compile_expr(self, extent));
  int stride = integer(self, 1);
  for (int i = storage.extents.len - 1; i >= 0; i--) {
    ls_list_insert(self->arena, &storage.strides, 0, stride);
    stride =
        compute(self, (LsVmInstruction){LS_OP_MUL, .a = stride, .b = storage.extents.items[i]});
  }
  emit(self, (LsVmInstruction){LS_OP_ALLOCATE, .c = self->bytecode->storages.len});
  ls_list_push(self->arena, &self->bytecode->storages, storage);
}

static void compile_block(Compiler *self, const LsStmt *stmt) {
  LS_EACH (axis, stmt->block.axes)
    bind(self, axis.var, compile_expr(self, axis.binding));
  const LsStmt *outer = self->block;
  self->block = stmt;
  compile_stmt(self, stmt->body);
  self->block = outer;
}

static const char *assertion_message(Compiler *self, const LsExpr *message) {
  if (!message || message->kind != LS_EXPR_STRING)
    return "an assertion fails";
  return ls_format(self->arena, "an assertion fails: %s", message->name);
}

static void compile_stmt(Compiler *self, const LsStmt *stmt) {
  self->stmt = stmt;
  switch (stmt->kind) {
  case LS_STMT_SEQ:
    LS_EACH (member, stmt->stmts)
      compile_stmt(self, member);
    break;
  case LS_STMT_LOOP:
    compile_loop(self, stmt);
    break;
  case LS_STMT_BLOCK:
    compile_block(self, stmt);
    break;
  case LS_STMT_STORE: {
    LsVmInstruction store = {LS_OP_STORE, .b = compile_expr(self, stmt->store.value)};
    compile_access(self, store, stmt->store.buffer, stmt->store.indices);
    break;
  }
  case LS_STMT_IF: {
    int condition = compile_expr(self, stmt->branch.condition);
    Scope then = compile_conditional(self, stmt->body);
    emit_branch(self, condition, then, compile_conditional(self, stmt->branch.otherwise));
    break;
  }
  case LS_STMT_LET:
    bind(self, stmt->let.var, compile_expr(self, stmt->let.value));
    compile_stmt(self, stmt->body);
    break;
  case LS_STMT_WHILE:
    compile_while(self, stmt);
    break;
  case LS_STMT_ASSERT:
    require(self, compile_expr(self, stmt->assertion.condition),
            assertion_message(self, stmt->assertion.message));
    break;
  case LS_STMT_ALLOCATE:
    compile_allocation(self, stmt->buffer);
    compile_stmt(self, stmt->body);
    break;
  case LS_STMT_EVALUATE: /* a barrier, which the order of the threads has honoured */
    break;
  case LS_STMT_DECLARE:
  case LS_STMT_ATTR:
  case LS_STMT_OPAQUE:
    g_assert_not_reached();
  }
}

static void add_param(Compiler *self, const LsBuffer *buffer, const LsArgument *argument) {
  LsArray *array = argument->array;
  if (!buffer) {
    bind(self, argument->param.var, constant(self, ls_array_get(array, 0)));
    return;
  }
  LsStorageCode storage = {buffer, array, .offset = integer(self, array->offset)};
  for (int i = 0; i < array->shape.len; i++) {
    ls_list_push(self->arena, &storage.extents, integer(self, array->shape.items[i]));
    ls_list_push(self->arena, &storage.strides, integer(self, array->strides.items[i]));
  }
  ls_list_push(self->arena, &self->bytecode->storages, storage);
}

const LsBytecode *ls_bytecode_compile(LsArena *arena, const LsPlain *plain,
                                      const LsArguments *arguments, const LsRunOptions *options) {
  g_autoptr(GHashTable) vars = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) computed = g_hash_table_new(hash_instruction, same_instruction);
  g_autoptr(GHashTable) constants = g_hash_table_new(g_int64_hash, g_int64_equal);
  LsBytecode *bytecode = ls_new(arena, LsBytecode);
  Compiler self = {
      arena, plain, options, bytecode, .vars = vars, .computed = computed, .constants = constants};
  ls_list_push(arena, &self.scopes, (Scope){.repeats = 1});
  integer(&self, 0);
  for (int i = 0; i < plain->params.len; i++)
    add_param(&self, plain->params.items[i], &arguments->params.items[i]);
  for (int i = 0; i < arguments->size_vars.len; i++)
    bind(&self, arguments->size_vars.items[i], integer(&self, arguments->size_values.items[i]));
  compile_stmt(&self, plain->body);
  emit(&self, (LsVmInstruction){.op = LS_OP_END});
  ls_list_extend(arena, &bytecode->instructions, self.scopes.items[0].code);
  return bytecode;
}
