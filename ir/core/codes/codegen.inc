{
    .name = "codegen/unsupported",
    .summary = "The program holds something that has no spelling in C or CUDA.",
    .why = "Code is generated only for what has a known meaning. An external function could do "
           "anything, and Loopscope never runs code that it was handed.",
    .advice = "Generate an earlier step, or open the script that tensorizes the block, so that the "
              "intrinsic's description is known.",
    .example = "T.evaluate(T.call_extern(\"int32\", \"my_kernel\", A.data))",
},
{
    .name = "codegen/intrinsic",
    .summary = "A tensorized block is generated from its intrinsic's description.",
    .why = "The implementation calls a library or an instruction that only its own toolchain has. "
           "The description computes the same values, more slowly.",
    .advice = "Use the code to check values, and TVM to build the fast kernel.",
    .example = "sch.tensorize(ii, \"tile_mma\")",
},
{
    .name = "codegen/no-threads",
    .summary = "CUDA was asked for, but no loop is bound to threads.",
    .why = "A kernel's grid and blocks come from the loops that are bound to blockIdx and threadIdx.",
    .advice = "Bind the outer loops with `sch.bind`, or ask for the C target.",
    .example = "loopscope emit unscheduled.py --target cuda",
},
{
    .name = "codegen/unbound",
    .summary = "Part of a GPU program is under no thread loop.",
    .why = "The host cannot touch the device's memory, so that part becomes a kernel of one thread. "
           "TVM refuses it, and asks \"Did you forget to bind?\"",
    .advice = "Bind its loops too, inline it, or attach it under a loop that is bound.",
    .example = "sch.bind(sch.get_loops(second)[0], \"blockIdx.x\")  # and none of `first`",
},
{
    .name = "codegen/thread-extent",
    .summary = "The number of threads that a kernel needs cannot be settled.",
    .why = "All loops of a kernel that are bound to one axis count the same threads, and their "
           "number is fixed at the launch.",
    .advice = "Split the inner loop by the extent of the outer one before binding it.",
    .example = "sch.bind(outer_of_32, \"threadIdx.x\")\nsch.bind(inner_of_64, \"threadIdx.x\")",
},
{
    .name = "codegen/scope",
    .summary = "A shared or local buffer is used by more than one kernel.",
    .why = "Those memories last only while their kernel runs.",
    .advice = "Attach the producer under the consumer's blockIdx loop, or make the buffer global.",
    .example = "sch.cache_read(block, 0, \"shared\")  # and no compute_at",
},
{
    .name = "codegen/reduction",
    .summary = "A reduction across threads cannot be turned into an all-reduce.",
    .why = "Threads join their partial results in any order, through the shared memory of one "
           "block. That takes a commutative reducer and a fixed number of threads.",
    .advice = "Split the reduction loop by a constant, and bind the inner part to threadIdx.",
    .example = "sch.bind(k, \"threadIdx.x\")  # where k runs to a symbolic n",
},
{
    .name = "codegen/barrier",
    .summary = "Threads must wait for each other at a place that not all of them reach.",
    .why = "A barrier that some threads of a block skip hangs the GPU, or lets them run ahead.",
    .advice = "Give the loop one length for all threads, and guard its body.",
    .example = "for k in range(tx):\n    S[tx] = S[tx - 1]",
},
{
    .name = "codegen/resources",
    .summary = "A kernel needs more threads or memory than a GPU has.",
    .why = "A block has 1,024 threads and 227 KiB of shared memory at most, and local memory must "
           "have a constant size.",
    .advice = "Use smaller tiles, or attach the buffer's producer further in.",
    .example = "sch.bind(loop_of_4096, \"threadIdx.x\")",
},
