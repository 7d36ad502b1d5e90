video_sources = files(
  'array.cpp',
  'color.cpp',
  'direction.cpp',
  'fitting.cpp',
  'format.cpp',
  'frame.cpp',
  'homography.cpp',
  'host_samples.cpp',
  'lens.cpp',
  'point_map.cpp',
)
