#include "ir/load/author/completion.h"

#include "ir/core/walk.h"
#include "ir/load/author/forms.h"
#include "ir/text/print.h"
#include "ir/timeline/intrinsics.h"

#define WORD_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

/* What stands before the cursor. The parser is of no use here, since the text is unfinished. */
typedef struct {
  gsize statement; /* where its first line starts */
  gsize word;      /* where the name, or the inside of the string, starts */
  gboolean in_comment;
  char quote;         /* of the string that the cursor is in, or 0 */
  const char *callee; /* the name before the innermost open round bracket, or NULL */
} Place;

static gsize word_start(const char *text, gsize end) {
  while (end > 0 && strchr(WORD_CHARACTERS, text[end - 1]))
    end--;
  return end;
}

/* Just past the string that opens at @at; or beyond @limit if it is still open there. */
static gsize skip_string(const char *text, gsize at, gsize limit) {
  gsize quotes = text[at + 1] == text[at] && text[at + 2] == text[at] ? 3 : 1;
  for (gsize i = at + quotes; i < limit; i += text[i] == '\\' ? 2 : 1) {
    if (strncmp(text + i, text + at, quotes) == 0)
      return i + quotes;
    if (text[i] == '\n' && quotes == 1)
      return i;
  }
  return limit + 1;
}

static Place find_place(LsArena *arena, const char *text, gsize offset) {
  Place place = {.word = word_start(text, offset)};
  LsIntegers open = {0};
  for (gsize at = 0, next; at < offset; at = next) {
    next = at + 1;
    if (text[at] == '#') {
      next = at + strcspn(text + at, "\n");
      place.in_comment = next >= offset;
    } else if (text[at] == '"' || text[at] == '\'') {
      next = skip_string(text, at, offset);
      place.quote = next > offset ? text[at] : '\0';
      place.word = place.quote ? at + 1 : place.word;
    } else if (strchr("([{", text[at])) {
      ls_list_push(arena, &open, (gint64)at);
    } else if (strchr(")]}", text[at]) && open.len > 0) {
      open.len--;
    } else if (text[at] == '\n' && open.len == 0) {
      place.statement = next;
    }
  }
  LS_EACH (bracket, open)
    if (text[bracket] == '(')
      place.callee =
          ls_strndup(arena, text + word_start(text, bracket), bracket - word_start(text, bracket));
  return place;
}

/* The script with `pass` for the unfinished statement. What follows is needed where the cursor is
 * in a function that is called further down, and is left out if it cannot be read. */
static const LsDesk *open_desk(LsArena *arena, const char *text, gsize offset, Place place,
                               const LsLoadOptions *options) {
  int start = (int)(place.statement + strspn(text + place.statement, " \t"));
  start = MIN(start, (int)offset);
  const char *rests[] = {text + offset + strcspn(text + offset, "\n"), ""};
  for (gsize i = 0; i < G_N_ELEMENTS(rests); i++) {
    const char *mended = ls_format(arena, "%.*spass%s", start, text, rests[i]);
    LsTimeline *unread = ls_new(arena, LsTimeline);
    *unread = (LsTimeline){.name = "script",
                           .source = ls_source_new(arena, "script", mended, strlen(mended))};
    LsFocus *focus = ls_new(arena, LsFocus);
    *focus = (LsFocus){.timeline = unread, .options = options ? *options : (LsLoadOptions){0}};
    const LsDesk *desk = ls_desk_after_statement(arena, focus, start);
    if (!desk->refusal)
      return desk;
  }
  return NULL;
}

typedef struct {
  LsArena *arena; /* of the result */
  LsScriptWriter writer;
  LsCompletions found;
} Completer;

static void offer(Completer *completer, LsCompletion item) {
  LsArena *arena = completer->arena;
  ls_list_push(arena, &completer->found.items,
               (LsCompletion){ls_strdup(arena, item.word),
                              ls_strdup(arena, item.text ? item.text : item.word),
                              ls_strdup(arena, item.detail), item.summary});
}

static void offer_method(Completer *completer, const char *name, const char *parameters,
                         const char *summary) {
  const char *text =
      ls_format(completer->writer.arena, g_str_equal(parameters, "()") ? "%s()" : "%s(", name);
  offer(completer, (LsCompletion){name, text, parameters, summary});
}

static void offer_primitives(Completer *completer) {
  int count;
  const LsPrimitive *const *primitives = ls_primitives(&count);
  for (int i = 0; i < count; i++) {
    const char *name = primitives[i]->name;
    const char *parameters =
        ls_primitive_signature(completer->writer.arena, primitives[i]) + strlen(name);
    if (g_str_equal(name, "get_block") && completer->writer.desk->dialect == LS_DIALECT_TIRX)
      name = "get_sblock";
    offer_method(completer, name, parameters, primitives[i]->summary);
  }
}

static void offer_stage_methods(Completer *completer, gboolean of_schedule) {
  LsForms forms = ls_stage_forms();
  for (int i = 0; i < forms.len; i++) {
    const LsForm *form = &forms.items[i];
    if (form->of_schedule == of_schedule)
      offer_method(completer, form->name,
                   ls_format(completer->writer.arena, "(%s)", form->parameters), form->summary);
  }
}

