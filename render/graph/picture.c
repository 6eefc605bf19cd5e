#include "render/graph/picture.h"

#include <string.h>

enum {
  MAX_LINE_CHARS = 56,
  MAX_WRAPPED_CHARS = 400, /* faults and the labels of edges */
};

/* @text on one line of at most @limit characters. */
static const char *fit(LsArena *arena, const char *text, int limit) {
  if (!text)
    return NULL;
  char *line = (char *)ls_strdup(arena, ls_abridge(arena, text, limit));
  for (char *at = line; *at; at++)
    if (g_ascii_iscntrl(*at))
      *at = ' ';
  return line;
}

LsPicture *ls_picture_new(LsArena *arena, const char *title) {
  LsPicture *picture = ls_new(arena, LsPicture);
  picture->arena = arena;
  picture->title = fit(arena, title, MAX_LINE_CHARS);
  return picture;
}

int ls_picture_add_node(LsPicture *picture, LsPictureNode node) {
  g_assert(node.title && node.group >= LS_NO_GROUP && node.group <= picture->groups.len);
  LsArena *arena = picture->arena;
  LsStrings details = {0};
  LS_EACH (detail, node.details)
    ls_list_push(arena, &details, fit(arena, detail, MAX_LINE_CHARS));
  node.details = details;
  node.key = ls_strdup(arena, node.key ? node.key : node.title);
  node.title = fit(arena, node.title, MAX_LINE_CHARS);
  node.aside = fit(arena, node.aside, MAX_LINE_CHARS);
  node.fault = fit(arena, node.fault, MAX_WRAPPED_CHARS);
  ls_list_push(arena, &picture->nodes, node);
  return picture->nodes.len - 1;
}

void ls_picture_add_edge(LsPicture *picture, LsPictureEdge edge) {
  g_assert(edge.from >= 0 && edge.from < picture->nodes.len);
  g_assert(edge.to >= 0 && edge.to < picture->nodes.len);
  edge.label = fit(picture->arena, edge.label, MAX_WRAPPED_CHARS);
  edge.fault = fit(picture->arena, edge.fault, MAX_WRAPPED_CHARS);
  ls_list_push(picture->arena, &picture->edges, edge);
}

int ls_picture_add_group(LsPicture *picture, LsPictureGroup group) {
  g_assert(group.title && group.parent >= LS_NO_GROUP && group.parent <= picture->groups.len);
  group.title = fit(picture->arena, group.title, MAX_LINE_CHARS);
  ls_list_push(picture->arena, &picture->groups, group);
  return picture->groups.len;
}

int ls_picture_find(const LsPicture *picture, LsId id) {
  for (int i = 0; id && i < picture->nodes.len; i++)
    if (picture->nodes.items[i].id == id)
      return i;
  return -1;
}

int ls_picture_find_group(const LsPicture *picture, LsId id) {
  for (int i = 0; id && i < picture->groups.len; i++)
    if (picture->groups.items[i].id == id)
      return i + 1;
  return LS_NO_GROUP;
}

void ls_picture_mark_faults(LsPicture *picture, const LsDiag *diag) {
  LS_EACH (label, diag->labels) {
    int found = ls_picture_find(picture, label.node);
    if (found >= 0 && !picture->nodes.items[found].fault)
      picture->nodes.items[found].fault = fit(picture->arena, label.text, MAX_WRAPPED_CHARS);
  }
}

static const struct {
  const char *name, *sign;
} marks[] = {
    [LS_GRAPH_MARK_NONE] = {"", ""},
    [LS_GRAPH_MARK_ADDED] = {"added", "+"},
    [LS_GRAPH_MARK_REMOVED] = {"removed", "−"},
    [LS_GRAPH_MARK_MOVED] = {"moved", "→"},
    [LS_GRAPH_MARK_CHANGED] = {"changed", "~"},
};

const char *ls_graph_mark_name(LsGraphMark mark) {
  return marks[mark].name;
}

const char *ls_graph_mark_sign(LsGraphMark mark) {
  return marks[mark].sign;
}
