/* C++ as a flat list of tokens, with macros expanded and brackets matched. Any text gives one. */
#pragma once

#include "ir/core/list.h"
#include "ir/core/source.h"

#define LS_SYCL_MAX_TOKENS 2000000 /* with macros expanded */
#define LS_SYCL_MAX_MACRO_DEPTH 64

typedef struct LsCppMacro LsCppMacro;

/* A use of a macro in the file itself, and not in another macro. */
typedef struct {
  const LsCppMacro *macro;
  LsSpan span; /* from its name to its closing bracket */
} LsCppExpansion;

typedef enum {
  LS_CPP_END,
  LS_CPP_NAME,
  LS_CPP_NUMBER,
  LS_CPP_STRING,
  LS_CPP_SIGN,
} LsCppTokenKind;

typedef struct {
  LsCppTokenKind kind;
  const char *text;
  LsSpan span;                /* where it is spelled */
  const LsCppExpansion *from; /* if that is in a macro's body */
  gboolean starts_line;
  int region; /* of the innermost #if around it, or 0 */
  int match;  /* the other of a pair of brackets, a template's too; else the token itself */
} LsCppToken;
typedef LS_LIST(LsCppToken) LsCppTokens;

struct LsCppMacro {
  const char *name;
  gboolean takes_arguments;
  LsStrings params;
  LsSpan params_end; /* the closing bracket */
  LsCppTokens body;
  LS_LIST(LsSpan) use_ends; /* the closing bracket of each use */
};

/* The tokens [start, end). */
typedef struct {
  int start, end;
} LsCppRange;
typedef LS_LIST(LsCppRange) LsCppRanges;

/* Without comments, and without the numbers that a pasted listing has in front of its lines. */
LsCppTokens ls_cpp_lex(LsArena *arena, const LsSource *source);

/* The result ends in a token of kind LS_CPP_END. FALSE if the macros expand without end. */
gboolean ls_cpp_preprocess(LsArena *arena, LsCppTokens tokens, LsCppTokens *result);

void ls_cpp_match_brackets(LsCppTokens tokens);

/* Beyond either end of the list stands its last token. */
static inline const LsCppToken *ls_cpp_at(LsCppTokens tokens, int at) {
  return &tokens.items[at >= 0 && at < tokens.len ? at : tokens.len - 1];
}

static inline gboolean ls_cpp_is(LsCppTokens tokens, int at, const char *text) {
  return g_str_equal(ls_cpp_at(tokens, at)->text, text);
}

static inline gboolean ls_cpp_in(LsCppTokens tokens, int at, const char *words) {
  return ls_word_in(ls_cpp_at(tokens, at)->text, words);
}

/* The token after the one at @at, or after the brackets that it opens. */
static inline int ls_cpp_next(LsCppTokens tokens, int at) {
  return MAX(at, ls_cpp_at(tokens, at)->match) + 1;
}

/* The first of @words in @range and outside of brackets; the range's end if there is none. */
int ls_cpp_find(LsCppTokens tokens, LsCppRange range, const char *words);

/* Whether one of @words stands anywhere in @range. */
gboolean ls_cpp_mentions(LsCppTokens tokens, LsCppRange range, const char *words);

/* What stands between the bracket at @open and its partner, and that split at its commas. */
LsCppRange ls_cpp_inside(LsCppTokens tokens, int open);
LsCppRanges ls_cpp_split(LsArena *arena, LsCppTokens tokens, LsCppRange range);

/* Where the statement that starts at @at ends. */
int ls_cpp_statement_end(LsCppTokens tokens, int at, int limit);

/* Where the user sees a token: for one in a macro's body, at the use of the macro. */
LsSpan ls_cpp_place(LsCppTokens tokens, int at);

const char *ls_cpp_text(LsArena *arena, LsCppTokens tokens, LsCppRange range);
