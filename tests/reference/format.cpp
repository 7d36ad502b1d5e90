#include "reference/format.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace reference {
namespace {

Format gray(const std::string& name, int depth, bool big_endian = false) {
  return {.name = name, .slots = {{0, 0, depth > 8 ? 2 : 1}}, .depth = depth, .big_endian = big_endian};
}

/// `order` spells a pixel's samples as they lie in memory.
Format packed_rgb(const std::string& name, std::string_view order, int depth = 8) {
  Format format{.name = name, .family = Family::rgb, .slots = {}, .depth = depth};
  const int bytes = format.sample_bytes();
  for (const char letter : {'R', 'G', 'B', 'A'}) {
    if (const auto at = order.find(letter); at != std::string_view::npos) {
      format.slots.push_back({0, static_cast<int>(at) * bytes, static_cast<int>(order.size()) * bytes});
    }
  }
  if (const auto at = order.find('x'); at != std::string_view::npos) {
    format.filler_offset = static_cast<int>(at);
  }
  return format;
}

Format packed_rgb(const std::string& name) { return packed_rgb(name, name); }

Format yuv(const std::string& name, int chroma_width, int chroma_height, const std::vector<Slot>& slots,
           int depth = 8, int shift = 0) {
  return {name, Family::yuv, slots, chroma_width, chroma_height, depth, shift};
}

Format planar_rgb(const std::string& name, int red, int green, int blue) {
  return {name, Family::rgb, {{red, 0, 1}, {green, 0, 1}, {blue, 0, 1}}};
}

/// Such as I422_12BE.
Format deep_planar(const std::string& name) {
  Format format = yuv(name, name[0] == 'I' ? 2 : 1, name[3] == '0' ? 2 : 1, {{0, 0, 2}, {1, 0, 2}, {2, 0, 2}},
                      std::stoi(name.substr(5, 2)));
  format.big_endian = name.ends_with("BE");
  return format;
}

/// Such as GBRA_12LE.
Format planar_gbr(const std::string& name, int depth) {
  const int step = depth > 8 ? 2 : 1;
  Format format{.name = name,
                .family = Family::rgb,
                .slots = {{2, 0, step}, {0, 0, step}, {1, 0, step}},
                .depth = depth};
  if (name.starts_with("GBRA")) format.slots.push_back({3, 0, step});
  return format;
}

Format in_fields(Format format, const std::vector<int>& fields) {
  format.fields = fields;
  return format;
}

/// A mosaic is stored as gray is.
const std::vector<Format>& mosaics() {
  static const std::vector<Format> all = [] {
    std::vector<Format> made;
    for (const std::string pattern : {"bggr", "gbrg", "grbg", "rggb"}) {
      made.push_back(gray(pattern, 8));
      for (const int depth : {10, 12, 14, 16}) {
        made.push_back(gray(pattern + std::to_string(depth) + "le", depth));
        made.push_back(gray(pattern + std::to_string(depth) + "be", depth, true));
      }
    }
    for (Format& format : made) format.is_mosaic = true;
    return made;
  }();
  return all;
}

const Format& find_format(std::string_view name) {
  for (const auto* list : {&formats(), &mosaics()}) {
    if (const auto found = std::ranges::find(*list, name, &Format::name); found != list->end()) return *found;
  }
  static const Format dv = yuv("Y41B", 4, 1, {{0, 0, 1}, {1, 0, 1}, {2, 0, 1}});
  if (name == dv.name) return dv;
  throw std::invalid_argument("unknown format " + std::string(name));
}

}  // namespace

int Format::planes() const {
  int last = 0;
  for (const Slot& slot : slots) last = std::max(last, slot.plane);
  return last + 1;
}

int Format::stored_bits(int component) const {
  return fields.empty() ? depth : fields[slots[component].offset / sample_bytes() % fields.size()];
}

