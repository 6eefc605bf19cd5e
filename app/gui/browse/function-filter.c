/* A model has a thousand functions, so they are listed only when the list is opened. */
#include "app/gui/browse/function-filter.h"

#include "app/gui/support.h"

#include <stdlib.h>

#define ALL_FUNCTIONS "All functions"

struct _LsFunctionFilter {
  AdwBin parent_instance;
  GtkLabel *label;
  GtkWidget *clear_button;
  GtkPopover *popover;
  GtkEditable *search;
  GtkStringList *names;
  GtkSingleSelection *choices;

  LsBrowser *browser;
};

G_DEFINE_FINAL_TYPE(LsFunctionFilter, ls_function_filter, ADW_TYPE_BIN)

/* Those of the current step, and those that any step changed. Some are there twice. */
static LsStrings list_functions(LsFunctionFilter *self, LsArena *arena) {
  LsDocument *document = ls_browser_get_document(self->browser);
  const LsTimeline *timeline = ls_document_get_timeline(document);
  LsStrings names = ls_survey_list_functions(ls_browser_get_survey(self->browser), arena);
  int shown = ls_timeline_shown_step(timeline, ls_document_get_step(document));
  const LsModule *module = shown >= 0 ? ls_timeline_snapshot(timeline, shown)->module : NULL;
  if (module)
    LS_EACH (func, module->funcs)
      ls_list_push(arena, &names, func->name);
  return names;
}

static void refresh(LsFunctionFilter *self) {
  const char *function = ls_browser_get_function(self->browser);
  g_autoptr(LsArena) arena = ls_arena_new();
  LsStrings names = list_functions(self, arena);
  gboolean has_several = FALSE;
  LS_EACH (name, names)
    has_several = has_several || !g_str_equal(name, names.items[0]);
  gtk_widget_set_visible(GTK_WIDGET(self), has_several || function);
  gtk_widget_set_visible(self->clear_button, function != NULL);
  gtk_label_set_text(self->label, function ? function : ALL_FUNCTIONS);
}

static void fill(LsFunctionFilter *self) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsStrings names = list_functions(self, arena), distinct = {0};
  ls_strings_sort(names);
  LS_EACH (name, names)
    if (distinct.len == 0 || !g_str_equal(name, ls_list_last(distinct)))
      ls_list_push(arena, &distinct, name);
  ls_list_push(arena, &distinct, NULL);
  gtk_editable_set_text(self->search, "");
  gtk_string_list_splice(self->names, 0, g_list_model_get_n_items(G_LIST_MODEL(self->names)),
                         distinct.items);
}

static void choose(LsFunctionFilter *self, guint position) {
  g_autoptr(GtkStringObject) name = g_list_model_get_item(G_LIST_MODEL(self->choices), position);
  gtk_popover_popdown(self->popover);
  if (name)
    ls_browser_set_function(self->browser, gtk_string_object_get_string(name));
}

static void choose_first(LsFunctionFilter *self) {
  choose(self, 0);
}

static void choose_all(LsFunctionFilter *self) {
  ls_browser_set_function(self->browser, NULL);
}

void ls_function_filter_bind(LsFunctionFilter *self, LsBrowser *browser) {
  self->browser = g_object_ref(browser);
  ls_watch(browser, "marks-changed", refresh, self);
  ls_watch(ls_browser_get_document(browser), "step-changed", refresh, self);
}

static void ls_function_filter_dispose(GObject *object) {
  g_clear_object(&LS_FUNCTION_FILTER(object)->browser);
  G_OBJECT_CLASS(ls_function_filter_parent_class)->dispose(object);
}

static void ls_function_filter_class_init(LsFunctionFilterClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_function_filter_dispose;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              LS_RESOURCE("browse/function-filter.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsFunctionFilter, label);
  gtk_widget_class_bind_template_child(widget_class, LsFunctionFilter, clear_button);
  gtk_widget_class_bind_template_child(widget_class, LsFunctionFilter, popover);
  gtk_widget_class_bind_template_child(widget_class, LsFunctionFilter, search);
  gtk_widget_class_bind_template_child(widget_class, LsFunctionFilter, names);
  gtk_widget_class_bind_template_child(widget_class, LsFunctionFilter, choices);
  gtk_widget_class_bind_template_callback(widget_class, fill);
  gtk_widget_class_bind_template_callback(widget_class, choose);
  gtk_widget_class_bind_template_callback(widget_class, choose_first);
  gtk_widget_class_bind_template_callback(widget_class, choose_all);
  gtk_widget_class_bind_template_callback(widget_class, gtk_popover_popdown);
}

static void ls_function_filter_init(LsFunctionFilter *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
