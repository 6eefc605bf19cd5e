/* The model holds only a key for each row, and rows read the rest from the document. So an edit of
 * the script leaves the rows and the scroll position as they are. */
#include "app/gui/steps/step-list.h"

#include "app/gui/browse/function-filter.h"
#include "app/gui/browse/step-notes.h"
#include "app/gui/steps/step-row.h"
#include "app/gui/support.h"

struct _LsStepList {
  AdwBin parent_instance;
  GtkEditable *filter;
  GtkToggleButton *fold_button;
  LsFunctionFilter *function_filter;
  LsStepNotes *notes;
  GtkWidget *list, *no_match;
  GtkSingleSelection *selection;
  GtkStringList *keys;

  LsDocument *document;
  LsBrowser *browser;
  LsArena *rows_arena;
  LsOutlineRows rows;
  GHashTable *unfolded;
  gboolean updating; /* the list is following the document */
};

G_DEFINE_FINAL_TYPE(LsStepList, ls_step_list, ADW_TYPE_BIN)

/* A step that is still being read is marked as the current one already. */
static int current_step(LsStepList *self) {
  return ls_document_get_coming_step(self->document);
}

/* Or else the arrow keys would go on from a row that is no longer the step on view. */
static void bring_focus_along(LsStepList *self) {
  if (!gtk_widget_get_focus_child(self->list))
    return;
  for (GtkWidget *item = gtk_widget_get_first_child(self->list); item;
       item = gtk_widget_get_next_sibling(item))
    if (gtk_widget_get_state_flags(item) & GTK_STATE_FLAG_SELECTED)
      gtk_widget_grab_focus(item);
}

static void reveal_selected(LsStepList *self) {
  guint position = gtk_single_selection_get_selected(self->selection);
  if (position != GTK_INVALID_LIST_POSITION)
    gtk_widget_activate_action(self->list, "list.scroll-to-item", "u", position);
  bring_focus_along(self);
}

/* Rows have no size until they have been laid out once. */
static gboolean reveal_after_layout(GtkWidget *self, GdkFrameClock *clock G_GNUC_UNUSED,
                                    void *data G_GNUC_UNUSED) {
  if (gtk_widget_get_height(self) == 0)
    return G_SOURCE_CONTINUE;
  reveal_selected(LS_STEP_LIST(self));
  return G_SOURCE_REMOVE;
}

static void select_current_row(LsStepList *self) {
  guint selected = GTK_INVALID_LIST_POSITION;
  for (int i = 0; i < self->rows.len; i++)
    if (self->rows.items[i].step == current_step(self))
      selected = i;
  gtk_single_selection_set_selected(self->selection, selected);
  bring_focus_along(self);
}

static int step_at(LsOutlineRows rows, int position) {
  return position < rows.len ? rows.items[position].step : G_MAXINT;
}

static void splice_keys(LsStepList *self, int position, int n_removed, LsOutlineRows added) {
  LsStrings keys = {0};
  LS_EACH (row, added)
    ls_list_push(self->rows_arena, &keys, ls_format(self->rows_arena, "%d", row.step));
  ls_list_push(self->rows_arena, &keys, NULL);
  gtk_string_list_splice(self->keys, position, n_removed, keys.items);
}

/* A row's key is its step. Rows that stay keep their widgets, and with them the focus. */
static void replace_keys(LsStepList *self, LsOutlineRows old, LsOutlineRows new) {
  for (int from = 0, to = 0; from < old.len || to < new.len; from++, to++) {
    int first_old = from, first_new = to;
    while (step_at(old, from) != step_at(new, to))
      if (step_at(old, from) < step_at(new, to))
        from++;
      else
        to++;
    if (from > first_old || to > first_new)
      splice_keys(self, first_new, from - first_old, ls_list_slice(new, first_new, to));
  }
}

static LsOutlineRow row_for(LsStepList *self, int step) {
  int low = 0, high = self->rows.len;
  while (low < high) {
    int middle = (low + high) / 2;
    if (self->rows.items[middle].step < step)
      low = middle + 1;
    else
      high = middle;
  }
  return low < self->rows.len ? self->rows.items[low] : (LsOutlineRow){-1};
}

static gboolean rows_match(LsOutlineRows a, LsOutlineRows b) {
  return a.len == b.len && (a.len == 0 || memcmp(a.items, b.items, a.len * sizeof *a.items) == 0);
}

/* Returns whether the outline is another now. */
static gboolean outline(LsStepList *self) {
  const LsTimeline *timeline = ls_document_get_timeline(self->document);
  g_autoptr(LsArena) old_arena G_GNUC_UNUSED = self->rows_arena;
  LsOutlineRows old = self->rows;
  self->rows_arena = ls_arena_new();
  self->rows = ls_outline_steps(self->rows_arena, self->browser,
                                (LsOutlineOptions){
                                    .current = current_step(self),
                                    .filter = gtk_editable_get_text(self->filter),
                                    .folds = gtk_toggle_button_get_active(self->fold_button),
                                    .unfolded = self->unfolded,
                                });
  self->updating = TRUE;
  replace_keys(self, old, self->rows);
  select_current_row(self);
  self->updating = FALSE;
  gtk_widget_set_visible(self->no_match, self->rows.len == 0);
  gtk_widget_set_visible(GTK_WIDGET(self->fold_button), timeline && timeline->shelf);
  return !rows_match(old, self->rows);
}

static void fill(LsStepList *self) {
  outline(self);
  g_signal_emit_by_name(self, "rows-changed");
}

