#include "ir/load/fix/proposers.h"

/* A pattern is a code, or ends in `*`. Among fixes that are equally good, the earlier row wins. */
static const struct {
  const char *pattern;
  LsProposer propose;
} proposers[] = {
    {"attach/output-not-root", ls_propose_turned_attach},
    {"attach/cycle", ls_propose_turned_attach},
    {"attach/not-a-consumer", ls_propose_turned_attach},
    {"attach/not-a-consumer", ls_propose_attached_readers},
    {"attach/not-a-consumer", ls_propose_legal_attach},
    {"attach/not-a-consumer", ls_propose_inline_for_attach},
    {"attach/cycle", ls_propose_legal_attach},
    {"attach/inlined-*", ls_propose_legal_attach},
    {"attach/recomputed", ls_propose_legal_attach},
    {"attach/varying-size", ls_propose_legal_attach},
    {"attach/varying-size", ls_propose_inline_for_attach},
    {"attach/stale-axis", ls_propose_fresh_axes},
    {"attach/stale-axis", ls_propose_later_attach},
    {"attach/thread-extent", ls_propose_thread_extent},
    {"attach/thread-extent", ls_propose_matching_split},
    {"attach/thread-offset", ls_propose_thread_from_zero},
    {"compute/nested-reduction", ls_propose_reduction_stage},
    {"compute/shared-axis", ls_propose_own_reduce_axis},
    {"compute/not-a-reader", ls_propose_present_reader},
    {"tensorize/*", ls_propose_tile_schedule},
    {"tensorize/*", ls_propose_mended_intrinsic},
    {"tensorize/*", ls_propose_row_copy},
    {"tensorize/stride", ls_propose_packed_tile},
    {"tensorize/*", ls_propose_fitted_tile},
    {"tensorize/*", ls_propose_stage_tile},
    {"schedule/not-single-block", ls_propose_inner_tile},
    {"compute/bad-call", ls_propose_reorder_to_fuse},
    {"compute/bad-call", ls_propose_other_axis},
    {"verify/race", ls_propose_other_axis},
    {"verify/out-of-scope", ls_propose_attached_caches},
    {"*/stale-*", ls_propose_fresh_handles},
    {"attach/*", ls_propose_block_placement},
    {"schedule/*", ls_propose_block_placement},
    {"verify/*", ls_propose_block_placement},
    {"attach/stale-axis", ls_propose_other_order},
    {"compute/*", ls_propose_other_order},
    {"schedule/*", ls_propose_other_order},
    {"verify/*", ls_propose_other_order},
    {"schedule/*", ls_propose_other_loop},
    {"verify/*", ls_propose_other_loop},
};

void ls_propose_all(LsProposal *proposal) {
  for (gsize i = 0; i < G_N_ELEMENTS(proposers); i++)
    if (g_pattern_match_simple(proposers[i].pattern, proposal->diag->code->name))
      proposers[i].propose(proposal);
}
