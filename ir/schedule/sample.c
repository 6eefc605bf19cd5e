/* The choices that a tuner makes. A call that brings a decision replays it, mended as TVM mends
 * one that no longer fits. Without one, the choice comes from the schedule's seed. */
#include "ir/schedule/build.h"
#include "ir/schedule/checks.h"
#include "ir/schedule/dataflow.h"

enum {
  MAX_TILES = 64
};

/* A number in [0, 1). */
static double draw(LsCall *call) {
  guint64 *state = &call->program.random_state;
  g_autoptr(GRand) random = g_rand_new_with_seed_array((guint32[]){*state, *state >> 32}, 2);
  *state = g_rand_int(random);
  return g_rand_double(random);
}

static int draw_below(LsCall *call, int count) {
  return (int)(draw(call) * count);
}

static gboolean seed(LsCall *call) {
  call->program.random_state = ls_arg_int(call, "seed");
  return TRUE;
}

const LsPrimitive ls_primitive_seed = {
    .name = "seed",
    .summary = "Seed the choices of later `sample_*` calls",
    .role = LS_ROLE_CONTROL,
    .apply = seed,
    .params = {{"seed", LS_PARAM_INT}},
};

static gboolean fork_seed(LsCall *call) {
  call->outcome.result = ls_arg_of_int(1 + draw_below(call, G_MAXINT32 - 1));
  return TRUE;
}

const LsPrimitive ls_primitive_fork_seed = {
    .name = "fork_seed",
    .summary = "Draw a seed for another schedule",
    .role = LS_ROLE_CONTROL,
    .apply = fork_seed,
};

static double weight_of(LsArg arg) {
  if (arg.kind == LS_ARG_EXPR && arg.expr->kind == LS_EXPR_FLOAT)
    return arg.expr->real;
  if (arg.kind == LS_ARG_FLOAT)
    return arg.real;
  return arg.kind == LS_ARG_INT ? (double)arg.integer : 0;
}

static int draw_weighted(LsCall *call, LsArgs weights) {
  double total = 0;
  LS_EACH (weight, weights)
    total += weight_of(weight);
  double left = draw(call) * total;
  int choice = 0;
  for (; choice < weights.len - 1 && left >= weight_of(weights.items[choice]); choice++)
    left -= weight_of(weights.items[choice]);
  return choice;
}

static gboolean sample_categorical(LsCall *call) {
  LsArgs candidates = ls_arg(call, "candidates")->list;
  const LsArg *probs = ls_arg(call, "probs");
  LsArg *decision = ls_arg(call, "decision");
  if (probs->kind != LS_ARG_LIST || probs->list.len != candidates.len || candidates.len == 0)
    return ls_refuse(call, "schedule/bad-argument", NULL,
                     "number of candidates does not match number of probabilities",
                     "`probs` must hold one probability for each candidate");
  if (decision->kind == LS_ARG_NONE)
    *decision = ls_arg_of_int(draw_weighted(call, probs->list));
  if (decision->kind != LS_ARG_INT || decision->integer < 0 || decision->integer >= candidates.len)
    return ls_refuse(call, "schedule/bad-decision", NULL, "Wrong decision value",
                     "`decision` must be the position of one of the %d candidates", candidates.len);
  call->outcome.result = candidates.items[decision->integer];
  return TRUE;
}

const LsPrimitive ls_primitive_sample_categorical = {
    .name = "sample_categorical",
    .trace_kind = "SampleCategorical",
    .summary = "Choose one of several integers",
    .role = LS_ROLE_SAMPLE,
    .apply = sample_categorical,
    .params = {{"candidates", LS_PARAM_INTS},
               {"probs", LS_PARAM_ANY},
               {"decision", LS_PARAM_ANY, .optional = TRUE}},
};

/* Deals the prime factors of @extent out among @tiles; the last takes none that would
 * pass @limit. */
static void deal_factors(LsCall *call, gint64 extent, LsArgs tiles, gint64 limit) {
  enum {
    LARGEST_PRIME_TRIED = 1 << 20
  };
  for (gint64 prime = 2; extent > 1 && tiles.len > 0; prime++) {
    if (prime > extent / prime || prime > LARGEST_PRIME_TRIED)
      prime = extent;
    for (; extent % prime == 0; extent /= prime) {
      gboolean last_is_full =
          limit > 0 && tiles.len > 1 && ls_list_last(tiles).integer > limit / prime;
      tiles.items[draw_below(call, tiles.len - last_is_full)].integer *= prime;
    }
    if (extent == 1)
      break;
  }
}

