programs = ['binarize', 'canny', 'convert', 'count', 'flip', 'gray', 'histogram', 'rotate']

kernel_headers = files(
  'arguments/binarize.h', 'arguments/canny.h', 'arguments/chart.h', 'arguments/count.h', 'arguments/flip.h',
  'arguments/frame.h', 'arguments/rotate.h', 'arguments/sample_grid.h',
  'canny/blocks.h', 'canny/fused.h', 'canny/hysteresis.h', 'canny/measured.h', 'canny/staged.h',
  'common/any_layout.h', 'common/color.h', 'common/grid.h', 'common/lanes.h', 'common/lanes_cpu.h',
  'common/lanes_cuda.h', 'common/lanes_gpu.h', 'common/load.h', 'common/patch.h', 'common/portable.h',
  'common/resample.h', 'common/store.h', 'common/thresholds.h',
)
kernel_includes = include_directories('.')

kernel_files = []
foreach name : programs
  kernel_files += files(name + '.cl')
  if have_cuda
    kernel_files += custom_target(
      input: name + '.cl',
      output: name + '.fatbin',
      depfile: name + '.d',
      command: [nvcc, nvcc_arguments, '-I', meson.current_source_dir(), '-MD', '-MF', '@DEPFILE@',
                '-o', '@OUTPUT@', '@INPUT@'],
    )
  endif
endforeach

embedded_programs = custom_target(
  input: kernel_files,
  output: 'programs.cpp',
  depend_files: kernel_headers,
  command: [find_program('embed.py'), '@OUTPUT@', '@INPUT@'],
)
