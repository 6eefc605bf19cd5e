/* The stage schedule of Tensor Expressions. A state is immutable, and remembers the call that made
 * it and the state before. A call checks only what TVM checks at that call; whether a state can be
 * lowered is a question for ir/te/plan.h. */
#pragma once

#include "ir/te/tensor.h"

/* The values are TVM's, which prints them in its errors. */
typedef enum {
  LS_ATTACH_ROOT = 1,
  LS_ATTACH_INLINE = 2,
  LS_ATTACH_SCOPE = 4,
} LsAttachType;

typedef enum {
  LS_RELATION_SPLIT_BY_FACTOR, /* @inner has @amount iterations */
  LS_RELATION_SPLIT_IN_PARTS,  /* @outer has @amount iterations */
  LS_RELATION_FUSE,
} LsRelationKind;

/* whole = outer * (extent of inner) + inner. A split makes the parts, and a fuse the whole. */
typedef struct {
  LsRelationKind kind;
  const LsTeAxis *whole, *outer, *inner;
  const LsExpr *amount;
} LsRelation;
typedef LS_LIST(LsRelation) LsRelations;

typedef struct LsTeSchedule LsTeSchedule;

/* What calls have asked of one axis. */
typedef struct {
  const LsTeAxis *axis;
  LsLoopKind kind;
  const LsTeAxis *thread;       /* for LS_LOOP_THREAD */
  const LsTeSchedule *bound_in; /* the state that `bind` made */
  LsAnnotations pragmas;
  gint64 align_factor, align_offset;
  const struct LsStageIntrin *intrin; /* takes over from this loop inward; see ir/tensorize */
  const LsTeSchedule *tensorized_in;
} LsAxisMark;

typedef struct {
  LsId id, init_id;     /* of its block, and of the block that initialises it if that is separate */
  const LsTeOp *origin; /* names the stage for good, and owns its tensors */
  const LsTeOp *op;     /* what it computes now; caching and factoring rewrite this */
  gboolean is_output;
  const char *scope; /* NULL leaves it to be inferred */

  LsTeAxes axes;   /* the axes of @op, its reduce axes, then all that were made from them */
  LsTeAxes leaves; /* its loops, outermost first */
  LsRelations relations;
  LS_LIST(LsAxisMark) marks;

  LsAttachType attach_type;
  const LsTeOp *attach_stage;
  const LsTeAxis *attach_axis;

  const LsExpr *store_predicate;
  LsTeAxes predicate_threads; /* the thread axes that it mentions */
  gboolean double_buffer;
} LsStage;
typedef LS_LIST(const LsStage *) LsStages;

/* A call, as far as titles, explanations and fixes need it. */
typedef struct {
  const char *method; /* TVM's name */
  const char *title;
  LsSpan span;
  const LsTeOp *stage;  /* the one that it was made on */
  const LsTeOp *target; /* the stage attached to, the stage made, or a reader that is none */
  LsTeAxes given, made;
  LsLinks links;
  gboolean refused; /* then its state is only half made, and nothing follows from it */
} LsTeCall;

struct LsTeSchedule {
  LsId root_id;
  LsStages stages; /* producers first */
  LsTeCall call;
  const LsTeSchedule *previous;
};

const LsTeSchedule *ls_te_schedule_new(const LsTeCatalogue *catalogue, LsTeOps outputs,
                                       LsSpan span);

/* The stage that has @op as its origin or as its present operation, or NULL. */
const LsStage *ls_te_stage(const LsTeSchedule *schedule, const LsTeOp *op);

/* Never NULL: an axis that no call has marked has the defaults. */
const LsAxisMark *ls_stage_mark(const LsStage *stage, const LsTeAxis *axis);

/* The axis that the stage's loop @axis has become: the inner part after a split, the whole after
 * being the inner part of a fuse. NULL if it has become no loop. */
const LsTeAxis *ls_stage_follow_axis(const LsStage *stage, const LsTeAxis *axis);

const char *ls_attach_type_name(LsAttachType type);

/* One call under way. Primitives change @next, and return FALSE with @refusal set if TVM would
 * raise an error. They are given stages by their origins, which must be in the schedule. */
typedef struct {
  LsArena *arena;
  LsTeCatalogue *catalogue;
  LsTeSchedule *next;
  LsDiag *refusal;
} LsTeEdit;

LsTeEdit ls_te_edit(LsTeCatalogue *catalogue, const LsTeSchedule *schedule, const char *method,
                    LsSpan span);

/* These leave the axes that they make in `next->call.made`, in the order that TVM returns them. */
gboolean ls_te_split(LsTeEdit *edit, const LsTeOp *stage, const LsTeAxis *axis, LsRelationKind kind,
                     const LsExpr *amount);
gboolean ls_te_tile(LsTeEdit *edit, const LsTeOp *stage, LsTeAxes axes, LsExprs factors);
gboolean ls_te_fuse(LsTeEdit *edit, const LsTeOp *stage, LsTeAxes axes);

gboolean ls_te_reorder(LsTeEdit *edit, const LsTeOp *stage, LsTeAxes order);
gboolean ls_te_compute_at(LsTeEdit *edit, const LsTeOp *stage, const LsTeOp *parent,
                          const LsTeAxis *axis);
gboolean ls_te_compute_inline(LsTeEdit *edit, const LsTeOp *stage);
gboolean ls_te_compute_root(LsTeEdit *edit, const LsTeOp *stage);
gboolean ls_te_set_scope(LsTeEdit *edit, const LsTeOp *stage, const char *scope);
gboolean ls_te_set_store_predicate(LsTeEdit *edit, const LsTeOp *stage, const LsExpr *predicate);
gboolean ls_te_double_buffer(LsTeEdit *edit, const LsTeOp *stage);
gboolean ls_te_bind(LsTeEdit *edit, const LsTeOp *stage, const LsTeAxis *axis,
                    const LsTeAxis *thread);

/* Parallel, vectorized or unrolled. */
gboolean ls_te_set_loop_kind(LsTeEdit *edit, const LsTeOp *stage, const LsTeAxis *axis,
                             LsLoopKind kind);
gboolean ls_te_pragma(LsTeEdit *edit, const LsTeOp *stage, const LsTeAxis *axis, const char *key,
                      const LsExpr *value);
gboolean ls_te_tensorize(LsTeEdit *edit, const LsTeOp *stage, const LsTeAxis *axis,
                         const struct LsStageIntrin *intrin);
gboolean ls_te_storage_align(LsTeEdit *edit, const LsTeOp *stage, const LsTeAxis *axis,
                             gint64 factor, gint64 offset);

/* These leave the stage that they make in `next->call.target`. */
gboolean ls_te_cache_read(LsTeEdit *edit, const LsBuffer *tensor, const char *scope,
                          LsTeOps readers);
gboolean ls_te_cache_write(LsTeEdit *edit, const LsTeOp *stage, const char *scope);
gboolean ls_te_rfactor(LsTeEdit *edit, const LsTeOp *stage, const LsTeAxis *axis,
                       gint64 factor_axis);
