gui_sources += files(
  'course-page.c',
  'figure-view.c',
  'lesson-pane.c',
  'prose-view.c',
  'study.c',
  'window-course.c',
)
