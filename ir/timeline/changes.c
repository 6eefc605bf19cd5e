#include "ir/timeline/changes.h"

#include "ir/core/equal.h"

#include <stdlib.h>

static LsFuncs without_shared(LsArena *arena, LsFuncs funcs, LsFuncs others) {
  LsFuncs own = {0};
  for (int i = 0; i < funcs.len; i++)
    if (i >= others.len || funcs.items[i] != others.items[i])
      ls_list_push(arena, &own, funcs.items[i]);
  return own;
}

static gboolean modules_differ(LsArena *arena, const LsModule *a, const LsModule *b,
                               LsStrings *funcs) {
  static const LsModule empty = {0};
  a = a ? a : &empty;
  b = b ? b : &empty;
  int n_before = funcs->len;
  GHashTable *unpaired = ls_arena_table(arena, g_str_hash, g_str_equal);
  /* Neighbours in a dump share most functions, in the same places. */
  LsFuncs old_funcs = without_shared(arena, a->funcs, b->funcs);
  LsFuncs new_funcs = without_shared(arena, b->funcs, a->funcs);
  LS_EACH (func, old_funcs)
    g_hash_table_insert(unpaired, (char *)func->name, (void *)func);
  LS_EACH (func, new_funcs) {
    const LsFunc *old = g_hash_table_lookup(unpaired, func->name);
    g_hash_table_remove(unpaired, func->name);
    if (!old || !ls_func_equal(old, func))
      ls_list_push(arena, funcs, func->name);
  }
  LS_EACH (func, old_funcs)
    if (g_hash_table_contains(unpaired, func->name))
      ls_list_push(arena, funcs, func->name);
  return funcs->len > n_before ||
         !ls_module_equal(&(LsModule){.attrs = a->attrs}, &(LsModule){.attrs = b->attrs});
}

static int compare_attrs(const void *first, const void *second) {
  const LsOpAttr *a = first, *b = second;
  return g_strcmp0(a->key, b->key) ? g_strcmp0(a->key, b->key) : g_strcmp0(a->value, b->value);
}

/* Writers of dumps keep attributes in no particular order. */
static void append_attrs(LsArena *arena, GString *text, LsOpAttrs attrs) {
  attrs = ls_list_copy(arena, attrs);
  if (attrs.len > 1)
    qsort(attrs.items, attrs.len, sizeof *attrs.items, compare_attrs);
  LS_EACH (attr, attrs)
    g_string_append_printf(text, " %s=%s", attr.key, attr.value);
}

static void free_text(void *text) {
  g_string_free(text, TRUE);
}

/* For each group, and first for none: its nodes and edges, with positions in place of names. */
static GString **describe_groups(LsArena *arena, const LsOpGraph *graph) {
  GString **texts = ls_new_array(arena, GString *, graph->groups.len + 1);
  int *sizes = ls_new_array(arena, int, graph->groups.len + 1);
  int *ranks = ls_new_array(arena, int, graph->nodes.len);
  for (int i = 0; i <= graph->groups.len; i++)
    texts[i] = ls_arena_adopt(arena, g_string_new(NULL), free_text);
  /* An attribute of the graph that has a group's name for its key is about that group. */
  GHashTable *numbers = ls_arena_table(arena, g_str_hash, g_str_equal);
  LsOpAttrs *attrs = ls_new_array(arena, LsOpAttrs, graph->groups.len + 1);
  for (int i = 0; i < graph->groups.len; i++)
    g_hash_table_insert(numbers, (char *)graph->groups.items[i].name, GINT_TO_POINTER(i + 1));
  LS_EACH (attr, graph->attrs)
    ls_list_push(arena, &attrs[GPOINTER_TO_INT(g_hash_table_lookup(numbers, attr.key))], attr);
  for (int i = 0; i <= graph->groups.len; i++)
    append_attrs(arena, texts[i], attrs[i]);
  for (int i = 0; i < graph->nodes.len; i++) {
    const LsOpNode *node = &graph->nodes.items[i];
    ranks[i] = sizes[node->group]++;
    g_string_append_printf(texts[node->group], "\n%s %s", node->type,
                           ls_strings_join(arena, node->results, " "));
    append_attrs(arena, texts[node->group], node->attrs);
  }
  LS_EACH (edge, graph->edges)
    g_string_append_printf(texts[graph->nodes.items[edge.to].group], "\n%d.%d %d %d %s %s",
                           ranks[edge.from], edge.result, ranks[edge.to], edge.kind,
                           edge.label ? edge.label : "", edge.fault ? edge.fault : "");
  return texts;
}

static gboolean graphs_differ(LsArena *arena, const LsOpGraph *a, const LsOpGraph *b,
                              LsStrings *funcs) {
  static const LsOpGraph empty = {0};
  if (a == b)
    return FALSE;
  a = a ? a : &empty;
  b = b ? b : &empty;
  int n_before = funcs->len;
  GString **old = describe_groups(arena, a), **new = describe_groups(arena, b);
  GHashTable *unpaired = ls_arena_table(arena, g_str_hash, g_str_equal);
  /* Groups may share a name, so the one in the same place comes first. */
  gboolean *is_kept = ls_new_array(arena, gboolean, b->groups.len);
  for (int i = 0; i < a->groups.len; i++) {
    const char *name = a->groups.items[i].name;
    if (i < b->groups.len && g_str_equal(name, b->groups.items[i].name) &&
        g_string_equal(old[i + 1], new[i + 1]))
      is_kept[i] = TRUE;
    else
      g_hash_table_insert(unpaired, (char *)name, old[i + 1]);
  }
  for (int i = 0; i < b->groups.len; i++) {
    if (is_kept[i])
      continue;
    const char *name = b->groups.items[i].name;
    const GString *partner = g_hash_table_lookup(unpaired, name);
    g_hash_table_remove(unpaired, name);
    if (!partner || !g_string_equal(partner, new[i + 1]))
      ls_list_push(arena, funcs, name);
  }
  LS_EACH (group, a->groups)
    if (g_hash_table_remove(unpaired, group.name))
      ls_list_push(arena, funcs, group.name);
  return funcs->len > n_before || !g_string_equal(old[LS_NO_OP_GROUP], new[LS_NO_OP_GROUP]);
}

gboolean ls_snapshots_differ(LsArena *arena, const LsSnapshot *a, const LsSnapshot *b,
                             LsStrings *funcs) {
  gboolean differ = a->kind != b->kind;
  /* The graph of a loop program is only a picture of it. */
  if (a->kind != LS_SNAPSHOT_LOOPS || b->kind != LS_SNAPSHOT_LOOPS)
    differ |= graphs_differ(arena, a->graph, b->graph, funcs);
  differ |= modules_differ(arena, a->module, b->module, funcs);
  return differ || (a->kind == LS_SNAPSHOT_TEXT && !g_str_equal(a->text, b->text));
}
