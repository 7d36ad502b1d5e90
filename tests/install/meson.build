# The checks that need no second build. The other scripts in this folder are run by hand.
test('staged', find_program('staged.sh'), args: meson.global_build_root(), suite: 'install',
     depends: [gpufilters_plugin, gpufilters_devices, gpufilters_library], timeout: 300)

test('configures', find_program('configures.sh'), suite: 'install', timeout: 300)

add_languages('c', native: false)
test('static', executable('application', 'application/main.c', dependencies: [gpufilters_static_dep, gst_deps]),
     suite: 'install', env: {'GST_REGISTRY': meson.current_build_dir() / 'registry.bin'}, timeout: 300)

test('unwinder', pytest, args: [pytest_arguments, files('test_unwinder.py')], suite: 'install', timeout: 300,
     env: {'GPUFILTERS_PLUGIN': gpufilters_plugin.full_path(), 'GPUFILTERS_LIBRARY': gpufilters_library.full_path(),
           'PYTHONDONTWRITEBYTECODE': '1'},
     depends: [gpufilters_plugin, gpufilters_library])
