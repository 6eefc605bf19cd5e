/* Reading the calls that open loops, blocks and other scopes, and those that describe a block. */
#include "ir/core/combiner.h"
#include "ir/core/fold.h"
#include "ir/text/reader.h"

#include <string.h>

const LsPyType ls_header_type = {.name = "scope of TVMScript"};
const LsPyType ls_meta_value_type = {.name = "meta_var"};

LsPyValue ls_header_value(LsReader *reader, LsStmt fields, LsPyValue bound) {
  LsHeader *header = ls_new(reader->scratch, LsHeader);
  fields.id = ls_id_new();
  header->stmts.items = ls_arena_copy(reader->scratch, &fields, sizeof fields);
  header->stmts.len = 1;
  header->bound = bound;
  return ls_py_object(&ls_header_type, header);
}

static LsStmt loop_over(const LsPyCall *call, int index, LsLoop loop) {
  loop.var =
      ls_var(ls_py_arena(call->py), ls_py_target_name(call, index, "i"), loop.range.extent->type);
  return (LsStmt){.kind = LS_STMT_LOOP, .id = ls_id_new(), .loop = loop};
}

/* From 0 to @first if @second is not given. */
static LsRange read_bounds(LsPy *py, LsPyValue first, LsPyValue second) {
  if (!ls_py_given(second))
    return ls_range_to(ls_py_arena(py), ls_to_index(py, first));
  return ls_range_between(ls_py_arena(py), ls_to_index(py, first), ls_to_index(py, second));
}

/* The IR's loops count in ones, so a stepped variable is computed from a counter. */
static LsPyValue stepped_loop(LsReader *reader, LsStmt stmt, const LsExpr *step) {
  LsArena *arena = reader->arena;
  LsRange range = stmt.loop.range;
  if (step->kind == LS_EXPR_INT && step->value < 1)
    ls_refuse_ir(reader->py, "the step of a loop must be positive");
  step = ls_cast(arena, range.min->type, step);
  stmt.loop.range = ls_range_to(arena, ls_ceildiv(arena, range.extent, step));
  const LsExpr *value = ls_add(arena, range.min, ls_mul(arena, stmt.loop.var, step));
  return ls_header_value(reader, stmt, ls_expr_value(reader->py, value));
}

static LsPyValue call_loop(LsPyCall *call) {
  LsPy *py = call->py;
  LsReader *reader = ls_reader_within(call);
  LsPyValue start, stop, step = LS_PY_ABSENT, annotations;
  LsLoop loop = {.kind = call->tag};
  if (loop.kind == LS_LOOP_THREAD) {
    LsPyValue thread;
    ls_py_bind(call, "start stop? thread? annotations?", &start, &stop, &thread, &annotations);
    if (stop.type == &ls_py_str_type) {
      thread = stop;
      stop = LS_PY_ABSENT;
    }
    if (!ls_py_given(thread))
      ls_refuse_ir(py, "`T.thread_binding` needs a thread, such as thread=\"threadIdx.x\"");
    loop.thread = ls_py_to_text(py, thread);
  } else {
    ls_py_bind(call, "start stop? step? annotations?", &start, &stop, &step, &annotations);
  }
  loop.range = read_bounds(py, start, stop);
  if (ls_py_given(annotations))
    loop.annotations = ls_add_annotations(py, loop.annotations, annotations);
  LsStmt stmt = loop_over(call, 0, loop);
  if (ls_py_given(step) && !ls_expr_is_int(ls_to_index(py, step), 1))
    return stepped_loop(reader, stmt, ls_to_index(py, step));
  return ls_header_value(reader, stmt, ls_expr_value(py, stmt.loop.var));
}

LsPyValue ls_read_range(LsPyCall *call) {
  const LsOpenFunc *open = ls_reader(call->py)->open;
  if (open && call->node && call->node == open->loop_call)
    return call_loop(call);
  return ls_py_forward(call, ls_py_object(&ls_py_type_type, &ls_py_range_type));
}

