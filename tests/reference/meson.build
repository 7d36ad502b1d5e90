reference_library = static_library(
  'reference',
  files(
    'binarize.cpp',
    'canny.cpp',
    'color.cpp',
    'convert.cpp',
    'debayer.cpp',
    'flip.cpp',
    'format.cpp',
    'generators.cpp',
    'gray.cpp',
    'histogram.cpp',
    'levels.cpp',
    'packing.cpp',
    'picture.cpp',
    'rotate.cpp',
    'scale.cpp',
  ),
  include_directories: '..',
  build_by_default: false,
)
reference_dep = declare_dependency(link_with: reference_library, include_directories: '..')
