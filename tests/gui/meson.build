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
    'driver.c',
    'main.c',
    'test-authoring.c',
    'test-checking.c',
    'test-editing.c',
    'test-match.c',
    'test-memory.c',
    'test-views.c',
  ),
  dependencies: [gui_dep, support_dep],
)

# On a display of its own, so that the clicks and keys reach nothing else.
if xvfb_run.found() and xdotool.found()
  test(
    'window',
    xvfb_run,
    args: ['--auto-servernum', '--server-args=-screen 0 1400x900x24', window_tests],
    depends: [cli, gui, layout_helper],
    env: window_environment,
    suite: 'gui',
    timeout: 600,
  )
endif
