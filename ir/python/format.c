/* Formatting. f-strings, `str.format` and `%` all come down to one format specification.
 * Text that would hold an opaque value is opaque. */
#include "ir/python/private.h"

#include <math.h>

enum {
  MAX_PRECISION = 400,
  MAX_WIDTH = 1 << 20,
};

typedef struct {
  LsPyValue fill;
  char align, sign, grouping, type;
  gboolean alternate;
  int width;
  int precision; /* -1 if not given */
} Spec;

static gboolean is_one_of(char c, const char *choices) {
  return c && strchr(choices, c);
}

static int read_count(LsPy *py, const char **at) {
  int count = 0;
  for (; g_ascii_isdigit(**at); ++*at) {
    count = count * 10 + **at - '0';
    if (count > MAX_WIDTH)
      ls_py_fail(py, "input/too-large", "this format is wider than the limit of %d", MAX_WIDTH);
  }
  return count;
}

static void read_width_and_precision(LsPy *py, const char **at, Spec *spec) {
  spec->width = read_count(py, at);
  if (is_one_of(**at, ",_"))
    spec->grouping = *(*at)++;
  if (**at == '.') {
    ++*at;
    spec->precision = read_count(py, at);
  }
}

static void pad_with_zeros(LsPy *py, Spec *spec) {
  if (!spec->fill.type)
    spec->fill = ls_py_str(py, "0");
  if (!spec->align)
    spec->align = '=';
}

static Spec read_spec(LsPy *py, const char *text) {
  Spec spec = {.precision = -1};
  const char *at = text;
  if (*at && is_one_of(*g_utf8_next_char(at), "<>^=")) {
    at = g_utf8_next_char(at);
    spec.fill = ls_py_substring(py, text, at);
  }
  if (is_one_of(*at, "<>^="))
    spec.align = *at++;
  if (is_one_of(*at, "+- "))
    spec.sign = *at++;
  spec.alternate = *at == '#';
  at += spec.alternate;
  if (*at == '0')
    pad_with_zeros(py, &spec);
  read_width_and_precision(py, &at, &spec);
  spec.type = *at;
  if (*at && (at[1] || !is_one_of(*at, "sbdoxXneEfFgG%")))
    ls_py_raise(py, "ValueError", "`%s` is not a valid format", text);
  return spec;
}

static LsPyValue pad(LsPy *py, const Spec *spec, const char *prefix, const char *body, char align) {
  int missing = MAX(0, spec->width - (int)(strlen(prefix) + g_utf8_strlen(body, -1)));
  if (spec->align)
    align = spec->align;
  int before = align == '<' ? 0 : align == '^' ? missing / 2 : missing;
  const char *fill = spec->fill.type ? spec->fill.str->text : " ";
  LsPyText text = {0};
  ls_py_append(py, &text, align == '=' ? prefix : "", -1);
  for (int i = 0; i < before; i++)
    ls_py_append(py, &text, fill, -1);
  ls_py_append(py, &text, align == '=' ? "" : prefix, -1);
  ls_py_append(py, &text, body, -1);
  for (int i = before; i < missing; i++)
    ls_py_append(py, &text, fill, -1);
  return ls_py_finish(py, text);
}

static const char *group_digits(LsPy *py, const char *number, char separator) {
  int n_digits = strspn(number, "0123456789");
  LsPyText text = {0};
  for (int i = 0; number[i]; i++) {
    ls_py_append(py, &text, &separator, i > 0 && i < n_digits && (n_digits - i) % 3 == 0);
    ls_py_append(py, &text, number + i, 1);
  }
  return ls_py_finish(py, text).str->text;
}

static const char *float_digits(LsPy *py, const Spec *spec, double magnitude) {
  if (!spec->type && spec->precision < 0)
    return ls_py_repr(py, ls_py_float(magnitude));
  gboolean is_percent = spec->type == '%';
  char format[16];
  g_snprintf(format, sizeof format, "%%.%d%c",
             spec->precision < 0 ? 6 : MIN(spec->precision, MAX_PRECISION),
             is_percent                       ? 'f'
             : is_one_of(spec->type, "eEfFG") ? spec->type
                                              : 'g');
  char digits[2 * MAX_PRECISION];
  g_ascii_formatd(digits, sizeof digits, format, is_percent ? magnitude * 100 : magnitude);
  gboolean looks_whole = !spec->type && digits[strspn(digits, "0123456789")] == '\0';
  return ls_format(py->scratch, "%s%s", digits, is_percent ? "%" : looks_whole ? ".0" : "");
}

