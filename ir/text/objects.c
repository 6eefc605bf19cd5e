#include "ir/text/objects.h"

#include "ir/core/fold.h"
#include "ir/text/object-table.h"

#include <string.h>

enum {
  MAX_VISITS = 1000000,
  MAX_DEPTH = 500
};

static const cJSON *member(const cJSON *json, const char *old_key, const char *new_key) {
  const cJSON *found = cJSON_GetObjectItemCaseSensitive(json, old_key);
  return found ? found : cJSON_GetObjectItemCaseSensitive(json, new_key);
}

static const cJSON *raw_field(const LsObject *object, const char *name) {
  return cJSON_GetObjectItemCaseSensitive(member(object->json, "attrs", "data"), name);
}

static gint64 integer_of(const cJSON *json) {
  if (cJSON_IsString(json))
    return g_ascii_strtoll(json->valuestring, NULL, 10);
  if (cJSON_IsBool(json))
    return cJSON_IsTrue(json);
  return cJSON_IsNumber(json) ? (gint64)CLAMP(json->valuedouble, -0x1p62, 0x1p62) : -1;
}

static LsObject *object_at(LsObjectTable *table, const cJSON *reference) {
  gint64 index = integer_of(reference);
  return index >= 0 && index < table->objects.len ? &table->objects.items[index] : &table->null;
}

/* From 0.27 an integer's value is an object of its own, and only the values show it. */
static gboolean boxes_integers(LsObjectTable *table) {
  LS_EACH (object, table->objects)
    if (ls_object_is(&object, "IntImm") &&
        (!raw_field(&object, "ty") ||
         !ls_object_is(ls_object_field(table, &object, "value"), "int")))
      return FALSE;
  return TRUE;
}

LsObject *ls_object_table_open(LsObjectTable *table, LsArena *arena, const char *text) {
  *table = (LsObjectTable){.arena = arena, .json = cJSON_Parse(text)};
  const cJSON *nodes = cJSON_GetObjectItemCaseSensitive(table->json, "nodes");
  const cJSON *node;
  cJSON_ArrayForEach (node, nodes)
    ls_list_push(arena, &table->objects, (LsObject){node});
  table->boxes_integers = boxes_integers(table);
  return object_at(table, member(table->json, "root", "root_index"));
}

void ls_object_table_close(LsObjectTable *table) {
  g_clear_pointer(&table->json, cJSON_Delete);
}

gboolean ls_object_enter(LsObjectTable *table) {
  if (!table->obstacle && (table->depth >= MAX_DEPTH || table->n_visits++ >= MAX_VISITS))
    table->obstacle = "it is too large, or refers to itself";
  table->depth += !table->obstacle;
  return !table->obstacle;
}

void ls_object_leave(LsObjectTable *table) {
  table->depth--;
}

static const char *valid_copy(LsArena *arena, const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
  return ls_strdup(arena, valid);
}

void ls_object_reject(LsObjectTable *table, const LsObject *object) {
  const char *kind = valid_copy(table->arena, ls_object_kind(object));
  if (!table->obstacle)
    table->obstacle = *kind ? ls_format(table->arena, "a `%s` in it is not understood", kind)
                            : "an object is missing";
}

const char *ls_object_kind(const LsObject *object) {
  const char *key = cJSON_GetStringValue(member(object->json, "type_key", "type"));
  if (!key || g_str_equal(key, "None"))
    return "";
  return strchr(key, '.') ? strrchr(key, '.') + 1 : key;
}

gboolean ls_object_is(const LsObject *object, const char *kind) {
  return g_str_equal(ls_object_kind(object), kind);
}

LsObject *ls_object_field(LsObjectTable *table, const LsObject *object, const char *name) {
  return object_at(table, raw_field(object, name));
}

gint64 ls_object_number(const LsObject *object, const char *name) {
  return integer_of(raw_field(object, name));
}

const char *ls_object_text(LsObjectTable *table, const LsObject *string) {
  const cJSON *text =
      cJSON_IsString(string->json) ? string->json : member(string->json, "repr_str", "data");
  return valid_copy(table->arena, cJSON_GetStringValue(text));
}

LsObjects ls_object_items(LsObjectTable *table, const LsObject *container) {
  LsObjects items = {0};
  const cJSON *keys = cJSON_GetObjectItemCaseSensitive(container->json, "keys");
  const cJSON *key = keys ? keys->child : NULL;
  const cJSON *data = cJSON_GetObjectItemCaseSensitive(container->json, "data");
  const cJSON *item;
  cJSON_ArrayForEach (item, data) {
    /* A map with strings for keys lists them apart, as bare text. */
    if (key) {
      ls_list_push(table->arena, &items,
                   ls_arena_copy(table->arena, &(LsObject){key}, sizeof(LsObject)));
      key = key->next;
    }
    ls_list_push(table->arena, &items, object_at(table, item));
  }
  return items;
}

