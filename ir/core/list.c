#include "ir/core/list.h"

#include <string.h>

void *ls_list_open_gap(LsArena *arena, void *items, int *len, int *capacity, int position,
                       gsize item_size) {
  g_assert(position >= 0 && position <= *len);
  char *bytes = items;
  if (*len >= *capacity) {
    *capacity = MAX(4, *len * 2);
    bytes = ls_arena_alloc(arena, *capacity * item_size);
    if (*len)
      memcpy(bytes, items, *len * item_size);
  }
  if (position < *len)
    memmove(bytes + (position + 1) * item_size, bytes + position * item_size,
            (*len - position) * item_size);
  ++*len;
  return bytes;
}

int ls_list_find_pointer(const void *const *items, int len, const void *item) {
  for (int i = 0; i < len; i++)
    if (items[i] == item)
      return i;
  return -1;
}

int ls_strings_find(LsStrings strings, const char *text) {
  for (int i = 0; i < strings.len; i++)
    if (g_str_equal(strings.items[i], text))
      return i;
  return -1;
}

gboolean ls_strings_contain(LsStrings strings, const char *text) {
  return ls_strings_find(strings, text) >= 0;
}

static int compare_strings(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void ls_strings_sort(LsStrings strings) {
  if (strings.len > 1)
    qsort(strings.items, strings.len, sizeof *strings.items, compare_strings);
}

const char *ls_strings_join(LsArena *arena, LsStrings strings, const char *separator) {
  g_autoptr(GString) joined = g_string_new("");
  for (int i = 0; i < strings.len; i++) {
    if (i > 0)
      g_string_append(joined, separator);
    g_string_append(joined, strings.items[i]);
  }
  return ls_strdup(arena, joined->str);
}

const char *ls_strings_quote(LsArena *arena, LsStrings names, const char *if_none) {
  return names.len ? ls_format(arena, "`%s`", ls_strings_join(arena, names, "`, `")) : if_none;
}

const char *ls_strings_enumerate(LsArena *arena, LsStrings strings) {
  if (strings.len < 2)
    return ls_strings_join(arena, strings, "");
  LsStrings leading = ls_list_slice(strings, 0, strings.len - 1);
  return ls_format(arena, "%s and %s", ls_strings_join(arena, leading, ", "),
                   ls_list_last(strings));
}
