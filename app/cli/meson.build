cli_sources = files(
  'check.c',
  'cli.c',
  'diff.c',
  'emit.c',
  'explain.c',
  'json.c',
  'main.c',
  'open.c',
  'primitives.c',
  'run.c',
  'show.c',
  'steps.c',
)
