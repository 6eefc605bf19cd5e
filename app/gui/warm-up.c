#include "app/gui/warm-up.h"

#include "app/gui/support.h"

#define COMMON_GLYPHS "abcdefghijklmnopqrstuvwxyzABCDST0123456789_.,:=+*\"()[]"
#define ICON_PIXELS 16

/* The text that a window opens with: the style classes of a pane and of the text in it. */
static const struct {
  const char *pane, *text, *markup;
} samples[] = {
    {"background", "plain", COMMON_GLYPHS "<b>" COMMON_GLYPHS "</b><tt><b>i</b></tt>"},
    {"background", "code", COMMON_GLYPHS "<b>" COMMON_GLYPHS "</b>"},
    {"script", "code", COMMON_GLYPHS},
    {"status-bar", "plain", COMMON_GLYPHS},
};

/* Until it is adopted, only the loader may use the map of fonts and the layouts that draw on it. */
typedef struct {
  PangoFontMap *map;
  PangoLayout *layouts[G_N_ELEMENTS(samples)];
} Fonts;

static void *paint_samples(void *data) {
  Fonts *fonts = data;
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 2000, 40);
  cairo_t *cr = cairo_create(surface);
  for (gsize i = 0; i < G_N_ELEMENTS(samples); i++) {
    pango_cairo_show_layout(cr, fonts->layouts[i]);
    g_object_unref(fonts->layouts[i]);
  }
  cairo_destroy(cr);
  cairo_surface_destroy(surface);
  return fonts;
}

static GtkWidget *new_styled(GtkCssProvider *styles, const char *class) {
  GtkWidget *widget = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
  gtk_widget_add_css_class(widget, class);
  gtk_style_context_add_provider(gtk_widget_get_style_context(widget), GTK_STYLE_PROVIDER(styles),
                                 GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
  return widget;
}

static PangoLayout *new_sample(PangoFontMap *map, GtkCssProvider *styles, gsize sample) {
  g_autoptr(GtkWidget) pane = g_object_ref_sink(new_styled(styles, samples[sample].pane));
  GtkWidget *text = new_styled(styles, samples[sample].text);
  gtk_box_append(GTK_BOX(pane), text);
  PangoContext *context = gtk_widget_create_pango_context(text);
  pango_context_set_font_map(context, map);
  PangoLayout *layout = pango_layout_new(context);
  pango_layout_set_markup(layout, samples[sample].markup, -1);
  g_object_unref(context);
  return layout;
}

GThread *ls_preload_fonts(void) {
  g_autoptr(GtkCssProvider) styles = gtk_css_provider_new();
  gtk_css_provider_load_from_resource(styles, LS_RESOURCE("style.css"));
  Fonts *fonts = g_new(Fonts, 1);
  fonts->map = pango_cairo_font_map_new();
  for (gsize i = 0; i < G_N_ELEMENTS(samples); i++)
    fonts->layouts[i] = new_sample(fonts->map, styles, i);
  return g_thread_new("fonts", paint_samples, fonts);
}

void ls_adopt_fonts(GThread *loader) {
  g_autofree Fonts *fonts = g_thread_join(loader);
  pango_cairo_font_map_set_default(PANGO_CAIRO_FONT_MAP(fonts->map));
  g_object_unref(fonts->map);
}

/* Unlike the rest of GTK, an icon theme may be used from any thread. */
static void load_icon(GTask *task, void *icons, void *data G_GNUC_UNUSED,
                      GCancellable *cancellable G_GNUC_UNUSED) {
  g_object_unref(gtk_icon_theme_lookup_icon(icons, "ls-diff-symbolic", NULL, ICON_PIXELS, 1,
                                            GTK_TEXT_DIR_NONE, GTK_ICON_LOOKUP_PRELOAD));
  g_task_return_boolean(task, TRUE);
}

void ls_preload_icons(void) {
  g_autoptr(GTask) task =
      g_task_new(gtk_icon_theme_get_for_display(gdk_display_get_default()), NULL, NULL, NULL);
  g_task_run_in_thread(task, load_icon);
}
