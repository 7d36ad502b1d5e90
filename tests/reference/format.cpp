#include "reference/format.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace reference {
namespace {

Format gray(const std::string& name, int depth, bool big_endian = false) {
  return {.name = name, .slots = {{0, 0, depth / 8}}, .depth = depth, .big_endian = big_endian};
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

const Format& find_format(std::string_view name) {
  const auto found = std::find_if(formats().begin(), formats().end(),
                                  [&](const Format& format) { return format.name == name; });
  if (found == formats().end()) throw std::invalid_argument("unknown format " + std::string(name));
  return *found;
}

}  // namespace

int Format::planes() const {
  int last = 0;
  for (const Slot& slot : slots) last = std::max(last, slot.plane);
  return last + 1;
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
      yuv("I420_10LE", 2, 2, {{0, 0, 2}, {1, 0, 2}, {2, 0, 2}}, 10),
      yuv("I422_10LE", 2, 1, {{0, 0, 2}, {1, 0, 2}, {2, 0, 2}}, 10),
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

std::string to_string(const Encoding& encoding) {
  static constexpr std::array matrix_names = {" bt601", " bt709", " bt2020", " fcc", " smpte240m"};
  std::string text = encoding.format->name + (encoding.range == Range::full ? " full" : " limited");
  if (encoding.format->family == Family::yuv) text += matrix_names.at(static_cast<size_t>(encoding.matrix));
  return text;
}

}  // namespace reference
