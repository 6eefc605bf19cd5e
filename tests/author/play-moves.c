/* play-moves SCRIPT SEED COUNT [AVOIDED...]: makes so many moves at the end of the script, as a
 * user who clicks at random would. Prints the script, a form feed, and the program that it then
 * gives. */
#include "ir/core/edit.h"
#include "ir/core/walk.h"
#include "ir/load/author/moves.h"
#include "ir/text/print.h"

#define MAX_CLICKS 10

static const char *play(LsArena *arena, const LsTimeline *timeline, GRand *random,
                        const char *const *avoided) {
  int step = ls_timeline_last_shown_step(timeline);
  const LsStmt *body = ls_timeline_snapshot(timeline, step)->module->funcs.items[0]->root->body;
  LsStmts nodes =
      ls_stmt_collect(arena, body, g_rand_boolean(random) ? LS_STMT_LOOP : LS_STMT_BLOCK);
  LsFocus focus = {timeline, step, nodes.items[g_rand_int_range(random, 0, nodes.len)]->id};
  LsMoves list = ls_moves_list(arena, &focus);
  LS_LIST(LsEdits) accepted = {0};
  LS_EACH (move, list.moves)
    if (!move.trial.refusal && !g_strv_contains(avoided, move.name))
      ls_list_push(arena, &accepted, move.trial.edits);
  if (accepted.len == 0)
    return NULL; /* as in an init, which cannot be scheduled */
  return ls_edits_apply(arena, timeline->source,
                        accepted.items[g_rand_int_range(random, 0, accepted.len)]);
}

int main(int argc, char **argv) {
  g_assert(argc >= 4);
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(GRand) random = g_rand_new_with_seed(g_ascii_strtoull(argv[2], NULL, 10));
  g_autoptr(LsTimeline) timeline = ls_load_path(argv[1], NULL, NULL);
  for (gint64 left = g_ascii_strtoll(argv[3], NULL, 10); left > 0; left--) {
    const char *text = NULL;
    for (int clicks = 0; !text; clicks++) {
      g_assert_cmpint(clicks, <, MAX_CLICKS);
      text = play(arena, timeline, random, (const char *const *)argv + 4);
    }
    g_autoptr(LsTimeline) old G_GNUC_UNUSED = timeline;
    timeline = ls_load_text(argv[1], text, -1, NULL, NULL);
  }
  const LsModule *module =
      ls_timeline_snapshot(timeline, ls_timeline_last_shown_step(timeline))->module;
  g_print("%s\f%s", timeline->source->text, ls_print_module(arena, module, LS_DIALECT_TIRX));
  return ls_timeline_count(timeline, LS_SEVERITY_ERROR) > 0;
}
