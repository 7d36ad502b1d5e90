#include "preprocessor.hpp"

#include <pybind11/stl.h>

#include <mutex>

#include "frame.hpp"
#include "gil.hpp"

namespace gpufilters::python {
namespace {

using Edges = std::array<int, 4>;
/// From an item to its frame: the left and the top, and the scale along each.
using WayBack = std::array<double, 4>;

std::vector<Edges> unpacked(const std::string& bytes) {
  std::vector<Edges> edges(bytes.size() / sizeof(Edges));
  bytes.copy(reinterpret_cast<char*>(edges.data()), edges.size() * sizeof(Edges));
  return edges;
}

class Batcher {
 public:
  explicit Batcher(const TensorSettings& settings) : settings_(settings) {
    without_gil([&] { own_ = start_gstreamer().preprocessor(settings); });
  }

  /// Edges and ways back are packed, since making their Python objects would take as long as the GPU's work.
  std::pair<std::shared_ptr<Values>, pybind11::bytes> run(
      const std::vector<const Picture*>& pictures, const std::optional<std::vector<std::string>>& boxes) {
    std::vector<Preprocessor::Source> sources;
    for (const Picture* picture : pictures) {
      Preprocessor::Source& source =
          sources.emplace_back(Preprocessor::Source{picture->buffer.get(), picture->info});
      if (!boxes) continue;
      source.boxes.emplace();
      for (const auto& [left, top, right, bottom] : unpacked(boxes->at(sources.size() - 1)))
        source.boxes->push_back({left, top, right - left, bottom - top});
    }
    Ref<GstBuffer> batch;
    std::vector<WayBack> ways;
    without_gil([&] {
      const std::scoped_lock lock(mutex_);
      batch = own_->run(sources);
      for (const Affine& way : own_->ways_back())
        ways.push_back({way.origin.x, way.origin.y, way.per_x.x, way.per_y.y});
    });
    return {std::make_shared<Values>(dense(std::move(batch), std::ssize(ways))),
            pybind11::bytes(reinterpret_cast<const char*>(ways.data()), ways.size() * sizeof(WayBack))};
  }

 private:
  [[nodiscard]] Values dense(Ref<GstBuffer> batch, std::int64_t items) const {
    std::vector<std::int64_t> shape{items, settings_.height, settings_.width};
    shape.insert(settings_.is_planar ? shape.begin() + 1 : shape.end(), settings_.channel_count());
    std::vector<std::int64_t> strides(4, settings_.value_bytes);
    for (int axis = 2; axis >= 0; --axis) strides[axis] = strides[axis + 1] * shape[axis + 1];
    return {start_gstreamer(), std::move(batch),      shape,
            strides,           settings_.value_bytes, settings_.value_bytes > 1};
  }

  TensorSettings settings_;
  std::mutex mutex_;
  std::unique_ptr<Preprocessor> own_;
};

}  // namespace

void define_preprocessor(pybind11::module_& module) {
  pybind11::class_<Batcher>(module, "Batcher")
      .def(pybind11::init([](int height, int width, int fit, int resize, int method, bool antialias,
                             std::array<double, 3> mean, std::array<double, 3> deviation,
                             std::array<int, 3> fill, int channels, bool is_planar, int value_bytes) {
        return std::make_unique<Batcher>(TensorSettings{
            width, height, static_cast<Fit>(fit), resize, static_cast<ScaleMethod>(method), antialias, mean,
            deviation, fill, static_cast<TensorChannels>(channels), is_planar, value_bytes});
      }))
      .def("run", &Batcher::run);
}

}  // namespace gpufilters::python
