{
    .name = "workspace/hazard",
    .summary = "A backward operator does not get the workspace that its forward saved (DPCT1097).",
    .why = "Without a `dnnl::memory` of their own, the two meet through a map that each thread has, "
           "and whose only key is the source address. Nothing orders them across queues.",
    .advice = "Pass one `dnnl::memory` to both calls, as their last argument. Where the queues "
              "differ, wait for the forward's event.",
    .example = "engine.pooling_forward(small, 1.f, in, x, 0.f, out, y1);\n"
               "engine.pooling_forward(large, 1.f, in, x, 0.f, out, y2);\n"
               "engine.pooling_backward(small, 1.f, out, y1, out, dy, in, x, 0.f, in, dx);",
},
{
    .name = "workspace/undecidable",
    .summary = "Whether a backward operator gets its workspace depends on something out of sight.",
    .why = "Code that is not in the file may run another forward on the same address, and two "
           "pointers of unknown origin may be equal. What cannot be followed is never called safe.",
    .advice = "Pass one `dnnl::memory` to both calls. Then no other code can come between them.",
    .example = "engine.lrn_forward(norm, 1.f, shape, x, 0.f, shape, y);\n"
               "run_other_layers(x);\n"
               "engine.lrn_backward(norm, 1.f, shape, y, shape, dy, shape, x, 0.f, shape, dx);",
},
{
    .name = "workspace/no-calls",
    .summary = "A C++ file has no call that keeps a workspace.",
    .why = "Only the pooling and LRN calls of `dpct::dnnl::engine_ext` look a workspace up by "
           "address. cuDNN's own do not, so CUDA source has nothing to check.",
    .advice = "Open the migrated file in which DPCT1097 was reported.",
    .example = "cudnnPoolingBackward(handle, pool, &one, out, y, out, dy, in, x, &zero, in, dx);",
},
