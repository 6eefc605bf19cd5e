/* The parts of `itertools`, `functools`, `copy`, `contextlib`, `typing` and `argparse` that scripts
 * use. */
#include "ir/python/private.h"

typedef struct {
  LsPyValues pools; /* lists, one for each place of a row */
  int *chosen;
  LsPyValues row, rows;
  int rule;
} Selection;

enum {
  RULE_ANY,
  RULE_DISTINCT,
  RULE_RISING,
};

static gboolean is_allowed(const Selection *selection, int place, int choice) {
  for (int i = 0; i < place && selection->rule != RULE_ANY; i++)
    if (selection->rule == RULE_RISING ? selection->chosen[i] >= choice
                                       : selection->chosen[i] == choice)
      return FALSE;
  return TRUE;
}

static void select_from(LsPy *py, Selection *selection, int place) {
  ls_py_check_stack(py);
  if (place == selection->pools.len) {
    ls_py_push(py, &selection->rows, ls_py_tuple(py, selection->row));
    return;
  }
  LsPyValues pool = ls_py_to_items(py, selection->pools.items[place]);
  for (int choice = 0; choice < pool.len; choice++) {
    ls_py_spend(py, 1 + place / 4);
    if (!is_allowed(selection, place, choice))
      continue;
    selection->chosen[place] = choice;
    selection->row.items[place] = pool.items[choice];
    select_from(py, selection, place + 1);
  }
}

/* `product`, `permutations` and `combinations`, which differ in the rule that is their tag. */
static LsPyValue call_select(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValues lists = ls_py_rest(call, 0);
  LsPyValue count = ls_py_keyword(call, "repeat");
  if (call->tag != RULE_ANY) {
    LsPyValue iterable;
    ls_py_bind(call, "iterable r?", &iterable, &count);
    lists = ls_list_copy(py->scratch, LS_LIST_OF(LsPyValues, iterable));
  }
  for (int i = 0; i < lists.len; i++)
    lists.items[i] = ls_py_tuple(py, ls_py_to_items(py, lists.items[i]));
  if (!ls_py_given(count))
    count = ls_py_int(call->tag == RULE_ANY ? 1 : ls_py_length(py, lists.items[0]));
  LsPyValue pools =
      ls_py_binary(py, LS_PY_MUL, ls_py_tuple(py, lists), ls_py_int(ls_py_to_int(py, count)));
  Selection selection = {.pools = ls_py_to_items(py, pools), .rule = call->tag};
  selection.row = ls_list_copy(py->scratch, selection.pools);
  selection.chosen = ls_new_array(py->scratch, int, selection.pools.len);
  select_from(py, &selection, 0);
  return ls_py_iterator(py, selection.rows);
}

static LsPyValue chain_all(LsPy *py, LsPyValues iterables) {
  LsPyValues items = {0};
  LS_EACH (iterable, iterables)
    ls_py_extend(py, &items, iterable);
  return ls_py_iterator(py, items);
}

static LsPyValue call_chain(LsPyCall *call) {
  return chain_all(call->py, ls_py_rest(call, 0));
}

static LsPyValue chain_from_iterable(LsPyCall *call) {
  LsPyValue iterables;
  ls_py_bind(call, "iterable", &iterables);
  return chain_all(call->py, ls_py_to_items(call->py, iterables));
}

static const LsPyNative chain_statics[] = {LS_PY_PURE("from_iterable", chain_from_iterable, 0),
                                           {0}};
static const LsPyType chain_type = {
    .name = "chain", .statics = chain_statics, .construct = call_chain, .constructs_purely = TRUE};

/* `count` and an endless `repeat`, which gives the same value each time. */
typedef struct {
  LsPyValue next, step;
} Counter;

static LsPyValue counter_next(LsPy *py, LsPyValue self, gint64 *cursor G_GNUC_UNUSED) {
  Counter *counter = self.object;
  LsPyValue value = counter->next;
  if (counter->step.type)
    counter->next = ls_py_binary(py, LS_PY_ADD, value, counter->step);
  return value;
}

static const LsPyType counter_type = {.name = "iterator", .next = counter_next};

static LsPyValue call_count(LsPyCall *call) {
  LsPyValue start, step;
  ls_py_bind(call, "start? step?", &start, &step);
  Counter counter = {start.type ? start : ls_py_int(0), step.type ? step : ls_py_int(1)};
  return ls_py_object(&counter_type, ls_arena_copy(call->py->scratch, &counter, sizeof counter));
}

static LsPyValue call_repeat(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue item, times;
  ls_py_bind(call, "object times?", &item, &times);
  if (times.type)
    return ls_py_iterator(
        py, ls_py_to_items(py, ls_py_binary(py, LS_PY_MUL,
                                            ls_py_list(py, LS_LIST_OF(LsPyValues, item)), times)));
  return ls_py_object(&counter_type,
                      ls_arena_copy(py->scratch, &(Counter){.next = item}, sizeof(Counter)));
}

