// Pictures on the device, among guard bytes.
#pragma once

#include <array>

#include "filters/common/launcher.hpp"
#include "reference/packing.hpp"

namespace gpufilters::test {

using reference::Encoding;
using reference::Picture;
using reference::Size;

/// How a frame lies in its buffer. Each plane's start and stride are rounded up to `alignment`, and then
/// moved.
struct Placement {
  int alignment = 16;
  int extra_offset = 64;
  int extra_stride = 16;
  int crop_x = 0;
  int crop_y = 0;
  bool is_interlaced = false;
};

std::ostream& operator<<(std::ostream& out, const Placement& placement);

/// With no guard bytes: the buffer ends with the last sample, so that a memory checker sees reads beyond it.
inline constexpr Placement kTight = {.alignment = 4, .extra_offset = 0, .extra_stride = 0};
/// What a texture can be laid over.
inline constexpr Placement kPitched = {.alignment = 512, .extra_offset = 512, .extra_stride = 0};
inline constexpr Placement kUnaligned = {.extra_offset = 33, .extra_stride = 3};

/// One for each kind of access that the kernels choose among.
inline constexpr std::array<Placement, 8> kPlacements = {{
    {},
    kTight,
    kPitched,
    kUnaligned,
    {.extra_offset = 20, .extra_stride = 4},
    {.extra_offset = 18, .extra_stride = 2},
    {.crop_x = 8, .crop_y = 2},
    {.crop_x = 3, .crop_y = 1},
}};

/// What every `x` byte of a source holds. It must not reach an `x` byte that a filter makes, nor pass for
/// alpha.
inline constexpr std::uint8_t kSourceFiller = 0;

/// What an `x` byte may be.
struct Fillers {
  std::uint8_t one = 255;
  std::uint8_t other = one;
};
inline constexpr Fillers kSourceFillers = {kSourceFiller};

class DeviceFrame {
 public:
  /// A target: every byte is a guard byte so far.
  DeviceFrame(Engine& engine, const Encoding& encoding, Size size, const Placement& placement);
  /// A source.
  DeviceFrame(Engine& engine, const Picture& picture, const Placement& placement);

  Frame frame() const { return {*buffer_, info_}; }

  /// Waits for the queue. Fails the test if a guard byte has changed, or an `x` byte is none of these.
  Picture read(Fillers fillers = {}) const;

 private:
  DeviceFrame(Engine& engine, const Encoding& encoding, Size size, const reference::Layout& layout,
              bool is_interlaced);

  void upload(const std::vector<std::uint8_t>& bytes);

  Engine& engine_;
  Encoding encoding_;
  reference::Layout layout_;
  FrameInfo info_;
  std::vector<std::uint8_t> guards_;
  std::shared_ptr<Buffer> buffer_;
};

}  // namespace gpufilters::test
