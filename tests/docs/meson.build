test(
  'docs',
  pytest,
  args: [pytest_arguments, meson.current_source_dir()],
  env: {
    'GPUFILTERS_BUILD': meson.project_build_root(),
    'GPUFILTERS_CXX': ' '.join(cpp.cmd_array()),
    'GPUFILTERS_DEVICES': gpufilters_devices.full_path(),
    'GST_PLUGIN_PATH': fs.parent(gpufilters_plugin.full_path()),
    'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
    'PYTHONPATH': meson.project_build_root() / 'python',
    'PYTHONDONTWRITEBYTECODE': '1',
  },
  depends: [gpufilters_plugin, gpufilters_devices, gpufilters_library, get_variable('python_native', [])],
  suite: 'docs',
  timeout: 600,
)
