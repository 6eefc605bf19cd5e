#include "app/gui/tiles/grid-pane.h"

#include "app/gui/support.h"
#include "render/draw/sketch-paint.h"

#include <math.h>

/* A tour plays in about this long, as far as the limits on one stop allow. */
enum {
  PLAY_MS = 10000,
  MIN_STOP_MS = 40,
  MAX_STOP_MS = 450,
};

struct _LsGridPane {
  AdwBin parent_instance;
  GtkStack *stack;
  AdwStatusPage *status;
  GtkWidget *canvas, *scroller, *controls;
  GtkButton *play_button;
  GtkToggleButton *whole_button, *temporaries_button;
  GtkRange *scrubber;
  GtkDropDown *levels;

  LsExplorer *explorer;
  LsArena *tour_arena, *frame_arena;
  const LsTour *tour; /* NULL if there is nothing to draw */
  LsTourLoops level_loops;
  LsIds selected;
  const LsGrids *grids;
  const LsSketch *sketch;

  double progress; /* the share of the tour that the user has gone; negative before they move */
  LsGraphPoint pointer;
  int pointed_buffer; /* -1 for none */
  gint64 pointed_element[LS_TOUR_MAX_RANK];
  guint player, resizer;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE(LsGridPane, ls_grid_pane, ADW_TYPE_BIN)

/* Drawing */

static LsGridCell pointed_cell(LsGridPane *self) {
  LsGridCell cell = {0};
  for (int i = 0; self->grids && i < self->grids->grids.len; i++)
    if (self->grids->grids.items[i].buffer == self->pointed_buffer)
      cell.grid = &self->grids->grids.items[i];
  memcpy(cell.element, self->pointed_element, sizeof cell.element);
  return cell;
}

static int height_to_ask_for(LsGridPane *self) {
  gboolean overflows =
      self->grids && self->grids->height > gtk_widget_get_height(self->scroller) + 1;
  return overflows ? (int)ceil(self->grids->height) : 0;
}

static void ask_for_height(void *data) {
  LsGridPane *self = data;
  self->resizer = 0;
  gtk_drawing_area_set_content_height(GTK_DRAWING_AREA(self->canvas), height_to_ask_for(self));
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height G_GNUC_UNUSED,
                 void *data) {
  LsGridPane *self = data;
  if (!self->tour)
    return;
  g_clear_pointer(&self->frame_arena, ls_arena_free);
  self->frame_arena = ls_arena_new();
  LsGridsOptions options = {.width = width,
                            .height = gtk_widget_get_height(self->scroller),
                            .hides_temporaries =
                                self->tour->buffers.len > LS_GRIDS_FEW &&
                                !gtk_toggle_button_get_active(self->temporaries_button),
                            .is_whole = gtk_toggle_button_get_active(self->whole_button)};
  self->grids = ls_grids_new(self->frame_arena, self->tour,
                             (gint64)gtk_range_get_value(self->scrubber), &options);
  LsGridsStyle style = {ls_is_dark(), self->selected, pointed_cell(self)};
  style.hint = style.pointed.grid ? "Click to go to its tile"
                                  : "Point at an element to see what it is computed from";
  self->sketch = ls_grids_sketch(self->frame_arena, self->grids, &style);
  ls_sketch_paint(cr, self->sketch);
  gtk_accessible_update_property(GTK_ACCESSIBLE(area), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 self->sketch->title, -1);
  /* A widget may not change its size while it is being drawn. */
  if (!self->resizer && height_to_ask_for(self) != gtk_drawing_area_get_content_height(area))
    self->resizer = g_idle_add_once(ask_for_height, self);
}

static void redraw(LsGridPane *self) {
  gtk_widget_queue_draw(self->canvas);
}

/* Playing */

static void show_playing(LsGridPane *self) {
  const char *label = self->player ? "Pause" : "Play";
  gtk_button_set_icon_name(self->play_button, self->player ? "media-playback-pause-symbolic"
                                                           : "media-playback-start-symbolic");
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->play_button), label);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->play_button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 label, -1);
}

static void pause_playing(LsGridPane *self) {
  g_clear_handle_id(&self->player, g_source_remove);
  show_playing(self);
}

static gboolean is_at_end(LsGridPane *self) {
  return gtk_range_get_value(self->scrubber) >= (double)(self->tour->n_stops - 1);
}

static gboolean advance(void *data) {
  LsGridPane *self = data;
  gtk_range_set_value(self->scrubber, gtk_range_get_value(self->scrubber) + 1);
  if (is_at_end(self))
    pause_playing(self);
  return G_SOURCE_CONTINUE;
}

static void toggle_playing(LsGridPane *self) {
  if (self->player || !self->tour) {
    pause_playing(self);
    return;
  }
  if (is_at_end(self))
    gtk_range_set_value(self->scrubber, 0);
  self->pointed_buffer = -1;
  self->player =
      g_timeout_add(CLAMP(PLAY_MS / self->tour->n_stops, MIN_STOP_MS, MAX_STOP_MS), advance, self);
  show_playing(self);
}

