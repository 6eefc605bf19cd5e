#include "app/gui/author/command-palette.h"

#include "app/gui/support.h"

/* More are reached by typing more. */
#define MAX_ROWS 40

struct _LsCommandPalette {
  GtkPopover parent_instance;
  GtkEditable *query;
  GtkListBox *list;
  GtkScrolledWindow *scroller;
  GtkActionable *probe; /* GTK tells only a widget whether an action is enabled */

  LsCommandSource gather;
  void *owner;
  LsArena *arena;
  LsCommands all, shown;
};

G_DEFINE_FINAL_TYPE(LsCommandPalette, ls_command_palette, GTK_TYPE_POPOVER)

static gboolean is_enabled(LsCommandPalette *self, const LsCommand *command) {
  gtk_actionable_set_action_name(self->probe, NULL);
  gtk_actionable_set_action_target_value(self->probe, command->target);
  gtk_actionable_set_action_name(self->probe, command->action);
  return gtk_widget_get_sensitive(GTK_WIDGET(self->probe));
}

static char *describe_keys(const LsCommand *command) {
  g_autofree char *action = g_action_print_detailed_name(command->action, command->target);
  g_auto(GStrv) known =
      gtk_application_get_accels_for_action(GTK_APPLICATION(g_application_get_default()), action);
  const char *accelerator = command->accelerator ? command->accelerator : known[0];
  guint key;
  GdkModifierType modifiers;
  return accelerator && gtk_accelerator_parse(accelerator, &key, &modifiers)
             ? gtk_accelerator_get_label(key, modifiers)
             : NULL;
}

static void add_row(LsCommandPalette *self, const LsCommand *command) {
  g_autoptr(GtkBuilder) builder =
      gtk_builder_new_from_resource(LS_RESOURCE("author/command-row.ui"));
  g_autofree char *keys = describe_keys(command);
  g_autofree char *title = ls_message_markup(command->title);
  gtk_label_set_text(GTK_LABEL(gtk_builder_get_object(builder, "category")), command->category);
  gtk_label_set_markup(GTK_LABEL(gtk_builder_get_object(builder, "title")), title);
  gtk_label_set_text(GTK_LABEL(gtk_builder_get_object(builder, "detail")), command->detail);
  gtk_label_set_text(GTK_LABEL(gtk_builder_get_object(builder, "keys")), keys);
  gtk_list_box_append(self->list, GTK_WIDGET(gtk_builder_get_object(builder, "row")));
}

static void select_row(LsCommandPalette *self, int position) {
  GtkListBoxRow *row =
      gtk_list_box_get_row_at_index(self->list, CLAMP(position, 0, self->shown.len - 1));
  graphene_rect_t bounds;
  gtk_list_box_select_row(self->list, row);
  if (row && gtk_widget_compute_bounds(GTK_WIDGET(row), GTK_WIDGET(self->list), &bounds))
    gtk_adjustment_clamp_page(gtk_scrolled_window_get_vadjustment(self->scroller), bounds.origin.y,
                              bounds.origin.y + bounds.size.height + 12);
}

static void search(LsCommandPalette *self) {
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->list, 0));)
    gtk_list_box_remove(self->list, GTK_WIDGET(row));
  self->shown = (LsCommands){0};
  g_autoptr(LsArena) scratch = ls_arena_new();
  LsCommands found = ls_commands_search(scratch, self->all, gtk_editable_get_text(self->query));
  for (int i = 0; i < found.len && self->shown.len < MAX_ROWS; i++) {
    if (!is_enabled(self, &found.items[i]))
      continue;
    ls_list_push(self->arena, &self->shown, found.items[i]);
    add_row(self, &found.items[i]);
  }
  select_row(self, 0);
}

static void on_show(LsCommandPalette *self) {
  self->all = (LsCommands){0};
  gtk_editable_set_text(self->query, "");
  g_clear_pointer(&self->arena, ls_arena_free);
  self->arena = ls_arena_new();
  self->all = self->gather(self->owner, self->arena);
  search(self);
  gtk_widget_grab_focus(GTK_WIDGET(self->query));
}

static void run(LsCommandPalette *self, GtkListBoxRow *row) {
  LsCommand command = self->shown.items[gtk_list_box_row_get_index(row)];
  gtk_popover_popdown(GTK_POPOVER(self));
  gtk_widget_activate_action_variant(GTK_WIDGET(self), command.action, command.target);
}

static void on_activate(LsCommandPalette *self) {
  GtkListBoxRow *row = gtk_list_box_get_selected_row(self->list);
  if (row)
    run(self, row);
}

static gboolean on_key_pressed(LsCommandPalette *self, guint key) {
  GtkListBoxRow *row = gtk_list_box_get_selected_row(self->list);
  int distance = (key == GDK_KEY_Down) - (key == GDK_KEY_Up) +
                 8 * ((key == GDK_KEY_Page_Down) - (key == GDK_KEY_Page_Up));
  if (distance && row)
    select_row(self, gtk_list_box_row_get_index(row) + distance);
  return distance != 0;
}

void ls_command_palette_bind(LsCommandPalette *self, LsCommandSource gather, void *owner) {
  self->gather = gather;
  self->owner = owner;
}

static void ls_command_palette_finalize(GObject *object) {
  g_clear_pointer(&LS_COMMAND_PALETTE(object)->arena, ls_arena_free);
  G_OBJECT_CLASS(ls_command_palette_parent_class)->finalize(object);
}

static void ls_command_palette_class_init(LsCommandPaletteClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->finalize = ls_command_palette_finalize;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              LS_RESOURCE("author/command-palette.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsCommandPalette, query);
  gtk_widget_class_bind_template_child(widget_class, LsCommandPalette, list);
  gtk_widget_class_bind_template_child(widget_class, LsCommandPalette, scroller);
  gtk_widget_class_bind_template_child(widget_class, LsCommandPalette, probe);
  gtk_widget_class_bind_template_callback(widget_class, on_show);
  gtk_widget_class_bind_template_callback(widget_class, search);
  gtk_widget_class_bind_template_callback(widget_class, run);
  gtk_widget_class_bind_template_callback(widget_class, on_activate);
  gtk_widget_class_bind_template_callback(widget_class, on_key_pressed);
}

static void ls_command_palette_init(LsCommandPalette *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
