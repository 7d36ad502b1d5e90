#include "jobs.hpp"

#include <ctime>

#include "reference/packing.hpp"

namespace bench {

using gpufilters::FrameInfo;

Job::Job(const Workload& workload, const std::string& formats, Size size, std::string picture)
    : workload(&workload),
      input(formats.substr(0, formats.find('-'))),
      output(formats.substr(formats.find('-') + 1)),
      size(size),
      picture(std::move(picture)) {}

std::string Job::name() const {
  return workload->name + "/" + input + (output == input ? "" : "-" + output) + "/" + name_of(size) + "/" +
         picture;
}

std::string Job::traffic() const {
  return input + "-" + (workload->counts() ? "bins" : output) + "/" + name_of(size) +
         (workload->output.width > 0 ? "-" : "") +
         (workload->output.width > 0 ? name_of(workload->output) : "");
}

Size Job::output_size() const {
  if (workload->output.width > 0) return workload->output;
  return workload->name == "turn" ? Size{size.height, size.width} : size;
}

FrameInfo Job::input_info() const {
  return FrameInfo::packed(gpufilters::format_named(input), size.width, size.height);
}

FrameInfo Job::output_info() const {
  return FrameInfo::packed(gpufilters::format_named(output), output_size().width, output_size().height);
}

std::size_t Job::output_bytes() const {
  return reference::default_layout(*reference::Encoding(output).format, output_size().width,
                                   output_size().height)
      .size;
}

std::size_t Job::bytes_moved() const {
  return input_info().sample_bytes() + (workload->counts() ? 0 : output_info().sample_bytes());
}

const Checker::Expected& Checker::expected(const Job& job) {
  return expected_.get(job.name(), [&]() -> Expected {
    const reference::Picture picture =
        reference::unpack(input(job), job.input, job.size.width, job.size.height);
    const double start = cpu_microseconds(CLOCK_THREAD_CPUTIME_ID);
    return {job.workload->expect(picture, job.output), cpu_microseconds(CLOCK_THREAD_CPUTIME_ID) - start};
  });
}

std::function<void()> Checker::precompute(const Job& job) {
  return [this, job] {
    input(job);
    if (!unchecked_) expected(job);
  };
}

std::string Checker::difference(const Job& job, std::span<const std::uint8_t> got) {
  if (unchecked_) return "";
  const Bytes& want = expected(job).bytes;
  if (got.size() != want.size())
    return std::to_string(got.size()) + " bytes, not " + std::to_string(want.size());
  if (const int levels = job.workload->tolerance; levels > 0) {
    const reference::Encoding encoding(job.output);
    const auto [width, height] = job.output_size();
    return reference::difference(unpack(got, encoding, width, height), unpack(want, encoding, width, height),
                                 tolerance_for(*encoding.format, levels));
  }
  std::size_t count = 0;
  int most = 0;
  for (std::size_t i = 0; i < got.size(); ++i) {
    const int distance = std::abs(got[i] - want[i]);
    count += distance > 0 ? 1 : 0;
    most = std::max(most, distance);
  }
  if (count == 0) return "";
  return std::to_string(count) + " of " + std::to_string(got.size()) + " bytes differ, by up to " +
         std::to_string(most);
}

void Checker::check(const Job& job, std::span<const std::uint8_t> got) {
  if (const std::string found = difference(job, got); !found.empty()) throw std::runtime_error(found);
}

std::vector<Job> table_jobs(const Pictures& pictures) {
  std::vector<Job> jobs;
  for (const Workload& workload : workloads()) {
    const std::string& name = workload.name;
    for (const Size size : {k720p, k1080p, k2160p}) {
      for (const char* format : {"GRAY8", "NV12", "YUY2", "RGBA"}) jobs.emplace_back(name, format, size);
      if (name == "gray" || name == "binarize") jobs.emplace_back(name, "RGBA-GRAY8", size);
      if (name == "canny") jobs.emplace_back(name, "YUY2-BGRx", size);
    }
    if (workload.counts()) jobs.emplace_back(name, "RGBA", k2160p, "flat");
    if (name != "canny") continue;
    for (const char* worst : {"noise", "snake", "checkerboard"})
      jobs.emplace_back(name, "GRAY8", k2160p, worst);
    for (const Pictures::File& file : pictures.files()) {
      // Repeated until its rows have no padding, and a stamp fits.
      const Size size{std::max(gpufilters::round_up(file.picture.width, 4), 64),
                      std::max(file.picture.height, 64)};
      const bool is_listed =
          (size == k720p || size == k1080p || size == k2160p) && &file == pictures.photo(size);
      if (!is_listed) jobs.emplace_back(name, "GRAY8", size, file.name);
    }
  }
  for (const Goals& picked : picked_jobs()) jobs.push_back(picked.job);
  return jobs;
}

double cpu_microseconds(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return in_microseconds(std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec));
}

}  // namespace bench
