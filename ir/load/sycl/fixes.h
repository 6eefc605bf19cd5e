/* Fixes for backward calls that do not, or may not, get their workspace. */
#pragma once

#include "ir/core/diag.h"
#include "ir/load/sycl/sites.h"

/* Finds an edit after which reading the file again shows @site to be safe, and no other call to be
 * worse off. @fixed gets that reading. FALSE if there is none. */
gboolean ls_sycl_find_fix(LsArena *arena, const LsSyclFile *file, const LsSyclSite *site,
                          LsFix *fix, const LsSyclFile **fixed);
