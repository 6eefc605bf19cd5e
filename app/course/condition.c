#include "app/course/condition.h"

#include "app/course/reading.h"
#include "app/course/toy-cache.h"

enum {
  ANY_ONE = -1,
  ANY_RUN = -2,
};

struct LsComparator {
  const char *sign;
  gboolean if_less, if_equal, if_greater;
};

static const LsComparator comparators[] = {
    {"==", FALSE, TRUE, FALSE}, {"!=", TRUE, FALSE, TRUE}, {"<=", TRUE, TRUE, FALSE},
    {">=", FALSE, TRUE, TRUE},  {"<", TRUE, FALSE, FALSE}, {">", FALSE, FALSE, TRUE},
};

static const char *parse_measure(LsArena *arena, const char *name, LsCondition *condition) {
  int count;
  const LsMeasure *measures = ls_measures(&count);
  LsStrings names = {0};
  for (int i = 0; i < count; i++) {
    ls_list_push(arena, &names, measures[i].name);
    if (g_str_equal(name, measures[i].name))
      condition->measure = &measures[i];
  }
  if (condition->measure)
    return NULL;
  return ls_format(arena, "`%s` is no measure; the measures are %s", name,
                   ls_strings_join(arena, names, ", "));
}

static const char *parse_args(LsArena *arena, const char *text, LsCondition *condition) {
  const LsMeasure *measure = condition->measure;
  LsStrings params = ls_split_words(arena, measure->params);
  condition->args = ls_split_words(arena, text);
  if (condition->args.len != params.len)
    return ls_format(arena, "this measure is written `%s(%s)`", measure->name, measure->params);
  for (int i = 0; i < params.len; i++) {
    const char *arg = condition->args.items[i];
    if (g_str_has_suffix(params.items[i], "count") &&
        !g_ascii_string_to_signed(arg, 10, 1, LS_MAX_CACHE_COUNT, NULL, NULL))
      return ls_format(arena, "`%s` is a number from 1 to %d, not `%s`", params.items[i],
                       LS_MAX_CACHE_COUNT, arg);
    if (strpbrk(arg, "\"'"))
      return ls_format(arena, "names take no quotes here: %s", arg);
  }
  return NULL;
}

static const char *parse_comparator(LsArena *arena, const char *sign, LsCondition *condition) {
  gboolean is_list = condition->measure->gives_list;
  for (gsize i = 0; i < G_N_ELEMENTS(comparators); i++)
    if (g_str_equal(sign, comparators[i].sign) &&
        (!is_list || comparators[i].if_less == comparators[i].if_greater))
      condition->comparator = &comparators[i];
  if (condition->comparator)
    return NULL;
  return ls_format(arena, "`%s` is compared with %s, not `%s`", condition->measure->name,
                   is_list ? "== or !=" : "==, !=, <=, >=, < or >", sign);
}

static const char *parse_wanted(LsArena *arena, const char *text, LsCondition *condition) {
  gboolean is_list = condition->measure->gives_list;
  LsStrings words = ls_split_words(arena, text);
  int n_runs = 0;
  LS_EACH (word, words) {
    gint64 value = g_str_equal(word, "*") ? ANY_ONE : g_str_equal(word, "...") ? ANY_RUN : 0;
    n_runs += value == ANY_RUN;
    if (!(is_list && value) && !g_ascii_string_to_signed(word, 10, 0, G_MAXINT64, &value, NULL))
      return ls_format(arena, "`%s` is no whole number", word);
    ls_list_push(arena, &condition->wanted, value);
  }
  if (!is_list && words.len != 1)
    return ls_format(arena, "`%s` is compared with one number", condition->measure->name);
  return n_runs > 2 ? "a list may have `...` twice at most" : NULL;
}

static const char *parse_condition(LsArena *arena, const char *text, LsCondition *condition) {
  g_auto(GStrv) parts =
      g_regex_split_simple("^\\s*(\\w+)\\s*\\(([^()]*)\\)\\s*([=!<>]+)(.*)$", text, 0, 0);
  if (g_strv_length(parts) < 5)
    return ls_format(arena, "`%s` is no condition; one looks like `guards() == 0`", text);
  const char *fault = parse_measure(arena, parts[1], condition);
  fault = fault ? fault : parse_args(arena, parts[2], condition);
  fault = fault ? fault : parse_comparator(arena, parts[3], condition);
  return fault ? fault : parse_wanted(arena, parts[4], condition);
}

const char *ls_conditions_parse(LsArena *arena, const char *text, LsConditions *conditions) {
  g_auto(GStrv) parts = g_strsplit(text, " and ", -1);
  for (char **part = parts; *part; part++) {
    LsCondition condition = {0};
    const char *fault = parse_condition(arena, *part, &condition);
    if (fault)
      return fault;
    ls_list_push(arena, conditions, condition);
  }
  return conditions->len > 0 ? NULL : "the condition is empty";
}

static gboolean list_matches(LsIntegers wanted, LsIntegers values) {
  if (wanted.len == 0)
    return values.len == 0;
  gint64 first = wanted.items[0];
  LsIntegers rest = ls_list_slice(wanted, 1, wanted.len);
  if (first == ANY_RUN && list_matches(rest, values))
    return TRUE;
  return values.len > 0 && (first < 0 || first == values.items[0]) &&
         list_matches(first == ANY_RUN ? wanted : rest, ls_list_slice(values, 1, values.len));
}

static gboolean compare(const LsCondition *condition, LsIntegers values) {
  const LsComparator *comparator = condition->comparator;
  if (list_matches(condition->wanted, values))
    return comparator->if_equal;
  gboolean is_less =
      !condition->measure->gives_list && values.items[0] < condition->wanted.items[0];
  return is_less ? comparator->if_less : comparator->if_greater;
}

static LsReading take_reading(const LsCondition *condition, const LsSpecimen *specimen) {
  if (condition->measure->needs_loops && !specimen->func)
    return (LsReading){.account = "there is no loop program to measure"};
  return condition->measure->take(specimen, condition->args);
}

gboolean ls_conditions_hold(LsConditions conditions, const LsSpecimen *specimen,
                            const char **account) {
  gboolean all_hold = TRUE;
  LsStrings accounts = {0};
  LS_EACH (condition, conditions) {
    LsReading reading = take_reading(&condition, specimen);
    all_hold &= reading.is_known && compare(&condition, reading.values);
    if (accounts.len == 0 || !g_str_equal(reading.account, ls_list_last(accounts)))
      ls_list_push(specimen->arena, &accounts, reading.account);
  }
  *account = ls_strings_join(specimen->arena, accounts, "; ");
  return all_hold;
}
