{
    .name = "schedule/bad-argument",
    .summary = "A primitive was called with missing, unknown or wrongly typed arguments.",
    .why = "TVM's Python layer checks each call against the primitive's signature.",
    .advice = "Compare the call with the primitive's parameters in the table of primitives.",
    .example = "sch.split(i, 8)",
},
{
    .name = "schedule/unknown-function",
    .summary = "The function to schedule is not in the module, or has not been chosen.",
    .why = "Blocks are looked up in one function: the only one, `main`, or the one given to "
           "`work_on`.",
    .advice = "Call `sch.work_on(name)` first, or pass `func_name`.",
    .example = "sch.work_on(\"matmull\")",
},
{
    .name = "schedule/unknown-block",
    .summary = "No block has that name.",
    .why = "Primitives rename and remove blocks: `decompose_reduction` turns `C` into `C_update`, "
           "and an inlined block is gone.",
    .advice =
        "Use a name from the list in the message, or keep the handle that an earlier call gave.",
    .example = "sch.decompose_reduction(\"C\", k)\n"
               "sch.get_block(\"C\")",
},
{
    .name = "schedule/ambiguous-block",
    .summary = "Several blocks have that name.",
    .why = "A cache block is named after its buffer and scope, so two caches of one buffer share a "
           "name.",
    .advice = "Keep the handle that the call which made the block returned.",
    .example = "sch.cache_read(\"left\", 0, \"local\")\n"
               "sch.cache_read(\"right\", 0, \"local\")\n"
               "sch.get_block(\"base_local\")",
},
{
    .name = "schedule/stale-handle",
    .summary = "The loop or block no longer exists.",
    .why = "Split, fuse, inlining and the attach primitives replace loops and blocks. A handle to "
           "an old one names nothing.",
    .advice = "Use the handles that the earlier call returned, or fetch the loops again with "
              "`get_loops`.",
    .example = "i_0, i_1 = sch.split(i, factors=[None, 8])\n"
               "sch.parallel(i)",
},
{
    .name = "schedule/foreign-handle",
    .summary = "The handle belongs to another schedule.",
    .why = "A handle names a node of the schedule that gave it out, and of copies made after that.",
    .advice = "Fetch the loop or block from the schedule that the call is made on.",
    .example = "other = sch.copy()\n"
               "i_0, i_1 = other.split(i, factors=[None, 8])\n"
               "sch.parallel(i_0)",
},
{
    .name = "schedule/index-map-rank",
    .summary = "An index map takes the wrong number of indices.",
    .why = "The map is given one index for each dimension of the buffer, or for each axis of the "
           "block.",
    .advice = "Give the function one parameter for each of them.",
    .example = "sch.transform_layout(\"C\", (\"write\", 0), lambda i: (i // 4, i % 4))",
},
{
    .name = "schedule/annotated-loop",
    .summary = "The loop is bound to a thread or annotated, and the primitive would replace it.",
    .why = "The new loops start plain, and TVM will not guess which of them the binding or "
           "annotation belongs to.",
    .advice = "Split, fuse and merge first; bind and annotate the resulting loops.",
    .example = "sch.bind(i, \"blockIdx.x\")\n"
               "sch.split(i, factors=[None, 8])",
},
{
    .name = "schedule/loop-start",
    .summary = "The loop does not start at 0.",
    .why = "TVM writes new indices as if the loop did; this is a limit of its primitives.",
    .advice = "Apply the primitive before `loop_partition`, or write the loop from 0 and add the "
              "offset in the index.",
    .example = "head, tail = sch.loop_partition(i, factors=[4, None])\n"
               "sch.split(tail, factors=[None, 2])",
},
{
    .name = "schedule/not-only-child",
    .summary = "An outer loop holds other statements beside the inner loop.",
    .why = "The loops must form a perfect nest. Otherwise the other statements would run a "
           "different number of times.",
    .advice = "Reshape the loops before attaching blocks or decomposing a reduction between them.",
    .example = "sch.compute_at(producer, i)\n"
               "sch.fuse(i, j)",
},
{
    .name = "schedule/not-nested",
    .summary = "The loops do not lie one inside the other in the way that the primitive needs.",
    .why = "`fuse` takes adjacent loops, outermost first. `reorder` takes loops of one nest, "
           "within one block.",
    .advice = "Bring the loops together with `reorder`, and pass them from the outside in.",
    .example = "i, j, k = sch.get_loops(\"C\")\n"
               "sch.fuse(i, k)",
},
{
    .name = "schedule/dependent-loop",
    .summary = "One loop's range depends on another loop that would no longer be outside it.",
    .why = "A range can only use variables that are defined further out.",
    .advice = "Keep the two loops in their order, or pad the inner one to a fixed extent.",
    .example = "# for i in range(8): for j in range(i): ...\n"
               "sch.reorder(j, i)",
},
{
    .name = "schedule/not-single-block",
    .summary = "The loop holds several blocks, or none.",
    .why = "The primitive rewrites the loop for the axes of exactly one block.",
    .advice = "Apply it before attaching other blocks under the loop, or choose a loop further in.",
    .example = "sch.compute_at(producer, i)\n"
               "sch.blockize(i)",
},
{
    .name = "schedule/bad-factor",
    .summary = "A split factor is not positive, is too large, or more than one is None.",
    .why = "Each factor becomes the extent of a loop, and only one of them can be worked out from "
           "the rest.",
    .advice = "Give positive factors, with at most one None.",
    .example = "sch.split(i, factors=[None, 0])",
},
{
    .name = "schedule/factors-too-small",
    .summary = "The factors do not cover the loop.",
    .why = "The new loops would run fewer iterations than the old one, and leave work undone.",
    .advice = "Put None for one factor. A product that is too large is fine: the extra iterations "
              "are guarded.",
    .example = "# i has 20 iterations\n"
               "sch.split(i, factors=[4, 4])",
},
{
    .name = "schedule/root-block",
    .summary = "The primitive was given the root block.",
    .why = "It works on a block within a scope, and nothing lies around the root.",
    .advice = "Pass one of the blocks inside it.",
    .example = "sch.compute_inline(\"root\")",
},
{
    .name = "schedule/not-complete",
    .summary = "The block is not a complete block.",
    .why = "A complete block has only spatial axes, is the only writer of its outputs and does not "
           "read them. Only then is each element a plain function of the block's inputs, which can "
           "be computed anywhere.",
    .advice = "For a reduction, use `compute_at` instead of inlining. For two writers, apply the "
              "primitive before the call that made the second.",
    .example = "sch.decompose_reduction(\"C\", k)\n"
               "sch.compute_inline(\"C_init\")",
},
{
    .name = "schedule/not-reduction",
    .summary = "The block is not a reduction block.",
    .why = "A reduction has an init, affine bindings and no other writer of its output, which its "
           "reduce axes do not index. Only then can its init and its updates be rearranged.",
    .advice = "Apply the primitive once, to the block that has the `T.init`.",
    .example = "sch.decompose_reduction(\"C\", k)\n"
               "sch.decompose_reduction(\"C_update\", k)",
},
{
    .name = "schedule/not-complete-or-reduction",
    .summary = "The block is neither complete nor a reduction, so it cannot be moved.",
    .why = "Moving a block rebuilds its loops and may repeat its work. That is harmless only if "
           "the block alone decides the elements that it writes.",
    .advice = "Attach blocks before `decompose_reduction`, which leaves two writers of one buffer.",
    .example = "sch.decompose_reduction(\"C\", k)\n"
               "sch.compute_at(\"C_update\", j)",
},
{
    .name = "schedule/not-compact-dataflow",
    .summary = "A block under the loop is neither complete nor a reduction.",
    .why = "TVM decides that iterations are independent from the kinds of the blocks' axes, which "
           "it trusts only for those two classes of block.",
    .advice = "Call `parallel`, `vectorize` and `bind` before `decompose_reduction`.",
    .example = "sch.decompose_reduction(\"C\", k)\n"
               "sch.parallel(i)",
},
{
    .name = "schedule/not-stage-pipeline",
    .summary = "The blocks of the scope do not form a plain chain of producers and consumers.",
    .why = "Moving and inlining assume that all that a block reads has been written before it, and "
           "that nothing is overwritten after it was read.",
    .advice = "Mend the step that left a read uncovered. If the program works in place, stage the "
              "buffer with `cache_inplace`, or schedule its loops only.",
    .example = "# `scale` reads A, and a later block writes A\n"
               "sch.compute_inline(\"scale\")",
},
{
    .name = "schedule/not-leaf",
    .summary = "The block holds other blocks.",
    .why = "The primitive rewrites loads and stores in the block's own body.",
    .advice = "Apply it before `blockize`, or to the inner block.",
    .example = "outer = sch.blockize(j)\n"
               "sch.reindex(outer, (\"read\", 0))",
},
{
    .name = "schedule/not-affine",
    .summary = "A block's axes are not bound to plain splits and fusions of its loops.",
    .why = "TVM reorders iterations only where each combination of axis values is visited in a way "
           "that it can follow.",
    .advice = "Reshape the loops before attaching blocks under them.",
    .example = "sch.compute_at(producer, fused)\n"
               "sch.reorder(fused, outer)",
},
{
    .name = "schedule/only-block",
    .summary = "The block is the only statement of its scope.",
    .why = "Inlining or moving it would leave the enclosing block empty.",
    .advice = "Apply the primitive to the enclosing block, or before `blockize`.",
    .example = "sch.blockize(i)\n"
               "sch.compute_inline(\"B\")",
},
{
    .name = "schedule/storage-scope",
    .summary = "The storage scope is not one that TVM knows.",
    .why = "A scope starts with a known kind of memory: global, shared, warp, local, texture, or a "
           "matrix fragment.",
    .advice = "Use one of those, with a tag after a dot if you need one: \"local.accumulator\".",
    .example = "sch.cache_read(\"C\", 0, \"scratch\")",
},
{
    .name = "schedule/buffer-index",
    .summary = "The block has no such read or write region.",
    .why = "Buffers are chosen by their position in the block's `T.reads` or `T.writes`. A "
           "reduction's own output is not among its reads.",
    .advice = "Take the index from the list in the message.",
    .example = "sch.cache_read(\"C\", 2, \"shared\")",
},
{
    .name = "schedule/not-allocated",
    .summary = "The buffer is a parameter or a view, so its storage cannot be changed.",
    .why = "The caller owns a parameter, and decides its scope, type and alignment.",
    .advice = "Stage it with `cache_write` and change the cache.",
    .example = "sch.set_scope(\"out\", 0, \"shared\")",
},
{
    .name = "schedule/several-writers",
    .summary = "The buffer has more than one writer.",
    .why = "A cache is filled or written back after the one block that produces the buffer.",
    .advice = "Add caches before `decompose_reduction`, which makes a second writer.",
    .example = "sch.decompose_reduction(\"C\", k)\n"
               "sch.cache_write(\"C_update\", 0, \"local\")",
},
