#include "elements/histogram_report.hpp"

#include <numeric>
#include <span>
#include <string>

namespace gpufilters {
namespace {

using ChannelBins = std::span<const std::uint32_t>;

guint total(ChannelBins bins) { return std::accumulate(bins.begin(), bins.end(), 0U); }

void write_bins(GstStructure* structure, const std::string& name, ChannelBins bins) {
  GValue array = G_VALUE_INIT;
  gst_value_array_init(&array, bins.size());
  for (const std::uint32_t count : bins) {
    GValue value = G_VALUE_INIT;
    g_value_set_uint(g_value_init(&value, G_TYPE_UINT), count);
    gst_value_array_append_and_take_value(&array, &value);
  }
  gst_structure_take_value(structure, name.c_str(), &array);
}

void write_figures(GstStructure* structure, const std::string& name, ChannelBins bins, guint low_end,
                   guint high_end) {
  const guint samples = total(bins);
  guint least = 0;
  guint most = 0;
  guint median = 0;
  guint64 below = 0;
  guint64 sum = 0;
  for (guint level = 0; level < bins.size(); ++level) {
    if (bins[level] == 0) continue;
    if (below == 0) least = level;
    if (2 * below < samples) median = level;
    most = level;
    below += bins[level];
    sum += guint64{bins[level]} * level;
  }

  const auto per_sample = [samples](guint64 amount) {
    return samples == 0 ? 0 : static_cast<double>(amount) / samples;
  };
  const auto field = [&name](const char* suffix) { return name + suffix; };
  gst_structure_set(structure, field("-mean").c_str(), G_TYPE_DOUBLE, per_sample(sum),
                    field("-clipped-low").c_str(), G_TYPE_DOUBLE, per_sample(total(bins.first(low_end + 1))),
                    field("-clipped-high").c_str(), G_TYPE_DOUBLE, per_sample(total(bins.subspan(high_end))),
                    field("-median").c_str(), G_TYPE_UINT, median, field("-min").c_str(), G_TYPE_UINT, least,
                    field("-max").c_str(), G_TYPE_UINT, most, nullptr);
}

std::vector<std::string> names_of(Channels channels) {
  switch (channels) {
    case Channels::Luma: return {"luma"};
    case Channels::Yuv: return {"y", "u", "v"};
    default: return {"red", "green", "blue"};
  }
}

}  // namespace

void HistogramReport::write_to(GstStructure* structure) const {
  const ChannelBins all = bins;
  times.write_to(structure);
  gst_structure_set(structure, "pixels", G_TYPE_UINT, total(all.first(kernel::BINS)), nullptr);
  const std::vector<std::string> names = names_of(channels);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const ChannelBins channel = all.subspan(i * kernel::BINS, kernel::BINS);
    write_bins(structure, names[i], channel);
    write_figures(structure, names[i], channel, limited_range ? 16 : 0,
                  !limited_range ? 255
                  : i == 0       ? 235
                                 : 240);
  }
}

}  // namespace gpufilters
