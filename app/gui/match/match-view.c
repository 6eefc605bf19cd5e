#include "app/gui/match/match-view.h"

#include "app/gui/job.h"
#include "app/gui/match/inspector.h"
#include "app/gui/support.h"
#include "ir/core/walk.h"
#include "ir/tensorize/fit.h"
#include "ir/tensorize/tensorize.h"
#include "ir/timeline/intrinsics.h"
#include "ir/timeline/plan-script.h"

/* What the view shows of one step. With a block and an intrinsic, that is where they fit. */
typedef struct {
  const LsTimeline *timeline;
  int step;
  const char *block, *intrin;

  const LsComparison *comparison;
  const char *verdict, *script;
  LsFix addition; /* has no edits unless the lines can simply follow the step */
} Inquiry;

struct _LsMatchView {
  AdwBin parent_instance;
  GtkWidget *bar, *answer, *script_box;
  GtkDropDown *intrinsics, *blocks;
  GtkLabel *verdict, *script;
  GtkStack *stack;
  LsInspector *inspector;

  LsDocument *document;
  LsJob job;
  const Inquiry *shown;
};

G_DEFINE_FINAL_TYPE(LsMatchView, ls_match_view, ADW_TYPE_BIN)

/* The blocks that have no block inside them and have not been tensorized. */
static LsStmts candidate_blocks(LsArena *arena, const LsModule *module) {
  LsStmts found = {0};
  LS_EACH (func, module->funcs) {
    LsStmts blocks = ls_stmt_collect(arena, func->root->body, LS_STMT_BLOCK);
    LS_EACH (block, blocks)
      if (!block->block.meaning && ls_stmt_outer_blocks(arena, block->body).len == 0)
        ls_list_push(arena, &found, block);
  }
  return found;
}

static LsEdits append_after(LsArena *arena, const LsTimeline *timeline, int step, LsStrings lines) {
  LsSpan call = timeline->steps.items[step]->span;
  LsEdits edits = {0};
  if (step != timeline->steps.len - 1 || !timeline->steps.items[step]->program || !call.source ||
      call.source != timeline->source)
    return edits;
  const char *first =
      call.source->text + ls_source_line(call.source, ls_span_position(call).line).start;
  const char *new_line = ls_format(arena, "\n%.*s", (int)strspn(first, " \t"), first);
  call.start = call.end;
  guint32 end = ls_source_line(call.source, ls_span_position(call).line).end;
  ls_list_push(
      arena, &edits,
      (LsEdit){{call.source, end, end},
               ls_format(arena, "%s%s", new_line, ls_strings_join(arena, lines, new_line))});
  return edits;
}

static void search_fit(LsArena *arena, Inquiry *inquiry) {
  const LsTimeline *timeline = inquiry->timeline;
  int step = ls_timeline_shown_step(timeline, inquiry->step);
  const LsProgram *program = ls_timeline_program(arena, timeline, step);
  const LsIntrin *intrin = ls_intrin_find(arena, timeline->intrinsics, inquiry->intrin);
  LsFits fits = {.obstacle = "the block is gone"};
  LsStmts blocks = candidate_blocks(arena, program->module);
  LS_EACH (block, blocks)
    if (g_str_equal(block->block.name, inquiry->block))
      fits = ls_fit(arena, program, block->id, intrin);
  if (fits.plans.len == 0) {
    inquiry->verdict = ls_format(arena, "`%s` does not fit `%s`: %s", inquiry->intrin,
                                 inquiry->block, fits.obstacle);
    inquiry->comparison = fits.closest;
    return;
  }
  LsStrings lines = ls_plan_script(&fits.plans.items[0], timeline, step, (LsVariables){0});
  LsPlannedCall last = ls_list_last(fits.plans.items[0].calls);
  inquiry->verdict =
      ls_format(arena, "`%s` fits `%s` with these lines after step %d:", inquiry->intrin,
                inquiry->block, step);
  inquiry->script = ls_strings_join(arena, lines, "\n");
  inquiry->addition =
      (LsFix){.title = "tensorize", .edits = append_after(arena, timeline, step, lines)};
  inquiry->comparison = ls_tensorize_compare(arena, last.before, last.args.items[0].id, intrin);
}

static void inquire(LsArena *arena, void *data, GCancellable *cancellable G_GNUC_UNUSED) {
  Inquiry *inquiry = data;
  if (inquiry->block)
    search_fit(arena, inquiry);
  else
    inquiry->comparison = ls_timeline_comparison(arena, inquiry->timeline, inquiry->step);
}

static void on_answered(void *owner, void *data) {
  LsMatchView *self = owner;
  const Inquiry *shown = self->shown = data;
  gtk_widget_set_visible(self->answer, shown->verdict != NULL);
  gtk_widget_set_visible(self->script_box, shown->script != NULL);
  ls_label_set_message(self->verdict, shown->verdict ? shown->verdict : "");
  gtk_label_set_text(self->script, shown->script ? shown->script : "");
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "match.add", shown->addition.edits.len > 0);
  ls_inspector_show(self->inspector, shown->comparison);
  gtk_stack_set_visible_child_name(self->stack,
                                   shown->verdict || shown->comparison ? "sheet" : "status");
}

