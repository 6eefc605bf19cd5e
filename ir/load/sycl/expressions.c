/* An expression is split at its loosest operator, and what has none is a chain of calls, members
 * and indices. Whatever fits no rule is an unknown value, and the calls in it are still seen. */
#include "ir/load/sycl/reader.h"

#include <string.h>

#define ASSIGNMENTS "= += -= *= /= %= &= |= ^= <<="
#define BUILTIN_TYPES "bool char short int long unsigned float double size_t void"

/* From the loosest to the tightest. */
static const char *const binary_operators[] = {
    ",", (ASSIGNMENTS " ?"), "||", "&&", "| ^ &", "== != < <= > >=", "<<", "+ -", "* / %",
};

static LsOperand temporary(LsAddress value) {
  return (LsOperand){.value = value};
}

static LsOperand number(gint64 value) {
  return temporary((LsAddress){.offset = value});
}

static gboolean is_cast(LsCppTokens tokens, int open) {
  int close = ls_cpp_at(tokens, open)->match;
  return ls_cpp_is(tokens, open, "(") && close > open + 1 &&
         ls_cpp_in(tokens, close - 1, "* & " BUILTIN_TYPES);
}

/* The operator to split @range at, or -1. */
static int find_loosest(LsCppTokens tokens, LsCppRange range) {
  int found = -1, loosest = G_N_ELEMENTS(binary_operators) - 1;
  gboolean follows_operand = FALSE;
  for (int at = range.start; at < range.end; at = ls_cpp_next(tokens, at)) {
    const LsCppToken *token = &tokens.items[at];
    for (int level = 0; follows_operand && token->match == at && level <= loosest; level++) {
      /* Assignments and choices group from the right, and the others from the left. */
      if (!ls_word_in(token->text, binary_operators[level]) || (level == 1 && loosest == 1))
        continue;
      found = at;
      loosest = level;
    }
    if (token->match > at)
      follows_operand = follows_operand || !is_cast(tokens, at);
    else if (!ls_cpp_in(tokens, at, "++ --"))
      follows_operand = token->kind != LS_CPP_SIGN;
  }
  return found;
}

static gboolean fold(const char *sign, gint64 a, gint64 b, gint64 *result) {
  const struct {
    const char *sign;
    gint64 result;
  } results[] = {
      {"-", (gint64)((guint64)a - b)},
      {"*", (gint64)((guint64)a * b)},
      {"==", a == b},
      {"!=", a != b},
      {"<", a < b},
      {"<=", a <= b},
      {">", a > b},
      {">=", a >= b},
      {"&&", a && b},
      {"||", a || b},
      {"&", a & b},
      {"^", a ^ b},
      {b > 0 ? "/" : "", b > 0 ? a / b : 0},
      {b > 0 ? "%" : "", b > 0 ? a % b : 0},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(results); i++) {
    *result = results[i].result;
    if (g_str_equal(results[i].sign, sign))
      return TRUE;
  }
  return FALSE;
}

static LsAddress combine(LsSyclReader *reader, const char *sign, LsAddress a, LsAddress b) {
  gboolean are_numbers = ls_sycl_is_number(a) && ls_sycl_is_number(b);
  gboolean have_one_base = a.origin == b.origin && g_strcmp0(a.rest, b.rest) == 0;
  gint64 folded;
  if ((are_numbers || (have_one_base && ls_word_in(sign, "- == != < <= > >="))) &&
      fold(sign, a.offset, b.offset, &folded))
    return number(folded).value;
  if (g_str_equal(sign, "+"))
    return ls_sycl_add(reader, a, b);
  if (g_str_equal(sign, "-") && ls_sycl_is_number(b))
    return ls_sycl_add(reader, a, number((gint64)(0 - (guint64)b.offset)).value);
  if (g_str_equal(sign, "*") && ls_sycl_is_number(b) && !are_numbers)
    return combine(reader, sign, b, a);
  if (g_str_equal(sign, "*") && ls_sycl_is_number(a) && (a.offset == 0 || a.offset == 1))
    return a.offset == 0 ? a : b;
  return ls_sycl_named(reader,
                       ls_format(reader->path.arena, "%s %s %s", ls_sycl_key(reader, a), sign,
                                 ls_sycl_key(reader, b)),
                       FALSE);
}

