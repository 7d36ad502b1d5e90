plugin_includes = include_directories('.')
# For clangd, which cannot read GCC's precompiled headers.
precompiled_includes = include_directories('precompiled')
# CI, whose warnings are errors, compiles the plugin file by file as it ships, except for a sanitizer.
plugin_options = get_option('werror') and get_option('b_sanitize') == 'none' ? ['unity=off'] : []

subdir('os')
subdir('video')
subdir('device')
subdir('filters')

# Fused multiply-adds would make the filters' integer parameters depend on the host's processor.
gpufilters_core = static_library('gpufilters-core',
  os_sources, video_sources, device_sources, filter_sources, kernel_arguments, embedded_programs,
  include_directories: [plugin_includes, kernel_includes, precompiled_includes],
  dependencies: device_deps,
  cpp_pch: 'precompiled/standard_headers.hpp',
  override_options: plugin_options,
  cpp_args: device_arguments + cpp.get_supported_arguments('-ffp-contract=off'),
  gnu_symbol_visibility: 'inlineshidden',
)
gpufilters_core_dep = declare_dependency(
  link_with: gpufilters_core,
  sources: kernel_arguments,
  include_directories: [plugin_includes, kernel_includes],
  dependencies: device_deps,
)

gst_sources = files('application/feed.cpp', 'application/lending.cpp', 'application/preprocessor.cpp',
                    'application/service.cpp', 'plugin.cpp')
subdir('memory')
subdir('calibration')
subdir('elements')

version_argument = '-DGPUFILTERS_VERSION="@0@"'.format(meson.project_version())
gpufilters_static = static_library('gstgpufilters', gst_sources,
  include_directories: precompiled_includes,
  dependencies: [gpufilters_core_dep, calibration_dep, gst_deps, gl_deps, pango_dep],
  cpp_pch: 'precompiled/gstreamer_headers.hpp',
  override_options: plugin_options,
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
  dependencies: [gpufilters_core_dep, calibration_dep, gst_deps, pango_dep],
  build_by_default: installs,
  install: installs,
  install_dir: plugin_dir,
)
