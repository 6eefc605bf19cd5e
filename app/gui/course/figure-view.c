#include "app/gui/course/figure-view.h"

#include "app/course/figure.h"
#include "app/gui/job.h"
#include "app/gui/support.h"
#include "render/draw/draw.h"
#include "render/draw/sketch-paint.h"
#include "render/graph/helper.h"
#include "render/tiles/grids.h"

#include <math.h>

#define GRAPH_MARGIN 12.0
#define COMFORTABLE_GRAPH_HEIGHT 300.0
#define SMALLEST_COMFORTABLE_SCALE 0.78

enum {
  GRIDS_HEIGHT = 250,
  ROUND_MS = 24000, /* for all the stops, within the limits below */
  QUICKEST_FRAME_MS = 90,
  SLOWEST_FRAME_MS = 350,
};

typedef struct {
  const LsLesson *lesson;
  const LsFigure *figure;
  const char *script;
  LsDrawing drawing;
  const LsGraphLayout *layout;
} Work;

struct _LsFigureView {
  AdwBin parent_instance;
  GtkDrawingArea *area;
  GtkLabel *obstacle, *caption;
  GtkWidget *controls;
  GtkToggleButton *play;
  GtkAdjustment *stop;

  LsDocument *document;
  LsCourse *course;
  Work request;
  LsJob job;
  const Work *shown; /* NULL at first */
  guint timer;
};

G_DEFINE_FINAL_TYPE(LsFigureView, ls_figure_view, ADW_TYPE_BIN)

static const LsTour *tour_of(LsFigureView *self) {
  return self->shown ? self->shown->drawing.tour : NULL;
}

/* A tall graph shrinks a little, and a wide one as much as it must. */
static double scale_of(const LsGraphLayout *layout, int width) {
  double by_height = fmax(COMFORTABLE_GRAPH_HEIGHT / layout->height, SMALLEST_COMFORTABLE_SCALE);
  return fmin(fmin(by_height, 1), fmax(width - 2 * GRAPH_MARGIN, 1) / layout->width);
}

static const LsGrids *lay_out_grids(LsFigureView *self, LsArena *arena, gint64 stop, int width) {
  LsGridsOptions options = {width, GRIDS_HEIGHT, self->request.figure->buffers, .is_whole = TRUE};
  return ls_grids_new(arena, tour_of(self), stop, &options);
}

static void draw(GtkDrawingArea *area G_GNUC_UNUSED, cairo_t *cr, int width,
                 int height G_GNUC_UNUSED, void *data) {
  LsFigureView *self = data;
  const LsGraphLayout *layout = self->shown ? self->shown->layout : NULL;
  if (layout) {
    double scale = scale_of(layout, width);
    cairo_translate(cr, (width - layout->width * scale) / 2, GRAPH_MARGIN);
    cairo_scale(cr, scale, scale);
    ls_graph_draw(cr, self->shown->drawing.picture, layout, ls_palette(ls_is_dark()));
  } else if (tour_of(self)) {
    g_autoptr(LsArena) arena = ls_arena_new();
    const LsGrids *grids = lay_out_grids(self, arena, gtk_adjustment_get_value(self->stop), width);
    ls_sketch_paint(cr, ls_grids_sketch(arena, grids, &(LsGridsStyle){.dark = ls_is_dark()}));
  }
}

static int height_for(LsFigureView *self, int width) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsGraphLayout *layout = self->shown ? self->shown->layout : NULL;
  if (layout)
    return ceil(layout->height * scale_of(layout, width) + 2 * GRAPH_MARGIN);
  return tour_of(self) ? ceil(lay_out_grids(self, arena, 0, width)->height) : 0;
}

static void fit_height(void *data) {
  g_autoptr(LsFigureView) self = data;
  int width = self->area ? gtk_widget_get_width(GTK_WIDGET(self)) : 0;
  if (width > 0)
    gtk_drawing_area_set_content_height(self->area, height_for(self, width));
}

/* A widget may not ask for a new size while it is being given one. */
static void on_resize(LsFigureView *self) {
  g_idle_add_once(fit_height, g_object_ref(self));
}

static void redraw(LsFigureView *self) {
  gtk_widget_queue_draw(GTK_WIDGET(self->area));
}

static gboolean advance(void *data) {
  LsFigureView *self = data;
  double next = floor(gtk_adjustment_get_value(self->stop)) + 1;
  gtk_adjustment_set_value(self->stop, next < tour_of(self)->n_stops ? next : 0);
  return G_SOURCE_CONTINUE;
}

static void update_timer(LsFigureView *self) {
  gboolean is_playing = gtk_toggle_button_get_active(self->play);
  gtk_button_set_icon_name(GTK_BUTTON(self->play), is_playing ? "media-playback-pause-symbolic"
                                                              : "media-playback-start-symbolic");
  g_clear_handle_id(&self->timer, g_source_remove);
  if (is_playing && tour_of(self) && gtk_widget_get_mapped(GTK_WIDGET(self)))
    self->timer =
        g_timeout_add(CLAMP(ROUND_MS / tour_of(self)->n_stops, QUICKEST_FRAME_MS, SLOWEST_FRAME_MS),
                      advance, self);
}

