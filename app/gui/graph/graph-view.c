#include "app/gui/graph/graph-view.h"

#include "app/gui/browse/find-bar.h"
#include "app/gui/chooser.h"
#include "app/gui/graph/drawing.h"
#include "app/gui/graph/kernel-panel.h"
#include "app/gui/graph/overview.h"
#include "app/gui/job.h"
#include "app/gui/support.h"
#include "render/graph/excerpt.h"
#include "render/graph/helper.h"
#include "render/graph/wire.h"

typedef struct {
  const LsPicture *picture;
  const char *path;
  gboolean dark;
  const char *failure;
} Export;

struct _LsGraphView {
  AdwBin parent_instance;
  GtkBox *kinds;
  GtkDropDown *functions;
  GtkStack *stack;
  AdwStatusPage *status;
  GtkSpinner *spinner;
  GtkToggleButton *neighbours;
  GtkWidget *drawing_page;
  LsFindBar *find_bar;
  LsGraphCanvas *canvas;
  LsOverview *overview;
  LsKernelPanel *kernel_panel;

  LsBrowser *browser;
  LsDocument *document;
  const LsGraphKind *chosen_kind;
  char *chosen_function;
  LsFolds *folds;
  LsJob drawing, exporting;
  const LsDrawing *shown;
  gboolean is_stale; /* the whole picture of @shown must be made again */
  LsId wanted_node;  /* picked here, but removed by the step and so not among the selected */
  GArray *found;     /* ids, in the whole picture */
  gboolean updating; /* the controls are being set to match, and not by the user */
};

G_DEFINE_FINAL_TYPE(LsGraphView, ls_graph_view, ADW_TYPE_BIN)

static gboolean is_current(LsGraphView *self) {
  return self->shown && self->shown->subject.timeline == ls_document_get_timeline(self->document) &&
         self->shown->subject.step == ls_document_get_step(self->document);
}

static void show_kinds(LsGraphView *self, const LsGraphKind *active) {
  const LsTimeline *timeline = ls_document_get_timeline(self->document);
  int step = ls_document_get_step(self->document), count;
  const LsGraphKind *kind = ls_graph_kinds(&count);
  self->updating = TRUE;
  for (GtkWidget *button = gtk_widget_get_first_child(GTK_WIDGET(self->kinds)); button;
       button = gtk_widget_get_next_sibling(button), kind++) {
    gtk_widget_set_visible(button, ls_graph_shown_step(timeline, step, kind) >= 0);
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(button), kind == active);
  }
  self->updating = FALSE;
}

static gboolean lists_functions(GListModel *names, LsFuncs funcs) {
  if (!names || (int)g_list_model_get_n_items(names) != funcs.len)
    return FALSE;
  for (int i = 0; i < funcs.len; i++)
    if (!g_str_equal(gtk_string_list_get_string(GTK_STRING_LIST(names), i), funcs.items[i]->name))
      return FALSE;
  return TRUE;
}

static void show_functions(LsGraphView *self, const LsDrawing *drawing) {
  const LsTimeline *timeline = drawing->subject.timeline;
  int step = ls_timeline_shown_step(timeline, drawing->subject.step);
  const LsModule *module = step >= 0 ? ls_timeline_snapshot(timeline, step)->module : NULL;
  const LsFunc *drawn = module ? ls_module_find(module, drawing->picture->title) : NULL;
  gtk_widget_set_visible(GTK_WIDGET(self->functions), drawn && module->funcs.len > 1);
  if (!drawn)
    return;
  self->updating = TRUE;
  if (!lists_functions(gtk_drop_down_get_model(self->functions), module->funcs)) {
    g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);
    LS_EACH (func, module->funcs)
      gtk_string_list_append(names, func->name);
    gtk_drop_down_set_model(self->functions, G_LIST_MODEL(names));
  }
  gtk_drop_down_set_selected(self->functions, ls_list_find(module->funcs, drawn));
  self->updating = FALSE;
}

static void show_status(LsGraphView *self, const char *title, const char *text) {
  ls_status_page_explain(self->status, title, text);
  gtk_stack_set_visible_child(self->stack, GTK_WIDGET(self->status));
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "graph.export", FALSE);
}

/* The match at the cursor, or -1. */
static int current_match(LsGraphView *self) {
  for (guint i = 0; i < self->found->len; i++)
    if (g_array_index(self->found, LsId, i) == ls_graph_canvas_get_cursor(self->canvas))
      return i;
  return -1;
}

