# Nearly all of the time goes to compiling these, and none to running them.
unoptimised = ['optimization=0']

element_test_deps = [
  gpufilters_internals_dep,
  gst_deps,
  gtest_dep,
  reference_dep,
  dependency('gstreamer-app-1.0'),
  dependency('gstreamer-check-1.0'),
  dependency('gstreamer-controller-1.0'),
]
with_cuda = have_cuda ? ['-DWITH_CUDA'] : []
element_support_dep = declare_dependency(
  link_with: static_library(
    'element-support',
    files('seam.cpp', 'support/checks.cpp', 'support/frames.cpp', 'support/main.cpp', 'support/marks.cpp',
          'support/rig.cpp'),
    cpp_args: with_cuda,
    dependencies: element_test_deps,
    override_options: unoptimised,
  ),
  include_directories: '.',
  dependencies: element_test_deps,
)

sanitizer_sources = get_option('b_sanitize') == 'thread' ? files('support/glib_synchronisation.cpp') : []
element_tests = executable(
  'element-tests',
  files(
    'analytics_test.cpp',
    'blur_test.cpp',
    'cameras_test.cpp',
    'color_test.cpp',
    'compositor_test.cpp',
    'crop_test.cpp',
    'cuda_memory_test.cpp',
    'deinterlace_test.cpp',
    'depth_test.cpp',
    'extension_test.cpp',
    'faults_test.cpp',
    'formats_test.cpp',
    'geometry_test.cpp',
    'handlers_test.cpp',
    'hard_use_test.cpp',
    'histogram_test.cpp',
    'interface_test.cpp',
    'kernel_test.cpp',
    'light_test.cpp',
    'lists_test.cpp',
    'live_test.cpp',
    'memory_test.cpp',
    'regions_test.cpp',
    'renegotiation_test.cpp',
    'scale_test.cpp',
    'settings_test.cpp',
    'stripes_test.cpp',
    'timing_test.cpp',
    'warp_test.cpp',
  ),
  sanitizer_sources,
  cpp_args: with_cuda,
  dependencies: element_support_dep,
  override_options: unoptimised,
)
# GLib's own allocator would hide blocks from the sanitizers. Without those, GStreamer's tracer looks for leaks.
element_env = {'G_SLICE': 'always-malloc'}
if get_option('b_sanitize') == 'none'
  element_env += {'GST_TRACERS': 'leaks', 'GST_DEBUG': 'GST_TRACER:7', 'GST_DEBUG_NO_COLOR': '1'}
endif
# The suite `versioned` has what later releases of GStreamer do differently, and CI runs it on 1.28 too.
metas = '*AnalyticsBoxes.*:Blur.*:*Metas.*:Overlays.*:Regions.*:Drawing.*:Compositor.*'
foreach run : [['elements', '-Faults.*:' + metas, []], ['faults', 'Faults.*', []], ['metas', metas, ['versioned']]]
  test(run[0], element_tests, args: '--gtest_filter=' + run[1], env: element_env, suite: ['elements'] + run[2],
       timeout: 600, priority: 1)
endforeach

# A program of its own: the queue that a device keeps for applications would upset the others' counts of objects.
library_tests = executable('library-tests', 'library_test.cpp', sanitizer_sources, override_options: unoptimised,
                           cpp_args: with_cuda, dependencies: [element_support_dep, gpufilters_library_dep])
test('library', library_tests, env: element_env, suite: 'elements', timeout: 300)

# EGL's device platform needs no display.
gl_env = element_env + {'GST_GL_PLATFORM': 'egl', 'GST_GL_WINDOW': 'egl-device'}
if have_gl
  gl_tests = executable('gl-tests', 'gl_memory_test.cpp', override_options: unoptimised,
                        dependencies: [element_support_dep, dependency('gstreamer-gl-1.0', include_type: 'system')])
  test('gl', gl_tests, args: '--gtest_filter=-PaddedTextures.*', env: gl_env, suite: 'gl', timeout: 600)
  test('padded-textures', gl_tests, args: '--gtest_filter=PaddedTextures.*', env: gl_env, suite: ['gl', 'versioned'],
       timeout: 600)
endif
