assert(is_variable('reference_dep'), 'The benchmarks check against tests/reference: leave -Dtests on auto or enabled.')

bench_sources = files(
  'design/access.cpp',
  'design/choices.cpp',
  'design/ways_in.cpp',
  'harness/runner.cpp',
  'harness/tables.cpp',
  'kernels/filters.cpp',
  'kernels/rig.cpp',
  'kernels/sweep.cpp',
  'pipelines/bus.cpp',
  'pipelines/decoder.cpp',
  'pipelines/elements.cpp',
  'pipelines/endurance.cpp',
  'pipelines/overhead.cpp',
  'pipelines/pipeline.cpp',
  'pipelines/producer.cpp',
  'pipelines/replay.cpp',
  'pipelines/stabiliser.cpp',
  'pipelines/stamp.cpp',
  'pipelines/stream.cpp',
  'startup/startup.cpp',
  'color_jobs.cpp',
  'edge_jobs.cpp',
  'jobs.cpp',
  'main.cpp',
  'mosaics.cpp',
  'neighbour_jobs.cpp',
  'picked_jobs.cpp',
  'regions.cpp',
  'pictures.cpp',
  'users_kernels.cpp',
  'warp_jobs.cpp',
  'workloads.cpp',
)
plugin_deps = [gpufilters_internals_dep, gpufilters_core_dep, gst_deps]
bench_deps = [
  plugin_deps,
  reference_dep,
  dependency('benchmark', include_type: 'system'),
  dependency('gstreamer-app-1.0', include_type: 'system'),
]
bench_arguments = []

# NPP comes with a full CUDA Toolkit, or else from wherever pkg-config finds it.
have_npp = have_cuda
if have_cuda
  cuda_release = run_command(nvcc, '--version', check: true).stdout().split('release ')[1].split(',')[0]
  npp_deps = []
  foreach name : ['nppc', 'nppicc', 'nppidei', 'nppif', 'nppig', 'nppim', 'nppist', 'nppitc']
    npp_dep = dependency(name + '-' + cuda_release, include_type: 'system', required: false)
    if not npp_dep.found()
      npp_dep = cpp.find_library(name, dirs: cuda_include / '..' / 'lib64', required: false)
    endif
    npp_deps += npp_dep
    have_npp = have_npp and npp_dep.found()
  endforeach
endif
if have_npp
  bench_sources += files('kernels/npp.cpp')
  bench_deps += npp_deps
  bench_arguments += '-DHAVE_NPP'
endif

if have_cuda and have_gl
  bench_sources += files('pipelines/gl.cpp')
  bench_deps += [gl_deps, dependency('gstreamer-gl-1.0', include_type: 'system')]
  bench_arguments += '-DHAVE_GL'
endif

# Sought by name, because Debian has a pkg-config file only for the whole of OpenCV.
opencv_deps = [declare_dependency(compile_args: ['-isystem', '/usr/include/opencv4'])]
have_opencv = cpp.has_header('opencv2/imgproc.hpp', dependencies: opencv_deps, required: get_option('opencv'))
if have_opencv
  bench_sources += files('kernels/opencv.cpp')
  bench_deps += [opencv_deps, cpp.find_library('opencv_core'), cpp.find_library('opencv_imgproc')]
  bench_arguments += '-DHAVE_OPENCV'
endif

# A program of its own, so that loading the peers' libraries is no part of our start-up.
first_frame = executable('gpufilters-first-frame', 'startup/first_frame.cpp', 'pipelines/pipeline.cpp',
  dependencies: plugin_deps,
)
executable('gpufilters-bench', bench_sources,
  dependencies: bench_deps,
  cpp_args: bench_arguments,
  link_depends: first_frame,
)
summary({'NPP': have_npp, 'OpenCV': have_opencv}, section: 'Benchmark peers', bool_yn: true)
