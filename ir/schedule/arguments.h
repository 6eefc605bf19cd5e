/* Binding a call's arguments to a primitive's parameters. */
#pragma once

#include "ir/schedule/call.h"

/* Fills in call->outcome.args, or refuses the call. */
gboolean ls_bind_arguments(LsCall *call, LsArgs positional, LsKeywords keywords);

/* The function called @name, or if that is NULL the one being worked on. NULL after a refusal. */
const LsFunc *ls_find_func(LsCall *call, const char *name);

/* The one block called @name in @func_name, or if that is NULL in the function being worked on.
 * NULL after a refusal. */
const LsStmt *ls_find_block(LsCall *call, const char *name, const char *func_name);

/* Checks that @arg is a live handle, or a block's name, which it turns into a handle. */
gboolean ls_check_handle(LsCall *call, const char *param, LsParamKind kind, LsArg *arg);
