#include "render/tiles/figures.h"

#include "ir/text/amounts.h"

#include <math.h>

/* Smaller differences would be printed as none. */
#define NOTICEABLE 0.0005

static const char *const titles[LS_N_FIGURES] = {"Local buffer", "Cores", "Recomputed",
                                                 "Modelled cycles"};

static LsFigureText buffer_figure(LsArena *arena, const LsMachine *machine,
                                  const LsEstimate *estimate) {
  LsStrings lines = {0};
  LS_EACH (footprint, estimate->footprints) {
    LsStrings extents = {0};
    LS_EACH (extent, footprint.shape)
      ls_list_push(arena, &extents, ls_format(arena, "%" G_GINT64_FORMAT, extent));
    ls_list_push(arena, &lines,
                 ls_format(arena, "%s[%s]: %s", footprint.buffer->name,
                           ls_strings_join(arena, extents, ", "),
                           ls_bytes_text(arena, footprint.bytes)));
  }
  gboolean fits = estimate->cost.fit == LS_FIT_YES;
  return (LsFigureText){
      .value = ls_bytes_text(arena, estimate->cost.buffer_bytes),
      .remark = ls_format(arena, fits ? "of %s" : "over %s",
                          ls_bytes_text(arena, machine->hardware.buffer_bytes)),
      .details = lines.len ? ls_strings_join(arena, lines, "\n") : NULL,
      .mood = fits ? LS_MOOD_PLAIN : LS_MOOD_BAD,
      .share = fmin(estimate->cost.buffer_use, 1),
  };
}

static LsFigureText cores_figure(LsArena *arena, const LsMachine *machine, const LsCost *cost) {
  return (LsFigureText){
      .value = ls_format(arena, "%" G_GINT64_FORMAT, cost->cores),
      .remark = ls_format(arena, "of %" G_GINT64_FORMAT, machine->hardware.cores),
      .details = ls_format(arena, "Tiles: %s\nBalance: %s", ls_count_text(arena, cost->tiles),
                           ls_percent_text(arena, cost->balance)),
      .share = fmin(cost->core_use, 1),
  };
}

static LsFigureText recomputation_figure(LsArena *arena, const LsCost *cost) {
  double extra = cost->recomputation - 1;
  if (extra < NOTICEABLE)
    return (LsFigureText){.value = "nothing"};
  return (LsFigureText){
      .value = extra < 9 ? ls_format(arena, "+%s", ls_percent_text(arena, extra))
                         : ls_format(arena, "%s×", ls_count_text(arena, cost->recomputation)),
      .remark = "work",
      .share = extra / cost->recomputation,
  };
}

/* The bar is half full at the baseline's cost. */
static LsFigureText cost_figure(LsArena *arena, const LsCost *cost, const LsCost *baseline) {
  LsFigureText text = {
      .value = ls_count_text(arena, cost->cycles),
      .details = ls_format(
          arena, "Load: %s\nCompute: %s\nStore: %s\nLaunch: %s",
          ls_count_text(arena, cost->load_cycles), ls_count_text(arena, cost->compute_cycles),
          ls_count_text(arena, cost->store_cycles), ls_count_text(arena, cost->launch_cycles)),
  };
  double ratio = baseline->cycles > 0 ? cost->cycles / baseline->cycles : 1;
  text.share = ratio / (1 + ratio);
  if (fabs(ratio - 1) < NOTICEABLE)
    return text;
  text.mood = ratio < 1 ? LS_MOOD_GOOD : LS_MOOD_BAD;
  text.remark = ratio >= 10 ? ls_format(arena, "%s×", ls_count_text(arena, ratio))
                            : ls_format(arena, "%s%s", ratio < 1 ? "−" : "+",
                                        ls_percent_text(arena, fabs(ratio - 1)));
  return text;
}

LsFigureText ls_figure_text(LsArena *arena, LsFigureKind kind, const LsMachine *machine,
                            const LsEstimate *estimate, const LsEstimate *baseline) {
  const LsCost *cost = &estimate->cost;
  LsFigureText text = cost->fit == LS_FIT_REFUSED       ? (LsFigureText){.value = "–"}
                      : kind == LS_FIGURE_BUFFER        ? buffer_figure(arena, machine, estimate)
                      : kind == LS_FIGURE_CORES         ? cores_figure(arena, machine, cost)
                      : kind == LS_FIGURE_RECOMPUTATION ? recomputation_figure(arena, cost)
                                                        : cost_figure(arena, cost, &baseline->cost);
  text.title = titles[kind];
  return text;
}
