#include "app/gui/author/move-menu.h"

#include "app/gui/author/move-form.h"
#include "app/gui/support.h"

struct _LsMoveMenu {
  GtkPopover parent_instance;
  GtkStack *pages;
  GtkLabel *heading, *refusal;
  GtkListBox *list;
  LsMoveForm *form;

  LsAuthor *author;
  char *wanted_move; /* whose form is to open once the moves are known */
};

G_DEFINE_FINAL_TYPE(LsMoveMenu, ls_move_menu, GTK_TYPE_POPOVER)

static const LsMove *move_of(LsMoveMenu *self, GtkListBoxRow *row) {
  const LsMoves *list = self->author ? ls_author_get_moves(self->author) : NULL;
  int position = row ? gtk_list_box_row_get_index(row) : -1;
  return list && position >= 0 && position < list->moves.len ? &list->moves.items[position] : NULL;
}

static void on_row_selected(LsMoveMenu *self, GtkListBoxRow *row) {
  const LsMove *move = move_of(self, row);
  if (!move)
    return;
  g_autoptr(LsArena) arena = ls_arena_new();
  ls_author_preview(self->author, move->trial.refusal ? NULL : move->name,
                    ls_move_values(arena, move));
}

static void on_motion(LsMoveMenu *self, double x G_GNUC_UNUSED, double y) {
  GtkListBoxRow *row = gtk_list_box_get_row_at_y(self->list, (int)y);
  if (row)
    gtk_list_box_select_row(self->list, row);
}

static void show_form(LsMoveMenu *self, const LsMove *move) {
  gtk_stack_set_visible_child_name(self->pages, "form");
  ls_move_form_show(self->form, move);
}

/* A refused move with arguments still has its form, since other values may do. */
static void on_row_activated(LsMoveMenu *self, GtkListBoxRow *row) {
  const LsMove *move = move_of(self, row);
  if (move && move->fields.len > 0 && ls_move_is_complete(move))
    show_form(self, move);
  else if (move && !move->trial.refusal)
    ls_author_commit(self->author, move->name, (LsStrings){0});
}

static void add_row(LsMoveMenu *self, const LsMove *move) {
  g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(LS_RESOURCE("author/move-row.ui"));
  const char *refusal = move->trial.refusal;
  g_autofree char *name =
      g_strconcat(move->name, move->fields.len > 0 && ls_move_is_complete(move) ? "…" : "", NULL);
  gtk_label_set_text(GTK_LABEL(gtk_builder_get_object(builder, "name")), name);
  ls_label_set_message(GTK_LABEL(gtk_builder_get_object(builder, "reason")),
                       refusal ? refusal : move->summary);
  gtk_widget_set_visible(GTK_WIDGET(gtk_builder_get_object(builder, "barred")), refusal != NULL);
  GtkWidget *row = GTK_WIDGET(gtk_builder_get_object(builder, "row"));
  ls_widget_set_class(row, "refused", refusal != NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL, move->name,
                                 GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 refusal ? refusal : move->summary, -1);
  gtk_accessible_update_state(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_STATE_DISABLED, refusal != NULL,
                              -1);
  gtk_list_box_append(self->list, row);
}

static void show_list(LsMoveMenu *self) {
  GtkListBoxRow *row = gtk_list_box_get_selected_row(self->list);
  row = row ? row : gtk_list_box_get_row_at_index(self->list, 0);
  gtk_stack_set_visible_child_name(self->pages, "list");
  gtk_widget_grab_focus(GTK_WIDGET(row));
  gtk_list_box_select_row(self->list, row);
  on_row_selected(self, row);
}

static void show_refusal(LsMoveMenu *self, const char *refusal) {
  ls_label_set_message(self->refusal, refusal);
  gtk_stack_set_visible_child_name(self->pages, "refusal");
}

static void show_wanted_form(LsMoveMenu *self, const LsMoves *list) {
  for (int i = 0; i < list->moves.len; i++)
    if (g_str_equal(list->moves.items[i].name, self->wanted_move)) {
      show_form(self, &list->moves.items[i]);
      return;
    }
  g_autofree char *refusal =
      g_strdup_printf("`%s` does not take %s.", self->wanted_move, list->subject);
  show_refusal(self, refusal);
}

static void fill(LsMoveMenu *self, const LsMoves *list) {
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->list, 0));)
    gtk_list_box_remove(self->list, GTK_WIDGET(row));
  if (list->refusal) {
    show_refusal(self, list->refusal);
    return;
  }
  g_autofree char *heading =
      g_strdup_printf("%s, after step %d", list->subject,
                      ls_document_get_step(ls_author_get_document(self->author)));
  ls_label_set_message(self->heading, heading);
  for (int i = 0; i < list->moves.len; i++)
    add_row(self, &list->moves.items[i]);
  if (self->wanted_move)
    show_wanted_form(self, list);
  else
    show_list(self);
}

/* The moves go when the script or the selection changes, as it does when one is committed. */
static void on_moves_changed(LsMoveMenu *self) {
  const LsMoves *list = ls_author_get_moves(self->author);
  if (!list)
    gtk_popover_popdown(GTK_POPOVER(self));
  else if (gtk_widget_get_visible(GTK_WIDGET(self)))
    fill(self, list);
}

static void on_closed(LsMoveMenu *self) {
  if (self->author)
    ls_author_preview(self->author, NULL, (LsStrings){0});
}

void ls_move_menu_open(LsMoveMenu *self, const char *move) {
  g_free(self->wanted_move);
  self->wanted_move = g_strdup(move);
  gtk_stack_set_visible_child_name(self->pages, "waiting");
  gtk_popover_popup(GTK_POPOVER(self));
  if (ls_author_get_moves(self->author))
    fill(self, ls_author_get_moves(self->author));
  else
    ls_author_list_moves(self->author);
}

void ls_move_menu_bind(LsMoveMenu *self, LsAuthor *author) {
  self->author = g_object_ref(author);
  ls_move_form_bind(self->form, author);
  ls_watch(author, "moves-changed", on_moves_changed, self);
}

static void ls_move_menu_dispose(GObject *object) {
  LsMoveMenu *self = LS_MOVE_MENU(object);
  g_clear_object(&self->author);
  g_clear_pointer(&self->wanted_move, g_free);
  G_OBJECT_CLASS(ls_move_menu_parent_class)->dispose(object);
}

static void ls_move_menu_class_init(LsMoveMenuClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_move_menu_dispose;
  g_type_ensure(LS_TYPE_MOVE_FORM);
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("author/move-menu.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsMoveMenu, pages);
  gtk_widget_class_bind_template_child(widget_class, LsMoveMenu, heading);
  gtk_widget_class_bind_template_child(widget_class, LsMoveMenu, refusal);
  gtk_widget_class_bind_template_child(widget_class, LsMoveMenu, list);
  gtk_widget_class_bind_template_child(widget_class, LsMoveMenu, form);
  gtk_widget_class_bind_template_callback(widget_class, on_row_selected);
  gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_motion);
  gtk_widget_class_bind_template_callback(widget_class, on_closed);
  gtk_widget_class_bind_template_callback(widget_class, show_list);
}

static void ls_move_menu_init(LsMoveMenu *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
