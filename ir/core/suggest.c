#include "ir/core/suggest.h"

#include <string.h>

/* Letters to add, drop or replace. */
static int edit_distance(const char *a, const char *b) {
  int n = strlen(b);
  g_autofree int *row = g_new(int, n + 1);
  for (int j = 0; j <= n; j++)
    row[j] = j;
  for (; *a; a++) {
    int diagonal = row[0]++;
    for (int j = 1; j <= n; j++) {
      int replaced = diagonal + (*a != b[j - 1]);
      diagonal = row[j];
      row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
    }
  }
  return row[n];
}

const char *ls_suggest(const char *word, LsStrings candidates) {
  const char *best = NULL;
  int limit = MAX(strlen(word) / 3, 2);
  LS_EACH (candidate, candidates) {
    int distance = edit_distance(word, candidate);
    if (distance <= limit) {
      best = candidate;
      limit = distance - 1;
    }
  }
  return best;
}
