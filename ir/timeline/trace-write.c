/* Writing traces. As TVM records them, every loop and block is fetched by a query. */
#include "ir/core/walk.h"
#include "ir/tensorize/intrinsic.h"
#include "ir/text/amounts.h"
#include "ir/text/print.h"
#include "ir/timeline/trace.h"

#include <string.h>

typedef struct {
  LsArena *arena;
  LsDialect dialect;
  GHashTable *names; /* by the id of a loop, block or sampled value */
  int n_names;
  LsStrings lines;
  cJSON *instructions, *decisions; /* NULL when writing Python */
  gboolean has_index_map;
} Writer;

LsTraceSlot ls_trace_slot(const LsPrimitive *primitive, const LsParamSpec *param) {
  static const char *const inputs[] = {"ann_val", "target", "new_order", "buf_index_array", NULL};
  const char *name = param->name;
  if (param->variadic || g_str_equal(name, "factors"))
    return LS_SLOT_INPUTS;
  if (g_str_equal(name, "decision"))
    return LS_SLOT_DECISION;
  if (g_str_equal(name, "buffer"))
    return LS_SLOT_BUFFER;
  if (g_str_equal(name, "buf_type"))
    return g_str_equal(primitive->name, "annotate_buffer_access") ? LS_SLOT_ACCESS : LS_SLOT_INPUT;
  if (g_str_equal(name, "index_map"))
    return g_str_equal(primitive->name, "transform_block_layout") ? LS_SLOT_ATTR : LS_SLOT_INPUT;
  return param->kind <= LS_PARAM_BLOCKS || g_strv_contains(inputs, name) ? LS_SLOT_INPUT
                                                                         : LS_SLOT_ATTR;
}

static LsId id_of(LsArg arg) {
  return arg.kind == LS_ARG_LOOP || arg.kind == LS_ARG_BLOCK ? arg.id : arg.sample;
}

static const char *name_of(const Writer *writer, LsArg arg) {
  return g_hash_table_lookup(writer->names, GUINT_TO_POINTER(id_of(arg)));
}

static LsStrings name_results(Writer *writer, LsArg result) {
  LsStrings names = {0};
  LsArgs items = result.kind == LS_ARG_LIST ? result.list : (LsArgs){&result, 1, 0};
  LS_EACH (item, items) {
    if (!id_of(item))
      continue;
    const char *letter = item.kind == LS_ARG_LOOP ? "l" : item.kind == LS_ARG_BLOCK ? "b" : "v";
    ls_list_push(writer->arena, &names,
                 ls_format(writer->arena, "%s%d", letter, writer->n_names++));
    g_hash_table_insert(writer->names, GUINT_TO_POINTER(id_of(item)), (void *)ls_list_last(names));
  }
  return names;
}

static const char *string_of(LsArg arg) {
  return arg.kind == LS_ARG_INTRIN ? arg.intrin->name : arg.string;
}

static const char *float_literal(LsArena *arena, double real) {
  const char *text = ls_real_text(arena, real);
  return ls_format(arena, "%s%s", text, text[strspn(text, "-0123456789")] ? "" : ".0");
}

/* TVM takes no plain number as a result, and wants a range as a tuple. */
static const char *index_map_text(LsArena *arena, LsIndexMap map) {
  map.results = ls_list_copy(arena, map.results);
  for (int i = 0; i < map.results.len; i++) {
    const LsExpr *e = map.results.items[i];
    const char *text = ls_print_expr(arena, e);
    if (e->kind == LS_EXPR_INT && ls_type_is_index(e->type))
      text = ls_format(arena, "T.%s(%s)", ls_type_name(arena, e->type), text);
    else if (e->kind == LS_EXPR_LIST)
      text = ls_format(arena, "(%.*s)", (int)strlen(text) - 2, text + 1);
    map.results.items[i] = ls_opaque_expr(arena, e->type, text);
  }
  return ls_print_index_map(arena, &map);
}

static const char *python_of(const Writer *writer, LsArg arg);

static const char *python_items(const Writer *writer, LsArg arg) {
  LsStrings texts = {0};
  gboolean is_dict = arg.kind == LS_ARG_DICT;
  for (int i = 0; i < arg.list.len; i += 1 + is_dict) {
    const char *text = python_of(writer, arg.list.items[i]);
    ls_list_push(
        writer->arena, &texts,
        is_dict ? ls_format(writer->arena, "%s: %s", text, python_of(writer, arg.list.items[i + 1]))
                : text);
  }
  return ls_strings_join(writer->arena, texts, ", ");
}

static const char *python_of(const Writer *writer, LsArg arg) {
  LsArena *arena = writer->arena;
  if (name_of(writer, arg))
    return name_of(writer, arg);
  switch (arg.kind) {
  case LS_ARG_BOOL:
    return arg.integer ? "True" : "False";
  case LS_ARG_INT:
    return ls_format(arena, "%" G_GINT64_FORMAT, arg.integer);
  case LS_ARG_FLOAT:
    return float_literal(arena, arg.real);
  case LS_ARG_STRING:
  case LS_ARG_INTRIN:
    return ls_print_expr(arena, ls_string(arena, string_of(arg)));
  case LS_ARG_EXPR:
    return ls_print_expr(arena, arg.expr);
  case LS_ARG_LIST:
    return ls_format(arena, "[%s]", python_items(writer, arg));
  case LS_ARG_DICT:
    return ls_format(arena, "{%s}", python_items(writer, arg));
  case LS_ARG_INDEX_MAP:
    return index_map_text(arena, *arg.index_map);
  default:
    return "None";
  }
}

