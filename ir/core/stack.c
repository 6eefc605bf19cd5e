#define _GNU_SOURCE
#include "ir/core/stack.h"

#include <glib.h>
#include <pthread.h>
#include <sys/resource.h>

enum {
  STACK_BYTES = 8 << 20
};

void ls_reserve_stacks(void) {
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
