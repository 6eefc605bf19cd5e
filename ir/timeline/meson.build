ir_sources += files(
  'edits.c',
  'lowering.c',
  'proposal.c',
  'refusal.c',
  'schedule-run.c',
  'stage-run.c',
  'registry.c',
  'timeline.c',
  'verifier.c',
)
