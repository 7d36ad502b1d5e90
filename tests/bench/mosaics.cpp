// gpucompositor: its kernels beside the least that they must move, and pipelines beside the stock compositor.
#include "device/registry.hpp"
#include "families.hpp"
#include "filters/compositor.hpp"
#include "kernels/filter.hpp"
#include "kernels/rig.hpp"
#include "pipelines/pipeline.hpp"
#include "reference/reference.hpp"

namespace bench {
namespace {

using namespace gpufilters;

/// A wall of so many by so many pictures, or one picture under a logo.
struct Mix {
  [[nodiscard]] FrameInfo info() const { return Job("mirror", format, size).input_info(); }
  [[nodiscard]] int count() const { return side * side; }

  std::string name;
  const char* format;
  Size size;
  int side;
};

constexpr reference::Rectangle kLogoPlace{102, 60, 400, 200};

reference::Picture logo() { return reference::cutout("RGBA", kLogoPlace.width, kLogoPlace.height); }

Rectangle cell_of(const Mix& mix, int index) {
  return place_in_grid(index, mix.count(), 0, mix.info().geometry(), mix.info().geometry());
}

/// The rig's source is the first picture. The others are its own, and as many as outgrow the cache.
class MixFilter {
 public:
  MixFilter(const DeviceInfo& device, const Mix& mix, const Bytes& frame)
      : engine(open_device(device), Timing::On), info_(mix.info()) {
    const auto uploaded = [this](const Bytes& bytes) {
      std::shared_ptr<Buffer> buffer = engine.allocate(bytes.size());
      engine.queue().upload(*buffer, std::as_bytes(std::span(bytes)).data(), bytes.size());
      engine.queue().finish();
      return buffer;
    };
    for (int i = 0; i < mix.count(); ++i) cells_.push_back(cell_of(mix, i));
    for (int i = 0; i < (mix.side == 1 ? 0 : std::max(2 * mix.count(), 64)); ++i)
      others_.push_back(uploaded(frame));
    if (mix.side == 1) logo_ = uploaded(pack(logo()));
  }
  MixFilter(const MixFilter&) = delete;
  MixFilter& operator=(const MixFilter&) = delete;
  ~MixFilter() { engine.quiesce(); }

  void launch(const Buffer& source, const Buffer& target) {
    std::vector<Layer> layers;
    for (const Rectangle& cell : cells_)
      layers.push_back({{layers.empty() ? source : *others_[next_++ % others_.size()], info_}, {cell}});
    const auto& [x, y, width, height] = kLogoPlace;
    if (logo_)
      layers.push_back(
          {{*logo_, FrameInfo::packed(format_named("RGBA"), width, height)}, {{x, y, width, height}}});
    compositor_.stage(layers, info_, Background::Black);
    engine.queue().begin_batch();
    compositor_.run({target, info_});
    engine.queue().end_batch();
  }

  Engine engine;

