#include "app/gui/examples.h"

#include "app/gui/support.h"

#define FOLDER LS_RESOURCE("examples/")

static const char *title_of(LsArena *arena, const char *text) {
  const char *start = text + strspn(text, "\"");
  return ls_strndup(arena, start, strcspn(start, "\"\n"));
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

LsExamples ls_examples(LsArena *arena) {
  LsExamples examples = {0};
  g_auto(GStrv) files = g_resources_enumerate_children(FOLDER, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
  qsort(files, g_strv_length(files), sizeof *files, compare_names);
  for (char **file = files; *file; file++) {
    g_autoptr(GBytes) bytes = g_resources_lookup_data(ls_format(arena, FOLDER "%s", *file),
                                                      G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
    const char *text = ls_strdup(arena, g_bytes_get_data(bytes, NULL));
    ls_list_push(arena, &examples,
                 (LsExample){ls_strdup(arena, *file), title_of(arena, text), text});
  }
  return examples;
}
