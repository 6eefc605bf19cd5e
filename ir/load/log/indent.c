/* Lost indentation is guessed from the names: a suite holds at least one statement, and reaches as
 * far as the variables that it declares are used. */
#include "ir/core/list.h"
#include "ir/load/log/tidy.h"

#include <string.h>

enum {
  MAX_LINES = 4000,
  MAX_NAMES = 64, /* that one suite declares */
  MAX_DEPTH = 100,
};

typedef struct {
  const char *code; /* without strings and comments; with the lines that continue it */
  LsStrings binds;
  int end;   /* the last statement of its suite; itself if it has none */
  int reach; /* the same, or that of its `else` */
} Statement;
typedef LS_LIST(Statement) Statements;

static gboolean starts_with_word(const char *code, const char *word) {
  return g_str_has_prefix(code, word) && !ls_is_name_character(code[strlen(word)]);
}

static gboolean is_header(const Statement *statement) {
  return g_str_has_suffix(statement->code, ":");
}

/* Also adds the brackets that @line opens to @depth. */
static const char *code_of(LsArena *arena, const char *line, int *depth) {
  g_autoptr(GString) code = g_string_new(NULL);
  for (const char *at = line; *at && *at != '#'; at++) {
    const char *closing = *at == '"' || *at == '\'' ? strchr(at + 1, *at) : NULL;
    at = closing ? closing : at;
    *depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
    g_string_append_c(code, *at);
  }
  *depth = MAX(*depth, 0);
  return ls_strdup(arena, g_strstrip(code->str));
}

static LsStrings names_bound_by(LsArena *arena, const char *code) {
  const char *start = code, *end = strstr(code, " = ");
  if (starts_with_word(code, "for")) {
    start = code + strlen("for");
    end = strstr(code, " in ");
  } else if (starts_with_word(code, "with") || starts_with_word(code, "def")) {
    start = strstr(code, *code == 'w' ? " as " : "(");
    end = strrchr(code, ':');
  } else if (end && code + strcspn(code, "[(") < end && !memchr(code, ':', strcspn(code, "[("))) {
    end = NULL; /* a store */
  }
  LsStrings names = {0};
  for (const char *at = start; at && end && at < end && names.len < MAX_NAMES; at++) {
    const char *name = at;
    while (ls_is_name_character(*at))
      at++;
    gboolean is_member = *at == '.' || (name > code && name[-1] == '.');
    if (at > name && !g_ascii_isdigit(*name) && !is_member && !starts_with_word(name, "as"))
      ls_list_push(arena, &names, ls_strndup(arena, name, at - name));
  }
  return names;
}

static gboolean uses(const char *code, const char *name) {
  for (const char *at = code; (at = strstr(at, name)); at++)
    if (starts_with_word(at, name) &&
        (at == code || (!ls_is_name_character(at[-1]) && at[-1] != '.')))
      return TRUE;
  return FALSE;
}

static gboolean is_tvmscript(const char *code) {
  return uses(code, "T") || uses(code, "R") || uses(code, "ty") ||
         (uses(code, "tir") && !strstr(code, "tir.Schedule"));
}

static gboolean starts_function(const Statement *statement) {
  return *statement->code == '@' || starts_with_word(statement->code, "def") ||
         starts_with_word(statement->code, "class");
}

/* Before the name is bound anew. */
static int last_use(Statements all, int from, const char *name) {
  int last = from;
  for (int i = from + 1; i < all.len && !starts_function(&all.items[i]); i++) {
    if (ls_strings_contain(all.items[i].binds, name))
      return last;
    last = uses(all.items[i].code, name) ? i : last;
  }
  return last;
}

/* A line of TVMScript that only describes its scope, so that another statement must follow. */
static gboolean is_declaration(const Statement *statement) {
  static const char *const calls[] = {".reads(",      ".writes(",       ".where(", ".func_attr(",
                                      ".block_attr(", ".sblock_attr(",  ".init(",  ".bind(",
                                      ".attr(",       ".launch_thread("};
  const char *call = strchr(statement->code, '.');
  if (!call || !is_tvmscript(statement->code))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS(calls); i++)
    if (g_str_has_prefix(call, calls[i]))
      return !is_header(statement) || strstr(call, ".init(");
  return !is_header(statement) && statement->binds.len > 0;
}

