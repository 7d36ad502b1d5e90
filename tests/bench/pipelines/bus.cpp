// Pipelines on a device with its own memory, beside what the bus alone takes.
#include <cstring>

#include "families.hpp"
#include "kernels/filter.hpp"
#include "pipelines/stream.hpp"
#include "reference/reference.hpp"

namespace bench {
namespace {

using namespace gpufilters;

/// One frame in and one out, each pinned and on the device.
struct PinnedFrames {
  PinnedFrames(const DeviceInfo& info, const Job& job, const Bytes& frame)
      : device(open_device(info)),
        in(frame.size()),
        out(job.output_bytes()),
        host_in(device->allocate_pinned(in)),
        host_out(device->allocate_pinned(out)),
        source(device->allocate(in)),
        target(device->allocate(out)) {
    std::memcpy(host_in->data(), frame.data(), in);
  }

  void upload(Queue& queue) const { queue.upload(*source, host_in->data(), in); }
  void download(Queue& queue) const { queue.download(host_out->data(), *target, out); }

  std::shared_ptr<Device> device;
  std::size_t in;
  std::size_t out;
  std::unique_ptr<HostBuffer> host_in;
  std::unique_ptr<HostBuffer> host_out;
  std::unique_ptr<Buffer> source;
  std::unique_ptr<Buffer> target;
};

Trial at_once(const DeviceInfo& device, const Job& job, const Bytes& frame) {
  auto frames = std::make_shared<PinnedFrames>(device, job, frame);
  const std::shared_ptr<Queue> up = frames->device->create_queue(Timing::Off);
  const std::shared_ptr<Queue> down = frames->device->create_queue(Timing::Off);
  return {[=] {
    constexpr int kFrames = 50;
    const auto start = Clock::now();
    for (int i = 0; i < kFrames; ++i) {
      frames->upload(*up);
      frames->download(*down);
      for (const auto& queue : {up, down}) queue->record(Timing::Off);  // OpenCL starts work at a flush.
    }
    spin_until_done(*up);
    spin_until_done(*down);
    return Sample{microseconds_since(start) / kFrames};
  }};
}

Trial in_turn(const DeviceInfo& device, const Job& job, const Bytes& frame) {
  auto frames = std::make_shared<PinnedFrames>(device, job, frame);
  auto filter = std::make_shared<JobFilter>(device, job);
  return host_trial(
      [=] {
        frames->upload(filter->engine.queue());
        filter->launch(*frames->source, *frames->target);
        frames->download(filter->engine.queue());
        spin_until_done(filter->engine.queue());
      },
      10);
}

Trial transfers(const DeviceInfo& device, const Job& job, const Bytes& frame) {
  auto frames = std::make_shared<PinnedFrames>(device, job, frame);
  const std::shared_ptr<Queue> queue = frames->device->create_queue(Timing::Off);
  return host_trial(
      [frames, queue, downloads = !job.workload->counts()] {
        frames->upload(*queue);
        if (downloads) frames->download(*queue);
        spin_until_done(*queue);
      },
      2);
}

Job chain_of_six() {
  static const Workload chain{
      .name = "chain",
      .make = {},
      .expect =
          [](const reference::Picture& picture, const reference::Encoding& to) {
            using namespace reference;
            const Picture edges = canny(blur(gray(flip(picture, to), to), to, {}), to);
            return pack(flip(morphology(edges, to, {}), to, reference::Direction::half_turn));
          },
      .element = "gpuflip ! gpugray ! gpublur ! gpucanny ! gpumorphology ! gpurotate angle=180"};
  return {chain, "RGBA", k1080p};
}

/// `floors` is the device whose bare transfers are the measure.
void add_device(Suite& suite, Checker& checker, const Contender& device, const Contender& floors) {
  const auto add_floor = [&](const std::string& name, const Job& job, auto trial) {
    suite.add({name, [=, &device, &checker] { return trial(device.info, job, checker.input(job)); }});
  };
  const double leeway = &device == &floors ? 1 : 1.3;
  const auto add_target = [&](const std::string& label, const std::string& ours, const std::string& floor) {
    suite.targets.push_back(
        {device.name + ", " + label, ours, floor, Rule::Within, 1.3 * leeway, 40 * leeway});
  };

  for (const Job& job : table_jobs(checker.pictures()))
    add_floor("transfer/" + job.traffic() + "/" + device.name, job, transfers);

  std::vector<Job> jobs;
  for (const char* name : {"canny", "gray", "binarize", "mirror", "rotate", "histogram"})
    jobs.emplace_back(name, "RGBA", k1080p);
  for (const Job& job : jobs) {
    add_floor(job.case_name("in-turn", device.name), job, in_turn);
    add_target(job.workload->name + ", no queue: (time - allowance) / upload, kernel, download",
               job.case_name("element", device.name), job.case_name("in-turn", floors.name));
  }

  add_floor("at-once/RGBA/1080p/" + device.name, jobs.front(), at_once);
  for (const Job& job : jobs) {
    const std::string name = job.case_name("queued", device.name);
    suite.add(stream_case(name, job, {.device = &device, .queued = true}, checker));
    add_target(job.workload->name + " ! queue: (time - allowance) / both transfers at once", name,
               "at-once/RGBA/1080p/" + floors.name);
  }

  const std::string chain = chain_of_six().case_name("queued", device.name);
  suite.add(stream_case(chain, chain_of_six(), {.device = &device, .queued = true}, checker));
  suite.targets.push_back({device.name + ", a chain of six ! queue: time / both transfers at once", chain,
                           "at-once/RGBA/1080p/" + floors.name, Rule::Within, 1.15 * leeway});

  const auto [scaled, unscaled] = front_end_chains();
  for (const Job& job : {scaled, unscaled})
    suite.add(stream_case(job.case_name("element", device.name), job, {&device}, checker));
  suite.targets.push_back({device.name + ", " + scaled.name() + ": speed / without gpuscale",
                           scaled.case_name("element", device.name),
                           unscaled.case_name("element", device.name), Rule::Faster, 1});

  const std::string stock = "ordinary/cudaupload-cudadownload/RGBA/1080p/stock";
  for (const Job& job : {Job("mirror", "RGBA", k1080p), Job("canny", "RGBA", k1080p)}) {
    const std::string name = job.case_name("ordinary", device.name);
    suite.add(stream_case(name, job, {&device, "", Memory::Ordinary, true}, checker));
    if (!device.is_cuda()) continue;
    suite.add(stream_case(
        stock, job,
        {nullptr, "cudaupload ! video/x-raw(memory:CUDAMemory) ! cudadownload", Memory::Ordinary, true},
        checker));
    suite.targets.push_back(
        {device.name + ", " + job.workload->name + ", ordinary memory: speed / cudaupload ! cudadownload",
         name, stock, Rule::Faster, 1.5});
  }
}

}  // namespace

void add_bus(Suite& suite, Checker& checker) {
  const Contender* cuda = suite.find(&Contender::is_cuda);
  for (const Contender& device : suite.devices) {
    if (device.info.shares_host_memory) continue;
    const bool is_same_card = cuda != nullptr && !device.is_cuda() && device.info.name == cuda->info.name;
    add_device(suite, checker, device, is_same_card ? *cuda : device);
  }
}

}  // namespace bench
