#include "app/course/reading.h"
#include "render/graph/graph.h"

#include <string.h>

enum {
  MAX_INLINE_DEPTH = 16
};

const char *ls_runs_text(LsArena *arena, LsRuns runs) {
  LsStrings parts = {0};
  LS_EACH (run, runs)
    ls_list_push(arena, &parts, run.is_code ? ls_format(arena, "`%s`", run.text) : run.text);
  return ls_strings_join(arena, parts, "");
}

static void read_inline(LsLessonReader *reader, cmark_node *node, LsRun run, int depth,
                        LsRuns *runs) {
  cmark_node_type type = cmark_node_get_type(node);
  if (type == CMARK_NODE_IMAGE)
    ls_reader_refuse(reader, cmark_node_get_start_line(node),
                     "a lesson shows no images; a `picture` block has the compiler draw one");
  if (depth > MAX_INLINE_DEPTH) {
    ls_reader_refuse(reader, cmark_node_get_start_line(node), "this text is nested too deeply");
    return;
  }
  run.is_code = type == CMARK_NODE_CODE;
  run.is_emphasised |= type == CMARK_NODE_EMPH;
  run.is_strong |= type == CMARK_NODE_STRONG;
  gboolean is_break = type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK;
  run.text = is_break ? " " : ls_strdup(reader->arena, cmark_node_get_literal(node));
  if (run.text)
    ls_list_push(reader->arena, runs, run);
  LS_EACH_CHILD (child, node)
    read_inline(reader, child, run, depth + 1, runs);
}

LsRuns ls_read_runs(LsLessonReader *reader, cmark_node *node) {
  LsRuns runs = {0};
  read_inline(reader, node, (LsRun){0}, 0, &runs);
  return runs;
}

static const char *read_figure_kind(LsLessonReader *reader, const LsLessonField *field) {
  if (!field->value || g_str_equal(field->value, "accesses") || g_str_equal(field->value, "tiles"))
    return NULL;
  if (!ls_graph_kind_find(field->value)) {
    int count;
    const LsGraphKind *kinds = ls_graph_kinds(&count);
    LsStrings names = {0};
    for (int i = 0; i < count; i++)
      ls_list_push(reader->arena, &names, kinds[i].name);
    ls_reader_refuse(reader, field->line, "a picture shows %s, accesses or tiles, not `%s`",
                     ls_strings_join(reader->arena, names, ", "), field->value);
  }
  return field->value;
}

static LsLessonSubject read_subject(LsLessonReader *reader, const LsLessonField *field) {
  static const char *const names[] = {[LS_SUBJECT_YOURS] = "yours",
                                      [LS_SUBJECT_START] = "start",
                                      [LS_SUBJECT_SOLUTION] = "solution"};
  for (gsize i = 0; field->value && i < G_N_ELEMENTS(names); i++)
    if (g_str_equal(field->value, names[i]))
      return i;
  if (field->value)
    ls_reader_refuse(reader, field->line, "a picture is of yours, start or solution, not `%s`",
                     field->value);
  return LS_SUBJECT_YOURS;
}

static LsToyCache read_cache(LsLessonReader *reader, const LsLessonField *field) {
  LsStrings words = ls_split_words(reader->arena, field->value);
  gint64 counts[2] = {0};
  gboolean is_valid = words.len == 2;
  for (int i = 0; is_valid && i < words.len; i++)
    is_valid =
        g_ascii_string_to_signed(words.items[i], 10, 1, LS_MAX_CACHE_COUNT, &counts[i], NULL);
  if (field->value && !is_valid)
    ls_reader_refuse(reader, field->line,
                     "a cache is two numbers from 1 to %d: its lines, and the elements in each",
                     LS_MAX_CACHE_COUNT);
  return (LsToyCache){counts[0], counts[1]};
}

static const LsFigure *read_figure(LsLessonReader *reader, cmark_node *node) {
  enum {
    SHOWS,
    OF,
    BUFFERS,
    CACHE,
    CAPTION
  };
  LsLessonField fields[] = {
      [SHOWS] = {"shows", TRUE},     [OF] = {"of"}, [BUFFERS] = {"buffers"}, [CACHE] = {"cache"},
      [CAPTION] = {"caption", TRUE}, {NULL}};
  int line = cmark_node_get_start_line(node);
  ls_read_fields(reader, cmark_node_get_literal(node), line + 1, fields);
  LsFigure figure = {.kind = read_figure_kind(reader, &fields[SHOWS]),
                     .by_tiles = g_strcmp0(fields[SHOWS].value, "tiles") == 0,
                     .subject = read_subject(reader, &fields[OF]),
                     .buffers = ls_split_words(reader->arena, fields[BUFFERS].value),
                     .cache = read_cache(reader, &fields[CACHE]),
                     .caption = fields[CAPTION].value,
                     .line = line};
  return ls_arena_copy(reader->arena, &figure, sizeof figure);
}

static LsPassage read_code(LsLessonReader *reader, cmark_node *node) {
  if (g_str_equal(cmark_node_get_fence_info(node), "picture"))
    return (LsPassage){LS_PASSAGE_FIGURE, .figure = read_figure(reader, node)};
  g_autofree char *lines = g_strchomp(g_strdup(cmark_node_get_literal(node)));
  LsPassage passage = {LS_PASSAGE_CODE};
  ls_list_push(reader->arena, &passage.runs, (LsRun){ls_strdup(reader->arena, lines), TRUE});
  return passage;
}

static void read_list(LsLessonReader *reader, cmark_node *list, LsProse *prose) {
  gboolean is_ordered = cmark_node_get_list_type(list) == CMARK_ORDERED_LIST;
  int number = cmark_node_get_list_start(list);
  LS_EACH_CHILD (item, list) {
    cmark_node *paragraph = cmark_node_first_child(item);
    if (cmark_node_get_type(paragraph) != CMARK_NODE_PARAGRAPH || cmark_node_next(paragraph)) {
      ls_reader_refuse(reader, cmark_node_get_start_line(item),
                       "an item of a list must be one paragraph");
      return;
    }
    ls_list_push(reader->arena, prose,
                 (LsPassage){LS_PASSAGE_ITEM, ls_read_runs(reader, paragraph),
                             is_ordered ? ls_format(reader->arena, "%d.", number++) : "•"});
  }
}

void ls_read_passages(LsLessonReader *reader, cmark_node *node, LsProse *prose) {
  LsArena *arena = reader->arena;
  cmark_node_type type = cmark_node_get_type(node);
  if (type == CMARK_NODE_PARAGRAPH)
    ls_list_push(arena, prose, (LsPassage){LS_PASSAGE_PARAGRAPH, ls_read_runs(reader, node)});
  else if (type == CMARK_NODE_HEADING)
    ls_list_push(arena, prose, (LsPassage){LS_PASSAGE_HEADING, ls_read_runs(reader, node)});
  else if (type == CMARK_NODE_CODE_BLOCK)
    ls_list_push(arena, prose, read_code(reader, node));
  else if (type == CMARK_NODE_LIST)
    read_list(reader, node, prose);
  else if (type != CMARK_NODE_HTML_BLOCK || !g_str_has_prefix(cmark_node_get_literal(node), "<!--"))
    ls_reader_refuse(reader, cmark_node_get_start_line(node),
                     "a lesson has paragraphs, headings, lists, code and pictures, but no %s",
                     cmark_node_get_type_string(node));
}
