/* Printing statements, with TVM's shorthands: T.grid, T.axis.remap and the implied root block.
 *
 * Lets, allocations and declarations are printed flat. Their names stay taken to the end of the
 * suite, as they do for Python, so what follows them cannot be misread. */
#include "ir/core/walk.h"
#include "ir/text/printer.h"

#include <string.h>

static void print_stmt(LsPrinter *printer, const LsStmt *stmt, gboolean is_last);

static gboolean is_tirx(const LsPrinter *printer) {
  return printer->dialect == LS_DIALECT_TIRX;
}

static gboolean is_empty(const LsStmt *stmt) {
  return stmt->kind == LS_STMT_SEQ && stmt->stmts.len == 0;
}

/* Ends the open line with a colon and prints @body under it. */
static void print_suite(LsPrinter *printer, const LsStmt *body) {
  const LsSpelling *scope = printer->newest;
  ls_put_mark(printer, ":");
  ls_line_end(printer);
  printer->indent++;
  print_stmt(printer, body, TRUE);
  printer->indent--;
  ls_leave_scope(printer, scope);
}

static void close_call_line(LsPrinter *printer) {
  ls_put_mark(printer, ")");
  ls_line_end(printer);
}

static void declare_strays(LsPrinter *printer, const LsStmt *stmt) {
  for (int i = 0; i < printer->stray_buffers.len; i++) {
    LsStrayBuffer stray = printer->stray_buffers.items[i];
    if (stray.user != stmt || ls_spelling_of(printer, stray.buffer))
      continue;
    gboolean aliases = ls_spelling_of(printer, stray.buffer->data) != NULL;
    ls_declare_buffer(
        printer, (LsDeclaration){.buffer = stray.buffer, .maker = "Buffer", .aliases = aliases},
        stmt);
  }
}

static gboolean fits_grid(const LsStmt *stmt, LsExprs outer_vars) {
  return stmt->kind == LS_STMT_LOOP && stmt->loop.kind == LS_LOOP_SERIAL &&
         ls_expr_is_int(stmt->loop.range.min, 0) && stmt->loop.annotations.len == 0 &&
         !ls_expr_uses_any(stmt->loop.range.extent, outer_vars);
}

/* The loops that share a line with @first, itself included. */
static LsStmts grid_from(LsArena *arena, const LsStmt *first) {
  LsStmts loops = {0};
  LsExprs vars = {0};
  for (const LsStmt *stmt = first; fits_grid(stmt, vars); stmt = stmt->body) {
    ls_list_push(arena, &loops, stmt);
    ls_list_push(arena, &vars, stmt->loop.var);
  }
  return loops.len > 0 ? loops : ls_stmt_members(arena, first);
}

static void put_bounds(LsPrinter *printer, LsRange range) {
  if (ls_expr_is_int(range.min, 0)) {
    ls_put_expr(printer, range.extent);
    return;
  }
  ls_put_expr(printer, range.min);
  ls_put_mark(printer, ", ");
  ls_put_range_end(printer, range);
}

static void put_loop_bounds(LsPrinter *printer, const LsStmt *loop) {
  printer->bounded_loop = loop->id;
  put_bounds(printer, loop->loop.range);
  printer->bounded_loop = 0;
}

static void put_iterator(LsPrinter *printer, const LsStmt *stmt) {
  const LsLoop *loop = &stmt->loop;
  if (loop->kind == LS_LOOP_SERIAL && loop->annotations.len == 0)
    ls_put(printer, LS_TOKEN_BUILTIN, "range");
  else
    ls_put_builtin(printer, ls_loop_kind_name(loop->kind));
  ls_put_mark(printer, "(");
  put_loop_bounds(printer, stmt);
  if (loop->kind == LS_LOOP_THREAD) {
    ls_put_option(printer, "thread");
    ls_put_string(printer, loop->thread);
  }
  if (loop->annotations.len > 0) {
    ls_put_option(printer, "annotations");
    ls_put_annotations(printer, loop->annotations);
  }
  ls_put_mark(printer, ")");
}

static void put_grid(LsPrinter *printer, LsStmts loops) {
  ls_put_call(printer, "grid");
  for (int i = 0; i < loops.len; i++) {
    ls_put_separator(printer, i);
    put_loop_bounds(printer, loops.items[i]);
  }
  ls_put_mark(printer, ")");
}

