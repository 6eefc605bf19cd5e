{
    .name = "verify/differs",
    .summary = "The step changes what the function computes.",
    .why = "A schedule may only change how the outputs are computed. TVM checks each call against "
           "rules that miss some cases, and never compares the values.",
    .advice = "Undo the step, or attach the block where all that it reads is ready and all that it "
              "writes is covered. A consumer that is larger than its producer cannot be moved under "
              "the producer's loops; move the producer instead.",
    .example = "# `wide` has 24 columns, `narrow` only 10\n"
               "sch.reverse_compute_at(sch.get_block(\"wide\"), narrow_column)",
},
{
    .name = "verify/uninitialised",
    .summary = "An element is read before it is written, or before its reduction has finished.",
    .why = "The value that is read is rubbish, or only a part of the result. The outputs may still "
           "come right while buffers have their full size, and go wrong once lowering shrinks them.",
    .advice = "Attach the consumer outside every loop that the producer reduces over.",
    .example = "i, j, k = sch.get_loops(sch.get_block(\"product\"))\n"
               "sch.reverse_compute_at(sch.get_block(\"relu\"), k)",
},
{
    .name = "verify/out-of-bounds",
    .summary = "An index lies outside the shape of its buffer.",
    .why = "Generated code does not check indices, so it reads or overwrites whatever lies there.",
    .advice = "This is often a copy that lost the guard of an uneven split. Split by a factor that "
              "divides the loop, or add the cache before the split.",
    .example = "outer, inner = sch.split(row, [None, 5])  # 16 rows\n"
               "sch.reverse_compute_at(consumer, inner)\n"
               "sch.cache_write(producer, 0, \"local\")",
},
{
    .name = "verify/race",
    .summary = "Two iterations that may run at once use one element, and one of them writes it.",
    .why = "The result depends on which comes first, and can change from run to run.",
    .advice = "Run in parallel a loop whose iterations write different elements. For a reduction, "
              "factor it with `rfactor` first, or bind its axis to threadIdx.",
    .example = "for i in T.parallel(15):\n"
               "    A[i + 1] = A[i] + B[i]",
},
{
    .name = "verify/out-of-scope",
    .summary = "A variable or buffer is used where it does not exist.",
    .why = "A variable lives only inside its loop or block, and a buffer inside its allocation. "
           "Local and shared memory is gone when its kernel ends.",
    .advice = "Do not inline a block that reads its own output. Attach a local or shared cache under "
              "the loops of the kernel that uses it.",
    .example = "tile = sch.cache_read(block, 0, \"shared\")  # stays at the root\n"
               "sch.bind(row, \"blockIdx.x\")",
},
{
    .name = "verify/not-associative",
    .summary = "A reduction was factored, but its reducer is not associative.",
    .why = "`rfactor` merges the partial results with the reducer itself. That is right only if "
           "f(f(a, b), c) equals f(a, f(b, c)), which TVM takes on trust.",
    .advice = "Move the work that is done on each element out of the reducer, into the expression "
              "that is reduced.",
    .example = "norm = te.comm_reducer(lambda total, x: total + x * x, zero)\n"
               "s.rfactor(out, inner)",
},
