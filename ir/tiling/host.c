#include "ir/tiling/host.h"

#include "ir/codegen/signature.h"
#include "ir/core/integer.h"

#include <sched.h>
#include <string.h>

enum {
  MAX_CACHES = 8,
  SATURATING_CORES = 8, /* more than these get no more out of memory */
  FALLBACK_BUFFER_BYTES = 256 << 10,
  FALLBACK_LINE_BYTES = 64,
};

int ls_affinity_cores(void) {
  cpu_set_t set;
  return sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set)
                                                     : (int)g_get_num_processors();
}

/* "" if it cannot be read. */
static const char *read_text(LsArena *arena, const char *folder, const char *name) {
  char *text = NULL;
  if (!g_file_get_contents(ls_format(arena, "%s/%s", folder, name), &text, NULL, NULL))
    return "";
  return g_strstrip((char *)ls_arena_adopt(arena, text, g_free));
}

/* As in "48K"; 0 for anything that is no number. */
static gint64 read_amount(LsArena *arena, const char *folder, const char *name) {
  char *unit;
  gint64 amount = g_ascii_strtoll(read_text(arena, folder, name), &unit, 10);
  return CLAMP(amount, 0, G_MAXINT32) << (*unit == 'K' ? 10 : *unit == 'M' ? 20 : 0);
}

/* The cores' worth of time that a control group allows, in either version; 0 for no limit. */
static gint64 group_quota(LsArena *arena, const char *folder) {
  char *rest;
  gint64 quota = g_ascii_strtoll(read_text(arena, folder, "cpu.max"), &rest, 10);
  gint64 period = g_ascii_strtoll(rest, NULL, 10);
  if (quota <= 0) {
    quota = read_amount(arena, folder, "cpu.cfs_quota_us");
    period = read_amount(arena, folder, "cpu.cfs_period_us");
  }
  return quota > 0 && period > 0 ? ls_ceil_div(quota, period) : 0;
}

/* A line of /proc/self/cgroup is `id:controllers:path`. Each group up the path may set a limit. */
static gint64 limit_by_groups(LsArena *arena, const char *root, gint64 cores) {
  g_auto(GStrv) lines = g_strsplit(read_text(arena, root, "proc/self/cgroup"), "\n", -1);
  for (char **line = lines; *line; line++) {
    g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
    if (g_strv_length(fields) != 3)
      continue;
    for (char *end = strchr(fields[2], '\0'); end; end = strrchr(fields[2], '/')) {
      *end = '\0';
      gint64 quota =
          group_quota(arena, ls_format(arena, "%s/sys/fs/cgroup/%s%s", root, fields[1], fields[2]));
      if (quota > 0)
        cores = MIN(cores, quota);
    }
  }
  return cores;
}

/* How many processors a list such as "0-3,8" names; at least 1. */
static gint64 count_processors(const char *list) {
  gint64 count = 0;
  g_auto(GStrv) parts = g_strsplit(list, ",", -1);
  for (char **part = parts; *part; part++) {
    char *rest;
    gint64 first = g_ascii_strtoll(*part, &rest, 10);
    count += *rest == '-' ? g_ascii_strtoll(rest + 1, NULL, 10) - first + 1 : 1;
  }
  return MAX(count, 1);
}

/* The local buffer is a processor's share of the second-level cache, with the first in front of
 * it; or else its share of the first. */
static void read_caches(LsArena *arena, const char *root, LsHardware *hardware) {
  gint64 chosen_level = 0;
  for (int i = 0; i < MAX_CACHES; i++) {
    const char *folder = ls_format(arena, "%s/sys/devices/system/cpu/cpu0/cache/index%d", root, i);
    gint64 level = read_amount(arena, folder, "level");
    gint64 bytes = read_amount(arena, folder, "size") /
                   count_processors(read_text(arena, folder, "shared_cpu_list"));
    if (bytes == 0 || level <= chosen_level || level > 2 ||
        g_str_equal(read_text(arena, folder, "type"), "Instruction"))
      continue;
    hardware->near_bytes = chosen_level > 0 ? hardware->buffer_bytes : 0;
    chosen_level = level;
    hardware->buffer_bytes = bytes;
    gint64 line = read_amount(arena, folder, "coherency_line_size");
    hardware->align_bytes = line > 0 ? line : FALLBACK_LINE_BYTES;
  }
}

LsMachine ls_host_machine(const char *root, int usable_cores) {
  g_autoptr(LsArena) arena = ls_arena_new();
  /* The rates were fitted to measured kernels on one processor; docs/tiling.md says how. */
  LsHardware hardware = {
      .cores = limit_by_groups(arena, root, MAX(usable_cores, 1)),
      .buffer_bytes = FALLBACK_BUFFER_BYTES,
      .align_bytes = FALLBACK_LINE_BYTES,
      .vector_bytes = ls_host_vector_bytes(),
      .load_bytes_per_cycle = 32,
      .store_bytes_per_cycle = 24,
      .transfer_cycles = 4,
      .run_cycles = 6,
      .spill_cycles = 0.06,
      .vector_cycles = 0.2,
      .math_cycles = 10,
      .reduce_cycles = 1.5,
      .gather_cycles = 1.25,
      .loop_cycles = 3,
      .guard_cycles = 1.5,
      .launch_cycles = 200,
      .core_cycles = 3000,
  };
  hardware.memory_bytes_per_cycle =
      hardware.load_bytes_per_cycle * (double)MIN(hardware.cores, SATURATING_CORES);
  read_caches(arena, root, &hardware);
  return (LsMachine){.name = "host", .is_host = TRUE, .hardware = hardware};
}
