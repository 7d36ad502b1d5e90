// The ways for a 1080p RGBA frame in ordinary memory to reach the device. The time is until it is there;
// `host_us` is until the streaming thread could go on.
#include <barrier>
#include <cstring>
#include <thread>

#include "families.hpp"
#include "harness/cuda_call.hpp"
#include "kernels/filter.hpp"

namespace bench {
namespace {

using namespace gpufilters;

constexpr std::size_t kFrameBytes = std::size_t{4} * k1080p.width * k1080p.height;

/// Uploads straight from the frames, which come round as a pool's do.
class Direct : public Resource {
 public:
  explicit Direct(const DeviceInfo& info)
      : device_(open_device(info)), queue_(device_->create_queue(Timing::Off)) {}

  Sample sample() {
    constexpr int kFrames = 16;
    double on_host = 0;
    const auto start = Clock::now();
    for (int i = 0; i < kFrames; ++i) {
      const auto arrival = Clock::now();
      send(frames_[i % frames_.size()].data());
      on_host += microseconds_since(arrival);
      spin_until_done(*queue_);
    }
    return {microseconds_since(start) / kFrames, {{"host_us", on_host / kFrames}}};
  }

 protected:
  virtual void send(std::byte* frame) { queue_->upload(*target_, frame, kFrameBytes); }

  static constexpr std::size_t kSlack = 65536;  // No two frames share a page, which CUDA would pin twice.
  std::vector<std::vector<std::byte>> frames_{4, std::vector<std::byte>(kFrameBytes + kSlack, std::byte{1})};
  std::shared_ptr<Device> device_;
  std::unique_ptr<Queue> queue_;
  std::unique_ptr<Buffer> target_ = device_->allocate(kFrameBytes);
};

/// Threads copy stripes into pinned memory, and each stripe is uploaded while the next are copied.
class Staged final : public Direct {
 public:
  Staged(const DeviceInfo& info, int threads) : Direct(info), threads_(threads), meeting_(threads) {
    for (auto& stripe : stripes_) stripe = device_->allocate(kStripeBytes);
    for (int index = 1; index < threads; ++index) {
      helpers_.emplace_back([this, index] {
        while (take_turn(index)) {
        }
      });
    }
  }

  ~Staged() override {
    frame_ = nullptr;
    take_turn(0);
    queue_->drain();
  }

 private:
  static constexpr std::size_t kStripes = 16;
  static constexpr std::size_t kStripeBytes = kFrameBytes / kStripes;

  void send(std::byte* frame) override {
    frame_ = frame;
    take_turn(0);
    if (failed_) throw std::runtime_error("A stripe could not be uploaded.");
  }

  /// False once there are no more frames.
  bool take_turn(int thread) noexcept {
    meeting_.arrive_and_wait();
    if (frame_ == nullptr) return false;
    try {
      for (std::size_t i = thread; i < kStripes; i += threads_) {
        std::byte* const pinned = pinned_->data() + i * kStripeBytes;
        std::memcpy(pinned, frame_ + i * kStripeBytes, kStripeBytes);
        queue_->upload(*stripes_[i], pinned, kStripeBytes);
      }
    } catch (const DeviceError&) {
      failed_ = true;
    }
    meeting_.arrive_and_wait();
    return true;
  }

  std::unique_ptr<HostBuffer> pinned_ = device_->allocate_pinned(kFrameBytes);
  std::array<std::unique_ptr<Buffer>, kStripes> stripes_;
  int threads_;
  std::barrier<> meeting_;
  const std::byte* frame_ = nullptr;
  std::atomic<bool> failed_ = false;
  std::vector<std::jthread> helpers_;
};

/// CUDA pins the frames where they lie: for each upload, or only for their first.
class Registered final : public Direct {
 public:
  Registered(const DeviceInfo& info, bool keeps) : Direct(info), keeps_(keeps) { make_current(*device_); }

  ~Registered() override { queue_->drain(); }

 private:
  void send(std::byte* frame) override {
    if (!registrations_.contains(frame)) {
      cuda_call("cuMemHostRegister_v2", static_cast<void*>(frame), kFrameBytes, 0U);
      registrations_[frame].reset(frame, [](void* pinned) { cuda_attempt("cuMemHostUnregister", pinned); });
    }
    Direct::send(frame);
    if (keeps_) return;
    spin_until_done(*queue_);
    registrations_.clear();
  }

  bool keeps_;
  std::map<std::byte*, std::shared_ptr<void>> registrations_;
};

template <typename Way, typename... Arguments>
void add_way(Suite& suite, const Contender& device, const std::string& name, Arguments... arguments) {
  const auto prepare = [=, &device]() -> Trial {
    auto way = std::make_shared<Way>(device.info, arguments...);
    way->sample();
    return {[way] { return way->sample(); }};
  };
  suite.add({"way-in/" + name + "/" + device.name, prepare, 5});
}

}  // namespace

void add_ways_in(Suite& suite) {
  for (const Contender& device : suite.devices) {
    if (device.info.shares_host_memory) continue;
    add_way<Direct>(suite, device, "direct");
    for (const int threads : {1, 2, 4, 8})
      add_way<Staged>(suite, device, "staged-on-" + std::to_string(threads), threads);
    if (!device.is_cuda()) continue;
    add_way<Registered>(suite, device, "registered-each-frame", false);
    add_way<Registered>(suite, device, "registered-once", true);
  }
}

}  // namespace bench
