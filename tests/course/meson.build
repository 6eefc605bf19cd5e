foreach name : ['format', 'goals', 'lessons']
  test(
    'course-' + name,
    executable('test-course-' + name, 'test-' + name + '.c', dependencies: [support_dep, course_dep]),
    depends: cli,
    env: test_environment,
    protocol: 'tap',
    suite: 'course',
    timeout: 300,
  )
endforeach
