#include "ir/load/autofuse/prototext.h"

#include <string.h>

enum {
  MAX_DEPTH = 200
};

typedef struct {
  LsArena *arena;
  const LsSource *source;
  const char *at;
  LsDiag *error;
} Parser;

static LsSpan span_of(const Parser *self, const char *start) {
  const char *text = self->source->text;
  return (LsSpan){self->source, start - text, self->at - text};
}

static void fail(Parser *self, const char *wanted) {
  LsSpan here = span_of(self, self->at);
  if (self->error)
    return;
  self->error = *self->at ? ls_diag_new(self->arena, "input/syntax", here, "expected %s", wanted)
                          : ls_diag_new(self->arena, "input/truncated", here,
                                        "the text ends where %s should be", wanted);
}

static void skip_blanks(Parser *self) {
  for (;;) {
    self->at += strspn(self->at, " \t\r\n,;");
    if (*self->at != '#')
      return;
    self->at += strcspn(self->at, "\n");
  }
}

static const char *read_word(Parser *self, const char *wanted) {
  const char *start = self->at;
  while (g_ascii_isalnum(*self->at) || (*self->at && strchr("_.+-", *self->at)))
    self->at++;
  if (self->at == start)
    fail(self, wanted);
  return ls_strndup(self->arena, start, self->at - start);
}

static const char *read_string(Parser *self) {
  char quote = *self->at++;
  const char *start = self->at;
  while (*self->at && *self->at != quote && *self->at != '\n')
    self->at += *self->at == '\\' && self->at[1] ? 2 : 1;
  if (*self->at != quote) {
    fail(self, "a closing quote");
    return "";
  }
  g_autofree char *escaped = g_strndup(start, self->at++ - start);
  g_autofree char *bytes = g_strcompress(escaped);
  g_autofree char *text = g_utf8_make_valid(bytes, -1);
  return ls_strdup(self->arena, text);
}

static void read_fields(Parser *self, LsProtoField *message, char closer, int depth);

static void read_value(Parser *self, LsProtoField *message, LsProtoField field, int depth) {
  if (*self->at == '{' || *self->at == '<')
    read_fields(self, &field, *self->at++ == '{' ? '}' : '>', depth + 1);
  else if (*self->at == '"' || *self->at == '\'')
    field.value = read_string(self);
  else
    field.value = read_word(self, "a value");
  if (!self->error || !field.value)
    ls_list_push(self->arena, &message->fields, field);
  skip_blanks(self);
}

static void read_fields(Parser *self, LsProtoField *message, char closer, int depth) {
  if (depth > MAX_DEPTH)
    self->error = ls_diag_new(self->arena, "input/too-large", span_of(self, self->at),
                              "messages are nested more than %d deep", MAX_DEPTH);
  skip_blanks(self);
  while (!self->error && *self->at != closer) {
    const char *start = self->at;
    LsProtoField field = {.name = read_word(self, "a field or a closing brace")};
    field.span = span_of(self, start);
    skip_blanks(self);
    self->at += *self->at == ':';
    skip_blanks(self);
    if (*self->at != '[') {
      read_value(self, message, field, depth);
      continue;
    }
    for (self->at++, skip_blanks(self); !self->error && *self->at != ']';)
      read_value(self, message, field, depth);
    self->at += !self->error;
    skip_blanks(self);
  }
  self->at += !self->error && closer;
}

LsProtoField ls_proto_parse(LsArena *arena, const LsSource *source, LsDiag **error) {
  Parser parser = {arena, source, source->text};
  LsProtoField message = {.name = ""};
  read_fields(&parser, &message, '\0', 0);
  *error = parser.error;
  return message;
}

const LsProtoField *ls_proto_find(const LsProtoField *message, const char *name) {
  for (int i = 0; message && i < message->fields.len; i++)
    if (g_str_equal(message->fields.items[i].name, name))
      return &message->fields.items[i];
  return NULL;
}

const char *ls_proto_value(const LsProtoField *message, const char *name) {
  const LsProtoField *field = ls_proto_find(message, name);
  return field && field->value ? field->value : "";
}

LsStrings ls_proto_values(LsArena *arena, const LsProtoField *message, const char *name) {
  LsStrings values = {0};
  if (message)
    LS_EACH (field, message->fields)
      if (field.value && g_str_equal(field.name, name))
        ls_list_push(arena, &values, field.value);
  return values;
}
