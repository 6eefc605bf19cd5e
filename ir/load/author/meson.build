ir_sources += files(
  'attach-points.c',
  'block-forms.c',
  'completion.c',
  'describe.c',
  'desk.c',
  'fields.c',
  'moves.c',
  'stage-forms.c',
  'write-factors.c',
  'writer.c',
)
