/* The built-in functions. Those that reach outside, such as `open`, are opaque. */
#include "ir/python/private.h"

#include <math.h>

enum {
  MAX_OUTPUT_BYTES = 1 << 20
};

static LsPyValue only_argument(const LsPyCall *call) {
  LsPyValue value;
  ls_py_bind(call, "x", &value);
  return value;
}

static LsPyValue call_len(LsPyCall *call) {
  return ls_py_int(ls_py_length(call->py, only_argument(call)));
}

static LsPyValue call_abs(LsPyCall *call) {
  return ls_py_unary(call->py, LS_PY_ABS, only_argument(call));
}

static LsPyValue call_repr(LsPyCall *call) {
  return ls_py_convert_field(call->py, only_argument(call), 'r');
}

static LsPyValue call_callable(LsPyCall *call) {
  return ls_py_bool(only_argument(call).type->call != NULL);
}

static LsPyValue call_format(LsPyCall *call) {
  LsPyValue value, spec;
  ls_py_bind(call, "value spec?", &value, &spec);
  return ls_py_format(call->py, value, spec.type ? ls_py_to_str(call->py, spec)->text : "");
}

static LsPyValue call_in_base(LsPyCall *call) {
  return ls_py_format(call->py, only_argument(call), (char[]){'#', call->tag, '\0'});
}

static LsPyValue call_ord(LsPyCall *call) {
  return ls_py_int(g_utf8_get_char(ls_py_to_str(call->py, only_argument(call))->text));
}

static LsPyValue call_chr(LsPyCall *call) {
  gint64 code = ls_py_to_int(call->py, only_argument(call));
  if (code < 1 || code > G_MAXINT32 || !g_unichar_validate(code))
    ls_py_raise(call->py, "ValueError", "no character has this number");
  char bytes[6];
  return ls_py_substring(call->py, bytes, bytes + g_unichar_to_utf8(code, bytes));
}

static LsPyValue call_print(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue separator = ls_py_keyword(call, "sep");
  LsPyValue end = ls_py_keyword(call, "end");
  if (py->output.len > MAX_OUTPUT_BYTES)
    return LS_PY_NONE;
  for (int i = 0; i < call->positional.len; i++) {
    if (i > 0)
      ls_py_append(py, &py->output, ls_py_given(separator) ? ls_py_show(py, separator)->text : " ",
                   -1);
    ls_py_append(py, &py->output, ls_py_show(py, call->positional.items[i].value)->text, -1);
  }
  ls_py_append(py, &py->output, ls_py_given(end) ? ls_py_show(py, end)->text : "\n", -1);
  return LS_PY_NONE;
}

/* The tag is the comparison by which a later item wins. */
static LsPyValue call_extreme(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue key = ls_py_keyword(call, "key");
  LsPyValues items = ls_py_rest(call, 0);
  if (items.len == 1)
    items = ls_py_to_items(py, items.items[0]);
  LsPyValue best = ls_py_keyword(call, "default");
  LsPyValue best_key = LS_PY_ABSENT;
  LS_EACH (item, items) {
    LsPyValue item_key =
        ls_py_given(key) ? ls_py_call(py, key, LS_LIST_OF(LsPyValues, item)) : item;
    if (!best_key.type || ls_py_truth(py, ls_py_binary(py, call->tag, item_key, best_key))) {
      best = item;
      best_key = item_key;
    }
  }
  if (!best.type)
    ls_py_raise(py, "ValueError", "`%s` of an empty sequence", call->name);
  return best;
}

LsPyValue ls_py_accumulate(LsPyCall *call) {
  LsPyValue iterable, total;
  ls_py_bind(call, "iterable start?", &iterable, &total);
  if (!total.type)
    total = ls_py_int(call->tag == LS_PY_MUL);
  gint64 cursor = 0;
  for (LsPyValue item; (item = ls_py_next(call->py, iterable, &cursor)).type;)
    total = ls_py_binary(call->py, call->tag, total, item);
  return total;
}

/* The tag is the truth that settles the answer. */
static LsPyValue call_any_or_all(LsPyCall *call) {
  LsPyValue iterable = only_argument(call);
  gint64 cursor = 0;
  for (LsPyValue item; (item = ls_py_next(call->py, iterable, &cursor)).type;)
    if (ls_py_truth(call->py, item) == call->tag)
      return ls_py_bool(call->tag);
  return ls_py_bool(!call->tag);
}

static LsPyValue call_sorted(LsPyCall *call) {
  LsPyValue iterable;
  ls_py_bind(call, "iterable key? reverse?", &iterable, NULL, NULL);
  LsPyValue list = ls_py_list(call->py, ls_py_to_items(call->py, iterable));
  ls_py_sort(call, *(LsPyValues *)list.object);
  return list;
}

static LsPyValue call_reversed(LsPyCall *call) {
  LsPyValues items = ls_py_to_items(call->py, only_argument(call));
  LsPyValues reversed = {0};
  for (int i = items.len - 1; i >= 0; i--)
    ls_py_push(call->py, &reversed, items.items[i]);
  return ls_py_iterator(call->py, reversed);
}

