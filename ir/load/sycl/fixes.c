/* The candidates are: pass the object that one of the two calls already has; declare a new
 * `dnnl::memory` for the pair; wait for the forward; and a new object with a wait. A call inside a
 * helper or a macro gets the object through a new parameter, which is null for its
 * other callers. */
#include "ir/load/sycl/fixes.h"

#include "ir/core/edit.h"
#include "ir/load/sycl/report.h"

#include <string.h>

/* The migrator wraps its lines at this width. A line that is well over it has another style. */
#define LINE_WIDTH 80
#define OTHER_STYLE 88

typedef struct {
  LsArena *arena;
  const LsSyclFile *file;
  LsCppTokens tokens;
  const LsSyclSite *forward, *backward;
  LsSyclSites users; /* the forward, and every backward that needs its workspace */
  int common;        /* the calls that their chains share; the object lives inside the last */
  const char *object, *parameter;
  int first, last; /* the tokens between which the object must be in scope */
  LsEdits edits;
  gboolean failed;
} Fixer;

static void replace(Fixer *self, guint32 start, guint32 end, const char *text) {
  LS_EACH (edit, self->edits)
    if (edit.span.start == start && g_str_equal(edit.text, text))
      return;
  ls_list_push(self->arena, &self->edits, (LsEdit){{self->file->source, start, end}, text});
}

static void insert(Fixer *self, guint32 at, const char *text) {
  replace(self, at, at, text);
}

static const char *new_name(const Fixer *self, const char *wish) {
  const char *name = wish;
  for (int n = 2; ls_cpp_mentions(self->tokens, (LsCppRange){0, self->tokens.len}, name); n++)
    name = ls_format(self->arena, "%s%d", wish, n);
  return name;
}

/* Layout */

static LsSpan line_of(const Fixer *self, guint32 at) {
  const LsSource *source = self->file->source;
  return ls_source_line(source, ls_span_position((LsSpan){source, at, at}).line);
}

/* A line break, and then as much space as stands before @at on its line. */
static const char *break_to(const Fixer *self, guint32 at) {
  const char *text = self->file->source->text;
  g_autoptr(GString) space = g_string_new(strstr(text, "\r\n") ? "\r\n" : "\n");
  for (const char *c = text + line_of(self, at).start; c < text + at; c = g_utf8_next_char(c))
    g_string_append_c(space, *c == '\t' ? '\t' : ' ');
  return ls_strdup(self->arena, space->str);
}

/* Adds @item to the list that closes at the token @close, on a line of its own if it would
 * not fit. */
static void append(Fixer *self, int close, const char *item) {
  const LsCppToken *bracket = &self->tokens.items[close];
  LsSpan line = line_of(self, bracket->span.start);
  gsize width = line.end - line.start;
  gboolean is_empty = bracket->match == close - 1;
  gboolean wraps = width < OTHER_STYLE && width + strlen(", ") + strlen(item) > LINE_WIDTH;
  const char *space = wraps ? break_to(self, self->tokens.items[bracket->match].span.end) : " ";
  insert(self, bracket->span.start, is_empty ? item : ls_format(self->arena, ",%s%s", space, item));
}

/* The statement that holds the token @first, in the innermost block that holds @last as well. */
static LsCppRange statement_around(const Fixer *self, int first, int last) {
  LsCppTokens tokens = self->tokens;
  int block = first - 1;
  while (block >= 0 && block != self->forward->root->body &&
         !(ls_cpp_is(tokens, block, "{") && tokens.items[block].match > last &&
           !tokens.items[block].from))
    block--;
  LsCppRange statement = {block + 1, block + 1};
  while (statement.end <= first)
    statement =
        (LsCppRange){statement.end, ls_cpp_statement_end(tokens, statement.end, tokens.len)};
  return statement;
}

/* Passing the object */

static void add_macro_parameter(Fixer *self, const LsCppToken *close, const char *value) {
  const LsCppMacro *macro = close->from->macro;
  gboolean is_in_own_body = macro->body.len > 0 &&
                            close->span.start >= macro->body.items[0].span.start &&
                            close->span.end <= ls_list_last(macro->body).span.end;
  self->failed |= !is_in_own_body || !macro->takes_arguments;
  const char *comma = macro->params.len > 0 ? ", " : "";
  insert(self, macro->params_end.start, ls_format(self->arena, "%s%s", comma, self->parameter));
  insert(self, close->span.start, ls_format(self->arena, ", %s", self->parameter));
  LS_EACH (end, macro->use_ends)
    insert(self, end.start,
           ls_format(self->arena, "%s%s", comma,
                     end.end == close->from->span.end ? value : "nullptr"));
}

