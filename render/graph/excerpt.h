/* Smaller pictures of a large one: with groups folded, or of a few nodes and their neighbours.
 * An excerpt shares its text with the whole, and its nodes and groups keep their ids. */
#pragma once

#include "render/graph/picture.h"

/* For each group, by its number: whether to show what it holds. As many are open as leave the
 * picture easy to survey, those with faults and changes first. One that is gone is folded. */
gboolean *ls_picture_choose_open_groups(LsArena *arena, const LsPicture *picture);

/* Opens @group and those round it. */
void ls_picture_open_group(const LsPicture *picture, gboolean *open, int group);

/* Each group that is not @open becomes one node, which counts the marks of those that it holds. */
LsPicture *ls_picture_fold(LsArena *arena, const LsPicture *picture, const gboolean *open);

/* The nodes @centres, with those up to two edges upstream or downstream of them. A node says how
 * many of its neighbours are left out. */
LsPicture *ls_picture_neighbourhood(LsArena *arena, const LsPicture *picture, LsIds centres);

/* The ids of the nodes with @text in their name or any line, whatever its case. One whose name is
 * just @text comes first. */
LsIds ls_picture_search(LsArena *arena, const LsPicture *picture, const char *text);
