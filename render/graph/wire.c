/* Numbers and texts, one after the other. Both ends are the same build on the same machine, and
 * still the reader trusts nothing: a helper may die in the middle of its answer. */
#include "render/graph/wire.h"

#include <string.h>

typedef struct {
  const char *at;
  gsize left;
  gboolean failed; /* from then on, everything reads as 0 or "" */
} Reader;

static void put_number(GByteArray *bytes, guint32 number) {
  g_byte_array_append(bytes, (const guint8 *)&number, sizeof number);
}

static void put_array(GByteArray *bytes, const void *items, int count, gsize item_size) {
  put_number(bytes, count);
  if (count > 0)
    g_byte_array_append(bytes, items, count * item_size);
}

/* NULL is an array of no bytes; any other text has its NUL. */
static void put_text(GByteArray *bytes, const char *text) {
  put_array(bytes, text, text ? (int)strlen(text) + 1 : 0, 1);
}

#define PUT(bytes, value) g_byte_array_append((bytes), (const guint8 *)&(value), sizeof(value))
#define PUT_LIST(bytes, list) put_array((bytes), (list).items, (list).len, sizeof *(list).items)

static Reader reader_of(GBytes *bytes) {
  return (Reader){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
}

/* NULL if there are not so many. */
static const char *take_bytes(Reader *reader, gsize size) {
  reader->failed |= size > reader->left;
  if (reader->failed || size == 0)
    return NULL;
  reader->at += size;
  reader->left -= size;
  return reader->at - size;
}

static void take_into(Reader *reader, void *value, gsize size) {
  const char *bytes = take_bytes(reader, size);
  if (bytes)
    memcpy(value, bytes, size);
}

/* A number below @limit. */
static int take_number(Reader *reader, gsize limit) {
  guint32 number = 0;
  take_into(reader, &number, sizeof number);
  reader->failed |= number >= MIN(limit, G_MAXINT);
  return reader->failed ? 0 : (int)number;
}

static int take_count(Reader *reader) {
  return take_number(reader, reader->left);
}

static const char *take_optional_text(Reader *reader) {
  int size = take_count(reader);
  const char *text = take_bytes(reader, size);
  reader->failed |= text && text[size - 1] != '\0';
  return reader->failed ? NULL : text;
}

static const char *take_text(Reader *reader) {
  const char *text = take_optional_text(reader);
  reader->failed |= !text;
  return text ? text : "";
}

static void *take_array(LsArena *arena, Reader *reader, int *len, gsize item_size) {
  int count = take_count(reader);
  const char *items = take_bytes(reader, count * item_size);
  *len = items ? count : 0;
  return items ? ls_arena_copy(arena, items, count * item_size) : NULL;
}

#define TAKE(reader, value) take_into((reader), &(value), sizeof(value))
#define TAKE_LIST(arena, reader, list)                                                             \
  ((list).items = take_array((arena), (reader), &(list).len, sizeof *(list).items))

GBytes *ls_picture_to_bytes(const LsPicture *picture) {
  GByteArray *bytes = g_byte_array_new();
  put_text(bytes, picture->title);
  put_number(bytes, picture->ordered != FALSE);
  put_number(bytes, picture->groups.len);
  LS_EACH (group, picture->groups) {
    put_text(bytes, group.title);
    put_number(bytes, group.parent);
  }
  put_number(bytes, picture->nodes.len);
  LS_EACH (node, picture->nodes) {
    put_number(bytes, node.shape);
    put_number(bytes, node.group);
    put_number(bytes, node.mark);
    put_text(bytes, node.title);
    put_text(bytes, node.aside);
    put_text(bytes, node.fault);
    put_number(bytes, node.details.len);
    LS_EACH (detail, node.details)
      put_text(bytes, detail);
  }
  put_number(bytes, picture->edges.len);
  LS_EACH (edge, picture->edges) {
    put_number(bytes, edge.from);
    put_number(bytes, edge.to);
    put_number(bytes, edge.kind);
    put_number(bytes, edge.mark);
    put_text(bytes, edge.label);
    put_text(bytes, edge.fault);
  }
  return g_byte_array_free_to_bytes(bytes);
}

static void take_node(Reader *reader, LsPicture *picture) {
  LsPictureNode node = {0};
  node.shape = take_number(reader, LS_SHAPE_GROUP + 1);
  node.group = take_number(reader, picture->groups.len + 1);
  node.mark = take_number(reader, LS_GRAPH_MARK_CHANGED + 1);
  node.title = take_text(reader);
  node.aside = take_optional_text(reader);
  node.fault = take_optional_text(reader);
  for (int count = take_count(reader); count > 0 && !reader->failed; count--)
    ls_list_push(picture->arena, &node.details, take_text(reader));
  ls_picture_add_node(picture, node);
}

static void take_edge(Reader *reader, LsPicture *picture) {
  LsPictureEdge edge = {0};
  edge.from = take_number(reader, picture->nodes.len);
  edge.to = take_number(reader, picture->nodes.len);
  edge.kind = take_number(reader, LS_EDGE_HOLD + 1);
  edge.mark = take_number(reader, LS_GRAPH_MARK_CHANGED + 1);
  edge.label = take_optional_text(reader);
  edge.fault = take_optional_text(reader);
  if (!reader->failed)
    ls_picture_add_edge(picture, edge);
}

LsPicture *ls_picture_from_bytes(LsArena *arena, GBytes *bytes) {
  Reader reader = reader_of(bytes);
  LsPicture *picture = ls_picture_new(arena, take_optional_text(&reader));
  picture->ordered = take_number(&reader, 2);
  for (int count = take_count(&reader); count > 0 && !reader.failed; count--) {
    LsPictureGroup group = {.title = take_text(&reader)};
    group.parent = take_number(&reader, picture->groups.len + 1);
    ls_picture_add_group(picture, group);
  }
  for (int count = take_count(&reader); count > 0 && !reader.failed; count--)
    take_node(&reader, picture);
  for (int count = take_count(&reader); count > 0 && !reader.failed; count--)
    take_edge(&reader, picture);
  return reader.failed || reader.left > 0 ? NULL : picture;
}

GBytes *ls_graph_layout_to_bytes(const LsGraphLayout *layout) {
  GByteArray *bytes = g_byte_array_new();
  PUT(bytes, layout->width);
  PUT(bytes, layout->height);
  PUT_LIST(bytes, layout->nodes);
  PUT_LIST(bytes, layout->groups);
  LS_EACH (route, layout->edges) {
    PUT_LIST(bytes, route.curve);
    PUT(bytes, route.tip);
    PUT(bytes, route.label);
  }
  return g_byte_array_free_to_bytes(bytes);
}

LsGraphLayout *ls_graph_layout_from_bytes(LsArena *arena, const LsPicture *picture, GBytes *bytes) {
  Reader reader = reader_of(bytes);
  LsGraphLayout *layout = ls_new(arena, LsGraphLayout);
  TAKE(&reader, layout->width);
  TAKE(&reader, layout->height);
  TAKE_LIST(arena, &reader, layout->nodes);
  TAKE_LIST(arena, &reader, layout->groups);
  layout->edges.items = ls_new_array(arena, LsGraphRoute, picture->edges.len);
  for (; layout->edges.len < picture->edges.len; layout->edges.len++) {
    LsGraphRoute *route = &layout->edges.items[layout->edges.len];
    TAKE_LIST(arena, &reader, route->curve);
    TAKE(&reader, route->tip);
    TAKE(&reader, route->label);
  }
  if (reader.failed || reader.left > 0 || layout->nodes.len != picture->nodes.len ||
      layout->groups.len != picture->groups.len)
    return NULL;
  ls_graph_layout_index(arena, layout);
  return layout;
}
