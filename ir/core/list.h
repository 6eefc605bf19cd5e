/* Typed lists in an arena, passed by value. `{0}` is the empty list.
 *
 * A list inside a node is sealed (capacity 0), so pushing to a copy of it leaves the node alone.
 * To overwrite an item of a node's list, take ls_list_copy() first. */
#pragma once

#include "ir/core/arena.h"

#define LS_LIST(Item)                                                                              \
  struct {                                                                                         \
    Item *items;                                                                                   \
    int len;                                                                                       \
    int capacity;                                                                                  \
  }

/* A list on the stack: LS_LIST_OF(LsExprs, a, b). Node constructors copy it. */
#define LS_LIST_OF(List, ...)                                                                      \
  ((List){(__typeof__(*((List *)0)->items)[]){__VA_ARGS__},                                        \
          G_N_ELEMENTS(((__typeof__(*((List *)0)->items)[]){__VA_ARGS__})), 0})

/* Declares @item and gives it each value of @list. @list is evaluated more than once. */
#define LS_EACH(item, list)                                                                        \
  for (__typeof__(*(list).items) item,                                                             \
       *item##_at = (list).items, *item##_end = (list).len ? item##_at + (list).len : item##_at;   \
       item##_at != item##_end && ((item = *item##_at), TRUE); item##_at++)

#define ls_list_last(list) ((list).items[(list).len - 1])

/* These take a pointer to the list. The item may be a compound literal. */
#define ls_list_insert(arena, list, position, ...)                                                 \
  do {                                                                                             \
    __typeof__(*(list)->items) inserted_item = (__VA_ARGS__);                                      \
    int inserted_at = (position);                                                                  \
    (list)->items = ls_list_open_gap((arena), (list)->items, &(list)->len, &(list)->capacity,      \
                                     inserted_at, sizeof inserted_item);                           \
    (list)->items[inserted_at] = inserted_item;                                                    \
  } while (0)
#define ls_list_push(arena, list, ...) ls_list_insert((arena), (list), (list)->len, __VA_ARGS__)
#define ls_list_extend(arena, list, more)                                                          \
  do {                                                                                             \
    __typeof__(more) added_items = (more);                                                         \
    for (int added_count = 0; added_count < added_items.len; added_count++)                        \
      ls_list_push((arena), (list), added_items.items[added_count]);                               \
  } while (0)

/* Makes the next push take a copy, so that whoever shares the items keeps them as they are. */
#define ls_list_seal(list) ((list)->capacity = 0)

/* A sealed copy whose items may be overwritten. */
#define ls_list_copy(arena, list)                                                                  \
  ((__typeof__(list)){ls_arena_copy((arena), (list).items, sizeof *(list).items * (list).len),     \
                      (list).len, 0})

/* A sealed view of items [@start, @end). */
#define ls_list_slice(list, start, end)                                                            \
  ((__typeof__(list)){(list).items ? (list).items + (start) : NULL, (end) - (start), 0})

/* For lists of pointers: the position of @item, or -1. */
#define ls_list_find(list, item)                                                                   \
  ls_list_find_pointer((const void *const *)(list).items, (list).len, (item))
#define ls_list_has(list, item) (ls_list_find((list), (item)) >= 0)

void *ls_list_open_gap(LsArena *arena, void *items, int *len, int *capacity, int position,
                       gsize item_size);
int ls_list_find_pointer(const void *const *items, int len, const void *item);

typedef LS_LIST(const char *) LsStrings;
typedef LS_LIST(gint64) LsIntegers;

/* The position of the first that equals @text, or -1. */
int ls_strings_find(LsStrings strings, const char *text);
gboolean ls_strings_contain(LsStrings strings, const char *text);

/* In place, by their bytes. */
void ls_strings_sort(LsStrings strings);

const char *ls_strings_join(LsArena *arena, LsStrings strings, const char *separator);

/* For messages: "`a`, `b`", or @if_none. */
const char *ls_strings_quote(LsArena *arena, LsStrings names, const char *if_none);

/* "a", "a and b", "a, b and c". */
const char *ls_strings_enumerate(LsArena *arena, LsStrings strings);
