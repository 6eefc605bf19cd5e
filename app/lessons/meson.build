# The built-in course travels inside both programs, so that it needs no place of its own once installed.
lesson_resources = import('gnome').compile_resources(
  'lesson-resources',
  'lessons.gresource.xml',
  c_name: 'ls_lessons',
)
