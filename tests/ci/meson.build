test('ci', pytest, args: [pytest_arguments, meson.current_source_dir()], env: {'PYTHONDONTWRITEBYTECODE': '1'},
     suite: 'ci', timeout: 300)
