// gpukernel: several kinds of function, and how soon a new text takes over a live stream.
#include <atomic>
#include <cmath>
#include <thread>

#include "families.hpp"
#include "filters/kernel.hpp"
#include "making.hpp"
#include "pipelines/pipeline.hpp"

namespace bench {
namespace {

using namespace gpufilters;
using reference::Picture;
using reference::Rgba;

std::string function_with(const std::string& body) {
  return "float4 shade(Frame f, int x, int y) {" + body + "}";
}

const Workload& shading(const std::string& name, const std::string& body,
                        Rgba (*color_at)(const Picture&, int, int)) {
  const UsersFilterSettings settings{std::make_shared<KernelText>(name, function_with(body)), {0.5}};
  return kept(
      {.name = "text-" + name,
       .make =
           [settings](Engine& engine, const FrameInfo& input, const FrameInfo& output) {
             auto made = std::make_shared<Prepared<UsersFilter>>(engine);
             made->filter.take({settings.text, input.format, output.format});
             made->prepare(input, output, settings);
             // The last frame has the same picture, in memory of its own.
             const auto last = settings.text->uses_previous() ? engine.allocate(input.end()) : nullptr;
             return Launchable{[=, &engine, is_new = std::make_shared<bool>(true)](const Frame& source,
                                                                                   const Frame& target) {
               if (last && std::exchange(*is_new, false))
                 engine.queue().copy(*last, source.buffer, input.end());
               made->run({source, target, last ? std::optional(Frame{*last, input}) : std::nullopt},
                         settings);
             }};
           },
       .expect =
           [color_at](const Picture& input, const reference::Encoding& to) {
             return pack(shade(to, input.size(), [&](int x, int y) { return color_at(input, x, y); }));
           },
       .element = "",
       .tolerance = 1});
}

Rgba vignetted(const Picture& input, int x, int y) {
  const double light =
      1 - (std::pow(2.0 * x / input.width - 1, 2) + std::pow(2.0 * y / input.height - 1, 2)) / 2;
  const Rgba color = rgba_at(input, x, y);
  return {color[0] * light, color[1] * light, color[2] * light, color[3]};
}

Rgba averaged(const Picture& input, int x, int y) {
  Rgba sum{};
  for (int i = 0; i < 9; ++i) {
    const Rgba color = rgba_at(input, x + i % 3 - 1, y + i / 3 - 1);
    for (int c = 0; c < 4; ++c) sum[c] += color[c] / 9;
  }
  return sum;
}

Rgba sloped(const Picture& input, int x, int y) {
  double dx = 0, dy = 0;
  for (int row = -1; row <= 1; ++row) {
    for (int column = -1; column <= 1; ++column) {
      const double level = reference::luma_of(rgba_at(input, x + column, y + row));
      dx += level * column * (2 - row * row);
      dy += level * row * (2 - column * column);
    }
  }
  const double slope = std::hypot(dx, dy);
  return {slope, slope, slope, 1};
}

Rgba doubled(const Picture& input, int x, int y) {
  Rgba sum{};
  for (int i = 0; i < 4; ++i) {
    const Rgba color = rgba_at(input, (x + i % 2) / 2, (y + i / 2) / 2);
    for (int c = 0; c < 4; ++c) sum[c] += color[c] / 4;
  }
  return sum;
}

/// Each sample gives a live stream a text that no cache has, and waits for its level to come out.
class Takeover {
 public:
  explicit Takeover(const Contender& device)
      : pipeline_(
            "videotestsrc is-live=true pattern=black ! video/x-raw,format=RGBA,width=1280,height=720,"
            "framerate=30/1 ! gpukernel name=filter" +
            device.properties() + " ! fakesink name=sink qos=false") {
    pipeline_.consume([this](GstBuffer* buffer) {
      level_ = MappedBuffer(buffer).bytes()[0];
      const Clock::time_point now = Clock::now();
      longest_gap_ = std::max(longest_gap_.load(), in_microseconds(now - std::exchange(latest_, now)));
    });
    pipeline_.play();
    sample();
  }
  Takeover(const Takeover&) = delete;
  ~Takeover() { pipeline_.stop(); }

