#include "ir/core/edit.h"

static int compare_edits(const void *first, const void *second, void *unused G_GNUC_UNUSED) {
  LsSpan a = ((const LsEdit *)first)->span, b = ((const LsEdit *)second)->span;
  if (a.start != b.start)
    return a.start < b.start ? -1 : 1;
  return (a.end > b.end) - (a.end < b.end);
}

const char *ls_edits_apply(LsArena *arena, const LsSource *source, LsEdits edits) {
  LsEdits sorted = ls_list_copy(arena, edits);
  g_qsort_with_data(sorted.items, sorted.len, sizeof(LsEdit), compare_edits, NULL);

  g_autoptr(GString) text = g_string_new(NULL);
  guint32 done = 0;
  LS_EACH (edit, sorted) {
    if (edit.span.start > done)
      g_string_append_len(text, source->text + done, edit.span.start - done);
    g_string_append(text, edit.text);
    done = MAX(done, edit.span.end);
  }
  g_string_append(text, source->text + done);
  return ls_strndup(arena, text->str, text->len);
}