static void show_match_count(LsGraphView *self) {
  ls_find_bar_show_count(self->find_bar, current_match(self), self->found->len);
}

static void search(LsGraphView *self) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsIds found = {0};
  if (self->shown)
    found = ls_picture_search(arena, ls_drawing_get_whole(self->shown),
                              ls_find_bar_get_text(self->find_bar));
  g_array_set_size(self->found, 0);
  g_array_append_vals(self->found, found.items, found.len);
  ls_graph_canvas_set_found(self->canvas, found);
  show_match_count(self);
}

static void draw(LsArena *arena, void *drawing, GCancellable *cancellable) {
  ls_drawing_make(arena, drawing, cancellable);
}

static void on_drawn(void *owner, void *data) {
  LsGraphView *self = owner;
  const LsDrawing *drawing = self->shown = data;
  const LsPicture *whole = ls_drawing_get_whole(drawing);
  self->is_stale = FALSE;
  gtk_spinner_stop(self->spinner);
  show_functions(self, drawing);
  ls_kernel_panel_set_wanted(self->kernel_panel,
                             g_str_equal(drawing->subject.kind->name, "operators"));
  gboolean has_groups = whole->folds && whole->groups.len > 0;
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "graph.unfold-all", has_groups);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "graph.fold", has_groups);
  ls_graph_canvas_show(self->canvas, drawing->picture, drawing->layout,
                       ls_document_get_selected_ids(self->document));
  search(self);
  if (drawing->failure) {
    show_status(self, "The Graph Cannot Be Drawn", drawing->failure);
    return;
  }
  gtk_stack_set_visible_child(self->stack, self->drawing_page);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "graph.export", TRUE);
}

static const LsGraphKind *kind_to_draw(LsGraphView *self, const LsTimeline *timeline, int step) {
  if (self->chosen_kind && ls_graph_shown_step(timeline, step, self->chosen_kind) >= 0)
    return self->chosen_kind;
  return ls_graph_default_kind(timeline, step);
}

/* Does nothing while the view is hidden; it is called again when the view is shown. */
static void redraw(LsGraphView *self) {
  static const LsJobKind drawing_job = {draw, on_drawn, 0};
  ls_job_cancel(&self->drawing);
  gtk_spinner_stop(self->spinner);
  if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;
  LsTimeline *timeline = ls_document_get_timeline(self->document);
  int step = ls_document_get_step(self->document);
  const LsGraphKind *kind = kind_to_draw(self, timeline, step);
  show_kinds(self, kind);
  if (!kind) {
    if (step < 0 && ls_document_get_coming_step(self->document) >= 0)
      show_status(self, "Reading…", "");
    else
      show_status(self, "No Graph", "This step has no program that can be drawn.");
    return;
  }
  LsArena *arena = ls_arena_new_holding(timeline);
  LsDrawing *drawing = ls_new(arena, LsDrawing);
  *drawing = (LsDrawing){
      .subject = {.timeline = timeline,
                  .step = step,
                  .base = ls_browser_get_baseline(self->browser, step),
                  .kind = kind,
                  .function = ls_strdup(arena, self->chosen_function
                                                   ? self->chosen_function
                                                   : ls_browser_get_function(self->browser)),
                  .diagnostics = ls_document_copy_step_diagnostics(self->document, arena, step)},
      .folds = ls_folds_copy(arena, self->folds),
      .selected = ls_list_copy(arena, ls_document_get_selected_ids(self->document)),
      .only_neighbours = gtk_toggle_button_get_active(self->neighbours)};
  ls_arena_hold(arena, drawing->subject.base.timeline);
  if (self->wanted_node)
    ls_list_push(arena, &drawing->selected, self->wanted_node);
  if (!self->is_stale)
    ls_drawing_share_whole(arena, drawing, self->shown);
  gtk_spinner_start(self->spinner);
  ls_job_start(&self->drawing, &drawing_job, self, arena, drawing);
}

static void refresh(LsGraphView *self) {
  self->is_stale = TRUE;
  redraw(self);
}

static void on_diagnostics_changed(LsGraphView *self) {
  if (is_current(self) || self->drawing.cancellable)
    refresh(self);
}

