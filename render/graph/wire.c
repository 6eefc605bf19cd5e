/* Both travel as GVariants, which are safe to read whatever the bytes are. */
#include "render/graph/wire.h"

#define GROUP_TYPE "(su)"        /* title, parent */
#define NODE_TYPE "(usmsasuums)" /* shape, title, aside, details, group, mark, fault */
#define EDGE_TYPE "(uuumsums)"   /* from, to, kind, label, mark, fault */
#define PICTURE_TYPE "(sba" GROUP_TYPE "a" NODE_TYPE "a" EDGE_TYPE ")"

#define POINT_TYPE "(dd)"
#define BOX_TYPE "(dddd)"
#define FRAME_TYPE "(" BOX_TYPE BOX_TYPE ")"
#define ROUTE_TYPE "(a" POINT_TYPE POINT_TYPE BOX_TYPE ")"
#define LAYOUT_TYPE "(dda" BOX_TYPE "a" FRAME_TYPE "a" ROUTE_TYPE ")"

/* A list of structs of doubles is laid out as GVariant lays out an array of tuples of them. */
#define PACK(type, list)                                                                           \
  g_variant_new_fixed_array(G_VARIANT_TYPE(type), (list).items, (list).len, sizeof *(list).items)
#define UNPACK(arena, array, list)                                                                 \
  ((list).items = unpack((arena), (array), &(list).len, sizeof *(list).items))

static void *unpack(LsArena *arena, GVariant *array, int *len, gsize item_size) {
  gsize count;
  const void *items = g_variant_get_fixed_array(array, &count, item_size);
  *len = count;
  return count ? ls_arena_copy(arena, items, count * item_size) : NULL;
}

static GBytes *take_bytes(GVariant *floating) {
  g_autoptr(GVariant) value = g_variant_ref_sink(floating);
  return g_variant_get_data_as_bytes(value);
}

/* NULL unless @bytes are exactly what a value of @type is written as. */
static GVariant *read_value(const char *type, GBytes *bytes) {
  g_autoptr(GVariant) value =
      g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(type), bytes, FALSE));
  return g_variant_is_normal_form(value) ? g_steal_pointer(&value) : NULL;
}

GBytes *ls_picture_to_bytes(const LsPicture *picture) {
  GVariantBuilder groups, nodes, edges;
  g_variant_builder_init(&groups, G_VARIANT_TYPE("a" GROUP_TYPE));
  LS_EACH (group, picture->groups)
    g_variant_builder_add(&groups, GROUP_TYPE, group.title, group.parent);
  g_variant_builder_init(&nodes, G_VARIANT_TYPE("a" NODE_TYPE));
  LS_EACH (node, picture->nodes)
    g_variant_builder_add(&nodes, "(usms@asuums)", node.shape, node.title, node.aside,
                          g_variant_new_strv(node.details.items, node.details.len), node.group,
                          node.mark, node.fault);
  g_variant_builder_init(&edges, G_VARIANT_TYPE("a" EDGE_TYPE));
  LS_EACH (edge, picture->edges)
    g_variant_builder_add(&edges, EDGE_TYPE, edge.from, edge.to, edge.kind, edge.label, edge.mark,
                          edge.fault);
  return take_bytes(
      g_variant_new(PICTURE_TYPE, picture->title, picture->ordered, &groups, &nodes, &edges));
}

static gboolean read_groups(LsPicture *picture, GVariantIter *groups) {
  const char *title;
  guint parent;
  while (g_variant_iter_next(groups, "(&su)", &title, &parent)) {
    if (parent > (guint)picture->groups.len)
      return FALSE;
    ls_picture_add_group(picture, (LsPictureGroup){.title = title, .parent = parent});
  }
  return TRUE;
}

static gboolean read_nodes(LsPicture *picture, GVariantIter *nodes) {
  for (;;) {
    LsPictureNode node = {0};
    g_autofree const char **details = NULL;
    if (!g_variant_iter_next(nodes, "(u&sm&s^a&suum&s)", &node.shape, &node.title, &node.aside,
                             &details, &node.group, &node.mark, &node.fault))
      return TRUE;
    if (node.shape > LS_SHAPE_GROUP || node.mark > LS_GRAPH_MARK_CHANGED ||
        (guint)node.group > (guint)picture->groups.len)
      return FALSE;
    node.details = (LsStrings){details, g_strv_length((char **)details), 0};
    ls_picture_add_node(picture, node);
  }
}