 private:
  FrameInfo info_;
  Compositor compositor_{engine};
  std::vector<Rectangle> cells_;
  std::vector<std::shared_ptr<Buffer>> others_;
  std::shared_ptr<Buffer> logo_;
  std::size_t next_ = 0;
};

void check_mix(const Mix& mix, const Bytes& frame, const Bytes& got) {
  const reference::Encoding encoding(
      mix.format, mix.info().color.full_range ? reference::Range::full : reference::Range::limited,
      mix.info().color.matrix == YuvMatrix::Bt709 ? reference::Matrix::bt709 : reference::Matrix::bt601);
  const reference::Picture picture = unpack(frame, encoding, mix.size.width, mix.size.height);
  std::vector<reference::Layer> layers;
  for (int i = 0; i < mix.count(); ++i) {
    const auto [x, y, width, height] = cell_of(mix, i);
    layers.push_back({picture, {x, y, width, height}});
  }
  if (mix.side == 1) layers.push_back({logo(), kLogoPlace});
  const std::string problem = difference(unpack(got, encoding, mix.size.width, mix.size.height),
                                         composite(layers, encoding, mix.size), 1);
  if (!problem.empty()) throw std::runtime_error(problem);
}

Trial mix_trial(const Mix& mix, const DeviceInfo& device, const Options& options, Checker& checker) {
  const Bytes& frame = checker.input({"mirror", mix.format, mix.size});
  auto ours = std::make_shared<MixFilter>(device, mix, frame);
  auto rig = std::make_shared<Rig>(
      ours->engine.device(), ours->engine.queue(), frame, frame.size(),
      [ours](const Buffer& source, const Buffer& target) { ours->launch(source, target); });
  if (const Bytes output = rig->output(); !options.unchecked) check_mix(mix, frame, output);
  return {[ours, rig, launches = options.launches] {
    return launches > 0 ? rig->profile(launches) : rig->sample();
  }};
}

/// Whole frames, as a sink maps them. The sources repeat one frame, and so cost nothing.
Trial mix_pipeline(const std::string& mixer, const std::vector<std::string>& inputs,
                   const std::string& output) {
  constexpr int kFrames = 200;
  std::string description = mixer + " ! video/x-raw," + output + " ! fakesink name=sink";
  for (const std::string& caps : inputs) {
    description += " videotestsrc num-buffers=1 ! video/x-raw," + caps +
                   " ! imagefreeze num-buffers=" + std::to_string(kFrames) + " ! mix.";
  }
  return {[description] {
    Pipeline pipeline(description);
    std::optional<Clock::time_point> first;
    pipeline.consume([&](GstBuffer* buffer) {
      const MappedBuffer mapped(buffer);
      if (!first) first = Clock::now();
    });
    pipeline.play();
    pipeline.wait_for(GST_MESSAGE_EOS, 120 * GST_SECOND);
    return Sample{microseconds_since(first.value()) / (kFrames - 1)};
  }};
}

void add_beside_stock(Suite& suite, const Contender& device, const std::string& format) {
  std::string quarters;
  for (int i = 0; i < 4; ++i) {
    for (const auto& [name, value] :
         {std::pair("xpos", i % 2 * 640), {"ypos", i / 2 * 360}, {"width", 640}, {"height", 360}})
      quarters += " sink_" + std::to_string(i) + "::" + name + "=" + std::to_string(value);
  }
  const std::string small = "width=1280,height=720,format=" + format,
                    large = "width=1920,height=1080,format=" + format;
  for (const auto& [what, pads, inputs] : {std::tuple("four-720p", quarters, std::vector(4, small)),
                                           {"logo-1080p",
                                            " sink_1::xpos=102 sink_1::ypos=60 sink_1::alpha=0.6",
                                            {large, "width=400,height=200,format=" + format}}}) {
    const std::string name = std::string("mix-pipeline/") + what + "/" + format + "/";
    const auto add = [&, pads = pads, inputs = inputs](const std::string& who, const std::string& element) {
      suite.add(
          {name + who,
           [=] { return mix_pipeline(element + " name=mix background=black" + pads, inputs, inputs[0]); },
           3});
    };
    add(device.name, "gpucompositor" + device.properties());
    add("stock", "compositor");
    suite.targets.push_back(
        {name + ": speed / compositor's", name + device.name, name + "stock", Rule::Faster, 1});
  }
}

}  // namespace

void add_mosaics(Suite& suite, Checker& checker) {
  const Contender* cuda = suite.find(&Contender::is_cuda);
  for (const auto& [mix, of_copy] : {std::pair(Mix{"wall-16/RGBA", "RGBA", k1080p, 4}, 0.0),
                                     {{"wall-4/NV12", "NV12", k1080p, 2}, 0},
                                     {{"wall-16/NV12", "NV12", k1080p, 4}, 2.6},
                                     {{"wall-64/NV12", "NV12", k1080p, 8}, 4},
                                     {{"logo/NV12", "NV12", k2160p, 1}, 1.65}}) {
    const std::string name = "mix/" + mix.name + "/";
    for (const Contender& device : suite.devices) {
      suite.add({name + device.name,
                 [&, mix = mix] { return mix_trial(mix, device.info, suite.options, checker); },
                 suite.options.launches > 0 ? 1 : 9});
      if (cuda != nullptr && !device.is_cuda() && device.is_gpu())
        suite.targets.push_back(
            {name + ": OpenCL's time / CUDA's", name + device.name, name + cuda->name, Rule::Within, 1.3});
    }
    if (cuda == nullptr) continue;
    // To copy half of a wall's bytes moves as many as to read them all.
    const std::size_t copied = mix.info().end() * std::max(mix.count() / 2, 1);
    suite.add({name + "copy", [=] { return copy_trial(copied, cuda->info); }});
    if (of_copy > 0)
      suite.targets.push_back(
          {name + ": time / a copy's", name + cuda->name, name + "copy", Rule::Within, of_copy});
  }
  for (const Contender& device : suite.devices) {
    if (device.is_gpu()) continue;
    for (const char* format : {"I420", "BGRA"}) add_beside_stock(suite, device, format);
  }
}

}  // namespace bench
