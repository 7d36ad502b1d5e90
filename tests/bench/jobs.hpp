// What is timed: a filter with its settings, on a picture of some format and size.
#pragma once

#include <span>

#include "filters/common/launcher.hpp"
#include "harness/suite.hpp"
#include "pictures.hpp"

namespace bench {

/// A filter that is ready for frames.
struct Launchable {
  std::function<void(const gpufilters::Frame& source, const gpufilters::Frame& target)> launch;
  std::function<Bytes()> read_bins{};  ///< For a histogram, whose result is not its target frame.
};

/// One filter with its settings, as a filter class, in the reference, and as elements.
struct Workload {
  [[nodiscard]] bool counts() const { return name == "histogram"; }

  std::string name;
  std::function<Launchable(gpufilters::Engine&, const gpufilters::FrameInfo&, const gpufilters::FrameInfo&)>
      make;
  std::function<Bytes(const reference::Picture&, const reference::Encoding&)> expect;
  std::string element;
  std::string stock{};  ///< The nearest that GStreamer has.
  int tolerance = 0;
  Size output{};  ///< If it is not the input's.
};

const std::vector<Workload>& workloads();
const Workload& workload_named(const std::string& name);
/// "rotate" through the image sampler, and through buffer arithmetic.
const std::vector<Workload>& rotation_ways();

struct Job {
  /// `formats` is "RGBA", or "RGBA-GRAY8" for a conversion.
  Job(const Workload& workload, const std::string& formats, Size size, std::string picture = "photo");
  Job(const std::string& workload, const std::string& formats, Size size, std::string picture = "photo")
      : Job(workload_named(workload), formats, size, std::move(picture)) {}

  /// Such as "canny/GRAY8/2160p/photo".
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::string case_name(const std::string& family, const std::string& who) const {
    return family + "/" + name() + "/" + who;
  }
  /// The same for jobs that move the same bytes.
  [[nodiscard]] std::string traffic() const;
  [[nodiscard]] Size output_size() const;
  [[nodiscard]] gpufilters::FrameInfo input_info() const;
  [[nodiscard]] gpufilters::FrameInfo output_info() const;
  [[nodiscard]] std::size_t output_bytes() const;
  /// The least that any implementation reads and writes.
  [[nodiscard]] std::size_t bytes_moved() const;

  const Workload* workload;
  std::string input;
  std::string output;
  Size size;
  std::string picture;
};

/// Each job's input, and the reference's result for it. Thread-safe.
class Checker {
 public:
  struct Expected {
    Bytes bytes;
    double microseconds;  ///< Of one core, for the reference.
  };

  explicit Checker(const Options& options) : pictures_(options.pictures), unchecked_(options.unchecked) {}

  [[nodiscard]] const Pictures& pictures() const { return pictures_; }
  const Bytes& input(const Job& job) { return pictures_.frame(job.picture, job.input, job.size); }
  const Expected& expected(const Job& job);
  /// For Case::precompute.
  std::function<void()> precompute(const Job& job);

  /// Empty if `got` is the reference's result; else says how it differs.
  std::string difference(const Job& job, std::span<const std::uint8_t> got);
  /// Throws if there is a difference.
  void check(const Job& job, std::span<const std::uint8_t> got);

 private:
  Pictures pictures_;
  bool unchecked_;
  Memo<Expected> expected_;
};

/// A job that is picked by hand, and what is asked of it. A goal of 0 asks nothing.
struct Goals {
  Job job;
  double over_npp = 0;     ///< CUDA's speed.
  double of_copy = 0;      ///< CUDA's time, beside a copy of the input.
  double over_stock = 0;   ///< A pipeline's speed on a processor.
  double over_opencv = 0;  ///< The same.
};

/// Scaling, levels and demosaicing.
const std::vector<Goals>& picked_jobs();
/// 2160p NV12 from the host: with a scaling to 720p, and without.
std::pair<Job, Job> front_end_chains();

/// Every job of the filters' table.
std::vector<Job> table_jobs(const Pictures& pictures);

/// The processor time of a clock such as CLOCK_THREAD_CPUTIME_ID.
double cpu_microseconds(clockid_t clock);

}  // namespace bench
