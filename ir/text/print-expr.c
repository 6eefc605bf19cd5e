/* Printing expressions, with only the parentheses that Python needs to build the same tree. */
#include "ir/core/fold.h"
#include "ir/text/calls.h"
#include "ir/text/printer.h"

#include <math.h>
#include <string.h>

typedef enum {
  PRECEDENCE_NONE,
  PRECEDENCE_OR,
  PRECEDENCE_AND,
  PRECEDENCE_NOT,
  PRECEDENCE_COMPARISON,
  PRECEDENCE_SUM,
  PRECEDENCE_PRODUCT,
  PRECEDENCE_ATOM,
} Precedence;

/* An operator of PRECEDENCE_ATOM is written as a call. */
typedef struct {
  const char *text;
  Precedence precedence;
} Operator;

static Operator operator_of(const LsExpr *e) {
  static const Operator operators[LS_EXPR_OPAQUE + 1] = {
      [LS_EXPR_ADD] = {" + ", PRECEDENCE_SUM},
      [LS_EXPR_SUB] = {" - ", PRECEDENCE_SUM},
      [LS_EXPR_MUL] = {" * ", PRECEDENCE_PRODUCT},
      [LS_EXPR_DIV] = {" / ", PRECEDENCE_PRODUCT},
      [LS_EXPR_MOD] = {"truncmod", PRECEDENCE_ATOM},
      [LS_EXPR_FLOORDIV] = {" // ", PRECEDENCE_PRODUCT},
      [LS_EXPR_FLOORMOD] = {" % ", PRECEDENCE_PRODUCT},
      [LS_EXPR_MIN] = {"min", PRECEDENCE_ATOM},
      [LS_EXPR_MAX] = {"max", PRECEDENCE_ATOM},
      [LS_EXPR_EQ] = {" == ", PRECEDENCE_COMPARISON},
      [LS_EXPR_NE] = {" != ", PRECEDENCE_COMPARISON},
      [LS_EXPR_LT] = {" < ", PRECEDENCE_COMPARISON},
      [LS_EXPR_LE] = {" <= ", PRECEDENCE_COMPARISON},
      [LS_EXPR_GT] = {" > ", PRECEDENCE_COMPARISON},
      [LS_EXPR_GE] = {" >= ", PRECEDENCE_COMPARISON},
      [LS_EXPR_AND] = {" and ", PRECEDENCE_AND},
      [LS_EXPR_OR] = {" or ", PRECEDENCE_OR},
      [LS_EXPR_NOT] = {"not ", PRECEDENCE_NOT},
      [LS_EXPR_SELECT] = {"Select", PRECEDENCE_ATOM},
      [LS_EXPR_IF_THEN_ELSE] = {"if_then_else", PRECEDENCE_ATOM},
      [LS_EXPR_RAMP] = {"Ramp", PRECEDENCE_ATOM},
      [LS_EXPR_BROADCAST] = {"Broadcast", PRECEDENCE_ATOM},
  };
  if (e->kind == LS_EXPR_DIV && !ls_type_is_float(e->type))
    return (Operator){"Div", PRECEDENCE_ATOM};
  return operators[e->kind].text ? operators[e->kind] : (Operator){NULL, PRECEDENCE_ATOM};
}

static void put_digits(LsPrinter *printer, guint64 magnitude, gboolean negative) {
  char digits[24], *at = digits + sizeof digits;
  *--at = '\0';
  do
    *--at = '0' + magnitude % 10;
  while (magnitude /= 10);
  if (negative)
    *--at = '-';
  ls_put_token(printer, (LsToken){.kind = LS_TOKEN_NUMBER, .node = printer->bounded_loop}, at);
}

void ls_put_integer(LsPrinter *printer, gint64 value) {
  put_digits(printer, value < 0 ? 0 - (guint64)value : (guint64)value, value < 0);
}

static void put_truth(LsPrinter *printer, gboolean value) {
  ls_put(printer, LS_TOKEN_KEYWORD, value ? "True" : "False");
}

static void put_int(LsPrinter *printer, const LsExpr *e) {
  gboolean in_fragment = !printer->scratch;
  if (ls_type_equal(e->type, LS_INT32) || (in_fragment && ls_type_is_index(e->type))) {
    ls_put_integer(printer, e->value);
    return;
  }
  ls_put_call(printer, ls_type_name(printer->arena, e->type));
  if (e->type.kind == LS_TYPE_BOOL)
    put_truth(printer, e->value != 0);
  else if (e->type.kind == LS_TYPE_UINT)
    put_digits(printer, e->value, FALSE);
  else
    ls_put_integer(printer, e->value);
  ls_put_mark(printer, ")");
}

