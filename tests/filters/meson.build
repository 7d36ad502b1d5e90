filter_rig = static_library(
  'filter-rig',
  files('device_frame.cpp', 'rig.cpp'),
  dependencies: [targets_dep, reference_dep],
  override_options: ['optimization=1'],
)
filters_test = executable(
  'filters-test',
  files('frames_test.cpp', 'geometry_test.cpp', 'levels_test.cpp', 'random_test.cpp'),
  link_with: filter_rig,
  dependencies: [targets_dep, reference_dep],
  override_options: ['optimization=0'],
)
test('filters', filters_test, suite: 'filters', timeout: 900)

oclgrind = find_program('oclgrind', required: false)
if oclgrind.found()
  test(
    'oclgrind',
    find_program('under-oclgrind'),
    args: [oclgrind.full_path(), filters_test, '--gtest_filter=*EachKernel*/opencl_*'],
    suite: 'oclgrind',
    timeout: 900,
  )
endif
