os_sources = files(
  'environment.cpp',
  'files.cpp',
  'library.cpp',
  'pages.cpp',
  'process.cpp',
  'signal_keeper.cpp',
  'strand.cpp',
  'unwinder.cpp',
)
