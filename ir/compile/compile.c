#include "ir/compile/compile.h"

#include "ir/codegen/codegen.h"
#include "ir/compile/script-flags.h"
#include "ir/compile/skip-list.h"
#include "ir/compile/stage-graph.h"
#include "ir/compile/stages.h"
#include "ir/fusion/fuse.h"
#include "ir/fusion/kernel-func.h"
#include "ir/text/amounts.h"
#include "ir/tiling/operations.h"

/* Beyond this, all kernels are tiled in one step: every step holds the whole program. */
#define MAX_KERNELS_WITH_STEPS 32

void ls_compiler_warn(LsCompiler *self, LsDiag *diag, int step) {
  diag->severity = LS_SEVERITY_WARNING;
  ls_timeline_add_diag(self->timeline, diag, step);
}

/* A fused kernel allocates its own buffers. The root has the rest. */
static const LsFunc *current_func(const LsCompiler *self) {
  LsArena *arena = self->arena;
  const LsFunc *whole = self->context.whole;
  g_autoptr(GHashTable) given_up = g_hash_table_new(NULL, NULL);
  LsStmts parts = {0};
  LsBuffers added = {0};
  LS_EACH (draft, self->drafts) {
    const LsKernel *kernel = &draft->kernel;
    LS_EACH (op, kernel->operators)
      if (!ls_operator_is_output(op, kernel->operators))
        LS_EACH (buffer, op->writes)
          g_hash_table_add(given_up, (void *)buffer);
    if (!kernel->block)
      ls_list_extend(arena, &added, kernel->func->root->block.allocations);
    ls_list_push(arena, &parts,
                 kernel->block
                     ? ls_kernel_block(arena, kernel->func, kernel->operators, kernel->block)
                     : kernel->func->root->body);
  }
  LsStmt root = *whole->root;
  root.body = ls_seq(arena, parts);
  root.block.allocations = (LsBuffers){0};
  LS_EACH (buffer, whole->root->block.allocations)
    if (!g_hash_table_contains(given_up, buffer))
      ls_list_push(arena, &root.block.allocations, buffer);
  ls_list_extend(arena, &root.block.allocations, added);
  return ls_func_with_root(arena, whole, ls_stmt_new(arena, root));
}

LsStep *ls_compiler_add_step(LsCompiler *self, const char *title) {
  const LsFunc *func = self->drafts.len > 0 ? current_func(self) : self->context.whole;
  LsSnapshot snapshot = {LS_SNAPSHOT_LOOPS,
                         ls_module_with_func(self->arena, self->input.module, func)};
  return ls_timeline_add_step(self->timeline,
                              (LsStep){.parent = self->step, .title = title, .snapshot = snapshot});
}

static LsKernels kernels_of(const LsCompiler *self) {
  LsKernels kernels = {0};
  LS_EACH (draft, self->drafts)
    ls_list_push(self->arena, &kernels, &draft->kernel);
  return kernels;
}

/* A step of the whole program, which has its operator graph too. */
static void add_stage(LsCompiler *self, const char *title) {
  LsStep *step = ls_compiler_add_step(self, title);
  step->snapshot.graph = ls_stage_graph(self->arena, self->context.whole, self->result->operators,
                                        kernels_of(self), self->result->decisions);
  self->step = step->index;
}

static void find_operators(LsCompiler *self) {
  LsOperatorList list = ls_operators_of(self->arena, self->input.func);
  self->context.whole = list.func;
  self->result->operators = list.operators;
  add_stage(self, ls_format(self->arena, "find %s",
                            ls_counted(self->arena, list.operators.len, "operator")));
  self->result->first_step = self->step;
}

const char *ls_compiler_fresh_name(LsCompiler *self) {
  const char *name = ls_format(self->arena, "fused_%d", self->n_names++);
  LS_EACH (op, self->result->operators)
    if (g_str_equal(op->name, name))
      return ls_compiler_fresh_name(self);
  return name;
}

