#include "app/gui/memory/recovery-bar.h"

#include "app/gui/memory/drafts.h"
#include "app/gui/support.h"

/* The most typing that a kill can take away. */
#define DRAFT_INTERVAL_MS 500

struct _LsRecoveryBar {
  AdwBin parent_instance;
  GtkLabel *text;

  LsScript *script;
  LsDraftSlot *own; /* NULL while there is nothing unsaved */
  guint timer;

  LsDraftSlot *offered;
  LsArena *arena; /* of the draft on offer */
  LsScriptDraft draft;
  gboolean is_restoring;
};

G_DEFINE_FINAL_TYPE(LsRecoveryBar, ls_recovery_bar, ADW_TYPE_BIN)

static void drop(LsDraftSlot **slot) {
  if (*slot)
    ls_draft_slot_erase(*slot);
  g_clear_pointer(slot, ls_draft_slot_free);
}

static void keep_draft(void *data) {
  LsRecoveryBar *self = data;
  self->timer = 0;
  GtkTextBuffer *buffer = ls_script_get_buffer(self->script);
  g_autofree char *text = NULL;
  g_object_get(buffer, "text", &text, NULL);
  if (!gtk_text_buffer_get_modified(buffer) || !text[strspn(text, " \t\r\n")]) {
    drop(&self->own);
    return;
  }
  if (!self->own)
    self->own = ls_draft_slot_new();
  if (self->own)
    ls_draft_slot_write(self->own, &(LsScriptDraft){ls_script_get_name(self->script),
                                                    ls_script_get_path(self->script),
                                                    ls_script_get_etag(self->script), text,
                                                    g_get_real_time() / G_USEC_PER_SEC});
}

static void on_edited(LsRecoveryBar *self) {
  if (!self->timer &&
      (self->own || gtk_text_buffer_get_modified(ls_script_get_buffer(self->script))))
    self->timer = g_timeout_add_once(DRAFT_INTERVAL_MS, keep_draft, self);
}

static void offer_next(LsRecoveryBar *self, const char *path) {
  g_clear_pointer(&self->arena, ls_arena_free);
  self->arena = ls_arena_new();
  self->offered = ls_draft_slot_adopt(self->arena, path, &self->draft);
  gtk_widget_set_visible(GTK_WIDGET(self), self->offered != NULL);
  if (!self->offered)
    return;
  g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(self->draft.time);
  g_autofree char *when = time ? g_date_time_format(time, " on %-d %B at %H:%M") : NULL;
  g_autofree char *text = g_strdup_printf("“%s” had unsaved edits when Loopscope stopped%s.",
                                          self->draft.name, when ? when : "");
  gtk_label_set_text(self->text, text);
}

static void on_discard(LsRecoveryBar *self) {
  drop(&self->offered);
  offer_next(self, NULL);
}

void ls_recovery_bar_restore(LsRecoveryBar *self) {
  self->is_restoring = self->offered != NULL;
  if (self->is_restoring)
    ls_script_open_edits(self->script, self->draft.path, self->draft.name, self->draft.etag,
                         self->draft.text);
}

/* The restored draft becomes this window's own, so there is no moment at which it is on no disk. */
static void on_opened(LsRecoveryBar *self) {
  if (self->is_restoring && gtk_text_buffer_get_modified(ls_script_get_buffer(self->script))) {
    drop(&self->own);
    self->own = self->offered;
    offer_next(self, NULL);
  }
  self->is_restoring = FALSE;
}

void ls_recovery_bar_start(LsRecoveryBar *self, LsScript *script, const char *path) {
  self->script = g_object_ref(script);
  ls_watch(ls_script_get_buffer(script), "changed", on_edited, self);
  ls_watch(ls_script_get_buffer(script), "modified-changed", on_edited, self);
  ls_watch(script, "opened", on_opened, self);
  offer_next(self, path);
}

/* A window that closes has asked about its edits. A draft that was only on offer stays. */
static void ls_recovery_bar_dispose(GObject *object) {
  LsRecoveryBar *self = LS_RECOVERY_BAR(object);
  g_clear_handle_id(&self->timer, g_source_remove);
  drop(&self->own);
  g_clear_pointer(&self->offered, ls_draft_slot_free);
  g_clear_pointer(&self->arena, ls_arena_free);
  g_clear_object(&self->script);
  G_OBJECT_CLASS(ls_recovery_bar_parent_class)->dispose(object);
}

static void ls_recovery_bar_class_init(LsRecoveryBarClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_recovery_bar_dispose;
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("memory/recovery-bar.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsRecoveryBar, text);
  gtk_widget_class_bind_template_callback(widget_class, on_discard);
}

static void ls_recovery_bar_init(LsRecoveryBar *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
