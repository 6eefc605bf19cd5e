/* What the readers of a lesson's parts share. The first fault is kept, and reading goes on
 * harmlessly, so that callers need not test each result. */
#pragma once

#include "app/course/prose.h"

#include <cmark.h>

typedef struct {
  LsArena *arena;
  const char *fault; /* or NULL */
  int fault_line;
} LsLessonReader;

void ls_reader_refuse(LsLessonReader *reader, int line, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

typedef struct {
  const char *key; /* NULL ends a table */
  gboolean is_required;
  const char *value; /* NULL if it was not given */
  int line;
} LsLessonField;

/* Fills in @fields from the lines `key: value` of @text, which starts at @line. An indented line
 * continues the value above it. */
void ls_read_fields(LsLessonReader *reader, const char *text, int line, LsLessonField *fields);

/* The words of @text, which commas or spaces part. It may be NULL. */
LsStrings ls_split_words(LsArena *arena, const char *text);

/* The inline children of @node. */
LsRuns ls_read_runs(LsLessonReader *reader, cmark_node *node);

/* Adds the block @node to @prose. */
void ls_read_passages(LsLessonReader *reader, cmark_node *node, LsProse *prose);

#define LS_EACH_CHILD(child, node)                                                                 \
  for (cmark_node *child = cmark_node_first_child(node); child; child = cmark_node_next(child))
