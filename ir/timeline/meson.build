ir_sources += files(
  'edits.c',
  'proposal.c',
  'timeline.c',
)
