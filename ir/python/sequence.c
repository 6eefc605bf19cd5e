/* Tuples and lists, and what steps through things: slices, ranges and iterators. */
#include "ir/python/private.h"

static LsPyValues *items_of(LsPyValue sequence) {
  return sequence.object;
}

void ls_py_push(LsPy *py, LsPyValues *items, LsPyValue item) {
  if (items->len >= items->capacity)
    ls_py_reserve(py, items->len, 2 * sizeof item);
  ls_list_push(py->scratch, items, item);
}

void ls_py_extend(LsPy *py, LsPyValues *items, LsPyValue iterable) {
  /* A list can be extended by itself. */
  gint64 count = iterable.pointer == items ? items->len : G_MAXINT64;
  if (iterable.type == &ls_py_range_type)
    ls_py_reserve(py, ls_py_length(py, iterable), sizeof iterable);
  gint64 cursor = 0;
  for (LsPyValue item; count-- > 0 && (item = ls_py_next(py, iterable, &cursor)).type;)
    ls_py_push(py, items, item);
}

LsPyValue ls_py_sequence(LsPy *py, const LsPyType *type, LsPyValues items) {
  return ls_py_object(type, ls_arena_copy(py->scratch, &items, sizeof items));
}

LsPyValue ls_py_tuple(LsPy *py, LsPyValues items) {
  ls_py_reserve(py, items.len, sizeof *items.items);
  return ls_py_sequence(py, &ls_py_tuple_type, ls_list_copy(py->scratch, items));
}

LsPyValue ls_py_list(LsPy *py, LsPyValues items) {
  return ls_py_object(&ls_py_list_type, ls_py_tuple(py, items).pointer);
}

static LsPyStride stride_between(LsPy *py, gint64 start, gint64 stop, gint64 step) {
  if (step == 0)
    ls_py_raise(py, "ValueError", "the step cannot be zero");
  LsPyWide count = ((LsPyWide)stop - start + step + (step > 0 ? -1 : 1)) / step;
  return (LsPyStride){start, step, (gint64)CLAMP(count, 0, G_MAXINT64)};
}

static gint64 slice_bound(LsPy *py, LsPyValue bound, gint64 fallback, gint64 length, gint64 step) {
  if (!ls_py_given(bound))
    return fallback;
  gint64 position = ls_py_to_int(py, bound);
  if (position < 0)
    position += length;
  return step > 0 ? CLAMP(position, 0, length) : CLAMP(position, -1, length - 1);
}

LsPyStride ls_py_resolve_slice(LsPy *py, const LsPySlice *slice, gint64 length) {
  gint64 step = ls_py_given(slice->step) ? ls_py_to_int(py, slice->step) : 1;
  return stride_between(py, slice_bound(py, slice->start, step > 0 ? 0 : length - 1, length, step),
                        slice_bound(py, slice->stop, step > 0 ? length : -1, length, step), step);
}

gint64 ls_py_resolve_index(LsPy *py, LsPyValue sequence, LsPyValue index, gint64 length) {
  gint64 position = ls_py_to_int(py, index);
  if (position < -length || position >= length)
    ls_py_raise(py, "IndexError",
                "index %" G_GINT64_FORMAT " is out of range for a %s of length %" G_GINT64_FORMAT,
                position, ls_py_type_name(sequence), length);
  return position < 0 ? position + length : position;
}

static gint64 sequence_length(LsPy *py G_GNUC_UNUSED, LsPyValue self) {
  return items_of(self)->len;
}

static LsPyValue sequence_next(LsPy *py G_GNUC_UNUSED, LsPyValue self, gint64 *cursor) {
  return *cursor < items_of(self)->len ? items_of(self)->items[(*cursor)++] : LS_PY_ABSENT;
}

