if not is_variable('embed_example')
  subdir_done()
endif

examples_env = environment({
  'GST_PLUGIN_PATH': fs.parent(gpufilters_plugin.full_path()),
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  'EMBED_EXAMPLE': embed_example.full_path(),
  'MOCK_CAMERA': mock_camera.full_path(),
  'PYTHONDONTWRITEBYTECODE': '1',
})

own_kernel_programs = []
foreach backend, example : own_kernel_examples
  own_kernel_programs += example
  examples_env.set('OWN_KERNEL_' + backend.to_upper(), example.full_path())
endforeach

if is_variable('model_input_example')
  own_kernel_programs += model_input_example
  examples_env.set('MODEL_INPUT', model_input_example.full_path())
endif

test('gst-check', pipeline_test_example, suite: 'examples', env: examples_env, depends: gpufilters_plugin,
     timeout: 300)

foreach name : ['batch', 'batch_video', 'cameras', 'embedding', 'media', 'webcam']
  test(name, pytest,
       args: [pytest_arguments, files('test_@0@.py'.format(name))],
       suite: 'examples', env: examples_env, depends: [gpufilters_plugin, embed_example, mock_camera, own_kernel_programs,
                                                       get_variable('python_native', [])],
       timeout: 600)
endforeach
