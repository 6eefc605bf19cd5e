#include "app/gui/tiles/tiles-view.h"

#include "app/gui/chooser.h"
#include "app/gui/job.h"
#include "app/gui/support.h"
#include "app/gui/tiles/factor-pane.h"
#include "app/gui/tiles/flags-popover.h"
#include "app/gui/tiles/fusion-pane.h"
#include "app/gui/tiles/grid-pane.h"
#include "app/gui/tiles/plot-pane.h"
#include "app/gui/tiles/program-pane.h"
#include "render/tiles/export.h"

#define PROGRESS_MS 100

typedef struct {
  const LsSketch *sketch;
  const char *path;
  const char *failure;
} Export;

struct _LsTilesView {
  AdwBin parent_instance;
  GtkSwitch *compile_switch;
  GtkDropDown *subjects;
  GtkMenuButton *machine_button, *flags_button;
  GMenu *machines_menu;
  GtkStack *stack, *details;
  GtkStackPage *fusion_page;
  GtkWidget *measure_button, *measuring;
  GtkProgressBar *progress;
  LsGridPane *grid_pane;
  LsFactorPane *factor_pane;
  LsPlotPane *plot_pane;
  LsProgramPane *program_pane;
  LsFusionPane *fusion_pane;
  LsFlagsPopover *flags_popover;

  LsExplorer *explorer;
  LsJob exporting;
  GBytes *to_export; /* the sketch as it was when Export was chosen */
  guint progress_timer;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE(LsTilesView, ls_tiles_view, ADW_TYPE_BIN)

static void on_settings_changed(LsTilesView *self) {
  LsFlags flags = ls_explorer_get_flags(self->explorer), defaults = ls_flags_default();
  int n_set = 0;
  for (int flag = 0; flag < LS_N_FLAGS; flag++)
    n_set += flags.values[flag].number != defaults.values[flag].number ||
             g_strcmp0(flags.values[flag].path, defaults.values[flag].path) != 0;
  g_autofree char *label = n_set ? g_strdup_printf("Flags (%d)", n_set) : g_strdup("Flags");
  gtk_menu_button_set_label(self->flags_button, label);
  g_autofree char *machine =
      g_strconcat("Machine: ", ls_explorer_get_machine(self->explorer)->name, NULL);
  gtk_menu_button_set_label(self->machine_button, machine);
  gtk_switch_set_active(self->compile_switch, ls_explorer_is_compiling(self->explorer));
}

static void on_compile_switched(LsTilesView *self) {
  ls_explorer_set_compiling(self->explorer, gtk_switch_get_active(self->compile_switch));
}

static void on_study_changed(LsTilesView *self) {
  const LsTileStudy *study = ls_explorer_get_study(self->explorer);
  gtk_stack_set_visible_child_name(self->stack, study ? "tiles" : "status");
  gtk_widget_set_visible(GTK_WIDGET(self->subjects), study && study->subjects.len > 1);
  gtk_stack_page_set_visible(self->fusion_page, study && study->kernel);
  self->updating = TRUE;
  if (study)
    ls_drop_down_show(self->subjects, study->subjects, study->subject);
  self->updating = FALSE;
}

static void on_subject_chosen(LsTilesView *self) {
  GtkStringObject *name = gtk_drop_down_get_selected_item(self->subjects);
  if (!self->updating && name)
    ls_explorer_set_subject(self->explorer, gtk_string_object_get_string(name));
}

/* Machines */

static void use_machine(void *owner, const char *name) {
  LsTilesView *self = owner;
  g_autoptr(GError) error = NULL;
  if (name && !ls_explorer_set_machine(self->explorer, name, &error))
    ls_toast(owner, error->message);
}

static void activate_machine(GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *name) {
  use_machine(widget, g_variant_get_string(name, NULL));
}

static void activate_machine_file(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                                  GVariant *parameter G_GNUC_UNUSED) {
  ls_choose_file(widget, "Open a Machine Description", NULL, use_machine);
}

static void list_machines(LsTilesView *self) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsStrings names = ls_machine_names(arena);
  LS_EACH (name, names)
    ls_menu_append_plain(self->machines_menu, name, "tiles.machine", g_variant_new_string(name));
}