static void print_loops(LsPrinter *printer, const LsStmt *first) {
  const LsSpelling *scope = printer->newest;
  LsStmts loops = grid_from(printer->scratch, first);
  int place = 0;
  ls_line_begin(printer, LS_LINE_LOOP, first);
  ls_put(printer, LS_TOKEN_KEYWORD, "for ");
  for (int i = 0; i < loops.len; i++) {
    const LsStmt *loop = loops.items[i];
    if (i > 0)
      place = ls_place_open(printer, loop->id);
    ls_line_add_subject(printer, loop->id);
    ls_define_var(printer, loop->loop.var, loop->loop.var->name, loop);
    ls_put_separator(printer, i);
    ls_put_var(printer, loop->loop.var);
  }
  ls_put(printer, LS_TOKEN_KEYWORD, " in ");
  if (loops.len > 1)
    put_grid(printer, loops);
  else
    put_iterator(printer, first);
  print_suite(printer, ls_list_last(loops)->body);
  for (int i = 1; i < loops.len; i++)
    ls_place_close(printer, place--);
  ls_leave_scope(printer, scope);
}

/* The last statement of a suite needs no `with`: it governs all that follows. */
static void print_launch(LsPrinter *printer, const LsStmt *stmt, gboolean is_last) {
  const LsSpelling *scope = printer->newest;
  const LsLoop *loop = &stmt->loop;
  ls_define_var(printer, loop->var, loop->var->name, stmt);
  ls_line_begin(printer, LS_LINE_LOOP, stmt);
  if (is_last) {
    ls_put_var(printer, loop->var);
    ls_put_mark(printer, " = ");
  } else {
    ls_put(printer, LS_TOKEN_KEYWORD, "with ");
  }
  ls_put_call(printer, "launch_thread");
  ls_put_string(printer, loop->thread);
  ls_put_mark(printer, ", ");
  ls_put_expr(printer, loop->range.extent);
  ls_put_mark(printer, ")");
  if (is_last) {
    ls_line_end(printer);
    print_stmt(printer, stmt->body, TRUE);
  } else {
    ls_put(printer, LS_TOKEN_KEYWORD, " as ");
    ls_put_var(printer, loop->var);
    print_suite(printer, stmt->body);
  }
  ls_leave_scope(printer, scope);
}

static gboolean same_bound(const LsExpr *a, const LsExpr *b) {
  return b->kind == LS_EXPR_INT ? ls_expr_is_int(a, b->value) : ls_expr_equal(a, b);
}

/* Whether @axis merely renames a loop. */
static gboolean fits_remap(const LsPrinter *printer, const LsAxis *axis) {
  const LsSpelling *spelling = ls_spelling_of(printer, axis->binding);
  const LsStmt *loop = spelling ? spelling->definer : NULL;
  return (axis->kind == LS_AXIS_SPATIAL || axis->kind == LS_AXIS_REDUCE) && loop &&
         loop->kind == LS_STMT_LOOP && !loop->loop.launched &&
         same_bound(axis->range.min, loop->loop.range.min) &&
         same_bound(axis->range.extent, loop->loop.range.extent);
}

static void put_remap(LsPrinter *printer, LsAxes axes) {
  char *kinds = ls_new_array(printer->scratch, char, axes.len + 1);
  for (int i = 0; i < axes.len; i++)
    kinds[i] = axes.items[i].kind == LS_AXIS_SPATIAL ? 'S' : 'R';
  ls_put_call(printer, "axis.remap");
  ls_put_string(printer, kinds);
  ls_put_mark(printer, ", ");
  ls_put_mark(printer, "[");
  for (int i = 0; i < axes.len; i++) {
    ls_put_separator(printer, i);
    ls_put_expr(printer, axes.items[i].binding);
  }
  ls_put_mark(printer, "]");
}

