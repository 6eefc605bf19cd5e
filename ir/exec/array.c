#include "ir/exec/array.h"

enum {
  ALIGNMENT = 64
};

G_DEFINE_QUARK(ls_exec_error, ls_exec_error)

static gint64 saturating_mul(gint64 a, gint64 b) {
  gint64 product;
  return __builtin_mul_overflow(a, b, &product) ? G_MAXINT64 : product;
}

LsIntegers ls_shape_strides(LsArena *arena, LsIntegers shape) {
  LsIntegers strides = ls_list_copy(arena, shape);
  gint64 stride = 1;
  for (int i = shape.len - 1; i >= 0; i--) {
    strides.items[i] = stride;
    stride = saturating_mul(stride, shape.items[i]);
  }
  return strides;
}

gint64 ls_shape_count(LsIntegers shape) {
  gint64 count = 1;
  LS_EACH (extent, shape)
    count = saturating_mul(count, extent);
  return count;
}

LsIntegers ls_shape_indices(LsArena *arena, LsIntegers shape, gint64 element) {
  LsIntegers indices = ls_list_copy(arena, shape);
  for (int i = shape.len - 1; i >= 0; i--) {
    indices.items[i] = element % shape.items[i];
    element /= shape.items[i];
  }
  return indices;
}

const char *ls_integers_text(LsArena *arena, LsIntegers integers) {
  LsStrings texts = {0};
  LS_EACH (integer, integers)
    ls_list_push(arena, &texts, ls_format(arena, "%" G_GINT64_FORMAT, integer));
  return ls_strings_join(arena, texts, ", ");
}

/* Exact up to the limit, and over it otherwise. */
static gint64 capacity_of(const LsArray *array) {
  gint64 count = ls_shape_count(array->shape);
  if (count == 0 || count > LS_MAX_ARRAY_BYTES)
    return MIN(count, LS_MAX_ARRAY_BYTES + 1);
  gint64 last = MIN(array->offset, LS_MAX_ARRAY_BYTES);
  for (int i = 0; i < array->shape.len; i++) {
    gint64 reach = saturating_mul(array->shape.items[i] - 1, array->strides.items[i]);
    last += MIN(reach, LS_MAX_ARRAY_BYTES);
  }
  return last + 1;
}

LsArray *ls_array_new(LsArena *arena, LsType type, LsIntegers shape, LsIntegers strides,
                      gint64 offset) {
  LsArray array = {
      .type = type,
      .shape = ls_list_copy(arena, shape),
      .strides = strides.len ? ls_list_copy(arena, strides) : ls_shape_strides(arena, shape),
      .offset = offset,
  };
  array.capacity = capacity_of(&array);
  gint64 bytes = array.capacity * ls_lane_bytes(type);
  char *memory = bytes <= LS_MAX_ARRAY_BYTES ? g_try_malloc0(bytes + ALIGNMENT) : NULL;
  if (!memory)
    return NULL;
  ls_arena_adopt(arena, memory, g_free);
  array.data = memory + -(guintptr)memory % ALIGNMENT;
  return ls_arena_copy(arena, &array, sizeof array);
}

gint64 ls_array_position(const LsArray *array, gint64 element) {
  gint64 position = array->offset;
  for (int i = array->shape.len - 1; i >= 0; i--) {
    position += element % array->shape.items[i] * array->strides.items[i];
    element /= array->shape.items[i];
  }
  return position;
}

void *ls_array_address(const LsArray *array, gint64 element) {
  return (char *)array->data + ls_array_position(array, element) * ls_lane_bytes(array->type);
}

LsValue ls_array_get(const LsArray *array, gint64 element) {
  return ls_value_load(array->type, ls_array_address(array, element));
}

void ls_array_set(LsArray *array, gint64 element, LsValue value) {
  ls_value_store(array->type, ls_array_address(array, element), value);
}

void ls_array_assign(LsArray *array, const LsArray *from) {
  gint64 count = ls_shape_count(array->shape);
  for (gint64 i = 0; i < count; i++)
    ls_array_set(array, i, ls_value_cast(array->type, from->type, ls_array_get(from, i)));
}
