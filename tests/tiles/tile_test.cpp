// kernels/common/tile.h: every tile that covers a frame holds its pixels, and the border around them.
#include <string>
#include <vector>

#include "device/targets.hpp"
#include "filters/common/launcher.hpp"
#include "filters/common/layout.hpp"
#include "filters/device_frame.hpp"
#include "reference/reference.hpp"
#include "tile_arguments.hpp"

namespace gpufilters::test {
namespace {

using reference::noise;
using Values = reference::Plane;

constexpr int kBorders[] = {kernel::HALO_REFLECT, kernel::HALO_REPEAT, kernel::HALO_CONSTANT};

/// A tile must fit in MOST_CELLS of tiles.cl, and its width is whole spans in both shapes.
struct Tiling {
  Size tile = {16, 4};
  int halo = 3;
  int border = kernel::HALO_REFLECT;
  int fill = 201;
  int group_size = 32;
};

/// What the groups copied out, one tile after another.
struct Copies {
  Extent tiles;
  int halo_columns;
  Size cells;
  std::vector<int> values;
};

/// One plane's tiles. No `components` means gray levels; else they are letters from the lowest byte up.
struct Loaded {
  std::string components;
  Copies copies;
};

/// Loads the tiles of the picture's gray levels, and of each of its grids.
std::vector<Loaded> load_tiles(Engine& engine, const Picture& picture, const Placement& placement,
                               const Tiling& how) {
  const DeviceFrame source(engine, picture, placement);
  const Frame frame = source.frame();
  const auto copy_out = [&](const auto& layout, const auto& arguments_for) {
    Launcher<decltype(arguments_for(frame.buffer))> launcher(engine);
    const int halo_columns =
        round_up(how.halo, launcher.has_cpu_shape() ? kernel::CPU_SPAN : kernel::GPU_SPAN);
    const Extent tiles = {divide_up(layout.width, how.tile.width), divide_up(layout.height, how.tile.height)};
    const Size cells = {how.tile.width + 2 * halo_columns, how.tile.height + 2 * how.halo};
    std::vector<int> values(tiles.x * tiles.y * cells.width * cells.height);
    const auto bytes = std::as_writable_bytes(std::span(values));
    const auto buffer = engine.allocate(bytes.size());
    launcher.in_groups(tiles, how.group_size, arguments_for(*buffer));
    engine.queue().download(bytes.data(), *buffer, bytes.size());
    engine.queue().finish();
    return Copies{tiles, halo_columns, cells, values};
  };

  const LevelSource levels = levels_of(frame.info, Weights::Luma);
  std::vector<Loaded> loaded = {{"", copy_out(levels.layout, [&](const Buffer& copies) {
                                   return kernel::CopyLevelTiles{.source = frame.buffer,
                                                                 .from = levels.layout,
                                                                 .weighing = levels.weighing,
                                                                 .width = how.tile.width,
                                                                 .height = how.tile.height,
                                                                 .halo = how.halo,
                                                                 .border = how.border,
                                                                 .fill = how.fill,
                                                                 .copies = copies};
                                 })}};
  const int sample_type = sample_type_of(*frame.info.format);
  for (const ComponentGrid& each : grids_of(frame.info, 1)) {
    loaded.push_back({each.components, copy_out(each.grid, [&](const Buffer& copies) {
                        return kernel::CopyElementTiles{.source = frame.buffer,
                                                        .from = each.grid,
                                                        .sample_type = sample_type,
                                                        .width = how.tile.width,
                                                        .height = how.tile.height,
                                                        .halo = how.halo,
                                                        .border = how.border,
                                                        .fill = how.fill,
                                                        .copies = copies};
                      })});
  }
  return loaded;
}

Values expected_values(const Picture& picture, const std::string& components) {
  if (components.empty()) return reference::luma(picture);
  const std::string order = picture.format().family == reference::Family::rgb ? "RGBA" : "YUVA";
  const Values& first = picture.components[components[0] == 'x' ? 0 : order.find(components[0])];
  return Values::of(first.width, first.height, [&](int x, int y) {
    unsigned element = 0;
    for (std::size_t i = 0; i < components.size(); ++i) {
      const unsigned sample =
          components[i] == 'x' ? kSourceFiller : picture.components[order.find(components[i])](x, y);
      element |= sample << 8 * i;
    }
    return element;
  });
}

int reflected(int index, int size) {
  const int period = std::max(2 * size - 2, 1), phase = std::abs(index) % period;
  return std::min(phase, period - phase);
}

int expected_cell(const Values& values, const Tiling& how, int x, int y) {
  if (how.border == kernel::HALO_REPEAT) return values.clamped(x, y);
  if (how.border == kernel::HALO_CONSTANT) return values.contains(x, y) ? values(x, y) : how.fill;
  return values(reflected(x, values.width), reflected(y, values.height));
}

/// Compares every cell that is no farther outside the frame than the halo.
testing::AssertionResult hold(const Copies& copies, const Values& values, const Tiling& how) {
  const int cells = copies.cells.width * copies.cells.height;
  for (int i = 0; i < std::ssize(copies.values); ++i) {
    const int tile = i / cells, cell = i % cells;
    const int x = tile % copies.tiles.x * how.tile.width - copies.halo_columns + cell % copies.cells.width;
    const int y = tile / copies.tiles.x * how.tile.height - how.halo + cell / copies.cells.width;
    if (std::min(x, y) < -how.halo || x >= values.width + how.halo || y >= values.height + how.halo) continue;
    const int wanted = expected_cell(values, how, x, y);
    if (copies.values[i] != wanted) {
      return testing::AssertionFailure() << "Tile " << tile << " has " << copies.values[i] << " for (" << x
                                         << ", " << y << "), wanted " << wanted;
    }
  }
  return testing::AssertionSuccess();
}

class Tiles : public TargetTest {
 protected:
  /// With each border. After one failure it does nothing, since one fault would fail hundreds of cases.
  void check(const Picture& picture, Tiling how = {}, const Placement& placement = kTight) {
    for (const int border : kBorders) {
      if (HasFailure()) return;
      how.border = border;
      for (const auto& [components, copies] : load_tiles(*engine, picture, placement, how)) {
        EXPECT_TRUE(hold(copies, expected_values(picture, components), how))
            << (components.empty() ? "Levels" : components) << " of " << picture << ", " << placement
            << ", border " << border << ", halo " << how.halo << ", " << how.group_size << " threads";
      }
    }
  }
};
RUN_ON_EACH_TARGET(Tiles);

// Oclgrind 21.10 swaps the bytes of only the first lane, so under it GRAY16_BE fails here and in the last
// test.
TEST_P(Tiles, EveryFormatAtEachCornerAndInside) {
  for (const reference::Format& format : reference::formats()) {
    if (!format.fields.empty()) continue;  // Filters see these unpacked.
    check(noise(format.name, 52, 13));
    check(noise(format.name, 37, 11));
  }
}

TEST_P(Tiles, EveryPlacement) {
  for (const char* format : {"GRAY8", "NV12", "RGB", "P010_10LE", "GRAY16_LE"}) {
    for (const Placement& placement : kPlacements) check(noise(format, 36, 10), {}, placement);
  }
}

TEST_P(Tiles, FramesSmallerThanTheHalo) {
  for (const char* format : {"GRAY8", "P010_10LE", "GRAY16_LE"}) {
    for (const int width : {1, 2, 3, 4, 5}) {
      for (const int height : {1, 2, 3, 4, 5}) check(noise(format, width, height), {.halo = 4});
    }
    check(noise(format, 4, 18), {.halo = 17});
    check(noise(format, 20, 3), {.halo = 17});
  }
}

TEST_P(Tiles, HalosAroundASpan) {
  for (const int halo : {0, 1, 4, 5, 16, 17}) {
    for (const int width : {32, 33, 36}) check(noise("GRAY8", width, 19), {.tile = {16, 6}, .halo = halo});
  }
}

TEST_P(Tiles, AnyGroupSizeForShortAndTallTiles) {
  for (const int group_size : {1, 3, 12, 64}) {
    for (const int height : {1, 26, 27}) {
      check(noise("NV12", 52, 30), {.tile = {48, height}, .group_size = group_size});
    }
  }
}

TEST_P(Tiles, AConstantHasTheSamplesDepth) {
  const Picture picture = noise("GRAY16_BE", 5, 3);
  const Tiling how = {.border = kernel::HALO_CONSTANT, .fill = 0xfe01};
  EXPECT_TRUE(hold(load_tiles(*engine, picture, kTight, how).back().copies, picture.components[0], how));
}

}  // namespace
}  // namespace gpufilters::test
