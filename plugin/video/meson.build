video_sources = files(
  'array.cpp',
  'color.cpp',
  'direction.cpp',
  'format.cpp',
  'frame.cpp',
  'host_samples.cpp',
  'point_map.cpp',
)
