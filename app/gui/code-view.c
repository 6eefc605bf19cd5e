#include "app/gui/code-view.h"

#include "app/gui/job.h"
#include "app/gui/source-text.h"
#include "app/gui/support.h"
#include "ir/codegen/codegen.h"

typedef struct {
  const LsTimeline *timeline;
  int step;
  const LsModule *module;
  LsTarget target;
  LsGenerated code;
} Generation;

struct _LsCodeView {
  AdwBin parent_instance;
  GtkToggleButton *c_button, *cuda_button;
  GtkLabel *summary;
  GtkStack *stack;
  AdwStatusPage *status;
  GtkTextView *text;

  LsDocument *document;
  GtkTextBuffer *buffer;
  GtkTextTag *selected_tag;
  LsJob job;
  const Generation *shown;
  gboolean has_chosen_target;
  gboolean updating; /* the controls or the text are being set, and not by the user */
  gboolean picking;  /* a change of selection comes from here, so it is in view already */
};

G_DEFINE_FINAL_TYPE(LsCodeView, ls_code_view, ADW_TYPE_BIN)

static gboolean is_current(LsCodeView *self) {
  return self->shown && self->shown->timeline == ls_document_get_timeline(self->document) &&
         self->shown->step == ls_document_get_step(self->document);
}

static gboolean share_an_id(LsIds a, LsIds b) {
  LS_EACH (id, a)
    if (ls_ids_contain(b, id))
      return TRUE;
  return FALSE;
}

static void show_selection(LsCodeView *self) {
  if (!is_current(self))
    return;
  ls_buffer_remove_tag(self->buffer, self->selected_tag);
  gboolean reveal = !self->picking;
  for (int line = 0; line < self->shown->code.lines.len; line++) {
    if (!share_an_id(self->shown->code.lines.items[line],
                     ls_document_get_selected_ids(self->document)))
      continue;
    GtkTextIter start, end;
    gtk_text_buffer_get_iter_at_line(self->buffer, &start, line);
    gtk_text_buffer_get_iter_at_line(self->buffer, &end, line + 1);
    gtk_text_buffer_apply_tag(self->buffer, self->selected_tag, &start, &end);
    if (reveal)
      ls_text_view_reveal(self->text, &start);
    reveal = FALSE;
  }
}

/* A store stands for the block that it is in, which is what the other views show. */
static void on_cursor_moved(LsCodeView *self) {
  int line = ls_buffer_cursor_line(self->buffer);
  if (self->updating || !is_current(self) || line >= self->shown->code.lines.len)
    return;
  self->picking = TRUE;
  ls_document_select(self->document, self->shown->step, 0);
  LS_EACH (id, self->shown->code.lines.items[line]) {
    const LsSelection *selection = ls_document_get_selection(self->document);
    if (!selection || ls_selection_origin(selection)->kind == LS_SELECTABLE_STORE)
      ls_document_select(self->document, self->shown->step, id);
  }
  self->picking = FALSE;
}

static void show_status(LsCodeView *self, const char *text) {
  ls_status_page_explain(self->status, "No Code", text);
  gtk_stack_set_visible_child(self->stack, GTK_WIDGET(self->status));
  gtk_label_set_text(self->summary, "");
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "code.copy", FALSE);
}

static const char *first_error(LsDiags diagnostics) {
  LS_EACH (diag, diagnostics)
    if (diag->severity == LS_SEVERITY_ERROR)
      return diag->message;
  return "";
}

static void on_generated(void *owner, void *data) {
  LsCodeView *self = owner;
  const Generation *shown = self->shown = data;
  if (!shown->code.text) {
    show_status(self, first_error(shown->code.diagnostics));
    return;
  }
  GtkSourceLanguage *language = gtk_source_language_manager_get_language(
      gtk_source_language_manager_get_default(), ls_target_name(shown->target));
  self->updating = TRUE;
  gtk_source_buffer_set_language(GTK_SOURCE_BUFFER(self->buffer), language);
  ls_buffer_load(self->buffer, shown->code.text);
  self->updating = FALSE;
  show_selection(self);

  g_autofree char *summary =
      g_strdup_printf("%d %s%s, %d lines", shown->code.n_kernels,
                      shown->target == LS_TARGET_CUDA ? "kernel" : "function",
                      shown->code.n_kernels == 1 ? "" : "s", shown->code.lines.len);
  gtk_label_set_text(self->summary, summary);
  gtk_stack_set_visible_child_name(self->stack, "code");
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "code.copy", TRUE);
}