static LsPyValue call_islice(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue iterable;
  ls_py_bind(call, "iterable ...", &iterable);
  LsPyValue slice =
      ls_py_call(py, ls_py_object(&ls_py_type_type, &ls_py_slice_type), ls_py_rest(call, 1));
  LsPyValue stop = ((const LsPySlice *)slice.pointer)->stop;
  gint64 count = ls_py_given(stop) ? ls_py_to_int(py, stop) : G_MAXINT64;
  LsPyValues items = {0};
  gint64 cursor = 0;
  for (LsPyValue item; items.len < count && (item = ls_py_next(py, iterable, &cursor)).type;)
    ls_py_push(py, &items, item);
  return ls_py_iterator(
      py, ls_py_to_items(py, ls_py_item(py, ls_py_sequence(py, &ls_py_list_type, items), slice)));
}

/* The running results of @function, or of `+`, from @first on if there is one. */
static LsPyValues running_results(LsPy *py, LsPyValue function, LsPyValue iterable,
                                  LsPyValue first) {
  LsPyValues results = {0};
  if (first.type)
    ls_py_push(py, &results, first);
  gint64 cursor = 0;
  for (LsPyValue item; (item = ls_py_next(py, iterable, &cursor)).type;) {
    if (results.len > 0 && ls_py_given(function))
      item = ls_py_call(py, function, LS_LIST_OF(LsPyValues, ls_list_last(results), item));
    else if (results.len > 0)
      item = ls_py_binary(py, LS_PY_ADD, ls_list_last(results), item);
    ls_py_push(py, &results, item);
  }
  return results;
}

static LsPyValue call_accumulate(LsPyCall *call) {
  LsPyValue iterable, function, first;
  ls_py_bind(call, "iterable func? initial?", &iterable, &function, &first);
  return ls_py_iterator(call->py, running_results(call->py, function, iterable, first));
}

static LsPyValue call_reduce(LsPyCall *call) {
  LsPyValue function, iterable, first;
  ls_py_bind(call, "function iterable initial?", &function, &iterable, &first);
  LsPyValues results = running_results(call->py, function, iterable, first);
  if (results.len == 0)
    ls_py_raise(call->py, "TypeError", "`reduce` of an empty sequence needs an initial value");
  return ls_list_last(results);
}

/* It points to the call that made it, whose first argument is the function. */
static LsPyValue partial_call(LsPyCall *call) {
  const LsPyCall *made = call->self.pointer;
  LsPyCall whole = *call;
  whole.positional = ls_list_slice(made->positional, 1, made->positional.len);
  ls_list_seal(&whole.keywords);
  ls_list_extend(call->py->scratch, &whole.positional, call->positional);
  LS_EACH (argument, made->keywords)
    if (!ls_py_keyword(call, argument.keyword->text).type)
      ls_list_push(call->py->scratch, &whole.keywords, argument);
  return ls_py_forward(&whole, made->positional.items[0].value);
}

static const LsPyType partial_type = {.name = "partial", .call = partial_call};

static LsPyValue call_partial(LsPyCall *call) {
  if (call->positional.len == 0)
    ls_py_raise(call->py, "TypeError", "`partial` lacks its function");
  LsPyCall *made = ls_new(call->py->scratch, LsPyCall);
  made->positional = ls_list_copy(call->py->scratch, call->positional);
  made->keywords = ls_list_copy(call->py->scratch, call->keywords);
  return ls_py_object(&partial_type, made);
}

static LsPyValue copy_value(LsPy *py, LsPyValue value, gboolean deep) {
  ls_py_check_stack(py);
  if (!ls_py_is_sequence(value) && value.type != &ls_py_dict_type) {
    LsPyValue copy = ls_py_find_attribute(py, value, ls_py_name(py, "copy"));
    return copy.type == &ls_py_native_type ? ls_py_call(py, copy, (LsPyValues){0}) : value;
  }
  gboolean is_dict = value.type == &ls_py_dict_type;
  LsPyValue copy =
      is_dict ? ls_py_dict_new(py, value.type) : ls_py_sequence(py, value.type, (LsPyValues){0});
  gint64 cursor = 0;
  for (LsPyValue key; (key = ls_py_next(py, value, &cursor)).type;) {
    LsPyValue item = is_dict ? ls_py_item(py, value, key) : key;
    item = deep ? copy_value(py, item, TRUE) : item;
    if (is_dict)
      ls_py_set_item(py, copy, key, item);
    else
      ls_py_push(py, copy.object, item);
  }
  return copy;
}

static LsPyValue call_copy(LsPyCall *call) {
  LsPyValue value;
  ls_py_bind(call, "x", &value);
  return copy_value(call->py, value, call->tag);
}

static LsPyValue call_cast(LsPyCall *call) {
  LsPyValue value;
  ls_py_bind(call, "typ val", NULL, &value);
  return value;
}

static LsPyValue call_suppress(LsPyCall *call) {
  LsPyValues classes = ls_py_rest(call, 0);
  /* `pytest.raises` takes further arguments, and its class may be in a tuple. */
  if (call->tag && classes.len > 0)
    classes = ls_py_spread(call->py, classes.items[0]);
  return ls_py_sequence(call->py, &ls_py_suppressor_type, classes);
}