static void set_argument(Fixer *self, const LsSyclCall *call, int position, const char *value) {
  const LsCppToken *close = &self->tokens.items[call->close];
  if (position < call->args.len) {
    const LsCppToken *first = &self->tokens.items[call->args.items[position].start];
    const LsCppToken *last = &self->tokens.items[call->args.items[position].end - 1];
    self->failed |= first->from != last->from || first > last;
    replace(self, first->span.start, last->span.end, value);
  } else if (position > call->args.len) {
    self->failed = TRUE;
  } else if (close->from) {
    add_macro_parameter(self, close, value);
  } else {
    append(self, call->close, value);
  }
}

static void capture(Fixer *self, const LsCppFunction *lambda, const char *value) {
  int open = lambda->captures;
  self->failed |= open < 0;
  if (open < 0)
    return;
  self->first = MIN(self->first, open);
  gboolean captures_all = ls_cpp_in(self->tokens, open + 2, "] ,") &&
                          ls_cpp_in(self->tokens, open + 1, *value == '&' ? "&" : "& =");
  if (!captures_all)
    append(self, self->tokens.items[open].match, value);
}

/* Makes argument @position of the call at @level of @site's chain point to the object. */
static void pass(Fixer *self, const LsSyclSite *site, int level, int position) {
  const LsSyclCall *call = &site->chain.items[level];
  int caller = level - 1;
  while (caller >= self->common && site->chain.items[caller].close < 0)
    caller--;
  const char *value = caller < self->common ? self->object : self->parameter;
  for (int i = caller + 1; i < level; i++)
    capture(self, site->chain.items[i].callee, value);
  if (caller < self->common) {
    self->first = MIN(self->first, site->chain.items[self->common].name);
    self->last = MAX(self->last, site->chain.items[self->common].name);
    set_argument(self, call, position, value);
    return;
  }

  const LsCppFunction *helper = site->chain.items[caller].callee;
  const char *given = position < call->args.len
                          ? ls_cpp_text(self->arena, self->tokens, call->args.items[position])
                          : "";
  int n_params;
  int passed_on = ls_cpp_param_position(self->arena, self->tokens, helper, given, &n_params);
  self->failed |= passed_on < 0 && (helper->params < 0 || helper->is_declared_apart);
  if (passed_on < 0 && !self->failed) {
    append(self, self->tokens.items[helper->params].match,
           ls_format(self->arena, "dnnl::memory *%s = nullptr", value));
    set_argument(self, call, position, value);
  }
  pass(self, site, caller, passed_on < 0 ? n_params : passed_on);
}

static void pass_to(Fixer *self, const LsSyclSite *site) {
  pass(self, site, site->chain.len - 1, ls_sycl_workspace_position(site->kind));
}

/* The migrator's comment in front of @site asks for the very change that is being made. */
static void drop_warning(Fixer *self, const LsSyclSite *site) {
  int name = ls_list_last(site->chain).name, start = statement_around(self, name, name).start;
  if (start == 0 || site->chain.len > self->common + 1)
    return;
  const char *text = self->file->source->text;
  guint32 from = ls_cpp_place(self->tokens, start - 1).end;
  guint32 to = ls_cpp_place(self->tokens, start).start;
  const char *code = from < to ? g_strrstr_len(text + from, to - from, "DPCT1097") : NULL;
  const char *open = code ? g_strrstr_len(text + from, code - text - from, "/*") : NULL;
  const char *close = open ? g_strrstr_len(open, text + to - open, "*/") : NULL;
  if (close && close == strstr(open, "*/") && !g_strstr_len(close, text + to - close, "//") &&
      !g_strstr_len(close, text + to - close, "#"))
    replace(self, open - text, to, "");
}

/* The candidates. Each returns its title, or NULL if it does not apply. */

static const char *share_object(Fixer *self) {
  const LsSyclSite *owner = self->forward->workspace ? self->forward : self->backward;
  const LsSyclSite *other = owner == self->forward ? self->backward : self->forward;
  if (!owner->workspace || other->workspace || owner->chain.len != self->common + 1)
    return NULL;
  LsCppRange given = ls_list_last(owner->chain).args.items[ls_sycl_workspace_position(owner->kind)];
  self->object = ls_cpp_text(self->arena, self->tokens, given);
  pass_to(self, other);
  drop_warning(self, self->backward);
  return ls_format(self->arena, "pass `%s` to the call on line %d too", self->object,
                   ls_sycl_line(self->file, other));
}