static void put_axis(LsPrinter *printer, const LsAxis *axis) {
  static const char *const makers[] = {
      [LS_AXIS_SPATIAL] = "axis.spatial",
      [LS_AXIS_REDUCE] = "axis.reduce",
      [LS_AXIS_SCAN] = "axis.scan",
      [LS_AXIS_OPAQUE] = "axis.opaque",
  };
  gboolean from_zero = ls_expr_is_int(axis->range.min, 0);
  ls_put_call(printer, makers[axis->kind]);
  if (!from_zero)
    ls_put_mark(printer, "(");
  put_bounds(printer, axis->range);
  if (!from_zero)
    ls_put_mark(printer, ")");
  ls_put_mark(printer, ", ");
  ls_put_expr(printer, axis->binding);
}

static void print_axis_line(LsPrinter *printer, const LsStmt *block, LsAxes axes) {
  ls_line_begin(printer, LS_LINE_AXIS, block);
  for (int i = 0; i < axes.len; i++) {
    const LsVar *var = axes.items[i].var;
    ls_line_add_subject(printer, var->id);
    ls_define_var(printer, var, var->name, block);
    ls_put_separator(printer, i);
    ls_put_var(printer, var);
  }
  ls_put_mark(printer, " = ");
  if (axes.len > 1)
    put_remap(printer, axes);
  else
    put_axis(printer, &axes.items[0]);
  close_call_line(printer);
}

static void print_axes(LsPrinter *printer, const LsStmt *block) {
  LsAxes axes = block->block.axes;
  for (int start = 0, end = 0; start < axes.len; start = end) {
    while (end < axes.len && fits_remap(printer, &axes.items[end]))
      end++;
    end = MAX(end, start + 1);
    print_axis_line(printer, block, ls_list_slice(axes, start, end));
  }
}

static void print_regions(LsPrinter *printer, const LsStmt *block, LsLineKind kind) {
  LsRegions regions = kind == LS_LINE_READS ? block->block.reads : block->block.writes;
  ls_line_begin(printer, kind, block);
  ls_put_call(printer, kind == LS_LINE_READS ? "reads" : "writes");
  for (int i = 0; i < regions.len; i++) {
    ls_put_separator(printer, i);
    ls_put_region(printer, regions.items[i]);
  }
  close_call_line(printer);
}

static void print_block_signature(LsPrinter *printer, const LsStmt *stmt) {
  const LsBlock *block = &stmt->block;
  print_axes(printer, stmt);
  if (block->predicate) {
    ls_line_begin(printer, LS_LINE_PREDICATE, stmt);
    ls_put_call(printer, "where");
    ls_put_expr(printer, block->predicate);
    close_call_line(printer);
  }
  print_regions(printer, stmt, LS_LINE_READS);
  print_regions(printer, stmt, LS_LINE_WRITES);
  if (block->annotations.len > 0) {
    ls_line_begin(printer, LS_LINE_BLOCK_ATTRS, stmt);
    ls_put_call(printer, is_tirx(printer) ? "sblock_attr" : "block_attr");
    ls_put_annotations(printer, block->annotations);
    close_call_line(printer);
  }
}

static void print_block_contents(LsPrinter *printer, const LsStmt *stmt) {
  const LsBlock *block = &stmt->block;
  const char *maker = is_tirx(printer) ? "sblock_alloc_buffer" : "alloc_buffer";
  LS_EACH (buffer, block->allocations)
    ls_declare_buffer(printer, (LsDeclaration){.buffer = buffer, .maker = maker}, stmt);
  LS_EACH (match, block->matches) {
    LsDeclaration view = {.buffer = match.buffer, .maker = "match_buffer", .region = &match.source};
    ls_declare_shape_vars(printer, match.buffer, stmt);
    ls_declare_buffer(printer, view, stmt);
  }
  if (block->init) {
    ls_line_begin(printer, LS_LINE_INIT, stmt);
    ls_put(printer, LS_TOKEN_KEYWORD, "with ");
    ls_put_call(printer, "init");
    ls_put_mark(printer, ")");
    print_suite(printer, block->init);
  }
  print_stmt(printer, stmt->body, TRUE);
}

static void print_block(LsPrinter *printer, const LsStmt *stmt) {
  const LsSpelling *scope = printer->newest;
  ls_line_begin(printer, LS_LINE_BLOCK, stmt);
  ls_put(printer, LS_TOKEN_KEYWORD, "with ");
  ls_put_call(printer, is_tirx(printer) ? "sblock" : "block");
  ls_put_quoted(printer, (LsToken){.kind = LS_TOKEN_BLOCK, .node = stmt->id}, stmt->block.name);
  ls_put_mark(printer, ")");
  ls_put_mark(printer, ":");
  ls_line_end(printer);
  printer->indent++;
  print_block_signature(printer, stmt);
  print_block_contents(printer, stmt);
  printer->indent--;
  ls_leave_scope(printer, scope);
}