static LsOperand assign(LsSyclReader *reader, int at, LsOperand target, LsAddress value) {
  LsHostCall write = {.kind = LS_HOST_WRITE, .source = target.place};
  ls_sycl_record(reader, (LsSyclCall){.name = at, .close = -1}, write);
  ls_sycl_store(reader, target.place, value);
  return (LsOperand){value, target.place};
}

static LsOperand evaluate_choice(LsSyclReader *reader, LsCppRange condition, LsCppRange rest) {
  int colon = ls_cpp_find(reader->tokens, rest, ":");
  if (ls_sycl_choose(reader, ls_sycl_evaluate(reader, condition).value))
    return ls_sycl_evaluate(reader, (LsCppRange){rest.start, colon});
  return ls_sycl_evaluate(reader, (LsCppRange){colon + 1, rest.end});
}

static LsOperand evaluate_binary(LsSyclReader *reader, LsCppRange range, int at) {
  const char *sign = reader->tokens.items[at].text;
  LsCppRange left = {range.start, at}, right = {at + 1, range.end};
  if (g_str_equal(sign, "?"))
    return evaluate_choice(reader, left, right);
  LsOperand a = ls_sycl_evaluate(reader, left);
  if (ls_word_in(sign, "&& ||") && ls_sycl_is_number(a.value) &&
      (a.value.offset != 0) == (*sign == '|'))
    return a;
  LsOperand b = ls_sycl_evaluate(reader, right);
  if (g_str_equal(sign, ","))
    return b;
  if (g_str_equal(sign, "="))
    return assign(reader, at, a, b.value);
  if (!ls_word_in(sign, ASSIGNMENTS))
    return temporary(combine(reader, sign, a.value, b.value));
  sign = ls_strndup(reader->path.arena, sign, strlen(sign) - 1);
  return assign(reader, at, a, combine(reader, sign, a.value, b.value));
}

static LsOperand count(LsSyclReader *reader, int at, LsOperand counter) {
  LsAddress step = number(ls_cpp_is(reader->tokens, at, "++") ? 1 : -1).value;
  return assign(reader, at, counter, ls_sycl_add(reader, counter.value, step));
}

static LsOperand evaluate_prefix(LsSyclReader *reader, LsCppRange range) {
  LsCppTokens tokens = reader->tokens;
  int at = range.start;
  LsOperand operand = ls_sycl_evaluate(reader, (LsCppRange){ls_cpp_next(tokens, at), range.end});
  if (ls_cpp_is(tokens, at, "*"))
    return ls_sycl_load(reader, operand.value);
  if (ls_cpp_is(tokens, at, "&"))
    return temporary(operand.place.origin ? operand.place : ls_sycl_unknown(reader));
  if (ls_cpp_in(tokens, at, "++ --"))
    return count(reader, at, operand);
  if (ls_cpp_in(tokens, at, "! - ~"))
    return temporary(combine(reader, ls_cpp_is(tokens, at, "!") ? "==" : tokens.items[at].text,
                             (LsAddress){0}, operand.value));
  return operand;
}

LsOperands ls_sycl_arguments(LsSyclReader *reader, int name, int open, LsSyclCall *call) {
  LsCppTokens tokens = reader->tokens;
  *call = (LsSyclCall){name, ls_cpp_split(reader->path.arena, tokens, ls_cpp_inside(tokens, open)),
                       tokens.items[open].match, NULL};
  LsOperands args = {0};
  LS_EACH (arg, call->args)
    ls_list_push(reader->path.arena, &args, ls_sycl_evaluate(reader, arg));
  return args;
}

static LsOperand evaluate_list(LsSyclReader *reader, int open) {
  LsSyclCall call;
  LsOperands items = ls_sycl_arguments(reader, open, open, &call);
  LsAddress list = ls_sycl_library_object(reader, ls_sycl_fresh(reader));
  ls_sycl_store(reader, ls_sycl_member(reader, list, "size").place, (LsAddress){0});
  LS_EACH (item, items)
    ls_sycl_append(reader, list, item.value);
  return temporary(list);
}

