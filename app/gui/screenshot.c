#include "app/gui/screenshot.h"

#include "app/gui/job.h"
#include "ir/core/write-file.h"

/* Layout can call for more layout, as when a pane scrolls once its lines have been measured. */
#define QUIET_FRAMES 3
#define MAX_REPAINTS 20

static void count_frame(int *frames) {
  ++*frames;
}

void ls_window_settle(GtkWindow *window) {
  GdkFrameClock *clock = gtk_widget_get_frame_clock(GTK_WIDGET(window));
  int frames = 0;
  gulong counter = g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(count_frame), &frames);
  while (frames < QUIET_FRAMES || g_main_context_pending(NULL)) {
    if (ls_jobs_are_pending())
      frames = 0;
    else if (frames < QUIET_FRAMES && !g_main_context_pending(NULL))
      gdk_frame_clock_request_phase(clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
    g_main_context_iteration(NULL, TRUE);
  }
  g_signal_handler_disconnect(clock, counter);
}

static GskRenderNode *last_painted(GtkWidget *widget, graphene_size_t size) {
  g_autoptr(GdkPaintable) paintable = gtk_widget_paintable_new(widget);
  GtkSnapshot *snapshot = gtk_snapshot_new();
  gdk_paintable_snapshot(paintable, snapshot, size.width, size.height);
  return gtk_snapshot_free_to_node(snapshot);
}

gboolean ls_window_save_png(GtkWindow *window, const char *path, GError **error) {
  GtkWidget *widget = GTK_WIDGET(window);
  int scale = gtk_widget_get_scale_factor(widget);
  graphene_rect_t area = GRAPHENE_RECT_INIT(0, 0, scale * gtk_widget_get_allocated_width(widget),
                                            scale * gtk_widget_get_allocated_height(widget));
  g_autoptr(GskRenderNode) node = last_painted(widget, area.size);
  /* A widget has no picture between asking for a redraw and getting it, as when a cursor blinks. */
  for (int i = 0; !node && i < MAX_REPAINTS; i++) {
    ls_window_settle(window);
    node = last_painted(widget, area.size);
  }
  if (!node) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "the window has not been painted");
    return FALSE;
  }
  g_autoptr(GdkTexture) texture =
      gsk_renderer_render_texture(gtk_native_get_renderer(GTK_NATIVE(window)), node, &area);
  g_autoptr(GBytes) png = gdk_texture_save_to_png_bytes(texture);
  return ls_write_bytes(path, png, error);
}
