#include "video/format.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

namespace gpufilters {
namespace {

using enum Arrangement;

constexpr auto kFormats = std::to_array<Format>({
    {"BGRx", Interleaved, "BGRx"},
    {"RGBx", Interleaved, "RGBx"},
    {"BGRA", Interleaved, "BGRA"},
    {"RGBA", Interleaved, "RGBA"},
    {"xRGB", Interleaved, "xRGB"},
    {"xBGR", Interleaved, "xBGR"},
    {"ARGB", Interleaved, "ARGB"},
    {"ABGR", Interleaved, "ABGR"},
    {"RGB", Interleaved, "RGB"},
    {"BGR", Interleaved, "BGR"},
    {"I420", Planar, "YUV", 1, 1},
    {"NV12", SemiPlanar, "YUV", 1, 1},
    {"YV12", Planar, "YVU", 1, 1},
    {"NV21", SemiPlanar, "YVU", 1, 1},
    {"YUY2", Packed422, "YUYV", 1, 0},
    {"UYVY", Packed422, "UYVY", 1, 0},
    {"YVYU", Packed422, "YVYU", 1, 0},
    {"Y42B", Planar, "YUV", 1, 0},
    {"Y444", Planar, "YUV"},
    {"A420", Planar, "YUVA", 1, 1},
    {"GRAY8", Planar, "Y"},
    {"P010_10LE", SemiPlanar, "YUV", 1, 1, SampleType::Bits10High},
    {"I420_10LE", Planar, "YUV", 1, 1, SampleType::Bits10Low},
    {"I422_10LE", Planar, "YUV", 1, 0, SampleType::Bits10Low},
    {"ARGB64", Interleaved, "ARGB", 0, 0, SampleType::Bits16Little},
    {"GRAY16_LE", Planar, "Y", 0, 0, SampleType::Bits16Little},
    {"GRAY16_BE", Planar, "Y", 0, 0, SampleType::Bits16Big},
});

}  // namespace

int Format::planes() const {
  if (arrangement == Planar) return static_cast<int>(order.size());
  return arrangement == SemiPlanar ? 2 : 1;
}

std::span<const Format> all_formats() { return kFormats; }

const Format& format_named(std::string_view name) {
  const auto* found = std::ranges::find(kFormats, name, &Format::name);
  if (found == kFormats.end())
    throw std::invalid_argument("The format " + std::string(name) + " is not supported.");
  return *found;
}

}  // namespace gpufilters
