/* libFuzzer's entry points, for the target that LOOPSCOPE_FUZZ_TARGET names. */
#include "ir/load/fix/deadline.h"
#include "tests/fuzz/targets.h"

#include <stdint.h>
#include <stdlib.h>

/* A script may rightly run for seconds, which a fuzzer cannot spare. So it is cancelled, as the
 * window would cancel it, and a time-out means work that cannot be stopped. */
#define PATIENCE (300 * G_TIME_SPAN_MILLISECOND)

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static const LsFuzzTarget *target;

int LLVMFuzzerInitialize(G_GNUC_UNUSED int *argc, G_GNUC_UNUSED char ***argv) {
  g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  target = ls_fuzz_target_find(g_getenv("LOOPSCOPE_FUZZ_TARGET"));
  if (!target) {
    g_printerr("LOOPSCOPE_FUZZ_TARGET must name a target of tests/fuzz/targets.c\n");
    exit(2);
  }
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  g_autoptr(LsDeadline) deadline = target->is_quick ? NULL : ls_deadline_new(PATIENCE, NULL);
  g_autoptr(LsArena) arena = ls_arena_new();
  target->run(arena, (LsFuzzInput){(const char *)bytes, length,
                                   deadline ? ls_deadline_cancellable(deadline) : NULL});
  return 0;
}
