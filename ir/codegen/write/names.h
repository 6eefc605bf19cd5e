/* The user's names as identifiers. Whatever a name holds, it cannot become code. */
#pragma once

#include "ir/core/module.h"

/* Letters, digits and underscores, and no keyword, macro or helper of the generated code. */
const char *ls_c_identifier(LsArena *arena, const char *name);

/* One that is like @stem, and differs for each @number. */
const char *ls_c_numbered_identifier(LsArena *arena, const char *stem, int number);

/* What @func is called in generated code: `run_` and its name, set apart from the others'. */
const char *ls_c_function_name(LsArena *arena, const LsModule *module, const LsFunc *func);

/* A string literal. */
const char *ls_c_string(LsArena *arena, const char *text);
