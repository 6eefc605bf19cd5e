/* Strings. They hold UTF-8, are indexed by character, and are all interned. */
#include "ir/python/private.h"

enum {
  FIRST_TABLE_SIZE = 2048,
  BYTES_PER_STEP = 64,
};

static guint32 hash_text(const char *text, gsize length) {
  guint32 hash = 2166136261U;
  for (gsize i = 0; i < length; i++)
    hash = (hash ^ (guchar)text[i]) * 16777619U;
  return hash ^ hash >> 15;
}

static void grow_table(LsPy *py) {
  guint size = py->strings ? (py->strings_mask + 1) * 2 : FIRST_TABLE_SIZE;
  const LsPyStr **table = ls_new_array(py->scratch, const LsPyStr *, size);
  for (guint i = 0; py->strings && i <= py->strings_mask; i++) {
    if (!py->strings[i])
      continue;
    guint slot = py->strings[i]->hash & (size - 1);
    while (table[slot])
      slot = (slot + 1) & (size - 1);
    table[slot] = py->strings[i];
  }
  py->strings = table;
  py->strings_mask = size - 1;
}

const LsPyStr *ls_py_intern(LsPy *py, const char *text, gsize length) {
  if (G_UNLIKELY(py->n_strings * 2 >= py->strings_mask))
    grow_table(py);
  if (G_UNLIKELY(length > BYTES_PER_STEP)) {
    ls_py_reserve(py, length, 1);
    ls_py_spend(py, length / BYTES_PER_STEP);
  }
  guint32 hash = hash_text(text, length);
  guint slot = hash & py->strings_mask;
  for (const LsPyStr *str; (str = py->strings[slot]); slot = (slot + 1) & py->strings_mask)
    if (str->hash == hash && str->length == length && memcmp(str->text, text, length) == 0)
      return str;
  LsPyStr *str = ls_arena_alloc(py->scratch, sizeof *str + length + 1);
  str->length = length;
  str->hash = hash;
  memcpy(str->text, text, length);
  py->n_strings++;
  return py->strings[slot] = str;
}

const LsPyStr *ls_py_name(LsPy *py, const char *text) {
  return ls_py_intern(py, text, strlen(text));
}

LsPyValue ls_py_str(LsPy *py, const char *text) {
  return ls_py_object(&ls_py_str_type, ls_py_name(py, text));
}

LsPyValue ls_py_substring(LsPy *py, const char *start, const char *end) {
  return ls_py_object(&ls_py_str_type, ls_py_intern(py, start, end - start));
}

const char *ls_py_lasting(LsPy *py, const LsPyStr *str) {
  if (!str->lasting)
    ((LsPyStr *)str)->lasting = ls_strndup(py->arena, str->text, str->length);
  return str->lasting;
}

void ls_py_append(LsPy *py, LsPyText *text, const char *more, gssize length) {
  if (length < 0)
    length = strlen(more);
  if (length == 0)
    return;
  if (text->len + length > text->capacity) {
    gint64 capacity = MAX((text->len + length) * 3 / 2, 32);
    ls_py_reserve(py, capacity, 1);
    char *items = ls_arena_alloc(py->scratch, capacity);
    if (text->len)
      memcpy(items, text->items, text->len);
    *text = (LsPyText){items, text->len, capacity};
  }
  memcpy(text->items + text->len, more, length);
  text->len += length;
}

LsPyValue ls_py_finish(LsPy *py, LsPyText text) {
  return ls_py_object(&ls_py_str_type, ls_py_intern(py, text.len ? text.items : "", text.len));
}

static gint64 str_length(LsPy *py, LsPyValue self) {
  ls_py_spend(py, self.str->length / BYTES_PER_STEP);
  return g_utf8_strlen(self.str->text, self.str->length);
}

static LsPyValue str_next(LsPy *py, LsPyValue self, gint64 *cursor) {
  if (*cursor >= self.str->length)
    return LS_PY_ABSENT;
  const char *start = self.str->text + *cursor;
  const char *end = g_utf8_next_char(start);
  *cursor += end - start;
  return ls_py_substring(py, start, end);
}

