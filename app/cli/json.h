/* The JSON documents of the command line; docs/cli.md describes their keys. */
#pragma once

#include "render/diff/diff.h"
#include "render/terminal/terminal.h"

#include <cJSON.h>

/* `{"format": 1}` */
cJSON *ls_json_new_document(void);

/* Adds null for NULL, and mends text that is not UTF-8. */
void ls_json_add_text(cJSON *object, const char *key, const char *text);
void ls_json_add_texts(cJSON *object, const char *key, LsStrings texts);

/* A new object at the end of @array. */
cJSON *ls_json_append_object(cJSON *array);

/* Adds null for a negative @index. */
void ls_json_add_index(cJSON *object, const char *key, int index);

/* Appends to the document's "diagnostics". */
void ls_json_add_diagnostics(cJSON *document, const LsTimeline *timeline);

/* The document of `steps` and `check`. */
cJSON *ls_json_of_timeline(const LsTimeline *timeline);

/* Adds "differs", "captions", "counts" and "rows". */
void ls_json_add_diff(cJSON *object, const LsDiff *diff);

/* Frees @document. */
void ls_json_print(LsTerminal *terminal, cJSON *document);
