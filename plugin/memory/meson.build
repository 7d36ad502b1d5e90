gst_sources += files(
  'allocator.cpp',
  'consumer.cpp',
  'cuda_memory.cpp',
  'gate.cpp',
  'gstcuda.cpp',
  'host_frame.cpp',
  'kind.cpp',
  'pipeline_context.cpp',
  'pool.cpp',
  'port.cpp',
  'stripes.cpp',
  'system_memory.cpp',
  'transaction.cpp',
  'video_format.cpp',
)
# Only the headers: the library is found at run time.
gl_deps = []
have_gl = true
foreach name : ['gstreamer-gl-1.0', 'gstreamer-gl-prototypes-1.0']
  gl_dep = dependency(name, version: gst_version, include_type: 'system', required: get_option('gl'))
  have_gl = have_gl and gl_dep.found()
  gl_deps += gl_dep.partial_dependency(compile_args: true)
endforeach
if have_gl
  gst_sources += files('gl/gl_memory.cpp', 'gl/gstgl.cpp', 'gl/pixel_buffer.cpp', 'gl/shared_context.cpp',
                       'gl/textures.cpp')
else
  gst_sources += files('gl/absent.cpp')
endif
summary({'GLMemory': have_gl}, section: 'Memory', bool_yn: true)
