gpufilters_devices = executable('gpufilters-devices', 'check.cpp', 'devices.cpp',
  dependencies: gpufilters_internals_dep,
  cpp_args: version_argument,
  build_by_default: installs,
  install: installs,
)
