/* Statements. A branch on an unknown condition is a choice, and each way is a path of its own.
 * A loop of unknown length runs twice, which shows what one iteration leaves to the next. */
#include "ir/load/sycl/reader.h"

#define UNKNOWN_ITERATIONS 2
#define MAX_ITERATIONS 16

/* Declarations */

static LsAddress default_value(LsSyclReader *reader, LsCppRange type, int name) {
  LsSyclCall call = {.name = name, .close = -1};
  if (ls_cpp_find(reader->tokens, type, "* &") < type.end)
    return ls_sycl_unknown(reader);
  return ls_sycl_construct(reader, call, type, (LsOperands){0});
}

static void bind_declared(LsSyclReader *reader, LsCppRange type, int name, LsOperand initial) {
  LsCppTokens tokens = reader->tokens;
  if (ls_cpp_mentions(tokens, type, LS_SYCL_LIBRARIES))
    ls_sycl_library_object(reader, initial.value);
  ls_sycl_bind(reader, tokens.items[name].text, initial, ls_cpp_in(tokens, name - 1, "& &&"));
}

static LsOperand initial_value(LsSyclReader *reader, LsCppRange type, int name, int end) {
  LsCppTokens tokens = reader->tokens;
  int equals = ls_cpp_find(tokens, (LsCppRange){name, end}, "="), next = name + 1;
  if (equals < end)
    return ls_sycl_evaluate(reader, (LsCppRange){equals + 1, end});
  if (next == end)
    return (LsOperand){.value = default_value(reader, type, name)};
  if (ls_cpp_is(tokens, next, "["))
    return (LsOperand){.value = ls_sycl_fresh(reader)};
  if (ls_cpp_is(tokens, next, "{") && ls_cpp_mentions(tokens, type, "vector array"))
    return ls_sycl_evaluate(reader, (LsCppRange){next, end});
  LsSyclCall call;
  LsOperands args = ls_sycl_arguments(reader, name, next, &call);
  if (args.len == 1 &&
      ls_cpp_find(tokens, type, "* & auto bool int float double size_t") < type.end)
    return args.items[0];
  return (LsOperand){.value = ls_sycl_construct(reader, call, type, args)};
}

/* A declaration or an expression, without its semicolon. */
static void run_simple(LsSyclReader *reader, LsCppRange range) {
  LsCppTokens tokens = reader->tokens;
  int name =
      ls_cpp_at(tokens, range.start)->kind == LS_CPP_NAME || ls_cpp_is(tokens, range.start, "::")
          ? ls_cpp_declared_name(tokens, range)
          : -1;
  if (name < 0 || ls_cpp_in(tokens, range.start, "delete new")) {
    ls_sycl_evaluate(reader, range);
    return;
  }
  LsCppRange type = {range.start, name};
  LsCppRanges declarators = ls_cpp_split(reader->path.arena, tokens, (LsCppRange){name, range.end});
  LS_EACH (declarator, declarators) {
    name = declarator.start;
    while (name + 1 < declarator.end && ls_cpp_in(tokens, name, "* &"))
      name++;
    if (name < declarator.end)
      bind_declared(reader, type, name, initial_value(reader, type, name, declarator.end));
  }
}

void ls_sycl_declare_parameter(LsSyclReader *reader, LsCppRange param, const LsOperand *given) {
  LsCppTokens tokens = reader->tokens;
  int name = ls_cpp_declared_name(tokens, param);
  if (name < 0)
    return;
  LsCppRange type = {param.start, name};
  LsOperand initial = {.value = ls_cpp_mentions(tokens, type, "__restrict __restrict__")
                                    ? ls_sycl_fresh(reader)
                                    : ls_sycl_unknown(reader)};
  if (given)
    initial = *given;
  else if (reader->path.chain.len > 0 && ls_cpp_is(tokens, name + 1, "="))
    initial = ls_sycl_evaluate(reader, (LsCppRange){name + 2, param.end});
  else if (reader->path.chain.len == 0)
    ls_sycl_thing(reader, initial.value)->origin.birth = 0;
  bind_declared(reader, type, name, initial);
}

/* Branches and loops */

static LsFlow run_scoped(LsSyclReader *reader, LsCppRange statements) {
  const LsScope *outer = reader->path.scope;
  LsFlow flow = ls_sycl_run(reader, statements);
  reader->path.scope = outer;
  return flow;
}

/* The position of the choice that @condition is about to cause; -1 if it is decided already. */
static int next_choice(LsSyclReader *reader, LsAddress condition) {
  gboolean is_decided =
      ls_sycl_is_number(condition) ||
      g_hash_table_contains(reader->path.conditions, ls_sycl_key(reader, condition));
  return is_decided ? -1 : reader->path.n_choices;
}

