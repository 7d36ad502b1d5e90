#include "kernels/rig.hpp"

#include "harness/cuda_call.hpp"

namespace bench {
namespace {

using namespace gpufilters;

constexpr double kBatchMicroseconds = 3000;

std::size_t frame_count(const DeviceInfo& device, std::size_t frame_size) {
  // The largest caches of GPUs hold about 100 MB, which sources and targets together exceed.
  const std::size_t bytes =
      std::min<std::size_t>(device.type == DeviceType::Cpu ? 32 << 20 : 128 << 20, device.memory / 16);
  return std::clamp<std::size_t>(bytes / frame_size + 1, 2, 96);
}

}  // namespace

Rig::Rig(Device& device, Queue& queue, std::span<const std::uint8_t> input, std::size_t output_size,
         Launch launch)
    : device_(device), queue_(queue), launch_(std::move(launch)), output_size_(output_size) {
  for (std::size_t i = frame_count(device.info(), input.size()); i > 0; --i) {
    sources_.push_back(device.allocate(input.size()));
    targets_.push_back(device.allocate(output_size));
  }
  queue_.upload(*sources_.front(), std::as_bytes(input).data(), input.size());
  for (std::size_t i = 1; i < sources_.size(); ++i)
    queue_.copy(*sources_[i], *sources_.front(), input.size());
  queue_.finish();
}

Bytes Rig::output() {
  Bytes bytes(output_size_, 255);
  auto* const data = reinterpret_cast<std::byte*>(bytes.data());
  queue_.upload(*targets_.back(), data, output_size_);
  queue_.finish();
  launch_(*sources_.back(), *targets_.back());
  queue_.download(data, *targets_.back(), output_size_);
  queue_.finish();
  return bytes;
}

Sample Rig::sample() {
  if (batch_ == 0) {
    const int frames = static_cast<int>(sources_.size());
    // The first uses of a frame can cost an allocation, a texture or a graph.
    run_batch(device_.info().backend == Backend::Cuda ? 4 * frames : frames);
    const double each = run_batch(2).microseconds;
    batch_ = std::clamp(static_cast<int>(kBatchMicroseconds / std::max(each, 1.0)), 2, 400);
  }
  return run_batch(batch_);
}

Sample Rig::profile(int launches) {
  if (device_.info().backend != Backend::Cuda) return run_batch(launches);
  make_current(device_);
  cuda_call("cuProfilerStart");
  Sample sample = run_batch(launches);
  cuda_call("cuProfilerStop");
  return sample;
}

Sample Rig::run_batch(int launches) {
  const auto began = Clock::now();
  const EventPtr start = queue_.record(Timing::On);
  for (int i = 0; i < launches; ++i) {
    launch_(*sources_[next_], *targets_[next_]);
    next_ = (next_ + 1) % sources_.size();
  }
  const double submitting = microseconds_since(began);
  const EventPtr end = queue_.record(Timing::On);
  end->wait();
  const double on_host = microseconds_since(began);
  const double on_device = in_microseconds(end->since(*start));
  // OpenCL does not promise that a marker is timed when the work before it ends.
  const bool events_are_credible = on_device > on_host / 2;
  return {(events_are_credible ? on_device : on_host) / launches, {{"submit_us", submitting / launches}}};
}

}  // namespace bench