static LsPyValue call_enumerate(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue iterable, start;
  ls_py_bind(call, "iterable start?", &iterable, &start);
  LsPyWide index = start.type ? ls_py_to_int(py, start) : 0;
  LsPyValues pairs = {0};
  gint64 cursor = 0;
  for (LsPyValue item; (item = ls_py_next(py, iterable, &cursor)).type;)
    ls_py_push(py, &pairs, ls_py_tuple(py, LS_LIST_OF(LsPyValues, ls_py_wide(py, index++), item)));
  return ls_py_iterator(py, pairs);
}

/* `zip`, or `map` if the tag says that a function comes first. */
static LsPyValue call_zip(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValues iterables = ls_py_rest(call, call->tag);
  gint64 *cursors = ls_new_array(py->scratch, gint64, iterables.len);
  LsPyValues row = ls_list_copy(py->scratch, iterables);
  LsPyValues results = {0};
  while (row.len > 0) {
    for (int i = 0; i < row.len; i++) {
      row.items[i] = ls_py_next(py, iterables.items[i], &cursors[i]);
      if (!row.items[i].type)
        return ls_py_iterator(py, results);
    }
    ls_py_push(py, &results,
               call->tag ? ls_py_call(py, call->positional.items[0].value, row)
                         : ls_py_tuple(py, row));
  }
  return ls_py_iterator(py, results);
}

static LsPyValue call_filter(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue test, iterable;
  ls_py_bind(call, "function iterable", &test, &iterable);
  LsPyValues kept = {0};
  gint64 cursor = 0;
  for (LsPyValue item; (item = ls_py_next(py, iterable, &cursor)).type;)
    if (ls_py_truth(py,
                    ls_py_given(test) ? ls_py_call(py, test, LS_LIST_OF(LsPyValues, item)) : item))
      ls_py_push(py, &kept, item);
  return ls_py_iterator(py, kept);
}

static LsPyValue call_iter(LsPyCall *call) {
  LsPyValue iterable = only_argument(call);
  return iterable.type == &ls_py_iterator_type
             ? iterable
             : ls_py_iterator(call->py, ls_py_to_items(call->py, iterable));
}

static LsPyValue call_next(LsPyCall *call) {
  LsPyValue iterator, fallback;
  ls_py_bind(call, "iterator default?", &iterator, &fallback);
  if (!iterator.type->next || iterator.type->length)
    ls_py_expected(call->py, "an iterator", iterator);
  LsPyValue item = ls_py_next(call->py, iterator, &(gint64){0});
  if (!item.type && !fallback.type)
    ls_py_raise(call->py, "StopIteration", "there are no more items");
  return item.type ? item : fallback;
}

static LsPyValue call_divmod(LsPyCall *call) {
  LsPyValue a, b;
  ls_py_bind(call, "a b", &a, &b);
  return ls_py_tuple(call->py, LS_LIST_OF(LsPyValues, ls_py_binary(call->py, LS_PY_FLOORDIV, a, b),
                                          ls_py_binary(call->py, LS_PY_MOD, a, b)));
}

static LsPyValue call_pow(LsPyCall *call) {
  LsPyValue base, exponent, modulus;
  ls_py_bind(call, "base exp mod?", &base, &exponent, &modulus);
  LsPyValue power = ls_py_binary(call->py, LS_PY_POW, base, exponent);
  return ls_py_given(modulus) ? ls_py_binary(call->py, LS_PY_MOD, power, modulus) : power;
}

static LsPyValue call_round(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue value, ndigits;
  ls_py_bind(call, "number ndigits?", &value, &ndigits);
  double real = ls_py_to_float(py, value);
  gint64 digits = ls_py_given(ndigits) ? CLAMP(ls_py_to_int(py, ndigits), -300, 300) : 0;
  if (value.type != &ls_py_float_type && digits >= 0)
    return value;
  if (digits > 0) /* Printing rounds the exact binary value, as Python does. */
    return ls_py_float(g_ascii_strtod(
        ls_py_format(py, value, ls_format(py->scratch, ".%df", (int)digits)).str->text, NULL));
  double unit = pow(10, (double)-digits);
  double rounded = nearbyint(real / unit) * unit;
  return ls_py_given(ndigits) && value.type == &ls_py_float_type ? ls_py_float(rounded)
                                                                 : ls_py_truncate(py, rounded);
}

/* The tag tells `isinstance` from `issubclass`. */
static LsPyValue call_isinstance(LsPyCall *call) {
  LsPyValue value, classes;
  ls_py_bind(call, "object classes", &value, &classes);
  if (ls_py_is_opaque(value))
    return value;
  LsPyValues options = ls_py_spread(call->py, classes);
  LsPyValue answer = ls_py_bool(FALSE);
  LS_EACH (option, options) {
    const LsPyType *type = option.type == &ls_py_type_type ? option.pointer : NULL;
    if (type && type->has_instance
            ? type->has_instance(value)
            : ls_py_is_subclass(call->tag ? ls_py_type_of(value) : value, option))
      return ls_py_bool(TRUE);
    /* A class that is not known is none of the built-in ones. */
    if (!type && !ls_py_class_members(option) && !value.type->constructs_purely)
      answer = ls_py_opaque(call->py, call->span);
  }
  return answer;
}

