#include "render/terminal/kernel-text.h"

#include "ir/text/amounts.h"
#include "ir/text/print.h"

enum {
  MAX_NAME_COLUMNS = 36,
  FIELD_COLUMNS = 12,
};

typedef struct {
  LsTerminal *terminal;
  LsArena *arena;
  const LsCompilation *compilation;
} Printer;

static void heading(const Printer *self, const char *text) {
  ls_terminal_newline(self->terminal);
  ls_terminal_write(self->terminal, LS_STYLE_BOLD, text, -1);
  ls_terminal_newline(self->terminal);
}

/* Fills @columns, and leaves a gap after them. Returns the columns that it took. */
static int cell(LsTerminal *terminal, LsStyle style, const char *text, int columns) {
  int own = ls_terminal_columns(text, -1);
  ls_terminal_write(terminal, style, text, -1);
  ls_terminal_repeat(terminal, LS_STYLE_PLAIN, ' ', MAX(columns - own, 0) + 2);
  return MAX(columns, own) + 2;
}

static int widest(LsStrings texts) {
  int columns = 0;
  LS_EACH (text, texts)
    columns = MAX(columns, ls_terminal_columns(text, -1));
  return MIN(columns, MAX_NAME_COLUMNS);
}

static void print_summary(const Printer *self, const char *name) {
  LsArena *arena = self->arena;
  const LsCompilation *compilation = self->compilation;
  const LsMachine *machine = compilation->machine;
  ls_terminal_prose(self->terminal, LS_STYLE_PLAIN, 0,
                    ls_format(arena, "%s: %s in %s, for `%s` (%s, each with %s of local buffer%s)",
                              name, ls_counted(arena, compilation->operators.len, "operator"),
                              ls_counted(arena, compilation->kernels.len, "kernel"), machine->name,
                              ls_counted(arena, machine->hardware.cores, "core"),
                              ls_bytes_text(arena, machine->hardware.buffer_bytes),
                              machine->is_nominal ? "; its rates are nominal" : ""));
  LsStrings sizes = {0};
  LS_EACH (size, compilation->sizes)
    ls_list_push(arena, &sizes, ls_format(arena, "%s = %" G_GINT64_FORMAT, size.name, size.value));
  if (sizes.len > 0)
    ls_terminal_prose(
        self->terminal, LS_STYLE_PLAIN, 0,
        ls_format(arena,
                  "The code takes any size. Its tiles are solved for %s; `--size` changes that.",
                  ls_strings_join(arena, sizes, ", ")));
}

static void print_operators(const Printer *self) {
  LsOperators operators = self->compilation->operators;
  LsStrings types = {0};
  LS_EACH (op, operators)
    ls_list_push(self->arena, &types, op->type);
  int name_columns = widest(ls_operator_names(self->arena, operators)),
      type_columns = widest(types);
  heading(self, "Operators");
  LS_EACH (op, operators) {
    cell(self->terminal, LS_STYLE_PLAIN, "", 0);
    cell(self->terminal, LS_STYLE_PLAIN, op->name, name_columns);
    cell(self->terminal, LS_STYLE_PLAIN, op->type, type_columns);
    ls_terminal_write(self->terminal, LS_STYLE_DIM, ls_operator_kind_name(op->kind), -1);
    ls_terminal_newline(self->terminal);
  }
}

static void print_decisions(const Printer *self) {
  static const LsStyle styles[] = {
      [LS_PAIR_FUSED] = LS_STYLE_GREEN,
      [LS_PAIR_REFUSED] = LS_STYLE_YELLOW,
      [LS_PAIR_LIFTED] = LS_STYLE_MAGENTA,
  };
  LsDecisions decisions = self->compilation->decisions;
  LsStrings pairs = {0};
  LS_EACH (decision, decisions)
    ls_list_push(self->arena, &pairs,
                 ls_format(self->arena, "%s %s %s", decision.first->name,
                           decision.shared ? "and" : "->", decision.second->name));
  int columns = widest(pairs);
  if (decisions.len > 0)
    heading(self, "Pairs");
  for (int i = 0; i < decisions.len; i++) {
    LsPairOutcome outcome = decisions.items[i].outcome;
    int indent = cell(self->terminal, LS_STYLE_PLAIN, "", 0);
    indent +=
        cell(self->terminal, styles[outcome], ls_pair_outcome_name(outcome), sizeof "refused" - 1);
    indent += cell(self->terminal, LS_STYLE_PLAIN, pairs.items[i], columns);
    ls_terminal_prose(self->terminal, LS_STYLE_PLAIN, indent, decisions.items[i].reason);
  }
}

static void field(const Printer *self, const char *name, const char *text) {
  int indent = cell(self->terminal, LS_STYLE_PLAIN, "", 0);
  indent += cell(self->terminal, LS_STYLE_DIM, name, FIELD_COLUMNS - 4);
  ls_terminal_prose(self->terminal, LS_STYLE_PLAIN, indent, text);
}