/* The fewest digits that read back as @real. */
static void put_finite(LsPrinter *printer, double real) {
  static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
    if (g_ascii_strtod(g_ascii_formatd(text, sizeof text, formats[i], real), NULL) == real)
      break;
  if (!strpbrk(text, ".e"))
    g_strlcat(text, ".0", sizeof text);
  ls_put(printer, LS_TOKEN_NUMBER, text);
}

static void put_float(LsPrinter *printer, const LsExpr *e) {
  ls_put_call(printer, ls_type_name(printer->arena, e->type));
  if (isnan(e->real))
    ls_put_string(printer, "nan");
  else if (isinf(e->real))
    ls_put_string(printer, e->real > 0 ? "inf" : "-inf");
  else
    put_finite(printer, e->real);
  ls_put_mark(printer, ")");
}

static void put_operand(LsPrinter *printer, const LsExpr *e, Precedence least) {
  gboolean parenthesised = operator_of(e).precedence < least;
  if (parenthesised)
    ls_put_mark(printer, "(");
  ls_put_expr(printer, e);
  if (parenthesised)
    ls_put_mark(printer, ")");
}

static void put_operation(LsPrinter *printer, const LsExpr *e) {
  Operator op = operator_of(e);
  if (op.precedence == PRECEDENCE_ATOM) {
    ls_put_call(printer, op.text);
    ls_put_exprs(printer, e->args);
    if (e->kind == LS_EXPR_RAMP || e->kind == LS_EXPR_BROADCAST) {
      ls_put_mark(printer, ", ");
      ls_put_integer(printer, e->type.lanes);
    }
    ls_put_mark(printer, ")");
  } else if (e->kind == LS_EXPR_NOT) {
    ls_put(printer, LS_TOKEN_KEYWORD, op.text);
    put_operand(printer, e->a, op.precedence);
  } else {
    /* Python would chain `a < b == c`. */
    put_operand(printer, e->a, op.precedence + (op.precedence == PRECEDENCE_COMPARISON));
    ls_put(printer, op.precedence <= PRECEDENCE_AND ? LS_TOKEN_KEYWORD : LS_TOKEN_PUNCTUATION,
           op.text);
    put_operand(printer, e->b, op.precedence + 1);
  }
}

static void put_call(LsPrinter *printer, const char *name, const LsExpr *e, gboolean type_first) {
  ls_put_call(printer, name);
  if (type_first) {
    ls_put_type(printer, e->type);
    ls_put_separator(printer, e->args.len);
  }
  ls_put_exprs(printer, e->args);
  ls_put_mark(printer, ")");
}

static void put_let(LsPrinter *printer, const LsExpr *e) {
  ls_put_call(printer, "Let");
  ls_put_expr(printer, e->args.items[2]);
  ls_put_option(printer, "where");
  ls_put_mark(printer, "{");
  ls_put_var(printer, e->a);
  ls_put_mark(printer, ": ");
  ls_put_expr(printer, e->b);
  ls_put_mark(printer, "}");
  ls_put_mark(printer, ")");
}

static void put_list(LsPrinter *printer, LsExprs items) {
  ls_put_mark(printer, "[");
  ls_put_exprs(printer, items);
  ls_put_mark(printer, "]");
}

static void put_dict(LsPrinter *printer, LsExprs items) {
  ls_put_mark(printer, "{");
  for (int i = 0; i + 1 < items.len; i += 2) {
    ls_put_separator(printer, i);
    ls_put_expr(printer, items.items[i]);
    ls_put_mark(printer, ": ");
    ls_put_expr(printer, items.items[i + 1]);
  }
  ls_put_mark(printer, "}");
}

static const char *reducer_name(const LsReducer *reducer) {
  LsExprKind kind = reducer->results.len == 1 ? reducer->results.items[0]->kind : LS_EXPR_REDUCE;
  if (kind == LS_EXPR_ADD)
    return "te.sum";
  if (kind == LS_EXPR_MIN)
    return "te.min";
  return kind == LS_EXPR_MAX ? "te.max" : "reduce";
}

/* Reductions appear only in messages, so they are written as the user wrote them. */
static void put_reduction(LsPrinter *printer, const LsExpr *e) {
  int n_sources = e->reduction->reducer.results.len;
  ls_put(printer, LS_TOKEN_BUILTIN, reducer_name(&e->reduction->reducer));
  ls_put_mark(printer, "(");
  ls_put_exprs(printer, ls_list_slice(e->args, 0, n_sources));
  ls_put_option(printer, "axis");
  put_list(printer, e->reduction->axes);
  if (e->args.len > n_sources && !ls_expr_is_int(ls_list_last(e->args), 1)) {
    ls_put_option(printer, "where");
    ls_put_expr(printer, ls_list_last(e->args));
  }
  ls_put_mark(printer, ")");
}