static LsPyValue sequence_item(LsPy *py, LsPyValue self, LsPyValue key) {
  LsPyValues items = *items_of(self);
  if (key.type != &ls_py_slice_type)
    return items.items[ls_py_resolve_index(py, self, key, items.len)];
  LsPyStride stride = ls_py_resolve_slice(py, key.pointer, items.len);
  LsPyValues chosen = {0};
  for (gint64 i = 0; i < stride.count; i++)
    ls_py_push(py, &chosen, items.items[stride.start + i * stride.step]);
  return ls_py_sequence(py, self.type, chosen);
}

static LsPyValue compare(LsPy *py, LsPyOp op, LsPyValues a, LsPyValues b) {
  gboolean is_equality = op == LS_PY_EQ || op == LS_PY_NE;
  ls_py_check_stack(py);
  for (int i = 0; i < MIN(a.len, b.len) && (a.len == b.len || !is_equality); i++) {
    ls_py_spend(py, 1);
    if (ls_py_same(a.items[i], b.items[i]))
      continue;
    LsPyValue equal = ls_py_binary(py, LS_PY_EQ, a.items[i], b.items[i]);
    if (ls_py_is_opaque(equal))
      return equal;
    if (!ls_py_truth(py, equal))
      return is_equality ? ls_py_bool(op == LS_PY_NE)
                         : ls_py_binary(py, op, a.items[i], b.items[i]);
  }
  return ls_py_bool(ls_py_order_holds(op, a.len - b.len));
}

static LsPyValue repeat(LsPy *py, LsPyValue sequence, gint64 count) {
  LsPyValues items = {0};
  int length = items_of(sequence)->len;
  if (length > 0)
    ls_py_reserve(py, count, length * sizeof sequence);
  for (gint64 i = 0; i < count && length > 0; i++)
    ls_py_extend(py, &items, sequence);
  return ls_py_sequence(py, sequence.type, items);
}

static LsPyValue sequence_binary(LsPy *py, LsPyOp op, LsPyValue a, LsPyValue b) {
  if (op == LS_PY_MUL && (ls_py_is_integer(a) || ls_py_is_integer(b)))
    return ls_py_is_integer(a) ? repeat(py, b, ls_py_to_int(py, a))
                               : repeat(py, a, ls_py_to_int(py, b));
  if (a.type != b.type)
    return LS_PY_ABSENT;
  if (ls_py_is_comparison(op))
    return compare(py, op, *items_of(a), *items_of(b));
  if (op != LS_PY_ADD)
    return LS_PY_ABSENT;
  LsPyValues items = {0};
  ls_py_extend(py, &items, a);
  ls_py_extend(py, &items, b);
  return ls_py_sequence(py, a.type, items);
}

const char *ls_py_repr_items(LsPy *py, const char *open, LsPyValues items, const char *close) {
  LsPyText text = {0};
  ls_py_append(py, &text, open, -1);
  for (int i = 0; i < items.len; i++) {
    ls_py_append(py, &text, ", ", i > 0 ? 2 : 0);
    ls_py_append(py, &text, ls_py_repr(py, items.items[i]), -1);
  }
  ls_py_append(py, &text, close, strlen(close) + 1);
  return text.items;
}

static const char *sequence_repr(LsPy *py, LsPyValue self) {
  LsPyValues items = *items_of(self);
  if (self.type == &ls_py_list_type)
    return ls_py_repr_items(py, "[", items, "]");
  return ls_py_repr_items(py, "(", items, items.len == 1 ? ",)" : ")");
}

static LsPyValue sequence_construct(LsPyCall *call) {
  LsPyValue iterable;
  ls_py_bind(call, "iterable?", &iterable);
  LsPyValues items = {0};
  if (iterable.type)
    ls_py_extend(call->py, &items, iterable);
  return ls_py_sequence(call->py, call->self.pointer, items);
}

