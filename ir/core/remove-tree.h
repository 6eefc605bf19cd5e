#pragma once

/* Removes a file, or a folder and all that is in it, as far as it can. Links are not followed. */
void ls_remove_tree(const char *path);
