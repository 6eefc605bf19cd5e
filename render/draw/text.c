#include "render/draw/text.h"

#include <math.h>

#define FONT_PIXELS 13
#define MAX_CENTRED_DETAILS 2

PangoLayout *ls_text_new(void) {
  PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
  cairo_font_options_t *options = cairo_font_options_create();
  cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  pango_cairo_context_set_font_options(context, options);
  cairo_font_options_destroy(options);
  pango_context_set_round_glyph_positions(context, FALSE);

  PangoLayout *text = pango_layout_new(context);
  g_object_unref(context);
  g_autoptr(PangoFontDescription) font = pango_font_description_from_string("Sans");
  pango_font_description_set_absolute_size(font, FONT_PIXELS * PANGO_SCALE);
  pango_layout_set_font_description(text, font);
  pango_layout_set_spacing(text, 2 * PANGO_SCALE);
  return text;
}

static void append_span(GString *markup, const char *separator, const char *attributes,
                        guint32 colour, const char *words) {
  if (!words)
    return;
  g_autofree char *escaped = g_markup_escape_text(words, -1);
  g_string_append_printf(markup, "%s<span color='#%06x' %s>%s</span>", markup->len ? separator : "",
                         colour, attributes, escaped);
}

/* Only sentences are wrapped, so they get their line breaks here and the layout needs no width. */
static void append_sentence(GString *markup, const char *attributes, guint32 colour,
                            const char *words) {
  if (!words)
    return;
  g_autoptr(GString) wrapped = g_string_new(NULL);
  int column = 0;
  gboolean in_name = FALSE;
  for (const char *at = words; *at; at++) {
    gboolean breaks = *at == ' ' && column >= LS_WRAPPED_LINE_CHARS;
    column = breaks ? 0 : column + 1;
    in_name ^= *at == '`';
    if (*at == '`')
      g_string_append(wrapped, in_name ? "‘" : "’");
    else
      g_string_append_c(wrapped, breaks ? '\n' : *at);
  }
  append_span(markup, "\n", attributes, colour, wrapped->str);
}

static void append_fault(GString *markup, const char *fault, const LsPalette *palette) {
  append_sentence(markup, "size='88%' style='italic'", palette->fault, fault);
}

void ls_text_set_node(PangoLayout *text, const LsPictureNode *node, const LsPalette *palette) {
  g_autoptr(GString) markup = g_string_new(NULL);
  if (node->mark == LS_GRAPH_MARK_REMOVED)
    append_span(markup, "", "", palette->quiet_text, node->title);
  else
    append_span(markup, "", "weight='bold'", palette->text, node->title);
  append_span(markup, "  ", "size='88%'", palette->quiet_text, node->aside);
  LS_EACH (detail, node->details)
    append_span(markup, "\n", "size='88%'", palette->quiet_text, detail);
  append_fault(markup, node->fault, palette);
  pango_layout_set_alignment(text, node->details.len > MAX_CENTRED_DETAILS ? PANGO_ALIGN_LEFT
                                                                           : PANGO_ALIGN_CENTER);
  pango_layout_set_markup(text, markup->str, -1);
}

void ls_text_set_edge(PangoLayout *text, const LsPictureEdge *edge, const LsPalette *palette) {
  g_autoptr(GString) markup = g_string_new(NULL);
  append_sentence(markup, "size='84%'", palette->quiet_text, edge->label);
  append_fault(markup, edge->fault, palette);
  pango_layout_set_alignment(text, PANGO_ALIGN_LEFT);
  pango_layout_set_markup(text, markup->str, -1);
}

static void set_span(PangoLayout *text, const char *attributes, guint32 colour, const char *words) {
  g_autoptr(GString) markup = g_string_new(NULL);
  append_span(markup, "", attributes, colour, words);
  pango_layout_set_markup(text, markup->str, -1);
}

void ls_text_set_note(PangoLayout *text, const char *note, guint32 colour) {
  set_span(text, "size='88%'", colour, note);
}

void ls_text_set_sign(PangoLayout *text, const char *sign, guint32 colour) {
  set_span(text, "size='88%' weight='bold'", colour, sign);
}

LsGraphBox ls_text_measure(PangoLayout *text, double margin_x, double margin_y) {
  int width, height;
  pango_layout_get_size(text, &width, &height);
  return (LsGraphBox){.width = ceil(pango_units_to_double(width) + 2 * margin_x),
                      .height = ceil(pango_units_to_double(height) + 2 * margin_y)};
}

void ls_text_draw_centred(cairo_t *cr, PangoLayout *text, LsGraphBox box) {
  LsGraphBox size = ls_text_measure(text, 0, 0);
  cairo_move_to(cr, box.x + (box.width - size.width) / 2, box.y + (box.height - size.height) / 2);
  pango_cairo_show_layout(cr, text);
  cairo_new_path(cr);
}
