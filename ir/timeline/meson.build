ir_sources += files(
  'edits.c',
  'lowering.c',
  'proposal.c',
  'refusal.c',
  'timeline.c',
  'verifier.c',
)
