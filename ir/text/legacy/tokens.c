#include "ir/text/legacy/reader.h"

#include <string.h>

static gboolean starts_with(const char *at, const char *end, const char *prefix) {
  gsize length = strlen(prefix);
  return (gsize)(end - at) >= length && memcmp(at, prefix, length) == 0;
}

static const char *past(const char *at, const char *end, const char *closer) {
  const char *found = g_strstr_len(at, end - at, closer);
  return found ? found + strlen(closer) : end;
}

/* The Halide style prints attributes as comments, so `// attr` is read on. */
static const char *skip_blanks(const char *at, const char *end, gboolean *starts_line) {
  while (at < end) {
    if (starts_with(at, end, "// attr [")) {
      at += strlen("// ");
    } else if (starts_with(at, end, "//") || starts_with(at, end, "#[version")) {
      at = past(at, end, "\n");
      *starts_line = TRUE;
    } else if (starts_with(at, end, "#[metadata]")) {
      at = end;
    } else if (starts_with(at, end, "/*")) {
      at = past(at + 2, end, "*/");
    } else if (g_ascii_isspace(*at)) {
      *starts_line |= *at++ == '\n';
    } else {
      break;
    }
  }
  return at;
}

static gboolean continues_word(const char *at, gboolean is_number) {
  return ls_is_name_character(*at) || *at == '.' || (guchar)*at >= 0x80 ||
         (is_number && (*at == '+' || *at == '-') && at[-1] == 'e');
}

static const char *token_end(const char *at, const char *end, LsLegacyTokenKind *kind) {
  static const char *const pairs[] = {"&&", "||", "==", "!=", "<=", ">=", "->"};
  if (*at == '"') {
    *kind = LS_LEGACY_STRING;
    for (at++; at < end && *at != '"' && *at != '\n'; at++)
      at += *at == '\\' && at + 1 < end;
    return MIN(at + 1, end);
  }
  if (*at == '@' || (*at != '.' && continues_word(at, FALSE))) {
    *kind = g_ascii_isdigit(*at) ? LS_LEGACY_NUMBER : LS_LEGACY_NAME;
    do
      at++;
    while (at < end && continues_word(at, *kind == LS_LEGACY_NUMBER));
    return at;
  }
  *kind = LS_LEGACY_SIGN;
  for (gsize i = 0; i < G_N_ELEMENTS(pairs); i++)
    if (starts_with(at, end, pairs[i]))
      return at + 2;
  return at + 1;
}

void ls_legacy_seek(LsLegacyReader *reader, guint32 offset) {
  const char *text = reader->text.source->text;
  const char *end = text + reader->text.end;
  LsLegacyToken token = {.starts_line = offset == reader->text.start || text[offset - 1] == '\n'};
  const char *start = skip_blanks(text + offset, end, &token.starts_line);
  token.start = start - text;
  token.end = start < end ? token_end(start, end, &token.kind) - text : token.start;
  reader->previous_end = offset;
  reader->token = token;
}

void ls_legacy_advance(LsLegacyReader *reader) {
  ls_legacy_seek(reader, reader->token.end);
}

gboolean ls_legacy_at(const LsLegacyReader *reader, const char *text) {
  LsLegacyToken token = reader->token;
  return !reader->failed && token.end - token.start == strlen(text) &&
         memcmp(reader->text.source->text + token.start, text, token.end - token.start) == 0;
}

gboolean ls_legacy_accept(LsLegacyReader *reader, const char *text) {
  if (!ls_legacy_at(reader, text))
    return FALSE;
  ls_legacy_advance(reader);
  return TRUE;
}

void ls_legacy_expect(LsLegacyReader *reader, const char *text) {
  if (!ls_legacy_accept(reader, text))
    reader->failed = TRUE;
}

const char *ls_legacy_take(LsLegacyReader *reader, LsLegacyTokenKind kind) {
  LsSpan span = {reader->text.source, reader->token.start, reader->token.end};
  gboolean is_string = kind == LS_LEGACY_STRING;
  if (reader->failed || reader->token.kind != kind ||
      (is_string && (span.end - span.start < 2 || span.source->text[span.end - 1] != '"'))) {
    reader->failed = TRUE;
    return "";
  }
  span.start += is_string;
  span.end -= is_string;
  ls_legacy_advance(reader);
  return ls_span_text(reader->arena, span);
}

gboolean ls_legacy_more(LsLegacyReader *reader, const char *closer) {
  ls_legacy_accept(reader, ",");
  if (reader->token.kind == LS_LEGACY_END)
    reader->failed = TRUE;
  return !reader->failed && !ls_legacy_accept(reader, closer);
}

LsSpan ls_legacy_skip_to(LsLegacyReader *reader, const char *closer) {
  LsSpan span = {reader->text.source, reader->token.start, reader->token.start};
  for (int open = 0; !reader->failed && (open > 0 || !ls_legacy_at(reader, closer));) {
    open += ls_legacy_at(reader, "(") + ls_legacy_at(reader, "[");
    open -= ls_legacy_at(reader, ")") + ls_legacy_at(reader, "]");
    span.end = reader->token.end;
    ls_legacy_advance(reader);
    reader->failed = reader->token.kind == LS_LEGACY_END || reader->token.starts_line;
  }
  ls_legacy_expect(reader, closer);
  return span;
}

/* The caller lowers `depth` again if this succeeds. */
gboolean ls_legacy_descend(LsLegacyReader *reader) {
  reader->too_deep |= reader->depth >= LS_LEGACY_MAX_DEPTH;
  reader->failed |= reader->too_deep;
  reader->depth += !reader->failed;
  return !reader->failed;
}
