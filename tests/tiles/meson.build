foreach name : ['command', 'repaint', 'tour', 'write']
  test(
    'tiles-' + name,
    executable('test-tiles-' + name, f'test-@name@.c', dependencies: [draw_dep, support_dep]),
    depends: [cli, layout_helper],
    env: drawing_environment,
    protocol: 'tap',
    suite: 'render',
    timeout: 300,
  )
endforeach
