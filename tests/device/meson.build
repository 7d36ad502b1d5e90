targets_dep = declare_dependency(
  link_with: static_library(
    'targets',
    'targets.cpp',
    include_directories: '..',
    dependencies: [gpufilters_core_dep, gtest_dep],
    override_options: ['optimization=0'],
  ),
  include_directories: '..',
  dependencies: [gpufilters_core_dep, gmock_dep, gtest_main_dep],
)

test(
  'device',
  executable(
    'device-test',
    files('flight_test.cpp', 'host_test.cpp', 'work_test.cpp'),
    dependencies: targets_dep,
    override_options: ['optimization=0'],
  ),
  suite: 'device',
  timeout: 300,
)
