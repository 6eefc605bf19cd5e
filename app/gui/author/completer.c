#include "app/gui/author/completer.h"

#include "app/gui/job.h"
#include "app/gui/support.h"
#include "ir/load/author/completion.h"

/* GtkSourceView wants an object for each completion. */
#define LS_TYPE_SUGGESTION (ls_suggestion_get_type())
G_DECLARE_FINAL_TYPE(LsSuggestion, ls_suggestion, LS, SUGGESTION, GObject)

struct _LsSuggestion {
  GObject parent_instance;
  char *word, *text, *detail, *summary;
};

G_DEFINE_FINAL_TYPE_WITH_CODE(LsSuggestion, ls_suggestion, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(GTK_SOURCE_TYPE_COMPLETION_PROPOSAL, NULL))

static void ls_suggestion_finalize(GObject *object) {
  LsSuggestion *self = LS_SUGGESTION(object);
  g_free(self->word);
  g_free(self->text);
  g_free(self->detail);
  g_free(self->summary);
  G_OBJECT_CLASS(ls_suggestion_parent_class)->finalize(object);
}

static void ls_suggestion_class_init(LsSuggestionClass *klass) {
  G_OBJECT_CLASS(klass)->finalize = ls_suggestion_finalize;
}

static void ls_suggestion_init(LsSuggestion *self G_GNUC_UNUSED) {}

static LsSuggestion *suggestion_new(LsCompletion item) {
  LsSuggestion *self = g_object_new(LS_TYPE_SUGGESTION, NULL);
  self->word = g_strdup(item.word);
  self->text = g_strdup(item.text);
  self->detail = g_strdup(item.detail);
  self->summary = g_strdup(item.summary);
  return self;
}

typedef struct {
  const char *text;
  gsize offset;
  LsCompletions found;
} Request;

struct _LsCompleter {
  GObject parent_instance;
  LsJob job;
  GTask *task;     /* that the job will answer */
  GListStore *all; /* whatever has been typed of the word */
  int start;       /* of that word, in characters */
};

static void provider_init(GtkSourceCompletionProviderInterface *provider);

G_DEFINE_FINAL_TYPE_WITH_CODE(LsCompleter, ls_completer, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(GTK_SOURCE_TYPE_COMPLETION_PROVIDER,
                                                    provider_init))

/* From the start of the word to the cursor. */
static GtkTextBuffer *find_word(LsCompleter *self, GtkSourceCompletionContext *context,
                                GtkTextIter *start, GtkTextIter *end) {
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER(gtk_source_completion_context_get_buffer(context));
  if (buffer) {
    gtk_text_buffer_get_iter_at_offset(buffer, start, self->start);
    gtk_text_buffer_get_iter_at_mark(buffer, end, gtk_text_buffer_get_insert(buffer));
  }
  return buffer;
}

/* Words that begin with what was typed come before those that only hold it. One that has been typed
 * in full is left out, so that Return still ends the line. */
static void refilter(GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
                     GListModel *model) {
  LsCompleter *self = LS_COMPLETER(provider);
  GtkTextIter start, end;
  if (!find_word(self, context, &start, &end))
    return;
  g_autofree char *typed = gtk_text_iter_get_slice(&start, &end);
  g_autoptr(GPtrArray) matches = g_ptr_array_new();
  int n_leading = 0;
  for (guint i = 0; i < g_list_model_get_n_items(G_LIST_MODEL(self->all)); i++) {
    g_autoptr(LsSuggestion) suggestion = g_list_model_get_item(G_LIST_MODEL(self->all), i);
    const char *found = strstr(suggestion->word, typed);
    if (found && (found == suggestion->word || strlen(typed) > 1) &&
        !g_str_equal(suggestion->text, typed))
      g_ptr_array_insert(matches, found == suggestion->word ? n_leading++ : -1, suggestion);
  }
  g_list_store_splice(G_LIST_STORE(model), 0, g_list_model_get_n_items(model), matches->pdata,
                      matches->len);
}

static void complete(LsArena *arena, void *data, GCancellable *cancellable) {
  Request *request = data;
  request->found = ls_complete(arena, request->text, request->offset,
                               &(LsLoadOptions){.cancellable = cancellable});
}

static void answer(LsCompleter *self) {
  g_autoptr(GTask) task = g_steal_pointer(&self->task);
  if (!task)
    return;
  GListModel *model = G_LIST_MODEL(g_list_store_new(LS_TYPE_SUGGESTION));
  refilter(GTK_SOURCE_COMPLETION_PROVIDER(self), g_task_get_task_data(task), model);
  g_task_return_pointer(task, model, g_object_unref);
}

