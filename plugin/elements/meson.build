gst_sources += files(
  'base/analytics.cpp',
  'base/caps.cpp',
  'base/common_properties.cpp',
  'base/element.cpp',
  'base/element_type.cpp',
  'base/fixation.cpp',
  'base/host.cpp',
  'base/live_settings.cpp',
  'base/metas.cpp',
  'base/negotiator.cpp',
  'base/pointer.cpp',
  'base/properties.cpp',
  'base/regions.cpp',
  'base/reporter.cpp',
  'base/scan_caps.cpp',
  'base/sizing.cpp',
  'base/stream.cpp',
  'base/neighbours.cpp',
  'base/worker.cpp',
  'color_balance.cpp',
  'compositor/input.cpp',
  'compositor/mixer.cpp',
  'compositor/output_caps.cpp',
  'compositor/pad.cpp',
  'compositor/scene.cpp',
  'compositor/settings.cpp',
  'draw/annotator.cpp',
  'field_sequence.cpp',
  'field_weaver.cpp',
  'frame_times.cpp',
  'held_regions.cpp',
  'histogram_report.cpp',
  'kernel_file.cpp',
  'orientation_tags.cpp',
)

pango_dep = dependency('pangoft2', required: get_option('pango'), include_type: 'system')
summary('Labels', pango_dep.found(), section: 'gpudraw', bool_yn: true)
gst_sources += files(pango_dep.found() ? 'draw/pango.cpp' : 'draw/pango_absent.cpp')

element_list = ''
foreach name : filters
  gst_sources += files(name + '.cpp')
  element_list += 'ELEMENT(@0@)'.format(name)
endforeach
