#include "ir/compile/flags.h"

#include "ir/core/suggest.h"

#include <string.h>

#define SWITCH .kind = LS_FLAG_KIND_SWITCH, .choices = {"false", "true"}
#define NEEDS(flag) .needs = (flag), .needs_number = 1

static const LsFlagSpec specs[LS_N_FLAGS] = {
    [LS_FLAG_ATT_ALGORITHM] = {"autofuse_att_algorithm",
                               "Settle one axis at a time, or search all axes together",
                               LS_FLAG_KIND_CHOICE, .choices = {"AxesReorder", "HighPerf"}},
    [LS_FLAG_ACCURACY_LEVEL] = {"att_accuracy_level",
                                "Try more tile sizes (1), or solve sooner (0)",
                                LS_FLAG_KIND_INTEGER, .max = 1, .fallback = {1}},
    [LS_FLAG_TRADEOFF] = {"att_enable_multicore_ub_tradeoff",
                          "Hold tiles to the two thresholds, even at a cost", SWITCH},
    [LS_FLAG_UB_THRESHOLD] = {"att_ub_threshold", "The least of the buffer to use, in percent",
                              LS_FLAG_KIND_INTEGER, .max = 100, .fallback = {20},
                              NEEDS(LS_FLAG_TRADEOFF)},
    [LS_FLAG_CORENUM_THRESHOLD] = {"att_corenum_threshold",
                                   "The least of the cores to use, in percent",
                                   LS_FLAG_KIND_INTEGER, .max = 100, .fallback = {40},
                                   NEEDS(LS_FLAG_TRADEOFF)},
    [LS_FLAG_PROFILING] = {"att_profiling", "Report the solver's time and effort", SWITCH},
    [LS_FLAG_DISABLE_LIFTING] = {"disable_lifting", "Keep fusions that gain nothing", SWITCH},
    [LS_FLAG_SKIP_NODES] = {"skip_node_names_cfg", "A file of operators to leave unfused",
                            LS_FLAG_KIND_PATH},
    [LS_FLAG_ENABLE_PGO] = {"autofuse_enable_pgo", "Compile and time candidates on this computer",
                            SWITCH},
    [LS_FLAG_PGO_ALGO] = {"autofuse_pgo_algo", "How the candidates to time are found",
                          LS_FLAG_KIND_CHOICE, .choices = {"core_select", "pruning"},
                          NEEDS(LS_FLAG_ENABLE_PGO)},
    [LS_FLAG_PGO_STEP_MAX] = {"autofuse_pgo_step_max", "The widest step between pruned tile sizes",
                              LS_FLAG_KIND_POWER_OF_TWO, .min = 2, .max = 1024, .fallback = {16},
                              NEEDS(LS_FLAG_PGO_ALGO)},
    [LS_FLAG_PGO_TOPN] = {"autofuse_pgo_topn", "How many candidates to time; 0 for all",
                          LS_FLAG_KIND_INTEGER, .max = G_MAXINT, .fallback = {5},
                          NEEDS(LS_FLAG_ENABLE_PGO)},
    [LS_FLAG_COMPILE_DEBUG] = {"codegen_compile_debug",
                               "Keep the sources, the build and each stage", SWITCH},
    [LS_FLAG_DEBUG_DIR] = {"debug_dir", "Where the stages are kept", LS_FLAG_KIND_PATH,
                           .fallback = {.path = "."}, NEEDS(LS_FLAG_COMPILE_DEBUG)},
};

/* Keys that CANN reads, in one of its two variables, and that our pipeline has no use for. */
static const char *const unmodelled_keys[] = {
    "att_enable_small_shape_strategy",
    "autofuse_disable_pass",
    "autofuse_enable_pass",
    "autofuse_enable_tiling_cache",
    "autofuse_enhance_precision_blacklist",
    "enable_autofuse",
    "force_schedule_result",
    "force_template_op_name",
    "force_tiling_case",
    "max_fusion_size",
    "recomputation_threshold",
    "subgraph_recover",
    NULL,
};

