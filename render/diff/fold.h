/* Choosing the rows of a diff that a view may hide. */
#pragma once

#include "render/diff/diff.h"

/* Sets `foldable`, leaving in view the changes, a line beside each, and the headers of the
 * loops and blocks round them. */
void ls_rows_fold(LsDiffRows rows);
