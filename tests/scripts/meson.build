test(
  'scripts',
  find_program('python3'),
  args: ['-B', '-m', 'unittest', 'tests/scripts/test_checks.py'],
  workdir: meson.project_source_root(),
  suite: 'scripts',
)
