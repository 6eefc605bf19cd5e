{
    .name = "schedule/buffer-view",
    .summary = "The buffer is a view of another buffer, so it has no layout of its own.",
    .why = "A buffer from `T.match_buffer` inside a block only names part of its source.",
    .advice = "Change the layout of the source, through a block that uses it directly.",
    .example = "# `tile` works on a T.match_buffer of B\n"
               "sch.transform_layout(\"inner\", (\"write\", 0), lambda i, j: (j, i))",
},
{
    .name = "schedule/index-map-origin",
    .summary = "A new index does not count up from 0.",
    .why = "The new shape is taken from the largest value of each index, and buffers and "
           "loops start at 0.",
    .advice = "Drop the offset, or move it inside a split, as in `(i + 2) // 8, (i + 2) % 8`.",
    .example = "sch.transform_layout(\"B\", (\"write\", 0), lambda i, j: (i, j + 2))",
},
{
    .name = "schedule/index-map-not-invertible",
    .summary = "TVM cannot invert the index map.",
    .why = "Two elements must never share a place. TVM can tell only for maps that split, "
           "fuse and permute the indices without gaps.",
    .advice = "Build the map from `//`, `%` and `i * extent + j`. For a buffer, pass "
              "`assume_injective_transform=True` if you know that it is one to one.",
    .example = "sch.transform_layout(\"B\", (\"write\", 0), lambda i, j: (i + j, j))",
},
{
    .name = "schedule/layout-padding",
    .summary = "The new layout has more elements than the buffer, and no `pad_value` is "
               "given.",
    .why = "A split that does not divide its dimension leaves places that no element maps to. "
           "TVM wants to know what they hold.",
    .advice = "Pass `pad_value`, split by a divisor of the dimension, or pass "
              "`assume_injective_transform=True` to leave the padding undefined.",
    .example = "# B has 10 columns\n"
               "sch.transform_layout(\"B\", (\"write\", 0), lambda i, j: (i, j // 4, j % 4))",
},
{
    .name = "schedule/pad-value",
    .summary = "The pad value is not one value of the buffer's type, or loads from another "
               "buffer.",
    .why = "It is stored into the buffer as it is, wherever the padding is filled. TVM does "
           "not turn a Python integer into a float.",
    .advice = "Write `0.0` for a buffer of floats, and `0` for one of integers.",
    .example = "sch.transform_layout(\"B\", (\"write\", 0), lambda i, j: (i, j // 4, j % 4), "
               "pad_value=0)",
},
{
    .name = "schedule/nested-parameter",
    .summary = "A parameter's layout is changed through a block that lies inside another.",
    .why = "TVM looks for the function's parameters directly around the block's scope; this "
           "is a limit of its primitive.",
    .advice = "Name the buffer through the outer block, or change the layout before "
              "`blockize`.",
    .example = "sch.blockize(j)\n"
               "sch.transform_layout(\"C\", (\"write\", 0), lambda i, j: (j, i))",
},
{
    .name = "schedule/not-trivial-binding",
    .summary = "The block's axes are not its loops, one for one and in order.",
    .why = "`transform_block_layout` throws the block's loops away and makes one for each new "
           "axis, which would undo any split, fusion or reordering.",
    .advice = "Change the block's layout first, and then reshape the new loops.",
    .example = "sch.split(i, factors=[None, 4])\n"
               "sch.transform_block_layout(\"B\", lambda i, j: (j, i))",
},
{
    .name = "schedule/mixed-axis-kinds",
    .summary = "A new axis would be neither spatial nor a reduction.",
    .why = "The init runs where every reduce axis is at 0. An axis that is part spatial and "
           "part reduction has no such point.",
    .advice = "Fuse spatial axes only with spatial ones, and reduce axes only with reduce "
              "ones.",
    .example = "sch.transform_block_layout(\"C\", lambda i, j, k: (i, j * 16 + k))",
},
{
    .name = "schedule/block-padding",
    .summary = "The index map would add instances to the block.",
    .why = "A split that does not divide its axis makes new axes that run past the end, and "
           "TVM adds no guard for them.",
    .advice = "Round the axis up with `pad_einsum` first, or use `split`, which guards the "
              "extra iterations.",
    .example = "# j has 10 values\n"
               "sch.transform_block_layout(\"B\", lambda i, j: (i, j // 4, j % 4))",
},
{
    .name = "schedule/bad-padding",
    .summary = "`padding` does not give one positive number for each axis.",
    .why = "Each axis of the block is rounded up to a multiple of its number.",
    .advice = "List the reduce axes too, and give 1 for an axis that should stay as it is.",
    .example = "sch.pad_einsum(\"C\", [16, 16])",
},
{
    .name = "schedule/not-einsum",
    .summary = "The block is not an Einsum: an index is not a plain axis, or a buffer is "
               "listed twice.",
    .why = "Each dimension of a buffer grows with the one axis that indexes it. An index such "
           "as `y + ry` has no such axis.",
    .advice = "Stage the buffer with `reindex` first, and pad before `decompose_reduction`.",
    .example = "# `conv` reads X[y + ry]\n"
               "sch.pad_einsum(\"conv\", [8, 1])",
},
{
    .name = "schedule/symbolic-loop",
    .summary = "The loop's range is not constant.",
    .why = "TVM works out where each part ends when the call is made; this is a limit of its "
           "primitive.",
    .advice = "Split the loop, and partition the inner one.",
    .example = "# for i in range(n): ...\n"
               "sch.loop_partition(i, factors=[4, None])",
},
{
    .name = "schedule/partition-too-large",
    .summary = "The factors leave no iteration for the last part.",
    .why = "The factors are the lengths of the parts, and one more part always takes the "
           "rest.",
    .advice = "Leave the last length out, or put None for it.",
    .example = "# i has 8 iterations\n"
               "sch.loop_partition(i, factors=[4, 4])",
},
{
    .name = "schedule/partition-nested",
    .summary = "The block indexes a buffer with an axis of another block.",
    .why = "TVM widens each region to the ranges of the block's own axes, and finds none for "
           "this one; this is a limit of its primitive.",
    .advice = "Partition the loop before `blockize`.",
    .example = "sch.blockize(j)\n"
               "sch.loop_partition(i, factors=[4, None])",
},
{
    .name = "schedule/not-padding",
    .summary = "The block does not have the form of a padding.",
    .why = "The fill and the interior are read off one store of `T.if_then_else(inside, "
           "value, pad)`, whose condition must bound each axis on its own.",
    .advice = "Apply it to the block that pads, before fusing its loops or inlining it.",
    .example = "sch.decompose_padding(\"relu\", i)",
},
{
    .name = "schedule/rolling-dependence",
    .summary = "Another block writes the same buffer, or overwrites an input.",
    .why = "A rolling buffer keeps values from earlier tiles, which holds only if one block "
           "writes them and its inputs stay as they were.",
    .advice = "Roll the buffer before `decompose_reduction` and `decompose_padding`, which "
              "add a second writer.",
    .example = "sch.decompose_reduction(\"rows\", k)\n"
               "sch.rolling_buffer(\"rows_update\", 0)",
},
{
    .name = "schedule/rolling-not-tiled",
    .summary = "The producer and its consumers share no loop.",
    .why = "The window is what one iteration of their common loop needs. Without such a loop "
           "it is the whole buffer.",
    .advice = "Attach the producer under the consumer's tile loop with `compute_at` first.",
    .example = "# `rows` is still at the root\n"
               "sch.rolling_buffer(\"rows\", 0)",
},
{
    .name = "schedule/rolling-pattern",
    .summary = "The producer's tiles do not slide with an overlap.",
    .why = "There is something to keep only where a tile starts at `loop * stride` and is "
           "longer than that stride.",
    .advice = "Roll the producer of a stencil, attached under loops that are not fused. Tiles "
              "that do not overlap need no rolling: lowering shrinks their buffer.",
    .example = "sch.compute_at(\"scale\", i)\n"
               "sch.rolling_buffer(\"scale\", 0)",
},
{
    .name = "schedule/rolling-index-type",
    .summary = "The loop to roll along has a 64-bit index.",
    .why = "TVM compares the index with a 32-bit constant and fails an internal check; this "
           "is a limit of its primitive.",
    .advice = "Give the function 32-bit shapes.",
    .example = "# for y in range(T.int64(16)): ...\n"
               "sch.rolling_buffer(\"rows\", 0)",
},
{
    .name = "schedule/range-count",
    .summary = "`gen_new_ranges` does not give one range for each axis of the block.",
    .why = "TVM counts the ranges against the block's axes, although they describe the "
           "buffer's dimensions; this is a limit of its primitive.",
    .advice = "Where the two differ in number, write the region into the block's `T.reads` or "
              "`T.writes`.",
    .example = "sch.annotate_buffer_access(C, 0, \"read\", lambda i, j, k: (i, (0, 16)))",
},
{
    .name = "schedule/copy-region",
    .summary = "The region to copy depends on a variable that is not a loop around it.",
    .why = "TVM makes an axis of the copy block for every variable in the region, and has a "
           "range only for loops; this is a limit of its primitive.",
    .advice = "Choose a loop inside the symbolic one, or use `cache_read` or `cache_write` "
              "and attach the cache.",
    .example = "# for i in range(8): for j in range(n): ...\n"
               "sch.read_at(i, B, 0, \"shared\")",
},
{
    .name = "schedule/not-epilogue",
    .summary = "The second block cannot be folded into the reduction.",
    .why = "The epilogue moves into the init and into every update, so it must be one "
           "unguarded store over the reduction's spatial axes that uses the result once and "
           "does not scale it.",
    .advice = "Use `reverse_compute_at` to run the epilogue after each tile of the reduction.",
    .example = "# `scale` computes C[i, j] * 2\n"
               "sch.fuse_reduction_epilogue(\"C\", \"scale\")",
},
{
    .name = "schedule/copy-position",
    .summary = "There is no place for the copy under the loop.",
    .why = "`read_at` copies before the first reader, so no write may follow that. `write_at` "
           "copies after the last writer, and TVM allows no read after that.",
    .advice = "Pass a loop around the block that does not also hold the buffer's other users.",
    .example = "sch.compute_at(B, i)\n"
               "sch.write_at(i, B, 0, \"shared\")",
},
{
    .name = "schedule/not-single-point",
    .summary = "The block accesses more than one element of the buffer at a time.",
    .why = "The index map gives one place in the cache for each instance of the block.",
    .advice = "Use `cache_read` or `cache_write`, and then `transform_layout` on the cache.",
    .example = "# `blur` reads A[i], A[i + 1] and A[i + 2]\n"
               "sch.reindex_cache_read(\"blur\", 0, \"shared\", lambda i: (i,))",
},
{
    .name = "schedule/index-map-axes",
    .summary = "The index map and the access do not use the same axes.",
    .why = "The copy runs over the axes that index the buffer, and each of its elements needs "
           "one place in the cache.",
    .advice = "Return exactly the axes that the block indexes the buffer with, in any order "
              "or split.",
    .example = "# C reads B[k, j]\n"
               "sch.reindex_cache_read(\"C\", 1, \"shared\", lambda i, j, k: (i, j, k))",
},
{
    .name = "schedule/not-in-place",
    .summary = "The block does not both read and write the buffer.",
    .why = "`cache_inplace` copies a region in before the block and back out after it.",
    .advice = "Use `cache_read` for a buffer that is only read.",
    .example = "sch.cache_inplace(\"C\", 0, \"local\")",
},
{
    .name = "schedule/no-index-arithmetic",
    .summary = "The block has fewer than two index expressions to cache.",
    .why = "Only expressions of the block's axes are tabulated, and only if they occur at "
           "least `cse_thresh` times. With fewer than two, TVM fails an internal check.",
    .advice = "Leave the call out, or lower `cse_thresh`.",
    .example = "# `scale` computes A[i, j] * 2\n"
               "sch.cache_index(\"scale\", \"global\")",
},
{
    .name = "schedule/unbound-axis",
    .summary = "TVM accepts the call, but its result uses a block's axes outside that block.",
    .why = "`cache_inplace` writes its copies in terms of the block's own axes, which do not "
           "exist beside it. Loopscope shows the copies with the axes' bindings in their "
           "place.",
    .advice = "Apply it to a block without axes, or to one whose region does not depend on "
              "them.",
    .example = "sch.decompose_reduction(\"C\", k)\n"
               "sch.cache_inplace(\"C_update\", 0, \"local\")",
},
