/* The order of the passes.
 *
 * Thread bindings can be lowered in two ways. As kernels, they get what a GPU needs: one launch for
 * each nest, all-reduces and barriers. CUDA always takes that way. C takes it only where threads
 * depend on each other, and then runs them in turn from barrier to barrier; otherwise a thread
 * loop is as good as a serial one. */
#include "ir/codegen/lower.h"

#include "ir/codegen/lower/pass.h"
#include "ir/codegen/lower/threads.h"
#include "ir/codegen/signature.h"
#include "ir/core/fence.h"

typedef enum {
  ALWAYS,
  IN_C,
  AS_KERNELS,
  AS_KERNELS_IN_C,
  AS_PLAIN_LOOPS,
} When;

typedef struct {
  const char *title;
  const LsStmt *(*run)(LsLowering *lowering, const LsStmt *root);
  When when;
  gboolean is_always_shown; /* even where it changes nothing */
} Pass;

static const Pass passes[] = {
    {"turn vectors into loops", ls_lower_lanes, ALWAYS, FALSE},
    {"run threads as loops", ls_lower_threads_to_loops, AS_PLAIN_LOOPS, FALSE},
    {"lower cross-thread reductions", ls_lower_allreduce, AS_KERNELS, FALSE},
    {"expand all-reduce calls", ls_lower_allreduce_calls, AS_KERNELS, FALSE},
    {"lower init", ls_lower_init, ALWAYS, TRUE},
    {"remove blocks", ls_lower_blocks, ALWAYS, TRUE},
    {"resolve views", ls_lower_views, ALWAYS, FALSE},
    {"form kernels", ls_lower_kernels, AS_KERNELS, FALSE},
    {"place buffers", ls_lower_place, ALWAYS, TRUE},
    {"shrink buffers", ls_lower_shrink, ALWAYS, TRUE},
    {"insert barriers", ls_lower_barriers, AS_KERNELS, FALSE},
    {"interleave virtual threads", ls_lower_virtual_threads, AS_KERNELS, FALSE},
    {"run threads in turn", ls_lower_threads_in_turn, AS_KERNELS_IN_C, FALSE},
    {"flatten buffers", ls_lower_flatten, ALWAYS, TRUE},
    {"unroll loops", ls_lower_unroll, ALWAYS, TRUE},
    {"vectorise loops", ls_lower_vectorize, ALWAYS, TRUE},
    {"peel edges", ls_lower_peel, IN_C, FALSE},
};

static gboolean applies(const Pass *pass, const LsLowering *lowering) {
  switch (pass->when) {
  case IN_C:
    return lowering->target == LS_TARGET_C;
  case AS_KERNELS:
    return lowering->as_kernels;
  case AS_KERNELS_IN_C:
    return lowering->as_kernels && lowering->target == LS_TARGET_C;
  case AS_PLAIN_LOOPS:
    return !lowering->as_kernels;
  case ALWAYS:
    break;
  }
  return TRUE;
}

static int vector_bytes(LsCodegenOptions options) {
  if (options.target == LS_TARGET_CUDA)
    return 16;
  return options.vector_bytes ? options.vector_bytes : ls_host_vector_bytes();
}

typedef gboolean (*KernelRule)(LsArena *arena, const LsStmt *root);

static LsLowering *lowering_new(LsArena *arena, const LsFunc *func, LsCodegenOptions options,
                                KernelRule needs_kernels) {
  LsLowering *lowering = ls_new(arena, LsLowering);
  *lowering = (LsLowering){
      .arena = arena,
      .source = func,
      .target = options.target,
      .vector_bytes = vector_bytes(options),
      .known = ls_known_sizes(arena, func),
  };
  lowering->as_kernels = options.target == LS_TARGET_CUDA ||
                         (options.emulate_kernels && ls_has_threads(func->root)) ||
                         needs_kernels(arena, func->root);
  return lowering;
}

typedef LS_LIST(LsLowering *) Lowerings;

typedef struct {
  const Pass *pass;
  LsLowering *lowering;
  const LsStmt *root;
} Application;

static void apply(void *data) {
  Application *self = data;
  self->root = self->pass->run(self->lowering, self->root);
}

static const LsStmt *apply_within_limits(const Pass *pass, LsLowering *lowering,
                                         const LsStmt *root) {
  Application application = {pass, lowering, root};
  const char *excess = ls_fence_run(lowering->arena, apply, &application);
  if (excess)
    ls_lowering_fail(lowering, "input/too-large", root, "the pass \"%s\" %s", pass->title, excess);
  return application.root;
}

/* Runs @pass on each function of @module. Returns NULL if it fails on one. */
static const LsModule *run_pass(LsArena *arena, const Pass *pass, Lowerings lowerings,
                                const LsModule *module, LsLinks *links) {
  for (int i = 0; i < lowerings.len; i++) {
    LsLowering *lowering = lowerings.items[i];
    const LsFunc *func = module->funcs.items[i];
    if (!applies(pass, lowering))
      continue;
    lowering->links = (LsLinks){0};
    const LsStmt *root = apply_within_limits(pass, lowering, func->root);
    if (lowering->failed)
      return NULL;
    ls_list_extend(arena, links, lowering->links);
    if (root != func->root)
      module = ls_module_with_func(arena, module, ls_func_with_root(arena, func, root));
  }
  return module;
}

static LsLowered run_passes(LsArena *arena, const LsModule *module, LsCodegenOptions options,
                            KernelRule needs_kernels) {
  Lowerings lowerings = {0};
  LS_EACH (func, module->funcs)
    ls_list_push(arena, &lowerings, lowering_new(arena, func, options, needs_kernels));

  LsLowered lowered = {0};
  for (gsize i = 0; i < G_N_ELEMENTS(passes); i++) {
    LsLoweredStep step = {.title = passes[i].title};
    step.module = run_pass(arena, &passes[i], lowerings, module, &step.links);
    if (!step.module) {
      lowered.failed_pass = step.title;
      break;
    }
    if (step.module != module || passes[i].is_always_shown)
      ls_list_push(arena, &lowered.steps, step);
    module = step.module;
  }
  LS_EACH (lowering, lowerings)
    ls_list_extend(arena, &lowered.diagnostics, lowering->diagnostics);
  return lowered;
}

static gboolean waits_at_barriers(LsArena *arena G_GNUC_UNUSED, const LsStmt *root) {
  return ls_has_threads(root) && ls_has_barrier(root);
}

static gboolean is_too_large(const LsLowered *lowered) {
  LS_EACH (diag, lowered->diagnostics)
    if (ls_diag_is(diag, "input/too-large"))
      return TRUE;
  return FALSE;
}

LsLowered ls_lower(LsArena *arena, const LsModule *module, LsCodegenOptions options) {
  LsLowered lowered = run_passes(arena, module, options, ls_threads_interact);
  /* A schedule that is not yet fit for a GPU still has a meaning as plain loops. */
  if (lowered.failed_pass && options.target == LS_TARGET_C && !is_too_large(&lowered))
    return run_passes(arena, module, options, waits_at_barriers);
  return lowered;
}
