#include "render/diff/search.h"

#include "ir/text/print.h"
#include "ir/timeline/deferred.h"

#include <string.h>

const char *ls_text_find(const char *text, const char *wanted) {
  const char firsts[] = {g_ascii_tolower(*wanted), g_ascii_toupper(*wanted), '\0'};
  gsize length = strlen(wanted);
  while (length > 0 && (text = strpbrk(text, firsts)) &&
         g_ascii_strncasecmp(text, wanted, length) != 0)
    text++;
  return text;
}

int ls_count_in_func(const LsFunc *func, LsDialect dialect, const char *wanted) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  const LsListing *listing = ls_listing_of_func(scratch, func, dialect);
  int count = 0;
  LS_EACH (line, listing->lines)
    count += ls_text_find(line.text, wanted) != NULL;
  return count;
}

static int count_in_text(const char *text, const char *wanted) {
  int count = 0;
  for (; text && *wanted && (text = ls_text_find(text, wanted)); text = strchr(text, '\n'))
    count++;
  return count;
}

/* What has been counted in one step. The next shares most of its functions. */
typedef struct {
  LsArena *holder; /* of the step's snapshot */
  GHashTable *counts;
} Counted;

static Counted new_counted(void) {
  LsArena *holder = ls_arena_new();
  return (Counted){holder, ls_arena_table(holder, NULL, NULL)};
}

static int count_in_funcs(LsFuncs funcs, LsDialect dialect, const char *wanted, Counted before,
                          Counted now) {
  int total = 0;
  LS_EACH (func, funcs) {
    void *count;
    if (!g_hash_table_lookup_extended(before.counts, func, NULL, &count))
      count = GINT_TO_POINTER(ls_count_in_func(func, dialect, wanted));
    g_hash_table_insert(now.counts, (void *)func, count);
    total += GPOINTER_TO_INT(count);
  }
  return total;
}

const int *ls_count_in_steps(LsArena *arena, const LsTimeline *timeline, const char *function,
                             const char *wanted, GCancellable *cancellable) {
  int *counts = ls_new_array(arena, int, timeline->steps.len);
  Counted before = new_counted();
  for (int step = 0; step < timeline->steps.len && !g_cancellable_is_cancelled(cancellable);
       step++) {
    Counted now = new_counted();
    const LsSnapshot *snapshot = ls_timeline_peek(now.holder, timeline, step, cancellable);
    const LsModule *module = snapshot ? snapshot->module : NULL;
    const LsFunc *only = module && function ? ls_module_find(module, function) : NULL;
    if (only)
      counts[step] =
          count_in_funcs(LS_LIST_OF(LsFuncs, only), timeline->dialect, wanted, before, now);
    else if (module && !function)
      counts[step] = count_in_funcs(module->funcs, timeline->dialect, wanted, before, now);
    if (snapshot && !only && snapshot->kind != LS_SNAPSHOT_LOOPS)
      counts[step] +=
          count_in_text(snapshot->edited ? snapshot->edited->text : snapshot->text, wanted);
    ls_arena_free(before.holder);
    before = now;
  }
  ls_arena_free(before.holder);
  return g_cancellable_is_cancelled(cancellable) ? NULL : counts;
}
