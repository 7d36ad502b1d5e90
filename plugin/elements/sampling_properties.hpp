// The properties that gpurotate and gpuwarp share.
#pragma once

#include "elements/base/live_settings.hpp"
#include "filters/resample/sampling.hpp"

namespace gpufilters {

inline GType interpolation_type() {
  return enum_type<Interpolation>("GstGpuRotateInterpolation",
                                  {{Interpolation::Bilinear, "bilinear", "Between the nearest 2 x 2 pixels"},
                                   {Interpolation::Nearest, "nearest", "The nearest pixel"},
                                   {Interpolation::Bicubic, "bicubic", "Catmull-Rom, from 4 x 4 pixels"}});
}

inline GType border_type() {
  return enum_type<Border>("GstGpuRotateBorder", {{Border::Fill, "fill", "The fill colour"},
                                                  {Border::Clamp, "clamp", "The nearest edge pixel"},
                                                  {Border::Wrap, "wrap", "The frame, repeated"},
                                                  {Border::Mirror, "mirror", "The frame, reflected"}});
}

inline GType sampling_type() {
  return enum_type<Sampling>("GstGpuRotateSampling",
                             {{Sampling::Auto, "auto", "image on a GPU, buffer on a CPU"},
                              {Sampling::Image, "image", "The device's texture sampler"},
                              {Sampling::Buffer, "buffer", "Integer arithmetic, the same on every device"}});
}

template <typename Element>
Properties with_sampling_properties(Properties own) {
  using Settings = typename Element::Settings;
  own.insert(own.end(),
             {Element::setting({"interpolation", "Interpolation", "How positions between pixels are read"},
                               &Settings::interpolation, interpolation_type()),
              Element::setting({"border", "Border", "What lies outside the source"}, &Settings::border,
                               border_type()),
              Element::setting({"fill-color", "Fill colour", "The colour of border=fill, as 0xAARRGGBB"},
                               &Settings::fill_color),
              Element::setting(
                  {"sampling", "Sampling", "Whether the texture sampler or integer arithmetic interpolates"},
                  &Settings::sampling, sampling_type())});
  return own;
}

}  // namespace gpufilters
