/* The methods of strings. */
#include "ir/python/private.h"

enum {
  FROM_LEFT = 1,
  FROM_RIGHT = 2,
  MUST_FIND = 4,
};

static const char *end_of(const LsPyStr *str) {
  return str->text + str->length;
}

/* The string that a method is called on. Going through it counts against the budget. */
static const LsPyStr *subject(const LsPyCall *call) {
  ls_py_spend(call->py, call->self.str->length / 32);
  return call->self.str;
}

/* At worst, a search compares all of it at each position. */
static const LsPyStr *sought(const LsPyCall *call, LsPyValue value) {
  const LsPyStr *str = ls_py_to_str(call->py, value);
  ls_py_spend(call->py, (gint64)(call->self.str->length / 32) * (gint64)(str->length / 32));
  return str;
}

static const LsPyStr *needle(const LsPyCall *call, LsPyValue value) {
  const LsPyStr *str = sought(call, value);
  if (str->length == 0)
    ls_py_raise(call->py, "ValueError", "`%s` needs a string that is not empty", call->name);
  return str;
}

static const char *search(const char *start, const char *end, const LsPyStr *wanted, int side) {
  return side & FROM_RIGHT ? g_strrstr_len(start, end - start, wanted->text)
                           : g_strstr_len(start, end - start, wanted->text);
}

static LsPyValue str_join(LsPyCall *call) {
  LsPyValue iterable;
  ls_py_bind(call, "iterable", &iterable);
  LsPyValues items = ls_py_to_items(call->py, iterable);
  LsPyText text = {0};
  for (int i = 0; i < items.len; i++) {
    ls_py_append(call->py, &text, call->self.str->text, i > 0 ? -1 : 0);
    ls_py_append(call->py, &text, ls_py_to_str(call->py, items.items[i])->text, -1);
  }
  return ls_py_finish(call->py, text);
}

/* Narrows the text to what lies within the @characters, or the white space, at its ends. */
static void trim(const char **start, const char **end, const char *characters, int sides) {
  characters = characters ? characters : " \t\n\r\f\v";
  while (sides & FROM_LEFT && *start < *end &&
         g_utf8_strchr(characters, -1, g_utf8_get_char(*start)))
    *start = g_utf8_next_char(*start);
  while (sides & FROM_RIGHT && *start < *end &&
         g_utf8_strchr(characters, -1, g_utf8_get_char(g_utf8_prev_char(*end))))
    *end = g_utf8_prev_char(*end);
}

static LsPyValue str_strip(LsPyCall *call) {
  LsPyValue characters;
  ls_py_bind(call, "chars?", &characters);
  const char *start = subject(call)->text, *end = end_of(call->self.str);
  trim(&start, &end, ls_py_given(characters) ? ls_py_to_str(call->py, characters)->text : NULL,
       call->tag);
  return ls_py_substring(call->py, start, end);
}

static const char *search_space(const char *start, const char *end, int side) {
  for (gssize i = 0; i < end - start; i++) {
    const char *at = side == FROM_LEFT ? start + i : end - 1 - i;
    if (g_ascii_isspace(*at))
      return at;
  }
  return NULL;
}

static LsPyValue str_split(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue sep, maxsplit;
  ls_py_bind(call, "sep? maxsplit?", &sep, &maxsplit);
  const LsPyStr *separator = ls_py_given(sep) ? needle(call, sep) : NULL;
  gint64 n_cuts = maxsplit.type ? ls_py_to_int(py, maxsplit) : -1;
  const char *start = subject(call)->text, *end = end_of(call->self.str);
  LsPyValues parts = {0};
  for (;; n_cuts = MAX(n_cuts, 0) - 1) {
    trim(&start, &end, NULL, separator ? 0 : call->tag);
    const char *cut = n_cuts == 0 ? NULL
                      : separator ? search(start, end, separator, call->tag)
                                  : search_space(start, end, call->tag);
    if (!cut)
      break;
    const char *after = cut + (separator ? separator->length : 1);
    ls_py_push(py, &parts,
               call->tag == FROM_LEFT ? ls_py_substring(py, start, cut)
                                      : ls_py_substring(py, after, end));
    start = call->tag == FROM_LEFT ? after : start;
    end = call->tag == FROM_LEFT ? end : cut;
  }
  if (separator || start < end)
    ls_py_push(py, &parts, ls_py_substring(py, start, end));
  LsPySlice order = {.step = ls_py_int(call->tag == FROM_LEFT ? 1 : -1)};
  return ls_py_item(py, ls_py_sequence(py, &ls_py_list_type, parts),
                    ls_py_object(&ls_py_slice_type, &order));
}