/* Measuring */

static gboolean show_progress(void *data) {
  LsTilesView *self = data;
  int done = 0, total = 0;
  ls_explorer_get_progress(self->explorer, &done, &total);
  gtk_progress_bar_set_fraction(self->progress, total > 0 ? (double)done / total : 0);
  return G_SOURCE_CONTINUE;
}

static void on_survey_changed(LsTilesView *self) {
  int done, total;
  gboolean is_measuring = ls_explorer_get_progress(self->explorer, &done, &total);
  gboolean has_survey = ls_explorer_get_survey(self->explorer) != NULL;
  gtk_widget_set_visible(self->measuring, is_measuring);
  gtk_widget_set_visible(self->measure_button, !is_measuring);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "tiles.measure", has_survey);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "tiles.export-plot", has_survey);
  g_clear_handle_id(&self->progress_timer, g_source_remove);
  show_progress(self);
  if (is_measuring)
    self->progress_timer = g_timeout_add(PROGRESS_MS, show_progress, self);
}

static void activate_measure(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                             GVariant *parameter G_GNUC_UNUSED) {
  LsTilesView *self = LS_TILES_VIEW(widget);
  gtk_stack_set_visible_child(self->details, GTK_WIDGET(self->plot_pane));
  ls_explorer_measure(self->explorer, widget);
  gtk_widget_child_focus(self->measuring, GTK_DIR_TAB_FORWARD);
}

static void activate_cancel(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                            GVariant *parameter G_GNUC_UNUSED) {
  ls_explorer_cancel_measuring(LS_TILES_VIEW(widget)->explorer);
}

/* Exporting */

static void export(LsArena *arena, void *data, GCancellable *cancellable) {
  Export *request = data;
  g_autoptr(GError) error = NULL;
  if (!ls_sketch_export(request->sketch, request->path, cancellable, &error))
    request->failure = ls_strdup(arena, error->message);
}

static void on_exported(void *owner, void *data) {
  const Export *request = data;
  ls_toast_export(owner, request->path, request->failure);
}

static void export_to(void *owner, const char *path) {
  static const LsJobKind exporting = {export, on_exported, 0};
  LsTilesView *self = owner;
  if (!path)
    return;
  LsArena *arena = ls_arena_new();
  Export *request = ls_new(arena, Export);
  *request = (Export){ls_sketch_from_bytes(arena, self->to_export), ls_strdup(arena, path)};
  ls_job_start(&self->exporting, &exporting, self, arena, request);
}

static void activate_export(GtkWidget *widget, const char *action, GVariant *format) {
  LsTilesView *self = LS_TILES_VIEW(widget);
  g_autoptr(LsArena) arena = ls_arena_new();
  gboolean is_plot = g_str_has_suffix(action, "plot");
  const LsSketch *sketch = is_plot ? ls_plot_pane_sketch_for_export(self->plot_pane, arena)
                                   : ls_grid_pane_get_sketch(self->grid_pane);
  if (!sketch) {
    ls_toast(widget, "There are no grids to export");
    return;
  }
  g_clear_pointer(&self->to_export, g_bytes_unref);
  self->to_export = ls_sketch_to_bytes(sketch);
  ls_choose_file(widget, is_plot ? "Export Plot" : "Export Grids",
                 ls_format(arena, "%s-step-%d.%s", is_plot ? "candidates" : "tiles",
                           ls_explorer_get_study(self->explorer)->step,
                           g_variant_get_string(format, NULL)),
                 export_to);
}

static void on_mapping_changed(LsTilesView *self) {
  if (self->explorer)
    ls_explorer_set_awake(self->explorer, gtk_widget_get_mapped(GTK_WIDGET(self)));
}