/* Another excerpt is needed if the selection is folded away, or is what the excerpt is about. */
static void on_selection_changed(LsGraphView *self) {
  self->wanted_node = 0;
  if (!is_current(self))
    return;
  LsIds selected = ls_document_get_selected_ids(self->document);
  const LsPicture *whole = ls_drawing_get_whole(self->shown);
  int node = selected.len > 0 ? ls_picture_find(whole, selected.items[0]) : -1;
  gboolean is_hidden = node >= 0 && ls_picture_find(self->shown->picture, selected.items[0]) < 0;
  ls_graph_canvas_set_selected(self->canvas, selected);
  show_match_count(self);
  if (is_hidden)
    ls_folds_open_round(self->folds, whole, node);
  if (is_hidden || gtk_toggle_button_get_active(self->neighbours))
    redraw(self);
}

/* A node that the step removed is selected as it was in the step before. */
static void on_picked(LsGraphView *self, LsId node) {
  if (!is_current(self))
    return;
  const LsGraphSubject *subject = &self->shown->subject;
  const LsPicture *whole = ls_drawing_get_whole(self->shown);
  int position = ls_picture_find(whole, node);
  gboolean is_gone = position >= 0 && whole->nodes.items[position].mark == LS_GRAPH_MARK_REMOVED;
  if (is_gone && subject->base.timeline != subject->timeline)
    ls_document_select(self->document, 0, 0);
  else
    ls_document_select(self->document, is_gone ? subject->base.step : subject->step, node);
  if (!is_gone)
    return;
  self->wanted_node = node;
  ls_graph_canvas_set_cursor(self->canvas, node);
  show_match_count(self);
  if (ls_picture_find(self->shown->picture, node) < 0) {
    ls_folds_open_round(self->folds, whole, position);
    redraw(self);
  }
}

static void go_to_match(LsGraphView *self, int direction) {
  int count = self->found->len, current = current_match(self);
  int next = current < 0 ? (direction < 0 ? count - 1 : 0) : (current + direction + count) % count;
  if (count > 0)
    on_picked(self, g_array_index(self->found, LsId, next));
}

static void on_search_changed(LsGraphView *self) {
  search(self);
  if (self->found->len > 0)
    on_picked(self, g_array_index(self->found, LsId, 0));
}

static void set_group_open(LsGraphView *self, int group, gboolean open) {
  const LsPicture *whole = ls_drawing_get_whole(self->shown);
  ls_folds_set(self->folds, whole, group, open);
  ls_graph_canvas_set_cursor(self->canvas, whole->groups.items[group - 1].id);
  redraw(self);
}

static void open_function(LsGraphView *self, const char *name, const LsGraphKind *kind) {
  g_free(self->chosen_function);
  self->chosen_function = g_strdup(name);
  ls_graph_canvas_reset(self->canvas);
  ls_graph_view_set_kind(self, kind);
}

static void on_activated(LsGraphView *self, LsId id) {
  if (!is_current(self))
    return;
  const LsGraphSubject *subject = &self->shown->subject;
  const LsPicture *whole = ls_drawing_get_whole(self->shown);
  int group = whole->folds ? ls_picture_find_group(whole, id) : LS_NO_GROUP;
  const LsFunc *kernel = ls_graph_kernel_of(subject->timeline, subject->step, id);
  if (group != LS_NO_GROUP)
    set_group_open(self, group, ls_picture_find(self->shown->picture, id) >= 0);
  else if (kernel)
    open_function(self, kernel->name, ls_graph_kind_find("loops"));
}

/* Folds the open group at the cursor, or else the one round what is there. */
static void activate_fold(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                          GVariant *parameter G_GNUC_UNUSED) {
  LsGraphView *self = LS_GRAPH_VIEW(widget);
  if (!is_current(self) || !self->shown->picture->folds)
    return;
  const LsPicture *picture = self->shown->picture;
  LsId id = ls_graph_canvas_get_cursor(self->canvas);
  int node = ls_picture_find(picture, id);
  int group = node >= 0 ? picture->nodes.items[node].group : ls_picture_find_group(picture, id);
  if (group != LS_NO_GROUP)
    set_group_open(self,
                   ls_picture_find_group(ls_drawing_get_whole(self->shown),
                                         picture->groups.items[group - 1].id),
                   FALSE);
}

static void activate_unfold_all(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                                GVariant *open) {
  LsGraphView *self = LS_GRAPH_VIEW(widget);
  ls_folds_reset(self->folds, g_variant_get_boolean(open) ? LS_FOLDING_NONE : LS_FOLDING_ALL);
  ls_graph_canvas_reset(self->canvas);
  redraw(self);
}