/* @dot is where the receiver ends. */
static void offer_methods(Completer *completer, const char *text, gsize dot) {
  const LsDesk *desk = completer->writer.desk;
  gboolean is_item = dot > 0 && text[dot - 1] == ']';
  const char *opening = is_item ? g_strrstr_len(text, (gssize)dot, "[") : text + dot;
  gsize end = opening ? (gsize)(opening - text) : 0, start = word_start(text, end);
  const char *receiver = ls_strndup(completer->writer.arena, text + start, end - start);
  LS_EACH (name, desk->stop->names) {
    if (name.step < 0 || !g_str_equal(name.name, receiver))
      continue;
    if (desk->timeline->steps.items[name.step]->stages)
      offer_stage_methods(completer, !is_item);
    else if (!is_item)
      offer_primitives(completer);
  }
  for (int i = 0; desk->plan && !is_item && i < desk->plan->placements.len; i++)
    if (g_strcmp0(ls_script_variable(&completer->writer.names,
                                     desk->plan->placements.items[i]->stage->id),
                  receiver) == 0)
      offer_stage_methods(completer, FALSE);
}

/* Under the script's name for it; or if it has none, under its own, with the query that gets it. */
static void offer_node(Completer *completer, LsId id, const char *name, const char *detail) {
  const char *variable = ls_script_variable(&completer->writer.names, id);
  const char *text = ls_writer_spell(&completer->writer, id);
  if (text)
    offer(completer, (LsCompletion){variable ? variable : name, text, detail});
}

static LsStmts collect_nodes(const Completer *completer, LsStmtKind kind) {
  LsArena *arena = completer->writer.arena;
  const LsProgram *program = completer->writer.desk->program;
  LsStmts nodes = {0};
  for (int i = 0; program && i < program->module->funcs.len; i++)
    ls_list_extend(arena, &nodes,
                   ls_stmt_collect(arena, program->module->funcs.items[i]->root->body, kind));
  return nodes;
}

static void offer_loops_and_blocks(Completer *completer) {
  LsArena *arena = completer->writer.arena;
  LsStmts loops = collect_nodes(completer, LS_STMT_LOOP),
          blocks = collect_nodes(completer, LS_STMT_BLOCK);
  LS_EACH (loop, loops) {
    LsStmts inside = ls_stmt_outer_blocks(arena, loop);
    if (inside.len > 0)
      offer_node(completer, loop->id, ls_stmt_name(loop),
                 ls_format(arena, "loop of %s, around %s",
                           ls_print_expr(arena, loop->loop.range.extent),
                           ls_list_last(inside)->block.name));
  }
  LS_EACH (block, blocks)
    offer_node(completer, block->id, block->block.name,
               ls_format(arena, "block %s", block->block.name));
}

static void offer_axes_and_tensors(Completer *completer) {
  LsArena *arena = completer->writer.arena;
  LS_EACH (placement, completer->writer.desk->plan->placements) {
    const LsTeOp *origin = placement->stage->origin;
    offer_node(completer, origin->outputs.items[0]->id, origin->name, "tensor");
    LS_EACH (leaf, placement->stage->leaves)
      offer_node(completer, leaf->id, leaf->var->name,
                 ls_format(arena, "loop of %s", origin->name));
  }
}

static void offer_strings(Completer *completer, LsStrings strings, const char *detail) {
  LS_EACH (text, strings)
    offer(completer, (LsCompletion){.word = text, .detail = detail});
}

static void offer_for_string(Completer *completer, const char *callee) {
  const LsDesk *desk = completer->writer.desk;
  const LsPrimitive *primitive = ls_primitive_find(callee);
  if (g_str_equal(callee, "bind") || g_str_equal(callee, "thread_axis")) {
    offer_strings(completer, ls_thread_names(), "thread");
  } else if (g_str_equal(callee, "tensorize")) {
    offer_strings(completer, ls_timeline_intrinsic_names(completer->writer.arena, desk->timeline),
                  "intrinsic");
  } else if (primitive) {
    if (strstr(ls_primitive_signature(completer->writer.arena, primitive), "storage_scope"))
      offer_strings(completer, ls_scope_names(), "scope");
    LsStmts blocks = collect_nodes(completer, LS_STMT_BLOCK);
    LS_EACH (block, blocks)
      offer(completer, (LsCompletion){.word = block->block.name, .detail = "block"});
  }
}

LsCompletions ls_complete(LsArena *arena, const char *text, gsize offset,
                          const LsLoadOptions *options) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  Place place = find_place(scratch, text, offset);
  gboolean is_member = !place.quote && place.word > 0 && text[place.word - 1] == '.';
  gboolean is_subscript = place.word > 0 && text[place.word - 1] == '[';
  gboolean starts_no_name =
      !place.quote && ((place.word < offset && g_ascii_isdigit(text[place.word])) ||
                       (place.word > 0 && strchr("\"')]", text[place.word - 1])));
  gboolean is_worthwhile =
      !place.in_comment && !starts_no_name && (is_member || is_subscript || place.callee);
  const LsDesk *desk = is_worthwhile ? open_desk(scratch, text, offset, place, options) : NULL;
  if (!desk || !desk->schedule)
    return (LsCompletions){place.word};
  Completer completer = {arena, ls_writer_new(scratch, desk), {place.word}};
  if (is_member)
    offer_methods(&completer, text, place.word - 1);
  else if (place.quote)
    offer_for_string(&completer, place.callee ? place.callee : "");
  else if (desk->plan)
    offer_axes_and_tensors(&completer);
  else
    offer_loops_and_blocks(&completer);
  return completer.found;
}