static LsPyValue suppressor_enter(LsPyCall *call) {
  return ls_py_opaque(call->py, call->span);
}

static LsPyValue suppressor_exit(LsPyCall *call) {
  LsPyValue class;
  ls_py_bind(call, "type ...", &class);
  return ls_py_bool(ls_py_is_subclass(class, ls_py_object(&ls_py_tuple_type, call->self.pointer)));
}

static const LsPyNative suppressor_methods[] = {LS_PY_NATIVE("__enter__", suppressor_enter, 0),
                                                LS_PY_NATIVE("__exit__", suppressor_exit, 0),
                                                {0}};

const LsPyType ls_py_suppressor_type = {.name = "suppress", .methods = suppressor_methods};

/* A script is read as if it were given no arguments. So a parser is the namespace of its own
 * defaults. */
static LsPyValue parser_add_argument(LsPyCall *call) {
  LsPy *py = call->py;
  const char *option = "";
  LS_EACH (argument, call->positional)
    if (!g_str_has_prefix(option, "--"))
      option = ls_py_to_str(py, argument.value)->text;
  LsPyValue name = ls_py_keyword(call, "dest");
  if (!name.type)
    name = ls_py_str(
        py, g_strdelimit((char *)ls_strdup(py->scratch, option + strspn(option, "-")), "-", '_'));
  LsPyValue value = ls_py_keyword(call, "default");
  LsPyValue action = ls_py_keyword(call, "action");
  LsPyValue convert = ls_py_keyword(call, "type");
  if (value.type == &ls_py_str_type && convert.type)
    value = ls_py_call(py, convert, LS_LIST_OF(LsPyValues, value));
  else if (!value.type && action.type == &ls_py_str_type &&
           g_str_has_prefix(action.str->text, "store_"))
    value = ls_py_bool(ls_py_str_is(action.str, "store_false"));
  else if (!value.type)
    value = *option == '-' && !ls_py_keyword(call, "required").type ? LS_PY_NONE
                                                                    : ls_py_opaque(py, call->span);
  ls_py_set_attribute(py, ls_py_object(&ls_py_module_type, call->self.pointer),
                      ls_py_to_str(py, name), value);
  return LS_PY_NONE;
}

static LsPyValue parser_parse(LsPyCall *call) {
  LsPyValue namespace = ls_py_object(&ls_py_module_type, call->self.pointer);
  if (!call->tag)
    return namespace;
  return ls_py_tuple(call->py,
                     LS_LIST_OF(LsPyValues, namespace, ls_py_list(call->py, (LsPyValues){0})));
}

static LsPyValue parser_construct(LsPyCall *call) {
  LsPyModule *namespace = ls_new(call->py->scratch, LsPyModule);
  namespace->name = ls_py_name(call->py, "arguments");
  return ls_py_object(call->self.pointer, namespace);
}

static const LsPyNative parser_methods[] = {
    LS_PY_PURE("add_argument", parser_add_argument, 0),
    LS_PY_PURE("parse_args", parser_parse, FALSE),
    LS_PY_PURE("parse_known_args", parser_parse, TRUE),
    {0},
};

static const LsPyType parser_type = {.name = "ArgumentParser",
                                     .methods = parser_methods,
                                     .is_partly_modelled = TRUE,
                                     .construct = parser_construct};

void ls_py_define_library(LsPy *py) {
  static const struct {
    const char *module;
    LsPyNative native;
  } functions[] = {
      {"itertools", LS_PY_PURE("product", call_select, RULE_ANY)},
      {"itertools", LS_PY_PURE("permutations", call_select, RULE_DISTINCT)},
      {"itertools", LS_PY_PURE("combinations", call_select, RULE_RISING)},
      {"itertools", LS_PY_PURE("accumulate", call_accumulate, 0)},
      {"itertools", LS_PY_PURE("count", call_count, 0)},
      {"itertools", LS_PY_PURE("repeat", call_repeat, 0)},
      {"itertools", LS_PY_PURE("islice", call_islice, 0)},
      {"functools", LS_PY_PURE("reduce", call_reduce, 0)},
      {"functools", LS_PY_PURE("partial", call_partial, 0)},
      {"copy", LS_PY_PURE("copy", call_copy, FALSE)},
      {"copy", LS_PY_PURE("deepcopy", call_copy, TRUE)},
      {"typing", LS_PY_PURE("cast", call_cast, 0)},
      {"contextlib", LS_PY_PURE("suppress", call_suppress, FALSE)},
      {"pytest", LS_PY_PURE("raises", call_suppress, TRUE)},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(functions); i++)
    ls_py_define(py, ls_py_module(py, functions[i].module), functions[i].native.name,
                 ls_py_native(py, functions[i].native, LS_PY_ABSENT));
  ls_py_define_type(py, ls_py_module(py, "itertools"), "chain", &chain_type);
  ls_py_define_type(py, ls_py_module(py, "argparse"), "ArgumentParser", &parser_type);
  ls_py_define(py, ls_py_module(py, "typing"), "TYPE_CHECKING", ls_py_bool(FALSE));
}
