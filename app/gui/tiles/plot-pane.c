#include "app/gui/tiles/plot-pane.h"

#include "app/gui/support.h"
#include "ir/text/amounts.h"
#include "render/draw/sketch-paint.h"

/* With less than this for each of its panels, the plot has the sentences below it. */
#define MIN_PANEL_WIDTH 250

struct _LsPlotPane {
  AdwBin parent_instance;
  GtkStack *stack;
  GtkLabel *status;
  GtkWidget *canvas, *reasons;
  GtkOrientable *body;
  GtkBox *picks;

  LsExplorer *explorer;
  LsArena *frame_arena;
  LsPlot plot;
  LsBackdrop backdrop;
  const LsTileCandidate *pointed;
  guint arranger;
};

G_DEFINE_FINAL_TYPE(LsPlotPane, ls_plot_pane, ADW_TYPE_BIN)

static LsPlot make_plot(LsPlotPane *self, LsArena *arena, LsPlotOptions options) {
  const LsTileTrial *trial = ls_explorer_get_trial(self->explorer);
  LsTileCandidate tried = {trial->choice, trial->estimate.cost};
  options.tried = &tried;
  options.dark = ls_is_dark();
  return ls_plot_new(arena, ls_explorer_get_study(self->explorer),
                     ls_explorer_get_survey(self->explorer), options);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data) {
  LsPlotPane *self = data;
  if (!ls_explorer_get_survey(self->explorer))
    return;
  g_clear_pointer(&self->frame_arena, ls_arena_free);
  self->frame_arena = ls_arena_new();
  self->plot =
      make_plot(self, self->frame_arena, (LsPlotOptions){width, height, .pointed = self->pointed});
  ls_sketch_repaint(cr, self->plot.sketch, &self->backdrop,
                    gtk_widget_get_scale_factor(GTK_WIDGET(area)));
}

static void redraw(LsPlotPane *self) {
  gtk_widget_queue_draw(self->canvas);
}

static void arrange(void *data) {
  LsPlotPane *self = data;
  const LsTileSurvey *survey = ls_explorer_get_survey(self->explorer);
  int n_panels = survey && survey->measured.len > 0 ? 2 : 1, reasons_width;
  gtk_widget_get_size_request(self->reasons, &reasons_width, NULL);
  int room = gtk_widget_get_width(GTK_WIDGET(self)) - reasons_width;
  self->arranger = 0;
  gtk_orientable_set_orientation(self->body, room >= n_panels * MIN_PANEL_WIDTH
                                                 ? GTK_ORIENTATION_HORIZONTAL
                                                 : GTK_ORIENTATION_VERTICAL);
}

/* A widget may not be rearranged while it is being given its size. */
static void on_resized(LsPlotPane *self) {
  if (!self->arranger)
    self->arranger = g_idle_add_once(arrange, self);
}

static void point_at(LsPlotPane *self, const LsTileCandidate *candidate) {
  if (candidate == self->pointed)
    return;
  self->pointed = candidate;
  gtk_widget_set_cursor_from_name(self->canvas, candidate ? "pointer" : NULL);
  redraw(self);
}

static void on_motion(LsPlotPane *self, double x, double y) {
  point_at(self, ls_plot_candidate_at(&self->plot, (LsGraphPoint){x, y}));
}

static void on_leave(LsPlotPane *self) {
  point_at(self, NULL);
}

static void on_clicked(LsPlotPane *self, int n_presses G_GNUC_UNUSED, double x, double y) {
  gtk_widget_grab_focus(self->canvas);
  on_motion(self, x, y);
  if (self->pointed)
    ls_explorer_try(self->explorer, &self->pointed->choice);
}

static gboolean on_key_pressed(LsPlotPane *self, guint key, guint code G_GNUC_UNUSED,
                               GdkModifierType modifiers) {
  int dx = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
  int dy = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
  if ((!dx && !dy) || modifiers & GDK_ALT_MASK || !self->plot.sketch)
    return GDK_EVENT_PROPAGATE;
  const LsTileCandidate *next = ls_plot_neighbour(&self->plot, dx, dy);
  if (next) {
    point_at(self, next);
    ls_explorer_try(self->explorer, &next->choice);
  }
  return GDK_EVENT_STOP;
}

/* The picks */

static int pick_of(void *widget) {
  return GPOINTER_TO_INT(g_object_get_data(widget, "pick"));
}

static void draw_pick_mark(GtkDrawingArea *area, cairo_t *cr, int width, int height,
                           void *data G_GNUC_UNUSED) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsSketch *sketch = ls_sketch_new(arena, width, height, 0);
  ls_plot_add_pick_mark(sketch, pick_of(area), (LsGraphPoint){width / 2.0, height / 2.0},
                        ls_is_dark());
  ls_sketch_paint(cr, sketch);
}

static void on_pick_clicked(LsPlotPane *self, GtkWidget *button) {
  const LsTileSurvey *survey = ls_explorer_get_survey(self->explorer);
  ls_explorer_try(self->explorer, &survey->picks[pick_of(button)]->pick.choice);
}

