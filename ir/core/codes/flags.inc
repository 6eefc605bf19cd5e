{
    .name = "flags/invalid-value",
    .summary = "A flag has a value that it does not take, or names a skip file that is invalid.",
    .why = "The default is used in its place, as in CANN, which says nothing. Values are "
           "case-sensitive, and are never clamped.",
    .advice = "Give one of the values that the message lists.",
    .example = "# loopscope compile softmax.py --flags=--att_accuracy_level=2",
},
{
    .name = "flags/no-effect",
    .summary = "A flag is given without the flag that it depends on.",
    .why = "Thresholds need the trade-off, the PGO flags need PGO, and `debug_dir` needs "
           "`codegen_compile_debug`.",
    .advice = "Add the flag that the message names, or drop this one.",
    .example = "# loopscope compile softmax.py --flags=--att_ub_threshold=50",
},
{
    .name = "flags/unknown",
    .summary = "A flag is not one that Loopscope knows.",
    .why = "It is ignored. CANN ignores a misspelt flag too, and says nothing.",
    .advice = "Check its spelling against `loopscope compile --list-flags`.",
    .example = "# loopscope compile softmax.py --flags=--disable_lift=true",
},
{
    .name = "flags/cann-spelling",
    .summary = "Loopscope takes a flag in a spelling that CANN would ignore.",
    .why = "CANN cuts the string at `;` and trims nothing, reads `autofuse_enable_pgo` from "
           "AUTOFUSE_FLAGS alone, and takes one name to a line in a skip file.",
    .advice = "Write `--name=value;--name=value` before you take the flags to CANN.",
    .example = "# loopscope compile softmax.py --flags='--att_profiling=true --disable_lifting=true'",
},
{
    .name = "flags/no-such-operator",
    .summary = "An entry of the skip file matches no operator.",
    .why = "Names and types must match exactly; there are no wildcards. The other entries still hold.",
    .advice = "`loopscope compile` lists each operator's name and type.",
    .example = "[ByNodeType]\nSoftmax",
},
