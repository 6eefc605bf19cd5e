#include "render/graph/grouping.h"

#include <stdlib.h>
#include <string.h>

enum {
  MIN_NODES_IN_SCOPE = 3,
  MAX_SCOPE_DEPTH = 8,
  MAX_MEMBERS = 48,
  USUAL_MEMBERS = 28,
  MAX_RUNS = 12,
};

/* Scopes in names */

/* The scopes that @node is in, outermost first. Each starts with the number of the node's group,
 * which alone stands for the first. */
static LsStrings scopes_of(LsArena *arena, const LsPictureNode *node) {
  LsStrings scopes = {0};
  ls_list_push(arena, &scopes, ls_format(arena, "%d ", node->group));
  const char *name = node->key + strspn(node->key, "/");
  for (const char *end = strchr(name, '/'); end && scopes.len <= MAX_SCOPE_DEPTH;
       end = strchr(end + 1, '/'))
    ls_list_push(arena, &scopes, ls_format(arena, "%d %.*s", node->group, (int)(end - name), name));
  return scopes;
}

static int look_up(GHashTable *numbers, const char *key) {
  return GPOINTER_TO_INT(g_hash_table_lookup(numbers, key));
}

static void group_by_scope(LsArena *scratch, LsPicture *picture) {
  g_autoptr(GHashTable) sizes = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) groups = g_hash_table_new(g_str_hash, g_str_equal);
  LsStrings *scopes = ls_new_array(scratch, LsStrings, picture->nodes.len);
  for (int i = 0; i < picture->nodes.len; i++) {
    scopes[i] = scopes_of(scratch, &picture->nodes.items[i]);
    LS_EACH (scope, scopes[i])
      g_hash_table_insert(sizes, (char *)scope, GINT_TO_POINTER(look_up(sizes, scope) + 1));
  }
  for (int i = 0; i < picture->nodes.len; i++) {
    int *group = &picture->nodes.items[i].group;
    for (int depth = 1; depth < scopes[i].len; depth++) {
      const char *scope = scopes[i].items[depth];
      int size = look_up(sizes, scope);
      if (size < MIN_NODES_IN_SCOPE || size == look_up(sizes, scopes[i].items[depth - 1]))
        continue;
      if (!g_hash_table_contains(groups, scope)) {
        LsPictureGroup added = {ls_id_new(), strchr(scope, ' ') + 1, *group};
        g_hash_table_insert(groups, (char *)scope,
                            GINT_TO_POINTER(ls_picture_add_group(picture, added)));
      }
      *group = look_up(groups, scope);
    }
  }
}

/* Runs */

/* A node, or a group that was there before. */
typedef struct {
  int rank; /* of its first node */
  int node, group;
} Member;
typedef LS_LIST(Member) Members;

typedef struct {
  LsPicture *picture;
  const LsPictureGroup *old_groups;
  Members *members; /* of each old group, by its number */
  int *live;        /* for each rank, the values that are made before it and read from it on */
} Cutter;

/* The program's own order, but with each input or constant just before its first reader. */
static int *rank_nodes(LsArena *arena, const LsPicture *picture) {
  int count = picture->nodes.len, n_ranked = 0;
  LsIntegers *operands = ls_new_array(arena, LsIntegers, count), path = {0};
  int *ranks = ls_new_array(arena, int, count), *n_followed = ls_new_array(arena, int, count);
  gboolean *is_met = ls_new_array(arena, gboolean, count);
  LS_EACH (edge, picture->edges)
    ls_list_push(arena, &operands[edge.to], edge.from);
  for (int i = 0; i < 2 * count; i++) {
    int root = i % count;
    if (is_met[root] || (i < count && operands[root].len == 0))
      continue;
    is_met[root] = TRUE;
    ls_list_push(arena, &path, root);
    while (path.len > 0) {
      int node = ls_list_last(path);
      if (n_followed[node] == operands[node].len) {
        ranks[node] = n_ranked++;
        path.len--;
        continue;
      }
      int operand = operands[node].items[n_followed[node]++];
      if (!is_met[operand])
        ls_list_push(arena, &path, operand);
      is_met[operand] = TRUE;
    }
  }
  return ranks;
}

