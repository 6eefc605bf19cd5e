{
    .name = "tensorize/dtype",
    .summary = "A buffer holds another element type than the intrinsic's.",
    .why = "An instruction reads and writes elements of one fixed width and format.",
    .advice = "Use the variant of the intrinsic for this type, or convert the operand in a stage "
              "of its own.",
    .example = "# A holds float16, and the description declares float32\n"
               "sch.tensorize(i_1, \"tile_mma\")",
},
{
    .name = "tensorize/extent",
    .summary = "The tile has another size than the intrinsic.",
    .why = "An intrinsic computes a fixed number of elements at each call.",
    .advice = "Split each loop by the extent of the description's loop that it stands for.",
    .example = "j_0, j_1 = sch.split(j, factors=[None, 16])  # the intrinsic is 8 wide\n"
               "sch.tensorize(i_1, \"tile_mma\")",
},
{
    .name = "tensorize/loops",
    .summary = "The tile's loops differ from the description's in number, order or form.",
    .why = "TVM walks both nests in step. It does not reorder loops, and does not look past one "
           "that runs once.",
    .advice = "Tensorize at the first of as many loops as the description has, in its order. "
              "`loopscope fit` works them out.",
    .example = "sch.reorder(i_0, j_0, k_0, i_1, k_1, j_1)\n"
               "sch.tensorize(i_1, \"tile_mma\")",
},
{
    .name = "tensorize/axis-kind",
    .summary = "An axis is spatial on one side and a reduction on the other.",
    .why = "The kinds tell later steps which iterations may run at once, so both sides must agree "
           "on them.",
    .advice = "Declare the axis that is summed over with `R` in the description.",
    .example = "vi, vj, vk = T.axis.remap(\"SSS\", [i, j, k])\n"
               "C[vi, vj] = C[vi, vj] + A[vi, vk] * B[vj, vk]",
},
{
    .name = "tensorize/index",
    .summary = "A buffer is indexed differently from the description's.",
    .why = "The intrinsic is handed a pointer, and walks the last dimensions of the buffer in its "
           "own way. The order of the loops does not change that.",
    .advice = "Stage the operand through a copy that has the layout that the intrinsic needs, or "
              "use its transposed variant.",
    .example = "# the block reads B[vk, vj], and the description Y[vj, vk]\n"
               "sch.tensorize(i_1, \"tile_mma\")",
},
{
    .name = "tensorize/operator",
    .summary = "The tile computes another expression than the description.",
    .why = "TVM compares values operator for operator. Even `a + b` and `b + a` differ.",
    .advice = "Write the description as the block is written. Keep casts and padding conditions "
              "in stages of their own.",
    .example = "# the block has A * B + C, and the description C + A * B\n"
               "sch.tensorize(i_1, \"tile_mma\")",
},
{
    .name = "tensorize/init",
    .summary = "One side initialises the sum, and the other only adds to it.",
    .why = "A tile is one of many that add to the same elements, so the initialisation cannot be "
           "part of it.",
    .advice = "Call `decompose_reduction` before `tensorize`, and leave `T.init` out of the "
              "description.",
    .example = "sch.reorder(i_0, j_0, k_0, i_1, j_1, k_1)\n"
               "sch.tensorize(i_1, \"tile_mma\")",
},
{
    .name = "tensorize/predicate",
    .summary = "The tile is guarded by a condition.",
    .why = "A split by a factor that does not divide its loop leaves the last tile partly empty, "
           "and an intrinsic cannot skip elements.",
    .advice = "Pad the computation to whole tiles with `pad_einsum` before splitting.",
    .example = "i_0, i_1 = sch.split(i, factors=[None, 8])  # i runs 35 times\n"
               "sch.tensorize(i_1, \"tile_mma\")",
},
{
    .name = "tensorize/scope",
    .summary = "A buffer lies in another kind of memory than the intrinsic takes.",
    .why = "An instruction addresses one kind of memory or register.",
    .advice = "Stage the operand with `cache_read`, or the result with `cache_write`, in that "
              "scope.",
    .example = "# A is global, and the description declares scope=\"shared\"\n"
               "sch.tensorize(i_1, \"tile_mma\")",
},
{
    .name = "tensorize/indirect-index",
    .summary = "An index is itself a load, which TVM's comparator never accepts.",
    .why = "TVM proves indices equal without knowing which buffers correspond. A load from the "
           "program's index buffer and one from the description's are unrelated to it, even where "
           "both print alike.",
    .advice = "Tensorize the column loop with an intrinsic that copies one row. The indirect "
              "index then lies in a dimension that is not compared.",
    .example = "# both sides are rows[vi, vj] = table[ids[vi], vj]\n"
               "sch.tensorize(i, \"lookup\")",
},
{
    .name = "tensorize/regions",
    .summary = "`T.reads` or `T.writes` differ, although the bodies agree.",
    .why = "TVM pairs the buffers by their place in these lists, so their order and sizes must be "
           "the same.",
    .advice = "List the accumulator first and then the operands in their order of use, each with "
              "its whole shape.",
    .example = "with T.block(\"root\"):\n"
               "    T.reads(A[0:8, 0:8], B[0:8, 0:8], C[0:8, 0:8])",
},
{
    .name = "tensorize/stride",
    .summary = "The implementation assumes a stride that the buffer does not have.",
    .why = "A tile is a window of a larger buffer, so its rows lie as far apart as that buffer's. "
           "TVM checks this only when it lowers the program.",
    .advice = "Declare the stride as a free variable, which is then bound to the real one.",
    .example = "X = T.match_buffer(a, (4, 8), \"float32\", offset_factor=1, strides=[8, 1])",
},
{
    .name = "tensorize/offset",
    .summary = "The tile does not start where the implementation needs it to.",
    .why = "`offset_factor` promises that the tile starts at a multiple of it; without one, the "
           "tile must start at element 0. TVM checks this only when it lowers the program.",
    .advice = "Set `offset_factor` to a number that divides every tile's start, or align the "
              "tiles.",
    .example = "X = T.match_buffer(a, (4,), \"float32\", offset_factor=8)",
},
{
    .name = "tensorize/unknown-intrinsic",
    .summary = "No intrinsic has this name.",
    .why = "`tensorize` looks the name up among those that were registered before the call.",
    .advice = "Register it with `TensorIntrin.register` first. `loopscope fit --list` names the "
              "built-in ones.",
    .example = "sch.tensorize(i_1, \"tile_mam\")",
},
{
    .name = "tensorize/bad-intrinsic",
    .summary = "The intrinsic itself is malformed.",
    .why = "The description and the implementation are bound to the same buffers, parameter by "
           "parameter.",
    .advice = "Give both the same buffers in the same order, and register each name once.",
    .example = "TensorIntrin.register(\"tile_mma\", takes_three_buffers, takes_two)",
},