void ls_put_expr(LsPrinter *printer, const LsExpr *e) {
  switch (e->kind) {
  case LS_EXPR_INT:
    put_int(printer, e);
    break;
  case LS_EXPR_FLOAT:
    put_float(printer, e);
    break;
  case LS_EXPR_STRING:
    ls_put_string(printer, e->name);
    break;
  case LS_EXPR_VAR:
    ls_put_var(printer, e);
    break;
  case LS_EXPR_CAST:
    put_call(printer, "Cast", e, TRUE);
    break;
  case LS_EXPR_LOAD:
    ls_put_access(printer, e->buffer, e->args);
    break;
  case LS_EXPR_CALL:
    put_call(printer, e->name, e, ls_call_takes_type(e->name));
    break;
  case LS_EXPR_LET:
    put_let(printer, e);
    break;
  case LS_EXPR_REDUCE:
    put_reduction(printer, e);
    break;
  case LS_EXPR_LIST:
    put_list(printer, e->args);
    break;
  case LS_EXPR_DICT:
    put_dict(printer, e->args);
    break;
  case LS_EXPR_OPAQUE:
    ls_put(printer, LS_TOKEN_WORD, e->name);
    break;
  default:
    put_operation(printer, e);
  }
}

void ls_put_exprs(LsPrinter *printer, LsExprs exprs) {
  for (int i = 0; i < exprs.len; i++) {
    ls_put_separator(printer, i);
    ls_put_expr(printer, exprs.items[i]);
  }
}

void ls_put_range_end(LsPrinter *printer, LsRange range) {
  if (range.extent->kind == LS_EXPR_SUB && ls_expr_equal(range.extent->b, range.min))
    ls_put_expr(printer, range.extent->a);
  else
    ls_put_expr(printer, ls_range_end(printer->scratch ? printer->scratch : printer->arena, range));
}

static void put_slice(LsPrinter *printer, LsRange range) {
  ls_put_expr(printer, range.min);
  if (!ls_expr_is_int(range.extent, 1)) {
    ls_put_mark(printer, ":");
    ls_put_range_end(printer, range);
  }
}

static void open_subscript(LsPrinter *printer, const LsBuffer *buffer, int n_indices) {
  ls_put_buffer(printer, buffer);
  ls_put_mark(printer, "[");
  if (n_indices == 0)
    ls_put_mark(printer, "()");
}

void ls_put_access(LsPrinter *printer, const LsBuffer *buffer, LsExprs indices) {
  open_subscript(printer, buffer, indices.len);
  for (int i = 0; i < indices.len; i++) {
    const LsExpr *index = indices.items[i];
    ls_put_separator(printer, i);
    /* Current releases read a slice as a region, which cannot be an operand. */
    if (index->kind == LS_EXPR_RAMP && ls_expr_is_int(index->b, 1) &&
        printer->dialect == LS_DIALECT_TIR) {
      const LsExpr *lanes = ls_int(printer->arena, index->a->type, index->type.lanes);
      put_slice(printer, (LsRange){index->a, lanes});
    } else {
      ls_put_expr(printer, index);
    }
  }
  ls_put_mark(printer, "]");
}

void ls_put_region(LsPrinter *printer, LsRegion region) {
  open_subscript(printer, region.buffer, region.ranges.len);
  for (int i = 0; i < region.ranges.len; i++) {
    ls_put_separator(printer, i);
    put_slice(printer, region.ranges.items[i]);
  }
  ls_put_mark(printer, "]");
}

/* The dialects name TVM's own keys `tir.noalias` and `tirx.noalias`. */
static const char *key_in_dialect(const LsPrinter *printer, const char *key) {
  gboolean tirx = printer->dialect == LS_DIALECT_TIRX;
  if (!g_str_has_prefix(key, tirx ? "tir." : "tirx."))
    return key;
  return ls_format(printer->scratch, "%s%s", tirx ? "tirx" : "tir", strchr(key, '.'));
}

static int compare_keys(const void *a, const void *b) {
  return strcmp(((const LsAnnotation *)a)->key, ((const LsAnnotation *)b)->key);
}

void ls_put_annotations(LsPrinter *printer, LsAnnotations annotations) {
  LsAnnotations sorted = ls_list_copy(printer->scratch, annotations);
  for (int i = 0; i < sorted.len; i++)
    sorted.items[i].key = key_in_dialect(printer, sorted.items[i].key);
  qsort(sorted.items, sorted.len, sizeof *sorted.items, compare_keys);

  ls_put_mark(printer, "{");
  for (int i = 0; i < sorted.len; i++) {
    const LsExpr *value = sorted.items[i].value;
    ls_put_separator(printer, i);
    ls_put_string(printer, sorted.items[i].key);
    ls_put_mark(printer, ": ");
    if (printer->dialect == LS_DIALECT_TIRX && value->kind == LS_EXPR_INT &&
        value->type.kind == LS_TYPE_BOOL)
      put_truth(printer, value->value != 0);
    else
      ls_put_expr(printer, value);
  }
  ls_put_mark(printer, "}");
}