#define BLANKS " \t\r\n"

typedef struct {
  LsSpan span;
  int dashes;
  const char *key;
  const char *value; /* NULL if there is no `=` */
} Item;

typedef struct {
  LsArena *arena;
  const LsSource *source;
  LsFlags flags;
  LsDiags *diags;
  gboolean has_noted_blanks;
} Parser;

const LsFlagSpec *ls_flag_spec(LsFlag flag) {
  return &specs[flag];
}

LsFlags ls_flags_default(void) {
  LsFlags flags = {0};
  for (LsFlag flag = 0; flag < LS_N_FLAGS; flag++)
    flags.values[flag] = specs[flag].fallback;
  return flags;
}

gboolean ls_flags_have_effect(const LsFlags *flags, LsFlag flag) {
  const LsFlagSpec *spec = &specs[flag];
  return !spec->needs_number || (ls_flags_get(flags, spec->needs) == spec->needs_number &&
                                 ls_flags_have_effect(flags, spec->needs));
}

LsSolveOptions ls_flags_solve_options(const LsFlags *flags) {
  return (LsSolveOptions){.algorithm = ls_flags_get(flags, LS_FLAG_ATT_ALGORITHM),
                          .accuracy_level = ls_flags_get(flags, LS_FLAG_ACCURACY_LEVEL),
                          .tradeoff = ls_flags_get(flags, LS_FLAG_TRADEOFF),
                          .buffer_threshold = ls_flags_get(flags, LS_FLAG_UB_THRESHOLD),
                          .core_threshold = ls_flags_get(flags, LS_FLAG_CORENUM_THRESHOLD)};
}

LsTuneOptions ls_flags_tune_options(const LsFlags *flags) {
  return (LsTuneOptions){.algorithm = ls_flags_get(flags, LS_FLAG_PGO_ALGO),
                         .step_max = ls_flags_get(flags, LS_FLAG_PGO_STEP_MAX),
                         .top_n = ls_flags_get(flags, LS_FLAG_PGO_TOPN)};
}

const char *ls_flag_value_text(LsArena *arena, LsFlag flag, LsFlagValue value) {
  if (specs[flag].kind == LS_FLAG_KIND_PATH)
    return value.path ? value.path : "";
  return specs[flag].choices[0] ? specs[flag].choices[value.number]
                                : ls_format(arena, "%d", value.number);
}

static const char *item_text(LsArena *arena, LsFlag flag, LsFlagValue value) {
  const char *text = ls_flag_value_text(arena, flag, value);
  const char *quote = !strpbrk(text, BLANKS ";") ? "" : strchr(text, '"') ? "'" : "\"";
  return ls_format(arena, "--%s=%s%s%s", specs[flag].name, quote, text, quote);
}

const char *ls_flags_to_string(LsArena *arena, const LsFlags *flags) {
  LsStrings items = {0};
  for (LsFlag flag = 0; flag < LS_N_FLAGS; flag++) {
    LsFlagValue value = flags->values[flag], fallback = specs[flag].fallback;
    if (value.number != fallback.number || g_strcmp0(value.path, fallback.path) != 0)
      ls_list_push(arena, &items, item_text(arena, flag, value));
  }
  return ls_strings_join(arena, items, ";");
}

static LsDiag *report(Parser *self, LsSeverity severity, LsDiag *diag) {
  diag->severity = severity;
  ls_list_push(self->arena, self->diags, diag);
  return diag;
}

/* Reads the item that starts at byte @start. A value may stand between quotes. */
static Item read_item(const Parser *self, guint32 start) {
  const char *text = self->source->text, *at = text + start;
  Item item = {.dashes = strspn(at, "-")};
  at += item.dashes;
  gsize length = strcspn(at, BLANKS ";=");
  item.key = ls_strndup(self->arena, at, length);
  at += length;
  if (at[strspn(at, BLANKS)] == '=') {
    gboolean is_spaced = *at != '=';
    at = strchr(at, '=') + 1;
    at += is_spaced ? strspn(at, BLANKS) : 0;
    const char *close = *at == '"' || *at == '\'' ? strchr(at + 1, *at) : NULL;
    length = close ? (gsize)(close - at - 1) : strcspn(at, BLANKS ";");
    item.value = ls_strndup(self->arena, close ? at + 1 : at, length);
    at = close ? close + 1 : at + length;
  }
  item.span = (LsSpan){self->source, start, at - text};
  return item;
}

