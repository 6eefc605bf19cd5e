#include "ir/core/diag.h"

enum {
  MAX_SENTENCE_CHARACTERS = 4000
};

/* Names and expressions come from the input, and may be of any length. */
G_GNUC_PRINTF(2, 0) static const char *sentence(LsArena *arena, const char *format, va_list args) {
  return ls_abridge(arena, ls_vformat(arena, format, args), MAX_SENTENCE_CHARACTERS);
}

LsDiag *ls_diag_newv(LsArena *arena, const char *code, LsSpan span, const char *format,
                     va_list args) {
  LsDiag *diag = ls_new(arena, LsDiag);
  diag->code = ls_code_find(code);
  if (!diag->code)
    g_error("%s is missing from the table of codes", code);
  diag->severity = LS_SEVERITY_ERROR;
  diag->message = sentence(arena, format, args);
  diag->span = span;
  diag->step = -1;
  return diag;
}

LsDiag *ls_diag_new(LsArena *arena, const char *code, LsSpan span, const char *format, ...) {
  va_list args;
  va_start(args, format);
  LsDiag *diag = ls_diag_newv(arena, code, span, format, args);
  va_end(args);
  return diag;
}

void ls_diag_note(LsArena *arena, LsDiag *diag, const char *format, ...) {
  va_list args;
  va_start(args, format);
  ls_list_push(arena, &diag->notes, sentence(arena, format, args));
  va_end(args);
}

void ls_diag_label(LsArena *arena, LsDiag *diag, LsId node, const char *format, ...) {
  va_list args;
  va_start(args, format);
  ls_list_push(arena, &diag->labels, (LsLabel){node, sentence(arena, format, args)});
  va_end(args);
}

gboolean ls_diag_is(const LsDiag *diag, const char *code) {
  return g_str_equal(diag->code->name, code);
}

const char *ls_severity_name(LsSeverity severity) {
  static const char *const names[] = {
      [LS_SEVERITY_ERROR] = "error",
      [LS_SEVERITY_WARNING] = "warning",
      [LS_SEVERITY_NOTE] = "note",
  };
  return names[severity];
}
