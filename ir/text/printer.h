/* The state that the print-*.c files share. Private to them; everyone else uses print.h. */
#pragma once

#include "ir/text/print.h"

/* How a variable or buffer is spelt while it is in scope. */
typedef struct LsSpelling LsSpelling;
struct LsSpelling {
  const void *subject;
  const char *name;
  const char *member; /* "data" in `A.data`, for a variable that is reached through its buffer */
  LsToken token;
  const LsStmt *definer;
  LsSpelling *shadowed; /* of the same subject */
  LsSpelling *previous; /* the one made before it */
};

/* A buffer that @user accesses although nothing declares it. */
typedef struct {
  const LsBuffer *buffer;
  const LsStmt *user;
} LsStrayBuffer;

typedef struct {
  LsArena *arena;   /* for the result */
  LsArena *scratch; /* NULL in a fragment, where nothing has a scope */
  LsDialect dialect;

  GString *text;      /* all the output; in a listing, only the open line */
  LsListing *listing; /* NULL for plain text */
  LsLine line;
  GArray *tokens;
  int indent;
  LsId bounded_loop; /* the loop whose bounds are being printed, or 0 */

  GHashTable *spellings; /* variable or buffer → LsSpelling */
  GHashTable *taken;     /* the names in scope */
  LsSpelling *newest;

  /* What the function uses and does not define. It is printed again with these declared. */
  LsExprs free_vars;
  LS_LIST(LsStrayBuffer) stray_buffers;
} LsPrinter;

/* printer.c: tokens, lines and names. */

void ls_put(LsPrinter *printer, LsTokenKind kind, const char *text);
void ls_put_token(LsPrinter *printer, LsToken token, const char *text);
void ls_put_mark(LsPrinter *printer, const char *punctuation);
void ls_put_string(LsPrinter *printer, const char *text);
void ls_put_quoted(LsPrinter *printer, LsToken token, const char *text);
void ls_put_type(LsPrinter *printer, LsType type);

/* `T.name` and `T.name(`. */
void ls_put_builtin(LsPrinter *printer, const char *name);
void ls_put_call(LsPrinter *printer, const char *name);

/* `, ` unless @index is 0. */
void ls_put_separator(LsPrinter *printer, int index);

/* `, name=` */
void ls_put_option(LsPrinter *printer, const char *name);

void ls_line_begin(LsPrinter *printer, LsLineKind kind, const LsStmt *stmt);
void ls_line_add_subject(LsPrinter *printer, LsId subject);
void ls_line_end(LsPrinter *printer);

/* A place starts at the open or next line. Closing takes what opening returned. */
int ls_place_open(LsPrinter *printer, LsId node);
void ls_place_close(LsPrinter *printer, int place);

/* @wish, made a Python identifier. */
const char *ls_valid_name(LsArena *arena, const char *wish);

/* These give a name that nothing else in scope has. @definer may be NULL. */
void ls_define_var(LsPrinter *printer, const LsVar *var, const char *wish, const LsStmt *definer);
void ls_define_buffer(LsPrinter *printer, const LsBuffer *buffer);
void ls_define_member(LsPrinter *printer, const LsVar *var, const LsBuffer *owner,
                      const char *member);

/* NULL if @subject is not in scope. */
const LsSpelling *ls_spelling_of(const LsPrinter *printer, const void *subject);

/* Forgets all that was defined since printer->newest was @newest. */
void ls_leave_scope(LsPrinter *printer, const LsSpelling *newest);

void ls_put_var(LsPrinter *printer, const LsVar *var);
void ls_put_buffer(LsPrinter *printer, const LsBuffer *buffer);

/* print-expr.c */

void ls_put_expr(LsPrinter *printer, const LsExpr *e);
void ls_put_exprs(LsPrinter *printer, LsExprs exprs);
void ls_put_integer(LsPrinter *printer, gint64 value);
void ls_put_access(LsPrinter *printer, const LsBuffer *buffer, LsExprs indices);
void ls_put_region(LsPrinter *printer, LsRegion region);
void ls_put_range_end(LsPrinter *printer, LsRange range);
void ls_put_annotations(LsPrinter *printer, LsAnnotations annotations);

/* print-buffer.c */

/* `n = T.int32()`, unless @var is in scope. */
void ls_declare_var(LsPrinter *printer, const LsVar *var, const LsStmt *owner);

/* The same for each variable in a shape. */
void ls_declare_shape_vars(LsPrinter *printer, const LsBuffer *buffer, const LsStmt *owner);

/* Whether a parameter needs no T.match_buffer. */
gboolean ls_buffer_fits_signature(const LsPrinter *printer, const LsBuffer *buffer);

/* `A: T.Buffer(...)` */
void ls_put_buffer_param(LsPrinter *printer, const LsBuffer *buffer);

/* One line, `A = T.maker(source, shape, ...)`. */
typedef struct {
  const LsBuffer *buffer;
  const char *maker;
  const LsVar *handle;    /* the source of a parameter */
  const LsRegion *region; /* the source of a view */
  gboolean aliases;       /* it does not bring its own storage */
} LsDeclaration;
void ls_declare_buffer(LsPrinter *printer, LsDeclaration declaration, const LsStmt *owner);

/* print-stmt.c */

void ls_print_root(LsPrinter *printer, const LsStmt *root);
