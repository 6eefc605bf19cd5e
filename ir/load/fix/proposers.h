/* The proposers of fixes. Each looks at the diagnostic's step and adds no candidate if that is not
 * its kind. proposers.c has the table that says which codes they are asked about. */
#pragma once

#include "ir/timeline/proposal.h"

/* Asks every proposer that is listed for the code of the proposal's diagnostic. */
void ls_propose_all(LsProposal *proposal);

/* Any schedule. */
void ls_propose_other_order(LsProposal *proposal);

/* Tensor Expressions. */
void ls_propose_turned_attach(LsProposal *proposal);
void ls_propose_attached_readers(LsProposal *proposal);
void ls_propose_legal_attach(LsProposal *proposal);
void ls_propose_inline_for_attach(LsProposal *proposal);
void ls_propose_fresh_axes(LsProposal *proposal);
void ls_propose_other_axis(LsProposal *proposal);
void ls_propose_reorder_to_fuse(LsProposal *proposal);
void ls_propose_attached_caches(LsProposal *proposal);
void ls_propose_later_attach(LsProposal *proposal);
void ls_propose_present_reader(LsProposal *proposal);
void ls_propose_thread_extent(LsProposal *proposal);
void ls_propose_thread_from_zero(LsProposal *proposal);
void ls_propose_reduction_stage(LsProposal *proposal);
void ls_propose_own_reduce_axis(LsProposal *proposal);

/* TensorIR. */
void ls_propose_fresh_handles(LsProposal *proposal);
void ls_propose_block_placement(LsProposal *proposal);
void ls_propose_matching_split(LsProposal *proposal);
void ls_propose_other_loop(LsProposal *proposal);

/* Tensorize. */
void ls_propose_tile_schedule(LsProposal *proposal);
void ls_propose_inner_tile(LsProposal *proposal);
void ls_propose_packed_tile(LsProposal *proposal);
void ls_propose_fitted_tile(LsProposal *proposal);
void ls_propose_mended_intrinsic(LsProposal *proposal);
void ls_propose_row_copy(LsProposal *proposal);
void ls_propose_stage_tile(LsProposal *proposal);
