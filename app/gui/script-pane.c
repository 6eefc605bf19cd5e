#include "app/gui/script-pane.h"

#include "app/gui/author/completer.h"
#include "app/gui/problems/edited-text.h"
#include "app/gui/source-text.h"
#include "app/gui/support.h"
#include "ir/load/author/describe.h"

struct _LsScriptPane {
  AdwBin parent_instance;
  GtkStack *stack;
  GtkTextView *text;
  GtkScrolledWindow *preview_scroller;
  LsEditedText *preview; /* NULL until it is needed */

  LsDocument *document;
  LsScript *script;
  GtkTextBuffer *buffer;
  GtkTextTag *step_tag, *selected_tag;
  GtkTextTag *severity_tags[LS_SEVERITY_WARNING + 1];
  guint language_idle;
  gboolean leading; /* the document is following the cursor, which therefore stays in view */
  gboolean typed;   /* the user has typed since the timeline was made */
};

G_DEFINE_FINAL_TYPE(LsScriptPane, ls_script_pane, ADW_TYPE_BIN)

static gboolean locate_step(LsScriptPane *self, int step, GtkTextIter *start, GtkTextIter *end) {
  const LsTimeline *timeline = ls_document_get_timeline(self->document);
  return step >= 0 && ls_script_locate(self->script, timeline->steps.items[step]->span, start, end);
}

static void show_step(LsScriptPane *self) {
  GtkTextIter start, end;
  ls_buffer_remove_tag(self->buffer, self->step_tag);
  if (!locate_step(self, ls_document_get_step(self->document), &start, &end))
    return;
  gtk_text_iter_set_line_offset(&start, 0);
  gtk_text_buffer_apply_tag(self->buffer, self->step_tag, &start, &end);
  if (!self->leading && !self->typed)
    ls_text_view_reveal(self->text, &start);
}

/* Only the first line of a loop or block is marked. */
static void show_selection(LsScriptPane *self) {
  ls_buffer_remove_tag(self->buffer, self->selected_tag);
  LsSelectables selected = ls_document_get_selected(self->document);
  LS_EACH (node, selected) {
    GtkTextIter start, end;
    if (!ls_script_locate(self->script, node.span, &start, &end))
      continue;
    if (gtk_text_iter_get_line(&end) != gtk_text_iter_get_line(&start)) {
      end = start;
      gtk_text_iter_forward_to_line_end(&end);
    }
    gtk_text_buffer_apply_tag(self->buffer, self->selected_tag, &start, &end);
  }
}

/* An empty span, as for something that is missing, is widened so that it can be seen. */
static gboolean locate_diagnostic(LsScriptPane *self, const LsDiag *diag, GtkTextIter *start,
                                  GtkTextIter *end) {
  if (diag->severity == LS_SEVERITY_NOTE || !ls_script_locate(self->script, diag->span, start, end))
    return FALSE;
  if (gtk_text_iter_ends_line(start))
    gtk_text_iter_backward_char(start);
  else if (gtk_text_iter_equal(start, end))
    gtk_text_iter_forward_char(end);
  return TRUE;
}

static void show_diagnostics(LsScriptPane *self) {
  for (gsize i = 0; i < G_N_ELEMENTS(self->severity_tags); i++)
    ls_buffer_remove_tag(self->buffer, self->severity_tags[i]);
  GtkTextIter start, end;
  LsDiags diagnostics = ls_document_get_diagnostics(self->document);
  LS_EACH (diag, diagnostics)
    if (locate_diagnostic(self, diag, &start, &end))
      gtk_text_buffer_apply_tag(self->buffer, self->severity_tags[diag->severity], &start, &end);
}

static gboolean ends_name(gunichar character, void *data G_GNUC_UNUSED) {
  return !g_unichar_isalnum(character) && character != '_';
}

/* If @place is in the name of a handle. */
static gboolean describe_handle(LsScriptPane *self, GtkTextIter place, GtkTooltip *tooltip) {
  if (!ls_script_is_current(self->script) || ends_name(gtk_text_iter_get_char(&place), NULL))
    return FALSE;
  GtkTextIter top, start = place, end = place;
  if (gtk_text_iter_backward_find_char(&start, ends_name, NULL, NULL))
    gtk_text_iter_forward_char(&start);
  gtk_text_iter_forward_find_char(&end, ends_name, NULL, NULL);
  gtk_text_buffer_get_start_iter(self->buffer, &top);
  g_autofree char *name = gtk_text_iter_get_slice(&start, &end),
                  *before = gtk_text_iter_get_slice(&top, &start);
  g_autoptr(LsArena) arena = ls_arena_new();
  LsDescription handle =
      ls_describe_handle(arena, ls_script_get_timeline(self->script), name, strlen(before));
  g_autofree char *markup =
      handle.title ? ls_message_markup(ls_description_text(arena, handle)) : NULL;
  gtk_tooltip_set_markup(tooltip, markup);
  return markup != NULL;
}

