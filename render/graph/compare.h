/* Marks what a step did, by comparing the pictures that one builder makes before and after it. */
#pragma once

#include "render/graph/picture.h"

/* Marks the nodes and edges of @after, and adds to it those that are gone, marked as removed.
 *
 * Nodes are paired by id, and those left over by shape and key. A node has moved if it is nested in
 * other nodes than it was, counting only those that both pictures have. */
void ls_picture_mark_changes(LsPicture *after, const LsPicture *before);

/* The same for nodes that are paired and marked already. @partners has, for each node of @after,
 * its position in @before or -1. */
void ls_picture_mark_paired(LsPicture *after, const LsPicture *before, const int *partners);
