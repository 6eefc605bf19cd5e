/* Groups for a large picture whose input has none, or too few. */
#pragma once

#include "render/graph/picture.h"

/* Up to this many nodes can be taken in at once. */
#define LS_SURVEYABLE_NODES 120

/* Adds groups until none holds more than can be surveyed. Nodes with names like `layer1/conv` are
 * grouped by those scopes. The rest are cut into runs, where the fewest values are passed on.
 * A tree is left as it is. */
void ls_picture_add_automatic_groups(LsPicture *picture);
