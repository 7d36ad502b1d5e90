#include "filters/debayer.hpp"

#include <algorithm>
#include <cmath>

#include "filters/common/layout.hpp"

namespace gpufilters {
namespace {

bool starts_blue(const Format& mosaic) { return mosaic.name.find('b') < 2; }

/// The kernels take the first row's colour for red. If it is blue, the matrix or the target exchanges the
/// two.
template <typename Matrix>
void exchange_red_and_blue(Matrix& matrix, kernel::FrameLayout& target) {
  if (matrix.is_identity == 0) {
    for (kernel::MatrixRow& row : matrix.row) std::swap(row.first, row.third);
    return;
  }
  std::swap(target.first, target.third);
  const unsigned load = target.load_selector;
  target.load_selector = (load & 0xf0f0) | (load & 15) << 8 | (load >> 8 & 15);
  for (int shift = 0; shift < 16; shift += 4) {
    if ((target.store_selector >> shift & 5) == 0) target.store_selector ^= 2U << shift;
  }
}

kernel::Mosaic mosaic_for(const Format& format, const Coding& target, const DebayerSettings& settings) {
  const int shift = kernel::DEEP_INPUT_BITS - target.bits;
  const int top = target.largest() << shift;
  const int span = std::max(format.coding.largest() - settings.black_level, 1);
  const auto correction = [&](double factor) -> kernel::Correction {
    const int gain = static_cast<int>(std::lround(std::min<double>(factor * top / span, top)));
    return {.limit = gain > 0 ? std::min(divide_up(top, gain), span) : 0, .gain = gain};
  };
  const bool is_corrected = format.coding.bits != target.bits || settings.black_level != 0 ||
                            settings.red_gain != 1 || settings.blue_gain != 1;
  return {.sample_type = sample_type_of(format),
          .green_first = format.name[0] == 'g' ? 1 : 0,
          .is_malvar = settings.method == DebayerMethod::Malvar ? 1 : 0,
          .is_corrected = is_corrected ? 1 : 0,
          .black = settings.black_level,
          .top = top,
          .green = correction(1),
          .of_even_rows = correction(starts_blue(format) ? settings.blue_gain : settings.red_gain),
          .of_odd_rows = correction(starts_blue(format) ? settings.red_gain : settings.blue_gain)};
}

}  // namespace

Debayer::Debayer(Engine& engine) : debayer_(engine), debayer_deep_(engine) {}

void Debayer::reserve(Workspace& /*workspace*/, const FrameInfo& /*input*/, const FrameInfo& output,
                      const Settings& /*settings*/) {
  if (output.format->is_deep()) debayer_deep_.build();
}

void Debayer::run(const Frame& source, const Frame& target, const Settings& settings) {
  const Extent tile = debayer_.has_cpu_shape() ? Extent{kernel::CPU_MOSAIC_COLUMNS, kernel::CPU_MOSAIC_ROWS}
                                               : Extent{kernel::GPU_MOSAIC_COLUMNS, kernel::GPU_MOSAIC_ROWS};
  const Extent tiles{divide_up(target.info.width, tile.x),
                     divide_up(target.info.height, tile.y / target.info.format->sample_bytes())};
  const SampleScale scale = target.info.sample_scale();
  const auto launch = [&]<typename Arguments>(Launcher<Arguments>& launcher, auto matrix) {
    kernel::FrameLayout to = layout_of(target.info);
    if (starts_blue(*source.info.format)) exchange_red_and_blue(matrix, to);
    launcher.in_groups(tiles, 192,
                       {.source = source.buffer,
                        .from = grids_of(source.info, 1)[0].grid,
                        .mosaic = mosaic_for(*source.info.format, target.info.format->coding, settings),
                        .matrix = matrix,
                        .target = target.buffer,
                        .to = to});
  };
  if (target.info.format->is_deep())
    return launch(*debayer_deep_, deep_matrix({kFullRangeRgb, scale.bits}, scale));
  launch(debayer_, color_matrix(kFullRangeRgb, scale.space));
}

}  // namespace gpufilters
