/* Sequence alignment, against what it promises. */
#include "render/diff/align.h"

static LsKeys keys_of(LsArena *arena, const char *letters) {
  LsKeys keys = {0};
  for (; *letters; letters++)
    ls_list_push(arena, &keys, (guchar)*letters);
  return keys;
}

/* Returns the number of pairs. */
static int assert_sound(LsKeys a, LsKeys b, const int *partners) {
  int count = 0, last = -1;
  for (int i = 0; i < a.len; i++) {
    if (partners[i] < 0)
      continue;
    g_assert_cmpint(partners[i], >, last);
    g_assert_cmpuint(a.items[i], ==, b.items[partners[i]]);
    last = partners[i];
    count++;
  }
  return count;
}

static void test_longest(void) {
  static const struct {
    const char *a, *b;
    int shared;
  } cases[] = {{"", "", 0}, {"abc", "", 0}, {"aaa", "aa", 2}, {"abcabba", "cbabac", 4}};
  g_autoptr(LsArena) arena = ls_arena_new();
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    LsKeys a = keys_of(arena, cases[i].a), b = keys_of(arena, cases[i].b);
    g_assert_cmpint(assert_sound(a, b, ls_align_keys(arena, a, b)), ==, cases[i].shared);
  }
}

/* Too long for the table, with a repeated key between the lone ones. */
static void test_long_sequences(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  LsKeys a = {0}, b = {0};
  for (int i = 0; i < 20000; i++) {
    guint64 key = i % 3 ? i : 0;
    ls_list_push(arena, &a, key);
    if (g_rand_int_range(random, 0, 10) > 0)
      ls_list_push(arena, &b, key);
  }
  g_assert_cmpint(assert_sound(a, b, ls_align_keys(arena, a, b)), ==, b.len);
}

static void test_weights(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const int partners[] = {1, 2, -1, 0}, weights[] = {1, 1, 1, 5};
  const int longest[] = {1, 2, -1, -1}, heaviest[] = {-1, -1, -1, 0};
  g_assert_cmpmem(ls_align_pairs(arena, partners, NULL, 4, 3), sizeof longest, longest,
                  sizeof longest);
  g_assert_cmpmem(ls_align_pairs(arena, partners, weights, 4, 3), sizeof heaviest, heaviest,
                  sizeof heaviest);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/align/longest", test_longest);
  g_test_add_func("/align/long-sequences", test_long_sequences);
  g_test_add_func("/align/weights", test_weights);
  return g_test_run();
}
