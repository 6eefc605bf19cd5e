#include "ir/core/process.h"

#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
  STACK_BYTES = 8 << 20,
  /* An eighth of a cap, and no less than this, is kept for showing what happened. */
  RESERVED_SHARE = 8,
  RESERVED_BYTES = 48 << 20,
};

static rlim_t address_space_cap = RLIM_INFINITY;

/* With `ulimit -s unlimited`, as on many clusters, a thread would get only 2 MB. */
static void reserve_stacks(void) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < STACK_BYTES) {
    limit.rlim_cur = MIN(STACK_BYTES, limit.rlim_max);
    setrlimit(RLIMIT_STACK, &limit);
  }
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

void ls_process_prepare(void) {
  reserve_stacks();
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  struct rlimit limit;
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
    return;
  address_space_cap = limit.rlim_cur;
#ifdef M_ARENA_MAX
  /* Each thread's own heap would claim 64 MB of addresses, used or not. */
  mallopt(M_ARENA_MAX, 1);
#endif
}

void ls_process_return_memory(void) {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

int ls_process_cap_in_reach(gsize bytes) {
  g_autofree char *pages = NULL;
  if (address_space_cap == RLIM_INFINITY ||
      !g_file_get_contents("/proc/self/statm", &pages, NULL, NULL))
    return 0;
  guint64 used = g_ascii_strtoull(pages, NULL, 10) * sysconf(_SC_PAGESIZE);
  gboolean fits =
      used + bytes + MAX(address_space_cap / RESERVED_SHARE, RESERVED_BYTES) <= address_space_cap;
  return fits ? 0 : (int)(address_space_cap >> 20);
}