static gboolean is_renamed(const Writer *writer, const LsPrimitive *primitive) {
  return writer->dialect == LS_DIALECT_TIRX && g_str_equal(primitive->name, "get_block");
}

static void write_python(Writer *writer, const LsInstruction *call) {
  LsArena *arena = writer->arena;
  LsStrings arguments = {0};
  for (int i = 0; i < call->args.len; i++) {
    const LsParamSpec *param = &call->primitive->params[i];
    LsArg arg = call->args.items[i];
    if (param->variadic)
      ls_list_push(arena, &arguments, python_items(writer, arg));
    else if (ls_trace_slot(call->primitive, param) == LS_SLOT_BUFFER)
      ls_list_push(arena, &arguments,
                   ls_format(arena, "%s=(%s)", param->name, python_items(writer, arg)));
    else if (param->kind != LS_PARAM_BLOCKS || arg.list.len > 0)
      ls_list_push(arena, &arguments,
                   ls_format(arena, "%s=%s", param->name, python_of(writer, arg)));
  }
  LsStrings results = name_results(writer, call->result);
  const char *assignment = results.len == 0                                       ? ""
                           : results.len == 1 && call->result.kind == LS_ARG_LIST ? ", = "
                                                                                  : " = ";
  ls_list_push(arena, &writer->lines,
               ls_format(arena, "  %s%ssch.%s(%s)", ls_strings_join(arena, results, ", "),
                         assignment,
                         is_renamed(writer, call->primitive) ? "get_sblock" : call->primitive->name,
                         ls_strings_join(arena, arguments, ", ")));
}

/* Among inputs a bare string is a variable, so a literal keeps its quotes. */
static cJSON *json_of(Writer *writer, LsArg arg, gboolean is_input) {
  if (name_of(writer, arg) && is_input)
    return cJSON_CreateString(name_of(writer, arg));
  if (arg.kind == LS_ARG_STRING || arg.kind == LS_ARG_INTRIN)
    return cJSON_CreateString(is_input ? ls_format(writer->arena, "\"%s\"", string_of(arg))
                                       : string_of(arg));
  if (arg.kind == LS_ARG_LIST || arg.kind == LS_ARG_DICT) {
    cJSON *json = arg.kind == LS_ARG_LIST ? cJSON_CreateArray() : cJSON_CreateObject();
    for (int i = 0; i < arg.list.len; i++) {
      if (arg.kind == LS_ARG_LIST)
        cJSON_AddItemToArray(json, json_of(writer, arg.list.items[i], is_input));
      else if (i % 2 == 1 && arg.list.items[i - 1].kind == LS_ARG_STRING)
        cJSON_AddItemToObject(json, arg.list.items[i - 1].string,
                              json_of(writer, arg.list.items[i], is_input));
    }
    return json;
  }
  if (arg.kind == LS_ARG_EXPR && arg.expr->kind <= LS_EXPR_FLOAT)
    arg = arg.expr->kind == LS_EXPR_INT ? ls_arg_of_int(arg.expr->value)
                                        : (LsArg){.kind = LS_ARG_FLOAT, .real = arg.expr->real};
  arg.sample = 0;
  if (arg.kind == LS_ARG_BOOL && writer->dialect == LS_DIALECT_TIRX)
    return cJSON_CreateBool(arg.integer != 0);
  if (arg.kind == LS_ARG_BOOL)
    arg.kind = LS_ARG_INT;
  /* cJSON would round large integers and print 1.0 as 1. */
  if (arg.kind == LS_ARG_INT || arg.kind == LS_ARG_FLOAT)
    return cJSON_CreateRaw(python_of(writer, arg));
  writer->has_index_map |= arg.kind != LS_ARG_NONE;
  return is_input ? cJSON_CreateString("None") : cJSON_CreateNull();
}

static cJSON *json_access(LsArg access) {
  return cJSON_CreateNumber(g_str_equal(access.string, "write"));
}

static cJSON *add_array(cJSON *parent) {
  cJSON *array = cJSON_CreateArray();
  cJSON_AddItemToArray(parent, array);
  return array;
}