static void generate(LsArena *arena, void *data, GCancellable *cancellable G_GNUC_UNUSED) {
  Generation *generation = data;
  generation->code =
      ls_generate(arena, generation->module, (LsCodegenOptions){.target = generation->target});
}

/* Until the user chooses, the target is the one that suits the program. */
static LsTarget settle_target(LsCodeView *self, const LsModule *module) {
  if (!self->has_chosen_target) {
    self->updating = TRUE;
    gtk_toggle_button_set_active(
        ls_natural_target(module) == LS_TARGET_CUDA ? self->cuda_button : self->c_button, TRUE);
    self->updating = FALSE;
  }
  return gtk_toggle_button_get_active(self->cuda_button) ? LS_TARGET_CUDA : LS_TARGET_C;
}

/* Does nothing while the view is hidden; it is called again when the view is shown. */
static void refresh(LsCodeView *self) {
  static const LsJobKind generating = {generate, on_generated, 0};
  ls_job_cancel(&self->job);
  if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;
  LsTimeline *timeline = ls_document_get_timeline(self->document);
  int step = ls_document_get_step(self->document);
  int program = ls_timeline_shown_step(timeline, step);
  const LsModule *module = program >= 0 ? ls_timeline_snapshot(timeline, program)->module : NULL;
  if (!module) {
    show_status(self, "This step has no loop program to compile.");
    return;
  }
  LsArena *arena = ls_arena_new_holding(timeline);
  Generation *generation = ls_new(arena, Generation);
  *generation = (Generation){
      .timeline = timeline, .step = step, .module = module, .target = settle_target(self, module)};
  ls_job_start(&self->job, &generating, self, arena, generation);
}

static void on_target_toggled(LsCodeView *self, GtkToggleButton *button) {
  if (self->updating || !gtk_toggle_button_get_active(button))
    return;
  self->has_chosen_target = TRUE;
  refresh(self);
}

static void on_opened(LsCodeView *self) {
  self->has_chosen_target = FALSE;
  refresh(self);
}

static void activate_copy(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                          GVariant *parameter G_GNUC_UNUSED) {
  gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), LS_CODE_VIEW(widget)->shown->code.text);
  ls_toast(widget, "Copied the code");
}

void ls_code_view_bind(LsCodeView *self, LsDocument *document) {
  self->document = g_object_ref(document);
  ls_watch(document, "step-changed", refresh, self);
  ls_watch(document, "selection-changed", show_selection, self);
  ls_watch(ls_document_get_script(document), "opened", on_opened, self);
}

static void ls_code_view_dispose(GObject *object) {
  LsCodeView *self = LS_CODE_VIEW(object);
  ls_job_clear(&self->job);
  self->shown = NULL;
  g_clear_object(&self->document);
  G_OBJECT_CLASS(ls_code_view_parent_class)->dispose(object);
}

static void ls_code_view_class_init(LsCodeViewClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_code_view_dispose;
  gtk_widget_class_install_action(widget_class, "code.copy", NULL, activate_copy);
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("code-view.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsCodeView, c_button);
  gtk_widget_class_bind_template_child(widget_class, LsCodeView, cuda_button);
  gtk_widget_class_bind_template_child(widget_class, LsCodeView, summary);
  gtk_widget_class_bind_template_child(widget_class, LsCodeView, stack);
  gtk_widget_class_bind_template_child(widget_class, LsCodeView, status);
  gtk_widget_class_bind_template_child(widget_class, LsCodeView, text);
  gtk_widget_class_bind_template_callback(widget_class, refresh);
  gtk_widget_class_bind_template_callback(widget_class, on_target_toggled);
}

static void ls_code_view_init(LsCodeView *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  self->buffer = gtk_text_view_get_buffer(self->text);
  self->selected_tag =
      ls_buffer_new_line_tag(self->buffer, "selected", ls_rgba(ls_palette(FALSE)->selection, 0.2f));
  ls_buffer_follow_style(self->buffer);
  ls_watch(self->buffer, "cursor-moved", on_cursor_moved, self);
}
