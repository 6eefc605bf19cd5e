report_environment = drawing_environment
report_environment.set('LOOPSCOPE', cli.full_path())

if find_program('chromium', required: false).found()
  test(
    'report',
    find_program('python3'),
    args: ['-B', '-m', 'unittest', 'tests/report/test_page.py'],
    depends: [cli, layout_helper],
    env: report_environment,
    workdir: meson.project_source_root(),
    suite: 'report',
    timeout: 600,
  )
endif
