{
    .name = "input/syntax",
    .summary = "The text is not valid Python or TVMScript.",
    .why = "Nothing after a syntax error can be read with confidence.",
    .advice = "Mend the marked place. Python reports the same error for the same line.",
    .example = "i, j = sch.get_loops(block",
},
{
    .name = "input/unknown-name",
    .summary = "The script uses a name that it has not defined.",
    .why = "Python stops with a NameError there, so nothing after it runs.",
    .advice = "Mend the spelling, or define or import the name before this line.",
    .example = "block = sch.get_block(\"C\")\ni, j = sch.get_loops(blokc)",
},
{
    .name = "input/exception",
    .summary = "The script raises a Python exception that it does not catch.",
    .why = "Python stops there, so nothing after it runs.",
    .advice = "Mend the marked place. The steps before it stay on view.",
    .example = "outer, inner = sch.split(i, factors=[None, 4, 4])",
},
{
    .name = "input/unsupported",
    .summary = "The program or its schedule depends on something that is not evaluated.",
    .why = "Loopscope evaluates a subset of Python and never runs a script. Other packages, files "
           "and clocks give values that it cannot know.",
    .advice = "Write the value out in the script.",
    .example = "factor = numpy.random.choice([4, 8])\nsch.split(i, factors=[None, factor])",
},
{
    .name = "input/too-large",
    .summary = "The input is over one of the limits on size, nesting, steps or memory.",
    .why = "The limits make sure that opening any file ends quickly.",
    .advice = "Look for an endless loop or recursion at the marked place, or make the input smaller.",
    .example = "while True:\n    pass",
},
{
    .name = "input/cancelled",
    .summary = "Reading was cancelled before the end.",
    .why = "A newer version of the input, or the user, took its place.",
    .advice = "Open the input again.",
    .example = "for trial in range(1000000):\n    sch.copy()",
},
{
    .name = "input/invalid-ir",
    .summary = "The text is valid Python, but it describes no valid TensorIR.",
    .why = "TVM's parser checks types, ranks and where each construct may stand.",
    .advice = "Mend the marked place.",
    .example = "B[vi] = A[vi / 2]",
},
{
    .name = "input/no-program",
    .summary = "The input defines no program to show.",
    .why = "Steps start from a function or a module that the script defines when it runs.",
    .advice = "Call the function that builds the schedule, or give a trace its module with --trace.",
    .example = "def build():\n    return tvm.tir.Schedule(Module)",
},
{
    .name = "input/unseen-change",
    .summary = "A schedule is handed to a function that is not evaluated.",
    .why = "Whatever that function does to the schedule is missing from the steps.",
    .advice = "Copy the function into the script, or open the trace that `print(sch.trace)` gives.",
    .example = "from my_rules import tile\ntile(sch)",
},
{
    .name = "input/truncated",
    .summary = "The file stops before its end.",
    .why = "A compiler that crashes, or a disk that fills, leaves a dump half written. What came "
           "before the cut is still shown.",
    .advice = "Make the dump again. In a directory, the other files open as usual.",
    .example = "for (i: int32, 0, 8) {",
},
{
    .name = "input/recorded-error",
    .summary = "The recorded program raised an error here.",
    .why = "`loopscope record` saves the error of each refused schedule call, and the one that "
           "ended the program.",
    .advice = "Look at the step before it, which holds the program that the call was given.",
    .example = "# loopscope record -o steps -- python tune.py\n"
               "sch.parallel(k)",
},
{
    .name = "input/bad-trace",
    .summary = "A trace in JSON is malformed, or does not fit the program.",
    .why = "Each instruction names the results of earlier ones, so a trace fits only programs with "
           "the blocks and loops that it was recorded on.",
    .advice = "Give the trace the module that it was recorded on.",
    .example = "[[[\"GetLoops\", [\"b0\"], [], [\"l1\"]]], []]",
},
{
    .name = "input/logged-error",
    .summary = "The log holds an error that Loopscope can only quote.",
    .why = "A diagnosis needs the program and the call. This log lacks one of them, or its error "
           "is not one of a schedule.",
    .advice = "Open the script itself, or run it under `loopscope record`.",
    .example = "TVMError: Check failed: (ret == 0) is false",
},
{
    .name = "input/kept-as-text",
    .summary = "Printed IR holds something that Loopscope does not model.",
    .why = "TVM's printer changes with each release, and back ends add statements of their own. "
           "Such a statement is shown and compared as text, but cannot be run or checked. Only the "
           "first in each function is reported.",
    .advice = "Nothing needs to be done to read and compare the rest.",
    .example = "with T.hint(\"keep in registers\"):",
},
{
    .name = "input/guessed",
    .summary = "A post or a log had to be mended before it could be read.",
    .why = "Forums drop indentation and mix prose with code. Indentation is guessed from where each "
           "name is used, which can misplace a statement that uses no loop variable.",
    .advice = "Compare the program with the original, or open the script itself.",
    .example = "for i in range(8):\nB[i] = A[i]",
},
