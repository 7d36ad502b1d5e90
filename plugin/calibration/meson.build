glib_dep = dependency('glib-2.0', include_type: 'system')
yaml_dep = dependency('yaml-0.1', required: get_option('yaml'), include_type: 'system')
summary('YAML and JSON', yaml_dep.found(), section: 'Calibration files', bool_yn: true)

calibration_sources = files('calibration.cpp', 'document.cpp', 'text.cpp', 'values.cpp', 'xml.cpp')
yaml_sources = files('dialect.cpp', 'yaml.cpp')
yaml_absent_sources = files('yaml_absent.cpp')

calibration_dep = declare_dependency(
  link_with: static_library('gpufilters-calibration',
    calibration_sources, yaml_dep.found() ? yaml_sources : yaml_absent_sources,
    include_directories: plugin_includes,
    dependencies: [glib_dep, yaml_dep],
    override_options: plugin_options,
    gnu_symbol_visibility: 'inlineshidden',
  ),
  include_directories: plugin_includes,
  dependencies: [glib_dep, yaml_dep],
)
