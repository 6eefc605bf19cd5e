/* `loopscope fit` */
#include "ir/tensorize/fit.h"

#include "app/cli/commands.h"
#include "ir/core/suggest.h"
#include "ir/core/walk.h"
#include "ir/timeline/intrinsics.h"
#include "ir/timeline/plan-script.h"
#include "render/terminal/sheet-text.h"

typedef struct {
  char *block, *intrin;
  gboolean all, list;
} Request;

static void clear_request(Request *request) {
  g_free(request->block);
  g_free(request->intrin);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, clear_request)

static LsExit fail_unknown(LsCli *cli, const char *what, const char *name, LsStrings names) {
  const char *near = ls_suggest(name, names);
  if (near)
    return ls_cli_fail(cli, "there is no %s `%s`; did you mean `%s`?", what, name, near);
  return ls_cli_fail(cli, "there is no %s `%s`; there are: %s", what, name,
                     ls_strings_join(cli->arena, names, ", "));
}

/* NULL after saying why. */
static const LsStmt *find_block(LsCli *cli, const LsProgram *program, const char *name) {
  LsStrings names = {0};
  LS_EACH (func, program->module->funcs) {
    LsStmts blocks = ls_stmt_collect(cli->arena, func->root->body, LS_STMT_BLOCK);
    LS_EACH (block, blocks) {
      if (g_str_equal(block->block.name, name))
        return block;
      ls_list_push(cli->arena, &names, block->block.name);
    }
  }
  fail_unknown(cli, "block", name, names);
  return NULL;
}

static void print_lines(LsCli *cli, LsStrings lines) {
  LS_EACH (line, lines)
    ls_terminal_lines(&cli->out, 0, line);
}

static LsExit report_misfit(LsCli *cli, const Request *request, LsFits fits) {
  ls_cli_fail(cli, "`%s` does not fit `%s`: %s", request->intrin, request->block, fits.obstacle);
  if (fits.closest) {
    ls_terminal_newline(&cli->err);
    ls_terminal_comparison(&cli->err, fits.closest, 2);
  }
  return LS_EXIT_ERRORS;
}

static LsExit fit(LsCli *cli, const Request *request, const LsTimeline *timeline) {
  LsExit status = LS_EXIT_USAGE;
  int step = ls_cli_choose_step(cli, timeline, &status);
  if (step < 0)
    return status;
  const LsProgram *program = ls_timeline_program(cli->arena, timeline, step);
  if (!program)
    return ls_cli_fail(cli, "step %d is no TensorIR program", step);
  const LsIntrin *intrin = ls_intrin_find(cli->arena, timeline->intrinsics, request->intrin);
  if (!intrin)
    return fail_unknown(cli, "intrinsic", request->intrin,
                        ls_timeline_intrinsic_names(cli->arena, timeline));
  const LsStmt *block = find_block(cli, program, request->block);
  if (!block)
    return LS_EXIT_USAGE;

  LsFits fits = ls_fit(cli->arena, program, block->id, intrin);
  if (fits.plans.len == 0)
    return report_misfit(cli, request, fits);
  for (int i = 0; i < (request->all ? fits.plans.len : 1); i++) {
    if (i > 0)
      ls_terminal_newline(&cli->out);
    ls_terminal_print(&cli->out, LS_STYLE_DIM, "# after step %d; way %d of %d", step, i + 1,
                      fits.plans.len);
    ls_terminal_newline(&cli->out);
    print_lines(cli, ls_plan_script(&fits.plans.items[i], timeline, step, (LsVariables){0}));
  }
  return LS_EXIT_OK;
}

LsExit ls_command_fit(LsCli *cli) {
  g_auto(Request) request = {0};
  const GOptionEntry options[] = {
      {"block", 0, 0, G_OPTION_ARG_STRING, &request.block, "The block to tensorize", "B"},
      {"intrin", 0, 0, G_OPTION_ARG_STRING, &request.intrin, "The intrinsic", "NAME"},
      {"all", 0, 0, G_OPTION_ARG_NONE, &request.all, "Print every way, not only the shortest",
       NULL},
      {"list", 0, 0, G_OPTION_ARG_NONE, &request.list, "List the intrinsics", NULL},
      G_OPTION_ENTRY_NULL,
  };
  if (!ls_cli_parse(cli, LS_OPTION_INPUT | LS_OPTION_STEP, options, 0, 1))
    return LS_EXIT_USAGE;
  if (request.list && cli->operands.len == 0) {
    print_lines(cli, ls_intrin_builtin_names(cli->arena));
    return LS_EXIT_OK;
  }
  if (!request.list && (cli->operands.len == 0 || !request.block || !request.intrin))
    return ls_cli_fail(cli, "`fit` needs a PATH, --block and --intrin");
  const LsTimeline *timeline = ls_cli_load(cli, cli->operands.items[0]);
  if (!timeline)
    return LS_EXIT_USAGE;
  if (!request.list)
    return fit(cli, &request, timeline);
  print_lines(cli, ls_timeline_intrinsic_names(cli->arena, timeline));
  return LS_EXIT_OK;
}
