/* Saying what changed in the terms of a schedule. The words come from the two programs, not from
 * the call that made the change, so dumps and pairs of files get them too. */
#pragma once

#include "render/diff/match.h"

/* At least one caption, in the matching's arena. */
LsStrings ls_caption_changes(const LsMatching *matching);
