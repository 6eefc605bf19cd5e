#include "ir/codegen/write/writer.h"

#include "ir/codegen/write/names.h"

static void add_line(LsWriter *writer, LsId origin, const char *text) {
  int indent = *text ? 2 * writer->depth : 0;
  ls_list_push(writer->arena, &writer->lines,
               (LsCodeLine){ls_format(writer->arena, "%*s%s", indent, "", text), origin});
}

void ls_write_line(LsWriter *writer, LsId origin, const char *format, ...) {
  va_list args;
  va_start(args, format);
  add_line(writer, origin, ls_vformat(writer->arena, format, args));
  va_end(args);
}

static void enter_scope(LsWriter *writer) {
  writer->depth++;
  ls_list_push(writer->arena, &writer->scope_starts, writer->symbols.len);
}

static void leave_scope(LsWriter *writer) {
  writer->depth--;
  writer->symbols.len = ls_list_last(writer->scope_starts);
  writer->scope_starts.len--;
}

void ls_write_open(LsWriter *writer, LsId origin, const char *format, ...) {
  va_list args;
  va_start(args, format);
  ls_write_line(writer, origin, "%s {", ls_vformat(writer->arena, format, args));
  va_end(args);
  enter_scope(writer);
}

void ls_write_close(LsWriter *writer, LsId origin) {
  leave_scope(writer);
  add_line(writer, origin, "}");
}

void ls_write_else(LsWriter *writer, LsId origin) {
  leave_scope(writer);
  ls_write_open(writer, origin, "} else");
}

const char *ls_write_define(LsWriter *writer, const char *name, const char *text) {
  if (ls_strings_contain(writer->defined, name))
    return name;
  ls_list_push(writer->arena, &writer->defined, name);
  if (writer->prelude.len > 0)
    ls_list_push(writer->arena, &writer->prelude, (LsCodeLine){"", 0});
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (char **line = lines; *line; line++)
    ls_list_push(writer->arena, &writer->prelude, (LsCodeLine){ls_strdup(writer->arena, *line), 0});
  return name;
}

void ls_write_fail(LsWriter *writer, const char *code, const char *format, ...) {
  if (writer->error)
    return;
  va_list args;
  va_start(args, format);
  writer->error = ls_diag_newv(writer->arena, code, writer->stmt->span, format, args);
  va_end(args);
  ls_diag_label(writer->arena, writer->error, writer->stmt->id, "here");
}

static gboolean is_taken(const LsWriter *writer, const char *name) {
  LS_EACH (symbol, writer->symbols)
    if (g_str_equal(symbol.name, name))
      return TRUE;
  return FALSE;
}

const char *ls_write_declare(LsWriter *writer, LsSymbol symbol) {
  const char *stem = ls_c_identifier(writer->arena, symbol.name);
  symbol.name = stem;
  for (int n = 1; is_taken(writer, symbol.name); n++)
    symbol.name = ls_c_numbered_identifier(writer->arena, stem, n);
  ls_list_push(writer->arena, &writer->symbols, symbol);
  return symbol.name;
}

const char *ls_write_declare_var(LsWriter *writer, const LsVar *var) {
  return ls_write_declare(writer, (LsSymbol){var, var->name, var->type, FALSE});
}

const char *ls_write_declare_buffer(LsWriter *writer, const LsBuffer *buffer) {
  if (buffer->type.lanes > 1)
    ls_write_fail(writer, "codegen/unsupported", "`%s` is a buffer of vectors", buffer->name);
  return ls_write_declare(writer, (LsSymbol){buffer->data, buffer->name, buffer->type, TRUE});
}

LsSymbol ls_write_lookup(LsWriter *writer, const LsVar *var, const char *name) {
  for (int i = writer->symbols.len - 1; i >= 0; i--)
    if (writer->symbols.items[i].var == var)
      return writer->symbols.items[i];
  ls_write_fail(writer, "codegen/unsupported", "`%s` is used where it is not defined", name);
  return (LsSymbol){var, "undefined", var->type, FALSE};
}
