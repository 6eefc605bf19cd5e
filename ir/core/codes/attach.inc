{
    .name = "attach/output-not-root",
    .summary = "An output was attached inside a loop, or inlined.",
    .why = "The caller expects every element of an output. An attached block computes only what "
           "its consumers read, and an inlined one stores nothing.",
    .advice = "Leave the output at the root and attach its producer inside it, or move it with "
              "`reverse_compute_at`, which keeps all of its elements.",
    .example = "sch.compute_at(sch.get_block(\"out\"), j_0)",
},
{
    .name = "attach/not-a-consumer",
    .summary = "A reader of the attached block lies outside the loop.",
    .why = "Inside the loop, the block computes only what that iteration needs. A reader elsewhere "
           "would find elements missing.",
    .advice = "Attach at a loop that holds every reader, or first move the other readers under "
              "the loop.",
    .example = "# `left` and `right` both read `base`\n"
               "i, j = sch.get_loops(\"left\")\n"
               "sch.compute_at(sch.get_block(\"base\"), i)",
},
{
    .name = "attach/stale-axis",
    .summary = "The loop no longer exists.",
    .why = "Split, fuse and the attach primitives build new loops. A handle to an old one names "
           "nothing.",
    .advice = "Use the loops that the earlier call returned, or fetch the loops again.",
    .example = "i_0, i_1 = sch.split(i, factors=[None, 8])\n"
               "sch.compute_at(block, i)",
},
{
    .name = "attach/not-a-producer",
    .summary = "A producer of the moved block lies outside the loop.",
    .why = "Inside the loop, the block works on what that iteration has produced. TVM does not "
           "work out what a producer elsewhere has done by then.",
    .advice = "Attach the other producers under the loop first, with `compute_at`.",
    .example = "# `join` reads both `left` and `right`\n"
               "i, j = sch.get_loops(\"left\")\n"
               "sch.reverse_compute_at(\"join\", i)",
},
{
    .name = "attach/other-scope",
    .summary = "The block and the loop lie in different blocks.",
    .why =
        "A block hides its inside from the schedule around it, so nothing moves across its edge.",
    .advice = "Attach before `blockize`, or at a loop outside the wrapping block.",
    .example = "sch.blockize(j)\n"
               "sch.compute_at(\"A_shared\", k)",
},
{
    .name = "attach/already-inside",
    .summary = "The block is already inside the loop.",
    .why = "TVM moves a block only into a loop that does not hold it yet, so an attached block "
           "cannot be moved further out.",
    .advice = "Attach at the outer loop in the first place.",
    .example = "sch.compute_at(\"A_shared\", k_1)\n"
               "sch.compute_at(\"A_shared\", k_0)",
},
{
    .name = "attach/no-room",
    .summary = "The loop's body has no place between the block's producers and its consumers.",
    .why = "The block must run after all that it reads and before all that reads it.",
    .advice = "Attach at the inner loop that holds both, or leave `index` at -1.",
    .example = "sch.compute_at(\"A_shared\", k_0, index=5)",
},
{
    .name = "attach/unsolvable-region",
    .summary =
        "TVM cannot work out which iterations of the block belong to an iteration of the loop.",
    .why = "It solves only indices that are an axis, a tile of one, or a quotient or remainder of "
           "one. A window such as `A[v:v + 3]` is none of these. This is a limit of TVM.",
    .advice = "Attach the other way round: `compute_at` the producer under the consumer's loop.",
    .example = "# down reads across[y:y + 3, x]\n"
               "sch.reverse_compute_at(\"down\", y)",
},
