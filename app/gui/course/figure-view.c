#include "app/gui/course/figure-view.h"

#include "app/course/figure.h"
#include "app/gui/job.h"
#include "app/gui/support.h"
#include "render/draw/draw.h"
#include "render/draw/sketch-paint.h"
#include "render/graph/helper.h"

#include <math.h>

#define GRAPH_MARGIN 12.0
#define COMFORTABLE_GRAPH_HEIGHT 300.0
#define COMFORTABLE_SCALE 0.8
#define SMALLEST_SCALE 0.68

enum {
  SCROLLBAR_HEIGHT = 20,
  ROUND_MS = 24000, /* for all the frames, within the limits below */
  QUICKEST_FRAME_MS = 140,
  SLOWEST_FRAME_MS = 700,
};

typedef struct {
  const LsLesson *lesson;
  const LsFigure *figure;
  const char *script;
  LsFigureDrawing drawing;
  const LsGraphLayout *layout;
} Work;

struct _LsFigureView {
  AdwBin parent_instance;
  GtkScrolledWindow *scroller;
  GtkDrawingArea *area;
  GtkLabel *obstacle, *caption;
  GtkWidget *controls, *scale;
  GtkToggleButton *play;
  GtkAdjustment *frame;

  LsDocument *document;
  LsCourse *course;
  Work request;
  LsJob job;
  const Work *shown; /* NULL at first */
  guint timer;
};

G_DEFINE_FINAL_TYPE(LsFigureView, ls_figure_view, ADW_TYPE_BIN)

static gint64 count_frames(LsFigureView *self) {
  return self->shown ? ls_drawing_count_frames(&self->shown->drawing) : 0;
}

static const LsGraphLayout *layout_of(LsFigureView *self) {
  return self->shown ? self->shown->layout : NULL;
}

/* A graph shrinks only as far as it stays legible. If it is still too wide, it scrolls. */
static double scale_of(LsFigureView *self) {
  const LsGraphLayout *layout = layout_of(self);
  double room = gtk_widget_get_width(GTK_WIDGET(self->scroller)) - 2 * GRAPH_MARGIN;
  double scale = fmin(COMFORTABLE_GRAPH_HEIGHT / layout->height, room / layout->width);
  return fmin(fmax(scale, fmin(COMFORTABLE_SCALE, fmax(room / layout->width, SMALLEST_SCALE))), 1);
}

static LsSketch *sketch_frame(LsFigureView *self, LsArena *arena) {
  return ls_drawing_sketch(arena, &self->shown->drawing, self->request.figure,
                           gtk_adjustment_get_value(self->frame),
                           gtk_widget_get_width(GTK_WIDGET(self->scroller)), ls_is_dark());
}

static void draw(GtkDrawingArea *area G_GNUC_UNUSED, cairo_t *cr, int width,
                 int height G_GNUC_UNUSED, void *data) {
  LsFigureView *self = data;
  const LsGraphLayout *layout = layout_of(self);
  if (layout) {
    double scale = scale_of(self);
    cairo_translate(cr, (width - layout->width * scale) / 2, GRAPH_MARGIN);
    cairo_scale(cr, scale, scale);
    ls_graph_draw(cr, self->shown->drawing.picture, layout, ls_palette(ls_is_dark()));
  } else if (count_frames(self) > 0) {
    g_autoptr(LsArena) arena = ls_arena_new();
    ls_sketch_paint(cr, sketch_frame(self, arena));
  }
}

/* Takes over a reference to the view. */
static void fit_size(void *data) {
  g_autoptr(LsFigureView) self = data;
  g_autoptr(LsArena) arena = ls_arena_new();
  if (!self->shown || gtk_widget_get_width(GTK_WIDGET(self->scroller)) == 0)
    return;
  const LsGraphLayout *layout = layout_of(self);
  double width = 0, height = count_frames(self) > 0 ? sketch_frame(self, arena)->height : 0;
  if (layout) {
    width = layout->width * scale_of(self) + 2 * GRAPH_MARGIN;
    height = layout->height * scale_of(self) + 2 * GRAPH_MARGIN;
    /* The scrolled window takes the room for its bar from the picture. */
    if (floor(width) > gtk_widget_get_width(GTK_WIDGET(self->scroller)))
      height += SCROLLBAR_HEIGHT;
  }
  gtk_drawing_area_set_content_width(self->area, floor(width));
  gtk_drawing_area_set_content_height(self->area, ceil(height));
}

/* A widget may not ask for a new size while it is being given one. */
static void on_resize(LsFigureView *self) {
  g_idle_add_once(fit_size, g_object_ref(self));
}

