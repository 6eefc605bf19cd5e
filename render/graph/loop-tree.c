/* The loop tree. A temporary buffer lives at the innermost loop that holds all its uses, and the
 * branch of that loop which first writes it is attached there. */
#include "render/graph/outline.h"
#include "render/graph/program.h"

typedef struct {
  const LsBuffer *buffer;
  const LsOutline *home;
  const LsOutline *producer; /* the first leaf that writes it, or NULL */
} Temporary;

typedef struct {
  LsPicture *picture;
  const LsFunc *func;
  LS_LIST(Temporary) temporaries;
} Builder;

static const LsOutline *common_ancestor(const LsOutline *a, const LsOutline *b) {
  while (a != b) {
    if (a->depth > b->depth)
      a = a->parent;
    else
      b = b->parent;
  }
  return a;
}

static Temporary *note_use(Builder *builder, const LsOutline *leaf, const LsBuffer *buffer) {
  for (int i = 0; i < builder->temporaries.len; i++) {
    Temporary *known = &builder->temporaries.items[i];
    if (known->buffer == buffer) {
      known->home = common_ancestor(known->home, leaf);
      return known;
    }
  }
  ls_list_push(builder->picture->arena, &builder->temporaries, (Temporary){buffer, leaf, NULL});
  return &ls_list_last(builder->temporaries);
}

static void find_temporaries(Builder *builder, const LsOutline *leaf) {
  LS_EACH (region, leaf->reads)
    if (!ls_func_has_param(builder->func, region.buffer))
      note_use(builder, leaf, region.buffer);
  LS_EACH (region, leaf->writes) {
    if (ls_func_has_param(builder->func, region.buffer))
      continue;
    Temporary *temporary = note_use(builder, leaf, region.buffer);
    if (!temporary->producer)
      temporary->producer = leaf;
  }
}

static gboolean is_attached(const Builder *builder, const LsOutline *branch) {
  if (branch->parent->stmt->kind != LS_STMT_LOOP)
    return FALSE;
  LS_EACH (temporary, builder->temporaries)
    if (temporary.home == branch->parent && temporary.producer &&
        common_ancestor(temporary.producer, branch) == branch)
      return TRUE;
  return FALSE;
}

static void add_contents(Builder *builder, const LsOutline *item, int position) {
  LsPicture *picture = builder->picture;
  LS_EACH (temporary, builder->temporaries) {
    if (temporary.home != item)
      continue;
    LsPictureNode node = ls_outline_buffer_node(picture->arena, builder->func, temporary.buffer);
    int held = ls_picture_add_node(picture, node);
    ls_picture_add_edge(picture,
                        (LsPictureEdge){.from = position, .to = held, .kind = LS_EDGE_HOLD});
  }
  LS_EACH (child, item->children) {
    int nested = ls_picture_add_node(picture, ls_outline_node(picture->arena, child));
    gboolean attached = is_attached(builder, child);
    ls_picture_add_edge(picture, (LsPictureEdge){.from = position,
                                                 .to = nested,
                                                 .kind = attached ? LS_EDGE_ATTACH : LS_EDGE_NEST,
                                                 .label = attached ? "attached" : NULL});
    add_contents(builder, child, nested);
  }
}

LsPicture *ls_picture_of_loop_tree(LsArena *arena, const LsFunc *func) {
  Builder builder = {.picture = ls_picture_new(arena, func->name), .func = func};
  builder.picture->ordered = TRUE;
  LsOutlines leaves = {0};
  const LsOutline *root = ls_outline_new(arena, func, &leaves);
  LS_EACH (leaf, leaves)
    find_temporaries(&builder, leaf);
  LsPictureNode top = {
      .id = func->root->id, .shape = LS_SHAPE_LOOP, .title = func->name, .aside = "root"};
  add_contents(&builder, root, ls_picture_add_node(builder.picture, top));
  return builder.picture;
}
