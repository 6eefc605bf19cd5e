#include "app/gui/tiles/program-pane.h"

#include "app/gui/diff/strips.h"
#include "app/gui/source-text.h"
#include "app/gui/support.h"
#include "ir/text/print.h"

struct _LsProgramPane {
  AdwBin parent_instance;
  GtkTextView *text;

  LsExplorer *explorer;
  GtkTextBuffer *buffer;
  GtkTextTag *changed_tag, *selected_tag;
  LsArena *arena, *baseline_arena;
  const LsListing *listing;  /* that the buffer holds; only its text is used once it is stale */
  const LsListing *baseline; /* NULL until it is needed */
  gboolean is_stale;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE(LsProgramPane, ls_program_pane, ADW_TYPE_BIN)

/* Half as deep as in text, since the pane is narrow and nests are deep. */
static int indent_of(const LsLine *line) {
  return line->indent * LS_STRIP_INDENT;
}

static const char *text_of(LsArena *arena, const LsLine *line) {
  return ls_format(arena, "%*s%s\n", indent_of(line), "", line->text);
}

static gboolean lines_match(const LsLine *a, const LsLine *b) {
  return a->indent == b->indent && g_str_equal(a->text, b->text);
}

/* Replaces only the lines that differ, so that the view stays where it was scrolled to. */
static void show_listing(LsProgramPane *self, LsArena *arena, const LsListing *listing) {
  int n_old = self->listing ? self->listing->lines.len : 0;
  for (int i = 0; i < listing->lines.len; i++) {
    if (i < n_old && lines_match(&self->listing->lines.items[i], &listing->lines.items[i]))
      continue;
    GtkTextIter start, end;
    gtk_text_buffer_get_iter_at_line(self->buffer, &start, i);
    gtk_text_buffer_get_iter_at_line(self->buffer, &end, i + 1);
    gtk_text_buffer_delete(self->buffer, &start, &end);
    gtk_text_buffer_insert(self->buffer, &start, text_of(arena, &listing->lines.items[i]), -1);
  }
  GtkTextIter start, end;
  gtk_text_buffer_get_iter_at_line(self->buffer, &start, listing->lines.len);
  gtk_text_buffer_get_end_iter(self->buffer, &end);
  gtk_text_buffer_delete(self->buffer, &start, &end);
}

static gboolean tokens_match(const LsLine *a, const LsLine *b, int index) {
  if (index >= b->tokens.len)
    return FALSE;
  LsToken x = a->tokens.items[index], y = b->tokens.items[index];
  return x.end - x.start == y.end - y.start &&
         memcmp(a->text + x.start, b->text + y.start, x.end - x.start) == 0;
}

static void tag_bytes(LsProgramPane *self, GtkTextTag *tag, int line, int from, int to) {
  int indent = indent_of(&self->listing->lines.items[line]);
  GtkTextIter start, end;
  gtk_text_buffer_get_iter_at_line_index(self->buffer, &start, line, indent + from);
  gtk_text_buffer_get_iter_at_line_index(self->buffer, &end, line, indent + to);
  gtk_text_buffer_apply_tag(self->buffer, tag, &start, &end);
}

/* Other factors change numbers and add or drop guards, so lines are paired by their kinds. */
static void mark_changes(LsProgramPane *self) {
  ls_buffer_remove_tag(self->buffer, self->changed_tag);
  int next = 0, n_old = self->baseline->lines.len;
  for (int i = 0; i < self->listing->lines.len; i++) {
    const LsLine *line = &self->listing->lines.items[i], *olds = self->baseline->lines.items;
    while (next < n_old && olds[next].kind == LS_LINE_PREDICATE && line->kind != LS_LINE_PREDICATE)
      next++;
    gboolean is_new =
        next == n_old || (line->kind == LS_LINE_PREDICATE && olds[next].kind != line->kind);
    const LsLine *old = is_new ? NULL : &olds[next++];
    if (!old || old->tokens.len != line->tokens.len)
      tag_bytes(self, self->changed_tag, i, 0, (int)strlen(line->text));
    for (int k = 0; old && old->tokens.len == line->tokens.len && k < line->tokens.len; k++)
      if (!tokens_match(line, old, k))
        tag_bytes(self, self->changed_tag, i, line->tokens.items[k].start,
                  line->tokens.items[k].end);
  }
}

static void show_selection(LsProgramPane *self) {
  ls_buffer_remove_tag(self->buffer, self->selected_tag);
  if (self->is_stale || !self->listing)
    return;
  g_autoptr(LsArena) arena = ls_arena_new();
  LsIds selected = ls_explorer_get_selected(self->explorer, arena);
  for (int i = 0; selected.len > 0 && i < self->listing->lines.len; i++)
    LS_EACH (token, self->listing->lines.items[i].tokens)
      if (token.node && token.kind != LS_TOKEN_NUMBER && ls_ids_contain(selected, token.node))
        tag_bytes(self, self->selected_tag, i, token.start, token.end);
}

static void reveal_loops(LsProgramPane *self) {
  int line = 0;
  while (line + 1 < self->listing->lines.len &&
         self->listing->lines.items[line].kind != LS_LINE_LOOP)
    line++;
  GtkTextIter place;
  gtk_text_buffer_get_iter_at_line(self->buffer, &place, line);
  gtk_text_buffer_place_cursor(self->buffer, &place);
  gtk_text_iter_forward_lines(&place, 3);
  ls_text_view_reveal(self->text, &place);
}

/* Does nothing while the pane is hidden; it is called again when the pane is shown. */
static void refresh(LsProgramPane *self) {
  const LsTileStudy *study = ls_explorer_get_study(self->explorer);
  const LsTileTrial *trial = ls_explorer_get_trial(self->explorer);
  self->is_stale = !gtk_widget_get_mapped(GTK_WIDGET(self)) || !study || trial->refusal;
  gtk_widget_set_sensitive(GTK_WIDGET(self->text), study && !trial->refusal);
  if (self->is_stale)
    return;
  LsDialect dialect = study->timeline->dialect;
  gboolean is_first = !self->baseline;
  if (is_first) {
    const LsFunc *given = ls_explorer_get_baseline(self->explorer)->program.func;
    self->baseline_arena = ls_arena_new();
    self->baseline = ls_listing_of_func(self->baseline_arena, given ? given : study->func, dialect);
  }
  LsArena *arena = ls_arena_new();
  const LsListing *listing = ls_listing_of_func(arena, trial->program.func, dialect);
  self->updating = TRUE;
  show_listing(self, arena, listing);
  g_clear_pointer(&self->arena, ls_arena_free);
  self->arena = arena;
  self->listing = listing;
  if (is_first)
    reveal_loops(self);
  self->updating = FALSE;
  mark_changes(self);
  show_selection(self);
  gtk_widget_queue_resize(GTK_WIDGET(self->text)); /* so that lines are measured before painting */
}

static void on_study_changed(LsProgramPane *self) {
  self->baseline = NULL;
  g_clear_pointer(&self->baseline_arena, ls_arena_free);
}

static void on_cursor_moved(LsProgramPane *self) {
  GtkTextIter place;
  gtk_text_buffer_get_iter_at_mark(self->buffer, &place, gtk_text_buffer_get_insert(self->buffer));
  int number = gtk_text_iter_get_line(&place);
  if (self->updating || self->is_stale || !self->listing || number >= self->listing->lines.len)
    return;
  const LsLine *line = &self->listing->lines.items[number];
  int offset = gtk_text_iter_get_line_index(&place) - indent_of(line);
  LS_EACH (token, line->tokens)
    if (token.node && token.start <= offset && offset <= token.end)
      ls_explorer_select(self->explorer, token.node);
}

void ls_program_pane_bind(LsProgramPane *self, LsExplorer *explorer) {
  self->explorer = g_object_ref(explorer);
  ls_watch(explorer, "study-changed", on_study_changed, self);
  ls_watch(explorer, "trial-changed", refresh, self);
  ls_watch(ls_explorer_get_document(explorer), "selection-changed", show_selection, self);
}

static void ls_program_pane_dispose(GObject *object) {
  LsProgramPane *self = LS_PROGRAM_PANE(object);
  self->listing = NULL;
  on_study_changed(self);
  g_clear_pointer(&self->arena, ls_arena_free);
  g_clear_object(&self->explorer);
  G_OBJECT_CLASS(ls_program_pane_parent_class)->dispose(object);
}

static void ls_program_pane_class_init(LsProgramPaneClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_program_pane_dispose;
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("tiles/program-pane.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsProgramPane, text);
  gtk_widget_class_bind_template_callback(widget_class, refresh);
}

static void ls_program_pane_init(LsProgramPane *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  self->buffer = gtk_text_view_get_buffer(self->text);
  gtk_text_buffer_set_enable_undo(self->buffer, FALSE);
  gtk_source_buffer_set_highlight_matching_brackets(GTK_SOURCE_BUFFER(self->buffer), FALSE);
  gtk_source_buffer_set_language(GTK_SOURCE_BUFFER(self->buffer),
                                 gtk_source_language_manager_get_language(
                                     gtk_source_language_manager_get_default(), "python3"));
  GdkRGBA changed = ls_rgba(ls_palette(TRUE)->marks[LS_GRAPH_MARK_CHANGED], 0.35f);
  GdkRGBA selected = ls_rgba(ls_palette(FALSE)->selection, 0.25f);
  self->changed_tag =
      gtk_text_buffer_create_tag(self->buffer, "changed", "background-rgba", &changed, "underline",
                                 PANGO_UNDERLINE_SINGLE, NULL);
  self->selected_tag =
      gtk_text_buffer_create_tag(self->buffer, "selected", "background-rgba", &selected, NULL);
  ls_buffer_follow_style(self->buffer);
  ls_watch(self->buffer, "cursor-moved", on_cursor_moved, self);
}
