/* What `loopscope record` saves: snapshots, and a manifest with a JSON object on each line. The
 * first gives the format; each of the others is a step. */
#include "ir/load/dump/entry.h"
#include "ir/timeline/trace.h"

#include <cJSON.h>
#include <string.h>

#define MANIFEST "recording.jsonl"
enum {
  NEWEST_FORMAT = 1
};

static const char *text_of(LsArena *arena, const cJSON *object, const char *key) {
  const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
  g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
  return ls_strdup(arena, valid);
}

static int number_of(const cJSON *object, const char *key) {
  const cJSON *number = cJSON_GetObjectItemCaseSensitive(object, key);
  return cJSON_IsNumber(number) ? number->valueint : -1;
}

static const char *gist_of(LsArena *arena, const char *text) {
  g_autofree char *stripped = g_strstrip(g_strdup(text));
  const char *message = strstr(stripped, "Error message: ");
  const char *line = message ? message + strlen("Error message: ") : stripped;
  return ls_strndup(arena, line, strcspn(line, "\n"));
}

/* TVM's message holds the program, so it can be diagnosed as a log is. */
static void explain(LsArena *arena, LsDiag *failure, const char *error) {
  const char *log = ls_format(arena, "TVMError: %s", error);
  g_autoptr(LsTimeline) read = ls_load_text("error", log, -1, NULL, NULL);
  for (int i = 0; read && i < read->diagnostics.len; i++) {
    const LsDiag *cause = read->diagnostics.items[i];
    if (!g_str_has_prefix(cause->code->name, "input/"))
      ls_diag_note(arena, failure, "%s: %s", cause->code->name, cause->message);
  }
}

/* @first is the entry of the recording's step 0, which its parents count from. */
static LsDumpEntry read_step(LsArena *arena, const LsDumpFolder *folder, LsSpan line, int first,
                             int index) {
  g_autoptr(cJSON) step =
      cJSON_ParseWithLength(line.source->text + line.start, line.end - line.start);
  const char *file = text_of(arena, step, "file");
  const char *error = text_of(arena, step, "error");
  int parent = number_of(step, "parent");
  LsDumpEntry entry = {.title = text_of(arena, step, "title"), .span = line};
  entry.parent = parent >= 0 && parent < index ? first + parent : -1;
  if (!entry.title || (!error && (!file || strchr(file, '/')))) {
    entry.title = "unreadable step";
    entry.failure =
        ls_diag_new(arena, "input/truncated", line, "this line of the manifest is not whole");
  } else if (error) {
    entry.failure = ls_diag_new(arena, "input/recorded-error", line, "%s", gist_of(arena, error));
    if (text_of(arena, step, "script"))
      ls_diag_note(arena, entry.failure, "raised at line %d of %s", number_of(step, "line"),
                   text_of(arena, step, "script"));
    /* That takes a search, and a program that catches its errors may have thousands. */
    if (!line.source->text[line.end + strspn(line.source->text + line.end, "\r\n")])
      explain(arena, entry.failure, error);
  } else {
    entry.path = ls_format(arena, "%s/%s", folder->path, file);
  }
  return entry;
}

gboolean ls_dump_list_recording(LsTimeline *timeline, const LsDumpFolder *folder,
                                LsDumpEntries *entries) {
  LsArena *arena = timeline->arena;
  const char *path = ls_format(arena, "%s/%s", folder->path, MANIFEST);
  g_autofree char *bytes = NULL;
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &bytes, NULL, NULL))
    return FALSE;
  g_autofree char *text = g_utf8_make_valid(bytes, -1);
  const LsSource *manifest = ls_source_new(arena, path, text, strlen(text));
  g_autoptr(cJSON) header = cJSON_Parse(text);
  int format = number_of(header, "format");
  if (format < 1 || format > NEWEST_FORMAT) {
    LsDiag *warning =
        ls_diag_new(arena, "input/unsupported", ls_source_line(manifest, 1),
                    "this release reads recordings up to format %d; the snapshots are "
                    "opened in the order of their names",
                    NEWEST_FORMAT);
    warning->severity = LS_SEVERITY_WARNING;
    ls_timeline_add_diag(timeline, warning, -1);
    return FALSE;
  }
  int first = entries->len;
  for (int number = 2; number <= manifest->n_lines; number++) {
    LsSpan line = ls_source_line(manifest, number);
    if (line.end > line.start)
      ls_list_push(arena, entries, read_step(arena, folder, line, first, entries->len - first));
  }
  return TRUE;
}
