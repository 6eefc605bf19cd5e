#include "app/gui/problems/problem-card.h"

#include "app/gui/course/tutor.h"
#include "app/gui/flowing-bin.h"
#include "app/gui/problems/fix-row.h"
#include "app/gui/support.h"

struct _LsProblemCard {
  AdwBin parent_instance;
  GtkImage *icon;
  GtkLabel *message, *code, *notes, *why;
  GtkButton *inspect, *place, *lesson;
  GtkBox *fixes, *other_fixes;
};

G_DEFINE_FINAL_TYPE(LsProblemCard, ls_problem_card, ADW_TYPE_BIN)

static const char *describe_place(LsArena *arena, const LsDiag *diag) {
  LsStrings parts = {0};
  if (diag->step >= 0)
    ls_list_push(arena, &parts, ls_format(arena, "step %d", diag->step));
  if (diag->span.source)
    ls_list_push(arena, &parts, ls_format(arena, "line %d", ls_span_position(diag->span).line));
  return ls_strings_join(arena, parts, ", ");
}

static const char *explain(LsArena *arena, const LsDiag *diag) {
  const char *rule = ls_format(arena, "%s\n%s", diag->code->why, diag->code->advice);
  return diag->tvm_says ? ls_format(arena, "%s\nTVM reports: %s", rule, diag->tvm_says) : rule;
}

static void on_inspect(LsProblemCard *self) {
  gtk_widget_activate_action(GTK_WIDGET(self), "win.view", "s", "match");
  gtk_widget_activate_action_variant(
      GTK_WIDGET(self), "win.show-problem",
      gtk_actionable_get_action_target_value(GTK_ACTIONABLE(self->place)));
}

/* Only the best is open, so that the panel leaves room for the program. */
static void show_fixes(LsProblemCard *self, LsFixes fixes, int position) {
  gtk_widget_set_visible(GTK_WIDGET(self->fixes), fixes.len > 0);
  gtk_widget_set_visible(gtk_widget_get_last_child(GTK_WIDGET(self->fixes)), fixes.len > 1);
  if (fixes.len > 0)
    gtk_box_prepend(self->fixes, ls_fix_row_new(&fixes.items[0], position, 0));
  for (int i = 1; i < fixes.len; i++)
    gtk_box_append(self->other_fixes, ls_fix_row_new(&fixes.items[i], position, i));
}

static void link_to_lesson(LsProblemCard *self, const LsCode *code) {
  const LsLesson *lesson = ls_course_find_explanation(ls_built_in_course(), code);
  if (!lesson)
    return;
  g_autofree char *tooltip = g_strdup_printf("Open the Lesson “%s”", lesson->title);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->lesson), tooltip);
  gtk_actionable_set_action_target(GTK_ACTIONABLE(self->lesson), "s", lesson->name);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(self->lesson), "win.explain");
  g_object_bind_property(self->lesson, "sensitive", self->lesson, "visible", G_BINDING_SYNC_CREATE);
}

GtkWidget *ls_problem_card_new(const LsDiag *diag, int position) {
  LsProblemCard *self = g_object_new(LS_TYPE_PROBLEM_CARD, NULL);
  g_autoptr(LsArena) arena = ls_arena_new();
  gtk_image_set_from_icon_name(self->icon, ls_severity_icon(diag->severity));
  gtk_widget_add_css_class(GTK_WIDGET(self->icon), ls_severity_class(diag->severity));
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->icon), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 ls_severity_name(diag->severity), -1);
  ls_label_set_message(self->message, diag->message);
  gtk_label_set_text(self->code, diag->code->name);
  ls_label_set_message(self->notes, ls_strings_join(arena, diag->notes, "\n"));
  gtk_widget_set_visible(GTK_WIDGET(self->notes), diag->notes.len > 0);
  ls_label_set_message(self->why, explain(arena, diag));

  const char *place = describe_place(arena, diag);
  gtk_button_set_label(self->place, place);
  gtk_widget_set_visible(GTK_WIDGET(self->place), *place);
  gtk_actionable_set_action_target(GTK_ACTIONABLE(self->place), "i", position);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(self->place), "win.show-problem");
  gtk_widget_set_visible(GTK_WIDGET(self->inspect), diag->comparison != NULL);

  link_to_lesson(self, diag->code);
  show_fixes(self, diag->fixes, position);
  return GTK_WIDGET(self);
}

static void ls_problem_card_class_init(LsProblemCardClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  g_type_ensure(LS_TYPE_FLOWING_BIN);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              LS_RESOURCE("problems/problem-card.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsProblemCard, icon);
  gtk_widget_class_bind_template_child(widget_class, LsProblemCard, message);
  gtk_widget_class_bind_template_child(widget_class, LsProblemCard, code);
  gtk_widget_class_bind_template_child(widget_class, LsProblemCard, notes);
  gtk_widget_class_bind_template_child(widget_class, LsProblemCard, why);
  gtk_widget_class_bind_template_child(widget_class, LsProblemCard, inspect);
  gtk_widget_class_bind_template_child(widget_class, LsProblemCard, place);
  gtk_widget_class_bind_template_child(widget_class, LsProblemCard, lesson);
  gtk_widget_class_bind_template_child(widget_class, LsProblemCard, fixes);
  gtk_widget_class_bind_template_child(widget_class, LsProblemCard, other_fixes);
  gtk_widget_class_bind_template_callback(widget_class, on_inspect);
}

static void ls_problem_card_init(LsProblemCard *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
