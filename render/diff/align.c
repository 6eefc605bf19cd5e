#include "render/diff/align.h"

#include <string.h>

enum {
  MAX_TABLE_CELLS = 1 << 18,
  MAX_ANCHOR_DEPTH = 8,
};

guint64 ls_hash_bytes(const char *text, gsize length) {
  guint64 hash = length;
  for (gsize i = 0; i < length; i++)
    hash = (hash ^ (guchar)text[i]) * G_GUINT64_CONSTANT(0x100000001B3) + (hash >> 47);
  return ls_mix(hash, 0);
}

guint64 ls_hash_text(const char *text) {
  return text ? ls_hash_bytes(text, strlen(text)) : 0;
}

int *ls_no_partners(LsArena *arena, int n) {
  int *partners = ls_new_array(arena, int, n);
  for (int i = 0; i < n; i++)
    partners[i] = -1;
  return partners;
}

typedef struct {
  gint64 weight;
  int last; /* the item that the chain ends in, plus 1; 0 for the empty chain */
} Chain;

/* A Fenwick tree holds the heaviest chain that ends below each partner. */
int *ls_align_pairs(LsArena *arena, const int *partners, const int *weights, int n, int limit) {
  Chain *tree = ls_new_array(arena, Chain, limit + 1), best = {0};
  int *previous = ls_new_array(arena, int, n);
  for (int i = 0; i < n; i++) {
    if (partners[i] < 0)
      continue;
    Chain chain = {0};
    for (int at = partners[i]; at > 0; at -= at & -at)
      if (tree[at].weight > chain.weight)
        chain = tree[at];
    previous[i] = chain.last;
    chain = (Chain){chain.weight + (weights ? weights[i] : 1), i + 1};
    for (int at = partners[i] + 1; at <= limit; at += at & -at)
      if (chain.weight > tree[at].weight)
        tree[at] = chain;
    if (chain.weight > best.weight)
      best = chain;
  }
  int *aligned = ls_no_partners(arena, n);
  for (int last = best.last; last > 0; last = previous[last - 1])
    aligned[last - 1] = partners[last - 1];
  return aligned;
}

/* Parts of the two sequences, and where the pairs found in them go. */
typedef struct {
  LsKeys a, b;
  int *partners; /* of a.items[0] onward */
  int b_offset;
} Stretch;

static Stretch part_of(Stretch whole, int a_start, int a_end, int b_start, int b_end) {
  return (Stretch){ls_list_slice(whole.a, a_start, a_end), ls_list_slice(whole.b, b_start, b_end),
                   whole.partners + a_start, whole.b_offset + b_start};
}

static Stretch pair_common_ends(Stretch s) {
  int start = 0, a_end = s.a.len, b_end = s.b.len;
  for (; start < MIN(a_end, b_end) && s.a.items[start] == s.b.items[start]; start++)
    s.partners[start] = s.b_offset + start;
  while (start < MIN(a_end, b_end) && s.a.items[a_end - 1] == s.b.items[b_end - 1])
    s.partners[--a_end] = s.b_offset + --b_end;
  return part_of(s, start, a_end, start, b_end);
}

static void pair_longest_subsequence(Stretch s) {
  int width = s.b.len + 1;
  g_autofree int *lengths = g_new0(int, (s.a.len + 1) * width);
  for (int i = s.a.len - 1; i >= 0; i--) {
    int *row = lengths + i * width, *below = row + width;
    for (int j = s.b.len - 1; j >= 0; j--)
      row[j] = s.a.items[i] == s.b.items[j] ? below[j + 1] + 1 : MAX(below[j], row[j + 1]);
  }
  for (int i = 0, j = 0; i < s.a.len && j < s.b.len;) {
    if (s.a.items[i] == s.b.items[j])
      s.partners[i++] = s.b_offset + j++;
    else if (lengths[(i + 1) * width + j] >= lengths[i * width + j + 1])
      i++;
    else
      j++;
  }
}

/* Key → its position plus 1, or NULL if it is repeated. */
static GHashTable *index_lone_keys(LsKeys keys) {
  GHashTable *positions = g_hash_table_new(g_int64_hash, g_int64_equal);
  for (int i = 0; i < keys.len; i++) {
    gboolean repeated = g_hash_table_contains(positions, &keys.items[i]);
    g_hash_table_insert(positions, &keys.items[i], GINT_TO_POINTER(repeated ? 0 : i + 1));
  }
  return positions;
}

static int *find_anchors(LsArena *arena, Stretch s) {
  g_autoptr(GHashTable) in_a = index_lone_keys(s.a);
  g_autoptr(GHashTable) in_b = index_lone_keys(s.b);
  int *partners = ls_no_partners(arena, s.a.len);
  for (int i = 0; i < s.a.len; i++)
    if (g_hash_table_lookup(in_a, &s.a.items[i]))
      partners[i] = GPOINTER_TO_INT(g_hash_table_lookup(in_b, &s.a.items[i])) - 1;
  return ls_align_pairs(arena, partners, NULL, s.a.len, s.b.len);
}

static void align_stretch(LsArena *arena, Stretch whole, int depth) {
  Stretch s = pair_common_ends(whole);
  if (s.a.len == 0 || s.b.len == 0 || depth == MAX_ANCHOR_DEPTH)
    return;
  if ((gint64)s.a.len * s.b.len <= MAX_TABLE_CELLS) {
    pair_longest_subsequence(s);
    return;
  }
  const int *anchors = find_anchors(arena, s);
  int a_start = 0, b_start = 0;
  for (int i = 0; i < s.a.len; i++) {
    if (anchors[i] < 0)
      continue;
    align_stretch(arena, part_of(s, a_start, i, b_start, anchors[i]), depth + 1);
    s.partners[i] = s.b_offset + anchors[i];
    a_start = i + 1;
    b_start = anchors[i] + 1;
  }
  if (a_start > 0)
    align_stretch(arena, part_of(s, a_start, s.a.len, b_start, s.b.len), depth + 1);
}

int *ls_align_keys(LsArena *arena, LsKeys a, LsKeys b) {
  int *partners = ls_no_partners(arena, a.len);
  align_stretch(arena, (Stretch){a, b, partners, 0}, 0);
  return partners;
}