static void write_json(Writer *writer, const LsInstruction *call) {
  int index = writer->lines.len;
  ls_list_push(writer->arena, &writer->lines, call->primitive->trace_kind);
  cJSON *instruction = add_array(writer->instructions);
  cJSON_AddItemToArray(instruction, cJSON_CreateString(is_renamed(writer, call->primitive)
                                                           ? "GetSBlock"
                                                           : call->primitive->trace_kind));
  cJSON *inputs = add_array(instruction);
  cJSON *attrs = add_array(instruction);
  for (int i = 0; i < call->args.len; i++) {
    LsArg arg = call->args.items[i];
    if (call->primitive->params[i].kind == LS_PARAM_BLOCKS)
      arg.kind = LS_ARG_LIST;
    switch (ls_trace_slot(call->primitive, &call->primitive->params[i])) {
    case LS_SLOT_INPUT:
      cJSON_AddItemToArray(inputs, json_of(writer, arg, TRUE));
      break;
    case LS_SLOT_INPUTS:
      LS_EACH (item, arg.list)
        cJSON_AddItemToArray(inputs, json_of(writer, item, TRUE));
      break;
    case LS_SLOT_ATTR:
      cJSON_AddItemToArray(attrs, json_of(writer, arg, FALSE));
      break;
    case LS_SLOT_ACCESS:
      cJSON_AddItemToArray(attrs, json_access(arg));
      break;
    case LS_SLOT_BUFFER:
      cJSON_AddItemToArray(attrs, json_of(writer, arg.list.items[1], FALSE));
      cJSON_AddItemToArray(attrs, json_access(arg.list.items[0]));
      break;
    case LS_SLOT_DECISION: {
      cJSON *decision = add_array(writer->decisions);
      cJSON_AddItemToArray(decision, cJSON_CreateNumber(index));
      cJSON_AddItemToArray(decision, json_of(writer, arg, FALSE));
      break;
    }
    }
  }
  cJSON *outputs = add_array(instruction);
  LsStrings results = name_results(writer, call->result);
  LS_EACH (name, results)
    cJSON_AddItemToArray(outputs, cJSON_CreateString(name));
}

static void write_call(Writer *writer, LsInstruction call);

static void write_query(Writer *writer, const LsProgram *program, const char *name, LsArgs args) {
  const LsPrimitive *query = ls_primitive_find(name);
  LsOutcome outcome =
      ls_primitive_apply(writer->arena, query, program, args, (LsKeywords){0}, (LsSpan){0});
  if (outcome.program)
    write_call(writer, (LsInstruction){NULL, program, query, outcome.args, outcome.result});
}

/* Writes queries for the handles in @arg that the trace has no variable for. */
static void fetch_handles(Writer *writer, const LsProgram *program, LsArg arg) {
  if (arg.kind == LS_ARG_LIST)
    LS_EACH (item, arg.list)
      fetch_handles(writer, program, item);
  if ((arg.kind != LS_ARG_LOOP && arg.kind != LS_ARG_BLOCK) || name_of(writer, arg))
    return;
  const LsFunc *func;
  const LsStmt *stmt = ls_program_find(program, arg.id, &func);
  LsStmts blocks = stmt ? ls_stmt_outer_blocks(writer->arena, stmt) : (LsStmts){0};
  if (blocks.len > 0 && arg.kind == LS_ARG_BLOCK)
    write_query(
        writer, program, "get_block",
        LS_LIST_OF(LsArgs, ls_arg_of_string(stmt->block.name), ls_arg_of_string(func->name)));
  else if (blocks.len > 0)
    write_query(writer, program, "get_loops",
                LS_LIST_OF(LsArgs, ls_arg_of_block(blocks.items[0]->id)));
}

static void write_call(Writer *writer, LsInstruction call) {
  LS_EACH (arg, call.args)
    fetch_handles(writer, call.before, arg);
  if (writer->instructions)
    write_json(writer, &call);
  else
    write_python(writer, &call);
}

static void write_trace(Writer *writer, const LsInstruction *trace) {
  LS_LIST(const LsInstruction *) calls = {0};
  for (; trace; trace = trace->previous)
    if (trace->primitive->trace_kind)
      ls_list_push(writer->arena, &calls, trace);
  writer->names = g_hash_table_new(NULL, NULL);
  for (int i = calls.len - 1; i >= 0; i--)
    write_call(writer, *calls.items[i]);
  g_hash_table_unref(writer->names);
}

const char *ls_trace_python(LsArena *arena, const LsInstruction *trace, LsDialect dialect) {
  Writer writer = {.arena = arena, .dialect = dialect};
  write_trace(&writer, trace);
  const char *package = dialect == LS_DIALECT_TIRX ? "s_tir" : "tir";
  return ls_format(arena, "# from tvm import %s\ndef apply_trace(sch: %s.Schedule) -> None:\n%s\n",
                   package, package,
                   writer.lines.len > 0 ? ls_strings_join(arena, writer.lines, "\n") : "  pass");
}

const char *ls_trace_json(LsArena *arena, const LsInstruction *trace, LsDialect dialect) {
  cJSON *json = cJSON_CreateArray();
  Writer writer = {.arena = arena, .dialect = dialect};
  writer.instructions = add_array(json);
  writer.decisions = add_array(json);
  write_trace(&writer, trace);
  char *printed = cJSON_PrintUnformatted(json);
  const char *text = writer.has_index_map ? NULL : ls_format(arena, "%s\n", printed);
  cJSON_free(printed);
  cJSON_Delete(json);
  return text;
}
