#include "render/draw/ruler.h"

#include "render/draw/text.h"

#include <math.h>
#include <string.h>

#define N_ASCII 128

typedef enum {
  FACE_TITLE,
  FACE_NOTE,
  N_FACES,
} Face;

struct LsRuler {
  PangoLayout *text;
  int ascii[N_FACES][N_ASCII]; /* widths in Pango's units; 0 until measured */
  GHashTable *others[N_FACES];
  double heights[N_FACES];
};

static void set_text(LsRuler *ruler, Face face, const char *text) {
  if (face == FACE_TITLE)
    ls_text_set_node(ruler->text, &(LsPictureNode){.title = text}, ls_palette(FALSE));
  else
    ls_text_set_note(ruler->text, text, 0);
}

LsRuler *ls_ruler_new(void) {
  LsRuler *ruler = g_new0(LsRuler, 1);
  ruler->text = ls_text_new();
  for (Face face = 0; face < N_FACES; face++) {
    ruler->others[face] = g_hash_table_new(NULL, NULL);
    set_text(ruler, face, "0");
    ruler->heights[face] = ls_text_measure(ruler->text, 0, 0).height;
  }
  return ruler;
}

void ls_ruler_free(LsRuler *ruler) {
  for (Face face = 0; face < N_FACES; face++)
    g_hash_table_unref(ruler->others[face]);
  g_object_unref(ruler->text);
  g_free(ruler);
}

static int width_of_character(LsRuler *ruler, Face face, gunichar character) {
  void *key = GUINT_TO_POINTER(character);
  int width = character < N_ASCII ? ruler->ascii[face][character]
                                  : GPOINTER_TO_INT(g_hash_table_lookup(ruler->others[face], key));
  if (width > 0)
    return width;
  char text[8] = {0};
  g_unichar_to_utf8(character, text);
  set_text(ruler, face, text);
  pango_layout_get_size(ruler->text, &width, NULL);
  width = MAX(width, 1);
  if (character < N_ASCII)
    ruler->ascii[face][character] = width;
  else
    g_hash_table_insert(ruler->others[face], key, GINT_TO_POINTER(width));
  return width;
}

static double width_of(LsRuler *ruler, Face face, const char *text) {
  int width = 0;
  for (; *text; text = g_utf8_next_char(text))
    width += width_of_character(ruler, face, g_utf8_get_char(text));
  return pango_units_to_double(width);
}

static LsGraphBox padded(double width, double height, double margin_x, double margin_y) {
  return (LsGraphBox){.width = ceil(width + 2 * margin_x), .height = ceil(height + 2 * margin_y)};
}

/* Faults are rare and wrapped, so they are left to Pango. */
LsGraphBox ls_ruler_size_node(LsRuler *ruler, const LsPictureNode *node) {
  double margin_x = 14, margin_y = node->shape == LS_SHAPE_LOOP ? 5 : 8;
  if (node->fault) {
    ls_text_set_node(ruler->text, node, ls_palette(FALSE));
    return ls_text_measure(ruler->text, margin_x, margin_y);
  }
  double width = width_of(ruler, FACE_TITLE, node->title);
  if (node->aside)
    width += width_of(ruler, FACE_TITLE, "  ") + width_of(ruler, FACE_NOTE, node->aside);
  LS_EACH (detail, node->details)
    width = fmax(width, width_of(ruler, FACE_NOTE, detail));
  double pitch =
      ruler->heights[FACE_NOTE] + pango_units_to_double(pango_layout_get_spacing(ruler->text));
  return padded(width, ruler->heights[FACE_TITLE] + node->details.len * pitch, margin_x, margin_y);
}

LsGraphBox ls_ruler_size_title(LsRuler *ruler, const char *title) {
  return padded(width_of(ruler, FACE_NOTE, title), ruler->heights[FACE_NOTE], 9, 3);
}

LsGraphBox ls_ruler_size_label(LsRuler *ruler, const LsPictureEdge *edge) {
  double margin_x = 5, margin_y = 1;
  if (edge->fault || (edge->label && strlen(edge->label) > LS_WRAPPED_LINE_CHARS)) {
    ls_text_set_edge(ruler->text, edge, ls_palette(FALSE));
    return ls_text_measure(ruler->text, margin_x, margin_y);
  }
  if (!edge->label)
    return (LsGraphBox){0};
  return padded(width_of(ruler, FACE_NOTE, edge->label), ruler->heights[FACE_NOTE], margin_x,
                margin_y);
}