static LsPyValue call_grid(LsPyCall *call) {
  LsReader *reader = ls_reader_within(call);
  int count = call->positional.len;
  if (count == 0 || count > LS_MAX_STMT_DEPTH)
    ls_refuse_ir(call->py, "`T.grid` needs 1 to %d extents", LS_MAX_STMT_DEPTH);
  LsHeader *header = ls_new(reader->scratch, LsHeader);
  header->stmts.items = ls_new_array(reader->scratch, LsStmt, count);
  header->stmts.len = count;
  LsPyValues vars = {0};
  for (int i = 0; i < count; i++) {
    LsRange range = read_bounds(call->py, call->positional.items[i].value, LS_PY_ABSENT);
    header->stmts.items[i] = loop_over(call, i, (LsLoop){.range = range});
    ls_list_push(reader->scratch, &vars, ls_expr_value(call->py, header->stmts.items[i].loop.var));
  }
  gboolean unpacks = call->target && call->target->kind != LS_PY_NODE_NAME;
  header->bound = count > 1 || unpacks ? ls_py_tuple(call->py, vars) : vars.items[0];
  return ls_py_object(&ls_header_type, header);
}

/* TVM 0.7 lists a block's axes in its header, and binds them with `tir.bind`. */

static const LsPyType axis_type = {.name = "axis"};

static LsPyValue call_header_axis(LsPyCall *call) {
  LsPyValue begin, end;
  ls_py_bind(call, "begin end", &begin, &end);
  LsAxis axis = {.kind = call->tag, .range = read_bounds(call->py, begin, end)};
  return ls_py_object(&axis_type, ls_arena_copy(ls_py_scratch(call->py), &axis, sizeof axis));
}

static LsPyValue block_with_axes(LsPyCall *call) {
  LsPy *py = call->py;
  LsReader *reader = ls_reader(py);
  LsPyValue axes, name;
  ls_py_bind(call, "axes name_hint?", &axes, &name);
  LsStmt stmt = {.kind = LS_STMT_BLOCK,
                 .block.name = ls_py_given(name) ? ls_py_to_text(py, name) : ""};
  LsPyValues items = ls_py_to_items(py, axes), vars = {0};
  LS_EACH (item, items) {
    LsAxis axis = item.type == &axis_type ? *(const LsAxis *)item.pointer
                                          : (LsAxis){.range = read_bounds(py, item, LS_PY_ABSENT)};
    axis.var =
        ls_var(reader->arena, ls_py_target_name(call, vars.len, "v"), axis.range.extent->type);
    ls_list_push(reader->scratch, &stmt.block.axes, axis);
    ls_list_push(reader->scratch, &vars, ls_expr_value(py, axis.var));
  }
  gboolean unpacks = call->target && call->target->kind != LS_PY_NODE_NAME;
  return ls_header_value(reader, stmt,
                         vars.len == 1 && !unpacks ? vars.items[0] : ls_py_list(py, vars));
}

static gboolean bind_header_axis(const LsPyCall *call) {
  LsAxes axes = ls_reader_within(call)->open->block->block.axes;
  for (int i = 0; call->positional.len == 2 && i < axes.len; i++) {
    LsPyValue var = call->positional.items[0].value;
    if (!axes.items[i].binding && var.type == &ls_expr_value_type &&
        var.pointer == axes.items[i].var) {
      axes.items[i].binding = ls_to_index(call->py, call->positional.items[1].value);
      return TRUE;
    }
  }
  return FALSE;
}

/* `tir.range` is a spatial axis in a block's header, and after `in` a loop of a named kind. */
static LsPyValue call_old_range(LsPyCall *call) {
  static const char *const kinds[] = {[LS_LOOP_SERIAL] = "serial",
                                      [LS_LOOP_PARALLEL] = "parallel",
                                      [LS_LOOP_VECTORIZED] = "vectorized",
                                      [LS_LOOP_UNROLLED] = "unroll"};
  if (call->node != ls_reader_within(call)->open->loop_call)
    return call_header_axis(call);
  LsPyValue begin, end, kind;
  ls_py_bind(call, "begin end? for_type?", &begin, &end, &kind);
  LsLoop loop = {.range = read_bounds(call->py, begin, end)};
  while (ls_py_given(kind) && !g_str_equal(ls_py_to_str(call->py, kind)->text, kinds[loop.kind]))
    if (++loop.kind == G_N_ELEMENTS(kinds))
      ls_refuse_ir(call->py, "`%s` is no kind of loop", kind.str->text);
  LsStmt stmt = loop_over(call, 0, loop);
  return ls_header_value(ls_reader(call->py), stmt, ls_expr_value(call->py, stmt.loop.var));
}