/* Replaces @count items from @start on. */
static void splice(LsPy *py, LsPyValues *list, gint64 start, gint64 count, LsPyValues replacement) {
  int n_after = list->len - start - count;
  ls_py_spend(py, n_after / 16);
  for (gint64 i = count; i < replacement.len; i++)
    ls_py_push(py, list, LS_PY_NONE);
  if (n_after > 0)
    memmove(list->items + start + replacement.len, list->items + start + count,
            n_after * sizeof *list->items);
  for (int i = 0; i < replacement.len; i++)
    list->items[start + i] = replacement.items[i];
  list->len = start + replacement.len + n_after;
}

static void list_set_item(LsPy *py, LsPyValue self, LsPyValue key, LsPyValue value) {
  LsPyValues *list = items_of(self);
  if (key.type != &ls_py_slice_type) {
    gint64 position = ls_py_resolve_index(py, self, key, list->len);
    list->items[position] = value;
    return;
  }
  LsPyValues replacement = {0};
  ls_py_extend(py, &replacement, value);
  LsPyStride stride = ls_py_resolve_slice(py, key.pointer, list->len);
  if (stride.step == 1) {
    splice(py, list, stride.start, stride.count, replacement);
    return;
  }
  if (replacement.len != stride.count)
    ls_py_raise(py, "ValueError", "%d values cannot fill a slice of %d", replacement.len,
                (int)stride.count);
  for (int i = 0; i < replacement.len; i++)
    list->items[stride.start + i * stride.step] = replacement.items[i];
}

static void list_delete_item(LsPy *py, LsPyValue self, LsPyValue key) {
  LsPyValues *list = items_of(self);
  LsPyStride stride = key.type == &ls_py_slice_type
                          ? ls_py_resolve_slice(py, key.pointer, list->len)
                          : (LsPyStride){ls_py_resolve_index(py, self, key, list->len), 1, 1};
  /* The highest position goes first, so that the others stay put. */
  for (gint64 i = 0; i < stride.count; i++)
    splice(py, list, stride.start + (stride.step > 0 ? stride.count - 1 - i : i) * stride.step, 1,
           (LsPyValues){0});
}

static LsPyValue sequence_index(LsPyCall *call) {
  LsPyValue wanted;
  LsPySlice within = {0};
  ls_py_bind(call, "value start? stop?", &wanted, &within.start, &within.stop);
  const LsPyValues *items = items_of(call->self);
  LsPyStride stride = ls_py_resolve_slice(call->py, &within, items->len);
  ls_py_spend(call->py, stride.count / 4);
  for (gint64 i = stride.start; i < MIN(stride.start + stride.count, items->len); i++)
    if (ls_py_equal(call->py, items->items[i], wanted))
      return ls_py_int(i);
  ls_py_raise(call->py, "ValueError", "%s is not in the %s", ls_py_repr(call->py, wanted),
              call->self.type->name);
}

static LsPyValue sequence_count(LsPyCall *call) {
  LsPyValue wanted;
  ls_py_bind(call, "value", &wanted);
  int count = 0;
  LsPyValues items = ls_py_to_items(call->py, call->self);
  LS_EACH (item, items)
    count += ls_py_equal(call->py, item, wanted);
  return ls_py_int(count);
}

static LsPyValue list_append(LsPyCall *call) {
  LsPyValue item;
  ls_py_bind(call, "item", &item);
  ls_py_push(call->py, items_of(call->self), ls_py_stored(call->py, item));
  return LS_PY_NONE;
}

static LsPyValue list_extend(LsPyCall *call) {
  LsPyValue more;
  ls_py_bind(call, "iterable", &more);
  more = ls_py_stored(call->py, more);
  if (ls_py_is_opaque(more))
    ls_py_push(call->py, items_of(call->self), more);
  else
    ls_py_extend(call->py, items_of(call->self), more);
  return LS_PY_NONE;
}

static LsPyValue list_insert(LsPyCall *call) {
  LsPyValue index, item;
  ls_py_bind(call, "index item", &index, &item);
  LsPyValues *list = items_of(call->self);
  splice(call->py, list, slice_bound(call->py, index, 0, list->len, 1), 0,
         LS_LIST_OF(LsPyValues, ls_py_stored(call->py, item)));
  return LS_PY_NONE;
}

