# It links nothing of the plugin's, which it finds through GStreamer at run time.
library_includes = include_directories('.')
gpufilters_library = library('gstgpufilters-1.0', 'gpufilters.cpp', '../plugin/os/unwinder.cpp',
  include_directories: plugin_includes,
  dependencies: [gst_dep, gst_video_dep],
  cpp_args: version_argument,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
  link_depends: 'exports.map',
  version: '0.0.0',
  build_by_default: installs,
  install: installs,
)
gpufilters_library_dep = declare_dependency(link_with: gpufilters_library, include_directories: library_includes,
                                            dependencies: [gst_dep, gst_video_dep])
meson.override_dependency('gstreamer-gpufilters-1.0', gpufilters_library_dep)

if installs
  install_headers('gst/gpufilters/gpufilters.h', subdir: 'gstreamer-1.0/gst/gpufilters')
  import('pkgconfig').generate(gpufilters_library, name: 'gstreamer-gpufilters-1.0', subdirs: 'gstreamer-1.0',
                               description: 'Keeps the frames of gpufilters elements on the device',
                               requires: 'gstreamer-video-1.0')
endif
