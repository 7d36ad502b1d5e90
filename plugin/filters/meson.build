filter_sources = files(
  'blur/plane_blur.cpp',
  'blur/region_mask.cpp',
  'canny/parameters.cpp',
  'common/aligner.cpp',
  'common/color.cpp',
  'common/converter.cpp',
  'common/counter.cpp',
  'common/gatherer.cpp',
  'common/gaussian.cpp',
  'common/launcher.cpp',
  'common/layout.cpp',
  'common/projection.cpp',
  'common/repacker.cpp',
  'common/resampler.cpp',
  'common/sampled_plane.cpp',
  'common/steps.cpp',
  'common/table.cpp',
  'common/tiling.cpp',
  'common/translucency.cpp',
  'common/workspace.cpp',
  'kernel/builder.cpp',
  'kernel/declarations.cpp',
  'kernel/expressions.cpp',
  'kernel/loops.cpp',
  'kernel/shader.cpp',
  'kernel/text.cpp',
  'kernel/tokens.cpp',
  'levels/tile_equalizer.cpp',
  'rotate/rotation.cpp',
  'scale/tables.cpp',
  'scale/weighting.cpp',
  'warp/geometry.cpp',
)
foreach name : filters
  if fs.is_file(name + '.cpp')
    filter_sources += files(name + '.cpp')
  endif
endforeach
