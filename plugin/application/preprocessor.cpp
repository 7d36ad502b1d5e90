#include "application/preprocessor.hpp"

#include <bit>

#include "application/lending.hpp"
#include "device/beside_captures.hpp"
#include "device/cuda/backend.hpp"
#include "device/opencl/backend.hpp"
#include "filters/common/tile_lists.hpp"
#include "filters/tensor.hpp"
#include "memory/allocator.hpp"

namespace gpufilters {
namespace {

using Sources = std::span<const Preprocessor::Source>;

/// A box with nothing inside its frame becomes the nearest pixel, so that items and boxes stay in step.
Rectangle part_within(const Rectangle& box, const FrameInfo& frame) {
  const kernel::Bounds bounds = bounds_within(box, frame.width, frame.height);
  const int left = std::min(bounds.left, frame.width - 1), top = std::min(bounds.top, frame.height - 1);
  return {left, top, std::max(bounds.right - left, 1), std::max(bounds.bottom - top, 1)};
}

std::vector<TensorMaker::Item> items_of(Sources sources) {
  std::vector<TensorMaker::Item> items;
  for (int i = 0; i < std::ssize(sources); ++i) {
    const auto& [buffer, frame, boxes] = sources[i];
    if (frame.format->is_bayer())
      throw std::invalid_argument("A frame is a Bayer mosaic. Put gpudebayer first.");
    if (!boxes) items.push_back({i, {0, 0, frame.width, frame.height}});
    for (const Rectangle& box : boxes ? std::span(*boxes) : std::span<const Rectangle>())
      items.push_back({i, part_within(box, frame)});
  }
  return items;
}

/// All that it has on one device.
struct Site {
  Site(const std::shared_ptr<Device>& device, const TensorSettings& settings)
      : engine(std::make_shared<Engine>(device)), maker(*engine, settings) {}
  Site(const Site&) = delete;
  Site& operator=(const Site&) = delete;
  ~Site() {
    stop_recycling(allocator.get());
    engine->quiesce();
  }

  std::shared_ptr<Engine> engine;
  TensorMaker maker;
  Ref<GstAllocator> allocator = make_frame_allocator(engine, [](const std::exception&) {});
};

class DevicePreprocessor final : public Preprocessor {
 public:
  explicit DevicePreprocessor(const TensorSettings& settings) : settings_(settings) {
    check_tensor(settings);
  }
  ~DevicePreprocessor() override {
    if (os::is_forked_from_driver_user()) static_cast<void>(site_.release());  // Its work is the parent's.
  }

  Ref<GstBuffer> run(Sources sources) override {
    const BesideCaptures exemption;
    const std::vector<TensorMaker::Item> items = items_of(sources);
    Site& site = site_for(sources);
    // The number of boxes changes with every frame, and only memory of the same size is used again.
    const bool has_boxes =
        std::ranges::any_of(sources, [](const Source& each) { return each.boxes.has_value(); });
    VideoFormat bytes;
    bytes.frame = FrameInfo::packed(format_named("GRAY8"), 1, 1);
    bytes.video.size =
        in_whole_words(settings_.item_bytes() * (has_boxes ? std::bit_ceil(items.size()) : items.size()));
    Ref<GstBuffer> batch = allocate_frame(site.allocator.get(), bytes, Filler::Device, false);
    MirroredBuffer& storage = *storage_of(batch.get());
    Moments after;
    const Buffer& target = storage.begin_write(*site.engine, after);
    storage.end_write(site.engine, submit(sources, items, target, true, std::move(after)));
    return batch;
  }

  void run_into(Sources sources, void* memory, std::size_t size, void* cuda_stream) override {
    const BesideCaptures exemption;
    const std::vector<TensorMaker::Item> items = items_of(sources);
    Device& device = site_for(sources).engine->device();
    const bool is_cuda = device.info().backend == Backend::Cuda;
    const auto address = is_cuda ? reinterpret_cast<std::uintptr_t>(memory) : 0;
    if (const std::size_t needed = items.size() * settings_.item_bytes(); size < needed)
      throw std::invalid_argument("The batch needs " + std::to_string(needed) + " bytes. Give more memory.");
    if (address % settings_.value_bytes != 0)
      throw std::invalid_argument("The memory does not start on a value. Align it.");
    const auto theirs = timeline_for(device, {device.info().backend, false, true, cuda_stream});
    const std::unique_ptr<Buffer> target =
        is_cuda ? cuda::borrow_memory(device, memory) : opencl::borrow_memory(memory);
    const Moment before = Batch(theirs, {}).submit();
    Batch(theirs, {submit(sources, items, *target, address % 16 == 0, {before})}).submit();
  }

  [[nodiscard]] std::vector<Affine> ways_back() const override {
    return site_ ? site_->maker.ways_back() : std::vector<Affine>();
  }

 private:
  Site& site_for(Sources sources) {
    refuse_after_fork();
    if (sources.empty()) throw std::invalid_argument("There are no frames. Give at least one.");
    const MirroredBuffer& first = require_storage(sources[0].buffer);
    for (const Source& each : sources) {
      if (&require_storage(each.buffer).device() != &first.device())
        throw std::invalid_argument("The frames are on different devices. Make a batch for each device.");
    }
    if (!site_ || &site_->engine->device() != &first.device())
      site_ = std::make_unique<Site>(first.owner()->shared_device(), settings_);
    site_->engine->choose_queue();
    return *site_;
  }

  Moment submit(Sources sources, std::span<const TensorMaker::Item> items, const Buffer& target,
                bool starts_on_16_bytes, Moments after) {
    Engine& engine = *site_->engine;
    std::vector<Frame> frames;
    frames.reserve(sources.size());
    // A frame's upload is counted where the frame was made.
    for (const Source& each : sources) {
      MirroredBuffer& storage = *storage_of(each.buffer);
      frames.push_back({storage.begin_read(*storage.owner(), after), each.frame});
    }
    try {
      site_->maker.stage(frames, items);
      Moment done = engine.compute([&] { site_->maker.run(target, starts_on_16_bytes); }, std::move(after));
      done.mark();
      for (const Source& each : sources) storage_of(each.buffer)->end_read(done);
      return done;
    } catch (...) {
      engine.quiesce();
      throw;
    }
  }

  TensorSettings settings_;
  std::unique_ptr<Site> site_;
};

}  // namespace

std::unique_ptr<Preprocessor> make_preprocessor(const TensorSettings& settings) {
  return std::make_unique<DevicePreprocessor>(settings);
}

}  // namespace gpufilters
