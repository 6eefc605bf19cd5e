/* The control points of AUTOFUSE_DFX_FLAGS: one table, which parsing, JSON and the window read. */
#pragma once

#include "ir/core/diag.h"
#include "ir/tiling/tune.h"

#define LS_FLAGS_VARIABLE "AUTOFUSE_DFX_FLAGS"

typedef enum {
  LS_FLAG_ATT_ALGORITHM, /* an LsTilingAlgorithm */
  LS_FLAG_ACCURACY_LEVEL,
  LS_FLAG_TRADEOFF,
  LS_FLAG_UB_THRESHOLD,
  LS_FLAG_CORENUM_THRESHOLD,
  LS_FLAG_PROFILING,
  LS_FLAG_DISABLE_LIFTING,
  LS_FLAG_SKIP_NODES,
  LS_FLAG_ENABLE_PGO,
  LS_FLAG_PGO_ALGO, /* an LsPgoAlgorithm */
  LS_FLAG_PGO_STEP_MAX,
  LS_FLAG_PGO_TOPN,
  LS_FLAG_COMPILE_DEBUG,
  LS_FLAG_DEBUG_DIR,
  LS_N_FLAGS,
} LsFlag;

typedef enum {
  LS_FLAG_KIND_SWITCH, /* its choices are "false" and "true" */
  LS_FLAG_KIND_CHOICE,
  LS_FLAG_KIND_INTEGER,
  LS_FLAG_KIND_POWER_OF_TWO,
  LS_FLAG_KIND_PATH,
} LsFlagKind;

typedef struct {
  int number;       /* an integer, or the position of a choice */
  const char *path; /* NULL for none */
} LsFlagValue;

typedef struct {
  const char *name; /* without dashes */
  const char *summary;
  LsFlagKind kind;
  const char *choices[2];
  int min, max;
  LsFlagValue fallback;
  /* Unless @needs_number is 0, it has an effect only while flag @needs has that number. */
  LsFlag needs;
  int needs_number;
} LsFlagSpec;

typedef struct {
  LsFlagValue values[LS_N_FLAGS];
  LsSpan spans[LS_N_FLAGS]; /* where each was given, if it was */
} LsFlags;

const LsFlagSpec *ls_flag_spec(LsFlag flag);

LsFlags ls_flags_default(void);

static inline int ls_flags_get(const LsFlags *flags, LsFlag flag) {
  return flags->values[flag].number;
}

/* Whether the prerequisite of @flag holds, and that one's in turn. */
gboolean ls_flags_have_effect(const LsFlags *flags, LsFlag flag);

/* What the flags ask of the solver, and of the measured search. */
LsSolveOptions ls_flags_solve_options(const LsFlags *flags);
LsTuneOptions ls_flags_tune_options(const LsFlags *flags);

/* Reads items that are separated by `;` or spaces, and appends warnings and notes to @diags.
 * @origin names the text in them. */
LsFlags ls_flags_parse(LsArena *arena, const char *origin, const char *text, LsDiags *diags);

/* The same, where what @text leaves out is as in @flags. */
LsFlags ls_flags_parse_over(LsArena *arena, LsFlags flags, const char *origin, const char *text,
                            LsDiags *diags);

/* The flags that are off their defaults, joined by `;`. Parsing it gives @flags again. */
const char *ls_flags_to_string(LsArena *arena, const LsFlags *flags);

/* As it would be written after `=`; "" for no path. */
const char *ls_flag_value_text(LsArena *arena, LsFlag flag, LsFlagValue value);

/* The values that it takes, as in "an integer from 0 to 100". */
const char *ls_flag_range_text(LsArena *arena, LsFlag flag);
