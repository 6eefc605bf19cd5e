/* A listing is printed TVMScript that remembers what it was printed from: lines of classed tokens,
 * each tied to its statement, variable or buffer. Diffs, diagnostics and the window draw it. */
#pragma once

#include "ir/core/stmt.h"

typedef enum {
  LS_TOKEN_PUNCTUATION, /* operators too */
  LS_TOKEN_KEYWORD,     /* for, with, and... */
  LS_TOKEN_BUILTIN,     /* range, T.grid, T.exp... */
  LS_TOKEN_WORD,        /* the name of a keyword argument or attribute; text not understood */
  LS_TOKEN_FUNCTION,    /* the name after `def` */
  LS_TOKEN_BLOCK,       /* a block's name, with its quotes */
  LS_TOKEN_VARIABLE,
  LS_TOKEN_BUFFER,
  LS_TOKEN_NUMBER,
  LS_TOKEN_STRING,
  LS_TOKEN_COMMENT,
} LsTokenKind;

/* Tokens cover all of a line but its spaces. */
typedef struct {
  LsTokenKind kind;
  int start, end; /* bytes of the line's text */
  LsId symbol;    /* the variable or buffer that it names, or 0 */
  /* What a click selects: a buffer, a block, the statement that defines a variable, or the loop
   * that a number bounds; or 0. */
  LsId node;
} LsToken;
typedef LS_LIST(LsToken) LsTokens;

typedef enum {
  LS_LINE_TEXT, /* the module's frame, a blank line, or a line of plain text */
  LS_LINE_DECORATOR,
  LS_LINE_FUNCTION,
  LS_LINE_FUNCTION_ATTRS,
  LS_LINE_VARIABLE, /* n = T.int32() */
  LS_LINE_BUFFER,   /* an allocation, match or declaration */
  LS_LINE_LOOP,
  LS_LINE_BLOCK,
  LS_LINE_AXIS,
  LS_LINE_PREDICATE,
  LS_LINE_READS,
  LS_LINE_WRITES,
  LS_LINE_BLOCK_ATTRS,
  LS_LINE_INIT,
  LS_LINE_ELSE,
  LS_LINE_STATEMENT, /* the first line of any other statement */
} LsLineKind;

typedef struct {
  LsLineKind kind;
  int indent;       /* in levels of LS_INDENT_WIDTH spaces */
  const char *text; /* without indentation or line break */
  LsTokens tokens;
  const LsStmt *stmt; /* whose header it is part of: for T.grid, the first loop; or NULL */
  /* What the line defines: its loops, axis variables, buffer, variable, or else its statement. */
  LsIds subjects;
} LsLine;

enum {
  LS_INDENT_WIDTH = 4
};

/* Lines [start, end), counted from 0, are a statement with its body, or a buffer's declaration. */
typedef struct {
  LsId node;
  int start, end;
} LsPlace;

typedef struct {
  LS_LIST(LsLine) lines;
  LS_LIST(LsPlace) places; /* in the order of their first lines */
} LsListing;

/* NULL if @node is not in the listing. */
const LsPlace *ls_listing_find(const LsListing *listing, LsId node);

/* Text that is not IR, cut into lines and words. */
const LsListing *ls_listing_of_text(LsArena *arena, const char *text);
