if not is_variable('python_native')
  subdir_done()
endif
test(
  'python',
  pytest,
  args: [pytest_arguments, meson.current_source_dir()],
  env: {
    'PYTHONPATH': fs.parent(fs.parent(python_native.full_path())),
    'GPUFILTERS_PLUGIN': gpufilters_plugin.full_path(),
    'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
    'PYTHONDONTWRITEBYTECODE': '1',
  },
  depends: [python_native, gpufilters_plugin],
  suite: 'python',
  timeout: 900,
)
