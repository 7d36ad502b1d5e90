// Many streams, and long ones.
#include <unistd.h>

#include <deque>
#include <fstream>
#include <future>
#include <thread>

#include "families.hpp"
#include "pipelines/stream.hpp"

namespace bench {
namespace {

constexpr std::chrono::nanoseconds kFramePeriod(1'000'000'000 / 30);
constexpr int kStreams = 32;

/// The latency of each frame. As with a camera, a frame is dropped if the next is due before it is taken.
std::vector<double> run_live(Stream& stream, Clock::time_point start, int frames) {
  std::vector<double> latencies;
  for (int i = 0; i < frames; ++i) {
    const auto due = start + i * kFramePeriod;
    std::this_thread::sleep_until(due);
    if (Clock::now() >= due + kFramePeriod) continue;
    stream.run(1);
    latencies.push_back(microseconds_since(due));
  }
  stream.check_transfers();
  return latencies;
}

/// The time is the median latency. `core_percent` is the whole process's, with producers and consumers.
Sample live(const Job& job, const Contender& device, Checker& checker, int count) {
  constexpr int kFrames = 60;
  std::deque<Stream> streams;
  for (int i = 0; i < count; ++i) streams.emplace_back(job, Route{&device}, checker);

  const auto start = Clock::now() + kFramePeriod;
  const double cpu_before = cpu_microseconds(CLOCK_PROCESS_CPUTIME_ID);
  std::vector<std::future<std::vector<double>>> runs(count);
  for (int i = 0; i < count; ++i) {
    runs[i] = std::async(std::launch::async, run_live, std::ref(streams[i]), start + kFramePeriod * i / count,
                         kFrames);
  }
  std::vector<double> latencies;
  for (auto& run : runs) std::ranges::copy(run.get(), std::back_inserter(latencies));
  const double cpu = cpu_microseconds(CLOCK_PROCESS_CPUTIME_ID) - cpu_before;

  std::ranges::sort(latencies);
  Sample sample{latencies.at(latencies.size() / 2),
                {{"p99_us", latencies[latencies.size() * 99 / 100]},
                 {"dropped", count * kFrames - std::ssize(latencies)},
                 {"core_percent", 100 * cpu / in_microseconds(kFrames * kFramePeriod)}}};
  for (const Stream& stream : streams) {
    for (const auto& [name, megabytes] : stream.memory()) sample.figures[name] += megabytes;
  }
  return sample;
}

double resident_megabytes() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

/// The figures are what memory has grown by since the first twentieth of 100,000 frames.
Sample soak(const Job& job, const Contender& device, Checker& checker) {
  Stream stream(job, {.device = &device, .queued = true}, checker);
  const auto memory = [&] {
    auto figures = stream.memory();
    figures["resident_mb"] = resident_megabytes();
    return figures;
  };
  stream.run(5'000);
  const auto before = memory();
  Sample sample{stream.run(95'000), memory()};
  stream.check_transfers();
  for (auto& [name, megabytes] : sample.figures) megabytes -= before.at(name);
  return sample;
}

}  // namespace

void add_endurance(Suite& suite, Checker& checker) {
  const Contender* gpu = suite.find(&Contender::is_gpu);
  if (gpu == nullptr) return;
  const Job camera("canny", "NV12", k1080p);
  const Job small("canny", "RGBA", {320, 180});
  const std::string one = camera.case_name("live-1", gpu->name);
  const std::string many = camera.case_name("live-" + std::to_string(kStreams), gpu->name);
  const std::string soaked = small.case_name("soak", gpu->name);
  const auto add = [&](const std::string& name, const Job& job, const std::function<Sample()>& sample) {
    suite.add({name, [sample] { return Trial{sample}; }, 1, checker.precompute(job)});
  };
  add(one, camera, [=, &checker] { return live(camera, *gpu, checker, 1); });
  add(many, camera, [=, &checker] { return live(camera, *gpu, checker, kStreams); });
  add(soaked, small, [=, &checker] { return soak(small, *gpu, checker); });

  auto& targets = suite.targets;
  targets.push_back({"32 live streams: frames dropped", many, "", Rule::AtMost, 0, 0, "dropped"});
  targets.push_back(
      {"32 live streams: 99th percentile of latency", many, "", Rule::AtMost, 3000, 0, "p99_us"});
  targets.push_back({"1 live stream: percent of a core", one, "", Rule::AtMost, 5, 0, "core_percent"});
  const auto at_size = [&](Size size) { return Job("canny", "RGBA", size).case_name("element", gpu->name); };
  for (const std::string figure : {"device_mb", "pinned_mb"}) {
    if (figure == "pinned_mb" && gpu->info.shares_host_memory) continue;
    targets.push_back({figure + ": growth over 100,000 frames", soaked, "", Rule::AtMost, 0, 0, figure});
    targets.push_back(
        {figure + ": 32 streams / 1", many, one, Rule::Within, kStreams * kInProportion, 0, figure});
    targets.push_back({figure + ": 2160p / 1080p", at_size(k2160p), at_size(k1080p), Rule::Within,
                       4 * kInProportion, 0, figure});
  }
}

}  // namespace bench
