test(
  'docs',
  pytest,
  args: [pytest_arguments, meson.current_source_dir()],
  env: {
    'GPUFILTERS_DEVICES': gpufilters_devices.full_path(),
    'GST_PLUGIN_PATH': fs.parent(gpufilters_plugin.full_path()),
    'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
    'PYTHONDONTWRITEBYTECODE': '1',
  },
  depends: [gpufilters_plugin, gpufilters_devices],
  suite: 'docs',
  timeout: 600,
)