static LsPyValue str_splitlines(LsPyCall *call) {
  LsPyValues lines = {0};
  for (const char *at = subject(call)->text; *at;) {
    const char *end = at + strcspn(at, "\r\n");
    ls_py_push(call->py, &lines, ls_py_substring(call->py, at, end));
    at = end + (g_str_has_prefix(end, "\r\n") ? 2 : *end != '\0');
  }
  return ls_py_sequence(call->py, &ls_py_list_type, lines);
}

static LsPyValue str_partition(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue sep;
  ls_py_bind(call, "sep", &sep);
  const char *start = subject(call)->text, *end = end_of(call->self.str);
  const char *found = search(start, end, needle(call, sep), call->tag);
  const char *cut = found ? found : call->tag == FROM_LEFT ? end : start;
  const char *after = found ? found + sep.str->length : cut;
  return ls_py_tuple(py,
                     LS_LIST_OF(LsPyValues, ls_py_substring(py, start, cut),
                                ls_py_substring(py, cut, after), ls_py_substring(py, after, end)));
}

static LsPyValue str_find(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue sub;
  LsPySlice within = {0};
  ls_py_bind(call, "sub start? end?", &sub, &within.start, &within.stop);
  const char *text = subject(call)->text;
  LsPyStride stride = ls_py_resolve_slice(py, &within, ls_py_length(py, call->self));
  const char *start = g_utf8_offset_to_pointer(text, stride.start);
  const char *found =
      search(start, g_utf8_offset_to_pointer(start, stride.count), sought(call, sub), call->tag);
  if (!found && call->tag & MUST_FIND)
    ls_py_raise(py, "ValueError", "%s is not in the string", ls_py_repr(py, sub));
  return ls_py_int(found ? g_utf8_pointer_to_offset(text, found) : -1);
}

static LsPyValue str_count(LsPyCall *call) {
  LsPyValue sub;
  ls_py_bind(call, "sub", &sub);
  const LsPyStr *wanted = needle(call, sub);
  int count = 0;
  for (const char *at = subject(call)->text; (at = strstr(at, wanted->text)); at += wanted->length)
    count++;
  return ls_py_int(count);
}

static LsPyValue str_replace(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue old, replacement, count;
  ls_py_bind(call, "old new count?", &old, &replacement, &count);
  const LsPyStr *wanted = needle(call, old);
  guint64 n_left = count.type ? ls_py_to_int(py, count) : -1;
  const char *at = subject(call)->text;
  LsPyText text = {0};
  for (const char *found; n_left > 0 && (found = strstr(at, wanted->text)); n_left--) {
    ls_py_append(py, &text, at, found - at);
    ls_py_append(py, &text, ls_py_to_str(py, replacement)->text, -1);
    at = found + wanted->length;
  }
  ls_py_append(py, &text, at, -1);
  return ls_py_finish(py, text);
}

static gboolean has_affix(const LsPyCall *call, LsPyValue affix) {
  const char *text = ls_py_to_str(call->py, affix)->text;
  return call->tag == FROM_LEFT ? g_str_has_prefix(subject(call)->text, text)
                                : g_str_has_suffix(subject(call)->text, text);
}

static LsPyValue str_has_affix(LsPyCall *call) {
  LsPyValue affixes;
  ls_py_bind(call, "affix", &affixes);
  LsPyValues options = ls_py_spread(call->py, affixes);
  LS_EACH (affix, options)
    if (has_affix(call, affix))
      return ls_py_bool(TRUE);
  return ls_py_bool(FALSE);
}

static LsPyValue str_remove_affix(LsPyCall *call) {
  LsPyValue affix;
  ls_py_bind(call, "affix", &affix);
  if (!has_affix(call, affix))
    return call->self;
  const char *start = call->self.str->text + (call->tag == FROM_LEFT ? affix.str->length : 0);
  return ls_py_substring(call->py, start, start + (call->self.str->length - affix.str->length));
}

enum {
  CASE_LOWER,
  CASE_UPPER,
  CASE_CAPITAL,
  CASE_TITLE,
};

static LsPyValue str_change_case(LsPyCall *call) {
  LsPyText text = {0};
  gboolean starts = TRUE;
  for (const char *at = subject(call)->text; *at; at = g_utf8_next_char(at)) {
    gunichar character = g_utf8_get_char(at);
    gboolean raises = call->tag == CASE_UPPER || (call->tag != CASE_LOWER && starts);
    char bytes[6];
    ls_py_append(call->py, &text, bytes,
                 g_unichar_to_utf8(
                     raises ? g_unichar_toupper(character) : g_unichar_tolower(character), bytes));
    starts = call->tag == CASE_TITLE && !g_unichar_isalpha(character);
  }
  return ls_py_finish(call->py, text);
}