/* If nothing has happened since @choice was made, the other way is not worth a path. */
static void note_if_moot(LsSyclReader *reader, LsAddress condition, int choice, int effects) {
  if (choice >= 0 && reader->path.n_effects == effects) {
    reader->choices.items[choice].is_moot = TRUE;
    g_hash_table_remove(reader->path.conditions, ls_sycl_key(reader, condition));
  }
}

static LsAddress branch_condition(LsSyclReader *reader, LsCppRange head) {
  int semicolon = ls_cpp_find(reader->tokens, head, ";");
  if (semicolon < head.end) {
    run_simple(reader, (LsCppRange){head.start, semicolon});
    head.start = semicolon + 1;
  }
  LsAddress condition = ls_sycl_evaluate(reader, head).value;
  LS_EACH (counter, reader->path.counters)
    if (ls_cpp_mentions(reader->tokens, head, counter))
      return ls_sycl_unknown(reader);
  return condition;
}

static LsFlow run_if(LsSyclReader *reader, LsCppRange range) {
  LsCppTokens tokens = reader->tokens;
  int open = range.start + 1 + ls_cpp_is(tokens, range.start + 1, "constexpr");
  LsCppRange then = {MIN(ls_cpp_next(tokens, open), range.end), 0};
  then.end = ls_cpp_statement_end(tokens, then.start, range.end);
  LsAddress condition = branch_condition(reader, ls_cpp_inside(tokens, open));
  int choice = next_choice(reader, condition), effects = reader->path.n_effects;
  if (!ls_sycl_choose(reader, condition))
    return run_scoped(reader, (LsCppRange){then.end + 1, range.end});
  LsFlow flow = run_scoped(reader, then);
  if (then.end == range.end)
    note_if_moot(reader, condition, choice, effects);
  return flow;
}

typedef struct {
  LsCppRange condition, step, body;
  gboolean tests_first;
  /* For a loop over a list. */
  LsCppRange item;
  LsAddress list;
} Loop;

static LsAddress loop_condition(LsSyclReader *reader, const Loop *loop, int iteration) {
  if (loop->list.origin) {
    LsAddress size = ls_sycl_member(reader, loop->list, "size").value;
    return ls_sycl_is_number(size) ? (LsAddress){.offset = iteration < size.offset} : size;
  }
  if (loop->condition.start >= loop->condition.end || (iteration == 0 && !loop->tests_first))
    return (LsAddress){.offset = 1};
  return ls_sycl_evaluate(reader, loop->condition).value;
}

static LsFlow run_iteration(LsSyclReader *reader, const Loop *loop, int iteration,
                            gboolean stands_for_the_rest) {
  LsStrings counters = reader->path.counters;
  for (int at = loop->step.start; stands_for_the_rest && at < loop->step.end; at++)
    if (reader->tokens.items[at].kind == LS_CPP_NAME)
      ls_list_push(reader->path.arena, &reader->path.counters, reader->tokens.items[at].text);
  if (loop->list.origin) {
    LsOperand item =
        ls_sycl_load(reader, ls_sycl_add(reader, loop->list, (LsAddress){.offset = iteration}));
    ls_sycl_declare_parameter(reader, loop->item, &item);
  }
  LsFlow flow = run_scoped(reader, loop->body);
  reader->path.counters = counters;
  return flow;
}

static LsFlow run_loop(LsSyclReader *reader, const Loop *loop) {
  int limit = MAX_ITERATIONS;
  for (int iteration = 0; iteration < limit; iteration++) {
    LsAddress condition = loop_condition(reader, loop, iteration);
    int choice = next_choice(reader, condition), effects = reader->path.n_effects;
    if (!ls_sycl_is_number(condition))
      limit = MIN(limit, iteration == 0 ? UNKNOWN_ITERATIONS : iteration + 1);
    if ((iteration == 0 || ls_sycl_is_number(condition)) && !ls_sycl_choose(reader, condition)) {
      reader->path.skips_a_loop |= !ls_sycl_is_number(condition);
      break;
    }
    LsFlow flow = run_iteration(reader, loop, iteration, iteration == limit - 1);
    if (flow == LS_FLOW_BREAK || flow == LS_FLOW_RETURN)
      return flow == LS_FLOW_BREAK ? LS_FLOW_ON : flow;
    if (iteration == 0)
      note_if_moot(reader, condition, choice, effects);
    ls_sycl_evaluate(reader, loop->step);
  }
  return LS_FLOW_ON;
}

static LsFlow run_for(LsSyclReader *reader, LsCppRange range) {
  LsCppTokens tokens = reader->tokens;
  LsCppRange head = ls_cpp_inside(tokens, range.start + 1);
  Loop loop = {.body = {head.end + 1, range.end}, .tests_first = TRUE};
  int first = ls_cpp_find(tokens, head, ";");
  if (ls_cpp_is(tokens, range.start, "while")) {
    loop.condition = head;
  } else if (first == head.end) {
    loop.item = (LsCppRange){head.start, ls_cpp_find(tokens, head, ":")};
    loop.list = ls_sycl_evaluate(reader, (LsCppRange){loop.item.end + 1, head.end}).value;
  } else {
    run_simple(reader, (LsCppRange){head.start, first});
    loop.condition =
        (LsCppRange){first + 1, ls_cpp_find(tokens, (LsCppRange){first + 1, head.end}, ";")};
    loop.step = (LsCppRange){loop.condition.end + 1, head.end};
  }
  return run_loop(reader, &loop);
}

