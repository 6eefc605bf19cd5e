/* Exporting the timeline on view as a report. */
#include "app/gui/chooser.h"
#include "app/gui/support.h"
#include "app/gui/window/window-private.h"
#include "ir/core/write-file.h"
#include "render/report/report.h"

#include <string.h>

typedef struct {
  const LsTimeline *timeline;
  const char *trace, *path;
  const char *outcome;
} Export;

static void write_report(LsArena *arena, void *data, GCancellable *cancellable) {
  Export *export = data;
  g_autoptr(LsArena) scratch = ls_arena_new();
  g_autoptr(GError) error = NULL;
  LsReportOptions options = {TRUE, {.trace_path = export->trace, .cancellable = cancellable}};
  LsReport report = ls_html_report(scratch, export->timeline, options);
  if (!report.html)
    return;
  g_autofree char *name = g_filename_display_basename(export->path);
  if (!ls_write_file(export->path, report.html, -1, &error))
    export->outcome = ls_format(arena, "The report was not saved: %s", error->message);
  else if (report.omission)
    export->outcome = ls_format(arena, "Saved %s, without graphs: %s", name, report.omission);
  else
    export->outcome = ls_format(arena, "Saved %s", name);
}

void ls_window_stop_report(LsWindow *self) {
  ls_job_clear(&self->reporting);
  g_autoptr(AdwToast) toast = g_steal_pointer(&self->report_toast);
  if (toast)
    adw_toast_dismiss(toast);
}

static void on_written(void *owner, void *export) {
  LsWindow *self = owner;
  g_autoptr(AdwToast) toast = g_steal_pointer(&self->report_toast);
  if (toast)
    adw_toast_dismiss(toast);
  ls_toast(GTK_WIDGET(self->pages), ((Export *)export)->outcome);
}

/* Closing the toast leaves the work going on. */
static void on_toast_dismissed(LsWindow *self, AdwToast *toast) {
  if (toast == self->report_toast)
    g_clear_object(&self->report_toast);
}

static void show_progress(LsWindow *self) {
  self->report_toast = g_object_new(ADW_TYPE_TOAST, "title", "Writing the report…", "timeout", 0,
                                    "button-label", "Cancel", "action-name", "win.cancel-report",
                                    "priority", ADW_TOAST_PRIORITY_HIGH, NULL);
  ls_watch(self->report_toast, "dismissed", on_toast_dismissed, self);
  GtkWidget *overlay = gtk_widget_get_ancestor(GTK_WIDGET(self->pages), ADW_TYPE_TOAST_OVERLAY);
  adw_toast_overlay_add_toast(ADW_TOAST_OVERLAY(overlay), g_object_ref(self->report_toast));
}

static void export_to(void *owner, const char *path) {
  static const LsJobKind reporting = {write_report, on_written, 0};
  LsWindow *self = owner;
  LsTimeline *timeline = ls_document_get_timeline(self->document);
  if (!path || !timeline)
    return;
  ls_window_stop_report(self);
  LsArena *arena = ls_arena_new_holding(timeline);
  Export *export = ls_new(arena, Export);
  *export = (Export){timeline, ls_strdup(arena, ls_script_get_trace(self->script)),
                     ls_strdup(arena, path)};
  ls_job_start(&self->reporting, &reporting, self, arena, export);
  show_progress(self);
}

static void activate_export(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                            GVariant *parameter G_GNUC_UNUSED) {
  const char *name = ls_script_get_name(LS_WINDOW(widget)->script);
  const char *dot = strrchr(name, '.');
  g_autofree char *suggestion = g_strdup_printf(
      "%.*s.html", (int)(dot && dot != name ? dot - name : (int)strlen(name)), name);
  ls_choose_file(widget, "Export Report", suggestion, export_to);
}

/* The toast dismisses itself. */
static void activate_cancel(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                            GVariant *parameter G_GNUC_UNUSED) {
  ls_job_cancel(&LS_WINDOW(widget)->reporting);
}

static void enable_export(LsWindow *self) {
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "win.export-report",
                                ls_document_get_timeline(self->document) != NULL);
}

void ls_window_class_init_report(GtkWidgetClass *widget_class) {
  gtk_widget_class_install_action(widget_class, "win.export-report", NULL, activate_export);
  gtk_widget_class_install_action(widget_class, "win.cancel-report", NULL, activate_cancel);
}

void ls_window_init_report(LsWindow *self) {
  enable_export(self);
  ls_watch(self->document, "timeline-changed", enable_export, self);
}
