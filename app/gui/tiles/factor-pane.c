#include "app/gui/tiles/factor-pane.h"

#include "app/gui/support.h"
#include "app/gui/tiles/factor-row.h"
#include "app/gui/tiles/figure.h"

struct _LsFactorPane {
  AdwBin parent_instance;
  GtkBox *rows;
  GtkLabel *hint;
  GtkGrid *figures;
  GtkButton *keep_button;
  GtkWidget *reset_button;

  LsExplorer *explorer;
  GPtrArray *sliders; /* one for each axis of the problem, and then one for a kernel's cores */
};

G_DEFINE_FINAL_TYPE(LsFactorPane, ls_factor_pane, ADW_TYPE_BIN)

/* Until its own slider is moved, the number of cores follows the tiles. */
static void on_slider_changed(LsFactorPane *self, LsFactorRow *row) {
  guint index = 0;
  g_ptr_array_find(self->sliders, row, &index);
  LsChoice choice = *ls_explorer_get_choice(self->explorer);
  if ((int)index < ls_explorer_get_study(self->explorer)->problem->axes.len) {
    choice.tiles[index] = ls_factor_row_get_value(row);
    choice.cores = 0;
  } else {
    choice.cores = ls_factor_row_get_value(row);
  }
  ls_explorer_try(self->explorer, &choice);
}

static void on_size_changed(LsFactorPane *self, LsFactorRow *row) {
  ls_explorer_set_size(self->explorer, ls_factor_row_get_name(row), ls_factor_row_get_value(row));
}

static void add_slider(LsFactorPane *self, LsFactorRow *row) {
  ls_watch(row, "changed", on_slider_changed, self);
  g_ptr_array_add(self->sliders, row);
  gtk_box_append(self->rows, GTK_WIDGET(row));
}

/* Returns the name of the row that had the focus, or NULL. The caller frees it. */
static char *clear_rows(LsFactorPane *self) {
  GtkWidget *row = gtk_widget_get_focus_child(GTK_WIDGET(self->rows));
  char *focused = row ? g_strdup(ls_factor_row_get_name(LS_FACTOR_ROW(row))) : NULL;
  g_ptr_array_set_size(self->sliders, 0);
  for (row = gtk_widget_get_first_child(GTK_WIDGET(self->rows)); row;
       row = gtk_widget_get_next_sibling(row))
    g_signal_handlers_disconnect_by_data(row, self); /* a field commits as it loses the focus */
  ls_box_clear(self->rows);
  return focused;
}

static const char *hint_for(const LsTileStudy *study) {
  if (study->problem->axes.len > 0)
    return NULL;
  if (study->kernel)
    return "This kernel is left as it is written, so it has no tiles to choose.";
  return "No split leads to this step. Go to a step after a `split` or a `tile`, or turn on Fuse "
         "and Tile to have the tiles solved.";
}

static void on_study_changed(LsFactorPane *self) {
  const LsTileStudy *study = ls_explorer_get_study(self->explorer);
  g_autofree char *focused = clear_rows(self);
  if (!study)
    return;
  const LsTilingProblem *problem = study->problem;
  for (int i = 0; i < problem->axes.len; i++)
    add_slider(self, ls_factor_row_new(problem->axes.items[i].name, problem->axes.items[i].extent,
                                       study->current.tiles[i]));
  if (problem->kernel && problem->machine->hardware.cores > 1)
    add_slider(self, ls_factor_row_new_for_cores(problem->machine->hardware.cores));
  LS_EACH (size, problem->sizes) {
    LsFactorRow *row = ls_factor_row_new_for_size(size);
    ls_watch(row, "changed", on_size_changed, self);
    gtk_box_append(self->rows, GTK_WIDGET(row));
  }
  for (GtkWidget *row = gtk_widget_get_first_child(GTK_WIDGET(self->rows)); row && focused;
       row = gtk_widget_get_next_sibling(row))
    if (g_str_equal(ls_factor_row_get_name(LS_FACTOR_ROW(row)), focused))
      ls_factor_row_focus(LS_FACTOR_ROW(row));

  const char *hint = hint_for(study);
  gtk_widget_set_visible(GTK_WIDGET(self->hint), hint != NULL);
  ls_label_set_message(self->hint, hint ? hint : "");
  gboolean is_editable =
      ls_script_is_editable(ls_document_get_script(ls_explorer_get_document(self->explorer)));
  gtk_widget_set_visible(self->reset_button, !hint);
  gtk_widget_set_visible(GTK_WIDGET(self->keep_button), !hint && (study->kernel || is_editable));
  gtk_button_set_label(self->keep_button, study->kernel ? "Use These Tiles" : "Write to Script");
}

