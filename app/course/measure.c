/* The table of measures, and those that only look at the program. */
#include "app/course/measure.h"

#include "app/course/measure-run.h"
#include "ir/arith/known.h"
#include "ir/compile/compile.h"
#include "ir/core/walk.h"
#include "ir/exec/plain.h"
#include "ir/text/amounts.h"
#include "render/diff/live-region.h"

#define COUNT "%" G_GINT64_FORMAT

LsSpecimen ls_specimen_of(LsArena *arena, const LsTimeline *timeline, GCancellable *cancellable) {
  LsSpecimen specimen = {arena, timeline, .cancellable = cancellable};
  int step = ls_timeline_last_shown_step(timeline);
  const LsSnapshot *snapshot = step >= 0 ? ls_timeline_snapshot(timeline, step) : NULL;
  if (snapshot && snapshot->module)
    specimen.func = ls_module_entry(snapshot->module);
  if (snapshot)
    specimen.graph = snapshot->graph;
  return specimen;
}

LsReading ls_reading(const LsSpecimen *specimen, gint64 value, const char *format, ...) {
  va_list args;
  va_start(args, format);
  LsReading reading = {TRUE, .account = ls_vformat(specimen->arena, format, args)};
  va_end(args);
  ls_list_push(specimen->arena, &reading.values, value);
  return reading;
}

static LsReading counted(const LsSpecimen *specimen, gint64 count, const char *noun,
                         const char *rest) {
  return ls_reading(specimen, count, "%s%s", ls_counted(specimen->arena, count, noun), rest);
}

gboolean ls_buffer_matches(const LsBuffer *buffer, const char *pattern) {
  return *pattern == '@' ? g_pattern_match_simple(pattern + 1, buffer->scope)
                         : g_pattern_match_simple(pattern, buffer->name);
}

const char *ls_describe_buffers(LsArena *arena, const char *pattern) {
  if (g_str_equal(pattern, "*"))
    return "any buffer";
  return *pattern == '@' ? ls_format(arena, "`%s` memory", pattern + 1)
                         : ls_format(arena, "`%s`", pattern);
}

/* A block, and the loops round it. */
typedef struct {
  const LsStmt *block;
  LsStmts loops;
  LsIntegers extents; /* the most that each can be, or 0 if there is no telling */
  double iterations;
} Nest;

static Nest nest_of(const LsSpecimen *specimen, const LsStmt *block) {
  LsArena *arena = specimen->arena;
  Nest nest = {block, .iterations = 1};
  LsKnown known = ls_known_new(arena);
  LsStmts path = ls_stmt_path(arena, specimen->func->root, block->id);
  LS_EACH (stmt, path) {
    if (stmt->kind == LS_STMT_LOOP) {
      gint64 most = ls_bounds(known, stmt->loop.range.extent).max;
      ls_list_push(arena, &nest.loops, stmt);
      ls_list_push(arena, &nest.extents, most < G_MAXINT32 ? MAX(most, 0) : 0);
      nest.iterations *= most;
    }
    known = ls_known_inside(known, stmt);
  }
  return nest;
}

static LsStmts all_of(const LsSpecimen *specimen, LsStmtKind kind) {
  return ls_stmt_collect(specimen->arena, specimen->func->root, kind);
}

/* Of the blocks that @pattern names, the one that runs most often. */
static Nest busiest_nest(const LsSpecimen *specimen, const char *pattern) {
  Nest busiest = {0};
  LsStmts blocks = all_of(specimen, LS_STMT_BLOCK);
  LS_EACH (block, blocks) {
    if (block == specimen->func->root || !g_pattern_match_simple(pattern, block->block.name))
      continue;
    Nest nest = nest_of(specimen, block);
    if (nest.iterations > busiest.iterations)
      busiest = nest;
  }
  return busiest;
}

static LsReading no_such_block(const LsSpecimen *specimen, const char *pattern) {
  return (LsReading){.account = ls_format(specimen->arena, "there is no block `%s`", pattern)};
}

static LsReading measure_loops(const LsSpecimen *specimen, LsStrings args) {
  LsArena *arena = specimen->arena;
  Nest nest = busiest_nest(specimen, args.items[0]);
  if (!nest.block)
    return no_such_block(specimen, args.items[0]);
  LsStrings extents = {0};
  LS_EACH (extent, nest.extents)
    ls_list_push(arena, &extents, extent ? ls_format(arena, COUNT, extent) : "?");
  const char *loops = extents.len == 0   ? "no loop"
                      : extents.len == 1 ? "one loop of "
                                         : "loops of ";
  return (LsReading){TRUE, nest.extents,
                     ls_format(arena, "`%s` lies in %s%s", nest.block->block.name, loops,
                               ls_strings_join(arena, extents, " × "))};
}

