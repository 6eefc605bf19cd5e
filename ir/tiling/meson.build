portable_sources = files(
  'portable/cost.c',
  'portable/kernel.c',
  'portable/ladder.c',
  'portable/search.c',
)

# The tiling source that Loopscope generates holds these files, so source.c gets them as strings.
portable_text = custom_target(
  input: files('portable/cost.h', 'portable/search.h', 'portable/kernel.h') + portable_sources,
  output: 'portable.inc',
  command: [find_program('sed'), '-f', files('quote-lines.sed'), '@INPUT@'],
  capture: true,
)

ir_sources += portable_sources + [portable_text] + files(
  'estimate.c',
  'explain.c',
  'host.c',
  'kernel.c',
  'machine.c',
  'operations.c',
  'problem.c',
  'solve.c',
  'source.c',
  'trials.c',
  'tune.c',
)