static const char *tiles_text(LsArena *arena, const LsKernel *kernel) {
  static const char *const manners[] = {[LS_PLAN_PARALLEL] = "",
                                        [LS_PLAN_SERIAL] = " (in turn)",
                                        [LS_PLAN_WHOLE] = " (needed whole)"};
  LsStrings parts = {0};
  for (int i = 0; i < kernel->tiles.len; i++) {
    LsPlanAxis axis = kernel->plan->axes.items[i];
    gboolean is_one_piece =
        axis.kind == LS_PLAN_SERIAL && ls_expr_is_int(axis.extent, kernel->tiles.items[i]);
    ls_list_push(arena, &parts,
                 ls_format(arena, "%s = %" G_GINT64_FORMAT " of %s%s", axis.name,
                           kernel->tiles.items[i], ls_print_expr(arena, axis.extent),
                           is_one_piece ? "" : manners[axis.kind]));
  }
  return parts.len > 0 ? ls_strings_join(arena, parts, ", ") : "none";
}

static void print_solution(const Printer *self, const LsKernel *kernel) {
  LsArena *arena = self->arena;
  const LsTilingSolution *solution = kernel->solution;
  if (kernel->chosen.measured_seconds > 0)
    field(self, "time",
          ls_format(arena, "%s, measured on this computer",
                    ls_seconds_text(arena, kernel->chosen.measured_seconds)));
  field(self, "why", solution->explanation);
  if (ls_flags_get(&self->compilation->flags, LS_FLAG_PROFILING))
    field(self, "solver",
          ls_format(arena, "%s for %s", ls_seconds_text(arena, solution->solver_seconds),
                    ls_counted(arena, solution->candidates.len, "candidate")));
}

static void print_kernel(const Printer *self, const LsKernel *kernel, gboolean with_calls) {
  LsArena *arena = self->arena;
  const LsHardware *hardware = &self->compilation->machine->hardware;
  const LsCost *cost = &kernel->chosen.cost;
  heading(self, ls_format(arena, "Kernel %s", kernel->name));
  if (kernel->block)
    field(self, "holds", ls_strings_join(arena, ls_operator_names(arena, kernel->operators), ", "));
  field(self, kernel->block ? "fusion" : kernel->is_lifted ? "lifted" : "alone", kernel->reason);
  field(self, "tiles",
        kernel->solution ? tiles_text(arena, kernel) : "none; it is left as it is written");
  field(self, "uses",
        ls_format(arena, "%" G_GINT64_FORMAT " of %s, and %s of %s of buffer", cost->cores,
                  ls_counted(arena, hardware->cores, "core"),
                  ls_bytes_text(arena, cost->buffer_bytes),
                  ls_bytes_text(arena, hardware->buffer_bytes)));
  field(self, "cost", ls_format(arena, "%.0f cycles, modelled", cost->cycles));
  if (kernel->solution)
    print_solution(self, kernel);
  if (with_calls && kernel->calls.len > 0)
    field(self, "schedule", ls_strings_join(arena, kernel->calls, "\n"));
}

void ls_terminal_compilation(LsTerminal *terminal, const LsTimeline *timeline,
                             gboolean with_calls) {
  g_autoptr(LsArena) arena = ls_arena_new();
  Printer self = {terminal, arena, timeline->compilation};
  print_summary(&self, timeline->name);
  if (self.compilation->operators.len > 0)
    print_operators(&self);
  print_decisions(&self);
  LS_EACH (kernel, self.compilation->kernels)
    print_kernel(&self, kernel, with_calls);
}

void ls_terminal_flags(LsTerminal *terminal) {
  g_autoptr(LsArena) arena = ls_arena_new();
  for (LsFlag flag = 0; flag < LS_N_FLAGS; flag++) {
    const LsFlagSpec *spec = ls_flag_spec(flag);
    ls_terminal_print(terminal, LS_STYLE_BOLD, "--%s", spec->name);
    ls_terminal_print(terminal, LS_STYLE_PLAIN, "=%s",
                      ls_flag_value_text(arena, flag, spec->fallback));
    ls_terminal_newline(terminal);
    const char *needs =
        !spec->needs_number
            ? ""
            : ls_format(arena, ", and needs `--%s=%s`", ls_flag_spec(spec->needs)->name,
                        ls_flag_value_text(arena, spec->needs, (LsFlagValue){spec->needs_number}));
    ls_terminal_prose(terminal, LS_STYLE_PLAIN, cell(terminal, LS_STYLE_PLAIN, "", 2),
                      ls_format(arena, "%s. It takes %s%s.", spec->summary,
                                ls_flag_range_text(arena, flag), needs));
  }
}