static const char *sentence_of(LsPlotPane *self, LsArena *arena, int pick,
                               const LsTilingSolution *solution) {
  LsFlags flags = ls_explorer_get_flags(self->explorer);
  if (pick == LS_PICK_MEASURED || !ls_flags_get(&flags, LS_FLAG_PROFILING))
    return solution->explanation;
  return ls_format(arena, "%s Solving took %s.", solution->explanation,
                   ls_seconds_text(arena, solution->solver_seconds));
}

static GtkWidget *new_pick_row(LsPlotPane *self, int pick, const LsTilingSolution *solution) {
  g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(LS_RESOURCE("tiles/pick-row.ui"));
  GObject *button = gtk_builder_get_object(builder, "button");
  GObject *mark = gtk_builder_get_object(builder, "mark");
  g_object_set_data(button, "pick", GINT_TO_POINTER(pick));
  g_object_set_data(mark, "pick", GINT_TO_POINTER(pick));
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(mark), draw_pick_mark, NULL, NULL);
  ls_watch(button, "clicked", on_pick_clicked, self);

  g_autoptr(LsArena) arena = ls_arena_new();
  /* Each sentence opens with the name of its algorithm. */
  GtkLabel *reason = GTK_LABEL(gtk_builder_get_object(builder, "reason"));
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
  PangoAttribute *bold = pango_attr_weight_new(PANGO_WEIGHT_BOLD);
  bold->end_index = strcspn(solution->explanation, " ");
  pango_attr_list_insert(attributes, bold);
  gtk_label_set_text(reason, sentence_of(self, arena, pick, solution));
  gtk_label_set_attributes(reason, attributes);
  return GTK_WIDGET(g_object_ref(button));
}

static void on_survey_changed(LsPlotPane *self) {
  const LsTileStudy *study = ls_explorer_get_study(self->explorer);
  const LsTileSurvey *survey = ls_explorer_get_survey(self->explorer);
  self->plot = (LsPlot){0};
  self->pointed = NULL;
  gtk_stack_set_visible_child_name(self->stack, survey ? "plot" : "status");
  gtk_label_set_text(self->status, study && study->problem->axes.len > 0
                                       ? "Working out the cost of each candidate…"
                                       : "Every choice of tiles is plotted here, once there is a "
                                         "factor to choose.");
  ls_box_clear(self->picks);
  for (int i = 0; survey && i < LS_N_PICKS; i++) {
    int pick = (i + LS_PICK_MEASURED) % LS_N_PICKS; /* a measured one first */
    g_autoptr(GtkWidget) added =
        survey->picks[pick] ? new_pick_row(self, pick, survey->picks[pick]) : NULL;
    if (added)
      gtk_box_append(self->picks, added);
  }
  on_resized(self);
  redraw(self);
}

const LsPlot *ls_plot_pane_get_plot(LsPlotPane *self) {
  return &self->plot;
}

LsSketch *ls_plot_pane_sketch_for_export(LsPlotPane *self, LsArena *arena) {
  return make_plot(self, arena, (LsPlotOptions){.explains = TRUE}).sketch;
}

void ls_plot_pane_bind(LsPlotPane *self, LsExplorer *explorer) {
  self->explorer = g_object_ref(explorer);
  ls_watch(explorer, "survey-changed", on_survey_changed, self);
  ls_watch(explorer, "trial-changed", redraw, self);
}

static void ls_plot_pane_dispose(GObject *object) {
  LsPlotPane *self = LS_PLOT_PANE(object);
  self->plot = (LsPlot){0};
  self->pointed = NULL;
  g_clear_handle_id(&self->arranger, g_source_remove);
  ls_backdrop_clear(&self->backdrop);
  g_clear_pointer(&self->frame_arena, ls_arena_free);
  g_clear_object(&self->explorer);
  G_OBJECT_CLASS(ls_plot_pane_parent_class)->dispose(object);
}

static void ls_plot_pane_class_init(LsPlotPaneClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_plot_pane_dispose;
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("tiles/plot-pane.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsPlotPane, stack);
  gtk_widget_class_bind_template_child(widget_class, LsPlotPane, status);
  gtk_widget_class_bind_template_child(widget_class, LsPlotPane, canvas);
  gtk_widget_class_bind_template_child(widget_class, LsPlotPane, picks);
  gtk_widget_class_bind_template_child(widget_class, LsPlotPane, reasons);
  gtk_widget_class_bind_template_child(widget_class, LsPlotPane, body);
  gtk_widget_class_bind_template_callback(widget_class, on_resized);
  gtk_widget_class_bind_template_callback(widget_class, on_motion);
  gtk_widget_class_bind_template_callback(widget_class, on_leave);
  gtk_widget_class_bind_template_callback(widget_class, on_clicked);
  gtk_widget_class_bind_template_callback(widget_class, on_key_pressed);
}

static void ls_plot_pane_init(LsPlotPane *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->canvas), draw, self, NULL);
  ls_watch(adw_style_manager_get_default(), "notify::dark", on_survey_changed, self);
}
