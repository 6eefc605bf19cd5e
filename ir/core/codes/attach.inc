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
