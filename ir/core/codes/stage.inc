{
    .name = "compute/nested-reduction",
    .summary = "A reduction is part of a larger expression.",
    .why = "A compute is either one reduction, with loops that initialise and update its result, "
           "or a plain expression. Nothing can be applied to a sum until those loops have ended.",
    .advice = "Put the reduction in a compute of its own, and apply the rest in a second one. "
              "Attach the first inside the second to keep one kernel.",
    .example = "mean = te.compute((n,), lambda i: te.sum(x[i, k], axis=k) / 64)",
},
{
    .name = "compute/mixed-outputs",
    .summary = "The outputs of a compute do not come from one reduction.",
    .why = "All outputs of a compute share one loop nest, so they are either all plain expressions"
           " or all results of the same reduction.",
    .advice = "Use one `te.comm_reducer` over a tuple, or separate computes.",
    .example = "lo, hi = te.compute((n,), lambda i: (te.min(x[i, k], axis=k), te.max(x[i, "
               "k], axis=k)))",
},
{
    .name = "compute/free-axis",
    .summary = "An expression uses an axis that its stage has no loop for.",
    .why = "A reduce axis has a value only inside a reduction over it.",
    .advice = "Name the axis in the reduction's `axis` argument.",
    .example = "total = te.compute((n,), lambda i: te.sum(x[i, j, k], axis=k))",
},
{
    .name = "compute/shared-axis",
    .summary = "Two stages reduce over the same axis object.",
    .why = "TVM infers one range for each axis, and refuses to infer it a second time.",
    .advice = "Make a `te.reduce_axis` for each reduction.",
    .example = "peak = te.compute((n,), lambda i: te.max(x[i, k], axis=k))\n"
               "total = te.compute((n,), lambda i: te.sum(x[i, k] - peak[i], axis=k))",
},
{
    .name = "compute/missing-argument",
    .summary = "A placeholder is read but not passed to the function.",
    .why = "A placeholder has no storage but what the caller gives it.",
    .advice = "Add it to the list of arguments.",
    .example = "tvm.lower(s, [out])  # `out` reads the placeholder `x`",
},
{
    .name = "compute/not-a-reader",
    .summary = "A stage that `cache_read` names does not read the tensor.",
    .why = "The cache replaces the tensor in the bodies of the readers that are named. After "
           "`cache_write` or `rfactor`, the reads belong to the new stage.",
    .advice = "Name the stage that reads the tensor now, or make the cache before the other call.",
    .example = "acc = s.cache_write(out, \"local\")\n"
               "s.cache_read(x, \"shared\", [out])",
},
{
    .name = "compute/late-cache-write",
    .summary = "`cache_write` comes after a reduce axis was split or fused.",
    .why = "The cache gets a dimension for each loop of the stage but its original reduce axes, "
           "and a part of a reduction cannot be a dimension.",
    .advice = "Call `cache_write` first, and split the reduce axis of the stage that it returns.",
    .example = "ko, ki = s[out].split(k, factor=4)\n"
               "acc = s.cache_write(out, \"local\")",
},
{
    .name = "compute/bad-call",
    .summary = "A stage primitive was given something that it cannot work on.",
    .why = "Each primitive has its conditions: fused loops are neighbours, only a reduce axis can "
           "be factored, only a spatial one vectorized, and so on.",
    .advice = "The message names the condition that fails.",
    .example = "s[out].fuse(i, k)  # the loops are i, j, k",
},
{
    .name = "attach/cycle",
    .summary = "Stages are attached inside each other.",
    .why = "Every chain of attach points must end at the root.",
    .advice = "Keep the attach that puts the producer inside its consumer, and turn the other one "
              "round.",
    .example = "s[blurred].compute_at(s[out], y)\n"
               "s[out].compute_at(s[blurred], x)",
},
{
    .name = "attach/inlined-loops",
    .summary = "An inlined stage is also split or fused.",
    .why = "An inlined stage becomes part of its readers' expressions, and has no loops.",
    .advice = "Attach the stage with `compute_at` to keep its loops, or split its reader instead.",
    .example = "s[scaled].split(i, factor=4)\n"
               "s[scaled].compute_inline()",
},
{
    .name = "attach/inlined-reduction",
    .summary = "A reduction is inlined.",
    .why = "Inlining would nest the reduction in its reader's expression, where it has no loops to"
           " run in.",
    .advice = "Attach it at its reader's innermost loop with `compute_at`. That needs a buffer of "
              "one element.",
    .example = "s[total].compute_inline()",
},
{
    .name = "attach/thread-extent",
    .summary = "One thread index is bound to loops of different lengths.",
    .why = "A kernel is launched with one number of threads along each dimension.",
    .advice = "Split both loops by the same number.",
    .example = "s[out].bind(s[out].split(i, factor=64)[1], tx)\n"
               "s[tile].bind(s[tile].split(j, factor=32)[1], tx)",
},
{
    .name = "attach/unbound",
    .summary = "A program is built for a GPU, and part of it is under no thread loop.",
    .why = "That part would run on the host, which cannot touch the device's memory.",
    .advice = "Bind its loops too, inline it, or attach it under a loop that is bound.",
    .example = "s[product].bind(product.op.axis[0], bx)  # and nothing of `result`\n"
               "tvm.build(s, [a, b, result], target=\"cuda\")",
},
{
    .name = "attach/thread-offset",
    .summary = "A thread is bound to an axis whose inferred range does not start at 0.",
    .why = "An attached stage computes a region that starts where its readers need it to. TVM "
           "shifts such loops to 0, except those that are bound to a thread.",
    .advice = "Split the axis first and bind a part, or bind the reader's loop and attach the "
              "stage inside that.",
    .example = "s[acc].compute_at(s[out], block)\n"
               "s[acc].bind(s[acc].op.axis[0], tx)",
},
{
    .name = "attach/thread-reduction",
    .summary = "A spatial loop lies inside a reduction across threads.",
    .why = "The threads combine their values for one element at a time.",
    .advice = "Reorder the spatial loops outside the bound reduce axis.",
    .example = "s[total].reorder(k, i)\n"
               "s[total].bind(k, tx)",
},
{
    .name = "attach/recomputed",
    .summary = "An attach point computes each element of a stage many times.",
    .why = "An attached stage is computed afresh in every iteration of the loops around it, even "
           "where the last iteration needed the same elements.",
    .advice = "Attach it outside the loops that its region does not depend on.",
    .example = "s[row_total].compute_at(s[normalised], column)",
},
{
    .name = "attach/varying-size",
    .summary = "The region of an attached stage changes its size between iterations.",
    .why = "A stretch of a fused loop may or may not run into the next row, and then whole rows "
           "are computed. A buffer of changing size cannot be kept in registers or shared memory.",
    .advice = "Split by a number that divides the row, or inline the stage.",
    .example = "chunk, item = s[out].split(s[out].fuse(y, x), factor=16)  # rows of 90\n"
               "s[scaled].compute_at(s[out], chunk)",
},
