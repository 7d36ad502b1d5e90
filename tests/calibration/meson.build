calibration_test_arguments = '-DCALIBRATION_SAMPLES="@0@"'.format(meson.current_source_dir() / 'samples')

if yaml_dep.found() and archive_dep.found()
  test(
    'calibration',
    executable(
      'calibration-test',
      files('archive_test.cpp', 'file_test.cpp', 'property_test.cpp', 'reading_test.cpp', 'refusal_test.cpp'),
      cpp_args: calibration_test_arguments,
      dependencies: [calibration_dep, gmock_dep, gtest_main_dep],
      override_options: ['optimization=0'],
    ),
    suite: 'calibration',
    timeout: 300,
  )
endif

test(
  'calibration-without-libraries',
  executable(
    'calibration-without-libraries-test',
    'without_libraries_test.cpp', calibration_sources,
    cpp_args: [calibration_test_arguments, '-DHAS_YAML=false', '-DHAS_NPZ=false'],
    include_directories: plugin_includes,
    dependencies: [glib_dep, gmock_dep, gtest_main_dep],
    override_options: ['optimization=0'],
  ),
  suite: 'calibration',
)

# Only Clang can link it. `./run fuzz` does.
executable('calibration-fuzzer', 'fuzzer.cpp', dependencies: calibration_dep, link_args: '-fsanitize=fuzzer',
           build_by_default: false)
