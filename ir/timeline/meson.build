ir_sources += files(
  'edits.c',
  'lowering.c',
  'proposal.c',
  'timeline.c',
  'verifier.c',
)
