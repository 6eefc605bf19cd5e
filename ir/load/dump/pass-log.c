/* One log that holds the module after many passes. Each printed module is a deferred step, titled
 * by the line above it. Only lines at the left margin are looked at. */
#include "ir/load/dump/dump.h"
#include "ir/load/dump/entry.h"
#include "ir/load/log/log.h"
#include "ir/text/read.h"
#include "ir/timeline/deferred.h"

#include <string.h>

enum {
  MAX_TITLE_CHARACTERS = 72
};

typedef struct {
  LsSpan label; /* nowhere if no line stands above it */
  LsSpan text;
  gboolean is_diff; /* TileLang's, which has no whole module */
} Section;
typedef LS_LIST(Section) Sections;

static gboolean starts_with_any(const char *line, const char *const *starts) {
  while (*starts && !g_str_has_prefix(line, *starts))
    starts++;
  return *starts != NULL;
}

static gboolean starts_prelude(const char *line) {
  static const char *const starts[] = {"# from tvm", "# from typing", "#[version", NULL};
  return starts_with_any(line, starts);
}

static gboolean starts_module(const char *line) {
  static const char *const starts[] = {"@I.ir_module", "@tvm.script.", NULL};
  return starts_prelude(line) || starts_with_any(line, starts);
}

static gboolean starts_function(const char *line) {
  static const char *const starts[] = {"@T.prim_func", "@R.function", "primfn(", "def @", NULL};
  return starts_with_any(line, starts) ||
         (*line == '@' && g_str_has_prefix(line + strcspn(line, " \n"), " = primfn("));
}

static gboolean continues_module(const char *line) {
  static const char *const starts[] = {"#", "class ", "def ", "}", "{", NULL};
  return starts_with_any(line, starts) || starts_function(line) ||
         g_str_has_prefix(line + strcspn(line, " \n"), " = TypeVar(");
}

static gboolean is_diff_banner(const char *line) {
  return g_str_has_prefix(line, "Pass ") && g_ascii_isdigit(line[strlen("Pass ")]) &&
         line[strspn(line, "Pas 0123456789")] == '/';
}

static gboolean has_letter(LsSpan line) {
  for (guint32 at = line.start; at < line.end; at++)
    if (g_ascii_isalpha(line.source->text[at]))
      return TRUE;
  return FALSE;
}

/* @is_script tells whether Python statements stand between the modules. */
static Sections find_sections(LsArena *arena, const LsSource *source, gboolean *is_script) {
  static const char *const imports[] = {"import ", "from ", NULL};
  Sections sections = {0};
  LsSpan label = {0};
  gboolean is_open = FALSE, has_body = FALSE;
  for (int number = 1; number <= source->n_lines; number++) {
    const char *line = source->text + source->line_starts[number - 1];
    if (!*line || g_ascii_isspace(*line)) {
      has_body |= *line == ' ' || *line == '\t';
      continue;
    }
    LsSpan span = ls_source_line(source, number);
    gboolean is_diff = is_diff_banner(line);
    if (is_open && !is_diff &&
        (ls_list_last(sections).is_diff ||
         (starts_module(line) ? !has_body : continues_module(line))))
      continue;
    if (is_open)
      ls_list_last(sections).text.end = span.start;
    is_open = is_diff || starts_module(line) || starts_function(line);
    has_body = FALSE;
    if (is_open) {
      ls_list_push(
          arena, &sections,
          (Section){is_diff ? span : label, {source, span.start, source->length}, is_diff});
      label = (LsSpan){0};
    } else if (has_letter(span)) {
      label = span;
      *is_script |=
          starts_with_any(line, imports) || g_str_has_prefix(line + strcspn(line, " \n"), " = ");
    }
  }
  return sections;
}

/* NULL unless @label is the banner of one of TVM's or TileLang's instruments. */
static const char *banner_title(LsArena *arena, GRegex *banner, LsSpan label) {
  const char *line = ls_span_text(arena, label);
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(banner, line, 0, &match))
    return NULL;
  g_autofree char *name = g_strstrip(g_match_info_fetch(match, 1));
  gboolean is_before = strstr(line, "Before Running") || strstr(line, "IR before");
  return ls_format(arena, "%s%s", is_before ? "before " : "", *name ? name : "PrintIR");
}

