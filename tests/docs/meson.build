test(
  'docs',
  find_program('/usr/bin/python3', 'python3', required: false, disabler: true),
  args: ['-m', 'pytest', '-p', 'no:cacheprovider', '--tb=short', '-rs', meson.current_source_dir()],
  env: {
    'GPUFILTERS_DEVICES': gpufilters_devices.full_path(),
    'GST_PLUGIN_PATH': import('fs').parent(gpufilters_plugin.full_path()),
    'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
    'PYTHONDONTWRITEBYTECODE': '1',
  },
  depends: [gpufilters_plugin, gpufilters_devices],
  suite: 'docs',
  timeout: 600,
)
