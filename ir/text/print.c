/* Printing functions and modules, and the printer's entry points. */
#include "ir/text/printer.h"

static void print_text_line(LsPrinter *printer, LsTokenKind kind, const char *text) {
  ls_line_begin(printer, LS_LINE_TEXT, NULL);
  ls_put(printer, kind, text);
  ls_line_end(printer);
}

static void print_blank_line(LsPrinter *printer) {
  int indent = printer->indent;
  printer->indent = 0;
  print_text_line(printer, LS_TOKEN_WORD, "");
  printer->indent = indent;
}

static void print_decorator(LsPrinter *printer, const LsFunc *func) {
  const char *flags[2];
  int n_flags = 0;
  if (func->is_private)
    flags[n_flags++] = "private";
  if (printer->dialect == LS_DIALECT_TIRX)
    flags[n_flags++] = "s_tir";

  ls_line_begin(printer, LS_LINE_DECORATOR, NULL);
  ls_put(printer, LS_TOKEN_BUILTIN, "@T.prim_func");
  for (int i = 0; i < n_flags; i++) {
    ls_put_mark(printer, i == 0 ? "(" : ", ");
    ls_put(printer, LS_TOKEN_WORD, flags[i]);
    ls_put_mark(printer, "=");
    ls_put(printer, LS_TOKEN_KEYWORD, "True");
  }
  if (n_flags > 0)
    ls_put_mark(printer, ")");
  ls_line_end(printer);
}

static void put_variable_param(LsPrinter *printer, LsParam param) {
  const char *wish = param.var->name;
  if (param.buffer && g_str_equal(wish, param.buffer->name))
    wish = ls_format(printer->scratch, "%s_handle", wish);
  ls_define_var(printer, param.var, wish, NULL);
  ls_put_var(printer, param.var);
  ls_put_mark(printer, ": ");
  ls_put_builtin(printer, ls_type_name(printer->arena, param.var->type));
}

/* Returns the parameters whose buffers are still to be matched. */
static LsParams print_signature(LsPrinter *printer, const LsFunc *func) {
  LsParams unmatched = {0};
  ls_line_begin(printer, LS_LINE_FUNCTION, NULL);
  ls_put(printer, LS_TOKEN_KEYWORD, "def ");
  ls_put(printer, LS_TOKEN_FUNCTION, ls_valid_name(printer->scratch, func->name));
  ls_put_mark(printer, "(");
  for (int i = 0; i < func->params.len; i++) {
    LsParam param = func->params.items[i];
    ls_put_separator(printer, i);
    if (param.buffer && ls_buffer_fits_signature(printer, param.buffer) &&
        !ls_list_has(printer->free_vars, param.var)) {
      ls_put_buffer_param(printer, param.buffer);
      continue;
    }
    put_variable_param(printer, param);
    if (param.buffer)
      ls_list_push(printer->scratch, &unmatched, param);
  }
  ls_put_mark(printer, ")");
  ls_put_mark(printer, ":");
  ls_line_end(printer);
  return unmatched;
}

/* A public function's symbol is its name unless it says otherwise. */
static void print_func_attrs(LsPrinter *printer, const LsFunc *func) {
  LsAnnotations attrs = func->attrs;
  const LsExpr *symbol = ls_annotations_get(attrs, "global_symbol");
  if (symbol && symbol->kind == LS_EXPR_STRING && g_str_equal(symbol->name, func->name))
    attrs = ls_annotations_with(printer->scratch, attrs, "global_symbol", NULL);
  if (attrs.len == 0)
    return;
  ls_line_begin(printer, LS_LINE_FUNCTION_ATTRS, NULL);
  ls_put_call(printer, "func_attr");
  ls_put_annotations(printer, attrs);
  ls_put_mark(printer, ")");
  ls_line_end(printer);
}

static void print_func_once(LsPrinter *printer, const LsFunc *func) {
  print_decorator(printer, func);
  LsParams unmatched = print_signature(printer, func);
  printer->indent++;
  print_func_attrs(printer, func);
  LS_EACH (param, unmatched)
    ls_declare_shape_vars(printer, param.buffer, NULL);
  LS_EACH (var, printer->free_vars)
    ls_declare_var(printer, var, NULL);
  LS_EACH (param, unmatched) {
    LsDeclaration match = {.buffer = param.buffer, .maker = "match_buffer", .handle = param.var};
    ls_declare_buffer(printer, match, NULL);
  }
  ls_print_root(printer, func->root);
  printer->indent--;
  ls_leave_scope(printer, NULL);
}

static int count_undefined(const LsPrinter *printer) {
  return printer->free_vars.len + printer->stray_buffers.len;
}

/* Most functions define all that they use, so none is searched beforehand. One that does not is
 * printed again: once to declare its stray buffers, and once for the variables in their shapes. */
static void print_func(LsPrinter *printer, const LsFunc *func) {
  enum {
    MAX_ATTEMPTS = 3
  };
  gsize length = printer->text->len;
  LsListing start = printer->listing ? *printer->listing : (LsListing){0};
  printer->free_vars.len = 0;
  printer->stray_buffers.len = 0;
  for (int attempt = 1;; attempt++) {
    int n_undefined = count_undefined(printer);
    print_func_once(printer, func);
    if (count_undefined(printer) == n_undefined || attempt == MAX_ATTEMPTS)
      break;
    g_string_truncate(printer->text, length);
    if (printer->listing)
      *printer->listing = start;
  }
}

