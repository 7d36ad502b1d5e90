#include "filters/histogram.hpp"

#include <algorithm>

namespace gpufilters {
namespace {

constexpr ColorSpace kStudioYuv{ColorModel::Yuv, false, YuvMatrix::Bt709};

int channel_count(Channels channels) { return channels == Channels::Luma ? 1 : 3; }

/// Where a span of `size` from `start` ends within `limit`.
int far_edge(int start, int size, int limit) {
  return size == 0 ? limit : static_cast<int>(std::min<std::int64_t>(std::int64_t{start} + size, limit));
}

/// The four sides of a region, on whole pairs of pixels and rows. None if it is all of the frame, or nothing.
std::vector<Rectangle> outline_of(const Rectangle& region, const FrameInfo& frame) {
  const int far_x = far_edge(region.x, region.width, frame.width);
  const int far_y = far_edge(region.y, region.height, frame.height);
  const bool is_all = region.x == 0 && region.y == 0 && far_x == frame.width && far_y == frame.height;
  if (is_all || region.x >= far_x || region.y >= far_y) return {};
  const int left = region.x / 2 * 2;
  const int top = region.y / 2 * 2;
  const int width = std::min(round_up(far_x, 2), frame.width) - left;
  const int height = std::min(round_up(far_y, 2), frame.height) - top;
  const int line = 2 * std::max(frame.width / 1280, 1);
  const int inner_x = std::max(round_up(width, 2) - line, 0);
  const int inner_y = std::max(round_up(height, 2) - line, 0);
  return {{left, top, width, std::min(line, height)},
          {left, top + inner_y, width, height - inner_y},
          {left, top, std::min(line, width), height},
          {left + inner_x, top, width - inner_x, height}};
}

/// The bottom left corner, on pixels that keep the kernels' accesses aligned. A small frame is all chart.
Rectangle panel_in(const FrameInfo& frame, ChartPlace place) {
  const int width = std::max(frame.width * 3 / 10 / 16 * 16, 112);
  const int height = std::min(width * 9 / 32 * 2, frame.height / 4 * 2);
  const int margin = std::max(frame.width / 1280, 1) * 16;
  if (place == ChartPlace::Full || frame.width < width + 2 * margin || frame.height < 4 * margin) {
    return {0, 0, frame.width, frame.height};
  }
  return {margin, (frame.height - margin - height) / 2 * 2, width, height};
}

kernel::Chart chart_for(const Rectangle& panel, ChartPlace place, Channels channels) {
  kernel::Chart chart{.width = panel.width,
                      .height = panel.height,
                      .opacity = place == ChartPlace::Full ? 255 : 200,
                      .unit = std::max(std::min(panel.width / 480, panel.height / 270), 1),
                      .channels = channel_count(channels),
                      .colors = {0x3c3cff, 0x50e63c, 0xff6e46}};
  if (channels != Channels::Rgb) std::ranges::copy(std::array{0xf0f0f0, 0xffa03c, 0x6446ff}, chart.colors);
  return chart;
}

}  // namespace

Histogram::Histogram(Engine& engine) : counter_(engine), shape_curves_(engine), draw_chart_(engine) {}

Needs Histogram::needs(const FrameInfo& /*input*/, const FrameInfo& /*output*/, const Settings& settings) {
  const bool counts_as_stored = settings.chart == ChartPlace::None && settings.channels != Channels::Rgb;
  return {.treatment = settings.chart == ChartPlace::None     ? Treatment::Inspected
                       : settings.chart == ChartPlace::Corner ? Treatment::Overlaid
                                                              : Treatment::InPlace,
          .may_copy = true,
          .fields = counts_as_stored ? FieldUse::AsStored : FieldUse::Together};
}

void Histogram::reserve(Workspace& workspace, const FrameInfo& /*input*/, const FrameInfo& /*output*/,
                        const Settings& settings) {
  readback_.reserve(workspace);
  if (settings.chart != ChartPlace::None)
    workspace.take(curves_, sizeof(int) * kernel::MAX_CHANNELS * kernel::CURVE_PITCH);
}

void Histogram::count(const Frame& source, const Settings& settings) {
  const FrameInfo& frame = source.info;
  const bool as_stored = settings.channels == Channels::Yuv && frame.format->is_yuv();
  LevelSource reading = levels_of(frame, Weights::Luma);
  if (settings.channels != Channels::Luma) {
    const ColorSpace space = frame.color_space();
    reading.layout = layout_of(frame);
    reading.weighing.to_rgb = color_matrix(space, as_stored                            ? space
                                                  : settings.channels == Channels::Yuv ? kStudioYuv
                                                                                       : kFullRangeRgb);
  }

  const Rectangle& region = settings.region;
  kernel::Counting counting{.left = region.x,
                            .top = region.y,
                            .right = far_edge(region.x, region.width, frame.width),
                            .bottom = far_edge(region.y, region.height, frame.height),
                            .skip_transparent = settings.skip_transparent && frame.format->has('A') ? 1 : 0,
                            .channels = channel_count(settings.channels),
                            .chroma_as_stored = as_stored ? frame.format->chroma_shift_x : 0};
  if (counting.left >= counting.right || counting.top >= counting.bottom) {
    counting.left = counting.top = counting.right = counting.bottom = 0;
  }
  counter_.run(source.buffer, reading, counting);
  counted_ = settings.channels;
}

void Histogram::draw(const Frame& source, const Frame& target, const Settings& settings) {
  if (settings.chart == ChartPlace::None) return;

  const int logarithmic = settings.scale == ChartScale::Log ? 1 : 0;
  const bool is_full_range_yuv = source.info.format->is_yuv() && source.info.color.full_range;
  const int limited = counted_ == Channels::Yuv && !is_full_range_yuv ? 1 : 0;
  shape_curves_.in_groups({1, 1}, kernel::BINS,
                          {.totals = counter_.totals(),
                           .channels = channel_count(counted_),
                           .limited = limited,
                           .logarithmic = logarithmic,
                           .curves = *curves_});
  const auto paint = [&](const Rectangle& part, const kernel::Chart& chart) {
    const FrameInfo panel = target.info.cropped(part);
    draw_chart_.over_patches(panel, {.target = target.buffer,
                                     .panel = layout_of(panel),
                                     .from_rgb = color_matrix(kFullRangeRgb, panel.color_space()),
                                     .chart = chart,
                                     .limited = limited,
                                     .curves = *curves_});
  };
  if (settings.chart == ChartPlace::Corner) {
    for (const Rectangle& side : outline_of(settings.region, target.info))
      paint(side, {.width = 1, .height = 1, .opacity = 255, .unit = 1, .channels = 0, .colors = {0x00d2ff}});
  }
  const Rectangle place = panel_in(target.info, settings.chart);
  paint(place, chart_for(place, settings.chart, counted_));
}

}  // namespace gpufilters
