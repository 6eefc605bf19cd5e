/* Writing calls for the user: the moves of the selection, where it could be attached, and the move
 * that is being previewed. All of it is worked out in the background, and is dropped when the
 * document moves on.
 *
 * Signals:
 *   moves-changed
 *   points-changed
 *   preview-changed */
#pragma once

#include "app/gui/document/document.h"
#include "ir/load/author/moves.h"
#include "render/diff/diff.h"

#define LS_TYPE_AUTHOR (ls_author_get_type())
G_DECLARE_FINAL_TYPE(LsAuthor, ls_author, LS, AUTHOR, GObject)

LsAuthor *ls_author_new(LsDocument *document);
LsDocument *ls_author_get_document(LsAuthor *self);

/* Why no move can be made just now, or NULL. */
const char *ls_author_get_obstacle(LsAuthor *self);

/* The moves are NULL until they have been asked for and found. */
void ls_author_list_moves(LsAuthor *self);
const LsMoves *ls_author_get_moves(LsAuthor *self);

/* Of the selected block: those that are legal, and those that are not. */
LsAttachPoints ls_author_get_points(LsAuthor *self);
LsAttachPoints ls_author_get_refused_points(LsAuthor *self);
gboolean ls_author_is_searching(LsAuthor *self);

typedef struct {
  LsMoveTrial trial;
  LsDiffRows rows;                    /* in one column */
  const char *detail;                 /* of an attach point, or NULL */
  const LsVerification *verification; /* NULL until it is known */
} LsMovePreview;

/* A @move or @point of NULL ends the preview. */
void ls_author_preview(LsAuthor *self, const char *move, LsStrings values);
void ls_author_preview_point(LsAuthor *self, const LsAttachPoint *point);
const LsMovePreview *ls_author_get_preview(LsAuthor *self);

/* Writes the move into the script, as one step of its undo history, unless it is refused. */
void ls_author_commit(LsAuthor *self, const char *move, LsStrings values);
void ls_author_commit_point(LsAuthor *self, const LsAttachPoint *point);
