/* Each version is built as a library. One program then loads and times them all, in several rounds,
 * so that a busy moment of the computer spoils no version's only chance. The times travel in the
 * file of arrays, after them. */
#include "ir/codegen/timing.h"

#include "ir/codegen/workshop.h"
#include "ir/verify/samples.h"

enum {
  N_ROUNDS = 6,
  BATCH = 64, /* versions in one run of the program, between reports of progress */
};

/* Arguments: the bytes of the arrays, the count of all versions, the first and the end of those to
 * time, and the round. A version far slower than the best gets only two rounds. A call that
 * took longer by the clock than its threads ran was interrupted, and counts as the latter. */
static const char timer_source[] =
    "#include <dlfcn.h>\n"
    "#include <math.h>\n"
    "#include <stdio.h>\n"
    "#include <stdlib.h>\n"
    "#include <string.h>\n"
    "#include <sys/mman.h>\n"
    "#include <time.h>\n"
    "#include <unistd.h>\n"
    "\n"
    "static double now(clockid_t clock) {\n"
    "  struct timespec time;\n"
    "  clock_gettime(clock, &time);\n"
    "  return time.tv_sec + 1e-9 * time.tv_nsec;\n"
    "}\n"
    "\n"
    "static double best_time(void (*run)(char *), char *arrays, double best) {\n"
    "  double spent = 0;\n"
    "  for (long calls = 1, turn = 0; spent < (turn < 3 ? 0.1 : 0.01); turn++) {\n"
    "    double cpu = now(CLOCK_PROCESS_CPUTIME_ID), before = now(CLOCK_MONOTONIC);\n"
    "    for (long call = 0; call < calls; call++)\n"
    "      run(arrays);\n"
    "    double seconds = now(CLOCK_MONOTONIC) - before;\n"
    "    seconds = fmin(seconds, now(CLOCK_PROCESS_CPUTIME_ID) - cpu);\n"
    "    spent += seconds;\n"
    "    if (seconds < 2e-5)\n"
    "      calls *= 2;\n"
    "    else if (best == 0 || seconds / calls < best)\n"
    "      best = seconds / calls;\n"
    "  }\n"
    "  return best;\n"
    "}\n"
    "\n"
    "int main(int argc, char **argv) {\n"
    "  long bytes = atol(argv[1]), count = atol(argv[2]);\n"
    "  char *file = mmap(0, bytes + count * sizeof(double), PROT_READ | PROT_WRITE, MAP_SHARED, 0, "
    "0);\n"
    "  char *arrays = aligned_alloc(4096, bytes);\n"
    "  if (file == MAP_FAILED || !arrays)\n"
    "    return perror(\"cannot hold the arrays\"), 1;\n"
    "  memcpy(arrays, file, bytes);\n"
    "  double *seconds = (double *)(file + bytes), fastest = 1e9;\n"
    "  for (long i = 0; i < count; i++)\n"
    "    if (seconds[i] > 0 && seconds[i] < fastest)\n"
    "      fastest = seconds[i];\n"
    "  for (long i = atol(argv[3]); i < atol(argv[4]); i++) {\n"
    "    char name[32];\n"
    "    snprintf(name, sizeof name, \"./%ld.so\", i);\n"
    "    if (access(name, F_OK) != 0 || (atoi(argv[5]) >= 2 && seconds[i] > 4 * fastest))\n"
    "      continue;\n"
    "    void *library = dlopen(name, RTLD_NOW);\n"
    "    if (!library)\n"
    "      return fputs(dlerror(), stderr), 1;\n"
    "    seconds[i] = best_time(dlsym(library, \"timed_call\"), arrays, seconds[i]);\n"
    "  }\n"
    "  return 0;\n"
    "}\n";

typedef struct {
  const LsTimingJob *job;
  LsWorkshop *workshop;
  int done, total;
} Timing;

static void advance(Timing *timing) {
  timing->done++;
  if (timing->job->progress)
    timing->job->progress(timing->done, timing->total, timing->job->progress_data);
}

static gboolean open_workshop(Timing *timing, LsArena *arena, const LsFunc *func, GError **error) {
  LsSizes sizes = timing->job->sizes;
  LsArguments *arguments = ls_arguments_bind(arena, func, (LsInputs){0}, sizes, error);
  if (!arguments)
    return FALSE;
  ls_sample_fill(arena, ls_plain_new(arena, func), (LsSample){sizes, .positive = TRUE}, arguments);
  timing->workshop = ls_workshop_open(arena, arguments, timing->job->native, error);
  return timing->workshop &&
         ls_workshop_build(timing->workshop, timer_source, "timer", "-ldl", error);
}

static gboolean build_version(Timing *timing, LsArena *arena, int index, GError **error) {
  const LsTimingJob *job = timing->job;
  g_autoptr(LsArena) scratch = ls_arena_new();
  const LsFunc *func = job->build(timing->workshop ? scratch : arena, index, job->build_data);
  if (!func)
    return TRUE;
  if (!timing->workshop && !open_workshop(timing, arena, func, error))
    return FALSE;
  const char *call;
  const char *source = ls_workshop_generate(scratch, timing->workshop, func, &call, error);
  return source &&
         ls_workshop_build(
             timing->workshop,
             ls_format(scratch, "%s\nvoid timed_call(char *file) {\n  %s;\n}\n", source, call),
             ls_format(scratch, "%d.so", index), "-shared -fPIC", error);
}

static gboolean run_rounds(Timing *timing, LsArena *arena, double *seconds, GError **error) {
  LsWorkshop *workshop = timing->workshop;
  int count = timing->job->count;
  if (!ls_workshop_send(workshop, count * (gint64)sizeof *seconds, error))
    return FALSE;
  for (int round = 0; round < N_ROUNDS; round++)
    for (int first = 0; first < count; first += BATCH) {
      const char *arguments =
          ls_format(arena, "%" G_GINT64_FORMAT " %d %d %d %d", workshop->file_size, count, first,
                    MIN(first + BATCH, count), round);
      g_autoptr(GSubprocess) child = ls_workshop_start(workshop, "timer", arguments, error);
      if (!child || !ls_workshop_wait(workshop, child, error))
        return FALSE;
      advance(timing);
    }
  return ls_workshop_read(workshop, workshop->file_size, seconds, count * (gint64)sizeof *seconds,
                          error);
}

gboolean ls_native_time(const LsTimingJob *job, double *seconds, GError **error) {
  g_autoptr(LsArena) arena = ls_arena_new();
  Timing timing = {.job = job, .total = job->count + N_ROUNDS * ((job->count + BATCH - 1) / BATCH)};
  for (int i = 0; i < job->count; i++) {
    if (g_cancellable_set_error_if_cancelled(job->native.cancellable, error) ||
        !build_version(&timing, arena, i, error))
      return FALSE;
    advance(&timing);
  }
  if (timing.workshop)
    return run_rounds(&timing, arena, seconds, error);
  g_set_error_literal(error, LS_NATIVE_ERROR, LS_NATIVE_ERROR_GENERATE,
                      "there is no program to time");
  return FALSE;
}
