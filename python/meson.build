python = import('python').find_installation(get_option('python_program'), pure: false)

# From pip's build environment, or else the system's.
python_includes = []
foreach module : ['pybind11', 'tvm_ffi']
  found = run_command(python, '-c', 'import importlib.util as u; print(*u.find_spec("@0@").submodule_search_locations)'.format(module),
                      check: false)
  if found.returncode() == 0
    python_includes += ['-isystem', found.stdout().strip() / 'include']
  endif
endforeach
cpp.has_header('dlpack/dlpack.h', args: python_includes, required: true)

python_native_sources = files(
  'native/arrays.cpp',
  'native/feeder.cpp',
  'native/metas.cpp',
  'native/module.cpp',
  'native/news.cpp',
  'native/pipeline.cpp',
  'native/preprocessor.cpp',
  'native/properties.cpp',
  'native/quicktime.cpp',
  'native/stock_elements.cpp',
  'native/tracks.cpp',
)
python_exports = meson.current_source_dir() / 'native/exports.map'
subdir('gpufilters')
