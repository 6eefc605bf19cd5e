xvfb_run = find_program('xvfb-run', required: false)
xdotool = find_program('xdotool', required: false)

window_environment = drawing_environment
foreach name, value : {
  'GDK_BACKEND': 'x11',
  'GDK_DEBUG': 'gl-disable',
  'GIO_USE_VFS': 'local',
  'GSETTINGS_BACKEND': 'memory',
  'GSK_RENDERER': 'cairo',
  'GTK_A11Y': 'none',
}
  window_environment.set(name, value)
endforeach

window_tests = executable(
  'test-window',
  files(
    'canvases.c',
    'driver.c',
    'main.c',
    'test-authoring.c',
    'test-browsing.c',
    'test-checking.c',
    'test-course.c',
    'test-editing.c',
    'test-match.c',
    'test-memory.c',
    'test-tiles.c',
    'test-views.c',
  ),
  dependencies: [gui_dep, support_dep],
)

# Each share has a display of its own, so that its clicks and keys reach nothing else.
n_shares = 6
if xvfb_run.found() and xdotool.found()
  foreach share : range(n_shares)
    share_environment = window_environment
    share_environment.set('LOOPSCOPE_TEST_SHARES', n_shares.to_string())
    share_environment.set('LOOPSCOPE_TEST_SHARE', share.to_string())
    test(
      'window-@0@'.format(share),
      xvfb_run,
      args: [
        '--server-num=@0@'.format(200 + 10 * share),
        '--auto-servernum',
        '--server-args=-screen 0 1400x900x24',
        window_tests,
      ],
      depends: [cli, gui, layout_helper],
      env: share_environment,
      priority: 1,
      protocol: 'tap',
      suite: 'gui',
      timeout: 600,
    )
  endforeach
endif