static LsPyValue call_getattr(LsPyCall *call) {
  LsPyValue object, name, fallback;
  ls_py_bind(call, "object name default?", &object, &name, &fallback);
  LsPyValue found = ls_py_find_attribute(call->py, object, ls_py_to_str(call->py, name));
  return found.type      ? found
         : fallback.type ? fallback
                         : ls_py_attribute(call->py, object, name.str);
}

static LsPyValue call_hasattr(LsPyCall *call) {
  LsPyValue object, name;
  ls_py_bind(call, "object name", &object, &name);
  LsPyValue found = ls_py_find_attribute(call->py, object, ls_py_to_str(call->py, name));
  return ls_py_is_opaque(found) ? found : ls_py_bool(found.type != NULL);
}

static LsPyValue call_setattr(LsPyCall *call) {
  LsPyValue object, name, value;
  ls_py_bind(call, "object name value", &object, &name, &value);
  ls_py_set_attribute(call->py, object, ls_py_to_str(call->py, name),
                      ls_py_stored(call->py, value));
  return LS_PY_NONE;
}

static LsPyValue call_exit(LsPyCall *call) {
  ls_py_raise(call->py, "SystemExit", "the script exits here");
}

static LsPyValue call_unmodelled(LsPyCall *call) {
  return ls_py_forward(call, ls_py_opaque(call->py, call->span));
}

static const LsPyNative functions[] = {
    LS_PY_PURE("abs", call_abs, 0),
    LS_PY_PURE("all", call_any_or_all, FALSE),
    LS_PY_PURE("any", call_any_or_all, TRUE),
    LS_PY_PURE("bin", call_in_base, 'b'),
    LS_PY_PURE("callable", call_callable, 0),
    LS_PY_PURE("chr", call_chr, 0),
    LS_PY_PURE("divmod", call_divmod, 0),
    LS_PY_PURE("enumerate", call_enumerate, 0),
    LS_PY_NATIVE("exit", call_exit, 0),
    LS_PY_PURE("filter", call_filter, 0),
    LS_PY_PURE("format", call_format, 0),
    LS_PY_PURE("getattr", call_getattr, 0),
    LS_PY_PURE("hasattr", call_hasattr, 0),
    LS_PY_PURE("hex", call_in_base, 'x'),
    LS_PY_PURE("isinstance", call_isinstance, TRUE),
    LS_PY_PURE("issubclass", call_isinstance, FALSE),
    LS_PY_PURE("iter", call_iter, 0),
    LS_PY_PURE("len", call_len, 0),
    LS_PY_PURE("map", call_zip, 1),
    LS_PY_PURE("max", call_extreme, LS_PY_GT),
    LS_PY_PURE("min", call_extreme, LS_PY_LT),
    LS_PY_PURE("next", call_next, 0),
    LS_PY_PURE("oct", call_in_base, 'o'),
    LS_PY_PURE("ord", call_ord, 0),
    LS_PY_PURE("pow", call_pow, 0),
    LS_PY_NATIVE("print", call_print, 0),
    LS_PY_NATIVE("quit", call_exit, 0),
    LS_PY_PURE("repr", call_repr, 0),
    LS_PY_PURE("reversed", call_reversed, 0),
    LS_PY_PURE("round", call_round, 0),
    LS_PY_NATIVE("setattr", call_setattr, 0),
    LS_PY_PURE("sorted", call_sorted, 0),
    LS_PY_PURE("sum", ls_py_accumulate, LS_PY_ADD),
    LS_PY_PURE("zip", call_zip, 0),
    {0},
};

void ls_py_define_builtins(LsPy *py) {
  static const LsPyType *const types[] = {
      &ls_py_bool_type,  &ls_py_int_type,   &ls_py_float_type, &ls_py_str_type,
      &ls_py_tuple_type, &ls_py_list_type,  &ls_py_dict_type,  &ls_py_set_type,
      &ls_py_range_type, &ls_py_slice_type, &ls_py_type_type,
  };
  static const char *const unmodelled[] = {
      "__import__", "breakpoint", "bytearray", "bytes",       "compile", "complex", "dir",
      "display",    "eval",       "exec",      "get_ipython", "globals", "hash",    "help",
      "id",         "input",      "locals",    "open",        "vars",
  };
  ls_py_define_natives(py, py->builtins, functions);
  for (gsize i = 0; i < G_N_ELEMENTS(types); i++)
    ls_py_define_type(py, py->builtins, types[i]->name, types[i]);
  ls_py_define_type(py, py->builtins, "frozenset", &ls_py_set_type);
  for (gsize i = 0; i < G_N_ELEMENTS(unmodelled); i++)
    ls_py_define(py, py->builtins, unmodelled[i],
                 ls_py_native(py, (LsPyNative)LS_PY_NATIVE(unmodelled[i], call_unmodelled, 0),
                              LS_PY_ABSENT));
  ls_py_define(py, ls_py_module(py, "sys"), "exit", ls_py_lookup(py, NULL, ls_py_name(py, "exit")));
}
