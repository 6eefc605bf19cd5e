#include "ir/timeline/plan-script.h"

#include "ir/core/walk.h"
#include "ir/text/print.h"
#include "ir/timeline/proposal.h"

typedef struct {
  LsArena *arena;
  const LsTimeline *timeline;
  const char *schedule;
  LsStep names; /* only its variables count */
  LsStrings lines;
} Writer;

static const char *schedule_name(LsArena *arena, const LsTimeline *timeline, const LsStep *step) {
  const char *text = timeline->source ? timeline->source->text : "";
  const char *pattern = "(\\w+)\\s*=[\\s\\w.]*Schedule\\(";
  if (step->primitive && step->span.source) {
    text = ls_span_text(arena, step->span);
    pattern = "^([\\w.]+)\\.\\w+\\(";
  }
  g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(regex, text, 0, &match))
    return "sch";
  return ls_arena_adopt(arena, g_match_info_fetch(match, 1), g_free);
}

/* Loop variables of TVMScript are local to their function, so only assignments can be clobbered. */
static gboolean is_taken(const Writer *writer, const char *name) {
  LS_EACH (variable, writer->names.variables)
    if (g_str_equal(variable.name, name))
      return TRUE;
  g_autofree char *assigned =
      g_strdup_printf("^[\\w ,()]*\\b%s\\b[\\w ,()]*=|\\b(def|import|as) %s\\b", name, name);
  return g_str_equal(name, writer->schedule) ||
         (writer->timeline->source &&
          g_regex_match_simple(assigned, writer->timeline->source->text, G_REGEX_MULTILINE, 0));
}

static const char *name_anew(Writer *writer, const LsStmt *stmt) {
  const char *stem = ls_script_identifier(writer->arena, ls_stmt_name(stmt));
  if (stmt->kind == LS_STMT_BLOCK)
    stem = ls_format(writer->arena, "%s_block", stem);
  const char *name = stem;
  for (int number = 2; is_taken(writer, name); number++)
    name = ls_format(writer->arena, "%s%d", stem, number);
  ls_list_push(writer->arena, &writer->names.variables, (LsVariable){name, stmt->id});
  return name;
}

static void write_call(Writer *writer, LsStrings targets, const char *method,
                       const char *arguments) {
  LsArena *arena = writer->arena;
  const char *line = ls_format(arena, "%s.%s(%s)", writer->schedule, method, arguments);
  if (targets.len > 0)
    line = ls_format(arena, "%s = %s", ls_strings_join(arena, targets, ", "), line);
  ls_list_push(arena, &writer->lines, line);
}

static const char *quote(LsArena *arena, const char *text) {
  return ls_print_expr(arena, ls_string(arena, text));
}

static const char *known_name(const Writer *writer, LsId id) {
  return ls_script_variable(&writer->names, id);
}

static const char *spell_handle(Writer *writer, const LsProgram *program, LsId id);

static void fetch_loops(Writer *writer, const LsProgram *program, const LsFunc *func,
                        const LsStmt *loop) {
  LsArena *arena = writer->arena;
  LsStmts blocks = ls_stmt_outer_blocks(arena, loop);
  LsId block = ls_list_last(blocks)->id;
  const char *block_name = spell_handle(writer, program, block);
  LsStmts loops = ls_site_loops(arena, ls_site_find(arena, func, block), NULL);
  LsStrings targets = {0};
  LS_EACH (other, loops)
    ls_list_push(arena, &targets, known_name(writer, other->id) ? "_" : name_anew(writer, other));
  if (targets.len == 1)
    targets.items[0] = ls_format(arena, "(%s,)", targets.items[0]);
  write_call(writer, targets, "get_loops", block_name);
}

static const char *spell_handle(Writer *writer, const LsProgram *program, LsId id) {
  if (known_name(writer, id))
    return known_name(writer, id);
  const LsFunc *func;
  const LsStmt *stmt = ls_program_find(program, id, &func);
  if (stmt->kind == LS_STMT_LOOP)
    fetch_loops(writer, program, func, stmt);
  else
    write_call(writer, LS_LIST_OF(LsStrings, name_anew(writer, stmt)),
               writer->timeline->dialect == LS_DIALECT_TIRX ? "get_sblock" : "get_block",
               quote(writer->arena, stmt->block.name));
  return known_name(writer, id);
}

static const char *spell_args(Writer *writer, const LsProgram *program, LsArgs args);

static const char *spell_arg(Writer *writer, const LsProgram *program, LsArg arg) {
  LsArena *arena = writer->arena;
  if (arg.kind == LS_ARG_LOOP || arg.kind == LS_ARG_BLOCK)
    return spell_handle(writer, program, arg.id);
  if (arg.kind == LS_ARG_INT)
    return ls_format(arena, "%" G_GINT64_FORMAT, arg.integer);
  if (arg.kind == LS_ARG_STRING || arg.kind == LS_ARG_INTRIN)
    return quote(arena, arg.kind == LS_ARG_STRING ? arg.string : arg.intrin->name);
  if (arg.kind == LS_ARG_INDEX_MAP)
    return ls_print_index_map(arena, arg.index_map);
  if (arg.kind != LS_ARG_LIST)
    return "None";
  /* TVM wants a tuple for ("read", 0), and a list for numbers. */
  gboolean is_tuple = arg.list.len > 1 && arg.list.items[0].kind == LS_ARG_STRING;
  return ls_format(arena, is_tuple ? "(%s)" : "[%s]", spell_args(writer, program, arg.list));
}

static const char *spell_args(Writer *writer, const LsProgram *program, LsArgs args) {
  LsStrings texts = {0};
  LS_EACH (arg, args)
    ls_list_push(writer->arena, &texts, spell_arg(writer, program, arg));
  return ls_strings_join(writer->arena, texts, ", ");
}

static gboolean is_used_later(const LsCallPlan *plan, int position, LsId id) {
  for (int i = position + 1; i < plan->calls.len; i++)
    LS_EACH (arg, plan->calls.items[i].args)
      if (arg.kind == LS_ARG_BLOCK && arg.id == id)
        return TRUE;
  return FALSE;
}

static void write_planned(Writer *writer, const LsCallPlan *plan, int position) {
  LsPlannedCall call = plan->calls.items[position];
  const char *arguments = spell_args(writer, call.before, call.args);
  LsArgs results =
      call.result.kind == LS_ARG_LIST ? call.result.list : (LsArgs){&call.result, 1, 0};
  LsStrings targets = {0};
  LS_EACH (result, results)
    if (result.kind == LS_ARG_LOOP ||
        (result.kind == LS_ARG_BLOCK && is_used_later(plan, position, result.id)))
      ls_list_push(writer->arena, &targets,
                   name_anew(writer, ls_program_find(call.after, result.id, NULL)));
  write_call(writer, targets, call.primitive->name, arguments);
}

LsStrings ls_plan_script(const LsCallPlan *plan, const LsTimeline *timeline, int step,
                         LsVariables variables) {
  Writer writer = {.arena = plan->arena,
                   .timeline = timeline,
                   .schedule = schedule_name(plan->arena, timeline, timeline->steps.items[step])};
  LS_EACH (variable, variables)
    if (!g_str_equal(variable.name, "_"))
      ls_list_push(plan->arena, &writer.names.variables, variable);
  for (int i = 0; i < plan->calls.len; i++)
    write_planned(&writer, plan, i);
  return writer.lines;
}