static int *count_live_values(LsArena *arena, const LsPicture *picture, const int *ranks) {
  int count = picture->nodes.len;
  int *last_read = ls_new_array(arena, int, count), *live = ls_new_array(arena, int, count + 1);
  LS_EACH (edge, picture->edges)
    last_read[edge.from] = MAX(last_read[edge.from], ranks[edge.to]);
  for (int i = 0; i < count; i++)
    if (last_read[i] > ranks[i]) {
      live[ranks[i] + 1]++;
      live[last_read[i] + 1]--;
    }
  for (int rank = 1; rank <= count; rank++)
    live[rank] += live[rank - 1];
  return live;
}

/* In the order of their ranks. A group without nodes is left out. */
static Members *list_members(LsArena *arena, const LsPicture *picture, const int *ranks) {
  Members *members = ls_new_array(arena, Members, picture->groups.len + 1);
  int *by_rank = ls_new_array(arena, int, picture->nodes.len);
  for (int i = 0; i < picture->nodes.len; i++)
    by_rank[ranks[i]] = i;
  for (int rank = 0; rank < picture->nodes.len; rank++) {
    int group = picture->nodes.items[by_rank[rank]].group;
    ls_list_push(arena, &members[group], (Member){rank, .node = by_rank[rank]});
    while (group != LS_NO_GROUP && members[group].len == 1) {
      int parent = picture->groups.items[group - 1].parent;
      ls_list_push(arena, &members[parent], (Member){rank, .group = group});
      group = parent;
    }
  }
  return members;
}

static const char *title_of(const Cutter *self, Member member) {
  return member.group ? self->old_groups[member.group - 1].title
                      : self->picture->nodes.items[member.node].title;
}

/* The narrowest place within @slack of @ideal, and of those the nearest. */
static int find_cut(const Cutter *self, Members members, int ideal, int slack) {
  int best = ideal;
  for (int at = ideal - slack; at <= ideal + slack; at++) {
    int gain = self->live[members.items[best].rank] - self->live[members.items[at].rank];
    if (gain > 0 || (gain == 0 && abs(at - ideal) < abs(best - ideal)))
      best = at;
  }
  return best;
}

static void fill_group(const Cutter *self, int group, Members members);

static void cut_into_runs(const Cutter *self, int group, Members members) {
  int n_runs = MIN(MAX_RUNS, (members.len + USUAL_MEMBERS - 1) / USUAL_MEMBERS);
  for (int run = 1, start = 0, end; run <= n_runs; run++, start = end) {
    end = run == n_runs ? members.len
                        : find_cut(self, members, (gint64)members.len * run / n_runs,
                                   members.len / n_runs * 2 / 5);
    g_autofree char *title = g_strdup_printf("%s … %s", title_of(self, members.items[start]),
                                             title_of(self, members.items[end - 1]));
    fill_group(self,
               ls_picture_add_group(self->picture, (LsPictureGroup){ls_id_new(), title, group}),
               ls_list_slice(members, start, end));
  }
}

static void fill_group(const Cutter *self, int group, Members members) {
  if (members.len > MAX_MEMBERS) {
    cut_into_runs(self, group, members);
    return;
  }
  LS_EACH (member, members) {
    if (!member.group) {
      self->picture->nodes.items[member.node].group = group;
      continue;
    }
    LsPictureGroup inner = self->old_groups[member.group - 1];
    inner.parent = group;
    fill_group(self, ls_picture_add_group(self->picture, inner), self->members[member.group]);
  }
}

void ls_picture_add_automatic_groups(LsPicture *picture) {
  if (picture->nodes.len <= LS_SURVEYABLE_NODES || picture->ordered)
    return;
  g_autoptr(LsArena) scratch = ls_arena_new();
  picture->folds = TRUE;
  group_by_scope(scratch, picture);
  const int *ranks = rank_nodes(scratch, picture);
  Cutter cutter = {.picture = picture,
                   .old_groups = ls_list_copy(scratch, picture->groups).items,
                   .members = list_members(scratch, picture, ranks),
                   .live = count_live_values(scratch, picture, ranks)};
  picture->groups.len = 0;
  fill_group(&cutter, LS_NO_GROUP, cutter.members[LS_NO_GROUP]);
}