static LsPyValue list_pop(LsPyCall *call) {
  LsPyValue index;
  ls_py_bind(call, "index?", &index);
  index = index.type ? index : ls_py_int(-1);
  LsPyValue item = sequence_item(call->py, call->self, index);
  list_delete_item(call->py, call->self, index);
  return item;
}

static LsPyValue list_remove(LsPyCall *call) {
  list_delete_item(call->py, call->self, sequence_index(call));
  return LS_PY_NONE;
}

static LsPyValue list_clear(LsPyCall *call) {
  *items_of(call->self) = (LsPyValues){0};
  return LS_PY_NONE;
}

static LsPyValue list_copy(LsPyCall *call) {
  return ls_py_list(call->py, *items_of(call->self));
}

static LsPyValue list_reverse(LsPyCall *call) {
  LsPySlice backwards = {.step = ls_py_int(-1)};
  *items_of(call->self) =
      *items_of(sequence_item(call->py, call->self, ls_py_object(&ls_py_slice_type, &backwards)));
  return LS_PY_NONE;
}

typedef struct {
  LsPyValue key, item;
} Keyed;

/* A stable merge sort of our own, as a comparison may raise. */
static void merge_sort(LsPy *py, Keyed *items, Keyed *spare, int count, LsPyOp overtakes) {
  if (count < 2)
    return;
  int half = count / 2;
  merge_sort(py, items, spare, half, overtakes);
  merge_sort(py, items + half, spare, count - half, overtakes);
  ls_py_spend(py, count / 2);
  memcpy(spare, items, half * sizeof *items);
  for (int left = 0, right = half, out = 0; left < half; out++) {
    gboolean right_first =
        right < count &&
        ls_py_truth(py, ls_py_binary(py, overtakes, items[right].key, spare[left].key));
    items[out] = right_first ? items[right++] : spare[left++];
  }
}

void ls_py_sort(const LsPyCall *call, LsPyValues items) {
  LsPy *py = call->py;
  LsPyValue key = ls_py_keyword(call, "key");
  LsPyValue reverse = ls_py_keyword(call, "reverse");
  ls_py_reserve(py, items.len, 2 * sizeof(Keyed));
  Keyed *keyed = ls_new_array(py->scratch, Keyed, 2 * items.len);
  for (int i = 0; i < items.len; i++) {
    LsPyValue item = items.items[i];
    keyed[i] =
        (Keyed){ls_py_given(key) ? ls_py_call(py, key, LS_LIST_OF(LsPyValues, item)) : item, item};
  }
  merge_sort(py, keyed, keyed + items.len, items.len,
             reverse.type && ls_py_truth(py, reverse) ? LS_PY_GT : LS_PY_LT);
  for (int i = 0; i < items.len; i++)
    items.items[i] = keyed[i].item;
}

static LsPyValue list_sort(LsPyCall *call) {
  ls_py_sort(call, *items_of(call->self));
  return LS_PY_NONE;
}

static const LsPyNative tuple_methods[] = {
    LS_PY_PURE("index", sequence_index, 0),
    LS_PY_PURE("count", sequence_count, 0),
    {0},
};

static const LsPyNative list_methods[] = {
    LS_PY_NATIVE("append", list_append, 0),   LS_PY_NATIVE("extend", list_extend, 0),
    LS_PY_NATIVE("insert", list_insert, 0),   LS_PY_NATIVE("pop", list_pop, 0),
    LS_PY_NATIVE("remove", list_remove, 0),   LS_PY_NATIVE("clear", list_clear, 0),
    LS_PY_NATIVE("reverse", list_reverse, 0), LS_PY_PURE("sort", list_sort, 0),
    LS_PY_PURE("copy", list_copy, 0),         LS_PY_PURE("index", sequence_index, 0),
    LS_PY_PURE("count", sequence_count, 0),   {0},
};

