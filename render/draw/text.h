/* The text of a picture, set with Pango. Layout measures it and drawing paints it through these
 * same calls, in a font that is not hinted, so that it fits its box at every zoom. */
#pragma once

#include "render/graph/layout.h"
#include "render/graph/palette.h"

#include <pango/pangocairo.h>

/* Faults and the labels of edges break at the first space from this column on. */
#define LS_WRAPPED_LINE_CHARS 30

/* The caller unrefs it. */
PangoLayout *ls_text_new(void);

/* Each puts new text into @text. */
void ls_text_set_node(PangoLayout *text, const LsPictureNode *node, const LsPalette *palette);
void ls_text_set_edge(PangoLayout *text, const LsPictureEdge *edge, const LsPalette *palette);
void ls_text_set_note(PangoLayout *text, const char *note, guint32 colour);
void ls_text_set_sign(PangoLayout *text, const char *sign, guint32 colour);

/* The size of @text with a margin all round. */
LsGraphBox ls_text_measure(PangoLayout *text, double margin_x, double margin_y);

void ls_text_draw_centred(cairo_t *cr, PangoLayout *text, LsGraphBox box);
