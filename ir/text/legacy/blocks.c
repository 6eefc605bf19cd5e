/* Blocks in the `primfn` printers: block([4, tir.reduce_axis(0, 8)], "n") as [v, k] { ... } */
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/text/legacy/reader.h"

static LsRange range_between(LsLegacyReader *reader, const LsExpr *min, const LsExpr *end) {
  reader->failed |= !ls_type_is_integer(min->type) || !ls_type_is_integer(end->type);
  if (reader->failed)
    return (LsRange){min, end};
  return (LsRange){min, ls_simplify(ls_known_new(reader->arena), ls_sub(reader->arena, end, min))};
}

static LsRegion read_region(LsLegacyReader *reader) {
  LsArena *arena = reader->arena;
  const char *name = ls_legacy_take(reader, LS_LEGACY_NAME);
  ls_legacy_declaration(reader, name);
  LsRanges ranges = {0};
  LsExprs lasts = {0};
  ls_legacy_expect(reader, "[");
  while (ls_legacy_more(reader, "]")) {
    const LsExpr *min = ls_legacy_expr(reader);
    gboolean is_slice = ls_legacy_accept(reader, ":");
    LsRange range = range_between(reader, min, is_slice ? ls_legacy_expr(reader) : min);
    if (reader->failed)
      break;
    ls_list_push(arena, &ranges, is_slice ? range : ls_range_at(arena, min));
    ls_list_push(arena, &lasts, ls_range_last(arena, ls_list_last(ranges)));
  }
  return (LsRegion){ls_legacy_accessed(reader, name, lasts, LS_FLOAT32), ranges};
}

static LsRegions read_regions(LsLegacyReader *reader) {
  LsRegions regions = {0};
  ls_legacy_expect(reader, "(");
  ls_legacy_expect(reader, "[");
  while (ls_legacy_more(reader, "]"))
    ls_list_push(reader->arena, &regions, read_region(reader));
  ls_legacy_expect(reader, ")");
  return regions;
}

LsAnnotations ls_legacy_annotations(LsLegacyReader *reader) {
  LsAnnotations annotations = {0};
  ls_legacy_expect(reader, "{");
  while (ls_legacy_more(reader, "}")) {
    const char *key = ls_legacy_take(reader, LS_LEGACY_STRING);
    ls_legacy_expect(reader, ":");
    guint32 start = reader->token.start;
    const LsExpr *value;
    if (ls_legacy_accept(reader, "meta")) {
      while (ls_legacy_accept(reader, "["))
        ls_legacy_skip_to(reader, "]");
      LsSpan span = {reader->text.source, start, reader->previous_end};
      value = ls_string(reader->arena, ls_span_text(reader->arena, span));
    } else {
      value = ls_legacy_expr(reader);
    }
    ls_list_push(reader->arena, &annotations, (LsAnnotation){key, value});
  }
  return annotations;
}

static LsAxis read_axis_range(LsLegacyReader *reader) {
  static const char *const makers[] = {"tir.range", "tir.reduce_axis", "tir.scan_axis",
                                       "tir.opaque_axis"};
  for (LsAxisKind kind = LS_AXIS_SPATIAL; kind <= LS_AXIS_OPAQUE; kind++) {
    if (!ls_legacy_accept(reader, makers[kind]))
      continue;
    ls_legacy_expect(reader, "(");
    const LsExpr *min = ls_legacy_expr(reader);
    ls_legacy_expect(reader, ",");
    LsAxis axis = {.kind = kind, .range = range_between(reader, min, ls_legacy_expr(reader))};
    ls_legacy_expect(reader, ")");
    return axis;
  }
  const LsExpr *end = ls_legacy_expr(reader);
  return (LsAxis){.range = range_between(reader, ls_int(reader->arena, LS_INT32, 0), end)};
}