static gboolean is_captured_by_copy(LsCppTokens tokens, int captures, const char *name) {
  LsCppRange list = ls_cpp_inside(tokens, captures);
  int at = ls_cpp_find(tokens, list, name);
  return at < list.end ? !ls_cpp_is(tokens, at - 1, "&") : ls_cpp_is(tokens, list.start, "=");
}

static LsOperand evaluate_lambda(LsSyclReader *reader, int *at, int end) {
  LsCppTokens tokens = reader->tokens;
  int after = ls_cpp_next(tokens, *at);
  LsCppFunction lambda = {"lambda", *at, ls_cpp_is(tokens, after, "(") ? after : -1,
                          ls_cpp_find(tokens, (LsCppRange){after, end}, "{"), .end = 0};
  *at = ls_cpp_next(tokens, lambda.body);
  lambda.end = *at - 1;

  const LsScope *outer = reader->path.scope;
  for (const LsScope *scope = outer; scope; scope = scope->outer)
    if (is_captured_by_copy(tokens, lambda.captures, scope->name))
      ls_sycl_bind(reader, scope->name, ls_sycl_variable(reader, scope->name), FALSE);
  LsAddress closure = ls_sycl_fresh(reader);
  LsThing *thing = ls_sycl_thing(reader, closure);
  thing->lambda = lambda.body < end ? ls_arena_copy(reader->keep, &lambda, sizeof lambda) : NULL;
  thing->captures = reader->path.scope;
  reader->path.scope = outer;
  return temporary(closure);
}

static LsOperand evaluate_literal(LsSyclReader *reader, const LsCppToken *token) {
  if (ls_word_in(token->text, "nullptr NULL false true"))
    return number(g_str_equal(token->text, "true"));
  double real = token->kind == LS_CPP_NUMBER ? g_ascii_strtod(token->text, NULL) : G_MAXDOUBLE;
  if (real < G_MAXINT32 && real == (gint64)real)
    return number((gint64)real);
  return temporary(ls_sycl_named(reader, token->text, FALSE));
}

static LsOperand evaluate_name(LsSyclReader *reader, int *at, int end) {
  LsCppTokens tokens = reader->tokens;
  LsCppRange name = {*at, *at};
  int last;
  do {
    last = name.end + ls_cpp_is(tokens, name.end, "::");
    name.end = MIN(ls_cpp_is(tokens, last + 1, "<") && ls_cpp_next(tokens, last + 1) > last + 2
                       ? ls_cpp_next(tokens, last + 1)
                       : last + 1,
                   end);
  } while (name.end < end && ls_cpp_is(tokens, name.end, "::"));
  *at = name.end;

  const char *text = ls_cpp_text(reader->path.arena, tokens, name);
  if (g_str_equal(text, "this")) {
    ls_sycl_bind(reader, "*this", temporary(reader->path.self), FALSE);
    return temporary(reader->path.scope->place);
  }
  if (*at == end || !ls_cpp_in(tokens, *at, "( {") || ls_sycl_is_local(reader, text))
    return ls_sycl_variable(reader, text);
  LsSyclCall call;
  LsOperands args = ls_sycl_arguments(reader, last, *at, &call);
  *at = ls_cpp_next(tokens, *at);
  gboolean keeps_value = ls_cpp_in(tokens, last,
                                   "static_cast reinterpret_cast const_cast ref cref move "
                                   "DPCT_CHECK_ERROR " BUILTIN_TYPES);
  if (keeps_value && args.len == 1)
    return args.items[0];
  return temporary(ls_sycl_call_function(reader, call, name, args));
}

