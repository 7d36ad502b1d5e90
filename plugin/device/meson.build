device_sources = files(
  'commons.cpp',
  'device_info.cpp',
  'engine.cpp',
  'family_kernels.cpp',
  'flight.cpp',
  'kernel_cache.cpp',
  'mirrored_buffer.cpp',
  'registry.cpp',
  'stock.cpp',
  'timeline.cpp',
  'unused_gpus.cpp',
  'watcher.cpp',
  'opencl/backend.cpp',
  'opencl/discovery.cpp',
  'opencl/driver.cpp',
  'opencl/host_views.cpp',
  'opencl/pocl_cache.cpp',
  'opencl/program.cpp',
  'opencl/queue.cpp',
)
# Only the headers: the loader is found at run time.
opencl_headers_dep = dependency('OpenCL', include_type: 'system', required: false).partial_dependency(compile_args: true)
cpp.has_header('CL/opencl.hpp', dependencies: opencl_headers_dep, required: true)
device_deps = [opencl_headers_dep, dependency('threads'), cpp.find_library('dl', required: false)]
# With link-time optimisation, the calls to os/unwinder.cpp appear too late to draw it out of the archive.
device_deps += declare_dependency(link_args: '-Wl,--undefined=_Unwind_Resume')

device_arguments = []
if have_cuda
  device_sources += files(
    'cuda/backend.cpp',
    'cuda/driver.cpp',
    'cuda/gl_bridge.cpp',
    'cuda/launches.cpp',
    'cuda/nvrtc.cpp',
    'cuda/queue.cpp',
    'cuda/resources.cpp',
  )
  device_deps += cuda_headers_dep
  device_arguments += '-DGPUFILTERS_OLDEST_CUDA_ARCHITECTURE=' + gpu_architectures[0]
else
  device_sources += files('cuda/absent.cpp')
endif