static LsType type_of(LsObjectTable *table, const LsObject *object) {
  const LsObject *holder = raw_field(object, "ty") ? ls_object_field(table, object, "ty") : object;
  if (cJSON_IsNumber(raw_field(holder, "dtype")))
    holder = ls_object_field(table, holder, "dtype");
  const char *name = cJSON_GetStringValue(raw_field(holder, "dtype"));
  LsType type = LS_HANDLE;
  if (name && !ls_type_parse(name, &type))
    ls_object_reject(table, object);
  return type;
}

static const LsExpr *read_var(LsObjectTable *table, LsObject *object) {
  const char *field = raw_field(object, "name") ? "name" : "name_hint";
  const char *name = ls_object_text(table, ls_object_field(table, object, field));
  if (!object->made)
    object->made = (ls_object_is(object, "SizeVar") ? ls_size_var : ls_var)(
        table->arena, *name ? name : "i", type_of(table, object));
  return object->made;
}

static const LsExpr *operand(LsObjectTable *table, const LsObject *object, const char *name) {
  const LsExpr *e = ls_object_expr(table, ls_object_field(table, object, name));
  if (e->type.kind != LS_TYPE_VOID && e->type.kind != LS_TYPE_HANDLE && e->type.lanes == 1)
    return e;
  ls_object_reject(table, object);
  return ls_int(table->arena, LS_INT32, 0);
}

static const LsExpr *read_call(LsObjectTable *table, const LsObject *object) {
  const char *name = ls_object_text(table, ls_object_field(table, object, "op"));
  name = strchr(name, '.') ? strchr(name, '.') + 1 : name;
  LsExprs args = ls_object_exprs(table, ls_object_field(table, object, "args"));
  if (args.len == 3 && g_str_equal(name, "if_then_else"))
    return ls_expr_new(table->arena, LS_EXPR_IF_THEN_ELSE, args.items[1]->type, args);
  return *name ? ls_call(table->arena, type_of(table, object), name, args) : NULL;
}

static const LsExpr *read_constant(LsObjectTable *table, const LsObject *object) {
  LsArena *arena = table->arena;
  const cJSON *value = raw_field(object, "value");
  LsType type = type_of(table, object);
  if (ls_object_is(object, "IntImm") && table->boxes_integers)
    value = cJSON_GetObjectItemCaseSensitive(object_at(table, value)->json, "data");
  if (ls_object_is(object, "IntImm") && value && type.kind != LS_TYPE_HANDLE)
    return ls_number(arena, type, integer_of(value));
  if (ls_object_is(object, "FloatImm") && value && ls_type_is_float(type))
    return ls_float(arena, type,
                    cJSON_IsString(value) ? g_ascii_strtod(value->valuestring, NULL)
                                          : value->valuedouble);
  if (ls_object_is(object, "String"))
    return ls_string(arena, ls_object_text(table, object));
  if (ls_object_is(object, "StringImm"))
    return ls_string(arena, ls_object_text(table, ls_object_field(table, object, "value")));
  /* Annotations hold plain numbers, boxed in one way or another. */
  const cJSON *boxed = value ? value : raw_field(object, "v_int64");
  gboolean is_bool = ls_object_is(object, "BoxBool") || ls_object_is(object, "bool");
  if (is_bool || ls_object_is(object, "BoxInt") || ls_object_is(object, "int"))
    return ls_number(arena, is_bool ? LS_BOOL : LS_INT32,
                     integer_of(boxed ? boxed : member(object->json, "repr_str", "data")));
  return NULL;
}