static void ask(LsMatchView *self, const char *block, const char *intrin) {
  static const LsJobKind inquiring = {inquire, on_answered, 0};
  LsTimeline *timeline = ls_document_get_timeline(self->document);
  LsArena *arena = ls_arena_new_holding(timeline);
  Inquiry *inquiry = ls_new(arena, Inquiry);
  *inquiry = (Inquiry){.timeline = timeline,
                       .step = ls_document_get_step(self->document),
                       .block = ls_strdup(arena, block),
                       .intrin = ls_strdup(arena, intrin)};
  ls_job_start(&self->job, &inquiring, self, arena, inquiry);
}

static const char *chosen(GtkDropDown *choice) {
  GtkStringObject *item = gtk_drop_down_get_selected_item(choice);
  return item ? gtk_string_object_get_string(item) : NULL;
}

/* What was chosen stays so if it is still on offer. */
static void offer(GtkDropDown *choice, LsStrings names, int fallback) {
  g_autoptr(GtkStringList) list = gtk_string_list_new(NULL);
  int selected = fallback;
  for (int i = 0; i < names.len; i++) {
    gtk_string_list_append(list, names.items[i]);
    if (g_strcmp0(names.items[i], chosen(choice)) == 0)
      selected = i;
  }
  gtk_drop_down_set_model(choice, G_LIST_MODEL(list));
  gtk_drop_down_set_selected(choice, selected);
}

static void offer_choices(LsMatchView *self, const LsTimeline *timeline, int step) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsProgram *program = ls_timeline_program(arena, timeline, step);
  LsStmts blocks = program ? candidate_blocks(arena, program->module) : (LsStmts){0};
  LsStrings names = {0};
  int deepest = 0;
  LS_EACH (block, blocks) {
    if (block->block.axes.len > blocks.items[deepest]->block.axes.len)
      deepest = names.len;
    ls_list_push(arena, &names, block->block.name);
  }
  offer(self->blocks, names, deepest);
  offer(self->intrinsics, ls_timeline_intrinsic_names(arena, timeline), 0);
  gtk_widget_set_visible(self->bar, names.len > 0);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "match.fit", names.len > 0);
}

/* Does nothing while the view is hidden; it is called again when the view is shown. */
static void refresh(LsMatchView *self) {
  ls_job_cancel(&self->job);
  int step = ls_document_get_step(self->document);
  if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;
  if (step < 0) {
    gtk_widget_set_visible(self->bar, FALSE);
    gtk_stack_set_visible_child_name(self->stack, "status");
    return;
  }
  offer_choices(self, ls_document_get_timeline(self->document), step);
  ask(self, NULL, NULL);
}

static void on_step_chosen(LsMatchView *self, int step) {
  ls_document_set_step(self->document, step);
  gtk_widget_activate_action(GTK_WIDGET(self), "win.view", "s", "diff");
}

static void activate(GtkWidget *widget, const char *action, GVariant *parameter G_GNUC_UNUSED) {
  LsMatchView *self = LS_MATCH_VIEW(widget);
  if (g_str_equal(action, "match.fit")) {
    ask(self, chosen(self->blocks), chosen(self->intrinsics));
  } else if (g_str_equal(action, "match.copy")) {
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), gtk_label_get_text(self->script));
    ls_toast(widget, "Copied the lines");
  } else if (!ls_document_apply_fix(self->document, &self->shown->addition)) {
    ls_toast(widget, "The script has changed since the search");
  }
}

void ls_match_view_bind(LsMatchView *self, LsDocument *document) {
  self->document = g_object_ref(document);
  ls_watch(document, "step-changed", refresh, self);
}

static void ls_match_view_dispose(GObject *object) {
  LsMatchView *self = LS_MATCH_VIEW(object);
  ls_job_clear(&self->job);
  self->shown = NULL;
  g_clear_object(&self->document);
  G_OBJECT_CLASS(ls_match_view_parent_class)->dispose(object);
}

static void ls_match_view_class_init(LsMatchViewClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_match_view_dispose;
  g_type_ensure(LS_TYPE_INSPECTOR);
  gtk_widget_class_install_action(widget_class, "match.fit", NULL, activate);
  gtk_widget_class_install_action(widget_class, "match.copy", NULL, activate);
  gtk_widget_class_install_action(widget_class, "match.add", NULL, activate);
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("match/match-view.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsMatchView, bar);
  gtk_widget_class_bind_template_child(widget_class, LsMatchView, answer);
  gtk_widget_class_bind_template_child(widget_class, LsMatchView, script_box);
  gtk_widget_class_bind_template_child(widget_class, LsMatchView, intrinsics);
  gtk_widget_class_bind_template_child(widget_class, LsMatchView, blocks);
  gtk_widget_class_bind_template_child(widget_class, LsMatchView, verdict);
  gtk_widget_class_bind_template_child(widget_class, LsMatchView, script);
  gtk_widget_class_bind_template_child(widget_class, LsMatchView, stack);
  gtk_widget_class_bind_template_child(widget_class, LsMatchView, inspector);
  gtk_widget_class_bind_template_callback(widget_class, refresh);
  gtk_widget_class_bind_template_callback(widget_class, on_step_chosen);
}

static void ls_match_view_init(LsMatchView *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "match.add", FALSE);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "match.fit", FALSE);
}
