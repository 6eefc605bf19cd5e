/* The ordered table, and the dicts and sets that are made of it. */
#include "ir/python/private.h"

#include <math.h>

enum {
  MOST_ENTRIES_SCANNED = 8
};

guint ls_py_hash(LsPy *py, LsPyValue value) {
  if (value.type == &ls_py_str_type)
    return value.str->hash;
  value = ls_py_operand(py, value);
  if (value.type == &ls_py_list_type || value.type == &ls_py_dict_type)
    ls_py_raise(py, "TypeError", "a `%s` can change, so it cannot be a key", value.type->name);
  guint64 bits = value.integer;
  if (value.type == &ls_py_float_type && fabs(value.real) < 0x1p63 &&
      value.real == floor(value.real)) {
    bits = (gint64)value.real;
  } else if (value.type == &ls_py_wide_type) {
    bits = (guint64)ls_py_to_wide(py, value);
  } else if (value.type == &ls_py_set_type) {
    bits = ls_py_length(py, value);
  } else if (value.type == &ls_py_tuple_type) {
    LsPyValues items = ls_py_to_items(py, value);
    ls_py_check_stack(py);
    ls_py_spend(py, 1);
    bits = 0;
    LS_EACH (item, items)
      bits = bits * 31 + ls_py_hash(py, item);
  }
  return (guint)(bits * G_GUINT64_CONSTANT(0x9E3779B97F4A7C15) >> 32);
}

/* Strings are interned, so they need no comparison and no @py. */
static inline gboolean holds(LsPy *py, const LsPyEntry *entry, LsPyValue key, guint hash) {
  if (entry->hash != hash || !entry->key.type)
    return FALSE;
  if (key.type == &ls_py_str_type || ls_py_is_opaque(key) || ls_py_is_opaque(entry->key))
    return ls_py_same(entry->key, key);
  return ls_py_equal(py, entry->key, key);
}

static inline LsPyEntry *find(LsPy *py, const LsPyDict *dict, LsPyValue key, guint hash) {
  LsPyEntry *entries = dict->entries.items;
  if (!dict->slots) {
    for (int i = 0; i < dict->entries.len; i++)
      if (holds(py, &entries[i], key, hash))
        return &entries[i];
    return NULL;
  }
  for (guint slot = hash & dict->mask; dict->slots[slot]; slot = (slot + 1) & dict->mask)
    if (holds(py, &entries[dict->slots[slot] - 1], key, hash))
      return &entries[dict->slots[slot] - 1];
  return NULL;
}

static void index_entry(LsPyDict *dict, int position) {
  guint slot = dict->entries.items[position].hash & dict->mask;
  while (dict->slots[slot])
    slot = (slot + 1) & dict->mask;
  dict->slots[slot] = position + 1;
}

/* Makes room for more entries, and drops the removed ones. */
static void grow(LsPy *py, LsPyDict *dict) {
  int capacity = 4;
  while (capacity < 2 * dict->count)
    capacity *= 2;
  ls_py_reserve(py, capacity, sizeof(LsPyEntry) + 2 * sizeof(int));
  LsPyDict grown = {.entries = {ls_new_array(py->scratch, LsPyEntry, capacity), 0, capacity},
                    .count = dict->count};
  LS_EACH (entry, dict->entries)
    if (entry.key.type)
      grown.entries.items[grown.entries.len++] = entry;
  if (capacity > MOST_ENTRIES_SCANNED) {
    grown.slots = ls_new_array(py->scratch, int, 2 * capacity);
    grown.mask = 2 * capacity - 1;
    for (int i = 0; i < grown.entries.len; i++)
      index_entry(&grown, i);
  }
  *dict = grown;
}

LsPyValue ls_py_dict_set(LsPy *py, LsPyDict *dict, LsPyValue key, LsPyValue value) {
  guint hash = ls_py_hash(py, key);
  LsPyEntry *entry = find(py, dict, key, hash);
  if (entry) {
    LsPyValue replaced = entry->value;
    entry->value = value;
    return replaced;
  }
  if (dict->entries.len == dict->entries.capacity)
    grow(py, dict);
  dict->entries.items[dict->entries.len++] = (LsPyEntry){key, value, hash};
  dict->count++;
  if (dict->slots)
    index_entry(dict, dict->entries.len - 1);
  return LS_PY_ABSENT;
}

LsPyValue ls_py_dict_set_name(LsPy *py, LsPyDict *dict, const LsPyStr *name, LsPyValue value) {
  return ls_py_dict_set(py, dict, ls_py_object(&ls_py_str_type, name), value);
}

LsPyValue ls_py_dict_get(LsPy *py, const LsPyDict *dict, LsPyValue key) {
  if (ls_py_is_opaque(key))
    return key;
  const LsPyEntry *entry = find(py, dict, key, ls_py_hash(py, key));
  return entry ? entry->value : LS_PY_ABSENT;
}