enum {
  IS_DIGIT,
  IS_ALPHA,
  IS_ALNUM,
  IS_SPACE,
  IS_LOWER,
  IS_UPPER,
};

static LsPyValue str_is(LsPyCall *call) {
  static gboolean (*const tests[])(gunichar) = {g_unichar_isdigit, g_unichar_isalpha,
                                                g_unichar_isalnum, g_unichar_isspace,
                                                g_unichar_islower, g_unichar_isupper};
  gboolean any_passed = FALSE;
  for (const char *at = subject(call)->text; *at; at = g_utf8_next_char(at)) {
    gunichar character = g_utf8_get_char(at);
    if (tests[call->tag](character))
      any_passed = TRUE;
    else if (call->tag < IS_LOWER || g_unichar_isalpha(character))
      return ls_py_bool(FALSE);
  }
  return ls_py_bool(any_passed);
}

/* The tag is the alignment in a format, or `0` for `zfill`. */
static LsPyValue str_pad(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue width, fill;
  ls_py_bind(call, "width fillchar?", &width, &fill);
  gboolean zeros = call->tag == '0';
  const char *spec = ls_format(py->scratch, "%s%c%" G_GINT64_FORMAT,
                               zeros       ? "0"
                               : fill.type ? ls_py_to_str(py, fill)->text
                                           : " ",
                               zeros ? '>' : call->tag, MAX(ls_py_to_int(py, width), 1));
  return ls_py_format(py, call->self, spec);
}

static LsPyValue str_itself(LsPyCall *call) {
  return call->self;
}

const LsPyNative ls_py_str_methods[] = {
    LS_PY_PURE("format", ls_py_str_format, 0),
    LS_PY_PURE("join", str_join, 0),
    LS_PY_PURE("split", str_split, FROM_LEFT),
    LS_PY_PURE("rsplit", str_split, FROM_RIGHT),
    LS_PY_PURE("splitlines", str_splitlines, 0),
    LS_PY_PURE("partition", str_partition, FROM_LEFT),
    LS_PY_PURE("rpartition", str_partition, FROM_RIGHT),
    LS_PY_PURE("strip", str_strip, FROM_LEFT | FROM_RIGHT),
    LS_PY_PURE("lstrip", str_strip, FROM_LEFT),
    LS_PY_PURE("rstrip", str_strip, FROM_RIGHT),
    LS_PY_PURE("startswith", str_has_affix, FROM_LEFT),
    LS_PY_PURE("endswith", str_has_affix, FROM_RIGHT),
    LS_PY_PURE("removeprefix", str_remove_affix, FROM_LEFT),
    LS_PY_PURE("removesuffix", str_remove_affix, FROM_RIGHT),
    LS_PY_PURE("find", str_find, FROM_LEFT),
    LS_PY_PURE("rfind", str_find, FROM_RIGHT),
    LS_PY_PURE("index", str_find, FROM_LEFT | MUST_FIND),
    LS_PY_PURE("rindex", str_find, FROM_RIGHT | MUST_FIND),
    LS_PY_PURE("count", str_count, 0),
    LS_PY_PURE("replace", str_replace, 0),
    LS_PY_PURE("lower", str_change_case, CASE_LOWER),
    LS_PY_PURE("upper", str_change_case, CASE_UPPER),
    LS_PY_PURE("capitalize", str_change_case, CASE_CAPITAL),
    LS_PY_PURE("title", str_change_case, CASE_TITLE),
    LS_PY_PURE("isdigit", str_is, IS_DIGIT),
    LS_PY_PURE("isnumeric", str_is, IS_DIGIT),
    LS_PY_PURE("isalpha", str_is, IS_ALPHA),
    LS_PY_PURE("isalnum", str_is, IS_ALNUM),
    LS_PY_PURE("isspace", str_is, IS_SPACE),
    LS_PY_PURE("islower", str_is, IS_LOWER),
    LS_PY_PURE("isupper", str_is, IS_UPPER),
    LS_PY_PURE("ljust", str_pad, '<'),
    LS_PY_PURE("rjust", str_pad, '>'),
    LS_PY_PURE("center", str_pad, '^'),
    LS_PY_PURE("zfill", str_pad, '0'),
    LS_PY_PURE("encode", str_itself, 0),
    LS_PY_PURE("decode", str_itself, 0),
    {0},
};
