video_sources = files(
  'array.cpp',
  'color.cpp',
  'direction.cpp',
  'format.cpp',
  'frame.cpp',
  'host_samples.cpp',
  'light.cpp',
  'point_map.cpp',
)