static gboolean read_value(const LsFlagSpec *spec, const char *text, LsFlagValue *value) {
  if (!text || !*text)
    return FALSE;
  if (spec->kind == LS_FLAG_KIND_PATH) {
    *value = (LsFlagValue){.path = text};
    return TRUE;
  }
  if (spec->choices[0]) {
    *value = (LsFlagValue){g_str_equal(text, spec->choices[1])};
    return g_str_equal(text, spec->choices[value->number]);
  }
  gint64 number;
  if (!g_ascii_string_to_signed(text, 10, spec->min, spec->max, &number, NULL))
    return FALSE;
  *value = (LsFlagValue){(int)number};
  return spec->kind != LS_FLAG_KIND_POWER_OF_TWO || (number & (number - 1)) == 0;
}

const char *ls_flag_range_text(LsArena *arena, LsFlag flag) {
  const LsFlagSpec *spec = &specs[flag];
  if (spec->kind == LS_FLAG_KIND_PATH)
    return "a path";
  if (spec->choices[0])
    return ls_format(arena, "`%s` or `%s`", spec->choices[0], spec->choices[1]);
  if (spec->max == G_MAXINT)
    return ls_format(arena, "an integer from %d on", spec->min);
  return ls_format(arena, "%s from %d to %d",
                   spec->kind == LS_FLAG_KIND_INTEGER ? "an integer" : "a power of two", spec->min,
                   spec->max);
}

static void report_invalid(Parser *self, LsFlag flag, Item item) {
  LsArena *arena = self->arena;
  const LsFlagSpec *spec = &specs[flag];
  const char *given =
      item.value && *item.value ? ls_format(arena, "not `%s`", item.value) : "and is given nothing";
  LsDiag *diag = report(self, LS_SEVERITY_WARNING,
                        ls_diag_new(arena, "flags/invalid-value", item.span, "`%s` takes %s, %s",
                                    spec->name, ls_flag_range_text(arena, flag), given));
  const char *fallback = ls_flag_value_text(arena, flag, spec->fallback);
  if (*fallback)
    ls_diag_note(arena, diag, "the default, `%s`, is used", fallback);
  for (gsize i = 0; i < G_N_ELEMENTS(spec->choices); i++)
    if (item.value && spec->choices[i] && g_ascii_strcasecmp(item.value, spec->choices[i]) == 0)
      ls_diag_note(arena, diag, "case matters: write `%s`", spec->choices[i]);
}

static void report_unknown(Parser *self, Item item) {
  LsArena *arena = self->arena;
  gboolean is_unmodelled = g_strv_contains(unmodelled_keys, item.key);
  LsDiag *diag = report(
      self, LS_SEVERITY_WARNING,
      ls_diag_new(arena, "flags/unknown", item.span, "`%s` is %s, and is ignored",
                  *item.key ? item.key : ls_span_text(arena, item.span),
                  is_unmodelled ? "a flag of CANN that Loopscope does not model" : "not a flag"));
  LsStrings names = {0};
  for (LsFlag flag = 0; flag < LS_N_FLAGS; flag++)
    ls_list_push(arena, &names, specs[flag].name);
  const char *meant = is_unmodelled ? NULL : ls_suggest(item.key, names);
  if (meant)
    ls_diag_note(arena, diag, "did you mean `%s`?", meant);
}