/* NULL if @object is no expression. */
static const LsExpr *read_expr(LsObjectTable *table, LsObject *object) {
  static const char *const operators[] = {"Add",      "Sub", "Mul", "Div", "Mod", "FloorDiv",
                                          "FloorMod", "Min", "Max", "EQ",  "NE",  "LT",
                                          "LE",       "GT",  "GE",  "And", "Or"};
  LsArena *arena = table->arena;
  for (gsize i = 0; i < G_N_ELEMENTS(operators); i++) {
    if (!ls_object_is(object, operators[i]))
      continue;
    const LsExpr *a = operand(table, object, "a");
    return ls_binary(arena, LS_EXPR_ADD + i, a, operand(table, object, "b"));
  }
  if (ls_object_is_typed_buffer(table, object))
    return ls_object_buffer(table, object)->data;
  if (ls_object_is(object, "Var") || ls_object_is(object, "SizeVar"))
    return read_var(table, object);
  if (ls_object_is(object, "Cast"))
    return ls_cast(arena, type_of(table, object), operand(table, object, "value"));
  if (ls_object_is(object, "Not"))
    return ls_not(arena, operand(table, object, "a"));
  if (ls_object_is(object, "Select"))
    return ls_choose(arena, LS_EXPR_SELECT, operand(table, object, "condition"),
                     operand(table, object, "true_value"), operand(table, object, "false_value"));
  if (ls_object_is(object, "Call"))
    return read_call(table, object);
  if (ls_object_is(object, "Array"))
    return ls_expr_new(arena, LS_EXPR_LIST, LS_VOID, ls_object_exprs(table, object));
  if (!ls_object_is(object, "BufferLoad") && !ls_object_is(object, "TensorLoad"))
    return read_constant(table, object);
  const LsBuffer *buffer = ls_object_accessed(table, object);
  LsExprs indices = ls_object_exprs(table, ls_object_field(table, object, "indices"));
  return indices.len == buffer->shape.len ? ls_load(arena, buffer, indices) : NULL;
}

const LsExpr *ls_object_expr(LsObjectTable *table, LsObject *object) {
  const LsExpr *e = NULL;
  if (ls_object_enter(table)) {
    e = read_expr(table, object);
    ls_object_leave(table);
  }
  if (!e)
    ls_object_reject(table, object);
  return e ? e : ls_int(table->arena, LS_INT32, 0);
}

LsExprs ls_object_exprs(LsObjectTable *table, const LsObject *array) {
  LsObjects items = ls_object_items(table, array);
  LsExprs exprs = {0};
  LS_EACH (item, items)
    ls_list_push(table->arena, &exprs, ls_object_expr(table, item));
  return exprs;
}

gboolean ls_object_is_typed_buffer(LsObjectTable *table, const LsObject *object) {
  return ls_object_is(object, "Var") &&
         ls_object_is(ls_object_field(table, object, "ty"), "BufferType");
}

const LsBuffer *ls_object_buffer(LsObjectTable *table, LsObject *object) {
  gboolean is_typed = ls_object_is_typed_buffer(table, object);
  if (!is_typed && !ls_object_is(object, "Buffer")) {
    ls_object_reject(table, object);
    return ls_buffer_new(table->arena, (LsBuffer){.name = "", .type = LS_INT32});
  }
  if (object->made)
    return object->made;
  LsObject *data = ls_object_field(table, object, "data");
  const LsObject *layout = is_typed ? ls_object_field(table, object, "ty") : object;
  const LsObject *pointer =
      is_typed ? layout
               : ls_object_field(table, data, raw_field(data, "ty") ? "ty" : "type_annotation");
  const char *scope = ls_object_text(table, ls_object_field(table, pointer, "storage_scope"));
  LsBuffer fields = {.name = ls_object_text(table, ls_object_field(table, object, "name"))};
  fields.type = type_of(table, object);
  fields.scope = *scope ? scope : NULL;
  fields.data = ls_object_is(data, "Var") ? ls_object_expr(table, data) : NULL;
  fields.shape = ls_object_exprs(table, ls_object_field(table, layout, "shape"));
  fields.strides = ls_object_exprs(table, ls_object_field(table, layout, "strides"));
  object->made = ls_buffer_new(table->arena, fields);
  return object->made;
}

const LsBuffer *ls_object_accessed(LsObjectTable *table, const LsObject *access) {
  const char *field = raw_field(access, "source") ? "source" : "buffer";
  return ls_object_buffer(table, ls_object_field(table, access, field));
}

const LsIndexMap *ls_index_map_from_json(LsArena *arena, const char *text) {
  LsObjectTable table;
  const LsObject *root = ls_object_table_open(&table, arena, text);
  LsIndexMap map = {0};
  map.vars = ls_object_exprs(&table, ls_object_field(&table, root, "initial_indices"));
  map.results = ls_object_exprs(&table, ls_object_field(&table, root, "final_indices"));
  gboolean is_read = !table.obstacle && map.vars.len > 0 && map.results.len > 0;
  LS_EACH (var, map.vars)
    is_read &= var->kind == LS_EXPR_VAR && ls_type_is_integer(var->type);
  ls_object_table_close(&table);
  return is_read ? ls_arena_copy(arena, &map, sizeof map) : NULL;
}
