subdir('reference')

gtest_dep = dependency('gtest', required: get_option('tests'))
gmock_dep = dependency('gmock', required: get_option('tests'))
if not gtest_dep.found() or not gmock_dep.found()
  subdir_done()
endif
gtest_main_dep = dependency('gtest', main: true)

test(
  'reference',
  executable(
    'reference-test',
    'reference/reference_test.cpp',
    dependencies: [reference_dep, gmock_dep, gtest_main_dep],
    override_options: ['optimization=0'],
  ),
  suite: 'reference',
  timeout: 120,
)

# The distribution's Python is the one that has GStreamer's bindings.
pytest = find_program('/usr/bin/python3', 'python3', required: false, disabler: true)
pytest_arguments = ['-m', 'pytest', '-p', 'no:cacheprovider', '--tb=short', '-rs']

subdir('ci')
subdir('layout')
subdir('calibration')
subdir('device')
subdir('filters')
subdir('install')
subdir('elements')
subdir('pipelines')
subdir('docs')
subdir('examples')
subdir('python')
