glib_dep = dependency('glib-2.0', include_type: 'system')
yaml_dep = dependency('yaml-0.1', required: get_option('yaml'), include_type: 'system')
archive_dep = dependency('libarchive', required: get_option('npz'), include_type: 'system')
summary({'YAML and JSON': yaml_dep.found(), 'NumPy': archive_dep.found()}, section: 'Calibration files', bool_yn: true)

calibration_sources = files('calibration.cpp', 'formats.cpp', 'numbers.cpp', 'scope.cpp', 'tree.cpp', 'xml.cpp')

calibration_dep = declare_dependency(
  link_with: static_library('gpufilters-calibration',
    calibration_sources, yaml_dep.found() ? files('yaml.cpp') : [], archive_dep.found() ? files('npz.cpp') : [],
    cpp_args: ['-DHAS_YAML=@0@'.format(yaml_dep.found()), '-DHAS_NPZ=@0@'.format(archive_dep.found())],
    include_directories: plugin_includes,
    dependencies: [glib_dep, yaml_dep, archive_dep],
    override_options: plugin_options,
    gnu_symbol_visibility: 'inlineshidden',
  ),
  include_directories: plugin_includes,
  dependencies: [glib_dep, yaml_dep, archive_dep],
)