  Sample sample() {
    const std::string text =
        function_with("return luma(pixel(f, x, y)) * " + std::to_string(g_random_int() / 2) + " + " +
                      std::to_string(++wanted_) + " / 255.0;");
    longest_gap_ = 0;
    const Clock::time_point start = Clock::now();
    g_object_set(pipeline_.element("filter"), "source", text.c_str(), nullptr);
    while (level_ != wanted_) {
      pipeline_.check();
      if (microseconds_since(start) > 60e6) throw std::runtime_error("the new text never took over");
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return {microseconds_since(start), {{"longest gap", longest_gap_}}};
  }

 private:
  Pipeline pipeline_;
  int wanted_ = 0;
  std::atomic<int> level_ = 0;
  std::atomic<double> longest_gap_ = 0;
  Clock::time_point latest_ = Clock::now();
};

}  // namespace

void add_users_kernels(std::vector<Goals>& all) {
  const Workload& vignette = shading("vignette", R"(
      float u = x * (2.0 / f.width) - 1, v = y * (2.0 / f.height) - 1, light = 1 - f.p[0] * (u * u + v * v);
      return pixel(f, x, y) * rgba(light, light, light, 1);)",
                                     vignetted);
  const Workload& mean = shading("3x3", R"(
      float4 sum = 0;
      for (int j = -1; j <= 1; ++j) for (int i = -1; i <= 1; ++i) sum += pixel(f, x + i, y + j);
      return sum / 9;)",
                                 averaged);
  const Workload& motion = shading("motion", R"(
      float change = fabs(luma(pixel(f, x, y)) - luma(previous(f, x, y)));
      return change > f.p[0] ? rgba(1, 0, 0, 1) : pixel(f, x, y);)",
                                   reference::rgba_at);
  const Workload& sobel = shading("sobel", R"(
      float dx = 0, dy = 0;
      for (int j = -1; j <= 1; ++j) for (int i = -1; i <= 1; ++i) {
        float level = luma(pixel(f, x + i, y + j));
        dx += level * (i * (2 - j * j));
        dy += level * (j * (2 - i * i));
      }
      float slope = sqrt(dx * dx + dy * dy);
      return rgba(slope, slope, slope, 1);)",
                                  sloped);
  const Workload& zoom = shading("zoom", "return sample(f, x * f.p[0], y * f.p[0]);", doubled);
  for (const Workload* workload : {&vignette, &mean, &motion, &sobel, &zoom}) {
    for (const char* formats : {"RGBA", "NV12", "YUY2"}) all.push_back({{*workload, formats, k1080p}});
    for (const char* formats : {"RGBA", "NV12", "P010_10LE"}) all.push_back({{*workload, formats, k2160p}});
  }
}

void add_new_text(Suite& suite) {
  constexpr double kFrameTime = 1e6 / 30;
  for (const Contender& device : suite.devices) {
    const std::string name = "new-text/" + device.name;
    const auto kernel = [&](const std::string& job) {
      return "kernel/text-" + job + "/photo/" + device.name;
    };
    suite.add(
        {name,
         [&device] { return Trial{[run = std::make_shared<Takeover>(device)] { return run->sample(); }}; },
         3});
    if (!device.is_gpu()) {
      for (const std::string format : {"RGBA", "YUY2"}) {
        suite.targets.push_back({device.name + ", gpukernel's motion mask on 1080p " + format + ": time",
                                 kernel("motion/" + format + "/1080p"), "", Rule::AtMost, kFrameTime});
      }
      continue;
    }
    const std::string copy = "copy/" + Job("mirror", "RGBA", k2160p).traffic() + "/" + device.name;
    for (const auto& [text, goal] : {std::pair("vignette", 1.3), {"3x3", 2.5}, {"sobel", 2.5}}) {
      suite.targets.push_back({device.name + ", gpukernel's " + text + " at 2160p: time / a copy's",
                               kernel(std::string(text) + "/RGBA/2160p"), copy, Rule::Within, goal});
    }
    suite.targets.push_back(
        {device.name + ", gpukernel: time until a new text shows", name, "", Rule::AtMost, 2e6});
    suite.targets.push_back({device.name + ", gpukernel: longest time between two frames meanwhile", name, "",
                             Rule::AtMost, 1.5 * kFrameTime, 0, "longest gap"});
  }
}

}  // namespace bench
