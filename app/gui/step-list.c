/* The model holds only the numbers of the steps that pass the filter, and rows read the rest from
 * the document. So an edit of the script leaves the rows and the scroll position as they are. */
#include "app/gui/step-list.h"

#include "app/gui/step-row.h"
#include "app/gui/support.h"

struct _LsStepList {
  AdwBin parent_instance;
  GtkEditable *filter;
  GtkWidget *list, *no_match;
  GtkSingleSelection *selection;
  GtkStringList *numbers;

  LsDocument *document;
  gboolean updating; /* the list is following the document */
};

G_DEFINE_FINAL_TYPE(LsStepList, ls_step_list, ADW_TYPE_BIN)

static int count_rows(LsStepList *self) {
  return g_list_model_get_n_items(G_LIST_MODEL(self->numbers));
}

static int step_at(LsStepList *self, int position) {
  return g_ascii_strtoll(gtk_string_list_get_string(self->numbers, position), NULL, 10);
}

/* The position of @step, or of the first step after it. */
static int position_of(LsStepList *self, int step) {
  int position = 0;
  while (position < count_rows(self) && step_at(self, position) < step)
    position++;
  return position;
}

static gboolean is_listed_at(LsStepList *self, int position, int step) {
  return position < count_rows(self) && step_at(self, position) == step;
}

static void reveal_selected(LsStepList *self) {
  guint position = gtk_single_selection_get_selected(self->selection);
  if (position != GTK_INVALID_LIST_POSITION)
    gtk_widget_activate_action(self->list, "list.scroll-to-item", "u", position);
}

/* Rows have no size until they have been laid out once. */
static gboolean reveal_after_layout(GtkWidget *self, GdkFrameClock *clock G_GNUC_UNUSED,
                                    void *data G_GNUC_UNUSED) {
  if (gtk_widget_get_height(self) == 0)
    return G_SOURCE_CONTINUE;
  reveal_selected(LS_STEP_LIST(self));
  return G_SOURCE_REMOVE;
}

static void show_step(LsStepList *self) {
  int step = ls_document_get_step(self->document), position = position_of(self, step);
  self->updating = TRUE;
  gtk_single_selection_set_selected(self->selection, is_listed_at(self, position, step)
                                                         ? (guint)position
                                                         : GTK_INVALID_LIST_POSITION);
  self->updating = FALSE;
  gtk_widget_add_tick_callback(GTK_WIDGET(self), reveal_after_layout, NULL, NULL);
}

static gboolean passes(const LsStep *step, const char *wanted) {
  g_autofree char *text =
      g_strdup_printf("%d %s %s", step->index, step->title, ls_step_status_name(step->status));
  g_autofree char *folded = g_utf8_casefold(text, -1);
  return strstr(folded, wanted) != NULL;
}

static void fill(LsStepList *self) {
  const LsTimeline *timeline = ls_document_get_timeline(self->document);
  g_autofree char *wanted = g_utf8_casefold(gtk_editable_get_text(self->filter), -1);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  int kept = 0, listed = 0;
  for (int step = 0; timeline && step < timeline->steps.len; step++) {
    if (!passes(timeline->steps.items[step], wanted))
      continue;
    g_autofree char *number = g_strdup_printf("%d", step);
    if (kept == listed++ && is_listed_at(self, kept, step))
      kept++;
    else
      g_strv_builder_add(builder, number);
  }
  g_auto(GStrv) added = g_strv_builder_end(builder);
  self->updating = TRUE;
  gtk_string_list_splice(self->numbers, kept, count_rows(self) - kept, (const char **)added);
  self->updating = FALSE;
  gtk_widget_set_visible(self->no_match, listed == 0);
}

static void on_filter_changed(LsStepList *self) {
  fill(self);
  show_step(self);
}

static void clear_filter(LsStepList *self) {
  gtk_editable_set_text(self->filter, "");
}

static void on_row_selected(LsStepList *self) {
  guint position = gtk_single_selection_get_selected(self->selection);
  if (!self->updating && position != GTK_INVALID_LIST_POSITION)
    ls_document_set_step(self->document, step_at(self, position));
}

void ls_step_list_advance(LsStepList *self, int count) {
  if (count_rows(self) == 0)
    return;
  int step = ls_document_get_step(self->document), position = position_of(self, step);
  if (count > 0 && !is_listed_at(self, position, step))
    position--;
  gint64 target = CLAMP((gint64)position + count, 0, count_rows(self) - 1);
  ls_document_set_step(self->document, step_at(self, target));
}

static void on_filter_activated(LsStepList *self) {
  ls_step_list_advance(self, 1);
}

void ls_step_list_focus(LsStepList *self) {
  gtk_widget_grab_focus(self->list);
}

void ls_step_list_focus_filter(LsStepList *self) {
  gtk_widget_grab_focus(GTK_WIDGET(self->filter));
}

static void on_setup(LsStepList *self, GtkListItem *item) {
  LsStepRow *row = g_object_new(LS_TYPE_STEP_ROW, NULL);
  ls_step_row_bind(row, self->document);
  gtk_list_item_set_child(item, GTK_WIDGET(row));
}

static void on_bind(LsStepList *self, GtkListItem *item) {
  ls_step_row_set_step(LS_STEP_ROW(gtk_list_item_get_child(item)),
                       step_at(self, gtk_list_item_get_position(item)));
}

static void on_unbind(GtkListItemFactory *factory G_GNUC_UNUSED, GtkListItem *item) {
  ls_step_row_set_step(LS_STEP_ROW(gtk_list_item_get_child(item)), -1);
}

void ls_step_list_bind(LsStepList *self, LsDocument *document) {
  self->document = g_object_ref(document);
  ls_watch(document, "timeline-changed", fill, self);
  ls_watch(document, "step-changed", show_step, self);
  ls_watch(ls_document_get_script(document), "opened", clear_filter, self);
}

static void ls_step_list_dispose(GObject *object) {
  g_clear_object(&LS_STEP_LIST(object)->document);
  G_OBJECT_CLASS(ls_step_list_parent_class)->dispose(object);
}

static void ls_step_list_class_init(LsStepListClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_step_list_dispose;
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("step-list.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsStepList, filter);
  gtk_widget_class_bind_template_child(widget_class, LsStepList, list);
  gtk_widget_class_bind_template_child(widget_class, LsStepList, no_match);
  gtk_widget_class_bind_template_child(widget_class, LsStepList, selection);
  gtk_widget_class_bind_template_child(widget_class, LsStepList, numbers);
  gtk_widget_class_bind_template_callback(widget_class, on_filter_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_filter_activated);
  gtk_widget_class_bind_template_callback(widget_class, clear_filter);
  gtk_widget_class_bind_template_callback(widget_class, on_row_selected);
  gtk_widget_class_bind_template_callback(widget_class, on_setup);
  gtk_widget_class_bind_template_callback(widget_class, on_bind);
  gtk_widget_class_bind_template_callback(widget_class, on_unbind);
}

static void ls_step_list_init(LsStepList *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
