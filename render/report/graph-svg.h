/* A picture as SVG within a page. It takes its colours from the page's style and keeps its text as
 * text, so one copy serves light, dark and print. */
#pragma once

#include "render/graph/layout.h"

void ls_html_graph(GString *html, const LsPicture *picture, const LsGraphLayout *layout);

/* The palettes of pictures, as a rule that sets the variables which the style sheet uses. */
void ls_css_palette(GString *css);
