ir_sources += files(
  'edits.c',
  'intrinsics.c',
  'lowering.c',
  'plan-script.c',
  'proposal.c',
  'refusal.c',
  'schedule-run.c',
  'stage-run.c',
  'registry.c',
  'stage-run.c',
  'timeline.c',
  'verifier.c',
)
