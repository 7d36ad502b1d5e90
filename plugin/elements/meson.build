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
  'field_sequence.cpp',
  'field_weaver.cpp',
  'histogram_report.cpp',
  'kernel_file.cpp',
  'orientation_tags.cpp',
)

element_list = ''
foreach name : filters
  gst_sources += files(name + '.cpp')
  element_list += 'ELEMENT(@0@)'.format(name)
endforeach
