/* Printing the IR as TVMScript. Every string is owned by @arena. */
#pragma once

#include "ir/core/module.h"
#include "ir/text/listing.h"

const char *ls_print_module(LsArena *arena, const LsModule *module, LsDialect dialect);

/* The same lines as a listing. */
const LsListing *ls_listing_of_module(LsArena *arena, const LsModule *module, LsDialect dialect);

/* One function, from its decorator on, with no module around it. */
const LsListing *ls_listing_of_func(LsArena *arena, const LsFunc *func, LsDialect dialect);

/* Fragments for messages and captions. Variables print under their own names, and 64-bit integers
 * as plain numbers. */
const char *ls_print_expr(LsArena *arena, const LsExpr *e);
const char *ls_print_exprs(LsArena *arena, LsExprs exprs); /* between commas */
const char *ls_print_region(LsArena *arena, LsRegion region);
const char *ls_print_index_map(LsArena *arena, const LsIndexMap *map);

/* "float32[8, n]" */
const char *ls_print_buffer_type(LsArena *arena, const LsBuffer *buffer);
