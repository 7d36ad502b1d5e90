plugin_includes = include_directories('.')

os_sources = files('os/environment.cpp', 'os/files.cpp', 'os/library.cpp', 'os/pages.cpp',
                   'os/process.cpp', 'os/signal_keeper.cpp', 'os/strand.cpp')
video_sources = files('video/array.cpp', 'video/color.cpp', 'video/direction.cpp', 'video/fitting.cpp',
                      'video/format.cpp', 'video/frame.cpp', 'video/homography.cpp', 'video/host_samples.cpp',
                      'video/lens.cpp', 'video/point_map.cpp')

device_sources = files(
  'device/commons.cpp',
  'device/device_info.cpp',
  'device/engine.cpp',
  'device/flight.cpp',
  'device/kernel_cache.cpp',
  'device/mirrored_buffer.cpp',
  'device/registry.cpp',
  'device/timeline.cpp',
  'device/unused_gpus.cpp',
  'device/watcher.cpp',
  'device/opencl/backend.cpp',
  'device/opencl/discovery.cpp',
  'device/opencl/driver.cpp',
  'device/opencl/host_views.cpp',
  'device/opencl/pocl_cache.cpp',
  'device/opencl/program.cpp',
  'device/opencl/queue.cpp',
  'device/opencl/resources.cpp',
)
# Only the headers: the loader is found at run time.
opencl_headers_dep = dependency('OpenCL', include_type: 'system', required: false).partial_dependency(compile_args: true)
cpp.has_header('CL/cl.h', dependencies: opencl_headers_dep, required: true)
device_deps = [opencl_headers_dep, dependency('threads'), cpp.find_library('dl', required: false)]

device_arguments = []
if have_cuda
  device_sources += files(
    'device/cuda/backend.cpp',
    'device/cuda/driver.cpp',
    'device/cuda/gl_bridge.cpp',
    'device/cuda/launches.cpp',
    'device/cuda/nvrtc.cpp',
    'device/cuda/queue.cpp',
    'device/cuda/resources.cpp',
  )
  device_deps += cuda_headers_dep
  device_arguments += '-DGPUFILTERS_OLDEST_CUDA_ARCHITECTURE=' + gpu_architectures[0]
else
  device_sources += files('device/cuda/absent.cpp')
endif

filter_sources = files(
  'filters/common/aligner.cpp',
  'filters/common/color.cpp',
  'filters/common/converter.cpp',
  'filters/common/counter.cpp',
  'filters/common/gatherer.cpp',
  'filters/common/gaussian.cpp',
  'filters/common/launcher.cpp',
  'filters/common/layout.cpp',
  'filters/common/projection.cpp',
  'filters/common/repacker.cpp',
  'filters/common/resampler.cpp',
  'filters/common/sampled_plane.cpp',
  'filters/common/table.cpp',
  'filters/common/tiling.cpp',
  'filters/common/translucency.cpp',
  'filters/common/workspace.cpp',
  'filters/canny_parameters.cpp',
  'filters/kernel/builder.cpp',
  'filters/kernel/declarations.cpp',
  'filters/kernel/expressions.cpp',
  'filters/kernel/loops.cpp',
  'filters/kernel/shader.cpp',
  'filters/kernel/text.cpp',
  'filters/kernel/tokens.cpp',
  'filters/plane_blur.cpp',
  'filters/region_mask.cpp',
  'filters/rotation.cpp',
  'filters/scale_tables.cpp',
  'filters/scale_weighting.cpp',
  'filters/tile_equalizer.cpp',
  'filters/warp_geometry.cpp',
)
foreach name : filters
  if fs.is_file('filters' / name + '.cpp')
    filter_sources += files('filters' / name + '.cpp')
  endif
endforeach

# Fused multiply-adds would make the filters' integer parameters depend on the host's processor.
gpufilters_core = static_library('gpufilters-core',
  os_sources, video_sources, device_sources, filter_sources, kernel_arguments, embedded_programs,
  include_directories: [plugin_includes, kernel_includes],
  dependencies: device_deps,
  cpp_args: device_arguments + cpp.get_supported_arguments('-ffp-contract=off'),
  gnu_symbol_visibility: 'inlineshidden',
)
gpufilters_core_dep = declare_dependency(
  link_with: gpufilters_core,
  sources: kernel_arguments,
  include_directories: [plugin_includes, kernel_includes],
  dependencies: device_deps,
)

gst_sources = files(
  'application/feed.cpp',
  'application/lending.cpp',
  'application/service.cpp',
  'memory/allocator.cpp',
  'memory/consumer.cpp',
  'memory/cuda_memory.cpp',
  'memory/frame_exchange.cpp',
  'memory/gstcuda.cpp',
  'memory/host_frame.cpp',
  'memory/kind.cpp',
  'memory/pipeline_context.cpp',
  'memory/pool.cpp',
  'memory/stripes.cpp',
  'memory/system_memory.cpp',
  'memory/transaction.cpp',
  'memory/video_format.cpp',
  'plugin.cpp',
)
# Only the headers: the library is found at run time.
gl_deps = []
have_gl = true
foreach name : ['gstreamer-gl-1.0', 'gstreamer-gl-prototypes-1.0']
  gl_dep = dependency(name, version: gst_version, include_type: 'system', required: get_option('gl'))
  have_gl = have_gl and gl_dep.found()
  gl_deps += gl_dep.partial_dependency(compile_args: true)
endforeach
if have_gl
  gst_sources += files('memory/gl/gl_memory.cpp', 'memory/gl/gstgl.cpp', 'memory/gl/shared_context.cpp',
                       'memory/gl/textures.cpp')
else
  gst_sources += files('memory/gl/absent.cpp')
endif
summary({'GLMemory': have_gl}, section: 'Memory', bool_yn: true)

subdir('calibration')
subdir('elements')

version_argument = '-DGPUFILTERS_VERSION="@0@"'.format(meson.project_version())
gpufilters_static = static_library('gstgpufilters', gst_sources,
  dependencies: [gpufilters_core_dep, calibration_dep, gst_deps, gl_deps],
  cpp_args: [version_argument, '-DGPUFILTERS_ELEMENTS=' + element_list],
  gnu_symbol_visibility: 'inlineshidden',
)
gpufilters_internals_dep = declare_dependency(link_with: gpufilters_static,
                                              dependencies: [gpufilters_core_dep, calibration_dep, gst_deps])
# An application that links this calls GST_PLUGIN_STATIC_REGISTER(gpufilters). It may have no C++ compiler, so
# it gets none of the generated headers.
gpufilters_static_dep = declare_dependency(link_with: gpufilters_static, dependencies: gst_deps)
meson.override_dependency('gst-gpufilters-static', gpufilters_static_dep)

gpufilters_plugin = shared_library('gstgpufilters',
  link_whole: gpufilters_static,
  dependencies: [gpufilters_core_dep, calibration_dep, gst_deps],
  build_by_default: installs,
  install: installs,
  install_dir: plugin_dir,
)
