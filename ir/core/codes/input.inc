{
    .name = "input/syntax",
    .summary = "The text is not valid Python or TVMScript.",
    .why = "Nothing after a syntax error can be read with confidence.",
    .advice = "Mend the marked place. Python reports the same error for the same line.",
    .example = "i, j = sch.get_loops(block",
},