LsPyValue ls_py_dict_get_name(const LsPyDict *dict, const LsPyStr *name) {
  const LsPyEntry *entry = find(NULL, dict, ls_py_object(&ls_py_str_type, name), name->hash);
  return entry ? entry->value : LS_PY_ABSENT;
}

LsPyValue ls_py_dict_remove(LsPy *py, LsPyDict *dict, LsPyValue key) {
  LsPyEntry *entry = find(py, dict, key, ls_py_hash(py, key));
  if (!entry)
    return LS_PY_ABSENT;
  entry->key = LS_PY_ABSENT;
  dict->count--;
  return entry->value;
}

const LsPyEntry *ls_py_dict_next(const LsPyDict *dict, gint64 *cursor) {
  while (*cursor < dict->entries.len) {
    const LsPyEntry *entry = &dict->entries.items[(*cursor)++];
    if (entry->key.type)
      return entry;
  }
  return NULL;
}

void ls_py_dict_update(LsPy *py, LsPyDict *dict, LsPyValue other) {
  LsPyValues items = ls_py_to_items(py, other);
  LS_EACH (item, items) {
    LsPyValues pair = other.type == &ls_py_dict_type
                          ? LS_LIST_OF(LsPyValues, item, ls_py_dict_get(py, other.pointer, item))
                          : ls_py_to_items(py, item);
    if (pair.len != 2)
      ls_py_raise(py, "ValueError", "expected a key and a value, not %d items", pair.len);
    ls_py_dict_set(py, dict, pair.items[0], pair.items[1]);
  }
}

/* What a dict or a set points to. */
typedef struct {
  LsPyDict table;
  LsPyValue make_missing; /* the factory of a defaultdict */
} Dict;

LsPyValue ls_py_dict_new(LsPy *py, const LsPyType *type) {
  return ls_py_object(type, ls_new(py->scratch, Dict));
}

static gint64 dict_length(LsPy *py G_GNUC_UNUSED, LsPyValue self) {
  return ((const LsPyDict *)self.pointer)->count;
}

static LsPyValue dict_next(LsPy *py G_GNUC_UNUSED, LsPyValue self, gint64 *cursor) {
  const LsPyEntry *entry = ls_py_dict_next(self.pointer, cursor);
  return entry ? entry->key : LS_PY_ABSENT;
}

static gboolean dict_contains(LsPy *py, LsPyValue self, LsPyValue key) {
  return ls_py_dict_get(py, self.pointer, key).type != NULL;
}

static LsPyValue require_key(LsPy *py, LsPyValue found, LsPyValue key) {
  if (!found.type)
    ls_py_raise(py, "KeyError", "%s", ls_py_repr(py, key));
  return found;
}

static LsPyValue dict_item(LsPy *py, LsPyValue self, LsPyValue key) {
  Dict *dict = self.object;
  LsPyValue value = ls_py_dict_get(py, &dict->table, key);
  if (!value.type && ls_py_given(dict->make_missing)) {
    value = ls_py_call(py, dict->make_missing, (LsPyValues){0});
    ls_py_dict_set(py, &dict->table, key, value);
  }
  return require_key(py, value, key);
}

static void dict_set_item(LsPy *py, LsPyValue self, LsPyValue key, LsPyValue value) {
  ls_py_dict_set(py, self.object, key, value);
}

static void dict_delete_item(LsPy *py, LsPyValue self, LsPyValue key) {
  require_key(py, ls_py_dict_remove(py, self.object, key), key);
}

static LsPyValue copy_of(LsPy *py, LsPyValue self) {
  if (self.type == &ls_py_set_type)
    return ls_py_set(py, ls_py_to_items(py, self));
  LsPyValue copy = ls_py_dict_new(py, &ls_py_dict_type);
  ls_py_dict_update(py, copy.object, self);
  return copy;
}

/* Whether every entry of @a is in @b too. */
static gboolean is_within(LsPy *py, LsPyValue a, LsPyValue b) {
  gint64 cursor = 0;
  ls_py_spend(py, dict_length(py, a));
  for (const LsPyEntry *entry; (entry = ls_py_dict_next(a.pointer, &cursor));) {
    LsPyValue other = ls_py_dict_get(py, b.pointer, entry->key);
    if (!other.type || !ls_py_equal(py, entry->value, other))
      return FALSE;
  }
  return TRUE;
}