static LsPyValue call_block(LsPyCall *call) {
  LsReader *reader = ls_reader_within(call);
  if (call->positional.len > 0 && ls_py_is_sequence(call->positional.items[0].value))
    return block_with_axes(call);
  LsPyValue name;
  ls_py_bind(call, "name? no_realize? ...", &name, NULL);
  if (call->tag == LS_DIALECT_TIRX)
    reader->dialect = LS_DIALECT_TIRX;
  LsStmt stmt = {.kind = LS_STMT_BLOCK,
                 .block.name = ls_py_given(name) ? ls_py_to_text(call->py, name) : ""};
  return ls_header_value(reader, stmt, LS_PY_NONE);
}

static LsPyValue call_init(LsPyCall *call) {
  LsHeader *header = ls_new(ls_reader_within(call)->scratch, LsHeader);
  *header = (LsHeader){.bound = LS_PY_NONE, .is_init = TRUE};
  return ls_py_object(&ls_header_type, header);
}

static LsPyValue call_access(LsPyCall *call) {
  LsReader *reader = ls_reader_within(call);
  LsOpenBlock *open = reader->open->block;
  gboolean *is_declared = call->tag ? &open->has_writes : &open->has_reads;
  LsRegions *regions = call->tag ? &open->block.writes : &open->block.reads;
  if (*is_declared)
    ls_refuse_ir(call->py, "this block has a `T.%s` already", call->name);
  *is_declared = TRUE;
  LS_EACH (argument, call->positional) {
    LsPyValues items = ls_py_is_sequence(argument.value) ? ls_py_to_items(call->py, argument.value)
                                                         : (LsPyValues){&argument.value, 1, 0};
    LS_EACH (item, items)
      ls_list_push(reader->scratch, regions, ls_to_region(call->py, item));
  }
  return LS_PY_NONE;
}

static LsPyValue call_where(LsPyCall *call) {
  LsBlock *block = &ls_reader_within(call)->open->block->block;
  LsPyValue predicate;
  ls_py_bind(call, "predicate", &predicate);
  if (block->predicate)
    ls_refuse_ir(call->py, "this block has a `T.where` already");
  const LsExpr *condition = ls_to_condition(call->py, predicate);
  block->predicate = ls_expr_is_int(condition, 1) ? NULL : condition;
  return LS_PY_NONE;
}

static LsPyValue call_annotations(LsPyCall *call) {
  LsOpenFunc *open = ls_reader_within(call)->open;
  LsAnnotations *annotations = call->tag ? &open->func.attrs : &open->block->block.annotations;
  LsPyValue attrs;
  ls_py_bind(call, "attrs", &attrs);
  *annotations = ls_add_annotations(call->py, *annotations, attrs);
  return LS_PY_NONE;
}

static LsPyValue call_evaluate(LsPyCall *call) {
  LsPyValue value;
  ls_py_bind(call, "value", &value);
  ls_reader_emit(ls_reader_within(call), (LsStmt){.kind = LS_STMT_EVALUATE,
                                                  .span = call->span,
                                                  .value = ls_to_attribute(call->py, value)});
  return LS_PY_NONE;
}

/* `T.attr({"key": value})` is one attribute for each entry, about no node. */
static LsPyValue attrs_of_dict(LsReader *reader, LsPyValue dict) {
  LsHeader *header = ls_new(reader->scratch, LsHeader);
  header->bound = LS_PY_NONE;
  LsAnnotations attrs = ls_add_annotations(reader->py, (LsAnnotations){0}, dict);
  LS_EACH (attr, attrs)
    ls_list_push(reader->scratch, &header->stmts,
                 (LsStmt){.kind = LS_STMT_ATTR,
                          .attr = {ls_int(reader->arena, LS_INT32, 0), attr.key, attr.value}});
  return ls_py_object(&ls_header_type, header);
}

static LsPyValue call_attr(LsPyCall *call) {
  LsPy *py = call->py;
  if (call->positional.len == 1 && call->keywords.len == 0)
    return attrs_of_dict(ls_reader_within(call), call->positional.items[0].value);
  LsPyValue node, key, value;
  ls_py_bind(call, "node attr_key value", &node, &key, &value);
  LsStmt stmt = {
      .kind = LS_STMT_ATTR,
      .attr = {ls_to_attribute(py, node), ls_py_to_text(py, key), ls_to_attribute(py, value)}};
  return ls_header_value(ls_reader_within(call), stmt, LS_PY_NONE);
}

/* The variable that `T.env_thread` made, and the thread that it stands for. */
typedef struct {
  const LsVar *var;
  const char *thread;
} Thread;

