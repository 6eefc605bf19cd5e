/* The dataflow picture: an edge for each buffer that a block reads or writes. */
#include "ir/text/print.h"
#include "render/graph/outline.h"
#include "render/graph/program.h"

#include <string.h>

enum {
  LOOPS_TO_A_LINE = 3,
  MAX_INDEX_CHARS = 24,
};

typedef struct {
  LsPicture *picture;
  const LsFunc *func;
  GHashTable *buffers; /* a buffer -> the position of its node */
} Builder;

static int buffer_position(Builder *builder, const LsBuffer *buffer) {
  void *known;
  if (g_hash_table_lookup_extended(builder->buffers, buffer, NULL, &known))
    return GPOINTER_TO_INT(known);
  LsPicture *picture = builder->picture;
  int position =
      ls_picture_add_node(picture, ls_outline_buffer_node(picture->arena, builder->func, buffer));
  g_hash_table_insert(builder->buffers, (void *)buffer, GINT_TO_POINTER(position));
  return position;
}

/* "[i, k]"; NULL if that says nothing, or too much for an edge. */
static const char *index_label(LsArena *arena, LsRegion region) {
  if (region.ranges.len == 0)
    return NULL;
  const char *indices = strchr(ls_print_region(arena, region), '[');
  return indices && g_utf8_strlen(indices, -1) <= MAX_INDEX_CHARS ? indices : NULL;
}

/* A leaf that reads what it writes gets one edge, so that an update is not drawn as a circle. */
static void add_edges(Builder *builder, const LsOutline *leaf, int position) {
  LsArena *arena = builder->picture->arena;
  LS_EACH (region, leaf->reads)
    if (!ls_regions_find(leaf->writes, region.buffer))
      ls_picture_add_edge(builder->picture,
                          (LsPictureEdge){.from = buffer_position(builder, region.buffer),
                                          .to = position,
                                          .label = index_label(arena, region)});
  LS_EACH (region, leaf->writes) {
    gboolean updates = ls_regions_find(leaf->reads, region.buffer) != NULL;
    ls_picture_add_edge(builder->picture,
                        (LsPictureEdge){.from = position,
                                        .to = buffer_position(builder, region.buffer),
                                        .label = updates ? "updates" : NULL});
  }
}

static const char *summarise(LsArena *arena, LsOutlines items) {
  LsStrings parts = {0};
  LS_EACH (item, items) {
    LsPictureNode node = ls_outline_node(arena, item);
    ls_list_push(arena, &parts,
                 item->stmt->kind == LS_STMT_LOOP
                     ? ls_format(arena, "%s %s", node.title, node.aside)
                     : ls_format(arena, "block %s", node.title));
  }
  return ls_strings_join(arena, parts, ", ");
}

static void add_leaf(Builder *builder, const LsOutline *leaf, LsOutlines own, int group) {
  LsArena *arena = builder->picture->arena;
  LsPictureNode node = ls_outline_node(arena, leaf);
  node.group = group;
  for (int i = 0; i < own.len; i += LOOPS_TO_A_LINE)
    ls_list_push(arena, &node.details,
                 summarise(arena, ls_list_slice(own, i, MIN(i + LOOPS_TO_A_LINE, own.len))));
  add_edges(builder, leaf, ls_picture_add_node(builder->picture, node));
}

/* The loops from @item down to the next fork are one leaf's own, or else one frame. */
static void add_branch(Builder *builder, const LsOutline *item, int group) {
  LsArena *arena = builder->picture->arena;
  LsOutlines chain = {0};
  for (; item->children.len == 1; item = item->children.items[0])
    ls_list_push(arena, &chain, item);
  if (item->is_leaf) {
    add_leaf(builder, item, chain, group);
    return;
  }
  if (item->children.len == 0)
    return;
  ls_list_push(arena, &chain, item);
  LsPictureGroup frame = {item->stmt->id, summarise(arena, chain), group};
  int inner = ls_picture_add_group(builder->picture, frame);
  LS_EACH (child, item->children)
    add_branch(builder, child, inner);
}

static int common_group(const LsPicture *picture, int a, int b) {
  while (a != b) {
    int *later = a > b ? &a : &b;
    *later = picture->groups.items[*later - 1].parent;
  }
  return a;
}

/* A temporary buffer goes into the innermost frame that holds all its uses. */
static void place_temporaries(LsPicture *picture) {
  LsPictureNode *nodes = picture->nodes.items;
  g_autofree gboolean *placed = g_new0(gboolean, picture->nodes.len);
  LS_EACH (edge, picture->edges) {
    gboolean is_read = nodes[edge.to].shape == LS_SHAPE_OPERATION;
    int buffer = is_read ? edge.from : edge.to;
    int group = nodes[is_read ? edge.to : edge.from].group;
    if (nodes[buffer].shape == LS_SHAPE_DATA)
      nodes[buffer].group =
          placed[buffer] ? common_group(picture, nodes[buffer].group, group) : group;
    placed[buffer] = TRUE;
  }
}

LsPicture *ls_picture_of_dataflow(LsArena *arena, const LsFunc *func) {
  g_autoptr(GHashTable) buffers = g_hash_table_new(NULL, NULL);
  Builder builder = {ls_picture_new(arena, func->name), func, buffers};
  LS_EACH (param, func->params)
    if (param.buffer)
      buffer_position(&builder, param.buffer);
  LsOutlines leaves = {0};
  const LsOutline *root = ls_outline_new(arena, func, &leaves);
  LS_EACH (child, root->children)
    add_branch(&builder, child, LS_NO_GROUP);
  place_temporaries(builder.picture);
  return builder.picture;
}
