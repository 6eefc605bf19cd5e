if get_option('gui').allowed()
  subdir('gui')
endif
