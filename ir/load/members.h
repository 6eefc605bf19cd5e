/* A printed module cut into its members by indentation alone, so that each can be read on
 * its own. */
#pragma once

#include "ir/core/module.h"

typedef enum {
  LS_MEMBER_KERNEL, /* under @T.prim_func */
  LS_MEMBER_RELAX,
  LS_MEMBER_OTHER, /* the module's attributes, and functions without bodies */
} LsMemberKind;

typedef struct {
  LsMemberKind kind;
  const char *name; /* of a function; else "" */
  LsSpan text;      /* whole lines */
  gboolean is_last;

  /* Set when a kernel has been read without a fault. */
  const LsFunc *func;
  LsArena *owner;
} LsMember;

typedef struct LsModuleText LsModuleText;
struct LsModuleText {
  LsSpan prelude; /* the variables that the members share */
  const char *class_name;
  LsDialect dialect;
  LS_LIST(LsMember) members;
};

/* NULL if @source is anything more than printed IR, as a script that imports or calls is. Functions
 * with no module around them count only under the printer's comments, or if @is_printed. */
LsModuleText *ls_cut_into_members(LsArena *arena, const LsSource *source, gboolean is_printed);

/* A copy of @printed whose prelude and unread kernels lie in a new source, in @owner. Its other
 * lines are blank, so that each keeps its number. */
LsModuleText *ls_unread_kernels(LsArena *arena, LsArena *owner, const LsModuleText *printed);

gboolean ls_same_text(LsSpan a, LsSpan b);
