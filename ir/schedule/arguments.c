#include "ir/schedule/arguments.h"

#include "ir/core/walk.h"

static const char *describe(const LsArg *arg) {
  static const char *const kinds[] = {
      [LS_ARG_NONE] = "None",           [LS_ARG_BOOL] = "a boolean",
      [LS_ARG_INT] = "an integer",      [LS_ARG_FLOAT] = "a float",
      [LS_ARG_STRING] = "a string",     [LS_ARG_EXPR] = "an expression",
      [LS_ARG_LOOP] = "a loop",         [LS_ARG_BLOCK] = "a block",
      [LS_ARG_BUFFER] = "a buffer",     [LS_ARG_LIST] = "a list",
      [LS_ARG_DICT] = "a dict",         [LS_ARG_INDEX_MAP] = "an index map",
      [LS_ARG_FUNCTION] = "a function", [LS_ARG_INTRIN] = "an intrinsic",
  };
  return kinds[arg->kind];
}

static gboolean refuse_kind(LsCall *call, const char *param, const char *wanted, const LsArg *arg) {
  return ls_refuse(call, "schedule/bad-argument", NULL, NULL, "`%s` of `%s` must be %s, not %s",
                   param, call->primitive->name, wanted, describe(arg));
}

const LsFunc *ls_find_func(LsCall *call, const char *name) {
  const LsModule *module = call->program.module;
  name = name ? name : call->program.working_on;
  const LsFunc *func = name ? ls_module_find(module, name) : ls_module_entry(module);
  if (func)
    return func;
  if (name)
    ls_refuse(call, "schedule/unknown-function", NULL, NULL, "the module has no function `%s`",
              name);
  else
    ls_refuse(call, "schedule/unknown-function", NULL,
              "The schedule doesn't know which function to be working on",
              "the module has several functions, and none has been chosen with `work_on`");
  LsStrings names = {0};
  LS_EACH (other, module->funcs)
    ls_list_push(call->arena, &names, other->name);
  ls_refusal_note(call, "its functions: %s", ls_strings_join(call->arena, names, ", "));
  return NULL;
}

/* TVM keeps no record of the statements in an init, so no handle can lead there. */
static gboolean check_outside_init(LsCall *call, const LsFunc *func, const LsStmt *block) {
  LsStmts path = ls_stmt_path(call->arena, func->root, block->id);
  for (int i = 0; i + 1 < path.len; i++)
    if (path.items[i]->kind == LS_STMT_BLOCK && path.items[i]->block.init == path.items[i + 1])
      return ls_refuse(call, "schedule/unknown-block", block,
                       "Check failed: (it != self_->stmt2ref.end()) is false",
                       "`%s` is part of the init of `%s`, which cannot be scheduled until "
                       "`decompose_reduction` has moved it out",
                       block->block.name, path.items[i]->block.name);
  return TRUE;
}

const LsStmt *ls_find_block(LsCall *call, const char *name, const char *func_name) {
  const LsFunc *func = ls_find_func(call, func_name);
  if (!func)
    return NULL;
  LsStmts blocks = ls_stmt_collect(call->arena, func->root, LS_STMT_BLOCK);
  LsStmts named = {0};
  LS_EACH (block, blocks)
    if (g_str_equal(block->block.name, name))
      ls_list_push(call->arena, &named, block);
  if (named.len == 1)
    return check_outside_init(call, func, named.items[0]) ? named.items[0] : NULL;

  if (named.len > 1) {
    ls_refuse(call, "schedule/ambiguous-block", NULL, "Found multiple blocks with the name",
              "%d blocks are called `%s`", named.len, name);
    LS_EACH (block, named)
      ls_refusal_label(call, block->id, "called `%s`", name);
    return NULL;
  }
  ls_refuse(call, "schedule/unknown-block", NULL, "Cannot find a block with the name",
            "`%s` has no block called `%s`", func->name, name);
  for (const LsRetired *gone = call->program.retired; gone; gone = gone->previous)
    if (gone->stmt->kind == LS_STMT_BLOCK && g_str_equal(gone->stmt->block.name, name))
      ls_refusal_note(call, "it went at line %d: %s", ls_span_position(gone->span).line,
                      gone->title);
  ls_refusal_note(call, "its blocks are %s", ls_quoted_names(call->arena, blocks));
  return NULL;
}