/* Makes the decided @tiles multiply to @extent, trusting the inner ones first. */
static void fit_tiles(LsArgs tiles, gint64 extent) {
  for (int i = tiles.len - 1; i > 0; i--) {
    if (tiles.items[i].integer < 1 || extent % tiles.items[i].integer != 0)
      tiles.items[i].integer = MAX(extent, 1);
    extent /= tiles.items[i].integer;
  }
  tiles.items[0].integer = extent;
}

/* The last @n_inner tiles get at least a factor of @inner_factor between them. */
static gboolean sample_tiles(LsCall *call, gint64 limit, gint64 n_inner, gint64 inner_factor) {
  const LsExpr *extent = ls_arg_site(call, "loop").stmt->loop.range.extent;
  gint64 count = ls_arg_int(call, "n");
  LsArg *decision = ls_arg(call, "decision");
  if (count < 1 || count > MAX_TILES || n_inner < 0 || n_inner > count)
    return ls_refuse(call, "schedule/bad-argument", NULL, NULL,
                     "a loop is cut into between 1 and %d tiles, in parts that add up to `n`",
                     MAX_TILES);
  LsArgs tiles = {0};
  while (tiles.len < count)
    ls_list_push(call->arena, &tiles, ls_arg_of_int(1));

  if (extent->kind != LS_EXPR_INT || inner_factor < 1 || extent->value % inner_factor != 0) {
    tiles.items[0].integer = -1;
  } else if (decision->kind == LS_ARG_NONE) {
    deal_factors(call, extent->value / inner_factor, tiles, limit);
    deal_factors(call, inner_factor, ls_list_slice(tiles, tiles.len - n_inner, tiles.len), 0);
    fit_tiles(tiles, extent->value);
  } else if (decision->list.len == count) {
    tiles = ls_list_copy(call->arena, decision->list);
    fit_tiles(tiles, extent->value);
  } else {
    return ls_refuse(call, "schedule/bad-decision", NULL, NULL,
                     "`decision` must hold %" G_GINT64_FORMAT " factors", count);
  }
  *decision = ls_arg_of_list(tiles);
  call->outcome.result = ls_arg_of_list(ls_list_copy(call->arena, tiles));
  /* A loop of unknown extent leaves its outer factor to `split`. */
  if (tiles.items[0].integer == -1)
    call->outcome.result.list.items[0] = (LsArg){0};
  return TRUE;
}

static gboolean sample_perfect_tile(LsCall *call) {
  return sample_tiles(call, ls_arg_int(call, "max_innermost_factor"), 0, 1);
}

const LsPrimitive ls_primitive_sample_perfect_tile = {
    .name = "sample_perfect_tile",
    .trace_kind = "SamplePerfectTile",
    .summary = "Choose factors that multiply to a loop's extent",
    .role = LS_ROLE_SAMPLE,
    .apply = sample_perfect_tile,
    .params = {{"loop", LS_PARAM_LOOP},
               {"n", LS_PARAM_INT},
               {"max_innermost_factor", LS_PARAM_INT, .optional = TRUE, .fallback = 16},
               {"decision", LS_PARAM_INTS, .optional = TRUE}},
};

static gboolean sample_partitioned_tile(LsCall *call) {
  gint64 n_inner = (gint64)((guint64)ls_arg_int(call, "n") - ls_arg_int(call, "partition_pos"));
  return sample_tiles(call, 0, n_inner, ls_arg_int(call, "innerpart_factor"));
}

const LsPrimitive ls_primitive_sample_partitioned_tile = {
    .name = "sample_partitioned_tile",
    .trace_kind = "SamplePartitionedTile",
    .summary = "Choose factors whose inner part is a multiple of a given size",
    .role = LS_ROLE_SAMPLE,
    .apply = sample_partitioned_tile,
    .params = {{"loop", LS_PARAM_LOOP},
               {"n", LS_PARAM_INT},
               {"partition_pos", LS_PARAM_INT, .optional = TRUE},
               {"innerpart_factor", LS_PARAM_INT, .optional = TRUE, .fallback = 1},
               {"decision", LS_PARAM_INTS, .optional = TRUE}},
};