static LsPyValue thread_operand(LsPy *py, LsPyValue self) {
  return ls_expr_value(py, ((const Thread *)self.pointer)->var);
}

static const LsPyType thread_type = {.name = "thread", .operand = thread_operand};

static LsPyValue call_env_thread(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue name, dtype;
  ls_py_bind(call, "thread_tag dtype?", &name, &dtype);
  Thread *thread = ls_new(ls_py_scratch(py), Thread);
  thread->thread = ls_py_to_text(py, name);
  thread->var = ls_var(ls_py_arena(py), ls_py_target_name(call, 0, thread->thread),
                       ls_to_type(py, dtype, LS_INT32));
  return ls_py_object(&thread_type, thread);
}

static LsPyValue call_launch_thread(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue thread, extent;
  ls_py_bind(call, "thread extent", &thread, &extent);
  LsStmt stmt = loop_over(call, 0,
                          (LsLoop){.kind = LS_LOOP_THREAD,
                                   .launched = TRUE,
                                   .range = read_bounds(py, extent, LS_PY_ABSENT)});
  if (thread.type == &thread_type) {
    stmt.loop.var = ((const Thread *)thread.pointer)->var;
    stmt.loop.thread = ((const Thread *)thread.pointer)->thread;
    stmt.loop.range = ls_range_to(
        ls_py_arena(py), ls_cast(ls_py_arena(py), stmt.loop.var->type, stmt.loop.range.extent));
  } else {
    stmt.loop.thread = ls_py_to_text(py, thread);
  }
  return ls_header_value(ls_reader_within(call), stmt, ls_expr_value(py, stmt.loop.var));
}

static LsPyValue call_let(LsPyCall *call) {
  LsPy *py = call->py;
  if (bind_header_axis(call))
    return LS_PY_NONE;
  LsPyValue value, var;
  ls_py_bind(call, "value type_annotation? var?", &value, NULL, &var);
  LsStmt stmt = {.kind = LS_STMT_LET, .let.value = ls_to_attribute(py, value)};
  stmt.let.var = ls_py_given(var) ? ls_to_expr(py, var)
                                  : ls_var(ls_py_arena(py), ls_py_target_name(call, 0, "v"),
                                           stmt.let.value->type);
  if (stmt.let.var->kind != LS_EXPR_VAR)
    ls_refuse_ir(py, "`T.%s` can only bind a variable", call->name);
  return ls_header_value(ls_reader_within(call), stmt, ls_expr_value(py, stmt.let.var));
}

LsPyValue ls_read_old_let(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue var, value, body;
  ls_py_bind(call, "var value body?", &var, &value, &body);
  LsStmt stmt = {.kind = LS_STMT_LET, .let.var = ls_to_expr(py, var)};
  if (stmt.let.var->kind != LS_EXPR_VAR)
    ls_refuse_ir(py, "`T.let` can only bind a variable");
  stmt.let.value = ls_retyped(ls_py_arena(py), ls_to_attribute(py, value), stmt.let.var->type);
  if (!ls_py_given(body))
    return ls_header_value(ls_reader_within(call), stmt, var);
  const LsExpr *result = ls_to_expr(py, body);
  return ls_expr_value(py, ls_expr_new(ls_py_arena(py), LS_EXPR_LET, result->type,
                                       LS_LIST_OF(LsExprs, stmt.let.var, stmt.let.value, result)));
}

/* An assertion has no body in the IR; what it governed follows it. */
static LsPyValue call_assert(LsPyCall *call) {
  LsReader *reader = ls_reader_within(call);
  LsPyValue condition, message;
  ls_py_bind(call, "condition message ...", &condition, &message);
  ls_reader_emit(reader, (LsStmt){.kind = LS_STMT_ASSERT,
                                  .span = call->span,
                                  .assertion = {ls_to_condition(call->py, condition),
                                                ls_to_attribute(call->py, message)}});
  LsHeader *header = ls_new(reader->scratch, LsHeader);
  header->bound = LS_PY_NONE;
  return ls_py_object(&ls_header_type, header);
}

static LsPyValue call_meta_var(LsPyCall *call) {
  LsPyValue value;
  ls_py_bind(call, "value", &value);
  if (!call->target || !ls_py_is_symbolic(call->py))
    return value;
  return ls_py_object(&ls_meta_value_type,
                      ls_arena_copy(ls_py_scratch(call->py), &value, sizeof value));
}

