# The examples find the plugin at run time, as any application does. Those in Python need no building.
example_deps = []
foreach library : ['app', 'controller', 'video', 'check']
  example_deps += dependency('gstreamer-@0@-1.0'.format(library), required: get_option('examples'),
                             include_type: 'system', disabler: true)
endforeach

embed_example = executable('embed', 'embed.cpp', dependencies: example_deps)
pipeline_test_example = executable('pipeline-test', 'pipeline_test.cpp', dependencies: example_deps)

# These link the C library, and a GPU API of their own.
own_kernel_examples = {}
opencl_loader_dep = dependency('OpenCL', include_type: 'system', required: false)
if opencl_loader_dep.found() and add_languages('c', native: false, required: false)
  own_kernel_examples += {'opencl': executable('own-kernel-opencl', 'own_kernel_opencl.c',
                                               dependencies: [example_deps, gpufilters_library_dep, opencl_loader_dep])}
  model_input_example = executable('model-input', 'model_input.c',
                                   dependencies: [example_deps, gpufilters_library_dep, opencl_loader_dep])
endif
cuda_runtime_dep = have_cuda ? cpp.find_library('cudart_static', dirs: cuda_include / '..' / 'lib64', required: false) : disabler()
pkg_config = find_program('pkg-config', required: false)
if not is_disabler(cuda_runtime_dep) and cuda_runtime_dep.found() and pkg_config.found()
  gst_includes = run_command(pkg_config, '--cflags-only-I', 'gstreamer-app-1.0', check: true).stdout()
  gst_includes = (' ' + gst_includes).replace(' -I', ' -isystem ').split()
  cuda_object = custom_target(input: 'own_kernel_cuda.cu', output: 'own_kernel_cuda.o',
    command: [nvcc, '-arch=sm_' + gpu_architectures[0], '-Xcompiler', '-fPIE', gst_includes,
              '-I', meson.project_source_root() / 'library', '-c', '-o', '@OUTPUT@', '@INPUT@'])
  own_kernel_examples += {'cuda': executable('own-kernel-cuda', cuda_object, link_language: 'cpp',
                                             dependencies: [example_deps, gpufilters_library_dep, cuda_runtime_dep, device_deps])}
endif
