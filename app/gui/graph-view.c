#include "app/gui/graph-view.h"

#include "app/gui/graph-canvas.h"
#include "app/gui/job.h"
#include "app/gui/support.h"
#include "render/graph/helper.h"
#include "render/graph/wire.h"

typedef struct {
  const LsTimeline *timeline;
  int step;
  const LsGraphKind *kind;
  const char *function;
  LsDiags diagnostics;

  const LsPicture *picture;
  const LsGraphLayout *layout; /* NULL if there is a failure */
  const char *failure;
} Drawing;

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
  LsGraphCanvas *canvas;

  LsDocument *document;
  const LsGraphKind *chosen_kind;
  char *chosen_function;
  LsJob drawing, exporting;
  const Drawing *shown;
  gboolean updating; /* the controls are being set to match, and not by the user */
};

G_DEFINE_FINAL_TYPE(LsGraphView, ls_graph_view, ADW_TYPE_BIN)

static gboolean is_current(LsGraphView *self) {
  return self->shown && self->shown->timeline == ls_document_get_timeline(self->document) &&
         self->shown->step == ls_document_get_step(self->document);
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

static void show_functions(LsGraphView *self, const Drawing *drawing) {
  int step = ls_timeline_shown_step(drawing->timeline, drawing->step);
  const LsModule *module = step >= 0 ? ls_timeline_snapshot(drawing->timeline, step)->module : NULL;
  gtk_widget_set_visible(GTK_WIDGET(self->functions), module && module->funcs.len > 1);
  if (!module)
    return;
  g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);
  LS_EACH (func, module->funcs)
    gtk_string_list_append(names, func->name);
  self->updating = TRUE;
  gtk_drop_down_set_model(self->functions, G_LIST_MODEL(names));
  gtk_drop_down_set_selected(
      self->functions,
      ls_list_find(module->funcs, ls_module_find(module, drawing->picture->title)));
  self->updating = FALSE;
}

static void show_status(LsGraphView *self, const char *title, const char *text) {
  ls_status_page_explain(self->status, title, text);
  gtk_stack_set_visible_child(self->stack, GTK_WIDGET(self->status));
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "graph.export", FALSE);
}

static void draw(LsArena *arena, void *data, GCancellable *cancellable) {
  Drawing *drawing = data;
  LsPicture *picture =
      ls_graph_of_step(arena, drawing->timeline, drawing->step, drawing->kind, drawing->function);
  LS_EACH (diag, drawing->diagnostics)
    ls_picture_mark_faults(picture, diag);
  g_autoptr(GError) error = NULL;
  drawing->picture = picture;
  drawing->layout =
      ls_graph_lay_out(arena, picture, &(LsGraphOptions){.cancellable = cancellable}, &error);
  drawing->failure = error ? ls_strdup(arena, error->message) : NULL;
}

static void on_drawn(void *owner, void *data) {
  LsGraphView *self = owner;
  const Drawing *drawing = self->shown = data;
  gtk_spinner_stop(self->spinner);
  show_functions(self, drawing);
  ls_graph_canvas_show(self->canvas, drawing->picture, drawing->layout,
                       ls_document_get_selected_ids(self->document));
  if (drawing->failure) {
    show_status(self, "The Graph Cannot Be Drawn", drawing->failure);
    return;
  }
  gtk_stack_set_visible_child(self->stack, GTK_WIDGET(self->canvas));
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "graph.export", TRUE);
}

static const LsGraphKind *kind_to_draw(LsGraphView *self, const LsTimeline *timeline, int step) {
  if (self->chosen_kind && ls_graph_shown_step(timeline, step, self->chosen_kind) >= 0)
    return self->chosen_kind;
  return ls_graph_default_kind(timeline, step);
}