/* `T.var("int32")` and `T.buffer_var("int8", "local")` of TVM 0.11 and before. */
static LsPyValue call_old_variable(LsPyCall *call) {
  LsPyValue dtype;
  ls_py_bind(call, "dtype ...", &dtype);
  LsType type = call->tag ? LS_HANDLE : ls_to_type(call->py, dtype, LS_INT32);
  return ls_expr_value(call->py,
                       ls_var(ls_py_arena(call->py), ls_py_target_name(call, 0, "v"), type));
}

/* What the IR has no node for is kept as it was written. */
static LsPyValue call_kept_as_text(LsPyCall *call) {
  return ls_py_opaque(call->py, call->span);
}

static LsPyValue call_comm_reducer(LsPyCall *call) {
  LsPy *py = call->py;
  LsArena *arena = ls_py_arena(py);
  LsPyValue combiner, identity;
  ls_py_bind(call, "combiner identity", &combiner, &identity);
  LsExprs identities = ls_to_exprs(py, identity);
  LsPyValues operands = {0};
  for (int i = 0; i < 2 * identities.len; i++) {
    LsType type = identities.items[i % identities.len]->type;
    ls_list_push(ls_py_scratch(py), &operands,
                 ls_expr_value(py, ls_combiner_operand(arena, type, i)));
  }
  LsExprs results = ls_to_exprs(py, ls_py_call(py, combiner, operands));
  if (results.len != identities.len)
    ls_py_raise(py, "ValueError", "the reducer gives %d values for %d", results.len,
                identities.len);
  return ls_expr_value(
      py, ls_combiner_new(arena, ls_span_text(arena, call->span), results, identities));
}

static LsPyValue call_ignored(LsPyCall *call G_GNUC_UNUSED) {
  return LS_PY_NONE;
}

const LsPyNative ls_scope_natives[] = {
    LS_PY_NATIVE("serial", call_loop, LS_LOOP_SERIAL),
    LS_PY_NATIVE("parallel", call_loop, LS_LOOP_PARALLEL),
    LS_PY_NATIVE("vectorized", call_loop, LS_LOOP_VECTORIZED),
    LS_PY_NATIVE("unroll", call_loop, LS_LOOP_UNROLLED),
    LS_PY_NATIVE("thread_binding", call_loop, LS_LOOP_THREAD),
    LS_PY_NATIVE("grid", call_grid, 0),
    LS_PY_NATIVE("block", call_block, LS_DIALECT_TIR),
    LS_PY_NATIVE("sblock", call_block, LS_DIALECT_TIRX),
    LS_PY_NATIVE("range", call_old_range, LS_AXIS_SPATIAL),
    LS_PY_NATIVE("reduce_axis", call_header_axis, LS_AXIS_REDUCE),
    LS_PY_NATIVE("scan_axis", call_header_axis, LS_AXIS_SCAN),
    LS_PY_NATIVE("opaque_axis", call_header_axis, LS_AXIS_OPAQUE),
    LS_PY_NATIVE("init", call_init, 0),
    LS_PY_NATIVE("reads", call_access, FALSE),
    LS_PY_NATIVE("writes", call_access, TRUE),
    LS_PY_NATIVE("where", call_where, 0),
    LS_PY_NATIVE("block_attr", call_annotations, FALSE),
    LS_PY_NATIVE("sblock_attr", call_annotations, FALSE),
    LS_PY_NATIVE("func_attr", call_annotations, TRUE),
    LS_PY_NATIVE("evaluate", call_evaluate, 0),
    LS_PY_NATIVE("attr", call_attr, 0),
    LS_PY_NATIVE("env_thread", call_env_thread, 0),
    LS_PY_NATIVE("launch_thread", call_launch_thread, 0),
    LS_PY_NATIVE("LetStmt", call_let, 0),
    LS_PY_NATIVE("bind", call_let, 0),
    LS_PY_NATIVE("Bind", call_let, 0),
    LS_PY_NATIVE("Assert", call_assert, 0),
    LS_PY_NATIVE("meta_var", call_meta_var, 0),
    LS_PY_NATIVE("var", call_old_variable, FALSE),
    LS_PY_NATIVE("buffer_var", call_old_variable, TRUE),
    LS_PY_NATIVE("target", call_kept_as_text, 0),
    LS_PY_NATIVE("comm_reducer", call_comm_reducer, 0),
    LS_PY_NATIVE("iter_var", call_kept_as_text, 0),
    LS_PY_NATIVE("preflattened_buffer", call_ignored, 0),
    LS_PY_NATIVE("func_ret", call_ignored, 0),
    {0},
};