static gboolean read_edges(LsPicture *picture, GVariantIter *edges) {
  LsPictureEdge edge;
  while (g_variant_iter_next(edges, "(uuum&sum&s)", &edge.from, &edge.to, &edge.kind, &edge.label,
                             &edge.mark, &edge.fault)) {
    if (MAX((guint)edge.from, (guint)edge.to) >= (guint)picture->nodes.len ||
        edge.kind > LS_EDGE_HOLD || edge.mark > LS_GRAPH_MARK_CHANGED)
      return FALSE;
    ls_picture_add_edge(picture, edge);
  }
  return TRUE;
}

LsPicture *ls_picture_from_bytes(LsArena *arena, GBytes *bytes) {
  g_autoptr(GVariant) value = read_value(PICTURE_TYPE, bytes);
  if (!value)
    return NULL;
  g_autofree char *title = NULL;
  gboolean ordered;
  g_autoptr(GVariantIter) groups = NULL;
  g_autoptr(GVariantIter) nodes = NULL;
  g_autoptr(GVariantIter) edges = NULL;
  g_variant_get(value, PICTURE_TYPE, &title, &ordered, &groups, &nodes, &edges);
  LsPicture *picture = ls_picture_new(arena, title);
  picture->ordered = ordered;
  return read_groups(picture, groups) && read_nodes(picture, nodes) && read_edges(picture, edges)
             ? picture
             : NULL;
}

GBytes *ls_graph_layout_to_bytes(const LsGraphLayout *layout) {
  GVariantBuilder routes;
  g_variant_builder_init(&routes, G_VARIANT_TYPE("a" ROUTE_TYPE));
  LS_EACH (route, layout->edges)
    g_variant_builder_add(&routes, "(@*" POINT_TYPE BOX_TYPE ")", PACK(POINT_TYPE, route.curve),
                          route.tip.x, route.tip.y, route.label.x, route.label.y, route.label.width,
                          route.label.height);
  return take_bytes(g_variant_new("(dd@*@*@*)", layout->width, layout->height,
                                  PACK(BOX_TYPE, layout->nodes), PACK(FRAME_TYPE, layout->groups),
                                  g_variant_builder_end(&routes)));
}

static LsGraphRoute read_route(LsArena *arena, GVariant *routes, int index) {
  LsGraphRoute route = {0};
  g_autoptr(GVariant) curve = NULL;
  g_variant_get_child(routes, index, "(@*" POINT_TYPE BOX_TYPE ")", &curve, &route.tip.x,
                      &route.tip.y, &route.label.x, &route.label.y, &route.label.width,
                      &route.label.height);
  UNPACK(arena, curve, route.curve);
  return route;
}

LsGraphLayout *ls_graph_layout_from_bytes(LsArena *arena, const LsPicture *picture, GBytes *bytes) {
  g_autoptr(GVariant) value = read_value(LAYOUT_TYPE, bytes);
  if (!value)
    return NULL;
  LsGraphLayout *layout = ls_new(arena, LsGraphLayout);
  g_autoptr(GVariant) nodes = NULL;
  g_autoptr(GVariant) groups = NULL;
  g_autoptr(GVariant) routes = NULL;
  g_variant_get(value, "(dd@*@*@*)", &layout->width, &layout->height, &nodes, &groups, &routes);
  UNPACK(arena, nodes, layout->nodes);
  UNPACK(arena, groups, layout->groups);
  for (gsize i = 0; i < g_variant_n_children(routes); i++)
    ls_list_push(arena, &layout->edges, read_route(arena, routes, i));
  gboolean fits = layout->nodes.len == picture->nodes.len &&
                  layout->edges.len == picture->edges.len &&
                  layout->groups.len == picture->groups.len;
  if (!fits)
    return NULL;
  ls_graph_layout_index(arena, layout);
  return layout;
}
