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
{
    .name = "schedule/repeated-loop",
    .summary = "The same loop is given twice.",
    .why = "Each loop can take only one place in the result.",
    .advice = "List each loop once.",
    .example = "sch.reorder(i, j, i)",
},
{
    .name = "schedule/ordered-axis",
    .summary = "A block under the loops has a scan or opaque axis.",
    .why = "Iterations of such an axis depend on the ones before them, so their order is part of "
           "the result.",
    .advice = "Reorder only loops outside the block, or declare the axis spatial if its iterations "
              "are independent.",
    .example = "# vi = T.axis.scan(16, i)\n"
               "sch.reorder(j, i)",
},
{
    .name = "schedule/not-a-permutation",
    .summary = "The new order does not list each axis exactly once.",
    .why = "The axes are only rearranged; none can be dropped or repeated.",
    .advice = "Give each position from 0 to the number of axes less one.",
    .example = "sch.reorder_block_iter_var(block, [0, 0, 1])",
},
{
    .name = "schedule/merge-shape",
    .summary = "The loops to merge differ in depth or extent.",
    .why = "The merged loops run both bodies for the same iterations, level by level.",
    .advice =
        "Split or fuse until the nests agree, or attach one block to the other with `compute_at`.",
    .example = "# i has 16 iterations, and r has 12\n"
               "sch.merge(i, r)",
},
{
    .name = "schedule/other-scope",
    .summary = "The loops or blocks lie in different blocks.",
    .why =
        "A block hides its inside from the schedule around it, so nothing moves across its edge.",
    .advice = "Apply the primitive before `blockize`.",
    .example = "sch.blockize(j)\n"
               "sch.merge(j, r)",
},
{
    .name = "schedule/carried-axis",
    .summary = "The loop drives a reduce axis, so its iterations cannot run at the same time.",
    .why = "They all update the same element. Only the threads of one thread block can combine "
           "partial results.",
    .advice =
        "Choose a spatial loop, bind to `threadIdx`, or make the loop spatial with `rfactor`.",
    .example = "i, j, k = sch.get_loops(\"C\")\n"
               "sch.parallel(k)",
},
{
    .name = "schedule/thread-axis",
    .summary = "The name is not a thread axis.",
    .why = "A loop can be bound to `blockIdx`, `threadIdx` or `vthread`, each with `.x`, `.y` or "
           "`.z`.",
    .advice = "Use one of those names.",
    .example = "sch.bind(i, \"threadidx.x\")",
},
{
    .name = "schedule/uneven-access",
    .summary = "The block accesses the buffer at several different indices.",
    .why = "The primitive gives each iteration one element of the buffer.",
    .advice = "Stage the buffer with `cache_read`, or inline the producer with `compute_inline`, "
              "which both allow it.",
    .example = "# blur reads img[x] and img[x + 1]\n"
               "sch.reindex(\"blur\", (\"read\", 0))",
},
{
    .name = "schedule/opaque-access",
    .summary = "The buffer is used by its address or through a view.",
    .why = "Such a use cannot be rewritten element by element.",
    .advice =
        "Apply the primitive before `tensorize`, or to a buffer that is only loaded and stored.",
    .example = "sch.tensorize(j, \"dot_product\")\n"
               "sch.compute_inline(\"A_local\")",
},
{
    .name = "schedule/inline-reduction",
    .summary = "A reduction cannot be inlined.",
    .why = "Its value builds up over many iterations, so it is no expression that could stand in "
           "for a load.",
    .advice = "Attach it with `compute_at` or `reverse_compute_at`. At the innermost loop, its "
              "buffer shrinks to one element.",
    .example = "sch.compute_inline(\"total\")",
},
{
    .name = "schedule/inline-buffers",
    .summary = "The block has several outputs, or not exactly one computed input.",
    .why = "Inlining removes one buffer: the block's only output, or with `reverse_compute_inline` "
           "its only input from another block.",
    .advice = "Inline the other producers first, or attach the block instead.",
    .example = "# join reads both left and right\n"
               "sch.reverse_compute_inline(\"join\")",
},
{
    .name = "schedule/inline-body",
    .summary = "The block's body is not one unguarded store.",
    .why = "Only the value of a single store can be substituted for a load.",
    .advice = "Inline before `blockize` and before splits that leave a guard.",
    .example = "sch.split(j, factors=[None, 3])\n"
               "sch.reverse_compute_inline(\"relu\")",
},
{
    .name = "schedule/inline-index",
    .summary = "The block's axes cannot be recovered from the buffer's indices.",
    .why = "Inlining runs the block for the element at hand, which needs one iteration for each "
           "element.",
    .advice = "Inline in the other direction, or attach the block instead.",
    .example = "# prob[i, j] reads total[i]\n"
               "sch.reverse_compute_inline(\"prob\")",
},
{
    .name = "schedule/inline-producer",
    .summary = "The producer cannot absorb the block.",
    .why = "It must be the only producer, store each value once, and have no other consumer, since "
           "its buffer goes away.",
    .advice = "Use `reverse_compute_at`, or `fuse_reduction_epilogue` after a reduction.",
    .example = "# relu reads the result of a matmul\n"
               "sch.reverse_compute_inline(\"relu\")",
},
{
    .name = "schedule/not-an-ancestor",
    .summary = "The loop is not around the block.",
    .why = "The new block goes in front of one of the block's own loops.",
    .advice = "Take the loop from `get_loops` of this block.",
    .example = "i, j = sch.get_loops(\"relu\")\n"
               "sch.decompose_reduction(\"dense\", j)",
},
{
    .name = "schedule/init-inside-reduction",
    .summary = "The init would stand inside a reduce loop.",
    .why = "It would reset the sum in each iteration of that loop, and lose what had been added.",
    .advice = "Decompose at the outermost reduce loop, or further out.",
    .example = "k_0, k_1 = sch.split(k, factors=[None, 4])\n"
               "sch.decompose_reduction(\"C\", k_1)",
},
{
    .name = "schedule/annotation-kept",
    .summary = "The annotation is already there, and the new value is ignored.",
    .why = "TVM's `annotate` never overwrites, and says nothing.",
    .advice = "Call `unannotate` first.",
    .example = "sch.annotate(i, \"pragma_unroll\", 16)\n"
               "sch.annotate(i, \"pragma_unroll\", 64)",
},
{
    .name = "schedule/no-annotation",
    .summary = "There is no such annotation to remove.",
    .why = "A missing key is more likely a mistake than a wish to do nothing.",
    .advice = "Check the key, and that it is on this block or loop.",
    .example = "sch.unannotate(i, \"pragma_unroll\")",
},
{
    .name = "schedule/axis-range",
    .summary = "The buffer has no such dimension.",
    .why = "Dimensions count from 0, or from the end if negative.",
    .advice = "Choose one within the range in the message.",
    .example = "sch.storage_align(\"A_shared\", 0, axis=2, factor=32, offset=8)",
},
{
    .name = "schedule/bad-decision",
    .summary = "A recorded decision does not fit the call.",
    .why =
        "The decision stands for the random choice, so it must be one that could have been made.",
    .advice = "Correct it, or leave it out to draw a new one.",
    .example = "sch.sample_categorical([1, 2, 4], [0.3, 0.3, 0.4], decision=3)",
},
{
    .name = "schedule/unknown-reducer",
    .summary = "The block does not reduce in a way that TVM knows.",
    .why = "Partial results are combined in another order, which is right only for a reducer that "
           "is associative and starts at its identity. TVM knows sum, product, minimum, maximum, a "
           "pair of sums, argmax and argmin, with the running value on the left.",
    .advice = "Write the update as `C[i] = C[i] + x`, start it at the identity, and add any bias "
              "in a later block.",
    .example = "# with T.init(): C[vi] = bias[vi]\n"
               "sch.rfactor(k, factor_axis=0)",
},
{
    .name = "schedule/rfactor-loop",
    .summary = "The loop is not a plain reduce loop.",
    .why = "`rfactor` turns a serial loop that drives only reduce axes into a dimension of partial "
           "results.",
    .advice = "Factor a reduce loop, before fusing it with a spatial one and before binding or "
              "unrolling it.",
    .example = "i, k = sch.get_loops(\"total\")\n"
               "sch.rfactor(i, factor_axis=0)",
},
{
    .name = "schedule/rfactor-not-first",
    .summary = "Another block comes first in the reduction's loops.",
    .why = "The partial results are computed before the whole nest, where that block's output is "
           "not there yet.",
    .advice = "Call `rfactor` first, and attach the producer to the new block afterwards.",
    .example = "sch.compute_at(\"square\", i)\n"
               "sch.rfactor(k, factor_axis=0)",
},
{
    .name = "schedule/not-divisible",
    .summary = "The inner loops do not cover a whole tile of the block's axes.",
    .why = "The new block stands for one rectangular tile, so each axis must be `outer * tile + "
           "inner`, with no guard that cuts a tile short.",
    .advice = "Put the inner parts of the splits innermost, and pad with `pad_einsum` where a "
              "factor does not divide the extent.",
    .example = "# i has 20 iterations\n"
               "i_0, i_1 = sch.split(i, factors=[None, 8])\n"
               "sch.blockize(i_1)",
},
{
    .name = "schedule/not-adjacent",
    .summary = "The blocks to wrap are not next to each other.",
    .why = "They become the body of one block, with nothing between them.",
    .advice = "Include the blocks between them too.",
    .example = "sch.blockize([first, third])",
},
{
    .name = "schedule/rfactor-sibling",
    .summary = "Another block stands directly in one of the reduction's loops.",
    .why = "TVM's `rfactor` expects each other block there to have a loop of its own, and fails an "
           "internal check if not. This is a limit of TVM.",
    .advice = "Attach with `preserve_unit_loops=True`, or call `rfactor` before attaching.",
    .example = "sch.reverse_compute_at(\"mean\", i)\n"
               "sch.rfactor(k, factor_axis=0)",
},
