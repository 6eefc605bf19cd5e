#include "ir/core/edit.h"

static int compare_edits(const void *first, const void *second, void *unused G_GNUC_UNUSED) {
  LsSpan a = ((const LsEdit *)first)->span, b = ((const LsEdit *)second)->span;
  if (a.start != b.start)
    return a.start < b.start ? -1 : 1;
  return (a.end > b.end) - (a.end < b.end);
}

/* The sort is stable. */
static LsEdits sort_edits(LsArena *arena, LsEdits edits) {
  LsEdits sorted = ls_list_copy(arena, edits);
  g_qsort_with_data(sorted.items, sorted.len, sizeof(LsEdit), compare_edits, NULL);
  return sorted;
}

const char *ls_edits_apply(LsArena *arena, const LsSource *source, LsEdits edits) {
  LsEdits sorted = sort_edits(arena, edits);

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

gboolean ls_edits_are_sound(LsArena *arena, LsEdits edits) {
  guint32 done = 0;
  edits = sort_edits(arena, edits);
  LS_EACH (edit, edits) {
    if (!edit.text || edit.span.start < done)
      return FALSE;
    done = edit.span.end;
  }
  return TRUE;
}

/* A byte of an edited text, and where it stood in the source. */
typedef struct {
  char value;
  gint32 origin;
} Byte;
#define INSERTED (-1)

static GArray *edit_bytes(LsArena *arena, const GArray *before, LsEdits edits) {
  GArray *after = g_array_new(FALSE, FALSE, sizeof(Byte));
  const Byte *bytes = (const Byte *)(const void *)before->data;
  guint32 kept_from = 0;
  edits = sort_edits(arena, edits);
  LS_EACH (edit, edits) {
    g_array_append_vals(after, bytes + kept_from, edit.span.start - kept_from);
    for (const char *c = edit.text; *c; c++)
      g_array_append_vals(after, &(Byte){*c, INSERTED}, 1);
    kept_from = edit.span.end;
  }
  return g_array_append_vals(after, bytes + kept_from, before->len - kept_from);
}

LsEdits ls_edits_compose(LsArena *arena, const LsSource *source, LsEdits first, LsEdits second) {
  /* The closing NUL is kept too, and so ends the last edit. */
  g_autoptr(GArray) original = g_array_new(FALSE, FALSE, sizeof(Byte));
  for (gsize i = 0; i <= source->length; i++)
    g_array_append_vals(original, &(Byte){source->text[i], (gint32)i}, 1);
  g_autoptr(GArray) halfway = edit_bytes(arena, original, first);
  g_autoptr(GArray) edited = edit_bytes(arena, halfway, second);

  LsEdits edits = {0};
  g_autoptr(GString) inserted = g_string_new(NULL);
  gint32 expected = 0;
  for (guint i = 0; i < edited->len; i++) {
    Byte byte = g_array_index(edited, Byte, i);
    if (byte.origin == INSERTED) {
      g_string_append_c(inserted, byte.value);
      continue;
    }
    if (byte.origin != expected || inserted->len > 0)
      ls_list_push(arena, &edits,
                   (LsEdit){{source, expected, byte.origin}, ls_strdup(arena, inserted->str)});
    g_string_truncate(inserted, 0);
    expected = byte.origin + 1;
  }
  return edits;
}
