filter_rig = static_library(
  'filter-rig',
  files('device_frame.cpp', 'rig.cpp'),
  dependencies: [targets_dep, reference_dep],
  override_options: ['optimization=1'],
)
filters_test = executable(
  'filters-test',
  files('alpha_test.cpp', 'camera_test.cpp', 'compositor_test.cpp', 'cube_test.cpp', 'fields_test.cpp',
        'frames_test.cpp', 'gather_test.cpp', 'geometry_test.cpp', 'kernel_test.cpp', 'levels_test.cpp', 'light_test.cpp',
        'neighbours_test.cpp', 'random_test.cpp', 'regions_test.cpp', 'scale_test.cpp', 'tensor_test.cpp',
        'warp_test.cpp'),
  cpp_args: '-DEXAMPLE_KERNELS="@0@"'.format(meson.project_source_root() / 'examples/kernels'),
  link_with: filter_rig,
  dependencies: [targets_dep, reference_dep],
  override_options: ['optimization=0'],
)
# Only Clang can link it. `./run fuzz` does.
executable('cube-fuzzer', 'cube_fuzzer.cpp', '../../plugin/filters/color/cube.cpp', kernel_arguments,
           include_directories: ['..', plugin_includes, kernel_includes], link_args: '-fsanitize=fuzzer',
           build_by_default: false)

# The two shapes share no program, so these compile nothing twice. They start first, and leave the others a warm cache.
foreach name, filter : {'filters-cpu-shape': '*/opencl_cpu_shape', 'filters': '-*/opencl_cpu_shape'}
  test(name, filters_test, args: '--gtest_filter=' + filter, suite: 'filters', timeout: 1200, priority: 2)
endforeach
# PoCL does not claim a fast fma, so the other form of multiply_add would run only on a GPU.
test(
  'fast-fma',
  filters_test,
  args: '--gtest_filter=*EachKernel.Canny/opencl_gpu_shape:*EachKernel.Rotate/opencl_gpu_shape',
  env: {'POCL_EXTRA_BUILD_FLAGS': '-DFP_FAST_FMAF', 'ASAN_OPTIONS': 'detect_leaks=0'}, # PoCL leaks its copy of the flags.
  suite: 'filters',
  timeout: 900,
)

oclgrind = find_program('oclgrind', required: false)
if oclgrind.found()
  # The second run is on a device that allows only small groups.
  foreach run : [['oclgrind', '1024', 'opencl_*'], ['oclgrind-small-groups', '24', 'opencl_gpu_shape']]
    test(
      run[0],
      find_program('under-oclgrind'),
      args: [oclgrind.full_path(), '--max-wgsize', run[1], filters_test, '--gtest_filter=*EachKernel*/' + run[2]],
      suite: 'oclgrind',
      timeout: 900,
    )
  endforeach
endif