static void read_header(LsLegacyReader *reader, LsBlock *block) {
  ls_legacy_expect(reader, "(");
  ls_legacy_expect(reader, "[");
  while (ls_legacy_more(reader, "]"))
    ls_list_push(reader->arena, &block->axes, read_axis_range(reader));
  ls_legacy_expect(reader, ",");
  block->name = ls_legacy_take(reader, LS_LEGACY_STRING);
  ls_legacy_expect(reader, ")");
  if (block->axes.len == 0)
    return;
  ls_legacy_expect(reader, "as");
  for (int i = 0; i < block->axes.len; i++) {
    LsAxis *axis = &block->axes.items[i];
    ls_legacy_expect(reader, i == 0 ? "[" : ",");
    axis->var = ls_legacy_define_var(reader, ls_legacy_take(reader, LS_LEGACY_NAME),
                                     axis->range.extent->type);
    if (!reader->failed)
      reader->known = ls_known_range(reader->known, axis->var, axis->range);
  }
  ls_legacy_expect(reader, "]");
}

static void read_binding(LsLegacyReader *reader, LsBlock *block) {
  ls_legacy_expect(reader, "(");
  LsExprs pair = ls_legacy_exprs(reader, ")");
  for (int i = 0; pair.len == 2 && i < block->axes.len; i++)
    if (block->axes.items[i].var == pair.items[0])
      block->axes.items[i].binding = pair.items[1];
}

/* `name = alloc_buffer(float32[4, 8])` or `name = match_buffer(A[0:4])`; FALSE if neither. */
static gboolean read_buffer_line(LsLegacyReader *reader, LsBlock *block) {
  LsArena *arena = reader->arena;
  guint32 start = reader->token.start;
  if (reader->token.kind != LS_LEGACY_NAME || reader->failed)
    return FALSE;
  LsBuffer fields = {.name = ls_legacy_take(reader, LS_LEGACY_NAME)};
  gboolean assigns = ls_legacy_accept(reader, "=");
  if (assigns && ls_legacy_accept(reader, "alloc_buffer")) {
    ls_legacy_expect(reader, "(");
    fields.type = ls_legacy_type(reader);
    ls_legacy_expect(reader, "[");
    fields.shape = ls_legacy_exprs(reader, "]");
    ls_list_push(arena, &block->allocations, ls_legacy_define_storage(reader, fields)->buffer);
  } else if (assigns && ls_legacy_accept(reader, "match_buffer")) {
    ls_legacy_expect(reader, "(");
    LsRegion source = read_region(reader);
    if (reader->failed)
      return FALSE;
    fields.type = source.buffer->type;
    fields.scope = source.buffer->scope;
    LS_EACH (range, source.ranges)
      ls_list_push(arena, &fields.shape, range.extent);
    ls_list_push(arena, &block->matches,
                 (LsMatch){ls_legacy_define_storage(reader, fields)->buffer, source});
  } else {
    ls_legacy_seek(reader, start);
    return FALSE;
  }
  ls_legacy_expect(reader, ")");
  return TRUE;
}

static gboolean read_header_line(LsLegacyReader *reader, LsBlock *block) {
  if (ls_legacy_accept(reader, "bind")) {
    read_binding(reader, block);
  } else if (ls_legacy_accept(reader, "where")) {
    block->predicate = ls_legacy_expr(reader);
  } else if (ls_legacy_accept(reader, "tir.reads")) {
    block->reads = read_regions(reader);
  } else if (ls_legacy_accept(reader, "tir.writes")) {
    block->writes = read_regions(reader);
  } else if (ls_legacy_accept(reader, "tir.attrs")) {
    ls_legacy_expect(reader, "(");
    block->annotations = ls_legacy_annotations(reader);
    ls_legacy_expect(reader, ")");
  } else if (ls_legacy_accept(reader, "with")) {
    ls_legacy_skip_to(reader, "{");
    block->init = ls_legacy_statements(reader, FALSE);
    ls_legacy_expect(reader, "}");
  } else {
    return read_buffer_line(reader, block);
  }
  return TRUE;
}

const LsStmt *ls_legacy_block(LsLegacyReader *reader) {
  LsKnown outside = reader->known;
  LsBlock block = {0};
  read_header(reader, &block);
  ls_legacy_expect(reader, "{");
  while (read_header_line(reader, &block))
    continue;
  LS_EACH (axis, block.axes)
    reader->failed |= !axis.binding;
  const LsStmt *body = reader->failed ? NULL : ls_legacy_block_body(reader);
  reader->known = outside;
  return reader->failed ? NULL : ls_block(reader->arena, block, body);
}