static void show_step(LsStepList *self) {
  if (outline(self))
    g_signal_emit_by_name(self, "rows-changed");
  gtk_widget_add_tick_callback(GTK_WIDGET(self), reveal_after_layout, NULL, NULL);
}

static void clear_filter(LsStepList *self) {
  gtk_editable_set_text(self->filter, "");
}

static void on_fold_toggled(LsStepList *self) {
  g_hash_table_remove_all(self->unfolded);
  show_step(self);
}

static void on_opened(LsStepList *self) {
  clear_filter(self);
  on_fold_toggled(self);
}

/* A folded run opens, at the end that is nearer to the current step. */
static void on_row_selected(LsStepList *self) {
  guint position = gtk_single_selection_get_selected(self->selection);
  if (self->updating || position == GTK_INVALID_LIST_POSITION)
    return;
  LsOutlineRow row = self->rows.items[position];
  for (int i = 0; i < row.n_folded; i++)
    g_hash_table_add(self->unfolded, GINT_TO_POINTER(row.step + i));
  gboolean goes_back = row.n_folded > 0 && row.step < current_step(self);
  ls_document_set_step(self->document, goes_back ? row.step + row.n_folded - 1 : row.step);
}

void ls_step_list_advance(LsStepList *self, int count) {
  int target = current_step(self), direction = count > 0 ? 1 : -1;
  for (int i = count > 0 ? 0 : self->rows.len - 1; count != 0 && i >= 0 && i < self->rows.len;
       i += direction) {
    LsOutlineRow row = self->rows.items[i];
    if (row.n_folded == 0 && (row.step - target) * direction > 0) {
      target = row.step;
      count -= direction;
    }
  }
  ls_document_set_step(self->document, target);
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

static void update_row(LsStepRow *row, LsStepList *self) {
  int step = ls_step_row_get_step(row);
  if (step >= 0)
    ls_step_row_show(row, row_for(self, step));
}

static void on_setup(LsStepList *self, GtkListItem *item) {
  LsStepRow *row = g_object_new(LS_TYPE_STEP_ROW, NULL);
  ls_step_row_bind(row, self->browser);
  ls_watch(self, "rows-changed", update_row, row);
  gtk_list_item_set_child(item, GTK_WIDGET(row));
}

static void on_bind(LsStepList *self, GtkListItem *item) {
  GtkStringObject *key = gtk_list_item_get_item(item);
  int step = g_ascii_strtoll(gtk_string_object_get_string(key), NULL, 10);
  ls_step_row_show(LS_STEP_ROW(gtk_list_item_get_child(item)), row_for(self, step));
}

static void on_unbind(GtkListItemFactory *factory G_GNUC_UNUSED, GtkListItem *item) {
  ls_step_row_show(LS_STEP_ROW(gtk_list_item_get_child(item)), (LsOutlineRow){-1});
}

void ls_step_list_bind(LsStepList *self, LsBrowser *browser) {
  self->browser = g_object_ref(browser);
  self->document = ls_browser_get_document(browser);
  ls_function_filter_bind(self->function_filter, browser);
  ls_step_notes_bind(self->notes, browser);
  ls_watch(self->document, "timeline-changed", fill, self);
  ls_watch(self->document, "step-changed", show_step, self);
  ls_watch(self->document, "step-coming", show_step, self);
  ls_watch(browser, "marks-changed", fill, self);
  ls_watch(ls_document_get_script(self->document), "opened", on_opened, self);
}

static void ls_step_list_dispose(GObject *object) {
  LsStepList *self = LS_STEP_LIST(object);
  G_OBJECT_CLASS(ls_step_list_parent_class)->dispose(object);
  g_clear_pointer(&self->rows_arena, ls_arena_free);
  g_clear_pointer(&self->unfolded, g_hash_table_unref);
  g_clear_object(&self->browser);
}

static void ls_step_list_class_init(LsStepListClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_step_list_dispose;
  ls_add_signal(LS_TYPE_STEP_LIST, "rows-changed");
  g_type_ensure(LS_TYPE_FUNCTION_FILTER);
  g_type_ensure(LS_TYPE_STEP_NOTES);
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("steps/step-list.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsStepList, filter);
  gtk_widget_class_bind_template_child(widget_class, LsStepList, fold_button);
  gtk_widget_class_bind_template_child(widget_class, LsStepList, function_filter);
  gtk_widget_class_bind_template_child(widget_class, LsStepList, notes);
  gtk_widget_class_bind_template_child(widget_class, LsStepList, list);
  gtk_widget_class_bind_template_child(widget_class, LsStepList, no_match);
  gtk_widget_class_bind_template_child(widget_class, LsStepList, selection);
  gtk_widget_class_bind_template_child(widget_class, LsStepList, keys);
  gtk_widget_class_bind_template_callback(widget_class, show_step);
  gtk_widget_class_bind_template_callback(widget_class, on_filter_activated);
  gtk_widget_class_bind_template_callback(widget_class, clear_filter);
  gtk_widget_class_bind_template_callback(widget_class, on_fold_toggled);
  gtk_widget_class_bind_template_callback(widget_class, on_row_selected);
  gtk_widget_class_bind_template_callback(widget_class, on_setup);
  gtk_widget_class_bind_template_callback(widget_class, on_bind);
  gtk_widget_class_bind_template_callback(widget_class, on_unbind);
}

static void ls_step_list_init(LsStepList *self) {
  self->unfolded = g_hash_table_new(NULL, NULL);
  gtk_widget_init_template(GTK_WIDGET(self));
}