static LsPyValue dict_binary(LsPy *py, LsPyOp op, LsPyValue a, LsPyValue b) {
  if (a.type != b.type)
    return LS_PY_ABSENT;
  if (op == LS_PY_EQ || op == LS_PY_NE)
    return ls_py_bool((dict_length(py, a) == dict_length(py, b) && is_within(py, a, b)) ==
                      (op == LS_PY_EQ));
  if (op != LS_PY_BIT_OR)
    return LS_PY_ABSENT;
  LsPyValue merged = copy_of(py, a);
  ls_py_dict_update(py, merged.object, b);
  return merged;
}

static const char *dict_repr(LsPy *py, LsPyValue self) {
  LsStrings parts = {0};
  gint64 cursor = 0;
  for (const LsPyEntry *entry; (entry = ls_py_dict_next(self.pointer, &cursor));)
    ls_list_push(
        py->scratch, &parts,
        ls_format(py->scratch, "%s: %s", ls_py_repr(py, entry->key), ls_py_repr(py, entry->value)));
  return ls_format(py->scratch, "{%s}", ls_strings_join(py->scratch, parts, ", "));
}

static void update_from_arguments(const LsPyCall *call, LsPyDict *dict, int first) {
  for (int i = first; i < call->positional.len; i++)
    ls_py_dict_update(call->py, dict, call->positional.items[i].value);
  LS_EACH (argument, call->keywords)
    ls_py_dict_set_name(call->py, dict, argument.keyword, argument.value);
}

static LsPyValue dict_construct(LsPyCall *call) {
  LsPyValue dict = ls_py_dict_new(call->py, &ls_py_dict_type);
  update_from_arguments(call, dict.object, 0);
  return dict;
}

LsPyValue ls_py_defaultdict(LsPyCall *call) {
  Dict *dict = ls_new(call->py->scratch, Dict);
  ls_py_bind(call, "default_factory? ...", &dict->make_missing);
  update_from_arguments(call, &dict->table, 1);
  return ls_py_object(&ls_py_dict_type, dict);
}

static LsPyValue dict_update(LsPyCall *call) {
  update_from_arguments(call, call->self.object, 0);
  return LS_PY_NONE;
}

enum {
  VIEW_KEYS,
  VIEW_VALUES,
  VIEW_ITEMS,
};

static LsPyValue dict_view(LsPyCall *call) {
  LsPyValues items = {0};
  gint64 cursor = 0;
  for (const LsPyEntry *entry; (entry = ls_py_dict_next(call->self.pointer, &cursor));) {
    LsPyValues pair = LS_LIST_OF(LsPyValues, entry->key, entry->value);
    ls_py_push(call->py, &items,
               call->tag == VIEW_ITEMS ? ls_py_tuple(call->py, pair) : pair.items[call->tag]);
  }
  return ls_py_sequence(call->py, &ls_py_list_type, items);
}

enum {
  LOOK_GET,
  LOOK_POP,
  LOOK_SETDEFAULT,
};

static LsPyValue dict_look_up(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue key, fallback;
  ls_py_bind(call, "key default?", &key, &fallback);
  LsPyValue value = call->tag == LOOK_POP ? ls_py_dict_remove(py, call->self.object, key)
                                          : ls_py_dict_get(py, call->self.pointer, key);
  if (value.type)
    return value;
  if (call->tag == LOOK_POP)
    return require_key(py, fallback, key);
  value = fallback.type ? fallback : LS_PY_NONE;
  if (call->tag == LOOK_SETDEFAULT)
    ls_py_dict_set(py, call->self.object, key, value);
  return value;
}

static LsPyValue dict_copy(LsPyCall *call) {
  return copy_of(call->py, call->self);
}

static LsPyValue dict_clear(LsPyCall *call) {
  *(LsPyDict *)call->self.object = (LsPyDict){0};
  return LS_PY_NONE;
}

static LsPyValue dict_fromkeys(LsPyCall *call) {
  LsPyValue iterable, value;
  ls_py_bind(call, "iterable value?", &iterable, &value);
  LsPyValue dict = ls_py_dict_new(call->py, &ls_py_dict_type);
  LsPyValues keys = ls_py_to_items(call->py, iterable);
  LS_EACH (key, keys)
    ls_py_dict_set(call->py, dict.object, key, value.type ? value : LS_PY_NONE);
  return dict;
}

static const LsPyNative dict_methods[] = {
    LS_PY_PURE("keys", dict_view, VIEW_KEYS),
    LS_PY_PURE("values", dict_view, VIEW_VALUES),
    LS_PY_PURE("items", dict_view, VIEW_ITEMS),
    LS_PY_PURE("get", dict_look_up, LOOK_GET),
    LS_PY_PURE("copy", dict_copy, 0),
    LS_PY_NATIVE("pop", dict_look_up, LOOK_POP),
    LS_PY_NATIVE("setdefault", dict_look_up, LOOK_SETDEFAULT),
    LS_PY_NATIVE("update", dict_update, 0),
    LS_PY_NATIVE("clear", dict_clear, 0),
    {0},
};
static const LsPyNative dict_statics[] = {LS_PY_PURE("fromkeys", dict_fromkeys, 0), {0}};

