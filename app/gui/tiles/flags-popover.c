/* The controls are made from the table of flags, so a new flag gets one by itself. */
#include "app/gui/tiles/flags-popover.h"

#include "app/gui/support.h"

struct _LsFlagsPopover {
  GtkPopover parent_instance;
  GtkListBox *list;
  GtkEditable *string;
  GtkLabel *complaints;

  LsExplorer *explorer;
  GtkWidget *rows[LS_N_FLAGS], *controls[LS_N_FLAGS];
  gboolean updating;
};

G_DEFINE_FINAL_TYPE(LsFlagsPopover, ls_flags_popover, GTK_TYPE_POPOVER)

/* A choice is two linked buttons, and its control is the second. */
static void show_value(GtkWidget *control, const LsFlagSpec *spec, LsFlagValue value) {
  switch (spec->kind) {
  case LS_FLAG_KIND_SWITCH:
    gtk_switch_set_active(GTK_SWITCH(control), value.number);
    break;
  case LS_FLAG_KIND_CHOICE:
    gtk_toggle_button_set_active(
        GTK_TOGGLE_BUTTON(value.number ? control : gtk_widget_get_prev_sibling(control)), TRUE);
    break;
  case LS_FLAG_KIND_INTEGER:
  case LS_FLAG_KIND_POWER_OF_TWO:
    gtk_spin_button_set_value(GTK_SPIN_BUTTON(control), value.number);
    break;
  case LS_FLAG_KIND_PATH:
    if (!g_str_equal(gtk_editable_get_text(GTK_EDITABLE(control)), value.path ? value.path : ""))
      gtk_editable_set_text(GTK_EDITABLE(control), value.path ? value.path : "");
  }
}

static LsFlagValue read_value(GtkWidget *control, const LsFlagSpec *spec, LsFlagValue old) {
  if (spec->kind == LS_FLAG_KIND_SWITCH)
    return (LsFlagValue){gtk_switch_get_active(GTK_SWITCH(control))};
  if (spec->kind == LS_FLAG_KIND_CHOICE)
    return (LsFlagValue){gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(control))};
  if (spec->kind == LS_FLAG_KIND_PATH) {
    const char *text = gtk_editable_get_text(GTK_EDITABLE(control));
    return (LsFlagValue){.path = *text ? text : NULL};
  }
  int number = gtk_spin_button_get_value_as_int(GTK_SPIN_BUTTON(control));
  if (spec->kind == LS_FLAG_KIND_POWER_OF_TWO) /* the next one in the direction of the change */
    number = 1 << (number > old.number ? g_bit_storage(number - 1) : g_bit_storage(number) - 1);
  return (LsFlagValue){number};
}

static void refresh(LsFlagsPopover *self) {
  if (!self->rows[0])
    return;
  g_autoptr(LsArena) arena = ls_arena_new();
  LsFlags flags = ls_explorer_get_flags(self->explorer);
  self->updating = TRUE;
  for (int flag = 0; flag < LS_N_FLAGS; flag++) {
    show_value(self->controls[flag], ls_flag_spec(flag), flags.values[flag]);
    gtk_widget_set_sensitive(self->rows[flag], ls_flags_have_effect(&flags, flag));
  }
  self->updating = FALSE;
  gtk_editable_set_text(self->string, ls_flags_to_string(arena, &flags));
}

/* Everything goes by way of the string, so the controls accept exactly what it does. */
static void take_string(LsFlagsPopover *self, const char *text, gboolean shows_notes) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsDiags diags = {0};
  LsFlags flags = ls_flags_parse(arena, LS_FLAGS_VARIABLE, text, &diags);
  LsStrings messages = {0};
  LS_EACH (diag, diags)
    if (shows_notes || ls_diag_is(diag, "flags/invalid-value"))
      ls_list_push(arena, &messages, diag->message);
  ls_label_set_message(self->complaints, ls_strings_join(arena, messages, "\n"));
  gtk_widget_set_visible(GTK_WIDGET(self->complaints), messages.len > 0);
  ls_explorer_set_flags(self->explorer, &flags);
}

static void on_control_changed(LsFlagsPopover *self) {
  if (self->updating)
    return;
  g_autoptr(LsArena) arena = ls_arena_new();
  LsFlags flags = ls_explorer_get_flags(self->explorer);
  const char *before = ls_flags_to_string(arena, &flags);
  for (int flag = 0; flag < LS_N_FLAGS; flag++)
    flags.values[flag] = read_value(self->controls[flag], ls_flag_spec(flag), flags.values[flag]);
  const char *after = ls_flags_to_string(arena, &flags);
  if (!g_str_equal(before, after))
    take_string(self, after, FALSE);
}

static void on_string_entered(LsFlagsPopover *self) {
  take_string(self, gtk_editable_get_text(self->string), TRUE);
}

