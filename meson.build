project('gst-gpufilters', 'cpp',
  version: run_command('sed', '-nE', '1s/.*[(](.*)[)].*/\\1/p', 'debian/changelog', check: true).stdout().strip(),
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'warning_level=2'],
)

# Each is plugin/filters/NAME.hpp and plugin/elements/NAME.cpp, with any kernels of its own in kernels/NAME.cl, and
# becomes the element gpuNAME.
filters = [
  'binarize',
  'blobs',
  'blur',
  'canny',
  'color',
  'compositor',
  'debayer',
  'deinterlace',
  'draw',
  'flip',
  'gray',
  'histogram',
  'kernel',
  'levels',
  'morphology',
  'motion',
  'rotate',
  'scale',
  'warp',
]

fs = import('fs')
cpp = meson.get_compiler('cpp')
installs = not meson.is_subproject()

gst_version = '>= 1.20'
gst_dep = dependency('gstreamer-1.0', version: gst_version, include_type: 'system')
gst_video_dep = dependency('gstreamer-video-1.0', version: gst_version, include_type: 'system')
gst_deps = [gst_dep, dependency('gstreamer-base-1.0', version: gst_version, include_type: 'system'), gst_video_dep]
plugin_dir = get_option('prefix') / get_option('libdir') / 'gstreamer-1.0'

nvcc = find_program('nvcc', dirs: ['/usr/local/cuda/bin'], required: get_option('cuda'))
have_cuda = nvcc.found()
if have_cuda
  known = run_command(nvcc, '--list-gpu-arch', check: true).stdout().split()
  gpu_architectures = []
  nvcc_arguments = ['-x', 'cu', '-std=c++17', '-fatbin', '-Xfatbin', '-compress-all']
  foreach architecture : get_option('gpu_architectures')
    if 'compute_' + architecture in known
      gpu_architectures += architecture
    endif
  endforeach
  assert(gpu_architectures.length() > 0, 'This nvcc knows none of the gpu_architectures.')
  nvcc_arguments += get_option('werror') ? ['-Werror', 'all-warnings'] : []

  # Machine code comes from two PTX versions. From Hopper on, kernels start early and compare halves.
  oldest = gpu_architectures[0]
  nvcc_arguments += ['-gencode', 'arch=compute_@0@,code=compute_@0@'.format(oldest)]
  foreach architecture : gpu_architectures
    ptx = architecture.to_int() >= 90 and oldest.to_int() < 90 ? '90' : oldest
    nvcc_arguments += ['-gencode', 'arch=compute_@0@,code=sm_@1@'.format(ptx, architecture)]
  endforeach

  # A toolkit keeps cuda.h beside its bin folder; a distribution keeps it where the compiler looks anyway.
  cuda_include = fs.parent(nvcc.full_path()) / '..' / 'include'
  cuda_headers_dep = declare_dependency(
    compile_args: cpp.has_header('cuda.h') ? [] : ['-isystem', cuda_include],
  )
endif

subdir('kernels')
subdir('plugin')
subdir('tools')
subdir('library')
if get_option('python').enabled()
  subdir('python')
endif
if get_option('examples').allowed()
  subdir('examples')
endif
if get_option('tests').allowed()
  subdir('tests')
endif
if get_option('benchmarks').allowed()
  subdir('tests/bench')
endif

if installs and plugin_dir != gst_dep.get_variable(pkgconfig: 'pluginsdir', default_value: '')
  meson.add_install_script('echo', 'To use the plugin: export GST_PLUGIN_PATH=' + plugin_dir)
endif

summary({'CUDA': have_cuda, 'OpenCL': true}, section: 'Back ends', bool_yn: true)
