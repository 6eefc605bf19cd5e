/* Unsaved text, kept in the user's state folder so that it outlives a kill or a power cut.
 *
 * A window holds a slot by locking a file, and the system drops that lock however the process ends.
 * So a draft whose slot can be locked has been left behind. */
#pragma once

#include "ir/core/list.h"

typedef struct {
  const char *name; /* of the script */
  const char *path; /* of its file, or NULL */
  const char *etag; /* the version of that file from which the edits began, or NULL */
  const char *text;
  gint64 time; /* in seconds since 1970 */
} LsScriptDraft;

typedef struct LsDraftSlot LsDraftSlot;

/* NULL if the folder cannot be written. Freeing a slot leaves its draft, if it has one. */
LsDraftSlot *ls_draft_slot_new(void);
void ls_draft_slot_free(LsDraftSlot *slot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LsDraftSlot, ls_draft_slot_free)

/* Takes over the slot of a draft that was left behind: one of the file at @path if there is such,
 * or else the latest. NULL if there is none. Drafts of a later version are passed over. */
LsDraftSlot *ls_draft_slot_adopt(LsArena *arena, const char *path, LsScriptDraft *draft);

/* These return at once. The disk is written in the background and in order, and freeing the slot
 * waits for that. */
void ls_draft_slot_write(LsDraftSlot *slot, const LsScriptDraft *draft);
void ls_draft_slot_erase(LsDraftSlot *slot);