static int end_of_definition(Statements all, int header) {
  gboolean is_class = starts_with_word(all.items[header].code, "class");
  gboolean is_script =
      is_tvmscript(all.items[header].code) || (header > 0 && *all.items[header - 1].code == '@');
  int end = header;
  for (int i = header + 1; i < all.len; i = all.items[i].reach + 1) {
    const Statement *next = &all.items[i];
    if (is_class ? starts_with_word(next->code, "class") || strstr(next->code, "ir_module") ||
                       !(starts_function(next) || uses(next->code, "I"))
                 : starts_function(next))
      break;
    if (starts_with_word(next->code, "return"))
      return i;
    if (is_class || (is_script && is_tvmscript(next->code)))
      end = next->reach;
  }
  return end;
}

/* An init holds stores of constants, and a dataflow block ends by naming its outputs. */
static int end_by_content(Statements all, int header) {
  int end = header + 1;
  if (strstr(all.items[header].code, ".init(")) {
    while (end + 1 < all.len && strstr(all.items[end + 1].code, "] = ") &&
           !strchr(strstr(all.items[end + 1].code, "] = "), '['))
      end++;
  } else if (strstr(all.items[header].code, "R.dataflow(")) {
    while (end + 1 < all.len && !g_str_has_prefix(all.items[end].code, "R.output("))
      end++;
  }
  return end;
}

/* The suites after @header have been measured. */
static int end_of_suite(Statements all, int header) {
  int end = end_by_content(all, header);
  while (end + 1 < all.len && is_declaration(&all.items[end]))
    end = all.items[end].reach + 1;
  if (starts_function(&all.items[header])) {
    int own = end_of_definition(all, header);
    end = MAX(end, own);
  }
  end = MIN(end, all.len - 1);
  for (int i = header; i <= end; i = i == header ? i + 1 : all.items[i].reach + 1) {
    const Statement *statement = &all.items[i];
    end = MAX(end, statement->reach);
    if (i > header && (is_header(statement) || !is_declaration(statement)))
      continue;
    LS_EACH (name, statement->binds) {
      int last = last_use(all, i, name);
      end = MAX(end, last);
    }
  }
  return end;
}

static void measure_suites(LsArena *arena, Statements all) {
  LsIntegers branches = {0}; /* each `else` that has not met its `if` */
  for (int i = all.len - 1; i >= 0; i--) {
    Statement *statement = &all.items[i];
    statement->end = statement->reach = i;
    if (!is_header(statement))
      continue;
    statement->end = statement->reach = end_of_suite(all, i);
    gboolean is_elif = starts_with_word(statement->code, "elif");
    if (branches.len > 0 && (is_elif || starts_with_word(statement->code, "if"))) {
      int branch = (int)branches.items[--branches.len];
      statement->end = branch - 1;
      statement->reach = all.items[branch].reach;
    }
    if (is_elif || starts_with_word(statement->code, "else"))
      ls_list_push(arena, &branches, i);
  }
}

const char *ls_reindent(LsArena *arena, const char *text) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  g_auto(GStrv) lines = g_strsplit(text, "\n", MAX_LINES + 1);
  int n_lines = (int)g_strv_length(lines), depth = 0;
  int *starts = ls_new_array(scratch, int, n_lines); /* the statement that a line starts, or -1 */
  Statements all = {0};
  for (int i = 0; i < n_lines; i++) {
    gboolean continues = depth > 0;
    const char *code = code_of(scratch, lines[i], &depth);
    starts[i] = *code && !continues ? all.len : -1;
    if (i == MAX_LINES || (starts[i] >= 0 && g_ascii_isspace(*lines[i])))
      return NULL;
    if (continues)
      ls_list_last(all).code = ls_format(scratch, "%s %s", ls_list_last(all).code, code);
    else if (*code)
      ls_list_push(scratch, &all, (Statement){code});
  }
  for (int i = 0; i < all.len; i++)
    all.items[i].binds = names_bound_by(scratch, all.items[i].code);
  measure_suites(scratch, all);

  g_autoptr(GString) indented = g_string_new(NULL);
  LsIntegers open = {0};
  for (int i = 0; i < n_lines; i++) {
    while (open.len > 0 && ls_list_last(open) < starts[i])
      open.len--;
    g_string_append_printf(indented, "%*s%s%s", *lines[i] ? MIN(open.len, MAX_DEPTH) * 4 : 0, "",
                           lines[i], i + 1 < n_lines ? "\n" : "");
    if (starts[i] >= 0 && is_header(&all.items[starts[i]]))
      ls_list_push(scratch, &open, all.items[starts[i]].end);
  }
  return ls_strdup(arena, indented->str);
}