static GtkWidget *new_choice(LsFlagsPopover *self, const LsFlagSpec *spec) {
  GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0));
  GtkWidget *first = gtk_toggle_button_new_with_label(spec->choices[0]);
  GtkWidget *second =
      g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", spec->choices[1], "group", first, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(box), "linked");
  gtk_box_append(box, first);
  gtk_box_append(box, second);
  ls_watch(second, "toggled", on_control_changed, self);
  return second;
}

static GtkWidget *new_control(LsFlagsPopover *self, const LsFlagSpec *spec) {
  GtkWidget *control;
  if (spec->kind == LS_FLAG_KIND_CHOICE)
    return new_choice(self, spec);
  if (spec->kind == LS_FLAG_KIND_SWITCH) {
    control = gtk_switch_new();
    ls_watch(control, "notify::active", on_control_changed, self);
  } else if (spec->kind == LS_FLAG_KIND_PATH) {
    control = g_object_new(GTK_TYPE_ENTRY, "placeholder-text", "No path", "width-chars", 16, NULL);
    GtkEventController *focus = gtk_event_controller_focus_new();
    gtk_widget_add_controller(control, focus);
    ls_watch(focus, "leave", on_control_changed, self);
    ls_watch(control, "activate", on_control_changed, self);
  } else {
    control = gtk_spin_button_new_with_range(spec->min, spec->max, 1);
    gtk_editable_set_width_chars(GTK_EDITABLE(control), 4);
    gtk_editable_set_max_width_chars(GTK_EDITABLE(control), 4);
    ls_watch(control, "value-changed", on_control_changed, self);
  }
  gtk_accessible_update_property(GTK_ACCESSIBLE(control), GTK_ACCESSIBLE_PROPERTY_LABEL, spec->name,
                                 -1);
  return control;
}

static void add_row(LsFlagsPopover *self, LsFlag flag) {
  const LsFlagSpec *spec = ls_flag_spec(flag);
  GtkWidget *control = self->controls[flag] = new_control(self, spec);
  GtkWidget *suffix = spec->kind == LS_FLAG_KIND_CHOICE ? gtk_widget_get_parent(control) : control;
  g_autofree char *summary = ls_message_markup(spec->summary);
  self->rows[flag] =
      g_object_new(ADW_TYPE_ACTION_ROW, "title", spec->name, "subtitle", summary, NULL);
  gtk_widget_set_valign(suffix, GTK_ALIGN_CENTER);
  adw_action_row_add_suffix(ADW_ACTION_ROW(self->rows[flag]), suffix);
  if (spec->kind == LS_FLAG_KIND_SWITCH)
    adw_action_row_set_activatable_widget(ADW_ACTION_ROW(self->rows[flag]), control);
  gtk_list_box_append(self->list, self->rows[flag]);
}

/* The rows are made when they are first wanted, which spares every start of the window. */
static void on_show(LsFlagsPopover *self) {
  for (int flag = 0; flag < LS_N_FLAGS; flag++)
    if (!self->rows[flag])
      add_row(self, flag);
  refresh(self);
}

static void activate_copy(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                          GVariant *parameter G_GNUC_UNUSED) {
  gdk_clipboard_set_text(gtk_widget_get_clipboard(widget),
                         gtk_editable_get_text(LS_FLAGS_POPOVER(widget)->string));
  ls_toast(widget, "Copied the flags");
}

static void activate_reset(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                           GVariant *parameter G_GNUC_UNUSED) {
  take_string(LS_FLAGS_POPOVER(widget), "", FALSE);
}

void ls_flags_popover_bind(LsFlagsPopover *self, LsExplorer *explorer) {
  self->explorer = g_object_ref(explorer);
  ls_watch(explorer, "settings-changed", refresh, self);
  refresh(self);
}

static void ls_flags_popover_dispose(GObject *object) {
  LsFlagsPopover *self = LS_FLAGS_POPOVER(object);
  self->updating = TRUE;
  g_clear_object(&self->explorer);
  G_OBJECT_CLASS(ls_flags_popover_parent_class)->dispose(object);
}

static void ls_flags_popover_class_init(LsFlagsPopoverClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_flags_popover_dispose;
  gtk_widget_class_install_action(widget_class, "flags.copy", NULL, activate_copy);
  gtk_widget_class_install_action(widget_class, "flags.reset", NULL, activate_reset);
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("tiles/flags-popover.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsFlagsPopover, list);
  gtk_widget_class_bind_template_child(widget_class, LsFlagsPopover, string);
  gtk_widget_class_bind_template_child(widget_class, LsFlagsPopover, complaints);
  gtk_widget_class_bind_template_callback(widget_class, on_show);
  gtk_widget_class_bind_template_callback(widget_class, on_string_entered);
}

static void ls_flags_popover_init(LsFlagsPopover *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
