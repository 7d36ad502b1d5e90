#pragma once

#include <thread>

#include "device/registry.hpp"
#include "jobs.hpp"

namespace bench {

/// A job's filter class, with queues of its own.
struct JobFilter {
  JobFilter(const gpufilters::DeviceInfo& device, const Job& job)
      : input(job.input_info()),
        output(job.output_info()),
        engine(gpufilters::open_device(device), gpufilters::Timing::On),
        filter(job.workload->make(engine, input, output)) {}
  JobFilter(const JobFilter&) = delete;
  JobFilter& operator=(const JobFilter&) = delete;
  ~JobFilter() { engine.quiesce(); }

  void launch(const gpufilters::Buffer& source, const gpufilters::Buffer& target) const {
    engine.queue().begin_batch();
    filter.launch({source, input}, {target, output});
    engine.queue().end_batch();
  }

  gpufilters::FrameInfo input;
  gpufilters::FrameInfo output;
  gpufilters::Engine engine;
  Launchable filter;
};

Trial copy_trial(std::size_t size, const gpufilters::DeviceInfo& device);

/// Our filter on frames that are on the device, checked.
Case kernel_case(const std::string& name, const Job& job, const Contender& device, const Options& options,
                 Checker& checker);

/// Waits by polling, which is sooner than blocking: a floor must not include a thread's waking.
inline void spin_until(const gpufilters::Event& event) {
  while (!event.finished()) std::this_thread::yield();
}
inline void spin_until_done(gpufilters::Queue& queue) { spin_until(*queue.record(gpufilters::Timing::Off)); }

}  // namespace bench