/* CANN cuts the string at `;` alone, so a blank anywhere between two of them spoils the item. */
static gboolean touches_blank(LsSpan span) {
  const char *text = span.source->text;
  for (guint32 at = span.start > 0 ? span.start - 1 : 0; at <= span.end; at++)
    if (g_ascii_isspace(text[at]))
      return TRUE;
  return FALSE;
}

/* Why CANN would pass over @item, or NULL. Each of its parts reads the string in its own way. */
static const char *cann_objection(Parser *self, LsFlag flag, Item item) {
  gboolean is_fusion = flag == LS_FLAG_DISABLE_LIFTING || flag == LS_FLAG_SKIP_NODES;
  gboolean is_searched_for = flag == LS_FLAG_PGO_ALGO || flag >= LS_FLAG_COMPILE_DEBUG;
  if (flag == LS_FLAG_ENABLE_PGO)
    return "it reads this one from `AUTOFUSE_FLAGS` alone";
  if (is_searched_for)
    return NULL;
  if (is_fusion && item.dashes != 2)
    return "it needs the two dashes";
  if (flag != LS_FLAG_PGO_TOPN && item.dashes != 2 && item.dashes != 0)
    return "it takes two dashes or none";
  if (strchr(item.value, '='))
    return "it drops an item with a second `=`";
  if (strpbrk(ls_span_text(self->arena, item.span), "'\""))
    return "it keeps the quotes as part of the value";
  if (self->has_noted_blanks || !touches_blank(item.span))
    return NULL;
  self->has_noted_blanks = TRUE;
  return "it separates flags by `;` alone, with no spaces";
}

static void take_item(Parser *self, Item item) {
  LsFlag flag = 0;
  while (flag < LS_N_FLAGS && !g_str_equal(specs[flag].name, item.key))
    flag++;
  if (flag == LS_N_FLAGS) {
    report_unknown(self, item);
    return;
  }
  LsFlagValue value;
  gboolean is_valid = read_value(&specs[flag], item.value, &value);
  self->flags.values[flag] = is_valid ? value : specs[flag].fallback;
  self->flags.spans[flag] = item.span;
  const char *objection = is_valid ? cann_objection(self, flag, item) : NULL;
  if (!is_valid)
    report_invalid(self, flag, item);
  else if (objection)
    report(self, LS_SEVERITY_NOTE,
           ls_diag_new(self->arena, "flags/cann-spelling", item.span,
                       "`%s` is taken here, but CANN would ignore it: %s", item.key, objection));
}

static void report_no_effect(Parser *self, LsFlag flag) {
  LsArena *arena = self->arena;
  LsStrings missing = {0};
  for (const LsFlagSpec *spec = &specs[flag]; spec->needs_number; spec = &specs[spec->needs])
    if (ls_flags_get(&self->flags, spec->needs) != spec->needs_number)
      ls_list_insert(arena, &missing, 0,
                     item_text(arena, spec->needs, (LsFlagValue){spec->needs_number}));
  report(self, LS_SEVERITY_WARNING,
         ls_diag_new(arena, "flags/no-effect", self->flags.spans[flag],
                     "`%s` has no effect without `%s`", specs[flag].name,
                     ls_strings_join(arena, missing, ";")));
}

LsFlags ls_flags_parse(LsArena *arena, const char *origin, const char *text, LsDiags *diags) {
  return ls_flags_parse_over(arena, ls_flags_default(), origin, text, diags);
}

LsFlags ls_flags_parse_over(LsArena *arena, LsFlags flags, const char *origin, const char *text,
                            LsDiags *diags) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  Parser self = {arena, ls_source_new(arena, origin, valid, strlen(valid)), flags, diags};
  for (guint32 at = strspn(valid, BLANKS ";"); valid[at]; at += strspn(valid + at, BLANKS ";")) {
    Item item = read_item(&self, at);
    take_item(&self, item);
    at = item.span.end;
  }
  for (LsFlag flag = 0; flag < LS_N_FLAGS; flag++)
    if (self.flags.spans[flag].source && !ls_flags_have_effect(&self.flags, flag))
      report_no_effect(&self, flag);
  return self.flags;
}
