subdir('reference')

gtest_dep = dependency('gtest', required: get_option('tests'))
gmock_dep = dependency('gmock', required: get_option('tests'))
if not gtest_dep.found() or not gmock_dep.found()
  subdir_done()
endif