static void print_module(LsPrinter *printer, const LsModule *module) {
  print_text_line(printer, LS_TOKEN_COMMENT, "# from tvm.script import ir as I");
  print_text_line(printer, LS_TOKEN_COMMENT,
                  printer->dialect == LS_DIALECT_TIRX ? "# from tvm.script import tirx as T"
                                                      : "# from tvm.script import tir as T");
  print_blank_line(printer);
  print_text_line(printer, LS_TOKEN_BUILTIN, "@I.ir_module");
  print_text_line(printer, LS_TOKEN_KEYWORD, "class Module:");
  printer->indent++;
  if (module->attrs.len > 0) {
    ls_line_begin(printer, LS_LINE_TEXT, NULL);
    ls_put(printer, LS_TOKEN_BUILTIN, "I.module_attrs");
    ls_put_mark(printer, "(");
    ls_put_annotations(printer, module->attrs);
    ls_put_mark(printer, ")");
    ls_line_end(printer);
  } else if (module->funcs.len == 0) {
    print_text_line(printer, LS_TOKEN_KEYWORD, "pass");
  }
  for (int i = 0; i < module->funcs.len; i++) {
    if (i > 0)
      print_blank_line(printer);
    print_func(printer, module->funcs.items[i]);
  }
}

static LsPrinter fragment_printer(LsArena *arena) {
  return (LsPrinter){.arena = arena, .text = g_string_sized_new(64)};
}

/* @listing is NULL for plain text. */
static LsPrinter program_printer(LsArena *arena, LsDialect dialect, LsListing *listing) {
  return (LsPrinter){
      .arena = arena,
      .scratch = ls_arena_new(),
      .dialect = dialect,
      .text = g_string_sized_new(4096),
      .listing = listing,
      .tokens = g_array_new(FALSE, FALSE, sizeof(LsToken)),
      .spellings = g_hash_table_new(NULL, NULL),
      .taken = g_hash_table_new(g_str_hash, g_str_equal),
  };
}

/* Frees the printer and returns its text. */
static const char *finish(LsPrinter *printer) {
  const char *text = ls_strndup(printer->arena, printer->text->str, printer->text->len);
  g_string_free(printer->text, TRUE);
  g_clear_pointer(&printer->tokens, g_array_unref);
  g_clear_pointer(&printer->spellings, g_hash_table_unref);
  g_clear_pointer(&printer->taken, g_hash_table_unref);
  g_clear_pointer(&printer->scratch, ls_arena_free);
  return text;
}

const char *ls_print_module(LsArena *arena, const LsModule *module, LsDialect dialect) {
  LsPrinter printer = program_printer(arena, dialect, NULL);
  print_module(&printer, module);
  return finish(&printer);
}

const LsListing *ls_listing_of_module(LsArena *arena, const LsModule *module, LsDialect dialect) {
  LsPrinter printer = program_printer(arena, dialect, ls_new(arena, LsListing));
  print_module(&printer, module);
  finish(&printer);
  return printer.listing;
}

const LsListing *ls_listing_of_func(LsArena *arena, const LsFunc *func, LsDialect dialect) {
  LsPrinter printer = program_printer(arena, dialect, ls_new(arena, LsListing));
  print_func(&printer, func);
  finish(&printer);
  return printer.listing;
}

const char *ls_print_expr(LsArena *arena, const LsExpr *e) {
  LsPrinter printer = fragment_printer(arena);
  ls_put_expr(&printer, e);
  return finish(&printer);
}

const char *ls_print_exprs(LsArena *arena, LsExprs exprs) {
  LsStrings texts = {0};
  LS_EACH (e, exprs)
    ls_list_push(arena, &texts, ls_print_expr(arena, e));
  return ls_strings_join(arena, texts, ", ");
}

const char *ls_print_buffer_type(LsArena *arena, const LsBuffer *buffer) {
  return ls_format(arena, "%s[%s]", ls_type_name(arena, buffer->type),
                   ls_print_exprs(arena, buffer->shape));
}

const char *ls_print_region(LsArena *arena, LsRegion region) {
  LsPrinter printer = fragment_printer(arena);
  ls_put_region(&printer, region);
  return finish(&printer);
}

const char *ls_print_index_map(LsArena *arena, const LsIndexMap *map) {
  LsPrinter printer = fragment_printer(arena);
  ls_put(&printer, LS_TOKEN_KEYWORD, map->vars.len > 0 ? "lambda " : "lambda");
  ls_put_exprs(&printer, map->vars);
  ls_put_mark(&printer, ": (");
  for (int i = 0; i < map->results.len; i++) {
    ls_put_separator(&printer, i);
    LS_EACH (separator, map->axis_separators)
      if (separator == i)
        ls_put(&printer, LS_TOKEN_BUILTIN, "IndexMap.AXIS_SEPARATOR, ");
    ls_put_expr(&printer, map->results.items[i]);
  }
  ls_put_mark(&printer, map->results.len == 1 ? ",)" : ")");
  return finish(&printer);
}