static const char *declare_object(Fixer *self) {
  const char *name = new_name(self, "workspace");
  self->object = ls_format(self->arena, "&%s", name);
  LS_EACH (site, self->users) {
    pass_to(self, site);
    if (site != self->forward)
      drop_warning(self, site);
  }
  if (self->failed)
    return NULL;
  guint32 at =
      ls_cpp_place(self->tokens, statement_around(self, self->first, self->last).start).start;
  insert(self, at, ls_format(self->arena, "dnnl::memory %s;%s", name, break_to(self, at)));
  return ls_format(self->arena, "give the calls on lines %d and %d their own `dnnl::memory`",
                   ls_sycl_line(self->file, self->forward),
                   ls_sycl_line(self->file, self->backward));
}

static const char *wait_for_forward(Fixer *self) {
  LsCppTokens tokens = self->tokens;
  const LsSyclCall *call = &ls_list_last(self->forward->chain);
  if (!g_str_has_prefix(tokens.items[call->name].text, "async_"))
    return NULL;
  LsCppRange statement = statement_around(self, call->name, call->name);
  int equals = ls_cpp_find(tokens, (LsCppRange){statement.start, call->name}, "=");
  if (equals < call->name && tokens.items[equals - 1].kind == LS_CPP_NAME &&
      !ls_cpp_in(tokens, statement.start, "if for while do"))
    insert(self, ls_cpp_place(tokens, statement.end - 1).end,
           ls_format(self->arena, "%s%s.wait();",
                     break_to(self, ls_cpp_place(tokens, statement.start).start),
                     tokens.items[equals - 1].text));
  else if (equals == call->name && ls_cpp_is(tokens, call->close + 1, ";") &&
           !ls_cpp_mentions(tokens, (LsCppRange){statement.start, call->name}, "return"))
    insert(self, tokens.items[call->close].span.end, ".wait()");
  else
    return NULL;
  return ls_format(self->arena, "wait for the forward on line %d",
                   ls_sycl_line(self->file, self->forward));
}

static const char *declare_and_wait(Fixer *self) {
  const char *declares = declare_object(self), *waits = wait_for_forward(self);
  return declares && waits ? ls_format(self->arena, "%s, and %s", declares, waits) : NULL;
}

static Fixer fixer_new(LsArena *arena, const LsSyclFile *file, const LsSyclSite *backward) {
  Fixer self = {.arena = arena,
                .file = file,
                .tokens = file->outline.tokens,
                .forward = backward->finding.meant,
                .backward = backward,
                .common = G_MAXINT,
                .first = G_MAXINT};
  self.parameter = new_name(&self, "saved");
  LS_EACH (site, file->sites) {
    if (site != self.forward && site->finding.meant != self.forward)
      continue;
    ls_list_push(arena, &self.users, site);
    self.common = MIN(self.common, ls_sycl_common_calls(site, self.forward));
  }
  return self;
}

static gboolean is_cured(const LsSyclFile *before, const LsSyclFile *after,
                         const LsSyclSite *site) {
  if (!after || after->sites.len != before->sites.len)
    return FALSE;
  for (int i = 0; i < after->sites.len; i++)
    if (ls_sycl_verdict(after->sites.items[i]) > ls_sycl_verdict(before->sites.items[i]))
      return FALSE;
  return ls_sycl_verdict(after->sites.items[site->index]) == LS_SYCL_SAFE;
}

gboolean ls_sycl_find_fix(LsArena *arena, const LsSyclFile *file, const LsSyclSite *site,
                          LsFix *fix, const LsSyclFile **fixed) {
  static const char *(*const candidates[])(Fixer *) = {share_object, wait_for_forward,
                                                       declare_object, declare_and_wait};
  if (!site->finding.meant || site->doubt)
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS(candidates); i++) {
    Fixer self = fixer_new(arena, file, site);
    const char *title = candidates[i](&self);
    if (!title || self.failed)
      continue;
    const char *text = ls_edits_apply(arena, file->source, self.edits);
    *fixed = ls_sycl_read(arena, ls_source_new(arena, file->source->name, text, strlen(text)));
    *fix =
        (LsFix){.title = title, .edits = self.edits, .checked = TRUE, .evidence = "analysed again"};
    if (is_cured(file, *fixed, site))
      return TRUE;
  }
  return FALSE;
}
