gui_sources += files(
  'course-page.c',
  'figure-view.c',
  'lesson-pane.c',
  'prose-view.c',
  'tutor.c',
  'window-course.c',
)