const LsPyType ls_py_dict_type = {
    .name = "dict",
    .methods = dict_methods,
    .statics = dict_statics,
    .construct = dict_construct,
    .constructs_purely = TRUE,
    .item = dict_item,
    .set_item = dict_set_item,
    .delete_item = dict_delete_item,
    .binary = dict_binary,
    .next = dict_next,
    .length = dict_length,
    .contains = dict_contains,
    .repr = dict_repr,
};

LsPyValue ls_py_set(LsPy *py, LsPyValues items) {
  LsPyValue set = ls_py_dict_new(py, &ls_py_set_type);
  LS_EACH (item, items)
    ls_py_dict_set(py, set.object, item, LS_PY_NONE);
  return set;
}

/* Adds to @items the members of @from that are, or are not, in @other. */
static void select_members(LsPy *py, LsPyValues *items, LsPyValue from, LsPyValue other,
                           gboolean shared) {
  LsPyValues members = ls_py_to_items(py, from);
  LS_EACH (member, members)
    if (dict_contains(py, other, member) == shared)
      ls_py_push(py, items, member);
}

static LsPyValue set_binary(LsPy *py, LsPyOp op, LsPyValue a, LsPyValue b) {
  if (a.type != b.type)
    return LS_PY_ABSENT;
  if (ls_py_is_comparison(op)) {
    if (!is_within(py, a, b) && !is_within(py, b, a))
      return ls_py_bool(op == LS_PY_NE);
    return ls_py_bool(ls_py_order_holds(op, dict_length(py, a) - dict_length(py, b)));
  }
  if (op != LS_PY_SUB && (op < LS_PY_BIT_AND || op > LS_PY_BIT_XOR))
    return LS_PY_ABSENT;
  LsPyValues items = {0};
  if (op == LS_PY_BIT_OR)
    ls_py_extend(py, &items, a);
  else
    select_members(py, &items, a, b, op == LS_PY_BIT_AND);
  if (op == LS_PY_BIT_OR || op == LS_PY_BIT_XOR)
    select_members(py, &items, b, a, FALSE);
  return ls_py_set(py, items);
}

static const char *set_repr(LsPy *py, LsPyValue self) {
  return dict_length(py, self) ? ls_py_repr_items(py, "{", ls_py_to_items(py, self), "}") : "set()";
}

static LsPyValue set_construct(LsPyCall *call) {
  LsPyValue iterable;
  ls_py_bind(call, "iterable?", &iterable);
  return ls_py_set(call->py, iterable.type ? ls_py_to_items(call->py, iterable) : (LsPyValues){0});
}

static LsPyValue set_combine(LsPyCall *call) {
  return set_binary(call->py, call->tag, call->self, set_construct(call));
}

static LsPyValue set_update(LsPyCall *call) {
  *(Dict *)call->self.object = *(Dict *)set_combine(call).object;
  return LS_PY_NONE;
}

enum {
  SET_ADD,
  SET_DISCARD,
  SET_REMOVE,
};

static LsPyValue set_change(LsPyCall *call) {
  LsPyValue item;
  ls_py_bind(call, "item", &item);
  if (call->tag == SET_ADD)
    ls_py_dict_set(call->py, call->self.object, item, LS_PY_NONE);
  else if (call->tag == SET_REMOVE || dict_contains(call->py, call->self, item))
    dict_delete_item(call->py, call->self, item);
  return LS_PY_NONE;
}

static const LsPyNative set_methods[] = {
    LS_PY_NATIVE("add", set_change, SET_ADD),
    LS_PY_NATIVE("discard", set_change, SET_DISCARD),
    LS_PY_NATIVE("remove", set_change, SET_REMOVE),
    LS_PY_NATIVE("update", set_update, LS_PY_BIT_OR),
    LS_PY_NATIVE("clear", dict_clear, 0),
    LS_PY_PURE("copy", dict_copy, 0),
    LS_PY_PURE("union", set_combine, LS_PY_BIT_OR),
    LS_PY_PURE("intersection", set_combine, LS_PY_BIT_AND),
    LS_PY_PURE("difference", set_combine, LS_PY_SUB),
    LS_PY_PURE("issubset", set_combine, LS_PY_LE),
    LS_PY_PURE("issuperset", set_combine, LS_PY_GE),
    {0},
};

const LsPyType ls_py_set_type = {
    .name = "set",
    .methods = set_methods,
    .construct = set_construct,
    .constructs_purely = TRUE,
    .binary = set_binary,
    .next = dict_next,
    .length = dict_length,
    .contains = dict_contains,
    .repr = set_repr,
};
