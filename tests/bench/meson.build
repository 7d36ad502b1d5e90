assert(is_variable('reference_dep'), 'The benchmarks check against tests/reference: leave -Dtests on auto or enabled.')

bench_sources = files(
  'harness/runner.cpp',
  'harness/tables.cpp',
  'kernels/filters.cpp',
  'kernels/rig.cpp',
  'pipelines/pipeline.cpp',
  'jobs.cpp',
  'main.cpp',
  'pictures.cpp',
  'workloads.cpp',
)
bench_deps = [
  gpufilters_core_dep,
  gst_deps,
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
  foreach name : ['nppc', 'nppicc', 'nppidei', 'nppif', 'nppig', 'nppist', 'nppitc']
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

executable('gpufilters-bench', bench_sources, dependencies: bench_deps, cpp_args: bench_arguments)
summary({'NPP': have_npp}, section: 'Benchmark peers', bool_yn: true)
