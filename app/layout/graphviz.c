/* Graphviz is given sizes and never text: a ruler measures every label, and an empty box of that
 * size stands in for it. So nothing from the user's program needs escaping. */
#include "app/layout/graphviz.h"

#include "render/draw/ruler.h"

#include <graphviz/gvc.h>

typedef struct {
  LsArena *arena;
  const LsPicture *picture;
  LsRuler *ruler;
  Agraph_t **groups; /* by number; the first is the whole graph */
  Agnode_t **nodes;
  Agedge_t **edges;
} Job;

static void set(void *object, const char *attribute, const char *value) {
  agsafeset(object, (char *)attribute, (char *)value, "");
}

static void set_inches(void *object, const char *attribute, double points) {
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  set(object, attribute, g_ascii_dtostr(number, sizeof number, points / POINTS_PER_INCH));
}

static void reserve_label(const Job *job, void *object, LsGraphBox size) {
  const char *table = ls_format(job->arena,
                                "<table border='0' fixedsize='true' width='%d' height='%d'>"
                                "<tr><td></td></tr></table>",
                                (int)size.width, (int)size.height);
  char *html = agstrdup_html(job->groups[0], (char *)table);
  set(object, "label", html);
  agstrfree(job->groups[0], html);
}

static void add_group(Job *job, int number) {
  const LsPictureGroup *group = &job->picture->groups.items[number - 1];
  char *name = (char *)ls_format(job->arena, "cluster%d", number);
  Agraph_t *cluster = job->groups[number] = agsubg(job->groups[group->parent], name, TRUE);
  reserve_label(job, cluster, ls_ruler_size_title(job->ruler, group->title));
  set(cluster, "labeljust", "l");
  set(cluster, "margin", "14");
}

static void add_node(Job *job, int position) {
  const LsPictureNode *node = &job->picture->nodes.items[position];
  char *name = (char *)ls_format(job->arena, "n%d", position);
  Agnode_t *added = job->nodes[position] = agnode(job->groups[node->group], name, TRUE);
  LsGraphBox size = ls_ruler_size_node(job->ruler, node);
  set_inches(added, "width", size.width);
  set_inches(added, "height", size.height);
}

/* A stage is attached inside one that reads it. Laid out as it is, that edge would close a circle
 * with the flow, and Graphviz would break the circle anywhere. */
static gboolean runs_against_flow(const LsPictureEdge *edge) {
  return edge->kind == LS_EDGE_ATTACH && edge->to < edge->from;
}

static void add_edge(Job *job, int position) {
  const LsPictureEdge *edge = &job->picture->edges.items[position];
  Agnode_t *tail = job->nodes[runs_against_flow(edge) ? edge->to : edge->from];
  Agnode_t *head = job->nodes[runs_against_flow(edge) ? edge->from : edge->to];
  Agedge_t *added = job->edges[position] = agedge(job->groups[0], tail, head, NULL, TRUE);
  set(added, "dir", edge->kind == LS_EDGE_FLOW ? "forward" : "none");
  set(added, "arrowsize", "0.7");
  /* What stays keeps straight, and what is gone bends round it. */
  set(added, "weight",
      edge->mark == LS_GRAPH_MARK_REMOVED || edge->kind == LS_EDGE_HOLD ? "1" : "4");
  if (edge->label || edge->fault)
    reserve_label(job, added, ls_ruler_size_label(job->ruler, edge));
}

static void build_graph(Job *job) {
  const LsPicture *picture = job->picture;
  Agraph_t *graph = job->groups[0] = agopen("picture", Agdirected, NULL);
  agattr(graph, AGNODE, "label", "");
  agattr(graph, AGNODE, "shape", "box");
  agattr(graph, AGNODE, "fixedsize", "true");
  set_inches(graph, "nodesep", 26);
  set_inches(graph, "ranksep", picture->ordered ? 18 : 26);
  if (picture->ordered)
    set(graph, "ordering", "out");
  for (int i = 1; i <= picture->groups.len; i++)
    add_group(job, i);
  for (int i = 0; i < picture->nodes.len; i++)
    add_node(job, i);
  for (int i = 0; i < picture->edges.len; i++)
    add_edge(job, i);
}

