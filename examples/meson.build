# The examples find the plugin at run time, as any application does. Those in Python need no building.
example_deps = []
foreach library : ['app', 'controller', 'video', 'check']
  example_deps += dependency('gstreamer-@0@-1.0'.format(library), required: get_option('examples'),
                             include_type: 'system', disabler: true)
endforeach

embed_example = executable('embed', 'embed.cpp', dependencies: example_deps)
pipeline_test_example = executable('pipeline-test', 'pipeline_test.cpp', dependencies: example_deps)