static LsOperand evaluate_primary(LsSyclReader *reader, int *at, int end) {
  LsCppTokens tokens = reader->tokens;
  const LsCppToken *token = &tokens.items[*at];
  int start = *at;
  if (ls_cpp_is(tokens, start, "["))
    return evaluate_lambda(reader, at, end);
  if (ls_cpp_is(tokens, start, "::") ||
      (token->kind == LS_CPP_NAME && !ls_cpp_in(tokens, start, "nullptr NULL false true")))
    return evaluate_name(reader, at, end);
  *at = ls_cpp_next(tokens, start);
  if (ls_cpp_is(tokens, start, "("))
    return ls_sycl_evaluate(reader, ls_cpp_inside(tokens, start));
  return ls_cpp_is(tokens, start, "{") ? evaluate_list(reader, start)
                                       : evaluate_literal(reader, token);
}

static LsOperand evaluate_member(LsSyclReader *reader, LsOperand object, int *at) {
  LsCppTokens tokens = reader->tokens;
  if (ls_cpp_is(tokens, *at, "->"))
    object = ls_sycl_load(reader, object.value);
  int name = *at + 1 + ls_cpp_is(tokens, *at + 1, "template");
  *at = name + 1;
  if (ls_cpp_is(tokens, *at, "<") && ls_cpp_next(tokens, *at) > *at + 1)
    *at = ls_cpp_next(tokens, *at);
  if (!ls_cpp_is(tokens, *at, "("))
    return ls_sycl_member(reader, object.value, ls_cpp_at(tokens, name)->text);
  LsSyclCall call;
  LsOperands args = ls_sycl_arguments(reader, name, *at, &call);
  *at = ls_cpp_next(tokens, *at);
  if (ls_cpp_is(tokens, name, "at") && args.len == 1)
    return ls_sycl_load(reader, ls_sycl_add(reader, object.value, args.items[0].value));
  return temporary(ls_sycl_call_method(reader, call, object.value, args));
}

static LsOperand evaluate_suffix(LsSyclReader *reader, LsOperand operand, int *at, int end) {
  LsCppTokens tokens = reader->tokens;
  int start = *at;
  if (ls_cpp_in(tokens, start, ". ->"))
    return evaluate_member(reader, operand, at);
  if (!ls_cpp_in(tokens, start, "( [ ++ --")) {
    evaluate_primary(reader, at, end);
    return temporary(ls_sycl_unknown(reader));
  }
  *at = ls_cpp_next(tokens, start);
  if (ls_cpp_in(tokens, start, "++ --")) {
    count(reader, start, operand);
    return temporary(operand.value);
  }
  LsSyclCall call;
  LsOperands args = ls_sycl_arguments(reader, start - 1, start, &call);
  if (ls_cpp_is(tokens, start, "("))
    return temporary(ls_sycl_call_value(reader, call, operand.value, args));
  LsAddress index = args.len == 1 ? args.items[0].value : ls_sycl_unknown(reader);
  return ls_sycl_load(reader, ls_sycl_add(reader, operand.value, index));
}

static LsOperand evaluate(LsSyclReader *reader, LsCppRange range) {
  LsCppTokens tokens = reader->tokens;
  if (ls_cpp_is(tokens, range.start, "new")) {
    if (ls_cpp_is(tokens, range.end - 1, ")"))
      ls_sycl_evaluate(reader, (LsCppRange){range.start + 1, range.end});
    return temporary(ls_sycl_fresh(reader));
  }
  int loosest = find_loosest(tokens, range);
  if (loosest >= 0)
    return evaluate_binary(reader, range, loosest);
  if (ls_cpp_in(tokens, range.start, "* & ! - + ~ ++ --") || is_cast(tokens, range.start))
    return evaluate_prefix(reader, range);
  int at = range.start;
  LsOperand operand = evaluate_primary(reader, &at, range.end);
  while (at < range.end)
    operand = evaluate_suffix(reader, operand, &at, range.end);
  return operand;
}

LsOperand ls_sycl_evaluate(LsSyclReader *reader, LsCppRange range) {
  reader->budget -= MAX(0, range.end - range.start);
  if (range.start >= range.end || !ls_sycl_enter(reader, range.start))
    return temporary(ls_sycl_unknown(reader));
  LsOperand operand = evaluate(reader, range);
  ls_sycl_leave(reader);
  return operand;
}