static void print_store(LsPrinter *printer, const LsStmt *stmt) {
  ls_line_begin(printer, LS_LINE_STATEMENT, stmt);
  ls_put_access(printer, stmt->store.buffer, stmt->store.indices);
  ls_put_mark(printer, " = ");
  ls_put_expr(printer, stmt->store.value);
  ls_line_end(printer);
}

static void print_conditional(LsPrinter *printer, const LsStmt *stmt, const char *keyword,
                              const LsExpr *condition) {
  ls_line_begin(printer, LS_LINE_STATEMENT, stmt);
  ls_put(printer, LS_TOKEN_KEYWORD, keyword);
  ls_put_expr(printer, condition);
  print_suite(printer, stmt->body);
}

static void print_if(LsPrinter *printer, const LsStmt *stmt) {
  print_conditional(printer, stmt, "if ", stmt->branch.condition);
  if (stmt->branch.otherwise) {
    ls_line_begin(printer, LS_LINE_ELSE, stmt);
    ls_put(printer, LS_TOKEN_KEYWORD, "else");
    print_suite(printer, stmt->branch.otherwise);
  }
}

static void print_let(LsPrinter *printer, const LsStmt *stmt) {
  const LsVar *var = stmt->let.var;
  ls_define_var(printer, var, var->name, stmt);
  ls_line_begin(printer, LS_LINE_STATEMENT, stmt);
  ls_put_var(printer, var);
  ls_put_mark(printer, ": ");
  if (is_tirx(printer)) {
    ls_put_builtin(printer, "let");
    ls_put_mark(printer, "[");
  }
  ls_put_builtin(printer, ls_type_name(printer->arena, var->type));
  if (is_tirx(printer))
    ls_put_mark(printer, "]");
  ls_put_mark(printer, " = ");
  ls_put_expr(printer, stmt->let.value);
  ls_line_end(printer);
}

static void print_evaluate(LsPrinter *printer, const LsStmt *stmt, const LsExpr *value) {
  gboolean stands_alone = value->kind == LS_EXPR_CALL || value->kind == LS_EXPR_OPAQUE;
  ls_line_begin(printer, LS_LINE_STATEMENT, stmt);
  if (!stands_alone)
    ls_put_call(printer, "evaluate");
  ls_put_expr(printer, value);
  if (!stands_alone)
    ls_put_mark(printer, ")");
  ls_line_end(printer);
}

static void print_assert(LsPrinter *printer, const LsStmt *stmt) {
  ls_line_begin(printer, LS_LINE_STATEMENT, stmt);
  ls_put(printer, LS_TOKEN_KEYWORD, "assert ");
  ls_put_expr(printer, stmt->assertion.condition);
  if (stmt->assertion.message) {
    ls_put_mark(printer, ", ");
    ls_put_expr(printer, stmt->assertion.message);
  }
  ls_line_end(printer);
}

/* Before T.alloc_buffer took this meaning, T.decl_buffer allocated if it was given no data. */
static void print_storage(LsPrinter *printer, const LsStmt *stmt) {
  LsDeclaration declaration = {.buffer = stmt->buffer, .aliases = stmt->kind == LS_STMT_DECLARE};
  declaration.maker = is_tirx(printer) && !declaration.aliases ? "alloc_buffer" : "decl_buffer";
  ls_declare_buffer(printer, declaration, stmt);
}

static void print_attr(LsPrinter *printer, const LsStmt *stmt, gboolean is_last) {
  ls_line_begin(printer, LS_LINE_STATEMENT, stmt);
  if (!is_last)
    ls_put(printer, LS_TOKEN_KEYWORD, "with ");
  ls_put_call(printer, "attr");
  if (stmt->attr.node)
    ls_put_expr(printer, stmt->attr.node);
  else
    ls_put_integer(printer, 0);
  ls_put_mark(printer, ", ");
  ls_put_string(printer, stmt->attr.key);
  ls_put_mark(printer, ", ");
  ls_put_expr(printer, stmt->attr.value);
  ls_put_mark(printer, ")");
  if (is_last) {
    ls_line_end(printer);
    print_stmt(printer, stmt->body, TRUE);
  } else {
    print_suite(printer, stmt->body);
  }
}