static void activate_find(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                          GVariant *parameter G_GNUC_UNUSED) {
  ls_find_bar_open(LS_GRAPH_VIEW(widget)->find_bar);
}

static void activate_neighbours(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                                GVariant *parameter G_GNUC_UNUSED) {
  GtkToggleButton *button = LS_GRAPH_VIEW(widget)->neighbours;
  gtk_toggle_button_set_active(button, !gtk_toggle_button_get_active(button));
}

static void on_neighbours_toggled(LsGraphView *self) {
  if (gtk_toggle_button_get_active(self->neighbours) && !ls_document_get_selection(self->document))
    ls_toast(GTK_WIDGET(self), "Select a node to see only its neighbours");
  ls_graph_canvas_reset(self->canvas);
  redraw(self);
}

static void on_scope_changed(LsGraphView *self) {
  g_clear_pointer(&self->chosen_function, g_free);
  refresh(self);
}

static void on_opened(LsGraphView *self) {
  g_clear_pointer(&self->chosen_function, g_free);
  ls_folds_reset(self->folds, LS_FOLDING_AUTOMATIC);
  gtk_toggle_button_set_active(self->neighbours, FALSE);
  ls_graph_canvas_reset(self->canvas);
  refresh(self);
}

void ls_graph_view_set_kind(LsGraphView *self, const LsGraphKind *kind) {
  self->chosen_kind = kind;
  refresh(self);
}

static void on_kind_toggled(LsGraphView *self, GtkToggleButton *button) {
  if (self->updating || !gtk_toggle_button_get_active(button))
    return;
  ls_graph_canvas_reset(self->canvas);
  ls_graph_view_set_kind(self, ls_graph_kind_find(gtk_widget_get_name(GTK_WIDGET(button))));
}

static void on_function_chosen(LsGraphView *self) {
  GtkStringObject *name = gtk_drop_down_get_selected_item(self->functions);
  if (!self->updating && name)
    open_function(self, gtk_string_object_get_string(name), self->chosen_kind);
}

static void export(LsArena *arena, void *data, GCancellable *cancellable) {
  Export *request = data;
  g_autoptr(GError) error = NULL;
  LsGraphOptions options = {.dark = request->dark, .cancellable = cancellable};
  if (!ls_graph_export(request->picture, request->path, &options, &error))
    request->failure = ls_strdup(arena, error->message);
}

static void on_exported(void *owner, void *data) {
  const Export *request = data;
  g_autofree char *name = g_filename_display_basename(request->path);
  g_autofree char *message = request->failure
                                 ? g_strconcat("Not exported: ", request->failure, NULL)
                                 : g_strdup_printf("Exported `%s`", name);
  ls_toast(owner, message);
}

void ls_graph_view_export(LsGraphView *self, const char *path) {
  static const LsJobKind exporting = {export, on_exported, 0};
  g_return_if_fail(self->shown);
  LsArena *arena = ls_arena_new();
  /* A copy, since the view may go on to another picture meanwhile. */
  g_autoptr(GBytes) picture = ls_picture_to_bytes(self->shown->picture);
  Export *request = ls_new(arena, Export);
  *request = (Export){.picture = ls_picture_from_bytes(arena, picture),
                      .path = ls_strdup(arena, path),
                      .dark = ls_is_dark()};
  ls_job_start(&self->exporting, &exporting, self, arena, request);
}

static void export_to(void *self, const char *path) {
  if (path)
    ls_graph_view_export(self, path);
}

static void activate_export(GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *format) {
  const LsGraphSubject *shown = &LS_GRAPH_VIEW(widget)->shown->subject;
  g_autofree char *name = g_strdup_printf("%s-step-%d.%s", shown->kind->name, shown->step,
                                          g_variant_get_string(format, NULL));
  ls_choose_file(widget, "Export Graph", name, export_to);
}

static void activate_zoom(GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *notches) {
  ls_graph_canvas_zoom(LS_GRAPH_VIEW(widget)->canvas, g_variant_get_int32(notches));
}

static void activate_fit(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                         GVariant *parameter G_GNUC_UNUSED) {
  ls_graph_canvas_fit(LS_GRAPH_VIEW(widget)->canvas);
}

