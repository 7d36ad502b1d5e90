gpufilters_devices = executable('gpufilters-devices', 'devices.cpp',
  dependencies: [gpufilters_core_dep, dependency('glib-2.0', include_type: 'system')],
  cpp_args: version_argument,
  build_by_default: installs,
  install: installs,
)
