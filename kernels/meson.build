kernel_includes = include_directories('.')
embed_command = [find_program('embed.py'), '--depfile', '@DEPFILE@', '@OUTPUT@', '@INPUT@']
if have_cuda
  fatbins = generator(nvcc,
    output: '@BASENAME@.fatbin',
    depfile: '@BASENAME@.d',
    arguments: nvcc_arguments + ['-I', meson.current_source_dir(), '-MD', '-MF', '@DEPFILE@', '-o', '@OUTPUT@', '@INPUT@'],
  )
endif

programs = files('convert.cl', 'count.cl', 'deep.cl')
foreach name : filters
  programs += files(name + '.cl')
endforeach

kernel_arguments = custom_target(input: programs, output: 'kernel_arguments.hpp', depfile: 'arguments.d',
                                 command: embed_command)
embedded_programs = custom_target(input: [programs, have_cuda ? fatbins.process(programs) : []],
                                  output: 'programs.cpp', depfile: 'programs.d', command: embed_command)