#define SEQUENCE_HOOKS                                                                             \
  .construct = sequence_construct, .constructs_purely = TRUE, .item = sequence_item,               \
  .binary = sequence_binary, .next = sequence_next, .length = sequence_length,                     \
  .repr = sequence_repr

const LsPyType ls_py_tuple_type = {.name = "tuple", .methods = tuple_methods, SEQUENCE_HOOKS};

const LsPyType ls_py_list_type = {
    .name = "list",
    .methods = list_methods,
    .set_item = list_set_item,
    .delete_item = list_delete_item,
    SEQUENCE_HOOKS,
};

static LsPyValue slice_construct(LsPyCall *call) {
  LsPySlice slice;
  ls_py_bind(call, "start stop? step?", &slice.start, &slice.stop, &slice.step);
  if (!slice.stop.type)
    slice = (LsPySlice){.start = LS_PY_NONE, .stop = slice.start};
  if (!slice.step.type)
    slice.step = LS_PY_NONE;
  return ls_py_object(&ls_py_slice_type, ls_arena_copy(call->py->scratch, &slice, sizeof slice));
}

const LsPyType ls_py_slice_type = {.name = "slice", .construct = slice_construct};

static LsPyValue range_construct(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue first, second, step;
  ls_py_bind(call, "start stop? step?", &first, &second, &step);
  LsPyStride range = stride_between(py, second.type ? ls_py_to_int(py, first) : 0,
                                    ls_py_to_int(py, second.type ? second : first),
                                    step.type ? ls_py_to_int(py, step) : 1);
  return ls_py_object(&ls_py_range_type, ls_arena_copy(py->scratch, &range, sizeof range));
}

static gint64 range_length(LsPy *py G_GNUC_UNUSED, LsPyValue self) {
  return ((const LsPyStride *)self.pointer)->count;
}

static LsPyValue range_at(LsPy *py, LsPyValue self, gint64 position) {
  const LsPyStride *range = self.pointer;
  return ls_py_wide(py, range->start + (LsPyWide)position * range->step);
}

static LsPyValue range_next(LsPy *py, LsPyValue self, gint64 *cursor) {
  return *cursor < range_length(py, self) ? range_at(py, self, (*cursor)++) : LS_PY_ABSENT;
}

static LsPyValue range_item(LsPy *py, LsPyValue self, LsPyValue key) {
  if (key.type == &ls_py_slice_type)
    return sequence_item(py, ls_py_list(py, ls_py_to_items(py, self)), key);
  return range_at(py, self, ls_py_resolve_index(py, self, key, range_length(py, self)));
}

static const char *range_repr(LsPy *py, LsPyValue self) {
  const LsPyStride *range = self.pointer;
  LsPyValue parts[] = {ls_py_int(range->start), range_at(py, self, range->count),
                       ls_py_int(range->step)};
  return ls_py_repr_items(py, "range(", (LsPyValues){parts, range->step == 1 ? 2 : 3, 0}, ")");
}

const LsPyType ls_py_range_type = {
    .name = "range",
    .construct = range_construct,
    .constructs_purely = TRUE,
    .item = range_item,
    .next = range_next,
    .length = range_length,
    .repr = range_repr,
};

/* An iterator has all its items from the start, and gives each once. */
LsPyValue ls_py_iterator(LsPy *py, LsPyValues items) {
  return ls_py_sequence(py, &ls_py_iterator_type, items);
}

static LsPyValue iterator_next(LsPy *py G_GNUC_UNUSED, LsPyValue self,
                               gint64 *cursor G_GNUC_UNUSED) {
  LsPyValues *rest = items_of(self);
  if (rest->len == 0)
    return LS_PY_ABSENT;
  rest->len--;
  return *rest->items++;
}

const LsPyType ls_py_iterator_type = {.name = "iterator", .next = iterator_next};
