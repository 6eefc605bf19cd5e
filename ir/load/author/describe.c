#include "ir/load/author/describe.h"

#include "ir/core/walk.h"
#include "ir/text/amounts.h"
#include "ir/text/print.h"

enum {
  MAX_LISTED = 6 /* axes, or regions */
};

typedef struct {
  LsId id;
  const LsStmt *stmt;
  const LsBuffer *buffer;
  gboolean is_parameter;
} Search;

static void look_at_buffer(Search *search, const LsBuffer *buffer) {
  if (buffer && buffer->id == search->id)
    search->buffer = buffer;
}

static gboolean look_at(const LsStmt *stmt, void *data) {
  Search *search = data;
  if (stmt->id == search->id)
    search->stmt = stmt;
  if (stmt->kind == LS_STMT_ALLOCATE || stmt->kind == LS_STMT_DECLARE)
    look_at_buffer(search, stmt->buffer);
  if (stmt->kind == LS_STMT_BLOCK) {
    LS_EACH (buffer, stmt->block.allocations)
      look_at_buffer(search, buffer);
    LS_EACH (match, stmt->block.matches)
      look_at_buffer(search, match.buffer);
  }
  return !search->stmt && !search->buffer;
}

static Search find(const LsTimeline *timeline, int step, LsId id) {
  Search search = {id};
  const LsModule *module = step >= 0 ? ls_timeline_snapshot(timeline, step)->module : NULL;
  for (int i = 0; module && i < module->funcs.len && !search.stmt && !search.buffer; i++) {
    LS_EACH (param, module->funcs.items[i]->params)
      look_at_buffer(&search, param.buffer);
    search.is_parameter = search.buffer != NULL;
    ls_stmt_walk(module->funcs.items[i]->root, look_at, &search);
  }
  return search;
}

static const char *describe_range(LsArena *arena, LsRange range) {
  gint64 end;
  if (range.min->kind == LS_EXPR_INT && range.extent->kind == LS_EXPR_INT &&
      range.extent->value > 0 &&
      !__builtin_add_overflow(range.min->value, range.extent->value - 1, &end))
    return ls_format(arena, "%" G_GINT64_FORMAT " to %" G_GINT64_FORMAT, range.min->value, end);
  return ls_format(arena, "`%s` from `%s`", ls_print_expr(arena, range.extent),
                   ls_print_expr(arena, range.min));
}

static void describe_loop(LsArena *arena, const LsLoop *loop, LsDescription *description) {
  description->title = ls_format(arena, "loop `%s`", loop->var->name);
  ls_list_push(arena, &description->facts,
               ls_format(arena, "%s iteration%s, %s", ls_print_expr(arena, loop->range.extent),
                         ls_expr_is_int(loop->range.extent, 1) ? "" : "s",
                         loop->thread ? ls_format(arena, "on `%s`", loop->thread)
                                      : ls_loop_kind_name(loop->kind)));
  ls_list_push(arena, &description->facts,
               ls_format(arena, "%s, %s", ls_type_name(arena, loop->var->type),
                         describe_range(arena, loop->range)));
}

static void describe_regions(LsArena *arena, const char *verb, LsRegions regions,
                             LsDescription *description) {
  LS_EACH (region, ls_list_slice(regions, 0, MIN(regions.len, MAX_LISTED)))
    ls_list_push(arena, &description->facts,
                 ls_format(arena, "%s `%s`, %s", verb, ls_print_region(arena, region),
                           ls_type_name(arena, region.buffer->type)));
}

static void describe_block(LsArena *arena, const LsBlock *block, LsDescription *description) {
  description->title = ls_format(arena, "block `%s`", block->name);
  LS_EACH (axis, ls_list_slice(block->axes, 0, MIN(block->axes.len, MAX_LISTED)))
    ls_list_push(arena, &description->facts,
                 ls_format(arena, "%s axis `%s`, %s", ls_axis_kind_name(axis.kind), axis.var->name,
                           describe_range(arena, axis.range)));
  describe_regions(arena, "reads", block->reads, description);
  describe_regions(arena, "writes", block->writes, description);
}

static void describe_buffer(LsArena *arena, const Search *found, LsDescription *description) {
  const LsBuffer *buffer = found->buffer;
  description->title =
      ls_format(arena, "%s `%s`", found->is_parameter ? "parameter" : "buffer", buffer->name);
  LsStrings shape = {0};
  gint64 bytes = ls_type_bytes(buffer->type);
  LS_EACH (extent, buffer->shape) {
    ls_list_push(arena, &shape, ls_print_expr(arena, extent));
    if (extent->kind != LS_EXPR_INT || __builtin_mul_overflow(bytes, extent->value, &bytes))
      bytes = 0;
  }
  ls_list_push(arena, &description->facts,
               ls_format(arena, "%s[%s] in %s memory", ls_type_name(arena, buffer->type),
                         ls_strings_join(arena, shape, ", "), buffer->scope));
  if (bytes > 0)
    ls_list_push(arena, &description->facts, ls_bytes_text(arena, bytes));
}

static const char *describe_origin(LsArena *arena, const LsTimeline *timeline, int step, LsId id) {
  for (;;) {
    const LsStep *maker = timeline->steps.items[step];
    int before = ls_timeline_shown_step(timeline, maker->parent);
    if (before < 0)
      return "part of the input";
    if (!maker->primitive && !maker->stages)
      return NULL;
    Search earlier = find(timeline, before, id);
    if (!earlier.stmt && !earlier.buffer)
      return ls_format(arena, "made by step %d, %s", step, maker->title);
    step = before;
  }
}

LsDescription ls_describe_node(LsArena *arena, const LsTimeline *timeline, int step, LsId node) {
  step = ls_timeline_shown_step(timeline, step);
  Search found = find(timeline, step, node);
  if (found.stmt && found.stmt->kind == LS_STMT_STORE)
    found = find(timeline, step, found.stmt->store.buffer->id);
  LsDescription description = {0};
  if (found.buffer)
    describe_buffer(arena, &found, &description);
  else if (found.stmt && found.stmt->kind == LS_STMT_LOOP)
    describe_loop(arena, &found.stmt->loop, &description);
  else if (found.stmt && found.stmt->kind == LS_STMT_BLOCK)
    describe_block(arena, &found.stmt->block, &description);
  if (description.title)
    description.origin = describe_origin(arena, timeline, step, found.id);
  return description;
}

LsDescription ls_describe_handle(LsArena *arena, const LsTimeline *timeline, const char *name,
                                 guint32 offset) {
  LS_EACH (step, timeline->steps) {
    if (step->span.source != timeline->source || offset < step->span.start ||
        offset >= step->span.end || step->parent < 0)
      continue;
    LS_EACH (variable, step->variables)
      if (g_str_equal(variable.name, name))
        return ls_describe_node(arena, timeline, step->parent, variable.id);
  }
  return (LsDescription){0};
}

const char *ls_description_text(LsArena *arena, LsDescription description) {
  LsStrings lines = ls_list_copy(arena, description.facts);
  ls_list_insert(arena, &lines, 0, description.title);
  if (description.origin)
    ls_list_push(arena, &lines, description.origin);
  return ls_strings_join(arena, lines, "\n");
}