/* Does nothing while the view is hidden; it is called again when the view is shown. */
static void refresh(LsGraphView *self) {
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
    show_status(self, "No Graph", "This step has no program that can be drawn.");
    return;
  }
  LsArena *arena = ls_arena_new_holding(timeline);
  Drawing *drawing = ls_new(arena, Drawing);
  *drawing =
      (Drawing){.timeline = timeline,
                .step = step,
                .kind = kind,
                .function = ls_strdup(arena, self->chosen_function),
                .diagnostics = ls_document_copy_step_diagnostics(self->document, arena, step)};
  gtk_spinner_start(self->spinner);
  ls_job_start(&self->drawing, &drawing_job, self, arena, drawing);
}

static void on_diagnostics_changed(LsGraphView *self) {
  if (is_current(self) || self->drawing.cancellable)
    refresh(self);
}

static void on_selection_changed(LsGraphView *self) {
  if (is_current(self))
    ls_graph_canvas_set_selected(self->canvas, ls_document_get_selected_ids(self->document));
}

/* A node that the step removed is selected as it was in the step before. */
static void on_picked(LsGraphView *self, LsId node) {
  if (!is_current(self))
    return;
  const Drawing *shown = self->shown;
  int position = ls_picture_find(shown->picture, node);
  gboolean is_gone =
      position >= 0 && shown->picture->nodes.items[position].mark == LS_GRAPH_MARK_REMOVED;
  int parent = shown->timeline->steps.items[shown->step]->parent;
  ls_document_select(self->document, is_gone ? parent : shown->step, node);
}

static void on_opened(LsGraphView *self) {
  g_clear_pointer(&self->chosen_function, g_free);
  ls_graph_canvas_fit(self->canvas);
}

void ls_graph_view_set_kind(LsGraphView *self, const LsGraphKind *kind) {
  self->chosen_kind = kind;
  refresh(self);
}

static void on_kind_toggled(LsGraphView *self, GtkToggleButton *button) {
  if (self->updating || !gtk_toggle_button_get_active(button))
    return;
  ls_graph_canvas_fit(self->canvas);
  ls_graph_view_set_kind(self, ls_graph_kind_find(gtk_widget_get_name(GTK_WIDGET(button))));
}

static void on_function_chosen(LsGraphView *self) {
  GtkStringObject *name = gtk_drop_down_get_selected_item(self->functions);
  if (self->updating || !name)
    return;
  g_free(self->chosen_function);
  self->chosen_function = g_strdup(gtk_string_object_get_string(name));
  ls_graph_canvas_fit(self->canvas);
  refresh(self);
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
  const Drawing *shown = LS_GRAPH_VIEW(widget)->shown;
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

void ls_graph_view_bind(LsGraphView *self, LsDocument *document) {
  self->document = g_object_ref(document);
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
  g_clear_object(&self->document);
  G_OBJECT_CLASS(ls_graph_view_parent_class)->dispose(object);
}

static void ls_graph_view_class_init(LsGraphViewClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_graph_view_dispose;
  gtk_widget_class_install_action(widget_class, "graph.export", "s", activate_export);
  gtk_widget_class_install_action(widget_class, "graph.zoom", "i", activate_zoom);
  gtk_widget_class_install_action(widget_class, "graph.fit", NULL, activate_fit);
  g_type_ensure(LS_TYPE_GRAPH_CANVAS);
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("graph-view.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsGraphView, kinds);
  gtk_widget_class_bind_template_child(widget_class, LsGraphView, functions);
  gtk_widget_class_bind_template_child(widget_class, LsGraphView, stack);
  gtk_widget_class_bind_template_child(widget_class, LsGraphView, status);
  gtk_widget_class_bind_template_child(widget_class, LsGraphView, spinner);
  gtk_widget_class_bind_template_child(widget_class, LsGraphView, canvas);
  gtk_widget_class_bind_template_callback(widget_class, refresh);
  gtk_widget_class_bind_template_callback(widget_class, on_picked);
  gtk_widget_class_bind_template_callback(widget_class, on_function_chosen);
}

static void ls_graph_view_init(LsGraphView *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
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
