gui_sources += files(
  'drafts.c',
  'recovery-bar.c',
  'window-memory.c',
  'window-state.c',
)
