/* The text format of protocol buffers, read without a schema. */
#pragma once

#include "ir/core/diag.h"

typedef struct LsProtoField LsProtoField;
typedef LS_LIST(LsProtoField) LsProtoFields;
struct LsProtoField {
  const char *name;
  const char *value; /* unescaped, and made valid UTF-8; NULL for a message */
  LsProtoFields fields;
  LsSpan span; /* of the name */
};

/* The whole text as one message. After an error, which goes to @error, it has what came before. */
LsProtoField ls_proto_parse(LsArena *arena, const LsSource *source, LsDiag **error);

/* The first field called @name, or NULL. @message may be NULL. */
const LsProtoField *ls_proto_find(const LsProtoField *message, const char *name);

/* Its value, or "", since a field that is empty or zero is not written. */
const char *ls_proto_value(const LsProtoField *message, const char *name);

/* The values of a repeated field. */
LsStrings ls_proto_values(LsArena *arena, const LsProtoField *message, const char *name);
