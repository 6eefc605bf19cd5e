/* What reading a file finds: each call of a forward or backward operator, and its workspace. */
#pragma once

#include "ir/graph/workspace.h"
#include "ir/load/sycl/outline.h"

/* One call on the way from the function that is read down to an operator. */
typedef struct {
  int name; /* its token */
  LsCppRanges args;
  int close; /* its closing bracket; -1 if a library runs the callee without arguments */
  const LsCppFunction *callee; /* NULL for the last of a chain */
} LsSyclCall;

typedef struct LsSyclSite LsSyclSite;

typedef struct {
  LsWorkspaceState state;
  const LsSyclSite *meant, *got, *culprit; /* each may be NULL */
} LsSyclFinding;

/* A call in the text, reached by one chain of calls. A helper that is called twice has two. */
struct LsSyclSite {
  int index;
  LsHostCallKind kind;
  const LsCppFunction *root;
  LS_LIST(LsSyclCall) chain;
  const char *source, *workspace; /* as the root names them; the second is NULL for the map */

  /* For a backward. */
  LsSyclFinding finding;       /* the worst of all paths */
  gboolean is_sometimes_clear; /* on some path it is no hazard */
  const char *doubt;           /* what the reader could not follow on the way, or NULL */
};
typedef LS_LIST(LsSyclSite *) LsSyclSites;

typedef struct {
  const LsSource *source;
  LsCppOutline outline;
  LsSyclSites sites;
} LsSyclFile;

/* NULL if the file's macros expand without end. */
const LsSyclFile *ls_sycl_read(LsArena *arena, const LsSource *source);

typedef enum {
  LS_SYCL_SAFE,
  LS_SYCL_UNDECIDABLE,
  LS_SYCL_HAZARD,
} LsSyclVerdict;

LsSyclVerdict ls_sycl_verdict(const LsSyclSite *site);

/* Whether @name is one of the eight operators, and which kind. */
gboolean ls_sycl_is_operator(const char *name, LsHostCallKind *kind);

/* The position of the optional `dnnl::memory *` among an operator's arguments. */
static inline int ls_sycl_workspace_position(LsHostCallKind kind) {
  return kind == LS_HOST_FORWARD ? 7 : 11;
}

/* How many calls the chains of two sites start with alike. */
int ls_sycl_common_calls(const LsSyclSite *a, const LsSyclSite *b);
