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
constexpr int kManyStreams = 256;

/// The latency of each frame. As with a camera, a frame is dropped if the next is due before it is taken.
std::vector<double> run_live(const std::function<void()>& send, Clock::time_point start, int frames) {
  std::vector<double> latencies;
  for (int i = 0; i < frames; ++i) {
    const auto due = start + i * kFramePeriod;
    std::this_thread::sleep_until(due);
    if (Clock::now() >= due + kFramePeriod) continue;
    send();
    latencies.push_back(microseconds_since(due));
  }
  return latencies;
}

/// The time is the median latency. `cpu_us`, for each frame, and `core_percent` are the whole process's, with
/// producers and consumers.
Sample in_time(int count, int seconds, const std::function<void(int stream)>& send) {
  const int frames = 30 * seconds;
  const auto warming = Clock::now() + 5 * kFramePeriod;  // Threads take time to start.
  const auto start = warming + 30 * kFramePeriod;        // Each then gets a queue of its own.
  std::vector<std::future<std::vector<double>>> runs(count);
  for (int i = 0; i < count; ++i) {
    runs[i] = std::async(std::launch::async, [&, i] {
      const auto own = [&] { send(i); };
      run_live(own, warming + kFramePeriod * i / count, 30);
      return run_live(own, start + kFramePeriod * i / count, frames);
    });
  }
  std::this_thread::sleep_until(start);
  const double cpu_before = cpu_microseconds(CLOCK_PROCESS_CPUTIME_ID);
  std::this_thread::sleep_until(start + frames * kFramePeriod);
  const double cpu = cpu_microseconds(CLOCK_PROCESS_CPUTIME_ID) - cpu_before;
  std::vector<double> latencies;
  for (auto& run : runs) std::ranges::copy(run.get(), std::back_inserter(latencies));

  std::ranges::sort(latencies);
  return {latencies.at(latencies.size() / 2),
          {{"p99_us", latencies[latencies.size() * 99 / 100]},
           {"dropped", count * frames - std::ssize(latencies)},
           {"cpu_us", cpu / (count * frames)},
           {"core_percent", 100 * cpu / in_microseconds(frames * kFramePeriod)}}};
}

Sample live(const Job& job, const Contender& device, Checker& checker, int count, int seconds) {
  std::deque<Stream> streams;
  for (int i = 0; i < count; ++i) streams.emplace_back(job, Route{&device}, checker);
  Sample sample = in_time(count, seconds, [&](int i) { streams[i].run(1); });
  for (const Stream& stream : streams) {
    stream.check_transfers();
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
  add(one, camera, [=, &checker] { return live(camera, *gpu, checker, 1, 2); });
  add(many, camera, [=, &checker] { return live(camera, *gpu, checker, kStreams, 2); });
  const Job light("canny", "NV12", k720p);
  const std::string crowd = light.case_name("live-" + std::to_string(kManyStreams), gpu->name);
  add(crowd, light, [=, &checker] { return live(light, *gpu, checker, kManyStreams, 20); });
  // The floor of a live frame's processor time: one sleep until it is due, and one while the device works.
  add("live-" + std::to_string(kStreams) + "/only-sleeping/host", camera, [] {
    return in_time(kStreams, 2, [](int) { std::this_thread::sleep_for(std::chrono::microseconds(300)); });
  });
  add(soaked, small, [=, &checker] { return soak(small, *gpu, checker); });

  auto& targets = suite.targets;
  for (const auto& [label, name] : {std::pair<std::string, std::string>("32", many), {"256", crowd}}) {
    targets.push_back({label + " live streams: frames dropped", name, "", Rule::AtMost, 0, 0, "dropped"});
    targets.push_back(
        {label + " live streams: 99th percentile of latency", name, "", Rule::AtMost, 3000, 0, "p99_us"});
    targets.push_back(
        {label + " live streams: processor time for each frame", name, "", Rule::AtMost, 350, 0, "cpu_us"});
  }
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
