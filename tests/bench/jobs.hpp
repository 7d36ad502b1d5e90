// What is timed: a filter with its settings, on a picture of some format and size.
#pragma once

#include <optional>
#include <span>

#include "filters/common/launcher.hpp"
#include "harness/suite.hpp"
#include "pictures.hpp"
#include "reference/warp.hpp"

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
  std::string element;  ///< Empty if it is not timed as a pipeline.
  std::string stock{};  ///< The nearest that GStreamer has.
  int tolerance = 0;    ///< In 255ths of the range, at any depth.
  Size output{};        ///< If it is not the input's.
  int window = 0;       ///< The side of its window, for the peers.
};

/// Keeps a workload for as long as jobs may refer to it.
const Workload& kept(Workload workload);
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
  double over_npp = 0;           ///< CUDA's speed.
  double of_copy = 0;            ///< CUDA's time, beside a copy of the input.
  double over_stock = 0;         ///< A pipeline's speed on a processor.
  double over_opencv = 0;        ///< The same.
  double of_opencv = 0;          ///< The filter's own time on a processor, beside OpenCV's call.
  std::optional<Job> like{};     ///< A job that it takes about as long as, on any device.
  double of_like = 0;            ///< If not 0, that is asked only of CUDA, and this closely.
  const char* copied = nullptr;  ///< The format of that copy, if it is not the input's.
};

/// The job on pixels that are all translucent.
inline Goals translucent(const Job& opaque) {
  return {.job = {*opaque.workload, opaque.input, opaque.size, "noise"}, .like = opaque, .of_like = 2.6};
}

/// Those of the elements that the filters' table does not run in every format and size.
const std::vector<Goals>& picked_jobs();
void add_edges(std::vector<Goals>& all);
void add_colors(std::vector<Goals>& all);
void add_regions(std::vector<Goals>& all);
void add_warps(std::vector<Goals>& all);
void add_neighbours(std::vector<Goals>& all);
void add_users_kernels(std::vector<Goals>& all);
/// The settings of the workloads "perspective" and "lens".
reference::WarpSettings keystone_for(Size size);
reference::WarpSettings lens_for(Size size);
/// For the peers: the x, or else the y, of where each pixel of a warp lies in the source.
std::vector<float> places_of(Size size, const reference::WarpSettings& settings, bool x);
/// 2160p NV12 from the host: with a scaling to 720p, and without.
std::pair<Job, Job> front_end_chains();

/// Every job of the filters' table.
std::vector<Job> table_jobs(const Pictures& pictures);

/// The processor time of a clock such as CLOCK_THREAD_CPUTIME_ID.
double cpu_microseconds(clockid_t clock);

}  // namespace bench