static gboolean on_query_tooltip(LsScriptPane *self, int x, int y, gboolean by_keyboard,
                                 GtkTooltip *tooltip) {
  GtkTextIter place, start, end;
  gtk_text_view_window_to_buffer_coords(self->text, GTK_TEXT_WINDOW_WIDGET, x, y, &x, &y);
  if (by_keyboard || !gtk_text_view_get_iter_at_location(self->text, &place, x, y))
    return FALSE;
  LsDiags diagnostics = ls_document_get_diagnostics(self->document);
  LS_EACH (diag, diagnostics) {
    if (locate_diagnostic(self, diag, &start, &end) &&
        gtk_text_iter_in_range(&place, &start, &end)) {
      g_autofree char *markup = ls_message_markup(diag->message);
      gtk_tooltip_set_markup(tooltip, markup);
      return TRUE;
    }
  }
  return describe_handle(self, place, tooltip);
}

static gboolean covers_line(const LsTimeline *timeline, int step, int line) {
  LsSpan span = timeline->steps.items[step]->span;
  if (!span.source || span.source != timeline->source)
    return FALSE;
  return ls_span_position(span).line <= line &&
         line <= ls_span_position((LsSpan){span.source, span.end, span.end}).line;
}

/* A line in a Python loop makes several steps; the current one is kept if it is among them. */
static int step_of_line(const LsTimeline *timeline, int current, int line) {
  if (current >= 0 && covers_line(timeline, current, line))
    return current;
  for (int step = 0; step < timeline->steps.len; step++)
    if (covers_line(timeline, step, line))
      return step;
  return -1;
}

static LsId node_of_line(const LsTimeline *timeline, int step, int line) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsSelectables nodes = ls_selectables_of_step(arena, timeline, step);
  LS_EACH (node, nodes)
    if (node.kind != LS_SELECTABLE_STORE && node.span.source == timeline->source &&
        ls_span_position(node.span).line == line)
      return node.id;
  return 0;
}

/* On a schedule call the cursor chooses the step, and in the program it selects a loop or block. */
static void follow_cursor(LsScriptPane *self) {
  const LsTimeline *timeline = ls_document_get_timeline(self->document);
  if (self->leading || !ls_script_is_current(self->script) ||
      timeline != ls_script_get_timeline(self->script) || timeline->steps.len == 0)
    return;
  int line = ls_buffer_cursor_line(self->buffer) + 1;
  int step = step_of_line(timeline, ls_document_get_step(self->document), line);
  LsId node = self->typed ? 0 : node_of_line(timeline, 0, line);
  self->leading = TRUE;
  if (node)
    ls_document_select(self->document, 0, node);
  else if (step >= 0)
    ls_document_set_step(self->document, step);
  self->leading = FALSE;
}

static void on_cursor_moved(LsScriptPane *self) {
  if (gtk_widget_is_focus(GTK_WIDGET(self->text)))
    follow_cursor(self);
}

static void on_text_changed(LsScriptPane *self) {
  self->typed = gtk_widget_is_focus(GTK_WIDGET(self->text));
}

static void on_evaluated(LsScriptPane *self) {
  if (self->typed)
    follow_cursor(self);
  self->typed = FALSE;
}

void ls_script_pane_focus(LsScriptPane *self) {
  gtk_widget_grab_focus(GTK_WIDGET(self->text));
}

static void lead_cursor_to(LsScriptPane *self, const GtkTextIter *place) {
  self->leading = TRUE;
  gtk_text_buffer_place_cursor(self->buffer, place);
  self->leading = FALSE;
  ls_text_view_reveal(self->text, place);
}

void ls_script_pane_focus_end(LsScriptPane *self) {
  GtkTextIter end;
  gtk_text_buffer_get_end_iter(self->buffer, &end);
  lead_cursor_to(self, &end);
  ls_script_pane_focus(self);
}

void ls_script_pane_go_to(LsScriptPane *self, LsSpan span) {
  GtkTextIter start, end;
  if (ls_script_locate(self->script, span, &start, &end))
    lead_cursor_to(self, &start);
}

/* By what was read and not by its name, which pasted text lacks. */
static gboolean choose_language(void *data) {
  LsScriptPane *self = data;
  const LsTimeline *timeline = ls_script_get_timeline(self->script);
  gboolean is_cpp =
      timeline && timeline->steps.len > 0 && timeline->steps.items[0]->snapshot.edited;
  gtk_source_buffer_set_language(
      GTK_SOURCE_BUFFER(self->buffer),
      gtk_source_language_manager_get_language(gtk_source_language_manager_get_default(),
                                               is_cpp ? "cpp" : "python3"));
  self->language_idle = 0;
  return G_SOURCE_REMOVE;
}

