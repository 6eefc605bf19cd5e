{
    .name = "compile/unsupported",
    .summary = "The input does not say what its operators compute.",
    .why = "`compile` takes TE computes, a function of blocks, a Relax function of `call_tir`s whose "
           "shapes are written out, or an AscGraph that is not yet tiled.",
    .advice = "Legalise the Relax module, or choose an earlier snapshot of the dump with `--step`.",
    .example = "lv = R.nn.softmax(x)  # and no kernel for it in the module",
},
{
    .name = "compile/no-fit",
    .summary = "A kernel's tile is larger than the machine's local buffer.",
    .why = "Even its smallest tile must hold all of an axis that one stage hands to another. On a "
           "CPU it is only slower; on a device with a fixed buffer it could not run.",
    .advice = "Let lifting roll the fusion back, or name one of its operators in a skip file.",
    .example = "# loopscope compile softmax.py --machine tiny.json --flags=--disable_lifting=true",
},
{
    .name = "compile/not-measured",
    .summary = "PGO was asked for, but the candidates could not be timed.",
    .why = "They are built with the system's C compiler and run on this computer. The model's pick "
           "is kept, and no time is reported for it.",
    .advice = "Install a C compiler, or name one in CC.",
    .example = "# CC=false loopscope compile softmax.py --flags=--autofuse_enable_pgo=true",
},
{
    .name = "compile/not-kept",
    .summary = "codegen_compile_debug could not write or build its files.",
    .why = "`kernel_meta_*` goes in the working directory and the stages under `debug_dir`; both must "
           "be writable. The library needs a C compiler.",
    .advice = "Run in a directory that you can write to, and check `debug_dir` and CC.",
    .example = "# loopscope compile softmax.py --flags='--codegen_compile_debug=true;--debug_dir=/dev/null'",
},
{
    .name = "compile/unscheduled",
    .summary = "A primitive refused a call of a kernel's schedule.",
    .why = "Kernels are scheduled with the primitives that scripts use, under TVM's rules. The "
           "kernel is left as it stood, so its values are right, but it is not tiled.",
    .advice = "Check what the message names, as a rule a block whose declared regions are wrong.",
    .example = "T.writes(B[vi], C[vi])  # in a block that stores only to B",
},
{
    .name = "compile/machine",
    .summary = "`--machine` names neither a built-in machine nor a valid machine file.",
    .why = "Tiles are solved for a machine's cores, buffer and rates, so none can be guessed.",
    .advice = "Give `host`, `ascend910b3`, or a JSON file with the key that the message names.",
    .example = "# loopscope compile softmax.py --machine ascend910",
},
