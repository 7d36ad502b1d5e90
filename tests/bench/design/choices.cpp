// Our own filters, used in other ways than the plugin uses them.
#include <cstring>
#include <deque>

#include "families.hpp"
#include "harness/cuda_call.hpp"
#include "kernels/filter.hpp"

namespace bench {
namespace {

using namespace gpufilters;

enum class HostMemory { Pinned, Ordinary, Unified };

/// A frame that the host and the device both use.
struct SharedFrame {
  SharedFrame(Device& device, HostMemory kind, std::size_t size) {
    if (kind == HostMemory::Unified) {
      constexpr unsigned kAttachGlobal = 1;
      void* address = nullptr;
      make_current(device);
      cuda_call("cuMemAllocManaged", &address, size, kAttachGlobal);
      host.reset(static_cast<std::byte*>(address), [](void* freed) { cuda_attempt("cuMemFree_v2", freed); });
      buffer = cuda::borrow_memory(device, address);
      return;
    }
    if (kind == HostMemory::Pinned) {
      const std::shared_ptr<HostBuffer> pinned = device.allocate_pinned(size);
      host = {pinned, pinned->data()};
    } else {
      host = std::make_shared<std::byte[]>(size);
    }
    buffer = device.allocate(size);
  }

  std::shared_ptr<std::byte[]> host;
  std::shared_ptr<Buffer> buffer;
};

/// The host writes a whole frame, the device mirrors it, and the host reads all of the result.
Trial round_trip(const DeviceInfo& device, HostMemory kind, const Job& job, Checker& checker) {
  const Bytes& frame = checker.input(job);
  auto filter = std::make_shared<JobFilter>(device, job);
  const SharedFrame in(filter->engine.device(), kind, frame.size());
  const SharedFrame out(filter->engine.device(), kind, frame.size());
  auto result = std::make_shared<Bytes>(frame.size());
  Trial trial = host_trial(
      [=, &frame] {
        Queue& queue = filter->engine.queue();
        std::memcpy(in.host.get(), frame.data(), frame.size());
        if (kind != HostMemory::Unified) queue.upload(*in.buffer, in.host.get(), frame.size());
        filter->launch(*in.buffer, *out.buffer);
        if (kind != HostMemory::Unified) queue.download(out.host.get(), *out.buffer, frame.size());
        spin_until_done(queue);
        std::memcpy(result->data(), out.host.get(), frame.size());
      },
      2);
  checker.check(job, *result);
  return trial;
}

/// The time for all of `count` frames, each on a queue of its own as with separate elements.
Trial side_by_side(const DeviceInfo& device, int count, const Job& job, Checker& checker) {
  struct Lane : JobFilter {
    using JobFilter::JobFilter;
    std::shared_ptr<Buffer> source = engine.allocate(input.end());
    std::shared_ptr<Buffer> target = engine.allocate(output.end());
  };
  auto lanes = std::make_shared<std::deque<Lane>>();
  const Bytes& frame = checker.input(job);
  for (int i = 0; i < count; ++i) {
    Lane& lane = lanes->emplace_back(device, job);
    lane.engine.queue().upload(*lane.source, std::as_bytes(std::span(frame)).data(), frame.size());
  }
  Trial trial = host_trial(
      [lanes, blocks = device.type == DeviceType::Cpu] {
        std::vector<EventPtr> ends;
        for (Lane& lane : *lanes) {
          lane.launch(*lane.source, *lane.target);
          ends.push_back(lane.engine.queue().record(Timing::Off));
        }
        for (const EventPtr& end : ends) blocks ? end->wait() : spin_until(*end);
      },
      10);
  for (Lane& lane : *lanes) {
    Bytes result(job.output_bytes());
    lane.engine.download(reinterpret_cast<std::byte*>(result.data()), *lane.target, result.size(), {}).wait();
    checker.check(job, result);
  }
  return trial;
}

}  // namespace

void add_choices(Suite& suite, Checker& checker) {
  for (const Contender& device : suite.devices) {
    const auto name = [&](const std::string& what) { return "design/" + what + "/" + device.name; };
    for (const Workload& way : rotation_ways()) {
      suite.add(
          kernel_case(name(way.name + "/RGBA/1080p"), {way, "RGBA", k1080p}, device, suite.options, checker));
    }
    for (const int count : {1, 8}) {
      suite.add({name("canny/512x512/" + std::to_string(count) + "-at-once"), [count, &device, &checker] {
                   return side_by_side(device.info, count, {"canny", "GRAY8", {512, 512}}, checker);
                 }});
    }
    if (device.info.shares_host_memory) continue;
    const auto add_memory = [&](const std::string& what, HostMemory kind) {
      suite.add({name("memory/" + what), [kind, &device, &checker] {
                   return round_trip(device.info, kind, {"mirror", "RGBA", k1080p}, checker);
                 }});
    };
    add_memory("pinned", HostMemory::Pinned);
    add_memory("ordinary", HostMemory::Ordinary);
    if (device.is_cuda()) add_memory("unified", HostMemory::Unified);
  }
}

}  // namespace bench
