mock_camera = shared_module('mock-camera', 'mock_camera.cpp', override_options: ['b_sanitize=none'])

pipeline_tests = executable(
  'pipeline-tests',
  files('process_test.cpp', 'stock_elements_test.cpp'),
  dependencies: [element_support_dep, dependency('gio-2.0')],
  override_options: unoptimised,
)
test(
  'pipelines',
  pipeline_tests,
  env: {
    'GST_GPUFILTERS_TEST_CAMERA': mock_camera.full_path(),
    'GST_GPUFILTERS_TEST_PLUGIN': gpufilters_plugin.full_path(),
  },
  depends: [gpufilters_plugin, mock_camera],
  suite: 'pipelines',
  timeout: 600,
)
