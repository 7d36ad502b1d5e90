// What one more element costs on small frames, where the host is the limit, beside a bare launch.
#include "families.hpp"
#include "kernels/filter.hpp"
#include "pipelines/replay.hpp"

namespace bench {
namespace {

using namespace gpufilters;

constexpr Program kEmpty{.name = "bench-empty",
                         .source = "kernel void nothing(void) {}",
                         .cuda_binary =
                             ".version 6.3\n.target sm_75\n.address_size 64\n"
                             ".visible .entry nothing() { ret; }\n"};

Trial bare_launch(const DeviceInfo& info) {
  const std::shared_ptr<Device> device = open_device(info);
  const std::shared_ptr<Kernel> kernel = device->create_kernel(kEmpty, "nothing");
  const std::shared_ptr<Queue> queue = device->create_queue(Timing::Off);
  return {[=] {
    constexpr int kLaunches = 1000;
    const auto start = Clock::now();
    queue->begin_batch();
    for (int i = 0; i < kLaunches; ++i) queue->launch(*kernel, {}, {});
    queue->end_batch();
    spin_until_done(*queue);
    return Sample{microseconds_since(start) / kLaunches};
  }};
}

/// The difference between a long row of the element and a single one.
Trial one_more(const Job& job, const Contender& device, const Bytes& picture) {
  constexpr int kMore = 6;
  const auto row_of = [&](int count) {
    auto replay = std::make_shared<Replay>(job, device, picture, job.workload->element, count);
    return host_trial([replay] { replay->send(); }, 200).sample;
  };
  return {[one = row_of(1), many = row_of(1 + kMore)] {
    return Sample{(many().microseconds - one().microseconds) / kMore};
  }};
}

}  // namespace

void add_overhead(Suite& suite, Checker& checker) {
  for (const Contender& device : suite.devices) {
    if (!device.is_gpu()) continue;
    const std::string bare = "one-more/launch/" + device.name;
    suite.add({bare, [&device] { return bare_launch(device.info); }});
    for (const auto& [workload, goal] : {std::pair("gray", 3.5), {"mirror", 2.5}, {"canny", 4.5}}) {
      const Job job(workload, "RGBA", {640, 360});
      const std::string name = job.case_name("one-more", device.name);
      suite.add({name, [job, &device, &checker] { return one_more(job, device, checker.input(job)); }});
      if (!device.is_cuda() && job.workload->name == "canny") continue;
      suite.targets.push_back(
          {device.name + ", one more " + job.workload->element + " at 360p: time / a launch's", name, bare,
           Rule::Within, goal});
    }
  }
}

}  // namespace bench
