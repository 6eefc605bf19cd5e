/* `loopscope graph` */
#include "render/graph/graph.h"
#include "app/cli/commands.h"
#include "render/graph/excerpt.h"
#include "render/graph/grouping.h"
#include "render/graph/helper.h"

static LsExit refuse_kind(LsCli *cli, const char *name) {
  int count;
  const LsGraphKind *kinds = ls_graph_kinds(&count);
  LsStrings names = {0};
  for (int i = 0; i < count; i++)
    ls_list_push(cli->arena, &names, kinds[i].name);
  return ls_cli_fail(cli, "`%s` is no kind of graph; the kinds are %s", name,
                     ls_strings_join(cli->arena, names, ", "));
}

/* A step that failed may be asked for: its graph shows the nodes that its error is about. */
static LsPicture *choose_picture(LsCli *cli, const LsTimeline *timeline, const LsGraphKind *kind,
                                 const char *function, LsExit *status) {
  int step = cli->step;
  if (step < 0)
    step = ls_cli_choose_step(cli, timeline, status);
  if (step < 0 || !ls_cli_check_step(cli, timeline, step))
    return NULL;
  int program = ls_timeline_shown_step(timeline, step);
  const LsModule *module = program >= 0 ? ls_timeline_snapshot(timeline, program)->module : NULL;
  if (function && !(module && ls_module_find(module, function))) {
    *status = ls_cli_fail(cli, "step %d has no function called `%s`", step, function);
    return NULL;
  }
  const LsGraphKind *drawn = kind ? kind : ls_graph_default_kind(timeline, step);
  LsPicture *picture = drawn ? ls_graph_of_step(cli->arena, timeline, step, drawn, function) : NULL;
  if (!picture && kind)
    *status = ls_cli_fail(cli, "step %d has no %s graph", step, kind->name);
  else if (!picture)
    *status = ls_cli_fail(cli, "step %d has no program to draw", step);
  return picture;
}

static LsPicture *choose_excerpt(LsCli *cli, LsPicture *picture, const char *around, gboolean fold,
                                 LsExit *status) {
  if (around) {
    LsIds centres = {0};
    LS_EACH (node, picture->nodes)
      if (g_str_equal(node.key, around) || g_str_equal(node.title, around))
        ls_list_push(cli->arena, &centres, node.id);
    if (centres.len > 0)
      return ls_picture_neighbourhood(cli->arena, picture, centres);
    *status = ls_cli_fail(cli, "the graph has no node called `%s`", around);
    return NULL;
  }
  if (!fold)
    return picture;
  ls_picture_add_automatic_groups(picture);
  return ls_picture_fold(cli->arena, picture, ls_picture_choose_open_groups(cli->arena, picture));
}

LsExit ls_command_graph(LsCli *cli) {
  g_autofree char *output = NULL;
  g_autofree char *kind_name = NULL;
  g_autofree char *function = NULL;
  g_autofree char *around = NULL;
  gboolean fold = FALSE;
  LsGraphOptions drawing = {0};
  const GOptionEntry options[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write this .svg, .png, .pdf or .dot file",
       "OUT"},
      {"kind", 0, 0, G_OPTION_ARG_STRING, &kind_name, "Draw this graph",
       "dataflow|loops|stages|operators"},
      {"function", 0, 0, G_OPTION_ARG_STRING, &function,
       "Draw this function, and not the one that the step changed", "NAME"},
      {"around", 0, 0, G_OPTION_ARG_STRING, &around, "Draw only this node and those near it",
       "NAME"},
      {"fold", 0, 0, G_OPTION_ARG_NONE, &fold, "Fold a large graph into groups", NULL},
      {"dark", 0, 0, G_OPTION_ARG_NONE, &drawing.dark, "Draw on a dark background", NULL},
      G_OPTION_ENTRY_NULL,
  };
  if (!ls_cli_parse(cli, LS_OPTION_INPUT | LS_OPTION_STEP, options, 1, 1))
    return LS_EXIT_USAGE;
  g_autoptr(GError) error = NULL;
  if (!output)
    return ls_cli_fail(cli, "name the file to write with -o, as in `-o graph.svg`");
  if (!ls_graph_format_of(output, &error))
    return ls_cli_fail(cli, "%s", error->message);
  const LsGraphKind *kind = kind_name ? ls_graph_kind_find(kind_name) : NULL;
  if (kind_name && !kind)
    return refuse_kind(cli, kind_name);

  const LsTimeline *timeline = ls_cli_load(cli, cli->operands.items[0]);
  LsExit status = LS_EXIT_USAGE;
  LsPicture *picture = timeline ? choose_picture(cli, timeline, kind, function, &status) : NULL;
  if (picture)
    picture = choose_excerpt(cli, picture, around, fold, &status);
  if (!picture)
    return status;
  if (!ls_graph_export(picture, output, &drawing, &error))
    return ls_cli_fail(cli, "%s", error->message);
  return ls_cli_report(cli, timeline);
}