static void on_trial_changed(LsFactorPane *self) {
  const LsTileStudy *study = ls_explorer_get_study(self->explorer);
  if (!study)
    return;
  const LsTileTrial *trial = ls_explorer_get_trial(self->explorer);
  const LsTileTrial *baseline = ls_explorer_get_baseline(self->explorer);
  const LsChoice *choice = ls_explorer_get_choice(self->explorer);
  for (int i = 0; i < (int)self->sliders->len; i++)
    ls_factor_row_set_value(self->sliders->pdata[i], i < study->problem->axes.len ? choice->tiles[i]
                                                     : choice->cores              ? choice->cores
                                                                     : MAX(trial->choice.cores, 1));
  g_autoptr(LsArena) arena = ls_arena_new();
  for (int kind = 0; kind < LS_N_FIGURES; kind++)
    ls_figure_show(LS_FIGURE(gtk_grid_get_child_at(self->figures, kind % 2, kind / 2)),
                   ls_figure_text(arena, kind, study->problem->machine, &trial->estimate,
                                  &baseline->estimate));
  gboolean differs = !ls_tile_study_choices_match(study, &trial->choice, &baseline->choice);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "factors.reset", differs);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "factors.keep", differs && !trial->refusal);
}

static void activate_reset(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                           GVariant *parameter G_GNUC_UNUSED) {
  LsExplorer *explorer = LS_FACTOR_PANE(widget)->explorer;
  ls_explorer_try(explorer, &ls_explorer_get_study(explorer)->current);
}

static void activate_keep(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                          GVariant *parameter G_GNUC_UNUSED) {
  ls_explorer_keep_choice(LS_FACTOR_PANE(widget)->explorer, widget);
}

void ls_factor_pane_bind(LsFactorPane *self, LsExplorer *explorer) {
  self->explorer = g_object_ref(explorer);
  ls_watch(explorer, "study-changed", on_study_changed, self);
  ls_watch(explorer, "trial-changed", on_trial_changed, self);
}

static void ls_factor_pane_dispose(GObject *object) {
  LsFactorPane *self = LS_FACTOR_PANE(object);
  g_clear_pointer(&self->sliders, g_ptr_array_unref);
  g_clear_object(&self->explorer);
  G_OBJECT_CLASS(ls_factor_pane_parent_class)->dispose(object);
}

static void ls_factor_pane_class_init(LsFactorPaneClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_factor_pane_dispose;
  gtk_widget_class_install_action(widget_class, "factors.reset", NULL, activate_reset);
  gtk_widget_class_install_action(widget_class, "factors.keep", NULL, activate_keep);
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("tiles/factor-pane.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsFactorPane, rows);
  gtk_widget_class_bind_template_child(widget_class, LsFactorPane, hint);
  gtk_widget_class_bind_template_child(widget_class, LsFactorPane, figures);
  gtk_widget_class_bind_template_child(widget_class, LsFactorPane, keep_button);
  gtk_widget_class_bind_template_child(widget_class, LsFactorPane, reset_button);
}

static void ls_factor_pane_init(LsFactorPane *self) {
  self->sliders = g_ptr_array_new();
  gtk_widget_init_template(GTK_WIDGET(self));
  for (int kind = 0; kind < LS_N_FIGURES; kind++)
    gtk_grid_attach(self->figures, g_object_new(LS_TYPE_FIGURE, NULL), kind % 2, kind / 2, 1, 1);
}