static void print_opaque(LsPrinter *printer, const LsStmt *stmt) {
  g_autofree char *text = g_strchomp(g_strdup(stmt->text));
  if (stmt->body && g_str_has_suffix(text, ":"))
    *strrchr(text, ':') = '\0';
  ls_line_begin(printer, LS_LINE_STATEMENT, stmt);
  ls_put(printer, LS_TOKEN_WORD, g_strdelimit(text, "\r\n", ' '));
  if (stmt->body)
    print_suite(printer, stmt->body);
  else
    ls_line_end(printer);
}

static void print_sequence(LsPrinter *printer, const LsStmt *seq, gboolean is_last) {
  if (is_empty(seq))
    print_evaluate(printer, NULL, ls_int(printer->scratch, LS_INT32, 0));
  for (int i = 0; i < seq->stmts.len; i++)
    print_stmt(printer, seq->stmts.items[i], is_last && i == seq->stmts.len - 1);
}

static void print_stmt(LsPrinter *printer, const LsStmt *stmt, gboolean is_last) {
  declare_strays(printer, stmt);
  int place = ls_place_open(printer, stmt->id);
  switch (stmt->kind) {
  case LS_STMT_SEQ:
    print_sequence(printer, stmt, is_last);
    break;
  case LS_STMT_LOOP:
    if (stmt->loop.kind == LS_LOOP_THREAD && stmt->loop.launched)
      print_launch(printer, stmt, is_last);
    else
      print_loops(printer, stmt);
    break;
  case LS_STMT_BLOCK:
    print_block(printer, stmt);
    break;
  case LS_STMT_STORE:
    print_store(printer, stmt);
    break;
  case LS_STMT_IF:
    print_if(printer, stmt);
    break;
  case LS_STMT_LET:
    print_let(printer, stmt);
    print_stmt(printer, stmt->body, is_last);
    break;
  case LS_STMT_EVALUATE:
    print_evaluate(printer, stmt, stmt->value);
    break;
  case LS_STMT_WHILE:
    print_conditional(printer, stmt, "while ", stmt->value);
    break;
  case LS_STMT_ASSERT:
    print_assert(printer, stmt);
    break;
  case LS_STMT_ALLOCATE:
  case LS_STMT_DECLARE:
    print_storage(printer, stmt);
    print_stmt(printer, stmt->body, is_last);
    break;
  case LS_STMT_ATTR:
    print_attr(printer, stmt, is_last);
    break;
  case LS_STMT_OPAQUE:
    print_opaque(printer, stmt);
    break;
  }
  ls_place_close(printer, place);
}

static gboolean has_signature(const LsBlock *block) {
  return !g_str_equal(block->name, "root") || block->reads.len > 0 || block->writes.len > 0 ||
         block->annotations.len > 0 || block->matches.len > 0 || block->init || block->predicate;
}

/* A reader would take a lone block without axes for the root, so then the real one is spelt out. */
static gboolean is_implied(const LsStmt *root) {
  gboolean ambiguous = root->block.allocations.len == 0 && root->body->kind == LS_STMT_BLOCK &&
                       root->body->block.axes.len == 0;
  return !ambiguous && !has_signature(&root->block);
}

void ls_print_root(LsPrinter *printer, const LsStmt *root) {
  if (!is_implied(root)) {
    print_stmt(printer, root, TRUE);
    return;
  }
  int place = ls_place_open(printer, root->id);
  gboolean is_lowered = root->block.allocations.len == 0 &&
                        ls_stmt_outer_blocks(printer->scratch, root->body).len == 0;
  if (!is_lowered) {
    ls_line_begin(printer, LS_LINE_BLOCK, root);
    ls_put_token(printer, (LsToken){.kind = LS_TOKEN_COMMENT, .node = root->id},
                 is_tirx(printer) ? "# with T.sblock(\"root\"):" : "# with T.block(\"root\"):");
    ls_line_end(printer);
  }
  declare_strays(printer, root);
  print_block_contents(printer, root);
  ls_place_close(printer, place);
}