static void redraw(LsFigureView *self) {
  gtk_widget_queue_draw(GTK_WIDGET(self->area));
}

static gboolean advance(void *data) {
  LsFigureView *self = data;
  double next = floor(gtk_adjustment_get_value(self->frame)) + 1;
  gtk_adjustment_set_value(self->frame, next < count_frames(self) ? next : 0);
  return G_SOURCE_CONTINUE;
}

static void update_timer(LsFigureView *self) {
  gboolean is_playing = gtk_toggle_button_get_active(self->play);
  gtk_button_set_icon_name(GTK_BUTTON(self->play), is_playing ? "media-playback-pause-symbolic"
                                                              : "media-playback-start-symbolic");
  g_clear_handle_id(&self->timer, g_source_remove);
  if (is_playing && count_frames(self) > 0 && gtk_widget_get_mapped(GTK_WIDGET(self)))
    self->timer = g_timeout_add(
        CLAMP(ROUND_MS / count_frames(self), QUICKEST_FRAME_MS, SLOWEST_FRAME_MS), advance, self);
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
    job->drawing = (LsFigureDrawing){ls_strdup(arena, error->message)};
}

static void on_drawn(void *owner, void *data) {
  LsFigureView *self = owner;
  self->shown = data;
  LsFigureDrawing drawing = self->shown->drawing;
  if (drawing.obstacle)
    ls_label_set_message(self->obstacle, drawing.obstacle);
  gtk_widget_set_visible(GTK_WIDGET(self->obstacle), drawing.obstacle != NULL);
  gtk_widget_set_visible(self->controls, count_frames(self) > 1);
  if (count_frames(self) > 0) {
    /* A still at the very start would show nothing of the order. */
    gint64 last = count_frames(self) - 1;
    gint64 first = gtk_toggle_button_get_active(self->play) ? 0 : last * 2 / 5;
    gtk_adjustment_configure(self->frame, first, 0, last, 1, 8, 0);
  }
  update_timer(self);
  fit_size(g_object_ref(self));
  redraw(self);
}

/* The learner's is the one on view, which is the last that could be read. */
static const char *choose_script(LsFigureView *self) {
  const LsLesson *lesson = self->request.lesson;
  LsLessonSubject subject = self->request.figure->subject;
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

GtkWidget *ls_figure_view_new(LsTutor *tutor, const LsFigure *figure) {
  LsFigureView *self = g_object_new(LS_TYPE_FIGURE_VIEW, NULL);
  self->document = ls_tutor_get_document(tutor);
  self->course = ls_course_ref(ls_tutor_get_course(tutor));
  self->request = (Work){ls_tutor_get_lesson(tutor), figure};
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
}

static void ls_figure_view_class_init(LsFigureViewClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_figure_view_dispose;
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("course/figure-view.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsFigureView, area);
  gtk_widget_class_bind_template_child(widget_class, LsFigureView, scroller);
  gtk_widget_class_bind_template_child(widget_class, LsFigureView, obstacle);
  gtk_widget_class_bind_template_child(widget_class, LsFigureView, caption);
  gtk_widget_class_bind_template_child(widget_class, LsFigureView, controls);
  gtk_widget_class_bind_template_child(widget_class, LsFigureView, scale);
  gtk_widget_class_bind_template_child(widget_class, LsFigureView, play);
  gtk_widget_class_bind_template_child(widget_class, LsFigureView, frame);
  gtk_widget_class_bind_template_callback(widget_class, on_scrubbed);
  gtk_widget_class_bind_template_callback(widget_class, redraw);
  gtk_widget_class_bind_template_callback(widget_class, update_timer);
}

/* The wheel is for the page, even while the slider passes under the pointer. */
static void ignore_wheel(GtkWidget *widget) {
  g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(widget);
  for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
    g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
    if (GTK_IS_EVENT_CONTROLLER_SCROLL(controller))
      gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(controller), GTK_PHASE_NONE);
  }
}

static void ls_figure_view_init(LsFigureView *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  ignore_wheel(self->scale);
  gtk_drawing_area_set_draw_func(self->area, draw, self, NULL);
  ls_watch(gtk_scrolled_window_get_hadjustment(self->scroller), "notify::page-size", on_resize,
           self);
  ls_watch(adw_style_manager_get_default(), "notify::dark", redraw, self);
  gboolean may_animate;
  g_object_get(gtk_settings_get_default(), "gtk-enable-animations", &may_animate, NULL);
  gtk_toggle_button_set_active(self->play, may_animate);
}
