mock_camera = shared_module('mock-camera', 'mock_camera.cpp', override_options: ['b_sanitize=none'])
mock_faulty_driver = shared_module('mock-faulty-driver', 'mock_faulty_driver.cpp',
  include_directories: plugin_includes, dependencies: device_deps, override_options: ['b_sanitize=none'])

pipeline_tests = executable(
  'pipeline-tests',
  files('devices_tool_test.cpp', 'drivers_test.cpp', 'nvrtc_test.cpp', 'process_test.cpp',
        'stock_elements_test.cpp'),
  cpp_args: with_cuda,
  include_directories: '../..',
  dependencies: [element_support_dep, gmock_dep, dependency('gio-2.0')],
  override_options: unoptimised,
)
test(
  'pipelines',
  pipeline_tests,
  env: {
    'GST_GPUFILTERS_TEST_CAMERA': mock_camera.full_path(),
    'GST_GPUFILTERS_TEST_DEVICES': gpufilters_devices.full_path(),
    'GST_GPUFILTERS_TEST_FAULTY_DRIVER': mock_faulty_driver.full_path(),
    'GST_GPUFILTERS_TEST_PLUGIN': gpufilters_plugin.full_path(),
  },
  depends: [gpufilters_devices, gpufilters_plugin, mock_camera, mock_faulty_driver],
  suite: 'pipelines',
  timeout: 900,
)
