kernel_includes = include_directories('.')
embed_command = [find_program('embed.py'), '--depfile', '@DEPFILE@', '@OUTPUT@', '@INPUT@']
if have_cuda
  fatbins = generator(nvcc, output: '@BASENAME@.fatbin', arguments: [nvcc_arguments, '-o', '@OUTPUT@', '@INPUT@'])
endif

programs = []
binaries = []
foreach name : ['adaptive', 'align', 'batch', 'canny_fused', 'convert', 'count', 'deep', 'gather', 'hide',
               'labelling', 'light', 'morphology_deep', 'resample', 'tensor'] + filters
  if fs.is_file(name + '.cl')
    programs += files(name + '.cl')
    if have_cuda and name != 'kernel'  # That one is compiled at run time, with a user's text.
      binaries += fatbins.process(custom_target(input: name + '.cl', output: name + '.cu', depfile: name + '.d',
                                                command: embed_command))
    endif
  endif
endforeach

kernel_arguments = custom_target(input: programs, output: 'kernel_arguments.hpp', depfile: 'arguments.d',
                                 command: embed_command)
embedded_programs = custom_target(input: [programs, binaries], output: 'programs.cpp', depfile: 'programs.d',
                                  command: embed_command)