static const LsRetired *find_retired(const LsProgram *program, LsId id) {
  const LsRetired *gone = program->retired;
  while (gone && gone->stmt->id != id)
    gone = gone->previous;
  return gone;
}

static void add_heirs(LsCall *call, LsId id, LsStmts *heirs) {
  const LsStmt *live = ls_program_find(&call->program, id, NULL);
  const LsRetired *gone = live ? NULL : find_retired(&call->program, id);
  if (live && !ls_list_has(*heirs, live))
    ls_list_push(call->arena, heirs, live);
  for (int i = 0; gone && i < gone->successors.len; i++)
    add_heirs(call, gone->successors.items[i], heirs);
}

static gboolean attaches(const LsCall *call) {
  return call->primitive == &ls_primitive_compute_at ||
         call->primitive == &ls_primitive_reverse_compute_at;
}

static gboolean refuse_stale(LsCall *call, const char *param, const LsArg *arg) {
  gboolean is_loop = arg->kind == LS_ARG_LOOP;
  const LsRetired *gone = find_retired(&call->program, arg->id);
  if (!gone)
    return ls_refuse(call, "schedule/foreign-handle", NULL, "Cannot find corresponding RV",
                     "`%s` is %s of another schedule", param, describe(arg));

  ls_refuse(call, is_loop && attaches(call) ? "attach/stale-axis" : "schedule/stale-handle", NULL,
            is_loop ? "The loop no longer exists in the IRModule"
                    : "The block no longer exists in the IRModule",
            "%s `%s` no longer exists", is_loop ? "loop" : "block", ls_stmt_name(gone->stmt));
  ls_refusal_note(call, "it went at line %d: %s", ls_span_position(gone->span).line, gone->title);
  LsStmts heirs = {0};
  add_heirs(call, arg->id, &heirs);
  LS_EACH (heir, heirs)
    ls_refusal_label(call, heir->id, "took the place of `%s`", ls_stmt_name(gone->stmt));
  if (heirs.len > 0)
    ls_refusal_note(call, "%s took its place", ls_quoted_names(call->arena, heirs));
  return FALSE;
}

gboolean ls_check_handle(LsCall *call, const char *param, LsParamKind kind, LsArg *arg) {
  if (arg->kind == LS_ARG_STRING && kind != LS_PARAM_LOOP) {
    const LsStmt *block = ls_find_block(call, arg->string, NULL);
    if (block)
      *arg = ls_arg_of_stmt(block);
    return block != NULL;
  }
  if (kind == LS_PARAM_LOOP && arg->kind != LS_ARG_LOOP)
    return refuse_kind(call, param, "a loop", arg);
  if (kind == LS_PARAM_BLOCK && arg->kind != LS_ARG_BLOCK)
    return refuse_kind(call, param, "a block", arg);
  if (arg->kind != LS_ARG_LOOP && arg->kind != LS_ARG_BLOCK)
    return refuse_kind(call, param, "a block or a loop", arg);
  if (arg->id == LS_LOCATION_ROOT || arg->id == LS_LOCATION_INLINE)
    return attaches(call) ||
           ls_refuse(call, "schedule/bad-argument", NULL, NULL,
                     "`%s` is a sampled location that is no loop; only `compute_at` takes that",
                     param);
  return ls_program_find(&call->program, arg->id, NULL) || refuse_stale(call, param, arg);
}

static gboolean check_kind(LsCall *call, const char *param, LsParamKind kind, LsArg *arg);

static gboolean check_items(LsCall *call, const char *param, LsParamKind kind, LsArg *arg) {
  if (arg->kind != LS_ARG_LIST)
    return refuse_kind(call, param, "a list", arg);
  arg->list = ls_list_copy(call->arena, arg->list);
  for (int i = 0; i < arg->list.len; i++)
    if (!check_kind(call, ls_format(call->arena, "%s[%d]", param, i), kind, &arg->list.items[i]))
      return FALSE;
  return TRUE;
}