static void fuse(LsCompiler *self) {
  LsArena *arena = self->arena;
  LsCompilation *result = self->result;
  LsDiags diags = {0};
  LsFuseOptions options = {{result->machine->hardware.buffer_bytes},
                           ls_skip_list_apply(arena, &result->flags, result->operators, &diags),
                           self->options.cancellable};
  LS_EACH (diag, diags)
    ls_timeline_add_diag(self->timeline, diag, -1);
  LsFusion fusion = ls_fuse(arena, result->operators, options);
  if (g_cancellable_is_cancelled(options.cancellable))
    return;
  result->decisions = fusion.decisions;

  /* Fusions of one operator are as a rule lifted, so they take the last numbers. */
  const char **names = ls_new_array(arena, const char *, fusion.groups.len + 1);
  for (int is_single = 0; is_single <= 1; is_single++)
    for (int i = 0; i < fusion.groups.len; i++)
      if (!fusion.groups.items[i].obstacle &&
          (fusion.groups.items[i].operators.len == 1) == is_single)
        names[i] = ls_compiler_fresh_name(self);
  for (int i = 0; i < fusion.groups.len; i++) {
    LsFusedGroup group = fusion.groups.items[i];
    LsDraft *draft = ls_draft_new(
        &self->context, names[i] ? names[i] : group.operators.items[0]->name, group.operators);
    draft->kernel.block = names[i] ? ls_id_new() : 0;
    draft->kernel.reason = group.obstacle;
    ls_list_push(arena, &self->drafts, draft);
  }
  add_stage(self, ls_format(arena, "fuse into %s", ls_counted(arena, self->drafts.len, "kernel")));
}

static void lift(LsCompiler *self) {
  int n_lifted = ls_compiler_lift(self);
  if (g_cancellable_is_cancelled(self->options.cancellable))
    return;
  if (ls_flags_get(&self->result->flags, LS_FLAG_DISABLE_LIFTING))
    add_stage(self, "lift nothing, as lifting is disabled");
  else if (n_lifted == 0)
    add_stage(self, "lift nothing");
  else
    add_stage(self, ls_format(self->arena, "lift %s", ls_counted(self->arena, n_lifted, "fusion")));
}

static void tile(LsCompiler *self) {
  gboolean has_steps = self->drafts.len <= MAX_KERNELS_WITH_STEPS;
  LS_EACH (draft, self->drafts)
    if (!g_cancellable_is_cancelled(self->options.cancellable))
      ls_compiler_tile(self, draft, has_steps);
  if (has_steps)
    return;
  self->step =
      ls_compiler_add_step(self, ls_format(self->arena, "tile %d kernels", self->drafts.len))
          ->index;
  LS_EACH (draft, self->drafts)
    draft->kernel.first_step = draft->kernel.last_step = self->step;
}

static void generate(LsCompiler *self) {
  add_stage(self, "generate C");
  self->result->func = current_func(self);
  LsFuncs funcs = LS_LIST_OF(LsFuncs, self->result->func);
  LsGenerated generated = ls_generate(self->arena, ls_module_new(self->arena, (LsModule){funcs}),
                                      (LsCodegenOptions){0});
  self->result->source = generated.text;
  LS_EACH (diag, generated.diagnostics)
    ls_compiler_warn(self, diag, self->step);
}

/* Copies into the timeline's arena what the result keeps of the options. */
static LsCompilation *start(LsTimeline *timeline, const LsCompileOptions *options) {
  LsArena *arena = timeline->arena;
  LsCompilation *result = ls_new(arena, LsCompilation);
  LsMachine machine = options->machine ? *options->machine : *ls_machine_open(arena, "host", NULL);
  machine.name = ls_strdup(arena, machine.name);
  result->machine = ls_arena_copy(arena, &machine, sizeof machine);
  result->flags = options->flags ? *options->flags : ls_script_flags(timeline);
  for (LsFlag flag = 0; flag < LS_N_FLAGS; flag++) {
    LsSpan *span = &result->flags.spans[flag];
    result->flags.values[flag].path = ls_strdup(arena, result->flags.values[flag].path);
    if (span->source)
      span->source =
          ls_source_new(arena, span->source->name, span->source->text, span->source->length);
  }
  return result;
}

const LsCompilation *ls_timeline_compile(LsTimeline *timeline, LsCompileOptions options) {
  static void (*const stages[])(LsCompiler *) = {find_operators, fuse, lift, tile, generate};
  LsArena *arena = timeline->arena;
  LsCompilation *result = start(timeline, &options);
  LsCompiler self = {arena, timeline, options, ls_compile_input(timeline, &options),
                     .result = result};
  if (!self.input.func)
    return NULL;
  result->input_step = self.step = self.input.step;
  result->sizes = ls_tiling_sizes(arena, self.input.func, options.sizes);
  self.context = (LsDraftContext){arena,
                                  self.input.func,
                                  result->machine,
                                  result->sizes,
                                  ls_flags_solve_options(&result->flags),
                                  options.cancellable};
  for (gsize i = 0; i < G_N_ELEMENTS(stages); i++) {
    stages[i](&self);
    if (g_cancellable_is_cancelled(options.cancellable))
      return NULL;
  }
  result->last_step = self.step;
  result->kernels = kernels_of(&self);
  timeline->compilation = result;
  return result;
}
