/* Identities of loops, blocks, buffers and variables. A rewrite that keeps a thing keeps its id,
 * which is how handles and selections follow it from step to step. */
#pragma once

#include "ir/core/list.h"

/* 0 is no node. */
typedef guint LsId;
typedef LS_LIST(LsId) LsIds;

/* Unique in the process, and rising, so previews made on other threads never collide. */
LsId ls_id_new(void);

gboolean ls_ids_contain(LsIds ids, LsId id);

/* Node @from of one step became node @to of the next: two links for a split, two for a fuse. */
typedef struct {
  LsId from, to;
} LsLink;
typedef LS_LIST(LsLink) LsLinks;
