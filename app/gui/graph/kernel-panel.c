#include "app/gui/graph/kernel-panel.h"

#include "app/gui/diff/diff-canvas.h"
#include "app/gui/job.h"
#include "app/gui/support.h"
#include "render/graph/graph.h"

#define TILE_PREFIX "tiling "

typedef struct {
  const LsSnapshot *snapshot;
  LsBaseline base;
  LsDialect dialect;
  const LsFunc *kernel; /* NULL for the graph's own source */
  LsDiffRows rows;
} Listing;

struct _LsKernelPanel {
  AdwBin parent_instance;
  GtkLabel *title;
  GtkWidget *follow_button;
  LsDiffCanvas *canvas;

  LsBrowser *browser;
  gboolean is_wanted;
  LsJob job;
  const Listing *shown;
};

G_DEFINE_FINAL_TYPE(LsKernelPanel, ls_kernel_panel, ADW_TYPE_BIN)

static const LsDiff *list_source(LsArena *arena, const LsSnapshot *snapshot) {
  LsStrings lines = {0};
  LS_EACH (attr, snapshot->graph->attrs)
    if (g_str_has_prefix(attr.key, TILE_PREFIX))
      ls_list_push(arena, &lines,
                   ls_format(arena, "// %s = %s", attr.key + strlen(TILE_PREFIX), attr.value));
  if (lines.len > 0) {
    ls_list_insert(arena, &lines, 0, "// The tile values that were chosen:");
    ls_list_push(arena, &lines, "");
  }
  ls_list_push(arena, &lines, snapshot->kernel_source->text);
  LsSnapshot text = {LS_SNAPSHOT_TEXT, .text = ls_strings_join(arena, lines, "\n")};
  return ls_diff_snapshots(arena, NULL, &text, (LsDiffOptions){0});
}

/* A kernel that is new is listed plainly, and not as all added. */
static const LsDiff *list_kernel(LsArena *arena, const Listing *listing) {
  int base = ls_timeline_shown_step(listing->base.timeline, listing->base.step);
  const LsSnapshot *before = base >= 0 ? ls_timeline_snapshot(listing->base.timeline, base) : NULL;
  const char *name = listing->kernel->name;
  gboolean was_there = before && before->module && ls_module_find(before->module, name);
  return ls_diff_snapshots(arena, was_there ? before : NULL, listing->snapshot,
                           (LsDiffOptions){.dialect = listing->dialect, .function = name});
}

static void list(LsArena *arena, void *data, GCancellable *cancellable G_GNUC_UNUSED) {
  Listing *listing = data;
  listing->rows = ls_diff_unified(arena, listing->kernel ? list_kernel(arena, listing)
                                                         : list_source(arena, listing->snapshot));
}

static void on_listed(void *owner, void *data) {
  LsKernelPanel *self = owner;
  const Listing *listing = self->shown = data;
  g_autofree char *name = listing->kernel
                              ? g_strdup(listing->kernel->name)
                              : g_filename_display_basename(listing->snapshot->kernel_source->name);
  g_autofree char *title = g_strdup_printf("Kernel `%s`", name);
  ls_label_set_message(self->title, title);
  gtk_widget_set_visible(self->follow_button, listing->kernel != NULL);
  ls_diff_canvas_show(self->canvas, (LsDiffContent){.rows = listing->rows, .n_panes = 1}, FALSE);
  gtk_widget_show(GTK_WIDGET(self));
}

static void refresh(LsKernelPanel *self) {
  static const LsJobKind listing_job = {list, on_listed, 0};
  LsDocument *document = ls_browser_get_document(self->browser);
  LsTimeline *timeline = ls_document_get_timeline(document);
  int step = ls_document_get_step(document);
  int shown = self->is_wanted ? ls_timeline_shown_step(timeline, step) : -1;
  const LsSnapshot *snapshot = shown >= 0 ? ls_timeline_snapshot(timeline, shown) : NULL;
  LsIds selected = ls_document_get_selected_ids(document);
  const LsFunc *kernel =
      snapshot && selected.len > 0 ? ls_graph_kernel_of(timeline, step, selected.items[0]) : NULL;
  if (!kernel && !(snapshot && snapshot->graph && snapshot->kernel_source)) {
    ls_job_cancel(&self->job);
    gtk_widget_hide(GTK_WIDGET(self));
    return;
  }
  LsArena *arena = ls_arena_new_holding(timeline);
  Listing *listing = ls_new(arena, Listing);
  *listing =
      (Listing){snapshot, ls_browser_get_baseline(self->browser, step), timeline->dialect, kernel};
  ls_arena_hold(arena, listing->base.timeline);
  ls_job_start(&self->job, &listing_job, self, arena, listing);
}

static void on_selection_changed(LsKernelPanel *self) {
  if (gtk_widget_get_mapped(gtk_widget_get_parent(GTK_WIDGET(self))))
    refresh(self);
}

void ls_kernel_panel_set_wanted(LsKernelPanel *self, gboolean is_wanted) {
  self->is_wanted = is_wanted;
  refresh(self);
}

static void on_follow(LsKernelPanel *self) {
  ls_browser_set_function(self->browser, self->shown->kernel->name);
  gtk_widget_activate_action(GTK_WIDGET(self), "win.view", "s", "diff");
}

void ls_kernel_panel_bind(LsKernelPanel *self, LsBrowser *browser) {
  self->browser = g_object_ref(browser);
  ls_watch(ls_browser_get_document(browser), "selection-changed", on_selection_changed, self);
}

static void ls_kernel_panel_dispose(GObject *object) {
  LsKernelPanel *self = LS_KERNEL_PANEL(object);
  ls_job_clear(&self->job);
  g_clear_object(&self->browser);
  G_OBJECT_CLASS(ls_kernel_panel_parent_class)->dispose(object);
}

static void ls_kernel_panel_class_init(LsKernelPanelClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_kernel_panel_dispose;
  g_type_ensure(LS_TYPE_DIFF_CANVAS);
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("graph/kernel-panel.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsKernelPanel, title);
  gtk_widget_class_bind_template_child(widget_class, LsKernelPanel, follow_button);
  gtk_widget_class_bind_template_child(widget_class, LsKernelPanel, canvas);
  gtk_widget_class_bind_template_callback(widget_class, on_follow);
  gtk_widget_class_bind_template_callback(widget_class, gtk_widget_hide);
}

static void ls_kernel_panel_init(LsKernelPanel *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