/* Graphviz's y runs upward. */
static LsGraphPoint read_point(const Job *job, pointf at) {
  boxf whole = GD_bb(job->groups[0]);
  return (LsGraphPoint){at.x - whole.LL.x, whole.UR.y - at.y};
}

static LsGraphBox read_box(const Job *job, pointf centre, double width, double height) {
  LsGraphPoint middle = read_point(job, centre);
  return (LsGraphBox){middle.x - width / 2, middle.y - height / 2, width, height};
}

static LsGraphBox read_label(const Job *job, const textlabel_t *label) {
  return label ? read_box(job, label->pos, label->dimen.x, label->dimen.y) : (LsGraphBox){0};
}

static LsGraphBox read_bounds(const Job *job, Agraph_t *graph) {
  boxf bounds = GD_bb(graph);
  LsGraphPoint corner = read_point(job, (pointf){bounds.LL.x, bounds.UR.y});
  return (LsGraphBox){corner.x, corner.y, bounds.UR.x - bounds.LL.x, bounds.UR.y - bounds.LL.y};
}

static LsGraphRoute read_route(const Job *job, int position) {
  Agedge_t *edge = job->edges[position];
  gboolean reversed = runs_against_flow(&job->picture->edges.items[position]);
  LsGraphRoute route = {.label = read_label(job, ED_label(edge))};
  if (!ED_spl(edge) || ED_spl(edge)->size == 0)
    return route;
  const bezier *curve = &ED_spl(edge)->list[0];
  for (int i = 0; i < curve->size; i++)
    ls_list_push(job->arena, &route.curve,
                 read_point(job, curve->list[reversed ? curve->size - 1 - i : i]));
  route.tip = curve->eflag ? read_point(job, curve->ep) : ls_list_last(route.curve);
  return route;
}

/* Graphviz drops a group that holds no node. */
static LsGraphFrame read_frame(const Job *job, Agraph_t *cluster) {
  if (agnnodes(cluster) == 0)
    return (LsGraphFrame){0};
  return (LsGraphFrame){read_bounds(job, cluster), read_label(job, GD_label(cluster))};
}

static LsGraphLayout *read_layout(const Job *job) {
  LsArena *arena = job->arena;
  LsGraphLayout *layout = ls_new(arena, LsGraphLayout);
  LsGraphBox whole = read_bounds(job, job->groups[0]);
  layout->width = whole.width;
  layout->height = whole.height;
  for (int i = 1; i <= job->picture->groups.len; i++)
    ls_list_push(arena, &layout->groups, read_frame(job, job->groups[i]));
  for (int i = 0; i < job->picture->nodes.len; i++) {
    Agnode_t *node = job->nodes[i];
    ls_list_push(arena, &layout->nodes,
                 read_box(job, ND_coord(node), ND_width(node) * POINTS_PER_INCH,
                          ND_height(node) * POINTS_PER_INCH));
  }
  for (int i = 0; i < job->picture->edges.len; i++)
    ls_list_push(arena, &layout->edges, read_route(job, i));
  return layout;
}

LsGraphLayout *ls_graphviz_lay_out(LsArena *arena, const LsPicture *picture) {
  g_autoptr(LsRuler) ruler = ls_ruler_new();
  Job job = {.arena = arena,
             .picture = picture,
             .ruler = ruler,
             .groups = ls_new_array(arena, Agraph_t *, picture->groups.len + 1),
             .nodes = ls_new_array(arena, Agnode_t *, picture->nodes.len),
             .edges = ls_new_array(arena, Agedge_t *, picture->edges.len)};
  GVC_t *context = gvContext();
  build_graph(&job);
  LsGraphLayout *layout = NULL;
  if (gvLayout(context, job.groups[0], "dot") == 0) {
    layout = read_layout(&job);
    gvFreeLayout(context, job.groups[0]);
  }
  agclose(job.groups[0]);
  gvFreeContext(context);
  return layout;
}
