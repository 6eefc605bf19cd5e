#include "render/graph/operators.h"

#include "render/diff/graph-match.h"
#include "render/graph/compare.h"

static const LsShape shapes[] = {
    [LS_OP_COMPUTE] = LS_SHAPE_OPERATION, [LS_OP_INPUT] = LS_SHAPE_PORT,
    [LS_OP_OUTPUT] = LS_SHAPE_PORT,       [LS_OP_CONSTANT] = LS_SHAPE_DATA,
    [LS_OP_OPAQUE] = LS_SHAPE_DATA,
};

static void add_node(LsPicture *picture, const LsOpNode *op) {
  LsPictureNode node = {.id = op->id,
                        .shape = shapes[op->role],
                        .title = op->name,
                        .aside = op->type,
                        .details = op->results,
                        .group = op->group};
  LS_EACH (attr, op->attrs)
    ls_list_push(picture->arena, &node.details,
                 ls_format(picture->arena, "%s: %s", attr.key, attr.value));
  ls_picture_add_node(picture, node);
}

static const char *edge_label(LsArena *arena, const LsOpEdge *edge) {
  if (edge->kind == LS_OP_EDGE_DATA)
    return edge->label;
  const char *kind = ls_op_edge_kind_name(edge->kind);
  return edge->label ? ls_format(arena, "%s, %s", kind, edge->label) : kind;
}

LsPicture *ls_picture_of_operators(LsArena *arena, const LsOpGraph *graph) {
  LsPicture *picture = ls_picture_new(arena, graph->name);
  picture->folds = TRUE;
  LS_EACH (group, graph->groups)
    ls_picture_add_group(picture, (LsPictureGroup){group.id, group.name, group.parent});
  LS_EACH (node, graph->nodes)
    add_node(picture, &node);
  LS_EACH (edge, graph->edges)
    ls_picture_add_edge(picture, (LsPictureEdge){.from = edge.from,
                                                 .to = edge.to,
                                                 .label = edge_label(arena, &edge),
                                                 .fault = edge.fault});
  return picture;
}

void ls_picture_mark_operators(LsPicture *picture, const LsOpGraph *before,
                               const LsOpGraph *after) {
  static const LsGraphMark marks[] = {
      [LS_CHANGE_NONE] = LS_GRAPH_MARK_NONE,       [LS_CHANGE_INSERTED] = LS_GRAPH_MARK_ADDED,
      [LS_CHANGE_REMOVED] = LS_GRAPH_MARK_REMOVED, [LS_CHANGE_CHANGED] = LS_GRAPH_MARK_CHANGED,
      [LS_CHANGE_MOVED] = LS_GRAPH_MARK_MOVED,
  };
  g_autoptr(LsArena) scratch = ls_arena_new();
  const LsGraphMatch *match = ls_match_graphs(scratch, before, after);
  for (int i = 0; i < after->nodes.len; i++)
    picture->nodes.items[i].mark = marks[match->changes[i]];
  ls_picture_mark_paired(picture, ls_picture_of_operators(scratch, before), match->after.partners);
}