static LsPyValue add_axis(const LsPyCall *call, int index, LsAxis axis) {
  LsReader *reader = ls_reader_within(call);
  LsOpenFunc *open = reader->open;
  if (open->block == open->root)
    ls_refuse_ir(call->py, "an axis must be declared inside `with T.block(...)`");
  axis.var = ls_var(reader->arena, ls_py_target_name(call, index, "v"), axis.range.extent->type);
  ls_list_push(reader->scratch, &open->block->block.axes, axis);
  ls_list_push(reader->scratch, &open->iterators, (LsIterator){axis.var, axis.range});
  return ls_expr_value(call->py, axis.var);
}

static LsPyValue call_axis(LsPyCall *call) {
  LsPy *py = call->py;
  LsArena *arena = ls_py_arena(py);
  LsPyValue domain, binding, dtype;
  ls_py_bind(call, "dom binding dtype?", &domain, &binding, &dtype);
  LsPyValues ends = ls_py_spread(py, domain);
  if (ends.len < 1 || ends.len > 2)
    ls_refuse_ir(py, "the domain of an axis is an extent, or a start and a stop");
  LsRange range = read_bounds(py, ends.items[0], ends.len > 1 ? ends.items[1] : LS_PY_ABSENT);
  LsType type = ls_type_common(range.extent->type, ls_to_type(py, dtype, LS_INT32));
  if (!ls_type_is_integer(type) || type.lanes != 1)
    ls_refuse_ir(py, "an axis must be an integer");
  const LsExpr *value = ls_to_index(py, binding);
  return add_axis(
      call, 0,
      (LsAxis){.kind = call->tag,
               .range = {ls_cast(arena, type, range.min), ls_cast(arena, type, range.extent)},
               .binding = value->kind == LS_EXPR_INT ? ls_cast(arena, type, value) : value});
}

static LsRange range_of_iterator(const LsReader *reader, const LsExpr *var) {
  for (int i = reader->open->iterators.len - 1; i >= 0; i--)
    if (reader->open->iterators.items[i].var == var)
      return reader->open->iterators.items[i].range;
  ls_refuse_ir(reader->py,
               "`T.axis.remap` takes only loop variables; use `T.axis.spatial` or `T.axis.reduce`");
}

static LsPyValue call_remap(LsPyCall *call) {
  LsPy *py = call->py;
  LsReader *reader = ls_reader_within(call);
  LsPyValue kinds, bindings;
  ls_py_bind(call, "kinds bindings dtype?", &kinds, &bindings, NULL);
  const LsPyStr *letters = ls_py_to_str(py, kinds);
  LsPyValues loops = ls_py_spread(py, bindings);
  LsPyValues vars = ls_list_copy(reader->scratch, loops);
  if ((int)letters->length != vars.len || strspn(letters->text, "SR") != letters->length)
    ls_refuse_ir(py, "`T.axis.remap` needs one `S` or `R` for each of its %d loops, not \"%s\"",
                 vars.len, letters->text);
  for (int i = 0; i < vars.len; i++) {
    const LsExpr *var = ls_to_expr(py, vars.items[i]);
    vars.items[i] =
        add_axis(call, i,
                 (LsAxis){.kind = letters->text[i] == 'S' ? LS_AXIS_SPATIAL : LS_AXIS_REDUCE,
                          .range = range_of_iterator(reader, var),
                          .binding = var});
  }
  gboolean unpacks = call->target && call->target->kind != LS_PY_NODE_NAME;
  return vars.len == 1 && !unpacks ? vars.items[0] : ls_py_list(py, vars);
}

const LsPyNative ls_axis_natives[] = {
    LS_PY_NATIVE("spatial", call_axis, LS_AXIS_SPATIAL),
    LS_PY_NATIVE("S", call_axis, LS_AXIS_SPATIAL),
    LS_PY_NATIVE("reduce", call_axis, LS_AXIS_REDUCE),
    LS_PY_NATIVE("R", call_axis, LS_AXIS_REDUCE),
    LS_PY_NATIVE("scan", call_axis, LS_AXIS_SCAN),
    LS_PY_NATIVE("opaque", call_axis, LS_AXIS_OPAQUE),
    LS_PY_NATIVE("remap", call_remap, 0),
    {0},
};
