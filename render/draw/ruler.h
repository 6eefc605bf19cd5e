/* The sizes of the parts of a picture, margins included. Setting a text takes Pango a tenth of a
 * millisecond, so a ruler adds up the widths of its characters, which it measures once. */
#pragma once

#include "render/graph/layout.h"

typedef struct LsRuler LsRuler;

LsRuler *ls_ruler_new(void);
void ls_ruler_free(LsRuler *ruler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LsRuler, ls_ruler_free)

LsGraphBox ls_ruler_size_node(LsRuler *ruler, const LsPictureNode *node);

/* Of a group. */
LsGraphBox ls_ruler_size_title(LsRuler *ruler, const char *title);

/* Of no size if the edge has nothing to say. */
LsGraphBox ls_ruler_size_label(LsRuler *ruler, const LsPictureEdge *edge);
