/* The syntax tree. Every node has the same shape; the comments list its children, and a child in
 * brackets may be NULL. An expression can stand wherever a statement can. */
#pragma once

#include "ir/python/value.h"

typedef enum {
  LS_PY_NODE_CONSTANT,      /* constant */
  LS_PY_NODE_NAME,          /* name */
  LS_PY_NODE_ATTRIBUTE,     /* name; object */
  LS_PY_NODE_SUBSCRIPT,     /* object, key */
  LS_PY_NODE_SLICE,         /* [start], [stop], [step] */
  LS_PY_NODE_CALL,          /* callee, arguments... */
  LS_PY_NODE_KEYWORD,       /* name, or NULL for `**`; value */
  LS_PY_NODE_STARRED,       /* value */
  LS_PY_NODE_UNARY,         /* op; operand */
  LS_PY_NODE_BINARY,        /* op; left, right */
  LS_PY_NODE_LOGIC,         /* op; left, right */
  LS_PY_NODE_CHAIN,         /* first, then a UNARY for each comparison of `a < b < c` */
  LS_PY_NODE_IF_ELSE,       /* condition, then, otherwise */
  LS_PY_NODE_TUPLE,         /* items... */
  LS_PY_NODE_LIST,          /* items... */
  LS_PY_NODE_SET,           /* items... */
  LS_PY_NODE_DICT,          /* a TUPLE of key and value, or a KEYWORD, for each entry */
  LS_PY_NODE_COMPREHENSION, /* op is LIST, SET, DICT, or YIELD for a generator; item, clauses... */
  LS_PY_NODE_FOR_CLAUSE,    /* target, iterable; any other clause is a condition */
  LS_PY_NODE_FSTRING,       /* parts... */
  LS_PY_NODE_FIELD,         /* op is the conversion's letter, or 0; value, [format] */
  LS_PY_NODE_WALRUS,        /* name; value */
  LS_PY_NODE_YIELD,         /* op tells `yield from`; [value] */
  LS_PY_NODE_LAMBDA,        /* a TUPLE of PARAMs, body */
  LS_PY_NODE_PARAM,         /* name; op is an LsPyParamKind; [annotation], [default] */

  LS_PY_NODE_SUITE,     /* statements... */
  LS_PY_NODE_ASSIGN,    /* value, targets... */
  LS_PY_NODE_ANNOTATED, /* [value], target, annotation */
  LS_PY_NODE_AUGMENTED, /* op; value, target */
  LS_PY_NODE_IF,        /* condition, body, [else] */
  LS_PY_NODE_WHILE,     /* condition, body, [else] */
  LS_PY_NODE_FOR,       /* iterable, body, [else], target */
  LS_PY_NODE_WITH,      /* context, body, [target] */
  LS_PY_NODE_TRY,       /* body, [else], [finally], handlers... */
  LS_PY_NODE_HANDLER,   /* name or NULL; [class], body */
  LS_PY_NODE_RAISE,     /* [exception] */
  LS_PY_NODE_ASSERT,    /* condition, [message] */
  LS_PY_NODE_RETURN,    /* [value] */
  LS_PY_NODE_BREAK,
  LS_PY_NODE_CONTINUE,
  LS_PY_NODE_PASS,
  LS_PY_NODE_DELETE,      /* target */
  LS_PY_NODE_GLOBAL,      /* names... */
  LS_PY_NODE_NONLOCAL,    /* names... */
  LS_PY_NODE_IMPORT,      /* aliases... */
  LS_PY_NODE_IMPORT_FROM, /* name; aliases..., none for `*` */
  LS_PY_NODE_ALIAS,       /* name; [the NAME after `as`] */
  /* name; op tells a generator; a TUPLE of PARAMs, body, [a TUPLE of decorators], [a TUPLE of type
   * parameters] */
  LS_PY_NODE_DEF,
  LS_PY_NODE_CLASS, /* name; a TUPLE of bases, body, [a TUPLE of decorators] */
} LsPyNodeKind;

typedef enum {
  LS_PY_PARAM_PLAIN,
  LS_PY_PARAM_KEYWORD_ONLY,
  LS_PY_PARAM_STAR,
  LS_PY_PARAM_DOUBLE_STAR,
} LsPyParamKind;

typedef struct LsPyNode LsPyNode;
struct LsPyNode {
  guint8 kind; /* an LsPyNodeKind */
  guint8 op;
  int n_children;
  guint32 start, end; /* bytes of the source; a compound statement's cover its header only */
  union {
    const LsPyStr *name;
    LsPyValue constant;
  };
  const LsPyNode *child[];
};
typedef LS_LIST(const LsPyNode *) LsPyNodes;

/* The children from @first on; none for NULL. */
static inline LsPyNodes ls_py_children(const LsPyNode *node, int first) {
  if (!node)
    return (LsPyNodes){0};
  return (LsPyNodes){(const LsPyNode **)node->child + first, node->n_children - first, 0};
}

/* These raise `input/syntax`. The first two give a SUITE; @lines may all be indented. */
const LsPyNode *ls_py_parse(LsPy *py, const LsSource *source);
const LsPyNode *ls_py_parse_lines(LsPy *py, LsSpan lines);
const LsPyNode *ls_py_parse_expression(LsPy *py, LsSpan span);