static LsPyValue format_number(LsPy *py, const Spec *spec, LsPyValue value) {
  gboolean negative;
  const char *digits;
  int base = spec->type == 'b' ? 2 : spec->type == 'o' ? 8 : is_one_of(spec->type, "xX") ? 16 : 10;
  if (is_one_of(spec->type, "bdoxX") ||
      (ls_py_is_integer(value) && !is_one_of(spec->type, "eEfFgG%"))) {
    LsPyWide integer = ls_py_to_wide(py, value);
    negative = integer < 0;
    digits = ls_py_digits(py, integer, base);
    for (char *at = (char *)digits; spec->type == 'X' && *at; at++)
      *at = g_ascii_toupper(*at);
  } else {
    double real = ls_py_to_float(py, value);
    negative = signbit(real) && !isnan(real);
    digits = float_digits(py, spec, fabs(real));
  }
  char prefix[4] = {0};
  char *next = prefix;
  if (negative || is_one_of(spec->sign, "+ "))
    *next++ = negative ? '-' : spec->sign;
  if (spec->alternate && base != 10) {
    *next++ = '0';
    *next = spec->type;
  }
  return pad(py, spec, prefix, spec->grouping ? group_digits(py, digits, spec->grouping) : digits,
             '>');
}

static LsPyValue apply_spec(LsPy *py, const Spec *spec, LsPyValue value) {
  if (ls_py_is_opaque(value))
    return value;
  value = ls_py_operand(py, value);
  if (spec->type ? spec->type != 's' : ls_py_is_integer(value) || value.type == &ls_py_float_type)
    return format_number(py, spec, value);
  const char *text = ls_py_show(py, value)->text;
  if (spec->precision >= 0 && spec->precision < g_utf8_strlen(text, -1))
    text = ls_py_substring(py, text, g_utf8_offset_to_pointer(text, spec->precision)).str->text;
  return pad(py, spec, "", text, '<');
}

LsPyValue ls_py_convert_field(LsPy *py, LsPyValue value, char conversion) {
  if (!conversion || ls_py_is_opaque(value))
    return value;
  return conversion == 's' ? ls_py_object(&ls_py_str_type, ls_py_show(py, value))
                           : ls_py_str(py, ls_py_repr(py, value));
}

LsPyValue ls_py_format(LsPy *py, LsPyValue value, const char *spec) {
  if (!*spec)
    return ls_py_convert_field(py, value, 's');
  Spec parsed = read_spec(py, spec);
  return apply_spec(py, &parsed, value);
}

static Spec read_percent_spec(LsPy *py, const char **at) {
  Spec spec = {.precision = -1};
  gboolean zeros = FALSE;
  for (; is_one_of(**at, "-+ #0"); ++*at) {
    if (**at == '-')
      spec.align = '<';
    if (is_one_of(**at, "+ "))
      spec.sign = **at;
    spec.alternate |= **at == '#';
    zeros |= **at == '0';
  }
  if (zeros && !spec.align)
    pad_with_zeros(py, &spec);
  if (!spec.align)
    spec.align = '>';
  read_width_and_precision(py, at, &spec);
  if (!is_one_of(**at, "srdiuoxXeEfFgG"))
    ls_py_raise(py, "ValueError", "this `%%` format is not valid");
  spec.type = *(*at)++;
  return spec;
}

static LsPyValue apply_percent_spec(LsPy *py, Spec spec, LsPyValue value) {
  if (is_one_of(spec.type, "sr")) {
    value = ls_py_convert_field(py, value, spec.type);
    spec.type = 's';
  } else if (is_one_of(spec.type, "diu")) {
    value = value.type == &ls_py_float_type ? ls_py_truncate(py, value.real) : value;
    spec.type = 'd';
  }
  return apply_spec(py, &spec, value);
}

