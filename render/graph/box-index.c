/* The boxes are sorted along the picture's longer side. Each run of them has a hull, each run of
 * hulls has one, and so on up to the top. */
#include "render/graph/box-index.h"

#include <stdlib.h>

enum {
  RUN = 16
};

typedef struct {
  double key;
  int position;
} Entry;

typedef LS_LIST(LsGraphBox) Level;

struct LsBoxIndex {
  Entry *entries;
  LS_LIST(Level) levels; /* the first holds the boxes themselves */
};

static int compare_entries(const void *a, const void *b) {
  const Entry *first = a, *second = b;
  if (first->key != second->key)
    return first->key < second->key ? -1 : 1;
  return first->position - second->position;
}

static Entry *sort_boxes(LsArena *arena, const LsGraphBox *boxes, int count) {
  LsGraphBox whole = {0};
  for (int i = 0; i < count; i++)
    whole = ls_graph_box_hull(whole, boxes[i]);
  Entry *entries = ls_new_array(arena, Entry, count + 1);
  for (int i = 0; i < count; i++) {
    LsGraphPoint centre = ls_graph_box_centre(boxes[i]);
    entries[i] = (Entry){whole.width > whole.height ? centre.x : centre.y, i};
  }
  qsort(entries, count, sizeof *entries, compare_entries);
  return entries;
}

static Level hulls_of(LsArena *arena, Level level) {
  Level hulls = {0};
  for (int i = 0; i < level.len; i++) {
    if (i % RUN == 0)
      ls_list_push(arena, &hulls, level.items[i]);
    ls_list_last(hulls) = ls_graph_box_hull(ls_list_last(hulls), level.items[i]);
  }
  return hulls;
}

const LsBoxIndex *ls_box_index_new(LsArena *arena, const LsGraphBox *boxes, int count) {
  LsBoxIndex *index = ls_new(arena, LsBoxIndex);
  index->entries = sort_boxes(arena, boxes, count);
  Level level = {ls_new_array(arena, LsGraphBox, count), count, 0};
  for (int i = 0; i < count; i++)
    level.items[i] = boxes[index->entries[i].position];
  ls_list_push(arena, &index->levels, level);
  while (ls_list_last(index->levels).len > RUN)
    ls_list_push(arena, &index->levels, hulls_of(arena, ls_list_last(index->levels)));
  return index;
}

static void search_run(LsArena *arena, const LsBoxIndex *index, int height, int start,
                       LsGraphBox area, LsIntegers *found) {
  Level level = index->levels.items[height];
  for (int i = start; i < MIN(start + RUN, level.len); i++) {
    if (!ls_graph_boxes_meet(level.items[i], area))
      continue;
    if (height == 0)
      ls_list_push(arena, found, index->entries[i].position);
    else
      search_run(arena, index, height - 1, i * RUN, area, found);
  }
}

LsIntegers ls_box_index_find(LsArena *arena, const LsBoxIndex *index, LsGraphBox area) {
  LsIntegers found = {0};
  search_run(arena, index, index->levels.len - 1, 0, area, &found);
  return found;
}
