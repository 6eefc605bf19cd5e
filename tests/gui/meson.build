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

# Each share has a display of its own, so that its clicks and keys reach nothing else.
shares = ['0', '1', '2', '3', '4']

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
  c_args: '-DN_SHARES=@0@'.format(shares.length()),
  c_pch: gtk_pch,
  dependencies: [gui_dep, support_dep],
)

if xvfb_run.found() and xdotool.found()
  display = 200
  foreach share : shares + 'file-dialogs'
    display += 10
    share_environment = window_environment
    share_environment.set('LOOPSCOPE_TEST_SHARE', share)
    if share == 'file-dialogs'
      share_environment.set('LSAN_OPTIONS', 'detect_leaks=0')
    endif
    test(
      'window-@0@'.format(share),
      xvfb_run,
      args: [
        '--server-num=@0@'.format(display),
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