static void on_opened(LsScriptPane *self) {
  GtkTextIter start, end;
  /* Reading a language's rules takes longer than a frame, so the text is shown first. */
  g_clear_handle_id(&self->language_idle, g_source_remove);
  self->language_idle = g_idle_add_full(G_PRIORITY_LOW, choose_language, self, NULL);
  self->typed = FALSE;
  gtk_widget_set_visible(GTK_WIDGET(self), ls_script_is_editable(self->script));
  if (!locate_step(self, ls_document_get_step(self->document), &start, &end))
    gtk_text_buffer_get_start_iter(self->buffer, &start);
  gtk_text_buffer_place_cursor(self->buffer, &start);
  ls_text_view_reveal(self->text, &start);
}

static void show_preview(LsScriptPane *self) {
  const LsFix *fix = ls_document_get_previewed_fix(self->document);
  gtk_stack_set_visible_child_name(self->stack, fix ? "preview" : "script");
  if (!fix)
    return;
  if (!self->preview) {
    self->preview = ls_edited_text_new(self->buffer);
    gtk_scrolled_window_set_child(self->preview_scroller, GTK_WIDGET(self->preview));
  }
  ls_edited_text_show(self->preview, ls_script_get_timeline(self->script)->source, fix);
}

static GtkTextTag *new_underline(GtkTextBuffer *buffer, const char *name, guint32 colour) {
  GdkRGBA line = ls_rgba(colour, 1), tint = ls_rgba(colour, 0.08f);
  return gtk_text_buffer_create_tag(buffer, name, "underline", PANGO_UNDERLINE_ERROR,
                                    "underline-rgba", &line, "background-rgba", &tint, NULL);
}

void ls_script_pane_bind(LsScriptPane *self, LsDocument *document) {
  self->document = g_object_ref(document);
  self->script = ls_document_get_script(document);
  self->buffer = ls_script_get_buffer(self->script);
  gtk_text_view_set_buffer(self->text, self->buffer);
  ls_buffer_follow_style(self->buffer);

  const LsPalette *palette = ls_palette(FALSE);
  GdkRGBA selected = ls_rgba(palette->selection, 0.3f);
  self->step_tag = ls_buffer_new_line_tag(self->buffer, "step", ls_rgba(palette->selection, 0.16f));
  self->selected_tag =
      gtk_text_buffer_create_tag(self->buffer, "selected", "background-rgba", &selected, NULL);
  self->severity_tags[LS_SEVERITY_WARNING] =
      new_underline(self->buffer, "warning", palette->marks[LS_GRAPH_MARK_CHANGED]);
  self->severity_tags[LS_SEVERITY_ERROR] = new_underline(self->buffer, "error", palette->fault);

  ls_watch(document, "timeline-changed", show_preview, self);
  ls_watch(document, "step-changed", show_step, self);
  ls_watch(document, "selection-changed", show_selection, self);
  ls_watch(document, "diagnostics-changed", show_diagnostics, self);
  ls_watch(self->script, "opened", on_opened, self);
  ls_watch(self->script, "evaluated", on_evaluated, self);
  ls_watch(self->buffer, "cursor-moved", on_cursor_moved, self);
  ls_watch(self->buffer, "changed", on_text_changed, self);
  /* Or else GTK 4.8 may measure new text, and scroll, in the middle of painting. */
  ls_watch(self->buffer, "changed", gtk_widget_queue_resize, self->text);
}

static void ls_script_pane_dispose(GObject *object) {
  g_clear_handle_id(&LS_SCRIPT_PANE(object)->language_idle, g_source_remove);
  g_clear_object(&LS_SCRIPT_PANE(object)->document);
  G_OBJECT_CLASS(ls_script_pane_parent_class)->dispose(object);
}

static void ls_script_pane_class_init(LsScriptPaneClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_script_pane_dispose;
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("script-pane.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsScriptPane, text);
  gtk_widget_class_bind_template_child(widget_class, LsScriptPane, preview_scroller);
  gtk_widget_class_bind_template_child(widget_class, LsScriptPane, stack);
  gtk_widget_class_bind_template_callback(widget_class, on_query_tooltip);
}

static void ls_script_pane_init(LsScriptPane *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  GtkSourceCompletion *completion = gtk_source_view_get_completion(GTK_SOURCE_VIEW(self->text));
  g_autoptr(GtkSourceCompletionProvider) completer = g_object_new(LS_TYPE_COMPLETER, NULL);
  gtk_source_completion_add_provider(completion, completer);
  g_object_set(completion, "select-on-show", TRUE, "show-icons", FALSE, "page-size", 8, NULL);
}