static void on_scrubbed(LsGridPane *self) {
  if (!self->updating && self->tour)
    self->progress = (gtk_range_get_value(self->scrubber) + 0.5) / (double)self->tour->n_stops;
  redraw(self);
}

/* The tour */

static void show_levels(LsGridPane *self) {
  LsTourStop opening = ls_tour_stop(self->tour, self->tour->opening);
  const LsTourStatement *statement = ls_tour_main_statement(self->tour, &opening);
  LsStrings names = {0};
  self->level_loops = statement->loops;
  LS_EACH (loop, statement->loops)
    ls_list_push(self->tour_arena, &names, ls_stmt_name(loop->stmt));
  ls_drop_down_show(self->levels, names, MAX(statement->n_stepped - 1, 0));
  gtk_widget_set_visible(gtk_widget_get_parent(GTK_WIDGET(self->levels)), names.len > 1);
}

static void on_level_chosen(LsGridPane *self) {
  guint position = gtk_drop_down_get_selected(self->levels);
  if (!self->updating && position < (guint)self->level_loops.len)
    ls_explorer_select(self->explorer, self->level_loops.items[position]->stmt->id);
}

static const LsTour *plan_tour(LsGridPane *self, const LsTileStudy *study,
                               const LsTileTrial *trial) {
  LsTourOptions options = ls_tile_study_tour_options(study, trial);
  self->selected = ls_explorer_get_selected(self->explorer, self->tour_arena);
  options.level = self->selected.len > 0 ? self->selected.items[0] : 0;
  const LsTour *tour = ls_tour_new(self->tour_arena, trial->program.func, &options);
  return tour->n_stops > 0 ? tour : NULL;
}

static gboolean has_long_axis(const LsTour *tour) {
  LS_EACH (buffer, tour->buffers)
    LS_EACH (extent, buffer.shape)
      if (extent > LS_GRIDS_SHORT_AXIS)
        return TRUE;
  return FALSE;
}

static void refresh(LsGridPane *self) {
  const LsTileStudy *study = ls_explorer_get_study(self->explorer);
  const LsTileTrial *trial = ls_explorer_get_trial(self->explorer);
  g_clear_pointer(&self->tour_arena, ls_arena_free);
  self->tour_arena = ls_arena_new();
  self->grids = NULL;
  self->sketch = NULL;
  self->pointed_buffer = -1;
  self->tour = study && !trial->refusal ? plan_tour(self, study, trial) : NULL;
  gtk_widget_set_sensitive(self->controls, self->tour != NULL);
  gtk_stack_set_visible_child(self->stack, self->tour ? self->scroller : GTK_WIDGET(self->status));
  if (!self->tour) {
    pause_playing(self);
    if (study && trial->refusal)
      ls_status_page_explain(self->status, "These Factors Are Refused", trial->refusal);
    else
      ls_status_page_explain(self->status, "No Buffers", "This function reads and writes nothing.");
    return;
  }
  gtk_widget_set_visible(GTK_WIDGET(self->temporaries_button),
                         self->tour->buffers.len > LS_GRIDS_FEW);
  gtk_widget_set_visible(GTK_WIDGET(self->whole_button), has_long_axis(self->tour));
  double n_stops = (double)self->tour->n_stops;
  double stop = self->progress < 0 ? (double)self->tour->opening : floor(self->progress * n_stops);
  self->updating = TRUE;
  gtk_adjustment_configure(gtk_range_get_adjustment(self->scrubber), stop, 0, n_stops - 1, 1,
                           ceil(n_stops / 10), 0);
  show_levels(self);
  self->updating = FALSE;
  redraw(self);
}

static void on_study_changed(LsGridPane *self) {
  self->progress = -1;
}

/* Pointing */

static void point_at(LsGridPane *self, LsGridCell cell) {
  int buffer = cell.grid && !self->player ? cell.grid->buffer : -1;
  if (buffer == self->pointed_buffer &&
      (buffer < 0 || memcmp(cell.element, self->pointed_element, sizeof cell.element) == 0))
    return;
  self->pointed_buffer = buffer;
  memcpy(self->pointed_element, cell.element, sizeof cell.element);
  redraw(self);
}

static LsGridCell cell_at(LsGridPane *self, double x, double y) {
  return self->grids ? ls_grids_cell_at(self->grids, (LsGraphPoint){x, y}) : (LsGridCell){0};
}

static void on_motion(LsGridPane *self, double x, double y) {
  if (x != self->pointer.x || y != self->pointer.y) /* GTK also reports a pointer that stays put */
    point_at(self, cell_at(self, x, y));
  self->pointer = (LsGraphPoint){x, y};
}

static void on_leave(LsGridPane *self) {
  point_at(self, (LsGridCell){0});
}

static void go_to_tile(LsGridPane *self, LsGridCell cell) {
  gint64 stop = ls_grid_cell_stop(cell);
  if (stop >= 0)
    gtk_range_set_value(self->scrubber, (double)stop);
  on_leave(self);
}

static void select_buffer(LsGridPane *self, const LsGrid *grid) {
  ls_explorer_select(self->explorer, grid ? self->tour->buffers.items[grid->buffer].buffer->id : 0);
}

