# The plugin is inside. The build's folder is a whole package, so the tests need no installation.
python_native = python.extension_module('_native', python_native_sources,
  dependencies: [gpufilters_internals_dep, dependency('gstreamer-app-1.0', include_type: 'system'),
                 python.dependency().as_system()],
  cpp_args: [python_includes, version_argument],
  link_args: '-Wl,--version-script=' + python_exports,
  link_depends: python_exports,
  subdir: 'gpufilters',
  install: true,
  install_tag: 'python-runtime',
)

python_sources = ['__init__.py', '_arrays.py', '_boxes.py', '_chain.py', '_containers.py', '_description.py', '_frame.py',
                  '_frames.py', '_native.pyi', '_preprocess.py', '_read.py', '_running.py', '_sound.py', '_together.py',
                  '_values.py', '_write.py', 'py.typed']
python.install_sources(python_sources, subdir: 'gpufilters', pure: false)
foreach name : python_sources
  configure_file(input: name, output: name, copy: true)
endforeach