static const char *kind_of(const LsStmt *loop) {
  static const char *const names[] = {[LS_LOOP_SERIAL] = "serial",
                                      [LS_LOOP_PARALLEL] = "parallel",
                                      [LS_LOOP_VECTORIZED] = "vectorized",
                                      [LS_LOOP_UNROLLED] = "unrolled"};
  return loop->loop.kind == LS_LOOP_THREAD ? loop->loop.thread : names[loop->loop.kind];
}

static LsReading measure_spread(const LsSpecimen *specimen, LsStrings args) {
  const char *kind = args.items[1];
  Nest nest = busiest_nest(specimen, args.items[0]);
  if (!nest.block)
    return no_such_block(specimen, args.items[0]);
  gint64 spread = 1;
  LsStrings kinds = {0};
  for (int i = 0; i < nest.loops.len; i++) {
    if (!g_pattern_match_simple(kind, kind_of(nest.loops.items[i])))
      continue;
    spread = MIN(spread * nest.extents.items[i], G_MAXINT32);
    if (kinds.len == 0 || !g_str_equal(ls_list_last(kinds), kind_of(nest.loops.items[i])))
      ls_list_push(specimen->arena, &kinds, kind_of(nest.loops.items[i]));
  }
  const char *name = nest.block->block.name;
  if (kinds.len == 0)
    return ls_reading(specimen, 1, "`%s` lies in no %s loop", name, kind);
  const char *noun =
      ls_format(specimen->arena, "%s iteration", ls_strings_join(specimen->arena, kinds, " and "));
  return ls_reading(specimen, spread, "`%s` is spread over %s", name,
                    ls_counted(specimen->arena, spread, noun));
}

static LsReading measure_guards(const LsSpecimen *specimen, LsStrings args G_GNUC_UNUSED) {
  int count = all_of(specimen, LS_STMT_IF).len;
  count += ls_stmt_collect_exprs(specimen->arena, specimen->func->root, LS_EXPR_IF_THEN_ELSE).len;
  LsStmts blocks = all_of(specimen, LS_STMT_BLOCK);
  LS_EACH (block, blocks)
    count += block->block.predicate != NULL;
  return counted(specimen, count, "guard", "");
}

static gboolean count_outer_loop(const LsStmt *stmt, void *count) {
  *(int *)count += stmt->kind == LS_STMT_LOOP;
  return stmt->kind != LS_STMT_LOOP;
}

static LsReading measure_nests(const LsSpecimen *specimen, LsStrings args G_GNUC_UNUSED) {
  int count = 0;
  ls_stmt_walk(specimen->func->root, count_outer_loop, &count);
  return counted(specimen, count, "loop nest", "");
}

static LsBuffers temporaries(const LsTree *tree, LsArena *arena, const char *pattern) {
  LsBuffers found = {0};
  LS_EACH (node, tree->buffers)
    if (node->owner && ls_node_is(node->owner, LS_STMT_BLOCK) &&
        ls_list_has(node->owner->stmt->block.allocations, node->buffer) &&
        ls_buffer_matches(node->buffer, pattern))
      ls_list_push(arena, &found, node->buffer);
  return found;
}

static LsReading measure_temporaries(const LsSpecimen *specimen, LsStrings args) {
  LsArena *arena = specimen->arena;
  LsBuffers buffers = temporaries(ls_tree_new(arena, specimen->func), arena, args.items[0]);
  LsStrings names = {0};
  LS_EACH (buffer, buffers)
    ls_list_push(arena, &names, ls_format(arena, "`%s`", buffer->name));
  const char *place = *args.items[0] == '@' && names.len == 0
                          ? ls_format(arena, " in %s", ls_describe_buffers(arena, args.items[0]))
                          : "";
  return ls_reading(specimen, names.len, "%d temporar%s%s%s%s", names.len,
                    names.len == 1 ? "y" : "ies", place, names.len ? ": " : "",
                    ls_strings_join(arena, names, ", "));
}

static LsReading measure_live(const LsSpecimen *specimen, LsStrings args) {
  LsArena *arena = specimen->arena;
  const LsTree *tree = ls_tree_new(arena, specimen->func);
  LsBuffers buffers = temporaries(tree, arena, args.items[0]);
  gint64 total = 0;
  LS_EACH (buffer, buffers) {
    gint64 elements = ls_live_elements(arena, tree, buffer);
    if (elements == 0)
      return (LsReading){.account =
                             ls_format(arena, "`%s` is unused, or of no fixed size", buffer->name)};
    total = MIN(total + MIN(elements, G_MAXINT32), G_MAXINT32);
  }
  const char *place =
      g_str_equal(args.items[0], "*") ? "temporaries" : ls_describe_buffers(arena, args.items[0]);
  return counted(specimen, total, "element", ls_format(arena, " in %s", place));
}

