#include "video/format.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

namespace gpufilters {
namespace {

using enum Arrangement;

constexpr Coding little(int bits) { return {.bits = bits}; }
constexpr Coding big(int bits) { return {.bits = bits, .is_big_endian = true}; }
constexpr Coding high(int bits) { return {.bits = bits, .is_high = true}; }

constexpr auto kRawFormats = std::to_array<Format>({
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
    {"RGBP", Planar, "RGB"},
    {"BGRP", Planar, "BGR"},
    {"GBR", Planar, "GBR"},
    {"NV16", SemiPlanar, "YUV", 1, 0},
    {"NV61", SemiPlanar, "YVU", 1, 0},
    {"NV24", SemiPlanar, "YUV"},
    {"AYUV", Interleaved, "AYUV"},
    {"VUYA", Interleaved, "VUYA"},
    {"P010_10LE", SemiPlanar, "YUV", 1, 1, high(10)},
    {"I420_10LE", Planar, "YUV", 1, 1, little(10)},
    {"I422_10LE", Planar, "YUV", 1, 0, little(10)},
    {"ARGB64", Interleaved, "ARGB", 0, 0, little(16)},
    {"GRAY16_LE", Planar, "Y", 0, 0, little(16)},
    {"GRAY16_BE", Planar, "Y", 0, 0, big(16)},
    {"P012_LE", SemiPlanar, "YUV", 1, 1, high(12)},
    {"P016_LE", SemiPlanar, "YUV", 1, 1, little(16)},
    {"I420_10BE", Planar, "YUV", 1, 1, big(10)},
    {"I420_12LE", Planar, "YUV", 1, 1, little(12)},
    {"I420_12BE", Planar, "YUV", 1, 1, big(12)},
    {"I422_10BE", Planar, "YUV", 1, 0, big(10)},
    {"I422_12LE", Planar, "YUV", 1, 0, little(12)},
    {"I422_12BE", Planar, "YUV", 1, 0, big(12)},
    {"Y444_10LE", Planar, "YUV", 0, 0, little(10)},
    {"Y444_10BE", Planar, "YUV", 0, 0, big(10)},
    {"Y444_12LE", Planar, "YUV", 0, 0, little(12)},
    {"Y444_12BE", Planar, "YUV", 0, 0, big(12)},
    {"Y444_16LE", Planar, "YUV", 0, 0, little(16)},
    {"Y444_16BE", Planar, "YUV", 0, 0, big(16)},
    {"Y210", Packed422, "YUYV", 1, 0, high(10)},
    {"RGBA64_LE", Interleaved, "RGBA", 0, 0, little(16)},
    {"v210", Packed422, "UYVY", 1, 0, little(10), {10, 10, 10}},
    {"BGR10A2_LE", Interleaved, "BGRA", 0, 0, little(10), {10, 10, 10, 2}},
    {"RGB10A2_LE", Interleaved, "RGBA", 0, 0, little(10), {10, 10, 10, 2}},
    {"RGB16", Interleaved, "BGR", 0, 0, {}, {5, 6, 5}},
    {"BGR16", Interleaved, "RGB", 0, 0, {}, {5, 6, 5}},
    {"GBRA", Planar, "GBRA"},
    {"A420_10LE", Planar, "YUVA", 1, 1, little(10)},
    {"A422_10LE", Planar, "YUVA", 1, 0, little(10)},
    {"A444_10LE", Planar, "YUVA", 0, 0, little(10)},
    {"GBR_10LE", Planar, "GBR", 0, 0, little(10)},
    {"GBR_12LE", Planar, "GBR", 0, 0, little(12)},
    {"GBRA_10LE", Planar, "GBRA", 0, 0, little(10)},
    {"GBRA_12LE", Planar, "GBRA", 0, 0, little(12)},
    {"Y41B", Planar, "YUV", 2, 0},  // It only comes in, and so is the last.
});

constexpr auto kUnpackedFormats = [] {
  auto formats = kRawFormats;
  for (Format& format : formats) format.field_bits = {};
  return formats;
}();

constexpr auto kFormatsWithAllChromaRows = [] {
  auto formats = kRawFormats;
  for (Format& format : formats) format.chroma_shift_y = 0;
  return formats;
}();

constexpr Format mosaic(std::string_view name, Coding coding) { return {name, Planar, "Y", 0, 0, coding}; }

constexpr auto kBayerFormats = std::to_array<Format>({
    mosaic("bggr", {}),
    mosaic("gbrg", {}),
    mosaic("grbg", {}),
    mosaic("rggb", {}),
    mosaic("bggr10le", little(10)),
    mosaic("gbrg10le", little(10)),
    mosaic("grbg10le", little(10)),
    mosaic("rggb10le", little(10)),
    mosaic("bggr10be", big(10)),
    mosaic("gbrg10be", big(10)),
    mosaic("grbg10be", big(10)),
    mosaic("rggb10be", big(10)),
    mosaic("bggr12le", little(12)),
    mosaic("gbrg12le", little(12)),
    mosaic("grbg12le", little(12)),
    mosaic("rggb12le", little(12)),
    mosaic("bggr12be", big(12)),
    mosaic("gbrg12be", big(12)),
    mosaic("grbg12be", big(12)),
    mosaic("rggb12be", big(12)),
    mosaic("bggr14le", little(14)),
    mosaic("gbrg14le", little(14)),
    mosaic("grbg14le", little(14)),
    mosaic("rggb14le", little(14)),
    mosaic("bggr14be", big(14)),
    mosaic("gbrg14be", big(14)),
    mosaic("grbg14be", big(14)),
    mosaic("rggb14be", big(14)),
    mosaic("bggr16le", little(16)),
    mosaic("gbrg16le", little(16)),
    mosaic("grbg16le", little(16)),
    mosaic("rggb16le", little(16)),
    mosaic("bggr16be", big(16)),
    mosaic("gbrg16be", big(16)),
    mosaic("grbg16be", big(16)),
    mosaic("rggb16be", big(16)),
});

}  // namespace

int Format::planes() const {
  if (arrangement == Planar) return static_cast<int>(order.size());
  return arrangement == SemiPlanar ? 2 : 1;
}

int Format::block_pixels() const {
  if (arrangement != Packed422) return 1;
  return is_bit_packed() ? 2 * fields() : 2;
}

const Format& Format::with_all_chroma_rows() const {
  return chroma_shift_y != 0 ? *std::ranges::find(kFormatsWithAllChromaRows, name, &Format::name) : *this;
}

const Format& Format::unpacked() const {
  if (chroma_shift_x > 1) return format_named("Y42B");
  return is_bit_packed() ? *std::ranges::find(kUnpackedFormats, name, &Format::name) : *this;
}

std::span<const Format> raw_formats() { return input_formats().first(kRawFormats.size() - 1); }

std::span<const Format> input_formats() { return kRawFormats; }
std::span<const Format> bayer_formats() { return kBayerFormats; }

const Format* find_format(std::string_view name) {
  for (const std::span<const Format> formats : {input_formats(), bayer_formats()}) {
    if (const auto found = std::ranges::find(formats, name, &Format::name); found != formats.end())
      return &*found;
  }
  return nullptr;
}

const Format& format_named(std::string_view name) {
  const Format* found = find_format(name);
  if (found == nullptr) throw std::invalid_argument("The format " + std::string(name) + " is not supported.");
  return *found;
}

}  // namespace gpufilters