LsPyValue ls_py_percent_format(LsPy *py, const char *format, LsPyValue values) {
  LsPyValues items = values.type == &ls_py_tuple_type ? ls_py_to_items(py, values)
                                                      : LS_LIST_OF(LsPyValues, values);
  int n_used = 0;
  LsPyText text = {0};
  for (const char *at = format; *at;) {
    if (*at != '%' || *++at == '%') {
      ls_py_append(py, &text, at++, 1);
      continue;
    }
    const char *key_end = *at == '(' ? strchr(at, ')') : NULL;
    if (!key_end && n_used == items.len)
      ls_py_raise(py, "TypeError", "there are too few values for this format");
    LsPyValue value = key_end ? ls_py_item(py, values, ls_py_substring(py, at + 1, key_end))
                              : items.items[n_used++];
    at = key_end ? key_end + 1 : at;
    value = apply_percent_spec(py, read_percent_spec(py, &at), value);
    if (ls_py_is_opaque(value))
      return value;
    ls_py_append(py, &text, value.str->text, -1);
  }
  if (n_used < items.len && values.type != &ls_py_dict_type)
    ls_py_raise(py, "TypeError", "there are too many values for this format");
  return ls_py_finish(py, text);
}

typedef struct {
  const LsPyCall *call;
  const char *at;
  int n_unnumbered;
} Template;

/* A position, a name or an index, which ends at one of @ends. */
static LsPyValue read_key(Template *template, const char *ends) {
  LsPy *py = template->call->py;
  const char *start = template->at;
  template->at += strcspn(start, ends);
  LsPyValue number = ls_py_parse_int(py, start, template->at - start, 10);
  return number.type ? number : ls_py_substring(py, start, template->at);
}

static LsPyValue read_field_value(Template *template) {
  static const char ends[] = ".[!:}";
  LsPy *py = template->call->py;
  LsPyValue key = is_one_of(*template->at, ends) ? ls_py_int(template->n_unnumbered++)
                                                 : read_key(template, ends);
  const LsPyArg *argument =
      key.type == &ls_py_str_type
          ? ls_py_argument(template->call, -1, key.str->text)
          : ls_py_argument(template->call, MIN(ls_py_to_int(py, key), G_MAXINT), NULL);
  if (!argument)
    ls_py_raise(py, key.type == &ls_py_str_type ? "KeyError" : "IndexError",
                "the format has no value for %s", ls_py_repr(py, key));
  LsPyValue value = argument->value;
  while (is_one_of(*template->at, ".[")) {
    if (*template->at++ == '.') {
      value = ls_py_attribute(py, value, ls_py_show(py, read_key(template, ends)));
    } else {
      value = ls_py_item(py, value, read_key(template, "]"));
      template->at += *template->at == ']';
    }
  }
  return value;
}

/* Up to the end; in the format of a field, up to the `}` that closes the field. */
static LsPyValue expand(Template *template, gboolean is_format) {
  LsPy *py = template->call->py;
  LsPyText text = {0};
  ls_py_check_stack(py);
  while (*template->at && !(is_format && *template->at == '}')) {
    const char *at = template->at++;
    if (*at != '{' || at[1] == '{') {
      template->at += is_one_of(*at, "{}") && at[1] == *at;
      ls_py_append(py, &text, at, 1);
      continue;
    }
    LsPyValue value = read_field_value(template);
    if (*template->at == '!' && is_one_of(template->at[1], "rsa")) {
      value = ls_py_convert_field(py, value, template->at[1]);
      template->at += 2;
    }
    template->at += *template->at == ':';
    const char *spec = expand(template, TRUE).str->text;
    if (*template->at++ != '}')
      ls_py_raise(py, "ValueError", "a `{` in this format is never closed");
    ls_py_append(py, &text, ls_py_to_str(py, ls_py_format(py, value, spec))->text, -1);
  }
  return ls_py_finish(py, text);
}

LsPyValue ls_py_str_format(LsPyCall *call) {
  return expand(&(Template){.call = call, .at = call->self.str->text}, FALSE);
}
