#include "app/gui/author/move-form.h"

#include "app/gui/support.h"

#define CHOICES_HEIGHT 120

struct _LsMoveForm {
  AdwBin parent_instance;
  GtkLabel *title, *summary, *refusal;
  GtkBox *fields;
  GtkWidget *apply;

  LsAuthor *author;
  const char *move;  /* static, as the names of all moves are */
  GPtrArray *inputs; /* an entry or a flow box for each field */
};

G_DEFINE_FINAL_TYPE(LsMoveForm, ls_move_form, ADW_TYPE_BIN)

static const char *value_of(GtkWidget *input) {
  if (GTK_IS_EDITABLE(input))
    return gtk_editable_get_text(GTK_EDITABLE(input));
  g_autoptr(GList) chosen = gtk_flow_box_get_selected_children(GTK_FLOW_BOX(input));
  return chosen ? gtk_label_get_text(GTK_LABEL(gtk_flow_box_child_get_child(chosen->data))) : "";
}

static void submit(LsMoveForm *self, void (*use)(LsAuthor *, const char *, LsStrings)) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsStrings values = {0};
  for (guint i = 0; i < self->inputs->len; i++)
    ls_list_push(arena, &values, value_of(self->inputs->pdata[i]));
  use(self->author, self->move, values);
}

static void on_changed(LsMoveForm *self) {
  if (self->move && gtk_widget_get_mapped(GTK_WIDGET(self)))
    submit(self, ls_author_preview);
}

/* The form stays until the script has changed, so that a refusal can still be shown in it. */
static void on_apply(LsMoveForm *self) {
  submit(self, ls_author_commit);
  submit(self, ls_author_preview);
}

static void on_back(LsMoveForm *self) {
  g_signal_emit_by_name(self, "left");
}

static void show_refusal(LsMoveForm *self, const char *refusal) {
  ls_label_set_message(self->refusal, refusal ? refusal : "");
  gtk_widget_set_visible(gtk_widget_get_parent(GTK_WIDGET(self->refusal)), refusal != NULL);
  gtk_widget_set_sensitive(self->apply, !refusal);
}

static void on_preview_changed(LsMoveForm *self) {
  const LsMovePreview *preview = ls_author_get_preview(self->author);
  if (preview)
    show_refusal(self, preview->trial.refusal);
}

static GtkWidget *add_entry(LsMoveForm *self, const LsField *field) {
  GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "text", field->value, NULL);
  gtk_widget_add_css_class(entry, "code");
  ls_watch(entry, "changed", on_changed, self);
  ls_watch(entry, "activate", on_apply, self);
  gtk_box_append(self->fields, entry);
  return entry;
}

/* Not a drop-down, which in GTK 4.8 takes the grab from the popover that it is in. */
static GtkWidget *add_choices(LsMoveForm *self, const LsField *field) {
  GtkFlowBox *box = g_object_new(GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_BROWSE,
                                 "activate-on-single-click", FALSE, "row-spacing", 3,
                                 "column-spacing", 3, "valign", GTK_ALIGN_START, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(box), "choices");
  for (int i = 0; i < field->choices.len; i++) {
    gtk_flow_box_append(box, g_object_new(GTK_TYPE_LABEL, "label", field->choices.items[i],
                                          "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "width-chars",
                                          (int)MIN(strlen(field->choices.items[i]), 30), NULL));
    if (field->choices.items[i] == field->value)
      gtk_flow_box_select_child(box, gtk_flow_box_get_child_at_index(box, i));
  }
  ls_watch(box, "selected-children-changed", on_changed, self);
  ls_watch(box, "child-activated", on_apply, self);
  gtk_box_append(self->fields,
                 g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", box, "hscrollbar-policy",
                              GTK_POLICY_NEVER, "vscrollbar-policy",
                              field->choices.len > 8 ? GTK_POLICY_AUTOMATIC : GTK_POLICY_NEVER,
                              "min-content-height", field->choices.len > 8 ? CHOICES_HEIGHT : -1,
                              NULL));
  return GTK_WIDGET(box);
}

static void add_field(LsMoveForm *self, const LsField *field) {
  g_autofree char *caption =
      field->hint ? g_strdup_printf("%s: %s", field->label, field->hint) : g_strdup(field->label);
  GtkLabel *label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "max-width-chars", 1,
                                 "margin-top", 6, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(label), "caption");
  ls_label_set_message(label, caption);
  gtk_box_append(self->fields, GTK_WIDGET(label));
  GtkWidget *input = field->choices.len > 0 ? add_choices(self, field) : add_entry(self, field);
  gtk_accessible_update_property(GTK_ACCESSIBLE(input), GTK_ACCESSIBLE_PROPERTY_LABEL, field->label,
                                 -1);
  g_ptr_array_add(self->inputs, input);
}

static void focus_first_input(LsMoveForm *self) {
  GtkWidget *first = self->inputs->len > 0 ? self->inputs->pdata[0] : self->apply;
  g_autoptr(GList) chosen =
      GTK_IS_FLOW_BOX(first) ? gtk_flow_box_get_selected_children(GTK_FLOW_BOX(first)) : NULL;
  gtk_widget_grab_focus(chosen ? chosen->data : first);
}

void ls_move_form_show(LsMoveForm *self, const LsMove *move) {
  self->move = NULL;
  g_ptr_array_set_size(self->inputs, 0);
  ls_box_clear(self->fields);
  gtk_label_set_text(self->title, move->name);
  ls_label_set_message(self->summary, move->summary);
  show_refusal(self, move->trial.refusal);
  if (ls_move_is_complete(move)) {
    for (int i = 0; i < move->fields.len; i++)
      add_field(self, &move->fields.items[i]);
    self->move = move->name;
    submit(self, ls_author_preview);
  }
  focus_first_input(self);
}

void ls_move_form_bind(LsMoveForm *self, LsAuthor *author) {
  self->author = g_object_ref(author);
  ls_watch(author, "preview-changed", on_preview_changed, self);
}

static void ls_move_form_dispose(GObject *object) {
  LsMoveForm *self = LS_MOVE_FORM(object);
  self->move = NULL;
  g_clear_object(&self->author);
  g_clear_pointer(&self->inputs, g_ptr_array_unref);
  G_OBJECT_CLASS(ls_move_form_parent_class)->dispose(object);
}

static void ls_move_form_class_init(LsMoveFormClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_move_form_dispose;
  ls_add_signal(LS_TYPE_MOVE_FORM, "left");
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("author/move-form.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsMoveForm, title);
  gtk_widget_class_bind_template_child(widget_class, LsMoveForm, summary);
  gtk_widget_class_bind_template_child(widget_class, LsMoveForm, refusal);
  gtk_widget_class_bind_template_child(widget_class, LsMoveForm, fields);
  gtk_widget_class_bind_template_child(widget_class, LsMoveForm, apply);
  gtk_widget_class_bind_template_callback(widget_class, on_apply);
  gtk_widget_class_bind_template_callback(widget_class, on_back);
}

static void ls_move_form_init(LsMoveForm *self) {
  self->inputs = g_ptr_array_new();
  gtk_widget_init_template(GTK_WIDGET(self));
}