const std::vector<Format>& formats() {
  static const std::vector<Format> all = {
      gray("GRAY8", 8),
      packed_rgb("RGB"),
      packed_rgb("BGR"),
      packed_rgb("RGBA"),
      packed_rgb("BGRA"),
      packed_rgb("ARGB"),
      packed_rgb("ABGR"),
      packed_rgb("RGBx"),
      packed_rgb("BGRx"),
      packed_rgb("xRGB"),
      packed_rgb("xBGR"),
      yuv("I420", 2, 2, {{0, 0, 1}, {1, 0, 1}, {2, 0, 1}}),
      yuv("YV12", 2, 2, {{0, 0, 1}, {2, 0, 1}, {1, 0, 1}}),
      yuv("NV12", 2, 2, {{0, 0, 1}, {1, 0, 2}, {1, 1, 2}}),
      yuv("NV21", 2, 2, {{0, 0, 1}, {1, 1, 2}, {1, 0, 2}}),
      yuv("Y42B", 2, 1, {{0, 0, 1}, {1, 0, 1}, {2, 0, 1}}),
      yuv("Y444", 1, 1, {{0, 0, 1}, {1, 0, 1}, {2, 0, 1}}),
      yuv("YUY2", 2, 1, {{0, 0, 2}, {0, 1, 4}, {0, 3, 4}}),
      yuv("UYVY", 2, 1, {{0, 1, 2}, {0, 0, 4}, {0, 2, 4}}),
      yuv("YVYU", 2, 1, {{0, 0, 2}, {0, 3, 4}, {0, 1, 4}}),
      yuv("A420", 2, 2, {{0, 0, 1}, {1, 0, 1}, {2, 0, 1}, {3, 0, 1}}),
      gray("GRAY16_LE", 16),
      gray("GRAY16_BE", 16, true),
      packed_rgb("ARGB64", "ARGB", 16),
      yuv("P010_10LE", 2, 2, {{0, 0, 2}, {1, 0, 4}, {1, 2, 4}}, 10, 6),
      deep_planar("I420_10LE"),
      deep_planar("I422_10LE"),
      planar_rgb("RGBP", 0, 1, 2),
      planar_rgb("BGRP", 2, 1, 0),
      planar_rgb("GBR", 2, 0, 1),
      yuv("NV16", 2, 1, {{0, 0, 1}, {1, 0, 2}, {1, 1, 2}}),
      yuv("NV61", 2, 1, {{0, 0, 1}, {1, 1, 2}, {1, 0, 2}}),
      yuv("NV24", 1, 1, {{0, 0, 1}, {1, 0, 2}, {1, 1, 2}}),
      yuv("AYUV", 1, 1, {{0, 1, 4}, {0, 2, 4}, {0, 3, 4}, {0, 0, 4}}),
      yuv("VUYA", 1, 1, {{0, 2, 4}, {0, 1, 4}, {0, 0, 4}, {0, 3, 4}}),
      yuv("P012_LE", 2, 2, {{0, 0, 2}, {1, 0, 4}, {1, 2, 4}}, 12, 4),
      yuv("P016_LE", 2, 2, {{0, 0, 2}, {1, 0, 4}, {1, 2, 4}}, 16),
      deep_planar("I420_10BE"),
      deep_planar("I420_12LE"),
      deep_planar("I420_12BE"),
      deep_planar("I422_10BE"),
      deep_planar("I422_12LE"),
      deep_planar("I422_12BE"),
      deep_planar("Y444_10LE"),
      deep_planar("Y444_10BE"),
      deep_planar("Y444_12LE"),
      deep_planar("Y444_12BE"),
      deep_planar("Y444_16LE"),
      deep_planar("Y444_16BE"),
      yuv("Y210", 2, 1, {{0, 0, 4}, {0, 2, 8}, {0, 6, 8}}, 10, 6),
      packed_rgb("RGBA64_LE", "RGBA", 16),
      in_fields(yuv("v210", 2, 1, {{0, 2, 4}, {0, 0, 8}, {0, 4, 8}}, 10), {10, 10, 10}),
      in_fields(packed_rgb("BGR10A2_LE", "BGRA", 10), {10, 10, 10, 2}),
      in_fields(packed_rgb("RGB10A2_LE", "RGBA", 10), {10, 10, 10, 2}),
      in_fields(packed_rgb("RGB16", "BGR"), {5, 6, 5}),
      in_fields(packed_rgb("BGR16", "RGB"), {5, 6, 5}),
      planar_gbr("GBRA", 8),
      yuv("A420_10LE", 2, 2, {{0, 0, 2}, {1, 0, 2}, {2, 0, 2}, {3, 0, 2}}, 10),
      yuv("A422_10LE", 2, 1, {{0, 0, 2}, {1, 0, 2}, {2, 0, 2}, {3, 0, 2}}, 10),
      yuv("A444_10LE", 1, 1, {{0, 0, 2}, {1, 0, 2}, {2, 0, 2}, {3, 0, 2}}, 10),
      planar_gbr("GBR_10LE", 10),
      planar_gbr("GBR_12LE", 12),
      planar_gbr("GBRA_10LE", 10),
      planar_gbr("GBRA_12LE", 12),
  };
  return all;
}

Encoding::Encoding(std::string_view name)
    : format(&find_format(name)),
      range(format->family == Family::yuv ? Range::limited : Range::full),
      matrix(Matrix::bt601) {}

Encoding::Encoding(std::string_view name, Range range, Matrix matrix)
    : format(&find_format(name)), range(range), matrix(matrix) {}

bool Encoding::operator==(const Encoding& other) const {
  return format == other.format && range == other.range &&
         (format->family != Family::yuv || matrix == other.matrix);
}

Encoding with_all_chroma_rows(Encoding encoding) {
  static const std::vector<Format> twins = [] {
    std::vector<Format> all = formats();
    for (Format& format : all) format.chroma_height = 1;
    return all;
  }();
  if (encoding.format->chroma_height > 1)
    encoding.format = &*std::ranges::find(twins, encoding.format->name, &Format::name);
  return encoding;
}

std::string to_string(const Encoding& encoding) {
  static constexpr std::array matrix_names = {" bt601", " bt709", " bt2020", " fcc", " smpte240m"};
  std::string text = encoding.format->name + (encoding.range == Range::full ? " full" : " limited");
  if (encoding.format->family == Family::yuv) text += matrix_names.at(static_cast<size_t>(encoding.matrix));
  return text;
}

}  // namespace reference