enum {
  DECISION_INLINE = -2,
  DECISION_ROOT = -1
};

static gboolean would_accept(LsCall *call, const LsPrimitive *primitive, LsArgs args) {
  return ls_primitive_apply(call->arena, primitive, &call->program, args, (LsKeywords){0},
                            call->span)
             .program != NULL;
}

static gboolean is_spatial_loop(LsArena *arena, const LsStmt *loop) {
  gboolean spatial = FALSE;
  LsStmts blocks = ls_child_blocks(arena, loop);
  LS_EACH (block, blocks) {
    for (LsAxisKind kind = LS_AXIS_REDUCE; kind <= LS_AXIS_OPAQUE; kind++)
      if (ls_block_binds(block, kind, loop->loop.var))
        return FALSE;
    spatial |= ls_block_binds(block, LS_AXIS_SPATIAL, loop->loop.var);
  }
  return spatial;
}

/* The loops around all of @block's consumers, down to the last spatial one. */
static LsStmts consumer_loops(LsCall *call, LsSite block) {
  LsStmts consumers = ls_successors(call->arena, block, LS_FEEDS);
  if (consumers.len == 0)
    return consumers;
  LsStmts loops = ls_site_loops(call->arena, ls_call_site(call, consumers.items[0]->id), NULL);
  LS_EACH (consumer, consumers)
    while (loops.len > 0 &&
           (!ls_site_is_within(ls_call_site(call, consumer->id), ls_list_last(loops)) ||
            !is_spatial_loop(call->arena, ls_list_last(loops))))
      loops.len--;
  return loops;
}

/* The decisions that are open, rising: inline, root, and the depths among @loops. */
static LsIntegers open_locations(LsCall *call, const LsStmt *block, LsStmts loops) {
  LsIntegers open = {0};
  LsArg handle = ls_arg_of_stmt(block);
  if (would_accept(call, &ls_primitive_compute_inline, LS_LIST_OF(LsArgs, handle)))
    ls_list_push(call->arena, &open, DECISION_INLINE);
  ls_list_push(call->arena, &open, DECISION_ROOT);
  gboolean passed_reduction = FALSE;
  for (int depth = 0; depth < loops.len; depth++) {
    const LsStmt *loop = loops.items[depth];
    if (ls_expr_is_int(loop->loop.range.extent, 1))
      continue;
    gboolean spatial = is_spatial_loop(call->arena, loop);
    if (spatial && passed_reduction)
      break;
    passed_reduction |= !spatial;
    if (would_accept(call, &ls_primitive_compute_at,
                     LS_LIST_OF(LsArgs, handle, ls_arg_of_stmt(loop))))
      ls_list_push(call->arena, &open, depth);
  }
  return open;
}

static gboolean sample_compute_location(LsCall *call) {
  LsSite site = ls_arg_site(call, "block");
  LsArg *decision = ls_arg(call, "decision");
  if (!ls_check_has_scope(call, site))
    return FALSE;
  LsStmts loops = consumer_loops(call, site);
  LsIntegers open = open_locations(call, site.stmt, loops);
  gint64 chosen = DECISION_ROOT;
  if (decision->kind == LS_ARG_NONE)
    chosen = open.items[draw_below(call, open.len)];
  else if (decision->kind != LS_ARG_INT)
    return ls_refuse(call, "schedule/bad-decision", NULL, NULL, "`decision` must be an integer");
  else
    LS_EACH (location, open)
      if (location <= decision->integer)
        chosen = location;

  *decision = ls_arg_of_int(chosen);
  LsId mark = chosen == DECISION_INLINE ? LS_LOCATION_INLINE : LS_LOCATION_ROOT;
  call->outcome.result = ls_arg_of_loop(chosen >= 0 ? loops.items[chosen]->id : mark);
  return TRUE;
}

const LsPrimitive ls_primitive_sample_compute_location = {
    .name = "sample_compute_location",
    .trace_kind = "SampleComputeLocation",
    .summary = "Choose a loop for `compute_at`, or the root, or inlining",
    .role = LS_ROLE_SAMPLE,
    .apply = sample_compute_location,
    .params = {{"block", LS_PARAM_BLOCK}, {"decision", LS_PARAM_ANY, .optional = TRUE}},
};
