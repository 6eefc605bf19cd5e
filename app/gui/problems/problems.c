#include "app/gui/problems/problems.h"

#include "app/gui/flowing-bin.h"
#include "app/gui/problems/problem-card.h"
#include "app/gui/support.h"

/* A dump may have thousands of diagnostics, so cards are made only for those near the step. */
#define MAX_CARDS 40

#define MAX_FITTED_HEIGHT 240

struct _LsProblems {
  AdwBin parent_instance;
  GtkScrolledWindow *scroller;
  GtkWidget *contents;
  GtkBox *cards;
  GtkLabel *footer;

  LsDocument *document;
  int first; /* the position of the first card's diagnostic */
};

G_DEFINE_FINAL_TYPE(LsProblems, ls_problems, ADW_TYPE_BIN)

/* The position of the current step's first diagnostic, or -1. */
static int current_position(LsProblems *self) {
  LsDiags diagnostics = ls_document_get_diagnostics(self->document);
  for (int i = 0; i < diagnostics.len; i++)
    if (diagnostics.items[i]->step == ls_document_get_step(self->document))
      return i;
  return -1;
}

static void mark_current(LsProblems *self) {
  LsDiags diagnostics = ls_document_get_diagnostics(self->document);
  int position = self->first, current = current_position(self);
  for (GtkWidget *card = gtk_widget_get_first_child(GTK_WIDGET(self->cards)); card;
       card = gtk_widget_get_next_sibling(card), position++) {
    ls_widget_set_class(card, "current",
                        current >= 0 &&
                            diagnostics.items[position]->step == diagnostics.items[current]->step);
    graphene_rect_t bounds;
    if (position == current && gtk_widget_compute_bounds(card, GTK_WIDGET(self->cards), &bounds))
      gtk_adjustment_clamp_page(gtk_scrolled_window_get_vadjustment(self->scroller),
                                bounds.origin.y, bounds.origin.y + bounds.size.height);
  }
}

/* The panel is as tall as its cards, within reason; the user can drag it taller. */
static void measure_panel(GtkWidget *widget, GtkOrientation orientation, int for_size, int *least,
                          int *natural, int *least_baseline G_GNUC_UNUSED,
                          int *natural_baseline G_GNUC_UNUSED) {
  LsProblems *self = LS_PROBLEMS(widget);
  gtk_widget_measure(GTK_WIDGET(self->scroller), orientation, -1, least, NULL, NULL, NULL);
  if (orientation == GTK_ORIENTATION_VERTICAL) {
    int height;
    gtk_widget_measure(self->contents, orientation, for_size, &height, NULL, NULL, NULL);
    *least = MAX(*least, MIN(height, MAX_FITTED_HEIGHT));
  }
  *natural = *least;
}

static void fill(LsProblems *self) {
  ls_box_clear(self->cards);
  LsDiags diagnostics = ls_document_get_diagnostics(self->document);
  self->first = MAX(current_position(self), 0) / MAX_CARDS * MAX_CARDS;
  int end = MIN(self->first + MAX_CARDS, diagnostics.len);
  for (int i = self->first; i < end; i++)
    gtk_box_append(self->cards, ls_problem_card_new(diagnostics.items[i], i));

  g_autofree char *range = g_strdup_printf("Problems %d to %d of %d. F8 goes on to the next.",
                                           self->first + 1, end, diagnostics.len);
  gtk_label_set_text(self->footer, diagnostics.len == 0 ? "No problems" : range);
  gtk_widget_set_visible(GTK_WIDGET(self->footer),
                         diagnostics.len == 0 || diagnostics.len > MAX_CARDS);
  mark_current(self);
}

static void on_step_changed(LsProblems *self) {
  int current = current_position(self);
  if (current >= 0 && current / MAX_CARDS != self->first / MAX_CARDS)
    fill(self);
  else
    mark_current(self);
}

void ls_problems_bind(LsProblems *self, LsDocument *document) {
  self->document = g_object_ref(document);
  ls_watch(document, "diagnostics-changed", fill, self);
  ls_watch(document, "step-changed", on_step_changed, self);
}

static void ls_problems_dispose(GObject *object) {
  g_clear_object(&LS_PROBLEMS(object)->document);
  G_OBJECT_CLASS(ls_problems_parent_class)->dispose(object);
}

static void ls_problems_class_init(LsProblemsClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_problems_dispose;
  g_type_ensure(LS_TYPE_FLOWING_BIN);
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("problems/problems.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsProblems, scroller);
  gtk_widget_class_bind_template_child(widget_class, LsProblems, contents);
  gtk_widget_class_bind_template_child(widget_class, LsProblems, cards);
  gtk_widget_class_bind_template_child(widget_class, LsProblems, footer);
}

static void ls_problems_init(LsProblems *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_widget_set_layout_manager(GTK_WIDGET(self), ls_flowing_layout_new(measure_panel));
}
