/* Diagnostics are data. The terminal, JSON and the window each draw the same record.
 * In all text here, names from the user's program stand between backticks. */
#pragma once

#include "ir/core/code.h"
#include "ir/core/id.h"
#include "ir/core/source.h"

typedef enum {
  LS_SEVERITY_ERROR,
  LS_SEVERITY_WARNING,
  LS_SEVERITY_NOTE,
} LsSeverity;

/* A loop, block, store or buffer of the step's program, and its part in the fault. */
typedef struct {
  LsId node;
  const char *text;
} LsLabel;

/* Replaces the text of @span; an empty span inserts. */
typedef struct {
  LsSpan span;
  const char *text;
} LsEdit;
typedef LS_LIST(LsEdit) LsEdits;

typedef struct {
  const char *title;
  LsEdits edits;
  gboolean checked;     /* the edited script has been replayed and verified */
  const char *evidence; /* what that showed: "same values" */
} LsFix;
typedef LS_LIST(LsFix) LsFixes;

typedef struct {
  const LsCode *code;
  LsSeverity severity;
  const char *message;
  LsSpan span;
  int step; /* the step that it belongs to, or -1 */
  LS_LIST(LsLabel) labels;
  LsStrings notes;
  const char *tvm_says; /* TVM's own wording, so that a search finds it; or NULL */
  LsFixes fixes;
  struct LsComparison *comparison; /* both sides of a failed tensorize; else NULL */
} LsDiag;
typedef LS_LIST(LsDiag *) LsDiags;

/* An error. @code must be in the table of codes. */
LsDiag *ls_diag_new(LsArena *arena, const char *code, LsSpan span, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
LsDiag *ls_diag_newv(LsArena *arena, const char *code, LsSpan span, const char *format,
                     va_list args) G_GNUC_PRINTF(4, 0);

void ls_diag_note(LsArena *arena, LsDiag *diag, const char *format, ...) G_GNUC_PRINTF(3, 4);
void ls_diag_label(LsArena *arena, LsDiag *diag, LsId node, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

gboolean ls_diag_is(const LsDiag *diag, const char *code);
const char *ls_severity_name(LsSeverity severity);