void ls_tiles_view_bind(LsTilesView *self, LsExplorer *explorer) {
  self->explorer = g_object_ref(explorer);
  ls_grid_pane_bind(self->grid_pane, self->explorer);
  ls_factor_pane_bind(self->factor_pane, self->explorer);
  ls_plot_pane_bind(self->plot_pane, self->explorer);
  ls_program_pane_bind(self->program_pane, self->explorer);
  ls_fusion_pane_bind(self->fusion_pane, self->explorer);
  ls_flags_popover_bind(self->flags_popover, self->explorer);
  ls_watch(self->explorer, "settings-changed", on_settings_changed, self);
  ls_watch(self->explorer, "study-changed", on_study_changed, self);
  ls_watch(self->explorer, "survey-changed", on_survey_changed, self);
  on_settings_changed(self);
  on_survey_changed(self);
}

static void ls_tiles_view_dispose(GObject *object) {
  LsTilesView *self = LS_TILES_VIEW(object);
  ls_job_clear(&self->exporting);
  g_clear_handle_id(&self->progress_timer, g_source_remove);
  g_clear_pointer(&self->to_export, g_bytes_unref);
  g_clear_object(&self->explorer);
  G_OBJECT_CLASS(ls_tiles_view_parent_class)->dispose(object);
}

static void ls_tiles_view_class_init(LsTilesViewClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_tiles_view_dispose;
  gtk_widget_class_install_action(widget_class, "tiles.machine", "s", activate_machine);
  gtk_widget_class_install_action(widget_class, "tiles.machine-file", NULL, activate_machine_file);
  gtk_widget_class_install_action(widget_class, "tiles.measure", NULL, activate_measure);
  gtk_widget_class_install_action(widget_class, "tiles.cancel", NULL, activate_cancel);
  gtk_widget_class_install_action(widget_class, "tiles.export-grids", "s", activate_export);
  gtk_widget_class_install_action(widget_class, "tiles.export-plot", "s", activate_export);
  const GType children[] = {LS_TYPE_GRID_PANE,    LS_TYPE_FACTOR_PANE, LS_TYPE_PLOT_PANE,
                            LS_TYPE_PROGRAM_PANE, LS_TYPE_FUSION_PANE, LS_TYPE_FLAGS_POPOVER};
  for (gsize i = 0; i < G_N_ELEMENTS(children); i++)
    g_type_ensure(children[i]);
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("tiles/tiles-view.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsTilesView, compile_switch);
  gtk_widget_class_bind_template_child(widget_class, LsTilesView, subjects);
  gtk_widget_class_bind_template_child(widget_class, LsTilesView, machine_button);
  gtk_widget_class_bind_template_child(widget_class, LsTilesView, flags_button);
  gtk_widget_class_bind_template_child(widget_class, LsTilesView, machines_menu);
  gtk_widget_class_bind_template_child(widget_class, LsTilesView, stack);
  gtk_widget_class_bind_template_child(widget_class, LsTilesView, details);
  gtk_widget_class_bind_template_child(widget_class, LsTilesView, fusion_page);
  gtk_widget_class_bind_template_child(widget_class, LsTilesView, measure_button);
  gtk_widget_class_bind_template_child(widget_class, LsTilesView, measuring);
  gtk_widget_class_bind_template_child(widget_class, LsTilesView, progress);
  gtk_widget_class_bind_template_child(widget_class, LsTilesView, grid_pane);
  gtk_widget_class_bind_template_child(widget_class, LsTilesView, factor_pane);
  gtk_widget_class_bind_template_child(widget_class, LsTilesView, plot_pane);
  gtk_widget_class_bind_template_child(widget_class, LsTilesView, program_pane);
  gtk_widget_class_bind_template_child(widget_class, LsTilesView, fusion_pane);
  gtk_widget_class_bind_template_child(widget_class, LsTilesView, flags_popover);
  gtk_widget_class_bind_template_callback(widget_class, on_compile_switched);
  gtk_widget_class_bind_template_callback(widget_class, on_subject_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_mapping_changed);
}

static void ls_tiles_view_init(LsTilesView *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  list_machines(self);
}