static gboolean check_kind(LsCall *call, const char *param, LsParamKind kind, LsArg *arg) {
  switch (kind) {
  case LS_PARAM_LOOP:
  case LS_PARAM_BLOCK:
  case LS_PARAM_BLOCK_OR_LOOP:
    return ls_check_handle(call, param, kind, arg);
  case LS_PARAM_LOOPS:
    return check_items(call, param, LS_PARAM_LOOP, arg);
  case LS_PARAM_BLOCKS:
    return check_items(call, param, LS_PARAM_BLOCK, arg);
  case LS_PARAM_INTS:
    return check_items(call, param, LS_PARAM_INT, arg);
  case LS_PARAM_BOOL:
  case LS_PARAM_INT:
    if (arg->kind == LS_ARG_EXPR && arg->expr->kind == LS_EXPR_INT)
      *arg = ls_arg_of_int(arg->expr->value);
    if (arg->kind != LS_ARG_INT && arg->kind != LS_ARG_BOOL)
      return refuse_kind(call, param, kind == LS_PARAM_INT ? "an integer" : "True or False", arg);
    arg->kind = kind == LS_PARAM_INT ? LS_ARG_INT : LS_ARG_BOOL;
    return TRUE;
  case LS_PARAM_STRING:
    return arg->kind == LS_ARG_STRING || refuse_kind(call, param, "a string", arg);
  case LS_PARAM_INDEX_MAP:
    return arg->kind == LS_ARG_INDEX_MAP || arg->kind == LS_ARG_FUNCTION ||
           refuse_kind(call, param, "a function of the indices", arg);
  case LS_PARAM_ANY:
    return TRUE;
  }
  g_assert_not_reached();
}

static gboolean bind_keyword(LsCall *call, LsKeyword keyword, gboolean *given) {
  const LsPrimitive *primitive = call->primitive;
  LsStrings names = {0};
  for (int i = 0; i < call->outcome.args.len; i++) {
    ls_list_push(call->arena, &names, primitive->params[i].name);
    if (!g_str_equal(primitive->params[i].name, keyword.name))
      continue;
    if (given[i])
      return ls_refuse(call, "schedule/bad-argument", NULL, NULL, "`%s` is given `%s` twice",
                       primitive->name, keyword.name);
    given[i] = TRUE;
    call->outcome.args.items[i] = keyword.value;
    return TRUE;
  }
  ls_refuse(call, "schedule/bad-argument", NULL, NULL, "`%s` has no parameter `%s`",
            primitive->name, keyword.name);
  return ls_refusal_note(call, "it takes: %s", ls_strings_join(call->arena, names, ", "));
}

gboolean ls_bind_arguments(LsCall *call, LsArgs positional, LsKeywords keywords) {
  const LsPrimitive *primitive = call->primitive;
  int count = ls_primitive_n_params(primitive);
  LsArg *args = ls_new_array(call->arena, LsArg, count);
  call->outcome.args = (LsArgs){args, count, 0};

  LsArg rest = {.kind = LS_ARG_LIST, .list = positional};
  if (primitive->params[0].variadic)
    positional = (LsArgs){&rest, 1, 0};
  if (positional.len > count)
    return ls_refuse(call, "schedule/bad-argument", NULL, NULL,
                     "`%s` takes at most %d arguments, not %d", primitive->name, count,
                     positional.len);
  gboolean given[LS_MAX_PARAMS] = {0};
  for (int i = 0; i < positional.len; i++) {
    args[i] = positional.items[i];
    given[i] = TRUE;
  }
  LS_EACH (keyword, keywords)
    if (!bind_keyword(call, keyword, given))
      return FALSE;

  for (int i = 0; i < count; i++) {
    LsParamSpec param = primitive->params[i];
    if (!given[i] && !param.optional)
      return ls_refuse(call, "schedule/bad-argument", NULL, NULL, "`%s` needs `%s`",
                       primitive->name, param.name);
    if (!given[i] && (param.kind == LS_PARAM_BOOL || param.kind == LS_PARAM_INT))
      args[i] = ls_arg_of_int(param.fallback);
    gboolean left_out = param.optional && args[i].kind == LS_ARG_NONE;
    if (!left_out && !check_kind(call, param.name, param.kind, &args[i]))
      return FALSE;
  }
  return TRUE;
}