/* A cell leads to its tile, and the words around a grid select its buffer. */
static void on_clicked(LsGridPane *self, int n_presses G_GNUC_UNUSED, double x, double y) {
  LsGridCell cell = cell_at(self, x, y);
  gtk_widget_grab_focus(self->canvas);
  if (cell.grid)
    go_to_tile(self, cell);
  else if (self->grids)
    select_buffer(self, ls_grids_grid_at(self->grids, (LsGraphPoint){x, y}));
}

static LsGridCell first_cell_of(const LsGrid *grid) {
  LsGridCell cell = {grid};
  memcpy(cell.element, grid->slice, sizeof cell.element);
  return cell;
}

static gboolean on_key_pressed(LsGridPane *self, guint key, guint code G_GNUC_UNUSED,
                               GdkModifierType modifiers) {
  if (!self->grids || self->grids->grids.len == 0 || modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK))
    return GDK_EVENT_PROPAGATE;
  LsGridCell cell = pointed_cell(self);
  const LsGrid *grids = self->grids->grids.items;
  int count = self->grids->grids.len;
  int dx = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
  int dy = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
  int turn = (key == GDK_KEY_Page_Down) - (key == GDK_KEY_Page_Up);
  if ((dx || dy || turn) && !cell.grid)
    point_at(self, first_cell_of(&grids[count - 1]));
  else if (dx || dy)
    point_at(self, ls_grid_cell_moved(cell, dx, dy));
  else if (turn)
    point_at(self, first_cell_of(&grids[(cell.grid - grids + turn + count) % count]));
  else if (key == GDK_KEY_Return && cell.grid && modifiers & GDK_SHIFT_MASK)
    select_buffer(self, cell.grid);
  else if (key == GDK_KEY_Return && cell.grid)
    go_to_tile(self, cell);
  else if (key == GDK_KEY_Escape && cell.grid)
    on_leave(self);
  else if (key == GDK_KEY_space)
    toggle_playing(self);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

const LsGrids *ls_grid_pane_get_grids(LsGridPane *self) {
  return self->grids;
}

const LsSketch *ls_grid_pane_get_sketch(LsGridPane *self) {
  return self->sketch;
}

void ls_grid_pane_bind(LsGridPane *self, LsExplorer *explorer) {
  self->explorer = g_object_ref(explorer);
  ls_watch(explorer, "study-changed", on_study_changed, self);
  ls_watch(explorer, "trial-changed", refresh, self);
  ls_watch(ls_explorer_get_document(explorer), "selection-changed", refresh, self);
}

static void ls_grid_pane_dispose(GObject *object) {
  LsGridPane *self = LS_GRID_PANE(object);
  g_clear_handle_id(&self->player, g_source_remove);
  g_clear_handle_id(&self->resizer, g_source_remove);
  self->tour = NULL;
  self->grids = NULL;
  g_clear_pointer(&self->frame_arena, ls_arena_free);
  g_clear_pointer(&self->tour_arena, ls_arena_free);
  g_clear_object(&self->explorer);
  G_OBJECT_CLASS(ls_grid_pane_parent_class)->dispose(object);
}

static void ls_grid_pane_class_init(LsGridPaneClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_grid_pane_dispose;
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("tiles/grid-pane.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsGridPane, stack);
  gtk_widget_class_bind_template_child(widget_class, LsGridPane, status);
  gtk_widget_class_bind_template_child(widget_class, LsGridPane, canvas);
  gtk_widget_class_bind_template_child(widget_class, LsGridPane, scroller);
  gtk_widget_class_bind_template_child(widget_class, LsGridPane, controls);
  gtk_widget_class_bind_template_child(widget_class, LsGridPane, play_button);
  gtk_widget_class_bind_template_child(widget_class, LsGridPane, whole_button);
  gtk_widget_class_bind_template_child(widget_class, LsGridPane, temporaries_button);
  gtk_widget_class_bind_template_child(widget_class, LsGridPane, scrubber);
  gtk_widget_class_bind_template_child(widget_class, LsGridPane, levels);
  gtk_widget_class_bind_template_callback(widget_class, redraw);
  gtk_widget_class_bind_template_callback(widget_class, toggle_playing);
  gtk_widget_class_bind_template_callback(widget_class, pause_playing);
  gtk_widget_class_bind_template_callback(widget_class, on_scrubbed);
  gtk_widget_class_bind_template_callback(widget_class, on_level_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_motion);
  gtk_widget_class_bind_template_callback(widget_class, on_leave);
  gtk_widget_class_bind_template_callback(widget_class, on_clicked);
  gtk_widget_class_bind_template_callback(widget_class, on_key_pressed);
}

static void ls_grid_pane_init(LsGridPane *self) {
  self->progress = self->pointed_buffer = -1;
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->canvas), draw, self, NULL);
  show_playing(self);
  ls_watch(adw_style_manager_get_default(), "notify::dark", redraw, self);
  ls_watch(gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(self->scroller)),
           "notify::page-size", redraw, self);
}