static LsFlow run_do(LsSyclReader *reader, LsCppRange range) {
  int body_end = ls_cpp_statement_end(reader->tokens, range.start + 1, range.end);
  Loop loop = {.body = {range.start + 1, body_end}};
  if (body_end + 1 < range.end)
    loop.condition = ls_cpp_inside(reader->tokens, body_end + 1);
  return run_loop(reader, &loop);
}

/* The cases are all read, one after another. That is only right if they do nothing that matters. */
static LsFlow run_switch(LsSyclReader *reader, LsCppRange range) {
  LsCppTokens tokens = reader->tokens;
  int effects = reader->path.n_effects;
  LsCppRange cases = ls_cpp_inside(tokens, MIN(ls_cpp_next(tokens, range.start + 1), range.end));
  for (int at = cases.start, end; at < MIN(cases.end, range.end); at = end) {
    end = ls_cpp_in(tokens, at, "case default")
              ? ls_cpp_find(tokens, (LsCppRange){at, cases.end}, ":") + 1
              : ls_cpp_statement_end(tokens, at, cases.end);
    if (!ls_cpp_in(tokens, at, "case default break"))
      ls_sycl_run(reader, (LsCppRange){at, end});
  }
  if (reader->path.n_effects > effects)
    ls_sycl_doubt(reader, range.start, "the `switch`");
  return LS_FLOW_ON;
}

static LsFlow run_jump(LsSyclReader *reader, LsCppRange range) {
  LsCppTokens tokens = reader->tokens;
  reader->path.n_effects++;
  if (ls_cpp_in(tokens, range.start, "break continue"))
    return ls_cpp_is(tokens, range.start, "break") ? LS_FLOW_BREAK : LS_FLOW_CONTINUE;
  if (ls_cpp_is(tokens, range.start, "goto")) {
    ls_sycl_doubt(reader, range.start, "the `goto`");
    return LS_FLOW_ON;
  }
  LsCppRange value = {range.start + 1, ls_cpp_find(tokens, range, ";")};
  reader->path.returned = ls_sycl_evaluate(reader, value).value;
  return LS_FLOW_RETURN;
}

static LsFlow run_control(LsSyclReader *reader, LsCppRange range) {
  LsCppTokens tokens = reader->tokens;
  int at = range.start;
  if (ls_cpp_is(tokens, at, "if"))
    return run_if(reader, range);
  if (ls_cpp_in(tokens, at, "for while"))
    return run_for(reader, range);
  if (ls_cpp_is(tokens, at, "do"))
    return run_do(reader, range);
  if (ls_cpp_is(tokens, at, "switch"))
    return run_switch(reader, range);
  return ls_sycl_run(reader, ls_cpp_inside(tokens, at + ls_cpp_is(tokens, at, "try")));
}

static LsFlow run_statement(LsSyclReader *reader, LsCppRange range) {
  LsCppTokens tokens = reader->tokens;
  int at = range.start;
  if (ls_cpp_in(tokens, at, "{ if for while do switch try")) {
    const LsScope *outer = reader->path.scope;
    LsFlow flow = run_control(reader, range);
    reader->path.scope = outer;
    return flow;
  }
  if (ls_cpp_in(tokens, at, "break continue goto return throw"))
    return run_jump(reader, range);
  if (ls_cpp_is(tokens, at, "..."))
    ls_sycl_record(reader, (LsSyclCall){.name = at, .close = -1},
                   (LsHostCall){.kind = LS_HOST_UNSEEN});
  else if (!ls_cpp_in(tokens, at, "using typedef"))
    run_simple(reader, (LsCppRange){at, ls_cpp_find(tokens, range, ";")});
  return LS_FLOW_ON;
}

LsFlow ls_sycl_run(LsSyclReader *reader, LsCppRange statements) {
  LsCppTokens tokens = reader->tokens;
  LsFlow flow = LS_FLOW_ON;
  for (int at = statements.start, end; at < statements.end && flow == LS_FLOW_ON; at = end) {
    end = ls_cpp_statement_end(tokens, at, statements.end);
    int effects = reader->path.n_effects;
    if (!ls_sycl_enter(reader, at))
      return LS_FLOW_RETURN;
    flow = run_statement(reader, (LsCppRange){at, end});
    ls_sycl_leave(reader);
    if (reader->path.n_effects > effects &&
        tokens.items[at].region != ls_cpp_at(tokens, statements.start - 1)->region)
      ls_sycl_doubt(reader, at, "the code under `#if`");
  }
  return flow;
}