void ls_graph_view_bind(LsGraphView *self, LsBrowser *browser) {
  LsDocument *document = self->document = ls_browser_get_document(browser);
  self->browser = g_object_ref(browser);
  ls_kernel_panel_bind(self->kernel_panel, browser);
  ls_watch(browser, "scope-changed", on_scope_changed, self);
  ls_watch(document, "step-changed", refresh, self);
  ls_watch(document, "diagnostics-changed", on_diagnostics_changed, self);
  ls_watch(document, "selection-changed", on_selection_changed, self);
  ls_watch(ls_document_get_script(document), "opened", on_opened, self);
}

static void ls_graph_view_dispose(GObject *object) {
  LsGraphView *self = LS_GRAPH_VIEW(object);
  ls_job_clear(&self->drawing);
  ls_job_clear(&self->exporting);
  g_clear_pointer(&self->chosen_function, g_free);
  g_clear_pointer(&self->folds, ls_folds_free);
  g_clear_pointer(&self->found, g_array_unref);
  g_clear_object(&self->browser);
  G_OBJECT_CLASS(ls_graph_view_parent_class)->dispose(object);
}

static void ls_graph_view_class_init(LsGraphViewClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_graph_view_dispose;
  gtk_widget_class_install_action(widget_class, "graph.export", "s", activate_export);
  gtk_widget_class_install_action(widget_class, "graph.zoom", "i", activate_zoom);
  gtk_widget_class_install_action(widget_class, "graph.fit", NULL, activate_fit);
  gtk_widget_class_install_action(widget_class, "graph.find", NULL, activate_find);
  gtk_widget_class_install_action(widget_class, "graph.neighbours", NULL, activate_neighbours);
  gtk_widget_class_install_action(widget_class, "graph.fold", NULL, activate_fold);
  gtk_widget_class_install_action(widget_class, "graph.unfold-all", "b", activate_unfold_all);
  g_type_ensure(LS_TYPE_FIND_BAR);
  g_type_ensure(LS_TYPE_GRAPH_CANVAS);
  g_type_ensure(LS_TYPE_KERNEL_PANEL);
  g_type_ensure(LS_TYPE_OVERVIEW);
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("graph/graph-view.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsGraphView, kinds);
  gtk_widget_class_bind_template_child(widget_class, LsGraphView, functions);
  gtk_widget_class_bind_template_child(widget_class, LsGraphView, stack);
  gtk_widget_class_bind_template_child(widget_class, LsGraphView, status);
  gtk_widget_class_bind_template_child(widget_class, LsGraphView, spinner);
  gtk_widget_class_bind_template_child(widget_class, LsGraphView, canvas);
  gtk_widget_class_bind_template_child(widget_class, LsGraphView, neighbours);
  gtk_widget_class_bind_template_child(widget_class, LsGraphView, drawing_page);
  gtk_widget_class_bind_template_child(widget_class, LsGraphView, find_bar);
  gtk_widget_class_bind_template_child(widget_class, LsGraphView, overview);
  gtk_widget_class_bind_template_child(widget_class, LsGraphView, kernel_panel);
  gtk_widget_class_bind_template_callback(widget_class, on_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_neighbours_toggled);
  gtk_widget_class_bind_template_callback(widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback(widget_class, go_to_match);
  gtk_widget_class_bind_template_callback(widget_class, gtk_widget_grab_focus);
  gtk_widget_class_bind_template_callback(widget_class, refresh);
  gtk_widget_class_bind_template_callback(widget_class, on_picked);
  gtk_widget_class_bind_template_callback(widget_class, on_function_chosen);
}

static void ls_graph_view_init(LsGraphView *self) {
  self->folds = ls_folds_new();
  self->found = g_array_new(FALSE, FALSE, sizeof(LsId));
  self->is_stale = TRUE;
  gtk_widget_init_template(GTK_WIDGET(self));
  ls_overview_bind(self->overview, self->canvas);
  ls_find_bar_serve(self->find_bar, GTK_WIDGET(self), "Find a node by name, type or attribute");
  int count;
  const LsGraphKind *kinds = ls_graph_kinds(&count);
  for (int i = 0; i < count; i++) {
    GtkWidget *first = gtk_widget_get_first_child(GTK_WIDGET(self->kinds));
    GtkWidget *button = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", kinds[i].title, "name",
                                     kinds[i].name, "group", first, NULL);
    gtk_widget_add_css_class(button, "flat");
    ls_watch(button, "toggled", on_kind_toggled, self);
    gtk_box_append(self->kinds, button);
  }
}