/* GTK cannot place a popup at a cursor that the editor is still scrolling to. */
static gboolean is_cursor_in_view(GtkSourceCompletionContext *context) {
  GtkSourceView *view = gtk_source_completion_context_get_view(context);
  if (!view)
    return FALSE;
  GdkRectangle cursor, visible;
  gtk_text_view_get_cursor_locations(GTK_TEXT_VIEW(view), NULL, &cursor, NULL);
  gtk_text_view_get_visible_rect(GTK_TEXT_VIEW(view), &visible);
  cursor.width = 1;
  return gdk_rectangle_intersect(&cursor, &visible, NULL);
}

static void on_completed(void *owner, void *data) {
  LsCompleter *self = owner;
  const Request *request = data;
  self->start = (int)g_utf8_strlen(request->text, (gssize)request->found.start);
  LS_EACH (item, request->found.items) {
    g_autoptr(LsSuggestion) suggestion = suggestion_new(item);
    g_list_store_append(self->all, suggestion);
  }
  if (self->task && !is_cursor_in_view(g_task_get_task_data(self->task)))
    g_list_store_remove_all(self->all);
  answer(self);
}

static void populate_async(GtkSourceCompletionProvider *provider,
                           GtkSourceCompletionContext *context, GCancellable *cancellable,
                           GAsyncReadyCallback callback, void *data) {
  static const LsJobKind completing = {complete, on_completed, 0};
  LsCompleter *self = LS_COMPLETER(provider);
  g_list_store_remove_all(self->all);
  answer(self); /* an earlier request, with nothing */
  self->task = g_task_new(self, cancellable, callback, data);
  g_task_set_task_data(self->task, g_object_ref(context), g_object_unref);

  GtkTextIter start, cursor;
  GtkTextBuffer *buffer = find_word(self, context, &start, &cursor);
  char *text;
  g_object_get(buffer, "text", &text, NULL);
  LsArena *arena = ls_arena_new();
  Request *request = ls_new(arena, Request);
  request->text = ls_arena_adopt(arena, text, g_free);
  request->offset = g_utf8_offset_to_pointer(text, gtk_text_iter_get_offset(&cursor)) - text;
  ls_job_start(&self->job, &completing, self, arena, request);
}

static GListModel *populate_finish(GtkSourceCompletionProvider *provider G_GNUC_UNUSED,
                                   GAsyncResult *result, GError **error) {
  return g_task_propagate_pointer(G_TASK(result), error);
}

static gboolean is_trigger(GtkSourceCompletionProvider *provider G_GNUC_UNUSED,
                           const GtkTextIter *place G_GNUC_UNUSED, gunichar typed) {
  return typed == '.' || typed == '"' || typed == '\'';
}

static void display(GtkSourceCompletionProvider *provider G_GNUC_UNUSED,
                    GtkSourceCompletionContext *context G_GNUC_UNUSED,
                    GtkSourceCompletionProposal *proposal, GtkSourceCompletionCell *cell) {
  const LsSuggestion *suggestion = LS_SUGGESTION(proposal);
  GtkSourceCompletionColumn column = gtk_source_completion_cell_get_column(cell);
  if (column == GTK_SOURCE_COMPLETION_COLUMN_TYPED_TEXT)
    gtk_source_completion_cell_set_text(cell, suggestion->word);
  else if (column == GTK_SOURCE_COMPLETION_COLUMN_AFTER)
    gtk_source_completion_cell_set_text(cell, suggestion->detail);
  else
    gtk_source_completion_cell_set_text(
        cell, column == GTK_SOURCE_COMPLETION_COLUMN_COMMENT ? suggestion->summary : NULL);
}

static void activate(GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
                     GtkSourceCompletionProposal *proposal) {
  const LsSuggestion *suggestion = LS_SUGGESTION(proposal);
  GtkTextIter start, end;
  GtkTextBuffer *buffer = find_word(LS_COMPLETER(provider), context, &start, &end);
  gboolean has_bracket = suggestion->summary && gtk_text_iter_get_char(&end) == '(';
  gtk_text_buffer_begin_user_action(buffer);
  gtk_text_buffer_delete(buffer, &start, &end);
  gtk_text_buffer_insert(buffer, &start, has_bracket ? suggestion->word : suggestion->text, -1);
  gtk_text_buffer_end_user_action(buffer);
}

static void provider_init(GtkSourceCompletionProviderInterface *provider) {
  provider->is_trigger = is_trigger;
  provider->populate_async = populate_async;
  provider->populate_finish = populate_finish;
  provider->refilter = refilter;
  provider->display = display;
  provider->activate = activate;
}

static void ls_completer_finalize(GObject *object) {
  LsCompleter *self = LS_COMPLETER(object);
  ls_job_clear(&self->job);
  g_object_unref(self->all);
  G_OBJECT_CLASS(ls_completer_parent_class)->finalize(object);
}

static void ls_completer_class_init(LsCompleterClass *klass) {
  G_OBJECT_CLASS(klass)->finalize = ls_completer_finalize;
}

static void ls_completer_init(LsCompleter *self) {
  self->all = g_list_store_new(LS_TYPE_SUGGESTION);
}