static LsPyValue str_item(LsPy *py, LsPyValue self, LsPyValue key) {
  gint64 length = str_length(py, self);
  LsPyStride stride = key.type == &ls_py_slice_type
                          ? ls_py_resolve_slice(py, key.pointer, length)
                          : (LsPyStride){ls_py_resolve_index(py, self, key, length), 1, 1};
  LsPyText text = {0};
  const char *at = self.str->text;
  for (gint64 i = 0; i < stride.count; i++) {
    at = g_utf8_offset_to_pointer(at, i == 0 ? stride.start : stride.step);
    ls_py_append(py, &text, at, g_utf8_next_char(at) - at);
  }
  return ls_py_finish(py, text);
}

static gboolean str_contains(LsPy *py, LsPyValue self, LsPyValue item) {
  ls_py_spend(py, self.str->length / BYTES_PER_STEP);
  return strstr(self.str->text, ls_py_to_str(py, item)->text) != NULL;
}

static LsPyValue repeat(LsPy *py, const LsPyStr *str, gint64 count) {
  LsPyText text = {0};
  if (str->length > 0)
    ls_py_reserve(py, count, 4 * (gsize)str->length);
  for (gint64 i = 0; i < count && str->length > 0; i++)
    ls_py_append(py, &text, str->text, str->length);
  return ls_py_finish(py, text);
}

static LsPyValue str_binary(LsPy *py, LsPyOp op, LsPyValue a, LsPyValue b) {
  if (op == LS_PY_MOD && a.type == &ls_py_str_type)
    return ls_py_percent_format(py, a.str->text, b);
  if (op == LS_PY_MUL && (ls_py_is_integer(a) || ls_py_is_integer(b)))
    return ls_py_is_integer(a) ? repeat(py, b.str, ls_py_to_int(py, a))
                               : repeat(py, a.str, ls_py_to_int(py, b));
  if (a.type != b.type)
    return LS_PY_ABSENT;
  if (ls_py_is_comparison(op))
    return ls_py_bool(ls_py_order_holds(op, strcmp(a.str->text, b.str->text)));
  if (op != LS_PY_ADD)
    return LS_PY_ABSENT;
  LsPyText text = {0};
  ls_py_append(py, &text, a.str->text, a.str->length);
  ls_py_append(py, &text, b.str->text, b.str->length);
  return ls_py_finish(py, text);
}

static const char *str_repr(LsPy *py, LsPyValue self) {
  const char *at = self.str->text;
  const char *quote = strchr(at, '\'') && !strchr(at, '"') ? "\"" : "'";
  LsPyText text = {0};
  ls_py_append(py, &text, quote, 1);
  for (; *at; at++) {
    if (*at == *quote || *at == '\\')
      ls_py_append(py, &text, "\\", 1);
    if (*at == '\n' || *at == '\r' || *at == '\t')
      ls_py_append(py, &text, *at == '\n' ? "\\n" : *at == '\r' ? "\\r" : "\\t", 2);
    else if (g_ascii_iscntrl(*at))
      ls_py_append(py, &text, ls_format(py->scratch, "\\x%02x", *at), -1);
    else
      ls_py_append(py, &text, at, 1);
  }
  ls_py_append(py, &text, quote, 1);
  return ls_py_finish(py, text).str->text;
}

static LsPyValue str_construct(LsPyCall *call) {
  LsPyValue value;
  ls_py_bind(call, "object?", &value);
  return value.type ? ls_py_convert_field(call->py, value, 's') : ls_py_str(call->py, "");
}

const LsPyType ls_py_str_type = {
    .name = "str",
    .methods = ls_py_str_methods,
    .construct = str_construct,
    .item = str_item,
    .binary = str_binary,
    .next = str_next,
    .length = str_length,
    .contains = str_contains,
    .repr = str_repr,
};
