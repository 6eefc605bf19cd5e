/* A picture in the DOT language, for other tools to lay out. */
#pragma once

#include "render/graph/picture.h"

/* The caller frees the string. */
GString *ls_picture_to_dot(const LsPicture *picture);
