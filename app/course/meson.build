# Lessons, their goals and a learner's progress, for both programs. No GTK.
course_dependencies = [render_dep, dependency('libcmark', include_type: 'system')]
course_library = static_library(
  'loopscope-course',
  files(
    'condition.c',
    'course.c',
    'figure.c',
    'film.c',
    'grade.c',
    'lesson.c',
    'measure-run.c',
    'measure.c',
    'progress.c',
    'prose.c',
    'reading.c',
    'review.c',
    'toy-cache.c',
  ),
  lesson_resources,
  c_pch: glib_pch,
  dependencies: course_dependencies,
)
course_dep = declare_dependency(link_with: course_library, dependencies: course_dependencies)