static LsReading measure_accumulator_bits(const LsSpecimen *specimen,
                                          LsStrings args G_GNUC_UNUSED) {
  const LsBuffer *narrowest = NULL;
  LsStmts stores = all_of(specimen, LS_STMT_STORE);
  LS_EACH (store, stores) {
    const LsBuffer *buffer = store->store.buffer;
    if (ls_stmt_count_uses(store, buffer).reads > 0 &&
        (!narrowest || buffer->type.bits < narrowest->type.bits))
      narrowest = buffer;
  }
  if (!narrowest)
    return (LsReading){.account = "nothing is accumulated"};
  return ls_reading(specimen, narrowest->type.bits, "`%s` accumulates in %s", narrowest->name,
                    ls_type_name(specimen->arena, narrowest->type));
}

static LsReading measure_intrinsic_calls(const LsSpecimen *specimen, LsStrings args G_GNUC_UNUSED) {
  double calls = 0;
  LsStmts blocks = all_of(specimen, LS_STMT_BLOCK);
  LS_EACH (block, blocks)
    if (block->block.meaning)
      calls += nest_of(specimen, block).iterations;
  gint64 count = MIN(calls, G_MAXINT32);
  return counted(specimen, count, "call", " of an intrinsic");
}

static LsReading measure_diagnostics(const LsSpecimen *specimen, LsStrings args) {
  int count = 0;
  LS_EACH (diag, specimen->timeline->diagnostics)
    count += g_pattern_match_simple(args.items[0], diag->code->name);
  return counted(specimen, count, "problem",
                 ls_format(specimen->arena, " of the kind `%s`", args.items[0]));
}

/* Of the kernels that were tiled, the one that takes the most cycles. */
static const LsKernel *main_kernel(const LsSpecimen *specimen) {
  const LsCompilation *compilation = specimen->timeline->compilation;
  LsKernels kernels = compilation ? compilation->kernels : (LsKernels){0};
  const LsKernel *found = NULL;
  LS_EACH (kernel, kernels)
    if (kernel->solution && (!found || kernel->chosen.cost.cycles > found->chosen.cost.cycles))
      found = kernel;
  return found;
}

static const LsReading nothing_tiled = {.account = "the compiler has tiled no kernel"};

static LsReading measure_kernels(const LsSpecimen *specimen, LsStrings args G_GNUC_UNUSED) {
  const LsCompilation *compilation = specimen->timeline->compilation;
  if (!compilation)
    return (LsReading){.account = "nothing has been compiled"};
  int count = compilation->kernels.len;
  return counted(specimen, count, "kernel", "");
}

static LsReading measure_cores(const LsSpecimen *specimen, LsStrings args G_GNUC_UNUSED) {
  const LsKernel *kernel = main_kernel(specimen);
  if (!kernel)
    return nothing_tiled;
  gint64 cores = kernel->chosen.cost.cores;
  return counted(specimen, cores, "core", "");
}

static LsReading measure_buffer_percent(const LsSpecimen *specimen, LsStrings args G_GNUC_UNUSED) {
  const LsKernel *kernel = main_kernel(specimen);
  if (!kernel)
    return nothing_tiled;
  gint64 percent = kernel->chosen.cost.buffer_use * 100;
  return ls_reading(specimen, percent, COUNT "%% of the buffer", percent);
}

const LsMeasure *ls_measures(int *count) {
  static const LsMeasure measures[] = {
      {"loops", "block", TRUE, .gives_list = TRUE, .take = measure_loops},
      {"spread", "block, kind", TRUE, .take = measure_spread},
      {"guards", "", TRUE, .take = measure_guards},
      {"nests", "", TRUE, .take = measure_nests},
      {"temporaries", "buffers", TRUE, .take = measure_temporaries},
      {"live", "buffers", TRUE, .take = measure_live},
      {"accumulator_bits", "", TRUE, .take = measure_accumulator_bits},
      {"intrinsic_calls", "", TRUE, .take = measure_intrinsic_calls},
      {"reads", "buffers", TRUE, .take = ls_measure_reads},
      {"writes", "buffers", TRUE, .take = ls_measure_writes},
      {"evaluations", "function", TRUE, .take = ls_measure_evaluations},
      {"jumps", "buffers", TRUE, .take = ls_measure_jumps},
      {"misses", "line_count, element_count", TRUE, .take = ls_measure_misses},
      {"kernels", "", TRUE, .take = measure_kernels},
      {"cores", "", TRUE, .take = measure_cores},
      {"buffer_percent", "", TRUE, .take = measure_buffer_percent},
      {"diagnostics", "code", FALSE, .take = measure_diagnostics},
  };
  *count = G_N_ELEMENTS(measures);
  return measures;
}