static gboolean on_scrubbed(LsFigureView *self) {
  gtk_toggle_button_set_active(self->play, FALSE);
  return GDK_EVENT_PROPAGATE;
}

static void work(LsArena *arena, void *data, GCancellable *cancellable) {
  Work *job = data;
  const LsTimeline *timeline = ls_lesson_load(arena, job->lesson, job->script, cancellable);
  job->drawing = ls_figure_draw(arena, job->figure, timeline);
  g_autoptr(GError) error = NULL;
  if (job->drawing.picture)
    job->layout = ls_graph_lay_out(arena, job->drawing.picture,
                                   &(LsGraphOptions){.cancellable = cancellable}, &error);
  if (error)
    job->drawing = (LsDrawing){ls_strdup(arena, error->message)};
}

static void on_drawn(void *owner, void *data) {
  LsFigureView *self = owner;
  self->shown = data;
  LsDrawing drawing = self->shown->drawing;
  if (drawing.obstacle)
    ls_label_set_message(self->obstacle, drawing.obstacle);
  gtk_widget_set_visible(GTK_WIDGET(self->obstacle), drawing.obstacle != NULL);
  gtk_widget_set_visible(self->controls, drawing.tour != NULL);
  if (drawing.tour) {
    /* A still at the very start would show nothing of the order. */
    gint64 last = drawing.tour->n_stops - 1;
    gint64 first = gtk_toggle_button_get_active(self->play) ? 0 : last * 2 / 5;
    gtk_adjustment_configure(self->stop, first, 0, last, 1, 8, 0);
  }
  update_timer(self);
  fit_height(g_object_ref(self));
  redraw(self);
}

/* The learner's is the one on view, which is the last that could be read. */
static const char *choose_script(LsFigureView *self) {
  const LsLesson *lesson = self->request.lesson;
  LsSubject subject = self->request.figure->subject;
  if (subject != LS_SUBJECT_YOURS)
    return subject == LS_SUBJECT_START ? lesson->start.text : lesson->solution.text;
  const LsTimeline *timeline = ls_document_get_timeline(self->document);
  return timeline && timeline->source ? timeline->source->text : "";
}

static void start_drawing(LsFigureView *self) {
  static const LsJobKind kind = {work, on_drawn, 0};
  LsArena *arena = ls_arena_new();
  ls_arena_adopt(arena, ls_course_ref(self->course), (GDestroyNotify)ls_course_unref);
  Work *job = ls_arena_copy(arena, &self->request, sizeof *job);
  job->script = ls_strdup(arena, choose_script(self));
  ls_job_start(&self->job, &kind, self, arena, job);
}

GtkWidget *ls_figure_view_new(LsStudy *study, const LsFigure *figure) {
  LsFigureView *self = g_object_new(LS_TYPE_FIGURE_VIEW, NULL);
  self->document = ls_study_get_document(study);
  self->course = ls_course_ref(ls_study_get_course(study));
  self->request = (Work){ls_study_get_lesson(study), figure};
  ls_label_set_message(self->caption, figure->caption);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->area), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 figure->caption, -1);
  if (figure->subject == LS_SUBJECT_YOURS)
    ls_watch(self->document, "timeline-changed", start_drawing, self);
  start_drawing(self);
  return GTK_WIDGET(self);
}

static void ls_figure_view_dispose(GObject *object) {
  LsFigureView *self = LS_FIGURE_VIEW(object);
  g_clear_handle_id(&self->timer, g_source_remove);
  self->shown = NULL;
  ls_job_clear(&self->job);
  g_clear_pointer(&self->course, ls_course_unref);
  G_OBJECT_CLASS(ls_figure_view_parent_class)->dispose(object);
  self->area = NULL;
}

static void ls_figure_view_class_init(LsFigureViewClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_figure_view_dispose;
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("course/figure-view.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsFigureView, area);
  gtk_widget_class_bind_template_child(widget_class, LsFigureView, obstacle);
  gtk_widget_class_bind_template_child(widget_class, LsFigureView, caption);
  gtk_widget_class_bind_template_child(widget_class, LsFigureView, controls);
  gtk_widget_class_bind_template_child(widget_class, LsFigureView, play);
  gtk_widget_class_bind_template_child(widget_class, LsFigureView, stop);
  gtk_widget_class_bind_template_callback(widget_class, on_resize);
  gtk_widget_class_bind_template_callback(widget_class, on_scrubbed);
  gtk_widget_class_bind_template_callback(widget_class, redraw);
  gtk_widget_class_bind_template_callback(widget_class, update_timer);
}

static void ls_figure_view_init(LsFigureView *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_drawing_area_set_draw_func(self->area, draw, self, NULL);
  ls_watch(adw_style_manager_get_default(), "notify::dark", redraw, self);
  gboolean may_animate;
  g_object_get(gtk_settings_get_default(), "gtk-enable-animations", &may_animate, NULL);
  gtk_toggle_button_set_active(self->play, may_animate);
}