static GRegex *banner_new(void) {
  return g_regex_new(
      "(?|Running Pass:.*?name(?:: |=\")([^,\"]*+)|Running Pass: *+(.*+)|"
      "Print IR (?:before|after): *+(.*+)|PrintIR\\((.*)\\):|^Pass \\d++/\\S++ (.*+))",
      0, 0, NULL);
}

/* A home-made banner, without its rules. */
static const char *plain_title(LsArena *arena, LsSpan label, int position) {
  const char *line = ls_span_text(arena, label);
  line += strspn(line, "=-*#>~ ");
  gsize length = strlen(line);
  while (length > 0 && strchr("=-*#<~: ", line[length - 1]))
    length--;
  if (length == 0)
    return ls_format(arena, "module %d", position + 1);
  return ls_abridge(arena, ls_strndup(arena, line, length), MAX_TITLE_CHARACTERS);
}

gboolean ls_is_pass_log(const LsSource *source) {
  g_autoptr(LsArena) arena = ls_arena_new();
  gboolean is_script = FALSE;
  Sections sections = find_sections(arena, source, &is_script);
  g_autoptr(GRegex) banner = NULL;
  LS_EACH (section, sections) {
    const char *label = ls_span_text(arena, section.label);
    if (!strstr(label, "Pass") && !strstr(label, "Print"))
      continue;
    banner = banner ? banner : banner_new();
    /* A script may print such a banner itself. */
    if (!g_str_has_suffix(label, "\")") && banner_title(arena, banner, section.label))
      return TRUE;
  }
  return sections.len > 1 && !is_script && !ls_is_log(source);
}

static LsTimeline *read_section(const void *data, const LsTimeline *like,
                                GCancellable *cancellable) {
  const Section *section = data;
  const LsSource *log = section->text.source;
  LsTimeline *reading = ls_timeline_new(log->name);
  const LsSource *source = ls_source_new(reading->arena, log->name, log->text + section->text.start,
                                         section->text.end - section->text.start);
  if (section->is_diff)
    ls_dump_add_text(reading, source);
  else
    ls_dump_read(reading, source, like, cancellable);
  return reading;
}

static void add_section(LsTimeline *timeline, const char *title, Section section) {
  LsArena *arena = timeline->arena;
  LsSpan text = section.text;
  g_autoptr(GBytes) bytes =
      g_bytes_new_static(text.source->text + text.start, text.end - text.start);
  LsOrigin origin = {read_section, ls_arena_copy(arena, &section, sizeof section), .text = text};
  origin.stamp = ls_format(arena, "%u %u %u", text.start, text.end, g_bytes_hash(bytes));
  LsStep step = {.parent = timeline->steps.len - 1, .title = title};
  step.span = section.label.source ? section.label : (LsSpan){text.source, text.start, text.start};
  ls_timeline_defer_step(timeline, step, origin);
}

/* The error that ended the run, if the text after the last module holds one. */
static void add_final_error(LsTimeline *timeline, LsSpan rest) {
  LsDiag *diag = ls_log_quote_error(timeline->arena, rest);
  if (!diag)
    return;
  LsStep step = {.parent = timeline->steps.len - 1,
                 .title = "the failed pass",
                 .span = diag->span,
                 .status = LS_STEP_FAILED};
  ls_timeline_add_diag(timeline, diag, ls_timeline_add_step(timeline, step)->index);
}

void ls_load_pass_log(LsTimeline *timeline, const LsSource *source, const LsLoadOptions *options) {
  LsArena *arena = timeline->arena;
  gboolean is_script = FALSE;
  Sections sections = find_sections(arena, source, &is_script);
  g_autoptr(GRegex) banner = banner_new();
  for (int i = 0; i < sections.len; i++) {
    LsSpan label = sections.items[i].label;
    const char *title = banner_title(arena, banner, label);
    add_section(timeline, title ? title : plain_title(arena, label, i), sections.items[i]);
  }
  add_final_error(timeline, (LsSpan){source, ls_list_last(sections).text.end, source->length});
  timeline->dialect = ls_dialect_of_text(source->text);
  ls_dump_finish(timeline, options);
}
