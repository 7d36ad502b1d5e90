# An application that has gst-gpufilters in its subprojects folder.
project('application', 'c', default_options: ['buildtype=release'])

gpufilters = dependency('gst-gpufilters-static', fallback: 'gst-gpufilters',
                        default_options: ['tests=disabled', 'examples=disabled'])
executable('application', 'main.c', dependencies: [gpufilters, dependency('gstreamer-1.0')], install: true)
